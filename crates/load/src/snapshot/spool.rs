//! Holds the objects of a snapshot until all have come and can be sorted.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use crate::source::Order;

/// Past this size they wait in a temporary file.
const IN_MEMORY_BYTES: usize = 32 << 20;

/// The kind's place in [`crate::kinds::all`], the namespace and the name.
pub(super) type Identity = (usize, String, String);

pub(super) struct Spool {
    bytes: SpooledTempFile,
    length: u64,
    objects: BTreeMap<Identity, Stored>,
}

struct Stored {
    order: Order,
    start: u64,
    length: usize,
}

impl Spool {
    pub fn new() -> Self {
        Self { bytes: SpooledTempFile::new(IN_MEMORY_BYTES), length: 0, objects: BTreeMap::new() }
    }

    pub fn len(&self) -> usize {
        self.objects.len()
    }

    /// Of two copies of an object, the later one in the input is kept.
    pub fn add(&mut self, identity: Identity, order: Order, json: &[u8]) -> io::Result<()> {
        if self.objects.get(&identity).is_none_or(|other| other.order <= order) {
            self.bytes.write_all(json)?;
            self.objects.insert(identity, Stored { order, start: self.length, length: json.len() });
            self.length += json.len() as u64;
        }
        Ok(())
    }

    /// Visits the objects in order. None may be added afterwards.
    pub fn read(&mut self, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let mut json = Vec::new();
        self.objects.values().try_for_each(|stored| {
            json.resize(stored.length, 0);
            self.bytes.seek(SeekFrom::Start(stored.start))?;
            self.bytes.read_exact(&mut json)?;
            visit(&json)
        })
    }
}
