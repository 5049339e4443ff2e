//! Whether the node has room.

use whatif_model::resource::{self, PODS};
use whatif_model::{Counting, NodeId, NodeSet, Pod, Sym};

use crate::filter::{Context, Delta, Filter, Findings, Prepared, Trial};
use crate::{Profile, Reason};

/// A pod slot, then each resource requested. The counters of a [`Delta`] are their amounts.
struct Fit<'a> {
    slots: Need<'a>,
    resources: Vec<(Sym, Need<'a>)>,
}

struct Need<'a> {
    wanted: i64,
    allocatable: &'a [i64],
    requested: &'a [i64],
}

impl Need<'_> {
    #[inline]
    fn available(&self, node: NodeId) -> i64 {
        self.allocatable[node.index()].wrapping_sub(self.requested[node.index()])
    }
}

pub(in crate::plugins) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    let cluster = context.cluster;
    let need = |name: &str, wanted| Need {
        wanted,
        allocatable: cluster.nodes.allocatable(name),
        requested: cluster.usage.requested(name),
    };
    let counting = Counting { pod_level: context.behaviour.has_pod_level_resources, ..Counting::INCOMING };
    let demand = context.pod.demand(counting).into_iter().filter(|(name, _)| !is_ignored(context.profile, name));
    let resources = demand.map(|(name, wanted)| (name.clone(), need(&name, wanted))).collect();
    Prepared::ready(Fit { slots: need(PODS, 1), resources })
}

fn is_ignored(profile: &Profile, name: &Sym) -> bool {
    let in_group = |group: &Sym| name.split('/').next() == Some(group);
    (profile.ignored_resources.contains(name) || profile.ignored_resource_groups.iter().any(in_group))
        && resource::is_extended(name)
}

impl Filter for Fit<'_> {
    fn check(&self, node: NodeId, trial: &Trial<'_>, found: &mut Findings<'_>) {
        if self.slots.available(node) - trial.delta.get(0) < 1 {
            found.add_alongside(Reason::TooManyPods { allowed: self.slots.allocatable[node.index()] });
        }
        for (i, (name, need)) in self.resources.iter().enumerate() {
            let available = need.available(node).wrapping_sub(trial.delta.get(i + 1));
            if need.wanted > available {
                let allocatable = need.allocatable[node.index()];
                found.add_alongside(Reason::Insufficient {
                    resource: name.clone(),
                    wanted: need.wanted,
                    available,
                    allocatable,
                });
            }
        }
    }

    fn narrow(&self, nodes: &mut NodeSet) {
        for need in self.resources.iter().map(|(_, need)| need).chain([&self.slots]) {
            nodes.retain(|node| need.wanted <= need.available(node));
        }
    }

    fn beyond_preemption(&self, context: &Context<'_>) -> NodeSet {
        let mut nodes = context.cluster.nodes.all().clone();
        nodes.retain(|node| self.resources.iter().any(|(_, need)| need.wanted > need.allocatable[node.index()]));
        nodes
    }

    fn tally(&self, pod: &Pod, _: NodeId, sign: i64, delta: &mut Delta) {
        delta.add(0, sign);
        for (i, (name, _)) in self.resources.iter().enumerate() {
            delta.add(i + 1, sign * pod.amount(name, Counting::PLACED));
        }
    }
}
