//! A value for each of many nodes, where few values are distinct.

use smallvec::SmallVec;
use whatif_model::{NodeId, NodeSet};

const FEW: usize = 8;

/// Values, each with nodes that have it. Arithmetic then runs once for a tier, and not for each node.
#[derive(Clone, Debug)]
pub(crate) struct Tiers<T>(Vec<(T, NodeSet)>);

impl<T> Default for Tiers<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy + PartialEq> Tiers<T> {
    pub fn same(value: T, nodes: &NodeSet) -> Self {
        let mut tiers = Self::default();
        tiers.add(value, nodes.clone());
        tiers
    }

    /// In no fixed order. No set is empty.
    pub fn iter(&self) -> impl Iterator<Item = (T, &NodeSet)> + Clone {
        self.0.iter().map(|(value, nodes)| (*value, nodes))
    }

    pub fn values(&self) -> impl Iterator<Item = T> + Clone {
        self.iter().map(|(value, _)| value)
    }

    pub fn at(&self, node: NodeId) -> Option<T> {
        self.iter().find(|(_, nodes)| nodes.contains(node)).map(|(value, _)| value)
    }

    /// The nodes that have this value, for the caller to add at least one to. It must have no other value.
    pub fn with_value(&mut self, value: T) -> &mut NodeSet {
        let position = self.values().position(|other| other == value).unwrap_or(self.0.len());
        if position == self.0.len() {
            self.0.push((value, NodeSet::default()));
        }
        &mut self.0[position].1
    }

    /// The nodes must have no value yet.
    pub fn add(&mut self, value: T, nodes: NodeSet) {
        match self.0.iter_mut().find(|(other, _)| *other == value) {
            Some((_, tier)) => tier.unite(&nodes),
            None if nodes.is_empty() => {}
            None => self.0.push((value, nodes)),
        }
    }

    /// Changes the values of those of its nodes that are in `set`.
    pub fn adjust(&mut self, set: &NodeSet, change: impl Fn(T) -> T) {
        let mut moved = SmallVec::<[_; 4]>::new();
        self.0.retain_mut(|(value, nodes)| {
            let Some(part) = nodes.split_off(set) else { return true };
            moved.push((change(*value), part));
            !nodes.is_empty()
        });
        moved.into_iter().for_each(|(value, nodes)| self.add(value, nodes));
    }

    /// Each node's value with its value in `other`, or with `None` if it has none there.
    pub fn with<U: Copy + PartialEq>(self, other: &Tiers<U>, combine: impl Fn(T, Option<U>) -> T) -> Self {
        let mut tiers = Self(Vec::with_capacity(self.0.len() * (other.0.len() + 1)));
        'tiers: for (value, mut nodes) in self.0 {
            for (theirs, set) in other.iter() {
                if nodes.is_within(set) {
                    tiers.add_some(combine(value, Some(theirs)), nodes);
                    continue 'tiers;
                }
                nodes.split_off(set).into_iter().for_each(|part| tiers.add_some(combine(value, Some(theirs)), part));
            }
            tiers.add_some(combine(value, None), nodes);
        }
        tiers
    }

    /// [`Self::add`] for a set that is not empty. Few tiers are quicker to keep apart than to unite.
    fn add_some(&mut self, value: T, nodes: NodeSet) {
        if self.0.len() < FEW { self.0.push((value, nodes)) } else { self.add(value, nodes) }
    }

    /// Gives the value to those of `nodes` that have none.
    fn fill(&mut self, value: T, nodes: &NodeSet) {
        let mut rest = nodes.clone();
        self.iter().for_each(|(_, known)| rest.subtract(known));
        self.add(value, rest);
    }

    pub fn map<U: Copy + PartialEq>(self, change: impl Fn(T) -> U) -> Tiers<U> {
        Tiers(self.0.into_iter().map(|(value, nodes)| (change(value), nodes)).collect())
    }
}

impl Tiers<i64> {
    /// For each of `nodes`, the total weight of the sets that hold it.
    pub fn weighing<'s>(nodes: &NodeSet, sets: impl IntoIterator<Item = (i64, &'s NodeSet)>) -> Self {
        let mut totals = Self::same(0, nodes);
        for (weight, set) in sets.into_iter().filter(|(weight, _)| *weight != 0) {
            totals.adjust(set, |total| total + weight);
        }
        totals
    }

    /// [`Self::weighing`], for the nodes that are in any of the sets.
    pub fn summing<'s>(sets: impl IntoIterator<Item = (i64, &'s NodeSet)>) -> Self {
        let mut totals = Self::default();
        for (weight, set) in sets {
            totals.adjust(set, |total| total + weight);
            totals.fill(weight, set);
        }
        totals
    }

    /// The lowest and the highest value; zeros if there is none.
    pub fn range(&self) -> (i64, i64) {
        (self.values().min().unwrap_or(0), self.values().max().unwrap_or(0))
    }
}

/// Each node must come with one value, though it may come often.
impl<T: Copy + PartialEq> FromIterator<(NodeId, T)> for Tiers<T> {
    fn from_iter<I: IntoIterator<Item = (NodeId, T)>>(values: I) -> Self {
        let mut tiers = Self::default();
        values.into_iter().for_each(|(node, value)| tiers.with_value(value).insert(node));
        tiers
    }
}
