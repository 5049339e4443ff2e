//! What might clear each sort of snag, the least intrusive first. Nothing here is shown until it has been simulated.

use serde_json::{Value, json};
use whatif_model::{
    Cluster, ControllerSpec, IntOrPercent, Key, Kind, PodDisruptionBudget, Quantity, Sym, Workload, WorkloadKind,
};
use whatif_sim::admission::Cause;
use whatif_sim::drain::Block;
use whatif_sim::report::PodProblem;
use whatif_sim::{Denial, DisruptionStatus, NotStarting, NotStopping, Stall};

use super::Setting;
use super::evidence::{Evidence, Snag, Sort};
use super::offers::{Market, scene};
use super::step::Step;
use super::templates::Template;
use crate::words::count;

#[derive(Clone, Debug)]
pub(super) enum Proposal {
    Step(Box<Step>),
    /// Which nodes, and how many, is worked out for all the snags that ask.
    Grow(Market),
}

/// The same for a proposal that is made again in a later round.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ProposalId {
    Step(String),
    Grow(Market),
}

impl Proposal {
    pub fn id(&self) -> ProposalId {
        match self {
            Self::Step(step) => ProposalId::Step(step.text.clone()),
            Self::Grow(market) => ProposalId::Grow(*market),
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Step(step) => step.kind,
            Self::Grow(_) => "nodes",
        }
    }
}

pub(super) fn proposals(steps: impl IntoIterator<Item = Step>) -> Vec<Proposal> {
    steps.into_iter().map(|step| Proposal::Step(Box::new(step))).collect()
}

impl Setting<'_> {
    /// `cluster` is the one that the question started from.
    pub(super) fn propose(&self, snag: &Snag, evidence: &Evidence, cluster: &Cluster) -> Vec<Proposal> {
        let workload = scene(snag).map_or(cluster, |(_, end)| end).workloads.get(&snag.workload).map(|it| &**it);
        let template = Template::new(self, snag, workload);
        let mut all = match &snag.problem {
            PodProblem::Blocked(Block::Denied(Denial::DisruptionBudget { budget, pdb_status, pod_is_ready })) => {
                let has = |sort| evidence.snags.contains_key(&(snag.workload.clone(), sort));
                let is_symptom = *pod_is_ready
                    && pdb_status.desired < pdb_status.expected
                    && (has(Sort::Unschedulable) || has(Sort::NotCreated));
                let budget = cluster.budgets.get(budget).filter(|_| !is_symptom);
                proposals(
                    budget
                        .into_iter()
                        .flat_map(|budget| for_budget(budget, pdb_status, *pod_is_ready, workload, cluster)),
                )
            }
            PodProblem::Blocked(Block::Denied(Denial::SeveralBudgets(budgets))) => {
                proposals(budgets.iter().rev().map(|budget| {
                    let step = Step::patch(
                        "overlap",
                        (Kind::PodDisruptionBudget, budget),
                        "delete it",
                        json!({"$patch": "delete"}),
                    );
                    step.causing("pods that only this budget selects lose their protection")
                }))
            }
            PodProblem::Blocked(Block::TooSlow) => proposals(self.longer_timeout(snag)),
            PodProblem::Blocked(Block::MissingFlag(flag)) => {
                let fields = json!({"ignoreDaemonsets": null, "deleteEmptydirData": null, "force": null});
                proposals([Step::fields("flags", format!("drain with {}", flag.name()), fields, &[flag.name()])])
            }
            PodProblem::Unschedulable(Some(unschedulable)) => {
                template.for_unschedulable(&unschedulable.diagnosis, cluster)
            }
            PodProblem::NotCreated(Stall::Refused(refusal)) => proposals(
                raise_quota(&refusal.cause, snag.weight)
                    .into_iter()
                    .chain(refusal.full_quota().and_then(|_| template.no_surge())),
            ),
            PodProblem::NotCreated(Stall::WebhookDown { service, .. }) => {
                let selector = cluster.services.get(service).and_then(|it| it.selector.as_ref());
                let backend = selector.and_then(|selector| cluster.pods.matching(&service.namespace, selector).next());
                let backend = backend
                    .and_then(|member| cluster.workloads.get(&cluster.workloads.of_pod(&cluster.pods[member.pod])));
                proposals(backend.and_then(|backend| more_replicas(backend, backend.replicas() + 1, cluster)))
            }
            PodProblem::NotStarting(NotStarting::VolumeHeld { .. }) => proposals(template.recreate()),
            PodProblem::NoController if snag.pod.owner.is_none() => {
                let step =
                    Step::patch("delete", (Kind::Pod, &snag.pod.key), "delete it first", json!({"$patch": "delete"}));
                proposals([step.causing("nothing recreates it; if it is needed, give it a controller")])
            }
            PodProblem::NeverGoes(NotStopping::NodeDown) | PodProblem::Stranded(_) => {
                proposals(self.delete_dead_nodes())
            }
            _ => Vec::new(),
        };
        if snag.needs_survivor {
            all.splice(
                0..0,
                proposals(workload.filter(|it| it.replicas() == 1).and_then(|it| more_replicas(it, 2, cluster))),
            );
        }
        all
    }

    fn longer_timeout(&self, snag: &Snag) -> Option<Step> {
        let (field, flag) = [("timeout", "--timeout"), ("drainTimeout", "--drain-timeout")]
            .into_iter()
            .find(|(it, _)| self.question.contains_key(*it))?;
        let now = self.question[field].as_i64().unwrap_or(0);
        let minutes = (snag.pod.spec.grace().max(now).saturating_mul(2) / 60 + 1).min(1 << 20);
        let step = Step::fields(
            "timeout",
            format!("allow the drain {minutes} min"),
            json!({field: minutes * 60}),
            &[flag, &format!("{minutes}m")],
        );
        Some(step)
    }

    fn delete_dead_nodes(&self) -> Option<Step> {
        let text = "delete the Node objects of dead machines, as some clouds do".to_owned();
        let step = Step::fields("nodes-deleted", text, json!({"nodesDeleted": true}), &["--nodes-deleted"]);
        (self.question.get("nodesDeleted") == Some(&Value::Bool(false)))
            .then(|| step.causing("safe only once the machine is known to be off, or two pods may write to one volume"))
    }
}

