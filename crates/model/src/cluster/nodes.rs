//! The nodes of a cluster, indexed by name, label, taint and image.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::sync::{Arc, LazyLock};

use fixedbitset::FixedBitSet;
use itertools::Either;
use rustc_hash::FxHashMap;

use super::columns::Columns;
use super::overlay::{OverlaidMap, OverlaidSlots};
use crate::{
    Node, NodeGroup, NodeId, NodeSet, NodeTerm, Operator, Placement, PodSpec, Requirement, Selector, Sym, Taint,
    Toleration, Topology, Version, resource,
};

/// A name gets its slot when a node or a pod first uses it, and keeps it when the node is removed.
#[derive(Clone, Debug, Default)]
pub struct Nodes {
    slots: OverlaidSlots<Arc<Node>>,
    ids: OverlaidMap<Sym, NodeId>,
    names: OverlaidSlots<Sym>,
    order: Arc<Order>,
    down: NodeSet,
    present: NodeSet,
    count: usize,
    ready: NodeSet,
    cordoned: NodeSet,
    virtual_nodes: NodeSet,
    hypothetical: NodeSet,
    labels: Arc<FxHashMap<Sym, Arc<Topology>>>,
    taints: Arc<BTreeMap<Taint, NodeSet>>,
    images: OverlaidMap<Sym, Image>,
    allocatable: Columns,
    /// How many real nodes run each version.
    kubelets: Arc<BTreeMap<Version, i64>>,
}

#[derive(Clone, Debug, Default)]
struct Order {
    sorted: Vec<NodeId>,
    /// Each slot's position in `sorted`.
    rank: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct Image {
    /// As reported by the first node that had it.
    pub size: i64,
    pub nodes: NodeGroup,
}

impl Nodes {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The length of the per-node arrays.
    pub fn slot_count(&self) -> usize {
        self.order.rank.len()
    }

    pub fn all(&self) -> &NodeSet {
        &self.present
    }

    pub fn ready(&self) -> &NodeSet {
        &self.ready
    }

    /// The slots that are not in [`Self::ready`], those without a node included.
    pub fn down(&self) -> &NodeSet {
        &self.down
    }

    pub fn cordoned(&self) -> &NodeSet {
        &self.cordoned
    }

    pub fn virtual_nodes(&self) -> &NodeSet {
        &self.virtual_nodes
    }

    pub fn hypothetical(&self) -> &NodeSet {
        &self.hypothetical
    }

    pub fn get(&self, id: NodeId) -> Option<&Arc<Node>> {
        self.slots.get(&id.index())
    }

    /// The id of a node that exists.
    pub fn id(&self, name: &Sym) -> Option<NodeId> {
        self.slot(name).filter(|id| self.present.contains(*id))
    }

    /// The id of a name, even if only pods use it.
    pub fn slot(&self, name: &Sym) -> Option<NodeId> {
        self.ids.get(name).copied()
    }

    pub fn named(&self, name: &Sym) -> Option<&Arc<Node>> {
        self.get(self.slot(name)?)
    }

    pub fn name(&self, id: NodeId) -> &Sym {
        self.names.get(&id.index()).expect("the id of a slot of this cluster")
    }

    /// Orders nodes as their names do.
    #[inline]
    pub fn rank(&self, id: NodeId) -> u32 {
        self.order.rank[id.index()]
    }

    /// In order of name.
    pub fn ids(&self) -> impl Iterator<Item = NodeId> {
        self.sorted(&self.present)
    }

    /// The members of `set`, in order of name.
    pub fn sorted<'a>(&'a self, set: &'a NodeSet) -> impl Iterator<Item = NodeId> {
        self.order.sorted.iter().copied().filter(|id| set.contains(*id))
    }

