//! Why nodes turn a pod away, in brief: nodes with the same obstacles together, and the one that comes nearest.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use whatif_model::{Counting, NodeId, Sym, Taint, keys, resource};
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
    pub nodes: Vec<Sym>,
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
        Self::of_nodes(attempt, attempt.cluster().nodes.ids().map(|node| (node, attempt.obstacles(node))))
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
        let word = |(_, _, node)| Miss::new(node, &attempt.obstacles(node)).nearest(attempt);
        Self { nearest_miss: nearest.map(word), ..Self::default() }
    }

    /// For a caller that has the obstacles of the nodes that matter, in order of name.
    pub fn of_nodes(attempt: &Attempt<'_>, nodes: impl IntoIterator<Item = (NodeId, Obstacles)>) -> Self {
        // Most nodes have the same as one just before them, and a copy for each would outgrow the processor's cache.
        const RECENT: usize = 8;
        let (mut distinct, mut barred) = (Vec::<Obstacles>::new(), Vec::new());
        for (node, obstacles) in nodes.into_iter().filter(|(_, obstacles)| !obstacles.is_empty()) {
            let known = (0..distinct.len()).rev().take(RECENT).find(|at| distinct[*at] == obstacles);
            barred.push((node, known.unwrap_or(distinct.len())));
            if known.is_none() {
                distinct.push(obstacles);
            }
        }
        let miss = |(node, at): (_, usize)| Miss::new(node, &distinct[at]);
        let mut misses = Vec::from_iter(barred.into_iter().map(miss));
        misses.sort_by_key(|miss| miss.distance);
        Self {
            groups: groups(attempt, &misses),
            nearest_miss: misses.first().filter(|miss| miss.distance < WRONG_SORT).map(|miss| miss.nearest(attempt)),
            stranded: stranded(attempt, &misses),
        }
    }
}

struct Miss<'o> {
    node: NodeId,
    obstacles: &'o [Obstacle],
    distance: i64,
}

impl<'o> Miss<'o> {
    fn new(node: NodeId, obstacles: &'o [Obstacle]) -> Self {
        Self { node, obstacles, distance: obstacles.iter().map(distance).sum() }
    }

    /// The obstacles worth a person's time. A cordon's taint repeats the cordon, two pods that repel each other are
    /// one obstacle, and a node that the pod does not select would not do whatever else were fixed.
    fn telling(&self) -> impl Iterator<Item = &'o Obstacle> + use<'o> {
        let unselected =
            self.obstacles.iter().position(|it| matches!(it.plugin, Plugin::NodeName | Plugin::NodeAffinity));
        let is_cordoned = self.obstacles.iter().any(|it| it.reason == Reason::Cordoned);
        let obstacles = unselected.map_or(self.obstacles, |at| &self.obstacles[at..=at]);
        let is_repeat = move |reason: &Reason| match reason {
            Reason::RepelledBy { pod, .. } => {
                obstacles.iter().any(|it| matches!(it.reason, Reason::AntiAffinity { near, .. } if near == *pod))
            }
            reason => is_cordoned && is_cordon_taint(reason),
        };
        obstacles.iter().filter(move |it| !is_repeat(&it.reason))
    }

    fn worded(&self, attempt: &Attempt<'_>) -> Vec<Worded> {
        self.telling().map(|obstacle| Worded::new(attempt, obstacle, self.node)).collect()
    }

    fn name(&self, attempt: &Attempt<'_>) -> Sym {
        attempt.cluster().nodes.name(self.node).clone()
    }

    fn nearest(&self, attempt: &Attempt<'_>) -> NearestMiss {
        let mut nearest = NearestMiss { node: self.name(attempt), shortfalls: Vec::new(), rules: Vec::new() };
        for obstacle in self.telling() {
            match &obstacle.reason {
                Reason::Insufficient { resource, wanted, available, .. } => {
                    nearest.shortfalls.push((resource.clone(), wanted - available));
                }
                _ => nearest.rules.push(Worded::new(attempt, obstacle, self.node)),
            }
        }
        nearest
    }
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

fn groups(attempt: &Attempt<'_>, misses: &[Miss<'_>]) -> Vec<NodeGroup> {
    type Signature<'o> = SmallVec<[(Cow<'static, str>, Option<&'o Taint>); 3]>;
    let mut positions: FxHashMap<Signature<'_>, usize> = FxHashMap::default();
    let mut members: Vec<Vec<&Miss<'_>>> = Vec::new();
    let mut last: Option<(&Miss<'_>, usize)> = None;
    for miss in misses {
        // Nodes of one sort stand together, and comparing their reasons is quicker than wording them.
        if let Some((_, position)) = last.filter(|(other, _)| other.obstacles == miss.obstacles) {
            members[position].push(miss);
            continue;
        }
        let signature = miss.telling().map(|obstacle| match &obstacle.reason {
            Reason::Taint(taint) => (Cow::Borrowed(""), Some(taint)),
            reason => (attempt.wording(reason), None),
        });
        let position = *positions.entry(signature.collect()).or_insert(members.len());
        members.resize(members.len().max(position + 1), Vec::new());
        members[position].push(miss);
        last = Some((miss, position));
    }
    let keys = attempt.pod().spec.placement.required_keys();
    let topologies: Vec<_> = keys.map(|key| attempt.cluster().nodes.topology(key)).collect();
    // A node's values for the labels that the pod selects by.
    let selection = |node| topologies.iter().map(move |topology| topology.domain_of(node));
    let group = |members: Vec<&Miss<'_>>| {
        let obstacles = members[0].worded(attempt);
        let is_uniform = members[1..].iter().all(|miss| {
            let mut pairs = miss.telling().zip(members[0].telling().zip(&obstacles));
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
        let unselected = members[0].telling().find(|it| it.plugin == Plugin::NodeAffinity);
        let requirement = unselected.map(|it| attempt.requirement(&it.reason, members[0].node));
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
        obstacles: miss.worded(attempt),
    };
    misses.iter().filter(|miss| miss.obstacles.iter().all(is_other_room)).map(strand).collect()
}
