//! Why are pods Pending, and would they fit now?

use std::collections::BTreeMap;

use whatif_model::resource::{CPU, MEMORY};
use whatif_model::{Cluster, Warning};
use whatif_model::{Code, Key, Notice, Phase, Pod, PodId, Sym, WarningEvent};
use whatif_sim::questions::pending::{self as sim, PendingReport};
use whatif_sim::report::PodResult;

use crate::change::Detail;
use crate::change::{self, Change, Finding, Outcome, Topic};
use crate::questions::prelude::*;

/// How many of a pod's events its finding quotes.
const FEW_EVENTS: usize = 3;
/// How many of a workload's pods are suggested in its place.
const FEW_PODS: usize = 3;

/// Why are pods Pending, and would they fit now? Those that are not asked about still compete for room.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct PendingQuestion {
    /// Ask about this pod alone.
    pub pod: Option<String>,
    /// Ask about this namespace alone.
    pub namespace: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pending {
    #[serde(flatten)]
    pub change: Change,
    /// The pods that have no node, without the gated ones.
    pub waiting: Vec<String>,
    /// Pods that fit here although the real scheduler turned them away.
    pub fit_here_only: Vec<FitsHereOnly>,
    /// Pods that have a node and are still Pending, so that scheduling is not the cause.
    pub not_started: Vec<NotStarted>,
    /// Workloads that have fewer pods than they want.
    pub never_created: Vec<NeverCreated>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FitsHereOnly {
    pub pod: String,
    /// The real scheduler's words.
    pub message: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NotStarted {
    pub pod: String,
    pub node: String,
    /// Its first waiting container, with the reason and message.
    pub waiting: Option<String>,
    /// Its warning events, newest first.
    pub events: Vec<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NeverCreated {
    pub workload: String,
    pub missing: u32,
    /// What stops its controller in the simulation.
    pub cause: Option<String>,
    /// What the cluster itself says.
    pub reported: Option<String>,
}

impl Ask for PendingQuestion {
    type Report = Pending;

    fn ask(&self, context: &mut Context<'_>) -> Result<Answer<Pending>, Error> {
        let (cluster, scope) = (context.cluster, context.scope(self.namespace.as_deref()));
        let only = self
            .pod
            .as_ref()
            .map(|name| pod_named(context, name, scope).map_err(|it| it.in_field("pod")))
            .transpose()?;
        let namespace = scope.namespace.map(|name| names::namespace(cluster, name)).transpose();
        let namespace = namespace.map_err(|error| error.in_field("namespace"))?;
        let mut result = sim::pending_in(&mut context.world(), only, namespace.as_ref())?;
        if let Some(namespace) = &namespace {
            keep_namespace(&mut result, namespace);
        }
        let fits_here =
            |(pod, notice): &(Key, Notice)| FitsHereOnly { pod: pod.to_string(), message: notice.message.to_string() };
        let mut report = Pending {
            change: Change::new(context, &result.report),
            waiting: result.waiting.iter().map(Key::to_string).collect(),
            fit_here_only: result.fit_here_only.iter().map(fits_here).collect(),
            not_started: result.not_started.iter().map(not_started).collect(),
            never_created: result.never_created.iter().map(never_created).collect(),
        };
        report.change.add_findings(report.findings());
        quote_autoscaler(&mut report.change, cluster, &result.waiting);
        report.change.match_verdict(result.all_placed);
        if only.is_none() {
            context.warn(deferred_resizes(cluster, namespace.as_ref()));
        }
        let headline = Detail::headline(|detail| match only {
            Some(id) => report.headline_of(&cluster.pods[id], detail),
            None => report.headline(detail),
        });
        Ok(Answer::new(result.all_placed, headline, report))
    }
}

/// Adds to each line about Pending pods what a node autoscaler last said of them.
fn quote_autoscaler(change: &mut Change, cluster: &Cluster, waiting: &[Key]) {
    let events =
        cluster.events.iter().filter(|event| event.is_from_autoscaler && waiting.binary_search(&event.about).is_ok());
    let latest: BTreeMap<String, _> =
        events.sorted_by_key(|event| event.last_seen).map(|event| (event.about.to_string(), event)).collect();
    for finding in change.findings.iter_mut().filter(|finding| finding.topic == Topic::Pending) {
        let said = finding.pods.iter().find_map(|pod| latest.get(pod));
        finding.details.extend(said.map(|event| format!("the autoscaler says {}", notice(&event.notice))));
    }
}

fn deferred_resizes(cluster: &Cluster, namespace: Option<&Sym>) -> Vec<Warning> {
    let pods = cluster
        .pods
        .resizing()
        .map(|id| &cluster.pods[id])
        .filter(|pod| namespace.is_none_or(|it| it == pod.namespace()));
    let deferred =
        pods.filter(|pod| [CPU, MEMORY].iter().any(|name| pod.ungranted(name) > 0)).sorted_by_key(|pod| &pod.key);
    deferred.filter_map(|pod| Some(Warning::ResizeDeferred { pod: pod.key.clone(), node: pod.node.clone()? })).collect()
}

fn pod_named(context: &Context<'_>, name: &str, scope: names::Scope<'_>) -> Result<PodId, Error> {
    let cluster = context.cluster;
    let error = match names::pod(cluster, name, scope).or_else(|error| successor(context, name, scope).ok_or(error)) {
        Err(error) if error.kind == ErrorKind::NotFound => error,
        found => return found,
    };
    let Ok(workload) = names::workload(cluster, name, scope) else { return Err(error) };
    let pods = cluster.pods_of(&workload).into_iter().map(|id| &cluster.pods[id]);
    let pending = pods.filter(|pod| pod.is_active() && (pod.node.is_none() || pod.phase == Phase::Pending));
    let pending: Vec<String> = pending.map(|pod| pod.key.to_string()).sorted().take(FEW_PODS).collect();
    let none = if pending.is_empty() { ", and none of its pods is Pending" } else { "" };
    let message = format!(
        "{workload} is a workload{none}. Name a pod, or ask about its namespace, which also shows pods that were never created"
    );
    Err(Error::not_found(message).suggesting(pending))
}

/// A pod that stands for one which the scenario's edits have replaced: a waiting one if there is any.
fn successor(context: &Context<'_>, name: &str, scope: names::Scope<'_>) -> Option<PodId> {
    let (before, now) = (context.original, context.cluster);
    let workload = before.workloads.of_pod(&before.pods[names::pod(before, name, scope).ok()?]);
    now.pods_of(&workload).into_iter().min_by_key(|id| (now.pods[*id].node.is_some(), &now.pods[*id].key))
}

fn keep_namespace(result: &mut PendingReport, namespace: &Sym) {
    let is_victim = |result: &PodResult| result.preempted_by.as_ref().is_some_and(|by| by.namespace == *namespace);
    let report = &mut result.report;
    report.pods.retain(|result| result.pod.namespace() == namespace || is_victim(result));
    report
        .workloads
        .retain(|health| report.pods.binary_search_by(|result| result.workload.cmp(&health.workload)).is_ok());
    result.waiting.retain(|pod| pod.namespace == *namespace);
    result.fit_here_only.retain(|(pod, _)| pod.namespace == *namespace);
    result.not_started.retain(|it| it.pod.namespace() == namespace);
    result.never_created.retain(|it| it.workload.namespace == *namespace);
    let is_left = |result: &PodResult| {
        result.pod.namespace() == namespace && result.from.is_none() && result.to.is_none() && !result.pod.is_gated()
    };
    result.all_placed |= !report.pods.iter().any(is_left);
    report.warnings.retain(|warning| warning.code() != Code::PendingThere || !result.fit_here_only.is_empty());
}

fn notice(Notice { reason, message }: &Notice) -> String {
    [reason, message].iter().filter(|part| !part.is_empty()).join(": ")
}

fn not_started(it: &sim::NotStarted) -> NotStarted {
    let event = |event: &WarningEvent| match event.count {
        0 | 1 => notice(&event.notice),
        times => format!("{} ({})", notice(&event.notice), count(times as usize, "time")),
    };
    NotStarted {
        pod: it.pod.key.to_string(),
        node: it.pod.node.as_deref().unwrap_or_default().to_owned(),
        waiting: it.pod.waiting().map(|(container, why)| format!("container {container} waits with {}", notice(why))),
        events: it.events.iter().map(|it| event(it)).unique().collect(),
    }
}

fn never_created(it: &sim::NeverCreated) -> NeverCreated {
    let (workload, cause) = (it.workload.to_string(), it.stall.as_ref().map(change::stall));
    NeverCreated { workload, missing: it.missing, cause, reported: it.reported.clone() }
}

impl Pending {
    fn findings(&self) -> Vec<Finding> {
        let about = |pod: &String, finding: Finding| Finding { pods: vec![pod.clone()], ..finding };
        let fits = self.fit_here_only.iter().map(|it| {
            about(&it.pod, Finding::new(Topic::FitsHereOnly, &it.pod, format!("but the cluster says: {}", it.message)))
        });
        let not_started = self.not_started.iter().map(|it| {
            let details = it.waiting.iter().chain(it.events.iter().take(FEW_EVENTS)).cloned().collect();
            let text = format!("is on {}, so scheduling is not the cause", it.node);
            about(&it.pod, Finding { details, ..Finding::new(Topic::NotStarted, &it.pod, text) })
        });
        let never_created = self.never_created.iter().map(|it| {
            let cause = it.cause.as_deref().or(it.reported.as_deref());
            let text = format!(
                "is {} short: {}",
                count(it.missing as usize, "pod"),
                cause.unwrap_or("nothing in the input says why")
            );
            let news = it
                .reported
                .iter()
                .filter(|reported| !text.contains(*reported) && cause.is_none_or(|cause| !reported.contains(cause)));
            let details = news.map(|reported| format!("the cluster says: {reported}")).collect();
            Finding { details, ..Finding::new(Topic::NeverCreated, &it.workload, text) }
        });
        fits.chain(not_started).chain(never_created).collect()
    }

    fn headline(&self, detail: Detail) -> String {
        let asked: std::collections::BTreeSet<&String> = self.waiting.iter().collect();
        let is_left =
            |pod: &&change::PodChange| pod.outcome == Outcome::Pending && asked.contains(&pod.pod.to_string());
        let (waiting, left) = (self.waiting.len(), self.change.pods.iter().filter(is_left).count());
        let mut parts = vec![match (waiting, left) {
            (0, _) => "No pod waits for a node".to_owned(),
            (1, 0) => "The 1 waiting pod fits".to_owned(),
            (2, 0) => "Both waiting pods fit".to_owned(),
            (_, 0) => format!("All {} fit", count(waiting, "waiting pod")),
            (1, _) => "The 1 waiting pod does not fit".to_owned(),
            (2, 2) => "Neither of the 2 waiting pods fits".to_owned(),
            _ if left >= waiting => format!("None of the {} fits", count(waiting, "waiting pod")),
            _ => format!(
                "{} of {} {} not fit",
                thousands(left),
                count(waiting, "waiting pod"),
                agree(left, "does", "do")
            ),
        }];
        let others = [
            (self.change.count(Outcome::Preempted), "would be preempted", "would be preempted"),
            (self.fit_here_only.len(), "fits here but is Pending there", "fit here but are Pending there"),
            (self.not_started.len(), "has a node and has not started", "have a node and have not started"),
            (self.never_created.iter().map(|it| it.missing as usize).sum(), "was never created", "were never created"),
            (self.change.count(Outcome::Gated), "is gated", "are gated"),
        ];
        let others = others.iter().filter(|(pods, ..)| *pods > 0);
        let mut others: Vec<_> =
            others.map(|(pods, one, many)| format!("{} {}", count(*pods, "pod"), agree(*pods, one, many))).collect();
        others.truncate(if detail == Detail::Gravest { 1 } else { usize::MAX });
        others.extend(self.change.downtime(detail));
        parts.extend((!others.is_empty()).then(|| words::clauses(others)));
        parts.join("; ") + "."
    }

    fn headline_of(&self, pod: &Pod, detail: Detail) -> String {
        let name = pod.key.to_string();
        let to = self.change.pods.iter().find(|it| *it.pod == pod.key).and_then(|it| it.to.as_ref());
        let (name, harms) = (if detail == Detail::Gravest { "It" } else { &name }, self.change.harms(detail));
        match (&pod.node, to) {
            _ if pod.is_finished() => format!("{name} is not Pending: it has finished."),
            _ if pod.is_terminating() => format!("{name} is not waiting: it is being deleted."),
            (Some(node), _) if pod.phase == Phase::Pending => {
                format!("{name} is on {node} and has not started, so scheduling is not the cause.")
            }
            (Some(node), _) => format!("{name} is not Pending: it runs on {node}."),
            _ if pod.is_gated() => format!("{name} is gated, so the scheduler has not looked at it."),
            (_, Some(node)) if !harms.is_empty() => format!("{name} fits on {node}, but {harms}."),
            (_, Some(node)) if !self.fit_here_only.is_empty() => {
                format!("{name} fits on {node} here, but the real scheduler has turned it away.")
            }
            (_, Some(node)) => format!("{name} fits now, on {node}."),
            (_, None) => format!("{name} does not fit."),
        }
    }
}
