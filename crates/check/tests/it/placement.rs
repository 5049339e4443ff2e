use serde_json::{Value, json};
use whatif_check::Severity;
use whatif_model::keys::{HOSTNAME, ZONE};
use whatif_testkit::sketch::{apart, merge};

use crate::judge::*;

const NONE: [&str; 0] = [];

fn web_with(replicas: u32, pod_spec: Value) -> Value {
    workload("Deployment", "web", replicas, pod_spec)
}

#[test]
fn a_constraint_must_count_the_other_replicas() {
    let expression = |operator| {
        let expression = json!({"key": "app", "operator": operator, "values": ["web"]});
        json!({"matchLabels": null, "matchExpressions": [expression]})
    };
    for (extra, is_fault) in [
        (json!({"labelSelector": expression("In")}), false),
        (json!({"labelSelector": expression("NotIn")}), true),
        (json!({"labelSelector": {"matchLabels": null}}), true),
        (json!({"labelSelector": {"matchLabels": null}, "matchLabelKeys": ["app"]}), false),
        (json!({"labelSelector": {"matchLabels": null}, "matchLabelKeys": ["absent"]}), true),
        (json!({"matchLabelKeys": ["absent"]}), false),
        (json!({"matchLabelKeys": ["apps.kubernetes.io/pod-index"]}), true),
    ] {
        let report = judge(&[workload("StatefulSet", "web", 3, spread(ZONE, extra.clone()))]);
        assert_eq!(errors(&report), ["spread-misses-own-pods"][..usize::from(is_fault)], "{extra}");
    }
}

#[test]
fn an_affinity_term_that_matches_nothing_is_legitimate() {
    assert_eq!(judge(&[web_with(3, apart("absent"))]).findings, []);
}

#[test]
fn duplicates_are_named_by_their_place_among_invalid_entries_too() {
    let with = |when: &str| {
        let entries = [
            constraint(HOSTNAME, json!({"maxSkew": 0})),
            constraint(ZONE, json!({})),
            constraint(ZONE, json!({"whenUnsatisfiable": when})),
        ];
        judge(&[web_with(1, json!({"topologySpreadConstraints": entries}))])
    };
    let (same, different) = (with("DoNotSchedule"), with("ScheduleAnyway"));
    assert!(only(&same, "spread-duplicate-key").message.contains("[1] and [2]"));
    assert_eq!(
        (errors(&different), only(&different, "spread-duplicate-key").severity),
        (vec!["spread-invalid"], Severity::Warning)
    );
}

#[test]
fn a_rollout_hangs_on_a_volume_only_if_an_old_pod_must_stay() {
    let volume = json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]});
    for (replicas, unavailable, mode, pod_spec, hangs) in [
        (1, 0, "ReadWriteOnce", json!({}), true),
        (1, 1, "ReadWriteOnce", json!({}), false),
        (2, 1, "ReadWriteOnce", json!({}), true),
        (1, 0, "ReadWriteMany", json!({}), false),
        (1, 0, "ReadWriteOnce", json!({"nodeSelector": {HOSTNAME: "n1"}}), false),
        (1, 0, "ReadWriteOncePod", json!({"nodeSelector": {HOSTNAME: "n1"}}), true),
    ] {
        let strategy = json!({"strategy": {"rollingUpdate": {"maxUnavailable": unavailable}}});
        let claim = json!({"accessModes": [mode], "resources": {"requests": {"storage": "1Gi"}}});
        let objects = [
            with_spec(web_with(replicas, merge(pod_spec, &volume)), strategy),
            object("v1", "PersistentVolumeClaim", "data", claim),
        ];
        assert_eq!(errors(&judge(&objects)), ["rollout-volume-deadlock"][..usize::from(hangs)], "{objects:?}");
    }
    assert_eq!(judge(&[web_with(1, volume)]).not_checked.len(), 1);
}

#[test]
fn with_no_cluster_notes_state_the_need() {
    let report = judge(&[web_with(3, apart("web"))]);
    assert!(report.findings.iter().all(|finding| finding.severity == Severity::Note));
    assert_eq!(only(&report, "replica-ceiling").message, "It needs 3 nodes to run its 3 replicas.");
    assert!(only(&report, "rollout-deadlock").message.starts_with("It needs 4 nodes to roll out"));
    let zonal = judge(&[web_with(6, spread(ZONE, json!({}))), budget("web", json!({"maxUnavailable": 1}))]);
    assert!(only(&zonal, "drain-deadlock").message.starts_with("It needs 6 nodes in 3 zones"));
    let by_node = judge(&[web_with(5, spread(HOSTNAME, json!({})))]);
    assert!(only(&by_node, "replica-ceiling").message.contains("control-plane node it needs 5 workers"));
}

#[test]
fn the_stated_need_is_where_the_error_ends() {
    let objects = [web_with(3, apart("web"))];
    let found = [2, 3, 4].map(|workers| errors(&imagined(workers, 0, 1).objects(&objects)).join(" "));
    assert_eq!(found, ["replica-ceiling", "rollout-deadlock", ""]);
}

