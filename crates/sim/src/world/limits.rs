//! The bounds that end every simulation, and keep it in memory. `docs/limits.md` states them.

use whatif_model::{ControllerSpec, Owner, Workload};

use super::World;
use crate::Halt;
use crate::controllers::wanted_by_job;
use crate::questions::scale::MAX_REPLICAS;

/// A step is a change to a pod, or a round of the controllers and the scheduler. Moving a pod takes about 15.
const BASE_STEPS: usize = 100_000;
const STEPS_PER_POD: usize = 200;
const STEPS_PER_NODE: usize = 1000;
/// Beside a replacement for every pod that the simulation starts with.
const MAX_NEW_PODS: usize = 500_000;

impl World {
    pub(super) fn count_round(&mut self) -> Result<(), Halt> {
        self.rounds += 1;
        let steps = self.rounds + self.trace.len();
        if steps <= BASE_STEPS {
            return Ok(());
        }
        let pods = self.start.pods.len().max(self.cluster.pods.len());
        let nodes = self.start.nodes.len().max(self.cluster.nodes.len());
        let most = BASE_STEPS + STEPS_PER_POD * pods + STEPS_PER_NODE * nodes;
        if steps > most { Err(Halt::TooManyEvents(most)) } else { Ok(()) }
    }

    /// Stops before these controllers fill our memory with pods, as a mistyped number of replicas would make them.
    pub(crate) fn check_growth<'a>(&self, controllers: impl IntoIterator<Item = &'a Owner>) -> Result<(), Halt> {
        let mut wanted = self.cluster.pods.len();
        for workload in controllers.into_iter().filter_map(|key| self.cluster.workloads.get(key)) {
            wanted += self.missing_pods(workload)?;
        }
        let most = 2 * self.start.pods.len() + MAX_NEW_PODS;
        if wanted > most { Err(Halt::TooManyPodsInAll { wanted, most }) } else { Ok(()) }
    }

    fn missing_pods(&self, workload: &Workload) -> Result<usize, Halt> {
        let wanted = match &workload.controller {
            _ if workload.deleting => 0,
            ControllerSpec::ReplicaSet { .. } | ControllerSpec::StatefulSet(_) => workload.replicas(),
            ControllerSpec::Job(job) => wanted_by_job(workload, job, 0),
            _ => 0,
        };
        match wanted.saturating_sub(self.cluster.pods.owned_by(&workload.key).len() as u32) {
            missing @ ..=MAX_REPLICAS => Ok(missing as usize),
            _ => Err(Halt::TooManyPods(self.cluster.workloads.top(&workload.key), wanted)),
        }
    }
}
