//! A list of pods in order of id, which a fork changes without copying it if it is long.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use triomphe::Arc;

use super::index::{List, copy};
use crate::cache::Cache;
use crate::{PodEntry, PodId};

/// From this length on, a list is shared with forks.
const LONG: usize = 64;
const VERY_LONG: usize = 2048;
/// A fork that makes more edits takes a copy.
const MAX_EDITS: usize = 32;

/// A pod's entry before and after a change. With the old one at hand, a fork need not search a long list for it.
#[derive(Clone, Copy)]
pub(super) struct Swap {
    pub old: Option<PodEntry>,
    pub new: Option<PodEntry>,
}

#[derive(Debug)]
pub(super) enum Members {
    Short(List<PodEntry>),
    Long(Box<Patched>),
}

#[derive(Clone, Debug)]
pub(super) struct Patched {
    base: Arc<List<PodEntry>>,
    /// The last of a pod counts, and `None` removes it.
    edits: Vec<(PodId, Option<PodEntry>)>,
    len: usize,
    /// Made only if someone reads the list, where most want only its counts.
    whole: Cache<OnceLock<Arc<List<PodEntry>>>>,
}

impl Clone for Members {
    fn clone(&self) -> Self {
        match self {
            Self::Short(list) => Self::Short(copy(list)),
            Self::Long(patched) => Self::Long(patched.clone()),
        }
    }
}

impl Default for Members {
    fn default() -> Self {
        Self::Short(List::new())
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

    /// The memory that an edit searches, unless there is too much of it to fetch.
    #[inline]
    pub fn stored(&self) -> &[PodEntry] {
        match self {
            Self::Short(list) => list,
            Self::Long(patched) if patched.len < VERY_LONG => &patched.base,
            Self::Long(_) => &[],
        }
    }

    pub fn set(&mut self, pod: PodId, Swap { old, new }: Swap) {
        match self {
            Self::Long(patched) => patched.set(pod, Swap { old, new }),
            Self::Short(list) => {
                set_member(list, pod, new);
                if list.len() >= LONG {
                    let (len, base) = (list.len(), Arc::new(std::mem::take(list)));
                    *self = Self::Long(Box::new(Patched { base, edits: Vec::new(), len, whole: Cache::default() }));
                }
            }
        }
    }
}

impl Patched {
    fn whole(&self) -> &Arc<List<PodEntry>> {
        let apply = || {
            let mut list = copy(&self.base);
            patch(&mut list, &self.edits);
            Arc::new(list)
        };
        if self.edits.is_empty() { &self.base } else { self.whole.get_or_init(apply) }
    }

    fn set(&mut self, pod: PodId, Swap { old, new }: Swap) {
        if let Some(list) =
            Arc::get_mut(&mut self.base).filter(|_| self.edits.len() >= MAX_EDITS && self.whole.get().is_none())
        {
            patch(list, &std::mem::take(&mut self.edits));
        } else if self.whole.get().is_some() || self.edits.len() >= MAX_EDITS {
            (self.base, self.edits, self.whole) = (self.whole().clone(), Vec::new(), Cache::default());
        }
        // A removal moves all that follows, so in a very long list several go together.
        let can_wait = (new.is_none() && self.len >= VERY_LONG) || self.edits.iter().any(|(edited, _)| *edited == pod);
        match Arc::get_mut(&mut self.base).filter(|_| !can_wait) {
            Some(list) => set_member(list, pod, new),
            None => self.edits.push((pod, new)),
        }
        self.len = self.len + usize::from(new.is_some()) - usize::from(old.is_some());
    }
}

/// Moves each entry once, however many are removed. The last edit of a pod counts.
fn patch(list: &mut List<PodEntry>, edits: &[(PodId, Option<PodEntry>)]) {
    let last = BTreeMap::from_iter(edits.iter().copied());
    last.iter().filter(|(_, member)| member.is_some()).for_each(|(pod, member)| set_member(list, *pod, *member));
    let removed = last.iter().filter(|(_, member)| member.is_none()).filter_map(|(pod, _)| position(list, *pod).ok());
    let gaps = Vec::from_iter(removed.chain([list.len()]));
    for (closed, ends) in gaps.windows(2).enumerate() {
        list.copy_within(ends[0] + 1..ends[1], ends[0] - closed);
    }
    list.truncate(list.len() + 1 - gaps.len());
}

fn position(list: &[PodEntry], pod: PodId) -> Result<usize, usize> {
    // A pod that changes is most often the newest.
    match list.last().map(|last| last.pod.cmp(&pod)) {
        Some(Ordering::Equal) => Ok(list.len() - 1),
        Some(Ordering::Less) | None => Err(list.len()),
        Some(Ordering::Greater) => list.binary_search_by_key(&pod, |member| member.pod),
    }
}

/// Adds, updates or (with `None`) removes a pod, keeping the list in order of id.
pub(super) fn set_member(list: &mut List<PodEntry>, pod: PodId, member: Option<PodEntry>) {
    match (position(list, pod), member) {
        (Ok(i), Some(member)) => list[i] = member,
        (Ok(i), None) => _ = list.remove(i),
        (Err(i), Some(member)) => list.insert(i, member),
        (Err(_), None) => {}
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::{Cluster, Key, Pod};

    #[test]
    fn forks_of_a_long_list_agree_with_plain_maps_whenever_they_are_read() {
        [LONG, VERY_LONG].into_iter().for_each(edit_forks_of_a_list_beyond);
    }

    fn edit_forks_of_a_list_beyond(length: usize) {
        let mut cluster = Cluster::default();
        let new = |number: usize| cluster.put_pod(Pod { key: Key::new("a", number.to_string()), ..Pod::default() });
        let ids = Vec::from_iter((0..2 * length).map(new));
        let (mut dice, mut forks) = (fastrand::Rng::with_seed(0), vec![(Members::default(), BTreeMap::new())]);
        for step in 0..20_000 {
            let (chosen, id) = (dice.usize(..forks.len()), ids[dice.usize(..ids.len())]);
            let (members, plain) = &mut forks[chosen];
            match dice.u8(..100) {
                0 if step > 4 * length => forks.push(forks[chosen].clone()),
                1 if chosen > 0 => drop(forks.remove(chosen)),
                2 => assert!(members.as_slice().iter().eq(plain.values()), "step {step}"),
                roll => {
                    let pod = Pod { ready: dice.bool(), ..Pod::clone(&cluster.pods[id]) };
                    let new = (roll >= 20).then(|| PodEntry::new(id, &pod, None));
                    members.set(id, Swap { old: plain.remove(&id), new });
                    plain.extend(new.map(|new| (id, new)));
                    assert_eq!(members.len(), plain.len());
                }
            }
        }
        assert!(forks.iter().all(|(members, _)| matches!(members, Members::Long(_)) && members.len() > length));
        assert!(forks.iter().all(|(members, plain)| members.as_slice().iter().eq(plain.values())));
    }
}
