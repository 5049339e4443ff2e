//! The search for a plan.
//!
//! Each round tries one proposal for every cause at once, and keeps those that helped. A fix that uncovers another
//! cause so grows into a combination, from which the steps that are not needed are then dropped.

use std::collections::HashSet;
use std::rc::Rc;

use itertools::Itertools;
use whatif_model::{Cluster, Kind, Owner};
use whatif_sim::Halt;

use crate::cause::{Cause, CauseId, Observations};
use crate::edit::{self, Change, Edit, Place, Step};
use crate::nodes::NodeSource;
use crate::proposals::Proposal;
use crate::{Context, pod_spec};

/// What may be spent beyond the answer itself, in the units of [`whatif_sim::Progress::spend`]: about a second.
pub const WORK_LIMIT: u64 = 12_000_000;
/// Someone who asks how many nodes to add is willing to wait for that.
const WORK_LIMIT_FOR_NODES: u64 = 100 * WORK_LIMIT;
const MAX_REMEDIES: usize = 3;
/// Beside a plan that works, nobody wants one that makes an edit to more workloads than this, unless the first is as long.
const FEW_WORKLOADS: usize = 3;
const MAX_SIMULATIONS: usize = 80;
const MAX_ROUNDS: usize = 16;

/// One run of the question.
pub struct Trial<A> {
    pub ok: bool,
    pub observations: Observations,
    /// The cluster that the question started from, after the edits.
    pub cluster: Cluster,
    /// Workloads that the edits themselves leave short of Ready pods, or halfway through a rollout, and why.
    pub stuck: Vec<Owner>,
    pub stuck_causes: Vec<Cause>,
    /// What the run cost, in the units of [`WORK_LIMIT`].
    pub work: u64,
    /// For the caller. The search does not read it.
    pub answer: A,
}

/// Steps, and the run with them.
pub struct Plan<A> {
    pub steps: Vec<Step>,
    pub trial: Rc<Trial<A>>,
}

impl<A> Plan<A> {
    /// The answer is yes, and the edits leave no workload stuck.
    pub fn works(&self) -> bool {
        self.trial.ok && self.trial.stuck.is_empty()
    }

    /// It takes all the other's steps, or sets the same fields to other values.
    fn repeats(&self, other: &Self) -> bool {
        let is_set = |step: &Step| other.steps.iter().any(|it| it.overlaps(step));
        edits(&other.steps).is_subset(&edits(&self.steps))
            || (self.steps.len() == other.steps.len() && self.steps.iter().all(is_set))
    }
}

pub struct Remedies<A> {
    /// Each is enough by itself.
    pub plans: Vec<Plan<A>>,
    /// If there is none: a plan that clears some of the causes.
    pub closest: Option<Plan<A>>,
    pub simulations: usize,
    /// The search reached a limit before it ran out of proposals.
    pub was_cut_short: bool,
}

/// Asks the question again with these steps. `None` if it then has no answer.
type Ask<'a, A> = dyn Fn(&[Step]) -> Result<Option<Trial<A>>, Halt> + 'a;
/// The policy: proposals of a lower rank are tried first, and those with none are never tried.
type Rank<'a> = dyn Fn(&Proposal) -> Option<u8> + 'a;
type Picks = Vec<(CauseId, Vec<Step>)>;
type CachedTrial<A> = (HashSet<Edit>, Option<Rc<Trial<A>>>);

pub struct Search<'a, A> {
    context: &'a Context<'a>,
    ask: &'a Ask<'a, A>,
    start: Rc<Trial<A>>,
    /// The value of [`whatif_sim::Progress::spent`] at which to stop.
    limit: u64,
    cache: Vec<CachedTrial<A>>,
    was_cut_short: bool,
    /// For any cause so far, whether or not it was tried.
    proposed: Vec<Proposal>,
}

/// What the search for one plan has tried.
#[derive(Default)]
struct Tried {
    edits: HashSet<(CauseId, Edit)>,
    sources: HashSet<(CauseId, NodeSource)>,
    /// Nodes that looked right, and did not help.
    nodes: Vec<Step>,
}

impl<'a, A> Search<'a, A> {
    /// `start` is the run with no steps.
    pub fn new(context: &'a Context<'a>, start: Rc<Trial<A>>, ask: &'a Ask<'a, A>) -> Self {
        let limit = context.progress.spent();
        Self { context, ask, start, limit, cache: Vec::new(), was_cut_short: false, proposed: Vec::new() }
    }

    /// The fewest or cheapest copies of existing nodes that make it a yes, or else that get furthest.
    pub fn fewest_nodes(mut self) -> Result<Plan<A>, Halt> {
        self.limit += WORK_LIMIT_FOR_NODES;
        self.find_plan(&|proposal| matches!(proposal, Proposal::Nodes(NodeSource::Copies)).then_some(0))
    }

