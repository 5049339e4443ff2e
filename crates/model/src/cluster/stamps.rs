//! Marks by which anyone can tell which nodes differ between two clusters, or forks, or moments.

use std::cell::Cell;
use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use triomphe::Arc;

use crate::NodeId;

const BLOCK: usize = 64;

/// Each change to a node gets a number that is never given again, in any cluster. So where two clusters have the same
/// number, for a node, a block of nodes or the whole, they have the same amounts.
#[derive(Clone, Debug, Default)]
pub struct Stamps {
    latest: u64,
    blocks: Arc<Vec<u64>>,
    nodes: Arc<Vec<[u64; BLOCK]>>,
}

/// Like the stamp of a node, for whole kinds: where it is the same, so are their objects.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Edition(u64);

impl Edition {
    pub(super) fn next() -> Self {
        Self(next_stamp())
    }
}

/// Its number is no part of the state.
impl fmt::Debug for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Edition")
    }
}

/// Each thread takes many at a time, or all would contend for the counter.
fn next_stamp() -> u64 {
    const AT_ONCE: u64 = 1 << 16;
    static NEXT: AtomicU64 = AtomicU64::new(0);
    thread_local!(static LAST: Cell<u64> = const { Cell::new(0) });
    let last = Some(LAST.get()).filter(|last| last % AT_ONCE != 0).unwrap_or_else(|| NEXT.fetch_add(AT_ONCE, Relaxed));
    LAST.set(last + 1);
    last + 1
}

impl Stamps {
    pub(super) fn renew(&mut self, node: NodeId) {
        self.latest = next_stamp();
        let (latest, block) = (self.latest, node.index() / BLOCK);
        let (blocks, nodes) = self.grown_to(block + 1);
        (blocks[block], nodes[block][node.index() % BLOCK]) = (latest, latest);
    }

    /// At least the number of node slots.
    pub fn room(&self) -> usize {
        self.blocks.len() * BLOCK
    }

    /// Takes over the stamps of `other`, and names each of its nodes that may differ from what this last saw.
    pub fn follow(&mut self, other: &Self, mut differs: impl FnMut(NodeId)) {
        if std::mem::replace(&mut self.latest, other.latest) == other.latest {
            return;
        }
        let (blocks, nodes) = self.grown_to(other.blocks.len());
        take_over(blocks, &other.blocks, |block| {
            take_over(&mut nodes[block], &other.nodes[block], |node| differs(NodeId::at(block * BLOCK + node)));
        });
    }

    fn grown_to(&mut self, least: usize) -> (&mut [u64], &mut [[u64; BLOCK]]) {
        let (blocks, nodes) = (Arc::make_mut(&mut self.blocks), Arc::make_mut(&mut self.nodes));
        blocks.resize(blocks.len().max(least), 0);
        nodes.resize(blocks.len(), [0; BLOCK]);
        (blocks, nodes)
    }
}

/// Copies `stamps` over `seen`, and names each position at which they differed. Most do not, so several are tested at once.
#[inline]
fn take_over(seen: &mut [u64], stamps: &[u64], mut differs: impl FnMut(usize)) {
    const AT_ONCE: usize = 8;
    for (chunk, (seen, stamps)) in seen.chunks_mut(AT_ONCE).zip(stamps.chunks(AT_ONCE)).enumerate() {
        if seen.iter().zip(stamps).fold(0, |any, (seen, stamp)| any | (seen ^ stamp)) != 0 {
            for (at, (seen, stamp)) in seen.iter_mut().zip(stamps).enumerate() {
                if std::mem::replace(seen, *stamp) != *stamp {
                    differs(chunk * AT_ONCE + at);
                }
            }
        }
    }
}
