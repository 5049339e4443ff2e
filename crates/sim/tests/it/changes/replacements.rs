use serde_json::json;
use whatif_sim::Stall;
use whatif_sim::report::Outcome::*;
use whatif_sim::report::{PodProblem, Report};
use whatif_testkit::sketch::{Sketch, cpu};

use super::*;

/// The template fits the one CPU of `n2`.
fn tight() -> Sketch {
    Sketch::with_nodes(&[4, 1]).deployment("web", &["n1"], cpu("800m"))
}

#[test]
fn an_injected_sidecar_is_injected_again() {
    assert!(drain(&tight()).is_ok());
    let mut containers = cpu("800m")["containers"].clone();
    containers
        .as_array_mut()
        .unwrap()
        .push(json!({"name": "proxy", "image": "mesh:1", "resources": {"requests": {"cpu": "300m"}}}));
    assert_eq!(outcomes(&drain(&tight().edit("Pod", "web", json!({"spec": {"containers": containers}})))), [Pending]);
}

#[test]
fn an_autoscalers_request_is_set_again() {
    assert_eq!(outcomes(&drain(&tight().edit("Pod", "web", json!({"spec": cpu("2")})))), [Pending]);
}

#[test]
fn an_injected_toleration_is_injected_again() {
    let tainted = tight().edit("Node", "n2", json!({"spec": {"taints": [{"key": "spot", "effect": "NoSchedule"}]}}));
    assert!(!drain(&tainted).is_ok());
    assert!(
        drain(&tainted.edit("Pod", "web", json!({"spec": {"tolerations": [{"key": "spot", "operator": "Exists"}]}})))
            .is_ok()
    );
}

#[test]
fn a_limit_range_that_came_after_the_pod_applies_to_its_replacement() {
    let sketch = Sketch::with_nodes(&[4, 1]).deployment(
        "web",
        &["n1"],
        json!({"containers": [{"name": "main", "image": "app:1"}]}),
    );
    let range = json!({"spec": {"limits": [{"type": "Container", "defaultRequest": {"cpu": "2"}}]}});
    assert_eq!(outcomes(&drain(&sketch.object("v1", "LimitRange", "defaults", range))), [Pending]);
}

#[test]
fn pods_alone_still_show_their_deployment() {
    for missing in [&["ReplicaSet"][..], &["Deployment"], &["ReplicaSet", "Deployment"]] {
        let report = drain(&missing.iter().fold(tight(), |sketch, kind| sketch.without(kind)));
        assert!(report.is_ok(), "{missing:?}");
        assert_eq!(report.workloads[0].workload.to_string(), "shop/Deployment/web");
        assert_eq!((report.workloads[0].desired, report.workloads[0].ready), (1, 1));
    }
}

#[test]
fn an_unknown_controller_is_assumed_to_recreate_each_pod_as_itself() {
    let report = drain(&Sketch::with_nodes(&[4, 4]).controller(
        "example.com/v1",
        "Database",
        "db",
        "db",
        &["n1", "n1"],
        json!({}),
    ));
    assert_eq!(outcomes(&report), [Moves, Moves]);
    assert!(report.is_ok() && warns(&report, "controller-unknown"));
}

#[test]
fn a_controller_that_cannot_create_pods_in_the_cluster_cannot_here() {
    let condition = json!({"type": "ReplicaFailure", "status": "True", "message": "violates PodSecurity"});
    let report = drain(&tight().edit("ReplicaSet", "web", json!({"status": {"conditions": [condition]}})));
    assert!(
        matches!(report.pods[0].problem.as_deref(), Some(PodProblem::NotCreated(Stall::FailsInCluster(why))) if why == "violates PodSecurity")
    );
}

#[test]
fn a_stateful_sets_pods_come_back_in_order_once_gone() {
    let sketch = Sketch::with_nodes(&[4, 4]).stateful_set("db", &["n1", "n1"], json!({}));
    let ready_at =
        |sketch: &Sketch| drain(sketch).pods.iter().map(|result| result.ready_at.unwrap()).collect::<Vec<_>>();
    assert_eq!(ready_at(&sketch), [25, 45]);
    assert_eq!(
        ready_at(&sketch.edit("StatefulSet", "db", json!({"spec": {"podManagementPolicy": "Parallel"}}))),
        [25, 25]
    );
}

#[test]
fn a_pending_low_ordinal_holds_back_the_rest() {
    let report = drain(&Sketch::with_nodes(&[4, 1]).stateful_set("db", &["n1", "n1"], cpu("2")));
    assert!(
        matches!(result(&report, "db-1").problem.as_deref(), Some(PodProblem::NotCreated(Stall::WaitsFor(pod))) if pod.name == "db-0")
    );
    assert_eq!((health(&report, "db").pending, outcomes(&report)), (1, vec![Pending, Pending]));
}

#[test]
fn a_job_backs_off_and_fails_past_its_limit() {
    let job = Sketch::with_nodes(&[4, 4]).job("report", &["n1", "n2"], json!({}));
    assert_eq!(result(&drain(&job), "report-0").ready_at, Some(10 + 20));
    let fragile = job.edit("Job", "report", json!({"spec": {"backoffLimit": 0}}));
    assert_eq!(outcomes(&drain(&fragile)), [Lost, Lost]);
    let ignore = json!({"rules": [{"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"}]}]});
    assert!(drain(&fragile.edit("Job", "report", json!({"spec": {"podFailurePolicy": ignore}}))).is_ok());
}

#[test]
fn a_new_node_gets_its_daemon_pods_and_a_removed_one_costs_nothing() {
    let mut world = world(&Sketch::with_nodes(&[4, 4]).daemon_set("logs", &["n1", "n2"], json!({})));
    let old = node(&world, "n1");
    let new = whatif_model::Node { name: "n3".into(), ..(*world.cluster().nodes[old]).clone() };
    world.add_node(new);
    world.remove_node(old);
    world.settle().unwrap();
    let report = Report::of(&world);
    assert_eq!(outcomes(&report), [Removed, Placed]);
    assert_eq!((report.is_ok(), health(&report, "logs").desired), (true, 2));
}
