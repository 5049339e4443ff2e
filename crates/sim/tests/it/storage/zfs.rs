//! A scenario for each of zfs-csi's rules.

use whatif_load::vendors::zfs_csi::{DOMAIN_KEY, DRIVER, Volume};
use whatif_sim::questions::volume::reachability;
use whatif_testkit::sketch::NOW;

use super::*;

const API: &str = "zfs.csi.randomvariable.co.uk/v1alpha1";
const SAMPLED: &str = "2026-01-01T11:59:50Z";
const GI: i64 = 1 << 30;

fn pool(guid: &str, free: i64) -> Value {
    json!({"name": "tank", "guid": guid, "ready": true, "freeBytes": free, "capacityObservedAt": SAMPLED})
}

fn with_owner(sketch: Sketch, name: &str, guid: &str, domain: &str, free: i64) -> Sketch {
    let endpoints =
        ["nfs", "nvme-tcp"].map(|protocol| json!({"protocol": protocol, "host": "192.0.2.1", "port": 2049}));
    let body = json!({"metadata": {"generation": 1},
        "spec": {"networkDomain": domain, "authoritativePoolGUIDs": [guid]},
        "status": {"observedGeneration": 1, "lastObservedTime": NOW, "conditions": [{"type": "Ready", "status": "True"}],
                   "reachableFrom": [domain], "endpoints": endpoints, "pools": [pool(guid, free)]}});
    sketch.object(API, "StorageNode", name, body)
}

/// `n1` and `owner-a` (100Gi free) are in the domain `a`; `n2` and `owner-b` (500Gi) in `b`.
pub(super) fn two_domains() -> Sketch {
    let parameters = |kind: &str| json!({"parameters": {"pool": "tank", "type": kind}});
    let sketch = nodes_in(DRIVER, DOMAIN_KEY, &["a", "b"]).class("block", DRIVER, WAITS, parameters("block")).class(
        "fs",
        DRIVER,
        "Immediate",
        parameters("filesystem"),
    );
    with_owner(with_owner(sketch, "owner-a", "11", "a", 100 * GI), "owner-b", "22", "b", 500 * GI)
}

fn asking(size: &str) -> Sketch {
    two_domains().claim("new", claim_spec("block", size))
}

fn status(sketch: Sketch, owner: &str, status: Value) -> Sketch {
    sketch.edit("StorageNode", owner, json!({"status": status}))
}

fn only_in(sketch: Sketch, domain: &str) -> Sketch {
    let allowed = json!([{"matchLabelExpressions": [{"key": DOMAIN_KEY, "values": [domain]}]}]);
    sketch.edit("StorageClass", "", json!({"allowedTopologies": allowed}))
}

fn with_record(sketch: Sketch, name: &str, extra: Value) -> Sketch {
    let spec = json!({"ownerNode": "owner-a", "pool": "tank", "poolGUID": "11", "networkDomain": "a", "type": "block",
        "capacity": 10 * GI, "volBlockSize": "16k", "volumeID": format!("csi:tank:block:{name}")});
    sketch.object(API, "Volume", name, merge(json!({"spec": spec}), &extra))
}

/// The claim `source` on `owner-a`, its snapshot `nightly`, and the claim `new`, filled from one of them.
fn copying(kind: &str, name: &str) -> Sketch {
    let id = "csi:tank:block:leaf";
    let volume = merge(json!({"csi": {"driver": DRIVER, "volumeHandle": id}}), &pinned(DOMAIN_KEY, "a"));
    let (snapshots, id) = ("snapshot.storage.k8s.io/v1", format!("{id}@nightly"));
    let ready = json!({"boundVolumeSnapshotContentName": "content", "readyToUse": true, "restoreSize": "10Gi"});
    let record = json!({"ownerNode": "owner-a", "poolGUID": "11", "volumeRef": "leaf", "snapshotID": id});
    with_record(asking("10Gi"), "leaf", json!({}))
        .bound("source", volume)
        .object(snapshots, "VolumeSnapshot", "nightly", json!({"status": ready}))
        .object(
            snapshots,
            "VolumeSnapshotContent",
            "content",
            json!({"spec": {"driver": DRIVER}, "status": {"snapshotHandle": id}}),
        )
        .object(API, "Snapshot", "own-name", json!({"spec": record}))
        .edit("PersistentVolumeClaim", "new", json!({"spec": {"dataSource": {"kind": kind, "name": name}}}))
}

