//! The kernel of a simulation: a fork of the cluster, the API server's side of each change, a clock, a trace and one
//! loop. It knows no controller by name.

mod clock;
mod controller;
mod objects;
mod pods;
mod precedents;
mod run;
pub(crate) mod ties;

use std::sync::Arc;

pub use clock::TimerId;
pub use controller::{Controller, Slot, WatchEvent};
use whatif_model::{Cluster, Key, Kind, NodeId, Pod, Seconds, Timestamp, Warning, WarningSet};
use whatif_scheduler::Scheduler;

use self::precedents::Precedents;
use crate::admission::{Evidence, Policies, Quotas, Replicas};
use crate::status::Status;
use crate::trace::{Event, Trace};
use crate::{Halt, Progress};

/// What is kept of the pods that no node takes. With scenes comes all else that only a search for remedies reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reporting {
    /// The filters' message, and no diagnosis.
    Verdict,
    /// That, and a fork of the cluster that rejected the pod, from which a diagnosis can be had on demand.
    Scenes,
    /// The whole message and a diagnosis.
    Words,
    WordsAndScenes,
}

impl Reporting {
    pub(crate) fn keeps_scenes(self) -> bool {
        matches!(self, Self::Scenes | Self::WordsAndScenes)
    }
}

/// A question makes its change through the methods here, calls [`Self::settle`], and reads the trace. A clone is a fork.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) cluster: Cluster,
    /// The cluster before the change.
    pub(crate) start: Arc<Cluster>,
    pub(crate) scheduler: Arc<Scheduler>,
    pub(crate) progress: Arc<Progress>,
    pub(crate) status: Status,
    pub(crate) ties: ties::TieBreaker,
    pub(crate) quotas: Quotas,
    pub(crate) policies: Policies,
    pub(crate) evidence: Evidence,
    pub(crate) reporting: Reporting,
    precedents: Precedents,
    replicas: Replicas,
    unread_admission: Arc<[Kind]>,
    clock: clock::Clock,
    slots: Vec<Slot>,
    broadcast: controller::Broadcast,
    trace: Trace,
    /// Turns of the loop since the start.
    rounds: usize,
    warnings: WarningSet,
}

impl World {
    /// Starts those of the controllers that the cluster runs. They pick up what is under way.
    pub fn new(cluster: Cluster, scheduler: Scheduler, slots: Vec<Slot>) -> Self {
        let start = Arc::new(cluster.clone());
        let mut world = Self {
            evidence: Evidence::of(start.clone()),
            precedents: Precedents::of(&start),
            replicas: Replicas::default(),
            start,
            scheduler: Arc::new(scheduler),
            progress: Arc::default(),
            status: Status::default(),
            ties: ties::TieBreaker::default(),
            quotas: Quotas::new(&cluster),
            policies: Policies::default(),
            reporting: Reporting::Words,
            unread_admission: pods::unread_admission(&cluster.provenance),
            clock: clock::Clock::starting_at(cluster.provenance.now),
            slots,
            broadcast: Default::default(),
            trace: Trace::default(),
            rounds: 0,
            warnings: WarningSet::default(),
            cluster,
        };
        if world.cluster.provenance.readiness_assumed {
            world.warn([Warning::ReadinessAssumed]);
        }
        world.start_present_controllers();
        world
    }

    /// Lets another thread stop this world and its forks.
    #[must_use]
    pub fn watched_by(mut self, progress: Arc<Progress>) -> Self {
        self.progress = progress;
        self
    }

    /// Replaces our fixed choices, wherever Kubernetes races or picks at random, with seeded random ones.
    #[must_use]
    pub fn seeded(mut self, seed: u64) -> Self {
        self.ties = ties::TieBreaker::seeded(seed);
        self
    }

    #[must_use]
    pub fn reporting(mut self, reporting: Reporting) -> Self {
        self.reporting = reporting;
        self
    }

    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    pub fn start(&self) -> &Cluster {
        &self.start
    }

