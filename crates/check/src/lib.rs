//! Rules over workloads and the objects that select their pods, a file each. Start with [`check`].
//!
//! This crate knows nothing of output formats, paths or programs.

mod ignores;
mod options;
mod report;
mod risks;
mod rule;
mod rules;
mod scope;
mod simulation;
mod wording;

pub use ignores::{IGNORE_PREFIX, Ignore, has_expired, ignores, today};
pub use options::{ClusterShape, Options, Target};
pub use report::{Distribution, Finding, Location, NotChecked, Report, Severity};
pub use risks::RiskRule;
pub use rule::{Example, Prerequisite, Rule};
pub use rules::{RULES, no_selectors};
use whatif_load::tree::Document;
use whatif_model::{Kind, Warning};
use whatif_model::{RELEASE_KINDS, WorkloadKey, WorkloadKind};
use whatif_sim::Halt;

use crate::rule::{Check, Findings};
use crate::scope::{Scope, Source};
use crate::simulation::Simulation;

/// Checks one render: objects that are deployed together. With no documents, it checks the cluster itself.
pub fn check(documents: &[&Document], options: Options<'_>) -> Result<Report, Halt> {
    judge(documents, options, true)
}

/// Only the rules that read specs, for a caller that simulates by itself.
pub fn check_specs(documents: &[&Document], options: Options<'_>) -> Result<Report, Halt> {
    judge(documents, options, false)
}

fn judge(documents: &[&Document], options: Options<'_>, simulates: bool) -> Result<Report, Halt> {
    let scope = Scope::new(documents, options);
    let simulation = if simulates { Simulation::start(&scope)? } else { None };
    let checked = scope.sources.iter().filter(|source| source.is_checked);
    let objects = if documents.is_empty() { checked.clone().count() } else { documents.len() };
    let warnings = scope.warnings.iter().cloned().chain(checked.flat_map(unused_ignores)).collect();
    let mut report = Report { objects, workloads: scope.workloads().count(), warnings, ..Report::default() };
    report.warnings.extend(releases(&scope));
    for rule in RULES.iter().filter(|rule| simulates || matches!(rule.check, Check::Objects(_))) {
        options.progress.check()?;
        let findings = &mut Findings::new(rule, &scope, &mut report);
        match (&rule.check, scope.world().filter(|_| documents.is_empty())) {
            (Check::Objects(check), _) => check(&scope, findings),
            (Check::Simulation(check), _) => check(&scope, simulation.as_ref(), findings)?,
            (Check::LivePods(check), Some(world)) => check(&scope, world, findings)?,
            (Check::LivePods(_) | Check::Input, _) => {}
        }
    }
    if let Some(simulation) = &simulation {
        report.distributions = simulation.distributions(&scope);
        report.warnings.extend(simulation.world.warnings().filter(|_| simulation.is_real()).cloned());
    }
    report.not_checked.extend(simulation::left_out(&scope));
    if let Some(world) = scope.world() {
        let cluster = world.cluster();
        // Its pods show whether the cluster has workloads of a kind.
        let has_pods = |kind: WorkloadKind| cluster.pods.owners().any(|owner| owner.kind == kind);
        for (kind, matters) in [
            (Kind::Deployment, has_pods(WorkloadKind::ReplicaSet)),
            (Kind::StatefulSet, has_pods(WorkloadKind::StatefulSet)),
            (Kind::PodDisruptionBudget, true),
            (Kind::Service, false),
            (Kind::HorizontalPodAutoscaler, false),
        ] {
            report.warnings.extend(if matters {
                cluster.provenance.gap(kind)
            } else {
                cluster.provenance.assumed_gap(kind)
            });
        }
    }
    report.findings.sort_by(|a, b| (&a.location, &a.object).cmp(&(&b.location, &b.object)));
    Ok(report)
}

/// The manifests that stand for workloads which something else renders.
fn releases(scope: &Scope<'_>) -> Option<Warning> {
    let releases =
        scope.sources.iter().filter(|it| it.is_manifest() && RELEASE_KINDS.contains(&(it.group(), &it.kind)));
    let name = |it: &Source<'_>| {
        WorkloadKey::new(it.key.namespace.clone(), WorkloadKind::Other(it.kind.clone()), it.key.name.clone())
    };
    let objects: Vec<_> = releases.map(name).collect();
    (!objects.is_empty()).then_some(Warning::NotRendered { objects })
}

fn unused_ignores(source: &Source<'_>) -> impl Iterator<Item = Warning> {
    source.ignores.iter().filter_map(move |Ignore { rule, reason, expires }| {
        let (object, key) = (source.to_string(), format!("{IGNORE_PREFIX}{rule}"));
        match expires.clone().filter(|day| has_expired(Some(day))) {
            _ if Rule::named(rule).is_none() && !RiskRule::names().any(|name| name == rule) => {
                Some(Warning::IgnoreOfUnknownRule { object, key })
            }
            Some(day) => Some(Warning::IgnoreExpired { object, rule: rule.clone(), day }),
            None => reason.is_empty().then_some(Warning::IgnoreWithoutReason { object, key }),
        }
    })
}
