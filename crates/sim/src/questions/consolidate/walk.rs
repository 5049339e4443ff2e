//! Nodes that go one after another, each against what the earlier steps left.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use whatif_model::{Cluster, Key, Node, NodeId, Owner, Pod, Sym, Warning, WarningSet};

use super::judge::Judge;
use super::margin::Breach;
use super::room::strands_a_pod;
use super::trial::Trial;
use crate::controllers::scheduler::was_tight;
use crate::cost::is_paid_for;
use crate::growth::NewNode;
use crate::questions::orders::fails_in_some_order;
use crate::report::PodResult;
use crate::{Halt, World};

/// Not the number of threads, so that the work done is the same on any machine.
const MAX_AT_ONCE: usize = 32;
/// With more, a removal that arithmetic rules out gets no trial.
const MANY_NODES: usize = 500;

#[derive(Clone, Debug)]
pub struct Step {
    pub node: Arc<Node>,
    /// The cheaper node that takes the pods which fit nowhere else.
    pub replacement: Option<NewNode>,
    /// At the start.
    pub utilisation: f64,
    /// A pod that an earlier step moved here appears as it was at the start.
    pub pods: Vec<PodResult>,
    /// Workloads that have no Ready pod for a time.
    pub interrupted: Vec<Owner>,
}

#[derive(Clone)]
pub(super) struct Walk<'a> {
    start: &'a Cluster,
    judge: &'a Judge,
    /// Whether tight steps are tried in other orders of eviction too.
    tries_orders: bool,
    /// As the steps leave it.
    pub world: World,
    pub steps: Vec<Step>,
    pub gone: Vec<NodeId>,
    /// Those that were passed over for the margin, with what would break if that was tried.
    pub kept: Vec<(NodeId, Option<Breach>)>,
    pub warnings: WarningSet,
    /// The unknowns that the margin rests on.
    pub doubts: Vec<Warning>,
    pub order_dependent: Vec<Sym>,
    /// How many pods its trials have moved.
    pub work: usize,
    originals: FxHashMap<Key, Arc<Pod>>,
}

impl<'a> Walk<'a> {
    pub fn new(start: &'a World, judge: &'a Judge, tries_orders: bool) -> Self {
        let (steps, gone, kept, warnings, doubts, order_dependent, work, originals) = Default::default();
        Self {
            start: &start.cluster,
            judge,
            tries_orders,
            world: start.clone(),
            steps,
            gone,
            kept,
            warnings,
            doubts,
            order_dependent,
            work,
            originals,
        }
    }

    /// Removes each of `candidates` that can go.
    pub fn through(mut self, candidates: &[NodeId]) -> Result<Self, Halt> {
        self.extend(candidates, |_, _, _| Ok(true))?;
        Ok(self)
    }

    /// The same, for those that `allows` to, which is shown the world without the node.
    pub fn extend(
        &mut self,
        mut candidates: &[NodeId],
        mut allows: impl FnMut(&mut Self, NodeId, &World) -> Result<bool, Halt>,
    ) -> Result<(), Halt> {
        let (mut recent_refusals, progress) = (0, self.world.progress.clone());
        progress.extend(candidates.len());
        while !candidates.is_empty() {
            // A node that cannot go changes nothing, so while that seems likely the next few are tried at once.
            let batch = &candidates[..(1 + recent_refusals / 2).min(MAX_AT_ONCE).min(candidates.len())];
            let trials: Vec<_> = batch.par_iter().map(|node| try_next(&self.world, *node, self.judge)).collect();
            let mut next = None;
            for (&id, trial) in batch.iter().zip(trials) {
                candidates = &candidates[1..];
                progress.advance();
                self.work += self.world.cluster.pods.on_node(id).len() + 1;
                if let Some(trial) = trial?
                    && allows(self, id, &trial.world)?
                {
                    next = Some((id, trial));
                    break;
                }
                recent_refusals += 1;
            }
            if let Some((id, trial)) = next {
                self.take(id, trial)?;
                recent_refusals = recent_refusals.min(MAX_AT_ONCE) / 2;
            }
        }
        Ok(())
    }

    fn take(&mut self, id: NodeId, trial: Trial) -> Result<(), Halt> {
        let Trial { world: after, replacement, moves: mut pods, interrupted, warnings, .. } = trial;
        let node = self.start.nodes[id].clone();
        // Karpenter adds another node for a pod that a tight replacement leaves out.
        let is_doubtful = self.tries_orders && replacement.is_none() && was_tight(&after);
        if is_doubtful && fails_in_some_order(&self.world, |fork| Ok(try_next(&fork, id, self.judge)?.is_some()))? {
            self.order_dependent.push(node.name.clone());
        }
        self.warnings.extend(warnings);
        self.name_as_at_the_start(after.cluster(), &mut pods);
        self.steps.push(Step { node, replacement, utilisation: utilisation(self.start, id), pods, interrupted });
        self.gone.push(id);
        self.world.continue_as(after);
        Ok(())
    }

    /// The name of a replacement is made up, and would mean nothing to the reader.
    fn name_as_at_the_start(&mut self, cluster: &Cluster, moves: &mut [PodResult]) {
        for result in moves {
            if let Some(original) = self.originals.remove(&result.pod.key) {
                result.pod = original;
            }
            if let Some(successor) = result.successor.and_then(|id| cluster.pods.get(id)) {
                self.originals.insert(successor.key.clone(), result.pod.clone());
            }
        }
    }
}

/// The largest requested share among the node's CPU, memory and GPUs.
pub fn utilisation(cluster: &Cluster, node: NodeId) -> f64 {
    let allocatable = &cluster.nodes[node].allocatable;
    let counted = allocatable.names().filter(|name| is_paid_for(name) && allocatable.amount(name) > 0);
    let shares =
        counted.map(|name| cluster.usage.requested(name)[node.index()] as f64 / allocatable.amount(name) as f64);
    shares.fold(0.0, f64::max)
}

/// `None` if, after the earlier steps, something blocks the node.
fn try_next(world: &World, node: NodeId, judge: &Judge) -> Result<Option<Trial>, Halt> {
    let is_held = || judge.holds(world, node).iter().any(|hold| !hold.rule.is_temporary());
    // Most nodes of a large cluster are tried once it is full, and then only a replacement can help.
    let tried = if world.cluster.nodes.len() > MANY_NODES && strands_a_pod(&world.cluster, node, judge.autoscaler) {
        judge.replaced(world, node)?.filter(|_| !is_held())
    } else {
        (!is_held()).then(|| judge.trial(world, node)).transpose()?
    };
    Ok(tried.filter(|(trial, against)| trial.blocking.is_empty() && against.is_none()).map(|(trial, _)| trial))
}
