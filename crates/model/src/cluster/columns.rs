//! Per-node amounts, one flat array for each resource.

use std::collections::BTreeMap;

use triomphe::Arc;

use crate::resource::{CPU, MAX_TOTAL, MEMORY, PODS};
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
        match Arc::get_mut(&mut self.totals) {
            Some(totals) => totals.push(0),
            // A clone would have no room to spare, and be copied a second time.
            None => self.totals = Arc::new([&self.totals[..], &[0]].concat()),
        }
    }

    #[inline]
    pub fn add(&mut self, node: NodeId, amount: i64) {
        if amount != 0 {
            let total = &mut Arc::make_mut(&mut self.totals)[node.index()];
            match total.checked_add(amount) {
                Some(sum) if sum.max(*total) < MAX_TOTAL => *total = sum,
                _ => add_with_excess(total, self.excess.entry(node).or_default(), amount),
            }
        }
    }
}

#[cold]
fn add_with_excess(total: &mut i64, excess: &mut i128, amount: i64) {
    let sum = i128::from(*total) + *excess + i128::from(amount);
    *total = sum.min(MAX_TOTAL.into()) as i64;
    *excess = (sum - i128::from(MAX_TOTAL)).max(0);
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    named: Vec<(Sym, Column)>,
    /// The positions of the resources that [`usual`] numbers, which are then found with no comparing of names.
    usual: [Option<u32>; 3],
    zeros: Column,
}

impl Columns {
    #[inline]
    pub fn get(&self, name: &str) -> &[i64] {
        self.position(name).map_or(&self.zeros, |i| &self.named[i].1).as_slice()
    }

    #[inline]
    fn position(&self, name: &str) -> Option<usize> {
        match usual(name) {
            Some(number) => self.usual[number].map(|at| at as usize),
            None => self.named.iter().position(|(n, _)| n == name),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &Sym> {
        self.named.iter().map(|(name, _)| name)
    }

    pub fn grow(&mut self) {
        self.zeros.grow();
        self.named.iter_mut().for_each(|(_, column)| column.grow());
    }

    #[inline]
    pub fn add(&mut self, name: &str, node: NodeId, amount: i64) {
        let i = self.position(name).unwrap_or_else(|| self.insert(name));
        self.named[i].1.add(node, amount);
    }

    #[cold]
    fn insert(&mut self, name: &str) -> usize {
        let i = self.named.partition_point(|(n, _)| n.as_str() < name);
        self.named.insert(i, (name.into(), self.zeros.clone()));
        for (at, (name, _)) in self.named.iter().enumerate() {
            if let Some(number) = usual(name) {
                self.usual[number] = Some(at as u32);
            }
        }
        i
    }
}

#[inline]
fn usual(name: &str) -> Option<usize> {
    match name {
        CPU => Some(0),
        MEMORY => Some(1),
        PODS => Some(2),
        _ => None,
    }
}
