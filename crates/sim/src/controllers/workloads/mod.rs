//! The workload controllers. Each workload is synced only after a change to its own pods or spec.

mod daemon_set;
mod deployment;
mod job;
mod limits;
mod replica_set;
mod stateful_set;
mod unknown;

use std::collections::{BTreeMap, BTreeSet};

use limits::check_growth;
use rustc_hash::FxHashSet;
pub(crate) use unknown::note_assumed;
use whatif_model::{ControllerSpec, Key, Kind, NodeId, Owner, Pod, PodEntry, Sym, Timestamp, Workload, WorkloadKind};

use crate::kernel::{Controller, WatchEvent, World};
use crate::trace::{Change, Event};
use crate::{Halt, Stall};

#[derive(Clone, Debug, Default)]
pub struct Workloads {
    dirty: FxHashSet<Owner>,
    /// A DaemonSet looks only at the nodes where something happened, unless it has been changed.
    dirty_nodes: BTreeMap<Owner, BTreeSet<NodeId>>,
    job_pauses: BTreeMap<Owner, Timestamp>,
    /// Pods that a controller of an unknown kind has yet to make again.
    to_recreate: BTreeMap<Owner, Vec<Pod>>,
    pods_named: u64,
    steady: replica_set::Steady,
}

impl Controller for Workloads {
    /// The workload to sync.
    type Timer = Owner;

    fn observe(&mut self, world: &mut World, event: &WatchEvent) {
        let mut pass = Pass { state: self, world };
        match event {
            WatchEvent::Pod(event) => pass.observe_pod(event),
            WatchEvent::NodeAdded(node) => pass.offer_node_to_daemon_sets(*node),
            WatchEvent::Workload { old, new } => {
                if let Some(old) = old.as_ref().filter(|old| old.replicas() != new.replicas()) {
                    pass.rescale_replica_sets(new, old.replicas());
                }
                self.touch(&new.key);
            }
            WatchEvent::Object => pass.retry(|_, _| true),
            _ => {}
        }
    }

    fn on_timer(&mut self, _: &mut World, workload: Owner) {
        self.dirty.insert(workload);
    }

    fn reconcile(&mut self, world: &mut World) -> Result<bool, Halt> {
        Ok(!self.dirty.is_empty() && Pass { state: self, world }.sync_dirty()?)
    }

    fn rebase(&mut self) {
        self.steady = Default::default();
    }
}

impl Workloads {
    fn touch(&mut self, controller: &Owner) {
        if !self.dirty.contains(controller) {
            self.dirty.insert(controller.clone());
        }
    }
}

/// The state and the world together, for the methods that each kind's file adds.
struct Pass<'a> {
    state: &'a mut Workloads,
    world: &'a mut World,
}

