//! `whatif apply`, as a user runs it.

use serde_json::{Value, json};
use whatif_testkit::ControlPlane;
use whatif_testkit::sketch::{Sketch, apart, cpu, merge};

use crate::run::{OnDisk, piped, warning_codes, whatif};

fn apply(cluster: &Sketch, flags: &str, objects: &[Value]) -> Value {
    let (dump, text) = (OnDisk::new(&cluster.text()), Sketch(objects.to_vec()).text());
    piped(&format!("apply -f - {flags} --snapshot {dump} --assume-complete -o json"), &text).json()
}

fn restart(cluster: &Sketch, flags: &str) -> Value {
    let dump = OnDisk::new(&cluster.text());
    whatif(&format!("apply --restart {flags} --snapshot {dump} --assume-complete -o json")).json()
}

fn object(cluster: &Sketch, kind: &str, change: Value) -> Value {
    merge(cluster.0.iter().find(|object| object["kind"] == kind).unwrap().clone(), &change)
}

fn pod_spec(spec: Value) -> Value {
    json!({"spec": {"template": {"spec": spec}}})
}

#[test]
fn a_rollout_reports_its_dip_its_peak_and_where_it_ends() {
    let cluster = Sketch::with_nodes(&[8, 8]).deployment("web", &["n1"; 4], cpu("1"));
    let answer = apply(&cluster, "", &[object(&cluster, "Deployment", pod_spec(cpu("1100m")))]);
    let rollout = &answer["rollouts"][0];
    assert_eq!(
        json!([answer["ok"], rollout["updated"], rollout["outdated"], rollout["lowestReady"]]),
        json!([true, 4, 0, 3])
    );
    assert_eq!(rollout["nodes"].as_object().unwrap().values().map(|pods| pods.as_u64().unwrap()).sum::<u64>(), 4);
    // One pod surges and one replaces a pod that is still terminating, and so again with the second pair.
    let pods = answer["peak"].as_array().unwrap().iter().find(|it| it["resource"] == "pods").unwrap();
    assert!((2..=4).contains(&pods["amount"].as_i64().unwrap()), "{pods}");
}

#[test]
fn what_the_api_server_would_refuse_is_a_no() {
    let cluster = Sketch::with_nodes(&[8])
        .deployment("web", &["n1"], json!({}))
        .stateful_set("db", &["n1"], json!({}))
        .job("once", &["n1"], json!({}));
    let relabelled = json!({"spec": {"selector": {"matchLabels": {"tier": "a"}}, "template": {"metadata": {"labels": {"tier": "a"}}}}});
    let stuck = json!({"spec": {"strategy": {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 0}}}});
    for (kind, change, why) in [
        ("Deployment", relabelled, "spec.selector: field is immutable"),
        ("Deployment", stuck, "may not be 0"),
        ("StatefulSet", json!({"spec": {"podManagementPolicy": "Parallel"}}), "podManagementPolicy"),
        ("StatefulSet", json!({"spec": {"serviceName": "other"}}), "serviceName"),
        ("Job", pod_spec(cpu("2")), "spec.template: field is immutable"),
    ] {
        let answer = apply(&cluster, "", &[object(&cluster, kind, change)]);
        assert!(answer["objects"][0]["message"].as_str().is_some_and(|it| it.contains(why)), "{why}: {answer:#}");
        assert_eq!(json!([answer["completes"], answer["pods"]]), json!([false, []]));
    }
    let hook = merge(pod_spec(cpu("2")), &json!({"metadata": {"annotations": {"helm.sh/hook": "pre-upgrade"}}}));
    assert_eq!(apply(&cluster, "", &[object(&cluster, "Job", hook)])["objects"][0]["result"], "created");
}