/// `owner domain`.
#[track_caller]
fn home(sketch: &Sketch, node: &str) -> String {
    let landing = land(sketch, Some(node));
    let location = place(&landing);
    let home = landing.located().unwrap().home.as_ref().unwrap();
    assert_eq!(location, format!("in network-domain {}", home.domain));
    format!("{} {}", home.owner, home.domain)
}

#[track_caller]
fn refusal(sketch: &Sketch, node: &str) -> String {
    failure(&land(sketch, Some(node))).to_string()
}

#[test]
fn the_pods_domain_comes_before_free_space() {
    assert_eq!([home(&asking("10Gi"), "n1"), home(&asking("10Gi"), "n2")], ["owner-a a", "owner-b b"]);
}

#[test]
fn within_a_domain_most_space_wins_then_the_owners_name() {
    assert_eq!(home(&with_owner(asking("1Gi"), "roomy", "33", "a", 101 * GI), "n1"), "roomy a");
    assert_eq!(home(&with_owner(asking("1Gi"), "roomy", "3", "a", 100 * GI), "n1"), "owner-a a");
}

#[test]
fn the_last_tie_break_is_the_numerically_lowest_guid() {
    let twins = status(asking("60Gi"), "owner-a", json!({"pools": [pool("11", 100 * GI), pool("9", 100 * GI)]}));
    let mut cluster =
        twins.edit("StorageNode", "owner-a", json!({"spec": {"authoritativePoolGUIDs": ["9", "11"]}})).cluster();
    let (claim, node) = ((**cluster.storage.claims.iter().next().unwrap()).clone(), cluster.nodes.id(&"n1".into()));
    volume::follow(&mut cluster, &Scheduler::default(), claim, node, ProvisionerFlags::default());
    assert_eq!(cluster.custom.iter::<Volume>().map(|it| it.pool_guid.as_str()).collect::<Vec<_>>(), ["9"]);
}

#[test]
fn a_full_domain_sends_the_volume_where_the_node_cannot_reach_it_unless_topology_is_strict() {
    assert_eq!(home(&asking("200Gi"), "n1"), "owner-b b");
    assert!(!land(&asking("200Gi"), Some("n1")).is_ok(None));
    let strict = ProvisionerFlags { strict_topology: true, ..ProvisionerFlags::default() };
    let result = follow_with(&asking("200Gi"), "new", Some("n1"), strict);
    assert_eq!(failure(&result.placements[0]).code, Some("ResourceExhausted"));
}

#[test]
fn exhaustion_has_the_drivers_one_message_and_the_cause_that_it_hides() {
    let landing = land(&only_in(asking("200Gi"), "a"), Some("n1"));
    let message = "place volume: no fresh eligible pool \"tank\" has capacity for 214748364800 requested bytes \
                   (214748364800 growth bytes)";
    assert_eq!(failure(&landing).message.as_deref(), Some(message));
    assert_eq!(
        failure(&landing).to_string(),
        "ResourceExhausted: owner-a is full (100Gi free, 200Gi needed); owner-b is unreachable (it serves b, not a)"
    );
    let elsewhere = asking("1Gi").edit("StorageClass", "block", json!({"parameters": {"pool": "flash"}}));
    assert_eq!(refusal(&elsewhere, "n1"), "ResourceExhausted: no owner has a pool named flash");
}

#[test]
fn an_owner_is_fresh_from_30_s_ahead_to_90_s_ago() {
    for (age, is_fresh) in [(90, true), (91, false), (-30, true), (-31, false)] {
        let mut cluster = only_in(asking("1Gi"), "a").cluster();
        std::sync::Arc::make_mut(&mut cluster.provenance).now += age;
        let fault = reachability(&cluster).pools[0].1.fault.clone();
        assert_eq!(fault.map(|(verdict, _)| verdict.word()), (!is_fresh).then_some("stale"), "{age} s");
    }
    let old = status(only_in(asking("1Gi"), "a"), "owner-a", json!({"lastObservedTime": "2026-01-01T11:55:00Z"}));
    assert!(refusal(&old, "n1").contains("owner-a is stale (it last reported 300 s ago"));
}

