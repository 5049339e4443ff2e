//! What happened to pods in a simulation. Reports, timelines and remedies all read this one trace.

use std::sync::Arc;

use whatif_model::{Key, Pod, PodId, Seconds};

#[derive(Clone, Debug)]
pub struct Event {
    /// Since the start of the simulation.
    pub at: Seconds,
    pub id: PodId,
    /// Controllers see the pod just after the event, or for [`Change::Gone`] just before it. In the trace its status
    /// may be older, since a copy for each event would outweigh the cluster, so it has no node when it is scheduled.
    pub pod: Arc<Pod>,
    pub change: Change,
    /// What it did to the number of Ready pods: 1, 0 or −1.
    pub ready_delta: i8,
    /// For [`Change::Leaving`], the time that it is given to stop.
    pub grace: Seconds,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Created,
    /// Preemption is making room for it.
    Nominated,
    Scheduled,
    Ready,
    NotReady,
    /// Its deletion has begun.
    Leaving(Departure),
    /// Its containers have stopped, but a finalizer keeps the object.
    Stopped,
    Gone,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Departure {
    /// By a drain.
    Evicted,
    PreemptedBy(Arc<Key>),
    /// Its node failed, or was removed.
    NodeLost,
    /// By its own controller, in a rollout or a scale-down.
    Retired,
    JobFailed,
}

impl Change {
    /// The pod's resources, quota, volumes and devices are now free for others.
    pub fn frees_room(&self) -> bool {
        matches!(self, Self::Stopped | Self::Gone)
    }
}

impl Departure {
    /// Its controller did not choose this, and so wants another pod in its place.
    pub fn is_disruption(&self) -> bool {
        matches!(self, Self::Evicted | Self::PreemptedBy(_) | Self::NodeLost)
    }
}