#[test]
fn what_check_calls_invalid_is_refused() {
    let (cluster, render) =
        (Sketch::with_nodes(&[8]), Sketch::default().deployment("web", &["n1"], json!({})).budget("web", json!({})));
    let spread = json!({"topologyKey": "kubernetes.io/hostname", "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"});
    let twice = pod_spec(json!({"topologySpreadConstraints": [spread, spread]}));
    let keyed = merge(spread, &json!({"matchLabelKeys": ["app"]}));
    let recreate = json!({"spec": {"strategy": {"type": "Recreate", "rollingUpdate": {"maxSurge": 1}}}});
    for (kind, change, why) in [
        ("Deployment", twice.clone(), "the same topologyKey"),
        ("Deployment", pod_spec(json!({"topologySpreadConstraints": [keyed]})), "without a labelSelector"),
        ("Deployment", recreate, "when the type is Recreate"),
        ("Deployment", json!({"spec": {"selector": null}}), "spec.selector: Required"),
        ("PodDisruptionBudget", json!({"spec": {"minAvailable": "150%"}}), "more than 100%"),
        ("PodDisruptionBudget", json!({"spec": {"minAvailable": 1, "maxUnavailable": 1}}), "both set"),
    ] {
        let answer = apply(&cluster, "", &[object(&render, kind, change)]);
        assert!(answer["objects"][0]["message"].as_str().is_some_and(|it| it.contains(why)), "{why}: {answer:#}");
        assert_eq!(answer["ok"], false);
    }
    let fit = piped("fit -f - --demo shop", &object(&render, "Deployment", twice).to_string());
    assert_eq!(fit.code, 1, "no such pod can be created");
}

#[test]
fn pods_that_an_autoscaler_adds_at_once_must_fit() {
    let target = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"});
    let outcome = |least: u32, most: u32| {
        let spec = json!({"spec": {"scaleTargetRef": target, "minReplicas": least, "maxReplicas": most}});
        let render = Sketch::default().deployment("web", &["n1"; 2], cpu("1"));
        let render = render.object("autoscaling/v2", "HorizontalPodAutoscaler", "web", spec);
        let objects = ["Deployment", "HorizontalPodAutoscaler"].map(|kind| object(&render, kind, json!({})));
        let answer = apply(&Sketch::with_nodes(&[8]), "", &objects);
        let ready = answer["workloads"][0]["ready"].as_u64().unwrap();
        (answer["ok"] == true, ready, warning_codes(&answer).contains(&"autoscaler-overrules"))
    };
    assert_eq!([outcome(5, 9), outcome(2, 9), outcome(1, 1)], [(true, 5, true), (true, 2, false), (true, 1, true)]);
    assert_eq!(outcome(20, 30), (false, 8, true));
}

#[test]
fn a_restart_does_not_cure_a_crash_and_a_new_template_is_said_to() {
    let not_ready = json!({"status": {"conditions": [{"type": "Ready", "status": "False"}]}});
    let healthy = Sketch::with_nodes(&[8]).deployment("web", &["n1"; 2], json!({}));
    let crashing = healthy.clone().edit("Pod", "web", not_ready);
    assert_eq!([&healthy, &crashing].map(|cluster| restart(cluster, "web")["completes"] == true), [true, false]);
    let fixed = apply(&crashing, "", &[object(&crashing, "Deployment", pod_spec(cpu("200m")))]);
    assert!(fixed["verdict"] == "unsure" && warning_codes(&fixed).contains(&"assumed-cured"));
    assert_eq!(restart(&healthy, "web --never-ready")["workloads"][0]["ready"], 2, "the old pods keep serving");
}

#[test]
fn a_drain_takes_the_node_that_a_rollout_needs() {
    let cluster = Sketch::with_nodes(&[4; 3]).deployment("web", &["n1", "n2"], apart("web"));
    assert_eq!(restart(&cluster, "deploy/web")["ok"], true);
    let answer = restart(&cluster, "deploy/web --during-drain n3");
    assert_eq!(json!([answer["completes"], answer["drainCompletes"]]), json!([false, true]));
    assert!(answer["rollouts"][0]["why"].as_str().unwrap().contains("anti-affinity"));
}

/// Relies on defaults throughout, and spells its quantities in a way that the server rewrites.
fn rich_deployment() -> Value {
    let field = json!({"fieldRef": {"fieldPath": "metadata.name"}});
    let container = json!({
        "name": "main", "image": "app:1", "args": ["--fast"], "ports": [{"containerPort": 80}],
        "env": [{"name": "TOKEN", "value": "hunter2"}, {"name": "POD", "valueFrom": field}],
        "resources": {"requests": {"cpu": 0.5, "memory": "1024Mi"}},
        "readinessProbe": {"httpGet": {"port": 80}, "initialDelaySeconds": 0},
        "volumeMounts": [{"name": "info", "mountPath": "/info", "readOnly": false}],
    });
    let sources = json!([{"downwardAPI": {"items": [merge(json!({"path": "name"}), &field)]}}, {"serviceAccountToken": {"path": "t"}}]);
    let volumes = json!([{"name": "info", "projected": {"sources": sources}}]);
    let spec =
        json!({"containers": [container], "volumes": volumes, "hostNetwork": false, "serviceAccountName": "default"});
    let mut deployment = Sketch::default().deployment("web", &[], spec).0.remove(0);
    deployment["spec"]["replicas"] = 2.into();
    deployment
}

