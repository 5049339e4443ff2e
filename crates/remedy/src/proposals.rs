//! What might clear each cause, the least intrusive first. Nothing here is shown until it has been simulated.

use std::mem::{Discriminant, discriminant};

use whatif_load::vendors::karpenter::NodePool;
use whatif_model::CustomResource;
use whatif_model::{Cluster, ControllerSpec, IntOrPercent, Kind, Owner, PodDisruptionBudget, Workload, WorkloadKind};
use whatif_scheduler::Plugin;
use whatif_sim::diagnosis::Diagnosis;
use whatif_sim::drain::Block;
use whatif_sim::growth::Provisioner;
use whatif_sim::operators::{self, Fix};
use whatif_sim::report::PodProblem;
use whatif_sim::{Denial, DisruptionStatus, NotStarting, NotStopping, Stall, admission};

use crate::Context;
use crate::cause::{Category, Cause, Observations};
use crate::edit::{BudgetField, Change, Place, Risk, Step};
use crate::nodes::NodeSource;
use crate::pod_spec::SpecEdits;
use crate::safety;

#[derive(Clone, Debug)]
pub(crate) enum Proposal {
    Step(Box<Step>),
    /// Which nodes, and how many, is worked out for all such causes together.
    Nodes(NodeSource),
}

impl Proposal {
    pub fn is_same_kind(&self, other: &Step) -> bool {
        match self {
            Self::Step(step) => step.is_same_kind(other),
            Self::Nodes(_) => other.nodes().is_some(),
        }
    }

    /// The kind of change and the workload, if it edits one.
    pub fn on_workload(&self) -> Option<(Discriminant<Change>, Owner)> {
        let Self::Step(step) = self else { return None };
        Some((discriminant(&step.edit.change), step.workload.clone()?))
    }
}

fn proposals(steps: impl IntoIterator<Item = Step>) -> Vec<Proposal> {
    steps.into_iter().map(|step| Proposal::Step(Box::new(step))).collect()
}

impl Context<'_> {
    /// `cluster` is the one that the question started from.
    pub(crate) fn propose(&self, cause: &Cause, observations: &Observations, cluster: &Cluster) -> Vec<Proposal> {
        let workload = cause.scene().map_or(cluster, |(_, end)| end).workloads.get(&cause.workload).map(|it| &**it);
        let spec = SpecEdits::new(cause, workload, self.in_manifest.contains(&cause.workload));
        let mut all = match &cause.problem {
            PodProblem::Blocked(Block::Denied(Denial::DisruptionBudget { budget, pdb_status, pod_is_ready })) => {
                let has = |category| observations.causes.contains_key(&(cause.workload.clone(), category));
                let is_symptom = *pod_is_ready
                    && pdb_status.desired < pdb_status.expected
                    && (has(Category::Unschedulable) || has(Category::NotCreated));
                let budget =
                    cluster.budgets.get(budget).filter(|it| !is_symptom && safety::may_edit(it, cluster)).into_iter();
                let fixes = pdb_status.keeper.iter().flat_map(|it| &it.fixes).map(through_operator);
                let edits =
                    budget.flat_map(|budget| for_budget(budget, pdb_status, *pod_is_ready, cause, workload, cluster));
                proposals(fixes.chain(edits))
            }
            PodProblem::Blocked(Block::Denied(Denial::SeveralBudgets(budgets))) => {
                let delete = Step::new(Change::DeleteBudget).risking(Risk::PodsUnprotected);
                let editable = budgets
                    .iter()
                    .rev()
                    .filter(|it| cluster.budgets.get(it).is_some_and(|it| safety::may_edit(it, cluster)));
                proposals(editable.map(|it| delete.clone().on(Kind::PodDisruptionBudget, it, Place::Cluster)))
            }
            PodProblem::Blocked(Block::TooSlow) => proposals(self.parameters.drain_timeout.map(|timeout| {
                let minutes = (cause.pod.spec.grace().max(timeout).saturating_mul(2) / 60 + 1).min(1 << 20);
                Step::new(Change::DrainTimeout { minutes })
            })),
            PodProblem::Blocked(Block::MissingFlag(flag)) => proposals([Step::new(Change::DrainFlag(*flag))]),
            // No node of the cluster is for such a pod.
            PodProblem::Unschedulable(Some(it)) if it.no_node.iter().any(|why| why.by == Provisioner::Fargate) => {
                Vec::new()
            }
            PodProblem::Unschedulable(Some(it)) => {
                let of_pools = it.no_node.iter().flat_map(|why| crate::pools::steps(why, cluster));
                [
                    proposals(of_pools),
                    for_unschedulable(
                        &spec,
                        it.diagnose(self.scheduler),
                        operators::recreates(cluster, &cause.pod),
                        cluster,
                    ),
                ]
                .concat()
            }
            PodProblem::NotCreated(Stall::Refused(refusal)) => {
                let no_surge = refusal.full_quota().and_then(|_| spec.no_surge());
                proposals(raise_quota(&refusal.cause, cause.weight).into_iter().chain(no_surge))
            }
            PodProblem::NotCreated(Stall::WebhookDown { service, .. })
            | PodProblem::Blocked(Block::Denied(Denial::WebhookDown { service, .. })) => {
                let selector = cluster.services.get(service).and_then(|it| it.selector.as_ref());
                let backend = selector.and_then(|selector| {
                    cluster.pods.matching(&service.namespace, selector).min_by_key(|it| &cluster.pods[it.pod].key)
                });
                let backend = backend
                    .and_then(|member| cluster.workloads.get(&cluster.workloads.of_pod(&cluster.pods[member.pod])));
                proposals(backend.and_then(|backend| more_replicas(backend, backend.replicas() + 1, cluster)))
            }
            PodProblem::NotStarting(NotStarting::VolumeHeld { .. }) => proposals(spec.recreate()),
            PodProblem::NotStarting(NotStarting::WrongOs { .. }) => proposals(spec.select_os(cluster)),
            PodProblem::NoController if cause.pod.owner.is_none() && safety::may_delete(cause, cluster) => {
                let delete = Step::new(Change::DeletePod).risking(Risk::PodNotRecreated);
                proposals([delete.on(Kind::Pod, &cause.pod.key, Place::Cluster)])
            }
            PodProblem::Stranded(whatif_sim::controllers::node_lifecycle::Stranded::NoControlPlane) => Vec::new(),
            PodProblem::NeverGoes(NotStopping::NodeDown) | PodProblem::Stranded(_)
                if self.parameters.nodes_deleted == Some(false) =>
            {
                proposals([Step::new(Change::DeleteDeadNodes).risking(Risk::TwoWritersToAVolume)])
            }
            _ => Vec::new(),
        };
        let lone =
            workload.filter(|it| cause.needs_survivor && it.replicas() == 1 && !safety::guards_quorum(cause, workload));
        all.splice(0..0, proposals(lone.and_then(|it| more_replicas(it, 2, cluster))));
        all
    }
}

