//! A bad value is an error that names its object and its field.

use super::*;

#[test]
fn bad_values_in_a_pod() {
    let term = "requiredDuringSchedulingIgnoredDuringExecution";
    let cases = [
        (
            "containers: [{resources: {requests: {memory: 1GB}}}]".to_owned(),
            "containers[0].resources.requests.memory: \"1GB\" is not a quantity",
        ),
        ("containers: [{resources: {limits: {cpu: -1}}}]".into(), "containers[0].resources.limits.cpu: -1 is negative"),
        (
            "containers: [{ports: [{hostPort: 70000}]}]".into(),
            "containers[0].ports[0].hostPort: found integer `70000`, expected a port number",
        ),
        ("containers: {name: a}".into(), "containers: found a map, expected a list"),
        ("affinity: []".into(), "affinity: found a list, expected a map"),
        (
            "nodeSelector: {spot: true}".into(),
            "nodeSelector.spot: found boolean `true`, expected a string: put it in quotes",
        ),
        (
            "tolerations: [{key: a, effect: noschedule}]".into(),
            "tolerations[0].effect: \"noschedule\" is not one of NoSchedule, Prefer",
        ),
        (
            "tolerations: [{effect: NoSchedule}]".into(),
            "tolerations[0]: a toleration with no `key` needs `operator: Exists`",
        ),
        ("tolerations: [null]".into(), "tolerations[0]: found null, expected a map"),
        (
            "topologySpreadConstraints: [{topologyKey: zone}]".into(),
            "topologySpreadConstraints[0]: `maxSkew` must be 1 or more",
        ),
        (format!("affinity: {{podAffinity: {{{term}: [{{}}]}}}}"), "Execution[0]: `topologyKey` is missing"),
    ];
    for (spec, expected) in cases {
        let error = load_text(&yaml("v1", "Pod", &format!("spec: {{{spec}}}"))).unwrap_err().to_string();
        assert!(error.starts_with("dump:1: Pod x: spec.") && error.contains(expected), "{error}");
    }
}

#[test]
fn bad_values_elsewhere() {
    let budget = |spec| yaml("policy/v1", "PodDisruptionBudget", &format!("spec: {spec}"));
    let cases = [
        (
            budget("{minAvailable: '1'}"),
            "spec.minAvailable: found string \"1\", expected a whole number without quotes",
        ),
        (
            budget("{selector: {matchExpressions: [{key: a, operator: In}]}}"),
            "spec.selector: In and NotIn need `values`",
        ),
        (
            yaml("apps/v1", "Deployment", "spec: {replicas: -1}"),
            "spec.replicas: found integer `-1`, expected a whole number, 0",
        ),
        (yaml("v1", "Node", "spec: {taints: [{key: a}]}"), "Node x: spec.taints[0]: `effect` is missing"),
        (yaml("v1", "Pod", "status: {startTime: today}"), "status.startTime: found string \"today\", expected a time"),
        ("apiVersion: v1\nkind: Node\nmetadata: {}".to_owned(), "Node: metadata.name is missing"),
    ];
    for (text, expected) in cases {
        let error = load_text(&text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn damaged_json_is_never_taken_for_an_object() {
    use whatif_load::convert::{Input, object};
    let read = |json: &str| object(Input::new(whatif_model::Kind::Node, json.as_bytes())).map_err(|e| e.to_string());
    for json in
        [r#"{"metadata": {"name": "a"}} {}"#, r#"{"metadata": {"name": "a"}, "other": [1,]}"#, r#"{"metadata": "#]
    {
        assert!(read(json).is_err_and(|error| error.contains("not valid JSON")), "{json}");
    }
}
