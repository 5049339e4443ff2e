//! The edits to a cluster: any object can be put or removed.

use std::sync::Arc;

use super::{Cluster, CustomObject, CustomResource, Edition};
use crate::{
    Key, Kind, Node, ObjectName, Owner, Pod, Route, WebhookConfiguration, Workload, WorkloadKey, WorkloadKind,
};

/// Each line is a [`Kind`], its type, the field that names an object, its table in [`Cluster`], and the method that
/// edits that table and its indexes. The types that do not fit this pattern are written out here.
macro_rules! objects {
    ($($kind:ident($type:ident) by $name:ident in $($table:ident).+ with $($set:ident).+,)*) => {
        /// Any object that a cluster holds.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Object {
            Node(Arc<Node>),
            Pod(Arc<Pod>),
            Workload(Arc<Workload>),
            Route(Arc<Route>),
            Webhooks(Arc<WebhookConfiguration>),
            $($kind(Arc<crate::$type>),)*
            Custom(Arc<dyn CustomObject>),
        }

        into_object!(Node(Node) Pod(Pod) Workload(Workload) Route(Route) Webhooks(WebhookConfiguration) $($kind($type))*);

        impl Object {
            /// What tells this object from every other. A cluster-scoped object has the empty namespace.
            pub fn identity(&self) -> (Kind, Key) {
                match self {
                    Self::Node(node) => (Kind::Node, node.name.to_key()),
                    Self::Pod(pod) => (Kind::Pod, pod.key.clone()),
                    Self::Workload(workload) => {
                        let WorkloadKey { namespace, kind, name } = &*workload.key;
                        (Kind::of_workload(kind).unwrap_or(Kind::ReplicaSet), Key::new(namespace.clone(), name.clone()))
                    }
                    Self::Route(route) => (route.kind, route.key.clone()),
                    Self::Webhooks(hooks) if hooks.mutating => (Kind::MutatingWebhookConfiguration, hooks.name.to_key()),
                    Self::Webhooks(hooks) => (Kind::ValidatingWebhookConfiguration, hooks.name.to_key()),
                    $(Self::$kind(object) => (Kind::$kind, object.$name.to_key()),)*
                    Self::Custom(object) => object.identity(),
                }
            }
        }

        impl Cluster {
            /// Adds the object, or replaces the one of the same kind and name.
            pub fn put(&mut self, object: impl Into<Object>) {
                self.put_object(object.into());
            }

            fn put_object(&mut self, object: Object) {
                match &object {
                    Object::Node(_) | Object::Pod(_) => {}
                    $(Object::$kind(_) => self.renew_edition(Kind::$kind),)*
                    _ => self.edition = Edition::next(),
                }
                match object {
                    Object::Node(node) => _ = self.put_node(node),
                    Object::Pod(pod) => _ = self.put_pod(pod),
                    Object::Workload(workload) => self.set_workload(&workload.key.clone(), Some(workload)),
                    Object::Route(route) => _ = self.routes.set(&(route.kind, route.key.clone()), Some(route)),
                    Object::Webhooks(hooks) => _ = self.webhooks.set(&(hooks.mutating, hooks.name.clone()), Some(hooks)),
                    $(Object::$kind(object) => _ = self.$($set).+(&object.$name.clone(), Some(object)),)*
                    Object::Custom(object) => self.set_custom(&object.identity(), Some(object)),
                }
            }

            /// Removes the object with this [`Object::identity`], if there is one.
            pub fn remove(&mut self, kind: Kind, key: &Key) {
                self.renew_edition(kind);
                match kind {
                    Kind::Node => _ = self.nodes.id(&key.name).map(|id| self.remove_node(id)),
                    Kind::Pod => _ = self.pods.id(key).map(|id| self.remove_pod(id)),
                    Kind::ValidatingWebhookConfiguration => _ = self.webhooks.set(&(false, key.name.clone()), None),
                    Kind::MutatingWebhookConfiguration => _ = self.webhooks.set(&(true, key.name.clone()), None),
                    $(Kind::$kind => _ = self.$($set).+(ObjectName::from_key(key), None),)*
                    Kind::Custom(_) => self.set_custom(&(kind, key.clone()), None),
                    _ => match kind.as_workload().map(|it| WorkloadKey::new(key.namespace.clone(), it, key.name.clone())) {
                        Some(workload) => self.set_workload(&workload, None),
                        None => _ = self.routes.set(&(kind, key.clone()), None),
                    },
                }
            }

            /// Every object. Building a cluster from these sheds the index entries of objects that have gone.
            pub fn objects(&self) -> Vec<Object> {
                let mut objects = Vec::from_iter(self.nodes.iter().map(|(_, node)| Object::Node(node.clone())));
                objects.extend(self.pods.iter().map(|(_, pod)| Object::Pod(pod.clone())));
                objects.extend(self.workloads.sorted().into_iter().cloned().map(Object::Workload));
                objects.extend(self.routes.iter().cloned().map(Object::Route));
                objects.extend(self.webhooks.iter().cloned().map(Object::Webhooks));
                $(objects.extend(self.$($table).+.iter().cloned().map(Object::$kind));)*
                objects.extend(self.custom.objects().cloned().map(Object::Custom));
                objects
            }
        }
    };
}

macro_rules! into_object {
    ($($variant:ident($type:ident))*) => {
        $(impl From<crate::$type> for Object {
            fn from(object: crate::$type) -> Self {
                Self::$variant(Arc::new(object))
            }
        })*
    };
}

