//! One scheduling attempt: the prepared filters, and what they say about each node.

use std::cell::{OnceCell, RefCell};

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};
use whatif_model::{Cluster, NodeId, NodeSet, Pod, Warning};

use crate::filter::{CandidatesOnly, Context, Delta, Filter, Findings, Prepared, Trial, halved};
use crate::{Obstacle, Obstacles, Plugin, Reason, Scheduler, Scores};

pub struct Attempt<'a> {
    pub(crate) context: Context<'a>,
    filters: Vec<(Plugin, Box<dyn Filter + 'a>)>,
    /// Plugins that turned the pod away before looking at any node. Upstream stops at the first.
    rejections: Vec<(Plugin, Reason)>,
    /// Waiting pods of at least this priority, whose room on their nominated nodes is kept for them.
    nominated: Vec<(NodeId, &'a Pod)>,
}

/// Pods imagined onto or off one node, with their effect on each filter.
#[derive(Clone, Default)]
pub(crate) struct Changes<'a> {
    deltas: Effect,
    added: Vec<&'a Pod>,
    pub removed: Vec<&'a Pod>,
}

/// One [`Delta`] for each filter.
pub(crate) type Effect = Vec<Delta>;

impl Changes<'_> {
    pub fn apply(&mut self, effect: &Effect, sign: i64) {
        self.deltas.resize(effect.len(), Delta::default());
        self.deltas.iter_mut().zip(effect).for_each(|(delta, change)| delta.add_all(change, sign));
    }
}

impl<'a> Attempt<'a> {
    pub(crate) fn new(
        scheduler: &'a Scheduler,
        cluster: &'a Cluster,
        pod: &'a Pod,
        runs: impl Fn(Plugin) -> bool,
    ) -> Self {
        let profile = scheduler.config.profile(pod.spec.scheduler_name());
        let context = Context {
            cluster,
            pod,
            profile: profile.unwrap_or(&scheduler.config.fallback),
            behaviour: &scheduler.behaviour,
            selected: cluster.nodes.selected_by(&pod.spec.placement).into(),
            repelling: cluster.nodes.repelling(&pod.spec.tolerations).into(),
            warnings: RefCell::default(),
            terms: OnceCell::new(),
            devices: OnceCell::new(),
        };
        context.profile.warnings.iter().for_each(|warning| context.warn(warning.clone()));
        if profile.is_none() {
            context.warn(Warning::OtherScheduler { name: pod.spec.scheduler_name().into() });
        }
        if !pod.spec.unknown_fields.is_empty() {
            context.warn(Warning::PodFieldsNotModelled { fields: pod.spec.unknown_fields.clone() });
        }
        let (mut filters, mut rejections) = (Vec::with_capacity(8), Vec::new());
        let half_enabled = &context.profile.pre_filters_only;
        for &plugin in
            context.profile.filters.iter().chain(half_enabled).chain([&Plugin::VirtualNodes]).filter(|it| runs(**it))
        {
            match plugin.prepare(&context) {
                Prepared::Skip => {}
                Prepared::Reject(reason) => rejections.push((plugin, reason)),
                Prepared::Ready(filter) if !half_enabled.contains(&plugin) => filters.push((plugin, filter)),
                Prepared::Ready(filter) => {
                    if let Some(nodes) = filter.candidates() {
                        filters.push((plugin, Box::new(CandidatesOnly(nodes.clone()))));
                    }
                }
            }
        }
        // PreFilters keep their default order when a profile reorders the Filters.
        rejections.sort_by_key(|(plugin, reason)| (!reason.ends_attempt(), *plugin));
        let nominated = (cluster.pods.nominated())
            .filter(|(_, other)| other.priority() >= pod.priority() && other.key != pod.key)
            .filter_map(|(_, other)| Some((cluster.nodes.id(other.nominated_node()?)?, &**other)))
            .collect();
        let mut attempt = Self { context, filters, rejections, nominated };
        if attempt.context.devices.get().is_some() && attempt.rejections.is_empty() {
            let fault = attempt.reaching(Plugin::DynamicResources).and_then(|nodes| attempt.device_fault(&nodes));
            attempt.rejections.extend(fault.map(|reason| (Plugin::DynamicResources, reason)));
        }
        attempt
    }

