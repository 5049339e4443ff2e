//! The cluster that a question starts from, once its scenario's nodes and edits are in place.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;
use whatif_load::manifest::{self, Manifest, Mode};
use whatif_model::{Cluster, Code, Key, NodeSet, Object, Owner, Sym, Warning, WorkloadKind};
use whatif_remedy::Cause;
use whatif_sim::questions::apply::{self, Submitted};
use whatif_sim::report::{Health, Report, diagnose};
use whatif_sim::{Reporting, Staging, World};

use super::Scenario;
use super::applied::{AppliedObject, refused_edit};
use crate::base::amount::Amount;
use crate::words::{self, count};
use crate::{Error, Name, near};

#[derive(Clone, Debug, Default)]
pub(crate) struct Staged {
    pub cluster: Cluster,
    /// Edits to objects that the question itself brings, which are for it to make.
    pub amendments: Vec<Manifest>,
    pub edits: Vec<(Owner, AppliedObject)>,
    /// Workloads that the edits leave short of Ready pods, or halfway through a rollout.
    pub stuck: Vec<Owner>,
    /// What holds those up.
    pub stuck_causes: Vec<Cause>,
    pub warnings: Vec<Warning>,
}

/// A node that the scenario added.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HypotheticalNode {
    pub name: Name,
    pub instance_type: Option<Name>,
    pub zone: Option<Name>,
    pub allocatable: Vec<Amount>,
    pub hourly_price: Option<f64>,
    /// The price is from the built-in table.
    pub list_price: bool,
    /// The DaemonSet and static pods that come with it, as `namespace/name`.
    pub daemon_pods: Vec<String>,
    /// The other pods that end up on it. A replacement goes by the name of the pod that it replaces.
    pub pods: Vec<String>,
}

/// `in_manifest` has the question's own objects. `world` is only called if there is something to do.
pub(crate) fn stage(
    cluster: &Cluster,
    world: impl FnOnce() -> World,
    scenario: &Scenario,
    namespace: &str,
    in_manifest: &BTreeSet<Owner>,
) -> Result<Staged, Error> {
    let in_with = |error: Error| Error { field: Some("with".to_owned()), ..error };
    let files: Vec<_> =
        scenario.with.iter().map(|file| file.objects(namespace).map_err(in_with)).collect::<Result<_, _>>()?;
    let mut manifests = files.concat();
    for manifest in &mut manifests {
        manifest.lints.retain(|lint| lint.warning.code() != Code::NoContainers && !lint.field.ends_with("$patch"));
    }
    let warnings = manifests.iter().flat_map(Manifest::warnings).collect();
    let (amendments, edits): (Vec<_>, Vec<_>) =
        manifests.into_iter().partition(|it| in_manifest.contains(&it.workload()));
    let mut staged = Staged { cluster: cluster.clone(), amendments, warnings, ..Staged::default() };
    let new_nodes = scenario.new_nodes()?;
    if new_nodes.is_empty() && edits.is_empty() {
        return Ok(staged);
    }

    let mut staging = Staging::new(world().reporting(Reporting::Scenes));
    for nodes in new_nodes {
        let template = nodes.template(cluster).map_err(|error| error.in_field("addNodes"))?;
        staged.warnings.extend(nodes.zone.as_ref().and_then(|zone| unknown_zone(cluster, zone)));
        for _ in 0..nodes.count() {
            template.add_to(&mut staging.world);
        }
    }
    // The nodes are up, with their DaemonSet pods, before any edit looks for room on them.
    staging.world.settle()?;
    staged.make_edits(&mut staging.world, &edits)?;
    staged.cluster = staging.finish();
    Ok(staged)
}

fn unknown_zone(cluster: &Cluster, zone: &Sym) -> Option<Warning> {
    let zones = BTreeSet::from_iter(cluster.nodes.zones().into_iter().map(Sym::as_str));
    let near = near::matches(zone, &zones).into_iter().take(1).collect();
    (!zones.contains(zone.as_str())).then(|| Warning::NewZone { zone: zone.clone(), near })
}

