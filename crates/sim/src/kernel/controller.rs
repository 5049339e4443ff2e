//! What a controller is, and how the kernel calls one without knowing which it is.

use std::any::{Any, TypeId};
use std::fmt::Debug;
use std::sync::Arc;

use whatif_model::{Cluster, Node, NodeId, Pod, Seconds, Sym, Workload};

use super::World;
use super::clock::{AnyTimer, TimerId};
use crate::Halt;
use crate::status::Stall;
use crate::trace::Event;

/// A part of the control plane. Its value is its state, which forks with the world.
///
/// Controllers do not call each other: they change objects through the [`World`], and watch what others change.
#[expect(unused_variables, reason = "the default methods do nothing")]
pub trait Controller: Any + Clone + Debug + Default + Send + Sync {
    /// What it passes to [`World::set_timer`].
    type Timer: Clone + Debug + Send + Sync + 'static;

    /// Whether the cluster runs it. This is asked again when an object is stored, and [`World::with`] overrides it.
    fn is_present(cluster: &Cluster) -> bool {
        true
    }

    /// Picks up the work that was under way before it started.
    fn start(&mut self, world: &mut World) {}

    /// The last step of admission, for a pod that is about to be stored.
    fn admit(&mut self, world: &mut World, pod: &Pod) -> Result<(), Stall> {
        Ok(())
    }

    /// Called at once for others' changes, and for its own when it returns or calls [`World::catch_up`].
    fn observe(&mut self, world: &mut World, event: &WatchEvent) {}

    fn on_timer(&mut self, world: &mut World, timer: Self::Timer) {}

    /// Does the work that is due, and says whether there was any. Called when no earlier controller has work.
    fn reconcile(&mut self, world: &mut World) -> Result<bool, Halt> {
        Ok(false)
    }

    /// Called when no controller has work and no timer is left. True if it stopped waiting for something.
    fn give_up(&mut self, world: &mut World) -> bool {
        false
    }

    /// Forgets what it keeps for reports, as [`World::rebase`] does the trace.
    fn rebase(&mut self) {}
}

#[derive(Debug)]
pub enum WatchEvent {
    Pod(Event),
    NodeAdded(NodeId),
    /// A node was cordoned, tainted or lost, and nothing else about it changed.
    NodeTainted,
    NodeChanged,
    NodeDeleted(NodeId, Arc<Node>),
    /// A workload's spec was stored. `old` is `None` for a new one.
    Workload {
        old: Option<Arc<Workload>>,
        new: Arc<Workload>,
    },
    /// An object of another kind was stored or deleted.
    Object,
    /// Someone waits for this pod to end by itself.
    Awaited(whatif_model::PodId),
    /// This pod's eviction was turned down for the first time.
    Refused(whatif_model::PodId),
    /// These machines stopped. Some may be storage servers that are not nodes.
    MachinesDown(Vec<Sym>),
}

/// [`Controller`] as a trait object.
pub(super) trait DynController: Any + Debug + Send + Sync {
    fn fork(&self) -> Box<dyn DynController>;
    fn start(&mut self, world: &mut World);
    fn admit(&mut self, world: &mut World, pod: &Pod) -> Result<(), Stall>;
    fn observe(&mut self, world: &mut World, event: &WatchEvent);
    fn on_timer(&mut self, world: &mut World, timer: &AnyTimer);
    fn reconcile(&mut self, world: &mut World) -> Result<bool, Halt>;
    fn give_up(&mut self, world: &mut World) -> bool;
    fn rebase(&mut self);
}

impl<C: Controller> DynController for C {
    fn fork(&self) -> Box<dyn DynController> {
        Box::new(self.clone())
    }
    fn start(&mut self, world: &mut World) {
        Controller::start(self, world);
    }
    fn admit(&mut self, world: &mut World, pod: &Pod) -> Result<(), Stall> {
        Controller::admit(self, world, pod)
    }
    fn observe(&mut self, world: &mut World, event: &WatchEvent) {
        Controller::observe(self, world, event);
    }
    fn on_timer(&mut self, world: &mut World, timer: &AnyTimer) {
        let timer = timer.downcast_ref::<C::Timer>().expect("set_timer takes the controller's own type of timer");
        Controller::on_timer(self, world, timer.clone());
    }
    fn reconcile(&mut self, world: &mut World) -> Result<bool, Halt> {
        Controller::reconcile(self, world)
    }
    fn give_up(&mut self, world: &mut World) -> bool {
        Controller::give_up(self, world)
    }
    fn rebase(&mut self) {
        Controller::rebase(self);
    }
}

impl Clone for Box<dyn DynController> {
    fn clone(&self) -> Self {
        self.fork()
    }
}

/// A controller's place in the world.
#[derive(Clone, Debug)]
pub struct Slot {
    id: TypeId,
    is_present: fn(&Cluster) -> bool,
    create: fn() -> Box<dyn DynController>,
    state: State,
    /// `None` while it runs: it is taken out, so that it can borrow the world.
    idle: Option<Box<dyn DynController>>,
    /// How many of the [`Broadcast`]'s events it has been shown.
    seen: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Absent,
    Disabled,
    Started,
}

