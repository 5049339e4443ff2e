//! How many nodes of one shape some pods need, by the scheduler's own filters.

use std::sync::Arc;

use itertools::Itertools;
use whatif_model::resource::{CPU, MEMORY};
use whatif_model::{Cluster, Counting, NodeId, Pod};
use whatif_scheduler::Scheduler;

use crate::growth::Obstacle;
use crate::hypothetical::NodeTemplate;
use crate::templates;
use crate::unschedulable::shape_of;

/// A fork in which nodes and pods are put with no controller running.
#[derive(Clone)]
pub(super) struct Scratch<'a> {
    pub cluster: Cluster,
    pub scheduler: &'a Scheduler,
}

#[derive(Default)]
pub(super) struct Estimate {
    pub nodes: u32,
    /// The positions of the pods that they take.
    pub placed: Vec<usize>,
    /// The pods that not even an empty node would take.
    pub unsuited: Vec<(usize, Obstacle)>,
}

impl Scratch<'_> {
    /// With the DaemonSet pods that it would get.
    pub fn add_node(&mut self, template: &NodeTemplate) -> NodeId {
        let node = template.prepare(&mut self.cluster);
        let (name, id) = (node.name.clone(), self.cluster.put_node(node));
        let sets = self.cluster.workloads.daemon_sets().filter(|it| !it.deleting);
        let sets = sets.filter(|set| templates::daemon_nodes(&self.cluster, &set.template).contains(id));
        let key = |set: &whatif_model::Workload| {
            whatif_model::Key::new(set.key.namespace.clone(), format!("{}-{name}", set.key.name))
        };
        for pod in sets.map(|set| templates::daemon_pod(&self.cluster, set, key(set), id)).collect_vec() {
            self.cluster.put_pod(Pod { node: Some(name.clone()), ..pod });
        }
        id
    }

    /// Puts the pod on the first of `nodes` that takes it, and returns that one's position.
    pub fn place(&mut self, pod: &Pod, mut nodes: impl Iterator<Item = NodeId>) -> Option<usize> {
        let attempt = self.scheduler.attempt(&self.cluster, pod);
        let (at, node) = nodes.find_position(|node| attempt.fits(*node))?;
        drop(attempt);
        self.cluster.put_pod(Pod { node: Some(self.cluster.nodes.name(node).clone()), ..pod.clone() });
        Some(at)
    }

    /// The largest pods go first. Each tries the nodes so far in turn, and then a new one, up to `most`.
    pub fn estimate(mut self, template: &NodeTemplate, pods: &[Arc<Pod>], most: u32) -> Estimate {
        let mut estimate = Estimate::default();
        let size = |pod: &Pod| {
            let share = |name| {
                pod.amount(name, Counting::INCOMING) as f64 / template.node().allocatable.amount(name).max(1) as f64
            };
            share(CPU) + share(MEMORY)
        };
        let order = (0..pods.len()).sorted_by(|a, b| size(&pods[*b]).total_cmp(&size(&pods[*a]))).collect_vec();
        let is_alike =
            |a: &usize, b: &usize| shape_of(&pods[*a]).is_some_and(|shape| Some(shape) == shape_of(&pods[*b]));
        let mut fresh = self.clone();
        let empty = fresh.add_node(template);
        let (mut nodes, mut used, mut next) = (Vec::new(), 0, 0);
        for alike in order.chunk_by(is_alike) {
            let attempt = fresh.scheduler.attempt(&fresh.cluster, &pods[alike[0]]);
            if let Some(obstacle) = attempt.first_obstacles(empty).first() {
                let why = Obstacle::Rejected(attempt.detail(&obstacle.reason, empty));
                estimate.unsuited.extend(alike.iter().map(|at| (*at, why.clone())));
                continue;
            }
            let mut are_full = false;
            for at in alike {
                let in_turn = (0..nodes.len())
                    .map(|step| (next + step) % nodes.len())
                    .filter(|it| !are_full || it + 1 == nodes.len());
                let in_turn = in_turn.collect_vec();
                let mut taker = self.place(&pods[*at], in_turn.iter().map(|it| nodes[*it])).map(|it| in_turn[it]);
                are_full |= taker.is_none();
                if taker.is_none() && used == nodes.len() && nodes.len() < most as usize {
                    nodes.push(self.add_node(template));
                    taker = self.place(&pods[*at], nodes.last().copied().into_iter()).map(|_| nodes.len() - 1);
                }
                let Some(taker) = taker else { break };
                (used, next) = (used.max(taker + 1), taker + 1);
                estimate.placed.push(*at);
            }
        }
        Estimate { nodes: used as u32, ..estimate }
    }
}
