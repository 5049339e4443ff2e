//! PodTopologySpread: the constraints that apply to a pod, and which pods and nodes each one counts.

pub(super) mod filtering;
pub(super) mod scoring;

use std::sync::LazyLock;

use whatif_model::{Homes, Kind, NodeSet, Operator, Selector, Spread, WorkloadKind, keys};

use crate::filter::Context;

static SYSTEM_DEFAULTS: LazyLock<[Spread; 2]> =
    LazyLock::new(|| [Spread::new(keys::HOSTNAME, 3, false, None), Spread::new(keys::ZONE, 5, false, None)]);

struct Constraint<'a> {
    rule: &'a Spread,
    selector: Option<Selector>,
}

/// The required or the preferred constraints: the pod's own if it has any of either sort, else the defaults.
fn constraints<'a>(context: &Context<'a>, required: bool) -> Vec<Constraint<'a>> {
    let (pod, own) = (context.pod, &context.pod.spec.placement.spread);
    if !own.is_empty() {
        let merged = |rule: &Spread| {
            Some(rule.selector.as_ref()?.with_label_keys(&rule.match_label_keys, Operator::In, &pod.labels))
        };
        return own
            .iter()
            .filter(|rule| rule.required == required)
            .map(|rule| Constraint { rule, selector: merged(rule) })
            .collect();
    }
    let defaults = context.profile.default_spread.as_deref().unwrap_or(&*SYSTEM_DEFAULTS);
    let mut rules = defaults.iter().filter(|rule| rule.required == required).peekable();
    match rules.peek().and_then(|_| default_selector(context)) {
        Some(selector) => rules.map(|rule| Constraint { rule, selector: Some(selector.clone()) }).collect(),
        None => Vec::new(),
    }
}

/// What the pod's Services and its controller all select.
fn default_selector(context: &Context<'_>) -> Option<Selector> {
    let services = context.cluster.services.selecting(context.pod.namespace(), &context.pod.labels);
    let selectors =
        services.into_iter().filter_map(|service| service.selector.clone()).chain(controller_selector(context));
    selectors.reduce(|all, next| all.both(&next)).filter(|all| !all.is_empty())
}

fn controller_selector(context: &Context<'_>) -> Option<Selector> {
    use WorkloadKind::{ReplicaSet, ReplicationController, StatefulSet};
    let (cluster, pod) = (context.cluster, context.pod);
    let owner =
        pod.owner.as_ref().filter(|owner| matches!(owner.kind, ReplicaSet | ReplicationController | StatefulSet))?;
    if let Some(controller) = cluster.workloads.get(owner) {
        return controller.selector.clone();
    }
    // The real scheduler can see a controller that the dump lacks. It selects what its pods have in common.
    let is_unseen = !cluster.provenance.knows(Kind::of_workload(&owner.kind)?);
    is_unseen.then(|| {
        let own = [keys::STATEFUL_POD_NAME, keys::POD_INDEX, keys::REVISION_HASH];
        Selector::of_labels(&own.iter().fold(pod.labels.clone(), |labels, key| labels.without(key)))
    })
}

/// The nodes that have every constraint's key.
fn fully_labelled(context: &Context<'_>, constraints: &[Constraint<'_>]) -> NodeSet {
    let mut nodes = context.cluster.nodes.all().clone();
    for constraint in constraints {
        nodes.intersect(context.cluster.nodes.topology(&constraint.rule.topology_key).labelled());
    }
    nodes
}

impl Constraint<'_> {
    /// Those of `nodes` that its policies let it count.
    fn eligible(&self, context: &Context<'_>, nodes: &NodeSet) -> NodeSet {
        let mut nodes = nodes.clone();
        if self.rule.honors_node_affinity {
            nodes.intersect(&context.selected);
        }
        if self.rule.honors_taints {
            nodes.subtract(&context.repelling);
        }
        nodes
    }

    /// The empty selector counts nothing here, and terminating pods are left out.
    fn counted<'c>(&self, context: &Context<'c>) -> Homes<'c> {
        let selector = self.selector.as_ref().filter(|selector| !selector.is_empty());
        selector.map(|selector| context.cluster.pods.homes(context.pod.namespace(), selector)).unwrap_or_default()
    }
}
