//! The outcomes of pods and workloads, grouped and worded for a person.

mod operators;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use whatif_model::{Cluster, Sym, VolumeSource, WorkloadKind};
use whatif_sim::drain::Exemption;
use whatif_sim::operators::follows_node;
use whatif_sim::report::{Health, Outcome, PodResult, Report, WORTH_A_THREAD};

use super::{Why, health_of};
use crate::change::diagnosis::Diagnosis;
use crate::words::{self, agree, count, short};

/// How many names a finding's text lists.
const FEW: usize = 3;

/// One line of the answer.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub topic: Topic,
    /// The topic, as a heading.
    pub label: &'static str,
    pub severity: Severity,
    /// A pod, or a workload with how many of its pods. Empty when the finding sums up many workloads.
    pub subject: String,
    pub text: String,
    pub details: Vec<String>,
    /// The pods that it is about, as `namespace/name`.
    pub pods: Vec<String>,
    /// For pods that no node takes.
    pub diagnosis: Option<Diagnosis>,
    /// For [`Topic::Down`]: no Ready pod comes back.
    #[serde(skip)]
    pub is_lasting: bool,
    /// For [`Topic::Down`]: how long it lasts otherwise.
    #[serde(skip)]
    pub seconds: whatif_model::Seconds,
}

/// Gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Topic {
    Blocked,
    /// An upgrade kills the pod at its drain timeout.
    Forced,
    Pending,
    Refused,
    Lost,
    /// A pod is down, and nothing evicts or replaces it.
    Stuck,
    /// A new pod gets a node and never turns Ready.
    NotReady,
    /// A pod has a node already, and is still Pending.
    NotStarted,
    /// A workload has fewer pods than it wants.
    NeverCreated,
    /// A pod fits here, although the real scheduler turned it away.
    FitsHereOnly,
    Preempted,
    /// Too few members of a quorum are Ready.
    Quorum,
    /// A workload has no Ready pod for some time.
    Down,
    /// Requests fail.
    Traffic,
    /// A workload's grace period is longer than the drain timeout.
    Grace,
    /// A workload ends bunched in too few nodes or zones.
    Lopsided,
    /// Karpenter replaces nodes that have drifted.
    Replaces,
    /// An autoscaler adds nodes.
    Adds,
    /// An operator moves a primary, rolls a pod, lifts a PDB, or does without a pod. The label says which.
    Operator,
    Gated,
    LocalData,
    Waits,
    /// Workloads that have fewer Ready pods for some time.
    Dips,
    /// Pods that move more than once.
    MovesAgain,
    Moves,
    Placed,
    Removed,
    Stays,
    /// What it adds to the bill.
    Cost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    Error,
    Warning,
    Info,
    Good,
}

impl Topic {
    /// `None` for a pod that comes to no harm.
    pub(crate) fn of(result: &PodResult) -> Option<Self> {
        Some(match result.outcome {
            Outcome::Blocked => Topic::Blocked,
            Outcome::Pending => Topic::Pending,
            Outcome::Refused => Topic::Refused,
            Outcome::Lost => Topic::Lost,
            Outcome::Preempted => Topic::Preempted,
            Outcome::Gated => Topic::Gated,
            Outcome::Stays if result.problem.is_some() => Topic::Stuck,
            Outcome::Moves | Outcome::Placed if result.problem.is_some() => Topic::NotReady,
            Outcome::Moves | Outcome::Placed | Outcome::Removed | Outcome::Stays => return None,
        })
    }

