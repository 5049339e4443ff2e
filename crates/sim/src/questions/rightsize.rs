//! What if requests were what is recommended?
//!
//! A usage file is turned into VerticalPodAutoscalers, and all are switched on. So new pods get the same requests.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use whatif_load::vendors::vpa::VerticalPodAutoscaler;
use whatif_model::resource::{CPU, MEMORY};
use whatif_model::{
    Cluster, Counting, CustomResource, Key, NodeId, Owner, Pod, PodId, Resources, Sym, Utilization, edit,
};

use super::peak::{self, Raised};
use crate::report::Report;
use crate::trace::Departure;
use crate::{Halt, World, admission, cost};

/// A HorizontalPodAutoscaler ignores a load that is this little above its target.
const TOLERANCE: f64 = 1.1;

/// By workload, the requests of its containers.
pub type Requests = BTreeMap<Owner, Vec<(Sym, Resources)>>;

/// A workload whose requests change.
#[derive(Clone, Debug)]
pub struct Resized {
    pub workload: Owner,
    /// Before and after, as are the amounts.
    pub pods: [u32; 2],
    /// Of all its pods together.
    pub millicores: [i64; 2],
    pub memory: [i64; 2],
    /// The autoscaler that adds pods, as their utilisation is then above its target.
    pub scaled_out_by: Option<Key>,
}

#[derive(Clone, Debug)]
pub struct RightsizeReport {
    /// The one that frees most first.
    pub resized: Vec<Resized>,
    /// Of the pods that outgrow their nodes, and of those that autoscalers add.
    pub report: Report,
}

impl Resized {
    /// In the units of [`cost::size`].
    pub fn freed(&self) -> f64 {
        cost::size([(CPU, self.millicores[0] - self.millicores[1]), (MEMORY, self.memory[0] - self.memory[1])])
    }
}

/// With no `usage`, the cluster's own recommendations. Leaves `world` with the new requests.
pub fn rightsize(world: &mut World, usage: Option<&Requests>) -> Result<RightsizeReport, Halt> {
    switch_on(world, usage);
    let before = world.cluster.clone();
    let changed = resize_pods(&mut world.cluster);
    let (mut autoscaled, _) = peak::autoscaled(world);
    autoscaled.retain_mut(|it| {
        let pods = changed.get(&world.cluster.workloads.top(&it.workload));
        it.to = pods.map_or(it.from, |pods| replicas_after(it, &before.pods[pods[0]], &world.cluster.pods[pods[0]]));
        it.to > it.from
    });
    evict_from_overfull_nodes(world, &before, changed.values().flatten().copied());
    autoscaled.iter().for_each(|it| peak::resize(world, it));
    world.settle()?;

    let describe = |workload: &Owner| {
        let pods = [&before, &world.cluster].map(|cluster| {
            cluster
                .pods_of(workload)
                .into_iter()
                .map(|id| &cluster.pods[id])
                .filter(|pod| pod.is_active())
                .collect_vec()
        });
        let total = |name| {
            pods.each_ref()
                .map(|pods| pods.iter().map(|pod| pod.amount(name, Counting::PLACED)).fold(0, i64::saturating_add))
        };
        let scaled = autoscaled.iter().find(|it| world.cluster.workloads.top(&it.workload) == *workload);
        Resized {
            workload: workload.clone(),
            pods: pods.each_ref().map(|pods| pods.len() as u32),
            millicores: total(CPU),
            memory: total(MEMORY),
            scaled_out_by: scaled.map(|it| it.autoscaler.key.clone()),
        }
    };
    let resized = changed.keys().map(describe).sorted_by(|a, b| b.freed().total_cmp(&a.freed())).collect();
    Ok(RightsizeReport { resized, report: Report::of(world) })
}

