//! Pods with the same namespace and labels form a group, which a selector matches or misses as a whole.

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};
use triomphe::Arc;

use super::index::Lists;
use super::members::Swap;
use super::overlay::{OverlaidMap, OverlaidSlots};
use super::roster::{Homes, Roster};
use super::shortlists::Shortlists;
use crate::intern::Address;
use crate::{Labels, NodeCounts, Operator, Owner, Pod, PodEntry, PodId, Selector, Sym};

/// From this size on, a group keeps its count for each node.
const LARGE: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Group {
    pub labels: Labels,
    pub roster: Roster,
    pub owners: Owners,
    /// Of the pods that are not terminating. It is unused while the group has never been large.
    by_node: NodeCounts,
}

/// The direct controllers of a group's pods.
#[derive(Clone, Debug)]
pub(super) enum Owners {
    Same(Option<Owner>),
    /// They have differed since the group was last empty.
    Mixed,
}

/// The lists hold numbers, which a fork copies far faster than counted references. An emptied group stays.
#[derive(Clone, Debug, Default)]
pub(super) struct Groups {
    all: OverlaidSlots<Arc<Group>>,
    count: u32,
    /// A group changes when it gets its first pod or loses its last, or with any pod if their controllers differ.
    pub shortlists: Shortlists<u32>,
    /// The groups keep their labels alive, and `by_namespace` their namespaces.
    numbers: OverlaidMap<(Address, Option<Address>), u32>,
    by_namespace: Lists<Sym, u32>,
    /// In rising order.
    by_label: Lists<[Address; 3], u32>,
}

impl Groups {
    pub fn namespaces(&self) -> impl Iterator<Item = &Sym> {
        self.by_namespace.iter().map(|(namespace, _)| namespace)
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<&Group> {
        self.all.get(&(number as usize)).map(Arc::as_ref)
    }

    #[inline]
    pub fn with_label(&self, namespace: &Sym, key: &Sym, value: &Sym) -> &[u32] {
        self.by_label.get(&[namespace, key, value].map(Sym::address))
    }

    /// It reads only groups with a required label.
    pub fn matching<'s>(&self, namespace: &Sym, selector: &'s Selector) -> impl Iterator<Item = &Group> + use<'_, 's> {
        let with_label = |key: &Sym, value: &Sym| self.with_label(namespace, key, value);
        let required = selector.requirements().iter().filter(|requirement| requirement.operator == Operator::In);
        let lists =
            required.map(|r| r.values.iter().map(|value| with_label(&r.key, value)).collect::<SmallVec<[_; 2]>>());
        let size = |lists: &[&[u32]]| lists.iter().map(|list| list.len()).sum::<usize>();
        let mut listed: SmallVec<[_; 2]> = lists.take_while_inclusive(|lists| size(lists) > 1).collect();
        // A StatefulSet has a group for each pod, and their labels need not be read for what the index has said.
        let is_implied = selector.requirements().len() == listed.len();
        let candidates = match listed.iter().position_min_by_key(|lists| size(lists)) {
            Some(fewest) => listed.swap_remove(fewest),
            None => smallvec![self.by_namespace.get(namespace)],
        };
        let is_in_the_others =
            move |number: &&u32| listed.iter().all(|lists| lists.iter().any(|list| list.binary_search(number).is_ok()));
        let numbers = candidates.into_iter().flatten().filter(is_in_the_others);
        let groups = numbers.filter_map(|number| self.get(*number));
        groups.filter(move |group| is_implied || selector.matches(&group.labels))
    }

    /// See [`crate::Cluster::sample_pods`].
    pub fn first_members(&self, name: &'static str, test: impl Fn(PodId) -> bool) -> Vec<PodId> {
        let first = |number: u32| Some(self.get(number)?.roster.members.as_slice().first()?.pod);
        let passing = self.shortlists.passing(name, 0..self.count, |number| first(*number).is_some_and(&test));
        passing.into_iter().filter_map(first).collect()
    }

    #[inline]
    pub fn number_of(&self, pod: &Pod) -> Option<&u32> {
        self.numbers.get(&(pod.namespace().address(), pod.labels.address()))
    }

    /// That of the pod's group, which is new if no pod has had these labels.
    pub fn number_for(&mut self, pod: &Pod) -> u32 {
        self.number_of(pod).copied().unwrap_or_else(|| self.register(pod.namespace(), &pod.labels))
    }

    pub fn set(&mut self, number: u32, id: PodId, pod: &Pod, swap: Swap) {
        let new = || {
            Arc::new(Group {
                labels: pod.labels.clone(),
                roster: Roster::default(),
                owners: Owners::Mixed,
                by_node: NodeCounts::default(),
            })
        };
        self.all.edit_or(&(number as usize), new, |group| {
            let was_empty = group.roster.members.is_empty();
            Arc::make_mut(group).set(id, pod, swap);
            if was_empty != group.roster.members.is_empty() || matches!(group.owners, Owners::Mixed) {
                self.shortlists.touch(&number);
            }
        });
    }

    pub fn compact(&mut self) {
        self.all.compact();
        self.numbers.compact();
        self.by_namespace.compact();
        self.by_label.compact();
    }

    fn register(&mut self, namespace: &Sym, labels: &Labels) -> u32 {
        let number = self.count;
        self.count += 1;
        self.by_namespace.edit(namespace, |numbers| numbers.push(number));
        for (key, value) in labels.iter() {
            self.by_label.edit(&[namespace, key, value].map(Sym::address), |numbers| numbers.push(number));
        }
        self.numbers.set((namespace.address(), labels.address()), Some(number));
        number
    }
}

impl Group {
    fn set(&mut self, id: PodId, pod: &Pod, swap: Swap) {
        if self.roster.members.is_empty() {
            self.owners = Owners::Same(pod.owner.clone());
        } else if matches!(&self.owners, Owners::Same(owner) if *owner != pod.owner) {
            self.owners = Owners::Mixed;
        }
        self.roster.set(id, swap);
        let (from, to) = (swap.old.and_then(PodEntry::home), swap.new.and_then(PodEntry::home));
        if from == to {
            return;
        }
        if !self.by_node.is_unused() {
            from.into_iter().for_each(|node| self.by_node.decrement(node));
            to.into_iter().for_each(|node| self.by_node.increment(node));
        } else if self.roster.members.len() >= LARGE {
            self.roster
                .members
                .as_slice()
                .iter()
                .copied()
                .filter_map(PodEntry::home)
                .for_each(|node| self.by_node.increment(node));
        }
    }

    pub fn add_to<'a>(&'a self, homes: &mut Homes<'a>) {
        if self.by_node.is_unused() {
            homes.lists.push(self.roster.members.as_slice());
        } else {
            homes.sets.extend(self.by_node.sets());
        }
    }
}
