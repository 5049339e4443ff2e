//! Indexes whose clones share their storage.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::{Labels, Member, Operator, PodId, Selector, Sym};

/// A hash map that clones in constant time, and copies only the paths that a clone then changes.
pub type ForkMap<K, V> = imbl::GenericHashMap<K, V, FxBuildHasher, imbl::shared_ptr::DefaultSharedPtr>;

/// Lists of values by key.
#[derive(Clone, Debug)]
pub(crate) struct Lists<K: Hash + Eq, V>(ForkMap<K, Arc<Vec<V>>>);

impl<K: Hash + Eq, V> Default for Lists<K, V> {
    fn default() -> Self {
        Self(ForkMap::default())
    }
}

impl<K: Hash + Eq + Clone, V: Clone> Lists<K, V> {
    pub fn get(&self, key: &K) -> &[V] {
        self.0.get(key).map_or(&[], |list| list)
    }

    /// Whether the key ever had a list: an emptied one stays.
    pub fn knows(&self, key: &K) -> bool {
        self.0.contains_key(key)
    }

    /// In no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &[V])> {
        self.0.iter().map(|(key, list)| (key, list.as_slice()))
    }

    pub fn edit(&mut self, key: &K, change: impl FnOnce(&mut Vec<V>)) {
        if let Some(list) = self.0.get_mut(key) {
            return change(Arc::make_mut(list));
        }
        let mut list = Vec::with_capacity(1);
        change(&mut list);
        self.0.insert(key.clone(), Arc::new(list));
    }
}

impl<K: Hash + Eq + Clone> Lists<K, Member> {
    /// Adds, updates or (with `None`) removes a pod, keeping the list in order of id.
    pub fn set(&mut self, key: &K, pod: PodId, member: Option<Member>) {
        self.edit(key, |list| match (list.binary_search_by_key(&pod, |member| member.pod), member) {
            (Ok(i), Some(member)) => list[i] = member,
            (Err(i), Some(member)) => list.insert(i, member),
            (Ok(i), None) => drop(list.remove(i)),
            (Err(_), None) => {}
        });
    }
}

/// A namespace (`None` for any), and a label that a selector requires (`None` if it requires none).
type Anchor = (Option<Sym>, Option<(Sym, Sym)>);

/// Finds the selectors that may match a pod without trying them all: each is filed under one label that it requires.
#[derive(Clone, Debug)]
pub(crate) struct SelectorIndex<T>(Lists<Anchor, (Selector, T)>);

impl<T> Default for SelectorIndex<T> {
    fn default() -> Self {
        Self(Lists::default())
    }
}

impl<T: Clone + PartialEq> SelectorIndex<T> {
    pub fn insert(&mut self, namespace: Option<&Sym>, selector: &Selector, item: &T) {
        let crowding = |anchors: &Vec<Anchor>| anchors.iter().map(|anchor| self.0.get(anchor).len()).sum::<usize>();
        for anchor in choices(namespace, selector).into_iter().min_by_key(crowding).unwrap_or_default() {
            self.0.edit(&anchor, |list| list.push((selector.clone(), item.clone())));
        }
    }

    pub fn remove(&mut self, namespace: Option<&Sym>, selector: &Selector, item: &T) {
        for anchor in choices(namespace, selector).iter().flatten() {
            if self.0.knows(anchor) {
                self.0.edit(anchor, |list| list.retain(|(_, filed)| filed != item));
            }
        }
    }

    /// The items filed for exactly this namespace whose selectors match, in no fixed order.
    pub fn matching<'a>(&'a self, namespace: Option<&Sym>, labels: &Labels) -> Vec<&'a T> {
        if self.0.0.is_empty() {
            return Vec::new();
        }
        let anchors = labels.iter().map(|(key, value)| Some((key.clone(), value.clone()))).chain([None]);
        let filed = anchors.flat_map(|label| self.0.get(&(namespace.cloned(), label)));
        filed.filter(|(selector, _)| selector.matches(labels)).map(|(_, item)| item).collect()
    }
}

/// The ways in which a selector can be filed.
fn choices(namespace: Option<&Sym>, selector: &Selector) -> Vec<Vec<Anchor>> {
    let required = selector.requirements().iter().filter(|requirement| requirement.operator == Operator::In);
    let choices: Vec<Vec<Anchor>> = required
        .map(|r| r.values.iter().map(|value| (namespace.cloned(), Some((r.key.clone(), value.clone())))).collect())
        .collect();
    if choices.is_empty() { vec![vec![(namespace.cloned(), None)]] } else { choices }
}
