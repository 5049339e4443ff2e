//! A provider's pool upgrade: boot new nodes, drain old ones and delete them, within the limits of its pace.

mod pace;

use std::collections::{BTreeMap, VecDeque};

pub use pace::{Pace, Provider};
use whatif_model::{Cluster, Node, NodeId, PodId, Seconds};

use crate::Halt;
use crate::autoscalers::{Hold, Rule, movable_pods};
use crate::drain::{DrainId, DrainOptions, DrainedPod, Ending, PodState};
use crate::hypothetical::NodeTemplate;
use crate::kernel::{Controller, WatchEvent, World};
use crate::replacement::{NodeResult, NodeUpgrade};
use crate::timing::job_end;

/// Each names a node by its position in the order of the upgrade.
#[derive(Clone, Debug)]
pub enum Step {
    Join(usize),
    Retire(usize, DrainId),
}

#[derive(Clone, Debug, Default)]
pub struct Upgrader {
    pace: Pace,
    ids: Vec<NodeId>,
    /// Taken when the node's successor is asked for.
    templates: Vec<Option<NodeTemplate>>,
    booting: BTreeMap<usize, NodeTemplate>,
    /// Those whose successor is yet to be asked for, the most urgent first. It may hold some that have been.
    wanted: VecDeque<usize>,
    nodes: Vec<NodeUpgrade>,
    draining: Vec<(usize, DrainId)>,
    due: VecDeque<Step>,
    /// Steps whose timers have not fired.
    waiting: usize,
    /// The last step may have made room for another node or drain.
    may_proceed: bool,
    finished: Option<Seconds>,
    /// The Jobs' pods whose annotations hold up the next drain until they end, and that drain's node.
    awaited: Option<(usize, Vec<PodId>)>,
    launched: usize,
    joined: usize,
    started: usize,
    retired: usize,
}

/// Starts to replace `nodes` in their order, each with a copy of itself, on the machine `to` if there is one.
pub fn start(world: &mut World, nodes: &[NodeId], pace: &Pace, to: Option<&NodeTemplate>) {
    let mut ids = nodes.to_vec();
    world.ties.reorder(&mut ids);
    world.progress().set(0, ids.len() as u64);
    pace.autoscaler.into_iter().for_each(|autoscaler| autoscaler.note_unread_kinds(world));
    let copies = ids.iter().map(|id| NodeTemplate::copy_of(&world.cluster, *id));
    let entry = |id: &NodeId| NodeUpgrade::not_begun(world.cluster.nodes.name(*id).clone());
    let new = Upgrader {
        pace: pace.clone(),
        templates: copies.map(|copy| Some(to.into_iter().fold(copy, NodeTemplate::on_machine))).collect(),
        wanted: (0..ids.len()).collect(),
        nodes: ids.iter().map(entry).collect(),
        ids,
        ..Upgrader::default()
    };
    world.with(|upgrader: &mut Upgrader, world| {
        *upgrader = new;
        upgrader.proceed(world);
    });
}

impl Controller for Upgrader {
    type Timer = Step;

    /// Only a question starts an upgrade.
    fn is_present(_: &Cluster) -> bool {
        false
    }

    fn observe(&mut self, _: &mut World, event: &WatchEvent) {
        if let (WatchEvent::Pod(event), Some((_, pods))) = (event, &mut self.awaited)
            && event.change.frees_room()
            && pods.contains(&event.id)
        {
            pods.retain(|pod| *pod != event.id);
            self.may_proceed = true;
        }
    }

    fn on_timer(&mut self, _: &mut World, step: Step) {
        self.waiting -= 1;
        self.due.push_back(step);
    }

    /// In two turns, so that DaemonSet pods get their room on a new node before any drain sends pods there.
    fn reconcile(&mut self, world: &mut World) -> Result<bool, Halt> {
        if std::mem::take(&mut self.may_proceed) {
            self.proceed(world);
            return Ok(true);
        }
        let ended: Vec<_> = self.draining.extract_if(.., |(_, drain)| world.drain(*drain).is_over()).collect();
        self.may_proceed = !ended.is_empty() || !self.due.is_empty();
        ended.into_iter().for_each(|(node, drain)| self.end_drain(world, node, drain));
        while let Some(step) = self.due.pop_front() {
            self.take(world, step);
        }
        Ok(self.may_proceed)
    }
}

impl Upgrader {
    /// In the order in which they are drained.
    pub fn nodes(&self) -> &[NodeUpgrade] {
        &self.nodes
    }

    /// When it had nothing left to do, in seconds since the start.
    pub fn finished(&self) -> Option<Seconds> {
        self.finished
    }

    fn proceed(&mut self, world: &mut World) {
        while self.launch(world) || self.start_drain(world) {}
        if self.draining.is_empty() && self.due.is_empty() && self.waiting == 0 {
            self.finished = Some(world.elapsed());
        }
    }

    fn plan(&mut self, world: &mut World, delay: Seconds, step: Step) {
        if delay > 0 {
            self.waiting += 1;
            world.set_timer::<Self>(delay, step);
        } else {
            self.due.push_back(step);
        }
    }

    fn launch(&mut self, world: &mut World) -> bool {
        if self.launched >= self.retired + self.pace.max_surge as usize {
            return false;
        }
        let Some(node) = self.wanted.pop_front() else { return false };
        if let Some(template) = self.templates[node].take() {
            self.booting.insert(node, template);
            self.launched += 1;
            self.plan(world, self.pace.boot_time, Step::Join(node));
        }
        true
    }

