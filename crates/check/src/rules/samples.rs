//! The parts that examples share. An example goes on from one with more fields, and may end its object or start others.

/// The Deployment `web`, up to its pod's spec.
macro_rules! web {
    () => {
        concat!(workload!("Deployment", "web"), "\n")
    };
}

macro_rules! workload {
    ($kind:literal, $name:literal) => {
        concat!(
            "\napiVersion: apps/v1\nkind: ",
            $kind,
            "\nmetadata: {name: ",
            $name,
            "}\nspec:\n",
            "  selector: {matchLabels: {app: ",
            $name,
            "}}\n  template:\n    metadata: {labels: {app: ",
            $name,
            "}}\n",
            "    spec:\n      containers: [{name: main, image: ",
            $name,
            "}]"
        )
    };
}

/// A budget for `web`, up to what it demands.
macro_rules! budget {
    () => {
        budget!("web")
    };
    ($name:literal) => {
        concat!(
            "\n---\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: ",
            $name,
            "}\nspec:\n",
            "  selector: {matchLabels: {app: ",
            $name,
            "}}\n"
        )
    };
}

macro_rules! service {
    () => {
        "
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{port: 80}]}\n"
    };
}

/// A spread constraint over the pods of `web`, up to its `whenUnsatisfiable`.
macro_rules! spread {
    ($key:literal) => {
        concat!(
            "      topologySpreadConstraints:\n      - topologyKey: ",
            $key,
            "\n        maxSkew: 1\n",
            "        labelSelector: {matchLabels: {app: web}}\n"
        )
    };
}

/// Keeps the pods of `web` on different nodes.
macro_rules! apart {
    () => {
        "      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {matchLabels: {app: web}}\n"
    };
}

/// A Job whose pods have the labels of `web`, and then labels of their own.
macro_rules! job {
    () => {
        "
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  template:
-    metadata: {labels: {app: web}}
+    metadata: {labels: {app: migrate}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: web}]"
    };
}

/// A node of a cluster, up to its labels.
macro_rules! node {
    ($name:literal) => {
        concat!("\n---\nkind: Node\nstatus: {allocatable: {pods: 110}}\nmetadata:\n  name: ", $name, "\n")
    };
}

/// A running pod of the StatefulSet `web`, up to its spec.
macro_rules! pod {
    ($name:literal) => {
        concat!(
            "\n---\nkind: Pod\nmetadata:\n  name: ",
            $name,
            "\n  labels: {app: web}\n",
            "  ownerReferences: [{kind: StatefulSet, name: web, controller: true}]\nstatus: {phase: Running}\n"
        )
    };
}

/// The Deployment `web`, up to its container's fields.
macro_rules! server {
    () => {
        "
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: main
        image: web\n"
    };
}

/// The Service `web`, and an AWS load balancer in front of it.
macro_rules! balancer {
    () => {
        concat!(
            service!(),
            "---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  annotations:
    alb.ingress.kubernetes.io/target-type: ip
    alb.ingress.kubernetes.io/load-balancer-attributes: idle_timeout.timeout_seconds=60
spec:
  ingressClassName: alb
  defaultBackend: {service: {name: web, port: {number: 80}}}\n"
        )
    };
}
