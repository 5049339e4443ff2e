//! Node autoscalers, as a user meets them. `conformance/` compares them with the real programs.

use serde_json::{Value, json};

use crate::run::{OnDisk, piped, recorded_cases, warning_codes, whatif};

fn demo(arguments: &str) -> Value {
    whatif(&format!("{arguments} --demo karpenter -o json")).json()
}

/// With a file after the last flag.
fn demo_with(arguments: &str, text: &str) -> Value {
    let file = OnDisk::new(text);
    demo(&format!("{arguments} {file}"))
}

fn types(answer: &Value) -> Vec<&str> {
    answer["newNodes"].as_array().unwrap().iter().map(|it| it["instanceType"].as_str().unwrap()).collect()
}

fn pool(spec: Value) -> String {
    json!({"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "general"}, "spec": spec})
        .to_string()
}

fn of_family(family: &str) -> Value {
    let requirements = json!([{"key": "karpenter.k8s.aws/instance-family", "operator": "In", "values": [family]}]);
    json!({"template": {"spec": {"requirements": requirements}}})
}

#[test]
fn a_node_comes_unless_autoscalers_are_left_out() {
    let grown = demo("scale deploy/web -n tickets --replicas 10");
    assert_eq!((&grown["ok"], types(&grown)), (&json!(true), vec!["m6i.xlarge"]));
    let node = &grown["newNodes"][0];
    assert_eq!([&node["pool"], &node["by"], &node["readyAt"]], [&json!("general"), &json!("karpenter"), &json!(66)]);
    let fixed = demo("scale deploy/web -n tickets --replicas 10 --no-autoscalers");
    assert_eq!((&fixed["ok"], types(&fixed)), (&json!(false), vec![]));
    assert_eq!(types(&demo("fit --cpu 3")), ["m6i.xlarge"]);
    assert_eq!(demo("fit --cpu 3 --no-autoscalers")["ok"], false);
}

#[test]
fn the_time_that_a_node_takes_is_downtime() {
    let drained = demo("drain ip-10-1-41-77");
    let mailer =
        drained["workloads"].as_array().unwrap().iter().find(|it| it["workload"] == "tickets/Deployment/mailer");
    assert_eq!(mailer.unwrap()["secondsAtZero"], 69);
    let unasked = demo("audit")["workloads"][0]["unasked"].to_string();
    assert!(unasked.contains("spot interruption of ip-10-1-41-77"), "{unasked}");
}

#[test]
fn a_limit_is_named_and_raised_and_auto_stays_within_it() {
    let question = "scale deploy/web -n tickets --replicas 20";
    let answer = demo(question);
    assert!(answer["findings"][0]["details"][0].as_str().unwrap().contains("general would pass its limit of 24 cpu"));
    let remedy = &answer["advice"]["remedies"][0];
    assert_eq!(remedy["steps"][0]["patch"]["spec"], json!({"limits": {"cpu": "32"}}));
    assert_eq!(demo_with(&format!("{question} --with"), remedy["patch"].as_str().unwrap())["ok"], true);
    let auto = demo(&format!("{question} --add-nodes auto"));
    assert_eq!((&auto["ok"], &auto["autoNodes"]["addNodes"]), (&json!(false), &json!([])));
}

#[test]
fn a_requirement_that_no_pool_meets_is_named_and_widened() {
    let answer = demo("fit --cpu 1 --selector karpenter.k8s.aws/instance-family=r6i");
    assert!(answer["pods"][0]["noNode"][0].as_str().unwrap().contains("general can have no node with"), "{answer}");
    let step = &answer["advice"]["remedies"][0]["steps"][0];
    assert_eq!(step["text"], "NodePool general: allow karpenter.k8s.aws/instance-family=r6i");
    assert!(step["command"].as_str().unwrap().contains("--type=merge"));
}

#[test]
fn no_node_comes_in_a_zone_that_is_lost() {
    for question in ["--zone us-east-1a", "-l topology.kubernetes.io/zone=us-east-1a"] {
        let answer = demo(&format!("outage {question} --nodes-deleted"));
        let zones: Vec<_> = answer["newNodes"].as_array().unwrap().iter().map(|it| &it["zone"]).collect();
        assert!(!zones.is_empty() && !zones.contains(&&json!("us-east-1a")), "{zones:?}");
    }
}

/// Karpenter does not take a node on which a PDB holds a pod, as that of the demo's database does.
fn unheld(edits: &str) -> String {
    let head = json!({"name": "bookings", "namespace": "tickets"});
    let spec = json!({"instances": 2, "enablePDB": false});
    let database = json!({"apiVersion": "postgresql.cnpg.io/v1", "kind": "Cluster", "metadata": head, "spec": spec});
    format!("{database}\n{edits}")
}

#[test]
fn a_changed_pool_drifts_within_its_budget() {
    assert!(demo_with("apply -f", &pool(of_family("m5")))["findings"].to_string().contains("cordon it yourself"));
    let drifts = demo_with("apply -f", &unheld(&pool(of_family("m5"))));
    assert_eq!((&drifts["ok"], drifts["drifted"].as_array().unwrap().len()), (&json!(true), 4), "{drifts}");
    assert!(types(&drifts).iter().all(|it| it.starts_with("m5.")) && drifts["seconds"].as_u64() > Some(4 * 65));

    let mut frozen = of_family("m5");
    frozen["disruption"] = json!({"budgets": [{"nodes": "0", "reasons": ["Drifted"]}]});
    let stuck = demo_with("apply -f", &pool(frozen));
    assert_eq!((&stuck["ok"], types(&stuck)), (&json!(false), vec![]));
    assert_eq!(demo_with("apply -f", &pool(json!({"limits": {"cpu": "50"}})))["drifted"], json!([]));
}

#[test]
fn drift_waits_for_the_end_of_a_budgets_window() {
    // The demo's time is 09:30.
    let mut later = of_family("m5");
    later["disruption"] = json!({"budgets": [{"nodes": "0", "schedule": "0 9 * * *", "duration": "2h"}]});
    let drifts = demo_with("apply -f", &unheld(&pool(later)));
    assert_eq!((&drifts["ok"], drifts["drifted"].as_array().unwrap().len()), (&json!(true), 4), "{drifts}");
    assert!(
        drifts["drifted"].as_array().unwrap().iter().all(|it| it["startsAt"].as_u64() >= Some(90 * 60)),
        "{drifts}"
    );
}

#[test]
fn an_upgrade_finds_each_pools_provider() {
    let answer = demo("upgrade");
    assert!(answer["pools"].as_array().unwrap().iter().all(|it| it["provider"] == "karpenter" && it["drift"] == true));
    let frozen = pool(json!({"disruption": {"budgets": [{"nodes": "0"}]}}));
    for flags in ["", "--boot-time 5m"] {
        let answer = demo_with(&format!("upgrade --pool general {flags} --with"), &frozen);
        assert!(answer["headline"].as_str().unwrap().contains("never finish"), "{answer}");
    }
    let shop = whatif("upgrade --demo shop --no-remedies -o json").json();
    assert!(shop["pools"].as_array().unwrap().iter().all(|it| it["provider"] == "eks"));
}

#[test]
fn consolidate_follows_karpenter_and_replaces_with_cheaper_nodes() {
    let prices = OnDisk::new("m6i.large,0.1\nm6i.xlarge,0.25\n");
    let answer = demo(&format!("consolidate ip-10-1-12-203 --prices {prices}"));
    assert_eq!((&answer["autoscaler"], types(&answer)), (&json!("karpenter"), vec!["m6i.large"]));
    assert_eq!((&answer["savings"]["hourly"], &answer["freed"]["cpu"]), (&json!(0.15), &json!(1.99)));
    assert_eq!(demo("consolidate ip-10-1-12-203 --no-autoscalers")["ok"], false);
}

#[test]
fn in_a_large_cluster_a_node_whose_pod_fits_no_gap_is_still_replaced() {
    let prices = OnDisk::new("m6i.large,0.1\nm6i.xlarge,0.25\n");
    let tiny = "--add-nodes cpu=10m,memory=16Mi,count=501";
    let answer = demo(&format!("consolidate ip-10-1-12-203 --survive none --prices {prices} {tiny}"));
    assert_eq!((&answer["ok"], types(&answer)), (&json!(true), vec!["m6i.large"]));
}

#[test]
fn a_catalogue_reads_alike_in_each_form() {
    let aws = json!({"InstanceTypes": [{
        "InstanceType": "m6i.large", "VCpuInfo": {"DefaultVCpus": 6}, "MemoryInfo": {"SizeInMiB": 16384},
        "ProcessorInfo": {"SupportedArchitectures": ["x86_64"]},
    }]});
    for table in [
        "name,cpu,memory\nm6i.large,6,16Gi\n",
        "\u{feff}Our types;;\r\nInstance type;vCPUs;Memory (GiB)\r\nm6i.large;6;16\r\n;;\r\n",
        "Name\tAPI name\tCPU\tMemory\tNotes\nLarge\tm6i.large\t6 vCPUs\t16 GiB\tnew\n",
        "m6i.large: {cpu: 6, memory: 16Gi}",
        r#"[{"name": "m6i.large", "cpu": 6, "memory": "16Gi"}]"#,
        &aws.to_string(),
    ] {
        assert_eq!(types(&demo_with("fit --cpu 5 --instance-types", table)), ["m6i.large"], "{table}");
    }
    for (table, complaint) in [
        ("name,cpu,memory\nx,4,16\n", "line 2: \"16\" is not a value for memory"),
        ("name,cpu,memroy\nx,4,16Gi\n", "write \"memory\""),
        ("name,price\nx,1\n", "x is not a type that is known"),
        ("name,cpu\nm5.large,2\nm5.large,4\n", "line 3: m5.large is there twice"),
        ("name,cpu\n", "there is no instance type in it"),
    ] {
        let file = OnDisk::new(table);
        let run = whatif(&format!("fit --cpu 1 --demo karpenter --instance-types {file}"));
        assert!(run.error().contains(complaint), "{run:?}");
    }
}

#[test]
fn a_group_grows_to_the_size_that_is_read_or_stated() {
    let mut case = recorded_cases().find(|case| case["name"] == "ca-random-1").unwrap();
    let items = case["cluster"]["items"].as_array_mut().unwrap();
    let worker = items.iter().find_map(|it| it["metadata"]["labels"]["eks.amazonaws.com/nodegroup"].as_str());
    let group = worker.unwrap().to_owned();
    let question = "scale deploy/web -n shop --replicas 60 --assume-complete -o json --snapshot";
    let with_status = OnDisk::new(&case["cluster"].to_string());
    let bounded = whatif(&format!("{question} {with_status}")).json();
    assert!(bounded["findings"].to_string().contains("is at its maximum size"), "{bounded}");
    let flags = bounded["advice"]["remedies"][0]["flags"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
    let flags = flags.collect::<Vec<_>>().join(" ");
    assert!(flags.starts_with("--max-size"), "{flags}");
    assert_eq!(whatif(&format!("{question} {with_status} {flags}")).json()["ok"], true);

    case["cluster"]["items"].as_array_mut().unwrap().retain(|it| it["kind"] != "ConfigMap");
    let without = OnDisk::new(&case["cluster"].to_string());
    let unsure = whatif(&format!("{question} {without}")).json();
    assert!(unsure["verdict"] == "unsure" && warning_codes(&unsure).contains(&"autoscaler-may-add"), "{unsure}");
    assert!(
        whatif(&format!("{question} {without} --max-size {group}x=3"))
            .error()
            .contains(&format!("Did you mean {group}"))
    );
}

fn case(name: &str) -> Value {
    let path = crate::run::repository().join(format!("conformance/cases/{name}/cluster.json"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// Whether a pod with these fields fits.
fn fit(cluster: &Value, mut spec: Value, requests: Value) -> Value {
    spec["containers"] =
        json!([{"name": "main", "image": "app", "resources": {"requests": requests, "limits": requests}}]);
    let pod =
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "new", "namespace": "shop"}, "spec": spec});
    let [cluster, pod] = [cluster, &pod].map(|it| OnDisk::new(&it.to_string()));
    whatif(&format!("fit -f {pod} --snapshot {cluster} --assume-complete --no-remedies -o json")).json()["verdict"]
        .take()
}

#[test]
fn a_pool_needs_its_class_and_drifts_with_it() {
    let class = |spec: Value| json!({"apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass", "metadata": {"name": "default"}, "spec": spec});
    let windows = class(json!({"amiSelectorTerms": [{"alias": "windows2022@latest"}]})).to_string();
    assert_eq!(demo_with("apply -f", &windows)["drifted"].as_array().unwrap().len(), 5);
    let reference = json!({"group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "typo"});
    let patch = pool(json!({"template": {"spec": {"nodeClassRef": reference}}}));
    let answer = demo_with("fit --cpu 3.5 --with", &patch);
    assert!(
        answer["pods"][0]["noNode"][0].as_str().unwrap().ends_with("its node class typo does not exist"),
        "{answer}"
    );
}

#[test]
fn the_classes_of_auto_mode_and_aks_drift_too_and_a_field_that_is_not_read_leaves_it_unsure() {
    let mut demo: Value = serde_json::from_str(&whatif("snapshot - --demo karpenter").stdout).unwrap();
    let class = demo["items"].as_array_mut().unwrap().iter_mut().find(|it| it["kind"] == "EC2NodeClass").unwrap();
    class["spec"] = json!({});
    let demo = demo.to_string();
    let clouds = [
        ("eks.amazonaws.com", "v1", "NodeClass", json!({"ephemeralStorage": {"size": "200Gi"}})),
        ("karpenter.azure.com", "v1beta1", "AKSNodeClass", json!({"osDiskSizeGB": 200})),
    ];
    for (group, version, kind, change) in clouds {
        let api_version = format!("{group}/{version}");
        let text = demo.replace("karpenter.k8s.aws/v1", &api_version).replace("karpenter.k8s.aws", group);
        let dump = OnDisk::new(&text.replace("\"EC2NodeClass\"", &format!("{kind:?}")));
        let apply = |spec: Value| {
            let class = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "default"}, "spec": spec});
            piped(&format!("apply -f - --snapshot {dump} -o json"), &class.to_string()).json()
        };
        assert_eq!(apply(change)["drifted"].as_array().unwrap().len(), 5, "{kind}");
        let unread = apply(json!({"tags": {"team": "tickets"}}));
        assert_eq!((&unread["drifted"], &unread["verdict"]), (&json!([]), &json!("unsure")), "{unread}");
        assert!(warning_codes(&unread).contains(&"may-drift"), "{unread}");
    }
}

#[test]
fn a_pool_that_is_over_its_limit_replaces_no_node() {
    let upgrades =
        |cpu: &str| demo_with("upgrade --pool general --with", &unheld(&pool(json!({"limits": {"cpu": cpu}}))));
    assert_eq!([&upgrades("24")["completes"], &upgrades("11")["completes"]], [true, false]);
}

#[test]
fn fargate_takes_only_what_it_can_run() {
    let (cluster, small) = (case("fargate-restart"), json!({"cpu": "1"}));
    assert_eq!(fit(&cluster, json!({}), small.clone()), "yes");
    assert_eq!(fit(&cluster, json!({}), json!({"ephemeral-storage": "500Gi"})), "no");
    assert_eq!(fit(&cluster, json!({"nodeSelector": {"kubernetes.io/arch": "arm64"}}), small.clone()), "no");
    let disk = json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]});
    assert_eq!(fit(&cluster, disk, small), "no");
}

