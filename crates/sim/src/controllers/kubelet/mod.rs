//! The kubelets: they start and stop pods, or never manage to.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use whatif_model::{Key, Owner, Phase, Pod, PodId, Seconds, Sym, Warning, keys};

use crate::kernel::{Controller, WatchEvent, World};
use crate::platform::{Mismatch, Platforms};
use crate::storage::{self, Attach};
use crate::termination::{NotStopping, is_on_silent_node};
use crate::timing::{MAX_START, is_launching, stop_time};
use crate::trace::Change;

const REATTACH_TIME: Seconds = 10;

#[derive(Clone, Debug, Default)]
pub struct Kubelets {
    not_starting: BTreeMap<PodId, NotStarting>,
    /// Workloads, each with a revision whose pods never turn Ready.
    failing: Vec<(Owner, Option<Sym>)>,
    platforms: Arc<Platforms>,
}

#[derive(Clone, Debug)]
pub enum Timer {
    Ready(PodId),
    Stopped(PodId),
}

/// Why a placed pod does not become Ready.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotStarting {
    /// Pods of the same template are running, and none is Ready.
    TemplateFails,
    NodeDown,
    /// Its image has only ever run on another operating system.
    WrongOs {
        image: Sym,
        os: Sym,
    },
    /// A ReadWriteOnce volume is still attached to another node.
    VolumeHeld {
        claim: Key,
        by: Key,
        message: String,
    },
    /// The machine that serves one of its volumes is down.
    StorageDown {
        claim: Key,
        owner: Sym,
    },
}

/// The pods of the workload's present template will run, and never turn Ready.
pub fn never_ready(world: &mut World, workload: &Owner) {
    let revision = world.cluster.workloads.get(workload).and_then(|workload| workload.revision.clone());
    world.with(|kubelets: &mut Kubelets, _| kubelets.failing.push((workload.clone(), revision)));
}

pub(crate) fn not_starting(world: &World, pod: PodId) -> Option<&NotStarting> {
    world.controller::<Kubelets>()?.not_starting.get(&pod)
}

pub(crate) fn storage_fault(world: &World, pod: &Pod) -> Option<NotStarting> {
    let offline = &world.status.offline_claims;
    pod.claims().find_map(|claim| Some(NotStarting::StorageDown { owner: offline.get(&claim)?.clone(), claim }))
}

impl Controller for Kubelets {
    type Timer = Timer;

    /// Sets timers for the pods that the input caught starting or stopping.
    fn start(&mut self, world: &mut World) {
        let start = world.start.clone();
        self.platforms = Arc::new(Platforms::of(start.clone()));
        for (id, pod) in start.pods.unsettled().sorted_by_key(|(_, pod)| &pod.key) {
            let age = pod.scheduled.or(pod.created).map(|since| world.now().saturating_sub(since));
            match pod.deleted {
                Some(_) if world.not_stopping(pod).is_some() => {}
                Some(deadline) => {
                    // The "now" of a dump with few timestamps can be long before the deletion.
                    let left = deadline.saturating_sub(world.now()).min(pod.spec.grace());
                    world.set_timer::<Self>(left.max(1), Timer::Stopped(id));
                }
                None if is_launching(pod) && age.is_some_and(|age| age < MAX_START) => self.start_after(world, id, 0),
                None => {}
            }
        }
    }

    fn observe(&mut self, world: &mut World, event: &WatchEvent) {
        let WatchEvent::Pod(event) = event else { return };
        match event.change {
            Change::Scheduled => self.start_after(world, event.id, 0),
            Change::Leaving(_) => begin_stopping(world, event.id, &event.pod, event.grace),
            Change::Gone => drop(self.not_starting.remove(&event.id)),
            _ => {}
        }
        if event.change.frees_room() {
            self.retry_attachments(world, &event.pod);
        }
    }

    fn on_timer(&mut self, world: &mut World, timer: Timer) {
        match timer {
            Timer::Ready(pod) => self.finish_starting(world, pod),
            Timer::Stopped(pod) => finish_stopping(world, pod),
        }
    }
}

