//! The annotations that answers read. Others may hold anything, secrets included, and are never kept.

use serde::de::{Deserialize, Deserializer, MapAccess};
use whatif_model::prune_keys;
use whatif_model::{Labels, balancer_keys, keys, mesh_keys};

use super::keeps_annotation;
use super::wire::{Fields, Map, Text, read_fields};

pub(super) const DEPLOYMENT_REVISION: &str = "deployment.kubernetes.io/revision";
/// On a generated claim, the entry of its pod's `spec.resourceClaims`.
pub(crate) const POD_CLAIM_NAME: &str = "resource.kubernetes.io/pod-claim-name";
pub(super) const SELECTED_NODE: &str = "volume.kubernetes.io/selected-node";
pub(super) const BETA_CLASS: &str = "volume.beta.kubernetes.io/storage-class";
pub(super) const BIND_COMPLETED: &str = "pv.kubernetes.io/bind-completed";
pub(super) const PROVISIONED_BY: &str = "pv.kubernetes.io/provisioned-by";
pub(super) const MIGRATED_PLUGINS: &str = "storage.alpha.kubernetes.io/migrated-plugins";
pub(super) const IS_DEFAULT: &str = "storageclass.kubernetes.io/is-default-class";
pub(super) const BETA_IS_DEFAULT: &str = "storageclass.beta.kubernetes.io/is-default-class";

const KEYS: &[&str] = &[
    keys::MIRROR,
    keys::DELETION_COST,
    DEPLOYMENT_REVISION,
    POD_CLAIM_NAME,
    SELECTED_NODE,
    BETA_CLASS,
    BIND_COMPLETED,
    PROVISIONED_BY,
    MIGRATED_PLUGINS,
    IS_DEFAULT,
    BETA_IS_DEFAULT,
    keys::RESTARTED_AT,
    prune_keys::RESOURCE_POLICY,
    prune_keys::SYNC_OPTIONS,
    prune_keys::FLUX_PRUNE,
    "scheduler.alpha.kubernetes.io/defaultTolerations",
    "scheduler.alpha.kubernetes.io/tolerationsWhitelist",
    "scheduler.alpha.kubernetes.io/node-selector",
];

/// Users choose what follows it in a key.
pub(crate) const OUR_PREFIX: &str = "kube-whatif.io/";
/// `container=seconds,…`, with `?` for a hook of unknown length.
pub(crate) const PRE_STOP: &str = "kube-whatif.io/pre-stop";
/// `container=timers,…`.
pub(crate) const SERVERS: &str = "kube-whatif.io/servers";
/// Each entry is `container=name=value;name=value`.
pub(crate) const SETTINGS: &str = "kube-whatif.io/settings";
pub(super) const UNKNOWN_FIELDS: &str = "kube-whatif.io/unknown-fields";
pub(crate) const DIGESTS: &str = "kube-whatif.io/template-digests";
/// On a binding of an admission policy: its parameter objects, as a JSON list.
pub(crate) const PARAMETERS: &str = "kube-whatif.io/parameters";
/// The old API versions in which clients wrote the object.
pub(crate) const API_VERSIONS: &str = "kube-whatif.io/api-versions";
/// What a snapshot adds in place of the fields that it drops.
const DERIVED: [&str; 7] = [PRE_STOP, SERVERS, SETTINGS, UNKNOWN_FIELDS, DIGESTS, PARAMETERS, API_VERSIONS];

fn names_manager(key: &str) -> bool {
    whatif_model::MANAGER_KEYS.iter().any(|(known, _)| *known == key)
}

pub(super) fn is_built_in(key: &str) -> bool {
    KEYS.contains(&key)
        || balancer_keys::ALL.contains(&key)
        || mesh_keys::PLAIN.contains(&key)
        || names_manager(key)
        || key.starts_with(OUR_PREFIX)
}

/// For an annotation of which answers read only a part, what cuts its value down to that. A second cut changes nothing.
pub(crate) fn reducer(key: &str) -> Option<fn(&str) -> String> {
    match key {
        mesh_keys::ISTIO_CONFIG => Some(super::mesh::timers_only),
        _ if key.starts_with(balancer_keys::ALB_ACTIONS) => Some(super::route::forwarded_to),
        _ if key.starts_with(keys::APP_ARMOR_PREFIX) => Some(str::to_owned),
        _ => None,
    }
}

/// What becomes of an annotation that is read.
pub(super) enum Use {
    Derived,
    Manager,
    Kept,
    Reduced(fn(&str) -> String),
}

pub(super) fn use_of(key: &str) -> Option<Use> {
    if DERIVED.contains(&key) {
        Some(Use::Derived)
    } else if names_manager(key) {
        Some(Use::Manager)
    } else if keeps_annotation(key) {
        Some(Use::Kept)
    } else {
        reducer(key).map(Use::Reduced)
    }
}

#[derive(Default)]
pub(crate) struct Annotations<'a> {
    pub kept: Map<'a>,
    /// A snapshot's stand-ins for fields that it dropped.
    pub derived: Map<'a>,
    /// Those that name the tool which deployed it. A manifest lacks them, and is no different for that.
    pub managers: Map<'a>,
}

impl Annotations<'_> {
    pub fn labels(&self) -> Labels {
        self.kept.labels()
    }
}

impl<'de: 'a, 'a> Fields<'de> for Annotations<'a> {
    fn read<M: MapAccess<'de>>(&mut self, key: &Text<'de>, map: &mut M) -> Result<bool, M::Error> {
        match use_of(key) {
            Some(Use::Derived) => self.derived.read(key, map),
            Some(Use::Manager) => self.managers.read(key, map),
            Some(Use::Kept) => self.kept.read(key, map),
            Some(Use::Reduced(reduce)) => {
                let value = map.next_value::<Option<Text<'de>>>()?.unwrap_or_default();
                self.kept.0.push((key.clone(), reduce(&value).into()));
                Ok(true)
            }
            None => Ok(false),
        }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Annotations<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_fields(deserializer)
    }
}
