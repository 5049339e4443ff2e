use serde_json::{Value, json};
use whatif_sim::Denial;
use whatif_sim::drain::{Block, DrainOptions};
use whatif_sim::report::Outcome::*;
use whatif_sim::report::PodProblem;
use whatif_testkit::sketch::{Sketch, cpu};

use super::*;

fn three(budget: Value) -> Sketch {
    Sketch::with_nodes(&[4, 4]).deployment("web", &["n1"; 3], json!({})).budget("web", budget)
}

fn unready() -> Value {
    json!({"status": {"conditions": [{"type": "Ready", "status": "False"}]}})
}

#[track_caller]
fn denial<'a>(report: &'a Report, pod: &str) -> &'a Denial {
    match result(report, pod).problem.as_deref() {
        Some(PodProblem::Blocked(Block::Denied(denial))) => denial,
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_allowance_of_one_makes_pods_wait_their_turn() {
    let report = drain(&three(json!({"maxUnavailable": 1})));
    assert!(report.is_ok());
    assert_eq!(report.pods.iter().map(|result| result.leaves_at.unwrap()).collect::<Vec<_>>(), [0, 20, 40]);
    assert_eq!(report.pods.iter().map(|result| result.waited_for.is_some()).collect::<Vec<_>>(), [false, true, true]);
    assert_eq!((health(&report, "web").lowest_ready, report.seconds), (2, 45));
}

#[test]
fn kubectl_retries_only_every_five_seconds() {
    let ready = json!({"type": "Ready", "status": "True", "lastTransitionTime": "2026-01-01T11:00:12Z"});
    let report =
        drain(&three(json!({"maxUnavailable": 1})).edit("Pod", "web", json!({"status": {"conditions": [ready]}})));
    assert_eq!(report.pods.iter().map(|result| result.leaves_at.unwrap()).collect::<Vec<_>>(), [0, 15, 30]);
}

#[test]
fn both_percentages_round_up() {
    assert_eq!(outcomes(&drain(&three(json!({"minAvailable": "80%"})))), [Blocked; 3]);
    assert_eq!(outcomes(&drain(&three(json!({"maxUnavailable": "10%"})))), [Moves; 3]);
}

#[test]
fn a_denial_has_the_api_servers_words() {
    let message = denial(&drain(&three(json!({"minAvailable": 3}))), "web-v1-0").message();
    assert!(message.ends_with("The disruption budget web needs 3 healthy pods and has 3 currently"), "{message}");
}

#[test]
fn every_replica_in_line_ends_with_the_latest_denial() {
    let sketch = Sketch::with_nodes(&[4, 4]).deployment("web", &["n1", "n1", "n1", ""], json!({}));
    let sketch = sketch.edit("Pod", "web-v1-3", json!({"status": {"conditions": null}}));
    let report = drain(&sketch.budget("web", json!({"minAvailable": 4})));
    for pod in ["web-v1-0", "web-v1-1", "web-v1-2"] {
        let message = denial(&report, pod).message();
        assert!(message.ends_with("needs 4 healthy pods and has 4 currently"), "{pod}: {message}");
    }
}

#[test]
fn disabling_eviction_ignores_budgets() {
    let options = DrainOptions { disable_eviction: true, ..DrainOptions::default() };
    let report = drain_with(&three(json!({"minAvailable": 3})), &["n1"], options).report;
    assert_eq!((report.is_ok(), health(&report, "web").lowest_ready), (true, 0));
}

#[test]
fn a_pending_replacement_never_refills_the_budget() {
    let sketch =
        Sketch::with_nodes(&[4, 1]).deployment("web", &["n1"; 3], cpu("1")).budget("web", json!({"maxUnavailable": 1}));
    assert_eq!(outcomes(&drain(&sketch)), [Moves, Pending, Blocked]);
}

#[test]
fn unready_pods_go_only_while_the_budget_is_intact_or_the_policy_allows() {
    assert!(drain(&three(json!({"minAvailable": 2})).edit("Pod", "web-v1-0", unready())).completes);
    assert!(!drain(&three(json!({"minAvailable": 2})).edit("Pod", "web", unready())).completes);
    let always = json!({"minAvailable": 2, "unhealthyPodEvictionPolicy": "AlwaysAllow"});
    let report = drain(&three(always).edit("Pod", "web", unready()));
    assert!(report.completes && warns(&report, "never-ready"));
    assert_eq!(health(&report, "web").ready, 0);
}

#[test]
fn a_finished_job_pod_breaks_a_budget_that_needs_a_scale() {
    let with_job = |budget| {
        let sketch = three(budget).controller("batch/v1", "Job", "migrate", "web", &["n2"], json!({}));
        drain(&sketch.edit("Pod", "migrate", json!({"status": {"phase": "Succeeded", "conditions": []}})))
    };
    let report = with_job(json!({"maxUnavailable": 1}));
    let Denial::DisruptionBudget { pdb_status, .. } = denial(&report, "web-v1-0") else { panic!() };
    assert_eq!(pdb_status.failure.as_deref(), Some("jobs.batch does not implement the scale subresource"));
    assert!(with_job(json!({"minAvailable": 2})).is_ok());
}

#[test]
fn without_controllers_the_recorded_status_gives_the_size() {
    let recorded = |expected: u32| {
        let status = json!({"status": {"expectedPods": expected, "observedGeneration": 1}});
        let sketch = three(json!({"maxUnavailable": 1})).without("Deployment").without("ReplicaSet");
        drain(&sketch.edit("PodDisruptionBudget", "web", status))
    };
    assert!(recorded(3).is_ok() && warns(&recorded(3), "budget-estimated"));
    assert!(!recorded(4).completes);
}

#[test]
fn an_operators_budget_is_named() {
    let owner = json!({"apiVersion": "example.com/v1", "kind": "Database", "name": "main", "controller": true});
    let sketch = three(json!({"maxUnavailable": 1})).edit(
        "PodDisruptionBudget",
        "web",
        json!({"metadata": {"ownerReferences": [owner]}}),
    );
    assert!(warns(&drain(&sketch), "operator-budget"));
}

#[test]
fn a_pod_that_the_real_scheduler_holds_does_not_refill_the_budget() {
    let sketch = Sketch::with_nodes(&[4, 4])
        .deployment("web", &["n1", ""], json!({}))
        .budget("web", json!({"maxUnavailable": 1}));
    assert_eq!(result(&drain(&sketch), "web-v1-0").outcome, Blocked);
    let never_tried = sketch.edit("Pod", "web-v1-1", json!({"status": {"conditions": []}}));
    assert!(drain(&never_tried).is_ok());
}
