//! Why no node takes a pod, worked out once a simulation has ended.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use whatif_model::{Cluster, Pod};
use whatif_scheduler::NoPreemption;

use super::{PodProblem, PodResult};
use crate::World;
use crate::diagnosis::Diagnosis;
use crate::world::{Shape, shape_of};

#[derive(Clone, Debug)]
pub struct Unschedulable {
    /// kube-scheduler's whole text.
    pub message: String,
    pub diagnosis: Diagnosis,
    /// The pod and the cluster that turned it away, from a world that is [`World::keeping_scenes`].
    pub scene: Option<(Arc<Pod>, Arc<Cluster>)>,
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

impl World {
    /// Fills in the scheduler's message for each pod that no node takes.
    pub fn diagnose(&self, results: &mut [PodResult]) {
        self.diagnose_to(results, if self.is_terse { Depth::Filters } else { Depth::Full });
    }

    /// For a question with thousands of such pods. A world that keeps scenes goes to full depth, as remedies need.
    pub(crate) fn diagnose_to(&self, results: &mut [PodResult], depth: Depth) {
        let depth = if self.keeps_scenes { Depth::Full } else { depth };
        let scene = (self.keeps_scenes && !results.is_empty()).then(|| Arc::new(self.cluster.clone()));
        let (mut positions, mut distinct, mut slots) = (FxHashMap::<Shape, usize>::default(), Vec::new(), Vec::new());
        for result in results {
            let pod = result.successor.and_then(|id| self.cluster.pods.get(id));
            if let (Some(PodProblem::Unschedulable(slot @ None)), Some(pod)) = (&mut result.problem, pod) {
                let next = distinct.len();
                let position = shape_of(pod).map_or(next, |shape| *positions.entry(shape).or_insert(next));
                distinct.extend((position == next).then_some(pod));
                slots.push((slot, position));
            }
        }
        let work_out = |pod| Arc::new(self.unschedulable(pod, scene.clone(), depth));
        let found: Vec<_> = distinct.into_par_iter().map(work_out).collect();
        slots.into_iter().for_each(|(slot, position)| *slot = Some(found[position].clone()));
    }

    pub(crate) fn unschedulable(&self, pod: &Arc<Pod>, scene: Option<Arc<Cluster>>, depth: Depth) -> Unschedulable {
        self.progress.spend(Diagnosis::WORK_PER_NODE * self.cluster.nodes.len());
        let scene = scene.map(|cluster| (pod.clone(), cluster));
        let attempt = self.scheduler.attempt(&self.cluster, pod);
        let (preemption, diagnosis) = match depth {
            Depth::Full => (self.preemption(&attempt), Diagnosis::of(&attempt)),
            Depth::NearestMiss => (Err(NoPreemption::NotRun), Diagnosis::of_nearest_miss(&attempt)),
            Depth::Filters => (Err(NoPreemption::NotRun), Diagnosis::default()),
        };
        Unschedulable { message: attempt.message(&preemption), diagnosis, scene }
    }
}
