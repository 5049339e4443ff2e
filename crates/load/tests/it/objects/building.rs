use whatif_model::Kind;

use super::*;

const NODE: &str = "{apiVersion: v1, kind: Node, metadata: {name: n1, creationTimestamp: '1970-01-01T00:01:00Z'}}";

fn with_node(objects: &[&str]) -> Cluster {
    load_text(&format!("---\n{NODE}\n---\n{}", objects.join("\n---\n"))).unwrap()
}

fn pod_on(name: &str, node: &str) -> String {
    format!("{{apiVersion: v1, kind: Pod, metadata: {{name: {name}}}, spec: {{nodeName: {node}}}}}")
}

fn warnings(cluster: &Cluster) -> Vec<String> {
    cluster.provenance.warnings.iter().map(|warning| warning.to_string()).collect()
}

#[test]
fn counts_have_each_kind_that_was_present_and_each_object_once() {
    let cluster = with_node(&[
        NODE,
        "{apiVersion: longhorn.io/v1beta2, kind: Node, metadata: {name: n1}}",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
        "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}",
        "{apiVersion: v1, kind: Event, metadata: {name: a}, type: Normal}",
        "{apiVersion: v1, kind: PodList, items: []}",
    ]);
    assert_eq!(format!("{:?}", cluster.provenance.counts), r#"{"Event": 1, "Node": 1, "ServiceAccount": 1}"#);
    assert!(cluster.provenance.knows(Kind::Pod) && !cluster.provenance.knows(Kind::PodDisruptionBudget));
    assert_eq!(warnings(&cluster), [""; 0]);
}

#[test]
fn now_is_the_latest_time_that_has_come() {
    let times = "creationTimestamp: '1970-01-01T00:02:00Z', deletionTimestamp: '1970-01-01T05:00:00Z'";
    assert_eq!(
        with_node(&[&format!("{{apiVersion: v1, kind: Pod, metadata: {{name: a, {times}}}}}")]).provenance.now,
        120
    );
}

#[test]
fn the_last_of_differing_copies_counts_and_an_unknown_node_is_named() {
    let cluster = with_node(&[&pod_on("a", "n1"), &pod_on("a", "gone"), &pod_on("b", "n1")]);
    let expected = [
        "The input has differing copies of Pod default/a. The last copy counts.",
        "1 pod is on a node that is not in the input: default/a (on gone).",
    ];
    assert_eq!(warnings(&cluster), expected);
}

#[test]
fn pods_without_nodes_get_the_command_to_run() {
    let error = load_text(&yaml("v1", "Pod", "")).unwrap_err().to_string();
    assert!(error.contains("pods but no Nodes") && error.contains("kubectl get nodes,pods"), "{error}");
    let error = load_text(&yaml("v1", "Service", "")).unwrap_err().to_string();
    assert!(error.contains("has no Nodes"), "{error}");
}
