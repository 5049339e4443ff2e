//! Which new nodes would take the pods that a change leaves Pending.

use std::collections::BTreeSet;

use whatif_model::Sym;
use whatif_model::{Cluster, Counting, NodeId, Owner, Pod};
use whatif_sim::controllers::scheduler::forbid_preemption;
use whatif_sim::hypothetical::NodeTemplate;
use whatif_sim::trace::Change;
use whatif_sim::{Halt, World};

/// Nodes that are tried, in all, before the search settles for what it has.
const MAX_PROBES: usize = 1500;
/// Nodes of one offer that other pods may fill before that offer is given up.
const MAX_TAKEN: u32 = 16;

/// A probe looks at each, in the units of [`crate::WORK_LIMIT`].
const WORK_PER_WAITING_POD: usize = 20;

/// A node that could be added.
#[derive(Clone, Debug)]
pub struct Offer<'a> {
    pub template: &'a NodeTemplate,
    /// Above 0, in any unit.
    pub cost: f64,
    /// Its pool, and how many such nodes would use up what that may still have.
    pub headroom: Option<&'a (Sym, u32)>,
}

#[derive(Clone, Debug, Default)]
pub struct Growth {
    /// How many of each offer.
    pub counts: Vec<u32>,
    /// The workloads of which a pod is then placed.
    pub helped: BTreeSet<Owner>,
}

/// Whether an empty node of this shape has the labels, taints and size that the pod needs.
pub fn suits(template: &NodeTemplate, pod: &Pod) -> bool {
    let mut alone = Cluster::default();
    let node = template.node();
    let id: NodeId = alone.put_node(whatif_model::Node {
        name: "".into(),
        labels: node.labels.without(whatif_model::keys::HOSTNAME),
        ..node.clone()
    });
    alone.nodes.open_to(&pod.spec).contains(id)
        && pod.demand(Counting::INCOMING).iter().all(|(name, amount)| node.allocatable.amount(name) >= *amount)
}

/// Adds the node that places most pods of `workloads` for its cost, until none waits, none helps or `limit` is spent.
pub fn grow(mut world: World, workloads: &BTreeSet<Owner>, offers: &[Offer<'_>], limit: u64) -> Result<Growth, Halt> {
    forbid_preemption(&mut world);
    whatif_sim::controllers::disable_autoscalers(&mut world);
    world.come_to_rest()?;
    let mut growth = Growth { counts: vec![0; offers.len()], ..Growth::default() };
    let is_wanted = |world: &World, pod: &Pod| workloads.contains(&world.cluster().workloads.of_pod(pod));
    let probe = |world: &World, offer: usize, batch: u32| {
        let mut probe = Probe { offer, world: world.clone(), count: 0, placed: Vec::new(), worth: 0.0 };
        // Other waiting pods may take the first nodes, as they would in the cluster.
        let mut was_taken = true;
        while was_taken && probe.placed.is_empty() && probe.count < MAX_TAKEN {
            let world = &mut probe.world;
            let earlier = world.trace().len();
            (0..batch).for_each(|_| _ = offers[offer].template.add_to(world));
            world.progress().spend(WORK_PER_WAITING_POD * world.cluster().pods.unplaced().count());
            world.settle()?;
            let placed = || {
                world.trace()[earlier..]
                    .iter()
                    .filter(|it| it.change == Change::Scheduled && !it.pod.is_daemon())
                    .map(|it| &it.pod)
            };
            was_taken = placed().next().is_some();
            probe.placed =
                placed().filter(|pod| is_wanted(world, pod)).map(|pod| world.cluster().workloads.of_pod(pod)).collect();
            probe.count += batch;
        }
        probe.worth = probe.placed.len() as f64 / (offers[offer].cost * f64::from(probe.count));
        Ok::<_, Halt>(probe)
    };
    let (mut probes, mut last, mut batch) = (0, None::<(usize, f64)>, 1);
    while probes < MAX_PROBES
        && (probes == 0 || world.progress().spent() < limit)
        && world.cluster().pods.unplaced().any(|(_, pod)| pod.is_active() && is_wanted(&world, pod))
    {
        // Keep the last offer, in ever larger batches, while it places as many pods for its cost.
        let mut best = match last {
            Some((offer, worth)) => Some(probe(&world, offer, batch)?)
                .filter(|again| again.worth >= worth * (1.0 - 1e-9) && is_allowed(offers, &growth.counts, again)),
            None => None,
        };
        probes += 1;
        if best.is_none() && batch > 1 {
            batch /= 2;
            continue;
        }
        batch *= if best.is_some() { 2 } else { 1 };
        for offer in 0..if best.is_some() { 0 } else { offers.len() } {
            let tried = probe(&world, offer, 1)?;
            probes += 1;
            if tried.worth > best.as_ref().map_or(0.0, |best| best.worth) && is_allowed(offers, &growth.counts, &tried)
            {
                best = Some(tried);
            }
        }
        let Some(best) = best else { break };
        growth.counts[best.offer] += best.count;
        growth.helped.extend(best.placed);
        (last, world) = (Some((best.offer, best.worth)), best.world);
        // Here and not in each probe, so that the probes share what they work out from the start.
        world.rebase();
    }
    Ok(growth)
}

struct Probe {
    offer: usize,
    count: u32,
    world: World,
    placed: Vec<Owner>,
    worth: f64,
}

/// Whether the probe's nodes, with those that were taken before, stay within their pool's limits.
fn is_allowed(offers: &[Offer<'_>], counts: &[u32], probe: &Probe) -> bool {
    let Some((pool, most)) = offers[probe.offer].headroom else { return true };
    let shares = offers.iter().zip(counts).filter_map(|(offer, count)| {
        offer
            .headroom
            .filter(|(own, _)| own == pool && *count > 0)
            .map(|(_, most)| f64::from(*count) / f64::from(*most))
    });
    probe.count <= *most && shares.sum::<f64>() + f64::from(probe.count) / f64::from(*most) <= 1.0 + 1e-9
}
