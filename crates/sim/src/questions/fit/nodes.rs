//! What each node says to a pod, which few readers want.

use smallvec::SmallVec;
use whatif_model::NodeId;
use whatif_scheduler::{Attempt, Obstacle, Plugin};

use crate::diagnosis::Worded;

#[derive(Clone, Debug)]
pub struct NodeFit {
    pub id: NodeId,
    pub obstacles: Vec<Worded>,
    /// The weighted score of each plugin that was not skipped, if the node was scored.
    pub scores: Option<SmallVec<[(Plugin, i64); 8]>>,
}

impl NodeFit {
    pub(super) fn barred(attempt: &Attempt<'_>, id: NodeId, obstacles: &[Obstacle]) -> Self {
        Self { id, obstacles: obstacles.iter().map(|it| Worded::new(attempt, it, id)).collect(), scores: None }
    }
}

/// In order of name.
pub fn each_node(attempt: &Attempt<'_>, is_scored: bool) -> Vec<NodeFit> {
    let feasible = attempt.feasible();
    let scores = is_scored.then(|| attempt.scores(&feasible));
    let verdict = |id| match feasible.contains(id) {
        true => NodeFit { id, obstacles: Vec::new(), scores: scores.as_ref().map(|it| it.by_plugin(id).collect()) },
        false => NodeFit::barred(attempt, id, &attempt.obstacles(id)),
    };
    attempt.cluster().nodes.ids().map(verdict).collect()
}
