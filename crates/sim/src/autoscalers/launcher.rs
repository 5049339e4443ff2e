//! What every autoscaler does alike: wait for a batch of Pending pods, ask for nodes, and see them join.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use whatif_load::vendors::Program;
use whatif_model::Key;
use whatif_model::Workload;
use whatif_model::{Cluster, Container, Labels, Node, NodeId, Owner, PodId, Seconds, Sym, Warning, WorkloadKind};

use crate::growth::{NewNode, NoNode, Obstacle, Price, Provisioner};
use crate::hypothetical::NodeTemplate;
use crate::kernel::{Controller, WatchEvent, World};
use crate::trace::Change;

/// A node comes within this time, or its autoscaler gives it up.
const PATIENCE: Seconds = 15 * 60;

/// Kubernetes supports no more.
pub(crate) const MAX_NODES: usize = 5000;

/// A node that has been asked for.
#[derive(Clone, Debug)]
pub struct Launch {
    pub template: NodeTemplate,
    pub pool: Sym,
    pub price: Option<Price>,
}

/// What an autoscaler decides for a batch of pods.
#[derive(Default)]
pub(crate) struct Plan {
    pub launches: Vec<Launch>,
    /// For each pod, why no node is on its way.
    pub refusals: Vec<Option<Arc<NoNode>>>,
    pub warnings: Vec<Warning>,
}

impl Plan {
    pub fn refusing_all(pods: usize, by: Provisioner, obstacle: Obstacle) -> Self {
        Self { refusals: vec![Some(NoNode::at_all(by, obstacle)); pods], ..Self::default() }
    }
}

#[derive(Clone, Debug)]
pub enum Tick {
    Scan,
    Join(usize),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Launcher {
    news_seen: u64,
    is_scan_set: bool,
    is_scan_due: bool,
    /// The autoscaler's own pods are down, so it looks again when a pod turns Ready.
    is_down: bool,
    /// By the number that [`Self::launch`] gave each.
    pub booting: BTreeMap<usize, Launch>,
    pub joined: BTreeMap<usize, (NodeId, Launch)>,
    /// Those of them that no batch has yet found with a pod.
    unused: BTreeSet<usize>,
}

impl Launcher {
    pub fn observe(&mut self, event: &WatchEvent) {
        if self.is_down && matches!(event, WatchEvent::Pod(event) if event.change == Change::Ready) {
            self.news_seen = u64::MAX;
        }
    }

    pub fn on_timer(&mut self, world: &mut World, tick: Tick, by: Provisioner) {
        match tick {
            Tick::Scan => (self.is_scan_set, self.is_scan_due) = (false, true),
            Tick::Join(number) => {
                let Some(launch) = self.booting.remove(&number) else { return };
                let id = launch.template.add_to(world);
                let (node, ready_at) = (world.cluster.nodes[id].clone(), world.elapsed());
                let new = NewNode { node, pool: launch.pool.clone(), by, ready_at, price: launch.price };
                world.status.growth.new_nodes.push(new);
                self.joined.insert(number, (id, launch));
                self.unused.insert(number);
            }
        }
    }

    /// The pods to find nodes for, `delay` after the scheduler has turned one away.
    pub fn batch<C: Controller<Timer: From<Tick>>>(
        &mut self,
        world: &mut World,
        delay: Seconds,
        by: Provisioner,
    ) -> Option<Vec<PodId>> {
        let news = world.status.growth.news;
        let is_news = std::mem::replace(&mut self.news_seen, news) != news;
        let is_due = std::mem::take(&mut self.is_scan_due);
        let pods = (is_news || is_due).then(|| waiting(world, by)).filter(|pods| !pods.is_empty())?;
        if is_due {
            let cluster = &world.cluster;
            let is_unused =
                |id| cluster.pods.resolve(cluster.pods.on_node(id)).all(|(_, it)| it.is_daemon() || it.is_static());
            self.unused.retain(|number| is_unused(self.joined[number].0));
        } else {
            self.scan_in::<C>(world, delay);
        }
        is_due.then_some(pods)
    }

    /// A launch may leave room under a limit or a zone free, so the pods that got no node are then tried again.
    pub fn carry_out<C: Controller<Timer: From<Tick>>>(
        &mut self,
        world: &mut World,
        plan: Plan,
        pods: &[PodId],
        by: Provisioner,
        retry: Seconds,
        boot_time: Seconds,
    ) {
        world.warn(plan.warnings);
        if !plan.launches.is_empty() && plan.refusals.iter().any(Option::is_some) {
            self.scan_in::<C>(world, retry);
        }
        pods.iter().zip(plan.refusals).for_each(|(id, why)| decide(world, *id, by, why));
        plan.launches.into_iter().for_each(|launch| _ = self.launch::<C>(world, launch, boot_time));
    }

    fn scan_in<C: Controller<Timer: From<Tick>>>(&mut self, world: &mut World, delay: Seconds) {
        if !std::mem::replace(&mut self.is_scan_set, true) {
            world.set_timer::<C>(delay, Tick::Scan.into());
        }
    }

    pub fn launch<C: Controller<Timer: From<Tick>>>(
        &mut self,
        world: &mut World,
        launch: Launch,
        boot_time: Seconds,
    ) -> usize {
        let number = self.booting.len() + self.joined.len();
        self.booting.insert(number, launch);
        world.set_timer::<C>(boot_time, Tick::Join(number).into());
        number
    }

    /// As of the last batch, the nodes that have joined and got no pod.
    pub fn idle<'a>(&'a self, cluster: &'a Cluster) -> impl Iterator<Item = (&'a Arc<Node>, &'a Launch)> {
        let nodes = self.unused.iter().map(|number| &self.joined[number]);
        nodes.filter_map(|(id, launch)| Some((cluster.nodes.get(*id).filter(|it| !it.unschedulable)?, launch)))
    }

