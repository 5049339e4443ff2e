//! Claims are created, bound and provisioned as pods are placed.

use whatif_model::{Kind, WorkloadKind};
use whatif_sim::questions::scale::{ScaleReport, Target, scale};
use whatif_sim::report::Outcome::*;
use whatif_sim::report::{PodProblem, Report};
use whatif_sim::{Stall, Unplaced};

use super::*;
use crate::changes::{drain, node, outcomes, owner, result, warns, world};

fn with_db(sketch: Sketch, nodes: &[&str], specs: &[Value]) -> Sketch {
    let template = |(name, spec)| json!({"metadata": {"name": name}, "spec": spec});
    let templates: Vec<_> = ["data", "logs"].into_iter().zip(specs).map(template).collect();
    let sketch = sketch.stateful_set("db", nodes, json!({})).edit(
        "StatefulSet",
        "db",
        json!({"spec": {"volumeClaimTemplates": templates}}),
    );
    (0..nodes.len()).fold(sketch, |sketch, i| {
        sketch.edit("Pod", &format!("db-{i}"), json!({"spec": mounts(&format!("data-db-{i}"))}))
    })
}

fn scale_db(sketch: &Sketch, replicas: u32) -> ScaleReport {
    scale(&mut world(sketch), &owner(WorkloadKind::StatefulSet, "db"), Target::Replicas(replicas)).unwrap()
}

fn with_capacity(sketch: Sketch, sizes: &[(&str, &str)]) -> Sketch {
    let sketch = sketch.storage("CSIDriver", DRIVER, json!({"spec": {"storageCapacity": true}}));
    sizes.iter().fold(sketch, |sketch, (zone, size)| {
        let body =
            json!({"storageClassName": "disk", "capacity": size, "nodeTopology": {"matchLabels": {keys::ZONE: zone}}});
        sketch.storage("CSIStorageCapacity", zone, body)
    })
}

#[track_caller]
fn why(report: &Report, pod: &str) -> String {
    match result(report, pod).problem.as_deref().unwrap() {
        PodProblem::Unschedulable(Some(why)) => why.message.clone(),
        PodProblem::Unplaced(Unplaced::Provisioning(why)) | PodProblem::NotCreated(Stall::ClaimRefused(why)) => {
            why.clone()
        }
        other => panic!("{other:?}"),
    }
}

fn homes(report: &Report) -> Vec<&str> {
    let mut homes: Vec<_> = report.pods.iter().filter_map(|result| result.to.as_deref()).collect();
    homes.sort_unstable();
    homes
}

#[test]
fn a_drained_pod_follows_its_volume_or_stays_pending() {
    let db = |zones| {
        with_db(zoned(zones), &["n1"], &[claim_spec("disk", "10Gi")]).bound("data-db-0", pinned(keys::ZONE, "a"))
    };
    assert_eq!(homes(&drain(&db(&["a", "b", "a"]))), ["n3"]);
    assert!(why(&drain(&db(&["a", "b"])), "db-0").contains("1 node(s) didn't match PersistentVolume's node affinity"));
}

#[test]
fn a_volume_made_in_the_simulation_pins_its_pod_from_then_on() {
    let sketch = with_db(zoned(&["a", "b"]), &[], &[claim_spec("disk", "1Gi")]);
    let mut world = world(&sketch);
    let mut db = (**world.cluster().workloads.get(&owner(WorkloadKind::StatefulSet, "db")).unwrap()).clone();
    db.replicas = Some(1);
    world.update_workload(db);
    world.settle().unwrap();
    let mut later = whatif_sim::simulate(world.cluster(), Scheduler::default());
    let nodes = [node(&later, "n1")];
    let drained = whatif_sim::questions::drain::drain(&mut later, &nodes, Default::default()).unwrap();
    assert!(why(&drained.report, "db-0").contains("PersistentVolume's node affinity"));
}

#[test]
fn published_capacity_is_used_up() {
    let sketch = with_capacity(zoned(&["a", "b"]), &[("a", "25Gi"), ("b", "10Gi")]);
    let scaled = scale_db(&with_db(sketch, &[], &[claim_spec("disk", "10Gi")]), 4);
    assert_eq!((homes(&scaled.report), scaled.ceiling.replicas), (vec!["n1", "n1", "n2"], 3));
    assert!(why(&scaled.report, "db-3").contains("2 node(s) did not have enough free storage"));
}

#[test]
fn claims_that_only_fit_one_at_a_time_strand_the_pod_beside_the_first() {
    let two = [claim_spec("disk", "10Gi"), claim_spec("disk", "10Gi")];
    let db = |sizes| with_db(with_capacity(zoned(&["a", "b"]), sizes), &[], &two);
    assert_eq!(homes(&scale_db(&db(&[("a", "20Gi"), ("b", "20Gi")]), 1).report), ["n1"]);
    assert_eq!(
        why(&scale_db(&db(&[("a", "15Gi"), ("b", "20Gi")]), 1).report, "db-0"),
        "logs-db-0 cannot be provisioned: ResourceExhausted: it needs 10Gi, and the driver has room for 5Gi in a"
    );
}

#[test]
fn a_node_without_the_driver_gives_way_to_the_next_best() {
    let sketch = zoned(&["a", "a"]).edit("CSINode", "n1", json!({"spec": {"drivers": []}}));
    assert_eq!(homes(&scale_db(&with_db(sketch, &[], &[claim_spec("disk", "1Gi")]), 1).report), ["n2"]);
}