/// `is_operated` for an operator's pod, whose rules of placement are there to keep its data safe.
fn for_unschedulable(
    spec: &SpecEdits<'_>,
    diagnosis: &Diagnosis,
    is_operated: bool,
    cluster: &Cluster,
) -> Vec<Proposal> {
    let is_cause = |plugin: Plugin| diagnosis.groups.iter().any(|group| group.has_only(plugin));
    let hard_spread =
        || spec.spec.placement.spread.iter().filter(|it| it.required && is_cause(Plugin::PodTopologySpread));
    let mut mild = Vec::from_iter(uncordon(diagnosis, cluster));
    if spec.is_rolling_out() {
        mild.extend(
            spec.no_surge().into_iter().chain(spec.recreate().filter(|_| is_cause(Plugin::VolumeRestrictions))),
        );
    }
    mild.extend(hard_spread().filter(|rule| !rule.honors_taints).filter_map(|rule| spec.honor_taints(rule)));
    let mut intrusive = spec.lower_requests(diagnosis);
    intrusive.extend(diagnosis.groups.iter().filter_map(|group| spec.tolerate(group, cluster)).take(2));
    intrusive.extend(hard_spread().filter_map(|rule| spec.soften_spread(rule)));
    intrusive.extend(spec.soften_anti_affinity().filter(|_| is_cause(Plugin::InterPodAffinity)));
    let selectors = spec.spec.placement.node_selector.iter().filter_map(|(key, _)| spec.drop_selector(key, cluster));
    let [copies, custom] = [NodeSource::Copies, NodeSource::Custom].map(|source| vec![Proposal::Nodes(source)]);
    if spec.is_vital() || is_operated {
        return [proposals(mild), copies, custom].concat();
    }
    [proposals(mild), copies, proposals(intrusive), custom, proposals(selectors)].concat()
}

fn uncordon(diagnosis: &Diagnosis, cluster: &Cluster) -> Option<Step> {
    let groups = diagnosis.groups.iter().filter(|group| group.has_only(Plugin::NodeUnschedulable));
    let mut nodes = groups.flat_map(|group| group.nodes.iter()).filter_map(|name| cluster.nodes.named(name));
    let node = nodes.find(|node| node.unschedulable && node.is_ready() && !node.deleting)?;
    let key = whatif_model::Key::new("", node.name.clone());
    Some(Step::new(Change::Uncordon).on(Kind::Node, &key, Place::Cluster).risking(Risk::CordonedForAReason))
}

