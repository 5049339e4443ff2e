//! The NodeResourcesFit score: how empty, or how full, the node would be.

use std::hash::Hash;

use smallvec::SmallVec;
use whatif_model::{Counting, KeyBuffer, NodeId};

use super::Weighed;
use crate::filter::Context;
use crate::score::{Formula, MAX_SCORE, Scored};
use crate::{FitStrategy, Plugin};

/// Upstream's scorer is not told of pod-level requests, so it adds up the containers'.
const COUNTING: Counting = Counting { pod_level: false, resize: false, non_zero: true };

#[derive(Hash)]
struct Allocation<'a> {
    strategy: &'a FitStrategy,
    /// It chose the amounts that the resources read.
    scores_placed_sidecars: bool,
    resources: SmallVec<[(Weighed<'a>, i64); 3]>,
}

pub(in crate::plugins) fn score<'a>(context: &Context<'a>) -> Scored<'a> {
    let resources = (context.profile.fit_resources.iter())
        .filter_map(|(name, weight)| Some((Weighed::new(context, name, COUNTING)?, *weight)))
        .collect();
    let (strategy, scores_placed_sidecars) = (&context.profile.fit_strategy, context.behaviour.scores_placed_sidecars);
    Scored::Each(Box::new(Allocation { strategy, scores_placed_sidecars, resources }))
}

impl Formula for Allocation<'_> {
    fn at(&self, node: NodeId) -> i64 {
        mean(self.strategy, &self.resources, node).clamp(0, MAX_SCORE)
    }

    fn describe(&self, key: &mut KeyBuffer) {
        (Plugin::NodeResourcesFit, self).hash(key);
    }
}

/// A resource without a score loses its weight too.
fn mean(strategy: &FitStrategy, resources: &[(Weighed<'_>, i64)], node: NodeId) -> i64 {
    let of = |(used, all): (i64, i64)| match strategy {
        FitStrategy::LeastAllocated => Some((all - used) * MAX_SCORE / all),
        FitStrategy::MostAllocated => Some(used * MAX_SCORE / all),
        FitStrategy::RequestedToCapacityRatio(shape) => {
            Some(on_shape(shape, used * MAX_SCORE / all)).filter(|score| *score > 0)
        }
    };
    let (mut sum, mut weights) = (0, 0);
    for (resource, weight) in resources {
        if let Some(score) = resource.on(node).and_then(of) {
            sum += score * weight;
            weights += weight;
        }
    }
    match strategy {
        _ if weights == 0 => 0,
        FitStrategy::RequestedToCapacityRatio(_) => (sum as f64 / weights as f64).round() as i64,
        _ => sum / weights,
    }
}

fn on_shape(shape: &[(i64, i64)], utilization: i64) -> i64 {
    let scaled = |(at, score): (i64, i64)| (at, score * MAX_SCORE / 10);
    match shape.iter().position(|(at, _)| utilization <= *at) {
        None => shape.last().map_or(0, |last| scaled(*last).1),
        Some(0) => scaled(shape[0]).1,
        Some(i) => {
            let ((x0, y0), (x1, y1)) = (scaled(shape[i - 1]), scaled(shape[i]));
            y0 + (y1 - y0) * (utilization - x0) / (x1 - x0)
        }
    }
}
