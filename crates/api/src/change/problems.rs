//! Why a pod has its outcome, in words.

use std::sync::Arc;

use whatif_model::{WorkloadKind, keys};
use whatif_sim::control_plane::Stop;
use whatif_sim::controllers::node_lifecycle::Stranded;
use whatif_sim::drain::{Block, Exemption};
use whatif_sim::operators::{Keeper, Reason};
use whatif_sim::report::{Health, Outcome, PodProblem, PodResult, Report, Unschedulable};
use whatif_sim::{Denial, DisruptionStatus, NotStarting, NotStopping, Stall, Unplaced};

use super::health_of;
use crate::words::{self, count};

/// The same for replicas that share an outcome.
#[derive(Clone, Debug, Default)]
pub(crate) struct Why {
    pub text: String,
    pub details: Vec<String>,
    pub unschedulable: Option<Arc<Unschedulable>>,
}

impl Why {
    pub fn of(result: &PodResult, report: &Report) -> Option<Self> {
        // Only a problem's words need the workload, and most pods have none.
        Self::given(result, result.problem.as_ref().and_then(|_| health_of(report, result)))
    }

    /// `health` is that of the pod's workload, where known.
    pub fn given(result: &PodResult, health: Option<&Health>) -> Option<Self> {
        let problem = result.problem.as_ref().map(|problem| Self::of_problem(problem, result, health));
        match (&result.preempted_by, result.exemption) {
            (Some(by), _) if result.outcome != Outcome::Blocked => {
                let mut why = problem.map_or_else(
                    || {
                        Self::from(
                            result.to.as_ref().map_or("is not replaced".into(), |to| format!("is replaced on {to}")),
                        )
                    },
                    |why| Self { text: format!("is not replaced by a running pod: {}", why.text), ..why },
                );
                why.text = format!("makes room for {by}, and {}", why.text);
                Some(why)
            }
            _ if problem.is_some() => problem,
            (_, Some(Exemption::DaemonSet)) => Some("a DaemonSet's pod is not evicted".into()),
            (_, Some(Exemption::Static)) => Some("a static pod is not evicted".into()),
            (_, Some(Exemption::NotSelected)) => Some("the pod selector leaves it out".into()),
            (_, Some(Exemption::LongTerminating)) => Some("it has been terminating for too long to wait for".into()),
            _ if result.pod.is_finished() => Some("it had finished".into()),
            _ => None,
        }
    }

    /// kube-scheduler's whole text where there is one, and ours otherwise.
    pub fn message(&self) -> &str {
        self.unschedulable.as_ref().map_or(&self.text, |unschedulable| &unschedulable.message)
    }

    fn of_problem(problem: &PodProblem, result: &PodResult, health: Option<&Health>) -> Self {
        match problem {
            PodProblem::Blocked(block @ Block::Denied(Denial::DisruptionBudget { .. }))
                if result.pod.is_owned_by(&WorkloadKind::Job) =>
            {
                let mut why = Self::of_block(block, health);
                why.details
                    .push("it is a Job's pod, so the drain goes on once it finishes; no deadline or earlier run shows that it would in time".into());
                why
            }
            PodProblem::Blocked(block) => Self::of_block(block, health),
            PodProblem::Unschedulable(Some(unschedulable)) => {
                let details = unschedulable.no_node.iter().flat_map(|why| super::no_node::no_node(why)).collect();
                Self { text: unschedulable.filter_message.clone(), details, unschedulable: Some(unschedulable.clone()) }
            }
            PodProblem::Unschedulable(None) => "no node takes it".into(),
            PodProblem::Unplaced(Unplaced::Held) => "fits here, but the real scheduler has turned it away".into(),
            PodProblem::Unplaced(Unplaced::Provisioning(why)) => format!("its volume cannot be made: {why}").into(),
            PodProblem::Gated(gates) => format!(
                "held by the scheduling {} {}",
                words::agree(gates.len(), "gate", "gates"),
                words::all_of(gates)
            )
            .into(),
            PodProblem::NotStarting(why) if result.outcome == Outcome::Stays => not_starting(why).into(),
            PodProblem::NotStarting(why) => format!("gets a node, and never turns Ready: {}", not_starting(why)).into(),
            PodProblem::NotCreated(why) => stall(why).into(),
            PodProblem::NeverGoes(NotStopping::NodeDown) => Self {
                details: vec![format!("deleting the Node, or tainting it {}, frees it", keys::OUT_OF_SERVICE)],
                .."stays Terminating on its dead node, and is not replaced until it has gone".into()
            },
            PodProblem::NeverGoes(why) => {
                format!("is not replaced until it has gone, and {}", not_stopping(why)).into()
            }
            PodProblem::Stranded(why) => format!("is never evicted from its dead node: {}", stranded(*why)).into(),
            PodProblem::NoController => "no controller recreates it".into(),
        }
    }