fn one_node(name: &str, labels: Value) -> Value {
    let ready = json!([{"type": "Ready", "status": "True"}]);
    let status = json!({"allocatable": {"cpu": "2", "memory": "8Gi", "pods": "32"}, "conditions": ready});
    json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}, "status": status})
}

#[test]
fn autopilot_makes_only_the_machines_that_it_has() {
    let cluster = one_node("gk3-a-1", json!({"cloud.google.com/gke-nodepool": "pool-1"}));
    let selects = |key: &str, value: &str| json!({"nodeSelector": {format!("cloud.google.com/{key}"): value}});
    for (spec, requests, verdict) in [
        (json!({}), json!({"cpu": "8"}), "yes"),
        (selects("gke-accelerator", "nvidia-l4"), json!({"nvidia.com/gpu": "1"}), "yes"),
        (json!({}), json!({"nvidia.com/gpu": "1"}), "no"),
        (json!({}), json!({"example.com/fpga": "1"}), "no"),
        (json!({"hostNetwork": true}), json!({"cpu": "8"}), "no"),
        (selects("gke-nodepool", "gone"), json!({"cpu": "1"}), "no"),
        (selects("compute-class", "Typo"), json!({"cpu": "1"}), "unsure"),
    ] {
        assert_eq!(fit(&cluster, spec.clone(), requests.clone()), verdict, "{spec} {requests}");
    }
}

#[test]
fn a_group_with_no_node_makes_a_yes_unsure() {
    let cluster = |max: u32| {
        let group = |name: &str, size: u32, max: u32| json!({"name": name, "health": {"status": "Healthy", "cloudProviderTarget": size, "minSize": 0, "maxSize": max}});
        let status = json!({"nodeGroups": [group("small", 1, 1), group("big", 0, max)]}).to_string();
        let head = json!({"name": "cluster-autoscaler-status", "namespace": "kube-system"});
        let map = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": head, "data": {"status": status}});
        let node = one_node("small-1", json!({"cloud.google.com/gke-nodepool": "small"}));
        json!({"apiVersion": "v1", "kind": "List", "items": [node, map]})
    };
    assert_eq!([5, 0].map(|max| fit(&cluster(max), json!({}), json!({"cpu": "8"}))), ["unsure", "no"]);
}
