//! The kubelets: they start and stop pods, or never manage to.

use std::collections::BTreeMap;

use whatif_model::{ForkMap, Key, NodeCondition, Owner, Phase, Pod, PodId, Seconds, Sym, Timestamp, Warning, keys};

use super::timing::{MAX_START, is_launching, observed_time, stop_time, template_fails, time_by_probes};
use super::{Timer, World};
use crate::storage::{self, Attach};
use crate::templates;
use crate::trace::Change;

const REATTACH_TIME: Seconds = 10;
/// A pod this far past its grace period is held by something other than its processes.
const OVERDUE: Seconds = 60;
/// Finalizers that built-in controllers remove promptly.
const HARMLESS_FINALIZERS: [&str; 3] = ["batch.kubernetes.io/job-tracking", "foregroundDeletion", "orphan"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Kubelets {
    /// By controller and revision.
    startups: ForkMap<(Owner, Option<Sym>), Option<Seconds>>,
    not_starting: BTreeMap<PodId, NotStarting>,
    /// Workloads, each with a revision whose pods never turn Ready.
    failing: Vec<(Owner, Option<Sym>)>,
    /// Claims whose volumes a dead node keeps, and until when.
    pub detaching: ForkMap<Key, Timestamp>,
    /// Claims whose data is on a storage owner that is down.
    pub offline: ForkMap<Key, Sym>,
}

/// Why a placed pod does not become Ready.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotStarting {
    /// Pods of the same template are running, and none is Ready.
    TemplateFails,
    NodeDown,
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

/// Why a deleted pod does not go away.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotStopping {
    Finalizers(Vec<Sym>),
    /// No kubelet is there to confirm that it has stopped.
    NodeDown,
    /// It was already this long past its grace period.
    Overdue(Seconds),
}

impl Kubelets {
    pub fn forget(&mut self, pod: PodId) {
        self.not_starting.remove(&pod);
    }

    pub fn storage_fault(&self, pod: &Pod) -> Option<NotStarting> {
        pod.claims()
            .find_map(|claim| Some(NotStarting::StorageDown { owner: self.offline.get(&claim)?.clone(), claim }))
    }
}

impl World {
    pub fn not_starting(&self, pod: PodId) -> Option<&NotStarting> {
        self.kubelets.not_starting.get(&pod)
    }

    /// For a terminating pod, what keeps it from ever going.
    pub fn not_stopping(&self, pod: &Pod) -> Option<NotStopping> {
        let holding = pod.finalizers.iter().filter(|name| !HARMLESS_FINALIZERS.contains(&name.as_str()));
        let holding: Vec<Sym> = holding.cloned().collect();
        let was_deleted =
            self.start.pods.named(&pod.key).and_then(|earlier| earlier.deleted).filter(|at| pod.deleted == Some(*at));
        let overdue = was_deleted.map_or(0, |deadline| self.cluster.provenance.now.saturating_sub(deadline));
        if !holding.is_empty() {
            Some(NotStopping::Finalizers(holding))
        } else if !pod.is_finished() && self.is_on_silent_node(pod) {
            Some(NotStopping::NodeDown)
        } else {
            (overdue > OVERDUE).then_some(NotStopping::Overdue(overdue))
        }
    }

    /// Sets timers for the pods that the input caught starting or stopping.
    pub(super) fn adopt_moving_pods(&mut self) {
        let start = self.start.clone();
        for (id, pod) in start.pods.unsettled() {
            let age = pod.scheduled.or(pod.created).map(|since| self.now().saturating_sub(since));
            match pod.deleted {
                Some(_) if self.not_stopping(pod).is_some() => {}
                Some(deadline) => {
                    // The "now" of a dump with few timestamps can be long before the deletion.
                    let left = deadline.saturating_sub(self.now()).min(pod.spec.grace());
                    self.clock.set(left.max(1), Timer::Stopped(id));
                }
                None if is_launching(pod) && age.is_some_and(|age| age < MAX_START) => self.begin_starting(id),
                None => {}
            }
        }
    }

    pub(super) fn begin_starting(&mut self, id: PodId) {
        self.start_after(id, 0);
    }

    fn start_after(&mut self, id: PodId, delay: Seconds) {
        let pod = self.cluster.pods[id].clone();
        let node = self.cluster.node_of(&pod).filter(|node| self.cluster.nodes[*node].is_ready());
        let startup = match node.map(|node| storage::attach_wait(&self.cluster, &pod, node)) {
            None => Err(NotStarting::NodeDown),
            Some(_) if let Some(fault) = self.kubelets.storage_fault(&pod) => Err(fault),
            Some(Attach::HeldBy { claim, pod: holder, message }) => {
                Err(NotStarting::VolumeHeld { claim, by: self.cluster.pods[holder].key.clone(), message })
            }
            Some(Attach::NotNeeded | Attach::Free) => self.startup_time(&pod).ok_or(NotStarting::TemplateFails),
        };
        let detached = pod.claims().filter_map(|claim| self.kubelets.detaching.get(&claim).copied()).max();
        let delay = detached.map_or(delay, |at| delay.max(at + REATTACH_TIME - self.now()));
        self.kubelets.forget(id);
        match startup {
            Ok(seconds) => self.clock.set(delay + seconds, Timer::Ready(id)),
            Err(NotStarting::TemplateFails) => {
                // It runs, so a budget guards it where it would let a Pending pod go.
                self.cluster.edit_pod(id, |pod| pod.phase = Phase::Running);
                self.kubelets.not_starting.insert(id, NotStarting::TemplateFails);
            }
            Err(why) => drop(self.kubelets.not_starting.insert(id, why)),
        }
    }

