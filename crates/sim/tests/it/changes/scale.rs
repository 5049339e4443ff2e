use serde_json::json;
use whatif_model::WorkloadKind;
use whatif_sim::questions::scale::{ScaleError, ScaleReport, Target, scale};
use whatif_sim::report::Outcome::*;
use whatif_sim::report::PodProblem;
use whatif_testkit::sketch::{Sketch, cpu, merge};

use super::*;

fn web() -> Sketch {
    Sketch::with_nodes(&[4, 3]).deployment("web", &["n1", "n2"], cpu("1"))
}

fn scale_web(sketch: &Sketch, target: Target) -> ScaleReport {
    scale(&mut world(sketch), &owner(WorkloadKind::Deployment, "web"), target).unwrap()
}

#[test]
fn it_doubles_and_finds_what_stops_the_replica_after_the_last() {
    let scaled = scale_web(&web(), Target::Double);
    assert_eq!((scaled.to, scaled.ceiling.replicas, outcomes(&scaled.report)), (4, 7, vec![Placed, Placed]));
    let Some(PodProblem::Unschedulable(Some(why))) = scaled.ceiling.next.unwrap().problem.map(|it| *it) else {
        panic!()
    };
    assert!(why.message.starts_with("0/2 nodes are available: 2 Insufficient cpu."), "{}", why.message);
    assert!(scale_web(&web(), Target::Max).report.is_ok());
    assert!(!scale_web(&web(), Target::Add(6)).report.is_ok());
}

#[test]
fn a_quota_is_a_ceiling_and_each_refused_replica_is_listed() {
    let sketch = web().object("v1", "ResourceQuota", "team", json!({"spec": {"hard": {"requests.cpu": 3}}}));
    let scaled = scale_web(&sketch, Target::Replicas(5));
    assert_eq!((scaled.ceiling.replicas, outcomes(&scaled.report)), (3, vec![Refused, Refused, Placed]));
}

#[test]
fn the_autoscalers_maximum_is_judged() {
    for (most, fits) in [(7, true), (8, false)] {
        let spec = json!({"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}, "maxReplicas": most});
        let sketch = web().object("autoscaling/v2", "HorizontalPodAutoscaler", "web", json!({"spec": spec}));
        assert_eq!(scale_web(&sketch, Target::Double).autoscaler.unwrap().1, fits);
    }
}

#[test]
fn the_ceiling_leaves_other_pods_alone_though_a_real_scale_up_would_not() {
    let sketch = Sketch::with_nodes(&[2])
        .object("scheduling.k8s.io/v1", "PriorityClass", "high", json!({"value": 1000}))
        .deployment("web", &["n1"], merge(cpu("1"), &json!({"priorityClassName": "high", "priority": 1000})))
        .deployment("filler", &["n1"], cpu("1"));
    let scaled = scale_web(&sketch, Target::Double);
    assert_eq!((scaled.ceiling.replicas, outcomes(&scaled.report)), (1, vec![Preempted, Placed]));
    assert!(!scaled.report.is_ok());
}

#[test]
fn a_scale_down_takes_cheap_pods_first_then_those_that_share_a_node() {
    let sketch = Sketch::with_nodes(&[4, 4]).deployment("web", &["n1", "n2", "n2"], json!({}));
    assert_eq!(scale_web(&sketch, Target::Replicas(2)).report.pods[0].from.as_deref(), Some("n2"));
    let cheap = json!({"metadata": {"annotations": {"controller.kubernetes.io/pod-deletion-cost": "-1"}}});
    assert_eq!(
        scale_web(&sketch.edit("Pod", "web-v1-0", cheap), Target::Replicas(2)).report.pods[0].from.as_deref(),
        Some("n1")
    );
}

#[test]
fn it_works_from_pods_alone() {
    let scaled = scale_web(&web().without("Deployment").without("ReplicaSet"), Target::Double);
    assert_eq!((scaled.report.is_ok(), health(&scaled.report, "web").ready), (true, 4));
}

#[test]
fn what_has_no_replicas_is_refused() {
    let mut world = world(&web().daemon_set("logs", &["n1"], json!({})).pod("debug", "debug", "n1", json!({})));
    let mut refusal = |kind, name, target| scale(&mut world, &owner(kind, name), target).unwrap_err();
    assert!(matches!(refusal(WorkloadKind::DaemonSet, "logs", Target::Double), ScaleError::DaemonSet(_)));
    assert!(matches!(refusal(WorkloadKind::Pod, "debug", Target::Double), ScaleError::Naked(_)));
    assert!(matches!(refusal(WorkloadKind::Deployment, "web", Target::Add(u32::MAX)), ScaleError::TooMany(_)));
}

#[test]
fn the_room_that_a_nomination_leaves_is_taken_at_once() {
    let sketch = with_priorities(Sketch::with_nodes(&[4, 4]), &[0, 1, 9]);
    let sketch = sketch.pod("low", "low", "n1", ranked("3", 0)).pod("mid", "mid", "n2", ranked("4", 1));
    let small = merge(ranked("1", 0), &json!({"tolerations": [{"operator": "Exists"}]}));
    let mut world = world(&sketch.deployment("high", &[], ranked("3", 9)).deployment("small", &[], small));
    let waiting = |world: &mut World| {
        world.run_until(|_| true).unwrap();
        let pods = world.cluster().pods.unplaced().map(|(_, pod)| pod);
        Vec::from_iter(pods.map(|pod| pod.nominated_node().map_or(String::new(), ToString::to_string)))
    };
    ["high", "small"].into_iter().for_each(|app| world.scale(&owner(WorkloadKind::Deployment, app), 1));
    assert_eq!(waiting(&mut world), ["n1", ""]);
    world.edit_node(node(&world, "n1"), whatif_model::Node::cordon);
    assert_eq!(waiting(&mut world), ["n2"]);
}
