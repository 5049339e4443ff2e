//! EKS on Fargate: each pod that a profile selects gets a node of its own, which goes with it.

use std::collections::BTreeMap;

use whatif_model::resource::{self, CPU, MEMORY, PODS};
use whatif_model::{Cluster, Counting, Node, NodeId, Pod, PodId, Resources, Seconds, Sym};

use crate::autoscalers::karpenter::{required_terms, volumes};
use crate::autoscalers::launcher;
use crate::growth::{NewNode, NoNode, Obstacle, Provisioner, Stated};
use crate::hypothetical::NodeTemplate;
use crate::kernel::{Controller, WatchEvent, World};
use crate::trace::Change;

const BY: Provisioner = Provisioner::Fargate;
const SCHEDULER: &str = "fargate-scheduler";
const PROFILE: &str = "eks.amazonaws.com/fargate-profile";
const LAUNCH_TIME: Seconds = 20;
/// The largest task, less what Fargate adds to each pod's memory.
const LARGEST: [(&str, i64); 3] =
    [(CPU, 16_000), (MEMORY, (120 << 30) - (256 << 20)), (resource::EPHEMERAL_STORAGE, 175 << 30)];

#[derive(Clone, Debug, Default)]
pub struct Fargate {
    boot_time: Seconds,
    /// For each namespace that has been looked at, the profile of all its pods.
    namespaces: BTreeMap<Sym, Option<Sym>>,
}

fn is_own(node: &Node) -> bool {
    node.labels.value("eks.amazonaws.com/compute-type").is_some_and(|it| it == "fargate")
}

fn own_nodes(cluster: &Cluster) -> impl Iterator<Item = NodeId> {
    cluster.nodes.sorted(cluster.nodes.virtual_nodes()).filter(|id| is_own(&cluster.nodes[*id]))
}

fn profile_of(pod: &Pod) -> Option<Sym> {
    pod.labels.value(PROFILE).cloned().or_else(|| (pod.spec.scheduler_name() == SCHEDULER).then(|| "fargate".into()))
}

/// The pod as EKS would label it, if Fargate and not kube-scheduler would place it.
pub(crate) fn claimed(cluster: &Cluster, pod: &Pod) -> Option<Pod> {
    let profile = Fargate::is_present(cluster).then(|| Fargate::default().profile(cluster, pod))??;
    Some(Pod { labels: pod.labels.with(PROFILE, profile), ..pod.clone() })
}

impl Fargate {
    /// Profiles are not in the cluster. They show in the pods of the same workload, or of a whole namespace.
    fn profile(&mut self, start: &Cluster, pod: &Pod) -> Option<Sym> {
        let siblings = start.pods_of(&start.workloads.of_pod(pod));
        let of_namespace = || {
            let all = start
                .pods
                .matching(pod.namespace(), &Default::default())
                .map(|it| &start.pods[it.pod])
                .collect::<Vec<_>>();
            all.iter().filter(|it| !it.is_daemon()).map(|it| profile_of(it)).min().flatten()
        };
        let inferred = match siblings.is_empty() {
            true => self.namespaces.entry(pod.namespace().clone()).or_insert_with(of_namespace).clone(),
            false => siblings.iter().filter_map(|id| profile_of(&start.pods[*id])).min(),
        };
        profile_of(pod).or(inferred).filter(|_| !pod.is_daemon())
    }
}

/// One of its nodes that a new one for the pod would be like, in a zone that is up.
fn model(world: &World, pod: &Pod) -> Result<NodeId, Obstacle> {
    let (nodes, terms) = (&world.start.nodes, required_terms(&pod.spec.placement));
    let is_up = |id: &NodeId| nodes[*id].zone().is_none_or(|zone| !world.status.growth.lost_zones.contains(zone));
    let unmet = |id: NodeId| {
        let each = terms.iter().map(|term| term.iter().find(|it| !it.matches(&nodes[id].labels)));
        each.collect::<Option<Vec<_>>>()?.first().map(|it| Obstacle::Requirement((*it).clone()))
    };
    let up = || own_nodes(&world.start).filter(is_up);
    up().find(|id| unmet(*id).is_none()).ok_or_else(|| up().find_map(unmet).unwrap_or(Obstacle::ZonesLost))
}

