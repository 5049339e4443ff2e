//! Storage classes, claims and volumes for the demos.

use serde_json::{Value, json};
use whatif_model::keys;

use super::app::App;
use super::objects::{merged, object, uid};
use super::scene::Scene;

pub(super) const EBS: &str = "ebs.csi.aws.com";
pub(super) const GP3: &str = "gp3";

/// A claim, or a StatefulSet's template for one.
#[derive(Clone, Copy)]
pub(super) struct Disk {
    pub class: &'static str,
    pub gibibytes: i64,
    pub mode: &'static str,
}

impl Disk {
    pub const fn new(class: &'static str, gibibytes: i64) -> Self {
        Self { class, gibibytes, mode: "ReadWriteOnce" }
    }

    pub fn spec(self) -> Value {
        json!({"storageClassName": self.class, "accessModes": [self.mode], "resources": {"requests": self.size()}})
    }

    fn size(self) -> Value {
        json!({"storage": format!("{}Gi", self.gibibytes)})
    }

    /// The claim `namespace/name` and its volume, which `more` is merged into.
    pub fn bound(self, (namespace, name): (&str, &str), more: Value) -> [Value; 2] {
        let (claim_uid, volume) = (uid("PersistentVolumeClaim", namespace, name), volume_name(namespace, name));
        let claim = json!({
            "metadata": {"annotations": {"pv.kubernetes.io/bind-completed": "yes"}},
            "spec": merged(self.spec(), json!({"volumeName": volume})),
            "status": {"phase": "Bound"},
        });
        let spec = json!({
            "storageClassName": self.class, "accessModes": [self.mode], "capacity": self.size(),
            "claimRef": {"namespace": namespace, "name": name, "uid": claim_uid},
        });
        let body = merged(json!({"spec": spec, "status": {"phase": "Bound"}}), more);
        [
            object("v1", "PersistentVolumeClaim", namespace, name, claim),
            object("v1", "PersistentVolume", "", &volume, body),
        ]
    }
}

pub(super) fn volume_name(namespace: &str, claim: &str) -> String {
    format!("pvc-{}", uid("PersistentVolumeClaim", namespace, claim))
}

pub(super) fn pinned(key: &str, value: &str) -> Value {
    let term = json!({"matchExpressions": [{"key": key, "operator": "In", "values": [value]}]});
    json!({"spec": {"nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}}})
}

pub(super) fn provisioned(driver: &str, handle: &str) -> Value {
    json!({
        "metadata": {"annotations": {"pv.kubernetes.io/provisioned-by": driver}},
        "spec": {"csi": {"driver": driver, "volumeHandle": handle}, "persistentVolumeReclaimPolicy": "Delete"},
    })
}

pub(super) fn storage_object(kind: &str, namespace: &str, name: &str, body: Value) -> Value {
    object("storage.k8s.io/v1", kind, namespace, name, body)
}

pub(super) fn class(name: &str, provisioner: &str, binding: &str, more: Value) -> Value {
    storage_object(
        "StorageClass",
        "",
        name,
        merged(json!({"provisioner": provisioner, "volumeBindingMode": binding}), more),
    )
}

impl Scene {
    /// The namespace and name of each StatefulSet claim of this class, with its pod's node.
    pub fn claims_of(&self, class: &str) -> Vec<(String, String, Disk, usize)> {
        let of_app = |app: &App| {
            let disk = app.disk.filter(|disk| disk.class == class)?;
            let claims = app.homes.iter().enumerate().filter_map(|(i, home)| {
                let node = self.machines.iter().position(|machine| machine.name == *home)?;
                Some((app.namespace.clone(), format!("data-{}-{i}", app.name), disk, node))
            });
            Some(claims.collect::<Vec<_>>())
        };
        self.apps.iter().filter_map(of_app).flatten().collect()
    }

    /// Installs the EBS driver, beside the others that `drivers` registers on a node, and gives the apps their disks.
    pub fn add_ebs(&mut self, drivers: impl Fn(&super::node_group::Machine) -> Value) {
        let default = json!({"metadata": {"annotations": {"storageclass.kubernetes.io/is-default-class": "true"}}});
        self.others.push(class(GP3, EBS, "WaitForFirstConsumer", default));
        self.others.push(storage_object("CSIDriver", "", EBS, json!({"spec": {"attachRequired": true}})));
        self.others.extend(self.machines.iter().map(|node| {
            let ebs =
                json!([{"name": EBS, "nodeID": node.name, "topologyKeys": [keys::ZONE], "allocatable": {"count": 25}}]);
            storage_object("CSINode", "", &node.name, json!({"spec": {"drivers": merged(ebs, drivers(node))}}))
        }));
        for (namespace, name, disk, node) in self.claims_of(GP3) {
            let handle = format!("vol-0{}", &uid("disk", &namespace, &name).replace('-', "")[..16]);
            let zone = pinned(keys::ZONE, self.cloud.zones[self.machines[node].zone]);
            self.others.extend(disk.bound((&namespace, &name), merged(provisioned(EBS, &handle), zone)));
        }
    }
}
