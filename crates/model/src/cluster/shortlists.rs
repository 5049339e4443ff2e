//! The few of many items that pass a test, found in one pass for all the forks of a cluster.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

/// After so many changes another pass is the cheaper.
const MAX_CHANGES: usize = 512;

/// A list may come from any fork, so it has all that fork's changed items too. With those of the fork that asks, it
/// then has every item that passes there.
#[derive(Clone)]
pub(super) struct Shortlists<K> {
    known: Arc<Mutex<Vec<Shortlist<K>>>>,
    /// Since `known` was made.
    changed: Arc<Vec<K>>,
}

type Shortlist<K> = (&'static str, Arc<[K]>);

impl<K> Default for Shortlists<K> {
    fn default() -> Self {
        Self { known: Arc::default(), changed: Arc::default() }
    }
}

/// What has been remembered is no part of the state.
impl<K> fmt::Debug for Shortlists<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Shortlists")
    }
}

impl<K: Clone + PartialEq> Shortlists<K> {
    /// Whether the item passes may have changed.
    pub fn touch(&mut self, item: &K) {
        let lists = Arc::get_mut(&mut self.known).and_then(|known| known.get_mut().ok());
        if lists.is_some_and(|lists| lists.is_empty()) || self.changed.contains(item) {
            return;
        }
        if self.changed.len() < MAX_CHANGES {
            Arc::make_mut(&mut self.changed).push(item.clone());
        } else {
            *self = Self::default();
        }
    }

    /// Those of `all` that pass the test of this name, in no fixed order and perhaps more than once.
    pub fn passing(&self, name: &'static str, all: impl Iterator<Item = K>, test: impl Fn(&K) -> bool) -> Vec<K> {
        let lists = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lists().iter().find(|(own, _)| *own == name).map(|(_, list)| list.clone());
        let list = known.unwrap_or_else(|| {
            let list: Arc<[K]> = all.filter(&test).chain(self.changed.iter().cloned()).collect();
            lists().push((name, list.clone()));
            list
        });
        list.iter().chain(&*self.changed).filter(|item| test(item)).cloned().collect()
    }
}
