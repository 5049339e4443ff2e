//! The volumes that a pod lists.

use crate::{ClaimSpec, InTree, Key, Sym};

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
    Disk(Box<Disk>),
}

/// A disk of an in-tree plugin, named in a pod or in a PersistentVolume.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Disk {
    pub plugin: InTree,
    pub id: Sym,
    /// For RBD, whose images are only unique within one Ceph cluster.
    pub monitors: Vec<Sym>,
    pub read_only: bool,
}

impl PodVolume {
    pub fn claim_of(&self, pod: &Key) -> Option<Key> {
        match &self.source {
            VolumeSource::Claim(name) => Some(pod.sibling(name.clone())),
            VolumeSource::Ephemeral(_) => Some(pod.sibling(format!("{}-{}", pod.name, self.name))),
            _ => None,
        }
    }

    pub fn is_ephemeral_claim(&self) -> bool {
        matches!(self.source, VolumeSource::Ephemeral(_))
    }

    pub fn disk(&self) -> Option<&Disk> {
        match &self.source {
            VolumeSource::Disk(disk) => Some(disk),
            _ => None,
        }
    }

    /// Whether it could count towards a node's attach limit.
    pub fn may_attach(&self) -> bool {
        !matches!(self.source, VolumeSource::EmptyDir { .. } | VolumeSource::HostPath)
    }
}

impl Disk {
    /// Whether two pods that name these disks cannot share a node.
    pub fn clashes_with(&self, other: &Self) -> bool {
        let is_written = !(self.read_only && other.read_only);
        (self.plugin, &self.id) == (other.plugin, &other.id)
            && match self.plugin {
                InTree::AwsEbs => true,
                InTree::GcePd | InTree::Iscsi => is_written,
                InTree::Rbd => is_written && self.monitors.iter().any(|monitor| other.monitors.contains(monitor)),
                _ => false,
            }
    }

    /// Its handle once migrated to CSI. An EBS volume may be written as `aws://zone/vol-123`.
    pub fn handle(&self) -> &str {
        match self.plugin {
            InTree::AwsEbs => self.id.rsplit('/').next().unwrap_or_default(),
            _ => &self.id,
        }
    }
}
