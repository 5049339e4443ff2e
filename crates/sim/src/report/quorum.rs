//! Quorums that a change breaks.

use std::collections::BTreeMap;

use whatif_model::{Owner, Seconds};

use crate::kernel::World;
use crate::operators::{Quorum, quorum_of};
use crate::trace::{Change, Departure, Event};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LostQuorum {
    pub quorum: Quorum,
    /// The fewest members that were Ready.
    pub lowest: u32,
    /// `None` if it never comes back.
    pub seconds: Option<Seconds>,
    /// A pod was taken away, and not lost with its machine.
    pub is_planned: bool,
}

impl LostQuorum {
    /// A short loss to a dead machine is no more than any other short outage.
    pub fn is_grave(&self) -> bool {
        self.is_planned || self.seconds.is_none()
    }
}

/// By each workload that lost a member of it.
pub(super) fn lost_quorums(world: &World, events: &[&Event]) -> BTreeMap<Owner, LostQuorum> {
    let mut known: Vec<(Quorum, Option<LostQuorum>)> = Vec::new();
    let mut lost = BTreeMap::new();
    for event in events.iter().filter(|event| event.ready_delta < 0) {
        let Some(quorum) = quorum_of(&world.start, &event.pod) else { continue };
        let position = known.iter().position(|(it, _)| *it == quorum).unwrap_or_else(|| {
            known.push((quorum.clone(), follow(world, events, quorum)));
            known.len() - 1
        });
        lost.extend(known[position].1.clone().map(|it| (world.cluster.workloads.of_pod(&event.pod), it)));
    }
    lost
}

/// `None` if it holds, or was lost before.
fn follow(world: &World, events: &[&Event], quorum: Quorum) -> Option<LostQuorum> {
    let (namespace, needs) = (&quorum.group.namespace, quorum.needs);
    let mut ready = Some(world.start.pods.counts(namespace, &quorum.selector).healthy).filter(|it| *it >= needs)?;
    let (mut lowest, mut seconds, mut since, mut is_planned) = (ready, 0, None, false);
    let events = events.iter().filter(|it| it.ready_delta != 0 && it.pod.namespace() == namespace);
    for event in events.filter(|it| quorum.selector.matches(&it.pod.labels)) {
        ready = ready.saturating_add_signed(event.ready_delta.into());
        lowest = lowest.min(ready);
        if ready >= needs {
            seconds += since.take().map_or(0, |since| event.at - since);
        } else if since.is_none() {
            since = Some(event.at);
            is_planned |= matches!(&event.change, Change::Leaving(why) if *why != Departure::NodeLost);
        }
    }
    (lowest < needs).then(|| LostQuorum { quorum, lowest, seconds: since.is_none().then_some(seconds), is_planned })
}
