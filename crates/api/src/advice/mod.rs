//! What to change, for an answer that is no. Each remedy is found by putting the same question again with it.

mod evidence;
mod offers;
mod proposals;
mod search;
mod step;
mod templates;

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};
use whatif_model::{Cluster, Code, Impact};
use whatif_scheduler::Scheduler;
use whatif_sim::World;

pub(crate) use self::evidence::{Evidence, Snag};
use self::offers::Market;
use self::proposals::Proposal;
use self::search::{Plan, Search};
use self::step::Action;
pub(crate) use self::step::{Step, taken};
use crate::prices::Prices;
use crate::scenario::{Scenario, Staged, try_orders};
use crate::words::{self, count};
use crate::{Error, Progress};

const MAX_REMEDIES: usize = 3;
/// What may be spent beyond the answer itself, in the units of [`Progress::spend`]: about a second.
pub(crate) const WORK: u64 = 12_000_000;
/// Someone who asks how many nodes to add is willing to wait for that.
const WORK_FOR_NODES: u64 = 100 * WORK;
/// Random orders in which a remedy that leaves room tight is tried.
const TRIALS: u32 = 5;

/// What would turn the answer into a yes.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Advice {
    /// One sentence, which says so if nothing does.
    pub summary: String,
    /// Up to three, each of which is enough by itself.
    pub remedies: Vec<Remedy>,
    /// When there is none: changes that clear part of what stands in the way.
    pub closest: Option<Remedy>,
    /// How often the question was put again.
    pub simulations: usize,
    /// The search reached its bound, so there may be a remedy that it did not find.
    pub cut_short: bool,
}

/// Changes that were simulated together.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Remedy {
    pub steps: Vec<RemedyStep>,
    /// The headline of the answer with these changes.
    pub headline: String,
    /// What the simulation showed besides, such as a rollout that a change sets off.
    pub side_effects: Vec<String>,
    /// All the patches, as a file for `--with`.
    pub patch: Option<String>,
    /// The other flags with which to ask again.
    pub flags: Vec<String>,
    /// To ask again over HTTP, let these fields replace those of the request.
    pub fields: Map<String, Value>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RemedyStep {
    /// A stable name for the sort of change, such as `nodes` or `budget`.
    pub kind: &'static str,
    pub text: String,
    pub side_effect: Option<String>,
    /// A strategic merge patch, with the kind and name of its object.
    pub patch: Option<Value>,
    /// The kubectl command that makes the change, quoted for a shell.
    pub command: Option<String>,
}

/// How a question came out, whatever the question.
pub(crate) struct Outcome {
    pub ok: bool,
    pub headline: String,
    pub evidence: Evidence,
    pub staged: Staged,
    pub warnings: Vec<whatif_model::Warning>,
    /// What it took, in the units of [`Progress::spend`].
    pub work: u64,
}

/// Puts the question again with these steps taken, and perhaps a seed.
type Simulate<'a> = dyn Fn(&[Step], Option<u32>) -> Result<Outcome, Error> + 'a;

/// What a search works with.
pub(crate) struct Setting<'a> {
    /// Before the scenario.
    pub cluster: &'a Cluster,
    pub scheduler: &'a Scheduler,
    pub progress: &'a Arc<Progress>,
    pub scenario: &'a Scenario,
    pub prices: Option<Prices>,
    pub kubectl_flags: &'a [String],
    /// The question's own fields, and the titles of the objects that it brings.
    pub question: Map<String, Value>,
    pub brought: &'a BTreeSet<String>,
    pub simulate: &'a Simulate<'a>,
}

