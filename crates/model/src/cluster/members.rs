//! A list of pods in order of id, which a fork changes without copying it if it is long.

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use crate::cache::Cache;
use crate::{PodEntry, PodId};

/// From this length on, a list is shared with forks.
const LONG: usize = 256;
/// A fork that makes more edits takes a copy.
const MAX_EDITS: usize = 32;

#[derive(Clone, Debug)]
pub(super) enum Members {
    Short(Vec<PodEntry>),
    Long(Box<Patched>),
}

#[derive(Clone, Debug)]
pub(super) struct Patched {
    base: Arc<Vec<PodEntry>>,
    /// The last of a pod counts, and `None` removes it.
    edits: Vec<(PodId, Option<PodEntry>)>,
    len: usize,
    /// Made only if someone reads the list, where most want only its counts.
    whole: Cache<OnceLock<Arc<Vec<PodEntry>>>>,
}

impl Default for Members {
    fn default() -> Self {
        Self::Short(Vec::new())
    }
}

impl Members {
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Short(list) => list.len(),
            Self::Long(patched) => patched.len,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn as_slice(&self) -> &[PodEntry] {
        match self {
            Self::Short(list) => list,
            Self::Long(patched) => patched.whole(),
        }
    }

    /// See [`set_member`].
    pub fn set(&mut self, pod: PodId, member: Option<PodEntry>) -> Option<PodEntry> {
        match self {
            Self::Long(patched) => patched.set(pod, member),
            Self::Short(list) => {
                // Most groups of a StatefulSet or a Job never have a second pod.
                list.reserve_exact(usize::from(list.is_empty()));
                let replaced = set_member(list, pod, member);
                if list.len() >= LONG {
                    let (len, base) = (list.len(), Arc::new(std::mem::take(list)));
                    *self = Self::Long(Box::new(Patched { base, edits: Vec::new(), len, whole: Cache::default() }));
                }
                replaced
            }
        }
    }
}

impl Patched {
    fn whole(&self) -> &Arc<Vec<PodEntry>> {
        let apply = || {
            let mut list = Vec::with_capacity(self.base.len() + MAX_EDITS);
            list.extend_from_slice(&self.base);
            self.edits.iter().for_each(|(pod, member)| _ = set_member(&mut list, *pod, *member));
            Arc::new(list)
        };
        if self.edits.is_empty() { &self.base } else { self.whole.get_or_init(apply) }
    }

    fn set(&mut self, pod: PodId, member: Option<PodEntry>) -> Option<PodEntry> {
        if self.whole.get().is_some() || self.edits.len() >= MAX_EDITS {
            (self.base, self.edits, self.whole) = (self.whole().clone(), Vec::new(), Cache::default());
        }
        let replaced = if let Some(list) = Arc::get_mut(&mut self.base) {
            self.edits.drain(..).for_each(|(pod, member)| _ = set_member(list, pod, member));
            set_member(list, pod, member)
        } else {
            let edit = self.edits.iter().rfind(|(edited, _)| *edited == pod).map(|(_, member)| *member);
            self.edits.push((pod, member));
            edit.unwrap_or_else(|| position(&self.base, pod).ok().map(|at| self.base[at]))
        };
        self.len = self.len + usize::from(member.is_some()) - usize::from(replaced.is_some());
        replaced
    }
}

fn position(list: &[PodEntry], pod: PodId) -> Result<usize, usize> {
    // A pod that changes is most often the newest.
    match list.last().map(|last| last.pod.cmp(&pod)) {
        Some(Ordering::Less) => Err(list.len()),
        Some(Ordering::Equal) => Ok(list.len() - 1),
        _ => list.binary_search_by_key(&pod, |member| member.pod),
    }
}

/// Adds, updates or (with `None`) removes a pod, keeping the list in order of id. Returns its former entry.
pub(super) fn set_member(list: &mut Vec<PodEntry>, pod: PodId, member: Option<PodEntry>) -> Option<PodEntry> {
    match (position(list, pod), member) {
        (Ok(i), Some(member)) => Some(std::mem::replace(&mut list[i], member)),
        (Ok(i), None) => Some(list.remove(i)),
        (Err(i), member) => {
            member.inspect(|member| list.insert(i, *member));
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::{Cluster, Key, Pod};

    #[test]
    fn forks_of_a_long_list_agree_with_plain_maps_whenever_they_are_read() {
        let mut cluster = Cluster::default();
        let new = |number: usize| cluster.put_pod(Pod { key: Key::new("a", number.to_string()), ..Pod::default() });
        let ids = Vec::from_iter((0..2 * LONG).map(new));
        let (mut dice, mut forks) = (fastrand::Rng::with_seed(0), vec![(Members::default(), BTreeMap::new())]);
        for step in 0..20_000 {
            let (chosen, id) = (dice.usize(..forks.len()), ids[dice.usize(..ids.len())]);
            let (members, plain) = &mut forks[chosen];
            match dice.u8(..100) {
                0 if step > 4 * LONG => forks.push(forks[chosen].clone()),
                1 if chosen > 0 => drop(forks.remove(chosen)),
                2 => assert!(members.as_slice().iter().eq(plain.values()), "step {step}"),
                3..20 => assert_eq!((members.set(id, None), members.len()), (plain.remove(&id), plain.len())),
                _ => {
                    let member = PodEntry::new(id, &Pod { ready: dice.bool(), ..Pod::clone(&cluster.pods[id]) }, None);
                    assert_eq!((members.set(id, Some(member)), members.len()), (plain.insert(id, member), plain.len()));
                }
            }
        }
        assert!(forks.iter().all(|(members, _)| matches!(members, Members::Long(_))));
        assert!(forks.iter().all(|(members, plain)| members.as_slice().iter().eq(plain.values())));
    }
}
