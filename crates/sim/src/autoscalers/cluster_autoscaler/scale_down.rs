//! cluster-autoscaler's scale-down rules.

use whatif_model::resource::{self, CPU, MEMORY};
use whatif_model::{Cluster, Kind, NodeId, Pod, Seconds, Sym, VolumeSource};

use super::groups::{AKS_LABEL, Groups};
use crate::World;
use crate::autoscalers::{Hold, Rule, exhausted_budgets, movable_pods};

const SCALE_DOWN_DISABLED: &str = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
const SAFE_TO_EVICT: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict";
const SAFE_VOLUMES: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes";
const SYSTEM_POD_GRACE: Seconds = 3600;

/// Its flags.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScaleDown {
    pub is_enabled: bool,
    /// It leaves a node alone whose utilisation is above this.
    pub threshold: f64,
    pub keeps_local_storage: bool,
    pub keeps_system_pods: bool,
    /// A pod of a lower priority neither gets a node nor keeps one.
    pub expendable_below: i32,
}

impl ScaleDown {
    pub const DEFAULT: Self = Self {
        is_enabled: true,
        threshold: 0.5,
        keeps_local_storage: true,
        keeps_system_pods: true,
        expendable_below: -10,
    };

    pub fn of(cluster: &Cluster) -> Self {
        Self::of_groups(&Groups::of(cluster))
    }

    pub(super) fn of_groups(groups: &Groups) -> Self {
        fn flag<T: std::str::FromStr>(groups: &Groups, name: &str, usual: T) -> T {
            groups.setting(name).and_then(|value| value.parse().ok()).unwrap_or(usual)
        }
        let usual = Self::DEFAULT;
        let is_aks = groups.all.iter().flat_map(|it| &it.templates).any(|it| it.node().labels.has(AKS_LABEL));
        Self {
            is_enabled: flag(groups, "scale-down-enabled", usual.is_enabled),
            threshold: flag(groups, "scale-down-utilization-threshold", usual.threshold),
            keeps_local_storage: flag(groups, "skip-nodes-with-local-storage", !is_aks || groups.installed.is_some()),
            keeps_system_pods: flag(groups, "skip-nodes-with-system-pods", usual.keeps_system_pods),
            expendable_below: flag(groups, "expendable-pods-priority-cutoff", usual.expendable_below),
        }
    }
}

pub(crate) fn holds(world: &World, node: NodeId, flags: ScaleDown) -> Vec<Hold> {
    let (cluster, threshold) = (world.cluster(), flags.threshold);
    let mut holds = Vec::from_iter((!flags.is_enabled).then(|| Rule::ScaleDownDisabled.on_node()));
    if let Some(value) = cluster.nodes[node].annotations.value(SCALE_DOWN_DISABLED).filter(|value| *value == "true") {
        holds.push(Rule::Annotated { key: SCALE_DOWN_DISABLED, value: value.clone() }.on_node());
    }
    let (resource, share) = utilisation(cluster, node, flags.expendable_below);
    if share > threshold || (share == threshold && world.scheduler.behaviour.version.minor < 35) {
        holds.push(Rule::Utilised { resource, share, threshold }.on_node());
    }
    for (_, pod) in movable_pods(cluster, node).into_iter().filter(|(_, pod)| pod.priority() >= flags.expendable_below)
    {
        holds.extend(rules_against(world, pod, flags).into_iter().map(|rule| rule.on(pod)));
    }
    holds
}

/// The larger of the requested shares of CPU and memory. On a node with GPUs or devices, only those count.
pub fn utilisation(cluster: &Cluster, node: NodeId, expendable_below: i32) -> (Sym, f64) {
    let allocatable = &cluster.nodes[node].allocatable;
    let gpus = allocatable.names().filter(|name| resource::is_gpu(name) && allocatable.amount(name) > 0);
    let gpus: Vec<Sym> = gpus.cloned().collect();
    if let Some(busiest) = crate::devices::busiest_pool(cluster, node).filter(|_| gpus.is_empty()) {
        return busiest;
    }
    let counted = if gpus.is_empty() { vec![MEMORY.into(), CPU.into()] } else { gpus };
    let pods = cluster.pods.resolve(cluster.pods.on_node(node)).map(|(_, pod)| pod);
    let pods = pods.filter(|pod| !pod.is_finished() && pod.priority() >= expendable_below);
    let requested =
        |name: &Sym| pods.clone().map(|pod| pod.amount(name, whatif_model::Counting::PLACED) as f64).sum::<f64>();
    let shares =
        counted.into_iter().map(|name| (name.clone(), requested(&name) / allocatable.amount(&name).max(1) as f64));
    shares.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

/// Upstream stops at the first. All are listed, so that fixing one does not uncover the next.
fn rules_against(world: &World, pod: &Pod, flags: ScaleDown) -> Vec<Rule> {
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
    let minor = world.scheduler.behaviour.version.minor;
    if minor >= 36 && safe_to_evict.is_some_and(|value| value == "on-completion") {
        return rules.into_iter().chain([Rule::AwaitsCompletion]).collect();
    }
    rules.extend(controller.is_none().then_some(Rule::NotReplicated));
    let is_system =
        pod.namespace() == "kube-system" && cluster.budgets.selecting(pod.namespace(), &pod.labels).is_empty();
    if is_system && flags.keeps_system_pods {
        match pod.created.map_or(SYSTEM_POD_GRACE, |created| created + SYSTEM_POD_GRACE - world.now()) {
            _ if minor < 33 => rules.push(Rule::SystemPod),
            // Upstream then lets it go without asking the later rules.
            ..=0 => return rules,
            left => rules.push(Rule::YoungSystemPod(left)),
        }
    }
    if let Some(value) = safe_to_evict.filter(|value| *value == "false") {
        rules.push(Rule::Annotated { key: SAFE_TO_EVICT, value: value.clone() });
    }
    rules.extend(
        Some(unsafe_volumes(pod))
            .filter(|volumes| flags.keeps_local_storage && !volumes.is_empty())
            .map(Rule::LocalStorage),
    );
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
