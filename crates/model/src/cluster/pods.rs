//! The pods of a cluster, indexed by name, node, owner, label, affinity term, host port and claim.

use std::num::NonZeroU32;
use std::ops::Index;
use std::sync::Arc;

use super::groups::{Groups, Owners};
use super::index::{Lists, SelectorIndex};
use super::members::{Members, Swap};
use super::overlay::{OverlaidMap, OverlaidSlots};
use super::roster::{Homes, Roster};
use crate::{HostPort, Key, Labels, NodeId, NodeSet, Owner, Pod, PodTerm, Selector, Shared, Sym};

/// Never reused: a pod that is deleted and made again under the same name has a new id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PodId(u32);

impl PodId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A pod in an index, with all that counting needs, so that a count reads one flat list and no pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PodEntry {
    pub pod: PodId,
    /// The node on which it holds room: `None` while it waits, and once it has finished.
    pub node: Option<NodeId>,
    pub terminating: bool,
    pub finished: bool,
    pub ready: bool,
    /// The ordinal plus one.
    ordinal: Option<NonZeroU32>,
}

impl PodEntry {
    /// `node` is the slot of the node that the pod names.
    pub fn new(id: PodId, pod: &Pod, node: Option<NodeId>) -> Self {
        let (terminating, finished) = (pod.is_terminating(), pod.is_finished());
        let ordinal = pod.ordinal().and_then(|ordinal| NonZeroU32::MIN.checked_add(ordinal));
        Self { pod: id, node: node.filter(|_| !finished), terminating, finished, ready: pod.ready, ordinal }
    }

    /// See [`Pod::ordinal`].
    #[inline]
    pub fn ordinal(self) -> Option<u32> {
        self.ordinal.map(|ordinal| ordinal.get() - 1)
    }

    #[inline]
    pub fn is_active(self) -> bool {
        !self.terminating && !self.finished
    }

    #[inline]
    pub fn is_waiting(self) -> bool {
        self.is_active() && self.node.is_none()
    }

    /// The node on which it counts for a spread.
    #[inline]
    pub fn home(self) -> Option<NodeId> {
        self.node.filter(|_| !self.terminating)
    }

    #[inline]
    pub fn is_healthy(self) -> bool {
        self.ready && self.is_active()
    }
}

/// An affinity term, with the namespace of the pods that have it, and how many equal terms come before it in each:
/// a pod that repeats a term weighs twice in the score.
pub type HeldTerm = (Sym, Shared<PodTerm>, usize);

/// The pods that a selector matches, in any state.
#[derive(Clone, Debug, Default)]
pub struct PodCounts<'a> {
    pub pods: u32,
    pub healthy: u32,
    /// Their direct controllers, in no fixed order and perhaps with repeats. `None` stands for a pod without one.
    pub owners: Vec<Option<&'a Owner>>,
}

/// A pod, with what a change of its status would otherwise look up.
#[derive(Clone, Debug)]
pub(super) struct Filed {
    pub pod: Arc<Pod>,
    /// The slot of the node that it names.
    pub node: Option<NodeId>,
    pub group: u32,
}

