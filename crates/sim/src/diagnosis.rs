//! Why nodes turn a pod away, in brief: nodes with the same obstacles together, and the one that comes nearest.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use whatif_model::{Counting, NodeId, Sym, Taint, keys, prefetch, resource};
use whatif_scheduler::{Attempt, Obstacle, Obstacles, Plugin, Reason};

/// Distances from fitting, in thousandths of the pod's request. A rule outweighs the lack of any amount of room.
const WHOLE_REQUEST: i64 = 1000;
const RULE: i64 = 10 * WHOLE_REQUEST;
const RESERVED: i64 = 10 * RULE;
const WRONG_SORT: i64 = 10 * RESERVED;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnosis {
    /// Each node that turns the pod away is in one group. The nearest to fitting comes first.
    pub groups: Vec<NodeGroup>,
    /// Never a node of the wrong sort, such as one that the pod does not select.
    pub nearest_miss: Option<NearestMiss>,
    pub stranded: Vec<Stranded>,
}

/// Nodes with the same obstacles.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeGroup {
    /// The nearest to fitting first.
    pub nodes: Arc<[Sym]>,
    /// Those of the first node.
    pub obstacles: Vec<Worded>,
    /// The details hold for every node, not only the first.
    pub is_uniform: bool,
    /// What the pod requires of a node's labels, if that is the obstacle.
    pub requirement: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NearestMiss {
    pub node: Sym,
    /// How much it lacks of each resource.
    pub shortfalls: Vec<(Sym, i64)>,
    /// Its other obstacles.
    pub rules: Vec<Worded>,
}

/// A node that has the GPUs that the pod asks for, and lacks only other room.
#[derive(Clone, Debug, PartialEq)]
pub struct Stranded {
    pub node: Sym,
    pub resource: Sym,
    pub free: i64,
    pub obstacles: Vec<Worded>,
}

/// An obstacle, in kube-scheduler's words and in ours.
#[derive(Clone, Debug, PartialEq)]
pub struct Worded {
    pub plugin: Plugin,
    pub message: Cow<'static, str>,
    pub detail: String,
    /// The resource that the node has too little of, if that is the obstacle.
    pub resource: Option<Sym>,
    pub first: bool,
}

impl NodeGroup {
    pub fn has_only(&self, plugin: Plugin) -> bool {
        self.obstacles.iter().all(|obstacle| obstacle.plugin == plugin)
    }
}

impl Worded {
    pub fn new(attempt: &Attempt<'_>, obstacle: &Obstacle, node: NodeId) -> Self {
        let Obstacle { plugin, reason, first } = obstacle;
        let resource = if let Reason::Insufficient { resource, .. } = reason { Some(resource.clone()) } else { None };
        let (message, detail) = (attempt.wording(reason), attempt.detail(reason, node));
        Self { plugin: *plugin, message, detail, resource, first: *first }
    }
}

impl Diagnosis {
    /// What wording a node's obstacles costs, in the units of [`crate::Progress::spend`].
    pub const WORK_PER_NODE: usize = 20;

    pub fn of(attempt: &Attempt<'_>) -> Self {
        let sorts = attempt.nodes_by_obstacles().into_iter().map(|nodes| (attempt.obstacles(nodes[0]), nodes));
        Self::of_sorts(attempt, sorts)
    }

    /// [`Self::of`] with only its nearest miss, for which most nodes need no look. It is none of `except`.
    pub fn of_nearest_miss(attempt: &Attempt<'_>, except: &whatif_model::NodeSet) -> Self {
        let nodes = &attempt.cluster().nodes;
        let selected = nodes.selected_by(&attempt.pod().spec.placement);
        let candidates = if attempt.runs_filter(Plugin::NodeAffinity) { &selected } else { nodes.all() };
        let (at_least, mut nearest) = (least_distance(attempt), None::<(i64, u32, NodeId)>);
        candidates.difference(except).for_each(|node| {
            if nearest.is_some_and(|(distance, ..)| at_least(node) > distance as f64) {
                return;
            }
            let obstacles = attempt.obstacles(node);
            let own = (!obstacles.is_empty()).then(|| (obstacles.iter().map(distance).sum(), nodes.rank(node), node));
            nearest = nearest.into_iter().chain(own).min();
        });
        let nearest = nearest.filter(|(distance, ..)| *distance < WRONG_SORT);
        let word = |(_, _, node)| nearest_miss(attempt, node, &attempt.obstacles(node));
        Self { nearest_miss: nearest.map(word), ..Self::default() }
    }

    /// For a caller that has the obstacles of the nodes that matter.
    pub fn of_nodes(attempt: &Attempt<'_>, nodes: impl IntoIterator<Item = (NodeId, Obstacles)>) -> Self {
        Self::of_sorts(attempt, nodes.into_iter().map(|(node, obstacles)| (obstacles, smallvec![node])))
    }

