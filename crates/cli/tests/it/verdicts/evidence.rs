//! What the cluster itself shows, and answers must not ignore.

use super::*;

fn finding<'a>(answer: &'a Value, topic: &str) -> &'a str {
    let found = list(&answer["findings"]).iter().find(|it| it["topic"] == topic);
    found.unwrap_or_else(|| panic!("no {topic} in {answer}"))["text"].as_str().unwrap()
}

fn with_event(sketch: Sketch, about: (&str, &str), kind: &str, reason: &str, message: &str) -> Sketch {
    let about = json!({"kind": about.0, "namespace": "shop", "name": about.1});
    sketch.object(
        "v1",
        "Event",
        reason,
        json!({"type": kind, "reason": reason, "message": message, "involvedObject": about}),
    )
}

#[test]
fn workloads_under_one_owner_count_apart() {
    let owner = json!({"apiVersion": "x.example.com/v1", "kind": "Mesh", "name": "mesh", "controller": true});
    let owned = json!({"metadata": {"ownerReferences": [owner]}});
    let cluster = healthy().daemon_set("a", &["n1", "n2", "n3", "n4"], json!({})).edit("DaemonSet", "a", owned.clone());
    let answer = ask(&cluster.edit("Deployment", "", owned), "drain n3");
    let other = list(&answer["workloads"]).iter().find(|it| it["workload"] == "shop/Deployment/other").unwrap();
    assert_eq!((&other["lowestReady"], &other["owner"]), (&json!(0), &json!("Mesh mesh")));
}

fn with_etcd(mut sketch: Sketch, nodes: &[&str]) -> Sketch {
    for node in nodes {
        let (name, owner) =
            (format!("etcd-{node}"), json!({"apiVersion": "v1", "kind": "Node", "name": node, "controller": true}));
        let metadata = json!({"namespace": "kube-system", "labels": {"component": "etcd"}, "ownerReferences": [owner],
            "annotations": {"kubernetes.io/config.mirror": "x"}});
        sketch = sketch.pod(&name, "etcd", node, json!({})).edit("Pod", &name, json!({"metadata": metadata}));
    }
    sketch
}

#[test]
fn without_a_quorum_of_etcd_nothing_is_replaced() {
    let role = json!({"node-role.kubernetes.io/control-plane": ""});
    let masters = ["n1", "n2", "n3"].iter().fold(healthy(), |sketch, node| labelled(sketch, node, role.clone()));
    let cluster = with_etcd(masters.clone(), &["n1", "n2", "n3"]);
    assert_eq!(verdict(&cluster, "outage n3"), "yes");
    let answer = ask(&cluster, "outage n2 n3");
    assert!(answer["verdict"] == "no" && answer["back"] == 0, "{answer}");
    assert!(answer["controlPlaneStops"].as_str().unwrap().contains("quorum"));
    assert_eq!(verdict(&masters, "outage n2 n3"), "unsure control-plane-lost", "etcd may run elsewhere");
}

#[test]
fn an_image_runs_only_where_the_cluster_shows_that_it_can() {
    let platform = |os: &str, arch: &str| json!({"kubernetes.io/os": os, "kubernetes.io/arch": arch});
    let beside = |os, arch| {
        let cluster = Sketch::with_nodes(&[4, 4]).deployment("web", &["n1"], json!({}));
        labelled(labelled(cluster, "n1", platform("linux", "amd64")), "n2", platform(os, arch))
    };
    assert_eq!(verdict(&beside("linux", "amd64"), "drain n1"), "yes");
    assert_eq!(verdict(&beside("windows", "amd64"), "drain n1"), "no");
    assert_eq!(verdict(&beside("linux", "arm64"), "drain n1"), "unsure image-platform");
    assert_eq!(verdict(&beside("linux", "arm64").deployment("twin", &["n2"], json!({})), "drain n1"), "yes");
}