    pub(crate) fn view(&self) -> crate::operators::View<'_> {
        crate::operators::View { start: &self.start, cluster: &self.cluster, state: &self.status.operating }
    }

    /// The operator that keeps a budget which selects this pod, and why it holds the pod.
    pub fn keeper(&self, budget: &Key, pod: &Pod) -> Option<Box<crate::operators::Keeper>> {
        crate::operators::keeper(self.view(), self.cluster.budgets.get(budget)?, pod).map(Box::new)
    }

    pub fn scheduler(&self) -> &Scheduler {
        &self.scheduler
    }

    pub fn progress(&self) -> &Arc<Progress> {
        &self.progress
    }

    pub fn trace(&self) -> &[Event] {
        self.trace.events()
    }

    /// A hint that the pods of these nodes are about to move.
    pub(crate) fn expect_to_empty<'a>(&mut self, nodes: impl IntoIterator<Item = &'a NodeId>) {
        self.trace.reserve_for(nodes.into_iter().map(|node| self.cluster.pods.on_node(*node).len()).sum());
    }

    /// A hint that the pods of this node are the next to move.
    pub(crate) fn prefetch_node(&self, node: NodeId) {
        let pods = self.cluster.prefetch_edits(self.cluster.pods.on_node(node).iter().map(|it| it.pod));
        self.cluster.prefetch_replacements(&pods);
        self.cluster.prefetch_placements(&pods);
        let owners = Vec::from_iter(pods.iter().filter_map(|pod| pod.owner.as_ref()));
        self.precedents.prefetch(&owners);
        self.replicas.prefetch(&owners);
    }

    /// Seconds since the start.
    pub fn elapsed(&self) -> Seconds {
        self.clock.elapsed()
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    pub fn warnings(&self) -> impl Iterator<Item = &Warning> {
        self.warnings.iter()
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = Warning>) {
        self.warnings.extend(warnings);
    }

    /// For a question with many steps, which would otherwise copy them into every fork.
    pub fn take_warnings(&mut self) -> WarningSet {
        std::mem::take(&mut self.warnings)
    }

    /// Says that the answer depends on this kind, if the input does not have it.
    pub fn rely_on(&mut self, kind: Kind) {
        self.warnings.extend(self.cluster.provenance.gap(kind));
    }

    /// Like [`Self::rely_on`], where the cluster's own evidence says that such objects would change nothing.
    pub fn assume_none(&mut self, kind: Kind) {
        self.warnings.extend(self.cluster.provenance.assumed_gap(kind));
    }

    /// Makes the present the start, so that the next report is of what follows, and forks stay cheap.
    pub fn rebase(&mut self) {
        self.start = Arc::new(self.cluster.clone());
        self.precedents = Precedents::of(&self.start);
        self.trace = Trace::default();
        self.rounds = 0;
        self.clock.rebase();
        self.status.drains.clear();
        self.status.goals.clear();
        self.status.preempted.clear();
        self.status.operating.rebase(&self.cluster);
        self.status.growth.new_nodes.clear();
        self.status.growth.overdue = None;
        for slot in 0..self.slots.len() {
            self.call(slot, |controller, _| controller.rebase());
        }
    }

    /// Replaces this world with `fork`, rebased and compacted, so that a long chain of forks does not slow down.
    pub fn continue_as(&mut self, fork: Self) {
        *self = fork;
        self.take_warnings();
        self.start = Arc::default();
        self.cluster.compact();
        // The pods that it has moved since were made from these, and show nothing new.
        let precedents = self.precedents.clone();
        self.rebase();
        self.precedents = precedents;
    }

    /// Lets what is under way finish and makes that the start, so that many forks need not each repeat it.
    pub fn come_to_rest(&mut self) -> Result<WarningSet, Halt> {
        self.settle()?;
        self.rebase();
        Ok(self.take_warnings())
    }
}