    fn style(self) -> (&'static str, Severity) {
        match self {
            Self::Blocked => ("Blocked", Severity::Error),
            Self::Pending => ("Pending", Severity::Error),
            Self::Refused => ("Refused", Severity::Error),
            Self::Lost => ("Lost", Severity::Error),
            Self::Stuck => ("Stuck", Severity::Error),
            Self::Forced => ("Killed", Severity::Error),
            Self::NotReady => ("Not Ready", Severity::Error),
            Self::NotStarted => ("Not started", Severity::Warning),
            Self::NeverCreated => ("Not created", Severity::Warning),
            Self::FitsHereOnly => ("Fits here", Severity::Warning),
            Self::Preempted => ("Preempted", Severity::Warning),
            Self::Quorum => ("No quorum", Severity::Error),
            Self::Operator => ("Operator", Severity::Info),
            Self::Down => ("Down", Severity::Warning),
            Self::Traffic => ("Traffic", Severity::Warning),
            Self::Grace => ("Grace", Severity::Warning),
            Self::Lopsided => ("Skewed", Severity::Warning),
            Self::MovesAgain => ("Moves again", Severity::Info),
            Self::Replaces => ("Replaces", Severity::Info),
            Self::Adds => ("Adds", Severity::Info),
            Self::Gated => ("Gated", Severity::Info),
            Self::LocalData => ("Data", Severity::Info),
            Self::Waits => ("Waits", Severity::Info),
            Self::Dips => ("Fewer Ready", Severity::Info),
            Self::Moves => ("Moves", Severity::Good),
            Self::Placed => ("Placed", Severity::Good),
            Self::Removed => ("Removed", Severity::Info),
            Self::Stays => ("Stays", Severity::Info),
            Self::Cost => ("Cost", Severity::Info),
        }
    }
}

impl Finding {
    pub fn new(topic: Topic, subject: impl Into<String>, text: impl Into<String>) -> Self {
        let ((label, severity), subject, text) = (topic.style(), subject.into(), text.into());
        Self {
            topic,
            label,
            severity,
            subject,
            text,
            details: Vec::new(),
            pods: Vec::new(),
            diagnosis: None,
            is_lasting: false,
            seconds: 0,
        }
    }

    pub(crate) fn because(topic: Topic, subject: impl Into<String>, why: &Why) -> Self {
        let diagnosis = why.unschedulable.as_ref().map(|unschedulable| unschedulable.diagnosis.clone().into());
        Self { details: why.details.clone(), diagnosis, ..Self::new(topic, subject, &why.text) }
    }

    pub(crate) fn about(self, results: &[&PodResult]) -> Self {
        let names = results.par_iter().with_min_len(WORTH_A_THREAD).map(|result| result.pod.key.to_string());
        Self { pods: names.collect(), ..self }
    }
}

/// `whys` has an entry for each of the report's pods.
pub(super) fn find(start: &Cluster, report: &Report, whys: &[Option<Box<Why>>]) -> Vec<Finding> {
    let finder = Finder { start, report };
    let mut findings = finder.problems(whys);
    findings.extend(report.workloads.iter().sorted_by_key(|health| health.ready > 0).filter_map(down));
    findings.extend(operators::findings(report));
    findings.extend(finder.waits().into_iter().chain(finder.placed()));
    findings.extend(
        [finder.local_data(), finder.dips(), finder.moves(), finder.removed(), finder.stays()].into_iter().flatten(),
    );
    findings.sort_by_key(|finding| finding.topic);
    findings
}

pub(super) fn loses_local_data(result: &PodResult) -> bool {
    let mut volumes = result.pod.spec.volumes.iter();
    result.leaves_at.is_some()
        && !result.pod.is_finished()
        && volumes.any(|it| matches!(it.source, VolumeSource::EmptyDir { .. }))
}

/// A DaemonSet whose pods only go and come with their nodes is never short of one where it matters.
fn follows_its_nodes(health: &Health) -> bool {
    health.workload.kind == WorkloadKind::DaemonSet && !health.is_goal && health.is_ok()
}

fn down(health: &Health) -> Option<Finding> {
    let text = match health.ready {
        // A pod that is its own workload is reported as lost.
        _ if !health.touches_zero() || health.workload.kind == WorkloadKind::Pod => return None,
        _ if follows_its_nodes(health) => return None,
        0 => "has no Ready pod, for good".to_owned(),
        _ => format!("has no Ready pod for about {}", words::duration(health.seconds_at_zero)),
    };
    Some(Finding {
        severity: if health.ready == 0 { Severity::Error } else { Severity::Warning },
        is_lasting: health.ready == 0,
        seconds: health.seconds_at_zero,
        ..Finding::new(Topic::Down, short(&health.workload), text)
    })
}

