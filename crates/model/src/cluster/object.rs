//! The edits to a cluster: any object can be put or removed.

use std::sync::Arc;

use crate::{
    Cluster, DeviceClass, HorizontalPodAutoscaler, Key, Kind, LimitRange, Namespace, Node, Pod, PodDisruptionBudget,
    PriorityClass, ResourceClaim, ResourceClaimTemplate, ResourceQuota, ResourceSlice, RuntimeClass, Service,
    WarningEvent, WebhookConfiguration, Workload, WorkloadKey, WorkloadKind,
};

/// Any object that a cluster holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Object {
    Node(Arc<Node>),
    Pod(Arc<Pod>),
    Namespace(Arc<Namespace>),
    Workload(Arc<Workload>),
    PodDisruptionBudget(Arc<PodDisruptionBudget>),
    HorizontalPodAutoscaler(Arc<HorizontalPodAutoscaler>),
    Service(Arc<Service>),
    Route(Arc<crate::Route>),
    PriorityClass(Arc<PriorityClass>),
    RuntimeClass(Arc<RuntimeClass>),
    LimitRange(Arc<LimitRange>),
    ResourceQuota(Arc<ResourceQuota>),
    Webhooks(Arc<WebhookConfiguration>),
    Event(Arc<WarningEvent>),
    NodePool(Arc<crate::NodePool>),
    DeviceClass(Arc<DeviceClass>),
    ResourceSlice(Arc<ResourceSlice>),
    ResourceClaimTemplate(Arc<ResourceClaimTemplate>),
    ResourceClaim(Arc<ResourceClaim>),
    Storage(crate::StorageObject),
}

macro_rules! into_object {
    ($($variant:ident($type:ty),)*) => {
        $(impl From<$type> for Object {
            fn from(object: $type) -> Self {
                Self::$variant(Arc::new(object))
            }
        })*
    };
}

into_object! {
    Node(Node),
    Pod(Pod),
    Namespace(Namespace),
    Workload(Workload),
    PodDisruptionBudget(PodDisruptionBudget),
    HorizontalPodAutoscaler(HorizontalPodAutoscaler),
    Service(Service),
    Route(crate::Route),
    PriorityClass(PriorityClass),
    RuntimeClass(RuntimeClass),
    LimitRange(LimitRange),
    ResourceQuota(ResourceQuota),
    Webhooks(WebhookConfiguration),
    Event(WarningEvent),
    NodePool(crate::NodePool),
    DeviceClass(DeviceClass),
    ResourceSlice(ResourceSlice),
    ResourceClaimTemplate(ResourceClaimTemplate),
    ResourceClaim(ResourceClaim),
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

    pub fn as_workload(self) -> Option<WorkloadKind> {
        WORKLOAD_KINDS.into_iter().find(|(kind, _)| *kind == self).map(|(_, kind)| kind)
    }
}

