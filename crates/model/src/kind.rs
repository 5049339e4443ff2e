//! The kinds of object that we read.

macro_rules! kinds {
    ($($kind:ident $name:literal $api_version:literal $plural:literal $namespaced:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Kind {
            $($kind,)*
        }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$kind,)*];

            /// The `kind` field of its objects.
            pub fn name(self) -> &'static str {
                match self { $(Kind::$kind => $name,)* }
            }

            pub fn api_version(self) -> &'static str {
                match self { $(Kind::$kind => $api_version,)* }
            }

            /// Its name in API paths and to kubectl.
            pub fn plural(self) -> &'static str {
                match self { $(Kind::$kind => $plural,)* }
            }

            pub fn is_namespaced(self) -> bool {
                match self { $(Kind::$kind => $namespaced,)* }
            }
        }
    };
}

kinds! {
    Node "Node" "v1" "nodes" false,
    Pod "Pod" "v1" "pods" true,
    Namespace "Namespace" "v1" "namespaces" false,
    Deployment "Deployment" "apps/v1" "deployments" true,
    ReplicaSet "ReplicaSet" "apps/v1" "replicasets" true,
    ReplicationController "ReplicationController" "v1" "replicationcontrollers" true,
    StatefulSet "StatefulSet" "apps/v1" "statefulsets" true,
    DaemonSet "DaemonSet" "apps/v1" "daemonsets" true,
    Job "Job" "batch/v1" "jobs" true,
    CronJob "CronJob" "batch/v1" "cronjobs" true,
    PodDisruptionBudget "PodDisruptionBudget" "policy/v1" "poddisruptionbudgets" true,
    HorizontalPodAutoscaler "HorizontalPodAutoscaler" "autoscaling/v2" "horizontalpodautoscalers" true,
    Service "Service" "v1" "services" true,
    Ingress "Ingress" "networking.k8s.io/v1" "ingresses" true,
    Gateway "Gateway" "gateway.networking.k8s.io/v1" "gateways" true,
    HttpRoute "HTTPRoute" "gateway.networking.k8s.io/v1" "httproutes" true,
    GrpcRoute "GRPCRoute" "gateway.networking.k8s.io/v1" "grpcroutes" true,
    TcpRoute "TCPRoute" "gateway.networking.k8s.io/v1alpha2" "tcproutes" true,
    TlsRoute "TLSRoute" "gateway.networking.k8s.io/v1alpha2" "tlsroutes" true,
    TargetGroupBinding "TargetGroupBinding" "elbv2.k8s.aws/v1beta1" "targetgroupbindings" true,
    PriorityClass "PriorityClass" "scheduling.k8s.io/v1" "priorityclasses" false,
    RuntimeClass "RuntimeClass" "node.k8s.io/v1" "runtimeclasses" false,
    LimitRange "LimitRange" "v1" "limitranges" true,
    ResourceQuota "ResourceQuota" "v1" "resourcequotas" true,
    ValidatingWebhookConfiguration "ValidatingWebhookConfiguration" "admissionregistration.k8s.io/v1" "validatingwebhookconfigurations" false,
    MutatingWebhookConfiguration "MutatingWebhookConfiguration" "admissionregistration.k8s.io/v1" "mutatingwebhookconfigurations" false,
    Event "Event" "v1" "events" true,
    DeviceClass "DeviceClass" "resource.k8s.io/v1" "deviceclasses" false,
    ResourceSlice "ResourceSlice" "resource.k8s.io/v1" "resourceslices" false,
    ResourceClaimTemplate "ResourceClaimTemplate" "resource.k8s.io/v1" "resourceclaimtemplates" true,
    ResourceClaim "ResourceClaim" "resource.k8s.io/v1" "resourceclaims" true,
    PersistentVolumeClaim "PersistentVolumeClaim" "v1" "persistentvolumeclaims" true,
    PersistentVolume "PersistentVolume" "v1" "persistentvolumes" false,
    StorageClass "StorageClass" "storage.k8s.io/v1" "storageclasses" false,
    CsiDriver "CSIDriver" "storage.k8s.io/v1" "csidrivers" false,
    CsiNode "CSINode" "storage.k8s.io/v1" "csinodes" false,
    CsiStorageCapacity "CSIStorageCapacity" "storage.k8s.io/v1" "csistoragecapacities" true,
    VolumeAttachment "VolumeAttachment" "storage.k8s.io/v1" "volumeattachments" false,
    VolumeSnapshot "VolumeSnapshot" "snapshot.storage.k8s.io/v1" "volumesnapshots" true,
    VolumeSnapshotContent "VolumeSnapshotContent" "snapshot.storage.k8s.io/v1" "volumesnapshotcontents" false,
    NodePool "NodePool" "karpenter.sh/v1" "nodepools" false,
    ZfsOwner "StorageNode" "zfs.csi.randomvariable.co.uk/v1alpha1" "storagenodes" false,
    ZfsVolume "Volume" "zfs.csi.randomvariable.co.uk/v1alpha1" "volumes" false,
    ZfsSnapshot "Snapshot" "zfs.csi.randomvariable.co.uk/v1alpha1" "snapshots" false,
}

impl Kind {
    /// The kind of an object. A custom resource that borrows a built-in kind's name is not that kind.
    pub fn of(api_version: Option<&str>, name: &str) -> Option<Self> {
        let in_group = |kind: &Self| match api_version.filter(|version| !version.is_empty()).map(group_of) {
            None | Some("extensions") => !kind.is_custom(),
            Some("events.k8s.io") => *kind == Self::Event,
            Some(group) => group == kind.group(),
        };
        Self::ALL.iter().copied().find(|kind| kind.name() == name && in_group(kind))
    }

    pub fn group(self) -> &'static str {
        group_of(self.api_version())
    }

    /// Defined by an add-on, so that most clusters do not have it.
    pub fn is_custom(self) -> bool {
        matches!(self, Self::VolumeSnapshot | Self::VolumeSnapshotContent)
            || self.group() == Self::Gateway.group()
            || (self.group().contains('.') && !self.group().ends_with(".k8s.io"))
    }

    /// No answer can be given without it.
    pub fn is_required(self) -> bool {
        matches!(self, Self::Node | Self::Pod)
    }
}

fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}
