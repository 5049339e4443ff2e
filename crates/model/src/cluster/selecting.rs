//! Objects that select pods, found by the pod.

use std::fmt::Debug;
use std::sync::Arc;

use derive_more::Deref;

use super::index::SelectorIndex;
use crate::{Key, Labels, PodDisruptionBudget, Selector, Service, Sym, Table};

pub trait SelectsPods {
    fn key(&self) -> &Key;
    fn selector(&self) -> Option<&Selector>;
}

impl SelectsPods for PodDisruptionBudget {
    fn key(&self) -> &Key {
        &self.key
    }

    fn selector(&self) -> Option<&Selector> {
        self.selector.as_ref()
    }
}

impl SelectsPods for Service {
    fn key(&self) -> &Key {
        &self.key
    }

    fn selector(&self) -> Option<&Selector> {
        self.selector.as_ref()
    }
}

#[derive(Clone, Debug, Deref)]
pub struct Selecting<T: Debug> {
    #[deref]
    table: Table<Key, T>,
    index: SelectorIndex<Arc<T>>,
}

impl<T: Debug> Default for Selecting<T> {
    fn default() -> Self {
        Self { table: Table::default(), index: SelectorIndex::default() }
    }
}

impl<T: SelectsPods + Debug + PartialEq> Selecting<T> {
    /// Those that select a pod with these labels, by name.
    pub fn selecting(&self, namespace: &Sym, labels: &Labels) -> Vec<&Arc<T>> {
        let mut found = self.index.matching(Some(namespace), labels);
        found.sort_unstable_by(|a, b| a.key().cmp(b.key()));
        found
    }

    /// The first few that may select such a pod, untested.
    #[inline]
    pub(super) fn candidates(&self, namespace: &Sym, labels: &Labels) -> impl Iterator<Item = &T> {
        self.index.candidates(Some(namespace), labels).take(4).map(|(_, object)| &**object)
    }

    pub(super) fn set(&mut self, key: &Key, new: Option<Arc<T>>) {
        if let Some(old) = self.table.set(key, new.clone())
            && let Some(selector) = old.selector()
        {
            self.index.remove(Some(&key.namespace), selector, &old);
        }
        if let Some(new) = &new
            && let Some(selector) = new.selector()
        {
            self.index.insert(Some(&key.namespace), selector, new);
        }
    }
}