impl Filed {
    fn entry(&self, id: PodId) -> PodEntry {
        PodEntry::new(id, &self.pod, self.node)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Pods {
    slots: OverlaidSlots<Filed>,
    pub(super) ids: OverlaidMap<Key, PodId>,
    count: usize,
    ids_given: u32,
    by_node: Lists<NodeId, PodEntry>,
    by_owner: OverlaidMap<Owner, triomphe::Arc<Roster>>,
    pub(super) groups: Groups,
    pub(super) by_term: Lists<HeldTerm, PodEntry>,
    /// Those that reach only their own namespace, and the others, which most clusters lack.
    terms: [SelectorIndex<HeldTerm>; 2],
    by_host_port: Lists<HostPort, PodEntry>,
    by_claim: Lists<Key, PodEntry>,
    unplaced: Marked,
    nominated: Marked,
    unsettled: Marked,
    resizing: Marked,
}

impl Pods {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The id that the next new pod will get. Every pod so far has a lower one.
    pub fn next_id(&self) -> PodId {
        PodId(self.ids_given)
    }

    #[inline]
    pub fn get(&self, id: PodId) -> Option<&Arc<Pod>> {
        self.filed(id).map(|filed| &filed.pod)
    }

    #[inline]
    pub(super) fn filed(&self, id: PodId) -> Option<&Filed> {
        self.slots.get(&id.index())
    }

    pub fn id(&self, key: &Key) -> Option<PodId> {
        self.ids.get(key).copied()
    }

    pub fn named(&self, key: &Key) -> Option<&Arc<Pod>> {
        self.get(self.id(key)?)
    }

    /// In order of id, which for a freshly built cluster is the order of namespace and name.
    pub fn iter(&self) -> impl Iterator<Item = (PodId, &Arc<Pod>)> {
        (0..self.ids_given).map(PodId).filter_map(|id| Some((id, self.get(id)?)))
    }

    /// The pods that were added since [`Self::next_id`] returned `first`, and still exist.
    pub fn since(&self, first: PodId) -> impl Iterator<Item = &Arc<Pod>> {
        (first.0..self.ids_given).filter_map(|id| self.get(PodId(id)))
    }

    /// The pods behind a list of members.
    pub fn resolve<'a>(&'a self, members: &'a [PodEntry]) -> impl Iterator<Item = (PodId, &'a Arc<Pod>)> + Clone {
        members.iter().map(|member| (member.pod, &self[member.pod]))
    }

    /// Every pod bound to the node, finished ones included.
    pub fn on_node(&self, node: NodeId) -> &[PodEntry] {
        self.by_node.get(&node)
    }

    /// The pods whose direct controller is `owner`.
    pub fn owned_by(&self, owner: &Owner) -> &[PodEntry] {
        self.roster(owner).members.as_slice()
    }

    /// Those of [`Self::owned_by`] that hold room on one of `nodes`, in no fixed order. A DaemonSet's long list is
    /// not read for the sake of a few nodes.
    pub fn owned_on(&self, owner: &Owner, nodes: &NodeSet) -> Vec<PodEntry> {
        /// A node's pods cost about as much to read as this many of a list.
        const NODE: usize = 100;
        let is_there = |member: &&PodEntry| member.node.is_some_and(|node| nodes.contains(node));
        if self.roster(owner).len() <= nodes.len() * NODE {
            return self.owned_by(owner).iter().filter(is_there).copied().collect();
        }
        let residents = nodes.iter().flat_map(|node| self.on_node(node)).filter(is_there);
        residents.filter(|member| self[member.pod].owner.as_ref() == Some(owner)).copied().collect()
    }

    /// The counts of [`Self::owned_by`].
    pub fn roster(&self, owner: &Owner) -> &Roster {
        static NONE: Roster =
            Roster { members: Members::Short(smallvec::SmallVec::new_const()), active: 0, healthy: 0, waiting: 0 };
        self.by_owner.get(owner).map_or(&NONE, |roster| roster)
    }

    /// Each direct controller of a pod, in no fixed order.
    pub fn owners(&self) -> impl Iterator<Item = &Owner> {
        self.by_owner.iter().filter(|(_, roster)| !roster.members.is_empty()).map(|(owner, _)| owner)
    }

    pub fn using_claim(&self, claim: &Key) -> &[PodEntry] {
        self.by_claim.get(claim)
    }

    /// Each host port that some pod asks for, in no fixed order.
    pub fn host_ports(&self) -> impl Iterator<Item = (&HostPort, &[PodEntry])> {
        self.by_host_port.iter()
    }

    /// Pods that have no node and have not finished.
    pub fn unplaced(&self) -> impl Iterator<Item = (PodId, &Arc<Pod>)> {
        self.unplaced.sorted().map(|id| (id, &self[id]))
    }

    /// Pods that have a node and are terminating, or are neither Ready nor finished.
    pub fn unsettled(&self) -> impl Iterator<Item = (PodId, &Arc<Pod>)> {
        self.unsettled.sorted().map(|id| (id, &self[id]))
    }

    /// Waiting pods for which preemption is making room.
    pub fn nominated(&self) -> impl Iterator<Item = (PodId, &Arc<Pod>)> {
        self.nominated.sorted().map(|id| (id, &self[id]))
    }

    /// Pods whose status shows other requests than their spec.
    pub fn resizing(&self) -> impl Iterator<Item = PodId> {
        self.resizing.sorted()
    }

    /// Each namespace that has had a pod, in no fixed order.
    pub fn namespaces(&self) -> impl Iterator<Item = &Sym> {
        self.groups.namespaces()
    }

    /// The first by name, so that the order in which pods arrived does not matter. Later namespaces are not read.
    pub fn first(&self, is_wanted: impl Fn(&Pod) -> bool) -> Option<&Arc<Pod>> {
        let mut namespaces: Vec<_> = self.namespaces().collect();
        namespaces.sort_unstable();
        namespaces.into_iter().find_map(|namespace| {
            let pods = self.matching(namespace, &Selector::default()).map(|entry| &self[entry.pod]);
            pods.filter(|pod| is_wanted(pod)).min_by_key(|pod| &pod.key)
        })
    }

    /// The matching pods of one namespace in any state, with those that have the same labels together.
    pub fn groups_matching(&self, namespace: &Sym, selector: &Selector) -> Vec<(&Labels, &[PodEntry])> {
        self.groups
            .matching(namespace, selector)
            .map(|group| (&group.labels, group.roster.members.as_slice()))
            .collect()
    }

    /// Sums up [`Self::matching`] in a time that does not grow with a workload's replicas.
    pub fn counts(&self, namespace: &Sym, selector: &Selector) -> PodCounts<'_> {
        let mut counts = PodCounts::default();
        for group in self.groups.matching(namespace, selector).filter(|group| !group.roster.members.is_empty()) {
            counts.pods += group.roster.members.len() as u32;
            counts.healthy += group.roster.healthy;
            match &group.owners {
                Owners::Same(owner) => counts.owners.push(owner.as_ref()),
                Owners::Mixed => counts
                    .owners
                    .extend(self.resolve(group.roster.members.as_slice()).map(|(_, pod)| pod.owner.as_ref())),
            }
        }
        counts.owners.dedup();
        counts
    }

