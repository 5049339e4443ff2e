//! The answer to `fit`.

use std::sync::Arc;

use whatif_model::{Cluster, Role, Sym, resource};
use whatif_scheduler::Scheduler;
use whatif_sim::Unplaced;
use whatif_sim::questions::fit as sim;
use whatif_sim::report::PodProblem;

use super::nodes::{NodeFit, NodeFits};
use super::subjects::Subject;
use crate::change::diagnosis::Diagnosis;
use crate::change::growth::NewNode;
use crate::questions::prelude::*;

const GATED: &str = "Scheduling is blocked due to non-empty scheduling gates";

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fit {
    /// Each pod or pod template, answered alone, in the manifest's order.
    pub pods: Vec<PodFit>,
    /// For each that fits only on a node that an autoscaler would add, that node.
    pub new_nodes: Vec<NewNode>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PodFit {
    /// `namespace/name`. The pod of a workload has the workload's name.
    pub pod: String,
    /// `namespace/Kind/name`, if the pod was made from a workload's template.
    pub workload: Option<String>,
    pub verdict: FitVerdict,
    /// The verdict, as one sentence.
    pub headline: String,
    /// kube-scheduler's whole text, or the API server's for a pod that is refused or gated. Null when it fits.
    pub message: Option<String>,
    /// Why it would never run, although the scheduler takes it.
    pub fault: Option<String>,
    /// The nodes that tie for the highest score, by name.
    pub best: Vec<Name>,
    /// Null unless the scheduler would evict pods to make room.
    pub preemption: Option<Preemption>,
    /// The effective request, after defaults and admission.
    pub requests: Vec<Request>,
    pub diagnosis: Diagnosis,
    /// Why each autoscaler adds no node for it.
    pub no_node: Vec<String>,
    /// Every node, by name. For a DaemonSet only those that should run it, and none for a pod that is refused.
    #[schemars(with = "Vec<NodeFit>")]
    pub nodes: NodeFits,
    /// How many of them it fits on, and the score of the best.
    #[serde(skip)]
    pub fitting: usize,
    #[serde(skip)]
    pub score: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Verdict")]
pub enum FitVerdict {
    /// On a node that exists, or on one that an autoscaler would add.
    Fits,
    /// It fits only if other pods are evicted.
    Preempts,
    /// No node can take it, or for a DaemonSet, not every node that should.
    Unschedulable,
    /// The API server would not create it.
    Refused,
    /// A scheduling gate holds it. The nodes are answered as if that were lifted.
    Gated,
    /// The scheduler would take it, and it would not run: its volume cannot be made, or its image is for another system.
    NeverRuns,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Preemption {
    pub node: Name,
    /// The most important first.
    pub victims: Vec<String>,
    /// The priority of each victim.
    pub priorities: Vec<i32>,
    /// How many of the victims a PDB would have protected from a drain. It does not stop the scheduler.
    pub violations: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Request {
    pub resource: Name,
    /// In millicores for `cpu`, and in bytes or whole units for the rest.
    pub amount: i64,
    /// The amount for people, such as `1200m` or `3.5Gi`.
    pub text: String,
    /// How it came about. Null when one container states it.
    pub origin: Option<String>,
}

impl PodFit {
    pub(super) fn new(cluster: Cluster, scheduler: &Arc<Scheduler>, subject: &Subject, mut fit: sim::Fit) -> Self {
        let (verdict, predicate) = judge(&fit);
        let nodes = NodeFits::new(cluster, scheduler, &mut fit);
        let fault = match &fit.fault {
            Some(PodProblem::NotStarting(why)) => Some(crate::change::not_starting(why)),
            Some(PodProblem::Unplaced(Unplaced::Provisioning(why))) => Some(why.clone()),
            _ => None,
        };
        let gated = (verdict == FitVerdict::Gated).then(|| GATED.to_owned());
        Self {
            pod: subject.name.to_string(),
            workload: subject.workload.as_ref().map(ToString::to_string),
            verdict,
            headline: words::headline(
                [&subject.title(fit.is_per_node), "The pod"].map(|title| format!("{title} {predicate}.")),
            ),
            message: fit.refusal.or(gated).or(fit.message),
            fault,
            best: fit.best.into_iter().map(Name).collect(),
            preemption: fit.preemption.map(|preempted| Preemption {
                node: Name(preempted.node),
                victims: preempted.victims.iter().map(|victim| victim.key.to_string()).collect(),
                priorities: preempted.victims.iter().map(|victim| victim.priority()).collect(),
                violations: preempted.violations,
            }),
            requests: fit.requests.iter().map(Request::from).collect(),
            diagnosis: fit.diagnosis.into(),
            no_node: fit.no_node.iter().flat_map(|why| crate::change::no_node::no_node(why)).collect(),
            nodes,
            fitting: fit.fitting,
            score: fit.score,
        }
    }
}

/// The verdict, and the part of a sentence that gives it.
fn judge(fit: &sim::Fit) -> (FitVerdict, String) {
    let (total, fitting) = (fit.asked, fit.fitting);
    let share = |nodes: usize| match (nodes, total) {
        (0, 2..) => format!("none of the {}", count(total, "node")),
        (0, _) => "no node".to_owned(),
        (_, 1) => "the only node".to_owned(),
        _ if nodes == total => format!("all {}", count(total, "node")),
        _ => format!("{} of {}", thousands(nodes), count(total, "node")),
    };
    if fit.refusal.is_some() {
        return (FitVerdict::Refused, "would be refused by the API server".to_owned());
    } else if fit.pod.is_gated() {
        let gates = words::all_of(&fit.pod.spec.scheduling_gates);
        return (FitVerdict::Gated, format!("is gated by {gates}; once that is lifted it fits on {}", share(fitting)));
    }
    match (&fit.pod.node, &fit.preemption) {
        _ if let Some(fault) = &fit.fault => {
            let why = if matches!(fault, PodProblem::Unplaced(_)) {
                "its volume cannot be made"
            } else {
                "its image is for another operating system"
            };
            (FitVerdict::NeverRuns, format!("would get a node and never run: {why}"))
        }
        _ if let Some(new) = &fit.new_node => {
            let (by, time) = (new.by.name(), words::duration(new.ready_at));
            (FitVerdict::Fits, format!("fits on a new node, which {by} would add in about {time}"))
        }
        _ if let Some(why) = fit.no_node.first() => {
            (FitVerdict::Unschedulable, format!("fits on {}, and {} would add none", share(0), why.by.name()))
        }
        _ if fit.is_per_node && total == 0 => {
            (FitVerdict::Unschedulable, "would run nowhere: no node suits its selector and tolerations".to_owned())
        }
        _ if fit.is_per_node && fitting < total => {
            (FitVerdict::Unschedulable, format!("does not fit on {} that should run it", share(total - fitting)))
        }
        _ if fit.is_per_node => (FitVerdict::Fits, format!("fits on {} that should run it", share(fitting))),
        (Some(node), _) if fitting == 0 => {
            (FitVerdict::Unschedulable, format!("does not fit on {node}, to which its nodeName binds it"))
        }
        (_, Some(sim::Preempted { node, victims, .. })) => {
            (FitVerdict::Preempts, format!("fits only by preempting {} on {node}", count(victims.len(), "pod")))
        }
        _ if fitting == 0 => (FitVerdict::Unschedulable, format!("fits on {}", share(0))),
        _ => (FitVerdict::Fits, format!("fits on {}", share(fitting))),
    }
}

impl From<&sim::Request> for Request {
    fn from(request: &sim::Request) -> Self {
        let name: &Sym = &request.resource;
        let part = |part: &sim::Part| {
            let source = match &part.source {
                sim::Source::Container(Role::Main, name) => format!("container {name}"),
                sim::Source::Container(Role::Init, name) => format!("init container {name}"),
                sim::Source::Container(Role::Sidecar, name) => format!("sidecar {name}"),
                sim::Source::Pod => "the pod-level request".to_owned(),
                sim::Source::Overhead => "overhead".to_owned(),
            };
            let amount = (request.parts.len() > 1).then(|| format!(" {}", resource::show(name, part.amount)));
            let default = part.default.as_ref().map(|source| format!(" (from {source})"));
            source + &amount.unwrap_or_default() + &default.unwrap_or_default()
        };
        let is_plain = matches!(
            request.parts[..],
            [sim::Part { source: sim::Source::Container(Role::Main, _), default: None, .. }]
        );
        let later = request
            .once_running
            .map(|amount| format!("; its running containers need {}", resource::show(name, amount)));
        Self {
            resource: name.into(),
            amount: request.amount,
            text: resource::show(name, request.amount),
            origin: (!is_plain).then(|| request.parts.iter().map(part).join(" + ") + &later.unwrap_or_default()),
        }
    }
}

impl Fit {
    pub(super) fn is_ok(&self) -> bool {
        self.pods.iter().all(|pod| pod.verdict == FitVerdict::Fits)
    }

    pub(super) fn headline(&self) -> String {
        let failing = self.pods.iter().filter(|pod| pod.verdict != FitVerdict::Fits);
        let names: Vec<&String> = failing.map(|pod| pod.workload.as_ref().unwrap_or(&pod.pod)).collect();
        match (&self.pods[..], names.len()) {
            ([only], _) => only.headline.clone(),
            (all, 0) => format!("Each of the {} fits, taken alone.", count(all.len(), "pod")),
            (all, failing) => {
                let (of, verb) = (count(all.len(), "pod"), words::agree(failing, "does", "do"));
                let lead = format!("{} of {of} {verb} not fit", thousands(failing));
                words::headline([format!("{lead}: {}.", words::some_of(names, 2)), lead + "."])
            }
        }
    }
}
