//! A trace in parts that can each be read alone, since a workload and a quorum keep to one namespace.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use whatif_model::{Owner, Sym, prefetch};

use super::WORTH_A_THREAD;
use crate::World;
use crate::drain::DrainedPod;
use crate::trace::Event;

/// All that happened in some namespaces, in order.
#[derive(Default)]
pub(crate) struct Part<'a> {
    pub events: Vec<&'a Event>,
    pub drained: Vec<&'a DrainedPod>,
    pub goals: Vec<&'a Owner>,
}

impl<'a> Part<'a> {
    pub fn whole(world: &'a World) -> Self {
        Self {
            events: world.trace().iter().collect(),
            drained: world.status.drains.iter().flat_map(|drain| drain.pods()).collect(),
            goals: world.status.goals.iter().collect(),
        }
    }

    /// By the name of the namespace, and with only the events that are wanted.
    pub fn by_namespace(world: &'a World, is_wanted: impl Fn(&&Event) -> bool) -> Vec<Self> {
        let mut parts: FxHashMap<&Sym, Self> = FxHashMap::default();
        world
            .trace()
            .iter()
            .filter(is_wanted)
            .for_each(|it| parts.entry(it.pod.namespace()).or_default().events.push(it));
        let drained = world.status.drains.iter().flat_map(|drain| drain.pods());
        drained.for_each(|it| parts.entry(it.pod.namespace()).or_default().drained.push(it));
        world.status.goals.iter().for_each(|it| parts.entry(&it.namespace).or_default().goals.push(it));
        parts.into_iter().sorted_unstable_by_key(|(name, _)| *name).map(|(_, part)| part).collect()
    }

    pub fn prefetch(&self) {
        /// The pods of more events would push each other out of the cache.
        const MOST: usize = 20_000;
        if self.events.len() > MOST {
            return;
        }
        prefetch::each(self.events.iter().copied());
        prefetch::each(self.events.iter().map(|event| &*event.pod));
        prefetch::each(self.events.iter().filter(|event| event.ready_delta != 0).map(|it| it.pod.key.name.as_str()));
    }

    /// The parts of a long trace are read side by side, and each within the processor's cache.
    pub fn are_worth_it(world: &World) -> bool {
        world.trace().len() >= 10 * WORTH_A_THREAD
    }
}
