//! The provider's loop: boot new nodes, drain old ones and delete them, within the limits of its pace.

use std::collections::{BTreeMap, VecDeque};

use whatif_model::{Node, NodeId, Seconds};

use super::{NodeUpgrade, Pace, Verdict};
use crate::autoscalers::karpenter;
use crate::drain::{DrainId, DrainOptions, DrainedPod, Ending, PodState};
use crate::hypothetical::Blueprint;
use crate::{Halt, World};

/// Each names a node by its position in the order of the upgrade.
enum Step {
    Join(usize),
    Retire(usize, DrainId),
}

pub(super) struct Roll<'a> {
    world: &'a mut World,
    pace: &'a Pace,
    ids: &'a [NodeId],
    /// Taken when the node's successor is asked for.
    blueprints: Vec<Option<Blueprint>>,
    booting: BTreeMap<usize, Blueprint>,
    /// Those whose successor is yet to be asked for, the most urgent first. It may hold some that have been.
    wanted: VecDeque<usize>,
    nodes: Vec<NodeUpgrade>,
    draining: Vec<(usize, DrainId)>,
    agenda: BTreeMap<Seconds, Vec<Step>>,
    launched: usize,
    joined: usize,
    started: usize,
    retired: usize,
}

impl<'a> Roll<'a> {
    pub fn new(world: &'a mut World, ids: &'a [NodeId], pace: &'a Pace, to: Option<&Blueprint>) -> Self {
        let cluster = world.cluster();
        let copies = ids.iter().map(|id| Blueprint::copy_of(cluster, *id));
        Self {
            blueprints: copies.map(|copy| Some(to.into_iter().fold(copy, Blueprint::on_machine))).collect(),
            booting: BTreeMap::new(),
            wanted: (0..ids.len()).collect(),
            nodes: ids.iter().map(|id| NodeUpgrade::of(cluster.nodes.name(*id))).collect(),
            draining: Vec::new(),
            agenda: BTreeMap::new(),
            launched: 0,
            joined: 0,
            started: 0,
            retired: 0,
            world,
            pace,
            ids,
        }
    }

    pub fn run(mut self) -> Result<Vec<NodeUpgrade>, Halt> {
        self.world.progress().set(0, self.ids.len() as u64);
        loop {
            while self.launch() || self.start_drain() {}
            if self.draining.is_empty() && self.agenda.is_empty() {
                return Ok(self.nodes);
            }
            let next = self.agenda.keys().next().copied();
            let is_due = |world: &World| next.is_some_and(|at| world.elapsed() >= at);
            let draining = &self.draining;
            let is_over = |world: &World| draining.iter().any(|(_, id)| world.drain(*id).is_over());
            // The clock cuts a very long timer short.
            if !self.world.run_until(|world| is_due(world) || is_over(world))?
                && let Some(at) = next
            {
                self.world.wake_in(at - self.world.elapsed());
            }
            let world = &*self.world;
            let ended: Vec<_> = self.draining.extract_if(.., |(_, drain)| world.drain(*drain).is_over()).collect();
            ended.into_iter().for_each(|(node, drain)| self.end_drain(node, drain));
            while let Some(steps) = self.agenda.first_entry().filter(|entry| *entry.key() <= self.world.elapsed()) {
                steps.remove().into_iter().for_each(|step| self.take(step));
            }
            // DaemonSet pods get their room on a new node before any drain sends pods there.
            self.world.run_until(|_| true)?;
        }
    }

    fn plan(&mut self, delay: Seconds, step: Step) {
        self.world.wake_in(delay);
        self.agenda.entry(self.world.elapsed() + delay).or_default().push(step);
    }

    fn launch(&mut self) -> bool {
        if self.launched >= self.retired + self.pace.max_surge as usize {
            return false;
        }
        let Some(node) = self.wanted.pop_front() else { return false };
        if let Some(blueprint) = self.blueprints[node].take() {
            self.booting.insert(node, blueprint);
            self.launched += 1;
            self.plan(self.pace.boot_time, Step::Join(node));
        }
        true
    }

    fn start_drain(&mut self) -> bool {
        let unavailable = self.pace.max_unavailable.max(u32::from(self.pace.max_surge == 0)) as usize;
        let is_busy = self.pace.most_drains.is_some_and(|most| self.started - self.retired >= most.max(1) as usize);
        if self.started >= self.ids.len().min(self.joined + unavailable) || is_busy {
            return false;
        }
        let (node, id) = (self.started, self.ids[self.started]);
        if node == 0 && self.pace.cordons_all {
            self.ids.iter().for_each(|id| self.world.edit_node(*id, Node::cordon));
        }
        self.started += 1;
        self.nodes[node].started = self.world.elapsed();
        if self.pace.heeds_do_not_disrupt {
            self.nodes[node].holds = karpenter::annotations(self.world, id);
        }
        // Given a deadline, Karpenter drains around annotated pods, and only the node's own annotation stops it.
        let holds = &self.nodes[node].holds;
        let is_held = holds.iter().any(|hold| hold.pod.is_none() || !self.pace.forces);
        let drained = if is_held { &[] } else { &self.ids[node..=node] };
        let spared = holds.iter().filter_map(|hold| Some(hold.pod.as_ref()?.key.clone())).collect();
        let options = DrainOptions { timeout: self.pace.drain_timeout, spared, ..DrainOptions::default() };
        self.draining.push((node, self.world.start_drain(drained, options)));
        true
    }

    fn end_drain(&mut self, node: usize, id: DrainId) {
        let (drain, entry) = (self.world.drain(id), &mut self.nodes[node]);
        let is_blocked = |pod: &&DrainedPod| matches!(pod.state, PodState::Blocked(_));
        entry.blocked = drain.pods().filter(is_blocked).cloned().collect();
        let ending = drain.nodes.first().and_then(|node| node.ending).map(|(ending, _)| ending);
        entry.result = match ending {
            Some(Ending::Drained) if entry.holds.is_empty() => Verdict::Upgraded,
            Some(Ending::Drained | Ending::TimedOut | Ending::Failed) if self.pace.forces => Verdict::Forced,
            _ => Verdict::Stuck,
        };
        // Where kubectl gives up at once, a provider tries until its timeout.
        let deadline = self
            .pace
            .drain_timeout
            .filter(|_| ending.is_some() && entry.result != Verdict::Upgraded)
            .map(|t| entry.started + t);
        let patience = deadline.map_or(0, |deadline| (deadline - self.world.elapsed()).max(0));
        self.plan(patience + self.pace.pause, Step::Retire(node, id));
    }

    fn take(&mut self, step: Step) {
        match step {
            Step::Join(node) => {
                self.joined += 1;
                match self.booting.remove(&node).filter(|_| !self.pace.in_place) {
                    Some(blueprint) => {
                        let id = blueprint.add_to(self.world);
                        self.nodes[node].successor = Some(self.world.cluster().nodes.name(id).clone());
                    }
                    None if self.world.start().nodes.cordoned().contains(self.ids[node]) => {}
                    None => self.world.edit_node(self.ids[node], Node::uncordon),
                }
            }
            Step::Retire(node, drain) => {
                self.retired += 1;
                self.wanted.push_front(node);
                self.nodes[node].ended = self.world.elapsed();
                self.world.progress().advance();
                if self.nodes[node].result == Verdict::Forced {
                    self.world.force_drain(drain);
                }
                if self.nodes[node].result != Verdict::Stuck && !self.pace.in_place {
                    self.world.remove_node(self.ids[node]);
                }
                // With no surge, the successor of a node must be the one that is asked for next.
                while self.launch() {}
            }
        }
    }
}
