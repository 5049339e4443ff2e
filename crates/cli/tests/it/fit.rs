use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::run::{piped, warning_codes, whatif};

fn object(kind: &str, name: &str, spec: &Value) -> Value {
    let api_version = if kind == "Pod" { "v1" } else { "apps/v1" };
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

fn container(name: &str, cpu: &str) -> Value {
    json!({"name": name, "image": "example.com/app:1", "resources": {"requests": {"cpu": cpu}}})
}

fn workload(kind: &str, name: &str, pod: &Value) -> Value {
    let labels = json!({"app": name});
    object(
        kind,
        name,
        &json!({"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}}),
    )
}

fn manifest(objects: &[Value]) -> String {
    json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string()
}

fn fit(objects: &[Value]) -> Value {
    piped("fit -f - --demo shop -o json", &manifest(objects)).json()
}

fn fitting(pod: &Value) -> Vec<&str> {
    let nodes = pod["nodes"].as_array().unwrap().iter().filter(|node| node["fits"] == true);
    nodes.map(|node| node["name"].as_str().unwrap()).collect()
}

#[test]
fn a_node_has_every_obstacle_and_marks_those_that_the_scheduler_counts() {
    let answer = whatif("fit --cpu 7 --demo shop -o json").json();
    let pod = &answer["pods"][0];
    assert_eq!((&pod["best"], &pod["preemption"]), (&json!([]), &Value::Null));
    assert!(
        pod["message"]
            .as_str()
            .unwrap()
            .starts_with("0/16 nodes are available: 1 node(s) were unschedulable, 7 Insufficient cpu")
    );
    let tainted = pod["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "ip-10-0-3-50").unwrap();
    let reasons =
        tainted["reasons"].as_array().unwrap().iter().map(|reason| json!([reason["plugin"], reason["first"]]));
    assert_eq!(reasons.collect::<Value>(), json!([["TaintToleration", true], ["NodeResourcesFit", false]]));
}

#[test]
fn flags_select_and_tolerate() {
    let nodes = |flags: &str| fitting(&whatif(&format!("fit --demo shop -o json {flags}")).json()["pods"][0]).join(" ");
    let pool = "--selector eks.amazonaws.com/nodegroup=analytics";
    assert_eq!(nodes(pool), "");
    assert_eq!(nodes(&format!("{pool} --toleration dedicated")), "ip-10-0-3-50");
    assert_eq!(nodes(&format!("{pool} --toleration dedicated=other")), "");
    let terms =
        "--affinity kubernetes.io/hostname=ip-10-0-1-17 --affinity 'kubernetes.io/hostname in (ip-10-0-1-88), !spot'";
    assert_eq!(nodes(&format!("{terms} --toleration '*'")), "ip-10-0-1-17 ip-10-0-1-88");
}

#[test]
fn likely_typos_get_warnings() {
    let answer = whatif("fit --demo shop -o json --memory 512m --selector zone=a --resource nvidia.com/gpus=1").json();
    assert_eq!(warning_codes(&answer), ["suspicious-quantity", "matches-no-node", "matches-no-node"]);
    for (warning, meant) in ["512Mi", "topology.kubernetes.io/zone", "nvidia.com/gpu?"].iter().enumerate() {
        assert!(answer["warnings"][warning]["message"].as_str().unwrap().contains(meant), "{answer}");
    }
}

#[test]
fn like_takes_a_live_workload_and_flags_change_it() {
    assert_eq!(
        fitting(&whatif("fit --like deploy search-indexer --demo shop -o json").json()["pods"][0]),
        ["ip-10-0-2-61"]
    );
    assert_eq!(
        whatif("fit --like search-indexer --cpu 7 --demo shop -o json").json()["pods"][0]["verdict"],
        "unschedulable"
    );
}

#[test]
fn a_new_deployment_is_spread_by_default_and_a_bare_pod_is_not() {
    let spec = json!({"containers": [container("app", "1")]});
    let answer = fit(&[workload("Deployment", "new", &spec), object("Pod", "bare", &spec)]);
    let is_spread = |pod: usize| {
        answer["pods"][pod]["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .any(|node| node["score"]["plugins"]["PodTopologySpread"].as_i64() > Some(0))
    };
    assert_eq!([is_spread(0), is_spread(1)], [true, false]);
}

#[test]
fn a_daemon_set_must_fit_on_each_of_its_nodes() {
    let ask = |cpu| fit(&[workload("DaemonSet", "agent", &json!({"containers": [container("app", cpu)]}))]);
    let (small, large) = (ask("10m"), ask("5"));
    assert_eq!(small["ok"], true);
    assert!(fitting(&small["pods"][0]).contains(&"ip-10-0-1-88"), "it tolerates a cordon");
    assert_eq!(small["pods"][0]["nodes"].as_array().unwrap().len(), 8, "and no other taint");
    assert!(large["ok"] == false && !fitting(&large["pods"][0]).is_empty());
}

#[test]
fn a_render_brings_its_own_priority_class() {
    let class = json!({"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": "vip"}, "value": 1_000_000_000});
    let pod = object("Pod", "big", &json!({"priorityClassName": "vip", "containers": [container("app", "7")]}));
    assert_eq!(fit(std::slice::from_ref(&pod))["pods"][0]["verdict"], "refused");
    let answer = fit(&[pod, class]);
    assert_eq!((&answer["ok"], &answer["pods"][0]["verdict"]), (&json!(false), &json!("preempts")));
    assert!(!answer["pods"][0]["preemption"]["victims"].as_array().unwrap().is_empty());
}

#[test]
fn a_render_shows_what_needs_attention_first() {
    let mut sidecar = container("proxy", "100m");
    sidecar["restartPolicy"] = "Always".into();
    let limited = json!({"name": "app", "image": "example.com/app:1", "resources": {"limits": {"memory": "1Gi"}}});
    let mut web = workload("Deployment", "web", &json!({"containers": [container("app", "1")]}));
    web["spec"]["replicas"] = 3.into();
    let objects = [
        web,
        workload(
            "StatefulSet",
            "db",
            &json!({"initContainers": [sidecar, container("migrate", "7")], "containers": [limited]}),
        ),
        workload("DaemonSet", "agent", &json!({"containers": [container("app", "5")]})),
        object(
            "Pod",
            "gated",
            &json!({"schedulingGates": [{"name": "example.com/queue"}], "containers": [container("app", "1")]}),
        ),
        object("Pod", "pinned", &json!({"nodeName": "ip-10-0-1-17", "containers": [container("app", "7")]})),
        object("Pod", "sandboxed", &json!({"runtimeClassName": "kata", "containers": [container("app", "1")]})),
    ];
    assert_snapshot!(piped("fit -f - --demo shop", &manifest(&objects)).screen());
}

#[test]
fn a_manifest_without_pods_is_no_yes() {
    let service = "{apiVersion: v1, kind: Service, metadata: {name: web}}";
    assert!(piped("fit -f - --demo shop", service).error().contains("no pod or pod template, only Services"));
}