objects! {
    Namespace(Namespace) by name in namespaces with namespaces.set,
    PodDisruptionBudget(PodDisruptionBudget) by key in budgets with budgets.set,
    HorizontalPodAutoscaler(HorizontalPodAutoscaler) by key in autoscalers with autoscalers.set,
    Service(Service) by key in services with services.set,
    PriorityClass(PriorityClass) by name in priority_classes with priority_classes.set,
    RuntimeClass(RuntimeClass) by name in runtime_classes with runtime_classes.set,
    LimitRange(LimitRange) by key in limit_ranges with limit_ranges.set,
    ResourceQuota(ResourceQuota) by key in quotas with quotas.set,
    Event(WarningEvent) by key in events with events.set,
    DeviceClass(DeviceClass) by name in devices.classes with devices.classes.set,
    ResourceSlice(ResourceSlice) by name in devices.slices with devices.set_slice,
    ResourceClaimTemplate(ResourceClaimTemplate) by key in devices.templates with devices.templates.set,
    ResourceClaim(ResourceClaim) by key in devices.claims with devices.set_claim,
    PersistentVolumeClaim(PersistentVolumeClaim) by key in storage.claims with storage.claims.set,
    PersistentVolume(PersistentVolume) by name in storage.volumes with storage.set_volume,
    StorageClass(StorageClass) by name in storage.classes with storage.classes.set,
    CsiDriver(CsiDriver) by name in storage.drivers with storage.drivers.set,
    CsiNode(CsiNode) by name in storage.csi_nodes with set_csi_node,
    CsiStorageCapacity(CsiStorageCapacity) by key in storage.capacities with storage.set_capacity,
    VolumeAttachment(VolumeAttachment) by name in storage.attachments with set_attachment,
    VolumeSnapshot(VolumeSnapshot) by key in storage.snapshots with storage.snapshots.set,
    VolumeSnapshotContent(VolumeSnapshotContent) by name in storage.snapshot_contents with storage.snapshot_contents.set,
}

impl Cluster {
    fn renew_edition(&mut self, kind: Kind) {
        let is_storage = matches!(
            kind,
            Kind::PersistentVolumeClaim
                | Kind::PersistentVolume
                | Kind::CsiNode
                | Kind::CsiStorageCapacity
                | Kind::VolumeAttachment
        );
        if !is_storage && !matches!(kind, Kind::Node | Kind::Pod | Kind::ResourceClaim | Kind::ResourceSlice) {
            self.edition = Edition::next();
        }
    }

    fn set_workload(&mut self, key: &Owner, workload: Option<Arc<Workload>>) {
        let custom_owner =
            |it: Option<&Arc<Workload>>| it?.owner.clone().filter(|owner| matches!(owner.kind, WorkloadKind::Other(_)));
        if custom_owner(self.workloads.get(key)) != custom_owner(workload.as_ref()) {
            self.pods.groups.shortlists = Default::default();
        }
        self.workloads.set(key, workload);
    }

    fn set_custom(&mut self, identity: &(Kind, Key), object: Option<Arc<dyn CustomObject>>) {
        self.pods.groups.shortlists = Default::default();
        self.custom.set(identity, object);
    }
}

impl<T: CustomResource> From<T> for Object {
    fn from(object: T) -> Self {
        Self::Custom(Arc::new(object))
    }
}

const WORKLOAD_KINDS: [(Kind, WorkloadKind); 7] = [
    (Kind::Deployment, WorkloadKind::Deployment),
    (Kind::ReplicaSet, WorkloadKind::ReplicaSet),
    (Kind::ReplicationController, WorkloadKind::ReplicationController),
    (Kind::StatefulSet, WorkloadKind::StatefulSet),
    (Kind::DaemonSet, WorkloadKind::DaemonSet),
    (Kind::Job, WorkloadKind::Job),
    (Kind::CronJob, WorkloadKind::CronJob),
];

impl Kind {
    pub fn of_workload(kind: &WorkloadKind) -> Option<Self> {
        WORKLOAD_KINDS.into_iter().find(|(_, known)| known == kind).map(|(kind, _)| kind)
    }

    /// The workload that an object of this kind is, where a pod may be its own.
    pub fn workload_named(self, key: &Key) -> Option<Owner> {
        let kind = self.as_workload().or((self == Self::Pod).then_some(WorkloadKind::Pod))?;
        Some(WorkloadKey::new(key.namespace.clone(), kind, key.name.clone()))
    }

    /// The inverse of [`Self::workload_named`].
    pub fn object_of(workload: &Owner) -> Option<(Self, Key)> {
        let kind = Self::of_workload(&workload.kind).or((workload.kind == WorkloadKind::Pod).then_some(Self::Pod))?;
        Some((kind, Key::new(workload.namespace.clone(), workload.name.clone())))
    }

    pub fn as_workload(self) -> Option<WorkloadKind> {
        WORKLOAD_KINDS.into_iter().find(|(kind, _)| *kind == self).map(|(_, kind)| kind)
    }
}

/// Builds the same cluster, ids included, from the same objects in any order. The last of a repeated object wins.
impl FromIterator<Object> for Cluster {
    fn from_iter<I: IntoIterator<Item = Object>>(objects: I) -> Self {
        let mut objects: Vec<_> = objects.into_iter().map(|object| (object.identity(), object)).collect();
        objects.reverse();
        objects.sort_by(|(a, _), (b, _)| a.cmp(b));
        objects.dedup_by(|(a, _), (b, _)| a == b);
        let mut cluster = Self::default();
        objects.into_iter().for_each(|(_, object)| cluster.put(object));
        cluster
    }
}

impl Object {
    pub fn custom<T: CustomResource>(&self) -> Option<&T> {
        if let Self::Custom(object) = self { (&**object as &dyn std::any::Any).downcast_ref() } else { None }
    }
}