fn for_budget(
    budget: &PodDisruptionBudget,
    pdb_status: &DisruptionStatus,
    pod_is_ready: bool,
    workload: Option<&Workload>,
    cluster: &Cluster,
) -> Vec<Step> {
    let patch = |kind, change: &str, spec: Value| {
        Step::patch(kind, (Kind::PodDisruptionBudget, &budget.key), change, json!({"spec": spec}))
    };
    let owned = |effect: String| match &budget.owner {
        Some(owner) => format!("{effect}; make the change in {} {}, which manages the budget", owner.kind, owner.name),
        None => effect,
    };
    let mut steps = Vec::new();
    if !pod_is_ready && !budget.always_evicts_unhealthy {
        let step = patch(
            "unhealthy",
            "set unhealthyPodEvictionPolicy: AlwaysAllow",
            json!({"unhealthyPodEvictionPolicy": "AlwaysAllow"}),
        );
        steps.push(step.causing(owned("a pod that is still starting may be evicted too".to_owned())));
    }
    let now = match (budget.min_available, budget.max_unavailable) {
        (_, Some(most)) => format!("maxUnavailable {most}"),
        (least, None) => format!("minAvailable {}", least.unwrap_or(IntOrPercent::Count(0))),
    };
    let has_scale = workload.is_some_and(|it| {
        matches!(it.key.kind, WorkloadKind::Deployment | WorkloadKind::StatefulSet | WorkloadKind::ReplicaSet)
    });
    let left = pdb_status.healthy.saturating_sub(1);
    let loosened = if has_scale && pdb_status.failure.is_none() {
        let most = pdb_status.expected.saturating_sub(left).max(1);
        patch(
            "budget",
            &format!("{now} → maxUnavailable {most}"),
            json!({"minAvailable": null, "maxUnavailable": most}),
        )
    } else {
        patch("budget", &format!("{now} → minAvailable {left}"), json!({"minAvailable": left, "maxUnavailable": null}))
    };
    steps.push(loosened.causing(owned(match left {
        0 => "a drain may then leave it with no Ready pod".to_owned(),
        _ => format!("a drain may then leave it with {}", count(left as usize, "Ready pod")),
    })));
    if let (Some(IntOrPercent::Count(least)), Some(workload)) = (budget.min_available, workload.filter(|_| has_scale)) {
        let wanted = workload.replicas().saturating_add(least.saturating_add(1).saturating_sub(pdb_status.healthy));
        // Another replica keeps a lone Deployment pod's promise, where a looser budget gives it up.
        let position =
            if left == 0 && workload.key.kind == WorkloadKind::Deployment { steps.len() - 1 } else { steps.len() };
        steps.splice(position..position, more_replicas(workload, wanted, cluster));
    }
    steps
}

fn more_replicas(workload: &Workload, replicas: u32, cluster: &Cluster) -> Option<Step> {
    let can_scale = matches!(
        workload.controller,
        ControllerSpec::Deployment { .. } | ControllerSpec::ReplicaSet { .. } | ControllerSpec::StatefulSet(_)
    );
    let kind = Kind::of_workload(&workload.key.kind).filter(|_| can_scale && replicas > workload.replicas())?;
    let key = Key::new(workload.key.namespace.clone(), workload.key.name.clone());
    let change = format!("replicas {} → {replicas}", workload.replicas());
    let step = Step::patch("replicas", (kind, &key), &change, json!({"spec": {"replicas": replicas}}));
    let autoscaler = cluster
        .autoscalers
        .in_namespace(&key.namespace)
        .find(|it| it.target == workload.key && it.min_replicas < replicas);
    let effect = match autoscaler {
        Some(autoscaler) => {
            format!("also raise minReplicas of the autoscaler {}, which would undo this", autoscaler.key.name)
        }
        None => format!("the application must be able to run {replicas} copies"),
    };
    Some(Step { workload: Some(workload.key.clone()), ..step.causing(effect) })
}

fn raise_quota(cause: &Cause, pods: usize) -> Option<Step> {
    let Cause::QuotaExceeded { quota, excesses } = cause else { return None };
    let raised: Vec<(&Sym, Quantity)> = excesses
        .iter()
        .map(|it| (&it.resource, [it.used, it.requested.times(pods as i64)].into_iter().sum()))
        .collect();
    let spell = whatif_sim::admission::spell;
    let changes = raised.iter().map(|(name, to)| format!("raise {name} to {}", spell(name, *to)));
    let hard: serde_json::Map<_, _> =
        raised.iter().map(|(name, to)| (name.to_string(), spell(name, *to).into())).collect();
    let mut step = Step::patch(
        "quota",
        (Kind::ResourceQuota, quota),
        &crate::words::all_of(changes),
        json!({"spec": {"hard": hard}}),
    );
    step.slot.extend(raised.iter().map(|(name, _)| name.as_str()));
    Some(step.causing(format!("any workload in {} may use the extra room", quota.namespace)))
}
