//! What a question saw that stood in its way.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;
use whatif_model::{Key, Owner, Pod, Sym};
use whatif_sim::report::{PodProblem, PodResult, Report};
use whatif_sim::trace::Departure;

use super::step::Step;

#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    /// The question is one to which remedies apply.
    pub is_given: bool,
    pub snags: BTreeMap<SnagId, Snag>,
    /// Other questions that might get a yes.
    pub suggestions: Vec<Step>,
    /// Each pod that got a node, with that node.
    pub arrivals: Vec<(Sym, Key)>,
    /// Another order of events might end otherwise.
    pub is_tight: bool,
}

pub(crate) type SnagId = (Owner, Sort);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sort {
    Blocked,
    Unschedulable,
    NotCreated,
    Other,
}

/// The pods of one workload that have one sort of trouble.
#[derive(Clone, Debug)]
pub(crate) struct Snag {
    pub workload: Owner,
    /// The first of them, and its trouble.
    pub pod: Arc<Pod>,
    pub problem: PodProblem,
    /// How many they are.
    pub weight: usize,
    /// It is enough that one pod of the workload stays Ready.
    pub needs_survivor: bool,
    /// The pod is made from the question's own fields, and not from an object.
    pub is_described: bool,
}

impl Snag {
    pub fn new(workload: Owner, pod: Arc<Pod>, problem: PodProblem) -> Self {
        Self { workload, pod, problem, weight: 1, needs_survivor: false, is_described: false }
    }

    pub fn of(result: &PodResult) -> Option<Self> {
        Some(Self::new(result.workload.clone(), result.pod.clone(), result.problem.clone()?))
    }
}

impl Evidence {
    pub fn add(&mut self, snags: impl IntoIterator<Item = Snag>) {
        self.is_given = true;
        for snag in snags {
            let sort = match snag.problem {
                PodProblem::Gated(_) => continue,
                PodProblem::Blocked(_) => Sort::Blocked,
                PodProblem::Unschedulable(_) => Sort::Unschedulable,
                PodProblem::NotCreated(_) => Sort::NotCreated,
                _ => Sort::Other,
            };
            let weight = snag.weight;
            self.snags.entry((snag.workload.clone(), sort)).and_modify(|known| known.weight += weight).or_insert(snag);
        }
    }

    /// Where a pod comes to harm by being preempted, the snag is the lack of room for the pod that preempts.
    pub fn observe_report(&mut self, report: &Report) {
        let is_victim = |result: &&PodResult| {
            !report.preemptors.is_empty()
                && result.problem.is_some()
                && matches!(result.departure, Some((_, Departure::PreemptedBy(_))))
        };
        self.observe(report.pods.iter().filter(|result| !is_victim(result)));
        let weight = report.pods.iter().filter(is_victim).count();
        self.add(report.preemptors.iter().filter(|_| weight > 0).map(|(workload, (pod, why))| Snag {
            weight,
            ..Snag::new(workload.clone(), pod.clone(), PodProblem::Unschedulable(Some(why.clone())))
        }));
    }

    pub fn observe<'a>(&mut self, results: impl IntoIterator<Item = &'a PodResult> + Clone) {
        self.add(results.clone().into_iter().filter_map(Snag::of));
        let moved = results.into_iter().filter(|result| !result.pod.is_daemon());
        self.arrivals.extend(moved.filter_map(|result| Some((result.to.clone()?, result.pod.key.clone()))));
    }

    /// Offers the same question with other fields. `flags` say the same on the command line.
    pub fn suggest(&mut self, text: String, fields: Value, flags: &[&str]) {
        self.is_given = true;
        self.suggestions.push(Step::fields("question", text, fields, flags));
    }

    pub fn weight(&self, id: &SnagId) -> usize {
        self.snags.get(id).map_or(0, |snag| snag.weight)
    }
}
