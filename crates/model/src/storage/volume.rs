//! PersistentVolumes and StorageClasses.

use crate::{
    AccessModes, Disk, InTree, Key, Labels, Operator, PersistentVolumeClaim, Quantity, Reach, Requirement, Sym,
    Timestamp, keys,
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PersistentVolume {
    pub name: Sym,
    pub labels: Labels,
    /// Empty for none.
    pub class: Sym,
    pub size: Quantity,
    pub modes: AccessModes,
    pub raw_block: bool,
    pub attributes_class: Option<Sym>,
    /// Its required node affinity.
    pub reach: Reach,
    pub backing: Backing,
    pub claim: Option<ClaimRef>,
    pub available: bool,
    pub deleting: bool,
    /// It outlives its claim.
    pub retained: bool,
    /// A provisioner made it, so it shows what the class's next volume will be like.
    pub provisioned: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Backing {
    Csi {
        driver: Sym,
        handle: Sym,
    },
    Disk(Disk),
    /// One that is mounted without being attached, such as a local folder or NFS.
    #[default]
    Mounted,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClaimRef {
    pub key: Key,
    /// With one, a later claim of the same name is another claim.
    pub uid: Option<Sym>,
}

impl PersistentVolume {
    pub fn is_reserved_for(&self, claim: &PersistentVolumeClaim) -> bool {
        self.claim.as_ref().is_some_and(|held| held.key == claim.key && (held.uid.is_none() || held.uid == claim.uid))
    }

    pub fn is_free(&self) -> bool {
        self.claim.is_none() && self.available && !self.deleting
    }

    /// What a volume must satisfy even when it is reserved for the claim.
    pub fn can_hold(&self, claim: &PersistentVolumeClaim) -> bool {
        self.size >= claim.spec.size
            && self.raw_block == claim.spec.raw_block
            && self.attributes_class == claim.spec.attributes_class
            && !self.deleting
    }

    /// Whether a free volume of the claim's class may be bound to it.
    pub fn suits(&self, claim: &PersistentVolumeClaim) -> bool {
        self.can_hold(claim)
            && self.modes.covers(claim.spec.modes)
            && claim.spec.selector.as_ref().is_none_or(|selector| selector.matches(&self.labels))
    }

    /// The CSI driver that serves it, directly or by migration.
    pub fn driver(&self) -> Option<&str> {
        match &self.backing {
            Backing::Csi { driver, .. } => Some(driver),
            Backing::Disk(disk) => disk.plugin.driver(),
            Backing::Mounted => None,
        }
    }

    /// Each of its zone and region labels, with the values that it lists. A list with an empty item is ignored.
    pub fn zone_labels(&self) -> impl Iterator<Item = (&Sym, Vec<Sym>)> {
        let labels = self.labels.iter().filter(|(key, _)| ZONE_LABELS.contains(&key.as_str()));
        labels.filter_map(|(key, list)| {
            let values = list.split("__").map(|value| Some(value.trim()).filter(|v| !v.is_empty()).map(Sym::new));
            Some((key, values.collect::<Option<_>>()?))
        })
    }

    /// Its affinity as a node sees it on which its in-tree plugin is migrated, if that differs.
    pub fn translated_reach(&self) -> Option<Reach> {
        let Backing::Disk(disk) = &self.backing else { return None };
        let driver_key = disk.plugin.zone_key()?;
        let in_affinity = |key: &&str| self.reach.terms().iter().flatten().any(|r| r.key == *key);
        let zone_keys = [keys::ZONE, keys::BETA_ZONE].into_iter();
        let (zone_key, reach) = match zone_keys.clone().find(in_affinity) {
            Some(key) => (key, self.reach.renaming(key, driver_key)),
            None => {
                let (key, list) = zone_keys.into_iter().find_map(|key| Some((key, self.labels.value(key)?)))?;
                let values = list.split("__").map(str::trim).filter(|zone| !zone.is_empty()).map(Sym::new).collect();
                (key, self.reach.and(&Requirement { key: driver_key.into(), operator: Operator::In, values }))
            }
        };
        Some(if zone_key == keys::BETA_ZONE { reach.renaming(keys::BETA_REGION, keys::REGION) } else { reach })
    }

    /// Where it is, for people: by its affinity, or else by its zone labels.
    pub fn location(&self) -> Reach {
        if !self.reach.is_everywhere() {
            return self.reach.clone();
        }
        let labels =
            self.zone_labels().map(|(key, values)| Requirement { key: key.clone(), operator: Operator::In, values });
        labels.fold(Reach::default(), |reach, label| reach.and(&label))
    }
}

pub const ZONE_LABELS: [&str; 4] = [keys::BETA_ZONE, keys::BETA_REGION, keys::ZONE, keys::REGION];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StorageClass {
    pub name: Sym,
    pub provisioner: Sym,
    /// `WaitForFirstConsumer`, rather than `Immediate`.
    pub waits_for_consumer: bool,
    /// `allowedTopologies`.
    pub allowed: Reach,
    /// Only those that an answer reads, under lower-case keys.
    pub parameters: Labels,
    pub retains: bool,
    pub is_default: bool,
    pub created: Option<Timestamp>,
}

impl StorageClass {
    pub const NO_PROVISIONER: &str = "kubernetes.io/no-provisioner";

    pub fn provisions(&self) -> bool {
        !self.provisioner.is_empty() && self.provisioner != Self::NO_PROVISIONER
    }

    /// Its provisioner, or the CSI driver that an in-tree one was migrated to.
    pub fn driver(&self) -> Sym {
        InTree::named(&self.provisioner).and_then(InTree::driver).map_or_else(|| self.provisioner.clone(), Sym::new)
    }

    pub fn binding_mode(&self) -> &'static str {
        if self.waits_for_consumer { "WaitForFirstConsumer" } else { "Immediate" }
    }
}
