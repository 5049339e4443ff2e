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

/// A number for each node, as the nodes that have each binary digit set, the lowest first.
#[derive(Clone, Debug, Default)]
pub struct NodeCounts(Vec<NodeSet>);

impl NodeCounts {
    /// How many of the pods have each node of `within` for their `home`.
    pub fn of<'a>(
        lists: impl IntoIterator<Item = &'a [PodEntry]>,
        home: impl Fn(PodEntry) -> Option<NodeId>,
        within: &NodeSet,
    ) -> Self {
        let (mut digit, mut carries, mut digits) = (within.emptied(), Vec::new(), Vec::new());
        for list in lists {
            carries.append(&mut digit.toggle_each(list, |member| home(*member)));
        }
        loop {
            digit.intersect(within);
            digits.push(digit);
            if carries.is_empty() {
                return Self(digits);
            }
            digit = within.emptied();
            carries = digit.toggle_each(&carries, |node| Some(*node));
        }
    }

    pub fn is_unused(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn increment(&mut self, node: NodeId) {
        for digit in &mut self.0 {
            if !digit.toggle(node) {
                return;
            }
        }
        let mut digit = self.0.first().map(NodeSet::emptied).unwrap_or_default();
        digit.insert(node);
        self.0.push(digit);
    }

    pub fn decrement(&mut self, node: NodeId) {
        let Some(digit) = self.0.iter().position(|digit| digit.contains(node)) else { return };
        self.0[..digit].iter_mut().for_each(|lower| lower.insert(node));
        self.0[digit].remove(node);
    }

    /// [`Self::sets`], for keeps.
    pub fn into_sets(self) -> impl Iterator<Item = (i64, NodeSet)> {
        self.0.into_iter().enumerate().map(|(digit, nodes)| (1 << digit, nodes))
    }

    /// A node's number is the sum over the sets that hold it.
    pub fn sets(&self) -> impl Iterator<Item = (i64, &NodeSet)> {
        self.0.iter().enumerate().map(|(digit, nodes)| (1 << digit, nodes))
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
