//! The end of a Job's run. A pod only runs out where something waits for it, or in an upgrade, which takes long
//! enough for that to matter. Elsewhere the question is about the cluster as it is now.

use std::collections::BTreeMap;
use std::sync::Arc;

use whatif_model::{ControllerSpec, NodeId, Object, Phase, PodId, Warning};

use crate::kernel::{Controller, TimerId, WatchEvent, World};
use crate::timing::{JobEnd, job_end};
use crate::trace::Change;

#[derive(Clone, Debug, Default)]
pub struct JobRuns {
    /// With whether anything waits for the pod.
    running: BTreeMap<PodId, (TimerId, bool)>,
}

/// Lets the Jobs' pods on these nodes end when they would.
pub fn run_out(world: &mut World, nodes: &[NodeId]) {
    world.with(|runs: &mut JobRuns, world| {
        for pod in nodes.iter().flat_map(|node| world.cluster.residents(*node)).collect::<Vec<_>>() {
            runs.time(world, pod);
        }
    });
}

impl Controller for JobRuns {
    type Timer = (PodId, JobEnd);

    fn observe(&mut self, world: &mut World, event: &WatchEvent) {
        match event {
            WatchEvent::Awaited(pod) => {
                self.time(world, *pod);
                self.running.entry(*pod).and_modify(|(_, is_awaited)| *is_awaited = true);
            }
            WatchEvent::Pod(event) if matches!(event.change, Change::Leaving(_) | Change::NotReady) => {
                self.running.remove(&event.id).into_iter().for_each(|(timer, _)| world.cancel_timer(timer));
            }
            _ => {}
        }
    }

    fn on_timer(&mut self, world: &mut World, (id, JobEnd { is_deadline, .. }): Self::Timer) {
        let Some(((_, is_awaited), pod)) = self.running.remove(&id).zip(world.cluster.pods.get(id).cloned()) else {
            return;
        };
        if let Some(mut workload) = pod.owner.as_ref().and_then(|owner| world.cluster.workloads.get(owner)).cloned()
            && let ControllerSpec::Job(job) = &mut Arc::make_mut(&mut workload).controller
        {
            let now = world.now();
            let is_overdue =
                job.started.zip(job.deadline).is_some_and(|(since, seconds)| since.saturating_add(seconds) <= now);
            let tally = if is_deadline { &mut job.failed } else { &mut job.succeeded };
            *tally = tally.saturating_add(1);
            job.finished |= is_overdue || job.failed > job.backoff_limit;
            world.cluster.put(Object::Workload(workload));
        }
        let phase = if is_deadline { Phase::Failed } else { Phase::Succeeded };
        world.change_pod(id, Change::Stopped, |pod| (pod.phase, pod.ready) = (phase, false));
        let (pod, seconds) = (pod.key.clone(), world.elapsed());
        world.warn(match is_awaited {
            true => Some(Warning::JobAwaited { pod, seconds, is_deadline }),
            false => (!is_deadline).then_some(Warning::JobEnds { pod }),
        });
    }
}

impl JobRuns {
    fn time(&mut self, world: &mut World, id: PodId) {
        let pod = world.cluster.pods.get(id).filter(|pod| pod.is_active() && !self.running.contains_key(&id));
        if let Some(end) = pod.and_then(|pod| job_end(&world.start, pod, world.now())) {
            self.running.insert(id, (world.set_timer::<Self>(end.at - world.now(), (id, end)), false));
        }
    }
}
