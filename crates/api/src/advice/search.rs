//! The search for changes that turn a no into a yes.
//!
//! Each round tries one proposal for every snag at once, and keeps those that helped. A fix that uncovers another snag
//! so grows into a combination, from which the steps that are not needed are then dropped.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;
use whatif_model::{Key, Kind, Owner};

use super::evidence::{Snag, SnagId};
use super::offers::{Market, scene};
use super::proposals::{Proposal, ProposalId};
use super::step::{self, Action, Nodes, Step};
use super::{Outcome, Setting, templates};
use crate::{Error, ErrorKind};

const MAX_SIMULATIONS: usize = 80;
const MAX_ROUNDS: usize = 16;

#[derive(Clone)]
pub(super) struct Plan {
    pub steps: Vec<Step>,
    pub outcome: Rc<Outcome>,
}

impl Plan {
    /// The answer is yes, and the way there harms nothing.
    pub fn works(&self) -> bool {
        self.outcome.ok && self.outcome.staged.stuck.is_empty()
    }

    pub fn name(&self) -> Vec<&String> {
        self.steps.iter().map(|step| &step.text).sorted().collect()
    }
}

pub(super) struct Search<'a> {
    setting: &'a Setting<'a>,
    start: Plan,
    /// The value of [`crate::Progress::spent`] at which to stop.
    limit: u64,
    known: BTreeMap<Vec<String>, Option<Rc<Outcome>>>,
    /// It stopped for want of time, and not of ideas.
    pub was_cut_short: bool,
}

/// What one pursuit has learnt.
#[derive(Default)]
struct Memory {
    tried: BTreeSet<(SnagId, ProposalId)>,
    /// Sorts of node that looked right, and did not help.
    barred: BTreeSet<String>,
}

type Picks = Vec<(SnagId, Vec<Step>)>;

impl<'a> Search<'a> {
    pub fn new(setting: &'a Setting<'a>, start: Rc<Outcome>, work: u64) -> Self {
        let limit = setting.progress.spent().saturating_add(work);
        Self {
            setting,
            start: Plan { steps: Vec::new(), outcome: start },
            limit,
            known: BTreeMap::new(),
            was_cut_short: false,
        }
    }

    pub fn simulations(&self) -> usize {
        self.known.len()
    }

    fn is_spent(&mut self) -> bool {
        let is_spent =
            self.known.len() >= MAX_SIMULATIONS || self.setting.progress.spent() + self.start.outcome.work > self.limit;
        self.was_cut_short |= is_spent;
        is_spent
    }

    /// `None` if the question cannot be put with these steps, or there is no time left to put it.
    pub fn simulate(&mut self, steps: Vec<Step>) -> Result<Option<Plan>, Error> {
        let name: Vec<String> = steps.iter().map(|step| step.text.clone()).sorted().collect();
        if !self.known.contains_key(&name) && !self.is_spent() {
            let outcome = match (self.setting.simulate)(&steps, None) {
                Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
                outcome => outcome.ok().map(Rc::new),
            };
            self.known.insert(name.clone(), outcome);
        }
        Ok(self.known.get(&name).cloned().flatten().map(|outcome| Plan { steps, outcome }))
    }

    /// The plan that works, or else the one that got furthest. `rank` orders the proposals, and rules out those with none.
    pub fn pursue(&mut self, rank: &dyn Fn(&Proposal) -> Option<u8>) -> Result<Plan, Error> {
        let (mut plan, mut memory) = (self.start.clone(), Memory::default());
        for _ in 0..MAX_ROUNDS {
            if plan.works() {
                return self.trim(plan);
            }
            let picks = if self.is_spent() { Picks::new() } else { self.pick(&plan.outcome, rank, &mut memory)? };
            if picks.is_empty() {
                return Ok(plan);
            }
            let with_nodes = picks.iter().filter(|(_, steps)| matches!(steps[0].action, Action::Nodes(_)));
            for (id, steps) in with_nodes {
                memory.tried.remove(&(id.clone(), ProposalId::Grow(Market::Copies)));
                memory.barred.extend(steps.iter().map(|step| step.slot.clone()));
            }
            if let Some(next) = self.keep_helpful(&plan, picks)? {
                // Nodes that were of no use before these steps may be now.
                memory.tried.retain(|(_, proposal)| *proposal != ProposalId::Grow(Market::Copies));
                memory.barred.clear();
                plan = next;
            }
        }
        self.was_cut_short |= !plan.works();
        Ok(plan)
    }

