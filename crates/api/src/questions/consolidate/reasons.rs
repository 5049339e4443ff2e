//! Why a node cannot go, in words.

use whatif_model::{Cluster, Node};
use whatif_sim::drain::Block;
use whatif_sim::node_data::NodeData;
use whatif_sim::questions::consolidate::Blocker;
use whatif_sim::report::{Outcome, PodProblem, PodResult};

use crate::change::diagnosis::Diagnosis;
use crate::change::{Why, holds};
use crate::questions::prelude::*;

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BlockedNode {
    pub node: Name,
    /// The other nodes have a place for each of its pods, so only a rule keeps it. Null if that was not tried.
    pub fits_elsewhere: Option<bool>,
    /// Every one, not only the first.
    pub reasons: Vec<BlockReason>,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BlockReason {
    /// A stable name for the sort of reason, such as `pending`, `budget` or `no-controller`.
    pub code: &'static str,
    /// It is the autoscaler's own rule, which would not stop a person.
    pub autoscaler_rule: bool,
    /// As `namespace/name`. Null when the reason is about the node.
    pub pod: Option<String>,
    /// The pod's workload, as `namespace/Kind/name`.
    pub workload: Option<String>,
    /// What follows the name of the pod, or else of the node, in a sentence.
    pub message: String,
    pub details: Vec<String>,
    /// For a pod that no other node takes, the one that comes nearest.
    pub nearest_miss: Option<String>,
}

impl BlockedNode {
    pub(super) fn new(cluster: &Cluster, node: &Node, blockers: &[Blocker]) -> Self {
        let was_tried = !matches!(blockers, [Blocker::Virtual | Blocker::Hypothetical]);
        // An autoscaler's refusal and the drain's can be the same budget.
        let reasons = blockers
            .iter()
            .map(|blocker| reason(cluster, blocker))
            .unique_by(|it| (it.code, it.pod.clone(), it.message.clone()));
        Self {
            node: Name::from(&node.name),
            fits_elsewhere: was_tried.then(|| !blockers.iter().any(Blocker::is_lack_of_room)),
            reasons: reasons.collect(),
        }
    }
}

impl BlockReason {
    fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), ..Self::default() }
    }
}

fn reason(cluster: &Cluster, blocker: &Blocker) -> BlockReason {
    match blocker {
        Blocker::ControlPlane => BlockReason::new("control-plane", "part of the control plane"),
        Blocker::Virtual => BlockReason::new("virtual", "is a virtual node, not a machine"),
        Blocker::Hypothetical => BlockReason::new("hypothetical", "was added by the question"),
        Blocker::Data(NodeData::StorageOwner) => BlockReason::new("storage-owner", "serves volumes to other nodes"),
        Blocker::Data(NodeData::IdleClaim(claim)) => {
            BlockReason::new("local-volume", format!("has the local volume of {claim}, which no pod mounts now"))
        }
        Blocker::Margin(None) => BlockReason::new("margin", "is spare room for the margin"),
        Blocker::Margin(Some(breach)) => {
            BlockReason::new("margin", format!("without it, {}", super::margin::breach(breach)))
        }
        Blocker::Autoscaler(hold) => {
            let ((code, message), pod) = (holds::word(hold), hold.pod.as_ref().map(|pod| pod.key.to_string()));
            let workload = hold.pod.as_ref().map(|pod| cluster.workloads.of_pod(pod).to_string());
            BlockReason { autoscaler_rule: true, pod, workload, ..BlockReason::new(code, message) }
        }
        Blocker::Pod(result) => {
            let Why { text, details, unschedulable } = Why::given(result, None).unwrap_or_default();
            let miss = unschedulable.and_then(|it| {
                let nearest_miss = it.diagnosis.nearest_miss.clone();
                Diagnosis::from(whatif_sim::diagnosis::Diagnosis { nearest_miss, ..Default::default() }).nearest_miss
            });
            let nearest_miss = miss.map(|miss| format!("{} {}", miss.node, miss.text));
            BlockReason {
                pod: Some(result.pod.key.to_string()),
                workload: Some(result.workload.to_string()),
                details,
                nearest_miss,
                ..BlockReason::new(code(result), text)
            }
        }
    }
}

fn code(result: &PodResult) -> &'static str {
    match (result.problem.as_deref(), result.outcome) {
        (Some(PodProblem::Blocked(Block::Denied(_))), _) => "budget",
        (Some(PodProblem::NoController), _) => "no-controller",
        (_, Outcome::Blocked) => "never-goes",
        (_, Outcome::Lost) => "lost",
        (_, Outcome::Refused) => "refused",
        (_, Outcome::Pending | Outcome::Gated) => "pending",
        _ => "not-ready",
    }
}
