use serde_json::{Value, json};
use whatif_check::Severity;
use whatif_testkit::sketch::merge;

use crate::judge::*;

const NONE: [&str; 0] = [];

fn selecting(labels: Value) -> Value {
    budget("web", json!({"maxUnavailable": 1, "selector": {"matchLabels": labels}}))
}

fn in_namespace(object: Value, namespace: &str) -> Value {
    merge(object, &json!({"metadata": {"namespace": namespace}}))
}

#[test]
fn the_allowance_is_rounded_as_the_disruption_controller_does() {
    for (replicas, spec, is_blocked) in [
        (4, json!({"minAvailable": "80%"}), true),
        (5, json!({"minAvailable": "80%"}), false),
        (1, json!({"maxUnavailable": "10%"}), false),
        (1, json!({"minAvailable": 1}), true),
        (1, json!({"minAvailable": 0}), false),
        (9, json!({"maxUnavailable": "0%"}), true),
        (9, json!({}), true),
        (0, json!({"minAvailable": 1}), false),
    ] {
        let report = judge(&[web(replicas), budget("web", spec.clone())]);
        assert_eq!(errors(&report) == ["budget-allows-zero"], is_blocked, "{replicas} {spec}");
    }
}

#[test]
fn an_autoscalers_minimum_counts_in_place_of_the_replicas() {
    let two = budget("web", json!({"minAvailable": 2}));
    assert_eq!(errors(&judge(&[web(5), autoscaler(2, 9), two.clone()])), ["budget-allows-zero"]);
    assert_eq!(errors(&judge(&[web(1), autoscaler(3, 9), two.clone()])), NONE);
    let keda = json!({"scaleTargetRef": {"name": "web"}, "minReplicaCount": 3});
    assert_eq!(errors(&judge(&[web(1), object("keda.sh/v1alpha1", "ScaledObject", "web", keda), two])), NONE);
}

#[test]
fn one_budget_may_cover_several_workloads() {
    let both = json!({"matchExpressions": [{"key": "app", "operator": "In", "values": ["web", "api"]}]});
    let objects = [
        web(1),
        workload("Deployment", "api", 1, json!({})),
        budget("all", json!({"minAvailable": 1, "selector": both})),
    ];
    assert_eq!(errors(&judge(&objects)), NONE);
}

#[test]
fn the_nearest_template_and_its_differing_label_are_named() {
    let report = judge(&[workload("Deployment", "db", 2, json!({})), web(2), selecting(json!({"app": "webb"}))]);
    let finding = only(&report, "budget-selects-nothing");
    assert!(finding.message.ends_with("Deployment web: it asks for app=webb, and they have app=web."), "{finding:?}");
    assert_eq!((finding.location.as_ref().unwrap().line, finding.related.as_ref().unwrap().1.line), (3, 2));
}

#[test]
fn an_object_without_a_namespace_matches_any_unless_one_is_given() {
    let objects = [in_namespace(web(2), "shop"), selecting(json!({"app": "web"}))];
    let within = |namespace| On { namespace: Some(namespace), ..On::default() }.objects(&objects);
    assert_eq!((errors(&judge(&objects)), errors(&within("shop"))), (vec![], vec![]));
    assert_eq!(only(&within("mail"), "budget-selects-nothing").fix, "Put the PDB in namespace shop.");
}

#[test]
fn pods_that_may_come_from_elsewhere_are_not_checked() {
    let cluster = object("postgresql.cnpg.io/v1", "Cluster", "db", json!({}));
    for objects in [
        vec![selecting(json!({"app": "web"}))],
        vec![web(2), cluster, selecting(json!({"cnpg.io/cluster": "db"}))],
        vec![web(2), selecting(json!({"app": "web", "vault-active": "true"}))],
    ] {
        let report = judge(&objects);
        assert_eq!((errors(&report), report.not_checked.len(), report.verified), (vec![], 1, 0), "{objects:?}");
    }
}

