//! What admission does when the input does not show everything.

use std::sync::Arc;

use serde_json::{Value, json};
use whatif_model::{Cluster, Effect, Key, Kind, Quantity, Toleration};
use whatif_sim::admission::{Admitted, Cause, DefaultSource, admit};

use super::pod;

fn without(kind: Kind, objects: &str) -> Cluster {
    let mut cluster = whatif_load::fixture(objects);
    Arc::make_mut(&mut cluster.provenance).known.remove(&kind);
    cluster
}

fn submit(cluster: &Cluster, spec: Value) -> Result<Admitted, Cause> {
    admit(cluster, pod(&json!({"metadata": {"name": "new"}, "spec": spec}))).map_err(|refusal| refusal.cause)
}

fn codes(admitted: &Admitted) -> Vec<&str> {
    admitted.warnings.iter().map(|warning| warning.code().name()).collect()
}

const LIVE: &str = "{apiVersion: v1, kind: Pod, metadata: {name: live}, spec: {containers: [{name: app}],
    priorityClassName: gold, priority: 900, preemptionPolicy: Never, runtimeClassName: kata, overhead: {cpu: 250m}}}";

#[test]
fn an_unseen_priority_class_is_inferred_or_assumed_and_a_missing_one_is_refused() {
    let partial = without(Kind::PriorityClass, LIVE);
    let inferred = submit(&partial, json!({"priorityClassName": "gold"})).unwrap();
    assert_eq!((inferred.pod.priority(), inferred.pod.spec.preempts), (900, Some(false)));
    assert_eq!(codes(&inferred), ["priority-class-inferred"]);
    let assumed = submit(&partial, json!({"priorityClassName": "silver"})).unwrap();
    assert_eq!((assumed.pod.priority(), assumed.warnings[0].impact() == whatif_model::Impact::Unsure), (0, true));

    let complete = whatif_load::fixture(LIVE);
    assert_eq!(
        submit(&complete, json!({"priorityClassName": "gold"})),
        Err(Cause::UnknownPriorityClass("gold".into()))
    );
    let copy = submit(&complete, json!({"priorityClassName": "gold", "priority": 900})).unwrap();
    assert_eq!((copy.pod.priority(), codes(&copy)), (900, vec![]));
}

#[test]
fn of_pods_that_disagree_on_an_unseen_class_the_first_by_name_is_believed() {
    let live = |(namespace, name, priority): &(&str, &str, i32)| {
        let spec = json!({"containers": [{"name": "app"}], "priorityClassName": "gold", "priority": priority});
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "namespace": namespace}, "spec": spec})
    };
    let mut pods = [("b", "a", 1), ("a", "z", 2), ("a", "y", 3)];
    for _ in 0..pods.len() {
        pods.rotate_left(1);
        let partial = without(Kind::PriorityClass, &pods.iter().map(live).collect::<serde_json::Value>().to_string());
        assert_eq!(submit(&partial, json!({"priorityClassName": "gold"})).unwrap().pod.priority(), 3);
    }
}

#[test]
fn an_unseen_runtime_class_has_the_overhead_of_a_live_pod() {
    let admitted = submit(&without(Kind::RuntimeClass, LIVE), json!({"runtimeClassName": "kata"})).unwrap();
    assert_eq!(admitted.pod.spec.overhead.get("cpu"), Some(Quantity::from_milli(250)));
    assert_eq!(codes(&admitted), ["runtime-class-assumed"]);
}

#[test]
fn the_extended_resource_toleration_is_added_only_where_a_live_pod_shows_the_plugin() {
    let gpu =
        json!([{"name": "app", "resources": {"limits": {"nvidia.com/gpu": 1}, "requests": {"nvidia.com/gpu": 1}}}]);
    let mark = json!({"key": "nvidia.com/gpu", "operator": "Exists", "effect": "NoSchedule"});
    let default = json!({"key": "node.kubernetes.io/unreachable", "operator": "Exists", "tolerationSeconds": 300, "effect": "NoExecute"});
    for (tolerations, is_on) in [([&default, &mark], true), ([&mark, &default], false)] {
        let objects = json!([
            {"kind": "Node", "metadata": {"name": "n"}, "spec": {"taints": [{"key": "nvidia.com/gpu", "effect": "NoSchedule"}]}},
            {"kind": "Pod", "metadata": {"name": "live"}, "spec": {"containers": gpu, "tolerations": tolerations}},
        ]);
        let admitted = submit(&whatif_load::fixture(&objects.to_string()), json!({"containers": gpu})).unwrap();
        assert_eq!(
            admitted.pod.spec.tolerations.contains(&Toleration::of_key("nvidia.com/gpu", Effect::NoSchedule)),
            is_on
        );
        assert_eq!(codes(&admitted), ["extended-resource-toleration"]);
    }
}

