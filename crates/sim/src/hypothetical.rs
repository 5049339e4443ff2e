//! Nodes that do not exist yet: copies of one that does, or a shape given by the user.

use std::sync::Arc;

use itertools::Itertools;
use whatif_model::{Cluster, Labels, Node, NodeId, Pod, Quantity, Resources, Sym, Taint, keys, resource};

use crate::{World, devices};

/// The kubelet's default.
const USUAL_POD_COUNT: i64 = 110;

/// Taints that tell of a node's condition or coming removal, by the start of their key.
const PASSING_TAINTS: [&str; 9] = [
    "node.kubernetes.io/",
    "node.cloudprovider.kubernetes.io/",
    "ToBeDeletedByClusterAutoscaler",
    "DeletionCandidateOfClusterAutoscaler",
    "karpenter.sh/disrupt",
    "karpenter.sh/unregistered",
    "cloud.google.com/impending-node-termination",
    "aws-node-termination-handler/",
    "weave.works/kured-node-reboot",
];

/// Labels that every kubelet sets, and that DaemonSets select by.
const PLATFORM_LABELS: [&str; 4] =
    ["kubernetes.io/os", "kubernetes.io/arch", "beta.kubernetes.io/os", "beta.kubernetes.io/arch"];

/// What to make new nodes from. One template makes any number, in any fork.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeTemplate {
    /// Named as its model is.
    node: Node,
    /// The node whose drivers and attach limits it has.
    drivers_of: Option<Sym>,
    devices_of: Option<Sym>,
    static_pods: Vec<Arc<Pod>>,
}

impl NodeTemplate {
    /// The node as it was on its first day: Ready, with no images, and with no mark of its condition or removal.
    pub fn copy_of(cluster: &Cluster, model: NodeId) -> Self {
        let original = &cluster.nodes[model];
        let residents = cluster.pods.resolve(cluster.pods.on_node(model)).map(|(_, pod)| pod);
        Self {
            node: Node {
                name: original.name.clone(),
                labels: original.labels.clone(),
                taints: original.taints.iter().filter(|taint| !is_passing(taint)).cloned().collect(),
                allocatable: original.allocatable.clone(),
                capacity: original.capacity.clone(),
                kubelet_version: original.kubelet_version.clone(),
                hypothetical: true,
                ..Node::default()
            },
            drivers_of: Some(original.name.clone()),
            devices_of: Some(original.name.clone()),
            static_pods: residents
                .filter(|pod| pod.is_static() && pod.is_healthy())
                .sorted_by_key(|pod| &pod.key)
                .cloned()
                .collect(),
        }
    }

    /// A copy of the first node of this instance type by name, a worker if there is one.
    pub fn of_type(cluster: &Cluster, instance_type: &str) -> Option<Self> {
        let (model, _) = machines(cluster)
            .filter(|(_, node)| node.instance_type().is_some_and(|own| own == instance_type))
            .find_or_first(|(_, node)| !node.is_control_plane())?;
        Some(Self::copy_of(cluster, model))
    }

    /// Unless `labels` say otherwise, it has the operating system, architecture and drivers of the first worker.
    pub fn custom(cluster: &Cluster, mut allocatable: Resources, labels: &Labels, taints: Vec<Taint>) -> Self {
        let worker = first_worker(cluster);
        let platform = worker.iter().flat_map(|node| node.labels.iter());
        let platform: Labels = platform
            .filter(|(key, _)| PLATFORM_LABELS.contains(&&***key))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        if allocatable.get(resource::PODS).is_none() {
            allocatable.set(resource::PODS, Quantity::from_units(USUAL_POD_COUNT));
        }
        let disk = worker.and_then(|node| node.allocatable.get(resource::EPHEMERAL_STORAGE));
        allocatable.fill_from(&disk.map(|size| (resource::EPHEMERAL_STORAGE, size)).into_iter().collect());
        Self {
            node: Node { labels: platform.merged(labels), taints, allocatable, hypothetical: true, ..Node::default() },
            drivers_of: worker.map(|node| node.name.clone()),
            devices_of: None,
            static_pods: Vec::new(),
        }
    }