    /// Extends the plan with those of the picks that lighten their snags and harm nothing.
    fn keep_helpful(&mut self, plan: &Plan, mut picks: Picks) -> Result<Option<Plan>, Error> {
        picks.retain(|(_, steps)| steps[0].kind != "requests" || plan.steps.iter().all(|it| it.slot != steps[0].slot));
        while !picks.is_empty() {
            let Some(tried) = self.extend(plan, &picks)? else { break };
            let (Outcome { evidence, staged, .. }, before) = (&*tried.outcome, picks.len());
            let is_stuck = |step: &Step| step.workload.as_ref().is_some_and(|it| staged.stuck.contains(it));
            picks.retain(|(id, steps)| {
                // A request is cut once or not at all, so that cuts do not add up to more than half.
                let enough = if steps[0].kind == "requests" { 1 } else { plan.outcome.evidence.weight(id) };
                evidence.weight(id) < enough && !steps.iter().any(is_stuck)
            });
            if tried.works() || (picks.len() == before && staged.stuck.is_empty()) {
                return Ok(Some(tried));
            } else if picks.len() == before {
                // One workload's new pods have pushed out another's.
                let Some(suspect) = picks.iter().rposition(|(_, steps)| steps[0].workload.is_some()) else { break };
                picks.remove(suspect);
            }
        }
        Ok(None)
    }

    /// A new template or replica may itself need room. A rollout is let to make that, or else nodes are added.
    fn extend(&mut self, plan: &Plan, picks: &Picks) -> Result<Option<Plan>, Error> {
        let steps = step::extended(&plan.steps, picks.iter().flat_map(|(_, steps)| steps));
        let Some(mut tried) = self.simulate(steps)? else { return Ok(None) };
        let strategies = no_surge_where_stuck(&tried);
        tried = self.unstick(tried, &strategies)?;
        let snags: Vec<&Snag> = tried.outcome.staged.snags.iter().collect();
        let (nodes, _) = self.setting.grow(&snags, Market::Copies, &BTreeSet::new())?;
        self.unstick(tried, &nodes.into_iter().map(Nodes::step).collect_vec()).map(Some)
    }

    fn unstick(&mut self, plan: Plan, more: &[Step]) -> Result<Plan, Error> {
        // A strategy must be in place before the template that it is to roll out.
        let other = self.simulate(step::extended(more, &plan.steps))?;
        Ok(other.filter(|other| other.outcome.staged.stuck.len() < plan.outcome.staged.stuck.len()).unwrap_or(plan))
    }

    /// The next proposal for each snag that has one left.
    fn pick(
        &self,
        outcome: &Outcome,
        rank: &dyn Fn(&Proposal) -> Option<u8>,
        memory: &mut Memory,
    ) -> Result<Picks, Error> {
        let (mut picks, mut open): (Picks, Vec<(&SnagId, &Snag)>) =
            (Vec::new(), outcome.evidence.snags.iter().collect());
        while !open.is_empty() {
            let mut wishes: Vec<(Market, &SnagId, &Snag)> = Vec::new();
            for (id, snag) in open.drain(..) {
                let proposals = self.setting.propose(snag, &outcome.evidence, &outcome.staged.cluster).into_iter();
                let mut ranked = proposals
                    .filter_map(|it| Some((rank(&it)?, it)))
                    .sorted_by_key(|(rank, _)| *rank)
                    .map(|(_, it)| it);
                match ranked.find(|proposal| memory.tried.insert((id.clone(), proposal.id()))) {
                    Some(Proposal::Step(step)) => picks.push((id.clone(), vec![*step])),
                    Some(Proposal::Grow(market)) => wishes.push((market, id, snag)),
                    None => {}
                }
            }
            let place =
                |(market, _, snag): &(Market, &SnagId, &Snag)| (*market, scene(snag).map(|(_, end)| Arc::as_ptr(end)));
            while let Some(first) = wishes.first().map(place) {
                let together: Vec<_> = wishes.extract_if(.., |wish| place(wish) == first).collect();
                if self.setting.progress.spent() > self.limit {
                    continue;
                }
                let snags: Vec<&Snag> = together.iter().map(|(_, _, snag)| *snag).collect();
                let (nodes, helped) = self.setting.grow(&snags, first.0, &memory.barred)?;
                for (_, id, snag) in together {
                    match helped.contains(&snag.workload) {
                        true => picks.push((id.clone(), nodes.iter().cloned().map(Nodes::step).collect())),
                        false => open.push((id, snag)),
                    }
                }
            }
        }
        Ok(picks)
    }

    /// Drops each step, and each node, without which it still works.
    fn trim(&mut self, mut plan: Plan) -> Result<Plan, Error> {
        let mut position = 0;
        while position < plan.steps.len() {
            let mut steps = plan.steps.clone();
            match &steps[position].action {
                Action::Nodes(nodes) if nodes.count > 1 => {
                    steps[position] = Nodes { count: nodes.count - 1, ..nodes.clone() }.step()
                }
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

fn no_surge_where_stuck(plan: &Plan) -> Vec<Step> {
    let staged = &plan.outcome.staged;
    let is_rolled =
        |key: &&Owner| plan.steps.iter().any(|step| step.kind != "replicas" && step.workload.as_ref() == Some(*key));
    let no_surge = |key: &Owner| {
        let target = (Kind::of_workload(&key.kind)?, &Key::new(key.namespace.clone(), key.name.clone()));
        let patch = |change: &str, spec| Some(Step::patch("strategy", target, change, json!({"spec": spec})));
        templates::no_surge(staged.cluster.workloads.get(key)?, patch)
    };
    staged.stuck.iter().filter(is_rolled).filter_map(no_surge).collect()
}
