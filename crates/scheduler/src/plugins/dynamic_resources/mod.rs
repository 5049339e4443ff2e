//! DynamicResources: the devices that a pod claims.
//!
//! A claim that has yet to be generated from its template is treated as if it had been.

mod allocator;
mod inventory;
mod selector;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use whatif_model::{Cluster, Kind, NodeId, NodeSet, Pod, ResourceClaim, Warning};

use self::allocator::{Allocator, Solution};
use self::inventory::Inventory;
use self::selector::Selectors;
use crate::device_claims::claim_of;
use crate::filter::{Context, Filter, Findings, PodDevices, Prepared, Trial};
use crate::score::{Scored, normalized};
use crate::{Behaviour, DeviceReason, Reason};

/// The API's limit for `status.reservedFor`.
const MAX_USERS: usize = 256;
/// Enough for every order of four slices.
const MAX_ORDERS: usize = 23;

/// A pod's claims, and what each node can do for them.
pub(crate) struct Claims<'a> {
    cluster: &'a Cluster,
    /// With the nodes that can use each.
    allocated: Vec<(Arc<ResourceClaim>, NodeSet)>,
    wanted: Vec<Arc<ResourceClaim>>,
    inventory: Inventory<'a>,
    selectors: Selectors,
    behaviour: Behaviour,
    /// The preference that each node meets. Pods coming and going change no outcome: preemption frees no device.
    outcomes: RefCell<FxHashMap<NodeId, Result<i64, DeviceReason>>>,
}

pub(super) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    let Context { cluster, pod, behaviour, .. } = *context;
    if !cluster.devices.classes.is_empty() {
        warn_of_extended_resources(context);
    }
    if pod.spec.devices.is_empty() {
        return Prepared::Skip;
    }
    match Claims::new(cluster, pod, behaviour, &|warning| context.warn(warning)) {
        Ok(claims) => {
            let claims = Rc::new(claims);
            context.devices.get_or_init(|| claims.clone());
            Prepared::ready(claims)
        }
        Err(reason) => Prepared::Reject(Reason::Devices(reason)),
    }
}

pub(super) fn score<'a>(context: &Context<'a>, nodes: &NodeSet) -> Scored<'a> {
    let Some(claims) = context.devices.get().filter(|_| context.behaviour.scores_device_preference) else {
        return Scored::Skipped;
    };
    Scored::Tiered(normalized(nodes.iter().map(|node| (node, claims.outcome(node).unwrap_or(0))).collect()))
}

fn warn_of_extended_resources(context: &Context<'_>) {
    for class in context.cluster.devices.classes.iter() {
        let is_requested =
            |name: &&_| context.pod.spec.containers.iter().any(|one| one.requests.names().contains(name));
        if let Some(name) = class.extended_resource.as_ref().filter(is_requested) {
            context.warn(Warning::DeviceClassSuppliesResource { class: class.name.clone(), resource: name.clone() });
        }
    }
}

impl<'a> Claims<'a> {
    fn new(
        cluster: &'a Cluster,
        pod: &Pod,
        behaviour: &Behaviour,
        warn: &dyn Fn(Warning),
    ) -> Result<Self, DeviceReason> {
        let mut claims: Vec<Arc<ResourceClaim>> = Vec::new();
        let is_off = !behaviour.has_dynamic_resources && cluster.devices.classes.is_empty();
        if is_off {
            warn(Warning::ResourceClaimsNotChecked);
        }
        for entry in pod.spec.devices.iter().filter(|_| !is_off) {
            match claim_of(cluster, pod, entry) {
                Ok(claim) if claim.deleting => {
                    return Err(DeviceReason::Waiting(
                        format!("resourceclaim {:?} is being deleted", claim.key.name).into(),
                    ));
                }
                Ok(claim) if claims.iter().any(|other| other.key == claim.key) => {}
                Ok(claim) => claims.push(claim),
                Err((kind, why)) => warn(cluster.provenance.gap(kind).ok_or(DeviceReason::Waiting(why.into()))?),
            }
        }
        let needed = [Kind::DeviceClass, Kind::ResourceSlice, Kind::ResourceClaim];
        let gaps: Vec<Warning> = needed.iter().filter_map(|kind| cluster.provenance.gap(*kind)).collect();
        let can_allocate = needed[..2].iter().all(|kind| cluster.provenance.knows(*kind));
        let (mut allocated, mut wanted) = (Vec::new(), Vec::new());
        for claim in claims {
            if let Some(allocation) = &claim.allocation {
                if claim.reserved_for.len() >= MAX_USERS && !claim.reserved_for.contains(&pod.key.name) {
                    return Err(DeviceReason::InUse(claim.key.clone()));
                }
                let nodes = allocation.nodes.as_ref().map(|terms| cluster.nodes.matching_any(terms));
                allocated.push((claim, nodes.unwrap_or_else(|| cluster.nodes.all().clone())));
                continue;
            }
            gaps.iter().cloned().for_each(warn);
            if can_allocate {
                let mut options = claim.needs.requests.iter().flat_map(|request| &request.options);
                if let Some(lost) = options.find(|option| !cluster.devices.classes.contains(&option.class)) {
                    return Err(DeviceReason::UnknownClass { option: lost.name.clone(), class: lost.class.clone() });
                }
                wanted.push(claim);
            }
        }
        let inventory = Inventory::new(cluster, behaviour.skips_incomplete_device_pools);
        Ok(Self {
            cluster,
            allocated,
            wanted,
            inventory,
            selectors: Selectors::default(),
            behaviour: *behaviour,
            outcomes: RefCell::default(),
        })
    }

