//! The bounds on new pods that keep a simulation in memory. `docs/limits.md` states them.

use std::sync::Arc;

use whatif_model::{ControllerSpec, Workload};

use crate::templates::wanted_by_job;
use crate::{Halt, MAX_REPLICAS, World};

/// Beside a replacement for every pod that the simulation starts with.
const MAX_NEW_PODS: usize = 500_000;

/// Stops before these controllers fill our memory with pods, as a mistyped number of replicas would make them.
pub(super) fn check_growth<'a>(
    world: &World,
    controllers: impl IntoIterator<Item = &'a Arc<Workload>>,
) -> Result<(), Halt> {
    let mut wanted = world.cluster.pods.len();
    for workload in controllers {
        wanted += missing_pods(world, workload)?;
    }
    let most = 2 * world.start.pods.len() + MAX_NEW_PODS;
    if wanted > most { Err(Halt::TooManyPodsInAll { wanted, most }) } else { Ok(()) }
}

fn missing_pods(world: &World, workload: &Workload) -> Result<usize, Halt> {
    let wanted = match &workload.controller {
        _ if workload.deleting => 0,
        ControllerSpec::ReplicaSet { .. } | ControllerSpec::StatefulSet(_) => workload.replicas(),
        ControllerSpec::Job(job) => wanted_by_job(workload, job, 0),
        _ => 0,
    };
    match wanted.saturating_sub(world.cluster.pods.roster(&workload.key).len() as u32) {
        missing @ ..=MAX_REPLICAS => Ok(missing as usize),
        _ => Err(Halt::TooManyPods(world.cluster.workloads.top(&workload.key), wanted)),
    }
}
