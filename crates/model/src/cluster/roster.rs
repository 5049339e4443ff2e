//! A list of pods that keeps its own counts, so that those cost the same for any number of replicas.

use smallvec::SmallVec;

use super::members::{Members, Swap};
use crate::{NodeId, NodeSet, PodEntry, PodId};

#[derive(Clone, Debug, Default)]
pub struct Roster {
    pub(super) members: Members,
    pub active: u32,
    pub healthy: u32,
    /// Those that are active and have no node.
    pub waiting: u32,
}

impl Roster {
    /// In any state.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub(super) fn set(&mut self, id: PodId, swap: Swap) {
        self.members.set(id, swap);
        let count = |total: &mut u32, test: fn(PodEntry) -> bool| {
            *total = *total + u32::from(swap.new.is_some_and(test)) - u32::from(swap.old.is_some_and(test));
        };
        count(&mut self.active, PodEntry::is_active);
        count(&mut self.healthy, PodEntry::is_healthy);
        count(&mut self.waiting, PodEntry::is_waiting);
    }
}

/// Where some pods hold room and are not terminating. A node may come more than once.
#[derive(Debug, Default)]
pub struct Homes<'a> {
    /// The pods of each small group, in any state.
    pub lists: SmallVec<[&'a [PodEntry]; 2]>,
    /// For large groups: so many pods on each of these nodes.
    pub sets: Vec<(i64, &'a NodeSet)>,
}

impl Homes<'_> {
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, i64)> {
        let counted = self.sets.iter().flat_map(|(pods, nodes)| nodes.iter().map(|node| (node, *pods)));
        self.lists.iter().copied().flatten().filter_map(|member| Some((member.home()?, 1))).chain(counted)
    }
}
