//! What a filter plugin is given, and what it must provide.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use smallvec::SmallVec;
use whatif_model::resource::MAX_TOTAL;
use whatif_model::{Cluster, NodeId, NodeSet, Pod, PodEntry, PodTerm, ResourceClaim, Warning};

use crate::{Behaviour, DeviceReason, Plugin, Profile, Reason};

/// What every plugin reads.
pub(crate) struct Context<'a> {
    pub cluster: &'a Cluster,
    pub pod: &'a Pod,
    pub profile: &'a Profile,
    pub behaviour: &'a Behaviour,
    /// The nodes that pass the pod's node selector and required node affinity.
    pub selected: Rc<NodeSet>,
    /// The nodes with a taint that keeps the pod away.
    pub repelling: Rc<NodeSet>,
    pub warnings: RefCell<Vec<Warning>>,
    /// Set by InterPodAffinity, which reads it both to filter and to score.
    pub terms: OnceCell<Vec<(&'a PodTerm, &'a [PodEntry])>>,
    /// Set by DynamicResources, whose score and PostFilter read it.
    pub devices: OnceCell<Rc<dyn PodDevices + 'a>>,
}

pub(crate) trait PodDevices {
    /// The preference that the node meets, if the pod can have its devices there.
    fn outcome(&self, node: NodeId) -> Result<i64, DeviceReason>;
    /// The pod's allocated claims that the node cannot use.
    fn out_of_reach(&self, node: NodeId) -> Vec<&ResourceClaim>;
}

impl Context<'_> {
    pub fn warn(&self, warning: Warning) {
        self.warnings.borrow_mut().push(warning);
    }
}

/// The result of a plugin's cluster-wide work, which upstream calls PreFilter.
pub(crate) enum Prepared<'a> {
    /// It has nothing to say about this pod.
    Skip,
    /// No node can take the pod.
    Reject(Reason),
    Ready(Box<dyn Filter + 'a>),
}

impl<'a> Prepared<'a> {
    pub fn ready(filter: impl Filter + 'a) -> Self {
        Self::Ready(Box::new(filter))
    }
}

pub(crate) trait Filter {
    /// Adds every obstacle on the node, in the order in which upstream looks for them.
    fn check(&self, node: NodeId, trial: &Trial<'_>, found: &mut Findings<'_>);

    /// Keeps the nodes on which [`Self::check`] finds nothing with no pod added or removed. This is the hot loop.
    fn narrow(&self, nodes: &mut NodeSet);

    /// Splits nodes that it turns away into sets in which [`Self::check`] finds the same, amounts of room aside.
    /// A node that it leaves out is looked at by itself.
    fn same_obstacles(&self, _barred: NodeSet) -> Vec<NodeSet> {
        Vec::new()
    }

    /// The same, for sets for which kube-scheduler has the same words, and for which preemption is as hopeful.
    fn alike(&self, barred: NodeSet, _context: &Context<'_>) -> Vec<NodeSet> {
        self.same_obstacles(barred)
    }

    /// Records in `delta` what adding (`sign` 1) or removing (−1) a pod on the node changes for this plugin.
    fn tally(&self, _pod: &Pod, _node: NodeId, _sign: i64, _delta: &mut Delta) {}

    /// Nodes that it turns away whichever pods of lower priority go. It need not name them all.
    fn beyond_preemption(&self, _context: &Context<'_>) -> NodeSet {
        NodeSet::default()
    }

    /// The only nodes that reach the filters at all, if this plugin names them beforehand.
    fn candidates(&self) -> Option<&NodeSet> {
        None
    }
}

/// The nodes that a filter turns away, less those on which one of `blockers` could be preempted.
pub(crate) fn barred_despite(
    filter: &impl Filter,
    context: &Context<'_>,
    blockers: impl Iterator<Item = PodEntry>,
) -> NodeSet {
    let (pods, all) = (&context.cluster.pods, context.cluster.nodes.all());
    let mut hopeful = all.clone();
    filter.narrow(&mut hopeful);
    let lower = blockers.filter(|member| pods[member.pod].priority() < context.pod.priority());
    hopeful.extend(lower.filter_map(|member| member.node));
    all.difference(&hopeful)
}

