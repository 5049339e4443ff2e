//! Events from a real API server.

use serde_json::{Value, json};
use whatif_testkit::ControlPlane;

use super::prove;
use super::server::Server;
use crate::run::{Run, command, warning_codes, whatif};

fn pod(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": "shop", "name": name},
        "spec": {"nodeName": "n1", "containers": [{"name": "app", "image": "example.com/app"}]},
        "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}})
}

fn events(answer: &Value) -> Vec<String> {
    let text = |event: &Value| format!("{} {}", event["object"].as_str().unwrap(), event["state"].as_str().unwrap());
    answer["events"].as_array().unwrap().iter().map(text).collect()
}

#[test]
fn events_come_only_from_a_cluster_that_is_named() {
    let slice = json!({"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "addressType": "IPv4",
        "metadata": {"namespace": "shop", "name": "web-x", "labels": {"kubernetes.io/service-name": "web"}},
        "endpoints": [{"addresses": ["192.0.2.1"], "targetRef": {"kind": "Pod", "name": "web-1"}}]});
    let Some(plane) = ControlPlane::start(&[pod("web-1"), pod("web-2"), slice], &["--user=ann"]) else { return };
    let (server, admin, ann) = (Server::healthy(), plane.kubeconfig.display(), plane.users["ann"].kubeconfig.display());
    let cache = plane.kubeconfig.with_file_name("kubectl-cache");
    let kubectl = format!("{} --kubeconfig {admin} --cache-dir {} -n shop", plane.kubectl.display(), cache.display());

    let mut unnamed = command(&format!("prove {} --duration 100ms -o json", server.url()));
    assert_eq!(Run::of(unnamed.env("KUBECONFIG", &plane.kubeconfig), "").json()["events"], Value::Null);

    let script = format!(
        "{kubectl} delete pod web-1 --wait=false && {kubectl} delete endpointslice web-x --wait=false && \
         {kubectl} delete pod web-1 --force --wait=false"
    );
    let watched = prove(&server, &format!("--kubeconfig {admin} --baseline 500ms --tail 2s -- sh -c '{script}'"));
    let mut seen = events(&watched);
    seen.sort_by_key(|event| event.starts_with("pod"));
    assert_eq!(seen, ["endpoint web-1 of shop/web gone", "pod shop/web-1 terminating on n1", "pod shop/web-1 gone"]);
    assert!(watched["events"][0]["at"].as_f64() >= watched["command"]["started"].as_f64());
    assert!(!warning_codes(&watched).iter().any(|code| ["events-incomplete", "tail-too-short"].contains(code)));

    plane.kubectl(&["create", "role", "few", "-n", "shop", "--verb=list", "--resource=pods"], "");
    plane.kubectl(&["create", "rolebinding", "few", "-n", "shop", "--role=few", "--user=ann"], "");
    assert!(whatif(&format!("prove {} --kubeconfig {ann}", server.url())).error().contains("with -n"));
    let delete = format!("{kubectl} delete pod web-2 --wait=false");
    let polled = prove(&server, &format!("--kubeconfig {ann} -n shop --baseline 100ms --tail 5s -- {delete}"));
    assert_eq!(events(&polled), ["pod shop/web-2 terminating on n1"]);
    assert!(warning_codes(&polled).contains(&"tail-too-short"), "{polled}");
    assert_eq!(warning_codes(&polled).iter().filter(|code| **code == "events-incomplete").count(), 2, "{polled}");
}