#[test]
fn a_volume_that_lands_in_another_domain_strands_a_pod_that_cannot_follow() {
    let db = with_db(zfs::two_domains(), &[], &[claim_spec("block", "200Gi")]);
    let tied =
        db.edit("StatefulSet", "db", json!({"spec": {"template": {"spec": {"nodeSelector": {keys::HOSTNAME: "n1"}}}}}));
    let why = why(&scale_db(&tied, 1).report, "db-0");
    assert_eq!(why, "data-db-0 would be provisioned in network-domain b, where the pod cannot run");
}

#[test]
fn zfs_pools_fill_up_and_pods_go_to_the_domain_that_still_has_room() {
    let scaled = scale_db(&with_db(zfs::two_domains(), &[], &[claim_spec("block", "100Gi")]), 7);
    assert_eq!(homes(&scaled.report), ["n1", "n2", "n2", "n2", "n2", "n2"]);
    assert!(why(&scaled.report, "db-6").contains("owner-a is full (0 free, 100Gi needed)"));
}

#[test]
fn an_immediate_claim_is_provisioned_without_regard_to_its_pod() {
    let sketch = zoned(&["a", "b"]).class("now", DRIVER, "Immediate", json!({}));
    let db = with_db(sketch, &[], &[claim_spec("now", "1Gi")]).edit(
        "StatefulSet",
        "db",
        json!({"spec": {
        "podManagementPolicy": "Parallel", "template": {"spec": {"nodeSelector": {keys::ZONE: "a"}}}}}),
    );
    assert_eq!(outcomes(&scale_db(&db, 2).report), [Pending, Placed]);
}

#[test]
fn attach_limits_count_the_new_volumes() {
    let drivers = json!([{"name": DRIVER, "topologyKeys": [keys::ZONE], "allocatable": {"count": 2}}]);
    let sketch = zoned(&["a", "b"]).edit("CSINode", "", json!({"spec": {"drivers": drivers}}));
    assert_eq!(scale_db(&with_db(sketch, &[], &[claim_spec("disk", "1Gi")]), 1).ceiling.replicas, 4);
}

#[test]
fn a_claim_gets_the_default_class_and_must_pass_quotas_and_limits() {
    let default = json!({"metadata": {"annotations": {"storageclass.kubernetes.io/is-default-class": "true"}}});
    let classless = merge(claim_spec("", "10Gi"), &json!({"storageClassName": null}));
    let db = with_db(zoned(&["a"]), &[], &[classless]);
    assert!(why(&scale_db(&db, 1).report, "db-0").contains("pod has unbound immediate PersistentVolumeClaims"));
    let db = db.edit("StorageClass", "disk", default);
    let hard = json!({"spec": {"hard": {"disk.storageclass.storage.k8s.io/requests.storage": "15Gi"}}});
    assert_eq!(
        why(&scale_db(&db.clone().object("v1", "ResourceQuota", "team", hard), 2).report, "db-1"),
        "persistentvolumeclaims \"data-db-1\" is forbidden: exceeded quota: team, requested: \
         disk.storageclass.storage.k8s.io/requests.storage=10Gi, used: disk.storageclass.storage.k8s.io/requests.storage=10Gi, \
         limited: disk.storageclass.storage.k8s.io/requests.storage=15Gi"
    );
    let limits = json!({"spec": {"limits": [{"type": "PersistentVolumeClaim", "max": {"storage": "5Gi"}}]}});
    let refusal = why(&scale_db(&db.object("v1", "LimitRange", "sizes", limits), 1).report, "db-0");
    assert!(refusal.ends_with("maximum storage usage per PersistentVolumeClaim is 5Gi, but request is 10Gi"));
}

#[test]
fn an_ephemeral_volume_goes_with_its_pod_and_frees_its_space_for_the_replacement() {
    let spec = json!({"volumes": [{"name": "tmp", "ephemeral": {"volumeClaimTemplate": {"spec": claim_spec("disk", "10Gi")}}}]});
    let owned = json!({"metadata": {"ownerReferences": [{"kind": "Pod", "name": "web-v1-0", "controller": true}]}});
    let made_by = json!({"metadata": {"annotations": {"pv.kubernetes.io/provisioned-by": DRIVER}}});
    let web = |policy: &str| {
        with_capacity(zoned(&["a", "a"]), &[("a", "5Gi")])
            .deployment("web", &["n1"], spec.clone())
            .bound("web-v1-0-tmp", merge(pinned(keys::ZONE, "a"), &json!({"persistentVolumeReclaimPolicy": policy})))
            .edit("PersistentVolumeClaim", "", owned.clone())
            .edit("PersistentVolume", "", made_by.clone())
    };
    assert_eq!([outcomes(&drain(&web("Delete"))), outcomes(&drain(&web("Retain")))], [[Moves], [Pending]]);
}

#[test]
fn claims_that_were_not_read_are_not_invented() {
    let mut cluster = with_db(zoned(&["a", "b"]), &["n1"], &[claim_spec("absent", "1Gi")]).cluster();
    std::sync::Arc::make_mut(&mut cluster.provenance).known.remove(&Kind::PersistentVolumeClaim);
    let mut world = whatif_sim::simulate(&cluster, Scheduler::default());
    let nodes = [node(&world, "n1")];
    let report = whatif_sim::questions::drain::drain(&mut world, &nodes, Default::default()).unwrap().report;
    assert!(outcomes(&report) == [Moves] && warns(&report, "kind-not-checked"));
}
