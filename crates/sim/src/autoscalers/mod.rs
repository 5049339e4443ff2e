//! How node autoscalers decide: which nodes to add, and why to keep one whether or not its pods would fit elsewhere.

pub mod cluster_autoscaler;
pub mod karpenter;
pub mod launcher;
pub mod pools;

use std::sync::Arc;

use whatif_load::vendors::karpenter::PoolBudget;
use whatif_model::{Cluster, Key, NodeId, Pod, PodId, Seconds, Sym};

use crate::{DisruptionStatus, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Autoscaler {
    Cluster(cluster_autoscaler::ScaleDown),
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
    /// Its pool's updates are paused.
    PoolPaused(Sym),
    /// Its pool has as many unavailable nodes already as it allows.
    PoolUnavailable {
        pool: Sym,
        nodes: Vec<Sym>,
    },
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
    /// A kube-system pod without a PDB, before 1.33.
    SystemPod,
    /// It is `safe-to-evict: on-completion`.
    AwaitsCompletion,
    ScaleDownDisabled,
    InNoGroup,
    GroupAtMinimum {
        group: Sym,
        min: u32,
    },
    /// The shares of its pool's price that it would save, and of its pods that it would move.
    NotWorthwhile {
        pool: Sym,
        saved: f64,
        disturbed: f64,
    },
    /// The pod fits on no other node, and gets no new one.
    NoRoom(Arc<crate::growth::NoNode>),
    /// The pod would come back to the node that is drained.
    ToleratesEveryTaint,
}

impl Autoscaler {
    /// The one that the cluster has. Where it has both, Karpenter.
    pub fn of(cluster: &Cluster) -> Option<Self> {
        if crate::growth::Stated::of(cluster).no_autoscalers {
            None
        } else if karpenter::is_installed(cluster) {
            Some(Self::Karpenter)
        } else {
            cluster_autoscaler::is_installed(cluster).then(|| Self::Cluster(cluster_autoscaler::ScaleDown::of(cluster)))
        }
    }

    pub fn holds(self, world: &World, node: NodeId) -> Vec<Hold> {
        world.prefetch_node(node);
        match self {
            Self::Cluster(flags) => cluster_autoscaler::scale_down::holds(world, node, flags),
            Self::Karpenter => karpenter::disruption::holds(world, node),
        }
    }

    /// Those of [`Self::holds`] that also stop it from replacing an outdated node.
    pub(crate) fn annotations(self, world: &World, node: NodeId) -> Vec<Hold> {
        match self {
            Self::Cluster(_) => Vec::new(),
            Self::Karpenter => karpenter::disruption::annotations(world, node),
        }
    }

    /// Warns if the input lacks the objects that configure it.
    pub(crate) fn note_unread_kinds(self, world: &mut World) {
        match self {
            Self::Cluster(_) => {}
            Self::Karpenter => karpenter::disruption::rely_on_pools(world),
        }
    }

    /// It removes the node even if this pod then has nowhere to go.
    pub fn expends(self, pod: &Pod) -> bool {
        matches!(self, Self::Cluster(flags) if pod.priority() < flags.expendable_below)
    }
}

impl Rule {
    /// It ends by itself.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::YoungSystemPod(_) | Self::TooRecent(_) | Self::AwaitsCompletion)
    }

    pub(crate) fn on_node(self) -> Hold {
        Hold { pod: None, rule: self }
    }

    pub(crate) fn on(self, pod: &Arc<Pod>) -> Hold {
        Hold { pod: Some(pod.clone()), rule: self }
    }
}

/// For each of `nodes` that an autoscaler bounds: its pool, and how many more such nodes that may have in `later`.
pub fn headroom(cluster: &Cluster, later: &Cluster, nodes: &[NodeId]) -> Vec<Option<(Sym, u32)>> {
    let groups = cluster_autoscaler::is_installed(cluster).then(|| cluster_autoscaler::Groups::of(cluster));
    let added: Vec<NodeId> = later.nodes.first_of(later.nodes.hypothetical()).collect();
    let of_group = |id: NodeId| {
        let group = groups.as_ref()?.of_node(id)?;
        Some((group.name.clone(), group.max?.saturating_sub(group.nodes(later, &added).len() as u32)))
    };
    nodes.iter().map(|id| karpenter::headroom(later, &cluster.nodes[*id]).or_else(|| of_group(*id))).collect()
}

/// The pods that would need a new place, by name.
pub fn movable_pods(cluster: &Cluster, node: NodeId) -> Vec<(PodId, &Arc<Pod>)> {
    let pods = cluster.pods.resolve(cluster.pods.on_node(node));
    let mut pods: Vec<_> = pods.filter(|(_, pod)| pod.is_movable()).collect();
    pods.sort_by_key(|(_, pod)| &pod.key);
    pods
}

/// Autoscalers look at a budget's allowance once, where a drain waits for it to refill.
fn exhausted_budgets(world: &World, pod: &Pod) -> Vec<Rule> {
    let budgets = world.cluster().budgets.selecting(pod.namespace(), &pod.labels).into_iter();
    let statuses = budgets.map(|budget| (budget.key.clone(), world.disruption_status(budget)));
    let exhausted = statuses.filter(|(_, pdb_status)| pdb_status.allowed == 0);
    let rule = |(budget, pdb_status)| {
        let pdb_status = DisruptionStatus { keeper: world.keeper(&budget, pod), ..pdb_status };
        Rule::BudgetAllowsNothing { budget, pdb_status }
    };
    exhausted.map(rule).collect()
}
