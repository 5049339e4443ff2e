//! Inputs that are partial, written by hand or absurd.

use serde_json::{Value, json};
use whatif_sim::Halt;
use whatif_sim::questions::scale::{ScaleError, Target, scale};
use whatif_sim::report::Outcome::*;
use whatif_testkit::sketch::cpu;

use super::*;

fn web() -> Sketch {
    Sketch::with_nodes(&[4, 4]).deployment("web", &["n1", "n2", "n2"], cpu("1"))
}

fn owned_by(api_version: &str, kind: &str, name: &str) -> Value {
    let owner = json!({"apiVersion": api_version, "kind": kind, "name": name, "controller": true});
    json!({"metadata": {"ownerReferences": [owner]}})
}

#[test]
fn where_no_pod_says_that_it_is_ready_those_on_nodes_are() {
    let guarded = web().budget("web", json!({"minAvailable": 3}));
    for status in [json!(null), json!({"conditions": null})] {
        let report = drain(&guarded.clone().edit("Pod", "web", json!({"status": status})));
        assert_eq!((outcomes(&report), warns(&report, "readiness-assumed")), (vec![Blocked], true));
    }
    let ready = |prefix, status| {
        let report = drain(&web().edit("Pod", prefix, json!({"status": status})));
        health(&report, "web").ready_before
    };
    assert_eq!(ready("web", json!({"conditions": null})), 3);
    assert_eq!(ready("web-v1-1", json!({"conditions": null})), 2);
    assert_eq!(ready("web", json!({"conditions": null, "phase": "Pending"})), 0);
    assert_eq!(ready("web", json!({"conditions": null, "containerStatuses": [{"name": "main", "ready": false}]})), 0);
}

#[test]
fn a_deployment_finds_its_pods_however_loosely_they_are_tied_to_it() {
    let mut unlabelled = web().without("ReplicaSet");
    for pod in unlabelled.0.iter_mut().filter(|object| object["kind"] == "Pod") {
        pod["metadata"]["labels"] = json!({"app": "web"});
    }
    let direct = unlabelled.clone().edit("Pod", "web", owned_by("apps/v1", "Deployment", "web"));
    let stub = web().edit("ReplicaSet", "web", json!({"spec": null}));
    let stubs = stub.clone().edit("Deployment", "web", json!({"spec": null}));
    for sketch in [unlabelled, direct.clone(), direct.without("Deployment"), stub, stubs] {
        let report = drain(&sketch);
        assert_eq!((outcomes(&report), health(&report, "web").ready), (vec![Moves], 3));
        let scaled = scale(&mut world(&sketch), &owner(WorkloadKind::Deployment, "web"), Target::Add(1)).unwrap();
        assert_eq!((outcomes(&scaled.report), scaled.ceiling.replicas), (vec![Placed], 8));
    }
}

#[test]
fn a_deployments_failure_stands_for_that_of_its_missing_replica_set() {
    let condition = json!({"type": "ReplicaFailure", "status": "True", "message": "violates PodSecurity"});
    let sketch = web().without("ReplicaSet").edit("Deployment", "web", json!({"status": {"conditions": [condition]}}));
    assert_eq!(outcomes(&drain(&sketch)), [Refused]);
}

#[test]
fn a_pod_that_controls_others_is_an_unknown_controller() {
    let sketch = web().without("Deployment").without("ReplicaSet").edit("Pod", "web", owned_by("v1", "Pod", "driver"));
    let report = drain(&sketch.pod("driver", "driver", "n2", json!({})));
    assert_eq!((outcomes(&report), warns(&report, "controller-unknown")), (vec![Moves], true));
}

#[test]
fn a_loop_of_owners_ends() {
    let sketch = web().edit("ReplicaSet", "web", owned_by("apps/v1", "ReplicaSet", "web-v1"));
    assert_eq!(outcomes(&drain(&sketch)), [Moves]);
}

#[test]
fn an_absurd_number_of_replicas_is_an_error_and_can_be_scaled_down() {
    let absurd = json!({"spec": {"replicas": 2_000_000_000}});
    let mut world = world(&web().edit("ReplicaSet", "web", absurd.clone()).edit("Deployment", "web", absurd));
    let (web, n1) = (owner(WorkloadKind::Deployment, "web"), node(&world, "n1"));
    let halt = drain::drain(&mut world.clone(), &[n1], DrainOptions::default()).unwrap_err();
    assert_eq!(halt, Halt::TooManyPods(web.clone(), 2_000_000_000));
    let scaled = scale(&mut world, &web, Target::Replicas(3)).unwrap();
    assert_eq!((scaled.report.is_ok(), scaled.ceiling.replicas), (true, 8));
}

#[test]
fn a_terminating_pod_takes_no_longer_than_its_grace_period() {
    let deleted = json!({"metadata": {"deletionTimestamp": "2030-01-01T00:00:00Z"}});
    assert_eq!(drain(&web().edit("Pod", "web-v1-0", deleted)).seconds, 30);
}

#[test]
fn a_budgets_status_stands_in_for_pods_that_the_input_lacks() {
    for spec in [json!({"maxUnavailable": 1}), json!({"minAvailable": 2})] {
        let with_healthy = |healthy: u32| {
            let status = json!({"status": {"expectedPods": 3, "currentHealthy": healthy, "desiredHealthy": 2}});
            let sketch = Sketch::with_nodes(&[4, 4]).deployment("web", &["n1"], json!({})).budget("web", spec.clone());
            drain(&sketch.without("Deployment").without("ReplicaSet").edit("PodDisruptionBudget", "web", status))
        };
        assert!(with_healthy(3).is_ok() && warns(&with_healthy(3), "budget-estimated"));
        assert_eq!(outcomes(&with_healthy(2)), [Blocked]);
    }
}

#[test]
fn what_holds_one_pod_may_hold_its_siblings_replacement() {
    let report = drain(&Sketch::with_nodes(&[4, 4]).deployment("web", &["n1", ""], json!({})));
    assert!(report.is_ok() && warns(&report, "pending-there"));
    assert!(!warns(&drain(&web()), "pending-there"));
}

#[test]
fn a_job_that_makes_no_pods_cannot_be_scaled() {
    let job = owner(WorkloadKind::Job, "report");
    let refusal = |extra| {
        let sketch = Sketch::with_nodes(&[4]).job("report", &[], json!({})).edit("Job", "report", extra);
        scale(&mut world(&sketch), &job, Target::Add(2)).unwrap_err()
    };
    let complete = json!({"status": {"conditions": [{"type": "Complete", "status": "True"}]}});
    assert_eq!(refusal(complete), ScaleError::Finished(job.clone()));
    assert_eq!(refusal(json!({"spec": {"suspend": true}})), ScaleError::Suspended(job.clone()));
}

#[test]
fn a_missing_stateful_set_recreates_the_pods_that_the_input_has_and_no_others() {
    for names in [["db-2", "db-7"], ["db-a", "db-b"]] {
        let sketch =
            Sketch::with_nodes(&[4, 4]).pod(names[0], "db", "n2", json!({})).pod(names[1], "db", "n1", json!({}));
        let report = drain(&sketch.edit("Pod", "db", owned_by("apps/v1", "StatefulSet", "db")));
        assert_eq!((report.is_ok(), health(&report, "db").ready), (true, 2), "{names:?}");
    }
}
