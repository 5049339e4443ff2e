use itertools::Itertools;
use serde_json::json;
use whatif_sim::drain::{Block, DrainOptions, Ending, Exemption, Flag};
use whatif_sim::report::Outcome::*;
use whatif_sim::report::PodProblem;
use whatif_sim::{NotStopping, Stall};
use whatif_testkit::sketch::{Sketch, cpu};

use super::*;

fn web() -> Sketch {
    Sketch::with_nodes(&[4, 4]).deployment("web", &["n1"], json!({}))
}

fn mixed() -> Sketch {
    let scratch = json!({"volumes": [{"name": "tmp", "emptyDir": {}}]});
    web().deployment("cache", &["n1"], scratch).daemon_set("logs", &["n1", "n2"], json!({})).pod(
        "debug",
        "debug",
        "n1",
        json!({}),
    )
}

#[test]
fn a_single_replica_moves_and_is_down_until_its_replacement_is_ready() {
    let report = drain(&web());
    assert!(report.is_ok());
    assert_eq!(result(&report, "web-v1-0").to.as_deref(), Some("n2"));
    let web = health(&report, "web");
    assert_eq!((web.lowest_ready, web.seconds_at_zero, &web.history), (0, 20, &vec![(0, 0), (20, 1)]));
    assert_eq!((report.seconds, report.settled_seconds), (5, 20));
}

#[test]
fn the_flags_that_the_real_command_needs_are_found() {
    let drained = drain_with(&mixed(), &["n1"], DrainOptions::default());
    assert_eq!(drained.flags, [Flag::IgnoreDaemonSets, Flag::DeleteEmptyDirData, Flag::Force]);
    assert_eq!(result(&drained.report, "logs-0").exemption, Some(Exemption::DaemonSet));
    assert_eq!(result(&drained.report, "debug").outcome, Lost);
    assert!(drained.report.completes && !drained.report.is_ok());
    assert_eq!(drain_with(&web(), &["n1"], DrainOptions::default()).flags, []);
}

#[test]
fn one_missing_flag_keeps_every_pod_on_the_node() {
    let drained =
        drain_with(&mixed(), &["n1"], DrainOptions { withheld: vec![Flag::Force], ..DrainOptions::default() });
    assert!(!drained.report.completes);
    assert!(matches!(
        result(&drained.report, "web-v1-0").problem.as_deref(),
        Some(PodProblem::Blocked(Block::MissingFlag(Flag::Force)))
    ));
    assert_eq!(health(&drained.report, "web").lowest_ready, 1);
}

#[test]
fn a_finalizer_holds_the_drain_though_the_replacement_runs() {
    let report = drain(&web().edit("Pod", "web", json!({"metadata": {"finalizers": ["example.com/backup"]}})));
    let expected = Block::NeverGoes(NotStopping::Finalizers(vec!["example.com/backup".into()]));
    assert!(
        matches!(result(&report, "web-v1-0").problem.as_deref(), Some(PodProblem::Blocked(block)) if *block == expected)
    );
    assert_eq!((report.completes, health(&report, "web").ready), (false, 1));
}