impl Pass<'_> {
    fn observe_pod(&mut self, Event { id, pod, change, .. }: &Event) {
        // A ReplicaSet or a StatefulSet that has made a pod does not mind where that goes.
        let is_replica = pod.is_owned_by(&WorkloadKind::ReplicaSet) || pod.is_owned_by(&WorkloadKind::StatefulSet);
        if *change == Change::Scheduled && is_replica && *id >= self.world.start.pods.next_id() {
            return;
        }
        let is_steady = |owner: &&Owner| self.state.steady.is_satisfied(&self.world.cluster, owner);
        if let Some(owner) = pod.owner.as_ref().filter(|owner| !is_steady(owner)) {
            self.state.touch(owner);
            // Only a pod on its way out can leave a node without one.
            if owner.kind == WorkloadKind::DaemonSet && (*change == Change::Gone || !pod.is_active()) {
                let node = daemon_set::home_of(&self.world.cluster, pod);
                self.state.dirty_nodes.entry(owner.clone()).or_default().extend(node);
            }
        }
        match change {
            Change::Ready => {
                pod.owner.iter().for_each(|owner| self.wake_when_available(owner));
                // It may be a backend of a webhook that was refusing pods.
                self.retry(|_, stall| matches!(stall, Stall::WebhookDown { .. }));
            }
            Change::Leaving(why) if why.is_disruption() && !pod.is_finished() => self.count_job_disruption(pod),
            Change::Gone => self.remember_to_recreate(pod),
            _ => {}
        }
        if change.frees_room() {
            self.retry(|owner, _| owner.namespace == *pod.namespace());
        }
    }

    /// Syncs the controllers whose pods were refused.
    fn retry(&mut self, may_succeed: impl Fn(&Owner, &Stall) -> bool) {
        let stalled = self.world.status.stalls.refusals().filter(|(owner, stall)| may_succeed(owner, stall));
        self.state.dirty.extend(stalled.map(|(owner, _)| owner.clone()));
    }

    /// Nothing happens to a pod when `minReadySeconds` have passed, so its controller needs a timer.
    fn wake_when_available(&mut self, owner: &Owner) {
        let controller = self.world.cluster.workloads.get(owner);
        if let Some(controller) = controller.filter(|controller| controller.min_ready > 0) {
            self.world.set_timer::<Workloads>(controller.min_ready, controller.key.clone());
        }
    }

    /// True if any controller was due.
    fn sync_dirty(&mut self) -> Result<bool, Halt> {
        let mut dirty = Vec::from_iter(std::mem::take(&mut self.state.dirty));
        dirty.sort_unstable();
        check_growth(self.world, dirty.iter().filter_map(|key| self.world.cluster.workloads.get(key)))?;
        for key in &dirty {
            let Some(workload) = self.world.cluster.workloads.get(key).cloned() else {
                self.recreate_pods(key);
                continue;
            };
            if workload.deleting {
                continue;
            }
            // An earlier controller of this round may have made pods, or resized this one.
            check_growth(self.world, [&workload])?;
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
        // Room that this very sync freed is no reason to try it again.
        self.world.catch_up(self.state);
        self.world.status.stalls.set(controller, result.err());
    }

    fn create_for(&mut self, controller: &Workload, pod: Pod) -> Result<(), Stall> {
        if controller.assumed {
            note_assumed(self.world, &controller.key);
        }
        // We work out a quota's refusal ourselves, since the simulation may free some of it.
        let is_explained =
            |failure: &Sym| failure.contains("quota") && self.world.cluster.provenance.knows(Kind::ResourceQuota);
        if let Some(failure) = controller.failure.as_ref().filter(|failure| !is_explained(failure)) {
            crate::admission::admit_without_quota(&self.world.cluster, &self.world.evidence, pod)?;
            return Err(Stall::FailsInCluster(failure.clone()));
        }
        self.world.create_pod(pod).map(drop)
    }

    /// A name in the style of `generateName`, which is the same on every run.
    fn generate_name(&mut self, controller: &Owner) -> Key {
        const LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";
        loop {
            self.state.pods_named += 1;
            let mut rng = fastrand::Rng::with_seed(self.state.pods_named);
            let mut name = String::with_capacity(controller.name.len() + 6);
            name.extend([&controller.name, "-"]);
            name.extend((0..5).map(|_| char::from(LETTERS[usize::from(rng.u8(..LETTERS.len() as u8))])));
            let key = Key::new(controller.namespace.clone(), name);
            if self.world.cluster.pods.id(&key).is_none() && self.world.start.pods.id(&key).is_none() {
                return key;
            }
        }
    }

    /// Ready for the controller's `minReadySeconds`.
    fn is_available(&self, controller: &Workload, member: PodEntry) -> bool {
        let since = || self.world.cluster.pods[member.pod].ready_changed;
        // A pod of the input may have turned Ready just before the dump, and nothing would wake us when its time is up.
        let is_settled = |since: Timestamp| {
            since <= self.world.cluster.provenance.now || since.saturating_add(controller.min_ready) <= self.world.now()
        };
        member.is_healthy() && (controller.min_ready == 0 || since().is_none_or(is_settled))
    }
}
