//! Each node's verdict on a pod.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serializer;
use smallvec::SmallVec;
use whatif_model::{Cluster, Pod};
use whatif_scheduler::{Plugin, Scheduler};
use whatif_sim::questions::fit as sim;

use crate::change::diagnosis::Reason;
use crate::questions::prelude::*;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NodeFit {
    pub name: Name,
    pub fits: bool,
    /// Null on a node that does not fit, and for a DaemonSet.
    pub score: Option<Score>,
    /// Every obstacle, so that fixing one does not uncover the next.
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Score {
    pub total: i64,
    /// The weighted score of each plugin that was not skipped.
    #[serde(serialize_with = "by_name")]
    #[schemars(with = "BTreeMap<String, i64>")]
    pub plugins: SmallVec<[(Plugin, i64); 8]>,
}

fn by_name<S: Serializer>(scores: &[(Plugin, i64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(scores.iter().map(|(plugin, score)| (plugin.name(), score)))
}

/// They are worked out when they are read: for many pods on many nodes, they would outweigh the cluster.
#[derive(Clone)]
pub struct NodeFits {
    cluster: Arc<Cluster>,
    source: Source,
}

#[derive(Clone)]
enum Source {
    Listed(Vec<sim::NodeFit>),
    Attempt { scheduler: Arc<Scheduler>, pod: Arc<Pod>, is_scored: bool },
}

impl NodeFits {
    /// `cluster` has the pod's claims.
    pub(super) fn new(cluster: Cluster, scheduler: &Arc<Scheduler>, fit: &mut sim::Fit) -> Self {
        let source = match fit.is_per_node || fit.refusal.is_some() {
            true => Source::Listed(std::mem::take(&mut fit.nodes)),
            false => Source::Attempt {
                scheduler: scheduler.clone(),
                pod: Arc::new(fit.pod.clone()),
                is_scored: fit.score.is_some(),
            },
        };
        Self { cluster: Arc::new(cluster), source }
    }

    /// In order of name.
    pub fn list(&self) -> impl Iterator<Item = NodeFit> {
        let nodes = match &self.source {
            Source::Listed(nodes) => nodes.clone(),
            Source::Attempt { scheduler, pod, is_scored } => {
                sim::each_node(&scheduler.attempt(&self.cluster, pod), *is_scored)
            }
        };
        nodes.into_iter().map(|node| NodeFit {
            name: self.cluster.nodes.name(node.id).into(),
            fits: node.obstacles.is_empty(),
            score: node.scores.map(|plugins| Score { total: plugins.iter().map(|(_, score)| score).sum(), plugins }),
            reasons: node.obstacles.into_iter().map(Reason::from).collect(),
        })
    }
}

impl Serialize for NodeFits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.list())
    }
}

impl std::fmt::Debug for NodeFits {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.list()).finish()
    }
}
