//! The DaemonSet controller.

use std::collections::BTreeMap;

use itertools::Itertools;
use whatif_model::{
    Cluster, Effect, Key, NodeId, NodeSet, NodeTerm, Pod, PodEntry, PodSpec, PodTemplate, Strategy, Toleration,
    Workload, edit, keys,
};

use super::Stall;
use crate::trace::Departure;
use crate::{World, templates};

/// The node that a DaemonSet's pod is on, or is meant for.
pub(super) fn home_of(cluster: &Cluster, pod: &Pod) -> Option<NodeId> {
    cluster.nodes.slot(pod.daemon_node()?)
}

/// The template's tolerations, with those that the controller adds to every pod.
fn tolerations(spec: &PodSpec) -> Vec<Toleration> {
    let conditions = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"].into_iter();
    let conditions = conditions.chain(spec.host_network.then_some("network-unavailable"));
    let added = [keys::NOT_READY, keys::UNREACHABLE].map(|key| Toleration::of_key(key, Effect::NoExecute)).into_iter();
    let added = added
        .chain(conditions.map(|name| Toleration::of_key(&format!("node.kubernetes.io/{name}"), Effect::NoSchedule)));
    let mut all = Vec::clone(&spec.tolerations);
    for toleration in added {
        all.retain(|own| Toleration { seconds: None, ..own.clone() } != toleration);
        all.push(toleration);
    }
    all
}

/// The nodes on which the controller would create a pod.
pub fn daemon_nodes(cluster: &Cluster, template: &PodTemplate) -> NodeSet {
    let mut nodes = selected(cluster, template);
    nodes.subtract(&cluster.nodes.repelling(&tolerations(&template.spec)));
    nodes
}

fn selected(cluster: &Cluster, template: &PodTemplate) -> NodeSet {
    let mut nodes = cluster.nodes.selected_by(&template.spec.placement);
    if let Some(name) = &template.node {
        nodes.intersect(&cluster.nodes.id(name).into_iter().collect());
    }
    nodes
}

/// The nodes on which it would keep a pod that is there already: a NoSchedule taint does not remove one.
fn tolerable_nodes(cluster: &Cluster, template: &PodTemplate) -> NodeSet {
    let mut tolerations = tolerations(&template.spec);
    tolerations.push(Toleration { effect: Some(Effect::NoSchedule), ..Toleration::default() });
    selected(cluster, template).difference(&cluster.nodes.repelling(&tolerations))
}

/// The pod for one node, before admission.
pub fn daemon_pod(cluster: &Cluster, set: &Workload, key: Key, node: NodeId) -> Pod {
    let mut pod = Pod::from_template(key, Some(set.key.clone()), &templates::effective(cluster, set));
    pin(&mut pod, cluster, node);
    pod
}

fn pin(pod: &mut Pod, cluster: &Cluster, node: NodeId) {
    edit(&mut pod.spec, |spec| {
        spec.tolerations = tolerations(spec).into();
        spec.edit_placement(|placement| {
            placement.required_nodes = Some(vec![NodeTerm::named(cluster.nodes.name(node).clone())])
        });
    });
}

/// A DaemonSet's pods on one node, by whether they are up to date.
#[derive(Default)]
struct Residents {
    current: Vec<PodEntry>,
    outdated: Vec<PodEntry>,
    /// A pod that is terminating keeps its successor from being made, unless the set surges.
    leaving: bool,
}

impl World {
    pub(crate) fn offer_node_to_daemon_sets(&mut self, node: NodeId) {
        for set in self.cluster.workloads.daemon_sets() {
            self.controllers.touch(&set.key);
            self.controllers.dirty_nodes.entry(set.key.clone()).or_default().insert(node);
        }
    }

