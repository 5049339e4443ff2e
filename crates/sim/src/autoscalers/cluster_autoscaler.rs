//! cluster-autoscaler's scale-down rules, with its default flags.

use whatif_model::resource::{self, CPU, MEMORY};
use whatif_model::{Cluster, Kind, NodeId, Pod, Seconds, Sym, VolumeSource};

use super::{Hold, Rule, exhausted_budgets, movable_pods};
use crate::World;

pub const DEFAULT_THRESHOLD: f64 = 0.5;
pub(super) const EXPENDABLE_BELOW: i32 = -10;
const SCALE_DOWN_DISABLED: &str = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
const SAFE_TO_EVICT: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict";
const SAFE_VOLUMES: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes";
const SYSTEM_POD_GRACE: Seconds = 3600;

pub(super) fn holds(world: &World, node: NodeId, threshold: f64) -> Vec<Hold> {
    let cluster = world.cluster();
    let mut holds = Vec::new();
    if let Some(value) = cluster.nodes[node].annotations.value(SCALE_DOWN_DISABLED).filter(|value| *value == "true") {
        holds.push(Rule::Annotated { key: SCALE_DOWN_DISABLED, value: value.clone() }.on_node());
    }
    let (resource, share) = utilisation(cluster, node);
    if share > threshold {
        holds.push(Rule::Utilised { resource, share, threshold }.on_node());
    }
    for (_, pod) in movable_pods(cluster, node) {
        holds.extend(rules_against(world, pod).into_iter().map(|rule| rule.on(pod)));
    }
    holds
}

/// The larger of the requested shares of CPU and memory, or on a GPU node the share of its GPUs.
pub fn utilisation(cluster: &Cluster, node: NodeId) -> (Sym, f64) {
    let allocatable = &cluster.nodes[node].allocatable;
    let gpus = allocatable.names().filter(|name| resource::is_gpu(name) && allocatable.amount(name) > 0);
    let gpus: Vec<Sym> = gpus.cloned().collect();
    let counted = if gpus.is_empty() { vec![MEMORY.into(), CPU.into()] } else { gpus };
    let share =
        |name: &Sym| cluster.usage.requested(name)[node.index()] as f64 / allocatable.amount(name).max(1) as f64;
    let shares = counted.into_iter().map(|name| (name.clone(), share(&name)));
    shares.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

/// Upstream stops at the first. All are listed, so that fixing one does not uncover the next.
fn rules_against(world: &World, pod: &Pod) -> Vec<Rule> {
    let cluster = world.cluster();
    let mut rules = Vec::new();
    let controller = pod.owner.as_ref().and_then(|owner| Some((Kind::of_workload(&owner.kind)?, owner)));
    // A dump may hold only some of the controllers, so one that is missing is not taken to be gone.
    if let Some((kind, owner)) = controller
        && cluster.provenance.live
        && cluster.provenance.knows(kind)
        && cluster.workloads.get(owner).is_none_or(|workload| workload.assumed)
    {
        rules.push(Rule::ControllerNotFound);
    }
    let safe_to_evict = pod.annotations.value(SAFE_TO_EVICT);
    if safe_to_evict.is_some_and(|value| value == "true") {
        return rules;
    }
    rules.extend(controller.is_none().then_some(Rule::NotReplicated));
    if pod.namespace() == "kube-system" && cluster.budgets.selecting(pod.namespace(), &pod.labels).is_empty() {
        let left = pod.created.map_or(SYSTEM_POD_GRACE, |created| created + SYSTEM_POD_GRACE - world.now());
        rules.extend((left > 0).then_some(Rule::YoungSystemPod(left)));
    }
    if let Some(value) = safe_to_evict.filter(|value| *value == "false") {
        rules.push(Rule::Annotated { key: SAFE_TO_EVICT, value: value.clone() });
    }
    rules.extend(Some(unsafe_volumes(pod)).filter(|volumes| !volumes.is_empty()).map(Rule::LocalStorage));
    rules.extend(exhausted_budgets(world, pod));
    rules
}

fn unsafe_volumes(pod: &Pod) -> Vec<Sym> {
    let safe = pod.annotations.value(SAFE_VOLUMES).map_or("", |list| list);
    let volumes = pod.spec.volumes.iter();
    let local =
        volumes.filter(|v| matches!(v.source, VolumeSource::HostPath | VolumeSource::EmptyDir { in_memory: false }));
    local.map(|volume| volume.name.clone()).filter(|name| !safe.split(',').any(|listed| *name == listed)).collect()
}