fn obstacle(cluster: &Cluster, pod: &Pod) -> Option<Obstacle> {
    // It mounts only EFS, from volumes that exist already.
    let is_unbound = |key| cluster.storage.claims.get(&key).is_none_or(|claim| claim.bound_volume().is_none());
    let is_zonal = !volumes(cluster, pod).is_ok_and(|all| all.iter().all(|(_, reach)| reach.is_everywhere()));
    if is_zonal || pod.claims().any(is_unbound) {
        return Some(Obstacle::Unsupported("a claim that is not bound to a volume on EFS"));
    }
    let demand = pod.demand(Counting::INCOMING);
    let too_large = demand.iter().find_map(|(name, wanted)| {
        let most = LARGEST
            .iter()
            .find(|(own, _)| name == own)
            .map(|(_, most)| *most)
            .or(resource::is_extended(name).then_some(0))?;
        (*wanted > most).then(|| Obstacle::TooLarge { resource: name.clone(), wanted: *wanted, most })
    });
    let needs_host = pod.spec.host_network || pod.spec.host_ports().next().is_some();
    too_large.or(needs_host.then_some(Obstacle::Unsupported("hostNetwork or hostPort")))
}

impl Controller for Fargate {
    type Timer = (PodId, Sym);

    fn is_present(cluster: &Cluster) -> bool {
        !cluster.nodes.virtual_nodes().is_empty()
            && !Stated::of(cluster).no_autoscalers
            && own_nodes(cluster).next().is_some()
    }

    fn start(&mut self, world: &mut World) {
        let cluster = &world.cluster;
        self.boot_time = launcher::boot_time_of(own_nodes(cluster).map(|id| &*cluster.nodes[id]), LAUNCH_TIME);
    }

    fn observe(&mut self, world: &mut World, event: &WatchEvent) {
        let WatchEvent::Pod(event) = event else { return };
        match event.change {
            Change::Created if event.pod.node.is_none() && !event.pod.is_gated() => {
                let Some(profile) = self.profile(&world.start, &event.pod) else { return };
                world.status.growth.bound_elsewhere.insert(event.id);
                match obstacle(&world.cluster, &event.pod).or(model(world, &event.pod).err()) {
                    None => _ = world.set_timer::<Self>(self.boot_time, (event.id, profile)),
                    Some(why) => launcher::decide(world, event.id, BY, Some(NoNode::at_all(BY, why))),
                }
            }
            Change::Gone => {
                let node = world.cluster.node_of(&event.pod).filter(|id| is_own(&world.cluster.nodes[*id]));
                node.filter(|id| world.cluster.pods.on_node(*id).is_empty())
                    .into_iter()
                    .for_each(|id| world.delete_node(id));
            }
            _ => {}
        }
    }

    fn on_timer(&mut self, world: &mut World, (id, pool): Self::Timer) {
        let Some(pod) = world.cluster.pods.get(id).filter(|pod| pod.is_active()) else { return };
        let Ok(site) = model(world, pod).map(|model| NodeTemplate::copy_of(&world.start, model)) else { return };
        let amounts = pod.demand(Counting::INCOMING).into_iter().chain([(PODS.into(), 1)]);
        let allocatable: Resources =
            amounts.map(|(name, amount)| (name.clone(), resource::quantity(&name, amount))).collect();
        let machine = Node {
            labels: site.node().labels.clone(),
            taints: site.node().taints.clone(),
            allocatable,
            ..Node::default()
        };
        let node = site.hosting(machine).add_to(world);
        let (node, ready_at, now) = (world.cluster.nodes[node].clone(), world.elapsed(), Some(world.now()));
        world.change_pod(id, Change::Scheduled, |pod| {
            (pod.node, pod.scheduled, pod.started) = (Some(node.name.clone()), now, now)
        });
        world.status.growth.new_nodes.push(NewNode { node, pool, by: BY, ready_at, price: None });
    }
}
