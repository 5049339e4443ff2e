//! The disk plugins that were built into Kubernetes, and the CSI drivers that took them over.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum InTree {
    AwsEbs,
    GcePd,
    AzureDisk,
    Cinder,
    Portworx,
    Vsphere,
    Iscsi,
    Rbd,
    FibreChannel,
}

impl InTree {
    const ALL: [Self; 9] = [
        Self::AwsEbs,
        Self::GcePd,
        Self::AzureDisk,
        Self::Cinder,
        Self::Portworx,
        Self::Vsphere,
        Self::Iscsi,
        Self::Rbd,
        Self::FibreChannel,
    ];

    /// As a class's provisioner, and in a CSINode's list of migrated plugins.
    pub fn name(self) -> &'static str {
        match self {
            Self::AwsEbs => "kubernetes.io/aws-ebs",
            Self::GcePd => "kubernetes.io/gce-pd",
            Self::AzureDisk => "kubernetes.io/azure-disk",
            Self::Cinder => "kubernetes.io/cinder",
            Self::Portworx => "kubernetes.io/portworx-volume",
            Self::Vsphere => "kubernetes.io/vsphere-volume",
            Self::Iscsi => "kubernetes.io/iscsi",
            Self::Rbd => "kubernetes.io/rbd",
            Self::FibreChannel => "kubernetes.io/fc",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|plugin| plugin.name() == name)
    }

    pub fn driver(self) -> Option<&'static str> {
        match self {
            Self::AwsEbs => Some("ebs.csi.aws.com"),
            Self::GcePd => Some("pd.csi.storage.gke.io"),
            Self::AzureDisk => Some("disk.csi.azure.com"),
            Self::Cinder => Some("cinder.csi.openstack.org"),
            Self::Portworx => Some("pxd.portworx.com"),
            Self::Vsphere => Some("csi.vsphere.vmware.com"),
            Self::Iscsi | Self::Rbd | Self::FibreChannel => None,
        }
    }

    /// The label that stands for the zone in a volume that has been translated to CSI.
    pub fn zone_key(self) -> Option<&'static str> {
        match self {
            Self::AwsEbs => Some("topology.ebs.csi.aws.com/zone"),
            Self::GcePd => Some("topology.gke.io/zone"),
            Self::Cinder => Some("topology.cinder.csi.openstack.org/zone"),
            _ => None,
        }
    }
}