#[test]
fn a_job_that_will_end_holds_no_upgrade() {
    let running = Sketch::with_nodes(&[4, 4]).job("report-2", &["n1"], json!({"restartPolicy": "Never"}));
    let running = running.edit("Job", "report-2", json!({"status": {"startTime": "2026-01-01T11:58:00Z"}}));
    let running = running.edit("Pod", "report-2", json!({"status": {"startTime": "2026-01-01T11:58:00Z"}}));
    let running = running.budget("report-2", json!({"minAvailable": 1}));
    assert_eq!(verdict(&running, "upgrade"), "no");
    let with_deadline = running.clone().edit("Job", "report-2", json!({"spec": {"activeDeadlineSeconds": 420}}));
    assert_eq!(verdict(&with_deadline, "upgrade"), "yes");

    let after_a_run_of = |minutes: u32| {
        let status = json!({"startTime": "2026-01-01T10:00:00Z", "completionTime": format!("2026-01-01T10:{minutes:02}:00Z"),
            "succeeded": 1, "conditions": [{"type": "Complete", "status": "True"}]});
        let owner = json!({"apiVersion": "batch/v1", "kind": "CronJob", "name": "report", "controller": true});
        let earlier =
            running.clone().job("report-1", &[], json!({})).edit("Job", "report-1", json!({"status": status}));
        let cron =
            json!({"spec": {"schedule": "0 * * * *", "jobTemplate": {"spec": {"template": {"spec": cpu("100m")}}}}});
        earlier.object("batch/v1", "CronJob", "report", cron).edit(
            "Job",
            "report",
            json!({"metadata": {"ownerReferences": [owner]}}),
        )
    };
    assert_eq!(verdict(&after_a_run_of(8), "upgrade"), "yes");
    assert_eq!(verdict(&after_a_run_of(55), "upgrade"), "no", "the drain times out first");
}

#[test]
fn a_drain_of_a_webhooks_last_backend_is_simulated() {
    let guarded = |spec| with_webhook(healthy().deployment("guard", &["n1"], json!({})), "pods", spec);
    let answer = ask(&guarded(json!({})), "drain n1");
    assert!(answer["verdict"] == "no" && finding(&answer, "refused").contains("guard.example.com"), "{answer}");
    assert_eq!(verdict(&guarded(json!({"failurePolicy": "Ignore"})), "drain n1"), "yes");
}

#[test]
fn a_claim_whose_provisioning_fails_is_a_no() {
    let class = json!({"provisioner": "ebs.csi.aws.com", "volumeBindingMode": "WaitForFirstConsumer"});
    let claim = json!({"metadata": {"annotations": {"volume.kubernetes.io/selected-node": "n1"}}, "status": {"phase": "Pending"},
        "spec": {"storageClassName": "fast", "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}});
    let mounts = json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]});
    let cluster = healthy().object("storage.k8s.io/v1", "StorageClass", "fast", class);
    let cluster = cluster.object("v1", "PersistentVolumeClaim", "data", claim).deployment("db", &[""], mounts);
    let cluster =
        with_event(cluster, ("PersistentVolumeClaim", "data"), "Warning", "ProvisioningFailed", "key is disabled");
    for question in ["volume shop/data", "pending"] {
        let run = run(&cluster, question);
        assert!(run.code == 1 && run.stdout.contains("key is disabled"), "{run:?}");
    }
}

#[test]
fn pending_quotes_the_autoscaler() {
    let cluster = healthy().deployment("big", &[""], cpu("64"));
    let cluster =
        with_event(cluster, ("Pod", "big-v1-0"), "Normal", "NotTriggerScaleUp", "max node group size reached");
    assert!(run(&cluster, "pending --wide").stdout.contains("max node group size"));
}

#[test]
fn a_deferred_resize_is_named_where_it_holds_the_room() {
    let status = json!({"conditions": [{"type": "Ready", "status": "True"},
        {"type": "PodResizePending", "status": "True", "reason": "Deferred"}],
        "containerStatuses": [{"name": "main", "resources": {"requests": {"cpu": "1"}}, "allocatedResources": {"cpu": "1"}}]});
    let cluster =
        Sketch::with_nodes(&[4]).deployment("web", &["n1"], cpu("3")).edit("Pod", "web", json!({"status": status}));
    let run = run(&cluster, "fit --cpu 2");
    assert!(run.code == 1 && run.stdout.contains("resize"), "{run:?}");
}