    /// Each list of nodes comes with the obstacles of its first, which are the others' but for amounts of room.
    fn of_sorts(attempt: &Attempt<'_>, sorts: impl Iterator<Item = (Obstacles, SmallVec<[NodeId; 2]>)>) -> Self {
        let (cluster, sorts) =
            (attempt.cluster(), Vec::from_iter(sorts.filter(|(obstacles, _)| !obstacles.is_empty())));
        let mut order = Vec::with_capacity(sorts.iter().map(|(_, nodes)| nodes.len()).sum());
        for (sort, (obstacles, nodes)) in sorts.iter().enumerate() {
            let (mut shared, mut lacks) = (0, SmallVec::<[_; 2]>::new());
            for obstacle in obstacles {
                match &obstacle.reason {
                    Reason::Insufficient { resource, wanted, allocatable: 1.., .. } if nodes.len() > 1 => {
                        lacks.push((*wanted, cluster.free(resource)));
                    }
                    _ => shared += distance(obstacle),
                }
            }
            order.extend(nodes.iter().map(|&node| {
                let own: i64 = lacks.iter().map(|(wanted, free)| shortfall(*wanted, free(node)).ceil() as i64).sum();
                (
                    (shared + own).min(i32::MAX.into()) << u32::BITS | i64::from(cluster.nodes.rank(node)),
                    node,
                    sort as u32,
                )
            }));
        }
        // By distance and then by rank. As one number, in a short entry, they sort faster.
        order.sort_unstable_by_key(|(key, ..)| *key);
        let misses = Vec::from_iter(order.into_iter().map(|(key, node, sort)| {
            let (obstacles, nodes) = &sorts[sort as usize];
            Miss { node, distance: key >> u32::BITS, sort: sort as usize, obstacles, are_its_own: node == nodes[0] }
        }));
        let nearest = misses.first().filter(|miss| miss.distance < WRONG_SORT);
        Self {
            groups: groups(attempt, &misses, sorts.len()),
            nearest_miss: nearest.map(|miss| nearest_miss(attempt, miss.node, &miss.exact(attempt))),
            stranded: stranded(attempt, &misses),
        }
    }
}

struct Miss<'o> {
    node: NodeId,
    distance: i64,
    /// The nodes of one sort share their obstacles, whose amounts are those of only one.
    sort: usize,
    obstacles: &'o [Obstacle],
    are_its_own: bool,
}

impl<'o> Miss<'o> {
    fn exact(&self, attempt: &Attempt<'_>) -> Cow<'o, [Obstacle]> {
        if self.are_its_own { self.obstacles.into() } else { attempt.obstacles(self.node).into_vec().into() }
    }

    fn name(&self, attempt: &Attempt<'_>) -> Sym {
        attempt.cluster().nodes.name(self.node).clone()
    }
}

/// The obstacles worth a person's time. A cordon's taint repeats the cordon, two pods that repel each other are
/// one obstacle, and a node that the pod does not select would not do whatever else were fixed.
fn telling(obstacles: &[Obstacle]) -> impl Iterator<Item = &Obstacle> {
    let unselected = obstacles.iter().position(|it| matches!(it.plugin, Plugin::NodeName | Plugin::NodeAffinity));
    let is_cordoned = obstacles.iter().any(|it| it.reason == Reason::Cordoned);
    let obstacles = unselected.map_or(obstacles, |at| &obstacles[at..=at]);
    let is_repeat = move |reason: &Reason| match reason {
        Reason::RepelledBy { pod, .. } => {
            obstacles.iter().any(|it| matches!(it.reason, Reason::AntiAffinity { near, .. } if near == *pod))
        }
        reason => is_cordoned && is_cordon_taint(reason),
    };
    obstacles.iter().filter(move |it| !is_repeat(&it.reason))
}

fn worded(attempt: &Attempt<'_>, node: NodeId, obstacles: &[Obstacle]) -> Vec<Worded> {
    telling(obstacles).map(|obstacle| Worded::new(attempt, obstacle, node)).collect()
}

fn nearest_miss(attempt: &Attempt<'_>, node: NodeId, obstacles: &[Obstacle]) -> NearestMiss {
    let name = attempt.cluster().nodes.name(node).clone();
    let mut nearest = NearestMiss { node: name, shortfalls: Vec::new(), rules: Vec::new() };
    for obstacle in telling(obstacles) {
        match &obstacle.reason {
            Reason::Insufficient { resource, wanted, available, .. } => {
                nearest.shortfalls.push((resource.clone(), wanted - available));
            }
            _ => nearest.rules.push(Worded::new(attempt, obstacle, node)),
        }
    }
    nearest
}

fn is_cordon_taint(reason: &Reason) -> bool {
    matches!(reason, Reason::Taint(taint) if taint.key == keys::UNSCHEDULABLE)
}

fn shortfall(wanted: i64, available: i64) -> f64 {
    WHOLE_REQUEST as f64 * (1.0 - available.clamp(0, wanted) as f64 / wanted as f64)
}

/// What the lack of CPU and memory alone adds to a node's distance, which is far quicker to find than its obstacles.
fn least_distance<'a>(attempt: &Attempt<'a>) -> impl Fn(NodeId) -> f64 + use<'a> {
    let (cluster, pod) = (attempt.cluster(), attempt.pod());
    // Whether pod-level requests count depends on the version.
    let is_checked = attempt.runs_filter(Plugin::NodeResourcesFit) && pod.spec.requests.is_empty();
    let needs =
        [resource::CPU, resource::MEMORY].map(|name| (pod.amount(name, Counting::INCOMING), cluster.free(name)));
    move |node| {
        let needs = needs.iter().filter(|(wanted, _)| is_checked && *wanted > 0);
        needs.map(|(wanted, free)| shortfall(*wanted, free(node))).sum()
    }
}