    pub fn of_block(block: &Block, health: Option<&Health>) -> Self {
        match block {
            Block::Denied(Denial::DisruptionBudget { budget, pdb_status, pod_is_ready }) => {
                Self::budget(&budget.name, pdb_status, *pod_is_ready, health)
            }
            Block::Denied(Denial::SeveralBudgets(budgets)) => {
                let names = words::all_of(budgets.iter().map(|budget| &budget.name));
                format!("the PDBs {names} overlap, and the Eviction API refuses a pod that has more than one").into()
            }
            Block::Denied(Denial::WebhookDown { webhook, service }) => format!(
                "its eviction fails, as the fail-closed webhook {webhook} has no Ready pod behind the Service {service}"
            )
            .into(),
            Block::Denied(Denial::Intercepted { operator, waits }) => {
                let waits = waits.as_deref().map_or("has not yet done so".to_owned(), operator_reason);
                format!("{operator} refuses the eviction so as to move the pod itself, and {waits}").into()
            }
            Block::NeverGoes(why) => format!("is evicted and never goes: {}", not_stopping(why)).into(),
            Block::TooSlow => "is still there when the timeout ends".into(),
            Block::MissingFlag(flag) => flag.error().into(),
        }
    }

    pub fn budget(name: &str, pdb_status: &DisruptionStatus, pod_is_ready: bool, health: Option<&Health>) -> Self {
        if let Some(failure) = &pdb_status.failure {
            return format!("PDB {name} allows no eviction, because its controller fails: {failure}").into();
        }
        let DisruptionStatus { expected, desired, healthy, .. } = *pdb_status;
        let keeper = pdb_status.keeper.as_deref();
        let cause = match health {
            _ if keeper.is_some_and(|it| it.reason.is_some()) => None,
            _ if expected == 0 => Some("it expects no pods, and so allows no eviction"),
            _ if desired >= expected => Some("it allows no eviction even when every pod is Ready"),
            _ if !pod_is_ready => {
                Some("this pod is not Ready, and is protected unless unhealthyPodEvictionPolicy is AlwaysAllow")
            }
            Some(health) if health.pending > 0 => Some("it waits for a pod that cannot be scheduled"),
            Some(health) if health.stall.is_some() => Some("it waits for a pod that is never created"),
            Some(health) if health.ready < health.desired => Some("it waits for a pod that never turns Ready"),
            _ => None,
        };
        let text = format!("PDB {name} needs {} and has {healthy}", count(desired as usize, "healthy pod"));
        Self { details: cause.into_iter().map(str::to_owned).chain(keeper.map(self::keeper)).collect(), ..text.into() }
    }
}

