use whatif_sim::NotStarting;
use whatif_sim::controllers::node_lifecycle::{Failure, Stranded};
use whatif_sim::questions::outage::{OutageReport, outage};
use whatif_sim::report::{Outcome, PodProblem, Report};

use super::*;

fn lose_with(sketch: &Sketch, nodes: impl IntoIterator<Item = usize>, nodes_deleted: bool) -> OutageReport {
    let mut world = world(sketch);
    let nodes = nodes.into_iter().map(|number| node(&world, &format!("n{number}"))).collect();
    outage(&mut world, &Failure { nodes, nodes_deleted, ..Failure::default() }).unwrap()
}

fn lose(sketch: &Sketch, nodes: impl IntoIterator<Item = usize>) -> Report {
    lose_with(sketch, nodes, false).report
}

fn leaving_times(report: &Report) -> Vec<Option<i64>> {
    report.pods.iter().map(|result| result.leaves_at).collect()
}

fn stranded(report: &Report) -> Option<Stranded> {
    if let Some(PodProblem::Stranded(why)) = report.pods[0].problem.as_deref() { Some(*why) } else { None }
}

#[test]
fn a_pod_is_down_at_once_and_replaced_when_its_toleration_ends() {
    let sketch = zoned("ab").deployment("web", &["n1"], tolerating(Some(300)));
    let report = lose(&sketch.budget("web", json!({"maxUnavailable": 0})), [1]);
    assert_eq!(health(&report, "web").history, [(0, 0), (50 + 300 + 20, 1)]);
    assert!(report.is_ok());
}

#[test]
fn a_lost_zone_is_evicted_one_node_every_ten_seconds() {
    let report = lose(&zoned("aaab").deployment("web", &["n1", "n2", "n3"], tolerating(Some(300))), 1..=3);
    assert_eq!(leaving_times(&report), [Some(350), Some(360), Some(370)]);
}

#[test]
fn a_zone_that_is_mostly_down_evicts_nothing_if_small_and_slowly_if_large() {
    let with_web = |zones: &str| zoned(zones).deployment("web", &["n1"], tolerating(Some(300)));
    assert_eq!(stranded(&lose(&with_web("aaaaab"), 1..=3)), Some(Stranded::ZoneMostlyDown));
    assert_eq!(stranded(&lose(&with_web("aaaaaab"), 1..=3)), None, "half is under 55%");
    assert_eq!(stranded(&lose(&with_web("ab"), 1..=2)), Some(Stranded::AllDown));
    let pace = |size: usize| lose_with(&with_web(&"a".repeat(size)), 1..=30, false).response.zones[0].pace;
    assert_eq!([pace(50), pace(51), pace(60)], [Err(Stranded::ZoneMostlyDown), Ok(100), Ok(10)]);
}

#[test]
fn a_large_zone_ends_when_it_would_node_by_node() {
    let names: Vec<String> = (1..=45).map(|number| format!("n{number}")).collect();
    let homes: Vec<&str> = names.iter().map(String::as_str).collect();
    let report = lose(&zoned(&("a".repeat(45) + "bb")).deployment("web", &homes, tolerating(Some(300))), 1..=45);
    assert_eq!(leaving_times(&report).into_iter().max(), Some(Some(350 + 44 * 10)));
    assert!(report.is_ok() && warns(&report, "evictions-batched"));
}

#[test]
fn what_is_stuck_on_a_dead_node_comes_back_once_the_node_is_deleted() {
    let sketch = zoned("ab").deployment("cache", &["n1"], tolerating(None));
    let sketch =
        sketch.stateful_set("db", &["n1"], tolerating(Some(300))).daemon_set("agent", &["n1", "n2"], json!({}));
    let kept = lose(&sketch, [1]);
    assert!(matches!(result(&kept, "cache-v1-0").problem.as_deref(), Some(PodProblem::Stranded(Stranded::Tolerates))));
    assert!(matches!(result(&kept, "db-0").problem.as_deref(), Some(PodProblem::NeverGoes(_))));
    assert!(health(&kept, "db").is_down_for_good() && health(&kept, "agent").is_ok());

    let deleted = lose_with(&sketch, [1], true).report;
    assert!(deleted.is_ok());
    assert_eq!(["cache-v1-0", "db-0"].map(|pod| result(&deleted, pod).ready_at), [Some(115 + 20); 2]);
}

#[test]
fn a_single_node_volume_is_held_for_good_or_until_its_forced_detach() {
    let with_mode = |mode: &str| {
        let mounts = json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]});
        let volume = json!({"accessModes": [mode], "capacity": {"storage": "1Gi"},
            "csi": {"driver": "disk", "volumeHandle": "1"}, "claimRef": {"namespace": "shop", "name": "data"}});
        let claim = json!({"accessModes": [mode], "volumeName": "pv", "resources": {"requests": {"storage": "1Gi"}}});
        let bound = merge(annotations(json!({"pv.kubernetes.io/bind-completed": "yes"})), &json!({"spec": claim}));
        let sketch = zoned("aa").deployment("db", &["n1"], merge(mounts, &tolerating(Some(300))));
        sketch.object("v1", "PersistentVolume", "pv", json!({"spec": volume})).object(
            "v1",
            "PersistentVolumeClaim",
            "data",
            bound,
        )
    };
    let held = &lose(&with_mode("ReadWriteOnce"), [1]).pods[0];
    assert_eq!(held.outcome, Outcome::Moves);
    assert!(matches!(held.problem.as_deref(), Some(PodProblem::NotStarting(NotStarting::VolumeHeld { .. }))));
    let ready_at = |mode| lose_with(&with_mode(mode), [1], true).report.pods[0].ready_at;
    assert_eq!([ready_at("ReadWriteOnce"), ready_at("ReadWriteMany")], [Some(115 + 360 + 10 + 20), Some(115 + 20)]);
}

#[test]
fn a_storage_owner_takes_the_pods_that_mount_its_volumes() {
    let cluster = whatif_load::demo::cluster("storage", None).unwrap();
    let mut world = whatif_sim::simulate(&cluster, whatif_scheduler::Scheduler::default());
    let report =
        outage(&mut world, &Failure { nodes: Vec::new(), storage_owners: vec!["zfs-b".into()], ..Failure::default() });
    let report = report.unwrap().report;
    let stopped: Vec<_> = report.pods.iter().filter(|result| result.pod.is_healthy()).collect();
    assert!(!stopped.is_empty() && !report.is_ok());
    for result in stopped {
        let Some(PodProblem::NotStarting(NotStarting::StorageDown { claim, owner })) = result.problem.as_deref() else {
            panic!("{result:?}")
        };
        assert!(owner == "zfs-b" && result.pod.claims().any(|own| own == *claim));
    }
}

#[test]
fn the_loss_of_a_quorum_is_said() {
    let sketch = zoned("abc").edit("Node", "n", labels(json!({"node-role.kubernetes.io/control-plane": ""})));
    assert_eq!([1..=1, 1..=2].map(|lost| warns(&lose(&sketch, lost), "control-plane-lost")), [false, true]);
}