    /// The matching pods of one namespace, in any state and in no fixed order.
    pub fn matching(&self, namespace: &Sym, selector: &Selector) -> impl Iterator<Item = PodEntry> + use<'_> {
        self.groups_matching(namespace, selector).into_iter().flat_map(|(_, members)| members.iter().copied())
    }

    /// Where those of [`Self::matching`] are, in a time that does not grow with a large workload's replicas.
    pub fn homes(&self, namespace: &Sym, selector: &Selector) -> Homes<'_> {
        let mut homes = Homes::default();
        self.groups.matching(namespace, selector).for_each(|group| group.add_to(&mut homes));
        homes
    }

    /// Other pods' affinity terms whose selectors match these labels, in no fixed order.
    /// The caller still has to test the namespaces of terms that name any.
    pub fn terms_selecting(&self, namespace: &Sym, labels: &Labels) -> impl Iterator<Item = (&HeldTerm, &[PodEntry])> {
        let terms = [self.terms[0].matching(Some(namespace), labels), self.terms[1].matching(None, labels)];
        terms.into_iter().flatten().map(|term| (term, self.by_term.get(term)))
    }

    pub(super) fn reserve(&mut self, key: &Key) -> PodId {
        self.id(key).unwrap_or_else(|| {
            let id = self.next_id();
            self.ids.set(key.clone(), Some(id));
            (self.ids_given, self.count) = (self.ids_given + 1, self.count + 1);
            id
        })
    }

    pub(super) fn compact(&mut self) {
        self.slots.compact();
        self.ids.compact();
        self.by_node.compact();
        self.by_owner.compact();
        self.groups.compact();
        self.by_term.compact();
        self.by_claim.compact();
        for marked in [&mut self.unplaced, &mut self.unsettled, &mut self.nominated, &mut self.resizing] {
            marked.0.compact();
        }
    }

    /// The new pod comes with the slot of the node that it names.
    pub(super) fn set(&mut self, id: PodId, old: Option<&Filed>, new: Option<(&Arc<Pod>, Option<NodeId>)>) {
        // A change of status only overwrites the pod's entries.
        let kept = old.zip(new).filter(|(old, (pod, node))| {
            has_same_entries(&old.pod, pod) && old.node.is_none_or(|it| Some(it) == *node)
        });
        if let Some(old) = old.filter(|_| kept.is_none()) {
            self.file(id, old, Swap { old: Some(old.entry(id)), new: None });
        }
        let pods = [old.map(|it| &*it.pod), new.map(|(pod, _)| &**pod)];
        self.unplaced.follow(id, pods, is_unplaced);
        self.unsettled.follow(id, pods, is_unsettled);
        self.nominated.follow(id, pods, |pod| pod.nominated_node().is_some() && is_unplaced(pod));
        self.resizing.follow(id, pods, |pod| pod.rare.as_ref().is_some_and(|status| !status.resizing.is_empty()));
        if let [Some(gone), None] = pods {
            self.ids.set(gone.key.clone(), None);
            self.count -= 1;
        }

        let new = new.map(|(pod, node)| {
            let group = kept.map_or_else(|| self.groups.number_for(pod), |(old, _)| old.group);
            let filed = Filed { pod: pod.clone(), node, group };
            self.file(id, &filed, Swap { old: kept.map(|(old, _)| old.entry(id)), new: Some(filed.entry(id)) });
            filed
        });
        self.slots.set(id.index(), new);
    }

    fn file(&mut self, id: PodId, &Filed { ref pod, node, group }: &Filed, swap: Swap) {
        let member = swap.new;
        let namespace = pod.namespace();
        if let Some(node) = node {
            self.by_node.set(&node, id, member);
        }
        if let Some(owner) = &pod.owner {
            self.by_owner.edit_or(owner, Default::default, |roster| triomphe::Arc::make_mut(roster).set(id, swap));
        }
        self.groups.set(group, id, pod, swap);
        for held in held_terms(pod) {
            let term = &held.1;
            if let Some(selector) = term.selector.as_ref().filter(|_| swap.old.is_none() && !self.by_term.knows(&held))
            {
                let scope = term.is_own_namespace_only().then_some(namespace);
                self.terms[usize::from(scope.is_none())].insert(scope, selector, &held);
            }
            self.by_term.set(&held, id, member);
        }
        if pod.has_host_ports() {
            pod.spec.host_ports().for_each(|port| self.by_host_port.set(&port, id, member));
        }
        pod.claims().for_each(|claim| self.by_claim.set(&claim, id, member));
    }
}

