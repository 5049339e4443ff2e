//! A small number for each node, kept as sets of nodes.

use std::borrow::Cow;

use crate::{NodeId, NodeSet, PodEntry};

/// For each binary digit, the lowest first, the nodes whose number has it.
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

    /// The number must not be negative.
    #[inline]
    pub fn set(&mut self, node: NodeId, number: i64) {
        let digits = (i64::BITS - number.leading_zeros()) as usize;
        self.0.resize_with(self.0.len().max(digits), NodeSet::default);
        self.0.iter_mut().enumerate().for_each(|(digit, nodes)| nodes.set(node, number >> digit & 1 == 1));
    }

    pub fn at(&self, node: NodeId) -> i64 {
        self.sets().filter(|(_, nodes)| nodes.contains(node)).map(|(worth, _)| worth).sum()
    }

    /// The highest number among `nodes`, and those that have it. `None` if that is less than `least`.
    pub fn highest(&self, nodes: &NodeSet, least: i64) -> Option<(i64, NodeSet)> {
        let (mut number, mut best) = (0, Cow::Borrowed(nodes));
        for (worth, digit) in self.sets().rev() {
            if number + 2 * worth <= least {
                return None;
            } else if best.overlaps(digit) {
                best.to_mut().intersect(digit);
                number += worth;
            }
        }
        (number >= least).then(|| (number, best.into_owned()))
    }

    /// [`Self::sets`], for keeps.
    pub fn into_sets(self) -> impl Iterator<Item = (i64, NodeSet)> {
        self.0.into_iter().enumerate().map(|(digit, nodes)| (1 << digit, nodes))
    }

    /// A node's number is the sum over the sets that hold it.
    pub fn sets(&self) -> impl DoubleEndedIterator<Item = (i64, &NodeSet)> {
        self.0.iter().enumerate().map(|(digit, nodes)| (1 << digit, nodes))
    }
}
