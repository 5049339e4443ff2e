//! Volumes in simulations. The recorder has no provisioner and no attach controller, so these are tested directly.

mod attaching;
mod filters;
mod generic_csi;
mod provisioning;
mod random_edits;
mod zfs;

use serde_json::{Value, json};
use whatif_model::{Cluster, Key, NodeSet, keys};
use whatif_scheduler::Scheduler;
use whatif_sim::questions::volume::{self, ClaimPlacement, ClaimResult, ClaimState};
use whatif_sim::storage::{Failure, ProvisionerFlags};
use whatif_testkit::sketch::{Sketch, merge};

const DRIVER: &str = "csi.example.com";
const WAITS: &str = "WaitForFirstConsumer";

/// A node `n<i>` for each value of `key`, with the driver registered under that key.
fn nodes_in(driver: &str, key: &str, values: &[&str]) -> Sketch {
    values.iter().enumerate().fold(Sketch::with_nodes(&vec![8; values.len()]), |sketch, (i, value)| {
        let name = format!("n{}", i + 1);
        let drivers = json!({"spec": {"drivers": [{"name": driver, "nodeID": name, "topologyKeys": [key]}]}});
        sketch.edit("Node", &name, json!({"metadata": {"labels": {key: value}}})).storage("CSINode", &name, drivers)
    })
}

/// With the class `disk`, which waits for its pod.
fn zoned(zones: &[&str]) -> Sketch {
    nodes_in(DRIVER, keys::ZONE, zones).class("disk", DRIVER, WAITS, json!({}))
}

fn claim_spec(class: &str, size: &str) -> Value {
    json!({"storageClassName": class, "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}})
}

fn mounts(claim: &str) -> Value {
    json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": claim}}]})
}

fn pinned(key: &str, value: &str) -> Value {
    let term = json!({"matchExpressions": [{"key": key, "operator": "In", "values": [value]}]});
    json!({"nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}})
}

trait StorageSketch {
    fn storage(self, kind: &str, name: &str, extra: Value) -> Self;
    fn class(self, name: &str, provisioner: &str, binding: &str, extra: Value) -> Self;
    fn claim(self, name: &str, spec: Value) -> Self;
    /// A free 10Gi volume of the class `disk`, unless `spec` says otherwise.
    fn volume(self, name: &str, spec: Value) -> Self;
    /// The claim, and its volume `pv-<claim>`.
    fn bound(self, claim: &str, volume_spec: Value) -> Self;
    fn cluster(&self) -> Cluster;
}

impl StorageSketch for Sketch {
    fn storage(self, kind: &str, name: &str, extra: Value) -> Self {
        self.object("storage.k8s.io/v1", kind, name, extra)
    }

    fn class(self, name: &str, provisioner: &str, binding: &str, extra: Value) -> Self {
        self.storage(
            "StorageClass",
            name,
            merge(json!({"provisioner": provisioner, "volumeBindingMode": binding}), &extra),
        )
    }

    fn claim(self, name: &str, spec: Value) -> Self {
        self.object("v1", "PersistentVolumeClaim", name, json!({"spec": spec}))
    }

    fn volume(self, name: &str, spec: Value) -> Self {
        let usual = json!({"storageClassName": "disk", "accessModes": ["ReadWriteOnce"], "capacity": {"storage": "10Gi"},
            "csi": {"driver": DRIVER, "volumeHandle": name}});
        self.object("v1", "PersistentVolume", name, json!({"spec": merge(usual, &spec)}))
    }

    fn bound(self, claim: &str, volume_spec: Value) -> Self {
        let volume = format!("pv-{claim}");
        let bound = json!({"metadata": {"annotations": {"pv.kubernetes.io/bind-completed": "yes"}},
            "spec": merge(claim_spec("disk", "10Gi"), &json!({"volumeName": volume}))});
        let held = merge(json!({"claimRef": {"namespace": "shop", "name": claim}}), &volume_spec);
        self.volume(&volume, held).object("v1", "PersistentVolumeClaim", claim, bound)
    }

    fn cluster(&self) -> Cluster {
        whatif_load::fixture(&self.text())
    }
}

/// What becomes of one of the sketch's claims, with its pod on `node`.
fn follow_with(sketch: &Sketch, claim: &str, node: Option<&str>, flags: ProvisionerFlags) -> ClaimResult {
    let mut cluster = sketch.cluster();
    let claim = (**cluster.storage.claims.get(&Key::new("shop", claim)).unwrap()).clone();
    let node = node.map(|name| cluster.nodes.id(&name.into()).unwrap());
    volume::follow(&mut cluster, &Scheduler::default(), claim, node, flags)
}

/// The one landing of the claim `new`.
#[track_caller]
fn land(sketch: &Sketch, node: Option<&str>) -> ClaimPlacement {
    let mut landings = follow_with(sketch, "new", node, ProvisionerFlags::default()).placements;
    assert_eq!(landings.len(), 1);
    landings.remove(0)
}

#[track_caller]
fn place(landing: &ClaimPlacement) -> String {
    match &landing.outcome {
        ClaimState::Fails(failure) => panic!("{failure}"),
        _ => landing.located().unwrap().volume.location().to_string(),
    }
}

#[track_caller]
fn failure(landing: &ClaimPlacement) -> &Failure {
    let ClaimState::Fails(failure) = &landing.outcome else { panic!("it lands {}", place(landing)) };
    failure
}

fn names(cluster: &Cluster, nodes: &NodeSet) -> Vec<String> {
    cluster.nodes.sorted(nodes).map(|node| cluster.nodes.name(node).to_string()).collect()
}
