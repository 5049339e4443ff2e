//! The NodeResourcesFit score: how empty, or how full, the node would be.

use whatif_model::Counting;

use super::Weighed;
use crate::FitStrategy;
use crate::filter::Context;
use crate::score::{Feasible, MAX_SCORE, Scored};

/// Upstream's scorer is not told of pod-level requests, so it adds up the containers'.
const COUNTING: Counting = Counting { pod_level: false, resize: false, non_zero: true };

pub(in crate::plugins) fn score(context: &Context<'_>, nodes: &Feasible<'_>) -> Scored {
    let resources: Vec<(Weighed<'_>, i64)> = (context.profile.fit_resources.iter())
        .filter_map(|(name, weight)| Some((Weighed::new(context, name, COUNTING)?, *weight)))
        .collect();
    let truncated = |sum, weights| if weights == 2 { sum / 2 } else { divide(sum, weights) };
    Scored::Each(match &context.profile.fit_strategy {
        FitStrategy::LeastAllocated => {
            mean(nodes, &resources, |used, all| Some(divide((all - used) * MAX_SCORE, all)), truncated)
        }
        FitStrategy::MostAllocated => {
            mean(nodes, &resources, |used, all| Some(divide(used * MAX_SCORE, all)), truncated)
        }
        FitStrategy::RequestedToCapacityRatio(shape) => mean(
            nodes,
            &resources,
            |used, all| Some(on_shape(shape, divide(used * MAX_SCORE, all))).filter(|score| *score > 0),
            |sum, weights| (sum as f64 / weights as f64).round() as i64,
        ),
    })
}

/// Unsigned, because that is the quicker instruction and nothing here is negative.
#[inline]
fn divide(dividend: i64, divisor: i64) -> i64 {
    (dividend as u64 / divisor as u64) as i64
}

/// The weighted mean of `of(requested, allocatable)`. A resource without a score loses its weight too.
#[inline]
fn mean(
    nodes: &Feasible<'_>,
    resources: &[(Weighed<'_>, i64)],
    of: impl Fn(i64, i64) -> Option<i64>,
    average: impl Fn(i64, i64) -> i64,
) -> Vec<i64> {
    nodes.each(|node| {
        let (mut sum, mut weights) = (0, 0);
        for (resource, weight) in resources {
            if let Some(score) = resource.on(node).and_then(|(used, all)| of(used, all)) {
                sum += score * weight;
                weights += weight;
            }
        }
        if weights == 0 { 0 } else { average(sum, weights) }
    })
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