impl From<String> for Why {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<&str> for Why {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

/// Why a controller does not make a pod.
pub(crate) fn stall(stall: &Stall) -> String {
    match stall {
        Stall::Refused(refusal) => refusal.why.clone(),
        Stall::ClaimRefused(message) => message.clone(),
        Stall::WebhookDown { webhook, service } => {
            format!("the fail-closed webhook {webhook} has no Ready pod behind the Service {service}")
        }
        Stall::FailsInCluster(message) => format!("its controller already fails to create pods: {message}"),
        Stall::WaitsFor(pod) => format!("its StatefulSet creates pods in order, and waits for {}", pod.name),
        Stall::JobFailed => "its Job counts the disruption as a failure, and fails".to_owned(),
    }
}

fn stranded(why: Stranded) -> &'static str {
    match why {
        Stranded::Tolerates => "it tolerates node.kubernetes.io/unreachable with no tolerationSeconds",
        Stranded::ZoneMostlyDown => "the node controller stops evicting in a small zone that is mostly down",
        Stranded::NoControlPlane => "the control plane has stopped",
        Stranded::AllDown => "the node controller stops evicting when no node is Ready",
    }
}

fn not_stopping(why: &NotStopping) -> String {
    match why {
        NotStopping::Finalizers(names) if names.len() == 1 => format!("the finalizer {} holds it", names[0]),
        NotStopping::Finalizers(names) => format!("the finalizers {} hold it", words::all_of(names)),
        NotStopping::NodeDown => "its node is down, so no kubelet confirms that it has stopped".to_owned(),
        NotStopping::Overdue(seconds) => format!("it is already {} past its grace period", words::duration(*seconds)),
    }
}

pub(crate) fn not_starting(why: &NotStarting) -> String {
    match why {
        NotStarting::TemplateFails => "none of the running pods of its template is Ready".to_owned(),
        NotStarting::StorageDown { claim, owner } => {
            format!("the volume of the claim {} is on the storage owner {owner}, which is down", claim.name)
        }
        NotStarting::WrongOs { image, os } => format!("the node runs {os}, where the image {image} has never run"),
        NotStarting::NodeDown => "its node is down".to_owned(),
        NotStarting::VolumeHeld { claim, by, message } => format!("{by} holds the claim {}. {message}", claim.name),
    }
}

/// Why the control plane stops.
pub(crate) fn stop(stop: Stop) -> String {
    match stop {
        Stop::NoQuorum { members: 1, .. } => "etcd has only that one member".to_owned(),
        Stop::NoQuorum { left, members } => format!("etcd has no quorum with {left} of {members} members"),
        Stop::NoApiServer => "no API server is left".to_owned(),
    }
}

/// What goes under the line of a PDB that an operator keeps.
pub(super) fn keeper(Keeper { operator, resource, reason, .. }: &Keeper) -> String {
    let resource = resource.as_ref().map(|it| format!("{} {}", it.kind, it.name));
    match (operator, reason) {
        (Some(operator), Some(reason)) => format!("{operator} keeps this PDB, and {}", operator_reason(reason)),
        (Some(operator), None) => format!("{operator} keeps this PDB, and would undo a patch"),
        (None, _) => format!(
            "the operator of {} keeps this PDB, and would undo a patch; if it lets go by itself, describe it in .whatif.toml",
            resource.unwrap_or_default()
        ),
    }
}

/// What follows the operator's name.
fn operator_reason(reason: &Reason) -> String {
    match reason {
        Reason::NotRunning => "has no Ready pod".into(),
        Reason::Paused => "is paused for this resource".into(),
        Reason::AwaitsCordon => {
            "only lets go once the node is cordoned, which an autoscaler waits to do: cordon it yourself".into()
        }
        Reason::OnlyInstance => "cannot switch over with a single instance".into(),
        Reason::NoSuccessor => {
            "has no Ready replica on a schedulable node to switch over to: move one there first".into()
        }
        Reason::OutsideWindow => "puts a switchover off until one of spec.maintenanceWindows".into(),
        Reason::WaitsFor(pod) => format!("waits for {pod} to be Ready"),
        Reason::AllowsNone(field) => format!("takes it from {field} of its resource"),
        Reason::OnlyInRole(role) => {
            format!("allows no eviction with a single {role} node: raise a count in spec.nodeSets")
        }
        Reason::Unhealthy(Some(health)) => format!("allows no eviction while the cluster's health is {health}"),
        Reason::Unhealthy(None) => "allows no eviction until the cluster is healthy again".into(),
        Reason::LastReplica(volume) => format!("holds the node, which has the last healthy replica of {volume}"),
        Reason::NoNodeForReplica(volume) => format!("has no other node to move a replica of {volume} to"),
        Reason::VolumeAttached(pod) => format!("holds the node while {pod} has a volume attached there"),
        Reason::DomainDown(domain) => format!("lets one failure domain go at a time: {domain} must be back first"),
        Reason::Guards => "holds the node until the control plane's other members are back".into(),
    }
}
