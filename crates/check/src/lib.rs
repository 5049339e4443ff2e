//! Rules over workloads and the objects that select their pods, a file each. Start with [`check`].
//!
//! This crate knows nothing of output formats, paths or programs.

mod finding;
mod objects;
mod rule;
mod rules;
mod stage;
mod wording;

use std::sync::Arc;

pub use finding::{Finding, Location, NotChecked, Severity};
pub use objects::IGNORE_PREFIX;
pub use rule::{Example, Ground, Rule};
pub use rules::{RULES, no_selectors};
pub use stage::{Distribution, Shape};
use whatif_load::tree::Document;
use whatif_model::{Kind, Version, Warning};
use whatif_scheduler::Scheduler;
use whatif_sim::{Halt, Progress, World};

use crate::finding::Findings;
use crate::objects::Objects;
use crate::rule::Check;
use crate::stage::Stage;

/// What holds for all the renders of one run.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub target: Target<'a>,
    /// For objects that name none. Without it they may be in the namespace of any other manifest.
    pub namespace: Option<&'a str>,
    /// Where such objects go when they must be somewhere.
    pub default_namespace: &'a str,
    pub scheduler: &'a Scheduler,
    pub progress: &'a Arc<Progress>,
    /// What the user says of shutdowns.
    pub timers: &'a whatif_sim::traffic::Statements,
}

/// Where the workloads would run.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    Unknown,
    Imagined(Shape),
    Real(&'a World),
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub objects: usize,
    /// The selectors of budgets and spread constraints that were held against pods.
    pub verified: usize,
    /// In the order of the input.
    pub findings: Vec<Finding>,
    pub not_checked: Vec<NotChecked>,
    /// Empty without a cluster.
    pub distributions: Vec<Distribution>,
    pub warnings: Vec<Warning>,
}

/// All that a rule may look at.
pub(crate) struct Scope<'a> {
    pub objects: Objects<'a>,
    pub setting: Setting<'a>,
}

impl Scope<'_> {
    pub fn version(&self) -> Version {
        self.setting.scheduler.behaviour.version
    }

    pub fn world(&self) -> Option<&World> {
        if let Target::Real(world) = self.setting.target { Some(world) } else { None }
    }

    /// False if the cluster may have objects of this kind that we have not seen.
    pub fn knows(&self, kind: Kind) -> bool {
        self.world().is_none_or(|world| world.cluster().provenance.knows(kind))
    }
}

/// Judges one render: objects that are deployed together. With no documents, it judges the cluster itself.
pub fn check(documents: &[&Document], setting: Setting<'_>) -> Result<Outcome, Halt> {
    let scope = Scope { objects: Objects::gather(documents, &setting), setting };
    let stage = Stage::set(&scope)?;
    let mut outcome = Outcome { objects: scope.objects.count, ..Outcome::default() };
    outcome.warnings.clone_from(&scope.objects.warnings);
    for rule in RULES {
        setting.progress.check()?;
        let findings = &mut Findings::new(rule, &mut outcome);
        match (&rule.check, scope.world().filter(|_| documents.is_empty())) {
            (Check::Objects(check), _) => check(&scope, findings),
            (Check::Simulation(check), _) => check(&scope, stage.as_ref(), findings)?,
            (Check::LivePods(check), Some(world)) => check(&scope, world, findings),
            (Check::LivePods(_) | Check::Input, _) => {}
        }
    }
    if let Some(stage) = &stage {
        outcome.distributions = stage.distributions(&scope);
        outcome.warnings.extend(stage.world.warnings().filter(|_| stage.is_real()).cloned());
    }
    outcome.not_checked.extend(stage::left_out(&scope));
    if let Some(world) = scope.world() {
        let kinds = [
            Kind::Deployment,
            Kind::StatefulSet,
            Kind::PodDisruptionBudget,
            Kind::Service,
            Kind::HorizontalPodAutoscaler,
        ];
        outcome.warnings.extend(kinds.into_iter().filter_map(|kind| world.cluster().provenance.gap(kind)));
    }
    outcome.findings.sort_by(|a, b| (&a.location, &a.object).cmp(&(&b.location, &b.object)));
    Ok(outcome)
}
