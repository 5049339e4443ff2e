//! The fields that Kubernetes 1.34 has in the parts of a manifest that bear on scheduling and eviction.

use whatif_model::Kind;

/// One kind of map in a manifest.
pub(super) struct Part {
    pub name: &'static str,
    /// How to tell a user to put a field there.
    pub place: &'static str,
    /// `field`, or `field:part` if its value (or each item of that) is a part too.
    fields: &'static str,
}

/// The part that holds quantities by resource name.
pub(super) const QUANTITIES: &str = "quantities";

/// A misplaced field is pointed to the first of these that has it.
pub(super) const PARTS: &[Part] = &[
    part(
        "podSpec",
        "in the pod's `spec`, beside `containers`",
        "activeDeadlineSeconds affinity:affinity automountServiceAccountToken containers:container dnsConfig dnsPolicy
         enableServiceLinks ephemeralContainers hostAliases hostIPC hostNetwork hostPID hostUsers hostname
         hostnameOverride imagePullSecrets initContainers:container nodeName nodeSelector os overhead preemptionPolicy
         priority priorityClassName readinessGates resourceClaims resources:resources restartPolicy runtimeClassName
         schedulerName schedulingGates securityContext serviceAccount serviceAccountName setHostnameAsFQDN
         shareProcessNamespace subdomain terminationGracePeriodSeconds tolerations:toleration
         topologySpreadConstraints:spread volumes",
    ),
    part(
        "container",
        "in a container",
        "args command env envFrom image imagePullPolicy lifecycle:lifecycle livenessProbe:probe name ports:port
         readinessProbe:probe resizePolicy resources:resources restartPolicy restartPolicyRules securityContext
         startupProbe:probe stdin stdinOnce terminationMessagePath terminationMessagePolicy tty volumeDevices
         volumeMounts workingDir",
    ),
    part("resources", "under a container's `resources`", "claims limits:quantities requests:quantities"),
    part(QUANTITIES, "under `resources.requests` or `resources.limits`", "cpu ephemeral-storage memory"),
    part("port", "in an item of `ports`", "containerPort hostIP hostPort name protocol"),
    part("lifecycle", "under `lifecycle`", "postStart preStop:hook stopSignal"),
    part(
        "probe",
        "in a probe",
        "exec failureThreshold grpc httpGet initialDelaySeconds periodSeconds successThreshold tcpSocket
         terminationGracePeriodSeconds timeoutSeconds",
    ),
    part("hook", "under `lifecycle.preStop`", "exec httpGet sleep tcpSocket"),
    part(
        "affinity",
        "under `affinity`",
        "nodeAffinity:nodeAffinity podAffinity:podAffinity podAntiAffinity:podAffinity",
    ),
    part(
        "nodeAffinity",
        "under `nodeAffinity`, `podAffinity` or `podAntiAffinity`",
        "preferredDuringSchedulingIgnoredDuringExecution:preferredNodes
         requiredDuringSchedulingIgnoredDuringExecution:nodeSelector",
    ),
    part("nodeSelector", "under `requiredDuringSchedulingIgnoredDuringExecution`", "nodeSelectorTerms:nodeTerm"),
    part("preferredNodes", "in a preferred term", "preference:nodeTerm weight"),
    part("labelSelector", "inside a selector", "matchExpressions:expression matchLabels"),
    part("nodeTerm", "in a node selector term", "matchExpressions:expression matchFields:expression"),
    part("expression", "in an item of `matchExpressions`", "key operator values"),
    part(
        "podAffinity",
        "under `podAffinity` or `podAntiAffinity`",
        "preferredDuringSchedulingIgnoredDuringExecution:preferredPods
         requiredDuringSchedulingIgnoredDuringExecution:podTerm",
    ),
    part("preferredPods", "in a preferred term", "podAffinityTerm:podTerm weight"),
    part(
        "podTerm",
        "in an affinity term or a spread constraint",
        "labelSelector:labelSelector matchLabelKeys mismatchLabelKeys namespaceSelector:labelSelector namespaces
         topologyKey",
    ),
    part(
        "spread",
        "in an item of `topologySpreadConstraints`",
        "labelSelector:labelSelector matchLabelKeys maxSkew minDomains nodeAffinityPolicy nodeTaintsPolicy topologyKey
         whenUnsatisfiable",
    ),
    part("toleration", "in an item of `tolerations`", "effect key operator tolerationSeconds value"),
    part("object", "at the top of the object", "apiVersion kind metadata:metadata"),
    part(
        "metadata",
        "under `metadata`",
        "annotations clusterName creationTimestamp deletionGracePeriodSeconds deletionTimestamp finalizers generateName
         generation labels managedFields name namespace ownerReferences resourceVersion selfLink uid",
    ),
    part("template", "under `template`", "metadata:metadata spec:podSpec"),
    part(
        "Deployment",
        "in the workload's own `spec`",
        "minReadySeconds paused progressDeadlineSeconds replicas revisionHistoryLimit selector:labelSelector
         strategy:strategy template:template",
    ),
    part("strategy", "under the update strategy", "rollingUpdate:rollingUpdate type"),
    part("rollingUpdate", "under `rollingUpdate`", "maxSurge maxUnavailable partition"),
    part("ReplicaSet", "in a ReplicaSet's `spec`", "minReadySeconds replicas selector:labelSelector template:template"),
    part("ReplicationController", "in its `spec`", "minReadySeconds replicas selector template:template"),
    part(
        "StatefulSet",
        "in a StatefulSet's `spec`",
        "minReadySeconds ordinals persistentVolumeClaimRetentionPolicy podManagementPolicy replicas
         revisionHistoryLimit selector:labelSelector serviceName template:template updateStrategy:strategy
         volumeClaimTemplates",
    ),
    part(
        "DaemonSet",
        "in a DaemonSet's `spec`",
        "minReadySeconds revisionHistoryLimit selector:labelSelector template:template updateStrategy:strategy",
    ),
    part(
        "Job",
        "in a Job's `spec`",
        "activeDeadlineSeconds backoffLimit backoffLimitPerIndex completionMode completions managedBy manualSelector
         maxFailedIndexes parallelism podFailurePolicy podReplacementPolicy selector:labelSelector successPolicy
         suspend template:template ttlSecondsAfterFinished",
    ),
    part(
        "CronJob",
        "in a CronJob's `spec`",
        "concurrencyPolicy failedJobsHistoryLimit jobTemplate:jobTemplate schedule startingDeadlineSeconds
         successfulJobsHistoryLimit suspend timeZone",
    ),
    part("jobTemplate", "under `jobTemplate`", "metadata:metadata spec:Job"),
    part(
        "PodDisruptionBudget",
        "in a budget's `spec`",
        "maxUnavailable minAvailable selector:labelSelector unhealthyPodEvictionPolicy",
    ),
];

const fn part(name: &'static str, place: &'static str, fields: &'static str) -> Part {
    Part { name, place, fields }
}

impl Part {
    pub fn named(name: &str) -> Option<&'static Self> {
        PARTS.iter().find(|part| part.name == name)
    }

    /// The `spec` of an object of this kind.
    pub fn spec_of(kind: Kind) -> Option<&'static Self> {
        Self::named(if kind == Kind::Pod { "podSpec" } else { kind.name() })
    }

    /// Each field, with the name of the part that it holds (empty if none).
    pub fn fields(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        self.fields.split_whitespace().map(|field| field.split_once(':').unwrap_or((field, "")))
    }

    pub fn has(&self, name: &str) -> bool {
        self.fields().any(|(field, _)| field == name)
    }
}
