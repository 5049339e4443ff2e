//! Nodes.

use crate::{Effect, Labels, POOL_LABELS, Resources, Shared, Sym, Taint, Timestamp, VIRTUAL_NODE_LABELS, keys};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    pub name: Sym,
    pub labels: Labels,
    /// Only those that an answer reads.
    pub annotations: Labels,
    pub taints: Vec<Taint>,
    pub unschedulable: bool,
    pub allocatable: Resources,
    /// Empty where the input has none.
    pub capacity: Resources,
    /// Each name of each image, with its size in bytes.
    pub images: Shared<Vec<(Sym, i64)>>,
    pub condition: NodeCondition,
    pub kubelet_version: Option<Sym>,
    pub created: Option<Timestamp>,
    /// The last time that its `Ready` condition was posted or changed.
    pub last_report: Option<Timestamp>,
    /// When its `Ready` condition last changed.
    pub ready_changed: Option<Timestamp>,
    pub deleting: bool,
    /// Added by the question, not read from the cluster.
    pub hypothetical: bool,
}

/// The `Ready` condition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NodeCondition {
    #[default]
    Ready,
    NotReady,
    /// Its kubelet does not answer.
    Unknown,
}

impl Node {
    pub const ZONE_KEYS: [&str; 2] = [keys::ZONE, keys::BETA_ZONE];
    pub const CONTROL_PLANE_KEYS: [&str; 2] =
        ["node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"];

    pub fn is_ready(&self) -> bool {
        self.condition == NodeCondition::Ready
    }

    pub fn zone(&self) -> Option<&Sym> {
        self.first_label(&Self::ZONE_KEYS)
    }

    pub fn instance_type(&self) -> Option<&Sym> {
        self.first_label(&[keys::INSTANCE_TYPE, keys::BETA_INSTANCE_TYPE])
    }

    pub fn pool(&self) -> Option<&Sym> {
        self.first_label(&POOL_LABELS)
    }

    pub fn os(&self) -> Option<&Sym> {
        self.first_label(&["kubernetes.io/os", "beta.kubernetes.io/os"])
    }

    pub fn architecture(&self) -> Option<&Sym> {
        self.first_label(&["kubernetes.io/arch", "beta.kubernetes.io/arch"])
    }

    /// What the machine has, before the kubelet keeps some back.
    pub fn size(&self) -> &Resources {
        if self.capacity.is_empty() { &self.allocatable } else { &self.capacity }
    }

    pub fn is_control_plane(&self) -> bool {
        self.first_label(&Self::CONTROL_PLANE_KEYS).is_some()
    }

    /// It stands for a service rather than a machine.
    pub fn is_virtual(&self) -> bool {
        VIRTUAL_NODE_LABELS.iter().any(|(key, value)| self.labels.value(key).is_some_and(|own| own == value))
    }

    pub fn is_spot(&self) -> bool {
        crate::SPOT_LABELS.iter().any(|(key, value)| self.labels.value(key).is_some_and(|own| own == value))
    }

    pub fn add_taint(&mut self, taint: Taint) {
        if !self.taints.contains(&taint) {
            self.taints.push(taint);
        }
    }

    /// Marks it unschedulable, with the taint that the node controller then adds.
    pub fn cordon(&mut self) {
        self.unschedulable = true;
        self.add_taint(Taint::new(keys::UNSCHEDULABLE, "", Effect::NoSchedule));
    }

    pub fn uncordon(&mut self) {
        self.unschedulable = false;
        self.taints.retain(|taint| taint.key != keys::UNSCHEDULABLE);
    }

    fn first_label(&self, keys: &[&str]) -> Option<&Sym> {
        keys.iter().find_map(|key| self.labels.value(key))
    }
}
