use serde_json::{Value, json};
use whatif_check::Report;
use whatif_model::keys::ZONE;
use whatif_testkit::sketch::{Sketch, apart, cpu};

use crate::judge::*;

fn on(cluster: &Sketch, manifests: &[Value]) -> Report {
    On { cluster: Some(&cluster.text()), namespace: Some("shop"), ..On::default() }.objects(manifests)
}

fn shop() -> Sketch {
    Sketch::with_nodes(&[4, 4]).deployment("web", &["n1", "n2"], json!({})).budget("web", json!({"maxUnavailable": 1}))
}

#[test]
fn a_budget_allows_zero_right_now_while_a_pod_is_not_ready() {
    assert_eq!(on(&shop(), &[]).findings, []);
    let sick = shop().edit("Pod", "web-v1-0", json!({"status": {"conditions": []}}));
    assert!(only(&on(&sick, &[]), "budget-allows-zero").message.contains("right now"));
}

#[test]
fn a_budget_may_select_an_operators_pods_or_labels_set_later() {
    let operated =
        Sketch::with_nodes(&[4, 4]).controller("example.com/v1", "Database", "db", "db", &["n1", "n2"], json!({}));
    let report = on(&operated.budget("db", json!({"maxUnavailable": 1})), &[]);
    assert_eq!((report.findings, report.verified), (vec![], 1));
    let leader = json!({"minAvailable": 1, "selector": {"matchLabels": {"role": "leader"}}});
    let cluster = shop().without("PodDisruptionBudget").edit(
        "Pod",
        "web-v1-0",
        json!({"metadata": {"labels": {"role": "leader"}}}),
    );
    assert_eq!(errors(&on(&cluster.budget("web", leader), &[])), ["budget-allows-zero"]);
}

#[test]
fn manifests_must_get_along_with_what_the_cluster_has() {
    let one = json!({"maxUnavailable": 1});
    assert_eq!(on(&shop(), &[budget("web", one.clone())]).findings, []);
    assert_eq!(
        only(&on(&shop(), &[budget("second", one)]), "budget-overlap").object,
        "shop/PodDisruptionBudget/second"
    );
    let strict =
        shop().edit("PodDisruptionBudget", "web", json!({"spec": {"maxUnavailable": null, "minAvailable": 1}}));
    assert_eq!(errors(&on(&strict, &[web(1)])), ["budget-allows-zero"]);
}

#[test]
fn a_full_cluster_stops_rollouts_and_drains() {
    let full = Sketch::with_nodes(&[4, 2])
        .deployment("web", &["n1", "n1", "n2"], cpu("2"))
        .budget("web", json!({"maxUnavailable": 1}));
    let report = on(&full, &[]);
    assert_eq!(errors(&report), ["rollout-deadlock", "drain-deadlock"]);
    assert!(only(&report, "drain-deadlock").message.contains("a drain of n1 hangs"));
    assert_eq!(errors(&on(&full.node("n3", 4), &[])), [""; 0]);
}

#[test]
fn a_manifest_is_deployed_among_the_clusters_pods() {
    let report = on(&shop(), &[workload("Deployment", "api", 3, apart("api"))]);
    assert!(only(&report, "replica-ceiling").message.contains("only 2 of its 3 replicas"));
    assert_eq!(
        report.distributions.iter().map(|it| (&*it.workload, it.pending)).collect::<Vec<_>>(),
        [("shop/Deployment/api", 1)]
    );
}

#[test]
fn a_pool_in_one_zone_narrows_a_spread() {
    let labels = |zone: &str, pool: &str| json!({"metadata": {"labels": {ZONE: zone, "pool": pool}}});
    let cluster =
        Sketch::with_nodes(&[4, 4]).edit("Node", "n1", labels("a", "fast")).edit("Node", "n2", labels("b", "slow"));
    let mut pod_spec = spread(ZONE, json!({}));
    pod_spec["nodeSelector"] = json!({"pool": "fast"});
    let report = on(&cluster, &[workload("Deployment", "web", 2, pod_spec)]);
    assert!(only(&report, "spread-narrowed").message.contains("1 of 2 zones"));
    assert_eq!(errors(&report), ["zone-loss"]);
}
