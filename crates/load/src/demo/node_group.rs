//! Groups of like nodes, labelled as their cloud would.

use serde_json::{Value, json};
use whatif_model::keys;

use super::objects::{DAY, NOW, condition, merge, object, time};

pub(super) const GPU: &str = "nvidia.com/gpu";

#[derive(Clone, Copy)]
pub(super) struct Cloud {
    pub version: &'static str,
    pub region: &'static str,
    pub zones: [&'static str; 3],
    pub group_label: &'static str,
}

pub(super) const EKS: Cloud = Cloud {
    version: "v1.34.3-eks-3c60543",
    region: "us-east-1",
    zones: ["us-east-1a", "us-east-1b", "us-east-1c"],
    group_label: "eks.amazonaws.com/nodegroup",
};

pub(super) const GKE: Cloud = Cloud {
    version: "v1.34.3-gke.1051000",
    region: "us-central1",
    zones: ["us-central1-a", "us-central1-b", "us-central1-c"],
    group_label: "cloud.google.com/gke-nodepool",
};

/// What a node offers, or a pod takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Room {
    pub millicores: i64,
    pub mebibytes: i64,
    pub gpus: i64,
    pub pods: i64,
}

impl Room {
    /// `None` if `taken` does not fit.
    pub fn less(self, taken: Self) -> Option<Self> {
        let rest = Self {
            millicores: self.millicores - taken.millicores,
            mebibytes: self.mebibytes - taken.mebibytes,
            gpus: self.gpus - taken.gpus,
            pods: self.pods - taken.pods,
        };
        (rest.millicores.min(rest.mebibytes).min(rest.gpus).min(rest.pods) >= 0).then_some(rest)
    }
}

#[derive(Clone, Copy)]
pub(super) struct NodeGroup {
    pub name: &'static str,
    pub instance_type: &'static str,
    pub allocatable: Room,
    pub labels: &'static [(&'static str, &'static str)],
    /// The key and value of a NoSchedule taint.
    pub taint: Option<(&'static str, &'static str)>,
}

impl NodeGroup {
    pub const fn new(name: &'static str, instance_type: &'static str, millicores: i64, mebibytes: i64) -> Self {
        let allocatable = Room { millicores, mebibytes, gpus: 0, pods: 58 };
        Self { name, instance_type, allocatable, labels: &[], taint: None }
    }

    pub const fn pods(mut self, pods: i64) -> Self {
        self.allocatable.pods = pods;
        self
    }

    pub const fn gpus(mut self, gpus: i64) -> Self {
        self.allocatable.gpus = gpus;
        self.tainted(GPU, "present")
    }

    pub const fn tainted(self, key: &'static str, value: &'static str) -> Self {
        Self { taint: Some((key, value)), ..self }
    }

    pub const fn labelled(self, labels: &'static [(&'static str, &'static str)]) -> Self {
        Self { labels, ..self }
    }
}

pub(super) struct Machine {
    pub name: String,
    pub group: NodeGroup,
    /// An index into the cloud's zones.
    pub zone: usize,
    pub cordoned: bool,
    pub free: Room,
}

impl Machine {
    pub fn object(&self, cloud: &Cloud) -> Value {
        let NodeGroup { allocatable: room, .. } = self.group;
        let created = NOW - 21 * DAY;
        let cordon = self.cordoned.then_some((keys::UNSCHEDULABLE, ""));
        let taints = self.group.taint.into_iter().chain(cordon);
        let taints: Vec<_> =
            taints.map(|(key, value)| json!({"key": key, "value": value, "effect": "NoSchedule"})).collect();
        let mut allocatable = json!({
            "cpu": format!("{}m", room.millicores),
            "memory": format!("{}Mi", room.mebibytes),
            "ephemeral-storage": "71Gi",
            "pods": room.pods.to_string(),
        });
        if room.gpus > 0 {
            allocatable[GPU] = room.gpus.to_string().into();
        }
        let mut capacity = allocatable.clone();
        capacity["cpu"] = ((room.millicores + 999) / 1000).to_string().into();
        let mut labels = json!({
            keys::HOSTNAME: self.name,
            keys::REGION: cloud.region,
            keys::ZONE: cloud.zones[self.zone],
            keys::INSTANCE_TYPE: self.group.instance_type,
            cloud.group_label: self.group.name,
            "kubernetes.io/arch": "amd64",
            "kubernetes.io/os": "linux",
        });
        self.group.labels.iter().for_each(|(key, value)| labels[key] = (*value).into());
        let mut ready = condition("Ready", true, created + 40);
        merge(&mut ready, json!({"reason": "KubeletReady", "lastHeartbeatTime": time(NOW - 20)}));
        let body = json!({
            "metadata": {"labels": labels, "creationTimestamp": time(created)},
            "spec": {"taints": taints, "unschedulable": self.cordoned},
            "status": {"capacity": capacity, "allocatable": allocatable, "conditions": [ready], "nodeInfo": {"kubeletVersion": cloud.version}},
        });
        object("v1", "Node", "", &self.name, body)
    }
}
