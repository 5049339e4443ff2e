//! A cluster with its control plane running, on a virtual clock.

mod clock;
mod kubelet;
mod limits;
mod luck;
mod nodes;
mod pods;
mod queue;
mod staging;
mod timing;

use std::sync::Arc;

pub(crate) use clock::Timer;
pub use kubelet::{NotStarting, NotStopping};
pub(crate) use luck::depends_on_order;
pub use queue::Unplaced;
pub(crate) use queue::{Shape, shape_of};
pub use staging::Staging;
pub use timing::stop_time;
pub(crate) use timing::{LAUNCH_TIME, observed_time};
use whatif_model::{Cluster, Kind, Seconds, Timestamp, Warning, WarningSet};
use whatif_scheduler::Scheduler;

use crate::admission::Quotas;
use crate::controllers::{self, Controllers};
use crate::drain::Drains;
use crate::trace::Event;
use crate::{Halt, Progress};

/// A question makes its change through the methods here, calls [`Self::settle`], and reads the trace.
///
/// A clone is a fork. Make one `World` for a cluster, and fork it for each question.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) cluster: Cluster,
    /// The cluster before the change.
    pub(crate) start: Arc<Cluster>,
    pub(crate) scheduler: Arc<Scheduler>,
    pub(crate) progress: Arc<Progress>,
    pub(crate) clock: clock::Clock,
    pub(crate) luck: luck::Luck,
    pub(crate) queue: queue::Queue,
    pub(crate) kubelets: kubelet::Kubelets,
    pub(crate) controllers: Controllers,
    pub(crate) drains: Drains,
    pub(crate) quotas: Quotas,
    pub(crate) trace: Vec<Event>,
    pub(crate) keeps_scenes: bool,
    pub(crate) is_terse: bool,
    /// How often [`Self::react`] has gone round since the start.
    rounds: usize,
    warnings: WarningSet,
}

impl World {
    /// Picks up what is under way in the cluster: pods that are waiting, starting or terminating.
    pub fn new(cluster: &Cluster, scheduler: Scheduler) -> Self {
        let mut cluster = cluster.clone();
        controllers::assume_missing(&mut cluster);
        let mut world = Self {
            start: Arc::new(cluster.clone()),
            scheduler: Arc::new(scheduler),
            progress: Arc::default(),
            clock: clock::Clock::starting_at(cluster.provenance.now),
            luck: luck::Luck::default(),
            queue: queue::Queue::default(),
            kubelets: kubelet::Kubelets::default(),
            controllers: Controllers::default(),
            drains: Drains::default(),
            quotas: Quotas::new(&cluster),
            trace: Vec::new(),
            keeps_scenes: false,
            is_terse: false,
            rounds: 0,
            warnings: WarningSet::default(),
            cluster,
        };
        if world.cluster.provenance.readiness_assumed {
            world.warn([Warning::ReadinessAssumed]);
        }
        world.adopt_waiting_pods();
        world.adopt_moving_pods();
        world
    }

    /// Lets another thread stop this world and its forks.
    #[must_use]
    pub fn watched_by(mut self, progress: Arc<Progress>) -> Self {
        self.progress = progress;
        self
    }

    /// Replaces our fixed choices, wherever Kubernetes races or rolls dice, with seeded random ones.
    #[must_use]
    pub fn seeded(mut self, seed: u64) -> Self {
        self.luck = luck::Luck::seeded(seed);
        self
    }

    /// Whether each pod that no node takes is reported with the cluster as it then was, which costs memory.
    #[must_use]
    pub fn keeping_scenes(mut self, keeps: bool) -> Self {
        self.keeps_scenes = keeps;
        self
    }

    /// For a run of which only the verdict is wanted: a pod that no node takes gets no diagnosis.
    #[must_use]
    pub fn terse(mut self) -> Self {
        (self.is_terse, self.keeps_scenes) = (true, false);
        self
    }

    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    pub fn start(&self) -> &Cluster {
        &self.start
    }

    pub fn scheduler(&self) -> &Scheduler {
        &self.scheduler
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn trace(&self) -> &[Event] {
        &self.trace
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

    /// Makes the present the start, so that the next report is of what follows, and forks stay cheap.
    pub fn rebase(&mut self) {
        self.start = Arc::new(self.cluster.clone());
        self.trace.clear();
        self.rounds = 0;
        self.queue.rebase();
        self.clock.rebase();
        self.drains = Drains::default();
        self.controllers.forget_goals();
    }

    /// Goes on as `fork`, from its present. A long line of these stays as quick as its first step.
    pub fn continue_as(&mut self, fork: Self) {
        *self = fork;
        self.take_warnings();
        self.start = Arc::default();
        self.cluster.compact();
        self.rebase();
    }

    /// Lets what is under way finish and makes that the start, so that many forks need not each repeat it.
    pub fn come_to_rest(&mut self) -> Result<WarningSet, Halt> {
        self.settle()?;
        self.rebase();
        Ok(self.take_warnings())
    }

    /// Runs until nothing more would happen.
    pub fn settle(&mut self) -> Result<(), Halt> {
        self.run_until(|_| false).map(drop)
    }

    /// Runs until `done`, which is asked once for each moment at which something happens. False if it never is.
    pub fn run_until(&mut self, mut done: impl FnMut(&Self) -> bool) -> Result<bool, Halt> {
        loop {
            self.react()?;
            if done(self) {
                return Ok(true);
            }
            match self.clock.next_due().into_iter().chain(self.drains.next_deadline()).min() {
                Some(moment) => self.advance_to(moment),
                None if self.abandon_stuck_drains() => {}
                None => return Ok(false),
            }
        }
    }

    /// Makes [`Self::run_until`] ask again after this long, even if nothing else happens then.
    pub fn wake_in(&mut self, seconds: Seconds) {
        self.clock.set(seconds, Timer::Wake);
    }

    pub fn wait(&mut self, seconds: Seconds) -> Result<(), Halt> {
        let end = self.elapsed().saturating_add(seconds);
        self.wake_in(seconds);
        self.run_until(|world| world.elapsed() >= end).map(drop)
    }

    /// Everything that takes no time.
    fn react(&mut self) -> Result<(), Halt> {
        loop {
            self.progress.check()?;
            self.count_round()?;
            // Controllers finish first, so that the scheduler sees all the pods of one moment together.
            if !(self.advance_drains() || self.sync_controllers()? || self.schedule_waiting_pods()?) {
                return Ok(());
            }
        }
    }

    fn advance_to(&mut self, moment: Seconds) {
        for timer in self.clock.advance_to(moment) {
            match timer {
                Timer::Wake => {}
                Timer::Ready(pod) => self.finish_starting(pod),
                Timer::Stopped(pod) => self.finish_stopping(pod),
                Timer::Sync(controller) => self.controllers.touch(&controller),
            }
        }
    }
}
