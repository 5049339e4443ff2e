//! Dense node ids, and sets of them.

use std::num::NonZeroU32;

use fixedbitset::FixedBitSet;

/// A node's place in the per-node arrays. It stays with the node's name for the life of the cluster and its forks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(
    /// The index plus one, so that `Option<NodeId>` is no larger.
    NonZeroU32,
);

impl NodeId {
    #[inline]
    pub(crate) fn at(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

const WORD: usize = usize::BITS as usize;
/// A search tests this many words between two branches, so that the compiler takes several in one instruction.
const STRIDE: usize = 8;

/// A set of nodes that grows as needed.
#[derive(Clone, Debug, Default)]
pub struct NodeSet(FixedBitSet);

impl NodeSet {
    /// An empty set that need not grow for any node of this one.
    #[must_use]
    pub fn emptied(&self) -> Self {
        Self(FixedBitSet::with_capacity(self.0.len()))
    }

    /// Returns whether the node was a member.
    #[inline]
    pub fn toggle(&mut self, node: NodeId) -> bool {
        self.0.grow(node.index() + 1);
        let word = &mut self.0.as_mut_slice()[node.index() / WORD];
        *word ^= 1 << (node.index() % WORD);
        *word >> (node.index() % WORD) & 1 == 0
    }

    /// Toggles the node of each item that has one, and returns those that were members. The set does not grow.
    #[inline]
    pub(crate) fn toggle_each<T>(&mut self, items: &[T], node_of: impl Fn(&T) -> Option<NodeId>) -> Vec<NodeId> {
        let (words, mut were_members) = (self.0.as_mut_slice(), Vec::new());
        for item in items {
            if let Some(node) = node_of(item)
                && let Some(word) = words.get_mut(node.index() / WORD)
            {
                let bit = 1 << (node.index() % WORD);
                *word ^= bit;
                if *word & bit == 0 {
                    were_members.push(node);
                }
            }
        }
        were_members
    }

    #[inline]
    pub fn contains(&self, node: NodeId) -> bool {
        self.0.contains(node.index())
    }

    #[inline]
    pub fn insert(&mut self, node: NodeId) {
        self.0.grow_and_insert(node.index());
    }

    #[inline]
    pub fn remove(&mut self, node: NodeId) {
        if node.index() < self.0.len() {
            self.0.remove(node.index());
        }
    }

    #[inline]
    pub fn set(&mut self, node: NodeId, member: bool) {
        if node.index() < self.0.len() {
            // With no branch on `member`, which the processor could not predict.
            let (word, bit) = (&mut self.0.as_mut_slice()[node.index() / WORD], node.index() % WORD);
            *word = *word & !(1 << bit) | usize::from(member) << bit;
        } else if member {
            self.insert(node);
        }
    }

    pub fn len(&self) -> usize {
        self.words().iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words().iter().all(|word| *word == 0)
    }

    /// In order of id, which is not the order of names once a node has been added.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = NodeId> {
        self.words().iter().enumerate().flat_map(|(number, word)| members_of(number, *word))
    }

    /// [`Self::iter`] as two plain loops, for the hottest code.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(NodeId)) {
        self.words().iter().enumerate().for_each(|(number, word)| members_of(number, *word).for_each(&mut visit));
    }

    /// In order of id.
    pub fn to_vec(&self) -> Vec<NodeId> {
        let mut nodes = Vec::with_capacity(WORD);
        self.for_each(|node| nodes.push(node));
        nodes
    }

    /// Adds the nodes of `other`, and visits each that is new.
    #[inline]
    pub fn absorb(&mut self, other: &Self, mut visit: impl FnMut(NodeId)) {
        self.0.grow(other.0.len());
        for (number, (own, theirs)) in self.0.as_mut_slice().iter_mut().zip(other.words()).enumerate() {
            if theirs & !*own != 0 {
                members_of(number, theirs & !*own).for_each(&mut visit);
                *own |= theirs;
            }
        }
    }

    /// Takes out the nodes that are in `other`, and returns them. `None` if there is none.
    pub fn split_off(&mut self, other: &Self) -> Option<Self> {
        let mut both = self.overlaps(other).then(|| self.emptied())?;
        let words = self.0.as_mut_slice().iter_mut().zip(both.0.as_mut_slice());
        for ((own, both), theirs) in words.zip(other.words()) {
            (*both, *own) = (*own & theirs, *own & !theirs);
        }
        Some(both)
    }

    #[inline]
    fn words(&self) -> &[usize] {
        self.0.as_slice()
    }