/// Of each set, the nodes that are in `test` and those that are not. No half is empty.
pub(crate) fn halved(sets: Vec<NodeSet>, test: &NodeSet) -> Vec<NodeSet> {
    let halves = sets.into_iter().flat_map(|mut nodes| [nodes.split_off(test), Some(nodes)]);
    halves.flatten().filter(|nodes| !nodes.is_empty()).collect()
}

/// Counters whose meaning is each plugin's own. All start at 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Delta(SmallVec<[i64; 4]>);

impl Delta {
    #[inline]
    pub fn get(&self, counter: usize) -> i64 {
        self.0.get(counter).copied().unwrap_or(0)
    }

    pub fn add(&mut self, counter: usize, amount: i64) {
        if self.0.len() <= counter {
            self.0.resize(counter + 1, 0);
        }
        self.0[counter] = (self.0[counter] + amount).clamp(-MAX_TOTAL, MAX_TOTAL);
    }

    pub fn add_all(&mut self, other: &Self, sign: i64) {
        other.0.iter().enumerate().for_each(|(counter, amount)| self.add(counter, sign * amount));
    }
}

/// How one node is imagined to differ from the cluster: nominated pods have arrived, or victims have left.
pub(crate) struct Trial<'t> {
    /// The sum of this plugin's [`Filter::tally`] over those pods.
    pub delta: &'t Delta,
    /// The pods themselves, for what cannot be summed.
    pub added: &'t [&'t Pod],
    pub removed: &'t [&'t Pod],
}

/// One thing that keeps the pod off a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    pub plugin: Plugin,
    pub reason: Reason,
    /// kube-scheduler counts it in its message: it stops at a node's first failing plugin.
    pub first: bool,
}

pub type Obstacles = SmallVec<[Obstacle; 2]>;

/// Collects one plugin's obstacles on one node.
pub(crate) struct Findings<'o> {
    obstacles: &'o mut Obstacles,
    plugin: Plugin,
    is_first_plugin: bool,
}

impl<'o> Findings<'o> {
    pub fn new(obstacles: &'o mut Obstacles, plugin: Plugin) -> Self {
        Self { is_first_plugin: obstacles.is_empty(), obstacles, plugin }
    }

    /// An obstacle that upstream reports only if it has found no other.
    pub fn add(&mut self, reason: Reason) {
        self.obstacles.push(Obstacle { plugin: self.plugin, reason, first: self.obstacles.is_empty() });
    }

    /// An obstacle that upstream reports beside the others of the same plugin.
    pub fn add_alongside(&mut self, reason: Reason) {
        self.obstacles.push(Obstacle { plugin: self.plugin, reason, first: self.is_first_plugin });
    }
}

/// What is left of a plugin whose Filter is disabled while its PreFilter still names the candidates.
pub(crate) struct CandidatesOnly(pub NodeSet);

impl Filter for CandidatesOnly {
    fn check(&self, _: NodeId, _: &Trial<'_>, _: &mut Findings<'_>) {}

    fn narrow(&self, _: &mut NodeSet) {}

    fn candidates(&self) -> Option<&NodeSet> {
        Some(&self.0)
    }
}

/// A filter that is one set of nodes and one reason.
pub(crate) struct Barred<'a> {
    nodes: Cow<'a, NodeSet>,
    reason: Reason,
}

impl<'a> Barred<'a> {
    pub fn prepare(nodes: Cow<'a, NodeSet>, reason: Reason) -> Prepared<'a> {
        if nodes.is_empty() { Prepared::Skip } else { Prepared::ready(Self { nodes, reason }) }
    }
}

impl Filter for Barred<'_> {
    fn check(&self, node: NodeId, _: &Trial<'_>, found: &mut Findings<'_>) {
        if self.nodes.contains(node) {
            found.add(self.reason.clone());
        }
    }

    fn narrow(&self, nodes: &mut NodeSet) {
        nodes.subtract(&self.nodes);
    }

    fn same_obstacles(&self, barred: NodeSet) -> Vec<NodeSet> {
        vec![barred]
    }

    fn beyond_preemption(&self, _: &Context<'_>) -> NodeSet {
        NodeSet::clone(&self.nodes)
    }
}
