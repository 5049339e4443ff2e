//! Machines that are made up to suit a pod, where the input shows none that its autoscaler would add.

use std::sync::Arc;

use itertools::Itertools;
use whatif_model::resource::{self, CPU, MEMORY};
use whatif_model::{Cluster, Counting, Labels, Node, NodeSet, Operator, POOL_LABELS, Pod, Sym, Warning, keys};

use super::groups::{Group, Groups};
use crate::autoscalers::karpenter::required_terms;
use crate::hypothetical::NodeTemplate;

/// Left on a machine that is sized for a pod, for its DaemonSet pods.
const HEADROOM: [(&str, i64); 2] = [(CPU, 1000), (MEMORY, 2 << 30)];

/// The labels that would meet the pod's selector and its first required term.
pub(super) fn wanted_labels(pod: &Pod) -> Vec<(Sym, Sym)> {
    let term = required_terms(&pod.spec.placement).into_iter().next().unwrap_or_default();
    let listed =
        term.iter().filter(|it| it.operator == Operator::In && it.key != keys::HOSTNAME && it.key != keys::ZONE);
    listed.filter_map(|it| Some((it.key.clone(), it.values.first()?.clone()))).collect()
}

/// Like `model`, with room for the pod as far as `most` of each resource allows, and with these labels too.
pub(super) fn machine(pod: &Pod, model: &Node, most: impl Fn(&str) -> i64, labels: &Labels) -> Node {
    let mut allocatable = model.allocatable.clone();
    for (name, amount) in pod.demand(Counting::INCOMING) {
        let headroom = HEADROOM.into_iter().find(|(own, _)| name == *own).map_or(0, |(_, it)| it);
        let needed = amount.min(most(&name)).saturating_add(headroom);
        allocatable.set(name.clone(), resource::quantity(&name, needed.max(allocatable.amount(&name))));
    }
    let own =
        if allocatable == model.allocatable { model.labels.clone() } else { model.labels.without(keys::INSTANCE_TYPE) };
    Node { labels: own.merged(labels), allocatable, ..Node::default() }
}

/// The groups that have no node, each with a machine for each sort of pod. `None` if there are none.
pub(crate) fn empty_groups(cluster: &Cluster, groups: &Groups, pods: &[Arc<Pod>]) -> Option<Groups> {
    let workers = cluster.nodes.iter().filter(|(_, node)| !node.is_virtual() && !node.is_control_plane());
    let sites =
        workers.unique_by(|(_, node)| node.zone()).map(|(id, _)| NodeTemplate::copy_of(cluster, id)).collect_vec();
    let pool_key = POOL_LABELS.iter().find(|key| sites.iter().any(|site| site.node().labels.has(key)))?;
    let guess = |(group, pod): (&Group, &Arc<Pod>)| {
        let wanted = wanted_labels(pod);
        // A pod that asks for a pool which has nodes is not for this one.
        let is_taken = |pool: &&Sym| cluster.nodes.iter().any(|(_, node)| node.pool() == Some(*pool));
        let asked = wanted.iter().find(|(key, _)| key == pool_key).map(|(_, pool)| pool).filter(|it| !is_taken(it));
        let labels = Labels::from_iter(wanted.clone()).with(*pool_key, asked.unwrap_or(&group.name).clone());
        let template = |site: &NodeTemplate| {
            let machine = machine(pod, site.node(), |_| i64::MAX, &labels);
            site.hosting(Node { labels: machine.labels.without(keys::INSTANCE_TYPE), ..machine })
        };
        Group {
            name: group.name.clone(),
            status: group.status.clone(),
            max: group.max,
            members: NodeSet::default(),
            templates: sites.iter().map(template).collect(),
            doubt: Some(Warning::GroupIsEmpty { group: group.name.clone() }),
        }
    };
    let empty = groups.all.iter().filter(|it| it.templates.is_empty() && it.max != Some(0));
    let sorts = pods.iter().unique_by(|pod| &pod.spec).collect_vec();
    let all = empty.cartesian_product(sorts).map(guess).collect_vec();
    (!all.is_empty()).then_some(Groups { all, installed: groups.installed.clone(), ..*groups })
}
