//! What became of a node that was to be replaced, by a provider's upgrade or by an autoscaler.

use schemars::JsonSchema;
use serde::Serialize;
use whatif_model::{Seconds, Sym};

use crate::autoscalers::Hold;
use crate::drain::DrainedPod;

#[derive(Clone, Debug)]
pub struct NodeUpgrade {
    pub name: Sym,
    /// `None` for a node that is upgraded in place.
    pub successor: Option<Sym>,
    pub started: Seconds,
    pub ended: Seconds,
    pub result: NodeResult,
    /// The pods that its drain could not move.
    pub blocked: Vec<DrainedPod>,
    /// The autoscaler's annotations that keep it or its pods from being disrupted.
    pub holds: Vec<Hold>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum NodeResult {
    Upgraded,
    /// Its last pods are killed.
    Forced,
    /// The real upgrade stops here. The simulation goes on, to find every sticking point.
    Stuck,
}

impl NodeUpgrade {
    pub(crate) fn not_begun(name: Sym) -> Self {
        let (successor, started, ended, blocked, holds) = Default::default();
        Self { name, successor, started, ended, result: NodeResult::Stuck, blocked, holds }
    }
}
