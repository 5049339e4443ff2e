//! An unknown makes a yes unsure where it bears on a pod that the change touches, and nowhere else.

use super::*;

#[test]
fn an_ordinary_drain_of_a_healthy_cluster_is_a_plain_yes() {
    let cluster = with_webhook(healthy().deployment("guard", &["n3", "n4"], json!({})), "pods", json!({}));
    let text = run(&cluster.budget("web", json!({"maxUnavailable": 1})), "drain n1");
    assert_eq!(text.code, 0);
    assert!(
        text.stdout.starts_with('✓') && !text.stdout.contains("Note") && !text.stdout.contains("Warning"),
        "{text:?}"
    );
}

#[test]
fn an_unknown_counts_only_for_the_pods_that_it_bears_on() {
    let guarded = healthy().deployment("guard", &["n4"], json!({}));
    let by_another = Sketch::with_nodes(&[8; 4]).deployment("web", &["n1"], json!({"schedulerName": "volcano"}));
    let by_operator =
        Sketch::with_nodes(&[8; 4]).controller("x.example.com/v1", "Broker", "b", "b", &["n1"], json!({}));
    for (cluster, code) in [
        (with_webhook(guarded, "pods/eviction", only_for("web")), "eviction-webhook"),
        (by_another.deployment("other", &["n3"], json!({})), "other-scheduler"),
        (by_operator.without("Broker").deployment("other", &["n3"], json!({})), "controller-unknown"),
    ] {
        assert_eq!(verdict(&cluster, "drain n1"), format!("unsure {code}"));
        let elsewhere = ask(&cluster, "drain n3");
        assert!(elsewhere["ok"] == true && !warning_codes(&elsewhere).contains(&code), "{elsewhere}");
    }
}

#[test]
fn kinds_that_were_not_read_count_only_for_pods_that_they_could_hold() {
    let cluster = healthy().edit("Pod", "other", json!({"metadata": {"namespace": "kube-system"}}));
    let objects = |cluster: &Sketch, node: &str| {
        let answer = piped(&format!("drain {node} --snapshot - -o json"), &cluster.text()).json();
        let unknowns = list(&answer["warnings"]).iter().filter(|it| it["underminesYes"] == true);
        json!(unknowns.flat_map(|it| list(&it["objects"])).collect::<Vec<_>>())
    };
    assert_eq!(objects(&cluster, "n1"), json!(["PodDisruptionBudget"]));
    assert_eq!(objects(&cluster, "n4"), json!([]));
    let mounts = json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]});
    let with_claim = cluster.deployment("db", &["n4"], mounts).budget("db", json!({"maxUnavailable": 1}));
    assert!(list(&objects(&with_claim, "n4")).contains(&json!("PersistentVolumeClaim")));
    assert_eq!(objects(&with_claim, "n1"), json!([]));
}

#[test]
fn a_dump_of_one_namespace_is_unsure() {
    let cluster = healthy().budget("web", json!({"maxUnavailable": 1}));
    let answer = piped("drain n1 --snapshot - -o json", &cluster.text()).json();
    assert!(answer["verdict"] == "unsure" && warning_codes(&answer).contains(&"one-namespace"), "{answer}");
}

#[test]
fn a_no_stays_a_no() {
    let cluster = with_webhook(healthy().deployment("guard", &["n4"], json!({})), "pods/eviction", json!({}));
    assert_eq!(verdict(&cluster.budget("web", json!({"minAvailable": 2})), "drain n1"), "no");
}

#[test]
fn an_unknown_is_accepted_by_its_code_or_for_its_object() {
    let cluster = with_webhook(healthy().deployment("guard", &["n4"], json!({})), "pods/eviction", json!({}));
    let settings = |object: &str| {
        OnDisk::new(&format!("[[accept]]\ncode = \"eviction-webhook\"\n{object}\nreason = \"it only logs\"\n"))
    };
    let (all, own, another) = (settings(""), settings("object = \"guard.example.com\""), settings("object = \"x\""));
    for flags in
        ["--accept eviction-webhook", "--accept eviction-webhook=guard.example.com", &format!("--config {all}")]
    {
        assert_eq!(verdict(&cluster, &format!("drain n1 {flags}")), "yes", "{flags}");
    }
    assert_eq!(ask(&cluster, &format!("drain n1 --config {own}"))["warnings"][0]["accepted"], "it only logs");
    for flags in ["--accept other-scheduler", &format!("--config {another}")] {
        assert_eq!(verdict(&cluster, &format!("drain n1 {flags}")), "unsure eviction-webhook", "{flags}");
    }
    assert!(run(&cluster, "drain n1 --accept eviction-webhok").error().contains("eviction-webhook"));
    let no_reason = OnDisk::new("[[accept]]\ncode = \"eviction-webhook\"\n");
    assert!(run(&cluster, &format!("drain n1 --config {no_reason}")).error().contains("reason"));
}

#[test]
fn strict_lets_no_assumption_pass_but_those_of_every_simulation() {
    let admitted = with_webhook(healthy().deployment("guard", &["n3", "n4"], json!({})), "pods", json!({}));
    assert_eq!(verdict(&admitted, "drain n1"), "yes");
    assert_eq!(verdict(&admitted, "drain n1 --strict"), "unsure webhooks-assumed");
    assert_eq!(verdict(&healthy(), "drain n1 --strict"), "yes");
    assert_eq!(ask(&healthy(), "drain n1")["assumptions"][0]["code"], "timing-assumed");
}

#[test]
fn a_webhook_that_is_newer_than_the_pods_has_admitted_none() {
    let cluster = with_webhook(healthy().deployment("guard", &["n3", "n4"], json!({})), "pods", only_for("web"));
    let newer = json!({"metadata": {"creationTimestamp": "2026-01-01T11:30:00Z"}});
    let cluster = cluster.edit("ValidatingWebhookConfiguration", "guard", newer);
    assert_eq!(verdict(&cluster, "drain n1"), "unsure webhooks-assumed");
}

#[test]
fn a_mistyped_namespace_is_no_plain_yes() {
    let cluster = healthy().object("v1", "Namespace", "shop", json!({}));
    let new = Sketch::default().deployment("new", &[], json!({})).without("ReplicaSet");
    let new = new.edit("Deployment", "new", json!({"metadata": {"namespace": "shpo"}, "spec": {"replicas": 1}}));
    let manifest = OnDisk::new(&new.text());
    let answer = ask(&cluster, &format!("apply -f {manifest}"));
    assert!(answer["verdict"] == "unsure" && answer["warnings"][0]["message"].as_str().unwrap().contains("shop?"));
    let with_it = OnDisk::new(&new.object("v1", "Namespace", "shpo", json!({})).text());
    assert_eq!(verdict(&cluster, &format!("apply -f {with_it}")), "yes");
}

#[test]
fn a_traffic_that_judged_nothing_is_no_yes() {
    assert_ne!(run(&healthy(), "traffic").code, 0);
    assert_ne!(piped("traffic -f -", "{apiVersion: v1, kind: ConfigMap, metadata: {name: x}}").code, 0);
}

#[test]
fn every_format_of_check_says_unsure() {
    let release = "conformance/cases/helm-release-unrendered/new.json";
    for (format, sign) in [
        ("text", "? Unsure"),
        ("markdown", "Unsure"),
        ("github", "::error"),
        ("junit", "<error"),
        ("sarif", "\"verdict\": \"unsure\""),
    ] {
        let run = whatif(&format!("check {release} --no-cluster -o {format}"));
        assert!(run.code == 3 && run.stdout.contains(sign), "{run:?}");
    }
}
