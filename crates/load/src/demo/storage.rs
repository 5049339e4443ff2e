//! Storage that is not reachable everywhere: zfs-csi over two network domains, zonal disks and a local volume.

use serde_json::{Value, json};
use whatif_model::WorkloadKind::{DaemonSet, Deployment, StatefulSet};
use whatif_model::keys;

use super::app::{App, NODE_CRITICAL};
use super::disks::{Disk, GP3, class, pinned, provisioned, storage_object, volume_name};
use super::node_group::{EKS, NodeGroup};
use super::objects::{DAY, NOW, condition, merged, object, time};
use super::scene::Scene;
use crate::vendors::zfs_csi::{DOMAIN_KEY, DRIVER};

const IN_A: &[(&str, &str)] = &[(DOMAIN_KEY, "fabric-a")];
const IN_B: &[(&str, &str)] = &[(DOMAIN_KEY, "fabric-b")];
const WORKERS: NodeGroup = NodeGroup::new("workers-a", "m5.2xlarge", 7910, 30_560).labelled(IN_A);
const MORE_WORKERS: NodeGroup = NodeGroup::new("workers-b", "m5.2xlarge", 7910, 30_560).labelled(IN_B);
const RENDER: NodeGroup = NodeGroup::new("render", "g4dn.xlarge", 3920, 15_010).gpus(1).labelled(IN_B);
const EDGE: NodeGroup = NodeGroup::new("edge", "m5.xlarge", 3920, 14_680);
const STORAGE: NodeGroup = NodeGroup::new("storage", "i3en.2xlarge", 7910, 62_580).tainted("dedicated", "storage");

/// `worker-a1` is alone in its zone.
const NODES: [(NodeGroup, &str, usize); 9] = [
    (WORKERS, "worker-a1", 0),
    (WORKERS, "worker-a2", 1),
    (WORKERS, "worker-a3", 1),
    (MORE_WORKERS, "worker-b1", 2),
    (MORE_WORKERS, "worker-b2", 2),
    (RENDER, "gpu-b1", 2),
    (EDGE, "edge-1", 1),
    (STORAGE.labelled(IN_A), "zfs-a", 1),
    (STORAGE.labelled(IN_B), "zfs-b", 2),
];

const BLOCK: &str = "zfs-block";
const FILESYSTEM: &str = "zfs-fs";
const LOCAL: &str = "local";
const POOL: &str = "tank";
const OBSERVED: i64 = NOW - 12;

#[derive(Clone, Copy)]
struct Owner {
    name: &'static str,
    domain: &'static str,
    address: &'static str,
    guid: &'static str,
    free_gibibytes: i64,
}

const OWNERS: [Owner; 2] = [
    Owner {
        name: "zfs-a",
        domain: "fabric-a",
        address: "10.10.0.5",
        guid: "7204815529311846021",
        free_gibibytes: 1800,
    },
    Owner {
        name: "zfs-b",
        domain: "fabric-b",
        address: "10.20.0.5",
        guid: "13388146907254470392",
        free_gibibytes: 350,
    },
];

pub(super) fn scene() -> Scene {
    let mut scene = Scene::new(EKS);
    NODES.into_iter().for_each(|(group, name, zone)| scene.add_node(group, name, zone));
    scene.run_all(apps());
    scene.add_ebs(|node| {
        let zfs =
            json!([{"name": DRIVER, "nodeID": node.name, "topologyKeys": [DOMAIN_KEY], "allocatable": {"count": 128}}]);
        if owner_near(node.group).is_some() { zfs } else { json!([]) }
    });
    add_zfs(&mut scene);
    scene.others.push(class(LOCAL, "kubernetes.io/no-provisioner", "WaitForFirstConsumer", json!({})));
    for (namespace, name, disk, node) in scene.claims_of(LOCAL) {
        let on_node = pinned(keys::HOSTNAME, &scene.machines[node].name);
        scene.others.extend(
            disk.bound((&namespace, &name), merged(on_node, json!({"spec": {"local": {"path": "/mnt/nvme0"}}}))),
        );
    }
    scene
}

fn apps() -> Vec<App> {
    let mounts = |claim: &str| json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": claim}}]});
    let reasons = [
        (2, "node(s) had untolerated taint(s)"),
        (6, "node(s) didn't match Pod's node affinity/selector"),
        (1, "node(s) didn't match PersistentVolume's node affinity"),
    ];
    vec![
        App::new(DaemonSet, "kube-system/csi-node", 30, 120)
            .priority(NODE_CRITICAL)
            .spec(json!({"tolerations": [{"operator": "Exists"}]})),
        App::new(StatefulSet, "data/db", 1500, 6144)
            .on(&["worker-a1", "worker-a2", "worker-b1"])
            .disk(Disk::new(GP3, 100))
            .serves_after(30)
            .max_unavailable(1),
        App::new(StatefulSet, "data/ledger", 1000, 4096)
            .on(&["worker-a2", "worker-b1"])
            .disk(Disk::new(BLOCK, 200))
            .serves_after(20)
            .max_unavailable(1),
        App::new(StatefulSet, "data/cache", 500, 8192).on(&["worker-b2"]).disk(Disk::new(LOCAL, 400)).serves_after(8),
        App::new(Deployment, "media/gallery", 250, 512)
            .on(&["worker-a1", "worker-a3"])
            .spec(mounts("assets"))
            .serves_after(8),
        App::new(Deployment, "media/wiki", 250, 512).on(&["worker-a3"]).spec(mounts("wiki")).serves_after(12),
        App::new(Deployment, "media/render", 2000, 8192)
            .within(RENDER)
            .gpus(1)
            .spec(mounts("renders"))
            .unschedulable(&reasons, NODES.len()),
        App::new(Deployment, "media/proxy", 250, 256).within(EDGE).serves_after(4),
    ]
}

