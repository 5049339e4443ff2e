use whatif_sim::questions::consolidate::Blocker;
use whatif_sim::report::{Outcome, PodProblem};
use whatif_sim::{Halt, Reporting};

use super::*;

fn blockers(report: &ConsolidateReport, node: &str) -> Vec<String> {
    let (_, blockers) = report.blocked.iter().find(|(blocked, _)| blocked.name == node).unwrap();
    let word = |blocker: &Blocker| match blocker {
        Blocker::Pod(result) => format!("{} {:?}", result.pod.key.name, result.outcome),
        other => format!("{other:?}"),
    };
    blockers.iter().map(word).collect()
}

#[test]
fn the_least_utilised_go_first_and_use_up_the_room() {
    let sketch = zoned("aaa").deployment("a", &["n1"], cpu("2")).deployment("b", &["n2"], cpu("1"));
    let report = consolidated(&sketch.deployment("c", &["n3"], cpu("1500m")), None);
    assert_eq!(planned(&report), ["n2"]);
    assert_eq!(report.alone_only.iter().map(|node| node.name.as_str()).collect::<Vec<_>>(), ["n1", "n3"]);
    assert_eq!(report.plan[0].interrupted[0].name, "b");
}

#[test]
fn a_pod_that_moves_again_keeps_its_first_name() {
    let sketch = zoned("aaa").deployment("a", &["n1"], cpu("100m")).deployment("b", &["n2"], cpu("200m"));
    let report = consolidated(&sketch.deployment("c", &["n3"], cpu("3")), None);
    let moves: Vec<_> = report.plan[1].pods.iter().map(|result| result.pod.key.name.as_str()).collect();
    assert_eq!((planned(&report), moves), (vec!["n1", "n2"], vec!["a-v1-0", "b-v1-0"]));
}

#[test]
fn every_blocker_is_given_even_behind_a_budget() {
    let sketch =
        Sketch::with_nodes(&[8, 2]).stateful_set("db", &["n1"], cpu("4")).pod("debug", "debug", "n1", json!({}));
    let sketch = sketch.edit("Node", "n1", labels(json!({"node-role.kubernetes.io/control-plane": ""})));
    let report = consolidated(&sketch.budget("db", json!({"minAvailable": 1})), None);
    assert_eq!(blockers(&report, "n1"), ["ControlPlane", "db-0 Blocked", "debug Lost", "db-0 Pending"]);
}

#[test]
fn a_budget_that_refills_blocks_nothing() {
    let sketch = zoned("aa").deployment("web", &["n1"; 3], json!({})).budget("web", json!({"maxUnavailable": 1}));
    let mut world = world(&sketch);
    let first = [node(&world, "n1")];
    let report = consolidate(&mut world, &first, super::no_margin()).unwrap();
    assert!(report.plan[0].pods.iter().all(|result| result.outcome == Outcome::Moves));
    assert_eq!((report.plan[0].pods.len(), world.cluster().nodes.len()), (3, 1));
}

#[test]
fn room_is_not_found_by_preempting_or_on_a_virtual_node() {
    let sketch = zoned("aaa").object("scheduling.k8s.io/v1", "PriorityClass", "high", json!({"value": 9}));
    let sketch =
        sketch.deployment("api", &["n1"], merge(cpu("3"), &json!({"priorityClassName": "high", "priority": 9})));
    let sketch = sketch.deployment("filler", &["n2"], cpu("3"));
    let report = consolidated(&sketch.edit("Node", "n3", labels(json!({"type": "virtual-kubelet"}))), None);
    assert_eq!([blockers(&report, "n1"), blockers(&report, "n3")], [["api-v1-0 Pending"], ["Virtual"]]);
}

#[test]
fn a_pod_that_would_return_to_the_cordoned_node_needs_another_place() {
    let anywhere = merge(cpu("3"), &json!({"tolerations": [{"operator": "Exists"}]}));
    let report = consolidated(&Sketch::with_nodes(&[8, 1]).deployment("web", &["n1"], anywhere), None);
    assert_eq!(blockers(&report, "n1"), ["web-v1-0 Pending"]);
}

#[test]
fn a_cancelled_question_stops() {
    let mut world = world(&zoned("aa"));
    let nodes = all_nodes(&world);
    world.progress().cancel();
    assert_eq!(consolidate(&mut world, &nodes, super::no_margin()).unwrap_err(), Halt::Cancelled);
}

#[test]
fn a_node_with_no_pod_may_still_hold_data() {
    let host = json!({"key": keys::HOSTNAME, "operator": "In", "values": ["n1"]});
    let local = json!({"capacity": {"storage": "1Gi"}, "local": {"path": "/mnt"},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [host]}]}}});
    let sketch = zoned("aaa").object("v1", "PersistentVolume", "pv", json!({"spec": local}));
    let sketch = sketch.object("v1", "PersistentVolumeClaim", "old", json!({"spec": {"volumeName": "pv"}}));
    let sketch = sketch.object("zfs.csi.randomvariable.co.uk/v1alpha1", "StorageNode", "n2", json!({}));
    assert_eq!(planned(&consolidated(&sketch, None)), ["n3"]);

    let by_autoscaler = consolidated(
        &sketch,
        Some(Autoscaler::Cluster(whatif_sim::autoscalers::cluster_autoscaler::ScaleDown::DEFAULT)),
    );
    let warnings = by_autoscaler.warnings.iter().filter(|warning| warning.code().name() == "node-holds-data");
    assert_eq!((planned(&by_autoscaler).len(), warnings.count()), (3, 2));
}

#[test]
fn a_world_that_wants_only_scenes_gives_on_demand_the_diagnosis_that_another_gives_at_once() {
    let start = world(&Sketch::with_nodes(&[4, 4]).deployment("web", &["n1", "n2"], apart("web")));
    let [at_once, on_demand] = [Reporting::WordsAndScenes, Reporting::Scenes].map(|wanted| {
        let mut world = start.clone().reporting(wanted);
        let nodes = [node(&world, "n1")];
        let report = consolidate(&mut world, &nodes, no_margin()).unwrap();
        let Blocker::Pod(result) = &report.blocked[0].1[0] else { panic!("{:?}", report.blocked) };
        let Some(PodProblem::Unschedulable(Some(why))) = result.problem.as_deref() else { panic!("{result:?}") };
        why.diagnose(world.scheduler()).clone()
    });
    assert_eq!(at_once.groups.len(), 2);
    assert_eq!(on_demand, at_once);
}

#[test]
fn in_a_large_cluster_an_autoscaler_still_expends_a_pod_that_fits_no_gap() {
    let autoscaler = Some(Autoscaler::Cluster(whatif_sim::autoscalers::cluster_autoscaler::ScaleDown::DEFAULT));
    let goes = |priority: i32| {
        let class = json!({"value": priority});
        let sketch = Sketch::with_nodes(&[&[8], &[1; 501][..]].concat());
        let sketch = sketch.object("scheduling.k8s.io/v1", "PriorityClass", "own", class);
        let spec = merge(cpu("2"), &json!({"priorityClassName": "own", "priority": priority}));
        let mut world = world(&sketch.deployment("spare", &["n1"], spec));
        let first = [node(&world, "n1")];
        consolidate(&mut world, &first, Options { autoscaler, ..no_margin() }).unwrap().plan.len() == 1
    };
    assert_eq!([goes(-20), goes(0)], [true, false]);
}