    /// Plans that differ from each other: each search prefers the kinds of step that no earlier one has used.
    pub fn remedies(mut self) -> Result<Remedies<A>, Halt> {
        self.limit += WORK_LIMIT;
        let (mut plans, mut closest, mut used) = (Vec::<Plan<A>>::new(), None, Vec::new());
        while plans.len() < MAX_REMEDIES {
            let most = plans.first().map_or(usize::MAX, |first| first.steps.len().max(FEW_WORKLOADS));
            let workloads = self.proposed.iter().filter_map(Proposal::on_workload).unique().counts_by(|(kind, _)| kind);
            let rank = |proposal: &Proposal| {
                let is_used = used.iter().any(|step| proposal.is_same_kind(step));
                let is_long = proposal.on_workload().is_some_and(|(kind, _)| workloads.get(&kind) > Some(&most));
                (is_used || !is_long).then_some(is_used.into())
            };
            if !plans.is_empty() && self.proposed.iter().all(|proposal| rank(proposal) != Some(0)) {
                break;
            }
            let plan = self.find_plan(&rank)?;
            let is_novel = plan.steps.iter().any(|step| !used.iter().any(|it| step.is_same_kind(it)));
            used.extend(plan.steps.iter().cloned());
            if !plan.works() {
                closest = closest.or(Some(plan).filter(|plan| !plan.steps.is_empty()));
            } else if !plans.iter().any(|known| plan.repeats(known)) {
                plans.push(plan);
            }
            if !is_novel || plans.is_empty() {
                break;
            }
        }
        plans.sort_by_key(|plan| crate::safety::rank(&plan.steps));
        for alternative in &self.start.clone().observations.alternatives {
            if let Some(plan) = self.simulate(vec![alternative.clone()])?.filter(Plan::works) {
                // Asking for less is always shown, in place of the last other remedy.
                let last_other = plans.iter().rposition(|plan| !plan.steps[0].is_same_kind(alternative));
                if let Some(position) = last_other.filter(|_| plans.len() == MAX_REMEDIES) {
                    plans.remove(position);
                }
                plans.extend((plans.len() < MAX_REMEDIES).then_some(plan));
            }
        }
        let mut closest = closest.filter(|_| plans.is_empty());
        for step in plans.iter_mut().chain(&mut closest).flat_map(|plan| &mut plan.steps) {
            step.managed_by = crate::proposals::manager_of(step, self.context.cluster);
        }
        Ok(Remedies { plans, closest, simulations: self.cache.len(), was_cut_short: self.was_cut_short })
    }

    fn is_spent(&mut self) -> bool {
        let is_spent =
            self.cache.len() >= MAX_SIMULATIONS || self.context.progress.spent() + self.start.work > self.limit;
        self.was_cut_short |= is_spent;
        is_spent
    }

    /// `None` if the question has no answer with these steps, or the limit is reached.
    fn simulate(&mut self, steps: Vec<Step>) -> Result<Option<Plan<A>>, Halt> {
        let edits = edits(&steps);
        let position = self.cache.iter().position(|(known, _)| *known == edits).unwrap_or(self.cache.len());
        if position == self.cache.len() && !self.is_spent() {
            self.cache.push((edits, (self.ask)(&steps)?.map(Rc::new)));
        }
        Ok(self.cache.get(position).and_then(|(_, trial)| trial.clone()).map(|trial| Plan { steps, trial }))
    }

    /// A plan that works, or else the one that got furthest.
    fn find_plan(&mut self, rank: &Rank<'_>) -> Result<Plan<A>, Halt> {
        let (mut plan, mut tried) = (Plan { steps: Vec::new(), trial: self.start.clone() }, Tried::default());
        for _ in 0..MAX_ROUNDS {
            if plan.works() {
                return self.trim(plan);
            }
            let picks = if self.is_spent() { Picks::new() } else { self.pick(&plan.trial, rank, &mut tried)? };
            if picks.is_empty() {
                return Ok(plan);
            }
            for (id, steps) in picks.iter().filter(|(_, steps)| steps[0].nodes().is_some()) {
                tried.sources.remove(&(id.clone(), NodeSource::Copies));
                tried.nodes.extend(steps.iter().cloned());
            }
            if let Some(next) = self.keep_helpful(&plan, picks)? {
                // Nodes that were of no use before these steps may be now.
                tried.sources.retain(|(_, source)| *source != NodeSource::Copies);
                tried.nodes.clear();
                plan = next;
            }
        }
        self.was_cut_short |= !plan.works();
        Ok(plan)
    }

    /// Extends the plan with those of the picks that lower the weight of their causes and leave nothing stuck.
    fn keep_helpful(&mut self, plan: &Plan<A>, mut picks: Picks) -> Result<Option<Plan<A>>, Halt> {
        // A request is cut once or not at all, so that cuts do not add up to more than half.
        let is_cut = |step: &Step| matches!(step.edit.change, Change::LowerRequests { .. });
        picks.retain(|(_, steps)| !is_cut(&steps[0]) || !plan.steps.iter().any(|it| it.overlaps(&steps[0])));
        while !picks.is_empty() {
            let Some(tried) = self.extend(plan, &picks)? else { break };
            let (Trial { observations, stuck, .. }, before) = (&*tried.trial, picks.len());
            let is_stuck = |step: &Step| step.workload.as_ref().is_some_and(|it| stuck.contains(it));
            picks.retain(|(id, steps)| {
                let bound = if is_cut(&steps[0]) { 1 } else { plan.trial.observations.weight(id) };
                observations.weight(id) < bound && !steps.iter().any(is_stuck)
            });
            if tried.works() || (picks.len() == before && stuck.is_empty()) {
                return Ok(Some(tried));
            } else if picks.len() == before {
                // One workload's new pods have pushed out another's.
                let Some(suspect) = picks.iter().rposition(|(_, steps)| steps[0].workload.is_some()) else { break };
                picks.remove(suspect);
            }
        }
        Ok(None)
    }

