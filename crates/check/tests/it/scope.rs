//! How manifests find each other once they are in one cluster.

use serde_json::{Value, json};
use whatif_testkit::sketch::merge;

use crate::judge::*;

fn in_namespace(object: Value, namespace: &str) -> Value {
    merge(object, &json!({"metadata": {"namespace": namespace}}))
}

#[test]
fn objects_with_one_generated_name_are_each_checked() {
    let job = |app: &str| {
        let template = json!({"metadata": {"labels": {"app": app}}, "spec": {"containers": [{"name": "a"}]}});
        json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"generateName": "run-"}, "spec": {"template": template}})
    };
    for jobs in [[job("web"), job("other")], [job("other"), job("web")]] {
        let report = judge(&[&[web(3), budget("web", json!({"maxUnavailable": 1}))][..], &jobs].concat());
        assert!(only(&report, "budget-needs-scale").message.contains("the pods of Job run, which"));
        assert_eq!(report.warnings, []);
    }
}

#[test]
fn a_selector_on_a_label_that_a_controller_adds_finds_its_workload() {
    let selects = |labels: Value| {
        let budget = budget("web", json!({"minAvailable": 0, "selector": {"matchLabels": labels}}));
        of_rule(&judge(&[workload("StatefulSet", "web", 2, json!({})), budget]), "budget-selects-nothing").is_empty()
    };
    assert!(selects(json!({"statefulset.kubernetes.io/pod-name": "web-1"})));
    assert!(selects(json!({"app": "web", "controller-revision-hash": "abc"})));
    assert!(!selects(json!({"statefulset.kubernetes.io/pod-name": "web-2"})));
    assert!(!selects(json!({"app": "web", "pod-template-hash": "abc"})));
}

#[test]
fn a_claim_without_a_namespace_serves_a_workload_in_any() {
    let spec = json!({"accessModes": ["ReadWriteOncePod"], "resources": {"requests": {"storage": "1Gi"}}});
    let claim = object("v1", "PersistentVolumeClaim", "data", spec);
    let volumes = json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]});
    let user = in_namespace(workload("Deployment", "web", 1, volumes), "shop");
    assert_eq!(errors(&judge(&[user.clone(), claim.clone()])), ["rollout-volume-deadlock"]);
    assert_eq!(errors(&judge(&[user, in_namespace(claim, "other")])), [""; 0]);
}

#[test]
fn a_scaled_object_is_an_autoscaler_under_its_own_name() {
    let spec = json!({"scaleTargetRef": {"name": "web"}, "minReplicaCount": 2});
    let report = judge(&[web(3), object("keda.sh/v1alpha1", "ScaledObject", "queue", spec)]);
    let message = &only(&report, "replicas-fight-autoscaler").message;
    assert_eq!(message, "Each apply resets it to 3 replicas, while ScaledObject queue keeps it between 2 and 100.");
}