impl Setting<'_> {
    fn world(&self, cluster: &Cluster) -> World {
        self.progress.spend(cluster.pods.len());
        whatif_sim::simulate(cluster, self.scheduler.clone()).watched_by(self.progress.clone())
    }

    /// The fewest or cheapest copies of existing nodes that make it a yes, or else that get furthest; and which.
    pub fn fewest_nodes(&self, start: Rc<Outcome>) -> Result<(Vec<Step>, bool), Error> {
        let only_copies = |proposal: &Proposal| matches!(proposal, Proposal::Grow(Market::Copies)).then_some(0);
        let plan = Search::new(self, start, WORK_FOR_NODES).pursue(&only_copies)?;
        Ok((plan.steps, plan.outcome.ok))
    }

    pub fn advise(&self, start: Rc<Outcome>) -> Result<Advice, Error> {
        let mut search = Search::new(self, start.clone(), WORK);
        let (mut plans, mut closest, mut used) = (Vec::<Plan>::new(), None, BTreeSet::new());
        while plans.len() < MAX_REMEDIES {
            let plan = search.pursue(&|proposal| Some(used.contains(proposal.kind()).into()))?;
            let kinds = used.len();
            used.extend(plan.steps.iter().map(|step| step.kind));
            if !plan.works() {
                closest = closest.or(Some(plan).filter(|plan| !plan.steps.is_empty()));
            } else if plans.iter().all(|known| !known.name().iter().all(|step| plan.name().contains(step))) {
                plans.push(plan);
            }
            if used.len() == kinds || plans.is_empty() {
                break;
            }
        }
        for suggestion in &start.evidence.suggestions {
            if let Some(plan) = search.simulate(vec![suggestion.clone()])?.filter(Plan::works) {
                // Asking for less is always shown, in place of the last other remedy.
                let last_other = plans.iter().rposition(|plan| plan.steps[0].kind != suggestion.kind);
                if let Some(position) = last_other.filter(|_| plans.len() == MAX_REMEDIES) {
                    plans.remove(position);
                }
                plans.extend((plans.len() < MAX_REMEDIES).then_some(plan));
            }
        }
        let summary = match (plans.len(), search.was_cut_short) {
            (1, _) => "This turns it into a yes (simulated):".to_owned(),
            (2.., _) => format!("Any one of these {} turns it into a yes (simulated):", plans.len()),
            (0, true) if search.simulations() == 0 => {
                "No remedy was looked for, as the question is too large. Ask about fewer nodes.".to_owned()
            }
            (0, true) => {
                format!("No remedy was found in {}, where the search stops.", count(search.simulations(), "simulation"))
            }
            (0, false) => "No change that whatif knows of turns this into a yes.".to_owned(),
        };
        let closest = closest.filter(|_| plans.is_empty());
        Ok(Advice {
            summary,
            remedies: plans.iter().map(|plan| self.remedy(plan, &start)).collect::<Result<_, _>>()?,
            closest: closest.map(|plan| self.remedy(&plan, &start)).transpose()?,
            simulations: search.simulations(),
            cut_short: search.was_cut_short,
        })
    }

    fn remedy(&self, plan: &Plan, start: &Outcome) -> Result<Remedy, Error> {
        let (scenario, mut fields) = taken(self.scenario, &plan.steps);
        fields.insert("addNodes".to_owned(), scenario.add_nodes.into());
        fields.insert("with".to_owned(), serde_json::to_value(&scenario.with).unwrap_or_default());
        let flags = plan.steps.iter().flat_map(|step| match &step.action {
            Action::Nodes(nodes) => vec!["--add-nodes".to_owned(), nodes.argument()],
            Action::Fields { flags, .. } => flags.clone(),
            Action::Patch { .. } => Vec::new(),
        });
        let is_ours = |object: &String| {
            plan.steps.iter().any(|step| step.workload.as_ref().is_some_and(|it| it.to_string() == *object))
        };
        let edits = plan.outcome.staged.edits.iter().filter(|edit| is_ours(&edit.object));
        let rollouts = edits.filter_map(|edit| Some(format!("{} {}", edit.object, edit.message.as_ref()?)));
        let mut side_effects: Vec<String> = rollouts.unique().collect();
        // What only the remedy brings into doubt.
        let is_new =
            |warning: &&whatif_model::Warning| start.warnings.iter().all(|known| known.code() != warning.code());
        let doubts = plan
            .outcome
            .warnings
            .iter()
            .filter(|it| it.impact() == Impact::Unsure && it.code() != Code::KindNotChecked);
        side_effects.extend(doubts.filter(is_new).unique_by(|it| it.code()).map(ToString::to_string));
        if plan.works() && plan.outcome.evidence.is_tight && start.work * u64::from(TRIALS) < WORK / 4 {
            let run = |seed| (self.simulate)(&plan.steps, Some(seed)).map(|outcome| (outcome.ok, outcome.headline));
            let luck = try_orders(TRIALS, true, run)?;
            side_effects.extend(luck.matters.then(|| format!("room stays tight: {}", luck.text)));
        }
        Ok(Remedy {
            steps: plan.steps.iter().map(|step| self.word(step)).collect(),
            headline: plan.outcome.headline.clone(),
            side_effects,
            patch: step::patch_text(&plan.steps),
            flags: flags.collect(),
            fields,
        })
    }

    fn word(&self, step: &Step) -> RemedyStep {
        let (patch, arguments) = match &step.action {
            Action::Patch { document, command } => (Some(document.clone()), command.as_ref()),
            _ => (None, None),
        };
        let command = arguments.map(|it| format!("kubectl {}", words::command(it.iter().chain(self.kubectl_flags))));
        RemedyStep { kind: step.kind, text: step.text.clone(), side_effect: step.side_effect.clone(), patch, command }
    }
}