fn distance(obstacle: &Obstacle) -> i64 {
    match &obstacle.reason {
        Reason::Insufficient { allocatable: 0, .. } | Reason::OtherNodeNamed | Reason::VirtualNode => WRONG_SORT,
        Reason::Insufficient { wanted, available, .. } => shortfall(*wanted, *available).ceil() as i64,
        Reason::TooManyPods { .. } => WHOLE_REQUEST,
        reason if is_cordon_taint(reason) => 0,
        Reason::Taint(_) | Reason::Cordoned => RESERVED,
        _ if obstacle.plugin == Plugin::NodeAffinity => WRONG_SORT,
        _ => RULE,
    }
}

fn groups(attempt: &Attempt<'_>, misses: &[Miss<'_>], sorts: usize) -> Vec<NodeGroup> {
    type Signature<'o> = SmallVec<[(Cow<'static, str>, Option<&'o Taint>); 3]>;
    let (mut positions, mut of_sorts) = (FxHashMap::<Signature<'_>, usize>::default(), vec![None; sorts]);
    let mut members: Vec<Vec<&Miss<'_>>> = Vec::new();
    for miss in misses {
        let position = *of_sorts[miss.sort].get_or_insert_with(|| {
            let signature = telling(miss.obstacles).map(|obstacle| match &obstacle.reason {
                Reason::Taint(taint) => (Cow::Borrowed(""), Some(taint)),
                reason => (attempt.wording(reason), None),
            });
            *positions.entry(signature.collect()).or_insert(members.len())
        });
        members.resize_with(members.len().max(position + 1), Vec::new);
        members[position].push(miss);
    }
    let keys = attempt.pod().spec.placement.required_keys();
    let topologies: Vec<_> = keys.map(|key| attempt.cluster().nodes.topology(key)).collect();
    // A node's values for the labels that the pod selects by.
    let selection = |node| topologies.iter().map(move |topology| topology.domain_of(node));
    let group = |members: Vec<&Miss<'_>>| {
        let first = members[0].exact(attempt);
        let (obstacles, first) = (worded(attempt, members[0].node, &first), Vec::from_iter(telling(&first)));
        let has_amounts = obstacles.iter().any(|it| it.resource.is_some());
        let is_uniform = members[1..].iter().all(|miss| {
            let own = if has_amounts { miss.exact(attempt) } else { miss.obstacles.into() };
            let mut pairs = telling(&own).zip(first.iter().zip(&obstacles));
            pairs.all(|(own, (first, worded))| match own.reason {
                // These are worded without looking at the node, which spares wording them for thousands.
                Reason::Insufficient { .. } | Reason::Taint(_) | Reason::Cordoned if own.reason == first.reason => true,
                Reason::NodeSelection
                    if own.reason == first.reason && selection(miss.node).eq(selection(members[0].node)) =>
                {
                    true
                }
                _ => attempt.detail(&own.reason, miss.node) == worded.detail,
            })
        });
        let unselected = first.iter().find(|it| it.plugin == Plugin::NodeAffinity);
        let requirement = unselected.map(|it| attempt.requirement(&it.reason, members[0].node));
        prefetch::each(members.iter().map(|miss| attempt.cluster().nodes.name(miss.node).as_str()));
        NodeGroup { nodes: members.iter().map(|miss| miss.name(attempt)).collect(), obstacles, is_uniform, requirement }
    };
    members.into_iter().map(group).collect()
}

fn stranded(attempt: &Attempt<'_>, misses: &[Miss<'_>]) -> Vec<Stranded> {
    let demand = attempt.pod().demand(Counting::INCOMING);
    let Some((gpu, _)) = demand.iter().find(|(name, _)| resource::is_gpu(name)) else {
        return Vec::new();
    };
    let free = attempt.cluster().free(gpu);
    let is_other_room = |obstacle: &Obstacle| match &obstacle.reason {
        Reason::Insufficient { resource, .. } => !resource::is_gpu(resource),
        reason => matches!(reason, Reason::TooManyPods { .. }),
    };
    let strand = |miss: &Miss<'_>| Stranded {
        node: miss.name(attempt),
        resource: gpu.clone(),
        free: free(miss.node),
        obstacles: worded(attempt, miss.node, &miss.exact(attempt)),
    };
    misses.iter().filter(|miss| miss.obstacles.iter().all(is_other_room)).map(strand).collect()
}
