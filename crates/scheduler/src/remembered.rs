//! Results that depend only on a node's amounts and a pod's requests, kept by each thread from one pod to the next.
//!
//! Pods have few distinct requests and a move changes two nodes, so nearly every result can be used again. What
//! changed is found from the nodes' stamps, which hold across forks: nobody has to tell this module anything.

use std::cell::RefCell;
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use whatif_model::{KeyBuffer, NodeId, NodeSet, Stamps, Usage};

/// Past either of these everything is forgotten, which bounds memory.
const MAX_FORMULAS: usize = 512;
const MAX_CHANGES_PER_NODE: usize = 16;

thread_local!(static MEMORY: RefCell<Memory> = RefCell::default());

#[derive(Default)]
struct Memory {
    stamps: Stamps,
    changes: Vec<NodeId>,
    formulas: FxHashMap<Box<[u8]>, Results>,
    key: KeyBuffer,
}

#[derive(Default)]
struct Results {
    changes_heeded: usize,
    known: NodeSet,
    /// By node index.
    values: Arc<Vec<u8>>,
    positive: NodeSet,
}

/// Keeps the nodes that pass `test`, which must depend only on the node's amounts and on what `formula` hashes.
pub(crate) fn retain(usage: &Usage, formula: &impl Hash, nodes: &mut NodeSet, test: impl Fn(NodeId) -> bool) {
    MEMORY.with_borrow_mut(|memory| {
        let results = memory.results(usage, formula, nodes, |node| test(node).into());
        nodes.intersect(&results.positive);
    });
}

/// By node index, and meaningless for other nodes. `score` is bound as the test of [`retain`] is.
pub(crate) fn scores(
    usage: &Usage,
    formula: &impl Hash,
    nodes: &NodeSet,
    score: impl Fn(NodeId) -> i64,
) -> Arc<Vec<u8>> {
    let score = |node| score(node).clamp(0, crate::score::MAX_SCORE) as u8;
    MEMORY.with_borrow_mut(|memory| memory.results(usage, formula, nodes, score).values.clone())
}

impl Memory {
    fn results(&mut self, usage: &Usage, formula: &impl Hash, nodes: &NodeSet, of: impl Fn(NodeId) -> u8) -> &Results {
        self.catch_up(usage);
        let key = self.key.of(formula);
        if !self.formulas.contains_key(key) {
            self.formulas.insert(key.into(), Results { changes_heeded: self.changes.len(), ..Results::default() });
        }
        let results = self.formulas.get_mut(key).expect("the formula was just added");
        self.changes[results.changes_heeded..].iter().for_each(|node| results.known.remove(*node));
        results.changes_heeded = self.changes.len();

        let values = Arc::make_mut(&mut results.values);
        values.resize(values.len().max(self.stamps.room()), 0);
        nodes.difference(&results.known).for_each(|node| {
            values[node.index()] = of(node);
            results.positive.set(node, values[node.index()] > 0);
        });
        results.known.unite(nodes);
        results
    }

    fn catch_up(&mut self, usage: &Usage) {
        self.stamps.follow(usage.stamps(), |node| self.changes.push(node));
        if self.formulas.len() >= MAX_FORMULAS || self.changes.len() > MAX_CHANGES_PER_NODE * self.stamps.room() {
            self.formulas.clear();
            self.changes.clear();
        }
    }
}
