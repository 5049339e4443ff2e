//! A world in which the checked workloads are running, for the rules that simulate.

pub(crate) mod fixes;
pub(crate) mod imagined;
pub(crate) mod needs;
pub(crate) mod trials;

use std::collections::BTreeMap;

pub(crate) use imagined::MAX_REPLICAS;
use itertools::Itertools;
use whatif_load::manifest::{self, Mode};
use whatif_model::{Sym, Warning, Workload, WorkloadKind};
use whatif_sim::questions::apply;
use whatif_sim::questions::apply::Submitted;
use whatif_sim::report::desired_pods;
use whatif_sim::{Halt, World};

use crate::scope::Scope;
use crate::{ClusterShape, Distribution, NotChecked, Target};

pub(crate) struct Simulation {
    /// Settled.
    pub world: World,
    shape: Option<ClusterShape>,
}

impl Simulation {
    /// `None` without a cluster.
    pub fn start(scope: &Scope<'_>) -> Result<Option<Self>, Halt> {
        Ok(match scope.options.target {
            Target::Unknown => None,
            Target::Imagined(shape) => {
                let workloads = scope.workloads().filter(|it| imagined::can_imagine(it)).collect_vec();
                Some(Self { world: shape.run(scope, &workloads)?, shape: Some(shape) })
            }
            Target::Real(world) => Some(Self { world: deploy(scope, world.clone())?, shape: None }),
        })
    }

    pub fn is_real(&self) -> bool {
        self.shape.is_none()
    }

    /// Such as `On 3 workers`.
    pub fn place(&self) -> String {
        self.shape.map_or("On this cluster".to_owned(), |shape| format!("On {shape}"))
    }

    /// The checked workloads that run here.
    pub fn workloads<'s>(&self, scope: &'s Scope<'_>) -> Vec<&'s Workload> {
        let runs = |it: &&Workload| !it.is_batch() && self.world.cluster().workloads.get(&it.key).is_some();
        scope.workloads().filter(runs).collect()
    }

    /// How many replicas it wants here.
    pub fn replicas(&self, workload: &Workload) -> u32 {
        desired_pods(&self.world, &workload.key)
    }

    pub fn distributions(&self, scope: &Scope<'_>) -> Vec<Distribution> {
        let cluster = self.world.cluster();
        let zones: BTreeMap<&Sym, u32> = cluster.nodes.zones().into_iter().map(|zone| (zone, 0)).collect();
        let fullest_first = |counts: BTreeMap<&Sym, u32>| {
            let counts = counts.into_iter().map(|(name, pods)| (name.clone(), pods));
            counts.sorted_by_key(|(_, pods)| std::cmp::Reverse(*pods)).collect()
        };
        let distribution = |workload: &Workload| {
            let (mut nodes, mut zones) = (BTreeMap::new(), zones.clone());
            let pods = trials::active_pods(cluster, &workload.key);
            for node in pods.filter_map(|pod| cluster.nodes.named(pod.node.as_ref()?)) {
                *nodes.entry(&node.name).or_default() += 1;
                node.zone().into_iter().for_each(|zone| *zones.entry(zone).or_default() += 1);
            }
            let replicas = self.replicas(workload);
            let pending = replicas.saturating_sub(nodes.values().sum());
            Distribution {
                workload: scope[workload].to_string(),
                replicas,
                pending,
                nodes: fullest_first(nodes),
                zones: fullest_first(zones),
            }
        };
        self.workloads(scope).into_iter().filter(|it| it.is_replicated()).map(distribution).collect()
    }
}

/// Applies the manifests, if there are any, and lets the cluster settle.
fn deploy(scope: &Scope<'_>, mut world: World) -> Result<World, Halt> {
    for manifest in manifest::in_order(&scope.manifests) {
        // Jobs and hooks are short-lived, and would only take room from the workloads that are checked.
        if matches!(manifest.workload().kind, WorkloadKind::Job | WorkloadKind::Pod) {
            continue;
        }
        let edit = manifest.edit(world.cluster(), Mode::Apply);
        if let Submitted::Refused(why) = apply::submit(&mut world, edit) {
            world.warn([Warning::ApplyRefused { workload: manifest.workload(), why }]);
        }
    }
    for workload in scope.workloads().filter(|&it| scope[it].is_manifest() && scope.autoscaler_of(it).is_some()) {
        if desired_pods(&world, &workload.key) < workload.replicas() {
            world.scale(&workload.key, workload.replicas());
        }
    }
    world.settle()?;
    world.rebase();
    Ok(world)
}

/// The workloads whose required placement rules could not be simulated.
pub(crate) fn left_out(scope: &Scope<'_>) -> Vec<NotChecked> {
    let not_checked = |workload: &Workload| {
        let spreads = workload.spreads().filter(|spread| spread.required).map(|spread| &spread.topology_key);
        let mut keys = spreads.chain(workload.anti_affinity_keys());
        let why = match keys.find(|key| !imagined::is_imagined(key)) {
            _ if workload.assumed => {
                format!("its placement was not simulated: {} is not a built-in kind", workload.key.kind)
            }
            _ if scope.world().is_some() => return None,
            Some(key) => format!("its placement by {key} was not simulated: only a real cluster has that label"),
            None if workload.replicas() > MAX_REPLICAS => {
                format!("over {MAX_REPLICAS} replicas are only simulated on a real cluster")
            }
            None => return None,
        };
        Some(scope[workload].not_checked(why))
    };
    let written = scope.workloads().filter(|&it| scope[it].is_manifest());
    written.filter(|it| it.is_replicated() && it.keeps_pods_apart()).filter_map(not_checked).collect()
}