    fn start_drain(&mut self, world: &mut World) -> bool {
        let unavailable = self.pace.max_unavailable.max(u32::from(self.pace.max_surge == 0)) as usize;
        let is_busy = self.pace.max_drains.is_some_and(|most| self.started - self.retired >= most.max(1) as usize);
        if self.started >= self.ids.len().min(self.joined + unavailable) || is_busy {
            return false;
        }
        let (node, id) = (self.started, self.ids[self.started]);
        if self.waits_for_jobs(world, node) {
            return false;
        }
        if node == 0 && self.pace.cordons_all {
            self.ids.iter().for_each(|id| world.edit_node(*id, Node::cordon));
        }
        self.started += 1;
        self.nodes[node].started = world.elapsed();
        if let Some(rule) = self.pace.halt.clone() {
            self.nodes[node].holds = vec![rule.on_node()];
        } else if let Some(autoscaler) = self.pace.autoscaler.filter(|_| world.cluster.nodes.get(id).is_some()) {
            self.nodes[node].holds = autoscaler.annotations(world, id);
        } else if self.pace.needs_empty_nodes {
            let pods = movable_pods(&world.cluster, id).into_iter().map(|(_, pod)| pod);
            let returning = pods.filter(|pod| pod.owner.is_some() && pace::tolerates_every_taint(pod));
            self.nodes[node].holds = returning.map(|pod| Rule::ToleratesEveryTaint.on(pod)).collect();
        }
        // Given a deadline, the autoscaler drains around annotated pods, and only the node's own annotation stops it.
        let holds = &self.nodes[node].holds;
        let is_held = holds.iter().any(|hold| hold.pod.is_none() || !self.pace.forces);
        let drained = if is_held { &[] } else { &self.ids[node..=node] };
        let spared = holds.iter().filter_map(|hold| Some(hold.pod.as_ref()?.key.clone())).collect();
        let options = DrainOptions { timeout: self.pace.drain_timeout, spared, ..DrainOptions::default() };
        self.draining.push((node, world.start_drain(drained, options)));
        true
    }

    /// An autoscaler comes back for a node once the pods that asked not to be disrupted have finished.
    fn waits_for_jobs(&mut self, world: &mut World, node: usize) -> bool {
        let id = self.ids[node];
        let Some(autoscaler) = self.pace.autoscaler.filter(|_| world.cluster.nodes.get(id).is_some()) else {
            return false;
        };
        if self.awaited.as_ref().is_none_or(|(earlier, _)| *earlier != node) {
            let patience = self.pace.drain_timeout.filter(|_| self.pace.forces).unwrap_or(Seconds::MAX);
            let ends_in_time = |hold: &Hold| {
                let pod = hold.pod.as_ref()?;
                job_end(&world.start, pod, world.now()).filter(|end| end.at - world.now() <= patience)?;
                world.cluster.pods.id(&pod.key)
            };
            let pods: Vec<PodId> =
                autoscaler.annotations(world, id).iter().map(ends_in_time).collect::<Option<_>>().unwrap_or_default();
            pods.iter().for_each(|pod| world.publish(WatchEvent::Awaited(*pod)));
            self.awaited = Some((node, pods));
        }
        self.awaited.as_ref().is_some_and(|(_, pods)| !pods.is_empty())
    }

    fn end_drain(&mut self, world: &mut World, node: usize, id: DrainId) {
        let (drain, entry) = (world.drain(id), &mut self.nodes[node]);
        let is_blocked = |pod: &&DrainedPod| matches!(pod.state, PodState::Blocked(_));
        entry.blocked = drain.pods().filter(is_blocked).cloned().collect();
        let ending = drain.nodes.first().and_then(|node| node.ending).map(|(ending, _)| ending);
        entry.result = match ending {
            Some(Ending::Drained) if entry.holds.is_empty() => NodeResult::Upgraded,
            Some(Ending::Drained | Ending::TimedOut | Ending::Failed) if self.pace.forces => NodeResult::Forced,
            _ => NodeResult::Stuck,
        };
        // Where kubectl gives up at once, a provider tries until its timeout.
        let deadline = self
            .pace
            .drain_timeout
            .filter(|_| ending.is_some() && entry.result != NodeResult::Upgraded)
            .map(|t| entry.started + t);
        let remaining = deadline.map_or(0, |deadline| (deadline - world.elapsed()).max(0));
        self.plan(world, remaining + self.pace.pause, Step::Retire(node, id));
    }

    fn take(&mut self, world: &mut World, step: Step) {
        match step {
            Step::Join(node) => {
                self.joined += 1;
                match self.booting.remove(&node).filter(|_| !self.pace.in_place) {
                    Some(template) => {
                        let id = template.add_to(world);
                        self.nodes[node].successor = Some(world.cluster().nodes.name(id).clone());
                    }
                    None if world.start().nodes.cordoned().contains(self.ids[node]) => {}
                    None => world.edit_node(self.ids[node], Node::uncordon),
                }
            }
            Step::Retire(node, drain) => {
                self.retired += 1;
                self.wanted.push_front(node);
                self.nodes[node].ended = world.elapsed();
                world.progress().advance();
                if self.nodes[node].result == NodeResult::Forced {
                    world.force_drain(drain);
                }
                if self.nodes[node].result != NodeResult::Stuck && !self.pace.in_place {
                    world.remove_node(self.ids[node]);
                }
                world.forget_routine_evictions(drain);
                // With no surge, the successor of a node must be the one that is asked for next.
                while self.launch(world) {}
            }
        }
    }
}
