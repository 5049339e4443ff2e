//! Text that tools print around documents.

use super::*;

#[test]
fn warnings_and_helm_text_change_nothing() {
    let before = "Warning: policy/v1beta1 PodDisruptionBudget is deprecated: use policy/v1\n\
                  W0102 15:04:05.000000    7 warnings.go:70] unknown field \"x\"\n\
                  Pulled: example.org/chart:1.0\nDigest: sha256:abc\nNAME: web\nLAST DEPLOYED: today\nHOOKS:\nMANIFEST:\n";
    let after = "Warning: one more: thing\n\nNOTES:\nThanks: now run\n  {{ this }}\nkind: Pod\n";
    let fenced = format!("```yaml\n{}```\n", pod_yaml("a"));
    for body in
        [format!("{:#}\n", pod("a")), pod_yaml("a"), fenced, format!("---\n# Source: t.yaml\n{}", pod_yaml("a"))]
    {
        let noisy = read(format!("{before}{body}{after}"));
        assert_eq!(noisy.objects[0].value, read(&body).objects[0].value);
        assert_eq!((noisy.names(), noisy.inventory.notes.len()), (vec!["Pod/a"], 0));
    }
}

#[test]
fn errors_and_stray_text_are_noted() {
    let text = format!("$ kubectl get all\n{}\nError from server (Forbidden): jobs is \u{1b}forbidden\n", pod("a"));
    assert_eq!(
        read(text).inventory.notes,
        [
            "dump:1: skipped text that is neither YAML nor JSON",
            "dump:3: the command that wrote this file reported: Error from server (Forbidden): jobs is forbidden",
        ]
    );
}

#[test]
fn logs_in_a_cluster_info_dump_are_skipped() {
    let log = format!(
        "==== START logs for container c of pod x/y ====\n---\n{}\n{{ unfinished==== END logs for container c of pod x/y ====\n",
        pod("from-a-log")
    );
    let json = |name: &str| format!("{:#}\n", json!({"kind": "PodList", "items": [{"metadata": {"name": name}}]}));
    let yaml = |name: &str| format!("apiVersion: v1\nitems:\n- metadata:\n    name: {name}\nkind: PodList\n");
    assert_eq!(read(json("a") + &log + &json("b")).names(), ["Pod/a", "Pod/b"]);
    assert_eq!(read(yaml("a") + &log + &yaml("b")).names(), ["Pod/a", "Pod/b"]);
    assert!(error(json("a") + &log[..60]).contains("cut short"));
}
