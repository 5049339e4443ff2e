//! Our strategic merge, against `kubectl apply` and `kubectl patch` on a real API server.

use serde_json::{Value, json};
use whatif_load::manifest::Mode;
use whatif_model::{Edit, PodTemplate};
use whatif_testkit::ControlPlane;
use whatif_testkit::sketch::merge;

use super::*;

fn deployment(template: &Value) -> Value {
    let metadata = json!({"name": "web", "namespace": "default"});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": {"template": template}})
}

fn whole(template: &Value) -> String {
    let labels = json!({"app": "web"});
    let rest = json!({"spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}}}});
    merge(deployment(template), &rest).to_string()
}

/// A template with an item in each merged list for each of these numbers, and more fields in those items if `is_full`.
fn template(numbers: &[u16], is_full: bool) -> Value {
    let list = |item: &dyn Fn(u16) -> (Value, Value)| -> Value {
        numbers.iter().map(|n| item(*n)).map(|(item, more)| if is_full { merge(item, &more) } else { item }).collect()
    };
    let ports = list(&|n| (json!({"containerPort": n}), json!({"hostPort": n, "name": format!("p{n}")})));
    let probe = if is_full { json!({"initialDelaySeconds": 9}) } else { json!({"periodSeconds": 4}) };
    let probe = merge(probe, &json!({"tcpSocket": {"port": 80}}));
    let named = |n: u16| json!({"name": format!("n{n}")});
    let spec = json!({
        "containers": [{"name": "main", "image": "app", "ports": ports, "readinessProbe": probe}],
        "initContainers": list(&|n| (merge(named(n), &json!({"image": "a"})), json!({"restartPolicy": "Always"}))),
        "schedulingGates": list(&|n| (named(n), json!({}))),
        "resourceClaims": list(&|n| (merge(named(n), &json!({"resourceClaimName": "gpu"})), json!({}))),
        "volumes": list(&|n| (merge(named(n), &json!({"persistentVolumeClaim": {"claimName": "data"}})), json!({}))),
        "topologySpreadConstraints": list(&|n| (
            json!({"topologyKey": format!("k{n}"), "maxSkew": n, "whenUnsatisfiable": "DoNotSchedule"}),
            json!({"minDomains": 2}),
        )),
    });
    let finalizers: Vec<String> = numbers.iter().map(|n| format!("example.com/f{n}")).collect();
    json!({"metadata": {"finalizers": finalizers}, "spec": spec})
}

fn stored(dump: &str) -> PodTemplate {
    fixture(dump).workloads.iter().next().unwrap().template.clone()
}

fn predicted(live: &str, manifest: &str, mode: Mode) -> PodTemplate {
    match only_manifest(manifest).edit(&fixture(live), mode) {
        Edit::Put { object: Object::Workload(workload), .. } => workload.template.clone(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn lists_are_merged_by_their_keys_as_by_kubectl() {
    let Some(plane) = ControlPlane::start(&[], &[]) else { return };
    let patch = |template: &Value, flag: &str| {
        plane.kubectl(&["patch", "deploy/web", flag, "-o", "json", "-p", &deployment(template).to_string()], "")
    };
    plane.kubectl(&["apply", "-f", "-"], &whole(&template(&[81, 82], true)));
    // Items that no apply has stated, which a later one must leave alone.
    let live = patch(&template(&[83], true), "--dry-run=none");

    for numbers in [&[81, 82][..], &[82], &[82, 81], &[81, 84], &[84, 82, 83]] {
        for is_full in [true, false] {
            let template = template(numbers, is_full);
            let applied = plane.kubectl(&["apply", "--dry-run=server", "-o", "json", "-f", "-"], &whole(&template));
            assert_eq!(predicted(&live, &whole(&template), Mode::Apply), stored(&applied), "apply {template}");
            let patched = predicted(&live, &deployment(&template).to_string(), Mode::ApplyOrPatch);
            assert_eq!(patched, stored(&patch(&template, "--dry-run=server")), "patch {template}");
        }
    }

    let required = json!({"topologyKey": "k81", "whenUnsatisfiable": "DoNotSchedule"});
    let spread = |more: Value| json!({"spec": {"topologySpreadConstraints": [merge(more, &required)]}});
    let ports = |ports: Value| json!({"spec": {"containers": [{"name": "main", "ports": ports}]}});
    for template in [
        ports(json!([{"containerPort": 82, "$patch": "delete"}])),
        ports(json!([{"containerPort": 82, "hostPort": null}])),
        ports(json!([{"containerPort": 81, "protocol": "UDP"}])),
        ports(Value::Null),
        spread(json!({"maxSkew": 2})),
        spread(json!({"maxSkew": 1, "minDomains": 3})),
    ] {
        let patched = predicted(&live, &deployment(&template).to_string(), Mode::ApplyOrPatch);
        assert_eq!(patched, stored(&patch(&template, "--dry-run=server")), "patch {template}");
    }
}
