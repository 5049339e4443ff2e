//! A small value for each node, laid out so that the best of many is found without reading most.

use whatif_model::{NodeId, Run};

#[derive(Clone, Debug, Default)]
pub(crate) struct Column {
    runs: Vec<[u8; Run::LENGTH]>,
    /// Of each run.
    highest: Vec<u8>,
}

impl Column {
    #[inline]
    pub fn at(&self, node: NodeId) -> i64 {
        self.runs.as_flattened()[node.index()].into()
    }

    /// No node of the run has more.
    #[inline]
    pub fn bound(&self, run: Run) -> i64 {
        self.highest[run.number].into()
    }

    /// No node has more.
    pub fn highest(&self) -> i64 {
        self.highest.iter().copied().fold(0, u8::max).into()
    }

    #[inline]
    pub fn set(&mut self, run: Run, value_of: impl Fn(NodeId) -> u8) {
        if self.runs.len() <= run.number {
            self.runs.resize(run.number + 1, [0; Run::LENGTH]);
            self.highest.resize(run.number + 1, 0);
        }
        let values = &mut self.runs[run.number];
        run.for_each(|node| values[node.index() % Run::LENGTH] = value_of(node));
        self.highest[run.number] = values.iter().copied().fold(0, u8::max);
    }

    /// Among the members of a run. It has no branch for each node, so the compiler takes many in one instruction.
    #[inline]
    pub fn highest_sum(&self, other: &Self, run: Run) -> i64 {
        /// For each byte, a full byte for each of its bits.
        static SPREAD: [[u8; 8]; 256] = {
            let (mut all, mut at) = ([[0; 8]; 256], 0);
            while at < 256 * 8 {
                all[at / 8][at % 8] = if (at / 8) >> (at % 8) & 1 == 1 { u8::MAX } else { 0 };
                at += 1;
            }
            all
        };
        let (a, b) = (&self.runs[run.number], &other.runs[run.number]);
        let masks = run.members.to_le_bytes().map(|byte| SPREAD[usize::from(byte)]);
        let masks = masks.as_flattened();
        (0..Run::LENGTH).map(|at| a[at].wrapping_add(b[at]) & masks[at]).fold(0, u8::max).into()
    }
}
