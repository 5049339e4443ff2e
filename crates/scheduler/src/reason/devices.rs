//! Why a pod cannot have its devices.

use std::borrow::Cow;
use std::sync::Arc;

use itertools::Itertools;
use whatif_model::{Cluster, Key, NodeTerm, Pod, Sym};

#[derive(Clone, Debug, PartialEq)]
pub enum DeviceReason {
    /// A claim or template is missing or going, so the pod never enters the queue.
    Waiting(Sym),
    UnknownClass {
        option: Sym,
        class: Sym,
    },
    /// The claim has as many users as it can have.
    InUse(Key),
    /// With each option of the request that cannot be met, or with none if only the combination fails.
    CannotAllocate(Arc<[Shortfall]>),
    /// The claim is allocated, and its devices are out of the node's reach.
    Elsewhere(Key),
    /// A fault that ends the real scheduler's attempt, whatever other nodes offer.
    Error(Sym),
    /// We cannot tell, so the node does not pass.
    NotChecked(Sym),
}

/// One option of a request, against one node's devices.
#[derive(Clone, Debug, PartialEq)]
pub struct Shortfall {
    pub option: Sym,
    pub class: Sym,
    /// `None` is all of them.
    pub wanted: Option<usize>,
    pub matching: usize,
    pub free: usize,
}

impl Shortfall {
    pub(crate) fn is_short(&self) -> bool {
        self.free < self.wanted.unwrap_or(self.matching).max(1)
    }

    fn detail(&self) -> String {
        let Self { option, class, wanted, matching, free } = self;
        let wanted = match wanted {
            None => "every device".to_owned(),
            Some(1) => "1 device".to_owned(),
            Some(count) => format!("{count} devices"),
        };
        let has =
            if *matching == 0 { "none matches".to_owned() } else { format!("{free} free of {matching} matching") };
        format!("request {option} needs {wanted} of class {class}, {has}")
    }
}

impl DeviceReason {
    pub(crate) fn message(&self) -> Cow<'static, str> {
        match self {
            Self::Waiting(why) => why.to_string().into(),
            Self::UnknownClass { option, class } => {
                format!("request {option}: device class {class} does not exist").into()
            }
            Self::InUse(_) => "resourceclaim in use".into(),
            Self::CannotAllocate(_) => "cannot allocate all claims".into(),
            Self::Elsewhere(_) => "resourceclaim not available on the node".into(),
            Self::Error(why) => format!("running \"DynamicResources\" filter plugin: {why}").into(),
            Self::NotChecked(_) => "node(s) had devices that were not checked".into(),
        }
    }

    pub(crate) fn detail(&self, cluster: &Cluster, pod: &Pod) -> String {
        match self {
            Self::Waiting(why) => format!("{why}, so the scheduler holds the pod back without a word"),
            Self::UnknownClass { class, .. } => format!("DeviceClass {class} does not exist (its driver installs it)"),
            Self::InUse(claim) => format!("claim {claim} already has the most users that a claim can have"),
            Self::CannotAllocate(options) if options.is_empty() => {
                let needs = pod
                    .spec
                    .devices
                    .iter()
                    .filter_map(|entry| crate::device_claims::claim_of(cluster, pod, entry).ok());
                let needs: Vec<_> = needs.filter(|claim| claim.allocation.is_none()).collect();
                let rules = needs.iter().flat_map(|claim| &claim.needs.constraints).map(|rule| {
                    format!(" with {} {}", if rule.distinct { "distinct" } else { "the same" }, rule.attribute)
                });
                format!(
                    "each request has enough free devices, but no set meets them all{}",
                    rules.unique().join(" and")
                )
            }
            Self::CannotAllocate(options) => options.iter().map(Shortfall::detail).join("; or "),
            Self::Elsewhere(key) => {
                let terms = cluster.devices.claims.get(key).and_then(|claim| claim.allocation.as_ref()?.nodes.as_ref());
                let place = |term: &NodeTerm| match (&term.expressions[..], &term.fields[..]) {
                    ([], [name]) => format!("node {}", name.values.iter().join(", ")),
                    _ => format!("nodes with {term}"),
                };
                format!("claim {key} is allocated on {}", terms.into_iter().flatten().map(place).join(" or "))
            }
            Self::Error(_) => "this fault stops the scheduler from placing the pod on any node".to_owned(),
            Self::NotChecked(why) => format!("not checked: {why}"),
        }
    }
}
