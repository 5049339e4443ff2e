//! One loop of cluster-autoscaler: it grows one group, or several similar ones, for the pods that fit nowhere.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;
use whatif_model::resource::{CPU, MEMORY};
use whatif_model::{Node, NodeId, Pod};

use super::estimate::Scratch;
use super::expander::{self, Candidate};
use super::groups::{Group, Groups};
use crate::World;
use crate::autoscalers::launcher::{Launch, Launcher, MAX_NODES, Plan};
use crate::growth::{NoNode, Obstacle, Price, Provisioner, Stated};
use crate::hypothetical::NodeTemplate;

const MOST_AT_ONCE: u32 = 1000;

pub(crate) struct ScaleUp<'a> {
    pub groups: &'a Groups,
    pub by: Provisioner,
    pub world: &'a World,
    pub launcher: &'a Launcher,
    /// The nodes that were not in the cluster as it was read.
    pub added: &'a [NodeId],
    pub seed: Option<u64>,
}

impl ScaleUp<'_> {
    pub fn decide(&self, pods: &[Arc<Pod>]) -> Plan {
        let cluster = &self.world.cluster;
        let at_all = |obstacle| Some(NoNode::at_all(self.by, obstacle));
        let unready = cluster.nodes.len() - cluster.nodes.ready().len();
        if unready > 3 && unready * 100 > cluster.nodes.len() * 45 {
            return Plan::refusing_all(pods.len(), self.by, Obstacle::TooManyUnready);
        }
        let below = super::ScaleDown::of_groups(self.groups).expendable_below;
        let mut plan = Plan { refusals: vec![None; pods.len()], ..Plan::default() };
        let mut scratch = Scratch { cluster: cluster.clone(), scheduler: &self.world.scheduler };
        let mut booting = self.launcher.booting.values().map(|it| scratch.add_node(&it.template)).collect_vec();
        let mut left = Vec::new();
        for (at, pod) in pods.iter().enumerate().sorted_by_key(|(_, pod)| Reverse(pod.priority())) {
            if pod.priority() < below {
                plan.refusals[at] = at_all(Obstacle::Expendable { below });
            } else if let Some(taker) = scratch.place(pod, booting.iter().copied()) {
                booting.rotate_left(taker + 1);
            } else {
                left.push(at);
            }
        }
        let waiting = left.iter().map(|at| pods[*at].clone()).collect_vec();
        let (mut obstacles, mut candidates) = (vec![Vec::new(); waiting.len()], Vec::new());
        for at in (0..self.groups.all.len()).filter(|_| !waiting.is_empty()) {
            candidates.extend(self.try_group(at, &scratch, &waiting, &mut obstacles));
        }
        let similar = candidates.iter().map(|it| (it.at, it.node, it.estimate.placed.clone())).collect_vec();
        let mut best = expander::best(self.groups, cluster, &waiting, candidates, self.seed.is_some());
        self.seed.into_iter().for_each(|seed| fastrand::Rng::with_seed(seed).shuffle(&mut best));
        let served = best.first().map(|best| &best.estimate.placed[..]).unwrap_or_default();
        for (position, (at, obstacles)) in left.iter().zip(obstacles).enumerate() {
            let obstacles: Vec<_> = if obstacles.is_empty() { vec![(None, Obstacle::NoPools)] } else { obstacles };
            let obstacles = obstacles.into_iter().dedup().collect();
            plan.refusals[*at] = (!served.contains(&position)).then(|| Arc::new(NoNode { by: self.by, obstacles }));
        }
        if let Some(best) = best.first() {
            let balances = self.groups.is_gke || self.groups.setting("balance-similar-node-groups") == Some("true");
            let is_peer = |(at, node, placed): &&(usize, &Node, Vec<usize>)| {
                *at == best.at
                    || (balances
                        && expander::are_similar(node, best.node)
                        && placed.iter().any(|it| served.contains(it)))
            };
            let peers = similar.iter().filter(is_peer).map(|(at, ..)| &self.groups.all[*at]).collect_vec();
            self.launch(&peers, best.estimate.nodes, &mut plan);
        }
        plan
    }

    /// What growing a group would achieve. Adds to each pod's obstacles why that would not place it.
    fn try_group<'g>(
        &'g self,
        at: usize,
        scratch: &Scratch<'_>,
        pods: &[Arc<Pod>],
        obstacles: &mut [Vec<(Option<whatif_model::Sym>, Obstacle)>],
    ) -> Option<Candidate<'g>> {
        let group = &self.groups.all[at];
        let mut refuse =
            |pod: usize, obstacle: &Obstacle| obstacles[pod].push((Some(group.name.clone()), obstacle.clone()));
        // In a group that spans zones, its template may be a node of any of them.
        let tried = self.open_templates(group).map(|it| (it, scratch.clone().estimate(it, pods, MOST_AT_ONCE)));
        let Some((template, wanted)) = tried.min_by_key(|(_, it)| Reverse(it.placed.len())) else {
            let why = if group.templates.is_empty() { Obstacle::ShapeUnknown } else { Obstacle::ZonesLost };
            (0..pods.len()).filter(|_| group.max != Some(0)).for_each(|pod| refuse(pod, &why));
            return None;
        };
        wanted.unsuited.iter().for_each(|(pod, why)| refuse(*pod, why));
        let (room, why) = self.room(group, template.node(), wanted.nodes);
        let estimate =
            if room < wanted.nodes { scratch.clone().estimate(template, pods, room) } else { Default::default() };
        wanted
            .placed
            .iter()
            .filter(|pod| room < wanted.nodes && !estimate.placed.contains(pod))
            .for_each(|pod| refuse(*pod, &why));
        let estimate = if room < wanted.nodes { estimate } else { wanted };
        (estimate.nodes > 0).then_some(Candidate { at, group, node: template.node(), estimate })
    }

    fn open_templates<'g>(&self, group: &'g Group) -> impl Iterator<Item = &'g NodeTemplate> {
        let lost = &self.world.status.growth.lost_zones;
        group.templates.iter().filter(|it| it.node().zone().is_none_or(|zone| !lost.contains(zone)))
    }

    /// The group's nodes, with those that boot and those of `more`.
    fn nodes<'n>(&'n self, group: &'n Group, more: &'n [Launch]) -> impl Iterator<Item = &'n Node> {
        let cluster = &self.world.cluster;
        let own = group.nodes(cluster, self.added).iter().map(|id| &*cluster.nodes[id]).collect_vec();
        let coming = self.launcher.booting.values().chain(more).map(|it| it.template.node());
        own.into_iter().chain(coming.filter(|node| group.would_own(node)))
    }

    /// How many nodes the group may add, and what stops the next.
    fn room(&self, group: &Group, node: &Node, wanted: u32) -> (u32, Obstacle) {
        let cluster = &self.world.cluster;
        let size = self.nodes(group, &[]).count() as u32;
        let all = cluster
            .nodes
            .iter()
            .map(|(_, it)| &**it)
            .chain(self.launcher.booting.values().map(|it| it.template.node()));
        let all = all.collect_vec();
        let total = |flag: &'static str, resource: &str, unit: i64| {
            let most: i64 = self.groups.setting(flag)?.rsplit(':').next()?.parse().ok().filter(|most| *most > 0)?;
            let amount = |node: &Node| if resource.is_empty() { 1 } else { node.size().amount(resource) };
            let left = most.saturating_mul(unit) - all.iter().map(|it| amount(it)).sum::<i64>();
            Some((u32::try_from(left.max(0) / amount(node).max(1)).unwrap_or(u32::MAX), Obstacle::ClusterLimit(flag)))
        };
        let idle = self.launcher.idle(cluster).filter(|(node, _)| group.would_own(node)).collect_vec();
        let supported = MAX_NODES.max(2 * self.world.start.nodes.len()).saturating_sub(all.len()) as u32;
        let bounds = [
            group.status.as_ref().filter(|it| it.is_backed_off).map(|_| (0, Obstacle::BackedOff)),
            group.status.as_ref().filter(|it| it.is_unhealthy).map(|_| (0, Obstacle::Unhealthy)),
            group.max.map(|max| (max.saturating_sub(size), Obstacle::MaxSize { max, needed: Some(size + wanted) })),
            total("max-nodes-total", "", 1),
            total("cores-total", CPU, 1000),
            total("memory-total", MEMORY, 1 << 30),
            // Its cloud picks the zone, so a group that spans several may need a few tries.
            idle.get(2 * (group.templates.len() - 1)).map(|(node, _)| (0, Obstacle::Misjudged(node.name.clone()))),
        ];
        let usual = (supported, Obstacle::ClusterLimit("the number of nodes that Kubernetes supports"));
        bounds.into_iter().flatten().chain([usual.clone()]).min_by_key(|(room, _)| *room).unwrap_or(usual)
    }

    /// Each node goes to the smallest of the groups, and within that to the zone that has fewest.
    fn launch(&self, peers: &[&Group], nodes: u32, plan: &mut Plan) {
        let zones = |group| {
            self.open_templates(group)
                .map(move |it| (self.nodes(group, &[]).filter(|node| node.zone() == it.node().zone()).count(), it))
        };
        let mut peers = peers
            .iter()
            .map(|group| (*group, self.nodes(group, &[]).count() as u32, zones(group).collect_vec()))
            .collect_vec();
        for _ in 0..nodes {
            let open = peers.iter_mut().filter(|(group, size, _)| group.max.is_none_or(|max| *size < max));
            let Some((group, size, zones)) = open.min_by_key(|(_, size, _)| *size) else { break };
            let Some((in_zone, template)) = zones.iter_mut().min_by_key(|(nodes, _)| *nodes) else { break };
            (*size, *in_zone) = (*size + 1, *in_zone + 1);
            let kind = template.node().instance_type().map(|kind| Stated::of(&self.world.cluster).instance_type(kind));
            let price = kind.and_then(|kind| Price::of(&kind, template.node().is_spot()));
            plan.launches.push(Launch { template: (*template).clone(), pool: group.name.clone(), price });
            plan.warnings.extend(group.doubt.clone());
        }
    }
}