fn for_budget(
    budget: &PodDisruptionBudget,
    status: &DisruptionStatus,
    pod_is_ready: bool,
    cause: &Cause,
    workload: Option<&Workload>,
    cluster: &Cluster,
) -> Vec<Step> {
    let step =
        |change, risk| Step::new(change).on(Kind::PodDisruptionBudget, &budget.key, Place::Cluster).risking(risk);
    let mut steps = Vec::new();
    if !pod_is_ready && !budget.always_evicts_unhealthy {
        steps.push(step(Change::EvictUnhealthy, Risk::StartingPodEvicted));
    }
    let from = match (budget.min_available, budget.max_unavailable) {
        (_, Some(max)) => (BudgetField::MaxUnavailable, max),
        (min, None) => (BudgetField::MinAvailable, min.unwrap_or(IntOrPercent::Count(0))),
    };
    let scalable = workload.filter(|it| {
        matches!(it.key.kind, WorkloadKind::Deployment | WorkloadKind::StatefulSet | WorkloadKind::ReplicaSet)
    });
    let left = status.healthy.saturating_sub(1);
    let to = match scalable.is_some() && status.failure.is_none() {
        true => (BudgetField::MaxUnavailable, status.expected.saturating_sub(left).max(1)),
        false => (BudgetField::MinAvailable, left),
    };
    let loosens = to != (BudgetField::MinAvailable, 0) && safety::may_loosen(cause, workload, status, cluster);
    steps.extend(loosens.then(|| step(Change::LoosenBudget { from, to }, Risk::ReadyPodsLeft(left))));
    let scalable = scalable.filter(|_| !safety::guards_quorum(cause, workload));
    if let (Some(IntOrPercent::Count(min)), Some(workload)) = (budget.min_available, scalable) {
        let wanted = workload.replicas().saturating_add(min.saturating_add(1).saturating_sub(status.healthy));
        // For a Deployment with one pod, a second replica keeps it available and a looser budget does not.
        let position = steps.len() - usize::from(loosens && left == 0 && workload.key.kind == WorkloadKind::Deployment);
        steps.splice(position..position, more_replicas(workload, wanted, cluster));
    }
    steps
}

fn through_operator(fix: &Fix) -> Step {
    let step =
        Step::new(Change::SetField { field: fix.field, value: fix.value }).on(fix.kind, &fix.key, Place::Cluster);
    Step { risk: fix.interrupts.then_some(Risk::DownInEachDrain), ..step }
}

fn more_replicas(workload: &Workload, to: u32, cluster: &Cluster) -> Option<Step> {
    let can_scale = matches!(
        workload.controller,
        ControllerSpec::Deployment { .. } | ControllerSpec::ReplicaSet { .. } | ControllerSpec::StatefulSet(_)
    );
    let (key, from) = (&workload.key, workload.replicas());
    let kind = Kind::of_workload(&key.kind).filter(|_| can_scale && to > from)?;
    if let Some(fix) = operators::resize(cluster, workload, to) {
        return fix.as_ref().map(through_operator);
    }
    let hpa = cluster.autoscalers.in_namespace(&key.namespace).find(|it| it.target == *key && it.min_replicas < to);
    let risk = hpa.map_or(Risk::MustRunCopies(to), |hpa| Risk::UndoneByHpa(hpa.key.name.clone()));
    Some(Step::new(Change::Scale { from, to }).on_workload(key, kind, Place::Cluster).risking(risk))
}

fn raise_quota(cause: &admission::Cause, pods: usize) -> Option<Step> {
    let admission::Cause::QuotaExceeded { quota, excesses } = cause else { return None };
    let hard =
        excesses.iter().map(|it| (it.resource.clone(), [it.used, it.requested.times(pods as i64)].into_iter().sum()));
    let step = Step::new(Change::RaiseQuota(hard.collect())).on(Kind::ResourceQuota, quota, Place::Cluster);
    Some(step.risking(Risk::QuotaOpenToNamespace(quota.namespace.clone())))
}

/// Who would undo the step, if it is made to an object of the cluster.
pub(crate) fn manager_of(step: &Step, cluster: &Cluster) -> Option<whatif_model::Manager> {
    let crate::edit::Target { kind, key, .. } = step.edit.target.as_ref().filter(|it| it.place == Place::Cluster)?;
    match kind {
        Kind::PodDisruptionBudget => cluster.budgets.get(key)?.manager.clone(),
        Kind::ResourceQuota => cluster.quotas.get(key)?.manager.clone(),
        _ if *kind == NodePool::KIND => cluster.custom.get::<NodePool>(&key.name)?.manager.clone(),
        _ => {
            let key = whatif_model::WorkloadKey::new(key.namespace.clone(), kind.as_workload()?, key.name.clone());
            cluster.workloads.get(&key)?.manager.clone()
        }
    }
}