#[test]
fn each_fault_of_an_owner_or_pool_rules_it_out() {
    let nfs = json!({"protocol": "nfs", "host": "a.example.com", "port": 2049});
    let pools = |extra: Value| json!({"status": {"pools": [merge(pool("11", 100 * GI), &extra)]}});
    for (fault, cause) in [
        (json!({"spec": {"enabled": false}}), "it is disabled"),
        (json!({"status": {"conditions": [{"type": "Ready", "status": "False"}]}}), "it is not Ready"),
        (json!({"metadata": {"generation": 2}}), "since its spec changed"),
        (json!({"status": {"lastObservedTime": null}}), "never reported"),
        (json!({"spec": {"networkDomain": "c"}}), "is not in its reachableFrom"),
        (json!({"status": {"reachableFrom": ["a", "a"]}}), "repeated domain"),
        (json!({"status": {"endpoints": [nfs]}}), "its nvme-tcp endpoint"),
        (
            json!({"status": {"endpoints": [nfs, {"protocol": "nvme-tcp", "host": "[::1]", "port": 1}]}}),
            "nvme-tcp endpoint",
        ),
        (pools(json!({"ready": false})), "the pool is not ready"),
        (pools(json!({"capacityObservedAt": null})), "has not been measured"),
        (pools(json!({"guid": "12"})), "not in authoritativePoolGUIDs"),
        (merge(pools(json!({"guid": "011"})), &json!({"spec": {"authoritativePoolGUIDs": ["011"]}})), "plain positive"),
    ] {
        let refusal = refusal(&only_in(asking("1Gi"), "a").edit("StorageNode", "owner-a", fault), "n1");
        assert!(refusal.contains(cause), "{refusal} lacks {cause}");
    }
}

#[test]
fn volumes_reserve_space_until_the_pools_sample_reflects_them() {
    for (record, owner) in [
        (json!({}), "owner-b b"),
        (json!({"status": {"capacityAccountedAt": "2026-01-01T11:59:20Z"}}), "owner-b b"),
        (json!({"status": {"capacityAccountedAt": SAMPLED}}), "owner-a a"),
        (json!({"status": {"state": "Destroyed"}}), "owner-a a"),
        (json!({"spec": {"poolGUID": "12"}}), "owner-a a"),
    ] {
        assert_eq!(home(&with_record(asking("95Gi"), "other", record.clone()), "n1"), owner, "{record}");
    }
}

#[test]
fn block_sizes_are_aligned_before_they_are_compared() {
    let tight = |class| {
        let sketch = only_in(two_domains(), "a").claim("new", claim_spec(class, "16385"));
        status(sketch, "owner-a", json!({"pools": [pool("11", 20_000)]}))
    };
    assert!(refusal(&tight("block"), "n1").contains("32Ki needed"));
    assert_eq!(home(&tight("fs"), "n1"), "owner-a a");
    assert_eq!(
        home(&tight("block").edit("StorageClass", "block", json!({"parameters": {"blockSize": "512"}})), "n1"),
        "owner-a a"
    );
}

#[test]
fn a_volume_is_pinned_to_one_domain_even_if_its_owner_serves_more() {
    let wide = status(asking("200Gi"), "owner-b", json!({"reachableFrom": ["b", "a"]}));
    assert_eq!(home(&wide, "n1"), "owner-b a");
    assert_eq!(names(&wide.cluster(), &land(&wide, Some("n1")).located().unwrap().nodes), ["n1"]);
}

