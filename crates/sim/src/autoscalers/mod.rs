//! The rules by which node autoscalers decline to remove a node, whether or not its pods would fit elsewhere.

pub mod cluster_autoscaler;
pub mod karpenter;

use std::sync::Arc;

use whatif_load::vendors::karpenter::PoolBudget;
use whatif_model::{Cluster, Key, NodeId, Pod, PodId, Seconds, Sym};

use crate::{DisruptionStatus, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Autoscaler {
    /// It leaves a node alone whose utilisation is above `threshold`.
    Cluster {
        threshold: f64,
    },
    Karpenter,
}

/// One reason for an autoscaler to keep a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Hold {
    pub pod: Option<Arc<Pod>>,
    pub rule: Rule,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// The pod, or else the node, has this annotation.
    Annotated {
        key: &'static str,
        value: Sym,
    },
    Utilised {
        resource: Sym,
        share: f64,
        threshold: f64,
    },
    ControllerNotFound,
    NotReplicated,
    /// A kube-system pod without a budget, for this much longer.
    YoungSystemPod(Seconds),
    LocalStorage(Vec<Sym>),
    BudgetAllowsNothing {
        budget: Key,
        pdb_status: DisruptionStatus,
    },
    SeveralBudgets(Vec<Key>),
    Unmanaged,
    Uninitialized,
    BeingDeleted,
    /// The pod waits for room on it.
    Nominated,
    PoolMissing(Sym),
    StaticPool(Sym),
    NeverConsolidates(Sym),
    OnlyWhenEmpty(Sym),
    /// The pool's `consolidateAfter` has this long to run since the pod arrived.
    TooRecent(Seconds),
    PoolBudget {
        pool: Sym,
        budget: PoolBudget,
        unavailable: u32,
    },
    /// The pod fits elsewhere only by giving up a preference.
    Preference,
}

impl Autoscaler {
    pub fn holds(self, world: &World, node: NodeId) -> Vec<Hold> {
        match self {
            Self::Cluster { threshold } => cluster_autoscaler::holds(world, node, threshold),
            Self::Karpenter => karpenter::holds(world, node),
        }
    }

    /// Those of [`Self::holds`] that also stop it from replacing an outdated node.
    pub(crate) fn annotations(self, world: &World, node: NodeId) -> Vec<Hold> {
        match self {
            Self::Cluster { .. } => Vec::new(),
            Self::Karpenter => karpenter::annotations(world, node),
        }
    }

    /// Warns if the input lacks the objects that configure it.
    pub(crate) fn note_unread_kinds(self, world: &mut World) {
        match self {
            Self::Cluster { .. } => {}
            Self::Karpenter => karpenter::rely_on_pools(world),
        }
    }

    /// It removes the node even if this pod then has nowhere to go.
    pub fn expends(self, pod: &Pod) -> bool {
        matches!(self, Self::Cluster { .. }) && pod.priority() < cluster_autoscaler::EXPENDABLE_BELOW
    }
}

impl Rule {
    /// It ends by itself.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::YoungSystemPod(_) | Self::TooRecent(_))
    }

    fn on_node(self) -> Hold {
        Hold { pod: None, rule: self }
    }

    fn on(self, pod: &Arc<Pod>) -> Hold {
        Hold { pod: Some(pod.clone()), rule: self }
    }
}

/// The pods that would need a new place, by name.
pub fn movable_pods(cluster: &Cluster, node: NodeId) -> Vec<(PodId, &Arc<Pod>)> {
    let pods = cluster.pods.resolve(cluster.pods.on_node(node));
    let mut pods: Vec<_> = pods.filter(|(_, pod)| pod.is_active() && !pod.is_daemon() && !pod.is_static()).collect();
    pods.sort_by_key(|(_, pod)| &pod.key);
    pods
}

/// Autoscalers look at a budget's allowance once, where a drain waits for it to refill.
fn exhausted_budgets(world: &World, pod: &Pod) -> Vec<Rule> {
    let budgets = world.cluster().budgets.selecting(pod.namespace(), &pod.labels).into_iter();
    let statuses = budgets.map(|budget| (budget.key.clone(), world.disruption_status(budget)));
    let exhausted = statuses.filter(|(_, pdb_status)| pdb_status.allowed == 0);
    exhausted.map(|(budget, pdb_status)| Rule::BudgetAllowsNothing { budget, pdb_status }).collect()
}
