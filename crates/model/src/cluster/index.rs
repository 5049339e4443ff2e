//! Indexes whose clones share their storage.

use std::fmt::Debug;
use std::hash::Hash;

use rustc_hash::{FxBuildHasher, FxHashSet};
use triomphe::Arc;

use super::members::set_member;
use super::overlay::OverlaidMap;
use crate::intern::Address;
use crate::{Labels, Operator, PodEntry, PodId, Selector, Sym};

/// A hash map that clones in constant time, and copies only the paths that a clone then changes.
pub type ForkMap<K, V> = imbl::GenericHashMap<K, V, FxBuildHasher, imbl::shared_ptr::DefaultSharedPtr>;

/// Many have one value, which then costs no allocation of its own.
pub(crate) type List<V> = smallvec::SmallVec<[V; 1]>;

/// For a fork that is about to change it. A list's own `clone` takes the values one by one.
pub(super) fn copy<V: Clone>(list: &[V]) -> List<V> {
    let mut copy = Vec::with_capacity(list.len() + 1);
    copy.extend_from_slice(list);
    copy.into()
}

/// Lists of values by key.
#[derive(Clone, Debug)]
pub(crate) struct Lists<K: Hash + Eq + Clone + Debug, V: Clone + Debug>(OverlaidMap<K, Listed<V>>);

/// Most keys have one value, and reading that from the map itself saves a miss of the cache.
#[derive(Clone, Debug)]
enum Listed<V> {
    Few(Option<V>),
    Many(Arc<List<V>>),
}

impl<V: Clone> Listed<V> {
    fn as_slice(&self) -> &[V] {
        match self {
            Self::Few(value) => value.as_slice(),
            Self::Many(list) => list,
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut List<V>)) {
        match self {
            Self::Few(value) => {
                let mut list = List::from_iter(value.take());
                change(&mut list);
                *self = if list.len() > 1 { Self::Many(Arc::new(list)) } else { Self::Few(list.pop()) };
            }
            Self::Many(list) => {
                if !list.is_unique() {
                    *list = Arc::new(copy(list));
                }
                change(Arc::make_mut(list));
            }
        }
    }
}

impl<K: Hash + Eq + Clone + Debug, V: Clone + Debug> Default for Lists<K, V> {
    fn default() -> Self {
        Self(OverlaidMap::default())
    }
}

impl<K: Hash + Eq + Clone + Debug, V: Clone + Debug> Lists<K, V> {
    pub fn get(&self, key: &K) -> &[V] {
        self.0.get(key).map_or(&[], Listed::as_slice)
    }

    /// Whether the key ever had a list: an emptied one stays.
    pub fn knows(&self, key: &K) -> bool {
        self.0.get(key).is_some()
    }

    /// In no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &[V])> {
        self.0.iter().map(|(key, list)| (key, list.as_slice()))
    }

    pub fn edit(&mut self, key: &K, change: impl FnOnce(&mut List<V>)) {
        self.0.edit_or(key, || Listed::Few(None), |list| list.edit(change));
    }

    pub fn compact(&mut self) {
        self.0.compact();
    }
}

impl<K: Hash + Eq + Clone + Debug> Lists<K, PodEntry> {
    /// See [`set_member`].
    pub fn set(&mut self, key: &K, pod: PodId, member: Option<PodEntry>) {
        self.edit(key, |list| set_member(list, pod, member));
    }
}

/// A namespace (`None` for any), and a label that a selector requires (`None` if it requires none).
/// What is filed under it keeps those alive.
type Anchor = (Option<Address>, Option<(Address, Address)>);

/// Finds the selectors that may match a pod without trying them all: each is filed under one label that it requires.
#[derive(Clone, Debug)]
pub(crate) struct SelectorIndex<T: Clone + Debug> {
    /// Each item with its selector, unless that asks for no more than the anchor.
    filed: Lists<Anchor, (Option<Selector>, T)>,
    /// Each key of a label that one was ever filed under, and `None` for no label. A pod's others need no lookup.
    keys: Arc<FxHashSet<Option<Address>>>,
}

impl<T: Clone + Debug> Default for SelectorIndex<T> {
    fn default() -> Self {
        Self { filed: Lists::default(), keys: Arc::default() }
    }
}

impl<T: Clone + Debug + PartialEq> SelectorIndex<T> {
    /// The item must hold its namespace and its selector.
    pub fn insert(&mut self, namespace: Option<&Sym>, selector: &Selector, item: &T) {
        let crowding = |anchors: &Vec<Anchor>| anchors.iter().map(|anchor| self.filed.get(anchor).len()).sum::<usize>();
        for anchor in choices(namespace, selector).into_iter().min_by_key(crowding).unwrap_or_default() {
            let key = anchor.1.map(|(key, _)| key);
            if !self.keys.contains(&key) {
                Arc::make_mut(&mut self.keys).insert(key);
            }
            let asks_more = selector.requirements().len() > usize::from(key.is_some());
            self.filed.edit(&anchor, |list| list.push((asks_more.then(|| selector.clone()), item.clone())));
        }
    }

    pub fn remove(&mut self, namespace: Option<&Sym>, selector: &Selector, item: &T) {
        for anchor in choices(namespace, selector).iter().flatten() {
            if self.filed.knows(anchor) {
                self.filed.edit(anchor, |list| list.retain(|(_, filed)| filed != item));
            }
        }
    }

    /// The items filed for exactly this namespace whose selectors match, in no fixed order.
    pub fn matching<'a>(&'a self, namespace: Option<&Sym>, labels: &Labels) -> Vec<&'a T> {
        if self.keys.is_empty() {
            return Vec::new();
        }
        self.candidates(namespace, labels)
            .filter(|(selector, _)| selector.as_ref().is_none_or(|it| it.matches(labels)))
            .map(|(_, item)| item)
            .collect()
    }

    /// Those that are filed under one of these labels, or under none.
    #[inline]
    pub fn candidates(&self, namespace: Option<&Sym>, labels: &Labels) -> impl Iterator<Item = &(Option<Selector>, T)> {
        let anchors = labels.iter().map(|(key, value)| Some((key.address(), value.address()))).chain([None]);
        let anchors = anchors.filter(|label| self.keys.contains(&label.map(|(key, _)| key)));
        anchors.flat_map(move |label| self.filed.get(&(namespace.map(Sym::address), label)))
    }
}

/// The ways in which a selector can be filed.
fn choices(namespace: Option<&Sym>, selector: &Selector) -> Vec<Vec<Anchor>> {
    let namespace = namespace.map(Sym::address);
    let required = selector.requirements().iter().filter(|requirement| requirement.operator == Operator::In);
    let choices: Vec<Vec<Anchor>> = required
        .map(|r| r.values.iter().map(|value| (namespace, Some((r.key.address(), value.address())))).collect())
        .collect();
    if choices.is_empty() { vec![vec![(namespace, None)]] } else { choices }
}
