//! The DaemonSet controller.

use std::borrow::Cow;
use std::collections::BTreeMap;

use itertools::Itertools;
use whatif_model::{Cluster, NodeId, NodeSet, Pod, PodEntry, Strategy, Workload, keys};

use super::Pass;
use crate::Stall;
use crate::templates::{daemon_nodes, pin, tolerable_nodes};
use crate::trace::Departure;

/// The node that a DaemonSet's pod is on, or is meant for.
pub(super) fn home_of(cluster: &Cluster, pod: &Pod) -> Option<NodeId> {
    cluster.nodes.slot(pod.daemon_node()?)
}

/// A DaemonSet's pods on one node, by whether they are up to date.
#[derive(Default)]
struct NodePods {
    current: Vec<PodEntry>,
    outdated: Vec<PodEntry>,
    /// A pod that is terminating keeps its successor from being made, unless the set surges.
    leaving: bool,
}

impl Pass<'_> {
    pub(super) fn offer_node_to_daemon_sets(&mut self, node: NodeId) {
        for set in self.world.cluster.workloads.daemon_sets() {
            self.state.touch(&set.key);
            self.state.dirty_nodes.entry(set.key.clone()).or_default().insert(node);
        }
    }

    pub(super) fn sync_daemon_set(&mut self, set: &Workload, strategy: Strategy) -> Result<(), Stall> {
        let dirty = self.state.dirty_nodes.remove(&set.key).unwrap_or_default();
        let is_changed = self.world.status.goals.contains(&self.world.cluster.workloads.top(&set.key));
        let all = self.world.cluster.nodes.all();
        let scope =
            if is_changed { all.clone() } else { dirty.iter().copied().filter(|node| all.contains(*node)).collect() };
        if scope.is_empty() {
            return Ok(());
        }
        let wanted = daemon_nodes(&self.world.cluster, &set.template);
        let tolerable = if is_changed { tolerable_nodes(&self.world.cluster, &set.template) } else { scope.clone() };
        let mut by_node = self.by_node(set, &scope);
        let (surge, unavailable) = match strategy {
            Strategy::Rolling { max_surge, max_unavailable } => {
                let total = wanted.len() as u32;
                (max_surge.rounded_up(total) as usize, max_unavailable.rounded_up(total).max(1) as usize)
            }
            Strategy::OnDelete | Strategy::Recreate => (0, 0),
        };

        let mut vacant = Vec::new();
        for node in scope.iter().sorted_by_key(|node| self.world.cluster.nodes.rank(*node)) {
            let here = by_node.entry(node).or_default();
            if !tolerable.contains(node) {
                let all = here.current.drain(..).chain(here.outdated.drain(..));
                all.for_each(|member| self.world.delete_pod(member.pod, Departure::Retired, None));
            } else if wanted.contains(node) && here.current.is_empty() && here.outdated.is_empty() && !here.leaving {
                vacant.push(node);
            }
        }
        if is_changed && set.revision.is_some() && unavailable > 0 {
            by_node.retain(|node, _| wanted.contains(*node) || surge == 0 && tolerable.contains(*node));
            match surge {
                0 => self.update_in_place(set, &by_node, &wanted, unavailable),
                _ => vacant.extend(self.update_with_surge(set, &by_node, surge)),
            }
        }
        self.create_daemon_pods(set, &vacant).inspect_err(|_| {
            self.state.dirty_nodes.entry(set.key.clone()).or_default().extend(dirty);
        })
    }

    fn create_daemon_pods(&mut self, set: &Workload, nodes: &[NodeId]) -> Result<(), Stall> {
        if nodes.is_empty() {
            return Ok(());
        }
        let template = self.world.effective_template(set);
        nodes.iter().try_for_each(|node| {
            let mut pod = Pod::from_template(self.generate_name(&set.key), Some(set.key.clone()), &template);
            pin(&mut pod, &self.world.cluster, *node);
            self.create_for(set, pod)
        })
    }

    /// At least those of the set's pods that are on these nodes or meant for them.
    fn members_near(&self, set: &Workload, scope: &NodeSet) -> Cow<'_, [PodEntry]> {
        let (pods, roster) = (&self.world.cluster.pods, self.world.cluster.pods.roster(&set.key));
        let all_hold_room = roster.len() == (roster.active - roster.waiting) as usize;
        if all_hold_room { pods.owned_on(&set.key, scope).into() } else { pods.owned_by(&set.key).into() }
    }

    fn by_node(&self, set: &Workload, scope: &NodeSet) -> BTreeMap<NodeId, NodePods> {
        let mut by_node: BTreeMap<NodeId, NodePods> = BTreeMap::new();
        for member in self.members_near(set, scope).iter().filter(|member| !member.finished || member.terminating) {
            let pod = || &self.world.cluster.pods[member.pod];
            let Some(node) =
                member.node.or_else(|| home_of(&self.world.cluster, pod())).filter(|node| scope.contains(*node))
            else {
                continue;
            };
            let here = by_node.entry(node).or_default();
            if member.terminating {
                here.leaving = true;
            } else if set
                .revision
                .as_ref()
                .is_none_or(|revision| pod().labels.value(keys::REVISION_HASH) == Some(revision))
            {
                here.current.push(*member);
            } else {
                here.outdated.push(*member);
            }
        }
        by_node
    }

    /// In a watched cluster, ids are in the order of arrival.
    fn by_node_name<'a>(&self, by_node: &'a BTreeMap<NodeId, NodePods>) -> Vec<(&'a NodeId, &'a NodePods)> {
        by_node.iter().sorted_by_key(|(node, _)| self.world.cluster.nodes.rank(**node)).collect()
    }

    /// Deletes old pods while few enough nodes are without an available one. Old pods that are broken go regardless.
    fn update_in_place(&mut self, set: &Workload, by_node: &BTreeMap<NodeId, NodePods>, wanted: &NodeSet, most: usize) {
        let is_served =
            |here: &NodePods| here.current.iter().chain(&here.outdated).any(|member| self.is_available(set, *member));
        let unavailable = by_node.iter().filter(|(node, here)| wanted.contains(**node) && !is_served(here)).count();
        let outdated = self.by_node_name(by_node).into_iter().flat_map(|(_, here)| here.outdated.iter().copied());
        let (healthy, broken): (Vec<PodEntry>, Vec<PodEntry>) =
            outdated.partition(|member| self.is_available(set, *member));
        for member in broken.into_iter().chain(healthy.into_iter().take(most.saturating_sub(unavailable))) {
            self.world.delete_pod(member.pod, Departure::Retired, None);
        }
    }

    /// Deletes each old pod whose successor is available, and returns the nodes on which to start one now.
    fn update_with_surge(&mut self, set: &Workload, by_node: &BTreeMap<NodeId, NodePods>, most: usize) -> Vec<NodeId> {
        let (mut surging, mut urgent, mut candidates) = (0, Vec::new(), Vec::new());
        for (node, here) in self.by_node_name(by_node).into_iter().filter(|(_, here)| !here.outdated.is_empty()) {
            let is_old_available = here.outdated.iter().any(|member| self.is_available(set, *member));
            match here.current.first() {
                None if is_old_available => candidates.push(*node),
                None => urgent.push(*node),
                Some(new) if is_old_available && !self.is_available(set, *new) => surging += 1,
                Some(_) => {
                    here.outdated.iter().for_each(|member| self.world.delete_pod(member.pod, Departure::Retired, None))
                }
            }
        }
        urgent.extend(candidates.into_iter().take(most.saturating_sub(surging)));
        urgent
    }
}