impl Staged {
    fn make_edits(&mut self, world: &mut World, edits: &[Manifest]) -> Result<(), Error> {
        let mut results = Vec::new();
        for manifest in manifest::in_order(edits) {
            let edit = manifest.edit(world.cluster(), Mode::ApplyOrPatch);
            match apply::submit(world, edit) {
                Submitted::Refused(why) => return Err(refused_edit(manifest, &why)),
                submitted => results.push((manifest, submitted)),
            }
        }
        world.settle()?;
        let report = Report::undiagnosed(world);
        let health_of = |workload: &Owner| report.workloads.iter().find(|health| health.workload == *workload);
        for (manifest, submitted) in results {
            let health =
                health_of(&manifest.workload()).filter(|_| matches!(manifest.object, Some(Object::Workload(_))));
            let health = health.filter(|_| matches!(submitted, Submitted::NewRevision));
            let edit = AppliedObject { message: health.map(rollout), ..AppliedObject::new(manifest, &submitted) };
            self.edits.push((manifest.workload(), edit));
        }
        let is_stuck = |health: &&Health| {
            let is_rolling = health.is_goal
                && apply::rollout(world, &health.workload).outdated > 0
                && !apply::rollout(world, &health.workload).completes;
            let is_deleted = world.cluster().workloads.get(&health.workload).is_none();
            let lost_pods = health.ready < health.ready_before.min(health.desired);
            health.workload.kind != WorkloadKind::Pod
                && !is_deleted
                && (is_rolling || lost_pods || (health.is_goal && health.pending > 0))
        };
        for health in report.workloads.iter().filter(is_stuck) {
            let Health { ref workload, ready, desired, pending, .. } = *health;
            self.warnings.push(Warning::EditUnfinished { workload: workload.clone(), ready, desired, pending });
            self.stuck.push(workload.clone());
        }
        let mut failing: Vec<_> = report
            .pods
            .into_iter()
            .filter(|result| result.problem.is_some() && self.stuck.contains(&result.workload))
            .collect();
        failing.dedup_by(|a, b| a.workload == b.workload);
        diagnose(world, &mut failing);
        self.stuck_causes = failing.iter().filter_map(Cause::of).collect();
        self.warnings.extend(report.warnings);
        Ok(())
    }
}

/// `placements` are the pods that the question placed, each with its node. Nodes that are not among those
/// `asked_for` came by themselves.
pub(crate) fn hypothetical_nodes(
    cluster: &Cluster,
    asked_for: &NodeSet,
    placements: &[(Sym, Key)],
) -> Vec<HypotheticalNode> {
    let added = cluster.nodes.hypothetical().intersection(asked_for);
    let describe = |id| {
        let node = &cluster.nodes[id];
        let residents = cluster.pods.resolve(cluster.pods.on_node(id)).map(|(_, pod)| pod);
        let (daemons, others): (Vec<_>, Vec<_>) = residents.partition(|pod| pod.is_daemon() || pod.is_static());
        let arrived = placements.iter().filter(|(to, _)| *to == node.name).map(|(_, pod)| pod);
        let sorted = |pods: BTreeSet<&Key>| pods.into_iter().map(Key::to_string).collect();
        let price = whatif_sim::cost::price_of(cluster, node);
        HypotheticalNode {
            name: Name::from(&node.name),
            instance_type: node.instance_type().map(Name::from),
            zone: node.zone().map(Name::from),
            allocatable: Amount::offered_by(node),
            hourly_price: price.map(|it| it.hourly as f64 / 1e6),
            list_price: price.is_some_and(|it| it.is_list_price),
            daemon_pods: sorted(daemons.iter().map(|pod| &pod.key).collect()),
            pods: sorted(others.iter().map(|pod| &pod.key).chain(arrived).collect()),
        }
    };
    cluster.nodes.first_of(&added).map(describe).collect()
}

fn rollout(health: &Health) -> String {
    let pods = count(health.desired as usize, "pod");
    match health.lowest_ready {
        lowest if lowest >= health.ready_before.min(health.desired) => format!("rolls out {pods}, with no dip"),
        0 => format!("rolls out {pods}, with none Ready for about {}", words::duration(health.seconds_at_zero)),
        lowest => format!("rolls out {pods}, with {lowest} Ready at the lowest"),
    }
}
