//! Why a question's answer is no.

use std::collections::BTreeMap;
use std::sync::Arc;

use whatif_model::{Cluster, Key, Owner, Pod, Sym};
use whatif_sim::report::{PodProblem, PodResult, Report};

use crate::edit::{Change, Step};

/// What a question saw in one run.
#[derive(Clone, Debug, Default)]
pub struct Observations {
    /// The question reports its causes, so remedies can be searched for.
    pub is_searchable: bool,
    pub(crate) causes: BTreeMap<CauseId, Cause>,
    /// Variants of the question that might get a yes.
    pub(crate) alternatives: Vec<Step>,
    /// Each pod that got a node, with that node.
    pub placements: Vec<(Sym, Key)>,
    /// Another order of events might end differently.
    pub is_tight: bool,
    /// The question is one drain, whose evictions all race.
    pub is_drain: bool,
    /// The zones that the question takes down.
    pub lost_zones: std::collections::BTreeSet<Sym>,
}

pub(crate) type CauseId = (Owner, Category);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Category {
    Blocked,
    Unschedulable,
    NotCreated,
    Other,
}

/// The pods of one workload that have one category of problem.
#[derive(Clone, Debug)]
pub struct Cause {
    pub workload: Owner,
    /// The first of them, and its problem.
    pub pod: Arc<Pod>,
    pub problem: PodProblem,
    /// How often the problem occurs. A step helps if it lowers this.
    pub weight: usize,
    /// It is enough that one pod of the workload stays Ready.
    pub needs_survivor: bool,
    /// The pod is made from the question's own fields, so there is no object to edit.
    pub is_described: bool,
}

impl Cause {
    pub fn new(workload: Owner, pod: Arc<Pod>, problem: PodProblem) -> Self {
        Self { workload, pod, problem, weight: 1, needs_survivor: false, is_described: false }
    }

    pub fn of(result: &PodResult) -> Option<Self> {
        Some(Self::new(result.workload.clone(), result.pod.clone(), *result.problem.clone()?))
    }

    /// The unschedulable pod, and the state of the cluster in which no node took it.
    pub(crate) fn scene(&self) -> Option<&(Arc<Pod>, Arc<Cluster>)> {
        let PodProblem::Unschedulable(Some(unschedulable)) = &self.problem else { return None };
        unschedulable.scene.as_ref()
    }

    /// Equal for causes whose pods are Pending in the same state, and so compete for the same new nodes.
    pub(crate) fn scene_id(&self) -> Option<*const Cluster> {
        self.scene().map(|(_, cluster)| Arc::as_ptr(cluster))
    }
}

impl Observations {
    pub fn add(&mut self, causes: impl IntoIterator<Item = Cause>) {
        self.is_searchable = true;
        for cause in causes {
            let category = match cause.problem {
                PodProblem::Gated(_) => continue,
                PodProblem::Blocked(_) => Category::Blocked,
                PodProblem::Unschedulable(_) => Category::Unschedulable,
                PodProblem::NotCreated(_) => Category::NotCreated,
                _ => Category::Other,
            };
            let (id, weight) = ((cause.workload.clone(), category), cause.weight);
            self.causes.entry(id).and_modify(|known| known.weight += weight).or_insert(cause);
        }
    }

    /// For a pod that is harmed by preemption, the cause is the lack of room for the pod that preempts it.
    pub fn add_report(&mut self, report: &Report) {
        let is_victim = |result: &&PodResult| {
            !report.preemptors.is_empty() && result.problem.is_some() && result.preempted_by.is_some()
        };
        self.add_pods(report.pods.iter().filter(|result| !is_victim(result)));
        let weight = report.pods.iter().filter(is_victim).count();
        self.add(report.preemptors.iter().filter(|_| weight > 0).map(|(workload, (pod, why))| Cause {
            weight,
            ..Cause::new(workload.clone(), pod.clone(), PodProblem::Unschedulable(Some(why.clone())))
        }));
    }

    pub fn add_pods<'a>(&mut self, results: impl IntoIterator<Item = &'a PodResult> + Clone) {
        self.add(results.clone().into_iter().filter_map(Cause::of));
        let moved = results.into_iter().filter(|result| !result.pod.is_daemon());
        self.placements.extend(moved.filter_map(|result| Some((result.to.clone()?, result.pod.key.clone()))));
    }

    /// Offers a variant of the question, which is shown if its answer is yes.
    pub fn suggest(&mut self, change: Change) {
        self.is_searchable = true;
        self.alternatives.push(Step::new(change));
    }

    pub(crate) fn weight(&self, id: &CauseId) -> usize {
        self.causes.get(id).map_or(0, |cause| cause.weight)
    }
}
