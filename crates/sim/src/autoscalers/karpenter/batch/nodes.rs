//! The first node that takes a pod: of the cluster's own by name, and then of those that boot or are idle.

use std::collections::VecDeque;

use whatif_model::{NodeId, NodeSet, Placement};
use whatif_scheduler::Plugin;

use super::Batch;
use super::claim::{Fixed, Refusal, Standing};
use super::class::Class;

impl Batch<'_> {
    /// Returns its position among the fixed ones.
    pub(super) fn add_to_node(&mut self, class: &mut Class, variant: usize) -> Option<usize> {
        let (mut own, mut new) = class.variants[variant].nodes.take().unwrap_or_else(|| {
            (class.nodes.clone(), (0..self.target.booting.len() + self.target.idle.len()).collect())
        });
        let taker =
            self.first_of_cluster(class, variant, &mut own).or_else(|| self.first_new(class, variant, &mut new));
        class.variants[variant].nodes = Some((own, new));
        let node = &mut self.fixed[taker?];
        node.free = node.free.plus(&class.demand, -1);
        node.ports.extend(class.ports.iter().cloned());
        class.record(&mut self.topology, |key| Vec::from_iter(node.labels.get(key).cloned()));
        self.placed += 1;
        taker
    }

    /// The cluster's nodes that would take the pod but for its spreads and pod affinities.
    pub(super) fn nodes_for(&self, class: &Class) -> NodeSet {
        // Without those rules, a pod that the scheduler has refused fits on none.
        let Placement { pod_terms, spread, .. } = &*class.pod.spec.placement;
        if class.ignored.is_some() || (self.target.were_refused && pod_terms.is_empty() && spread.is_empty()) {
            return NodeSet::default();
        }
        let runs = |plugin| !matches!(plugin, Plugin::NodeName | Plugin::PodTopologySpread | Plugin::InterPodAffinity);
        self.target.scheduler.passing(self.target.cluster, &class.pod, runs).difference(&self.idle)
    }

    fn first_of_cluster(&mut self, class: &Class, variant: usize, open: &mut NodeSet) -> Option<usize> {
        let (cluster, mut allowed) = (self.target.cluster, open.clone());
        for at in class.rules(variant).filter(|_| !open.is_empty()) {
            self.topology.groups[*at].narrow(
                cluster,
                &mut allowed,
                &class.ways[variant].strict,
                class.counted_in.contains(at),
            );
        }
        cluster.nodes.first_of(&allowed).find_map(|id| {
            let node = self.fix(id);
            let verdict = self.fixed[node].takes(class, variant, &self.topology);
            open.set(id, !matches!(verdict, Err(Refusal::ForGood(_))));
            verdict.ok().map(|()| node)
        })
    }

    fn first_new(&self, class: &Class, variant: usize, open: &mut VecDeque<usize>) -> Option<usize> {
        let mut at = 0;
        loop {
            let node = *open.get(at)?;
            match self.fixed[node].takes(class, variant, &self.topology) {
                Ok(()) => return Some(node),
                Err(Refusal::ForNow(_)) => at += 1,
                Err(Refusal::ForGood(_)) => drop(open.remove(at)),
            }
        }
    }

    /// The position of one of the cluster's nodes among the fixed ones.
    fn fix(&mut self, id: NodeId) -> usize {
        *self.existing.entry(id).or_insert_with(|| {
            let (cluster, node) = (self.target.cluster, &self.target.cluster.nodes[id]);
            let free = node
                .allocatable
                .names()
                .map(|name| (name.clone(), node.allocatable.amount(name) - cluster.usage.requested(name)[id.index()]));
            let (labels, taints) = (node.labels.clone(), node.taints.clone());
            self.fixed.push(Fixed {
                labels,
                taints,
                free: free.collect(),
                ports: Vec::new(),
                standing: Standing::InUse,
            });
            self.fixed.len() - 1
        })
    }
}
