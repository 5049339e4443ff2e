//! A value for each node, laid out so that the best of many is found without reading most.

use whatif_model::{NodeId, Run};

#[derive(Clone, Debug, Default)]
pub(crate) struct Column {
    runs: Vec<[i32; Run::LENGTH]>,
    /// Of each run.
    highest: Vec<i32>,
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
        self.highest.iter().copied().fold(0, i32::max).into()
    }

    #[inline]
    pub fn set(&mut self, run: Run, value_of: impl Fn(NodeId) -> i32) {
        if self.runs.len() <= run.number {
            self.runs.resize(run.number + 1, [0; Run::LENGTH]);
            self.highest.resize(run.number + 1, 0);
        }
        let (values, highest) = (&mut self.runs[run.number], &mut self.highest[run.number]);
        let mut may_have_fallen = false;
        for node in run.iter() {
            let value = value_of(node);
            may_have_fallen |=
                std::mem::replace(&mut values[node.index() % Run::LENGTH], value) == *highest && value < *highest;
            *highest = value.max(*highest);
        }
        if may_have_fallen {
            *highest = values.iter().copied().fold(0, i32::max);
        }
    }
}