impl Object {
    /// What tells this object from every other. A cluster-scoped object has the empty namespace.
    pub fn identity(&self) -> (Kind, Key) {
        let global = |name: &crate::Sym| Key::new("", name.clone());
        match self {
            Self::Node(node) => (Kind::Node, global(&node.name)),
            Self::Pod(pod) => (Kind::Pod, pod.key.clone()),
            Self::Namespace(namespace) => (Kind::Namespace, global(&namespace.name)),
            Self::Workload(workload) => {
                let WorkloadKey { namespace, kind, name } = &*workload.key;
                (Kind::of_workload(kind).unwrap_or(Kind::ReplicaSet), Key::new(namespace.clone(), name.clone()))
            }
            Self::PodDisruptionBudget(budget) => (Kind::PodDisruptionBudget, budget.key.clone()),
            Self::HorizontalPodAutoscaler(autoscaler) => (Kind::HorizontalPodAutoscaler, autoscaler.key.clone()),
            Self::Service(service) => (Kind::Service, service.key.clone()),
            Self::Route(route) => (route.kind, route.key.clone()),
            Self::PriorityClass(class) => (Kind::PriorityClass, global(&class.name)),
            Self::RuntimeClass(class) => (Kind::RuntimeClass, global(&class.name)),
            Self::LimitRange(range) => (Kind::LimitRange, range.key.clone()),
            Self::ResourceQuota(quota) => (Kind::ResourceQuota, quota.key.clone()),
            Self::Webhooks(hooks) if hooks.mutating => (Kind::MutatingWebhookConfiguration, global(&hooks.name)),
            Self::Webhooks(hooks) => (Kind::ValidatingWebhookConfiguration, global(&hooks.name)),
            Self::Event(event) => (Kind::Event, event.key.clone()),
            Self::NodePool(pool) => (Kind::NodePool, global(&pool.name)),
            Self::DeviceClass(class) => (Kind::DeviceClass, global(&class.name)),
            Self::ResourceSlice(slice) => (Kind::ResourceSlice, global(&slice.name)),
            Self::ResourceClaimTemplate(template) => (Kind::ResourceClaimTemplate, template.key.clone()),
            Self::ResourceClaim(claim) => (Kind::ResourceClaim, claim.key.clone()),
            Self::Storage(object) => object.identity(),
        }
    }
}

impl Cluster {
    /// Adds the object, or replaces the one of the same kind and name.
    pub fn put(&mut self, object: impl Into<Object>) {
        match object.into() {
            Object::Node(node) => drop(self.put_node(node)),
            Object::Pod(pod) => drop(self.put_pod(pod)),
            Object::Namespace(namespace) => drop(self.namespaces.put(namespace.name.clone(), namespace)),
            Object::Workload(workload) => self.workloads.set(&workload.key.clone(), Some(workload)),
            Object::PodDisruptionBudget(budget) => self.budgets.put(budget),
            Object::HorizontalPodAutoscaler(autoscaler) => {
                drop(self.autoscalers.put(autoscaler.key.clone(), autoscaler))
            }
            Object::Service(service) => self.services.put(service),
            Object::Route(route) => drop(self.routes.put((route.kind, route.key.clone()), route)),
            Object::PriorityClass(class) => drop(self.priority_classes.put(class.name.clone(), class)),
            Object::RuntimeClass(class) => drop(self.runtime_classes.put(class.name.clone(), class)),
            Object::LimitRange(range) => drop(self.limit_ranges.put(range.key.clone(), range)),
            Object::ResourceQuota(quota) => drop(self.quotas.put(quota.key.clone(), quota)),
            Object::Webhooks(hooks) => drop(self.webhooks.put((hooks.mutating, hooks.name.clone()), hooks)),
            Object::Event(event) => drop(self.events.put(event.key.clone(), event)),
            Object::NodePool(pool) => drop(self.node_pools.put(pool.name.clone(), pool)),
            Object::DeviceClass(class) => drop(self.devices.classes.put(class.name.clone(), class)),
            Object::ResourceSlice(slice) => self.devices.set_slice(&slice.name.clone(), Some(slice)),
            Object::ResourceClaimTemplate(template) => drop(self.devices.templates.put(template.key.clone(), template)),
            Object::ResourceClaim(claim) => self.devices.set_claim(&claim.key.clone(), Some(claim)),
            Object::Storage(object) => self.put_storage(object),
        }
    }

