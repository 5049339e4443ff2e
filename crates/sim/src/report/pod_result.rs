//! What became of one pod.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use whatif_model::{Key, Owner, Pod, PodId, Seconds, Sym};

use crate::controllers::kubelet::NotStarting;
use crate::controllers::node_lifecycle::Stranded;
use crate::controllers::scheduler::Unplaced;
use crate::drain::{Block, Exemption};
use crate::unschedulable::Unschedulable;
use crate::{NotStopping, Stall};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    /// The drain waits for it for ever.
    Blocked,
    Pending,
    /// Admission or a quota rejects the new pod.
    Refused,
    /// Nothing replaces it.
    Lost,
    Preempted,
    Gated,
    /// Its replacement is placed.
    Moves,
    /// A new pod, or one that was waiting, gets a node.
    Placed,
    /// By a rollout or a scale-down, or because it had finished.
    Removed,
    Stays,
}

/// One pod of the input, or one new pod that replaces none.
#[derive(Clone, Debug)]
pub struct PodResult {
    /// As it was before the change. A new one is as its first event has it.
    pub pod: Arc<Pod>,
    pub workload: Owner,
    pub outcome: Outcome,
    pub from: Option<Sym>,
    /// Where it, or its last replacement, ends up.
    pub to: Option<Sym>,
    /// The pod that stands for it at the end: itself, or its last replacement.
    pub successor: Option<PodId>,
    /// When it was deleted.
    pub leaves_at: Option<Seconds>,
    /// The pod that it made room for.
    pub preempted_by: Option<Arc<Key>>,
    /// When its successor turned Ready.
    pub ready_at: Option<Seconds>,
    /// How often it was replaced. Over 1, a replacement was disrupted in its turn.
    pub replacements: u32,
    /// The budget that made it wait its turn in a drain.
    pub waited_for: Option<Key>,
    /// Why a drain leaves it where it is.
    pub exemption: Option<Exemption>,
    /// Its operator is made to do without it while its node is away.
    pub is_spared: bool,
    /// Why it does not end as a Ready pod. Boxed, as few have one.
    pub problem: Option<Box<PodProblem>>,
}

#[derive(Clone, Debug)]
pub enum PodProblem {
    Blocked(Block),
    /// `None` in a [`super::Report::undiagnosed`].
    Unschedulable(Option<Arc<Unschedulable>>),
    Unplaced(Unplaced),
    Gated(Vec<Sym>),
    NotStarting(NotStarting),
    /// Its controller does not make the pod.
    NotCreated(Stall),
    /// Its controller waits for it to go, and it never does.
    NeverGoes(NotStopping),
    NoController,
    /// It is on a dead node, and nothing evicts it.
    Stranded(Stranded),
}
