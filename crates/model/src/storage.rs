//! Volumes, claims and their classes.

use crate::{Key, Quantity, Sym};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PodVolume {
    pub name: Sym,
    pub source: VolumeSource,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum VolumeSource {
    Claim(Sym),
    /// A generic ephemeral volume.
    Ephemeral(Box<ClaimSpec>),
    EmptyDir {
        in_memory: bool,
    },
    HostPath,
}

impl PodVolume {
    pub fn claim_of(&self, pod: &Key) -> Option<Key> {
        match &self.source {
            VolumeSource::Claim(name) => Some(pod.sibling(name.clone())),
            VolumeSource::Ephemeral(_) => Some(pod.sibling(format!("{}-{}", pod.name, self.name))),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ClaimSpec {
    pub class: Option<Sym>,
    pub size: Quantity,
}

/// One of a StatefulSet's `volumeClaimTemplates`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClaimTemplate {
    pub name: Sym,
    pub spec: ClaimSpec,
}