    /// Removes the object with this [`Object::identity`], if there is one.
    pub fn remove(&mut self, kind: Kind, key: &Key) {
        match kind {
            Kind::Node => drop(self.nodes.id(&key.name).map(|id| self.remove_node(id))),
            Kind::Pod => drop(self.pods.id(key).map(|id| self.remove_pod(id))),
            Kind::Namespace => drop(self.namespaces.remove(&key.name)),
            Kind::Deployment
            | Kind::ReplicaSet
            | Kind::ReplicationController
            | Kind::StatefulSet
            | Kind::DaemonSet
            | Kind::Job
            | Kind::CronJob => {
                if let Some(kind) = kind.as_workload() {
                    self.workloads.set(&WorkloadKey::new(key.namespace.clone(), kind, key.name.clone()), None);
                }
            }
            Kind::PodDisruptionBudget => self.budgets.remove(key),
            Kind::HorizontalPodAutoscaler => drop(self.autoscalers.remove(key)),
            Kind::Service => self.services.remove(key),
            Kind::Ingress
            | Kind::Gateway
            | Kind::HttpRoute
            | Kind::GrpcRoute
            | Kind::TcpRoute
            | Kind::TlsRoute
            | Kind::TargetGroupBinding => drop(self.routes.remove(&(kind, key.clone()))),
            Kind::PriorityClass => drop(self.priority_classes.remove(&key.name)),
            Kind::RuntimeClass => drop(self.runtime_classes.remove(&key.name)),
            Kind::LimitRange => drop(self.limit_ranges.remove(key)),
            Kind::ResourceQuota => drop(self.quotas.remove(key)),
            Kind::ValidatingWebhookConfiguration => drop(self.webhooks.remove(&(false, key.name.clone()))),
            Kind::MutatingWebhookConfiguration => drop(self.webhooks.remove(&(true, key.name.clone()))),
            Kind::Event => drop(self.events.remove(key)),
            Kind::NodePool => drop(self.node_pools.remove(&key.name)),
            Kind::DeviceClass => drop(self.devices.classes.remove(&key.name)),
            Kind::ResourceSlice => self.devices.set_slice(&key.name, None),
            Kind::ResourceClaimTemplate => drop(self.devices.templates.remove(key)),
            Kind::ResourceClaim => self.devices.set_claim(key, None),
            Kind::PersistentVolumeClaim
            | Kind::PersistentVolume
            | Kind::StorageClass
            | Kind::CsiDriver
            | Kind::CsiNode
            | Kind::CsiStorageCapacity
            | Kind::VolumeAttachment
            | Kind::VolumeSnapshot
            | Kind::VolumeSnapshotContent
            | Kind::ZfsOwner
            | Kind::ZfsVolume
            | Kind::ZfsSnapshot => self.remove_storage(kind, key),
        }
    }

    /// Every object. Building a cluster from these sheds the index entries of objects that have gone.
    pub fn objects(&self) -> Vec<Object> {
        let mut objects = Vec::new();
        objects.extend(self.nodes.iter().map(|(_, node)| Object::Node(node.clone())));
        objects.extend(self.pods.iter().map(|(_, pod)| Object::Pod(pod.clone())));
        objects.extend(self.namespaces.iter().cloned().map(Object::Namespace));
        objects.extend(self.workloads.sorted().into_iter().cloned().map(Object::Workload));
        objects.extend(self.budgets.iter().cloned().map(Object::PodDisruptionBudget));
        objects.extend(self.autoscalers.iter().cloned().map(Object::HorizontalPodAutoscaler));
        objects.extend(self.services.iter().cloned().map(Object::Service));
        objects.extend(self.routes.iter().cloned().map(Object::Route));
        objects.extend(self.priority_classes.iter().cloned().map(Object::PriorityClass));
        objects.extend(self.runtime_classes.iter().cloned().map(Object::RuntimeClass));
        objects.extend(self.limit_ranges.iter().cloned().map(Object::LimitRange));
        objects.extend(self.quotas.iter().cloned().map(Object::ResourceQuota));
        objects.extend(self.webhooks.iter().cloned().map(Object::Webhooks));
        objects.extend(self.events.iter().cloned().map(Object::Event));
        objects.extend(self.node_pools.iter().cloned().map(Object::NodePool));
        objects.extend(self.devices.classes.iter().cloned().map(Object::DeviceClass));
        objects.extend(self.devices.slices.iter().cloned().map(Object::ResourceSlice));
        objects.extend(self.devices.templates.iter().cloned().map(Object::ResourceClaimTemplate));
        objects.extend(self.devices.claims.iter().cloned().map(Object::ResourceClaim));
        objects.extend(self.storage_objects().map(Object::Storage));
        objects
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
