use serde_json::json;
use whatif_model::{Workload, WorkloadKind};
use whatif_sim::report::Report;
use whatif_testkit::sketch::{Sketch, apart};

use super::*;

/// The report of a new revision, and the most pods that were not terminating at once.
fn roll_out(sketch: &Sketch, kind: WorkloadKind, name: &str) -> (Report, i64) {
    use whatif_sim::trace::Change::{Created, Leaving};
    let mut world = world(sketch);
    let live = Workload::clone(world.cluster().workloads.get(&owner(kind, name)).unwrap());
    let (mut pods, mut most) = (world.cluster().pods.len() as i64, 0);
    world.update_workload(Workload { revision: Some("v2".into()), ..live });
    world.settle().unwrap();
    for event in world.trace() {
        pods += i64::from(event.change == Created) - i64::from(matches!(event.change, Leaving(_)));
        most = most.max(pods);
    }
    (Report::of(&world), most)
}

fn count(report: &Report, outcome: Outcome) -> usize {
    report.pods.iter().filter(|result| result.outcome == outcome).count()
}

#[test]
fn surge_rounds_up_and_unavailability_down() {
    for (replicas, most, lowest) in [(1, 2, 1), (3, 4, 3), (4, 5, 3), (10, 13, 8)] {
        let sketch = Sketch::with_nodes(&[8]).deployment("web", &vec!["n1"; replicas], json!({}));
        let (report, peak) = roll_out(&sketch, WorkloadKind::Deployment, "web");
        assert_eq!((peak, health(&report, "web").lowest_ready), (most, lowest), "{replicas} replicas");
        assert_eq!((count(&report, Outcome::Placed), count(&report, Outcome::Removed)), (replicas, replicas));
    }
}

#[test]
fn recreate_waits_for_the_old_pods_to_end() {
    let sketch = Sketch::with_nodes(&[4, 4]).deployment("web", &["n1", "n2"], apart("web"));
    let (stalled, _) = roll_out(&sketch, WorkloadKind::Deployment, "web");
    assert_eq!(outcomes(&stalled), [Outcome::Pending]);
    let recreate = sketch.edit("Deployment", "web", json!({"spec": {"strategy": {"type": "Recreate"}}}));
    assert_eq!(health(&roll_out(&recreate, WorkloadKind::Deployment, "web").0, "web").seconds_at_zero, 5 + 20);
}

#[test]
fn min_ready_seconds_slow_each_step() {
    let sketch = Sketch::with_nodes(&[4]).deployment("web", &["n1"; 2], json!({}));
    let slow = sketch.clone().edit("Deployment", "web", json!({"spec": {"minReadySeconds": 60}}));
    let [quick, slow] = [sketch, slow].map(|sketch| roll_out(&sketch, WorkloadKind::Deployment, "web").0.seconds);
    assert_eq!(slow - quick, 2 * 60);
}

#[test]
fn a_stateful_set_updates_from_the_top_down_to_its_partition() {
    let sketch = Sketch::with_nodes(&[4]).stateful_set("db", &["n1"; 3], json!({}));
    let sketch =
        sketch.edit("StatefulSet", "db", json!({"spec": {"updateStrategy": {"rollingUpdate": {"partition": 1}}}}));
    let (report, _) = roll_out(&sketch, WorkloadKind::StatefulSet, "db");
    let departures = report.pods.iter().filter_map(|result| Some((result.pod.key.name.as_str(), result.leaves_at?)));
    assert_eq!(departures.collect::<Vec<_>>(), [("db-1", 25), ("db-2", 0)]);
    assert_eq!(health(&report, "db").lowest_ready, 2);
}

#[test]
fn a_daemon_set_updates_in_place_or_by_surging() {
    let sketch = Sketch::with_nodes(&[4, 4, 4]).daemon_set("logs", &["n1", "n2", "n3"], json!({}));
    let surge = json!({"spec": {"updateStrategy": {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}}});
    for (sketch, lowest, most) in [(sketch.clone(), 2, 3), (sketch.edit("DaemonSet", "logs", surge), 3, 4)] {
        let (report, peak) = roll_out(&sketch, WorkloadKind::DaemonSet, "logs");
        assert_eq!((health(&report, "logs").lowest_ready, peak, count(&report, Outcome::Placed)), (lowest, most, 3));
    }
}
