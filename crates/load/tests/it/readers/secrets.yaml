# Every field that may hold a secret holds the word PLANTED.
apiVersion: v1
kind: Node
metadata:
  name: n1
  annotations: {example.org/join-token: PLANTED}
status:
  allocatable: {cpu: "4"}
  addresses: [{type: ExternalDNS, address: PLANTED}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: shop
  labels: {app: web}
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: PLANTED
    vault.example.org/token: PLANTED
    karpenter.sh/do-not-disrupt: "true"
  managedFields: [{manager: PLANTED}]
spec:
  nodeName: n1
  fieldFromTheFuture: PLANTED
  imagePullSecrets: [{name: PLANTED}]
  containers:
  - &container
    name: web
    image: web
    command: [PLANTED]
    args: [--password=PLANTED]
    env: [{name: PASSWORD, value: PLANTED}]
    resources: {requests: {cpu: 100m}}
    readinessProbe:
      initialDelaySeconds: 7
      httpGet: {port: 80, path: "/?key=PLANTED", httpHeaders: [{name: Authorization, value: PLANTED}]}
    livenessProbe: {exec: {command: [PLANTED]}}
    lifecycle:
      postStart: {exec: {command: [PLANTED]}}
      preStop: {exec: {command: [sh, -c, "notify PLANTED; sleep 12"]}}
  initContainers: [{<<: *container, name: init}]
  ephemeralContainers: [*container]
  volumes:
  - {name: a, csi: {driver: vault, volumeAttributes: {token: PLANTED}}}
  - {name: b, flexVolume: {driver: smb, options: {password: PLANTED}}}
  - {name: c, gitRepo: {repository: "https://me:PLANTED@example.org"}}
  - {name: d, emptyDir: {}}
status:
  containerStatuses:
  - name: web
    state: {terminated: {message: PLANTED}}
    lastState: {terminated: {message: PLANTED}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}, annotations: {checksum/secret: PLANTED}}
    spec:
      containers:
      - name: web
        env: [{name: PASSWORD, value: PLANTED}]
        lifecycle: {preStop: {httpGet: {port: 80, path: /PLANTED}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup, namespace: shop}
spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: backup, args: [PLANTED]}]}}}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: policy}
webhooks: [{name: policy, clientConfig: {url: "https://example.org/PLANTED"}}]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk}
spec: {csi: {driver: disks, volumeHandle: disk, volumeAttributes: {key: PLANTED}}, mountOptions: [password=PLANTED]}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disks
parameters: {restuserkey: PLANTED}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu}
spec: {config: [{opaque: {driver: gpu, parameters: {licence: PLANTED}}}]}
---
{apiVersion: v1, kind: Secret, metadata: {name: PLANTED}, stringData: {password: PLANTED}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: PLANTED}, data: {password: PLANTED}}
