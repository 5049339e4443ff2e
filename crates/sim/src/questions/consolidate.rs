//! Which nodes could go, and which other machines would be cheaper, with a margin kept?

mod alone;
mod bound;
mod bulk;
mod judge;
mod margin;
mod outcome;
mod retype;
mod room;
mod search;
mod squeeze;
mod subsets;
mod trial;
mod walk;

use std::sync::Arc;

use itertools::Itertools;
use whatif_load::instance_types::Micros;
use whatif_model::{Node, NodeId, NodeSet, Sym, Warning};

use self::alone::Sorting;
use self::judge::Judge;
use self::margin::Guard;
pub use self::margin::{Breach, Margin, Survive, Test};
use self::retype::Pool;
pub use self::retype::Proposal;
use self::search::{Search, Worth};
pub use self::trial::Blocker;
use self::walk::Walk;
pub use self::walk::{Step, utilisation};
use crate::autoscalers::Autoscaler;
use crate::controllers::scheduler::forbid_preemption;
use crate::cost::{Machines, price_of};
use crate::questions::orders::depends_on_order;
use crate::questions::peak::PeakReport;
use crate::{Halt, World};

/// The work that rehearsals may take, in pods moved. Someone who asks about one pool is willing to wait for it.
const REHEARSING: usize = 100_000;
const REHEARSING_WHEN_ASKED: usize = 30 * REHEARSING;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whose rules apply too.
    pub autoscaler: Option<Autoscaler>,
    pub margin: Margin,
    /// All the nodes are wanted gone, and not the dearest of them.
    pub wants_all: bool,
    /// Also look for other instance types, and for a lower bound.
    pub proposes: bool,
}

#[derive(Clone, Debug, Default)]
pub struct ConsolidateReport {
    /// In the order in which to drain and delete them.
    pub plan: Vec<Step>,
    /// Nodes that could go alone, but not after those of the plan that come before them. By name.
    pub alone_only: Vec<Arc<Node>>,
    /// By name.
    pub blocked: Vec<(Arc<Node>, Vec<Blocker>)>,
    /// The plan that there would be with no margin.
    pub without_margin: Vec<Step>,
    /// What the margin demands, and the cluster lacks even with all its nodes.
    pub unmet: Vec<Breach>,
    pub peak: Option<PeakReport>,
    /// Each on top of the plan, and of those before it.
    pub proposals: Vec<Proposal>,
    /// Pools that are too large to rehearse unasked.
    pub untried: Vec<Sym>,
    /// For an hour, of the nodes that have a price.
    pub lower_bound: Option<Micros>,
    pub warnings: Vec<Warning>,
}

/// The nodes that some steps add, less those that they remove.
pub fn machines(plan: &[Step]) -> Machines {
    let added = Machines::of(plan.iter().filter_map(|step| Some(&*step.replacement.as_ref()?.node)));
    added - Machines::of(plan.iter().map(|step| &*step.node))
}

