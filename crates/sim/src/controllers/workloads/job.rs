//! The Job controller: it replaces the pods that are disrupted, until they pass the backoff limit.

use whatif_model::{ControllerSpec, DisruptionAction, Job, Pod, Seconds, Workload, WorkloadKind};

use super::{Pass, Workloads};
use crate::Stall;
use crate::templates::{active_pods, wanted_by_job};
use crate::trace::Departure;

const FIRST_BACKOFF: Seconds = 10;
const MAX_BACKOFF: Seconds = 600;

impl Pass<'_> {
    pub(super) fn count_job_disruption(&mut self, pod: &Pod) {
        let owner = pod.owner.as_ref().filter(|owner| owner.kind == WorkloadKind::Job);
        let Some(mut workload) = owner.and_then(|owner| self.world.cluster.workloads.get(owner)).cloned() else {
            return;
        };
        let key = workload.key.clone();
        let ControllerSpec::Job(job) = &mut std::sync::Arc::make_mut(&mut workload).controller else { return };
        job.failed = job.failed.saturating_add(u32::from(job.on_disruption != DisruptionAction::Ignore));
        if job.on_disruption == DisruptionAction::FailJob {
            job.failed = job.failed.max(job.backoff_limit.saturating_add(1));
        }
        let pause = (FIRST_BACKOFF << job.failed.saturating_sub(1).min(6)).min(MAX_BACKOFF);
        self.state.job_pauses.insert(key.clone(), self.world.now() + pause);
        self.world.set_timer::<Workloads>(pause, key);
        self.world.cluster.put(whatif_model::Object::Workload(workload));
    }

    pub(super) fn sync_job(&mut self, workload: &Workload, job: &Job) -> Result<(), Stall> {
        let active = active_pods(&self.world.cluster, &workload.key);
        if job.failed > job.backoff_limit && !job.finished {
            active.into_iter().for_each(|member| self.world.delete_pod(member.pod, Departure::JobFailed, None));
            return Err(Stall::JobFailed);
        }
        let wanted = wanted_by_job(workload, job, active.len() as u32) as usize;
        if active.len() > wanted && !job.finished {
            self.retire_surplus(workload, &active, active.len() - wanted);
        }
        if self.state.job_pauses.get(&workload.key).is_some_and(|until| self.world.now() < *until) {
            return Ok(());
        }
        let members = self.world.cluster.pods.owned_by(&workload.key).iter();
        let stopping: Vec<_> =
            members.filter(|member| job.waits_for_failure && member.terminating && !member.finished).collect();
        let awaited = stopping.first().map(|member| Stall::WaitsFor(self.world.cluster.pods[member.pod].key.clone()));
        self.create_replicas(workload, wanted.saturating_sub(active.len() + stopping.len()))?;
        awaited.map_or(Ok(()), Err)
    }
}