    /// The nodes that pass the filters before this one; `None` if it does not run.
    fn reaching(&self, plugin: Plugin) -> Option<NodeSet> {
        let earlier = &self.filters[..self.filters.iter().position(|(other, _)| *other == plugin)?];
        let mut nodes = self.cluster().nodes.all().clone();
        self.filters.iter().filter_map(|(_, filter)| filter.candidates()).for_each(|named| nodes.intersect(named));
        earlier.iter().for_each(|(_, filter)| filter.narrow(&mut nodes));
        Some(nodes)
    }

    pub fn pod(&self) -> &'a Pod {
        self.context.pod
    }

    pub fn cluster(&self) -> &'a Cluster {
        self.context.cluster
    }

    pub fn runs_filter(&self, plugin: Plugin) -> bool {
        self.context.profile.filters.contains(&plugin)
    }

    /// What could not be checked for this pod.
    pub fn warnings(&self) -> Vec<Warning> {
        self.context.warnings.borrow().clone()
    }

    /// Why the pod was turned away before any node was looked at.
    pub fn rejection(&self) -> Option<&(Plugin, Reason)> {
        self.rejections.first()
    }

    /// Every node that passes every filter.
    pub fn feasible(&self) -> NodeSet {
        if !self.rejections.is_empty() {
            return NodeSet::default();
        }
        let mut nodes = self.cluster().nodes.all().clone();
        for (_, filter) in &self.filters {
            filter.candidates().inspect(|candidates| nodes.intersect(candidates));
            filter.narrow(&mut nodes);
        }
        for &(node, _) in &self.nominated {
            if nodes.contains(node) && !self.fits(node) {
                nodes.remove(node);
            }
        }
        nodes
    }

    pub fn fits(&self, node: NodeId) -> bool {
        self.examine(node, &Changes::default(), false).is_empty()
    }

    /// Every obstacle on the node, so that fixing one does not uncover the next.
    pub fn obstacles(&self, node: NodeId) -> Obstacles {
        self.examine(node, &Changes::default(), true)
    }

    /// The obstacles that kube-scheduler would count.
    pub fn first_obstacles(&self, node: NodeId) -> Obstacles {
        let mut obstacles = self.examine(node, &Changes::default(), false);
        obstacles.retain(|obstacle| obstacle.first);
        obstacles
    }

    /// Every node, in sets whose [`Self::first_obstacles`] have the same words: one member of each, and its size.
    pub(crate) fn kinds_of_node(&self) -> Vec<(NodeId, usize)> {
        let mut unsorted = self.cluster().nodes.all().clone();
        let mut reaching = unsorted.clone();
        self.nominated.iter().for_each(|(node, _)| reaching.remove(*node));
        let mut sets = Vec::new();
        if self.rejections.is_empty() {
            let before = reaching.clone();
            self.filters
                .iter()
                .filter_map(|(_, filter)| filter.candidates())
                .for_each(|named| reaching.intersect(named));
            sets.push(before.difference(&reaching));
            for (_, filter) in &self.filters {
                let before = reaching.clone();
                filter.narrow(&mut reaching);
                sets.extend(filter.alike(before.difference(&reaching), &self.context));
            }
        }
        sets.iter().for_each(|nodes| unsorted.subtract(nodes));
        let sorted = sets.iter().filter_map(|nodes| Some((nodes.iter().next()?, nodes.len())));
        sorted.chain(unsorted.iter().map(|node| (node, 1))).collect()
    }

    /// Every node, in lists whose [`Self::obstacles`] differ only in the amounts of a [`Reason::Insufficient`].
    pub fn nodes_by_obstacles(&self) -> Vec<SmallVec<[NodeId; 2]>> {
        let (mut unsorted, mut sorted) = (self.cluster().nodes.all().clone(), self.cluster().nodes.all().clone());
        self.nominated.iter().for_each(|(node, _)| sorted.remove(*node));
        let mut sets = vec![sorted.clone()];
        for (_, filter) in &self.filters {
            let mut passing = sorted.clone();
            filter.narrow(&mut passing);
            let mut parts = filter.same_obstacles(sorted.difference(&passing));
            parts.push(passing);
            let pairs = sets.iter().cartesian_product(&parts).filter(|(set, part)| set.overlaps(part));
            sets = pairs.map(|(set, part)| set.intersection(part)).collect();
            sets = filter.candidates().into_iter().fold(sets, halved);
        }
        sets.retain(|nodes| !nodes.is_empty());
        sets.iter().for_each(|nodes| unsorted.subtract(nodes));
        sets.iter().map(|nodes| nodes.to_vec().into()).chain(unsorted.iter().map(|node| smallvec![node])).collect()
    }

    /// Scores are relative, so pass all the feasible nodes at once.
    pub fn scores(&self, feasible: &NodeSet) -> Scores<'a> {
        Scores::new(&self.context, feasible)
    }

    /// The nodes among which kube-scheduler would pick at random, in no fixed order. Empty if none fits.
    pub fn best(&self) -> Vec<NodeId> {
        self.best_and_choices().0
    }

    /// [`Self::best`], and how many nodes those were chosen from.
    pub fn best_and_choices(&self) -> (Vec<NodeId>, usize) {
        let nominated = self.pod().nominated_node().and_then(|name| self.cluster().nodes.id(name));
        if let Some(node) = nominated.filter(|node| self.fits(*node)) {
            return (vec![node], 1);
        }
        let feasible = self.feasible();
        let choices = feasible.len();
        (if choices <= 1 { feasible.iter().collect() } else { self.scores(&feasible).best().collect() }, choices)
    }

    /// For each filter, nodes that no eviction would open. Those that await a nominated pod are left out.
    pub(crate) fn beyond_preemption(&self) -> Vec<(Plugin, NodeSet)> {
        let awaiting: NodeSet = self.nominated.iter().map(|(node, _)| *node).collect();
        let sets = self.filters.iter().map(|(plugin, filter)| (*plugin, filter.beyond_preemption(&self.context)));
        sets.map(|(plugin, nodes)| (plugin, nodes.difference(&awaiting))).collect()
    }

    /// What adding the pod to the node would change.
    pub(crate) fn effect(&self, pod: &Pod, node: NodeId) -> Effect {
        let mut effect = vec![Delta::default(); self.filters.len()];
        self.filters.iter().zip(&mut effect).for_each(|((_, filter), delta)| filter.tally(pod, node, 1, delta));
        effect
    }

    /// With `every` false it stops, as upstream does, at the first plugin that fails.
    pub(crate) fn examine(&self, node: NodeId, changes: &Changes<'a>, every: bool) -> Obstacles {
        let mut obstacles = self.before_filters(node);
        if !obstacles.is_empty() && !every {
            return obstacles;
        }
        let before = obstacles.len();
        let guests: SmallVec<[&Pod; 2]> =
            self.nominated.iter().filter(|(home, _)| *home == node).map(|(_, guest)| *guest).collect();
        if !guests.is_empty() {
            let mut crowded = changes.clone();
            guests.iter().for_each(|guest| crowded.apply(&self.effect(guest, node), 1));
            crowded.added.extend(guests);
            self.run_filters(node, &crowded, every, &mut obstacles);
        }
        // A nominated pod may never arrive, so the node must also do without it.
        if obstacles.len() == before {
            self.run_filters(node, changes, every, &mut obstacles);
        }
        obstacles
    }

    fn before_filters(&self, node: NodeId) -> Obstacles {
        let mut obstacles = Obstacles::new();
        for (plugin, reason) in &self.rejections {
            Findings::new(&mut obstacles, *plugin).add(reason.clone());
        }
        let narrowing = self.filters.iter().filter_map(|(plugin, filter)| Some((*plugin, filter.candidates()?)));
        if let Some((plugin, _)) = narrowing.clone().find(|(_, candidates)| !candidates.contains(node)) {
            let first = obstacles.is_empty() && self.context.behaviour.counts_narrowed_nodes;
            let reason = Reason::NotACandidate(narrowing.map(|(plugin, _)| plugin).collect());
            obstacles.push(Obstacle { plugin, reason, first });
        }
        obstacles
    }

    fn run_filters(&self, node: NodeId, changes: &Changes<'a>, every: bool, obstacles: &mut Obstacles) {
        let unchanged = Delta::default();
        for (i, (plugin, filter)) in self.filters.iter().enumerate() {
            let delta = changes.deltas.get(i).unwrap_or(&unchanged);
            let trial = Trial { delta, added: &changes.added, removed: &changes.removed };
            filter.check(node, &trial, &mut Findings::new(obstacles, *plugin));
            if !every && !obstacles.is_empty() {
                return;
            }
        }
    }
}
