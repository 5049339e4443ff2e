//! What the recordings cannot show of the volume plugins: their details, and inputs with gaps.

use whatif_model::{Kind, Pod};

use super::*;

fn waiting(sketch: Sketch, claim: &str) -> Cluster {
    sketch.pod("probe", "probe", "", mounts(claim)).cluster()
}

fn probe(cluster: &Cluster) -> &Pod {
    cluster.pods.named(&Key::new("shop", "probe")).unwrap()
}

/// Of the last node's last obstacle.
#[track_caller]
fn detail(cluster: &Cluster) -> String {
    let (scheduler, node) = (Scheduler::default(), cluster.nodes.ids().last().unwrap());
    let attempt = scheduler.attempt(cluster, probe(cluster));
    attempt.detail(&attempt.obstacles(node).last().unwrap().reason, node)
}

#[test]
fn details_name_the_claim_the_volume_and_where_it_can_be_reached() {
    let cordoned = || zoned(&["a", "b"]).edit("Node", "n1", json!({"spec": {"unschedulable": true}}));
    let fabric = zoned(&["a", "b"]).edit("Node", "n1", json!({"metadata": {"labels": {"example.com/fabric": "red"}}}));
    for (sketch, (key, value), expected) in [
        (zoned(&["a", "b"]), (keys::ZONE, "a"), "data is in a (volume pv-data)"),
        (zoned(&["a", "b"]), (keys::ZONE, "c"), "data is in c, where no node exists (volume pv-data)"),
        (cordoned(), (keys::ZONE, "a"), "data is in a, where no other node exists (volume pv-data; n1 is cordoned)"),
        (cordoned(), (keys::HOSTNAME, "n1"), "data is on n1, which is cordoned (volume pv-data)"),
        (cordoned(), (keys::HOSTNAME, "n0"), "data is on n0, which no longer exists (volume pv-data)"),
        (
            fabric,
            ("example.com/fabric", "red"),
            "data is in fabric red, and the node has no label example.com/fabric (volume pv-data)",
        ),
    ] {
        assert_eq!(detail(&waiting(sketch.bound("data", pinned(key, value)), "data")), expected);
    }
}

#[test]
fn an_unbound_immediate_claim_is_explained() {
    let event = json!({"type": "Warning", "reason": "ProvisioningFailed", "message": "no space",
        "involvedObject": {"kind": "PersistentVolumeClaim", "namespace": "shop", "name": "data"}});
    let sketch = zoned(&["a"]).claim("data", claim_spec("now", "1Gi"));
    assert_eq!(detail(&waiting(sketch.clone(), "data")), "data is not bound: the StorageClass now does not exist");
    let sketch = sketch.class("now", DRIVER, "Immediate", json!({})).object("v1", "Event", "e", event);
    assert_eq!(detail(&waiting(sketch, "data")), "data is not bound: ProvisioningFailed: no space");
}

#[test]
fn an_object_that_is_absent_only_counts_if_its_kind_was_read() {
    let local = || Sketch::with_nodes(&[1]).class("disk", "kubernetes.io/no-provisioner", WAITS, json!({}));
    let publishing = zoned(&["a"]).storage("CSIDriver", DRIVER, json!({"spec": {"storageCapacity": true}}));
    for (kind, sketch) in [
        (Kind::PersistentVolumeClaim, zoned(&["a"])),
        (Kind::PersistentVolume, zoned(&["a"]).bound("data", json!({})).without("PersistentVolume")),
        (Kind::PersistentVolume, local().claim("data", claim_spec("disk", "1Gi"))),
        (Kind::StorageClass, local().claim("data", claim_spec("disk", "1Gi")).without("StorageClass")),
        (Kind::CsiStorageCapacity, publishing.claim("data", claim_spec("disk", "1Gi"))),
    ] {
        let (mut cluster, scheduler) = (waiting(sketch, "data"), Scheduler::default());
        assert!(scheduler.attempt(&cluster, probe(&cluster)).feasible().is_empty(), "{kind:?}");
        std::sync::Arc::make_mut(&mut cluster.provenance).known.remove(&kind);
        let attempt = scheduler.attempt(&cluster, probe(&cluster));
        assert_eq!(attempt.feasible().len(), 1, "{kind:?}");
        assert!(attempt.warnings().contains(&cluster.provenance.gap(kind).unwrap()), "{kind:?}");
    }
}

#[test]
fn a_pod_without_claims_is_told_nothing_about_storage() {
    let mut cluster =
        zoned(&["a"]).pod("probe", "probe", "", json!({"volumes": [{"name": "tmp", "emptyDir": {}}]})).cluster();
    std::sync::Arc::make_mut(&mut cluster.provenance).known.clear();
    assert_eq!(Scheduler::default().attempt(&cluster, probe(&cluster)).warnings(), []);
}

#[test]
fn from_1_37_a_driver_can_keep_pods_off_the_nodes_that_lack_it() {
    let sketch = zoned(&["a", "b"]).edit("CSINode", "n2", json!({"spec": {"drivers": []}}));
    let sketch = sketch.storage("CSIDriver", DRIVER, json!({"spec": {"preventPodSchedulingIfMissing": true}}));
    let cluster = waiting(sketch.bound("data", json!({"csi": {"driver": DRIVER, "volumeHandle": "data"}})), "data");
    let fitting = |minor| {
        let scheduler = Scheduler::new(Default::default(), whatif_model::Version::new(minor, 0));
        names(&cluster, &scheduler.attempt(&cluster, probe(&cluster)).feasible())
    };
    assert_eq!([36, 37].map(fitting), [vec!["n1", "n2"], vec!["n1"]]);
}