    /// A new template or replica may itself need room. That comes from a rollout with no surge, or else from new nodes.
    fn extend(&mut self, plan: &Plan<A>, picks: &Picks) -> Result<Option<Plan<A>>, Halt> {
        let steps = edit::extended(&plan.steps, picks.iter().flat_map(|(_, steps)| steps));
        let Some(mut tried) = self.simulate(steps)? else { return Ok(None) };
        let strategies = no_surge_where_stuck(&tried);
        tried = self.unstick(tried, &strategies)?;
        let (nodes, _) = self.context.add_nodes(
            &tried.trial.stuck_causes.iter().collect_vec(),
            NodeSource::Copies,
            &[],
            self.limit,
        )?;
        self.unstick(tried, &nodes).map(Some)
    }

    fn unstick(&mut self, plan: Plan<A>, more: &[Step]) -> Result<Plan<A>, Halt> {
        // A strategy must be in place before the template that it is to roll out.
        let other = self.simulate(edit::extended(more, &plan.steps))?;
        Ok(other.filter(|other| other.trial.stuck.len() < plan.trial.stuck.len()).unwrap_or(plan))
    }

    /// The next proposal for each cause that has one left.
    fn pick(&mut self, trial: &Trial<A>, rank: &Rank<'_>, tried: &mut Tried) -> Result<Picks, Halt> {
        let (mut picks, mut open) = (Picks::new(), trial.observations.causes.iter().collect_vec());
        while !open.is_empty() {
            let mut need_nodes: Vec<(NodeSource, &CauseId, &Cause)> = Vec::new();
            for (id, cause) in open.drain(..) {
                let proposals = self.context.propose(cause, &trial.observations, &trial.cluster);
                self.proposed.extend(proposals.iter().cloned());
                let ranked =
                    proposals.into_iter().filter_map(|it| Some((rank(&it)?, it))).sorted_by_key(|(rank, _)| *rank);
                let next = ranked.map(|(_, it)| it).find(|proposal| match proposal {
                    Proposal::Step(step) => tried.edits.insert((id.clone(), step.edit.clone())),
                    Proposal::Nodes(source) => tried.sources.insert((id.clone(), *source)),
                });
                match next {
                    Some(Proposal::Step(step)) => picks.push((id.clone(), vec![*step])),
                    Some(Proposal::Nodes(source)) => need_nodes.push((source, id, cause)),
                    None => {}
                }
            }
            while let Some(&(source, _, first)) = need_nodes.first() {
                let together =
                    need_nodes.extract_if(.., |it| (it.0, it.2.scene_id()) == (source, first.scene_id())).collect_vec();
                if self.context.progress.spent() > self.limit {
                    continue;
                }
                let causes = together.iter().map(|(_, _, cause)| *cause).collect_vec();
                let (nodes, helped) = self.context.add_nodes(&causes, source, &tried.nodes, self.limit)?;
                for (_, id, cause) in together {
                    match helped.contains(&cause.workload) {
                        true => picks.push((id.clone(), nodes.clone())),
                        false => open.push((id, cause)),
                    }
                }
            }
        }
        Ok(picks)
    }

    /// Drops each step, and each node, without which it still works.
    fn trim(&mut self, mut plan: Plan<A>) -> Result<Plan<A>, Halt> {
        let mut position = 0;
        while position < plan.steps.len() {
            let mut steps = plan.steps.clone();
            match &mut steps[position].edit.change {
                Change::AddNodes(nodes) if nodes.count > 1 => nodes.count -= 1,
                _ => drop(steps.remove(position)),
            }
            match if steps.is_empty() { None } else { self.simulate(steps)?.filter(Plan::works) } {
                Some(smaller) => plan = smaller,
                None => position += 1,
            }
        }
        Ok(plan)
    }
}

fn edits(steps: &[Step]) -> HashSet<Edit> {
    steps.iter().map(|step| step.edit.clone()).collect()
}

fn no_surge_where_stuck<A>(Plan { steps, trial }: &Plan<A>) -> Vec<Step> {
    let rolling = || steps.iter().filter(|step| !matches!(step.edit.change, Change::Scale { .. }));
    let is_rolled = |key: &&Owner| rolling().any(|step| step.workload.as_ref() == Some(*key));
    let no_surge = |key: &Owner| {
        let step = pod_spec::no_surge(trial.cluster.workloads.get(key)?)?;
        Some(Step { workload: None, ..step.on_workload(key, Kind::of_workload(&key.kind)?, Place::Cluster) })
    };
    trial.stuck.iter().filter(is_rolled).filter_map(no_surge).collect()
}
