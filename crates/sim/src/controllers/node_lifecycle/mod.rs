//! Machines that stop answering, and how the node lifecycle controller, taint eviction and the pod garbage collector
//! respond, all with their default flags.

mod zones;

use std::sync::LazyLock;

use whatif_model::{Effect, NodeCondition, NodeId, Pod, PodId, Seconds, Sym, Taint, keys, prefetch};
pub use zones::{Stranded, ZoneState};

use crate::Halt;
use crate::control_plane::{self, Outlook, Stop};
use crate::kernel::{Controller, WatchEvent, World};
use crate::trace::Departure;

/// A cloud's controller looks for vanished machines this often.
const CLOUD_PERIOD: Seconds = 5;
/// The garbage collector's period, and the time for which it waits for a missing node to come back.
const COLLECTION_TIME: Seconds = 20 + 40;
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
    /// Those that are down as a whole, so that no new machine starts there.
    pub zones: Vec<Sym>,
}

#[derive(Clone, Debug)]
pub struct Response {
    /// Until the control plane notices. Till then Services send traffic to the dead pods.
    pub noticed: Seconds,
    pub zones: Vec<ZoneState>,
    /// Why the control plane does not respond at all.
    pub stop: Option<Stop>,
}

#[derive(Clone, Debug, Default)]
pub struct NodeLifecycle {
    due: Vec<Step>,
}

#[derive(Clone, Debug)]
pub enum Step {
    Taint(NodeId),
    Evict(PodId),
    DeleteNode(NodeId),
    CollectPods(NodeId),
}

fn unreachable(effect: Effect) -> Taint {
    Taint::new(keys::UNREACHABLE, "", effect)
}

/// How long the pod stays on an unreachable node; `None` is for ever. Only its first matching toleration counts.
pub fn toleration_seconds(pod: &Pod) -> Option<Seconds> {
    if pod.is_daemon() || pod.is_static() {
        return None;
    }
    static TAINT: LazyLock<Taint> = LazyLock::new(|| unreachable(Effect::NoExecute));
    let toleration = pod.spec.tolerations.iter().find(|toleration| toleration.tolerates(&TAINT));
    toleration.map_or(Some(0), |toleration| toleration.seconds.map(|seconds| seconds.clamp(0, i32::MAX.into())))
}

/// Stops the machines now. Their pods count as down from this moment, though their status says so later.
pub fn fail(world: &mut World, failure: &Failure) -> Response {
    let noticed = if world.scheduler.behaviour.version.minor < 32 { 40 } else { 50 };
    let nodes: Vec<NodeId> =
        failure.nodes.iter().copied().filter(|id| world.cluster.nodes.get(*id).is_some()).collect();
    let stop = match control_plane::after_losing(&world.cluster, &nodes) {
        Outlook::Works => None,
        Outlook::Stops(stop) => Some(stop),
        Outlook::Unknown(warning) => {
            world.warn([warning]);
            None
        }
    };
    world.status.growth.lost_zones.extend(failure.zones.iter().cloned());
    world.expect_to_empty(&nodes);
    nodes.iter().for_each(|node| mark_unreachable(world, *node));
    let names = nodes.iter().map(|node| world.cluster.nodes.name(*node)).chain(&failure.storage_owners);
    world.publish(WatchEvent::MachinesDown(names.cloned().collect()));
    let mut zones = zones::zone_states(&world.cluster, &nodes);
    zones.iter_mut().filter(|_| stop.is_some()).for_each(|zone| zone.pace = Err(Stranded::NoControlPlane));

    for (zone, period) in zones.iter().filter_map(|zone| Some((zone, zone.pace.ok()?))) {
        let mut lost = zone.lost.clone();
        world.ties.reorder(&mut lost);
        let mut tainted = 0;
        for wave in lost.chunks(lost.len().div_ceil(MAX_WAVES)) {
            tainted += wave.len() as Seconds;
            for node in wave {
                world.set_timer::<NodeLifecycle>(noticed + (tainted - 1) * period, Step::Taint(*node));
            }
        }
    }
    for &node in nodes.iter().filter(|_| failure.nodes_deleted && stop.is_none()) {
        world.set_timer::<NodeLifecycle>(noticed + CLOUD_PERIOD, Step::DeleteNode(node));
        world.set_timer::<NodeLifecycle>(noticed + CLOUD_PERIOD + COLLECTION_TIME, Step::CollectPods(node));
    }
    Response { noticed, zones, stop }
}

fn mark_unreachable(world: &mut World, id: NodeId) {
    world.edit_node(id, |node| {
        node.condition = NodeCondition::Unknown;
        node.taints.retain(|taint| taint.key != keys::NOT_READY);
        node.add_taint(unreachable(Effect::NoSchedule));
    });
    world.cluster.prefetch_edits(world.cluster.pods.on_node(id).iter().map(|it| it.pod));
    world.cluster.residents(id).into_iter().for_each(|pod| world.mark_not_ready(pod));
}

impl Controller for NodeLifecycle {
    type Timer = Step;

    fn on_timer(&mut self, _: &mut World, step: Step) {
        self.due.push(step);
    }

    fn reconcile(&mut self, world: &mut World) -> Result<bool, Halt> {
        let has_work = !self.due.is_empty();
        for steps in std::mem::take(&mut self.due).chunks(prefetch::BATCH) {
            world.cluster.prefetch_edits(
                steps.iter().filter_map(|it| if let Step::Evict(pod) = it { Some(*pod) } else { None }),
            );
            for step in steps {
                match *step {
                    Step::Taint(node) => taint(world, node),
                    Step::Evict(pod) => world.delete_pod(pod, Departure::NodeLost, None),
                    Step::DeleteNode(node) => world.delete_node(node),
                    Step::CollectPods(node) => world.remove_node(node),
                }
            }
        }
        Ok(has_work)
    }
}

fn taint(world: &mut World, node: NodeId) {
    if world.cluster.nodes.get(node).is_none() {
        return;
    }
    world.edit_node(node, |node| node.add_taint(unreachable(Effect::NoExecute)));
    let pods = world
        .cluster
        .residents(node)
        .into_iter()
        .map(|id| (id, &world.cluster.pods[id]))
        .filter(|(_, pod)| pod.is_active());
    let evictions: Vec<_> = pods.filter_map(|(id, pod)| Some((toleration_seconds(pod)?, id))).collect();
    for (delay, pod) in evictions {
        world.set_timer::<NodeLifecycle>(delay, Step::Evict(pod));
    }
}
