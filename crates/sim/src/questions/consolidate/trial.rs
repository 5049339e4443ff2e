//! One node drained and deleted, and all that stands in the way.

use whatif_model::Seconds;
use whatif_model::{NodeId, Owner, Warning};

use crate::autoscalers::karpenter::disruption;
use crate::autoscalers::launcher::Launch;
use crate::autoscalers::{Autoscaler, Hold};
use crate::drain::DrainOptions;
use crate::growth::{NewNode, Provisioner};
use crate::node_data::NodeData;
use crate::report::{Outcome, PodProblem, PodResult, Report, diagnose_to};
use crate::unschedulable::Depth;
use crate::{Halt, NotStarting, World};

/// One reason why a node cannot go.
#[derive(Clone, Debug)]
pub enum Blocker {
    ControlPlane,
    /// It stands for a service, not for a machine.
    Virtual,
    /// The question itself added it.
    Hypothetical,
    Data(NodeData),
    /// A pod that cannot be evicted, or that is not running again afterwards.
    Pod(Box<PodResult>),
    Autoscaler(Hold),
    /// With what would break if it went too, if that was tried.
    Margin(Option<super::Breach>),
}

impl Blocker {
    /// The cluster lacks a place for the pod, as opposed to a rule that keeps it from leaving.
    pub fn is_lack_of_room(&self) -> bool {
        matches!(self, Self::Pod(result) if result.outcome == Outcome::Pending
            && matches!(result.problem.as_deref(), Some(PodProblem::Unschedulable(_) | PodProblem::Unplaced(_))))
    }
}

pub(super) struct Trial {
    /// Without the node, if nothing blocks.
    pub world: World,
    pub replacement: Option<NewNode>,
    /// What became of the pods that had to leave.
    pub moves: Vec<PodResult>,
    pub blocking: Vec<PodResult>,
    /// Workloads that have no Ready pod for a time.
    pub interrupted: Vec<Owner>,
    pub warnings: Vec<Warning>,
}

impl Trial {
    /// `world` must have been rebased. With `disable_eviction` it shows what would happen if no budget stood in the way.
    pub fn run(
        world: &World,
        node: NodeId,
        autoscaler: Option<Autoscaler>,
        disable_eviction: bool,
        replacement: Option<(&Launch, Seconds)>,
    ) -> Result<Self, Halt> {
        let mut world = world.clone();
        let replacement = replacement.map(|(launch, ready_at)| {
            let id = launch.template.add_to(&mut world);
            let (node, pool) = (world.cluster.nodes[id].clone(), launch.pool.clone());
            NewNode { node, pool, by: Provisioner::Karpenter, ready_at, price: launch.price }
        });
        if replacement.is_some() {
            world.settle()?;
        }
        let spared = match autoscaler {
            Some(Autoscaler::Karpenter) => disruption::left_alone(&world.cluster, node).collect(),
            _ => Default::default(),
        };
        let drain = world.start_drain(&[node], DrainOptions { disable_eviction, spared, ..DrainOptions::default() });
        world.settle()?;
        let mut report = Report::undiagnosed(&world);
        // A cordoned node still counts in a spread. An autoscaler deletes it without waiting for the pods, where a
        // person would stop at the sight of one Pending.
        let is_clear = autoscaler.is_some() || !report.pods.iter().any(|result| blocks(result, None));
        if world.drain(drain).completes() && is_clear {
            let events = world.trace().len();
            world.remove_node(node);
            world.settle()?;
            if world.trace()[events..].iter().any(|event| !event.pod.is_daemon() && !event.pod.is_static()) {
                report = Report::undiagnosed(&world);
            }
        }
        report
            .pods
            .retain(|result| result.from.is_some() && !matches!(result.outcome, Outcome::Stays | Outcome::Removed));
        let (blocking, moves) = report.pods.into_iter().partition(|result| blocks(result, autoscaler));
        let interrupted = report.workloads.into_iter().filter(|health| health.touches_zero() && health.ready > 0);
        let interrupted = interrupted.map(|health| health.workload).collect();
        Ok(Self { world, replacement, moves, blocking, interrupted, warnings: report.warnings })
    }

    /// The blocking pods, with the scheduler's messages.
    pub fn into_blockers(mut self) -> Vec<Blocker> {
        diagnose_to(&self.world, &mut self.blocking, Depth::NearestMiss);
        self.blocking.into_iter().map(|result| Blocker::Pod(Box::new(result))).collect()
    }
}

fn blocks(result: &PodResult, autoscaler: Option<Autoscaler>) -> bool {
    match (result.problem.as_deref(), autoscaler) {
        _ if result.from.is_none() => false,
        // It was not Ready where it was either.
        (Some(PodProblem::NotStarting(NotStarting::TemplateFails)), _) => false,
        // Whether a pod may be lost is a matter for the autoscaler's own rules.
        (Some(_), Some(_)) if result.outcome == Outcome::Lost => false,
        (Some(PodProblem::Unschedulable(_)), Some(autoscaler)) => !autoscaler.expends(&result.pod),
        (problem, _) => problem.is_some(),
    }
}
