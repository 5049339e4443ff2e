//! Owned keys for borrowed values.

use std::hash::{Hash, Hasher};

/// All that a value feeds to a hasher: a key with no collisions, in a buffer that is used again.
///
/// An interned value feeds its address, so it must outlive any copy of the key.
#[derive(Debug, Default)]
pub struct KeyBuffer(Vec<u8>);

impl KeyBuffer {
    #[inline]
    pub fn of(&mut self, value: &impl Hash) -> &[u8] {
        self.fed_by(|key| value.hash(key))
    }

    #[inline]
    pub fn fed_by(&mut self, feed: impl FnOnce(&mut Self)) -> &[u8] {
        self.0.clear();
        feed(self);
        &self.0
    }
}

impl Hasher for KeyBuffer {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("a transcript is compared whole")
    }
}
