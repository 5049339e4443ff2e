//! Machines that stop answering, and how the node lifecycle controller, taint eviction and the pod garbage collector
//! respond, all with their default flags.

use std::collections::{BTreeMap, BTreeSet};

use whatif_model::{Cluster, Effect, Key, Node, NodeCondition, NodeId, NodeSet, Pod, PodId, Seconds, Sym, Taint, keys};

use crate::storage::{self, Attach, inventory};
use crate::trace::{Change, Departure};
use crate::{Halt, World};

const TAINT_PERIOD: Seconds = 10;
/// In a large zone that is mostly down.
const SLOW_TAINT_PERIOD: Seconds = 100;
const LARGE_ZONE: usize = 50;
const UNHEALTHY_PERCENT: usize = 55;
const EXCLUDED_FROM_ZONE_HEALTH: &str = "node.kubernetes.io/exclude-disruption";
/// A cloud's controller looks for vanished machines this often.
const CLOUD_PERIOD: Seconds = 5;
/// The garbage collector's period, and the time for which it waits for a missing node to come back.
const COLLECTION_TIME: Seconds = 20 + 40;
const FORCED_DETACH_TIME: Seconds = 6 * 60;
/// Each wave of evictions has every Pending pod tried again, so a zone of more nodes is tainted in this many batches.
pub const MAX_WAVES: usize = 20;

/// What fails, all at the same moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Failure {
    pub nodes: Vec<NodeId>,
    /// Machines that serve volumes. One that has the name of a failing node fails with it.
    pub storage_owners: Vec<Sym>,
    /// The cloud deletes the Node objects of machines that are gone.
    pub nodes_deleted: bool,
}

/// Why a pod is never evicted from its dead node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stranded {
    /// It tolerates `node.kubernetes.io/unreachable` without a time limit.
    Tolerates,
    /// The node controller stops evicting in a small zone that is mostly down.
    ZoneMostlyDown,
    /// It stops everywhere when no node is Ready.
    AllDown,
}

/// The node controller's view of a zone that lost nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ZoneState {
    /// `None` for the nodes that have no zone label.
    pub zone: Option<Sym>,
    /// By name.
    pub lost: Vec<NodeId>,
    /// All that are not Ready, those that were down before included.
    pub down: usize,
    pub nodes: usize,
    /// The time between one node's NoExecute taint and the next, or why none gets it.
    pub pace: Result<Seconds, Stranded>,
}

#[derive(Clone, Debug, Default)]
pub struct Response {
    /// Until the control plane notices. Till then Services send traffic to the dead pods.
    pub noticed: Seconds,
    pub zones: Vec<ZoneState>,
    pub storage_owners: Vec<Sym>,
    /// The claims that those owners serve.
    pub offline_claims: usize,
}

enum Step {
    Taint(NodeId),
    Evict(PodId),
    DeleteNode(NodeId),
    CollectPods(NodeId),
}

fn unreachable(effect: Effect) -> Taint {
    Taint::new(keys::UNREACHABLE, "", effect)
}

/// How long the pod stays on an unreachable node; `None` is for ever. Only its first matching toleration counts.
pub fn patience(pod: &Pod) -> Option<Seconds> {
    if pod.is_daemon() || pod.is_static() {
        return None;
    }
    let taint = unreachable(Effect::NoExecute);
    let toleration = pod.spec.tolerations.iter().find(|toleration| toleration.tolerates(&taint));
    toleration.map_or(Some(0), |toleration| toleration.seconds.map(|seconds| seconds.clamp(0, i32::MAX.into())))
}

impl World {
    /// Runs until nothing more would happen. A pod counts as down from the start, though its status says so later.
    pub fn suffer(&mut self, failure: &Failure) -> Result<Response, Halt> {
        let noticed = if self.scheduler.behaviour.version.minor < 32 { 40 } else { 50 };
        failure.nodes.iter().for_each(|node| self.silence(*node));
        let storage_owners = self.stop_storage(failure);
        let zones = zone_states(&self.cluster, &failure.nodes);

        let start = self.elapsed();
        let mut agenda: BTreeMap<Seconds, Vec<Step>> = BTreeMap::new();
        let mut plan = |at: Seconds, step| agenda.entry(start + noticed + at).or_default().push(step);
        for (zone, period) in zones.iter().filter_map(|zone| Some((zone, zone.pace.ok()?))) {
            let mut lost = zone.lost.clone();
            self.luck.reorder(&mut lost);
            let mut tainted = 0;
            for wave in lost.chunks(lost.len().div_ceil(MAX_WAVES)) {
                tainted += wave.len() as Seconds;
                wave.iter().for_each(|node| plan((tainted - 1) * period, Step::Taint(*node)));
            }
        }
        for &node in failure.nodes.iter().filter(|_| failure.nodes_deleted) {
            plan(CLOUD_PERIOD, Step::DeleteNode(node));
            plan(CLOUD_PERIOD + COLLECTION_TIME, Step::CollectPods(node));
        }
        while let Some((at, steps)) = agenda.pop_first() {
            self.wait(at - self.elapsed())?;
            for step in steps {
                for (delay, pod) in self.take_step(step) {
                    agenda.entry(at + delay).or_default().push(Step::Evict(pod));
                }
            }
        }
        self.settle()?;
        Ok(Response { noticed, zones, storage_owners, offline_claims: self.kubelets.offline.len() })
    }

