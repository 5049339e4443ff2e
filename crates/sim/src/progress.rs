//! A handle by which another thread follows a long question, or stops it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use whatif_model::Owner;

/// The most pods that Kubernetes supports in a cluster, and so the most replicas that can be asked for.
pub const MAX_REPLICAS: u32 = 150_000;

/// Why a simulation stopped before its end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    #[error("the question was cancelled")]
    Cancelled,
    #[error(
        "the simulation had not settled after {0} steps, so something keeps undoing its own work, such as a pod that \
         is preempted and comes straight back"
    )]
    TooManyEvents(usize),
    #[error("{0} wants {1} pods, and at most {MAX_REPLICAS} are simulated for one workload; correct its replicas")]
    TooManyPods(Owner, u32),
    #[error("the workloads want {wanted} pods in all, and at most {most} are simulated here; ask about fewer replicas")]
    TooManyPodsInAll { wanted: usize, most: usize },
}

#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
    work: Apart,
}

/// All threads write this often, which would make each read of its neighbours a miss.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Apart(AtomicU64);

impl Progress {
    pub fn set(&self, done: u64, total: u64) {
        self.total.store(total, Relaxed);
        self.done.store(done, Relaxed);
    }

    /// Adds steps that have come to light.
    pub fn extend(&self, steps: usize) {
        self.total.fetch_add(steps as u64, Relaxed);
    }

    /// Counts one more step as done.
    pub fn advance(&self) {
        self.done.fetch_add(1, Relaxed);
    }

    /// The steps done, and the steps in all: 0 while that is not known.
    pub fn get(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    /// Counts nodes that were looked at for some pod. Searches are bounded by this, which is the same on any machine.
    pub fn spend(&self, nodes: usize) {
        self.work.0.fetch_add(nodes as u64, Relaxed);
    }

    pub fn spent(&self) -> u64 {
        self.work.0.load(Relaxed)
    }

    /// The question ends with [`Halt::Cancelled`], at its next step.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// For a question to call between its steps.
    pub fn check(&self) -> Result<(), Halt> {
        if self.is_cancelled() { Err(Halt::Cancelled) } else { Ok(()) }
    }
}
