//! Which of the groups that could take some pods is grown.

use std::sync::Arc;

use itertools::Itertools;
use regex::Regex;
use whatif_load::vendors::cluster_autoscaler::ConfigMap;
use whatif_model::resource::{CPU, MEMORY};
use whatif_model::{Cluster, Counting, Node, Pod};

use super::estimate::Estimate;
use super::groups::{Group, Groups};
use crate::growth::Stated;

pub(super) struct Candidate<'a> {
    pub at: usize,
    pub group: &'a Group,
    pub node: &'a Node,
    pub estimate: Estimate,
}

/// Those that the chain of expanders leaves. With `is_seeded` false, least-waste stands in for a random choice.
pub(super) fn best<'a>(
    groups: &Groups,
    cluster: &Cluster,
    pods: &[Arc<Pod>],
    mut candidates: Vec<Candidate<'a>>,
    is_seeded: bool,
) -> Vec<Candidate<'a>> {
    let is_aks = candidates.iter().any(|it| it.node.labels.has(super::groups::AKS_LABEL));
    let is_old = cluster.provenance.server_version.is_some_and(|version| version.minor < 33);
    let usual = if is_aks || (is_old && !groups.is_gke) { "random" } else { "least-waste" };
    let chain = groups.setting("expander").unwrap_or(usual).split(' ');
    for expander in chain.chain((!is_seeded).then_some("least-waste")) {
        let cost = |it: &Candidate<'_>| match expander {
            "least-waste" => waste(it, pods),
            "most-pods" => -(it.estimate.placed.len() as f64),
            "least-nodes" => it.estimate.nodes.into(),
            "priority" => priority(cluster, it.group).map_or(f64::INFINITY, |rank| -(rank as f64)),
            "price" => {
                let price = it.node.instance_type().and_then(|kind| Stated::of(cluster).instance_type(kind).price);
                price.map_or(f64::INFINITY, |price| {
                    price as f64 * f64::from(it.estimate.nodes) / it.estimate.placed.len() as f64
                })
            }
            _ => 0.0,
        };
        candidates = candidates.into_iter().min_set_by(|a, b| cost(a).total_cmp(&cost(b)));
    }
    candidates
}

/// The unused shares of the new nodes' CPU and memory, added up.
fn waste(candidate: &Candidate<'_>, pods: &[Arc<Pod>]) -> f64 {
    let unused = |name| {
        let offered = candidate.node.size().amount(name).max(1) as f64 * f64::from(candidate.estimate.nodes);
        1.0 - candidate.estimate.placed.iter().map(|at| pods[*at].amount(name, Counting::INCOMING) as f64).sum::<f64>()
            / offered
    };
    unused(CPU) + unused(MEMORY)
}

fn priority(cluster: &Cluster, group: &Group) -> Option<i64> {
    let name = group.status.as_ref().map_or(&group.name, |status| &status.name);
    let ranks = cluster.custom.iter::<ConfigMap>().flat_map(|it| &it.priorities);
    let matching =
        ranks.filter(|(_, patterns)| patterns.iter().any(|it| Regex::new(it).is_ok_and(|it| it.is_match(name))));
    matching.map(|(rank, _)| *rank).max()
}

/// Whether `--balance-similar-node-groups` keeps the groups of these two nodes at the same size.
pub(super) fn are_similar(a: &Node, b: &Node) -> bool {
    let is_near = |x: i64, y: i64, share: f64| x.abs_diff(y) as f64 <= x.max(y) as f64 * share;
    let labels = |node: &'_ Node| {
        let differs = |key: &str| {
            let is_own =
                ["hostname", "nodegroup", "nodepool", "agentpool", "instance-id", "launch-template", "LaunchTemplate"];
            crate::hypothetical::tells_of_place(key) || is_own.iter().any(|word| key.contains(word))
        };
        node.labels
            .iter()
            .filter(|(key, _)| !differs(key))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect_vec()
    };
    let has_same_size = |name: &whatif_model::Sym| {
        is_near(a.size().amount(name), b.size().amount(name), if name == MEMORY { 0.015 } else { 0.0 })
            && is_near(a.allocatable.amount(name), b.allocatable.amount(name), 0.05)
    };
    a.size().names().chain(b.size().names()).all(has_same_size) && labels(a) == labels(b)
}
