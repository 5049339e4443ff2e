//! The devices that one node can reach.

use std::sync::Arc;

use itertools::Itertools;
use whatif_model::{Cluster, Device, DeviceId, DeviceReach, NodeId, NodeSet, Quantity, ResourceSlice, Sym};

/// A slice of its pool's newest generation.
#[derive(Clone, Copy)]
pub(super) struct Current<'a> {
    pub slice: &'a ResourceSlice,
    pub pool_is_complete: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Offer<'a> {
    pub slice: &'a ResourceSlice,
    pub device: &'a Device,
    /// Its place in the slice.
    pub position: usize,
    /// Another claim has it.
    pub held: bool,
}

impl Offer<'_> {
    pub fn id(&self) -> DeviceId {
        DeviceId { pool: self.slice.pool.clone(), name: self.device.name.clone() }
    }

    pub fn reach(&self) -> Option<&DeviceReach> {
        self.slice.reach.as_ref().or(self.device.reach.as_ref())
    }
}

pub(super) struct Inventory<'a> {
    cluster: &'a Cluster,
    /// The slices that are not tied to one node, with the nodes that reach each of their devices.
    shared: Vec<(Current<'a>, Vec<Arc<NodeSet>>)>,
    /// A pool that is being republished offers nothing.
    skips_incomplete_pools: bool,
}

impl<'a> Inventory<'a> {
    pub fn new(cluster: &'a Cluster, skips_incomplete_pools: bool) -> Self {
        let reaching = |reach: Option<&DeviceReach>| {
            Arc::new(match reach {
                Some(DeviceReach::Node(name)) => cluster.nodes.id(name).into_iter().collect(),
                Some(DeviceReach::Nodes(terms)) => cluster.nodes.matching_any(terms),
                Some(DeviceReach::Everywhere) => cluster.nodes.all().clone(),
                None => NodeSet::default(),
            })
        };
        let shared = current(cluster, None).map(|current| {
            let ResourceSlice { reach, devices, .. } = current.slice;
            let nodes = match reach {
                Some(reach) => vec![reaching(Some(reach)); devices.len()],
                None => devices.iter().map(|device| reaching(device.reach.as_ref())).collect(),
            };
            (current, nodes)
        });
        Self { cluster, shared: shared.collect(), skips_incomplete_pools }
    }

    /// In order of pool, slice and position; and one pool among them that lacks some of its slices.
    pub fn offers(&self, node: NodeId) -> (Vec<Offer<'a>>, Option<&'a ResourceSlice>) {
        let local = current(self.cluster, Some(self.cluster.nodes.name(node))).map(|current| (current, None));
        let shared = self.shared.iter().map(|(current, nodes)| (*current, Some(nodes)));
        let slices = local.chain(shared).sorted_by_key(|(current, _)| (&current.slice.pool, &current.slice.name));
        let (mut offers, mut incomplete) = (Vec::new(), None);
        for (Current { slice, pool_is_complete }, nodes) in slices {
            let held = self.cluster.devices.held_in(&slice.pool);
            for (position, device) in slice.devices.iter().enumerate() {
                if nodes.is_some_and(|nodes| !nodes[position].contains(node)) {
                    continue;
                }
                if !pool_is_complete {
                    incomplete = incomplete.or(Some(slice));
                }
                if pool_is_complete || !self.skips_incomplete_pools {
                    let held = held.iter().any(|(name, _)| *name == device.name);
                    offers.push(Offer { slice, device, position, held });
                }
            }
        }
        (offers, incomplete)
    }

    /// Whether the hardware that a partition draws on has enough left, beside the held and the `chosen` devices.
    pub fn has_counters_for<'o>(&self, offer: &'o Offer<'a>, chosen: impl Iterator<Item = &'o Offer<'a>>) -> bool {
        if offer.device.consumes.is_empty() {
            return true;
        }
        let (devices, pool) = (&self.cluster.devices, &offer.slice.pool);
        let slices = devices.slices_of(pool).iter().filter(|slice| slice.generation == offer.slice.generation);
        let is_held = |device: &&Device| devices.held_in(pool).iter().any(|(name, _)| *name == device.name);
        let chosen = chosen.filter(|other| other.slice.pool == *pool).map(|other| other.device);
        let held = slices.clone().flat_map(|slice| &slice.devices).filter(is_held);
        let users: Vec<&Device> = held.chain(chosen).chain([offer.device]).collect();
        let drawn = |set: &Sym, counter: &str| -> Quantity {
            let from_set = users.iter().flat_map(|user| &user.consumes).filter(|(name, _)| name == set);
            from_set.filter_map(|(_, amounts)| amounts.get(counter)).sum()
        };
        let sets = slices.flat_map(|slice| &slice.counters);
        sets.filter(|(set, _)| offer.device.consumes.iter().any(|(name, _)| name == set))
            .all(|(set, counters)| counters.iter().all(|(counter, total)| drawn(set, counter) <= total))
    }
}

fn current<'a>(cluster: &'a Cluster, node: Option<&Sym>) -> impl Iterator<Item = Current<'a>> + use<'a> {
    cluster.devices.slices_on(node).iter().filter_map(|slice| {
        let pool = cluster.devices.slices_of(&slice.pool);
        let peers = pool.iter().filter(|other| other.generation == slice.generation).count();
        let is_newest = pool.iter().all(|other| other.generation <= slice.generation);
        is_newest.then_some(Current { slice, pool_is_complete: peers == slice.slice_count })
    })
}
