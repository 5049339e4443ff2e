//! What a question implements, and what it is given.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use whatif_load::convert::DEFAULT_NAMESPACE;
use whatif_model::{Cluster, Kind, Version};
use whatif_remedy::{Observations, Parameters};
use whatif_scheduler::{Config, Scheduler};
use whatif_sim::questions::peak::Peak;
use whatif_sim::{Reporting, World};

use crate::ignore::{IgnoredRule, KnownFinding};
use crate::names::Scope;
use crate::scenario::PeakEffect;
use crate::{Answer, Error, Manifest, Progress, Scenario};

/// What holds for every question that is put to one cluster.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The version to behave as. By default the server's, else the nodes', else the newest that is modelled.
    pub kube_version: Option<Version>,
    /// A kind that is absent from the input really has no objects.
    pub assume_complete: bool,
    /// The assumptions that are normally let pass make a yes unsure too.
    pub strict: bool,
    /// Beside those of the scenario.
    pub accepted: Vec<crate::Acceptance>,
    /// The risks that are accepted, beside those that objects' annotations accept.
    pub ignored: Vec<IgnoredRule>,
    pub baseline: Vec<KnownFinding>,
    /// Operators that the user has described.
    pub operators: Vec<crate::OwnOperator>,
    /// What the caller met while it read the question's input.
    pub warnings: Vec<whatif_model::Warning>,
    /// The namespace of the kubeconfig's context, when the cluster is live.
    pub context_namespace: Option<String>,
    pub scheduler_config: Config,
    /// The flags by which kubectl reaches the same cluster, for the commands that answers print. No credentials.
    pub kubectl_flags: Vec<String>,
    pub scenario: Scenario,
}

/// One kind of question. Run it with [`crate::ask`].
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

    /// It only describes, so no unknown makes it unsure.
    fn is_description(&self) -> bool {
        false
    }

    /// It goes to the scenario's peak itself, where other questions start from there.
    fn takes_peak(&self) -> bool {
        false
    }

    /// Those of its fields that a remedy may change.
    fn parameters(&self) -> Parameters {
        Parameters::default()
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
    /// For a question that takes the peak itself.
    pub(crate) peak: Option<Peak>,
    pub(crate) peak_effect: Option<PeakEffect>,
    /// The same fork with today's requests, if the scenario has changed them.
    pub(crate) before_rightsizing: Option<&'a Cluster>,
    pub(crate) seed: Option<u32>,
    pub(crate) keeps_scenes: bool,
    pub(crate) wanted: Wanted,
    pub(crate) is_simulated: AtomicBool,
    pub(crate) observations: Observations,
    pub(crate) risks: Vec<crate::RiskFinding>,
    /// Who adds each new node of a change, for its headline.
    pub(crate) new_nodes: Vec<whatif_sim::growth::Provisioner>,
    /// The nodes that the question adds, less those that it removes.
    pub(crate) machines: whatif_sim::cost::Machines,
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

    /// Like [`Self::depends_on`], for kinds that most clusters have none of.
    pub fn assumes_none(&mut self, kinds: &[Kind]) {
        self.warnings.extend(kinds.iter().filter_map(|kind| self.cluster.provenance.assumed_gap(*kind)));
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
        self.world_of(self.cluster)
    }

    pub(crate) fn world_of(&self, fork: &Cluster) -> World {
        let world = whatif_sim::simulate(fork, self.scheduler.clone()).watched_by(self.progress.clone());
        let world = world.reporting(self.wanted.reporting(self.keeps_scenes));
        self.seed.into_iter().fold(world, |world, seed| world.seeded(seed.into()))
    }

    pub fn version(&self) -> Version {
        self.scheduler.behaviour.version
    }
}

/// What is read of one run of a question.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    /// That, and the headline.
    Verdict,
    /// Those, and what a search for remedies needs.
    Causes,
    Answer,
}

impl Wanted {
    pub fn reporting(self, has_remedies: bool) -> Reporting {
        match self {
            Self::Answer if has_remedies => Reporting::WordsAndScenes,
            Self::Answer => Reporting::Words,
            Self::Causes if has_remedies => Reporting::Scenes,
            Self::Causes | Self::Verdict => Reporting::Verdict,
        }
    }
}