    /// Pods that waited for a volume of this pod try again.
    pub(super) fn retry_attachments(&mut self, released: &Pod) {
        let is_shared = |claim: &Key| released.claims().any(|own| own == *claim);
        let waits = |why: &NotStarting| matches!(why, NotStarting::VolumeHeld { claim, .. } if is_shared(claim));
        let waiting: Vec<PodId> =
            self.kubelets.not_starting.iter().filter(|(_, why)| waits(why)).map(|(id, _)| *id).collect();
        waiting.into_iter().for_each(|id| self.start_after(id, REATTACH_TIME));
    }

    pub(super) fn finish_starting(&mut self, id: PodId) {
        let Some(pod) = self.cluster.pods.get(id).filter(|pod| pod.is_active()) else { return };
        if !self.cluster.node_of(pod).is_some_and(|node| self.cluster.nodes[node].is_ready()) {
            self.kubelets.not_starting.insert(id, NotStarting::NodeDown);
            return;
        }
        if let Some(fault) = self.kubelets.storage_fault(pod) {
            self.kubelets.not_starting.insert(id, fault);
            return;
        }
        let now = Some(self.now());
        self.change_pod(id, Change::Ready, |pod| {
            (pod.phase, pod.ready, pod.ready_changed, pod.started) = (Phase::Running, true, now, pod.started.or(now));
        });
        self.wake_controller_when_available(id);
        // It may be a backend of a webhook that was refusing pods.
        self.controllers.retry_webhook_refusals();
    }

    pub(super) fn begin_stopping(&mut self, id: PodId, grace: Seconds) {
        let pod = self.cluster.pods[id].clone();
        if self.cluster.node_of(&pod).is_none() || pod.is_finished() {
            self.finish_stopping(id);
        } else {
            self.clock.set(stop_time(&pod, grace), Timer::Stopped(id));
        }
    }

    pub(super) fn finish_stopping(&mut self, id: PodId) {
        let Some(pod) = self.cluster.pods.get(id).cloned() else { return };
        match self.not_stopping(&pod) {
            None => self.remove_pod(id),
            Some(NotStopping::Finalizers(_)) if !pod.is_finished() && !self.is_on_silent_node(&pod) => {
                self.change_pod(id, Change::Stopped, |pod| (pod.phase, pod.ready) = (Phase::Failed, false));
                self.room_was_freed(&pod);
            }
            Some(_) => {}
        }
    }

    fn is_on_silent_node(&self, pod: &Pod) -> bool {
        self.cluster.node_of(pod).is_some_and(|node| self.cluster.nodes[node].condition == NodeCondition::Unknown)
    }

    /// The pods of the workload's present template will run, and never turn Ready.
    pub fn never_ready(&mut self, workload: &Owner) {
        let revision = self.cluster.workloads.get(workload).and_then(|workload| workload.revision.clone());
        self.kubelets.failing.push((workload.clone(), revision));
    }

    /// Whether the pods of the workload's template ran at the start, and none was Ready.
    pub(crate) fn crashes_at_start(&self, workload: &Owner) -> bool {
        let Some(live) = self.start.workloads.get(workload) else { return false };
        let maker = crate::controllers::current_replica_set(&self.start, live).unwrap_or_else(|| live.clone());
        let mut pods = self.start.pods.resolve(self.start.pods.owned_by(&maker.key));
        pods.find(|(_, pod)| templates::is_current(&maker, pod))
            .is_some_and(|(_, pod)| template_fails(&self.start, &maker.key, pod))
    }

    fn is_failing(&self, pod: &Pod) -> bool {
        let revision = pod.labels.value(keys::TEMPLATE_HASH).or(pod.labels.value(keys::REVISION_HASH));
        let mut failing =
            self.kubelets.failing.iter().filter(|(_, failing)| failing.is_none() || failing.as_ref() == revision);
        failing.any(|(workload, _)| *workload == self.cluster.workloads.of_pod(pod))
    }

    /// `None` if the pod would never be Ready.
    fn startup_time(&mut self, pod: &Pod) -> Option<Seconds> {
        if !self.kubelets.failing.is_empty() && self.is_failing(pod) {
            return None;
        }
        let Some(owner) = &pod.owner else { return Some(time_by_probes(pod)) };
        let template = (owner.clone(), pod.labels.value(keys::REVISION_HASH).cloned());
        let start = &self.start;
        let seconds = *self.kubelets.startups.entry(template).or_insert_with(|| {
            (!template_fails(start, owner, pod))
                .then(|| observed_time(start, pod).unwrap_or_else(|| time_by_probes(pod)))
        });
        if seconds.is_none() {
            self.warn([Warning::NeverReady { workload: self.cluster.workloads.of_pod(pod) }]);
        }
        seconds
    }
}
