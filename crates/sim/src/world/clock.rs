//! The virtual clock, which jumps from one timer to the next.

use std::collections::BTreeMap;

use whatif_model::{Owner, PodId, Seconds, Timestamp};

#[derive(Clone, Debug)]
pub(crate) enum Timer {
    Wake,
    Ready(PodId),
    Stopped(PodId),
    Sync(Owner),
}

#[derive(Clone, Debug)]
pub(crate) struct Clock {
    start: Timestamp,
    now: Timestamp,
    timers: BTreeMap<Timestamp, Vec<Timer>>,
}

impl Clock {
    pub fn starting_at(start: Timestamp) -> Self {
        Self { start, now: start, timers: BTreeMap::new() }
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

    pub fn set(&mut self, delay: Seconds, timer: Timer) {
        // A century stands for any longer wait, and keeps sums of waits from overflowing.
        const MAX_DURATION: Seconds = 100 * 365 * 24 * 3600;
        self.timers.entry(self.now + delay.clamp(0, MAX_DURATION)).or_default().push(timer);
    }

    /// In seconds since the start.
    pub fn next_due(&self) -> Option<Seconds> {
        self.timers.keys().next().map(|due| due - self.start)
    }

    /// Returns the timers that are then due, in the order in which they were set.
    pub fn advance_to(&mut self, moment: Seconds) -> Vec<Timer> {
        self.now = self.now.max(self.start + moment);
        self.timers.remove(&self.now).unwrap_or_default()
    }
}
