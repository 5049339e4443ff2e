//! The sorts of node that could be added, and how many of which would take the pods that are Pending.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use whatif_model::resource::{self, CPU, MEMORY};
use whatif_model::{Cluster, Counting, Owner, Pod, Sym, Warning, keys};
use whatif_sim::growth::{self, Offer};
use whatif_sim::hypothetical::Blueprint;
use whatif_sim::report::PodProblem;

use super::Setting;
use super::evidence::Snag;
use super::step::Nodes;
use crate::{Error, syntax};

/// Sorts of node that are tried for one set of pods. The cheapest are kept.
const MAX_OFFERS: usize = 36;
/// Left on a made-up machine for its DaemonSet pods, in millicores and in bytes.
const HEADROOM: [(&str, i64); 2] = [(CPU, 1000), (MEMORY, 1 << 30)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Market {
    /// Copies of the cluster's own nodes.
    Copies,
    /// A machine made to measure.
    Custom,
}

/// The pod that was turned away, and the cluster that did so. A DaemonSet's pod is not helped by another node.
pub(super) fn scene(snag: &Snag) -> Option<&(Arc<Pod>, Arc<Cluster>)> {
    let PodProblem::Unschedulable(Some(unschedulable)) = &snag.problem else { return None };
    unschedulable.scene.as_ref()
}

impl Setting<'_> {
    /// The nodes to add for snags of one scene, and the workloads that they help. `barred` has slots not to use.
    pub(super) fn grow(
        &self,
        snags: &[&Snag],
        market: Market,
        barred: &BTreeSet<String>,
    ) -> Result<(Vec<Nodes>, BTreeSet<Owner>), Error> {
        let snags: Vec<_> =
            snags.iter().filter(|snag| !snag.pod.is_daemon()).filter_map(|snag| Some((snag, scene(snag)?))).collect();
        let Some((_, (_, end))) = snags.first() else { return Ok(Default::default()) };
        let pods: Vec<&Pod> = snags.iter().map(|(_, (pod, _))| &**pod).collect();
        let copies = self.in_each_zone(self.copies(), end);
        let suited = |(_, blueprint): &(Nodes, Blueprint)| pods.iter().any(|pod| growth::suits(blueprint, pod));
        let sorts = match market {
            Market::Copies => copies,
            Market::Custom => {
                let misfits =
                    pods.iter().filter(|pod| !copies.iter().any(|(_, blueprint)| growth::suits(blueprint, pod)));
                self.in_each_zone(misfits.filter_map(|pod| self.made_to_measure(pod)).collect(), end)
            }
        };
        let sorts = sorts
            .into_iter()
            .filter(|sort| !barred.contains(&sort.0.slot()) && suited(sort))
            .unique_by(|sort| sort.0.slot());
        let offer =
            |(nodes, blueprint): (Nodes, Blueprint)| (Offer { cost: self.cost(&nodes, &blueprint), blueprint }, nodes);
        let (offers, sorts): (Vec<Offer>, Vec<Nodes>) =
            sorts.map(offer).sorted_by(|a, b| a.0.cost.total_cmp(&b.0.cost)).take(MAX_OFFERS).unzip();
        if offers.is_empty() {
            return Ok(Default::default());
        }
        let workload_of = |pod: &Pod| end.workloads.of_pod(pod);
        let growth = growth::grow(self.world(end), &pods.iter().map(|pod| workload_of(pod)).collect(), &offers)?;
        let helped = snags.iter().filter(|(_, (pod, _))| growth.helped.contains(&workload_of(pod)));
        let nodes = sorts.into_iter().zip(&growth.counts).filter(|(_, count)| **count > 0);
        Ok((
            nodes.map(|(nodes, count)| Nodes { count: *count, ..nodes }).collect(),
            helped.map(|(snag, _)| snag.workload.clone()).collect(),
        ))
    }

    /// Without prices every node costs the same, but for a trifle by which the smaller wins a tie.
    fn cost(&self, nodes: &Nodes, blueprint: &Blueprint) -> f64 {
        const UNPRICED: f64 = 1e6;
        let allocatable = &blueprint.node().allocatable;
        let gpus: i64 =
            allocatable.names().filter(|name| resource::is_gpu(name)).map(|name| allocatable.amount(name)).sum();
        let size = allocatable.amount(CPU) as f64 / 1e3 + allocatable.amount(MEMORY) as f64 / 8e9 + gpus as f64 * 32.0;
        nodes.hourly.unwrap_or(UNPRICED).max(1e-6) * (1.0 + size * 1e-6)
    }

    /// One worker of each type, pool, size and set of taints.
    fn copies(&self) -> Vec<(Nodes, Blueprint)> {
        let workers = self
            .cluster
            .nodes
            .iter()
            .filter(|(_, node)| !node.is_virtual() && !node.hypothetical && !node.is_control_plane());
        let models = workers.unique_by(|(_, node)| {
            let size = node.instance_type().is_none().then_some(&node.allocatable);
            let taints: Vec<_> =
                node.taints.iter().filter(|taint| !whatif_sim::hypothetical::is_passing(taint)).collect();
            (node.instance_type(), node.pool(), size, taints)
        });
        let copy = |(id, node): (_, &Arc<whatif_model::Node>)| {
            let stands_for_type =
                |kind: &&Sym| Blueprint::of_type(self.cluster, kind).is_some_and(|it| it.node().name == node.name);
            let (shape, title) = match node.instance_type().filter(stands_for_type) {
                Some(kind) => (kind.to_string(), kind.to_string()),
                None => (node.name.to_string(), format!("a copy of {}", node.name)),
            };
            let hourly = self.prices.as_ref().zip(node.instance_type()).and_then(|(prices, kind)| prices.hourly(kind));
            (Nodes { shape, title, zone: None, count: 1, hourly }, Blueprint::copy_of(self.cluster, id))
        };
        models.take(4 * MAX_OFFERS).map(copy).collect()
    }

    fn made_to_measure(&self, pod: &Pod) -> Option<(Nodes, Blueprint)> {
        let [cores, gibibytes] = HEADROOM.map(|(name, unit)| {
            let amount = pod.amount(name, Counting::INCOMING).saturating_add(unit);
            amount.unsigned_abs().div_ceil(unit.unsigned_abs()).next_power_of_two()
        });
        // Machines are sold with 2 to 8 GiB for each core.
        let mut settings =
            vec![format!("{CPU}={}", cores.max(gibibytes / 8)), format!("{MEMORY}={}Gi", gibibytes.max(cores * 2))];
        let scalars = pod.demand(Counting::INCOMING).into_iter().filter(|(name, _)| resource::is_scalar(name));
        settings.extend(scalars.map(|(name, amount)| format!("{name}={amount}")));
        let labels = pod.spec.placement.node_selector.iter().filter(|(key, _)| **key != keys::HOSTNAME);
        settings.extend(labels.map(|(key, value)| format!("label={key}={value}")));
        let (shape, title) =
            (settings.join(","), format!("a new sort of node ({})", settings.join(", ").replace("label=", "")));
        let blueprint = syntax::node_shape(self.cluster, &shape).ok()?;
        Some((Nodes { shape, title, zone: None, count: 1, hourly: None }, blueprint))
    }

    /// No node can be added to a zone that the change has taken down.
    fn in_each_zone(&self, sorts: Vec<(Nodes, Blueprint)>, end: &Cluster) -> Vec<(Nodes, Blueprint)> {
        let zones: BTreeSet<&Sym> =
            end.nodes.iter().filter(|(_, node)| node.is_ready()).filter_map(|(_, node)| node.zone()).collect();
        if zones.is_empty() {
            return sorts;
        }
        let place = |((nodes, blueprint), zone): (&(Nodes, Blueprint), &&Sym)| {
            (Nodes { zone: Some((*zone).clone()), ..nodes.clone() }, blueprint.clone().in_zone(self.cluster, zone))
        };
        sorts.iter().cartesian_product(&zones).map(place).collect()
    }

    /// Where an autoscaler is evidently installed, Pending may not be the end of it.
    pub(crate) fn autoscaler_note(&self, snags: &[&Snag]) -> Result<Option<Warning>, Error> {
        let pending: Vec<&Snag> =
            snags.iter().copied().filter(|snag| scene(snag).is_some() && !snag.pod.is_daemon()).collect();
        let Some(autoscaler) = pending.first().and_then(|_| installed_autoscaler(self.cluster)) else {
            return Ok(None);
        };
        let first = scene(pending[0]).map(|(_, end)| Arc::as_ptr(end));
        let pending: Vec<&Snag> =
            pending.into_iter().filter(|snag| scene(snag).map(|(_, end)| Arc::as_ptr(end)) == first).collect();
        let (_, helped) = self.grow(&pending, Market::Copies, &BTreeSet::new())?;
        let (helped, left) = pending.iter().map(|snag| snag.workload.clone()).partition(|it| helped.contains(it));
        Ok(Some(Warning::AutoscalerMayAdd { autoscaler, helped, left }))
    }
}

fn installed_autoscaler(cluster: &Cluster) -> Option<&'static str> {
    let runs = |name: &str| cluster.pods.owners().any(|owner| owner.name.contains(name));
    let nodes = || cluster.nodes.iter().map(|(_, node)| node);
    let marks =
        |node: &Arc<whatif_model::Node>| node.taints.iter().any(|taint| taint.key.ends_with("ClusterAutoscaler"));
    if !cluster.node_pools.is_empty()
        || nodes().any(|node| node.labels.has("karpenter.sh/nodepool"))
        || runs("karpenter")
    {
        Some("Karpenter")
    } else {
        (runs("cluster-autoscaler") || nodes().any(marks)).then_some("cluster-autoscaler")
    }
}