fn switch_on(world: &mut World, usage: Option<&Requests>) {
    let own = world.cluster.custom.iter::<VerticalPodAutoscaler>().cloned().collect_vec();
    let Some(usage) = usage else {
        world.rely_on(VerticalPodAutoscaler::KIND);
        let recommending = own.into_iter().filter(|it| !it.targets.is_empty());
        return recommending.for_each(|it| world.cluster.put(VerticalPodAutoscaler { sets_requests: true, ..it }));
    };
    for overruled in own.iter().filter(|it| usage.contains_key(&it.target)) {
        world.cluster.remove(VerticalPodAutoscaler::KIND, &overruled.key);
    }
    for (workload, targets) in usage {
        world.cluster.put(VerticalPodAutoscaler {
            key: Key::new(
                workload.namespace.clone(),
                format!("usage-of-{}-{}", workload.kind, workload.name).to_lowercase(),
            ),
            created: Some(0),
            target: workload.clone(),
            sets_requests: true,
            targets: targets.clone(),
            policies: Vec::new(),
        });
    }
}

/// Gives each pod, where it is, the requests that a new one would get. Returns those that change, by workload and name.
fn resize_pods(cluster: &mut Cluster) -> BTreeMap<Owner, Vec<PodId>> {
    let (mut admitted, mut changed) = (FxHashMap::default(), BTreeMap::<Owner, Vec<PodId>>::new());
    let pods = cluster.pods.iter().filter(|(_, pod)| pod.is_active() && !pod.is_static());
    for (id, pod) in pods.map(|(id, pod)| (id, pod.clone())).sorted_by(|a, b| a.1.key.cmp(&b.1.key)) {
        let workload = cluster.workloads.of_pod(&pod);
        let containers = admitted.entry((workload.clone(), pod.spec.containers.clone()));
        let containers = containers.or_insert_with(|| admission::with_recommended_requests(cluster, &pod).containers);
        if *containers != pod.spec.containers {
            cluster.edit_pod(id, |pod| edit(&mut pod.spec, |spec| spec.containers = containers.clone()));
            changed.entry(workload).or_default().push(id);
        }
    }
    changed
}

/// A pod that has outgrown its node is evicted, the one that grew most first.
fn evict_from_overfull_nodes(world: &mut World, before: &Cluster, changed: impl Iterator<Item = PodId>) {
    let cluster = world.cluster.clone();
    let by_node = changed.filter_map(|id| Some((cluster.node_of(&cluster.pods[id])?, id))).into_group_map();
    for (node, pods) in by_node.into_iter().sorted_by_key(|(node, _): &(NodeId, _)| cluster.nodes.rank(*node)) {
        let amounts =
            |cluster: &Cluster, id: PodId| [CPU, MEMORY].map(|name| cluster.pods[id].amount(name, Counting::PLACED));
        let mut excess = [CPU, MEMORY]
            .map(|name| cluster.usage.requested(name)[node.index()] - cluster.nodes[node].allocatable.amount(name));
        let growth = |id: &PodId| cost::size_of_pod(&cluster.pods[*id]) - cost::size_of_pod(&before.pods[*id]);
        for id in pods.into_iter().sorted_by(|a, b| growth(b).total_cmp(&growth(a))) {
            let (old, new) = (amounts(before, id), amounts(&cluster, id));
            if (0..2).any(|at| excess[at] > 0 && new[at] > old[at]) {
                excess = [0, 1].map(|at| excess[at] - new[at]);
                world.delete_pod(id, Departure::Evicted, None);
            }
        }
    }
}

/// The same use is a larger share of a smaller request, so an autoscaler on utilisation adds pods.
fn replicas_after(scaled: &Raised, old: &Pod, new: &Pod) -> u32 {
    let wanted = |metric: &Utilization| {
        let request = |pod: &Pod| {
            let counted = pod
                .spec
                .running_containers()
                .filter(|it| metric.container.as_ref().is_none_or(|name| it.name == *name));
            counted.map(|it| it.requests.amount(&metric.resource) as f64).sum::<f64>()
        };
        let (old, new, target) = (request(old), request(new), f64::from(metric.target));
        // With no reading, use is at most the autoscaler's target, and at most what is recommended.
        let percent = metric.current.map_or((target * old / new).min(100.0), |now| f64::from(now) * old / new);
        let ratio = percent / target;
        (new < old && ratio > TOLERANCE).then(|| (f64::from(scaled.from) * ratio - 1e-9).ceil() as u32)
    };
    let most = scaled.autoscaler.utilization.iter().filter_map(wanted).max();
    most.unwrap_or(0).min(scaled.autoscaler.max_replicas).max(scaled.from)
}
