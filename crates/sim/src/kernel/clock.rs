//! The virtual clock, which jumps from one timer to the next.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use whatif_model::{Seconds, Timestamp};

/// This, 136 years, stands for any longer wait, and keeps sums of waits from overflowing.
const MAX_DELAY: Seconds = u32::MAX as Seconds;

pub(super) type AnyTimer = Arc<dyn Any + Send + Sync>;
/// The slot of the controller to call, and its argument. With `None` the clock only stops at that moment.
type Callback = Option<(usize, AnyTimer)>;

/// Timers fire in this order: by time, then as they were set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimerId(Timestamp, u64);

#[derive(Clone, Debug)]
pub(super) struct Clock {
    start: Timestamp,
    now: Timestamp,
    /// By moment, each with its number. No moment is without one.
    timers: BTreeMap<Timestamp, VecDeque<(u64, Callback)>>,
    timers_set: u64,
}

impl Clock {
    pub fn starting_at(start: Timestamp) -> Self {
        Self { start, now: start, timers: BTreeMap::new(), timers_set: 0 }
    }

    pub fn now(&self) -> Timestamp {
        self.now
    }

    pub fn elapsed(&self) -> Seconds {
        self.now - self.start
    }

    pub fn rebase(&mut self) {
        self.start = self.now;
    }

    pub fn set(&mut self, delay: Seconds, callback: Callback) -> TimerId {
        self.timers_set += 1;
        let id = TimerId(self.now + delay.clamp(0, MAX_DELAY), self.timers_set);
        self.timers.entry(id.0).or_default().push_back((id.1, callback));
        id
    }

    pub fn cancel(&mut self, TimerId(at, number): TimerId) {
        self.take(at, |timers| timers.binary_search_by_key(&number, |(own, _)| *own).ok());
    }

    /// Jumps to the next timer, and returns the last one that is then due. `None` if no timer is left.
    pub fn advance(&mut self) -> Option<TimerId> {
        self.now = *self.timers.first_key_value()?.0;
        Some(TimerId(self.now, self.timers_set))
    }

    pub fn pop_until(&mut self, last: TimerId) -> Option<Callback> {
        let at = *self.timers.first_key_value()?.0;
        self.take(at, |timers| (TimerId(at, timers.front()?.0) <= last).then_some(0))
    }

    fn take(
        &mut self,
        at: Timestamp,
        position: impl FnOnce(&VecDeque<(u64, Callback)>) -> Option<usize>,
    ) -> Option<Callback> {
        let timers = self.timers.get_mut(&at)?;
        let (_, callback) = timers.remove(position(timers)?)?;
        if timers.is_empty() {
            self.timers.remove(&at);
        }
        Some(callback)
    }
}