#[test]
fn a_rollout_that_ends_over_its_max_skew_is_remarked_on() {
    let answer = whatif("apply --restart deploy/web -n shop --demo shop -o json").json();
    assert!(finding(&answer, "lopsided").contains("maxSkew is 1"));
}

#[test]
fn a_plan_names_the_load_balancers_that_target_its_nodes() {
    let service = json!({"spec": {"type": "LoadBalancer", "selector": {"app": "web"}, "ports": [{"port": 80, "nodePort": 30080}]}});
    let answer = ask(&healthy().object("v1", "Service", "web", service), "consolidate");
    assert!(warning_codes(&answer).contains(&"plan-removes-targets"), "{answer}");
}

#[test]
fn an_upgrade_that_fails_at_its_first_node_has_replaced_none() {
    let answer = whatif("upgrade --pool general --provider eks --demo shop -o json").json();
    assert_eq!((&answer["nodes"][0]["result"], &answer["replaced"]), (&json!("stuck"), &json!(0)));
}

#[test]
fn consolidate_does_not_blame_the_cordon_of_the_node_that_it_removes() {
    let cluster = Sketch::with_nodes(&[8, 2]).deployment("web", &["n1"], cpu("4"));
    let text = run(&cluster, "consolidate n1").stdout;
    assert!(text.contains("n2") && !text.contains("cordoned"), "{text}");
}

#[test]
fn a_stateful_sets_max_unavailable_counts_from_1_37() {
    let strategy =
        json!({"podManagementPolicy": "Parallel", "updateStrategy": {"rollingUpdate": {"maxUnavailable": 2}}});
    let cluster = Sketch::with_nodes(&[8]).stateful_set("db", &["n1"; 4], json!({}));
    let manifest = cluster.clone().edit("StatefulSet", "db", json!({"spec": strategy}));
    let live = cluster.edit("StatefulSet", "db", json!({"spec": {"podManagementPolicy": "Parallel"}}));
    let manifest = manifest.edit("StatefulSet", "db", json!({"spec": {"template": {"spec": cpu("200m")}}}));
    let manifest = OnDisk::new(&manifest.without("Node").without("Pod").text());
    let lowest = |version| {
        ask(&live, &format!("apply -f {manifest} --kube-version {version}"))["workloads"][0]["lowestReady"].take()
    };
    assert_eq!(["1.34", "1.37"].map(lowest), [3, 2]);
}

#[test]
fn from_1_36_a_pod_holds_the_room_that_its_pod_level_resize_has_not_freed() {
    let spec = json!({"resources": {"requests": {"cpu": "1"}}, "containers": [{"name": "main", "image": "app:1"}]});
    let status = json!({"resources": {"requests": {"cpu": "3"}}, "allocatedResources": {"cpu": "3"}});
    let cluster = Sketch::with_nodes(&[4]).pod("web", "web", "n1", spec).edit("Pod", "web", json!({"status": status}));
    assert_eq!(
        ["1.35", "1.36"].map(|it| verdict(&cluster, &format!("fit --cpu 2 --kube-version {it}"))),
        ["yes", "no"]
    );
}

#[test]
fn from_1_36_a_suspended_job_can_be_given_other_resources() {
    let job = |spec| {
        Sketch::default().job("batch", &[], spec).edit(
            "Job",
            "batch",
            json!({"spec": {"suspend": true, "replicas": null}}),
        )
    };
    let cluster = job(cpu("1")).node("n1", 4);
    let manifest = OnDisk::new(&job(cpu("2")).text());
    assert_eq!(
        ["1.35", "1.36"].map(|it| verdict(&cluster, &format!("apply -f {manifest} --kube-version {it}"))),
        ["no", "yes"]
    );
}