    /// Every label that tells of the zone follows: it takes the value that the zone's own nodes have, if they agree.
    #[must_use]
    pub fn in_zone(mut self, cluster: &Cluster, zone: &Sym) -> Self {
        let old_zone = self.node.zone().cloned();
        if old_zone.as_ref() == Some(zone) {
            return self;
        }
        let nodes = &cluster.nodes;
        let mut neighbours = nodes.in_zone(Some(zone)).difference(nodes.virtual_nodes());
        neighbours.subtract(nodes.hypothetical());
        let agreed = |key: &Sym| {
            let topology = nodes.topology(key);
            topology.domains_among(&neighbours).into_iter().exactly_one().ok().map(|domain| topology.value(domain))
        };
        let is_zone = |key: &Sym, value: &Sym, zone: Option<&Sym>| {
            key.contains("zone") || (Some(value) == zone && key.contains("topology"))
        };
        let own = self.node.labels.iter().filter_map(|(key, value)| {
            let value = match tells_of_place(key).then(|| agreed(key)).flatten() {
                _ if is_zone(key, value, old_zone.as_ref()) && Some(value) == old_zone.as_ref() => zone,
                Some(theirs) if !self.names_the_model(value) => theirs,
                _ if key.contains("zone") => return None,
                _ => value,
            };
            Some((key.clone(), value.clone()))
        });
        let theirs = nodes.sorted(&neighbours).take(1).flat_map(|id| nodes[id].labels.iter());
        let theirs = theirs
            .filter(|(key, value)| is_zone(key, value, Some(zone)) || key.ends_with("/region"))
            .filter(|(key, value)| agreed(key) == Some(value))
            .map(|(key, value)| (key.clone(), value.clone()));
        self.node.labels = theirs.chain(own).chain([(keys::ZONE.into(), zone.clone())]).collect();
        self
    }

    /// The same place in the same pool, on the machine that `shape` describes.
    #[must_use]
    pub fn on_machine(mut self, shape: &Self) -> Self {
        let is_custom = shape.devices_of.is_none();
        let kept =
            self.node.labels.iter().filter(|(key, _)| !tells_of_machine(key) || is_custom && key.ends_with("/arch"));
        let taken = shape.node.labels.iter().filter(|(key, _)| is_custom || tells_of_machine(key));
        self.node.labels = kept.chain(taken).map(|(key, value)| (key.clone(), value.clone())).collect();
        (self.node.allocatable, self.node.capacity) = (shape.node.allocatable.clone(), shape.node.capacity.clone());
        if is_custom {
            shape.node.taints.iter().for_each(|taint| self.node.add_taint(taint.clone()));
        } else {
            self.drivers_of.clone_from(&shape.drivers_of);
        }
        self.devices_of.clone_from(&shape.devices_of);
        self
    }

    /// Another machine in the same place: with only those of its labels that tell where it is, and its storage drivers.
    #[must_use]
    pub(crate) fn hosting(&self, machine: Node) -> Self {
        let place = self.node.labels.iter().filter(|(key, value)| tells_of_place(key) || self.names_the_model(value));
        let labels: Labels = place.map(|(key, value)| (key.clone(), value.clone())).collect();
        let (name, kubelet_version) = (self.node.name.clone(), self.node.kubelet_version.clone());
        Self {
            node: Node { name, labels: labels.merged(&machine.labels), kubelet_version, hypothetical: true, ..machine },
            drivers_of: self.drivers_of.clone(),
            devices_of: None,
            static_pods: Vec::new(),
        }
    }

    /// With these amounts and labels in place of its own, and these taints beside its own.
    #[must_use]
    pub fn with(mut self, allocatable: &Resources, labels: &Labels, taints: &[Taint]) -> Self {
        allocatable.iter().for_each(|(name, amount)| self.node.allocatable.set(name.clone(), amount));
        self.node.labels = self.node.labels.merged(labels);
        taints.iter().for_each(|taint| self.node.add_taint(taint.clone()));
        self
    }

