//! Nodes that come by themselves: what the scheduler tells autoscalers, what they did, and why they did nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;
use whatif_load::instance_types::{self, InstanceType, Micros, Rates};
use whatif_model::{
    ApiResource, Cluster, CustomResource, Key, Kind, Node, Owner, PodId, Reach, Requirement, Seconds, Sym, Taint,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Provisioner {
    Karpenter,
    ClusterAutoscaler,
    Fargate,
    Autopilot,
}

impl Provisioner {
    pub fn name(self) -> &'static str {
        match self {
            Self::Karpenter => "Karpenter",
            Self::ClusterAutoscaler => "cluster-autoscaler",
            Self::Fargate => "Fargate",
            Self::Autopilot => "Autopilot",
        }
    }
}

/// What the user says of autoscalers. It is stored in a fork, so that every simulation of that fork has it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stated {
    pub no_autoscalers: bool,
    pub instance_types: BTreeMap<Sym, InstanceType>,
    /// By the type's name in lower case.
    pub prices: BTreeMap<String, Rates>,
    /// The sign of the user's prices, if they showed one.
    pub currency: Option<&'static str>,
    /// By the name of a node group.
    pub max_sizes: BTreeMap<Sym, u32>,
    pub load: Load,
}

/// How many replicas the load calls for. A HorizontalPodAutoscaler gives them, within its bounds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Load {
    #[default]
    AsItIs,
    Boundless,
    Replicas(Arc<BTreeMap<Owner, u32>>),
}

impl Load {
    pub(crate) fn replicas_for(&self, workload: &Owner) -> u32 {
        match self {
            Self::AsItIs => 0,
            Self::Boundless => u32::MAX,
            Self::Replicas(replicas) => replicas.get(workload).copied().unwrap_or(0),
        }
    }
}

impl CustomResource for Stated {
    const KIND: Kind = Kind::Custom(&ApiResource::cluster_scoped("kube-whatif.io/v1", "Stated", "stated"));
    type Index = ();

    fn key(&self) -> Key {
        Key::new("", "")
    }
}

impl Stated {
    pub fn of(cluster: &Cluster) -> &Self {
        static NOTHING: Stated = Stated {
            no_autoscalers: false,
            instance_types: BTreeMap::new(),
            prices: BTreeMap::new(),
            currency: None,
            max_sizes: BTreeMap::new(),
            load: Load::AsItIs,
        };
        cluster.custom.iter().next().unwrap_or(&NOTHING)
    }

    /// The user's facts, and for the rest the built-in table's.
    pub fn instance_type(&self, name: &Sym) -> InstanceType {
        let Rates { on_demand: price, spot: spot_price } =
            self.prices.get(&name.to_lowercase()).copied().unwrap_or_default();
        let tables = [&self.instance_types, instance_types::built_in()];
        let known = tables.into_iter().filter_map(|table| table.get(name));
        known.fold(InstanceType { name: name.clone(), price, spot_price, ..InstanceType::default() }, InstanceType::or)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Growth {
    /// The pods that the scheduler has turned away, and is making no room for.
    pub unschedulable: BTreeSet<PodId>,
    /// Rises whenever it turns one away, and with each move or change while one waits. Autoscalers then look again.
    pub news: u64,
    /// The waiting pods of the input that the question is about.
    pub asked_about: BTreeSet<PodId>,
    /// Pods that another scheduler binds.
    pub bound_elsewhere: BTreeSet<PodId>,
    /// The autoscaler that has a node on its way for a pod.
    pub served: BTreeMap<PodId, Provisioner>,
    pub no_node: FxHashMap<Key, BTreeMap<Provisioner, Arc<NoNode>>>,
    pub new_nodes: Vec<NewNode>,
    /// For each controller, a pod of the input that has waited longer than any node takes. Found when first needed.
    pub overdue: Option<BTreeMap<Owner, Key>>,
    /// No machine starts in these.
    pub lost_zones: BTreeSet<Sym>,
}

#[derive(Clone, Debug)]
pub struct NewNode {
    pub node: Arc<Node>,
    pub pool: Sym,
    pub by: Provisioner,
    /// Since the start of the simulation.
    pub ready_at: Seconds,
    pub price: Option<Price>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Price {
    pub hourly: Micros,
    /// It is from the built-in table, and so only indicative.
    pub is_list_price: bool,
}

impl Price {
    /// No list has the price of spot capacity, so only the user can give that.
    pub(crate) fn of(kind: &InstanceType, is_spot: bool) -> Option<Self> {
        let hourly = if is_spot { kind.spot_price } else { kind.price }?;
        Some(Self { hourly, is_list_price: kind.is_list_price && !is_spot })
    }
}

/// Why an autoscaler adds no node for a pod.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoNode {
    pub by: Provisioner,
    /// Each with its pool or group, unless it holds for all.
    pub obstacles: Vec<(Option<Sym>, Obstacle)>,
}

impl NoNode {
    pub(crate) fn at_all(by: Provisioner, obstacle: Obstacle) -> Arc<Self> {
        Arc::new(Self { by, obstacles: vec![(None, obstacle)] })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// In the scheduler's units. `needed` is the limit under which all the waiting pods would get a node.
    Limit {
        resource: Sym,
        limit: i64,
        used: i64,
        needed: Option<i64>,
    },
    MaxSize {
        max: u32,
        needed: Option<u32>,
    },
    /// A flag that bounds the whole cluster.
    ClusterLimit(&'static str),
    Taint(Taint),
    /// The pool can have no node that meets this requirement of the pod.
    Requirement(Requirement),
    /// The pod requires a label that the pool does not set.
    UnknownLabel(Sym),
    Volume {
        claim: Sym,
        reach: Reach,
    },
    /// A spread or a pod affinity or anti-affinity over this key.
    Topology(Sym),
    /// With the most that any of the pool's types has left beside its DaemonSet pods.
    TooLarge {
        resource: Sym,
        wanted: i64,
        most: i64,
    },
    /// Each resource fits some type, and no type has them all.
    NoTypeFits,
    HostPort,
    MinValues {
        key: Sym,
        min: u32,
    },
    NoInstanceType,
    /// What the scheduler says of a new node of the group.
    Rejected(String),
    ZonesLost,
    NotReady(Sym),
    Static,
    BackedOff,
    Unhealthy,
    /// The group has no node to copy.
    ShapeUnknown,
    /// It has added this node for the pod, and the scheduler does not use it.
    Misjudged(Sym),
    NoPools,
    /// The autoscaler's own workload has no Ready pod.
    ProgramDown(Owner),
    TooManyUnready,
    Expendable {
        below: i32,
    },
    /// A claim is missing, or is unbound and does not wait for its pod.
    ClaimUnbound(Sym),
    /// It does not provision for pods that use this field.
    Unsupported(&'static str),
}
