//! Room by arithmetic alone. It guides a search towards plans that pass, and only a simulation says that one does.

use std::collections::BTreeMap;

use whatif_model::resource::{self, CPU, MEMORY, PODS};
use whatif_model::{Cluster, Counting, NodeId, Pod, Resources, Sym, WorkloadKind};

use super::margin::Survive;
use crate::autoscalers::{Autoscaler, movable_pods};

/// Pods never fill nodes to the brim.
const FILL: f64 = 0.9;

/// CPU, memory, GPUs and pods.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Room(pub [f64; 4]);

impl Room {
    fn of<'a>(amounts: impl Iterator<Item = (&'a Sym, i64)>) -> Self {
        let mut room = Self::default();
        for (name, amount) in amounts {
            let position =
                [name == CPU, name == MEMORY, resource::is_gpu(name), name == PODS].iter().position(|it| *it);
            position.into_iter().for_each(|at| room.0[at] += amount as f64);
        }
        room
    }

    pub fn offered(allocatable: &Resources) -> Self {
        Self::of(allocatable.names().map(|name| (name, allocatable.amount(name))))
    }

    pub fn taken_by(pod: &Pod) -> Self {
        let mut room = Self::of(pod.amounts(Counting::PLACED).into_iter());
        room.0[3] = 1.0;
        room
    }

    /// By the pods that would need another place.
    pub fn load(cluster: &Cluster, node: NodeId) -> Self {
        movable_pods(cluster, node).into_iter().map(|(_, pod)| Self::taken_by(pod)).sum()
    }

    /// By DaemonSets and static pods, which any node of the pool has.
    pub fn overhead(cluster: &Cluster, node: NodeId) -> Self {
        let pods = cluster.pods.resolve(cluster.pods.on_node(node)).map(|(_, pod)| pod);
        pods.filter(|pod| pod.is_active() && (pod.is_daemon() || pod.is_static())).map(|pod| Self::taken_by(pod)).sum()
    }

    /// What the node has for other pods.
    pub fn on(cluster: &Cluster, node: NodeId) -> Self {
        Self::offered(&cluster.nodes[node].allocatable).less(Self::overhead(cluster, node))
    }

    /// The same, but nothing on a node that takes no pods.
    pub fn usable_on(cluster: &Cluster, id: NodeId) -> Self {
        let node = &cluster.nodes[id];
        if node.is_ready() && !node.unschedulable { Self::on(cluster, id) } else { Self::default() }
    }

    /// What no pod has requested of that.
    pub fn free_on(cluster: &Cluster, id: NodeId) -> Self {
        let names = cluster.nodes[id].allocatable.names();
        let free = |name| cluster.free(name)(id);
        let is_open = cluster.nodes.ready().contains(id) && !cluster.nodes.cordoned().contains(id);
        Self::of(names.filter(|_| is_open).map(|name| (name, free(name.as_str()).max(0))))
    }

    pub fn with(self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        Self(std::array::from_fn(|at| combine(self.0[at], other.0[at])))
    }

    pub fn less(self, other: Self) -> Self {
        self.with(other, |own, other| (own - other).max(0.0))
    }

    pub fn times(self, factor: f64) -> Self {
        Self(self.0.map(|it| it * factor))
    }

    pub fn holds(self, load: Self) -> bool {
        self.0.iter().zip(load.0).all(|(room, load)| *room >= load)
    }
}

impl std::iter::Sum for Room {
    fn sum<I: Iterator<Item = Self>>(rooms: I) -> Self {
        rooms.fold(Self::default(), |sum, room| sum.with(room, |a, b| a + b))
    }
}

/// The load of one pool, and the room that it must have to spare.
#[derive(Clone, Default)]
pub(super) struct Reserve {
    pub load: Room,
    by_zone: BTreeMap<Option<Sym>, Room>,
    largest_node: Room,
    /// What it can do without.
    pub spares_zone: bool,
    pub spares_node: bool,
    /// The zones whose loss it is known to survive, each with the load that does not come back.
    survived: Vec<(Sym, Room)>,
}

