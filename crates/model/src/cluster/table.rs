//! An ordered map of objects whose clones share their storage.

use std::sync::Arc;

use crate::{Key, Sym};

#[derive(Debug, PartialEq, Eq)]
pub struct Table<K: Ord, V: ?Sized>(imbl::OrdMap<K, Arc<V>>);

impl<K: Ord + Clone, V: ?Sized> Clone for Table<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K: Ord, V: ?Sized> Default for Table<K, V> {
    fn default() -> Self {
        Self(imbl::OrdMap::new())
    }
}

impl<K: Ord + Clone, V: ?Sized> Table<K, V> {
    pub fn get(&self, key: &K) -> Option<&Arc<V>> {
        self.0.get(key)
    }

    pub fn contains(&self, key: &K) -> bool {
        self.0.contains_key(key)
    }

    /// In order of key.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<V>> {
        self.0.values()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds, replaces or (with `None`) removes an object. Returns the former one.
    pub(crate) fn set(&mut self, key: &K, value: Option<Arc<V>>) -> Option<Arc<V>> {
        match value {
            Some(value) => self.0.insert(key.clone(), value),
            None => self.0.remove(key),
        }
    }
}

impl<V: ?Sized> Table<Key, V> {
    pub fn in_namespace<'a>(&'a self, namespace: &'a Sym) -> impl Iterator<Item = &'a Arc<V>> {
        let entries = (!self.is_empty()).then(|| self.0.range(Key::new(namespace.clone(), Sym::default())..));
        entries.into_iter().flatten().take_while(move |(key, _)| key.namespace == *namespace).map(|(_, value)| value)
    }
}