    /// What keeps it from acting at all: its own workload, if that has no Ready pod.
    pub fn outage(&mut self, world: &World, installed: Option<&Installed>) -> Option<Obstacle> {
        let has_ready_pod = |it: &Installed| {
            world.cluster.pods_of(&it.workload).iter().any(|pod| world.cluster.pods[*pod].is_healthy())
        };
        let down = installed.filter(|it| it.has_pods && !has_ready_pod(it));
        self.is_down = down.is_some();
        down.map(|it| Obstacle::ProgramDown(it.workload.clone()))
    }
}

/// A pod of the input that has waited for longer than any node takes is evidence that none comes for it.
fn is_overdue(world: &World, id: PodId) -> bool {
    let since = world.start.pods.get(id).and_then(|pod| pod.created);
    since.is_some_and(|since| world.start.provenance.now.saturating_sub(since) > PATIENCE)
}

fn waiting(world: &World, by: Provisioner) -> Vec<PodId> {
    let growth = &world.status.growth;
    let is_ours = |id: &PodId| growth.served.get(id).is_none_or(|server| *server == by);
    let is_open = |id: &PodId| !is_overdue(world, *id) || growth.asked_about.contains(id);
    let pods = growth.unschedulable.iter().copied().filter(is_ours).filter(is_open);
    let pods = pods.map(|id| (id, &world.cluster.pods[id])).filter(|(_, pod)| !pod.is_daemon());
    let named = pods.map(|(id, pod)| (pod.namespace(), pod.key.name.as_str(), id));
    named.sorted_unstable().map(|(.., id)| id).collect()
}

/// Records that a node is on its way for a pod, or why none is.
pub(crate) fn decide(world: &mut World, id: PodId, by: Provisioner, no_node: Option<Arc<NoNode>>) {
    let pod = world.cluster.pods[id].clone();
    let growth = &mut world.status.growth;
    if let Some(why) = no_node {
        growth.served.remove(&id);
        growth.no_node.entry(pod.key.clone()).or_default().insert(by, why);
        return;
    }
    if let Some(whys) = growth.no_node.get_mut(&pod.key) {
        whys.remove(&by);
    }
    if growth.served.insert(id, by).is_none() {
        let stalled = match is_overdue(world, id) {
            true => Some(pod.key.clone()),
            false => pod.owner.as_ref().and_then(|owner| overdue_pods(world).get(owner).cloned()),
        };
        world.warn(stalled.map(|pod| Warning::NoNodeCame { pod, autoscaler: by.name() }));
    }
}

/// The first of each controller's.
fn overdue_pods(world: &mut World) -> &BTreeMap<Owner, Key> {
    let known = world.status.growth.overdue.take().unwrap_or_else(|| {
        let pods =
            world.start.pods.unplaced().filter(|(id, it)| it.is_active() && !it.is_gated() && is_overdue(world, *id));
        let last_first = pods.map(|(_, pod)| pod).sorted_by(|a, b| b.key.cmp(&a.key));
        last_first.filter_map(|pod| Some((pod.owner.clone()?, pod.key.clone()))).collect()
    });
    world.status.growth.overdue.insert(known)
}

/// An autoscaler that runs in the cluster.
#[derive(Clone, Debug)]
pub(crate) struct Installed {
    pub workload: Owner,
    pub settings: Labels,
    pub image: Sym,
    /// The input shows pods of it, or that it is scaled to none.
    has_pods: bool,
}

pub(crate) fn installed(cluster: &Cluster, program: &Program) -> Option<Installed> {
    fn container<'a>(workload: &'a Workload, program: &Program) -> Option<&'a Container> {
        let all = &workload.template.spec.containers;
        let named = all.iter().find(|it| program.runs_in(&it.name, &it.image));
        named.or_else(|| all.first().filter(|_| program.runs_in(&workload.key.name, "")))
    }
    let runs_it = |it: &Workload| it.key.kind == WorkloadKind::Deployment && container(it, program).is_some();
    let found = cluster.workloads.passing(program.image, runs_it);
    let workload = found.into_iter().min_by_key(|it| (it.replicas() == 0, &it.key))?;
    let container = container(workload, program)?;
    Some(Installed {
        workload: workload.key.clone(),
        settings: container.settings.clone(),
        image: container.image.clone(),
        has_pods: workload.replicas() == 0 || !cluster.pods_of(&workload.key).is_empty(),
    })
}

/// The median of the plausible times.
pub(crate) fn usual_time(times: impl Iterator<Item = Seconds>) -> Option<Seconds> {
    let times = times.filter(|seconds| (1..=PATIENCE).contains(seconds)).sorted().collect_vec();
    times.get(times.len() / 2).copied()
}

/// A Node object is only created once its machine has booted, which takes about `unseen`.
pub(crate) fn boot_time_of<'a>(nodes: impl Iterator<Item = &'a Node>, unseen: Seconds) -> Seconds {
    const UNTIL_READY: Seconds = 30;
    unseen + usual_time(nodes.filter_map(|node| node.ready_changed?.checked_sub(node.created?))).unwrap_or(UNTIL_READY)
}

/// Worked out from a world's start when first needed, and shared with its forks until one of them is rebased.
pub(crate) struct Lazy<T>(Arc<OnceLock<Arc<T>>>);

impl<T> Lazy<T> {
    pub fn get(&self, make: impl FnOnce() -> T) -> Arc<T> {
        self.0.get_or_init(|| Arc::new(make())).clone()
    }
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// Whether it has been filled is no part of a world's state.
impl<T> std::fmt::Debug for Lazy<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Lazy")
    }
}
