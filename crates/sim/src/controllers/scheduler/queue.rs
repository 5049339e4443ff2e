//! The pods that wait for a node, and which of them are worth another try.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use whatif_model::{Labels, Pod, PodId, Sym};
use whatif_scheduler::QueueingHints;

#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    waiting: BTreeMap<PodId, Option<Unplaced>>,
    // These two may still list a pod that no longer waits.
    untried: Vec<PodId>,
    refused: Vec<Refused>,
    /// Since the last pass began.
    news: Option<News>,
}

/// Why a pod stays Pending, where the scheduler's filters are not the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unplaced {
    /// It fits here, yet the real scheduler turned it away, so something that we cannot see holds it.
    Held,
    /// A node would take it, but its volume cannot be made there.
    Provisioning(String),
}

/// A pod that failed, and those of the same shape whose failure it stands for.
#[derive(Clone, Debug)]
struct Refused {
    leader: PodId,
    followers: Vec<PodId>,
    namespace: Sym,
    hints: Option<QueueingHints>,
}

#[derive(Clone, Debug, Default)]
struct News {
    /// What could help any pod: a departure, or a change to a node or another object.
    room: bool,
    taints: bool,
    /// By namespace, the labels of the pods that were placed or began to terminate.
    moves: FxHashMap<Sym, Vec<Labels>>,
}

/// The pods of one pass. While a pod still fails, those that failed with it need not even be put in order.
#[derive(Default)]
pub(super) struct Due {
    pub pods: Vec<PodId>,
    /// By one of `pods`.
    pub followers: FxHashMap<PodId, Vec<PodId>>,
}

/// Where some refused pods are kept, until the next pass.
#[derive(Clone, Copy)]
pub(super) struct Place(usize);

impl Queue {
    pub fn add(&mut self, id: PodId, why: Option<Unplaced>) {
        self.untried.extend(why.is_none().then_some(id));
        self.waiting.insert(id, why);
    }

    pub fn remove(&mut self, id: PodId) {
        self.waiting.remove(&id);
    }

    pub fn why(&self, id: PodId) -> Option<&Unplaced> {
        self.waiting.get(&id)?.as_ref()
    }

    pub fn explain(&mut self, id: PodId, why: Option<Unplaced>) {
        self.waiting.entry(id).and_modify(|own| *own = why);
    }

    /// Whether it waits, and only for what the filters said.
    pub fn is_unschedulable(&self, id: PodId) -> bool {
        self.waiting.get(&id).is_some_and(Option::is_none)
    }

    /// Makes every pod [`Unplaced::Held`], or none, and returns those that were not so already.
    pub fn set_held(&mut self, is_held: bool) -> Vec<PodId> {
        if is_held {
            (self.untried, self.refused) = Default::default();
        }
        let others = self.waiting.iter().filter(|(_, why)| (**why == Some(Unplaced::Held)) != is_held);
        let others = Vec::from_iter(others.map(|(id, _)| *id));
        others.iter().for_each(|id| self.add(*id, is_held.then_some(Unplaced::Held)));
        others
    }

    pub fn note_room(&mut self) {
        self.note(|news| news.room = true);
    }

    pub fn note_taint(&mut self) {
        self.note(|news| news.taints = true);
    }

    /// The pod was placed, or began to terminate. It then keeps its room, but no longer counts in a spread.
    pub fn note_move(&mut self, pod: &Pod) {
        self.note(|news| {
            let known = news.moves.entry(pod.namespace().clone()).or_default();
            if known.last() != Some(&pod.labels) {
                known.push(pod.labels.clone());
            }
        });
    }

    fn note(&mut self, add: impl FnOnce(&mut News)) {
        if !self.refused.is_empty() {
            add(self.news.get_or_insert_default());
        }
    }

    /// `None` if no pod is worth another try.
    pub fn due(&mut self) -> Option<Due> {
        let mut due = Due { pods: std::mem::take(&mut self.untried), ..Due::default() };
        if let Some(news) = self.news.take() {
            for Refused { leader, mut followers, .. } in self.refused.extract_if(.., |it| news.may_help(it)) {
                followers.retain(|id| self.waiting.contains_key(id));
                if self.waiting.contains_key(&leader) {
                    due.pods.push(leader);
                    due.followers.insert(leader, followers);
                } else {
                    due.pods.extend(followers);
                }
            }
        }
        due.pods.retain(|id| self.waiting.contains_key(id));
        (!due.pods.is_empty()).then_some(due)
    }

    /// Sets aside a pod that has failed, until something happens that the hints heed.
    pub fn refuse(&mut self, leader: PodId, pod: &Pod, hints: Option<QueueingHints>) -> Place {
        self.refused.push(Refused { leader, followers: Vec::new(), namespace: pod.namespace().clone(), hints });
        Place(self.refused.len() - 1)
    }

    /// Sets aside more pods of the same shape.
    pub fn refuse_with(&mut self, Place(place): Place, followers: impl IntoIterator<Item = PodId>) {
        self.refused[place].followers.extend(followers);
    }
}

impl News {
    fn may_help(&self, Refused { namespace, hints, .. }: &Refused) -> bool {
        let Some(hints) = hints.as_ref().filter(|_| !self.room) else { return true };
        (self.taints && hints.heeds_taints) || self.moves.get(namespace).into_iter().flatten().any(|it| hints.heeds(it))
    }
}
