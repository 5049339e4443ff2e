//! Runs a question as often as its scenario needs: with the nodes that `auto` finds, in other orders, with remedies.

mod effects;
mod load;

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;
use serde_json::{Map, Value};
use whatif_load::convert::DEFAULT_NAMESPACE;
use whatif_load::kinds;
use whatif_model::{Cluster, Code, Impact, Kind, NodeSet, Owner, Version, Warning};
use whatif_remedy::{self as remedy, Plan, Search, Step, WORK_LIMIT};
use whatif_scheduler::{Behaviour, NEWEST, Scheduler};
use whatif_sim::Halt;
use whatif_sim::cost::Machines;
use whatif_sim::growth::Provisioner;
use whatif_sim::questions::peak::PeakReport;

use self::load::Loaded;
use crate::advice::{self, Advice, Remedy};
use crate::ask::Wanted;
use crate::base::warnings;
use crate::scenario::{
    self, AppliedObject, DEFAULT_TRIALS, OrderTrials, PeakEffect, PeakLimit, RightsizeEffect, Scenario,
};
use crate::{Answer, Ask, AutoNodes, Context, Cost, Error, ErrorKind, Options, Progress, ScenarioReport, words};

/// Answers a question of a known type. [`crate::answer`] takes any.
pub fn ask<Q: Ask>(
    cluster: &Cluster,
    options: &Options,
    question: &Q,
    progress: &Arc<Progress>,
) -> Result<Answer<Q::Report>, Error> {
    progress.check()?;
    question.validate()?;
    options.scenario.validate()?;
    let version = options.kube_version.unwrap_or_else(|| version_of(cluster));
    let (prepared, scheduler) =
        (prepare(cluster, options, version)?, &Scheduler::new(options.scheduler_config.clone(), version));
    let Options { scenario, context_namespace, .. } = options;
    let namespace = scenario.namespace.as_deref().or(context_namespace.as_deref()).unwrap_or(DEFAULT_NAMESPACE);
    let manifest = question.brings().filter(|_| !scenario.with.is_empty() || question.has_remedies(&prepared));
    let objects = manifest.map(|manifest| manifest.objects(namespace)).transpose()?;
    let in_manifest = &objects.iter().flatten().map(|object| object.workload()).collect();
    let runner = Runner { cluster: &prepared, original: cluster, scheduler, options, progress, namespace, in_manifest };
    let (answer, mut raised) = runner.answer(question)?;
    raised.extend(options.warnings.iter().cloned());
    let accepted = &[options.accepted.clone(), scenario.accepted()?].concat();
    let weighing = warnings::Weighing { strict: options.strict, accepted, is_description: question.is_description() };
    Ok(answer.weighed(warnings::word(raised, &prepared.provenance), weighing))
}

/// No kubelet may be newer than its server, so the newest of them is the best guess.
fn version_of(cluster: &Cluster) -> Version {
    cluster.provenance.server_version.or(cluster.nodes.newest_kubelet()).unwrap_or(NEWEST)
}

fn prepare(cluster: &Cluster, options: &Options, version: Version) -> Result<Cluster, Error> {
    let mut fork = cluster.clone();
    let Behaviour { has_in_place_resize, has_pod_level_resize, .. } = Behaviour::of(version);
    let counts =
        |(part, _): &(whatif_model::Sym, _)| if part.is_empty() { has_pod_level_resize } else { has_in_place_resize };
    if !has_pod_level_resize {
        cluster.pods.resizing().for_each(|pod| fork.edit_pod(pod, |pod| pod.rare_mut().resizing.retain(counts)));
    }
    let provenance = Arc::make_mut(&mut fork.provenance);
    provenance.server_version = Some(version);
    if options.assume_complete {
        // A kind that the server refused to list is not absent, but hidden.
        provenance.known.extend(kinds::all().iter().filter(|kind| !provenance.forbidden.contains(kind)));
    }
    options.scenario.state(&mut fork)?;
    crate::input::operators::state(&options.operators, &mut fork)?;
    Ok(fork)
}

struct Runner<'a> {
    /// With the options applied, and before the scenario.
    cluster: &'a Cluster,
    original: &'a Cluster,
    scheduler: &'a Scheduler,
    options: &'a Options,
    progress: &'a Arc<Progress>,
    namespace: &'a str,
    /// The objects of the question's own manifest.
    in_manifest: &'a BTreeSet<Owner>,
}