    fn silence(&mut self, id: NodeId) {
        self.edit_node(id, |node| {
            node.condition = NodeCondition::Unknown;
            node.taints.retain(|taint| taint.key != keys::NOT_READY);
            node.add_taint(unreachable(Effect::NoSchedule));
        });
        self.cluster.pods.on_node(id).to_vec().into_iter().for_each(|member| self.mark_not_ready(member.pod));
    }

    fn mark_not_ready(&mut self, id: PodId) {
        if self.cluster.pods[id].is_healthy() {
            let now = Some(self.now());
            self.change_pod(id, Change::NotReady, |pod| (pod.ready, pod.ready_changed) = (false, now));
        }
    }

    /// Returns the owners that stop. Their volumes have no other home, so the pods that mount them stop too.
    fn stop_storage(&mut self, failure: &Failure) -> Vec<Sym> {
        let start = self.cluster.clone();
        let names = failure.nodes.iter().map(|node| start.nodes.name(*node)).chain(&failure.storage_owners);
        let owners: BTreeSet<Sym> = names.filter(|name| inventory::is_owner(&start, name)).cloned().collect();
        if owners.is_empty() {
            return Vec::new();
        }
        owners.iter().for_each(|name| inventory::mark_owner_down(&mut self.cluster, name));
        for claim in start.storage.claims.iter() {
            if let Some(owner) = inventory::owner_of(&start, claim).filter(|owner| owners.contains(owner)) {
                self.kubelets.offline.insert(claim.key.clone(), owner);
                start.pods.using_claim(&claim.key).iter().for_each(|member| self.mark_not_ready(member.pod));
            }
        }
        self.warn(inventory::gaps(&start));
        owners.into_iter().collect()
    }

    /// Returns the evictions that the step sets a timer for.
    fn take_step(&mut self, step: Step) -> Vec<(Seconds, PodId)> {
        match step {
            Step::Taint(id) if self.cluster.nodes.get(id).is_some() => {
                self.edit_node(id, |node| node.add_taint(unreachable(Effect::NoExecute)));
                let pods = self.cluster.pods.resolve(self.cluster.pods.on_node(id)).filter(|(_, pod)| pod.is_active());
                return pods.filter_map(|(id, pod)| Some((patience(pod)?, id))).collect();
            }
            Step::Taint(_) => {}
            Step::Evict(pod) => self.delete_pod(pod, Departure::NodeLost, None),
            Step::DeleteNode(id) => {
                self.cluster.remove_node(id);
                self.queue.room_changed();
                self.hold_volumes(id);
            }
            Step::CollectPods(id) => self.remove_node(id),
        }
        Vec::new()
    }

    /// No kubelet will report the node's volumes unmounted, so they are only detached by force, after their pods go.
    fn hold_volumes(&mut self, node: NodeId) {
        let cluster = &self.cluster;
        let is_exclusive = |claim: &Key| {
            let volume = cluster.storage.claims.get(claim).and_then(|claim| cluster.storage.volume_of(claim));
            volume.is_some_and(|volume| volume.modes.is_single_node())
        };
        let pods = cluster.pods.resolve(cluster.pods.on_node(node)).map(|(_, pod)| pod);
        let attached =
            pods.filter(|pod| !pod.is_finished() && storage::attach_wait(cluster, pod, node) == Attach::Free);
        let until = self.clock.now() + COLLECTION_TIME + FORCED_DETACH_TIME;
        let claims = attached.flat_map(|pod| pod.claims()).filter(is_exclusive);
        self.kubelets.detaching.extend(claims.map(|claim| (claim, until)));
    }
}

fn zone_states(cluster: &Cluster, lost: &[NodeId]) -> Vec<ZoneState> {
    let nodes = &cluster.nodes;
    let mut by_zone: BTreeMap<Option<&Sym>, Vec<NodeId>> = BTreeMap::new();
    lost.iter().for_each(|id| by_zone.entry(nodes[*id].zone()).or_default().push(*id));
    let judged = nodes.all().difference(nodes.topology(&EXCLUDED_FROM_ZONE_HEALTH.into()).labelled());
    let state = |(zone, mut lost): (Option<&Sym>, Vec<NodeId>)| {
        lost.sort_by_key(|node| nodes.rank(*node));
        let members = nodes_in_zone(cluster, zone).intersection(&judged);
        let (size, down) = (members.len(), members.difference(nodes.ready()).len());
        let pace = if !judged.overlaps(nodes.ready()) {
            Err(Stranded::AllDown)
        } else if down == size || down < 3 || down * 100 < size * UNHEALTHY_PERCENT {
            Ok(TAINT_PERIOD)
        } else if size > LARGE_ZONE {
            Ok(SLOW_TAINT_PERIOD)
        } else {
            Err(Stranded::ZoneMostlyDown)
        };
        ZoneState { zone: zone.cloned(), lost, down, nodes: size, pace }
    };
    by_zone.into_iter().map(state).collect()
}

/// The nodes whose [`Node::zone`] is this.
pub fn nodes_in_zone(cluster: &Cluster, zone: Option<&Sym>) -> NodeSet {
    let (mut found, mut undecided) = (NodeSet::default(), cluster.nodes.all().clone());
    for key in Node::ZONE_KEYS {
        let topology = cluster.nodes.topology(&key.into());
        if let Some(domain) = zone.and_then(|zone| topology.domain_named(zone)) {
            found.unite(&topology.members(domain).to_set().intersection(&undecided));
        }
        undecided.subtract(topology.labelled());
    }
    if zone.is_some() { found } else { undecided }
}
