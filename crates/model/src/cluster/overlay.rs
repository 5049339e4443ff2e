//! Flat storage that forks share, each with its own edits laid over it.

use std::collections::hash_map::Entry;
use std::fmt::Debug;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use triomphe::Arc;

/// A fork copies the edits that it inherits if they are this few, and otherwise lays its own over them.
const FEW_EDITS: usize = 128;
/// Those of one drain. Growing a map to that size would cost more than the edits.
const USUAL_EDITS: usize = 56;
/// Each costs a read one more lookup.
const MAX_LAYERS: usize = 4;

pub(crate) trait Store: Clone + Debug + Default {
    type Key: Clone + Debug + Hash + Eq;
    type Value: Clone + Debug;

    fn size(&self) -> usize;
    fn find(&self, key: &Self::Key) -> Option<&Self::Value>;
    fn find_mut(&mut self, key: &Self::Key) -> Option<&mut Self::Value>;
    fn set(&mut self, key: Self::Key, value: Option<Self::Value>);
}

pub(crate) type OverlaidMap<K, V> = Overlay<FxHashMap<K, V>>;
pub(crate) type OverlaidSlots<V> = Overlay<Vec<Option<V>>>;

/// A fork's first write to a key copies that one value. A persistent tree would copy a path of wide nodes, and touch
/// the reference count of everything in them. These `Arc`s have no weak count, so a write needs no atomic swap.
#[derive(Debug)]
pub(crate) struct Overlay<S: Store> {
    base: Arc<S>,
    edits: Option<Arc<Layer<S>>>,
    /// Since this fork was made or compacted.
    writes: usize,
}

#[derive(Clone, Debug)]
struct Layer<S: Store> {
    /// `None` hides the value below.
    values: FxHashMap<S::Key, Option<S::Value>>,
    below: Option<Arc<Self>>,
}

impl<S: Store> Layer<S> {
    /// Itself first.
    fn stack(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |layer| layer.below.as_deref())
    }

    #[inline]
    fn find(&self, key: &S::Key) -> Option<&Option<S::Value>> {
        self.stack().find_map(|layer| layer.values.get(key))
    }

    /// The oldest first, so that the last of a key counts.
    fn unstack(top: Arc<Self>, visit: &mut impl FnMut(S::Key, Option<S::Value>)) {
        let Self { values, below } = Arc::unwrap_or_clone(top);
        below.into_iter().for_each(|below| Self::unstack(below, visit));
        values.into_iter().for_each(|(key, value)| visit(key, value));
    }

    /// The top layer, once no other fork has it.
    fn own(top: &mut Option<Arc<Self>>) -> &mut Self {
        let mut below = top.take_if(|top| top.values.len() > FEW_EDITS && !top.is_unique());
        let mut values = FxHashMap::default();
        if let Some(deep) = below.take_if(|below| below.stack().count() >= MAX_LAYERS) {
            Self::unstack(deep, &mut |key, value| _ = values.insert(key, value));
        }
        let new = || {
            values.reserve(USUAL_EDITS);
            Arc::new(Self { values, below })
        };
        Arc::make_mut(top.get_or_insert_with(new))
    }
}

impl<S: Store> Default for Overlay<S> {
    fn default() -> Self {
        Self { base: Arc::default(), edits: None, writes: 0 }
    }
}

impl<S: Store> Clone for Overlay<S> {
    fn clone(&self) -> Self {
        Self { base: self.base.clone(), edits: self.edits.clone(), writes: 0 }
    }
}

impl<S: Store> Overlay<S> {
    #[inline]
    pub fn get(&self, key: &S::Key) -> Option<&S::Value> {
        let edit = self.edits.as_ref().and_then(|edits| edits.find(key));
        edit.map_or_else(|| self.base.find(key), Option::as_ref)
    }

    pub fn get_mut(&mut self, key: &S::Key) -> Option<&mut S::Value> {
        if self.takes_base() {
            return Arc::make_mut(&mut self.base).find_mut(key);
        }
        let Layer { values, below } = Layer::own(&mut self.edits);
        match values.entry(key.clone()) {
            Entry::Occupied(edit) => edit.into_mut().as_mut(),
            Entry::Vacant(edit) => {
                let earlier = below.as_ref().and_then(|below| below.find(key));
                edit.insert(Some(earlier.map_or_else(|| self.base.find(key), Option::as_ref)?.clone())).as_mut()
            }
        }
    }

    /// Changes the value, which `new` makes if there is none.
    pub fn edit_or(&mut self, key: &S::Key, new: impl FnOnce() -> S::Value, change: impl FnOnce(&mut S::Value)) {
        if let Some(value) = self.get_mut(key) {
            return change(value);
        }
        let mut value = new();
        change(&mut value);
        self.set(key.clone(), Some(value));
    }

    /// `None` removes the value.
    pub fn set(&mut self, key: S::Key, value: Option<S::Value>) {
        if self.takes_base() {
            Arc::make_mut(&mut self.base).set(key, value);
        } else {
            Layer::own(&mut self.edits).values.insert(key, value);
        }
    }

    /// Moves the edits into the base, which is copied first if another fork has it too.
    pub fn compact(&mut self) {
        if let Some(edits) = self.edits.take() {
            let base = Arc::make_mut(&mut self.base);
            Layer::unstack(edits, &mut |key, value| base.set(key, value));
        }
        self.writes = 0;
    }