#[test]
fn a_template_changes_exactly_when_the_real_server_says_so() {
    let Some(plane) = ControlPlane::start(&Sketch::with_nodes(&[8]).budget("web", json!({})).0, &[]) else { return };
    plane.kubectl(&["apply", "-f", "-"], &rich_deployment().to_string());
    plane.kubectl(&["rollout", "restart", "deploy/web", "-n", "shop"], "");
    plane.kubectl(&["set", "env", "deploy/web", "-n", "shop", "BY_HAND=1"], "");
    let parse = |text: String| serde_json::from_str::<Value>(&text).unwrap()["spec"].take();
    let live = parse(plane.kubectl(&["get", "deploy/web", "-n", "shop", "-o", "json"], ""));
    let (connection, snapshot) = (format!("--kubeconfig {}", plane.kubeconfig.display()), OnDisk::new(""));
    assert_eq!(whatif(&format!("snapshot {snapshot} {connection}")).code, 0);
    assert!(!std::fs::read_to_string(snapshot.to_string()).unwrap().contains("hunter2"));

    let mut rollouts = 0;
    for (pointer, field, value) in [
        ("/containers/0", "image", json!("app:1")),
        ("/containers/0", "image", json!("app:2")),
        ("/containers/0", "imagePullPolicy", json!("IfNotPresent")),
        ("/containers/0", "imagePullPolicy", json!("Always")),
        ("/containers/0", "args", Value::Null),
        ("/containers/0", "args", json!(["--slow"])),
        ("/containers/0", "env", json!([{"name": "TOKEN", "value": "hunter2"}])),
        ("/containers/0/env/0", "value", json!("hunter3")),
        ("/containers/0/resources/requests", "memory", json!("1Gi")),
        ("/containers/0/resources/requests", "memory", json!("1G")),
        ("/containers/0/readinessProbe", "periodSeconds", json!(10)),
        ("/containers/0/readinessProbe", "periodSeconds", json!(5)),
        ("/containers/0/readinessProbe", "initialDelaySeconds", Value::Null),
        ("/containers/0", "securityContext", json!({"privileged": false})),
        ("", "hostNetwork", Value::Null),
        ("", "dnsPolicy", json!("ClusterFirst")),
        ("", "terminationGracePeriodSeconds", json!(0)),
        ("", "nodeSelector", json!({"role": ""})),
    ] {
        let mut manifest = rich_deployment();
        let fields = manifest.pointer_mut(&format!("/spec/template/spec{pointer}")).unwrap().as_object_mut().unwrap();
        drop(if value.is_null() { fields.remove(field) } else { fields.insert(field.to_owned(), value.clone()) });
        let real = parse(plane.kubectl(&["apply", "--dry-run=server", "-o", "json", "-f", "-"], &manifest.to_string()));
        let is_changed = real["template"] != live["template"];
        rollouts += usize::from(is_changed);
        let ask =
            |source: &str| piped(&format!("apply -f - {source} --no-remedies -o json"), &manifest.to_string()).json();
        assert_eq!(ask(&connection)["objects"][0]["result"] == "newRevision", is_changed, "{pointer} {field}: {value}");
        // A snapshot has no trace of `env`, so it must say that it cannot tell, unless another field settles it.
        let answer = ask(&format!("--snapshot {snapshot}"));
        let is_settled = is_changed && (value.is_null() || !matches!(field, "args" | "value"));
        assert_eq!(answer["objects"][0]["result"], "newRevision");
        assert_eq!(warning_codes(&answer).contains(&"values-withheld"), !is_settled, "{pointer} {field}: {value}");
    }
    assert_eq!(rollouts, 11);
}