fn owner_near(group: NodeGroup) -> Option<Owner> {
    OWNERS.into_iter().find(|owner| group.labels.contains(&(DOMAIN_KEY, owner.domain)))
}

fn zfs_object(kind: &str, name: &str, body: Value) -> Value {
    object(&format!("{DRIVER}/v1alpha1"), kind, "", name, body)
}

fn add_zfs(scene: &mut Scene) {
    let parameters = |kind: &str| json!({"parameters": {"pool": POOL, "type": kind}});
    scene.others.extend([
        class(BLOCK, DRIVER, "WaitForFirstConsumer", parameters("block")),
        class(FILESYSTEM, DRIVER, "Immediate", parameters("filesystem")),
        storage_object("CSIDriver", "", DRIVER, json!({"spec": {"attachRequired": true, "storageCapacity": true}})),
    ]);
    scene.others.extend(OWNERS.into_iter().flat_map(Owner::objects));
    for (namespace, name, disk, node) in scene.claims_of(BLOCK) {
        let owner = owner_near(scene.machines[node].group);
        scene.others.extend(owner.into_iter().flat_map(|owner| owner.volume((&namespace, &name), disk)));
    }
    // A class that binds at once chose their domain by their names, without a look at any pod.
    let [first, _] = OWNERS;
    let shared = |gibibytes| Disk { mode: "ReadWriteMany", ..Disk::new(FILESYSTEM, gibibytes) };
    scene.others.extend(first.volume(("media", "assets"), shared(500)));
    scene.others.extend(first.volume(("media", "renders"), shared(250)));
    scene.others.extend(first.volume(("media", "wiki"), Disk::new(BLOCK, 20)));
    scene.others.extend(first.snapshot(("data", "ledger-nightly"), "data-ledger-0", "200Gi"));
}

fn volume_id(disk_type: &str, volume: &str) -> String {
    format!("csi:{POOL}:{disk_type}:{volume}")
}

impl Owner {
    /// Its StorageNode, and the capacity that the driver publishes for its domain.
    fn objects(self) -> [Value; 2] {
        let endpoint = |protocol, port| json!({"protocol": protocol, "host": self.address, "port": port});
        let pool = json!({
            "name": POOL, "guid": self.guid, "ready": true, "freeBytes": self.free_gibibytes << 30,
            "capacityObservedAt": time(OBSERVED),
        });
        let owner = json!({
            "metadata": {"generation": 1},
            "spec": {"networkDomain": self.domain, "authoritativePoolGUIDs": [self.guid]},
            "status": {
                "observedGeneration": 1, "lastObservedTime": time(OBSERVED), "reachableFrom": [self.domain],
                "conditions": [condition("Ready", true, NOW - 21 * DAY)],
                "endpoints": [endpoint("nfs", 2049), endpoint("nvme-tcp", 4420)], "pools": [pool],
            },
        });
        let capacity = json!({
            "storageClassName": BLOCK, "capacity": format!("{}Gi", self.free_gibibytes),
            "nodeTopology": {"matchLabels": {DOMAIN_KEY: self.domain}},
        });
        let name = format!("{BLOCK}-{}", self.domain);
        [
            zfs_object("StorageNode", self.name, owner),
            storage_object("CSIStorageCapacity", "kube-system", &name, capacity),
        ]
    }

    /// A claim, its PersistentVolume and the driver's Volume.
    fn volume(self, claim: (&str, &str), disk: Disk) -> [Value; 3] {
        let (name, disk_type) =
            (volume_name(claim.0, claim.1), if disk.class == BLOCK { "block" } else { "filesystem" });
        let id = volume_id(disk_type, &name);
        let record = json!({
            "spec": {
                "ownerNode": self.name, "pool": POOL, "poolGUID": self.guid, "networkDomain": self.domain,
                "capacity": disk.gibibytes << 30, "type": disk_type, "volBlockSize": "16k", "volumeID": id, "volName": name,
            },
            "status": {"state": "Ready", "capacityAccountedAt": time(OBSERVED)},
        });
        let [claim, volume] = disk.bound(claim, merged(provisioned(DRIVER, &id), pinned(DOMAIN_KEY, self.domain)));
        [claim, volume, zfs_object("Volume", &name, record)]
    }

    /// A VolumeSnapshot of a block claim, its content and the driver's Snapshot.
    fn snapshot(self, (namespace, name): (&str, &str), claim: &str, size: &str) -> [Value; 3] {
        let (volume, content) = (volume_name(namespace, claim), format!("snapcontent-{name}"));
        let id = format!("{}@{name}", volume_id("block", &volume));
        let snapshot = json!({
            "spec": {"source": {"persistentVolumeClaimName": claim}},
            "status": {"boundVolumeSnapshotContentName": content, "readyToUse": true, "restoreSize": size},
        });
        let held = json!({"spec": {"driver": DRIVER}, "status": {"snapshotHandle": id}});
        let record = json!({
            "spec": {"ownerNode": self.name, "poolGUID": self.guid, "volumeRef": volume, "snapshotID": id},
            "status": {"state": "Ready", "readyToUse": true},
        });
        [
            object("snapshot.storage.k8s.io/v1", "VolumeSnapshot", namespace, name, snapshot),
            object("snapshot.storage.k8s.io/v1", "VolumeSnapshotContent", "", &content, held),
            zfs_object("Snapshot", &format!("snapshot-{name}"), record),
        ]
    }
}