#[test]
fn an_empty_requirement_takes_the_roomiest_owner_and_its_first_domain_by_name() {
    let sketch =
        status(two_domains(), "owner-b", json!({"reachableFrom": ["b", "ab"]})).claim("new", claim_spec("fs", "1Gi"));
    let flags = ProvisionerFlags { no_immediate_topology: true, ..ProvisionerFlags::default() };
    let landing = &follow_with(&sketch, "new", None, flags).placements[0];
    assert_eq!(
        (landing.accessibility.clone(), place(landing)),
        (Some(Default::default()), "in network-domain ab".into())
    );
    assert!(!landing.is_ok(None), "no node is in that domain");
}

#[test]
fn a_clone_keeps_its_sources_owner_and_domain_even_outside_the_requisite_ones() {
    let clone = || copying("PersistentVolumeClaim", "source");
    let wide = status(clone(), "owner-a", json!({"reachableFrom": ["a", "b"]}));
    assert_eq!(home(&only_in(wide, "b"), "n2"), "owner-a a");
    let full = status(clone(), "owner-a", json!({"pools": [pool("11", 15 * GI)]}));
    assert_eq!(
        refusal(&full, "n2"),
        "ResourceExhausted: it must stay with its source, and owner-a is full (5Gi free, 10Gi needed)"
    );
}

#[test]
fn a_restore_keeps_its_sources_owner_but_takes_its_domain_from_the_request() {
    for name in ["nightly", "own-name"] {
        let restore = || copying("VolumeSnapshot", name);
        assert_eq!(home(&restore(), "n2"), "owner-a a");
        assert_eq!(home(&status(restore(), "owner-a", json!({"reachableFrom": ["a", "b"]})), "n2"), "owner-a b");
        assert!(refusal(&only_in(restore(), "b"), "n2").contains("owner-a is unreachable"));
    }
}

#[test]
fn a_copy_must_be_like_its_source() {
    for (kind, name) in [("PersistentVolumeClaim", "source"), ("VolumeSnapshot", "nightly")] {
        for parameters in [json!({"pool": "flash"}), json!({"type": "filesystem"})] {
            let other = copying(kind, name).edit("StorageClass", "block", json!({"parameters": parameters}));
            assert!(refusal(&other, "n1").starts_with("InvalidArgument: the source is a block volume in pool tank"));
        }
        let smaller =
            copying(kind, name).edit("PersistentVolumeClaim", "new", json!({"spec": claim_spec("block", "5Gi")}));
        assert!(refusal(&smaller, "n1").ends_with("needs 10Gi, more than the 5Gi requested"));
    }
    let imported =
        copying("PersistentVolumeClaim", "source").edit("Volume", "leaf", json!({"spec": {"provenance": "Imported"}}));
    assert!(refusal(&imported, "n1").starts_with("FailedPrecondition"));
    let early =
        copying("VolumeSnapshot", "nightly").edit("VolumeSnapshot", "", json!({"status": {"readyToUse": false}}));
    assert!(refusal(&early, "n1").ends_with("is not ready"));
}

#[test]
fn nothing_fails_over() {
    let existing =
        |sketch: Sketch| follow_with(&sketch, "source", None, ProvisionerFlags::default()).placements.remove(0);
    let source = || status(copying("PersistentVolumeClaim", "source"), "owner-b", json!({"reachableFrom": ["a", "b"]}));
    assert!(existing(source()).is_ok(None));
    let moved = existing(status(source(), "owner-a", json!({"reachableFrom": ["b"]})));
    assert_eq!(moved.located().unwrap().owner_fault.as_deref(), Some("owner-a no longer serves a"));
    assert!(!moved.is_ok(None));
}

#[test]
fn without_the_inventory_the_generic_rules_stand_in_and_the_answer_says_so() {
    let result = follow_with(&asking("9Ti").without("StorageNode"), "new", Some("n1"), ProvisionerFlags::default());
    assert_eq!(place(&result.placements[0]), "in network-domain a");
    assert_eq!(
        result.warnings.iter().map(|warning| warning.code().name()).collect::<Vec<_>>(),
        ["no-storage-inventory"]
    );
    let other_driver = zoned(&["a"]).claim("new", claim_spec("disk", "1Gi"));
    assert_eq!(follow_with(&other_driver, "new", None, ProvisionerFlags::default()).warnings, []);
}
