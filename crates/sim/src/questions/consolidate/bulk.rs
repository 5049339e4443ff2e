//! The plan for a large cluster: it is cut by arithmetic, checked once, and cut less where that fails.

use std::collections::BTreeMap;

use itertools::Itertools;
use whatif_model::{Cluster, NodeId, NodeSet, WorkloadKind};

use super::margin::{Breach, Check, Test};
use super::outcome::Pools;
use super::room::{Reserve, Room};
use super::search::{Search, levelled};
use super::walk::{Step, Walk};
use crate::autoscalers::{Autoscaler, movable_pods};
use crate::controllers::node_lifecycle::toleration_seconds;
use crate::questions::audit::Event;
use crate::{Halt, cost};

/// A bound on the work of single steps after the cut, in pods moved.
const POLISHING: usize = 100_000;
/// After so many cuts that fail, each takes half as many nodes as the last.
const ROUNDS: u32 = 5;
/// Where room is short, at least one in so many of the nodes comes back, since fewer would hardly raise it.
const LEAST_SHARE: usize = 25;

impl<'a> Search<'a, '_> {
    pub fn in_bulk(&mut self, candidates: &[NodeId]) -> Result<Walk<'a>, Halt> {
        let cluster = &self.start.cluster;
        // An autoscaler makes its own room, and named nodes must first be tried as they are asked.
        let is_reserved = self.chooses && Autoscaler::of(cluster).is_none();
        let mut cut = if is_reserved { self.within_reserves(candidates)? } else { candidates.to_vec() };
        let (mut round, mut blamed) = (0, BTreeMap::new());
        let mut walk = loop {
            let mut walk = Walk::new(self.start, self.judge, true).through(&cut)?;
            let check = if walk.gone.is_empty() { Check::default() } else { self.guard.check_at_large(&walk.world)? };
            if check.breaches.is_empty() {
                walk.doubts = check.doubts;
                break walk;
            }
            for breach in &check.breaches {
                let brief = || Breach { unplaced: Vec::new(), ..breach.clone() };
                blame(cluster, &walk, breach, round)
                    .into_iter()
                    .for_each(|id| _ = blamed.entry(id).or_insert_with(brief));
            }
            cut = walk.gone.iter().copied().filter(|id| !blamed.contains_key(id)).collect();
            round += 1;
            if round > ROUNDS || cut.len() == walk.gone.len() {
                cut.truncate(cut.len() / 2);
            }
        };
        let left = |walk: &Walk<'_>| {
            candidates.iter().copied().filter(|id| walk.world.cluster.nodes.get(*id).is_some()).collect_vec()
        };
        if self.guard.price() <= POLISHING {
            let rest = left(&walk);
            self.step_by_step(&mut walk, &rest, self.guard.work + POLISHING, false)?;
        } else {
            walk.kept = left(&walk).into_iter().map(|id| (id, None)).collect();
        }
        walk.kept.iter_mut().for_each(|(id, breach)| *breach = breach.take().or_else(|| blamed.remove(id)));
        Ok(walk)
    }

    /// Those that their pools can do without, by arithmetic.
    fn within_reserves(&mut self, candidates: &[NodeId]) -> Result<Vec<NodeId>, Halt> {
        self.guard.learn_zones()?;
        let cluster = &self.guard.loaded().unwrap_or(self.start).cluster;
        let reserve = |(pool, nodes): (_, NodeSet)| {
            let reserve =
                Reserve::of(cluster, nodes.iter(), self.guard.survive()).surviving(self.guard.zones_survived(&pool));
            (pool, reserve)
        };
        let mut reserves: BTreeMap<_, _> = Pools::of(cluster).0.into_iter().map(reserve).collect();
        // Such a pod would make the loss of its next node fatal too.
        let carries_a_risk = |id: NodeId| {
            movable_pods(cluster, id).into_iter().any(|(_, pod)| {
                let is_alone = pod.owner.as_ref().is_some_and(|owner| cluster.pods.owned_by(owner).len() == 1);
                is_alone && (pod.is_owned_by(&WorkloadKind::StatefulSet) || toleration_seconds(pod).is_none())
            })
        };
        let mut order = levelled(&self.start.cluster, candidates);
        order.retain(|id| {
            !carries_a_risk(*id)
                && reserves.get_mut(&cluster.nodes[*id].pool().cloned()).is_some_and(|it| it.give_up(cluster, *id))
        });
        Ok(order)
    }
}

/// The nodes of a plan that should stay, to mend a breach: the last to go that could take its pods, twice as many in
/// each round, or else those that its victim came from.
fn blame(cluster: &Cluster, walk: &Walk<'_>, breach: &Breach, round: u32) -> Vec<NodeId> {
    let lost = match &breach.test {
        Test::Event(Event::ZoneLoss, zone) => cluster.nodes.in_zone(Some(zone)),
        _ => NodeSet::default(),
    };
    let mut needs: BTreeMap<Vec<NodeId>, (f64, usize)> = BTreeMap::new();
    let mut gaps = rustc_hash::FxHashMap::default();
    for alike in breach.unplaced.chunk_by(|a, b| a.spec == b.spec) {
        let spec = &alike[0].spec;
        let hosts = cluster.nodes.open_to(spec).difference(&lost);
        let gone = walk.gone.iter().copied().filter(|id| hosts.contains(*id)).collect_vec();
        let gap = Room::taken_by(&alike[0]);
        let spared = gaps.entry((hosts.iter().collect_vec(), gap.0.map(f64::to_bits)));
        let too_many = gone.len() - *spared.or_insert_with(|| leaving_a_gap(cluster, &hosts, &gone, gap));
        let (need, least) = needs.entry(gone.into_iter().rev().collect()).or_default();
        (*need, *least) = (*need + cost::size_of_pod(&alike[0]) * alike.len() as f64, too_many.max(*least));
    }
    let for_room = needs.into_iter().flat_map(|(hosts, (need, least))| {
        let sizes = hosts.iter().map(|id| cost::size_of(&cluster.nodes[*id].allocatable));
        let enough = sizes
            .scan(0.0, |sum, size| Some(std::mem::replace(sum, *sum + size)))
            .take_while(|sum| *sum <= 1.5 * need)
            .count();
        let step = enough.max(hosts.len() / LEAST_SHARE);
        hosts.into_iter().take(step.saturating_mul(1 << round.min(16)).max(least))
    });
    let blamed = for_room.collect_vec();
    if !blamed.is_empty() {
        return blamed;
    }
    let is_involved = |step: &Step| {
        step.pods.iter().any(|it| match (&breach.victim, &breach.test) {
            (Some((workload, _)), _) => it.workload == *workload,
            (None, Test::Event(_, place)) => it.to.as_ref() == Some(place),
            (None, _) => false,
        })
    };
    walk.steps.iter().zip(&walk.gone).filter(|(step, _)| is_involved(step)).map(|(_, id)| *id).collect()
}

/// How many of `gone` can go while a host still has a `gap`. The scheduler fills the emptiest nodes first, so the last
/// gap closes when the pods that move have taken all the room beyond it, on every host.
fn leaving_a_gap(cluster: &Cluster, hosts: &NodeSet, gone: &[NodeId], gap: Room) -> usize {
    let beyond = |id: NodeId| Room::free_on(cluster, id).less(gap);
    let spare: Room = hosts.iter().map(beyond).sum();
    let mut taken = Room::default();
    let is_left = |id: &&NodeId| {
        taken = [taken, beyond(**id), Room::load(cluster, **id)].into_iter().sum();
        spare.holds(taken)
    };
    gone.iter().take_while(is_left).count()
}