#[test]
fn a_node_without_a_kubelet_hangs_unless_the_wait_is_skipped() {
    let sketch = web().edit("Node", "n1", json!({"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}}));
    assert!(!drain(&sketch).completes);
    let options = DrainOptions { skip_wait_for_delete_timeout: Some(60), ..DrainOptions::default() };
    let report = drain_with(&sketch, &["n1"], options).report;
    assert_eq!((report.completes, report.seconds), (true, 30 + 60 + 1));
}

#[test]
fn a_timeout_shorter_than_a_shutdown_fails() {
    let hook = json!({"terminationGracePeriodSeconds": 120, "containers": [
        {"name": "main", "image": "app:1", "lifecycle": {"preStop": {"sleep": {"seconds": 90}}}}]});
    let sketch = Sketch::with_nodes(&[4, 4]).deployment("web", &["n1"], hook);
    assert_eq!(drain(&sketch).seconds, 95);
    let timed = drain_with(&sketch, &["n1"], DrainOptions { timeout: Some(60), ..DrainOptions::default() });
    assert_eq!(timed.drain.nodes[0].ending, Some((Ending::TimedOut, 60)));
    let hurried = DrainOptions { timeout: Some(60), grace_period: Some(10), ..DrainOptions::default() };
    assert_eq!(drain_with(&sketch, &["n1"], hurried).report.seconds, 10);
}

#[test]
fn a_node_that_hangs_does_not_hide_the_next() {
    let sketch =
        Sketch::with_nodes(&[4, 4, 4]).deployment("db", &["n1"], json!({})).budget("db", json!({"minAvailable": 1}));
    let drained = drain_with(&sketch.deployment("web", &["n2"], json!({})), &["n1", "n2"], DrainOptions::default());
    assert_eq!(outcomes(&drained.report), [Blocked, Moves]);
    assert_eq!(result(&drained.report, "web-v1-0").to.as_deref(), Some("n3"));
}

#[test]
fn a_pod_that_tolerates_the_cordon_comes_straight_back_and_the_drain_ends() {
    let report =
        drain(&Sketch::with_nodes(&[4]).deployment("web", &["n1"], json!({"tolerations": [{"operator": "Exists"}]})));
    assert_eq!(result(&report, "web-v1-0").to.as_deref(), Some("n1"));
    assert!(report.completes && warns(&report, "returns-to-drained-node"));
}

#[test]
fn a_replacement_preempts_and_the_victims_replacement_is_followed() {
    let sketch = Sketch::with_nodes(&[2, 2, 1])
        .object("scheduling.k8s.io/v1", "PriorityClass", "high", json!({"value": 1000}))
        .deployment("api", &["n1"], whatif_testkit::sketch::merge(cpu("2"), &json!({"priorityClassName": "high"})))
        .deployment("filler", &["n2", "n2"], cpu("1"));
    let report = drain(&sketch);
    assert_eq!(outcomes(&report), [Moves, Preempted, Preempted]);
    let by = report.pods.iter().map(|it| it.preempted_by.as_ref().map(|by| by.name.starts_with("api-")));
    assert_eq!(by.collect::<Vec<_>>(), [None, Some(true), Some(true)]);
    assert_eq!(
        report.pods.iter().map(|result| result.to.as_deref()).sorted().collect::<Vec<_>>(),
        [None, Some("n2"), Some("n3")]
    );
    assert!(!report.is_ok());
}

#[test]
fn a_quota_that_is_full_lets_the_replacement_in_once_the_old_pod_has_gone() {
    let quota = |pods: u32| web().object("v1", "ResourceQuota", "team", json!({"spec": {"hard": {"pods": pods}}}));
    assert_eq!(result(&drain(&quota(1)), "web-v1-0").ready_at, Some(5 + 20));
    let report = drain(&quota(0));
    assert!(matches!(result(&report, "web-v1-0").problem.as_deref(), Some(PodProblem::NotCreated(Stall::Refused(_)))));
    assert_eq!((outcomes(&report), report.completes, report.is_ok()), (vec![Refused], true, false));
}

fn with_webhook(resource: &str, policy: &str) -> Sketch {
    let webhook = json!({"name": "guard.example.com", "failurePolicy": policy,
        "clientConfig": {"service": {"namespace": "shop", "name": "web"}},
        "rules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": [resource]}]});
    web().object("v1", "Service", "web", json!({"spec": {"selector": {"app": "web"}}})).object(
        "admissionregistration.k8s.io/v1",
        "ValidatingWebhookConfiguration",
        "guard",
        json!({"webhooks": [webhook]}),
    )
}

#[test]
fn a_fail_closed_webhook_that_loses_its_last_backend_refuses_that_backends_replacement() {
    let report = drain(&with_webhook("pods", "Fail"));
    assert!(matches!(
        result(&report, "web-v1-0").problem.as_deref(),
        Some(PodProblem::NotCreated(Stall::WebhookDown { .. }))
    ));
    assert!(warns(&report, "webhook-loses-backend"));

    let of_other_kinds = drain(&with_webhook("configmaps", "Fail"));
    assert!(of_other_kinds.is_ok() && warns(&of_other_kinds, "webhook-loses-backend"));
    let fail_open = drain(&with_webhook("pods", "Ignore"));
    assert!(fail_open.is_ok() && !warns(&fail_open, "webhook-loses-backend"));
}

#[test]
fn a_webhook_on_evictions_is_named() {
    assert!(warns(&drain(&with_webhook("pods/eviction", "Ignore")), "eviction-webhook"));
    assert!(!warns(&drain(&with_webhook("pods", "Ignore")), "eviction-webhook"));
}

#[test]
fn a_fail_closed_webhook_that_is_down_already_refuses_every_replacement() {
    let elsewhere =
        with_webhook("pods", "Fail").edit("Service", "web", json!({"spec": {"selector": {"app": "guard"}}}));
    let unseen = drain(&elsewhere);
    assert!(unseen.is_ok() && warns(&unseen, "webhook-may-refuse"));

    let up = elsewhere.deployment("guard", &["n2"], json!({}));
    assert!(drain(&up).is_ok() && !warns(&drain(&up), "webhook-may-refuse"));
    let unready = json!({"status": {"conditions": [{"type": "Ready", "status": "False"}]}});
    assert_eq!(outcomes(&drain(&up.edit("Pod", "guard", unready))), [Refused]);
}

#[test]
fn match_conditions_may_spare_a_pod_from_a_webhook_that_is_down() {
    let mut sketch = with_webhook("pods", "Fail");
    let condition = json!({"name": "not-itself", "expression": "request.namespace != 'shop'"});
    sketch.0.last_mut().unwrap()["webhooks"][0]["matchConditions"] = json!([condition]);
    let report = drain(&sketch);
    assert!(report.is_ok() && warns(&report, "webhook-may-refuse"));
}