    pub(super) fn sync_daemon_set(&mut self, set: &Workload, strategy: Strategy) -> Result<(), Stall> {
        let dirty = self.controllers.dirty_nodes.remove(&set.key).unwrap_or_default();
        let is_changed = self.controllers.goals.contains(&self.cluster.workloads.top(&set.key));
        let all = self.cluster.nodes.all();
        let scope =
            if is_changed { all.clone() } else { dirty.iter().copied().filter(|node| all.contains(*node)).collect() };
        if scope.is_empty() {
            return Ok(());
        }
        let (wanted, tolerable) =
            (daemon_nodes(&self.cluster, &set.template), tolerable_nodes(&self.cluster, &set.template));
        let mut residents = self.residents(set, &scope);
        let (surge, unavailable) = match strategy {
            Strategy::Rolling { max_surge, max_unavailable } => {
                let total = wanted.len() as u32;
                (max_surge.rounded_up(total) as usize, max_unavailable.rounded_up(total).max(1) as usize)
            }
            Strategy::OnDelete | Strategy::Recreate => (0, 0),
        };

        let mut vacant = Vec::new();
        for node in scope.iter().sorted_by_key(|node| self.cluster.nodes.rank(*node)) {
            let here = residents.entry(node).or_default();
            if !tolerable.contains(node) && is_changed {
                let all = here.current.drain(..).chain(here.outdated.drain(..));
                all.for_each(|member| self.delete_pod(member.pod, Departure::Retired, None));
            } else if wanted.contains(node) && here.current.is_empty() && here.outdated.is_empty() && !here.leaving {
                vacant.push(node);
            }
        }
        if is_changed && set.revision.is_some() && unavailable > 0 {
            residents.retain(|node, _| wanted.contains(*node) || surge == 0 && tolerable.contains(*node));
            match surge {
                0 => self.update_in_place(set, &residents, &wanted, unavailable),
                _ => vacant.extend(self.update_with_surge(set, &residents, surge)),
            }
        }
        self.create_daemon_pods(set, &vacant).inspect_err(|_| {
            self.controllers.dirty_nodes.entry(set.key.clone()).or_default().extend(dirty);
        })
    }

    fn create_daemon_pods(&mut self, set: &Workload, nodes: &[NodeId]) -> Result<(), Stall> {
        if nodes.is_empty() {
            return Ok(());
        }
        let template = templates::effective(&self.start, set);
        nodes.iter().try_for_each(|node| {
            let mut pod = Pod::from_template(self.generate_name(&set.key), Some(set.key.clone()), &template);
            pin(&mut pod, &self.cluster, *node);
            self.create_for(set, pod, &[])
        })
    }

    fn residents(&self, set: &Workload, scope: &NodeSet) -> BTreeMap<NodeId, Residents> {
        let mut residents: BTreeMap<NodeId, Residents> = BTreeMap::new();
        for member in
            self.cluster.pods.owned_by(&set.key).iter().filter(|member| !member.finished || member.terminating)
        {
            let pod = || &self.cluster.pods[member.pod];
            let Some(node) = member.node.or_else(|| home_of(&self.cluster, pod())).filter(|node| scope.contains(*node))
            else {
                continue;
            };
            let here = residents.entry(node).or_default();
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
        residents
    }

    /// In a watched cluster, ids are in the order of arrival.
    fn by_node_name<'a>(&self, residents: &'a BTreeMap<NodeId, Residents>) -> Vec<(&'a NodeId, &'a Residents)> {
        residents.iter().sorted_by_key(|(node, _)| self.cluster.nodes.rank(**node)).collect()
    }

    /// Deletes old pods while few enough nodes are without an available one. Old pods that are broken go regardless.
    fn update_in_place(
        &mut self,
        set: &Workload,
        residents: &BTreeMap<NodeId, Residents>,
        wanted: &NodeSet,
        most: usize,
    ) {
        let is_served =
            |here: &Residents| here.current.iter().chain(&here.outdated).any(|member| self.is_available(set, *member));
        let unavailable = residents.iter().filter(|(node, here)| wanted.contains(**node) && !is_served(here)).count();
        let outdated = self.by_node_name(residents).into_iter().flat_map(|(_, here)| here.outdated.iter().copied());
        let (healthy, broken): (Vec<PodEntry>, Vec<PodEntry>) =
            outdated.partition(|member| self.is_available(set, *member));
        for member in broken.into_iter().chain(healthy.into_iter().take(most.saturating_sub(unavailable))) {
            self.delete_pod(member.pod, Departure::Retired, None);
        }
    }

    /// Deletes each old pod whose successor is available, and returns the nodes on which to start one now.
    fn update_with_surge(
        &mut self,
        set: &Workload,
        residents: &BTreeMap<NodeId, Residents>,
        most: usize,
    ) -> Vec<NodeId> {
        let (mut surging, mut urgent, mut candidates) = (0, Vec::new(), Vec::new());
        for (node, here) in self.by_node_name(residents).into_iter().filter(|(_, here)| !here.outdated.is_empty()) {
            let is_old_available = here.outdated.iter().any(|member| self.is_available(set, *member));
            match here.current.first() {
                None if is_old_available => candidates.push(*node),
                None => urgent.push(*node),
                Some(new) if is_old_available && !self.is_available(set, *new) => surging += 1,
                Some(_) => {
                    here.outdated.iter().for_each(|member| self.delete_pod(member.pod, Departure::Retired, None))
                }
            }
        }
        urgent.extend(candidates.into_iter().take(most.saturating_sub(surging)));
        urgent
    }
}