    fn solve(&self, node: NodeId) -> Result<Solution, DeviceReason> {
        let (offers, incomplete) = self.inventory.offers(node);
        let is_shared = offers.iter().any(|offer| offer.device.shareable);
        let attempt = |offers| Allocator::new(self, (offers, incomplete))?.solve();
        let is_fault = |solution: &Result<_, _>| matches!(solution, Err(DeviceReason::Error(_)));
        let mut solution = attempt(offers.clone());
        // After a fault the real scheduler tries again, and meets the slices in another order.
        if is_fault(&solution) && !self.behaviour.sorts_device_slices {
            let slices: Vec<_> = offers.chunk_by(|a, b| std::ptr::eq(a.slice, b.slice)).collect();
            let orders = slices.iter().copied().permutations(slices.len()).skip(1).take(MAX_ORDERS);
            solution = orders.map(|order| attempt(order.concat())).find(|other| !is_fault(other)).unwrap_or(solution);
        }
        let unknown = self.wanted.iter().flat_map(|claim| &claim.needs.unknown_fields).unique().join(", ");
        match solution {
            Ok(_) if !unknown.is_empty() => {
                Err(DeviceReason::NotChecked(format!("a claim's {unknown} is not modelled").into()))
            }
            Err(DeviceReason::CannotAllocate(options))
                if is_shared && (options.is_empty() || options.iter().any(|option| option.matching > 0)) =>
            {
                Err(DeviceReason::NotChecked("sharing a device (allowMultipleAllocations) is not modelled".into()))
            }
            solution => solution,
        }
    }
}

impl PodDevices for Claims<'_> {
    fn outcome(&self, node: NodeId) -> Result<i64, DeviceReason> {
        if self.wanted.is_empty() {
            return Ok(0);
        }
        let mut outcomes = self.outcomes.borrow_mut();
        outcomes.entry(node).or_insert_with(|| self.solve(node).map(|solution| solution.preference)).clone()
    }

    fn out_of_reach(&self, node: NodeId) -> Vec<&ResourceClaim> {
        self.allocated.iter().filter(move |(_, nodes)| !nodes.contains(node)).map(|(claim, _)| &**claim).collect()
    }
}

impl Filter for Rc<Claims<'_>> {
    fn check(&self, node: NodeId, _: &Trial<'_>, found: &mut Findings<'_>) {
        let elsewhere = self.out_of_reach(node).into_iter().map(|claim| DeviceReason::Elsewhere(claim.key.clone()));
        self.outcome(node).err().into_iter().chain(elsewhere).for_each(|reason| found.add(Reason::Devices(reason)));
    }

    fn narrow(&self, nodes: &mut NodeSet) {
        self.allocated.iter().for_each(|(_, reaching)| nodes.intersect(reaching));
        nodes.retain(|node| self.outcome(node).is_ok());
    }
}

pub(crate) fn claim_devices(behaviour: &Behaviour, cluster: &Cluster, pod: &Pod, node: NodeId) -> Vec<ResourceClaim> {
    let Ok(claims) = Claims::new(cluster, pod, behaviour, &drop) else { return Vec::new() };
    let allocations = claims.solve(node).map(|solution| solution.allocations).unwrap_or_default();
    let fresh = claims.wanted.iter().zip(allocations.into_iter().map(Some));
    let kept = claims.allocated.iter().map(|(claim, _)| (claim, claim.allocation.clone()));
    let reserve = |(claim, allocation): (&Arc<ResourceClaim>, _)| {
        let reserved_for = claim.reserved_for.iter().chain([&pod.key.name]).unique().cloned().collect();
        ResourceClaim { allocation, reserved_for, ..ResourceClaim::clone(claim) }
    };
    fresh.chain(kept).map(reserve).collect()
}
