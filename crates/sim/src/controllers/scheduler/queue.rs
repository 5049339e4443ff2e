//! The pods that wait for a node, and which of them are worth another try.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use whatif_model::{Pod, PodId, TermKind};

#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    waiting: BTreeMap<PodId, Waiting>,
    /// Counts what could make room for any pod: a departure, or a change to a node.
    pub room: u64,
    /// Counts placements, which can help only a pod with required affinity or spread.
    pub placements: u64,
    /// The two counts when no pod was due, unless one has come since.
    idle_at: Option<(u64, u64)>,
}

#[derive(Clone, Debug, Default)]
struct Waiting {
    /// The two counts at its last attempt. `None` for the second if placements cannot help it.
    tried: Option<(u64, Option<u64>)>,
    why: Option<Unplaced>,
    /// The pod of the same shape whose failure stood for its own.
    leader: Option<PodId>,
}

/// Why a pod stays Pending, where the scheduler's filters are not the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unplaced {
    /// It fits here, yet the real scheduler turned it away, so something that we cannot see holds it.
    Held,
    /// A node would take it, but its volume cannot be made there.
    Provisioning(String),
}

/// The pods of one pass. While a pod still fails, those that failed with it need not even be put in order.
#[derive(Default)]
pub(super) struct Due {
    pub pods: Vec<PodId>,
    /// By one of `pods`.
    pub followers: FxHashMap<PodId, Vec<PodId>>,
}

impl Queue {
    pub fn add(&mut self, id: PodId, why: Option<Unplaced>) {
        self.waiting.insert(id, Waiting { why, ..Waiting::default() });
        self.idle_at = None;
    }

    pub fn remove(&mut self, id: PodId) {
        self.waiting.remove(&id);
    }

    pub fn why(&self, id: PodId) -> Option<&Unplaced> {
        self.waiting.get(&id)?.why.as_ref()
    }

    pub fn explain(&mut self, id: PodId, why: Option<Unplaced>) {
        self.waiting.entry(id).and_modify(|waiting| waiting.why = why);
    }

    /// Whether it waits, and only for what the filters said.
    pub fn is_unschedulable(&self, id: PodId) -> bool {
        self.waiting.get(&id).is_some_and(|it| it.why.is_none())
    }

    /// Makes every pod [`Unplaced::Held`], or none, and returns those that were not so already.
    pub fn set_held(&mut self, is_held: bool) -> Vec<PodId> {
        let others = self.waiting.iter().filter(|(_, it)| (it.why == Some(Unplaced::Held)) != is_held);
        let others = Vec::from_iter(others.map(|(id, _)| *id));
        others.iter().for_each(|id| self.add(*id, is_held.then_some(Unplaced::Held)));
        others
    }

    /// `None` if no pod is worth another try.
    pub fn due(&mut self) -> Option<Due> {
        if self.idle_at == Some((self.room, self.placements)) {
            return None;
        }
        let mut due = Due::default();
        let leads = |id: &PodId| self.waiting.get(id).is_some_and(|it| it.leader.is_none() && self.is_due(it));
        for (id, waiting) in self.waiting.iter().filter(|(_, waiting)| self.is_due(waiting)) {
            match waiting.leader.filter(|it| due.followers.contains_key(it) || leads(it)) {
                Some(leader) => due.followers.entry(leader).or_default().push(*id),
                None => due.pods.push(*id),
            }
        }
        self.idle_at = due.pods.is_empty().then_some((self.room, self.placements));
        self.idle_at.is_none().then_some(due)
    }

    fn is_due(&self, waiting: &Waiting) -> bool {
        let has_changed = |(room, placements): (u64, Option<u64>)| {
            room != self.room || placements.is_some_and(|n| n != self.placements)
        };
        waiting.why != Some(Unplaced::Held) && waiting.tried.is_none_or(has_changed)
    }

    /// Pods like this one have failed, as of so many `placements`. Each but the `leader` then follows that.
    pub fn mark_tried(&mut self, ids: impl Iterator<Item = PodId>, like: &Pod, placements: u64, leader: Option<PodId>) {
        let placement = &like.spec.placement;
        let has_affinity = placement.pod_terms.iter().any(|term| term.kind == TermKind::RequiredAffinity);
        // With no constraints of its own, a profile's default ones may apply.
        let spreads = placement.spread.is_empty() || placement.spread.iter().any(|rule| rule.required);
        for id in ids {
            if let Some(waiting) = self.waiting.get_mut(&id) {
                waiting.tried = Some((self.room, (has_affinity || spreads).then_some(placements)));
                waiting.leader = leader.filter(|leader| *leader != id);
            }
        }
    }
}
