//! One question, put as often as its scenario needs: with the nodes that `auto` finds, in other orders, with remedies.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};
use whatif_load::convert::DEFAULT_NAMESPACE;
use whatif_model::{Cluster, Kind, Warning};
use whatif_scheduler::Scheduler;

use crate::advice::{self, Advice, Outcome, Setting, Step};
use crate::applied::{AppliedObject, title};
use crate::scenario::{self, HypotheticalNode, Luck, Scenario, USUAL_TRIALS};
use crate::{Answer, Ask, Context, Error, ErrorKind, Options, Progress, words};

/// The parts of an answer that its scenario and the search for remedies add. Each is left out where it does not apply.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Extras {
    /// What `addNodes: auto` found, in the form that `addNodes` takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auto_nodes: Option<AutoNodes>,
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub hypothetical_nodes: Vec<HypotheticalNode>,
    /// What became of each object of `with`.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub edits: Vec<AppliedObject>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub luck: Option<Luck>,
    /// For a no.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<Advice>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AutoNodes {
    /// The answer is for the cluster with these. If it is still no, they are the nodes that help at all.
    pub add_nodes: Vec<String>,
    /// That, as one sentence.
    pub text: String,
}

pub(crate) struct Inquiry<'a> {
    /// With the options applied, and before the scenario.
    pub cluster: &'a Cluster,
    pub original: &'a Cluster,
    pub scheduler: &'a Scheduler,
    pub options: &'a Options,
    pub progress: &'a Arc<Progress>,
    /// Only the verdict and the headline are wanted.
    pub is_terse: bool,
}

/// The question, put once.
struct Run<R> {
    report: R,
    outcome: Outcome,
    /// It ran the control plane, so the order of events may matter.
    is_simulated: bool,
}

