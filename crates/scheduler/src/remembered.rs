//! Results that depend only on a node's amounts and a pod's requests, kept by each thread from one pod to the next.
//!
//! Pods have few distinct requests and a move changes two nodes, so nearly every result can be used again. What
//! changed is found from the nodes' stamps, which hold across forks: nobody has to tell this module anything.

use std::cell::RefCell;
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use whatif_model::{KeyBuffer, NodeCounts, NodeId, NodeSet, Stamps, Usage};

/// Past either of these everything is forgotten, which bounds memory.
const MAX_FORMULAS: usize = 384;
const MAX_CHANGES_PER_NODE: usize = 16;

thread_local!(static MEMORY: RefCell<Memory> = RefCell::default());

#[derive(Default)]
struct Memory {
    stamps: Stamps,
    changes: Vec<NodeId>,
    /// By formula, the position of its results.
    formulas: FxHashMap<Box<[u8]>, usize>,
    results: Vec<Results>,
    key: KeyBuffer,
}

#[derive(Default)]
struct Results {
    changes_heeded: usize,
    known: NodeSet,
    /// Of a score.
    values: Arc<NodeCounts>,
    /// Of a test.
    passing: NodeSet,
}

/// Keeps the nodes that pass `test`, which must depend only on the node's amounts and on what `formula` hashes.
pub(crate) fn retain(usage: &Usage, formula: &impl Hash, nodes: &mut NodeSet, test: impl Fn(NodeId) -> bool) {
    MEMORY.with_borrow_mut(|memory| {
        let Results { known, passing, .. } = memory.results(usage, |key| formula.hash(key));
        known.absorb(nodes, |node| passing.set(node, test(node)));
        nodes.intersect(passing);
    });
}

/// Meaningless for other nodes. `score` is bound as the test of [`retain`] is.
pub(crate) fn scores(
    usage: &Usage,
    formula: impl FnOnce(&mut KeyBuffer),
    nodes: &NodeSet,
    score: impl Fn(NodeId) -> i64,
) -> Arc<NodeCounts> {
    MEMORY.with_borrow_mut(|memory| {
        let Results { known, values, .. } = memory.results(usage, formula);
        let own = Arc::make_mut(values);
        known.absorb(nodes, |node| own.set(node, score(node)));
        values.clone()
    })
}

impl Memory {
    /// Those of the nodes that have changed are no longer known.
    fn results(&mut self, usage: &Usage, formula: impl FnOnce(&mut KeyBuffer)) -> &mut Results {
        self.catch_up(usage);
        let key = self.key.fed_by(formula);
        let position = self.formulas.get(key).copied().unwrap_or_else(|| {
            self.formulas.insert(key.into(), self.results.len());
            self.results.push(Results { changes_heeded: self.changes.len(), ..Results::default() });
            self.results.len() - 1
        });
        let results = &mut self.results[position];
        self.changes[results.changes_heeded..].iter().for_each(|node| results.known.remove(*node));
        results.changes_heeded = self.changes.len();
        results
    }

    fn catch_up(&mut self, usage: &Usage) {
        self.stamps.follow(usage.stamps(), |node| self.changes.push(node));
        if self.formulas.len() >= MAX_FORMULAS || self.changes.len() > MAX_CHANGES_PER_NODE * self.stamps.room() {
            self.formulas.clear();
            self.results.clear();
            self.changes.clear();
        }
    }
}