/// Considers only `nodes`, and leaves `world` as the plan and the proposals leave it.
pub fn consolidate(world: &mut World, nodes: &[NodeId], options: Options) -> Result<ConsolidateReport, Halt> {
    let autoscaler = options.autoscaler;
    autoscaler.into_iter().for_each(|autoscaler| autoscaler.note_unread_kinds(world));
    let judge = &Judge::new(world, autoscaler);
    // A node that goes only to make another come has not gone.
    crate::controllers::disable_autoscalers(world);
    let mut warnings = world.come_to_rest()?;
    warnings.extend(judge.lacks_minimums(nodes).then_some(Warning::ClusterAutoscalerAssumed));
    // A pod that fits only by pushing out another has not found room.
    forbid_preemption(world);
    let start = &world.clone();
    let (cluster, guard) = (&start.cluster, &mut Guard::new(start, options.margin)?);
    let (has_margin, chooses) = (!guard.is_idle(), !options.wants_all && autoscaler.is_none());
    let mut sorting = Sorting::new(start, nodes, judge);
    let is_walked = |candidates: &[NodeId]| !has_margin && !search::is_small(start, guard, candidates);
    let walked = sorting.run_beside_a_walk(is_walked)?;
    let Sorting { candidates, mut blocked, warnings: of_data, .. } = sorting;
    warnings.merge(of_data);
    let mut report = ConsolidateReport { unmet: guard.unmet()?, peak: guard.peak().cloned(), ..Default::default() };

    let is_small = search::is_small(start, guard, &candidates);
    let mut search = Search { start, judge, guard, chooses };
    // On a large cluster each keeps to one thread for long, so they run side by side.
    let careless = || (has_margin && !is_small).then(|| Walk::new(start, judge, false).through(&candidates));
    let (walk, careless) = rayon::join(|| walked.map_or_else(|| search.plan(&candidates), Ok), careless);
    let walk = walk?;
    let left = candidates.iter().copied().filter(|id| walk.world.cluster.nodes.get(*id).is_some()).collect_vec();
    report.without_margin = match careless {
        _ if !has_margin || (walk.kept.is_empty() && !(is_small && chooses)) => Vec::new(),
        Some(careless) => careless?.steps,
        None => Search { start, judge, guard: &mut Guard::new(start, Margin::NONE)?, chooses }.plan(&candidates)?.steps,
    };
    if !Worth::new(cluster).is_better(&report.without_margin, &walk.steps) {
        report.without_margin.clone_from(&walk.steps);
    }

    let Walk { world: planned, steps, kept, warnings: raised, mut doubts, order_dependent, .. } = walk;
    *world = planned;
    if options.proposes {
        let is_free = |blocker: &Blocker| blocker.is_lack_of_room() || matches!(blocker, Blocker::Autoscaler(_));
        let free = blocked.iter().filter(|(_, blockers)| blockers.iter().all(is_free)).map(|(id, _)| id);
        let mut replaceable = NodeSet::default();
        let priced = candidates.iter().chain(free).filter(|id| price_of(cluster, &cluster.nodes[**id]).is_some());
        priced.for_each(|id| replaceable.insert(*id));
        let limit = guard.work + if nodes.len() < cluster.nodes.len() { REHEARSING_WHEN_ASKED } else { REHEARSING };
        let pools = Pool::all(&world.cluster, &replaceable);
        for pool in pools.iter().filter(|pool| !pool.offers.is_empty() && report.unmet.is_empty()) {
            if guard.work + pool.price(&world.cluster, guard) > limit {
                report.untried.extend(pool.name.clone());
            } else if let Some((proposal, raised)) = pool.propose(world, guard, limit)? {
                report.proposals.push(proposal);
                doubts.extend(raised);
            }
        }
        // An autoscaler's replacement may be of any type, which the bound does not count on.
        let is_bounded = steps.iter().all(|step| step.replacement.is_none());
        let offers = pools.iter().flat_map(|pool| &pool.offers);
        report.lower_bound = is_bounded.then(|| bound::lower_bound(cluster, &replaceable, offers));
    }

    let mut kept: rustc_hash::FxHashMap<_, _> = kept.into_iter().collect();
    for id in left {
        match kept.remove(&id) {
            Some(breach) => blocked.push((id, vec![Blocker::Margin(breach)])),
            None => report.alone_only.push(cluster.nodes[id].clone()),
        }
    }
    warnings.merge(raised);
    warnings.extend(doubts.into_iter().chain(depends_on_order(&order_dependent)));
    warnings.extend(report.peak.iter().flat_map(|it| it.report.warnings.iter().cloned()));
    report.alone_only.sort_by(|a, b| a.name.cmp(&b.name));
    blocked.sort_by_key(|(id, _)| cluster.nodes.rank(*id));
    report.blocked = blocked.into_iter().map(|(id, blockers)| (cluster.nodes[id].clone(), blockers)).collect();
    Ok(ConsolidateReport { plan: steps, warnings: warnings.into_iter().collect(), ..report })
}