/// What is kept of each run, beside what the search for remedies reads.
struct Summary {
    headline: String,
    warnings: Vec<Warning>,
    edits: Vec<(Owner, AppliedObject)>,
    risks: Vec<crate::RiskFinding>,
    /// It ran the control plane, so the order of events may matter.
    is_simulated: bool,
    /// What the scenario and the question add to the cluster.
    machines: Machines,
    /// The nodes of the cluster, and those that the scenario names.
    nodes: NodeSet,
    rightsize: Option<RightsizeEffect>,
    peak: Option<PeakEffect>,
    /// The way to the peak, unless the question took that itself.
    raised: Option<PeakReport>,
}

type Trial = remedy::Trial<Summary>;

impl Runner<'_> {
    /// The answer, and its warnings as they were raised.
    fn answer<Q: Ask>(&self, question: &Q) -> Result<(Answer<Q::Report>, Vec<Warning>), Error> {
        let (mut scenario, mut added) = (self.options.scenario.without_auto(), ScenarioReport::default());
        if scenario.uncounted().next().is_some() {
            let (count, found) = self.fewest_of_a_kind(question, &scenario)?;
            (scenario, added.auto_nodes) = (scenario.with_count(count), Some(found));
        }
        let (mut report, mut trial) = self.run(question, &scenario, Wanted::Answer)?;
        let Self { cluster, scheduler, progress, in_manifest, .. } = *self;
        let parameters = question.parameters();
        let lost_zones = trial.observations.lost_zones.clone();
        let context = remedy::Context { cluster, scheduler, progress, in_manifest, parameters, lost_zones };

        if self.options.scenario.is_auto() {
            let (was_ok, is_searchable) = (trial.ok, trial.observations.is_searchable);
            let before = trial.answer.machines.clone();
            let ask = |steps: &[Step]| answered(self.rerun(question, &scenario, steps, None));
            let plan = Search::new(&context, Rc::new(trial), &ask).fewest_nodes()?;
            let given = scenario.add_nodes.len();
            (_, scenario) = Remedy::new(&plan.steps, &Map::new(), &scenario, &[]);
            let cost = Cost::of(cluster, &(plan.trial.answer.machines.clone() - before));
            let text = advice::auto_text(&plan, was_ok, is_searchable, &cost);
            added.auto_nodes = Some(AutoNodes { add_nodes: scenario.add_nodes[given..].to_vec(), text });
            (report, trial) = self.run(question, &scenario, Wanted::Answer)?;
        }
        let (ok, headline, mut warnings) = (trial.ok, trial.answer.headline.clone(), trial.answer.warnings.clone());
        added.hypothetical_nodes =
            scenario::hypothetical_nodes(&trial.cluster, &trial.answer.nodes, &trial.observations.placements);
        added.edits = trial.answer.edits.iter().map(|(_, edit)| edit.clone()).collect();

        added.risks.clone_from(&trial.answer.risks);
        added.rightsize.clone_from(&trial.answer.rightsize);
        added.peak.clone_from(&trial.answer.peak);
        if let Some(peak) = added.peak.as_mut().filter(|it| !ok && it.limit.is_none()) {
            peak.limit = self.peak_limit(question, &scenario, &trial)?;
        }

        let affordable = u32::try_from(WORK_LIMIT / trial.work.max(1)).unwrap_or(u32::MAX);
        let is_doubtful = trial.observations.is_tight && scenario.seed.is_none();
        let trials = scenario.trials.unwrap_or(if is_doubtful { DEFAULT_TRIALS.min(affordable) } else { 0 });
        if trials > 0 && trial.answer.is_simulated {
            let seeded = |seed| self.run(question, &Scenario { seed: Some(seed), ..scenario.clone() }, Wanted::Verdict);
            let orders =
                scenario::try_orders(trials, ok, |seed| seeded(seed).map(|(_, it)| (it.ok, it.answer.headline)))?;
            warnings.extend(orders.warning().filter(|_| ok));
            let orders = OrderTrials { were_asked_for: scenario.trials.is_some(), ..orders };
            added.orders = Some(orders).filter(|orders| ok || orders.matters || orders.were_asked_for);
        } else if ok && is_doubtful && scenario.trials.is_none() {
            warnings.push(Warning::OrdersNotTried { is_drain: trial.observations.is_drain });
        }

        if !ok && trial.observations.is_searchable && !scenario.no_remedies {
            let (start, ask) =
                (Rc::new(trial), |steps: &[Step]| answered(self.rerun(question, &scenario, steps, None)));
            let found = Search::new(&context, start.clone(), &ask).remedies()?;
            added.advice = Some(Advice::new(&found, |plan| self.remedy(question, &scenario, plan, &start))?);
        }
        Ok((Answer { scenario: added, ..Answer::new(ok, headline, report) }, warnings))
    }

    /// The least count that gives a yes, or 0 if none does.
    fn fewest_of_a_kind<Q: Ask>(&self, question: &Q, scenario: &Scenario) -> Result<(u32, AutoNodes), Error> {
        const MOST: u32 = 512;
        let works = |count| self.run(question, &scenario.with_count(count), Wanted::Verdict).map(|(_, trial)| trial.ok);
        let (mut least, mut enough) = (0, 0);
        while !works(enough)? {
            if enough == MOST {
                let text = format!("No number of these nodes, up to {MOST}, turns it into a yes.");
                return Ok((0, AutoNodes { add_nodes: Vec::new(), text }));
            }
            (least, enough) = (enough + 1, (2 * enough).max(1));
        }
        while least < enough {
            let middle = least.midpoint(enough);
            if works(middle)? { enough = middle } else { least = middle + 1 }
        }
        let found =
            scenario.uncounted().filter(|_| enough > 0).map(|text| scenario::counted(text, enough)).collect_vec();
        let text = match enough {
            0 => "It is a yes without more nodes.".to_owned(),
            _ => format!("Adding {} turns it into a yes.", words::all_of(&found)),
        };
        Ok((enough, AutoNodes { add_nodes: found, text }))
    }

    /// For a no: the largest multiple of today's load at which it is a yes.
    fn peak_limit<Q: Ask>(&self, question: &Q, scenario: &Scenario, no: &Trial) -> Result<Option<PeakLimit>, Error> {
        let Some(raised) = no.answer.raised.as_ref().filter(|_| no.work <= 10 * WORK_LIMIT) else { return Ok(None) };
        let faults = |it: &Summary| match it.peak.as_ref().filter(|peak| !peak.effect.fits) {
            Some(peak) => peak.effect.faults(),
            None => vec![it.headline.clone()],
        };
        let (largest, first) = raised.largest((raised.peak, faults(&no.answer)), |peak| {
            let (_, trial) =
                self.run(question, &Scenario { peak: Some(peak.into()), ..scenario.clone() }, Wanted::Verdict)?;
            Ok::<_, Error>((!trial.ok).then(|| faults(&trial.answer)))
        })?;
        Ok(Some(PeakLimit::new(largest, first)))
    }

    fn run<Q: Ask>(&self, question: &Q, scenario: &Scenario, wanted: Wanted) -> Result<(Q::Report, Trial), Error> {
        let Self { cluster, original, scheduler, options, progress, namespace, in_manifest } = *self;
        let (spent, cluster) = (progress.spent(), &scenario.with_max_sizes(cluster)?);
        progress.spend(cluster.pods.len());
        let world = |fork: &Cluster| whatif_sim::simulate(fork, scheduler.clone()).watched_by(progress.clone());
        let staged = scenario::stage(cluster, || world(cluster), scenario, namespace, in_manifest)?;
        let (peak, takes_peak) = (scenario.peak()?, question.takes_peak());
        let loaded = Loaded::new(
            &staged.cluster,
            |fork| world(fork).reporting(Wanted::Answer.reporting(wanted != Wanted::Verdict)),
            scenario,
            peak.filter(|_| !takes_peak),
        )?;
        let mut context = Context {
            cluster: &loaded.cluster,
            peak: peak.filter(|_| takes_peak),
            peak_effect: None,
            before_rightsizing: loaded.rightsize.as_ref().map(|_| &staged.cluster),
            original,
            scheduler,
            options,
            progress,
            amendments: &staged.amendments,
            seed: scenario.seed,
            keeps_scenes: question.has_remedies(cluster),
            wanted,
            is_simulated: Default::default(),
            observations: Default::default(),
            risks: Vec::new(),
            new_nodes: Vec::new(),
            machines: Machines::default(),
            warnings: [&cluster.provenance.warnings[..], &staged.warnings, &loaded.warnings].concat(),
        };
        context.warn(scheduler.behaviour.warning());
        // A question about manifests alone is put to an empty cluster.
        if !context.cluster.nodes.is_empty() {
            context.depends_on(&[Kind::Pod]);
            context.warn(warnings::one_namespace(context.cluster).filter(|_| !options.assume_complete));
        }
        let Answer { mut ok, mut headline, report, .. } = question.ask(&mut context)?;
        progress.check()?;
        if let Some(refusal) = loaded.refusal().filter(|_| !question.is_description()) {
            (ok, headline) = (false, if ok { refusal } else { headline });
            context.observations.add(loaded.causes.iter().cloned());
        }
        let Context { observations, risks, warnings, is_simulated, new_nodes, machines, peak_effect, .. } = context;
        let headline = with_new_nodes(headline, &new_nodes);
        let machines = machines + Machines::added(cluster, &loaded.cluster);
        let nodes = staged.cluster.nodes.all().clone();
        let (scenario::Staged { edits, stuck, stuck_causes, .. }, Loaded { cluster, rightsize, peak, .. }) =
            (staged, loaded);
        let (raised, peak) = peak.unzip();
        let peak = peak.or(peak_effect);
        let answer = Summary {
            headline,
            warnings,
            edits,
            risks,
            machines,
            nodes,
            rightsize,
            peak,
            raised,
            is_simulated: is_simulated.load(Relaxed),
        };
        Ok((report, Trial { ok, observations, cluster, stuck, stuck_causes, work: progress.spent() - spent, answer }))
    }

    /// Runs the question with these steps taken, as a user would ask it.
    fn rerun<Q: Ask>(
        &self,
        question: &Q,
        scenario: &Scenario,
        steps: &[Step],
        seed: Option<u32>,
    ) -> Result<Trial, Error> {
        let wanted = if seed.is_some() { Wanted::Verdict } else { Wanted::Causes };
        let mut fields = fields_of(question);
        let (remedy, scenario) = Remedy::new(steps, &fields, scenario, &[]);
        let scenario = Scenario { seed: seed.or(scenario.seed), ..scenario };
        if remedy.fields.is_empty() {
            return Ok(self.run(question, &scenario, wanted)?.1);
        }
        fields.extend(remedy.fields);
        let other: Q =
            serde_json::from_value(fields.into()).map_err(|error| Error::new(ErrorKind::Invalid, error.to_string()))?;
        other.validate()?;
        Ok(self.run(&other, &scenario, wanted)?.1)
    }

    /// Words a plan, with what its run showed that the run at the `start` did not.
    fn remedy<Q: Ask>(
        &self,
        question: &Q,
        scenario: &Scenario,
        plan: &Plan<Summary>,
        start: &Trial,
    ) -> Result<Remedy, Error> {
        let Summary { headline, warnings, edits, machines, .. } = &plan.trial.answer;
        let (mut remedy, taken) = Remedy::new(&plan.steps, &fields_of(question), scenario, &self.options.kubectl_flags);
        remedy.headline.clone_from(headline);
        remedy.cost = Cost::of(self.cluster, &(machines.clone() - start.answer.machines.clone()));
        remedy.fields.insert("addNodes".to_owned(), taken.add_nodes.into());
        if taken.max_size != scenario.max_size {
            remedy.fields.insert("maxSize".to_owned(), taken.max_size.into());
        }
        remedy.fields.insert("with".to_owned(), serde_json::to_value(&taken.with).unwrap_or_default());
        let edits = edits.iter().filter(|(key, _)| plan.steps.iter().any(|step| step.workload.as_ref() == Some(key)));
        let rollouts = edits.filter_map(|(_, edit)| Some(format!("{} {}", edit.object, edit.message.as_ref()?)));
        remedy.side_effects.extend(rollouts.unique());
        let is_new = |warning: &&Warning| start.answer.warnings.iter().all(|known| known.code() != warning.code());
        let doubts = warnings.iter().filter(|it| it.impact() == Impact::Unsure && it.code() != Code::KindNotChecked);
        remedy.side_effects.extend(doubts.filter(is_new).unique_by(|it| it.code()).map(ToString::to_string));
        if plan.works() && plan.trial.observations.is_tight && start.work * u64::from(DEFAULT_TRIALS) < WORK_LIMIT / 2 {
            let run =
                |seed| self.rerun(question, scenario, &plan.steps, Some(seed)).map(|it| (it.ok, it.answer.headline));
            let orders = scenario::try_orders(DEFAULT_TRIALS, true, run)?;
            remedy.side_effects.extend(orders.warning().map(|warning| warning.to_string()));
        }
        Ok(remedy)
    }
}

fn fields_of(question: &impl Ask) -> Map<String, Value> {
    serde_json::to_value(question).and_then(serde_json::from_value).unwrap_or_default()
}

/// Steps with which the question has no answer are no remedy. Only a cancellation ends the search.
fn answered(run: Result<Trial, Error>) -> Result<Option<Trial>, Halt> {
    match run {
        Err(error) if error.kind == ErrorKind::Cancelled => Err(Halt::Cancelled),
        run => Ok(run.ok()),
    }
}

/// The sentence, and after it how many nodes would come, if that fits a headline.
fn with_new_nodes(headline: String, nodes: &[Provisioner]) -> String {
    let by = words::all_of(nodes.iter().sorted().dedup().map(|by| by.name()));
    let by = if headline.starts_with(&by) { "it" } else { &by };
    let longer = format!("{}; {by} would add {}.", headline.trim_end_matches('.'), words::count(nodes.len(), "node"));
    if nodes.is_empty() { headline } else { words::headline([longer, headline]) }
}
