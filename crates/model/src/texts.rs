//! The one copy of each interned text.
//!
//! A text lies in the same allocation as its count of users, so reading it misses the cache once. Its last user takes no
//! lock either: unused texts are dropped together, when a table is full.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::sync::{LazyLock, Mutex, PoisonError};

use arcstr::ArcStr;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 64;

#[derive(Default)]
struct Texts(HashSet<ArcStr>);

pub(crate) fn intern(text: &str) -> ArcStr {
    static ALL: LazyLock<[Mutex<Texts>; SHARDS]> = LazyLock::new(|| std::array::from_fn(|_| Mutex::default()));
    ALL[FxBuildHasher.hash_one(text) as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner).intern(text)
}

impl Texts {
    fn intern(&mut self, text: &str) -> ArcStr {
        if let Some(known) = self.0.get(text) {
            return known.clone();
        }
        if self.0.len() == self.0.capacity() {
            // Only the table can give a text its second user, so one that has none cannot gain any meanwhile.
            let used = Vec::from_iter(self.0.drain().filter(|text| ArcStr::strong_count(text) != Some(1)));
            self.0 = HashSet::with_capacity(2 * used.len());
            self.0.extend(used);
        }
        let new = ArcStr::from(text);
        self.0.insert(new.clone());
        new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_in_use_keeps_its_address_while_the_unused_are_dropped() {
        let (mut texts, mut kept) = (Texts::default(), Vec::new());
        kept.push(texts.intern(""));
        for number in 0..50_000 {
            let text = texts.intern(&number.to_string());
            kept.extend((number % 100 == 0).then_some(text));
            assert!(texts.0.capacity() <= 4 * kept.len() + 8, "room for {} at {number}", texts.0.capacity());
        }
        assert!(kept.iter().all(|text| ArcStr::ptr_eq(text, &texts.intern(text))));
    }
}
