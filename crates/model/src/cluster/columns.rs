//! Per-node amounts, one flat array for each resource.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::resource::MAX_TOTAL;
use crate::{NodeId, Sym};

/// One amount for each node slot. A fork copies a column when it first writes to it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Column {
    totals: Arc<Vec<i64>>,
    /// What totals have beyond [`MAX_TOTAL`], so that a removal is still the exact inverse of an addition.
    excess: BTreeMap<NodeId, i128>,
}

impl Column {
    pub fn as_slice(&self) -> &[i64] {
        &self.totals
    }

    pub fn grow(&mut self) {
        Arc::make_mut(&mut self.totals).push(0);
    }

    pub fn add(&mut self, node: NodeId, amount: i64) {
        if amount != 0 {
            let total = &mut Arc::make_mut(&mut self.totals)[node.index()];
            let sum = i128::from(*total) + i128::from(amount) + self.excess.remove(&node).unwrap_or(0);
            *total = sum.min(MAX_TOTAL.into()) as i64;
            if sum > MAX_TOTAL.into() {
                self.excess.insert(node, sum - i128::from(MAX_TOTAL));
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    named: Vec<(Sym, Column)>,
    zeros: Column,
}

impl Columns {
    pub fn get(&self, name: &str) -> &[i64] {
        self.named.iter().find(|(n, _)| n == name).map_or(&self.zeros, |(_, column)| column).as_slice()
    }

    pub fn names(&self) -> impl Iterator<Item = &Sym> {
        self.named.iter().map(|(name, _)| name)
    }

    pub fn grow(&mut self) {
        self.zeros.grow();
        self.named.iter_mut().for_each(|(_, column)| column.grow());
    }

    pub fn add(&mut self, name: &str, node: NodeId, amount: i64) {
        let i = self.named.iter().position(|(n, _)| n == name).unwrap_or_else(|| {
            let i = self.named.partition_point(|(n, _)| n.as_str() < name);
            self.named.insert(i, (name.into(), self.zeros.clone()));
            i
        });
        self.named[i].1.add(node, amount);
    }
}