impl Kubelets {
    fn start_after(&mut self, world: &mut World, id: PodId, delay: Seconds) {
        let pod = world.cluster.pods[id].clone();
        let node = world.cluster.node_of(&pod).filter(|node| world.cluster.nodes.ready().contains(*node));
        let is_new = world.start.pods.get(id).is_none_or(|before| before.node.is_none());
        let mismatch =
            node.filter(|_| is_new).and_then(|node| self.platforms.mismatch(&pod, &world.cluster.nodes[node]));
        if let Some(Mismatch::Unknown(warning)) = &mismatch {
            world.warn([warning.clone()]);
        }
        let startup = match node.map(|node| storage::attach_wait(&world.cluster, &pod, node)) {
            None => Err(NotStarting::NodeDown),
            Some(_) if let Some(Mismatch::Os { image, os }) = mismatch => Err(NotStarting::WrongOs { image, os }),
            Some(_) if let Some(fault) = storage_fault(world, &pod) => Err(fault),
            Some(Attach::HeldBy { claim, pod: holder, message }) => {
                Err(NotStarting::VolumeHeld { claim, by: world.cluster.pods[holder].key.clone(), message })
            }
            Some(Attach::NotNeeded | Attach::Free) => self.startup_time(world, &pod).ok_or(NotStarting::TemplateFails),
        };
        let detached = pod.claims().filter_map(|claim| world.status.detaching.get(&claim).copied()).max();
        let delay = detached.map_or(delay, |at| delay.max(at + REATTACH_TIME - world.now()));
        self.not_starting.remove(&id);
        match startup {
            Ok(seconds) => _ = world.set_timer::<Self>(delay + seconds, Timer::Ready(id)),
            Err(NotStarting::TemplateFails) => {
                // A PodDisruptionBudget protects a Running pod, but not a Pending one.
                world.cluster.edit_pod(id, |pod| pod.phase = Phase::Running);
                self.not_starting.insert(id, NotStarting::TemplateFails);
            }
            Err(why) => drop(self.not_starting.insert(id, why)),
        }
    }

    /// Pods that waited for a volume of this pod try again.
    fn retry_attachments(&mut self, world: &mut World, released: &Pod) {
        let is_shared = |claim: &Key| released.claims().any(|own| own == *claim);
        let waits = |why: &NotStarting| matches!(why, NotStarting::VolumeHeld { claim, .. } if is_shared(claim));
        let waiting: Vec<PodId> = self.not_starting.iter().filter(|(_, why)| waits(why)).map(|(id, _)| *id).collect();
        waiting.into_iter().for_each(|id| self.start_after(world, id, REATTACH_TIME));
    }

    fn finish_starting(&mut self, world: &mut World, id: PodId) {
        let Some(pod) = world.cluster.pods.get(id).filter(|pod| pod.is_active()) else { return };
        if !world.cluster.node_of(pod).is_some_and(|node| world.cluster.nodes.ready().contains(node)) {
            self.not_starting.insert(id, NotStarting::NodeDown);
            return;
        }
        if let Some(fault) = storage_fault(world, pod) {
            self.not_starting.insert(id, fault);
            return;
        }
        let now = Some(world.now());
        world.change_pod(id, Change::Ready, |pod| {
            (pod.phase, pod.ready, pod.ready_changed, pod.started) = (Phase::Running, true, now, pod.started.or(now));
        });
    }

    fn is_failing(&self, world: &World, pod: &Pod) -> bool {
        let revision = pod.labels.value(keys::TEMPLATE_HASH).or(pod.labels.value(keys::REVISION_HASH));
        let mut failing = self.failing.iter().filter(|(_, failing)| failing.is_none() || failing.as_ref() == revision);
        failing.any(|(workload, _)| *workload == world.cluster.workloads.of_pod(pod))
    }

    /// `None` if the pod would never be Ready.
    fn startup_time(&self, world: &mut World, pod: &Pod) -> Option<Seconds> {
        if !self.failing.is_empty() && self.is_failing(world, pod) {
            return None;
        }
        let seconds = world.start_time(pod);
        if seconds.is_none() {
            let workload = world.cluster.workloads.of_pod(pod);
            world.warn([Warning::NeverReady { workload }]);
        }
        seconds
    }
}

fn begin_stopping(world: &mut World, id: PodId, pod: &Pod, grace: Seconds) {
    if world.cluster.node_of(pod).is_none() || pod.is_finished() {
        finish_stopping(world, id);
    } else {
        world.set_timer::<Kubelets>(stop_time(pod, grace), Timer::Stopped(id));
    }
}

fn finish_stopping(world: &mut World, id: PodId) {
    let Some(pod) = world.cluster.pods.get(id).cloned() else { return };
    match world.not_stopping(&pod) {
        None => world.remove_pod(id),
        Some(NotStopping::Finalizers(_)) if !pod.is_finished() && !is_on_silent_node(&world.cluster, &pod) => {
            world.change_pod(id, Change::Stopped, |pod| (pod.phase, pod.ready) = (Phase::Failed, false));
        }
        Some(_) => {}
    }
}
