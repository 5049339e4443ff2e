//! PersistentVolumeClaims, their templates, and the snapshots that they can be restored from.

use std::fmt;

use crate::{Key, Quantity, Selector, Sym};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessMode {
    ReadWriteOnce,
    ReadOnlyMany,
    ReadWriteMany,
    ReadWriteOncePod,
}

impl AccessMode {
    pub const ALL: [Self; 4] = [Self::ReadWriteOnce, Self::ReadOnlyMany, Self::ReadWriteMany, Self::ReadWriteOncePod];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AccessModes(u8);

impl AccessModes {
    pub fn has(self, mode: AccessMode) -> bool {
        self.0 & (1 << mode as u8) != 0
    }

    pub fn covers(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn iter(self) -> impl Iterator<Item = AccessMode> {
        AccessMode::ALL.into_iter().filter(move |mode| self.has(*mode))
    }

    /// A volume with these modes is attached to one node at a time.
    pub fn is_single_node(self) -> bool {
        self.0 != 0 && !self.has(AccessMode::ReadWriteMany) && !self.has(AccessMode::ReadOnlyMany)
    }
}

impl FromIterator<AccessMode> for AccessModes {
    fn from_iter<I: IntoIterator<Item = AccessMode>>(modes: I) -> Self {
        Self(modes.into_iter().fold(0, |bits, mode| bits | 1 << mode as u8))
    }
}

impl fmt::Display for AccessModes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(|mode| format!("{mode:?}")).collect::<Vec<_>>().join(", "))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ClaimSpec {
    /// `None` asks for the default class, and the empty name for none.
    pub class: Option<Sym>,
    pub size: Quantity,
    pub modes: AccessModes,
    /// `volumeMode: Block`.
    pub raw_block: bool,
    /// `None` takes any volume.
    pub selector: Option<Selector>,
    pub attributes_class: Option<Sym>,
    pub volume: Option<Sym>,
    pub source: Option<DataSource>,
}

/// What a new volume is filled from. The namespace is the claim's own unless one is given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DataSource {
    Claim {
        namespace: Option<Sym>,
        name: Sym,
    },
    Snapshot {
        namespace: Option<Sym>,
        name: Sym,
    },
    /// An object of this kind, which a volume populator copies.
    Populator(Sym),
}

/// One of a StatefulSet's `volumeClaimTemplates`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClaimTemplate {
    pub name: Sym,
    pub spec: ClaimSpec,
}

/// A PersistentVolumeClaim.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PersistentVolumeClaim {
    pub key: Key,
    pub uid: Option<Sym>,
    pub spec: ClaimSpec,
    /// The volume controller has finished binding it. The scheduler goes by this, not by the phase.
    pub bind_completed: bool,
    pub lost: bool,
    pub deleting: bool,
    /// The node that the scheduler chose for it, to be provisioned.
    pub selected_node: Option<Sym>,
    /// The pod that controls it, for a generic ephemeral volume.
    pub owner_pod: Option<Sym>,
    /// Why a simulation could not provision it.
    pub failure: Option<Sym>,
}

impl PersistentVolumeClaim {
    pub fn new(key: Key, spec: ClaimSpec) -> Self {
        Self { key, spec, ..Self::default() }
    }

    pub fn bound_volume(&self) -> Option<&Sym> {
        self.spec.volume.as_ref().filter(|_| self.bind_completed)
    }

    pub fn class(&self) -> Option<&Sym> {
        self.spec.class.as_ref().filter(|class| !class.is_empty())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VolumeSnapshot {
    pub key: Key,
    /// The claim that it was taken of.
    pub claim: Option<Sym>,
    pub content: Option<Sym>,
    pub ready: bool,
    pub deleting: bool,
    pub restore_size: Option<Quantity>,
}

/// A VolumeSnapshotContent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VolumeSnapshotContent {
    pub name: Sym,
    pub driver: Sym,
    pub handle: Option<Sym>,
}