/// The events that some controller has yet to see.
#[derive(Clone, Debug, Default)]
pub(super) struct Broadcast {
    events: Vec<Arc<WatchEvent>>,
    /// How many came before them.
    forgotten: usize,
    /// The calls and publications that are under way. With none, every controller has seen every event.
    depth: usize,
}

impl Broadcast {
    fn count(&self) -> usize {
        self.forgotten + self.events.len()
    }

    fn leave(&mut self) {
        self.depth -= 1;
        if self.depth == 0 {
            self.forgotten = self.count();
            self.events.clear();
        }
    }
}

impl Slot {
    pub fn of<C: Controller>() -> Self {
        let create = || Box::new(C::default()) as Box<dyn DynController>;
        Self { id: TypeId::of::<C>(), is_present: C::is_present, create, state: State::Absent, idle: None, seen: 0 }
    }
}

impl World {
    /// Its state, unless it is absent, disabled or running.
    pub fn controller<C: Controller>(&self) -> Option<&C> {
        (self.slots[self.slot_of::<C>()].idle.as_deref()? as &dyn Any).downcast_ref()
    }

    /// How a question gives a controller work. One that is absent or disabled is started.
    pub fn with<C: Controller, T>(&mut self, act: impl FnOnce(&mut C, &mut Self) -> T) -> T {
        let slot = self.slot_of::<C>();
        if self.slots[slot].state != State::Started {
            self.start_controller(slot);
        }
        let result = self.call(slot, |it, world| Some(act((it as &mut dyn Any).downcast_mut()?, world)));
        result.flatten().expect("a controller does not call itself through the world")
    }

    /// From now on the world runs without it.
    pub fn disable<C: Controller>(&mut self) {
        let slot = self.slot_of::<C>();
        (self.slots[slot].state, self.slots[slot].idle) = (State::Disabled, None);
    }

    pub fn set_timer<C: Controller>(&mut self, delay: Seconds, timer: C::Timer) -> TimerId {
        self.clock.set(delay, Some((self.slot_of::<C>(), Arc::new(timer))))
    }

    /// Shows a running controller its own changes so far, and what others did about them.
    pub fn catch_up<C: Controller>(&mut self, controller: &mut C) {
        self.show_events(self.slot_of::<C>(), controller);
    }

    /// Each controller sees events in the order of the trace, even if one that comes before it reacts with another.
    pub(crate) fn publish(&mut self, event: WatchEvent) {
        if matches!(event, WatchEvent::Object) {
            self.policies = Default::default();
            self.start_present_controllers();
        }
        let (event, number) = (Arc::new(event), self.broadcast.count());
        self.broadcast.events.push(event.clone());
        self.broadcast.depth += 1;
        for slot in 0..self.slots.len() {
            let Some(mut controller) = self.slots[slot].idle.take() else { continue };
            if self.slots[slot].seen == number {
                self.slots[slot].seen += 1;
                controller.observe(self, &event);
            }
            self.show_events(slot, &mut *controller);
            self.slots[slot].idle = Some(controller);
        }
        self.broadcast.leave();
    }

    pub(super) fn start_present_controllers(&mut self) {
        for slot in 0..self.slots.len() {
            if self.slots[slot].state == State::Absent && (self.slots[slot].is_present)(&self.cluster) {
                self.start_controller(slot);
            }
        }
    }

    /// `None` unless the controller is idle.
    pub(super) fn call<T>(
        &mut self,
        slot: usize,
        act: impl FnOnce(&mut dyn DynController, &mut Self) -> T,
    ) -> Option<T> {
        let mut controller = self.slots[slot].idle.take()?;
        self.broadcast.depth += 1;
        self.show_events(slot, &mut *controller);
        let result = act(&mut *controller, self);
        self.show_events(slot, &mut *controller);
        self.slots[slot].idle = Some(controller);
        self.broadcast.leave();
        Some(result)
    }

    fn start_controller(&mut self, slot: usize) {
        let Slot { create, state, idle, seen, .. } = &mut self.slots[slot];
        (*state, *idle, *seen) = (State::Started, Some(create()), self.broadcast.count());
        self.call(slot, |controller, world| controller.start(world));
    }

    #[inline]
    fn show_events(&mut self, slot: usize, controller: &mut dyn DynController) {
        while self.slots[slot].seen < self.broadcast.count() {
            self.show_next_event(slot, controller);
        }
    }

    #[inline(never)]
    fn show_next_event(&mut self, slot: usize, controller: &mut dyn DynController) {
        let event = self.broadcast.events[self.slots[slot].seen - self.broadcast.forgotten].clone();
        self.slots[slot].seen += 1;
        controller.observe(self, &event);
    }

    fn slot_of<C: Controller>(&self) -> usize {
        self.slots
            .iter()
            .position(|slot| slot.id == TypeId::of::<C>())
            .expect("every controller is in the world's list")
    }
}