#[test]
fn each_filled_request_says_where_it_came_from() {
    let range = "{apiVersion: v1, kind: LimitRange, metadata: {name: small},
                  spec: {limits: [{type: Container, defaultRequest: {cpu: 100m, memory: 64Mi}}]}}";
    let spec = json!({"containers": [{"name": "app", "resources": {"limits": {"cpu": 2}}}]});
    let defaults = submit(&whatif_load::fixture(range), spec).unwrap().defaults;
    let sources: Vec<_> = defaults.iter().map(|default| (default.resource.as_str(), default.source.clone())).collect();
    assert_eq!(
        sources,
        [("cpu", DefaultSource::Limit), ("memory", DefaultSource::LimitRange(Key::new("default", "small")))]
    );
}

#[test]
fn a_namespaces_node_selector_applies_unless_its_newest_pod_lacks_it() {
    let namespace = "{apiVersion: v1, kind: Namespace,
        metadata: {name: default, annotations: {scheduler.alpha.kubernetes.io/node-selector: 'pool=a, disk=ssd'}}}";
    let selector = |objects: &str| {
        submit(&whatif_load::fixture(objects), json!({})).unwrap().pod.spec.placement.node_selector.to_string()
    };
    assert_eq!(selector(namespace), "disk=ssd,pool=a");
    assert_eq!(selector(&format!("{namespace}\n---\n{LIVE}")), "");
    let conflicting = submit(&whatif_load::fixture(namespace), json!({"nodeSelector": {"pool": "b"}}));
    assert_eq!(conflicting, Err(Cause::NamespaceNodeSelector("default".into())));
}

#[test]
fn a_terminating_namespace_takes_no_pod() {
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: default}, status: {phase: Terminating}}";
    assert_eq!(submit(&whatif_load::fixture(namespace), json!({})), Err(Cause::NamespaceTerminating("default".into())));
}

#[test]
fn a_pod_that_the_simulation_made_is_no_evidence_of_a_class() {
    let spec = json!({"priorityClassName": "silver"});
    let sketch = whatif_testkit::sketch::Sketch::with_nodes(&[4]).deployment("web", &[], spec);
    let mut world = whatif_sim::simulate(&without(Kind::PriorityClass, &sketch.text()), Default::default());
    world.scale(&crate::changes::owner(whatif_model::WorkloadKind::Deployment, "web"), 3);
    world.settle().unwrap();
    let codes = Vec::from_iter(world.warnings().map(|it| it.code().name()).filter(|it| it.starts_with("priority")));
    assert_eq!((world.cluster().pods.len(), codes), (3, vec!["priority-class-assumed"]));
}

#[test]
fn a_live_pod_with_no_proxy_is_an_exception_only_if_it_asked_for_one() {
    let object = |name: &str, month: u8, labels: Value, container: &str| {
        let created = format!("2025-0{month}-01T00:00:00Z");
        json!({"apiVersion": "v1", "kind": "Pod",
            "metadata": {"name": name, "namespace": "mesh", "labels": labels, "creationTimestamp": created},
            "spec": {"containers": [{"name": "app"}, {"name": container}]}})
    };
    let labels = json!({"istio-injection": "enabled"});
    let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "mesh", "labels": labels}});
    for (labels_now, is_injected) in [(json!({"sidecar.istio.io/inject": "false"}), true), (json!({}), false)] {
        let pods = [object("other", 1, json!({}), "istio-proxy"), object("db", 2, labels_now, "helper")];
        let cluster = whatif_load::fixture(&json!([namespace, pods[0], pods[1]]).to_string());
        let next = whatif_model::Pod::clone(cluster.pods.named(&Key::new("mesh", "db")).unwrap());
        let admitted = admit(&cluster, whatif_model::Pod { labels: Default::default(), ..next }).unwrap();
        assert_eq!(admitted.pod.spec.containers.iter().any(|it| it.name == "istio-proxy"), is_injected);
    }
}