    /// Whether to write to the base: nobody shares it, or this fork has written enough to repay a copy.
    fn takes_base(&mut self) -> bool {
        self.writes += 1;
        let takes = self.base.is_unique() || self.writes > self.base.size() / 2;
        if takes {
            self.compact();
        }
        takes
    }
}

impl<K: Clone + Debug + Hash + Eq, V: Clone + Debug> OverlaidMap<K, V> {
    /// In no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        let edit = |key| self.edits.as_ref().and_then(|edits| edits.find(key));
        let kept = self.base.iter().filter(move |(key, _)| edit(key).is_none());
        let edits = self.edits.iter().flat_map(|edits| edits.stack()).flat_map(|layer| &layer.values);
        let latest = edits.filter(move |(key, value)| edit(key).is_some_and(|top| std::ptr::eq(top, *value)));
        kept.chain(latest.filter_map(|(key, value)| Some((key, value.as_ref()?))))
    }
}

impl<K: Clone + Debug + Hash + Eq, V: Clone + Debug> Store for FxHashMap<K, V> {
    type Key = K;
    type Value = V;

    fn size(&self) -> usize {
        self.len()
    }

    #[inline]
    fn find(&self, key: &K) -> Option<&V> {
        self.get(key)
    }

    fn find_mut(&mut self, key: &K) -> Option<&mut V> {
        self.get_mut(key)
    }

    fn set(&mut self, key: K, value: Option<V>) {
        match value {
            Some(value) => self.insert(key, value),
            None => self.remove(&key),
        };
    }
}

impl<V: Clone + Debug> Store for Vec<Option<V>> {
    type Key = usize;
    type Value = V;

    fn size(&self) -> usize {
        self.len()
    }

    #[inline]
    fn find(&self, index: &usize) -> Option<&V> {
        self.get(*index)?.as_ref()
    }

    fn find_mut(&mut self, index: &usize) -> Option<&mut V> {
        self.get_mut(*index)?.as_mut()
    }

    fn set(&mut self, index: usize, value: Option<V>) {
        if self.len() <= index {
            self.resize(index + 1, None);
        }
        self[index] = value;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn forks_of_forks_agree_with_plain_maps_however_they_are_compacted() {
        let mut dice = fastrand::Rng::with_seed(0);
        let mut forks = vec![(OverlaidMap::default(), OverlaidSlots::default(), BTreeMap::new())];
        for step in 0..4000 {
            let (chosen, key) = (dice.usize(..forks.len()), dice.usize(..40));
            let (map, slots, plain) = &mut forks[chosen];
            match dice.u8(..40) {
                0 => forks.push(forks[chosen].clone()),
                1 if chosen > 0 => drop(forks.remove(chosen)),
                2 => (map.compact(), slots.compact()).0,
                3..10 => drop((map.set(key, None), slots.set(key, None), plain.remove(&key))),
                10..25 => drop((map.set(key, Some(step)), slots.set(key, Some(step)), plain.insert(key, step))),
                _ => [map.get_mut(&key), slots.get_mut(&key), plain.get_mut(&key)]
                    .into_iter()
                    .flatten()
                    .for_each(|n| *n += 1),
            }
            for (map, slots, plain) in &forks {
                assert!((0..40).all(|key| [map.get(&key), slots.get(&key)] == [plain.get(&key); 2]), "step {step}");
                assert_eq!(map.iter().count(), plain.len(), "step {step}");
            }
        }
    }

    #[test]
    fn a_line_of_forks_with_many_edits_each_keeps_few_layers_and_every_fork_its_own_values() {
        const KEYS: usize = 20 * FEW_EDITS;
        let mut dice = fastrand::Rng::with_seed(0);
        let (mut map, mut plain) = (OverlaidMap::default(), BTreeMap::from_iter((0..KEYS).map(|key| (key, 0))));
        plain.iter().for_each(|(key, value)| map.set(*key, Some(*value)));
        let (mut forks, mut depths) = (Vec::new(), Vec::new());
        for step in 1..=4 * MAX_LAYERS {
            forks.push((map.clone(), plain.clone()));
            map = map.clone();
            for _ in 0..dice.usize(FEW_EDITS..3 * FEW_EDITS) {
                let key = dice.usize(..KEYS + 100);
                match dice.u8(..3) {
                    0 => drop((map.set(key, None), plain.remove(&key))),
                    1 => drop((map.set(key, Some(step)), plain.insert(key, step))),
                    _ => [map.get_mut(&key), plain.get_mut(&key)].into_iter().flatten().for_each(|n| *n += 100),
                }
            }
            depths.extend(map.edits.as_ref().map(|edits| edits.stack().count()));
        }
        assert_eq!(depths.into_iter().max(), Some(MAX_LAYERS));
        for (mut map, plain) in forks {
            assert!((0..KEYS + 100).all(|key| map.get(&key) == plain.get(&key)));
            assert_eq!(map.iter().count(), plain.len());
            map.compact();
            assert_eq!(BTreeMap::from_iter(map.iter().map(|(key, value)| (*key, *value))), plain);
        }
    }
}