impl Reserve {
    pub fn of(cluster: &Cluster, nodes: impl Iterator<Item = NodeId>, survive: Survive) -> Self {
        let mut reserve = Self::default();
        for id in nodes {
            let room = Room::usable_on(cluster, id);
            let zone = reserve.by_zone.entry(cluster.nodes[id].zone().cloned()).or_default();
            *zone = [*zone, room].into_iter().sum();
            reserve.load = [reserve.load, Room::load(cluster, id)].into_iter().sum();
            reserve.largest_node = reserve.largest_node.with(room, f64::max);
        }
        reserve.spares_node = survive != Survive::None;
        reserve.spares_zone = matches!(survive, Survive::Current | Survive::Zone) && reserve.by_zone.len() > 1;
        reserve.spares_zone &= reserve.left().holds(reserve.load);
        reserve
    }

    /// With what trials have shown of the zones, in place of the guess.
    pub fn surviving(self, survived: Vec<(Sym, Room)>) -> Self {
        Self { spares_zone: false, survived, ..self }
    }

    fn is_enough(&self) -> bool {
        let survives = |(lost, shed): &(Sym, Room)| {
            let others = self.by_zone.iter().filter(|(zone, _)| zone.as_ref() != Some(lost));
            // The two loads are summed in different orders.
            others.map(|(_, room)| *room).sum::<Room>().times(FILL).holds(self.load.less(shed.times(1.0 + 1e-9)))
        };
        self.left().times(FILL).holds(self.load) && self.survived.iter().all(survives)
    }

    fn left(&self) -> Room {
        self.after_the_worst_loss(self.by_zone.values().copied(), self.largest_node)
    }

    /// What is left of this room in each zone.
    pub fn after_the_worst_loss(&self, zones: impl Iterator<Item = Room> + Clone, largest_node: Room) -> Room {
        let worst = match (self.spares_zone, self.spares_node) {
            (true, _) => zones.clone().fold(Room::default(), |most, zone| most.with(zone, f64::max)),
            (false, true) => largest_node,
            (false, false) => Room::default(),
        };
        zones.sum::<Room>().less(worst)
    }

    /// Takes the node out, if enough is left.
    pub fn give_up(&mut self, cluster: &Cluster, id: NodeId) -> bool {
        let (room, mut smaller) = (Room::usable_on(cluster, id), self.clone());
        smaller.by_zone.entry(cluster.nodes[id].zone().cloned()).and_modify(|zone| *zone = zone.less(room));
        let is_enough = room == Room::default() || smaller.is_enough();
        if is_enough {
            *self = smaller;
        }
        is_enough
    }
}

/// Whether one of the node's replicas that must run is larger than the gap on any other node that it may use.
pub(super) fn strands_a_pod(cluster: &Cluster, node: NodeId, autoscaler: Option<Autoscaler>) -> bool {
    let replicas = cluster.pods.resolve(cluster.pods.on_node(node)).map(|(_, pod)| pod);
    let replicas = replicas.filter(|pod| pod.is_movable() && pod.is_owned_by(&WorkloadKind::ReplicaSet));
    let replicas = replicas.filter(|pod| autoscaler.is_none_or(|it| !it.expends(pod)));
    let largest = [CPU, MEMORY].map(|name| replicas.clone().max_by_key(|pod| pod.amount(name, Counting::INCOMING)));
    largest.into_iter().flatten().any(|pod| {
        let needs = [CPU, MEMORY].map(|name| (pod.amount(name, Counting::INCOMING), cluster.free(name)));
        let has_gap = |id: NodeId| needs.iter().all(|(wanted, free)| *wanted <= free(id).max(0));
        let hosts = cluster.nodes.open_to(&pod.spec);
        !hosts.iter().any(|id| id != node && has_gap(id))
    })
}
