//! The answer that every question about a change gives.

mod cost;
pub mod diagnosis;
mod findings;
pub(crate) mod gate;
pub mod growth;
mod headline;
pub(crate) mod holds;
pub(crate) mod no_node;
mod problems;
pub mod replacement;
pub(crate) mod skew;
mod traffic;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use whatif_model::{Key, Owner, Seconds, Warning};
pub use whatif_sim::report::Outcome;
use whatif_sim::report::{self as sim, Health, PodResult, WORTH_A_THREAD};

pub use self::cost::ChangeCost;
pub use self::findings::{Finding, Severity, Topic};
pub use self::gate::Team;
pub(crate) use self::headline::Detail;
pub(crate) use self::problems::{Why, not_starting, stall, stop};
pub use self::traffic::{ChangeFailOn, FailingTime, TrafficEffect, WorkloadEffect};
pub(crate) use self::traffic::{Watch, object_of, symptom_word};
use crate::{Context, FullName, Name};

/// What the cluster comes to once nothing more would happen. Times are in simulated seconds from the start.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    /// The real command would return successfully. It may still leave pods Pending.
    pub completes: bool,
    /// Until the last drain ends; with no drain, until the last pod changes.
    pub seconds: Seconds,
    /// Until the last pod changes.
    pub settled_seconds: Seconds,
    /// The pods and workloads in words, gravest first. Replicas with the same outcome share one.
    pub findings: Vec<Finding>,
    /// Each workload that the change touched, by name.
    pub workloads: Vec<WorkloadChange>,
    /// By workload, then by name.
    pub pods: Vec<PodChange>,
    /// The nodes that autoscalers add, in the order in which they turn Ready.
    pub new_nodes: Vec<growth::NewNode>,
    pub cost: ChangeCost,
    /// What users would notice. For a drain, an upgrade, an outage and an apply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traffic: Option<TrafficEffect>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WorkloadChange {
    /// `namespace/Kind/name`.
    pub workload: FullName<Owner>,
    /// The operator's resource, or the Helm, Argo CD or Flux release, that it belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    pub desired: u32,
    /// Ready pods at the end, of every revision and not terminating.
    pub ready: u32,
    /// Pods that exist at the end and have no node.
    pub pending: u32,
    pub lowest_ready: u32,
    pub ready_before: u32,
    /// The time that it spent with no Ready pod before one came back.
    pub seconds_at_zero: Seconds,
    /// It ends with as many Ready pods as it had, or if it was scaled or applied, as it wants.
    pub ok: bool,
    /// Each time at which the number of Ready pods changed, with the new number.
    pub history: Vec<(Seconds, u32)>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PodChange {
    /// `namespace/name`. A new pod has a made-up name.
    pub pod: FullName<Key>,
    pub workload: FullName<Owner>,
    pub from: Option<Name>,
    /// Where it, or its replacement, ends up.
    pub to: Option<Name>,
    pub outcome: Outcome,
    /// Why. For a pod that no node takes, kube-scheduler's whole text.
    pub message: Option<String>,
    /// When it was deleted.
    pub leaves_at: Option<Seconds>,
    /// When it, or its replacement, turned Ready.
    pub ready_at: Option<Seconds>,
    /// The budget that made it wait its turn, as `namespace/name`.
    pub waited_for: Option<FullName<Key>>,
    /// It is deleted with an emptyDir volume.
    pub loses_local_data: bool,
}

impl Change {
    /// Also passes the report's warnings on to the answer.
    pub fn new(context: &mut Context<'_>, report: &sim::Report) -> Self {
        context.warn(report.warnings.iter().cloned());
        context.observations.add_report(report);
        if report.pods.iter().any(|result| result.leaves_at.is_some() && result.ready_at.is_some()) {
            context.warn([Warning::TimingAssumed]);
        }
        // Boxed, as most pods have none.
        let whys = Vec::from_iter(report.pods.iter().map(|result| Why::of(result, report).map(Box::new)));
        let new_nodes = growth::new_nodes(context, &report.new_nodes);
        context.new_nodes = new_nodes.iter().map(|it| it.by).collect();
        let pods = report.pods.par_iter().zip(&whys).with_min_len(WORTH_A_THREAD);
        let pods = pods.map(|(result, why)| pod(result, why.as_deref())).collect();
        let mut findings = findings::find(context.cluster, report, &whys);
        findings.extend(growth::findings(&new_nodes));
        context.machines = report.machines.clone();
        let cost = ChangeCost::new(context.cluster, report);
        findings.extend(cost.text.iter().map(|text| Finding::new(Topic::Cost, "", text)));
        findings.sort_by_key(|finding| finding.topic);
        Self {
            new_nodes,
            cost,
            completes: report.completes,
            seconds: report.seconds,
            settled_seconds: report.settled_seconds,
            findings,
            workloads: report.workloads.iter().map(workload).collect(),
            pods,
            traffic: None,
        }
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.pods.iter().filter(|pod| pod.outcome == outcome).count()
    }

    /// In a yes, what goes wrong had gone wrong before, as with a pod that was not Ready where it was either.
    pub(crate) fn match_verdict(&mut self, ok: bool) {
        for finding in self.findings.iter_mut().filter(|_| ok) {
            finding.severity = finding.severity.max(Severity::Warning);
        }
    }

    /// Adds findings of the question's own, each in its place.
    pub fn add_findings(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.findings.extend(findings);
        self.findings.sort_by_key(|finding| finding.topic);
    }
}

fn health_of<'r>(report: &'r sim::Report, result: &PodResult) -> Option<&'r Health> {
    report.workloads.binary_search_by(|health| health.workload.cmp(&result.workload)).ok().map(|i| &report.workloads[i])
}

fn workload(health: &Health) -> WorkloadChange {
    WorkloadChange {
        workload: health.workload.clone().into(),
        owner: health.manager.as_ref().map(ToString::to_string),
        desired: health.desired,
        ready: health.ready,
        pending: health.pending,
        lowest_ready: health.lowest_ready,
        ready_before: health.ready_before,
        seconds_at_zero: health.seconds_at_zero,
        ok: health.is_ok(),
        history: health.history.clone(),
    }
}

pub(crate) fn pod(result: &PodResult, why: Option<&Why>) -> PodChange {
    PodChange {
        pod: result.pod.key.clone().into(),
        workload: result.workload.clone().into(),
        from: result.from.as_ref().map(Name::from),
        to: result.to.as_ref().map(Name::from),
        outcome: result.outcome,
        message: why.map(|why| why.message().to_owned()),
        leaves_at: result.leaves_at,
        ready_at: result.ready_at,
        waited_for: result.waited_for.clone().map(FullName),
        loses_local_data: findings::loses_local_data(result),
    }
}
