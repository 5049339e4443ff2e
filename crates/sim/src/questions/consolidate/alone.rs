//! Which nodes could go if no other did.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use whatif_model::{NodeId, WarningSet};

use super::judge::Judge;
use super::trial::{Blocker, Trial};
use super::walk::{Walk, utilisation};
use crate::node_data::{self, NodeData};
use crate::report::Outcome;
use crate::{Halt, World};

/// Nodes are tried in batches, of which the first has this many and each next one twice as many.
const FIRST_BATCH: usize = 128;

pub(super) struct Sorting<'a> {
    world: &'a World,
    judge: &'a Judge,
    /// The least requested first.
    nodes: Vec<NodeId>,
    data: BTreeMap<NodeId, Vec<NodeData>>,
    /// Those that could go, in the same order.
    pub candidates: Vec<NodeId>,
    /// The others, with all that keeps them.
    pub blocked: Vec<(NodeId, Vec<Blocker>)>,
    pub warnings: WarningSet,
}

impl<'a> Sorting<'a> {
    pub fn new(world: &'a World, nodes: &[NodeId], judge: &'a Judge) -> Self {
        let cluster = &world.cluster;
        let by_use = nodes.iter().map(|node| (utilisation(cluster, *node), cluster.nodes.rank(*node), *node));
        let nodes = by_use.sorted_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(.., node)| node).collect();
        let (candidates, blocked, warnings) = Default::default();
        Self { world, judge, nodes, data: node_data::by_node(cluster), candidates, blocked, warnings }
    }

    /// Tries every node. If the first candidates show that the plan `is_walked` in their order, which keeps to one
    /// thread, that walk goes on beside the trials and is returned.
    pub fn run_beside_a_walk(&mut self, is_walked: impl Fn(&[NodeId]) -> bool) -> Result<Option<Walk<'a>>, Halt> {
        let (world, judge, nodes) = (self.world, self.judge, std::mem::take(&mut self.nodes));
        world.progress().set(0, nodes.len() as u64);
        let (mut untried, mut size, mut walk, mut walked) = (&nodes[..], FIRST_BATCH, None::<Walk<'a>>, 0);
        while !untried.is_empty() || (walked < self.candidates.len() && is_walked(&self.candidates)) {
            let batch = untried.split_off(..size.min(untried.len())).unwrap_or_default();
            let next = is_walked(&self.candidates).then(|| &self.candidates[walked..]);
            walked += next.map_or(0, <[_]>::len);
            let walk_on = || next.map(|next| walk.unwrap_or_else(|| Walk::new(world, judge, true)).through(next));
            let try_batch =
                || batch.par_iter().map(|node| try_alone(world, *node, judge)).collect::<Result<Vec<_>, _>>();
            let (further, alone) = rayon::join(walk_on, try_batch);
            walk = further.transpose()?;
            batch.iter().zip(alone?).for_each(|(node, blockers)| self.sort(*node, blockers));
            size *= 2;
        }
        Ok(walk)
    }

    fn sort(&mut self, node: NodeId, mut blockers: Vec<Blocker>) {
        let data = self.data.remove(&node).unwrap_or_default();
        // An autoscaler knows nothing of it.
        match self.judge.autoscaler {
            None => blockers.extend(data.into_iter().map(Blocker::Data)),
            Some(_) => self
                .warnings
                .extend(node_data::warning(&self.world.cluster, node, &data).filter(|_| blockers.is_empty())),
        }
        if blockers.is_empty() { self.candidates.push(node) } else { self.blocked.push((node, blockers)) }
    }
}

fn try_alone(world: &World, id: NodeId, judge: &Judge) -> Result<Vec<Blocker>, Halt> {
    let node = &world.cluster().nodes[id];
    world.progress().advance();
    if node.is_virtual() || node.hypothetical {
        return Ok(vec![if node.hypothetical { Blocker::Hypothetical } else { Blocker::Virtual }]);
    }
    let mut blockers = Vec::from_iter(node.is_control_plane().then_some(Blocker::ControlPlane));
    blockers.extend(judge.holds(world, id).into_iter().map(Blocker::Autoscaler));
    let (mut trial, against) = judge.trial(world, id)?;
    blockers.extend(against.map(Blocker::Autoscaler));
    // A pod that a budget holds may also have nowhere to go.
    if trial.blocking.iter().any(|result| result.outcome == Outcome::Blocked) {
        let mut forced = Trial::run(world, id, judge.autoscaler, true, None)?;
        forced.blocking.retain(|result| result.outcome != Outcome::Blocked);
        trial.blocking.retain(|result| {
            result.outcome == Outcome::Blocked || forced.blocking.iter().all(|other| other.pod.key != result.pod.key)
        });
        blockers.extend(trial.into_blockers().into_iter().chain(forced.into_blockers()));
    } else {
        blockers.extend(trial.into_blockers());
    }
    Ok(blockers)
}