pub(super) fn held_terms(pod: &Pod) -> impl Iterator<Item = HeldTerm> {
    let terms = &pod.spec.placement.pod_terms;
    let repeats = |at: usize| terms[..at].iter().filter(|earlier| **earlier == terms[at]).count();
    (0..terms.len()).map(move |at| (pod.namespace().clone(), terms[at].clone(), repeats(at)))
}

/// The pods that pass some test.
#[derive(Clone, Debug, Default)]
struct Marked(OverlaidMap<PodId, ()>);

impl Marked {
    #[inline]
    fn follow(&mut self, id: PodId, old_and_new: [Option<&Pod>; 2], test: impl Fn(&Pod) -> bool) {
        let [was, is] = old_and_new.map(|pod| pod.is_some_and(&test));
        if was != is {
            self.0.set(id, is.then_some(()));
        }
    }

    fn sorted(&self) -> impl Iterator<Item = PodId> + use<> {
        itertools::Itertools::sorted_unstable(self.0.iter().map(|(id, ())| *id))
    }
}

fn is_unplaced(pod: &Pod) -> bool {
    pod.node.is_none() && !pod.is_finished()
}

fn is_unsettled(pod: &Pod) -> bool {
    pod.node.is_some() && (pod.is_terminating() || !(pod.ready || pod.is_finished()))
}

fn has_same_entries(old: &Pod, new: &Pod) -> bool {
    (&old.labels, &old.spec, &old.owner) == (&new.labels, &new.spec, &new.owner)
}

/// For an id taken from an index of the same cluster.
impl Index<PodId> for Pods {
    type Output = Arc<Pod>;

    fn index(&self, id: PodId) -> &Arc<Pod> {
        self.get(id).expect("the id of a pod that exists")
    }
}
