//! Pods and their status.

use whatif_model::{Notice, Phase, Pod, RareStatus, Resources, Role, Sym, Timestamp};

use super::container::Requirements;
use super::meta::{Condition, Head, condition};
use super::pod_spec::PodSpec;
use super::quoted::unquoted;
use super::scalars::{Amounts, Time, Vocabulary, Word};
use super::wire::{Text, syms, wire};

wire! {
    pub(super) struct Body<'a> {
        spec: PodSpec<'a>,
        status: Status<'a>,
    }

    pub(super) struct Status<'a> {
        phase: Word<Phase>,
        started "startTime": Time,
        conditions: Vec<Condition<'a>>,
        nominated_node "nominatedNodeName": Text<'a>,
        init_containers "initContainerStatuses": Vec<ContainerStatus<'a>>,
        containers "containerStatuses": Vec<ContainerStatus<'a>>,
        /// Replaced by the `PodResizePending` condition in 1.33.
        resize: Text<'a>,
        /// At the level of the pod.
        resources: Option<Requirements<'a>>,
        allocated "allocatedResources": Amounts<'a>,
    }

    pub(super) struct ContainerStatus<'a> {
        name: Text<'a>,
        restarts "restartCount": u32,
        state: State<'a>,
        resources: Option<Requirements<'a>>,
        allocated "allocatedResources": Amounts<'a>,
    }

    pub(super) struct State<'a> {
        waiting: Option<Waiting<'a>>,
    }

    pub(super) struct Waiting<'a> {
        reason: Text<'a>,
        message: Text<'a>,
    }
}

impl Vocabulary for Phase {
    const WORDS: &[(&str, Self)] = &[
        ("Running", Self::Running),
        ("Pending", Self::Pending),
        ("Succeeded", Self::Succeeded),
        ("Failed", Self::Failed),
        ("Unknown", Self::Unknown),
    ];
}

pub(super) type TimeField = fn(&mut Pod) -> &mut Option<Timestamp>;

pub(super) fn pod(head: &Head<'_>, spec: &PodSpec<'_>, status: &Status<'_>) -> Pod {
    let metadata = &head.metadata;
    let controller = head.controller();
    let mut pod = Pod {
        key: head.key(),
        labels: metadata.labels.labels(),
        annotations: metadata.annotations.labels(),
        finalizers: syms(&metadata.finalizers),
        is_loosely_owned: controller.is_none() && head.custom_owner().is_some(),
        owner: controller.or_else(|| head.custom_owner()),
        spec: spec.spec(metadata),
        node: spec.node.optional_sym(),
        created: metadata.created.0,
        deleted: metadata.deleted.0,
        phase: status.phase.0.unwrap_or_default(),
        started: status.started.0,
        ready: condition(&status.conditions, "Ready").is_some_and(Condition::is_true),
        ready_changed: None,
        scheduled: None,
        restarts: status.all_containers().map(|container| container.restarts).max().unwrap_or(0),
        rare: None,
    };
    for (position, condition) in status.conditions.iter().enumerate() {
        status.dated_by(position).into_iter().for_each(|field| *field(&mut pod) = condition.changed.0);
    }
    pod.rare = Some(status.rare(&pod)).filter(|rare| *rare != RareStatus::default()).map(Box::new);
    pod
}

impl<'a> Status<'a> {
    /// The field that has the time of the condition at this position. Of two of a type, the first counts.
    pub fn dated_by(&self, position: usize) -> Option<TimeField> {
        let condition = self.conditions.get(position)?;
        let field: TimeField = match &*condition.kind {
            "Ready" => |pod| &mut pod.ready_changed,
            "PodScheduled" if condition.is_true() => |pod| &mut pod.scheduled,
            _ => return None,
        };
        self.conditions[..position].iter().all(|earlier| earlier.kind != condition.kind).then_some(field)
    }

    fn all_containers(&self) -> impl Iterator<Item = &ContainerStatus<'a>> {
        self.init_containers.iter().chain(&self.containers)
    }

    fn resizing(&self, pod: &Pod) -> Option<(Sym, Resources)> {
        let requests = Some(&pod.spec.requests).filter(|requests| requests.names().next().is_some())?;
        let held = held(&self.resources.as_ref()?.requests, &self.allocated, requests)?;
        // The status has totals too for what only the containers request.
        requests.iter().any(|(name, wanted)| held.get(name) != Some(wanted)).then(|| (Sym::default(), held))
    }

    fn rare(&self, pod: &Pod) -> RareStatus {
        let condition = |kind| condition(&self.conditions, kind);
        RareStatus {
            nominated_node: self.nominated_node.optional_sym(),
            unscheduled: condition("PodScheduled").filter(|c| c.status == "False").map(Condition::notice),
            waiting: self.all_containers().find_map(|container| {
                let Waiting { reason, message } = container.state.waiting.as_ref()?;
                Some((container.name.sym(), Notice { reason: reason.sym(), message: unquoted(reason, message).into() }))
            }),
            preempted: condition("DisruptionTarget")
                .is_some_and(|c| c.is_true() && c.reason == "PreemptionByScheduler"),
            resizing: self
                .all_containers()
                .filter_map(|container| container.resizing(pod))
                .chain(self.resizing(pod))
                .collect(),
            resize_infeasible: self.resize == "Infeasible"
                || condition("PodResizePending").is_some_and(|pending| pending.reason == "Infeasible"),
        }
    }
}

impl ContainerStatus<'_> {
    fn resizing(&self, pod: &Pod) -> Option<(Sym, Resources)> {
        let requests = &self.resources.as_ref()?.requests;
        let container = pod.spec.containers.iter().find(|c| c.role != Role::Init && c.name == *self.name)?;
        Some((container.name.clone(), held(requests, &self.allocated, &container.requests)?))
    }
}

/// The larger of a status's two lists. `None` if that is what the spec has `wanted`.
fn held(requests: &Amounts<'_>, allocated: &Amounts<'_>, wanted: &Resources) -> Option<Resources> {
    let held = |name: &str| [requests, allocated].iter().filter_map(|list| Some(list.get(name)?.0)).max();
    let names = || requests.0.iter().chain(&allocated.0).map(|(name, _)| &**name);
    let mut all_names = names().chain(wanted.names().map(Sym::as_str));
    all_names
        .any(|name| held(name) != wanted.get(name))
        .then(|| names().filter_map(|name| Some((name, held(name)?))).collect())
}