    #[must_use]
    pub(crate) fn of_capacity(mut self, capacity: Resources) -> Self {
        self.node.capacity = capacity;
        self
    }

    /// What its nodes will look like, but for their name. Its own name is its model's, or empty.
    pub fn node(&self) -> &Node {
        &self.node
    }

    /// Adds one node, Ready, which then gets its DaemonSet pods as the world runs.
    pub fn add_to(&self, world: &mut World) -> NodeId {
        let node = self.prepare(&mut world.cluster);
        world.add_node(node)
    }

    /// Stores what comes with a new node, and returns that node, for the caller to store.
    pub fn prepare(&self, cluster: &mut Cluster) -> Node {
        let name = self.unused_name(cluster);
        let labels = self.node.labels.iter();
        let labels =
            labels.map(|(key, value)| (key.clone(), if self.names_the_model(value) { &name } else { value }.clone()));
        let labels = labels.chain([(keys::HOSTNAME.into(), name.clone())]).collect();
        self.drivers_of.iter().for_each(|model| cluster.copy_csi_node(model, &name));
        self.devices_of.iter().for_each(|model| devices::copy_devices(cluster, model, &name));
        for pod in &self.static_pods {
            let stem = pod.key.name.strip_suffix(&*self.node.name).unwrap_or(&pod.key.name).trim_end_matches('-');
            let key = pod.key.sibling(format!("{stem}-{name}"));
            cluster.put_pod(Pod { key, node: Some(name.clone()), ..Pod::clone(pod) });
        }
        Node { name, labels, ..self.node.clone() }
    }

    /// Local storage drivers, for one, label each node with its own name.
    fn names_the_model(&self, value: &Sym) -> bool {
        !value.is_empty() && (*value == self.node.name || self.node.labels.value(keys::HOSTNAME) == Some(value))
    }

    /// Numbers are taken in order and never given back, so the next is found by bisection.
    fn unused_name(&self, cluster: &Cluster) -> Sym {
        let kind = self.node.instance_type().map_or("custom", |kind| kind);
        let name = |number: usize| Sym::new(&format!("hypothetical-{kind}-{number}"));
        let is_taken = |number| cluster.nodes.slot(&name(number)).is_some();
        let (mut taken, mut free) = (0, 1);
        while is_taken(free) {
            (taken, free) = (free, free * 2);
        }
        while free - taken > 1 {
            let middle = taken.midpoint(free);
            if is_taken(middle) { taken = middle } else { free = middle }
        }
        name(free)
    }
}

/// The nodes that can be copied, by name.
pub fn machines(cluster: &Cluster) -> impl Iterator<Item = (NodeId, &Arc<Node>)> {
    cluster.nodes.iter().filter(|(_, node)| !node.is_virtual() && !node.hypothetical)
}

/// Or the first machine, if all are of the control plane.
pub fn first_worker(cluster: &Cluster) -> Option<&Arc<Node>> {
    machines(cluster).map(|(_, node)| node).find_or_first(|node| !node.is_control_plane())
}

/// Whether the taint tells of a node's condition or coming removal, and not of what the node is for.
pub fn is_passing(taint: &Taint) -> bool {
    PASSING_TAINTS.iter().any(|start| taint.key.starts_with(start))
        || (taint.key == "eks.amazonaws.com/nodegroup" && taint.value == "unschedulable")
}

pub(crate) fn tells_of_place(key: &str) -> bool {
    ["zone", "region", "topology"].iter().any(|word| key.contains(word))
}

pub(crate) fn tells_of_machine(key: &str) -> bool {
    let words = ["instance-", "machine-family", "/sku-", "accelerator", "nvidia.com/"];
    key.ends_with("/arch") || words.iter().any(|word| key.contains(word))
}
