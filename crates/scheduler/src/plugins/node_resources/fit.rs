//! Whether the node has room.

use smallvec::SmallVec;
use whatif_model::resource::{self, PODS};
use whatif_model::{Counting, NodeId, NodeSet, Pod, Sym, Usage};

use crate::filter::{Context, Delta, Filter, Findings, Prepared, Trial, halved};
use crate::{Profile, Reason, remembered};

/// A pod slot, then each resource requested. The counters of a [`Delta`] are their amounts.
struct Fit<'a> {
    usage: &'a Usage,
    slots: Need<'a>,
    resources: Vec<(&'a Sym, Need<'a>)>,
}

struct Need<'a> {
    name: &'a str,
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
    let need = |name: &'a str, wanted| Need {
        name,
        wanted,
        allocatable: cluster.nodes.allocatable(name),
        requested: cluster.usage.requested(name),
    };
    let counting = Counting { pod_level: context.behaviour.has_pod_level_resources, ..Counting::INCOMING };
    let demand = context.pod.amounts(counting).into_iter().filter(|(name, _)| !is_ignored(context.profile, name));
    let resources = demand.map(|(name, wanted)| (name, need(name, wanted))).collect();
    Prepared::ready(Fit { usage: &cluster.usage, slots: need(PODS, 1), resources })
}

fn is_ignored(profile: &Profile, name: &Sym) -> bool {
    let in_group = |group: &Sym| name.split('/').next() == Some(group);
    (profile.ignored_resources.contains(name) || profile.ignored_resource_groups.iter().any(in_group))
        && resource::is_extended(name)
}

impl<'a> Fit<'a> {
    fn needs(&self) -> impl Iterator<Item = &Need<'a>> {
        self.resources.iter().map(|(_, need)| need).chain([&self.slots])
    }

    fn keep_with_room(&self, need: &Need<'_>, nodes: &mut NodeSet) {
        let has_room = |node| need.wanted <= need.available(node);
        remembered::retain(self.usage, &("room", need.name, need.wanted), nodes, has_room);
    }

    fn keep_large_enough(&self, need: &Need<'_>, nodes: &mut NodeSet) {
        let is_large_enough = |node: NodeId| need.wanted <= need.allocatable[node.index()];
        remembered::retain(self.usage, &("size", need.name, need.wanted), nodes, is_large_enough);
    }

    /// By the needs for which a node has room, and by those of which it has at least this `size` in all.
    fn split(&self, nodes: NodeSet, size: impl Fn(&Need<'_>) -> i64) -> Vec<NodeSet> {
        self.needs().fold(vec![nodes.clone()], |sets, need| {
            let (mut with_room, mut large_enough) = (nodes.clone(), nodes.clone());
            self.keep_with_room(need, &mut with_room);
            self.keep_large_enough(&Need { wanted: size(need), ..*need }, &mut large_enough);
            halved(halved(sets, &with_room), &large_enough)
        })
    }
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
                    resource: Sym::clone(name),
                    wanted: need.wanted,
                    available,
                    allocatable,
                });
            }
        }
    }

    fn narrow(&self, nodes: &mut NodeSet) {
        let demand = SmallVec::<[_; 4]>::from_iter(self.needs().map(|need| (need.name, need.wanted)));
        let has_room = |node| self.needs().all(|need| need.wanted <= need.available(node));
        remembered::retain(self.usage, &("all", demand), nodes, has_room);
    }

    fn same_obstacles(&self, mut barred: NodeSet) -> Vec<NodeSet> {
        self.keep_with_room(&self.slots, &mut barred);
        self.split(barred, |_| 1)
    }

    fn alike(&self, barred: NodeSet, _: &Context<'_>) -> Vec<NodeSet> {
        self.split(barred, |need| need.wanted)
    }

    fn beyond_preemption(&self, context: &Context<'_>) -> NodeSet {
        let mut large_enough = context.cluster.nodes.all().clone();
        self.resources.iter().for_each(|(_, need)| self.keep_large_enough(need, &mut large_enough));
        context.cluster.nodes.all().difference(&large_enough)
    }

    fn tally(&self, pod: &Pod, _: NodeId, sign: i64, delta: &mut Delta) {
        delta.add(0, sign);
        for (i, (name, _)) in self.resources.iter().enumerate() {
            delta.add(i + 1, sign * pod.amount(name, Counting::PLACED));
        }
    }
}
