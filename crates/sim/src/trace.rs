//! What happened to pods in a simulation. Reports, timelines and remedies all read this one trace.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use whatif_model::{Pod, PodId, Seconds};

#[derive(Clone, Debug)]
pub struct Event {
    /// Since the start of the simulation.
    pub at: Seconds,
    pub id: PodId,
    /// Controllers see the pod just after the event, or for [`Change::Gone`] just before it. In the trace its node and
    /// status may be of another moment, since a copy for each event would outweigh the cluster.
    pub pod: Arc<Pod>,
    pub change: Change,
    /// What it did to the number of Ready pods: 1, 0 or −1.
    pub ready_delta: i8,
    /// For [`Change::Leaving`], the time that it is given to stop.
    pub grace: Seconds,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    events: Vec<Event>,
    /// For each new pod that has yet to turn Ready, the positions of its events.
    starting: FxHashMap<PodId, SmallVec<[usize; 2]>>,
}

impl Trace {
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Makes room for the events of so many pods' moves. Growing to that size would touch twice the memory.
    pub fn reserve_for(&mut self, pods: usize) {
        const EVENTS_PER_MOVE: usize = 6;
        self.events.reserve(pods * EVENTS_PER_MOVE);
    }

    /// A new pod's first events take over the copy with which it turns Ready, which the cluster holds anyway.
    pub fn push(&mut self, event: Event) {
        match event.change {
            Change::Created => _ = self.starting.insert(event.id, smallvec![self.events.len()]),
            Change::Scheduled => {
                self.starting.get_mut(&event.id).into_iter().for_each(|own| own.push(self.events.len()))
            }
            Change::Ready => {
                for at in self.starting.remove(&event.id).into_iter().flatten() {
                    let earlier = &mut self.events[at].pod;
                    if (&earlier.labels, &earlier.spec) == (&event.pod.labels, &event.pod.spec) {
                        earlier.clone_from(&event.pod);
                    }
                }
            }
            _ => {}
        }
        self.events.push(event);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Departure {
    /// By a drain.
    Evicted,
    Preempted,
    /// Its node failed, or was removed.
    NodeLost,
    /// By its own controller, in a rollout or a scale-down.
    Retired,
    JobFailed,
}

impl Change {
    /// The pod's resources, quota, volumes and devices are now free for others.
    pub fn frees_room(self) -> bool {
        matches!(self, Self::Stopped | Self::Gone)
    }
}

impl Departure {
    /// Its controller did not choose this, and so wants another pod in its place.
    pub fn is_disruption(self) -> bool {
        matches!(self, Self::Evicted | Self::Preempted | Self::NodeLost)
    }
}