    /// [`Self::sorted`] for a set that is often small, or a caller that stops early. Of a small set it tests no other node.
    pub fn first_of<'a>(&'a self, set: &'a NodeSet) -> impl Iterator<Item = NodeId> {
        if set.len() * 16 >= self.slot_count() {
            return Either::Left(self.sorted(set));
        }
        let mut ranks = FixedBitSet::with_capacity(self.slot_count());
        set.for_each(|id| ranks.insert(self.rank(id) as usize));
        Either::Right(ranks.into_ones().map(|rank| self.order.sorted[rank]))
    }

    /// In order of name.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &Arc<Node>)> {
        self.ids().filter_map(|id| Some((id, self.get(id)?)))
    }

    /// By node index, in the scheduler's units.
    pub fn allocatable(&self, resource: &str) -> &[i64] {
        self.allocatable.get(resource)
    }

    /// Each resource that some node offers or offered, by name.
    pub fn resource_names(&self) -> impl Iterator<Item = &Sym> {
        self.allocatable.names()
    }

    pub fn topology(&self, key: &Sym) -> &Arc<Topology> {
        static UNUSED_KEY: LazyLock<Arc<Topology>> = LazyLock::new(Arc::default);
        self.labels.get(key).unwrap_or(&UNUSED_KEY)
    }

    /// The nodes whose [`Node::zone`] is this.
    pub fn in_zone(&self, zone: Option<&Sym>) -> NodeSet {
        let (mut found, mut undecided) = (NodeSet::default(), self.all().clone());
        for key in Node::ZONE_KEYS {
            let topology = self.topology(&key.into());
            if let Some(domain) = zone.and_then(|zone| topology.domain_named(zone)) {
                found.unite(&topology.members(domain).to_set().intersection(&undecided));
            }
            undecided.subtract(topology.labelled());
        }
        if zone.is_some() { found } else { undecided }
    }

    pub fn zones(&self) -> BTreeSet<&Sym> {
        self.zones_among(self.all())
    }

    /// Each [`Node::zone`] that one of these nodes has.
    pub fn zones_among(&self, nodes: &NodeSet) -> BTreeSet<&Sym> {
        let (mut zones, mut undecided) = (BTreeSet::new(), nodes.clone());
        for key in Node::ZONE_KEYS {
            let topology = self.topology(&key.into());
            zones.extend(topology.domains_among(&undecided).into_iter().map(|domain| topology.value(domain)));
            undecided.subtract(topology.labelled());
        }
        zones
    }

    pub fn newest_kubelet(&self) -> Option<Version> {
        self.kubelets.iter().rev().find(|(_, nodes)| **nodes > 0).map(|(version, _)| *version)
    }

    pub fn image(&self, name: &Sym) -> Option<&Image> {
        self.images.get(name)
    }

    /// Each distinct taint, with the nodes that have it.
    pub fn taints(&self) -> impl Iterator<Item = (&Taint, &NodeSet)> {
        self.taints.iter()
    }

    /// The nodes with a NoSchedule or NoExecute taint that these tolerations do not cover.
    pub fn repelling(&self, tolerations: &[Toleration]) -> NodeSet {
        let mut repelling = NodeSet::default();
        for (taint, nodes) in self.taints() {
            if taint.forbids_scheduling() && !taint.is_tolerated_by(tolerations) {
                repelling.unite(nodes);
            }
        }
        repelling
    }

    pub fn matching(&self, selector: &Selector) -> NodeSet {
        self.meeting(selector.requirements())
    }

    /// The nodes whose labels meet every requirement.
    pub fn meeting(&self, requirements: &[Requirement]) -> NodeSet {
        let mut nodes = self.present.clone();
        for requirement in requirements {
            let topology = self.topology(&requirement.key);
            match requirement.operator {
                Operator::In => nodes.intersect(&labelled_with(topology, &requirement.values)),
                Operator::NotIn => nodes.subtract(&labelled_with(topology, &requirement.values)),
                Operator::Exists => nodes.intersect(topology.labelled()),
                Operator::DoesNotExist => nodes.subtract(topology.labelled()),
                Operator::Gt | Operator::Lt => nodes.retain(|node| requirement.accepts(topology.value_of(node))),
            }
        }
        nodes
    }

    pub fn matching_term(&self, term: &NodeTerm) -> NodeSet {
        let is_valid_field =
            |r: &Requirement| matches!(r.operator, Operator::In | Operator::NotIn) && r.values.len() == 1;
        let is_valid =
            term.expressions.iter().all(Requirement::is_well_formed) && term.fields.iter().all(is_valid_field);
        if !is_valid || (term.expressions.is_empty() && term.fields.is_empty()) {
            return NodeSet::default();
        }
        let mut nodes = self.meeting(&term.expressions);
        for field in &term.fields {
            let named: NodeSet =
                self.id(&field.values[0]).filter(|_| field.key == NodeTerm::NAME_FIELD).into_iter().collect();
            if field.operator == Operator::In { nodes.intersect(&named) } else { nodes.subtract(&named) }
        }
        nodes
    }

    pub fn matching_any(&self, terms: &[NodeTerm]) -> NodeSet {
        let mut nodes = NodeSet::default();
        terms.iter().for_each(|term| nodes.unite(&self.matching_term(term)));
        nodes
    }

    /// The nodes that pass a pod's node selector and required node affinity.
    pub fn selected_by(&self, placement: &Placement) -> NodeSet {
        let mut nodes = match &placement.required_nodes {
            Some(terms) => self.matching_any(terms),
            None => self.present.clone(),
        };
        for (key, value) in placement.node_selector.iter() {
            let topology = self.topology(key);
            match topology.domain_named(value).map(|domain| topology.members(domain)) {
                Some(NodeGroup::Many(members)) => nodes.intersect(members),
                few => nodes.intersect(&few.map(NodeGroup::to_set).unwrap_or_default()),
            }
        }
        nodes
    }

    /// Those of [`Self::selected_by`] whose taints the pod tolerates.
    pub fn open_to(&self, spec: &PodSpec) -> NodeSet {
        let mut nodes = self.selected_by(&spec.placement);
        nodes.subtract(&self.repelling(&spec.tolerations));
        nodes
    }

    /// Gives the name a slot, and says whether that is new.
    pub(super) fn reserve(&mut self, name: &Sym) -> (NodeId, bool) {
        if let Some(id) = self.slot(name) {
            return (id, false);
        }
        let id = NodeId::at(self.slot_count());
        self.allocatable.grow();
        let position = self.order.sorted.partition_point(|other| self.name(*other) < name);
        self.ids.set(name.clone(), Some(id));
        self.names.set(id.index(), Some(name.clone()));
        self.down.insert(id);
        let Order { sorted, rank } = Arc::make_mut(&mut self.order);
        sorted.insert(position, id);
        rank.push(0);
        for (i, moved) in sorted.iter().enumerate().skip(position) {
            rank[moved.index()] = i as u32;
        }
        (id, true)
    }

    /// Touches only the indexes in which the old and the new node differ, so that a cordon in a fork is cheap.
    pub(super) fn set(&mut self, id: NodeId, node: Option<Arc<Node>>) -> Option<Arc<Node>> {
        static ABSENT: LazyLock<Node> = LazyLock::new(Node::default);
        let replaced = self.get(id).cloned();
        self.slots.set(id.index(), node.clone());
        let (old, new) = (replaced.as_deref().unwrap_or(&ABSENT), node.as_deref().unwrap_or(&ABSENT));
        self.present.set(id, node.is_some());
        self.count = self.count + usize::from(node.is_some()) - usize::from(replaced.is_some());
        self.ready.set(id, node.is_some() && new.is_ready());
        self.down.set(id, !self.ready.contains(id));
        self.cordoned.set(id, new.unschedulable);
        self.virtual_nodes.set(id, new.is_virtual());
        self.hypothetical.set(id, new.hypothetical);
        if old.labels != new.labels {
            self.relabel(id, old, new);
        }
        if old.taints != new.taints {
            let taints = Arc::make_mut(&mut self.taints);
            old.taints.iter().for_each(|taint| taints.entry(taint.clone()).or_default().remove(id));
            new.taints.iter().for_each(|taint| taints.entry(taint.clone()).or_default().insert(id));
            if !old.taints.is_empty() {
                taints.retain(|_, nodes| !nodes.is_empty());
            }
        }
        if (&old.kubelet_version, &old.labels) != (&new.kubelet_version, &new.labels) {
            for (sign, node) in [(-1, old), (1, new)].into_iter().filter(|(_, node)| !node.is_virtual()) {
                if let Some(version) = node.kubelet_version.as_ref().and_then(|version| version.parse().ok()) {
                    *Arc::make_mut(&mut self.kubelets).entry(version).or_default() += sign;
                }
            }
        }
        if old.images != new.images {
            self.reimage(id, old, new);
        }
        if old.allocatable != new.allocatable {
            for (sign, node) in [(-1, old), (1, new)] {
                for (name, quantity) in node.allocatable.iter() {
                    self.allocatable.add(name, id, sign * resource::amount(name, quantity));
                }
            }
        }
        replaced
    }

    pub(super) fn compact(&mut self) {
        self.slots.compact();
        self.ids.compact();
        self.names.compact();
        self.images.compact();
        Arc::make_mut(&mut self.labels).values_mut().for_each(|topology| Arc::make_mut(topology).compact());
    }

    fn relabel(&mut self, id: NodeId, old: &Node, new: &Node) {
        let labels = Arc::make_mut(&mut self.labels);
        for (key, _) in old.labels.iter().chain(new.labels.iter()) {
            let (topology, value) = (labels.entry(key.clone()).or_default(), new.labels.get(key));
            if topology.value_of(id) != value {
                Arc::make_mut(topology).set(id, value);
            }
        }
    }

    fn reimage(&mut self, id: NodeId, old: &Node, new: &Node) {
        let images = &mut self.images;
        for (name, _) in old.images.iter() {
            if let Some(image) = images.get_mut(name) {
                image.nodes.remove(id);
                if image.nodes.is_empty() {
                    images.set(name.clone(), None);
                }
            }
        }
        for (name, size) in new.images.iter() {
            images.edit_or(name, || Image { size: *size, nodes: NodeGroup::default() }, |image| image.nodes.insert(id));
        }
    }
}

fn labelled_with(topology: &Topology, values: &[Sym]) -> NodeSet {
    let mut nodes = NodeSet::default();
    for domain in values.iter().filter_map(|value| topology.domain_named(value)) {
        topology.members(domain).add_to(&mut nodes);
    }
    nodes
}

/// For an id taken from a set of existing nodes.
impl Index<NodeId> for Nodes {
    type Output = Arc<Node>;

    fn index(&self, id: NodeId) -> &Arc<Node> {
        self.get(id).expect("the id of a node that exists")
    }
}