impl Inquiry<'_> {
    /// The answer, and its warnings as they were raised.
    pub fn answer<Q: Ask>(&self, question: &Q) -> Result<(Answer<Q::Report>, Vec<Warning>), Error> {
        let (mut scenario, mut extras) = (self.options.scenario.without_auto(), Extras::default());
        let brought = question.brings().filter(|_| !scenario.with.is_empty() || question.has_remedies(self.cluster));
        let brought = brought.map(|manifest| manifest.objects(self.namespace())).transpose()?;
        let brought: BTreeSet<String> = brought.iter().flatten().map(title).collect();
        let mut run = self.run(question, &scenario, &brought)?;

        if self.options.scenario.is_auto() {
            let (was_ok, can_search) = (run.outcome.ok, run.outcome.evidence.is_given);
            let (steps, works) =
                self.search(question, &scenario, &brought, |it| it.fewest_nodes(Rc::new(run.outcome)))?;
            let given = scenario.add_nodes.len();
            scenario = advice::taken(&scenario, &steps).0;
            extras.auto_nodes = Some(AutoNodes {
                add_nodes: scenario.add_nodes[given..].to_vec(),
                text: auto_text(&steps, was_ok, works, can_search),
            });
            run = self.run(question, &scenario, &brought)?;
        }
        let Run { report, outcome, is_simulated } = run;
        let (ok, mut headline, mut warnings) = (outcome.ok, outcome.headline.clone(), outcome.warnings.clone());
        extras.hypothetical_nodes =
            outcome.staged.hypothetical_nodes(&outcome.evidence.arrivals, scenario.prices()?.as_ref());
        extras.edits.clone_from(&outcome.staged.edits);

        let affordable = u32::try_from(advice::WORK / outcome.work.max(1)).unwrap_or(u32::MAX);
        let is_doubtful = outcome.evidence.is_tight && scenario.seed.is_none();
        let trials = scenario.trials.unwrap_or(if is_doubtful { USUAL_TRIALS.min(affordable) } else { 0 });
        if trials > 0 && is_simulated {
            let terse = Inquiry { is_terse: true, ..*self };
            let seeded = |seed| terse.run(question, &Scenario { seed: Some(seed), ..scenario.clone() }, &brought);
            let luck = scenario::try_orders(trials, ok, |seed| {
                seeded(seed).map(|run| (run.outcome.ok, run.outcome.headline))
            })?;
            if let Some(warning) = luck.warning().filter(|_| ok) {
                headline += &format!(" That takes luck: {}.", luck.text);
                warnings.push(warning);
            }
            extras.luck = Some(luck).filter(|luck| ok || luck.matters || scenario.trials.is_some());
        } else if ok && is_doubtful && scenario.trials.is_none() {
            warnings.push(Warning::OrdersNotTried);
        }

        if !ok && outcome.evidence.is_given {
            let outcome = Rc::new(outcome);
            self.search(question, &scenario, &brought, |setting| {
                warnings.extend(setting.autoscaler_note(&outcome.evidence.snags.values().collect::<Vec<_>>())?);
                extras.advice = (!scenario.no_remedies).then(|| setting.advise(outcome.clone())).transpose()?;
                Ok(())
            })?;
        }
        Ok((Answer { extras, ..Answer::new(ok, headline, report) }, warnings))
    }

    fn namespace(&self) -> &str {
        let Options { scenario, context_namespace, .. } = self.options;
        scenario.namespace.as_deref().or(context_namespace.as_deref()).unwrap_or(DEFAULT_NAMESPACE)
    }

    fn run<Q: Ask>(
        &self,
        question: &Q,
        scenario: &Scenario,
        brought: &BTreeSet<String>,
    ) -> Result<Run<Q::Report>, Error> {
        let Self { cluster, original, scheduler, options, progress, is_terse } = *self;
        let spent = progress.spent();
        progress.spend(cluster.pods.len());
        let world = || whatif_sim::simulate(cluster, scheduler.clone()).watched_by(progress.clone());
        let staged = scenario::stage(cluster, world, scenario, self.namespace(), brought)?;
        let mut context = Context {
            cluster: &staged.cluster,
            original,
            scheduler,
            options,
            progress,
            amendments: &staged.amendments,
            seed: scenario.seed,
            keeps_scenes: question.has_remedies(cluster),
            is_terse,
            is_simulated: Default::default(),
            evidence: Default::default(),
            warnings: [&cluster.provenance.warnings[..], &staged.warnings].concat(),
        };
        context.warn(scheduler.behaviour.warning());
        // A question about manifests alone is put to an empty cluster.
        if !context.cluster.nodes.is_empty() {
            context.depends_on(&[Kind::Pod]);
            context.warn(crate::warnings::one_namespace(context.cluster));
        }
        let Answer { ok, headline, report, .. } = question.ask(&mut context)?;
        progress.check()?;
        let Context { evidence, warnings, is_simulated, .. } = context;
        let outcome = Outcome { ok, headline, evidence, staged, warnings, work: progress.spent() - spent };
        Ok(Run { report, outcome, is_simulated: is_simulated.load(Relaxed) })
    }

    fn search<Q: Ask, T>(
        &self,
        question: &Q,
        scenario: &Scenario,
        brought: &BTreeSet<String>,
        search: impl FnOnce(&Setting<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let own: Map<String, Value> =
            serde_json::to_value(question).and_then(serde_json::from_value).unwrap_or_default();
        let simulate = |steps: &[Step], seed: Option<u32>| {
            let (scenario, changed) = advice::taken(scenario, steps);
            let scenario = Scenario { seed: seed.or(scenario.seed), ..scenario };
            if changed.is_empty() {
                return Ok(self.run(question, &scenario, brought)?.outcome);
            }
            let fields: Map<_, _> = own.clone().into_iter().chain(changed).collect();
            let other: Q = serde_json::from_value(fields.into())
                .map_err(|error| Error::new(ErrorKind::Invalid, error.to_string()))?;
            other.validate()?;
            Ok(self.run(&other, &scenario, brought)?.outcome)
        };
        let Self { cluster, scheduler, options, progress, .. } = *self;
        let (prices, kubectl_flags) = (scenario.prices()?, &options.kubectl_flags);
        search(&Setting {
            cluster,
            scheduler,
            progress,
            scenario,
            prices,
            kubectl_flags,
            question: own.clone(),
            brought,
            simulate: &simulate,
        })
    }
}

fn auto_text(steps: &[Step], was_ok: bool, works: bool, can_search: bool) -> String {
    let cost = |step: &Step| step.side_effect.as_ref().map(|cost| format!(" ({cost})")).unwrap_or_default();
    let nodes =
        words::all_of(steps.iter().map(|step| format!("{}{}", step.text.trim_start_matches("add "), cost(step))));
    match (was_ok, works) {
        (true, _) => "No node needs to be added.".to_owned(),
        (_, true) => format!("Adding {nodes} turns it into a yes."),
        _ if !can_search => "This question does not search for nodes: give a type and a count to try.".to_owned(),
        _ if steps.is_empty() => "No copy of an existing node turns it into a yes.".to_owned(),
        _ => format!("No copies of existing nodes turn it into a yes. Adding {nodes} gets furthest."),
    }
}
