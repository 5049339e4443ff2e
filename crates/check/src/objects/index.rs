//! Finds the workloads that a selector could match, without trying them all.

use rustc_hash::FxHashMap;
use whatif_model::{Operator, Selector, Sym};

use super::app::is_generated_key;
use super::{App, Item};

#[derive(Default)]
pub(super) struct Index {
    by_label: FxHashMap<(Sym, Sym), Vec<usize>>,
    by_namespace: FxHashMap<Sym, Vec<usize>>,
    floating: Vec<usize>,
    count: usize,
}

impl Index {
    pub fn new(apps: &[App<'_>]) -> Self {
        let mut index = Self { count: apps.len(), ..Self::default() };
        for (id, app) in apps.iter().enumerate() {
            for (key, value) in app.labels.iter() {
                index.by_label.entry((key.clone(), value.clone())).or_default().push(id);
            }
            index.by_namespace.entry(app.item.key.namespace.clone()).or_default().push(id);
            index.floating.extend(app.item.floats.then_some(id));
        }
        index
    }

    /// In order. It has every match, and may have more.
    pub fn candidates(&self, from: &Item<'_>, selector: &Selector) -> Vec<usize> {
        let size = |lists: &Vec<&Vec<usize>>| lists.iter().map(|list| list.len()).sum::<usize>();
        let named =
            selector.requirements().iter().filter(|it| it.operator == Operator::In && !is_generated_key(&it.key));
        let by_label = named.map(|it| {
            it.values.iter().filter_map(|value| self.by_label.get(&(it.key.clone(), value.clone()))).collect()
        });
        let neighbours = || self.by_namespace.get(&from.key.namespace).into_iter().chain([&self.floating]).collect();
        let Some(lists) = by_label.chain((!from.floats).then(neighbours)).min_by_key(size) else {
            return (0..self.count).collect();
        };
        let mut ids: Vec<usize> = lists.into_iter().flatten().copied().collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}