    /// How many nodes are in both.
    pub fn count_in(&self, other: &Self) -> usize {
        self.0.as_slice().iter().zip(other.0.as_slice()).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    pub fn intersect(&mut self, other: &Self) {
        self.0.intersect_with(&other.0);
    }

    pub fn unite(&mut self, other: &Self) {
        if self.0.is_empty() { self.clone_from(other) } else { self.0.union_with(&other.0) }
    }

    pub fn subtract(&mut self, other: &Self) {
        self.0.difference_with(&other.0);
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.any_with(other, |own, theirs| own & theirs)
    }

    pub fn is_within(&self, other: &Self) -> bool {
        let beyond = self.words().get(other.words().len()..).unwrap_or_default();
        !self.any_with(other, |own, theirs| own & !theirs) && beyond.iter().all(|word| *word == 0)
    }

    /// Whether `combine` gives a bit for any word that both have.
    #[inline]
    fn any_with(&self, other: &Self, combine: impl Fn(usize, usize) -> usize) -> bool {
        let shared = self.words().len().min(other.words().len());
        let [(own, own_rest), (theirs, their_rest)] =
            [self, other].map(|set| set.words()[..shared].as_chunks::<STRIDE>());
        let any = |a: &[usize], b: &[usize]| a.iter().zip(b).fold(0, |any, (a, b)| any | combine(*a, *b)) != 0;
        own.iter().zip(theirs).any(|(a, b)| any(a, b)) || any(own_rest, their_rest)
    }

    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.intersect(other);
        both
    }

    #[must_use]
    pub fn difference(&self, other: &Self) -> Self {
        let mut rest = self.clone();
        rest.subtract(other);
        rest
    }

    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(NodeId) -> bool) {
        for (i, word) in self.0.as_mut_slice().iter_mut().enumerate() {
            let (mut rest, mut kept) = (*word, 0);
            while rest != 0 {
                let bit = rest.trailing_zeros();
                kept |= usize::from(keep(NodeId::at(i * WORD + bit as usize))) << bit;
                rest &= rest - 1;
            }
            *word = kept;
        }
    }
}

/// The nodes whose bits are set in the word with this number.
#[inline]
fn members_of(number: usize, mut word: usize) -> impl Iterator<Item = NodeId> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(NodeId::at(number * WORD + bit as usize))
    })
}

impl PartialEq for NodeSet {
    fn eq(&self, other: &Self) -> bool {
        self.is_within(other) && other.is_within(self)
    }
}

impl Eq for NodeSet {}

impl Extend<NodeId> for NodeSet {
    fn extend<I: IntoIterator<Item = NodeId>>(&mut self, nodes: I) {
        nodes.into_iter().for_each(|node| self.insert(node));
    }
}

impl FromIterator<NodeId> for NodeSet {
    fn from_iter<I: IntoIterator<Item = NodeId>>(nodes: I) -> Self {
        let mut set = Self::default();
        set.extend(nodes);
        set
    }
}

/// The nodes that share a label value or an image. Most such groups hold one node, where a bitset would be wasteful.
#[derive(Clone, Debug)]
pub enum NodeGroup {
    Few(smallvec::SmallVec<[NodeId; 4]>),
    Many(NodeSet),
}

impl Default for NodeGroup {
    fn default() -> Self {
        Self::Few(smallvec::SmallVec::new())
    }
}

impl NodeGroup {
    const MAX_IN_A_LIST: usize = 16;

    pub(crate) fn insert(&mut self, node: NodeId) {
        match self {
            Self::Few(nodes) if nodes.contains(&node) => {}
            Self::Few(nodes) if nodes.len() < Self::MAX_IN_A_LIST => nodes.push(node),
            Self::Few(nodes) => *self = Self::Many(nodes.iter().copied().chain([node]).collect()),
            Self::Many(nodes) => nodes.insert(node),
        }
    }

    pub(crate) fn remove(&mut self, node: NodeId) {
        match self {
            Self::Few(nodes) => nodes.retain(|member| *member != node),
            Self::Many(nodes) => nodes.remove(node),
        }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Few(nodes) => nodes.is_empty(),
            Self::Many(nodes) => nodes.is_empty(),
        }
    }

    pub fn add_to(&self, set: &mut NodeSet) {
        match self {
            Self::Few(nodes) => set.extend(nodes.iter().copied()),
            Self::Many(nodes) => set.unite(nodes),
        }
    }

    pub fn overlaps(&self, set: &NodeSet) -> bool {
        match self {
            Self::Few(nodes) => nodes.iter().any(|node| set.contains(*node)),
            Self::Many(nodes) => nodes.overlaps(set),
        }
    }

    pub fn count_in(&self, set: &NodeSet) -> usize {
        match self {
            Self::Few(nodes) => nodes.iter().filter(|node| set.contains(**node)).count(),
            Self::Many(nodes) => nodes.count_in(set),
        }
    }

    pub fn to_set(&self) -> NodeSet {
        let mut set = NodeSet::default();
        self.add_to(&mut set);
        set
    }
}
