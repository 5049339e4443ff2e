//! The workload controllers. Each is woken only by a change to its own pods or spec.

mod assumed;
mod daemon_set;
mod deployment;
mod job;
mod replica_set;
mod stateful_set;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use assumed::{assume_missing, from_pods};
pub use daemon_set::{daemon_nodes, daemon_pod};
pub(crate) use deployment::{current_replica_set, new_replica_set};
pub(crate) use job::wanted_by_job;
pub(crate) use stateful_set::stateful_pod;
use whatif_model::{
    ClaimTemplate, Cluster, ControllerSpec, Key, Kind, NodeId, Owner, Pod, PodEntry, PodId, Sym, Timestamp, Workload,
    WorkloadKind,
};

use crate::Halt;
use crate::admission::Refusal;
use crate::trace::Change;
use crate::world::{Timer, World};

#[derive(Clone, Debug, Default)]
pub(crate) struct Controllers {
    dirty: BTreeSet<Owner>,
    /// A DaemonSet looks only at the nodes where something happened, unless it has been changed.
    dirty_nodes: BTreeMap<Owner, BTreeSet<NodeId>>,
    stalls: BTreeMap<Owner, Stall>,
    /// Workloads that the question scaled or changed, and that must therefore reach what they want.
    goals: BTreeSet<Owner>,
    job_pauses: BTreeMap<Owner, Timestamp>,
    /// Pods that a controller of an unknown kind has yet to make again.
    owed: BTreeMap<Owner, Vec<Pod>>,
    pods_named: u64,
}

/// Why a controller does not make a pod that it wants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stall {
    Refused(Refusal),
    /// The API server's message about one of the pod's claims.
    ClaimRefused(String),
    WebhookDown {
        webhook: Sym,
        service: Key,
    },
    /// The cluster reports this failure to create its pods, and nothing that we can see explains it.
    FailsInCluster(Sym),
    /// A StatefulSet waits for this pod to be Ready, or to be gone.
    WaitsFor(Key),
    /// The disruption ended the Job: it passed its backoff limit, or its failure policy says so.
    JobFailed,
}

impl Stall {
    pub fn is_refusal(&self) -> bool {
        !matches!(self, Self::WaitsFor(_) | Self::JobFailed)
    }
}

impl Controllers {
    pub fn touch(&mut self, controller: &Owner) {
        self.dirty.insert(controller.clone());
    }

    pub fn retry_refused(&mut self, namespace: Option<&Sym>) {
        let refused = self
            .stalls
            .iter()
            .filter(|(owner, stall)| stall.is_refusal() && namespace.is_none_or(|n| *n == owner.namespace));
        self.dirty.extend(refused.map(|(owner, _)| owner.clone()));
    }

    pub fn retry_webhook_refusals(&mut self) {
        let refused = self.stalls.iter().filter(|(_, stall)| matches!(stall, Stall::WebhookDown { .. }));
        self.dirty.extend(refused.map(|(owner, _)| owner.clone()));
    }

    pub fn goals(&self) -> &BTreeSet<Owner> {
        &self.goals
    }

    pub fn add_goal(&mut self, workload: Owner) {
        self.goals.insert(workload);
    }

    pub fn forget_goals(&mut self) {
        self.goals.clear();
    }
}

impl World {
    /// Why a direct controller of pods is short of one, if it is.
    pub fn stall(&self, controller: &Owner) -> Option<&Stall> {
        self.controllers.stalls.get(controller)
    }

    /// The first stall among a workload and the controllers below it.
    pub fn stall_of_workload(&self, workload: &Owner) -> Option<&Stall> {
        self.cluster.workloads.family(workload).iter().find_map(|controller| self.stall(controller))
    }

    /// Creates or replaces a workload. A new `revision` starts a rollout; without one the template counts as unchanged.
    pub fn update_workload(&mut self, workload: impl Into<Arc<Workload>>) {
        let workload: Arc<Workload> = workload.into();
        let old = self.cluster.workloads.get(&workload.key).cloned();
        self.cluster.put(whatif_model::Object::Workload(workload.clone()));
        if let Some(old) = old.filter(|old| old.replicas() != workload.replicas()) {
            self.rescale_replica_sets(&workload, old.replicas());
        }
        self.controllers.goals.insert(self.cluster.workloads.top(&workload.key));
        self.controllers.touch(&workload.key);
    }

    /// As `kubectl scale` does.
    pub fn scale(&mut self, workload: &Owner, replicas: u32) {
        if let Some(old) = self.cluster.workloads.get(workload) {
            self.update_workload(Workload { replicas: Some(replicas), ..Workload::clone(old) });
        }
    }

    /// Makes a controller look at its pods, as its periodic resync does.
    pub fn resync(&mut self, controller: &Owner) {
        self.controllers.touch(controller);
    }

