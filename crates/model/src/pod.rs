//! Pods, as they stand in a cluster.

use crate::{
    Key, Labels, Operator, Owner, PodSpec, PodTemplate, Resources, Shared, Sym, Timestamp, WorkloadKind, keys,
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pod {
    pub key: Key,
    pub labels: Labels,
    /// Only those that an answer reads.
    pub annotations: Labels,
    pub finalizers: Vec<Sym>,
    /// The owner reference with `controller: true`, or else one to a custom resource.
    pub owner: Option<Owner>,
    /// Its `owner` is not marked as its controller, so kubectl takes it to have none.
    pub is_loosely_owned: bool,
    pub spec: Shared<PodSpec>,
    pub node: Option<Sym>,
    pub created: Option<Timestamp>,
    /// `deletionTimestamp`: the moment at which its grace period ends.
    pub deleted: Option<Timestamp>,
    pub phase: Phase,
    pub started: Option<Timestamp>,
    pub ready: bool,
    /// When the `Ready` condition last changed.
    pub ready_changed: Option<Timestamp>,
    /// When it got its node, by its `PodScheduled` condition.
    pub scheduled: Option<Timestamp>,
    /// The highest restart count among its containers.
    pub restarts: u32,
    pub rare: Option<Box<RareStatus>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    #[default]
    Pending,
    Unknown,
    Running,
    Succeeded,
    Failed,
}

/// Status that few pods have, boxed to keep the others small.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RareStatus {
    pub nominated_node: Option<Sym>,
    /// The `PodScheduled` condition, when it is false.
    pub unscheduled: Option<Notice>,
    /// The first container that is waiting, and why.
    pub waiting: Option<(Sym, Notice)>,
    /// Its `DisruptionTarget` condition says that the scheduler preempted it.
    pub preempted: bool,
    /// By container: the larger of its status's requests and `allocatedResources`, where that is not its spec's requests.
    /// The pod-level requests have the empty name.
    pub resizing: Vec<(Sym, Resources)>,
    pub resize_infeasible: bool,
}

/// A reason and a message, in the cluster's own words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Notice {
    pub reason: Sym,
    pub message: Sym,
}

/// An event of type `Warning`, or one in which a node autoscaler says what it does for a pod.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WarningEvent {
    pub key: Key,
    pub about_kind: Sym,
    pub about: Key,
    pub notice: Notice,
    pub is_from_autoscaler: bool,
    pub count: u32,
    pub last_seen: Option<Timestamp>,
}

impl Pod {
    /// A pod as its controller would submit it, before admission.
    pub fn from_template(key: Key, owner: Option<Owner>, template: &PodTemplate) -> Self {
        Self {
            key,
            owner,
            labels: template.labels.clone(),
            annotations: template.annotations.clone(),
            finalizers: template.finalizers.clone(),
            node: template.node.clone(),
            spec: template.spec.clone(),
            // Spelt out, since `..Self::default()` would intern a whole spec only to drop it.
            is_loosely_owned: false,
            created: None,
            deleted: None,
            phase: Phase::Pending,
            started: None,
            ready: false,
            ready_changed: None,
            scheduled: None,
            restarts: 0,
            rare: None,
        }
    }

    #[inline]
    pub fn namespace(&self) -> &Sym {
        &self.key.namespace
    }

    #[inline]
    pub fn priority(&self) -> i32 {
        self.spec.priority.unwrap_or(0)
    }

    #[inline]
    pub fn is_finished(&self) -> bool {
        matches!(self.phase, Phase::Succeeded | Phase::Failed)
    }

    #[inline]
    pub fn is_terminating(&self) -> bool {
        self.deleted.is_some()
    }

    /// Neither finished nor terminating: a controller counts it as a replica.
    #[inline]
    pub fn is_active(&self) -> bool {
        !self.is_finished() && !self.is_terminating()
    }

    pub fn is_healthy(&self) -> bool {
        self.ready && self.is_active()
    }

    /// The API server's mirror of a pod that the kubelet runs from a file.
    pub fn is_static(&self) -> bool {
        self.is_owned_by(&WorkloadKind::Node) || self.annotations.has(keys::MIRROR)
    }

    pub fn is_daemon(&self) -> bool {
        self.is_owned_by(&WorkloadKind::DaemonSet)
    }

    /// It would need another place if its node went.
    pub fn is_movable(&self) -> bool {
        self.is_active() && !self.is_daemon() && !self.is_static()
    }

    /// The node that a DaemonSet's pod is on, or that its controller has pinned it to.
    pub fn daemon_node(&self) -> Option<&Sym> {
        let fields = self.spec.placement.required_nodes.iter().flatten().flat_map(|term| &term.fields);
        let mut named = fields.filter(|field| field.operator == Operator::In).filter_map(|field| field.values.first());
        self.node.as_ref().or_else(|| named.next())
    }

    /// The number after the name of its StatefulSet.
    pub fn ordinal(&self) -> Option<u32> {
        let set = self.owner.as_ref().filter(|owner| owner.kind == WorkloadKind::StatefulSet)?;
        self.key.name.strip_prefix(set.name.as_str())?.strip_prefix('-')?.parse().ok()
    }

    pub fn is_owned_by(&self, kind: &WorkloadKind) -> bool {
        self.owner.as_ref().is_some_and(|owner| owner.kind == *kind)
    }

    pub fn is_gated(&self) -> bool {
        !self.spec.scheduling_gates.is_empty()
    }

    pub fn nominated_node(&self) -> Option<&Sym> {
        self.rare.as_ref()?.nominated_node.as_ref()
    }

    /// The scheduler reads more of it than its spec and labels: a nomination, or the state of its claims.
    pub fn has_nomination_or_claims(&self) -> bool {
        self.nominated_node().is_some() || self.claims().next().is_some() || !self.spec.devices.is_empty()
    }

    pub fn unscheduled(&self) -> Option<&Notice> {
        self.rare.as_ref()?.unscheduled.as_ref()
    }

    pub fn waiting(&self) -> Option<&(Sym, Notice)> {
        self.rare.as_ref()?.waiting.as_ref()
    }

    /// How much more of a resource the scheduler counts for it than the kubelet has granted, during a resize.
    pub fn ungranted(&self, name: &str) -> i64 {
        let Some(rare) = self.rare.as_ref().filter(|rare| !rare.resizing.is_empty()) else { return 0 };
        let granted = Self {
            rare: Some(Box::new(RareStatus { resize_infeasible: true, ..RareStatus::clone(rare) })),
            ..self.clone()
        };
        self.amount(name, crate::Counting::PLACED) - granted.amount(name, crate::Counting::PLACED)
    }

    pub fn rare_mut(&mut self) -> &mut RareStatus {
        self.rare.get_or_insert_default()
    }

    /// The claims that it mounts, those of generic ephemeral volumes included.
    pub fn claims(&self) -> impl Iterator<Item = Key> {
        self.spec.volumes.iter().filter_map(|volume| volume.claim_of(&self.key))
    }
}
