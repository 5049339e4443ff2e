//! From a cluster and a question to an answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use whatif_load::convert::DEFAULT_NAMESPACE;
use whatif_model::{Cluster, Kind, Version};
use whatif_scheduler::{Behaviour, Config, NEWEST, Scheduler};
use whatif_sim::World;

use crate::advice::Evidence;
use crate::inquiry::Inquiry;
use crate::names::Scope;
use crate::{Error, ErrorKind, Extras, Manifest, Progress, Report, Scenario, Warning, warnings};

/// What holds for every question that is put to one cluster.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The version to behave as. By default the server's, else the nodes', else the newest that is modelled.
    pub kube_version: Option<Version>,
    /// A kind that is absent from the input really has no objects.
    pub assume_complete: bool,
    /// Refuse to say yes if something unchecked could change that.
    pub strict: bool,
    /// The namespace of the kubeconfig's context, when the cluster is live.
    pub context_namespace: Option<String>,
    pub scheduler_config: Config,
    /// The flags by which kubectl reaches the same cluster, for the commands that answers print. No credentials.
    pub kubectl_flags: Vec<String>,
    pub scenario: Scenario,
}

/// The fields that every answer has, and beside them those of its question's report.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "{R}Answer")]
pub struct Answer<R = Report> {
    /// The verdict.
    pub ok: bool,
    /// The verdict, as one sentence.
    pub headline: String,
    /// All that was assumed or not checked, with what could change a yes first.
    pub warnings: Vec<Warning>,
    #[serde(flatten)]
    pub report: R,
    #[serde(flatten)]
    pub extras: Extras,
}

impl<R> Answer<R> {
    /// Its warnings are added later, from the [`Context`].
    pub fn new(ok: bool, headline: String, report: R) -> Self {
        Self { ok, headline, warnings: Vec::new(), report, extras: Extras::default() }
    }

    pub fn map<S>(self, convert: impl FnOnce(R) -> S) -> Answer<S> {
        let Self { ok, headline, warnings, report, extras } = self;
        Answer { ok, headline, warnings, report: convert(report), extras }
    }
}

/// One sort of question. Put it with [`ask`].
pub trait Ask: Serialize + DeserializeOwned + JsonSchema {
    type Report: Serialize + JsonSchema;

    /// Finds the faults that need no cluster to find, so that a caller need not load one first.
    fn validate(&self) -> Result<(), Error> {
        Ok(())
    }

    /// The objects that it brings along. A scenario's edit to one of them is in [`Context::amendments`].
    fn brings(&self) -> Option<&Manifest> {
        None
    }

    /// False where the answer is always yes, or covers so much that keeping what remedies need would cost too much.
    fn has_remedies(&self, _cluster: &Cluster) -> bool {
        true
    }

    fn ask(&self, context: &mut Context<'_>) -> Result<Answer<Self::Report>, Error>;
}

/// All that a question works with.
pub struct Context<'a> {
    /// A fork with the options and the scenario applied.
    pub cluster: &'a Cluster,
    /// The cluster as it was read.
    pub original: &'a Cluster,
    pub scheduler: &'a Scheduler,
    pub options: &'a Options,
    pub progress: &'a Arc<Progress>,
    pub amendments: &'a [whatif_load::manifest::Manifest],
    pub(crate) seed: Option<u32>,
    pub(crate) keeps_scenes: bool,
    pub(crate) is_terse: bool,
    pub(crate) is_simulated: AtomicBool,
    pub(crate) evidence: Evidence,
    pub(crate) warnings: Vec<whatif_model::Warning>,
}

impl<'a> Context<'a> {
    /// Adds to the answer's warnings. Repeats are dropped later.
    pub fn warn(&mut self, warnings: impl IntoIterator<Item = whatif_model::Warning>) {
        self.warnings.extend(warnings);
    }

    /// Says that objects of these kinds could change the answer, which warns of those that were not seen.
    pub fn depends_on(&mut self, kinds: &[Kind]) {
        self.warnings.extend(kinds.iter().filter_map(|kind| self.cluster.provenance.gap(*kind)));
    }

    /// Where to look for the names of a question that has this `namespace`.
    pub fn scope(&self, namespace: Option<&'a str>) -> Scope<'a> {
        Scope { namespace, preferred: self.options.context_namespace.as_deref() }
    }

    /// The namespace of a new object that names none.
    pub fn default_namespace(&self, namespace: Option<&'a str>) -> &'a str {
        namespace.or(self.options.context_namespace.as_deref()).unwrap_or(DEFAULT_NAMESPACE)
    }

    /// The cluster with its control plane running, for a question to change.
    pub fn world(&self) -> World {
        self.is_simulated.store(true, Ordering::Relaxed);
        let world = whatif_sim::simulate(self.cluster, self.scheduler.clone()).watched_by(self.progress.clone());
        let world = if self.is_terse { world.terse() } else { world.keeping_scenes(self.keeps_scenes) };
        self.seed.into_iter().fold(world, |world, seed| world.seeded(seed.into()))
    }

    pub fn version(&self) -> Version {
        self.scheduler.behaviour.version
    }
}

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
        (prepare(cluster, options, version), &Scheduler::new(options.scheduler_config.clone(), version));
    let inquiry = Inquiry { cluster: &prepared, original: cluster, scheduler, options, progress, is_terse: false };
    let (mut answer, raised) = inquiry.answer(question)?;
    answer.warnings = warnings::word(raised, &prepared.provenance);
    if options.strict && answer.ok {
        refuse_if_undermined(&answer.warnings)?;
    }
    Ok(answer)
}

/// No kubelet may be newer than its server, so the newest of them is the best guess.
fn version_of(cluster: &Cluster) -> Version {
    cluster.provenance.server_version.or(cluster.nodes.newest_kubelet()).unwrap_or(NEWEST)
}

fn prepare(cluster: &Cluster, options: &Options, version: Version) -> Cluster {
    let mut fork = cluster.clone();
    if !Behaviour::of(version).has_in_place_resize {
        cluster.pods.resizing().for_each(|pod| fork.edit_pod(pod, |pod| pod.rare_mut().resizing.clear()));
    }
    let provenance = Arc::make_mut(&mut fork.provenance);
    provenance.server_version = Some(version);
    if options.assume_complete {
        // A kind that the server refused to list is not absent, but hidden.
        provenance.known.extend(Kind::ALL.iter().filter(|kind| !provenance.forbidden.contains(kind)));
    }
    fork
}

/// What makes an answer strict.
pub fn refuse_if_undermined(warnings: &[Warning]) -> Result<(), Error> {
    let undermining = warnings.iter().filter(|warning| warning.undermines_yes);
    let reasons: String = undermining.map(|warning| format!("\n  - {}", warning.message.replace('\n', " "))).collect();
    if reasons.is_empty() {
        return Ok(());
    }
    let message = format!("the answer would be yes, but it is strict and not all was checked:{reasons}");
    Err(Error::new(ErrorKind::Unchecked, message))
}
