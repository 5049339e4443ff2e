//! The answer of `check`.

use std::collections::HashMap;

pub use whatif_check::Severity;
use whatif_check::{Location, Report};
use whatif_model::Sym;

use super::FailOn;
use crate::questions::prelude::*;

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Check {
    /// The objects that were read, in all renders.
    pub objects: usize,
    /// The selectors of budgets and spread constraints that were held against pods, in all renders.
    pub verified: usize,
    pub not_checked: Vec<NotChecked>,
    /// Errors first, then in the order of the input.
    pub findings: Vec<CheckFinding>,
    /// Findings that an annotation, the settings or the baseline sets aside.
    pub ignored: Vec<CheckFinding>,
    /// Where each workload's replicas are, or would be. Empty with no cluster, real or imagined.
    pub distributions: Vec<ReplicaDistribution>,
    pub sources: Vec<SourceSummary>,
    pub fail_on: FailOn,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CheckFinding {
    pub rule: &'static str,
    pub severity: Severity,
    /// `namespace/Kind/name`. An object with no namespace is shown in the default one.
    pub object: String,
    /// The name of the chart, other input or cluster.
    pub source: String,
    #[serde(flatten)]
    pub place: SourcePlace,
    pub message: String,
    pub fix: String,
    /// Another place that shows the fault.
    pub related: Option<RelatedPlace>,
    /// Why it is ignored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// Lines of a file or of a render. All null for an object of a cluster.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SourcePlace {
    pub file: Option<String>,
    pub line: Option<u64>,
    pub end_line: Option<u64>,
    /// From Helm's `# Source:` comment.
    pub template: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RelatedPlace {
    /// What is there.
    pub what: String,
    #[serde(flatten)]
    pub place: SourcePlace,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NotChecked {
    pub object: String,
    pub why: String,
    pub source: String,
    #[serde(flatten)]
    pub place: SourcePlace,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ReplicaDistribution {
    pub workload: String,
    pub source: String,
    pub replicas: u32,
    /// Replicas with no node.
    pub pending: u32,
    /// The nodes that have any, the fullest first.
    pub nodes: Vec<DomainPods>,
    /// Every zone, the fullest first.
    pub zones: Vec<DomainPods>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DomainPods {
    pub name: Name,
    pub pods: u32,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SourceSummary {
    pub name: String,
    pub renders: usize,
    pub objects: usize,
    pub verified: usize,
}

impl From<Option<Location>> for SourcePlace {
    fn from(location: Option<Location>) -> Self {
        location.map_or_else(Self::default, |Location { file, line, end_line, template }| Self {
            file: Some(file.to_string()),
            line: Some(line),
            end_line: Some(end_line),
            template,
        })
    }
}

impl Check {
    /// Adds the renders of one source. What several of them have in common is kept from the first.
    pub(super) fn add(&mut self, source: &str, renders: Vec<Report>) {
        let (objects, verified) = renders.iter().fold((0, 0), |sum, it| (sum.0 + it.objects, sum.1 + it.verified));
        self.sources.push(SourceSummary { name: source.to_owned(), renders: renders.len(), objects, verified });
        (self.objects, self.verified) = (self.objects + objects, self.verified + verified);
        let mut first_render = HashMap::new();
        for (render, outcome) in renders.into_iter().enumerate() {
            let mut is_new = |what: [&str; 3]| *first_render.entry(what.map(str::to_owned)).or_insert(render) == render;
            for it in outcome.findings.into_iter().filter(|it| is_new([it.rule, &it.object, &it.message])) {
                let list = if it.ignored.is_some() { &mut self.ignored } else { &mut self.findings };
                list.push(CheckFinding {
                    rule: it.rule,
                    severity: it.severity,
                    object: it.object,
                    source: source.to_owned(),
                    place: it.location.into(),
                    message: it.message,
                    fix: it.fix,
                    related: it.related.map(|(what, location)| RelatedPlace { what, place: Some(location).into() }),
                    reason: it.ignored,
                });
            }
            for it in outcome.not_checked.into_iter().filter(|it| is_new(["", &it.object, &it.why])) {
                let (source, place) = (source.to_owned(), it.location.into());
                self.not_checked.push(NotChecked { object: it.object, why: it.why, source, place });
            }
            for it in outcome.distributions.into_iter().filter(|it| is_new(["", &it.workload, &format!("{it:?}")])) {
                let domains = |all: Vec<(Sym, u32)>| {
                    all.into_iter().map(|(name, pods)| DomainPods { name: Name(name), pods }).collect()
                };
                self.distributions.push(ReplicaDistribution {
                    workload: it.workload,
                    source: source.to_owned(),
                    replicas: it.replicas,
                    pending: it.pending,
                    nodes: domains(it.nodes),
                    zones: domains(it.zones),
                });
            }
        }
    }

    pub(super) fn headline(&self, is_cluster: bool) -> String {
        let counts = self.findings.iter().counts_by(|finding| finding.severity);
        let found =
            [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(|severity| {
                match counts.get(&severity) {
                    None if severity == Severity::Error => Some("No errors".to_owned()),
                    number => Some(count(*number?, severity.name())),
                }
            });
        let within = match self.sources.as_slice() {
            [demo] if is_cluster && demo.name.starts_with("the ") => format!(" of {}", demo.name),
            [cluster] if is_cluster => format!(" of the cluster {}", cluster.name),
            [only] if only.renders > 1 => format!(" of {} renders", only.renders),
            [_] => String::new(),
            all => format!(" from {} sources", all.len()),
        };
        let verified = match self.verified {
            0 => "no PDB or spread selector was verified".to_owned(),
            verified => format!("{} verified", count(verified, "selector")),
        };
        let unchecked = self.not_checked.iter().map(|it| (&it.source, &it.object)).unique().count();
        let rest = [
            (unchecked, format!("{} not checked", count(unchecked, "object"))),
            (self.ignored.len(), format!("{} ignored", count(self.ignored.len(), "finding"))),
        ];
        let rest: String = rest.iter().filter(|(number, _)| *number > 0).map(|(_, text)| format!(", {text}")).collect();
        let lead = format!("{} in {}", words::all_of(found), count(self.objects, "object"));
        words::headline([
            format!("{lead}{within}; {verified}{rest}."),
            format!("{lead}; {verified}{rest}."),
            format!("{lead}{rest}."),
        ])
    }
}
