use whatif_load::manifest::memory_doubt;
use whatif_model::{Phase, WorkloadKind};

use super::*;

fn lints(text: &str) -> Vec<String> {
    only_manifest(text).lints.iter().map(|lint| format!("{} {lint}", lint.line)).collect()
}

#[test]
fn each_object_has_its_line_and_its_namespace() {
    let text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: own}\n---
apiVersion: batch/v1\nkind: Job\nmetadata: {generateName: migrate-}\nspec: {template: {spec: {containers: [{name: a}]}}}\n---
apiVersion: v1\nkind: Namespace\nmetadata: {name: b}";
    let manifests = manifest::parse("app.yaml", text, "team").unwrap();
    let seen = manifests.iter().map(|m| (m.line(), m.key.to_string(), m.has_namespace, m.template.is_some()));
    let expected =
        [(1, "own/a".into(), true, false), (5, "team/migrate".into(), false, true), (10, "/b".into(), false, false)];
    assert_eq!(seen.collect::<Vec<_>>(), expected);
    assert_eq!(manifests[1].object.as_ref().unwrap().identity().1, manifests[1].key);
}

#[test]
fn any_kind_that_holds_a_pod_template_yields_it() {
    let template = "{metadata: {labels: {app: a}}, spec: {containers: [{name: a}]}}";
    let pod = only_manifest("kind: Pod\nmetadata: {name: x, labels: {app: a}}\nspec: {containers: [{name: a}]}");
    let holders = [
        ("apps/v1", "StatefulSet", format!("spec: {{template: {template}}}")),
        ("batch/v1", "CronJob", format!("spec: {{jobTemplate: {{spec: {{template: {template}}}}}}}")),
        ("argoproj.io/v1alpha1", "Rollout", format!("spec: {{strategy: {{canary: {{}}}}, template: {template}}}")),
        ("keda.sh/v1alpha1", "ScaledJob", format!("spec: {{jobTargetRef: {{template: {template}}}}}")),
        ("v1", "PodTemplate", format!("template: {template}")),
    ];
    for (api_version, kind, fields) in holders {
        let manifest = only_manifest(&yaml(api_version, kind, &fields));
        assert!(
            manifest.template.is_some() && manifest.template == pod.template && manifest.lints.is_empty(),
            "{kind}"
        );
        assert_eq!(manifest.workload().kind, WorkloadKind::new(Some(api_version), kind));
    }
    assert_eq!(
        only_manifest(&yaml("argoproj.io/v1alpha1", "ApplicationSet", "spec: {template: {spec: {}}}")).template,
        None
    );
}

#[test]
fn a_pod_copied_from_a_cluster_loses_its_node_but_a_written_one_keeps_it() {
    let spec = "spec: {nodeName: n1, containers: [{name: a}]}";
    let copy = only_manifest(&yaml("v1", "Pod", &format!("{spec}\nstatus: {{phase: Succeeded}}")));
    let Some(Object::Pod(pod)) = &copy.object else { panic!("not a pod") };
    assert_eq!((&pod.node, pod.phase), (&None, Phase::Pending));
    assert!(
        matches!(copy.warnings().as_slice(), [note] if note.code().name() == "copied-pod" && note.impact() == whatif_model::Impact::Note)
    );
    assert_eq!(only_manifest(&yaml("v1", "Pod", spec)).template.unwrap().node.as_deref(), Some("n1"));
}

#[test]
fn misspelt_and_misplaced_fields_are_reported_once_with_their_lines() {
    let text = yaml(
        "apps/v1",
        "Deployment",
        "spec:
  nodeSelector: {disk: ssd}
  template:
    spec:
      toleration: [{operator: Exists}]
      topologySpreadConstraint: []
      podAntiAffinity: {}
      frobnicate: 1
      containers:
      - name: a
        nodeselector: {}
        resources:
          request: {cpu: 1}
          limits: {memory: 512m, gpu: 1, nvidia.com/gpu: 1}",
    );
    let expected = [
        ("5 spec.nodeSelector:", "It belongs in the pod's `spec`, beside `containers`."),
        ("8 spec.template.spec.toleration:", "Did you mean `tolerations`?"),
        ("9 spec.template.spec.topologySpreadConstraint:", "Did you mean `topologySpreadConstraints`?"),
        ("10 spec.template.spec.podAntiAffinity:", "It belongs under `affinity`."),
        ("11 spec.template.spec.frobnicate:", "Kubernetes 1.34 has no such field, so it was ignored."),
        (
            "14 spec.template.spec.containers[0].nodeselector:",
            "Did you mean `nodeSelector`, in the pod's `spec`, beside `containers`?",
        ),
        ("16 spec.template.spec.containers[0].resources.request:", "Did you mean `requests`?"),
        ("17 spec.template.spec.containers[0].resources.limits.memory:", "Did you mean 512Mi?"),
        ("17 spec.template.spec.containers[0].resources.limits.gpu:", "as in `nvidia.com/gpu`."),
    ];
    let found = lints(&text);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (lint, (start, end)) in found.iter().zip(expected) {
        assert!(lint.starts_with(start) && lint.ends_with(end), "{lint}");
    }
    let manifest = only_manifest(&text);
    assert!(manifest.warnings()[0].to_string().starts_with("app.yaml:5: Deployment x: spec.nodeSelector: "));
    assert!(manifest.template.unwrap().spec.unknown_fields.is_empty());
}

#[test]
fn a_custom_kind_may_have_fields_of_its_own() {
    let spec = "spec: {template: {spec: {containerConcurrency: 5, toleration: [], containers: [{name: a}]}}}";
    let found = lints(&yaml("serving.knative.dev/v1", "Service", spec));
    assert!(matches!(found.as_slice(), [lint] if lint.contains("`tolerations`")), "{found:?}");
}

#[test]
fn a_pod_without_containers_is_reported() {
    assert_eq!(lints(&yaml("v1", "Pod", "spec: {}")), ["1 it has no containers, so Kubernetes would refuse it."]);
}

#[test]
fn only_tiny_amounts_of_memory_without_a_unit_are_doubted() {
    let worded = |text| whatif_model::Warning::SuspiciousQuantity { amount: memory_doubt(text).unwrap() }.to_string();
    assert_eq!(worded("512"), "512 means 512 bytes. Did you mean 512Mi?");
    assert_eq!(worded("4"), "4 means 4 bytes. Did you mean 4Gi?");
    for text in ["0", "512Mi", "512Ki", "512M", "536870912", "1288490188800m", "much"] {
        assert_eq!(memory_doubt(text), None, "{text}");
    }
}

#[test]
fn an_error_points_at_the_line_of_the_value() {
    let spec =
        "spec:\n  template:\n    spec:\n      containers:\n      - name: a\n        resources: {requests: {cpu: lots}}";
    for (api_version, kind) in [("apps/v1", "Deployment"), ("argoproj.io/v1alpha1", "Rollout")] {
        let error = manifest::parse("app.yaml", &yaml(api_version, kind, spec), "team").unwrap_err().to_string();
        let expected = format!("app.yaml:9: {kind} x: spec.template.spec.containers[0].resources.requests.cpu: ");
        assert!(error.starts_with(&expected), "{error}");
    }
}
