//! The node shapes that could be added, and how many of which would take the pods that are Pending.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use whatif_model::resource::{self, CPU, MEMORY};
use whatif_model::{Cluster, Counting, Node, Owner, Pod, Quantity, Sym, keys};
use whatif_sim::Halt;
use whatif_sim::autoscalers;
use whatif_sim::cost;
use whatif_sim::hypothetical::{NodeTemplate, is_passing};

use crate::Context;
use crate::cause::Cause;
use crate::edit::{Change, NodeShape, Nodes, Step};
use crate::growth::{self, Offer};

/// Pairs of a shape and a zone that are tried for one set of pods. The cheapest are kept.
const MAX_OFFERS: usize = 36;
const GIB: i64 = 1 << 30;
/// Left on a custom machine for its DaemonSet pods, in millicores and in bytes.
const HEADROOM: [(&str, i64); 2] = [(CPU, 1000), (MEMORY, GIB)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NodeSource {
    /// Copies of the cluster's own nodes.
    Copies,
    /// A machine that is sized for the pod.
    Custom,
}

/// A node that could be added.
#[derive(Clone)]
struct Candidate {
    shape: NodeShape,
    zone: Option<Sym>,
    hourly_price: Option<f64>,
    template: NodeTemplate,
    /// Its pool, if an autoscaler bounds that, and how many more such nodes it may have.
    headroom: Option<(Sym, u32)>,
}

impl Candidate {
    fn step(&self, count: u32) -> Step {
        let nodes = Nodes { shape: self.shape.clone(), zone: self.zone.clone(), count };
        Step::new(Change::AddNodes(nodes))
    }

    /// Without prices every node costs the same, but for a small amount by which the smaller wins a tie.
    fn cost(&self) -> f64 {
        const UNPRICED: f64 = 1e6;
        let size = cost::size_of(&self.template.node().allocatable);
        self.hourly_price.unwrap_or(UNPRICED).max(1e-6) * (1.0 + size * 1e-6)
    }
}

impl Context<'_> {
    /// The nodes to add for causes of one scene, and the workloads that they help. No node helps a DaemonSet's pod.
    pub(crate) fn add_nodes(
        &self,
        causes: &[&Cause],
        source: NodeSource,
        excluded: &[Step],
        limit: u64,
    ) -> Result<(Vec<Step>, BTreeSet<Owner>), Halt> {
        let causes =
            causes.iter().filter(|it| !it.pod.is_daemon()).filter_map(|it| Some((it, it.scene()?))).collect_vec();
        let Some((_, (_, end))) = causes.first() else { return Ok(Default::default()) };
        let pods: Vec<&Pod> = causes.iter().map(|(_, (pod, _))| &**pod).collect();
        let mut candidates = self.in_each_zone(self.copies(end), end);
        if source == NodeSource::Custom {
            let misfits = pods.iter().filter(|pod| {
                !crate::safety::needs_control_plane(pod)
                    && !candidates.iter().any(|it| growth::suits(&it.template, pod))
            });
            candidates = self.in_each_zone(misfits.map(|pod| self.sized_for(pod)).collect(), end);
        }
        let candidates = candidates
            .into_iter()
            .unique_by(|it| (it.shape.clone(), it.zone.clone()))
            .filter(|it| !excluded.iter().any(|step| step.overlaps(&it.step(0))))
            .filter(|it| pods.iter().any(|pod| growth::suits(&it.template, pod)));
        let candidates = candidates.sorted_by(|a, b| a.cost().total_cmp(&b.cost())).take(MAX_OFFERS).collect_vec();
        if candidates.is_empty() {
            return Ok(Default::default());
        }
        let offers = candidates
            .iter()
            .map(|it| Offer { template: &it.template, cost: it.cost(), headroom: it.headroom.as_ref() })
            .collect_vec();
        self.progress.spend(end.pods.len());
        let world = whatif_sim::simulate(end, self.scheduler.clone()).watched_by(self.progress.clone());
        let growth = growth::grow(world, &pods.iter().map(|pod| end.workloads.of_pod(pod)).collect(), &offers, limit)?;
        let helped = causes.iter().filter(|(_, (pod, _))| growth.helped.contains(&end.workloads.of_pod(pod)));
        let used = candidates.iter().zip(growth.counts.iter().copied()).filter(|(_, count)| *count > 0);
        Ok((used.map(|(it, count)| it.step(count)).collect(), helped.map(|(it, _)| it.workload.clone()).collect()))
    }

    /// One worker of each type, pool, size and set of taints.
    fn copies(&self, end: &Cluster) -> Vec<Candidate> {
        let is_worker = |node: &Node| !node.is_virtual() && !node.hypothetical && !node.is_control_plane();
        let models = self.cluster.nodes.iter().filter(|(_, node)| is_worker(node)).unique_by(|(_, node)| {
            let size = node.instance_type().is_none().then_some(&node.allocatable);
            (node.instance_type(), node.pool(), size, node.taints.iter().filter(|it| !is_passing(it)).collect_vec())
        });
        let models = models.take(4 * MAX_OFFERS).collect_vec();
        let headroom = autoscalers::headroom(self.cluster, end, &models.iter().map(|(id, _)| *id).collect_vec());
        let copy = |((id, node), headroom): ((_, &Arc<Node>), _)| {
            let stands_for_type =
                |kind: &&Sym| NodeTemplate::of_type(self.cluster, kind).is_some_and(|it| it.node().name == node.name);
            let shape = match node.instance_type().filter(stands_for_type) {
                Some(kind) => NodeShape::InstanceType(kind.clone()),
                None => NodeShape::CopyOf(node.name.clone()),
            };
            // With no prices of the user's own, the fewest nodes are wanted.
            let price = cost::price_of(self.cluster, node).filter(|it| !it.is_list_price);
            let hourly_price = price.map(|it| it.hourly as f64 / 1e6);
            Candidate { shape, zone: None, hourly_price, headroom, template: NodeTemplate::copy_of(self.cluster, id) }
        };
        models.into_iter().zip(headroom).map(copy).collect()
    }

    fn sized_for(&self, pod: &Pod) -> Candidate {
        let [cores, gibibytes] = HEADROOM.map(|(name, unit)| {
            let amount = pod.amount(name, Counting::INCOMING).saturating_add(unit);
            amount.unsigned_abs().div_ceil(unit.unsigned_abs()).next_power_of_two() as i64
        });
        // Machines are sold with 2 to 8 GiB for each core.
        let (cores, gibibytes) = (cores.max(gibibytes / 8), gibibytes.max(cores * 2));
        let scalars = pod.demand(Counting::INCOMING).into_iter().filter(|it| resource::is_scalar(&it.0)).collect_vec();
        let labels = pod.spec.placement.node_selector.iter().filter(|(key, _)| **key != keys::HOSTNAME);
        let labels = labels.map(|(key, value)| (key.clone(), value.clone())).collect_vec();
        let amounts = [(CPU.into(), cores), (MEMORY.into(), gibibytes.saturating_mul(GIB))].into_iter();
        let allocatable = amounts.chain(scalars.clone()).map(|(name, it)| (name, Quantity::from_units(it))).collect();
        let template = NodeTemplate::custom(self.cluster, allocatable, &labels.iter().cloned().collect(), Vec::new());
        let shape = NodeShape::Custom { cores, gibibytes, scalars, labels };
        Candidate { shape, zone: None, hourly_price: None, template, headroom: None }
    }

    /// No node can be added to a zone that the change has taken down.
    fn in_each_zone(&self, candidates: Vec<Candidate>, end: &Cluster) -> Vec<Candidate> {
        if self.cluster.nodes.zones().is_empty() {
            return candidates;
        }
        let mut zones = end.nodes.zones_among(end.nodes.ready());
        zones.retain(|zone| !self.lost_zones.contains(*zone));
        let place = |(it, zone): (Candidate, &&Sym)| Candidate {
            zone: Some((*zone).clone()),
            template: it.template.in_zone(self.cluster, zone),
            ..it
        };
        candidates.into_iter().cartesian_product(&zones).map(place).collect()
    }
}
