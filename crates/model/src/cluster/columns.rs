//! Per-node amounts, one flat array for each resource.

use std::sync::Arc;

use crate::{NodeId, Sym};

/// One amount for each node slot. A fork copies a column when it first writes to it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Column(Arc<Vec<i64>>);

impl Column {
    pub fn as_slice(&self) -> &[i64] {
        &self.0
    }

    pub fn grow(&mut self) {
        Arc::make_mut(&mut self.0).push(0);
    }

    pub fn add(&mut self, node: NodeId, amount: i64) {
        if amount != 0 {
            let total = &mut Arc::make_mut(&mut self.0)[node.index()];
            // Wrapping keeps a removal the exact inverse of an addition.
            *total = total.wrapping_add(amount);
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
        let i = self.named.binary_search_by(|(n, _)| n.as_str().cmp(name)).unwrap_or_else(|i| {
            self.named.insert(i, (name.into(), self.zeros.clone()));
            i
        });
        self.named[i].1.add(node, amount);
    }
}
