//! Why no node takes a pod.

use std::sync::{Arc, OnceLock};

use whatif_model::{Cluster, Labels, NodeSet, Owner, Pod, PodSpec, Shared, Sym};
use whatif_scheduler::{Attempt, NoPreemption, Preemption, Scheduler};

use crate::World;
use crate::diagnosis::Diagnosis;
use crate::growth::NoNode;

#[derive(Clone, Debug, Default)]
pub struct Unschedulable {
    /// kube-scheduler's whole text.
    pub message: String,
    /// Its first part, with the filters' reasons.
    pub filter_message: String,
    pub diagnosis: Diagnosis,
    /// Why each autoscaler adds no node for it.
    pub no_node: Vec<Arc<NoNode>>,
    /// The pod and the cluster that turned it away, from a world that keeps scenes.
    pub scene: Option<(Arc<Pod>, Arc<Cluster>)>,
    /// For [`crate::Reporting::Scenes`]: the nodes being drained, and a place for the result of [`Self::diagnose`].
    pub deferred: Option<(NodeSet, OnceLock<Diagnosis>)>,
}

/// How much of an [`Unschedulable`] is worked out.
#[derive(Clone, Copy)]
pub(crate) enum Depth {
    /// The message, as far as the filters' reasons.
    Filters,
    /// That, and the diagnosis's nearest miss.
    NearestMiss,
    Full,
}

impl Unschedulable {
    pub(crate) fn of(world: &World, pod: &Arc<Pod>, scene: Option<Arc<Cluster>>, depth: Depth) -> Self {
        world.progress.spend(Diagnosis::WORK_PER_NODE * world.cluster.nodes.len());
        let scene = scene.map(|cluster| (pod.clone(), cluster));
        let attempt = world.scheduler.attempt(&world.cluster, pod);
        // That a node which is being emptied has room is no news.
        let drained = world.status.drains.iter().flat_map(|drain| &drain.nodes).map(|node| node.node).collect();
        let (preemption, diagnosis) = match depth {
            Depth::Full => (preemption(world, &attempt), diagnosis_beside(&attempt, &drained)),
            Depth::NearestMiss => (Err(NoPreemption::NotRun), Diagnosis::of_nearest_miss(&attempt, &drained)),
            Depth::Filters => (Err(NoPreemption::NotRun), Diagnosis::default()),
        };
        let deferred = (scene.is_some() && !matches!(depth, Depth::Full)).then(|| (drained, OnceLock::new()));
        let filter_message = attempt.filter_message();
        Self {
            message: attempt.with_post_filter(&filter_message, &preemption),
            filter_message,
            diagnosis,
            no_node: no_node(world, &pod.key),
            scene,
            deferred,
        }
    }

    /// Its diagnosis, which is worked out now if that was put off. A search for remedies reads few of its runs'.
    pub fn diagnose(&self, scheduler: &Scheduler) -> &Diagnosis {
        let Some(((drained, known), (pod, cluster))) = self.deferred.as_ref().zip(self.scene.as_ref()) else {
            return &self.diagnosis;
        };
        known.get_or_init(|| diagnosis_beside(&scheduler.attempt(cluster, pod), drained))
    }
}

fn diagnosis_beside(attempt: &Attempt<'_>, drained: &NodeSet) -> Diagnosis {
    let mut diagnosis = Diagnosis::of(attempt);
    let nearest = diagnosis.nearest_miss.as_ref().and_then(|miss| attempt.cluster().nodes.id(&miss.node));
    if nearest.is_some_and(|node| drained.contains(node)) {
        diagnosis.nearest_miss = Diagnosis::of_nearest_miss(attempt, drained).nearest_miss;
    }
    diagnosis
}

/// What preemption would do for a pod that does not fit, given the budgets as they now stand.
pub(crate) fn preemption(world: &World, attempt: &Attempt<'_>) -> Result<Preemption, NoPreemption> {
    attempt.preempt(&|budget| world.disruption_status(budget).allowed.into())
}

/// Pods with the same shape get the same answer from the scheduler.
pub(crate) type Shape = (Sym, Labels, Shared<PodSpec>, Option<Owner>);

/// `None` for a pod with something of its own: a nomination, or claims that are named after it.
pub(crate) fn shape_of(pod: &Pod) -> Option<Shape> {
    (!pod.has_nomination_or_claims())
        .then(|| (pod.namespace().clone(), pod.labels.clone(), pod.spec.clone(), pod.owner.clone()))
}

pub(crate) fn no_node(world: &World, pod: &whatif_model::Key) -> Vec<Arc<NoNode>> {
    world.status.growth.no_node.get(pod).into_iter().flat_map(|whys| whys.values().cloned()).collect()
}
