//! The scheduler's messages for the pods that end unschedulable, worked out once for each shape of pod.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{PodProblem, PodResult};
use crate::unschedulable::{Depth, Shape, Unschedulable, shape_of};
use crate::{Reporting, World};

/// Fills in the scheduler's message for each pod that no node takes.
pub fn diagnose(world: &World, results: &mut [PodResult]) {
    diagnose_to(world, results, if world.reporting == Reporting::Words { Depth::Full } else { Depth::Filters });
}

/// For a question with thousands of such pods. A world that keeps scenes goes to full depth, as remedies need:
/// at once, or for [`Reporting::Scenes`] on demand.
pub(crate) fn diagnose_to(world: &World, results: &mut [PodResult], depth: Depth) {
    let depth = if world.reporting == Reporting::WordsAndScenes { Depth::Full } else { depth };
    let scene = (world.reporting.keeps_scenes() && !results.is_empty()).then(|| Arc::new(world.cluster.clone()));
    let (mut positions, mut distinct, mut slots) = (FxHashMap::<Shape, usize>::default(), Vec::new(), Vec::new());
    for result in results {
        let pod = result.successor.and_then(|id| world.cluster.pods.get(id));
        if let (Some(PodProblem::Unschedulable(slot @ None)), Some(pod)) = (result.problem.as_deref_mut(), pod) {
            let next = distinct.len();
            let position = shape_of(pod).map_or(next, |shape| *positions.entry(shape).or_insert(next));
            distinct.extend((position == next).then_some(pod));
            slots.push((slot, position));
        }
    }
    let work_out = |pod| Arc::new(Unschedulable::of(world, pod, scene.clone(), depth));
    let found: Vec<_> = distinct.into_par_iter().map(work_out).collect();
    slots.into_iter().for_each(|(slot, position)| *slot = Some(found[position].clone()));
}
