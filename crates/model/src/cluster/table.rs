//! An ordered map of objects whose clones share their storage.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use super::overlay::OverlaidMap;
use crate::{Key, Sym};

/// A lookup by hash compares no names, and so reads far less memory than one in the tree.
#[derive(Debug)]
pub struct Table<K: Name, V: ?Sized + Debug> {
    sorted: imbl::OrdMap<K, Arc<V>>,
    hashed: OverlaidMap<K, Arc<V>>,
}

pub trait Name: Clone + Debug + Hash + Ord {}

impl<K: Clone + Debug + Hash + Ord> Name for K {}

impl<K: Name, V: ?Sized + Debug + PartialEq> PartialEq for Table<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.sorted == other.sorted
    }
}

impl<K: Name, V: ?Sized + Debug + Eq> Eq for Table<K, V> {}

impl<K: Name, V: ?Sized + Debug> Clone for Table<K, V> {
    fn clone(&self) -> Self {
        Self { sorted: self.sorted.clone(), hashed: self.hashed.clone() }
    }
}

impl<K: Name, V: ?Sized + Debug> Default for Table<K, V> {
    fn default() -> Self {
        Self { sorted: imbl::OrdMap::new(), hashed: OverlaidMap::default() }
    }
}

impl<K: Name, V: ?Sized + Debug> Table<K, V> {
    pub fn get(&self, key: &K) -> Option<&Arc<V>> {
        self.hashed.get(key)
    }

    pub fn contains(&self, key: &K) -> bool {
        self.get(key).is_some()
    }

    /// In order of key.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<V>> {
        // Most tables are empty, and even a walk over nothing costs an allocation.
        (!self.is_empty()).then(|| self.sorted.values()).into_iter().flatten()
    }

    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    pub fn is_empty(&self) -> bool {
        self.sorted.is_empty()
    }

    /// Adds, replaces or (with `None`) removes an object. Returns the former one.
    pub(crate) fn set(&mut self, key: &K, value: Option<Arc<V>>) -> Option<Arc<V>> {
        self.hashed.set(key.clone(), value.clone());
        match value {
            Some(value) => self.sorted.insert(key.clone(), value),
            None => self.sorted.remove(key),
        }
    }
}

impl<V: ?Sized + Debug> Table<Key, V> {
    pub fn in_namespace<'a>(&'a self, namespace: &'a Sym) -> impl Iterator<Item = &'a Arc<V>> {
        let entries = (!self.is_empty()).then(|| self.sorted.range(Key::new(namespace.clone(), Sym::default())..));
        entries.into_iter().flatten().take_while(move |(key, _)| key.namespace == *namespace).map(|(_, value)| value)
    }
}
