//! Dynamic resource allocation: devices, and the claims by which pods get them.

use std::sync::{Arc, Mutex, PoisonError};

use derive_more::Display;

use crate::cache::Cache;
use crate::{Key, NodeTerm, Resources, Shared, Sym, Taint, Toleration};

/// An entry of a pod's `spec.resourceClaims`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DeviceUse {
    pub name: Sym,
    pub source: DeviceSource,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DeviceSource {
    /// A claim that pods share.
    Claim(Sym),
    /// Each pod gets its own claim from this template.
    Template(Sym),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DeviceClass {
    pub name: Sym,
    /// CEL expressions, which must all hold.
    pub selectors: Vec<Sym>,
    /// Pods may ask for its devices under this name in `resources`.
    pub extended_resource: Option<Sym>,
}

/// A driver's pool of devices.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DevicePool {
    pub driver: Sym,
    pub name: Sym,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Display)]
#[display("{}/{}/{name}", pool.driver, pool.name)]
pub struct DeviceId {
    pub pool: DevicePool,
    pub name: Sym,
}

/// A ResourceSlice: a part of a pool.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResourceSlice {
    pub name: Sym,
    pub pool: DevicePool,
    /// Only the slices of a pool's highest generation count.
    pub generation: i64,
    /// How many slices that generation has when it is complete.
    pub slice_count: usize,
    /// `None` when each device has its own.
    pub reach: Option<DeviceReach>,
    pub devices: Vec<Device>,
    /// By counter set: what overlapping partitions of one piece of hardware draw on.
    pub counters: Vec<(Sym, Resources)>,
    pub selections: Selections,
}

/// The nodes that can use a device.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DeviceReach {
    Node(Sym),
    Nodes(Vec<NodeTerm>),
    Everywhere,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Device {
    pub name: Sym,
    /// Attributes and capacities are under their full names, `domain/name`.
    pub attributes: Vec<(Sym, Attribute)>,
    pub capacity: Resources,
    pub reach: Option<DeviceReach>,
    pub taints: Vec<Taint>,
    /// By counter set.
    pub consumes: Vec<(Sym, Resources)>,
    /// `allowMultipleAllocations`.
    pub shareable: bool,
}

impl Device {
    pub fn attribute(&self, full_name: &Sym) -> Option<&Attribute> {
        self.attributes.iter().find(|(name, _)| name == full_name).map(|(_, value)| value)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attribute {
    Int(i64),
    Bool(bool),
    Text(Sym),
    Version(Sym),
    /// Of a type that is newer than we know.
    Unknown,
}

/// What a selector says of one device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selection {
    Yes,
    No,
    /// The expression fails on this device, in the real scheduler too.
    Fails(Sym),
    /// We cannot evaluate the expression.
    Unknown(Sym),
}

/// Each selector's answers for a slice's devices. They are kept with the slice, so forks share them and they go with it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selections(Cache<Mutex<Vec<Answers>>>);

type Answers = (Sym, Arc<[Selection]>);

impl Selections {
    const KEPT: usize = 64;

    pub fn get_or_make(&self, selector: &Sym, make: impl FnOnce() -> Arc<[Selection]>) -> Arc<[Selection]> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, answers)) = known.iter().find(|(known, _)| known == selector) {
            return answers.clone();
        }
        if known.len() == Self::KEPT {
            known.remove(0);
        }
        let answers = make();
        known.push((selector.clone(), answers.clone()));
        answers
    }
}

/// A claim's `spec.devices`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DeviceNeeds {
    pub requests: Vec<DeviceRequest>,
    pub constraints: Vec<DeviceConstraint>,
    /// Fields that bear on allocation and that we do not model.
    pub unknown_fields: Vec<Sym>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DeviceRequest {
    pub name: Sym,
    /// One for `exactly`; for `firstAvailable`, in order of preference.
    pub options: Vec<DeviceOption>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DeviceOption {
    /// The request's name, or under `firstAvailable` `request/option`.
    pub name: Sym,
    pub class: Sym,
    pub selectors: Vec<Sym>,
    /// `None` is every matching device, and at least one.
    pub count: Option<usize>,
    /// It may have devices that are in use, and keeps them from nobody.
    pub admin_access: bool,
    pub tolerations: Vec<Toleration>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DeviceConstraint {
    pub attribute: Sym,
    /// The devices must all differ in the attribute, rather than all agree.
    pub distinct: bool,
    /// Requests or options. Empty is all of them.
    pub requests: Vec<Sym>,
}

/// A ResourceClaimTemplate.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResourceClaimTemplate {
    pub key: Key,
    pub needs: Shared<DeviceNeeds>,
}

/// A ResourceClaim.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResourceClaim {
    pub key: Key,
    pub needs: Shared<DeviceNeeds>,
    /// The pod that it was generated for, and the entry of that pod's `spec.resourceClaims`.
    pub generated_for: Option<(Sym, Sym)>,
    pub deleting: bool,
    pub allocation: Option<Allocation>,
    /// Pods by name; any other consumer as `resource/name`.
    pub reserved_for: Vec<Sym>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Allocation {
    /// Without those given for admin access.
    pub devices: Vec<DeviceId>,
    /// Where the claim can be used. `None` is anywhere.
    pub nodes: Option<Vec<NodeTerm>>,
}
