//! A drain as an object: what was asked for, and how far it has got. Anyone may create one, and a controller runs it.

mod filters;

use std::sync::Arc;

pub use filters::{DrainOptions, Exemption, Flag};
use schemars::JsonSchema;
use serde::Serialize;
use whatif_model::{Key, NodeId, Pod, PodId, Seconds, Sym};

use crate::eviction::Denial;
use crate::termination::NotStopping;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrainId(pub(crate) usize);

/// One kubectl command.
#[derive(Clone, Debug, Default)]
pub struct Drain {
    pub options: DrainOptions,
    /// The nodes that it has reached, in order.
    pub nodes: Vec<NodeDrain>,
    /// The rest, last first.
    pub(crate) remaining: Vec<NodeId>,
}

#[derive(Clone, Debug)]
pub struct NodeDrain {
    pub node: NodeId,
    pub name: Sym,
    pub started: Seconds,
    pub ending: Option<(Ending, Seconds)>,
    pub pods: Vec<DrainedPod>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    Drained,
    /// kubectl would wait for ever. The simulation goes on to the next node, to find every sticking point.
    Hangs,
    TimedOut,
    /// kubectl reports an error.
    Failed,
}

#[derive(Clone, Debug)]
pub struct DrainedPod {
    pub id: PodId,
    /// As it was when the drain reached its node.
    pub pod: Arc<Pod>,
    pub needs: Vec<Flag>,
    pub state: PodState,
    /// The budget that made it wait its turn.
    pub waited_for: Option<Key>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PodState {
    Stays(Exemption),
    /// Not yet evicted, and why not.
    Waiting(Option<Denial>),
    Leaving,
    Gone,
    Blocked(Block),
}

/// Why a pod was still on its node when the drain of that node ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    Denied(Denial),
    NeverGoes(NotStopping),
    /// It was still shutting down at the timeout.
    TooSlow,
    /// For want of this flag kubectl evicts nothing on the node.
    MissingFlag(Flag),
}

impl Drain {
    pub(crate) fn of(nodes: &[NodeId], options: DrainOptions) -> Self {
        Self { options, nodes: Vec::new(), remaining: nodes.iter().rev().copied().collect() }
    }

    pub fn is_over(&self) -> bool {
        self.remaining.is_empty() && self.nodes.last().is_none_or(|node| node.ending.is_some())
    }

    pub fn completes(&self) -> bool {
        self.is_over() && self.nodes.iter().all(|node| matches!(node.ending, Some((Ending::Drained, _))))
    }

    pub fn pods(&self) -> impl Iterator<Item = &DrainedPod> {
        self.nodes.iter().flat_map(|node| &node.pods)
    }
}