#[test]
fn a_drain_that_spends_the_budget_for_good_is_a_warning() {
    let objects = [workload("StatefulSet", "web", 3, apart("web")), budget("web", json!({"maxUnavailable": 1}))];
    assert_eq!(only(&imagined(3, 0, 1).objects(&objects), "drain-deadlock").severity, Severity::Warning);
    assert_eq!(imagined(4, 0, 1).objects(&objects).findings, []);
    assert!(only(&judge(&objects), "drain-deadlock").message.starts_with("It needs 4 nodes to be drained"));
}

#[test]
fn one_replica_in_each_zone_needs_a_spare_zone_to_roll_out_and_spare_nodes_to_drain() {
    let mut pod_spec = apart("web");
    pod_spec["affinity"]["podAntiAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"][0]["topologyKey"] =
        json!(ZONE);
    let report = judge(&[web_with(3, pod_spec), budget("web", json!({"maxUnavailable": 1}))]);
    assert!(only(&report, "rollout-deadlock").message.starts_with("It needs 4 nodes in 4 zones"));
    assert!(only(&report, "drain-deadlock").message.starts_with("It needs 6 nodes in 3 zones"));
}

#[test]
fn tainted_control_plane_nodes_hold_the_minimum_at_zero() {
    let objects = [web_with(7, spread(HOSTNAME, json!({})))];
    assert!(only(&imagined(3, 3, 3).objects(&objects), "replica-ceiling").message.contains("only 3 of its 7 replicas"));
    let report = imagined(3, 0, 3).objects(&objects);
    let by_zone: Vec<u32> = report.distributions[0].zones.iter().map(|(_, pods)| *pods).collect();
    assert_eq!((errors(&report), by_zone), (vec![], vec![3, 2, 2]));
}

#[test]
fn an_autoscalers_maximum_out_of_reach_is_a_warning() {
    let report = imagined(3, 0, 1).objects(&[web_with(2, apart("web")), autoscaler(2, 10)]);
    assert_eq!(only(&report, "replica-ceiling").severity, Severity::Warning);
}

#[test]
fn an_imagined_cluster_has_whatever_a_pod_asks_for() {
    let near_db = json!({"topologyKey": HOSTNAME, "labelSelector": {"matchLabels": {"app": "db"}}});
    let demanding = json!({
        "nodeSelector": {"pool": "gpu"}, "priorityClassName": "high", "runtimeClassName": "kata",
        "schedulerName": "other",
        "containers": [{"name": "a", "image": "a", "resources": {"limits": {"nvidia.com/gpu": 8, "cpu": 9000}}}],
        "affinity": {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [near_db]}},
    });
    let report = imagined(3, 1, 3).objects(&[web_with(3, merge(demanding, &spread("rack", json!({}))))]);
    assert_eq!((errors(&report), report.distributions[0].pending), (vec![], 0));
    assert!(report.not_checked[0].why.contains("rack"));
}

#[test]
fn a_daemon_set_cannot_surge_onto_its_own_host_port() {
    let port = json!({"containers": [{"name": "a", "image": "a", "ports": [{"containerPort": 80, "hostPort": 80}]}]});
    let agent = workload("DaemonSet", "agent", 0, port);
    let surge = json!({"updateStrategy": {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}});
    assert_eq!(errors(&imagined(2, 0, 1).objects(std::slice::from_ref(&agent))), NONE);
    assert_eq!(errors(&imagined(2, 0, 1).objects(&[with_spec(agent, surge)])), ["rollout-deadlock"]);
}

#[test]
fn a_misspelt_field_is_an_error_only_where_it_bears_on_scheduling() {
    let severity = |pod_spec| only(&judge(&[web_with(1, pod_spec)]), "unknown-field").severity;
    assert_eq!(severity(json!({"topologySpreadConstraint": [{"maxSkew": 1}]})), Severity::Error);
    assert_eq!(severity(json!({"dnsPolicyy": "None"})), Severity::Warning);
    assert_eq!(severity(json!({"toleration": []})), Severity::Warning);
}

#[test]
fn naming_two_zones_narrows_a_spread_only_where_there_are_more() {
    let zones = json!({"key": ZONE, "operator": "In", "values": ["a", "b"]});
    let required = json!({"nodeSelectorTerms": [{"matchExpressions": [zones]}]});
    let affinity = json!({"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": required}}});
    let web = [web_with(3, whatif_testkit::sketch::merge(spread(ZONE, json!({})), &affinity))];
    assert!(only(&imagined(3, 0, 3).objects(&web), "spread-narrowed").message.contains("2 of 3 zones"));
    for on in [imagined(4, 0, 2), On::default()] {
        assert!(of_rule(&on.objects(&web), "spread-narrowed").is_empty());
    }
}
