//! The one loop: controllers work until none has any left, and then the clock jumps to the next timer.

use whatif_model::Seconds;

use super::{TimerId, World};
use crate::Halt;

/// A step is a change to a pod, or a round of the controllers. Moving a pod takes about 15. See `docs/limits.md`.
const BASE_STEPS: usize = 100_000;
const STEPS_PER_POD: usize = 200;
const STEPS_PER_NODE: usize = 1000;

impl World {
    /// Runs until nothing more would happen.
    pub fn settle(&mut self) -> Result<(), Halt> {
        self.run_until(|_| false).map(drop)
    }

    /// Runs until `done`, which is asked once for each moment at which something happens. False if it never is.
    pub fn run_until(&mut self, mut done: impl FnMut(&Self) -> bool) -> Result<bool, Halt> {
        loop {
            while self.reconcile_first()? {}
            if done(self) {
                return Ok(true);
            }
            if !(self.fire_next_timers() || self.give_up_first()) {
                return Ok(false);
            }
        }
    }

    pub fn wait(&mut self, seconds: Seconds) -> Result<(), Halt> {
        let end = self.elapsed().saturating_add(seconds);
        self.wake_in(seconds);
        self.run_until(|world| world.elapsed() >= end).map(drop)
    }

    /// Makes the clock stop after this long, so that controllers reconcile then.
    pub fn wake_in(&mut self, seconds: Seconds) -> TimerId {
        self.clock.set(seconds, None)
    }

    pub fn cancel_timer(&mut self, timer: TimerId) {
        self.clock.cancel(timer);
    }

    /// Lets the first controller that has work do it. False if none has.
    fn reconcile_first(&mut self) -> Result<bool, Halt> {
        self.progress.check()?;
        self.count_round()?;
        for slot in 0..self.slots.len() {
            if self.call(slot, |controller, world| controller.reconcile(world)).transpose()? == Some(true) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn fire_next_timers(&mut self) -> bool {
        let Some(last) = self.clock.advance() else { return false };
        while let Some(callback) = self.clock.pop_until(last) {
            if let Some((slot, timer)) = callback {
                self.call(slot, |controller, world| controller.on_timer(world, &timer));
            }
        }
        true
    }

    fn give_up_first(&mut self) -> bool {
        (0..self.slots.len()).any(|slot| self.call(slot, |controller, world| controller.give_up(world)) == Some(true))
    }

    /// Ends a simulation in which controllers undo each other's work for ever.
    fn count_round(&mut self) -> Result<(), Halt> {
        self.rounds += 1;
        let steps = self.rounds + self.trace().len();
        if steps <= BASE_STEPS {
            return Ok(());
        }
        let pods = self.start.pods.len().max(self.cluster.pods.len());
        let nodes = self.start.nodes.len().max(self.cluster.nodes.len());
        let most = BASE_STEPS + STEPS_PER_POD * pods + STEPS_PER_NODE * nodes;
        if steps > most { Err(Halt::TooManyEvents(most)) } else { Ok(()) }
    }
}
