//! A world in which the workloads under judgement are running, for the rules that simulate.

pub(crate) mod imagined;
pub(crate) mod needs;
pub(crate) mod trials;

use std::collections::BTreeMap;

pub(crate) use imagined::MAX_REPLICAS;
pub use imagined::Shape;
use itertools::Itertools;
use whatif_load::manifest::{self, Mode};
use whatif_model::{Sym, TermKind, Warning, WorkloadKind};
use whatif_sim::questions::apply;
use whatif_sim::questions::apply::Submitted;
use whatif_sim::report::desired_pods;
use whatif_sim::{Halt, World};

use crate::objects::App;
use crate::{NotChecked, Scope, Target};

pub(crate) struct Stage {
    /// Settled.
    pub world: World,
    shape: Option<Shape>,
}

/// Where a workload's replicas are, or would be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Distribution {
    pub workload: String,
    pub replicas: u32,
    pub pending: u32,
    /// Each node that has a pod, the fullest first.
    pub nodes: Vec<(Sym, u32)>,
    /// Every zone, the fullest first.
    pub zones: Vec<(Sym, u32)>,
}

impl Stage {
    /// `None` without a cluster.
    pub fn set(scope: &Scope<'_>) -> Result<Option<Self>, Halt> {
        Ok(match scope.setting.target {
            Target::Unknown => None,
            Target::Imagined(shape) => {
                let apps = scope.objects.subjects().filter(|app| imagined::can_imagine(app)).collect_vec();
                Some(Self { world: shape.run(scope, &apps)?, shape: Some(shape) })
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

    /// The workloads under judgement that run here.
    pub fn cast<'s, 'a>(&self, scope: &'s Scope<'a>) -> Vec<&'s App<'a>> {
        let runs = |app: &&App<'_>| !app.is_task() && self.world.cluster().workloads.get(&app.key).is_some();
        scope.objects.subjects().filter(runs).collect()
    }

    /// How many replicas it wants here.
    pub fn replicas(&self, app: &App<'_>) -> u32 {
        desired_pods(&self.world, &app.key)
    }

    pub fn distributions(&self, scope: &Scope<'_>) -> Vec<Distribution> {
        let cluster = self.world.cluster();
        let zones: BTreeMap<&Sym, u32> = cluster.nodes.iter().filter_map(|(_, node)| Some((node.zone()?, 0))).collect();
        let fullest_first = |counts: BTreeMap<&Sym, u32>| {
            let counts = counts.into_iter().map(|(name, pods)| (name.clone(), pods));
            counts.sorted_by_key(|(_, pods)| std::cmp::Reverse(*pods)).collect()
        };
        let distribution = |app: &App<'_>| {
            let (mut nodes, mut zones) = (BTreeMap::new(), zones.clone());
            for node in trials::active_pods(cluster, &app.key).filter_map(|pod| cluster.nodes.named(pod.node.as_ref()?))
            {
                *nodes.entry(&node.name).or_default() += 1;
                node.zone().into_iter().for_each(|zone| *zones.entry(zone).or_default() += 1);
            }
            let replicas = self.replicas(app);
            let pending = replicas.saturating_sub(nodes.values().sum());
            Distribution {
                workload: app.item.to_string(),
                replicas,
                pending,
                nodes: fullest_first(nodes),
                zones: fullest_first(zones),
            }
        };
        self.cast(scope).into_iter().filter(|app| app.is_replicated()).map(distribution).collect()
    }
}

/// Applies the manifests, if there are any, and lets the cluster settle.
fn deploy(scope: &Scope<'_>, mut world: World) -> Result<World, Halt> {
    for manifest in manifest::in_order(&scope.objects.manifests) {
        // Jobs and hooks come and go, and would only take room from what is judged.
        if matches!(manifest.workload().kind, WorkloadKind::Job | WorkloadKind::Pod) {
            continue;
        }
        let edit = manifest.edit(world.cluster(), Mode::Apply);
        if let Submitted::Refused(why) = apply::submit(&mut world, edit) {
            world.warn([Warning::ApplyRefused { workload: manifest.workload(), why }]);
        }
    }
    for app in scope.objects.subjects().filter(|app| app.item.document.is_some() && app.scaler.is_some()) {
        if desired_pods(&world, &app.key) < app.usual() {
            world.scale(&app.key, app.usual());
        }
    }
    world.settle()?;
    world.rebase();
    Ok(world)
}

/// The workloads whose hard rules of placement no imagined cluster can try.
pub(crate) fn left_out(scope: &Scope<'_>) -> Vec<NotChecked> {
    let not_checked = |app: &App<'_>| {
        let placement = &app.template.spec.placement;
        let spreads = placement.spread.iter().filter(|spread| spread.required).map(|spread| &spread.topology_key);
        let mut keys = spreads.chain(app.own_terms(|kind| kind == TermKind::RequiredAntiAffinity));
        let why = match keys.find(|key| !imagined::is_imagined(key)) {
            _ if app.workload.is_none() => {
                format!("its placement was not simulated: {} is not a built-in kind", app.key.kind)
            }
            _ if scope.world().is_some() => return None,
            Some(key) => format!("its placement by {key} was not simulated: only a real cluster has that label"),
            None if app.usual() > MAX_REPLICAS => {
                format!("over {MAX_REPLICAS} replicas are only simulated on a real cluster")
            }
            None => return None,
        };
        Some(NotChecked::new(&app.item, why))
    };
    let written = scope.objects.subjects().filter(|app| app.item.document.is_some());
    written.filter(|app| app.is_replicated() && app.crowds_itself()).filter_map(not_checked).collect()
}