    pub(crate) fn notify_controllers(&mut self, pod: &Pod, change: &Change) {
        let Some(owner) = &pod.owner else { return };
        self.controllers.touch(owner);
        // Only a pod on its way out can leave a node without one.
        if owner.kind == WorkloadKind::DaemonSet && (*change == Change::Gone || !pod.is_active()) {
            let node = daemon_set::home_of(&self.cluster, pod);
            self.controllers.dirty_nodes.entry(owner.clone()).or_default().extend(node);
        }
    }

    /// Nothing happens to a pod when `minReadySeconds` have passed, so its controller needs a timer.
    pub(crate) fn wake_controller_when_available(&mut self, pod: PodId) {
        let controller = self.cluster.pods[pod].owner.as_ref().and_then(|owner| self.cluster.workloads.get(owner));
        if let Some(controller) = controller.filter(|controller| controller.min_ready > 0) {
            self.clock.set(controller.min_ready, Timer::Sync(controller.key.clone()));
        }
    }

    /// True if any controller was due.
    pub(crate) fn sync_controllers(&mut self) -> Result<bool, Halt> {
        let dirty = std::mem::take(&mut self.controllers.dirty);
        self.check_growth(&dirty)?;
        for key in &dirty {
            let Some(workload) = self.cluster.workloads.get(key).cloned() else {
                self.pay_owed_pods(key);
                continue;
            };
            if workload.deleting {
                continue;
            }
            // An earlier controller of this round may have made pods, or resized this one.
            self.check_growth([key])?;
            let result = match &workload.controller {
                ControllerSpec::Deployment { strategy, paused } => {
                    self.sync_deployment(&workload, *strategy, *paused);
                    Ok(())
                }
                ControllerSpec::ReplicaSet { .. } => self.sync_replica_set(&workload),
                ControllerSpec::StatefulSet(spec) => self.sync_stateful_set(&workload, spec),
                ControllerSpec::DaemonSet { strategy } => self.sync_daemon_set(&workload, *strategy),
                ControllerSpec::Job(spec) => self.sync_job(&workload, spec),
                ControllerSpec::CronJob(_) => Ok(()),
            };
            self.set_stall(key, result);
        }
        Ok(!dirty.is_empty())
    }

    fn set_stall(&mut self, controller: &Owner, result: Result<(), Stall>) {
        match result {
            Ok(()) => self.controllers.stalls.remove(controller),
            Err(stall) => self.controllers.stalls.insert(controller.clone(), stall),
        };
    }

    fn create_for(&mut self, controller: &Workload, pod: Pod, claims: &[ClaimTemplate]) -> Result<(), Stall> {
        if controller.assumed {
            self.note_assumed(&controller.key);
        }
        // We work out a quota's refusal ourselves, since the simulation may free some of it.
        let is_explained =
            |failure: &Sym| failure.contains("quota") && self.cluster.provenance.knows(Kind::ResourceQuota);
        if let Some(failure) = controller.failure.as_ref().filter(|failure| !is_explained(failure)) {
            crate::admission::admit_without_quota(&self.cluster, pod).map_err(Stall::Refused)?;
            return Err(Stall::FailsInCluster(failure.clone()));
        }
        self.create_pod(pod, claims).map(drop)
    }

    /// A name in the style of `generateName`, which is the same on every run.
    fn generate_name(&mut self, controller: &Owner) -> Key {
        const LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";
        loop {
            self.controllers.pods_named += 1;
            let mut rng = fastrand::Rng::with_seed(self.controllers.pods_named);
            let suffix: String =
                (0..5).map(|_| char::from(LETTERS[usize::from(rng.u8(..LETTERS.len() as u8))])).collect();
            let key = Key::new(controller.namespace.clone(), format!("{}-{suffix}", controller.name));
            if self.cluster.pods.id(&key).is_none() && self.start.pods.id(&key).is_none() {
                return key;
            }
        }
    }

    /// Ready for the controller's `minReadySeconds`.
    pub(crate) fn is_available(&self, controller: &Workload, member: PodEntry) -> bool {
        let since = || self.cluster.pods[member.pod].ready_changed;
        // A pod of the input may have turned Ready just before the dump, and nothing would wake us when its time is up.
        let is_settled = |since: Timestamp| {
            since <= self.cluster.provenance.now || since.saturating_add(controller.min_ready) <= self.now()
        };
        member.is_healthy() && (controller.min_ready == 0 || since().is_none_or(is_settled))
    }
}

fn active_pods(cluster: &Cluster, controller: &Owner) -> Vec<PodEntry> {
    cluster.pods.owned_by(controller).iter().copied().filter(|member| member.is_active()).collect()
}
