//! Files that an earlier release wrote or read. They are never refreshed: a new format gets a new sample.

use std::fs;

use serde_json::{Value, json};

use crate::run::{OnDisk, piped, repository, warning_codes, whatif};

const SNAPSHOT: &str = "--snapshot schemas/samples/snapshot.json";
const REPOSITORY: &str = "schemas/samples/repository";

fn sample(name: &str) -> String {
    fs::read_to_string(repository().join("schemas/samples").join(name)).unwrap()
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// Later releases may add fields.
#[track_caller]
fn assert_has(actual: &Value, expected: &Value, path: &str) {
    match (actual, expected) {
        (Value::Object(_), Value::Object(members)) => {
            members.iter().for_each(|(key, it)| assert_has(&actual[key], it, &format!("{path}.{key}")));
        }
        (Value::Array(all), Value::Array(items)) if all.len() == items.len() => {
            all.iter().zip(items).for_each(|(actual, it)| assert_has(actual, it, &format!("{path}[]")));
        }
        _ => assert_eq!(actual, expected, "{path}"),
    }
}

#[test]
fn the_snapshot_opens_whole() {
    let again = parsed(&whatif(&format!("snapshot - {SNAPSHOT}")).stdout);
    let mut saved = parsed(&sample("snapshot.json"))["items"].take();
    // Digests that may be of a secret are read, as a test below shows, and are not written again.
    for annotations in saved.as_array_mut().unwrap().iter_mut().filter_map(|it| it.pointer_mut("/metadata/annotations"))
    {
        annotations.as_object_mut().unwrap().remove("kube-whatif.io/template-digests");
    }
    assert_has(&again["items"], &saved, "items");

    let summary = whatif(&format!("summary {SNAPSHOT} -o json")).json();
    let counts = json!({"Node": 3, "Pod": 3, "Deployment": 1, "ReplicaSet": 1, "PodDisruptionBudget": 1, "Service": 1});
    assert_has(
        &summary,
        &json!({"serverVersion": "1.33.2", "now": "2026-01-02T03:04:05Z", "counts": counts}),
        "summary",
    );
    let is_unread = |kind: &str| summary["notRead"].as_array().unwrap().contains(&json!(kind));
    assert_eq!(["Job", "DeviceClass", "ResourceQuota", "StatefulSet"].map(is_unread), [false, false, true, true]);
    assert!(["input-skipped", "kind-forbidden"].iter().all(|code| warning_codes(&summary).contains(code)));
}

#[test]
fn the_snapshot_gives_its_verdicts() {
    let drain = whatif(&format!("drain n1 {SNAPSHOT} -o json")).json();
    assert_has(
        &drain,
        &json!({"completes": false, "pods": [{"pod": "shop/web-6d4f-a", "outcome": "blocked"}]}),
        "drain",
    );
    assert!(warning_codes(&whatif(&format!("pending {SNAPSHOT} -o json")).json()).contains(&"unknown-field"));
}

#[test]
fn the_snapshots_digests_still_tell_what_a_manifest_changes() {
    let applied = sample("web.yaml");
    let result = |manifest: &str| {
        piped(&format!("apply -f - {SNAPSHOT} -o json"), manifest).json()["objects"][0]["result"].take()
    };
    assert_eq!(result(&applied), "unchanged");
    assert_eq!(result(&applied.replace("blue", "green")), "newRevision");
    assert_eq!(result(&applied.replace("nodeSelector: {disk: ssd}", "")), "newRevision", "it was applied last time");
}

#[test]
fn timers_come_from_the_snapshot_and_the_settings() {
    let answer = whatif(&format!("traffic web {SNAPSHOT} --config {REPOSITORY}/.whatif.toml -o json")).json();
    let timers = answer["workloads"][0]["timers"].as_array().unwrap();
    let seconds = |name: &str| timers.iter().find(|timer| timer["name"] == name).unwrap()["seconds"].clone();
    assert_eq!(
        ["preStop", "gracefulTimeout", "routingDelay", "requestTime", "startup"].map(seconds),
        [7, 20, 12, 3, 9]
    );
}

#[test]
fn the_settings_and_the_baseline_set_aside_their_findings() {
    let answer = whatif(&format!("check {REPOSITORY} -o json")).json();
    let ignored = answer["ignored"].as_array().unwrap();
    let objects = Vec::from_iter(ignored.iter().map(|finding| &finding["object"]));
    assert_eq!(objects, ["shop/PodDisruptionBudget/ignored", "shop/PodDisruptionBudget/known"]);
    assert_eq!(ignored[0]["reason"], "its pods come from an operator");
    assert_has(&answer, &json!({"failOn": "warning", "objects": 3, "distributions": [{"zones": [{}, {}]}]}), "check");
    assert!(answer["warnings"].to_string().contains("4 workers and 1 control-plane node"));
    assert!(!warning_codes(&answer).contains(&"baseline-stale"));
}

#[test]
fn the_saved_run_opens_whole() {
    let (answer, mut run) =
        (whatif("prove --show schemas/samples/run.json -o json").json(), parsed(&sample("run.json")));
    run.as_object_mut().unwrap().retain(|key, _| key != "format" && key != "version");
    assert_has(&answer, &run, "run");
    assert_has(&answer, &json!({"verdict": "requestsFailed", "requests": 995, "failed": 40}), "run");
}

#[test]
fn a_newer_format_asks_for_a_newer_release() {
    let check = format!("check {REPOSITORY}");
    for (command, newer) in [
        (
            "summary --snapshot".to_owned(),
            sample("snapshot.json").replace(r#"formatVersion\":1"#, r#"formatVersion\":2"#),
        ),
        ("prove --show".to_owned(), json!({"format": "kube-whatif-run", "version": 2, "new": 1}).to_string()),
        (format!("{check} --baseline"), json!({"version": 2, "new": 1}).to_string()),
        (format!("{check} --config"), "new = 1\nversion = 2".to_owned()),
    ] {
        let file = OnDisk::new(&newer);
        let run = whatif(&format!("{command} {file}"));
        assert!(run.error().contains("format 2, and this release reads formats up to 1. Upgrade whatif"), "{run:?}");
    }
}