struct Finder<'a> {
    start: &'a Cluster,
    report: &'a Report,
}

impl<'a> Finder<'a> {
    fn results(&self, keep: impl Fn(&PodResult) -> bool) -> Vec<&'a PodResult> {
        self.report.pods.iter().filter(|result| keep(result)).collect()
    }

    /// For pods of one workload. A made-up name would tell nobody anything, so a new pod goes by its workload.
    fn subject(&self, results: &[&PodResult]) -> String {
        let keeps_its_name = |result: &PodResult| {
            let is_replaced =
                result.from.is_some() && matches!(result.outcome, Outcome::Pending | Outcome::Refused | Outcome::Gated);
            result.workload.kind == WorkloadKind::StatefulSet
                || (!is_replaced && self.start.pods.id(&result.pod.key).is_some())
        };
        match results {
            [only] if keeps_its_name(only) => only.pod.key.to_string(),
            _ => {
                let total =
                    health_of(self.report, results[0]).map_or(0, |health| health.desired as usize).max(results.len());
                format!(
                    "{} ({} of {})",
                    short(&results[0].workload),
                    words::thousands(results.len()),
                    words::thousands(total)
                )
            }
        }
    }

    fn problems(&self, whys: &[Option<Box<Why>>]) -> Vec<Finding> {
        let mut groups: BTreeMap<_, (&Why, Vec<&PodResult>)> = BTreeMap::new();
        for (result, why) in
            self.report.pods.iter().zip(whys).filter_map(|(result, why)| Some((result, why.as_deref()?)))
        {
            let Some(topic) = Topic::of(result) else { continue };
            groups
                .entry((topic, &result.workload, &why.text, &why.details))
                .or_insert((why, Vec::new()))
                .1
                .push(result);
        }
        let finding = |((topic, ..), (why, results)): ((Topic, _, _, _), (&Why, Vec<&PodResult>))| {
            let finding = Finding::because(topic, self.subject(&results), why).about(&results);
            let is_short =
                topic == Topic::Preempted && health_of(self.report, results[0]).is_some_and(|it| !it.is_ok());
            Finding { severity: if is_short { Severity::Error } else { finding.severity }, ..finding }
        };
        groups.into_iter().map(finding).collect()
    }

    fn waits(&self) -> Vec<Finding> {
        let results = self.results(|result| {
            let is_explained = || {
                health_of(self.report, result).is_some_and(|it| it.operations.iter().any(|it| it.pod == result.pod.key))
            };
            result.waited_for.is_some() && result.outcome != Outcome::Blocked && !is_explained()
        });
        let finding = |results: &[&PodResult]| {
            let budget = &results[0].waited_for.as_ref()?.name;
            let last = results.iter().filter_map(|result| result.leaves_at).max()?;
            let (waits, until) = (agree(results.len(), "waits its", "wait their"), words::duration(last));
            let text = format!("{waits} turn under PDB {budget}, until about {until} in");
            Some(Finding::new(Topic::Waits, self.subject(results), text).about(results))
        };
        results
            .chunk_by(|a, b| (&a.workload, &a.waited_for) == (&b.workload, &b.waited_for))
            .filter_map(finding)
            .collect()
    }

    fn placed(&self) -> Vec<Finding> {
        let finding = |results: &[&PodResult]| {
            let nodes: Vec<&Sym> = results.iter().filter_map(|result| result.to.as_ref()).collect();
            let zones: Vec<&Sym> = nodes
                .iter()
                .filter_map(|node| {
                    let new = self.report.new_nodes.iter().map(|it| &it.node);
                    self.start.nodes.named(node).or_else(|| new.into_iter().find(|it| it.name == **node))?.zone()
                })
                .collect();
            let mut finding = Finding::new(Topic::Placed, self.subject(results), format!("on {}", tally(&nodes)));
            finding
                .details
                .extend((zones.len() > 1 && !nodes.iter().all_equal()).then(|| format!("in {}", tally(&zones))));
            finding.about(results)
        };
        // A new node's own pods come with it.
        let new: BTreeSet<&Sym> = self.report.new_nodes.iter().map(|it| &it.node.name).collect();
        let is_routine = |it: &PodResult| {
            (it.pod.is_daemon() || it.pod.is_static()) && it.to.as_ref().is_some_and(|to| new.contains(to))
        };
        self.results(|result| result.outcome == Outcome::Placed && !is_routine(result))
            .chunk_by(|a, b| a.workload == b.workload)
            .map(finding)
            .collect()
    }

    fn local_data(&self) -> Option<Finding> {
        let results = self.results(loses_local_data);
        let workloads = words::some_of(results.iter().map(|result| short(&result.workload)).dedup(), FEW);
        let text = format!("{} emptyDir data: {workloads}", verb(&results, "loses its", "lose their"));
        summary(Topic::LocalData, text, &results)
    }

    fn dips(&self) -> Option<Finding> {
        let dips =
            self.report.workloads.iter().filter(|it| (1..it.ready_before.min(it.desired)).contains(&it.lowest_ready));
        let deepest = dips
            .filter(|it| !follows_its_nodes(it))
            .sorted_by_key(|health| u64::from(health.lowest_ready) * 1000 / u64::from(health.ready_before));
        let dips = deepest.enumerate().map(|(position, it)| {
            let unit = if position == 0 { " Ready" } else { "" };
            format!("{} to {} of {}{unit}", short(&it.workload), it.lowest_ready, it.desired)
        });
        Some(words::some_of(dips, FEW)).filter(|text| !text.is_empty()).map(|text| Finding::new(Topic::Dips, "", text))
    }

    fn moves(&self) -> Option<Finding> {
        let results = self.results(|result| result.outcome == Outcome::Moves);
        let nodes: Vec<&Sym> = results.iter().filter_map(|result| result.to.as_ref()).collect();
        summary(Topic::Moves, format!("{}, to {}", count(results.len(), "pod"), tally(&nodes)), &results)
    }

    fn removed(&self) -> Option<Finding> {
        let results = self
            .results(|result| result.outcome == Outcome::Removed && (!result.is_spared || follows_node(&result.pod)));
        let finished = results.iter().filter(|result| result.pod.is_finished()).count();
        let daemons = results.iter().filter(|result| result.pod.is_daemon() && !result.pod.is_finished()).count();
        let agents =
            results.iter().filter(|it| follows_node(&it.pod) && !it.pod.is_daemon() && !it.pod.is_finished()).count();
        let text = counts([
            (results.len() - finished - daemons - agents, "pod"),
            (daemons, "DaemonSet pod"),
            (agents, "per-node operator pod"),
            (finished, "finished pod"),
        ]);
        summary(Topic::Removed, text, &results)
    }

    fn stays(&self) -> Option<Finding> {
        let results = self.results(|result| result.outcome == Outcome::Stays && result.problem.is_none());
        let with = |exemption| results.iter().filter(|result| result.exemption == Some(exemption)).count();
        let (daemons, statics) = (with(Exemption::DaemonSet), with(Exemption::Static));
        let others = (results.len() - daemons - statics, if daemons + statics == 0 { "pod" } else { "other pod" });
        summary(Topic::Stays, counts([(daemons, "DaemonSet pod"), (statics, "static pod"), others]), &results)
    }
}

fn summary(topic: Topic, text: String, results: &[&PodResult]) -> Option<Finding> {
    (!results.is_empty()).then(|| Finding::new(topic, "", text).about(results))
}

fn verb(results: &[&PodResult], one: &str, many: &str) -> String {
    format!("{} {}", count(results.len(), "pod"), agree(results.len(), one, many))
}

fn counts<const N: usize>(counts: [(usize, &str); N]) -> String {
    words::all_of(counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun)))
}

/// `a (3), b (2) and 4 more`, commonest first.
fn tally(names: &[&Sym]) -> String {
    let counted = names.iter().sorted().dedup_with_count().sorted_by_key(|(times, _)| std::cmp::Reverse(*times));
    let show = |(times, name): (usize, &&Sym)| {
        if times == 1 || times == names.len() { name.to_string() } else { format!("{name} ({times})") }
    };
    words::some_of(counted.map(show), FEW)
}
