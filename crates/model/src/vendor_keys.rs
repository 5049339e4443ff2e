//! The list of the labels, annotations and names by which vendors mark Kubernetes' own objects.

use crate::keys;

/// The labels by which providers name a node's pool, most specific first.
pub const POOL_LABELS: [&str; 12] = [
    "karpenter.sh/nodepool",
    "eks.amazonaws.com/nodegroup",
    "alpha.eksctl.io/nodegroup-name",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    "agentpool",
    "karpenter.sh/provisioner-name",
    "doks.digitalocean.com/node-pool",
    "kops.k8s.io/instancegroup",
    "nodepool",
    "node-pool",
    "pool",
];

/// The labels of a node that stands for a service rather than a machine.
pub const VIRTUAL_NODE_LABELS: [(&str, &str); 2] =
    [("eks.amazonaws.com/compute-type", "fargate"), ("type", "virtual-kubelet")];

/// Provisioners whose topology is known even when no CSINode tells it.
pub const PROVISIONER_TOPOLOGY_KEYS: [(&str, &str); 9] = [
    ("rancher.io/local-path", keys::HOSTNAME),
    ("openebs.io/local", keys::HOSTNAME),
    ("microk8s.io/hostpath", keys::HOSTNAME),
    ("topolvm.io", keys::HOSTNAME),
    ("ebs.csi.aws.com", keys::ZONE),
    ("ebs.csi.eks.amazonaws.com", keys::ZONE),
    ("pd.csi.storage.gke.io", keys::ZONE),
    ("disk.csi.azure.com", keys::ZONE),
    ("cinder.csi.openstack.org", keys::ZONE),
];

/// The annotations of Services and Ingresses that say how a load balancer reaches pods.
pub mod balancer_keys {
    pub const INGRESS_CLASS: &str = "kubernetes.io/ingress.class";
    pub const ALB_TARGET_TYPE: &str = "alb.ingress.kubernetes.io/target-type";
    pub const AWS_TYPE: &str = "service.beta.kubernetes.io/aws-load-balancer-type";
    pub const NLB_TARGET_TYPE: &str = "service.beta.kubernetes.io/aws-load-balancer-nlb-target-type";
    pub const ALB_ATTRIBUTES: &str = "alb.ingress.kubernetes.io/load-balancer-attributes";
    pub const NEG: &str = "cloud.google.com/neg";
    pub const NEG_STATUS: &str = "cloud.google.com/neg-status";

    pub const ALL: [&str; 7] =
        [INGRESS_CLASS, ALB_TARGET_TYPE, AWS_TYPE, NLB_TARGET_TYPE, ALB_ATTRIBUTES, NEG, NEG_STATUS];
}