#[test]
fn an_unrelated_custom_resource_hides_no_fault() {
    for (group, kind) in [("monitoring.coreos.com/v1", "ServiceMonitor"), ("example.com/v1", "Widget")] {
        let objects = [web(2), object(group, kind, "web", json!({})), selecting(json!({"k8s-app": "web"}))];
        assert_eq!(errors(&judge(&objects)), ["budget-selects-nothing"], "{kind}");
    }
}

#[test]
fn budgets_for_different_pods_of_a_stateful_set_do_not_overlap() {
    let pod = |name: &str, pod: &str| {
        budget(
            name,
            json!({"minAvailable": 0, "selector": {"matchLabels": {"statefulset.kubernetes.io/pod-name": pod}}}),
        )
    };
    let with = |other| judge(&[workload("StatefulSet", "db", 2, json!({})), pod("a", "db-0"), pod("b", other)]);
    assert_eq!(errors(&with("db-1")), NONE);
    assert_eq!(errors(&with("db-0")), ["budget-overlap"]);
    assert_eq!(errors(&with("db-2")), ["budget-selects-nothing"]);
}

#[test]
fn only_a_whole_number_minimum_works_over_pods_with_no_scale() {
    let agent = workload("DaemonSet", "web", 0, json!({}));
    assert_eq!(errors(&judge(&[agent.clone(), budget("web", json!({"minAvailable": 1}))])), NONE);
    assert_eq!(errors(&judge(&[agent, budget("web", json!({"minAvailable": "50%"}))])), ["budget-needs-scale"]);
}

#[test]
fn helms_test_pod_does_not_count_against_a_budget() {
    let metadata = json!({"labels": {"app": "web"}, "annotations": {"helm.sh/hook": "test"}});
    let test = merge(
        object("v1", "Pod", "test", json!({"containers": [{"name": "a", "image": "a"}]})),
        &json!({"metadata": metadata}),
    );
    assert_eq!(judge(&[web(2), test.clone(), budget("web", json!({"maxUnavailable": 1}))]).findings, []);
    assert_eq!(errors(&judge(&[web(1), test, budget("web", json!({"minAvailable": 1}))])), ["budget-allows-zero"]);
}

#[test]
fn a_quorum_is_a_warning_only_when_something_says_that_there_is_one() {
    let severity = |image: &str, annotations: Value| {
        let set = workload("StatefulSet", "web", 3, json!({"containers": [{"name": "a", "image": image}]}));
        let report = judge(&[
            merge(set, &json!({"metadata": {"annotations": annotations}})),
            budget("web", json!({"minAvailable": 1})),
        ]);
        of_rule(&report, "quorum-budget").first().map(|finding| finding.severity)
    };
    assert_eq!(severity("bitnami/zookeeper:3", json!({})), Some(Severity::Warning));
    assert_eq!(severity("vaultwarden/server", json!({})), Some(Severity::Note));
    assert_eq!(severity("etcd", json!({"kube-whatif.io/quorum": "false"})), None);
}

#[test]
fn an_annotation_ignores_a_rule_only_with_a_reason() {
    let with = |reason: &str| {
        let annotations = json!({"annotations": {"kube-whatif.io/ignore.budget-allows-zero": reason}});
        judge(&[web(1), merge(budget("web", json!({"minAvailable": 1})), &json!({"metadata": annotations}))])
    };
    assert_eq!(with("drained by hand").findings[0].ignored.as_deref(), Some("drained by hand"));
    assert_eq!((&with(" ").findings[0].ignored, with(" ").warnings[0].code().name()), (&None, "ignore-unused"));
}

#[test]
fn an_unreadable_workload_is_one_finding_and_blames_no_budget() {
    let with =
        |replicas: &str| judge(&[with_spec(web(2), json!({"replicas": replicas})), selecting(json!({"app": "web"}))]);
    assert_eq!((errors(&with("two")), with("two").not_checked.len()), (vec!["object-invalid"], 1));
    assert_eq!((errors(&with("${REPLICAS}")), with("${REPLICAS}").not_checked.len()), (vec![], 2));
}
