//! What is wrong with a file is named, by every command that takes one.

use super::{APP, CLUSTER, Folder, WITH_A_MANIFEST, assert_has};
use crate::run::warning_codes;

const TABLE: &str = "NAME   STATUS   ROLES    AGE\nn1     Ready    <none>   1d\n";

#[test]
fn a_wrong_dump_gets_its_cause_and_a_command() {
    let (_, pod) = CLUSTER.rsplit_once("---\n").unwrap();
    for (dump, cause, command) in [
        (r#"{"apiVersion": "v1", "items": [{"kind": "Node", "meta"#, "cut short", "whatif snapshot"),
        ("apiVersion: v1\nitems:\n- kind: Node\n  metadata: {name: n1}\n", "cut short", "whatif snapshot"),
        (TABLE, "a table", "-o json"),
        ("kind: Node\nmetadata:\n  name: {{ .Values.name }}\n", "not been rendered", "helm template"),
        (pod, "pods but no Nodes", "kubectl get nodes,pods"),
    ] {
        let run = Folder::new().with("cluster", dump).run("summary --snapshot cluster");
        ["error: cluster", cause, command].into_iter().for_each(|part| assert_has(run.error(), part));
    }
}

#[test]
fn a_wrong_manifest_gets_its_cause_from_every_command() {
    for (manifest, cause) in [
        (r#"{"apiVersion": "v1", "kind": "Pod", "meta"#.to_owned(), "cut short"),
        ("apiVersion: v1\nitems:\n- kind: Pod\n  metadata: {name: a}\n".to_owned(), "cut short"),
        (TABLE.to_owned(), "Add `-o json`"),
        (APP.replace("replicas: 8", "replicas: {{ .Values.replicas }}"), "`helm template CHART`"),
        (APP.replace("name: web,", "name: '{{ .Release.Name }}',"), "`helm template CHART`"),
        (format!("{{% if enabled %}}\n{APP}"), "not been rendered"),
        (APP.replace("Deployment", "Deploymnet"), "Did you mean \"Deployment\"?"),
        (APP.replace("apps/v1", "v1"), "Did you mean `apiVersion: apps/v1`?"),
    ] {
        let folder = Folder::new().with("app", manifest);
        for run in WITH_A_MANIFEST.map(|arguments| folder.run(arguments)) {
            assert_ne!(run.code, 0, "{run:?}");
            assert_has(&run.screen(), cause);
        }
    }
}

#[test]
fn a_pod_on_an_unknown_node_is_a_warning() {
    let folder = Folder::new().with("cluster", CLUSTER.replace("nodeName: n1", "nodeName: gone"));
    for question in ["summary", "fit --cpu 1", "drain n1"] {
        let answer = folder.run(&format!("{question} --snapshot cluster --assume-complete -o json")).json();
        assert!(answer["ok"] == true && warning_codes(&answer).contains(&"unknown-node"), "{answer}");
    }
}

#[test]
fn a_misspelt_field_is_reported_by_every_command() {
    let slips = "toleration: [{operator: Exists}]\n      topologySpreadConstraint: [{maxSkew: 1}]";
    let claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\n\
                 spec: {storageClass: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n";
    let folder = Folder::new().with("app", format!("{}---\n{claim}", APP.replace("tolerations: []", slips)));
    let others = ["volume -f app --snapshot cluster --assume-complete", "check app --snapshot cluster"];
    for arguments in WITH_A_MANIFEST.into_iter().chain(others) {
        let screen = folder.run(&format!("{arguments} --wide")).screen();
        for meant in ["tolerations", "topologySpreadConstraints", "storageClassName"] {
            assert_has(&screen, &format!("Did you mean `{meant}`?"));
        }
    }
}
