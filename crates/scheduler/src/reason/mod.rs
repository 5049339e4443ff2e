//! Why a node cannot take a pod, and kube-scheduler's words for it.

mod devices;
mod volume_detail;
mod volumes;

use std::borrow::Cow;

use itertools::Itertools;
use smallvec::SmallVec;
use whatif_model::resource::{CPU, MEMORY};
use whatif_model::{HostPort, PodId, Sym, Taint};

pub use self::devices::{DeviceReason, Shortfall};
pub use self::volumes::VolumeReason;
use crate::{Behaviour, Plugin};

/// A pod that is named as a cause is `None` when it is only nominated to the node.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// These plugins named the only nodes worth filtering, and this is not one.
    NotACandidate(SmallVec<[Plugin; 2]>),
    Cordoned,
    OtherNodeNamed,
    Taint(Taint),
    NodeSelection,
    EnforcedNodeSelection,
    ConflictingNodeNames,
    PortTaken {
        port: HostPort,
        by: Option<PodId>,
    },
    TooManyPods {
        allowed: i64,
    },
    Insufficient {
        resource: Sym,
        wanted: i64,
        available: i64,
        allocatable: i64,
    },
    SpreadKeyMissing {
        key: Sym,
    },
    Skew(Skew),
    /// `term` is an index into the pod's own `pod_terms`.
    NoAffinePod {
        term: usize,
    },
    AntiAffinity {
        key: Sym,
        near: Option<PodId>,
    },
    RepelledBy {
        key: Sym,
        pod: Option<PodId>,
    },
    Volume(VolumeReason),
    Devices(DeviceReason),
    VirtualNode,
}

/// How a node breaks a topology spread constraint.
#[derive(Clone, Debug, PartialEq)]
pub struct Skew {
    pub key: Sym,
    pub skew: i64,
    pub max_skew: i64,
    /// Matching pods in the node's domain.
    pub here: i64,
    pub emptiest: Emptiest,
}

/// What sets the minimum against which skew is measured.
#[derive(Clone, Debug, PartialEq)]
pub enum Emptiest {
    Domain {
        value: Sym,
        pods: i64,
    },
    /// With too few domains the minimum is 0.
    TooFewDomains {
        domains: usize,
        min_domains: usize,
    },
}

impl Reason {
    /// Byte for byte what kube-scheduler says.
    pub fn message(&self, behaviour: &Behaviour) -> Cow<'static, str> {
        Cow::Borrowed(match self {
            Self::NotACandidate(plugins) => {
                let names = plugins.iter().map(|plugin| plugin.name()).sorted().join(" ");
                return format!("node(s) didn't satisfy plugin(s) [{names}]").into();
            }
            Self::Cordoned => "node(s) were unschedulable",
            Self::OtherNodeNamed => "node(s) didn't match the requested node name",
            Self::Taint(taint) if behaviour.names_taints => {
                return format!("node(s) had untolerated taint {{{}: {}}}", taint.key, taint.value).into();
            }
            Self::Taint(_) => "node(s) had untolerated taint(s)",
            Self::NodeSelection => "node(s) didn't match Pod's node affinity/selector",
            Self::EnforcedNodeSelection => "node(s) didn't match scheduler-enforced node affinity",
            Self::ConflictingNodeNames => "pod affinity terms conflict",
            Self::PortTaken { .. } => "node(s) didn't have free ports for the requested pod ports",
            Self::TooManyPods { .. } => "Too many pods",
            Self::Insufficient { resource, .. } => match resource.as_str() {
                CPU => "Insufficient cpu",
                MEMORY => "Insufficient memory",
                other => return format!("Insufficient {other}").into(),
            },
            Self::SpreadKeyMissing { .. } => {
                "node(s) didn't match pod topology spread constraints (missing required label)"
            }
            Self::Skew(_) => "node(s) didn't match pod topology spread constraints",
            Self::NoAffinePod { .. } => "node(s) didn't match pod affinity rules",
            Self::AntiAffinity { .. } => "node(s) didn't match pod anti-affinity rules",
            Self::RepelledBy { .. } => "node(s) didn't satisfy existing pods anti-affinity rules",
            Self::Volume(reason) => return reason.message(behaviour),
            Self::Devices(reason) => return reason.message(),
            Self::VirtualNode => "node(s) were virtual",
        })
    }

    /// Its message stands alone, with no count of nodes, and nothing is tried after it.
    pub(crate) fn ends_attempt(&self) -> bool {
        matches!(self, Self::Devices(DeviceReason::Waiting(_) | DeviceReason::Error(_)))
    }

    /// Whether evicting pods from the node might remove it, so that preemption will try the node.
    pub fn is_resolvable(&self, behaviour: &Behaviour) -> bool {
        match self {
            Self::Insufficient { wanted, allocatable, .. } => {
                wanted <= allocatable || !behaviour.oversized_is_unresolvable
            }
            Self::Volume(reason) => reason.is_resolvable(),
            Self::PortTaken { .. }
            | Self::TooManyPods { .. }
            | Self::Skew(_)
            | Self::AntiAffinity { .. }
            | Self::RepelledBy { .. } => true,
            _ => false,
        }
    }
}
