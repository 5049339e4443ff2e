//! Remedies that a careful operator would take.

use super::*;

/// Every step of every remedy, also of one that only helps.
fn steps(answer: &Value) -> Vec<&Value> {
    let remedies = list(&answer["advice"]["remedies"]).iter().chain([&answer["advice"]["closest"]]);
    remedies.flat_map(|remedy| list(&remedy["steps"])).collect()
}

#[test]
fn a_node_is_uncordoned_before_one_is_bought() {
    let cluster = Sketch::with_nodes(&[4, 4]).deployment("web", &["n1"], cpu("3"));
    let answer = ask(&cluster.edit("Node", "n2", json!({"spec": {"unschedulable": true}})), "drain n1");
    assert_eq!(steps(&answer)[0]["command"], "kubectl uncordon n2");
}

#[test]
fn no_node_is_added_in_a_zone_that_is_down() {
    let zone = |sketch, (node, zone)| labelled(sketch, node, json!({"topology.kubernetes.io/zone": zone}));
    let cluster = Sketch::with_nodes(&[8, 4]).deployment("web", &["n1", "n2"], cpu("3"));
    let answer = ask(&[("n1", "down"), ("n2", "up")].into_iter().fold(cluster, zone), "outage --zone down");
    let texts: Vec<_> =
        steps(&answer).iter().filter(|it| it["kind"] == "nodes").map(|it| it["text"].to_string()).collect();
    assert!(!texts.is_empty() && texts.iter().all(|text| !text.contains("down") && !text.contains("n1")), "{texts:?}");
}

#[test]
fn a_guard_pod_is_neither_deleted_nor_softened() {
    let guards =
        Sketch::with_nodes(&[4; 3]).deployment("etcd-quorum-guard", &["n1", "n2", "n3"], apart("etcd-quorum-guard"));
    let bare = Sketch::with_nodes(&[4; 3]).pod("etcd-guard-n1", "guard", "n1", json!({}));
    for cluster in [guards, bare.budget("guard", json!({"minAvailable": 1}))] {
        let answer = ask(&cluster, "drain n1");
        assert!(answer["ok"] == false && steps(&answer).iter().all(|step| step["patch"].is_null()), "{answer}");
    }
}

#[test]
fn a_fix_names_the_owner_that_would_undo_a_patch() {
    let owner = json!({"apiVersion": "x.example.com/v1", "kind": "Shop", "name": "main", "controller": true});
    for (metadata, name) in [
        (json!({"annotations": {"meta.helm.sh/release-name": "store"}}), "Helm release store"),
        (json!({"annotations": {"argocd.argoproj.io/tracking-id": "store:apps/Deployment:shop/web"}}), "Argo CD"),
        (json!({"labels": {"kustomize.toolkit.fluxcd.io/name": "store"}}), "Flux"),
        (json!({"ownerReferences": [owner]}), "Shop main"),
    ] {
        let cluster = Sketch::with_nodes(&[4, 4]).deployment("web", &["n1", "n2"], apart("web"));
        let answer = ask(&cluster.edit("Deployment", "web", json!({"metadata": metadata})), "drain n1");
        let patches: Vec<_> = steps(&answer).into_iter().filter(|step| !step["patch"].is_null()).collect();
        let names_it = |step: &&Value| step["text"].as_str().unwrap().contains(name) && step["command"].is_null();
        assert!(!patches.is_empty() && patches.iter().all(names_it), "{name}: {answer}");
    }
}

#[test]
fn check_advises_a_restart_only_if_that_parts_the_replicas() {
    let fix = |cluster: Sketch| {
        let answer = ask(&cluster, "check");
        list(&answer["findings"]).iter().find(|it| it["rule"] == "replicas-colocated").unwrap()["fix"].to_string()
    };
    assert!(fix(Sketch::with_nodes(&[8, 8]).deployment("web", &["n1"; 2], cpu("1"))).contains("rollout restart"));
    assert!(!fix(Sketch::with_nodes(&[8, 1]).deployment("web", &["n1"; 2], cpu("2"))).contains("rollout restart"));
}
