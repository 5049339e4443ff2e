//! Karpenter, also as EKS Auto Mode and as AKS node auto-provisioning.

mod node_claim;
mod node_class;
mod node_pool;

pub use node_claim::NodeClaim;
pub use node_class::{AKSNodeClass, EC2NodeClass, Kubelet, NodeClass, NodeClassSpec};
pub use node_pool::{ClaimTemplate, NodePool, Policy, PoolBudget, PoolRequirement};
use whatif_model::CustomResource;

use super::{Program, vendor};

pub const PROGRAM: Program = Program {
    image: "karpenter/controller",
    container: "karpenter",
    settings: &[
        "PREFERENCE_POLICY",
        "MIN_VALUES_POLICY",
        "FEATURE_GATES",
        "VM_MEMORY_OVERHEAD_PERCENT",
        "RESERVED_ENIS",
    ],
};

vendor! {
    kind NodePool {
        resource: cluster_scoped("karpenter.sh/v1", "nodepools"),
        convert: node_pool::node_pool,
        fields: "spec{replicas weight limits disruption template{metadata{labels annotations{=empty}}
                 spec{nodeClassRef requirements taints startupTaints expireAfter terminationGracePeriod}}}
                 status{@conditions}",
        merge: node_pool::merge,
    }
    kind NodeClaim {
        resource: cluster_scoped("karpenter.sh/v1", "nodeclaims"),
        convert: node_claim::node_claim,
        fields: "spec{expireAfter} status{nodeName @conditions}",
    }
    kind EC2NodeClass {
        resource: cluster_scoped("karpenter.k8s.aws/v1", "ec2nodeclasses"),
        convert: node_class::ec2,
        fields: "spec{amiFamily amiSelectorTerms{alias id} instanceStorePolicy blockDeviceMappings{ebs{volumeSize}}
                 kubelet{maxPods podsPerCore kubeReserved systemReserved evictionHard}} status{subnets{zone}}",
    }
    kind NodeClass {
        resource: cluster_scoped("eks.amazonaws.com/v1", "nodeclasses"),
        convert: node_class::auto_mode,
        fields: "spec{ephemeralStorage{size}} status{subnets{zone}}",
    }
    kind AKSNodeClass {
        resource: cluster_scoped("karpenter.azure.com/v1beta1", "aksnodeclasses"),
        convert: node_class::aks,
        fields: "spec{maxPods osDiskSizeGB imageFamily}",
    }
    annotations: ["karpenter.sh/do-not-disrupt", "karpenter.sh/do-not-evict", "karpenter.sh/do-not-consolidate"],
    program: PROGRAM,
    public: "
        [words]
        karpenter WhenEmpty WhenEmptyOrUnderutilized Balanced Empty Underutilized Drifted Initialized Never nodes
        spot on demand reserved aws azure eks amazonaws category generation size hypervisor nitro xen manufacturer amd intel
        nvme version PREFERENCE POLICY MIN VALUES FEATURE GATES VM MEMORY OVERHEAD PERCENT RESERVED ENIS Ignore Respect
        Strict BestEffort SpotToSpotConsolidation bottlerocket windows2019 windows2022 windows2025 RAID0 available nodefs
        [terms]
        karpenter.sh karpenter.sh/provisioner-name karpenter.sh/initialized karpenter.sh/registered
        karpenter.sh/unregistered karpenter.sh/disrupt karpenter.sh/disrupted karpenter.sh/disruption
        karpenter.sh/capacity-type
        [fragments]
        karpenter
        [fields]
        budgets consolidateAfter consolidationPolicy duration nodes reasons minValues group
        [setting-fields]
        consolidateAfter duration nodes expireAfter terminationGracePeriod karpenter.sh/do-not-disrupt volumeSize size
        [amount-fields]
        kubeReserved systemReserved evictionHard",
}
