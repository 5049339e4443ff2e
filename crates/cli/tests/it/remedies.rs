//! Remedies, and the flags with which to try one: `--with`, `--add-nodes` and `--trials`.

use itertools::Itertools;
use serde_json::{Value, json};
use whatif_api::{Options, Request};
use whatif_testkit::ControlPlane;
use whatif_testkit::sketch::{Sketch, apart, cpu, merge};

use crate::fleet::settled_pods;
use crate::run::{OnDisk, piped, warning_codes, whatif};

fn shop(question: &str) -> Value {
    whatif(&format!("{question} --demo shop -o json")).json()
}

fn ask(cluster: &Sketch, question: &str) -> Value {
    piped(&format!("{question} --snapshot - --assume-complete -o json"), &cluster.text()).json()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The kinds of step in each remedy, such as `budget+nodes`.
fn kinds(answer: &Value) -> Vec<String> {
    let of =
        |remedy: &Value| list(&remedy["steps"]).iter().map(|step| step["kind"].as_str().unwrap()).sorted().join("+");
    list(&answer["advice"]["remedies"]).iter().map(of).collect()
}

fn zoned(cpus: &[u32], zones: &[&str]) -> Sketch {
    let label = |sketch: Sketch, (i, zone): (usize, &&str)| {
        let labels =
            json!({"topology.kubernetes.io/zone": zone, "node.kubernetes.io/instance-type": format!("c{}", cpus[i])});
        sketch.edit("Node", &format!("n{}", i + 1), json!({"metadata": {"labels": labels}}))
    };
    zones.iter().enumerate().fold(Sketch::with_nodes(cpus), label)
}

fn spread_over_zones(app: &str) -> Value {
    let selector = json!({"matchLabels": {"app": app}});
    json!({"topologySpreadConstraints": [
        {"topologyKey": "topology.kubernetes.io/zone", "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector}]})
}

#[test]
fn one_more_node_takes_the_backfill_and_not_the_canary() {
    let answer = shop("pending --add-nodes m5.2xlarge:1");
    let outcome = |name: &str| list(&answer["pods"]).iter().find(|pod| pod["pod"] == name).unwrap()["outcome"].clone();
    assert_eq!([outcome("data/quarterly-backfill"), outcome("shop/web-arm-canary")], ["placed", "pending"]);
    let node = &answer["hypotheticalNodes"][0];
    assert_eq!(json!([node["name"], node["pods"]]), json!(["hypothetical-m5.2xlarge-1", ["data/quarterly-backfill"]]));
    assert_eq!((list(&node["daemonPods"]).len(), &node["allocatable"][0]["amount"]), (4, &json!(7910)));
    assert!(!warning_codes(&answer).contains(&"pending-there"));
}

#[test]
fn an_alternative_that_edits_many_workloads_is_not_offered_beside_a_short_remedy() {
    let remedies = |workloads: usize| {
        let mut cluster = zoned(&[8; 6][..=workloads], &["a"; 6][..=workloads]);
        for number in 1..=workloads {
            cluster = cluster.deployment(&format!("web{number}"), &["n1"], cpu("2"));
            cluster = cluster.pod(&format!("db{number}"), "db", &format!("n{}", number + 1), cpu("6200m"));
        }
        let answer = ask(&cluster, "drain n1");
        (kinds(&answer), answer["advice"]["cutShort"].clone())
    };
    assert_eq!(remedies(3), (vec!["nodes".to_owned(), "requests+requests+requests".to_owned()], json!(false)));
    assert_eq!(remedies(4), (vec!["nodes".to_owned()], json!(false)));
    assert_eq!(behind_one_budget(3), ["budget+nodes", "budget+requests"]);
}

/// The remedies for a drain of `n1`, where one PDB holds four small workloads, and a fifth fits on no other node.
fn behind_one_budget(nodes: usize) -> Vec<String> {
    let mut cluster = zoned(&[8; 3][..nodes], &["a"; 3][..nodes]).deployment("big", &["n1"], cpu("2"));
    for node in (2..=nodes).map(|number| format!("n{number}")) {
        cluster = cluster.pod(&format!("db-{node}"), "db", &node, cpu("6100m"));
    }
    let apps = ["a", "b", "c", "d"];
    let cluster = apps.iter().fold(cluster, |cluster, app| cluster.deployment(app, &["n1", "n2"], cpu("10m")));
    let selector = json!({"matchExpressions": [{"key": "app", "operator": "In", "values": apps}]});
    let budget = json!({"spec": {"selector": selector, "maxUnavailable": 0}});
    kinds(&ask(&cluster.object("policy/v1", "PodDisruptionBudget", "all", budget), "drain n1"))
}

#[test]
fn a_remedy_is_not_offered_again_with_a_looser_budget() {
    assert_eq!(behind_one_budget(2), ["budget+nodes"]);
}

#[test]
fn every_remedy_gives_a_yes_when_it_is_fed_back() {
    let cluster = whatif_load::demo::cluster("shop", None).unwrap();
    let release = std::fs::read_to_string(crate::run::repository().join("examples/cart-release.yaml")).unwrap();
    for (command, name, fields) in [
        ("pending", "pending", json!({})),
        ("drain ip-10-0-1-17", "drain", json!({"nodes": ["ip-10-0-1-17"]})),
        ("drain ip-10-0-2-61", "drain", json!({"nodes": ["ip-10-0-2-61"]})),
        ("scale web --replicas 70", "scale", json!({"workload": "web", "replicas": 70})),
        ("scale cart --replicas 170", "scale", json!({"workload": "cart", "replicas": 170})),
        ("fit --cpu 7", "fit", json!({"cpu": "7"})),
        ("fit -f examples/cart-release.yaml", "fit", json!({"manifest": release})),
        ("apply -f examples/cart-release.yaml", "apply", json!({"manifest": release})),
        ("outage ip-10-0-1-17", "outage", json!({"nodes": ["ip-10-0-1-17"]})),
        ("upgrade --pool general", "upgrade", json!({"pool": "general"})),
        (
            "consolidate ip-10-0-1-17 --survive none",
            "consolidate",
            json!({"nodes": ["ip-10-0-1-17"], "survive": "none"}),
        ),
    ] {
        let answer = shop(command);
        let remedies = list(&answer["advice"]["remedies"]);
        assert!(answer["ok"] == false && (1..=3).contains(&remedies.len()), "{command}: {:#}", answer["advice"]);
        for remedy in remedies {
            let request =
                Request::from_json(name, merge(fields.clone(), &remedy["fields"]).to_string().as_bytes()).unwrap();
            let options = Options { scenario: request.scenario, ..Options::default() };
            let again = whatif_api::answer(&cluster, &options, &request.question, &Default::default()).unwrap();
            let headline = again.otherwise.as_ref().or(again.ok.then_some(&again.headline));
            assert_eq!(json!(headline), remedy["headline"], "{command}: {remedy:#}");
            for unknown in again.warnings.iter().filter(|it| it.undermines_yes).take(1) {
                let is_told = |it: &Value| unknown.message.starts_with(it.as_str().unwrap());
                let was_known = warning_codes(&answer).contains(&unknown.code.name());
                assert!(was_known || list(&remedy["sideEffects"]).iter().any(is_told), "{command}: {remedy:#}");
            }

            let flags = shlex::try_join(list(&remedy["flags"]).iter().map(|flag| flag.as_str().unwrap())).unwrap();
            let with = if remedy["patch"].is_null() { "" } else { "--with -" };
            let run =
                piped(&format!("{command} {flags} {with} --demo shop"), remedy["patch"].as_str().unwrap_or_default());
            assert_eq!(run.code, if again.ok { 0 } else { 3 }, "{command} {flags}: {}", run.screen());
        }
    }
}

#[test]
fn each_cause_has_its_remedy() {
    let two_zones = || zoned(&[4, 4], &["a", "b"]);
    let not_ready = json!({"status": {"conditions": [{"type": "Ready", "status": "False"}]}});
    let tainted = json!({"spec": {"taints": [{"key": "spot", "value": "true", "effect": "NoSchedule"}]}});
    let quota = json!({"spec": {"hard": {"pods": "2"}}});
    let high = merge(cpu("3"), &json!({"priorityClassName": "high", "priority": 9}));
    let preempting = two_zones().deployment("web", &["n1"], high).pod("debug", "debug", "n2", cpu("2"));
    let preempting = preempting.object("scheduling.k8s.io/v1", "PriorityClass", "high", json!({"value": 9}));
    let full = zoned(&[4], &["a"]).deployment("web", &["n1"], cpu("3"));
    let lone = || two_zones().deployment("web", &["n1"], json!({}));
    for (cluster, question, wanted) in [
        (two_zones().deployment("web", &["n1", "n2"], spread_over_zones("web")), "drain n1", "honor-taints"),
        (lone().budget("web", json!({"minAvailable": 1})), "drain n1", "replicas"),
        (lone().edit("Pod", "web", not_ready).budget("web", json!({"minAvailable": 1})), "drain n1", "unhealthy"),
        (lone().edit("Node", "n2", tainted), "drain n1", "tolerate"),
        (lone().edit("Node", "n2", json!({"spec": {"unschedulable": true}})), "drain n1", "uncordon"),
        (lone().object("v1", "ResourceQuota", "few", quota), "scale web --replicas 5", "quota"),
        (two_zones().deployment("web", &["n1", "n2"], apart("web")), "apply --restart web", "strategy"),
        (two_zones().deployment("web", &["n1", "n2"], apart("web")), "drain n1", "anti-affinity+strategy"),
        (full.budget("web", json!({"minAvailable": 1})), "drain n1", "nodes+replicas"),
        (preempting, "scale web --replicas 2", "nodes"),
        (two_zones().stateful_set("db", &["n1"], json!({})), "outage n1", "nodes-deleted"),
        (two_zones().stateful_set("db", &["n1"], json!({})), "audit", "replicas"),
    ] {
        let answer = ask(&cluster, question);
        assert!(kinds(&answer).iter().any(|it| it == wanted), "{question} wants {wanted}: {:#}", answer["advice"]);
    }
}

#[test]
fn a_fix_that_uncovers_another_snag_becomes_a_combination() {
    let cluster = zoned(&[4, 4], &["a", "a"])
        .deployment("db", &["n1", "n2"], apart("db"))
        .budget("db", json!({"maxUnavailable": 0}));
    assert_eq!(kinds(&ask(&cluster, "drain n1"))[0], "budget+nodes");
    assert!(ask(&cluster, "drain n1 --no-remedies")["advice"].is_null());
}

#[test]
fn where_nothing_works_it_says_so() {
    let held = json!({"metadata": {"finalizers": ["example.com/hold"]}});
    let cluster = Sketch::with_nodes(&[4, 4]).deployment("web", &["n1"], json!({})).edit("Pod", "web", held);
    let advice = &ask(&cluster.pod("debug", "debug", "n1", json!({})), "drain n1")["advice"];
    assert!(advice["summary"].as_str().unwrap().starts_with("No change") && list(&advice["remedies"]).is_empty());
    assert_eq!(advice["closest"]["steps"][0]["kind"], "delete");
}

#[test]
fn auto_finds_the_fewest_nodes_or_the_cheapest() {
    let cluster = zoned(&[2, 8], &["a", "a"]).deployment("web", &["n1", "n1"], cpu("1"));
    let auto = |flags: &str| ask(&cluster, &format!("scale web --replicas 16 --add-nodes auto {flags}"));
    let prices = OnDisk::new("type,price\nc2,1\nc8,10\n");
    assert_eq!(auto("")["autoNodes"]["addNodes"], json!(["c8:1:a"]));
    let cheapest = auto(&format!("--prices {prices}"));
    assert_eq!(json!([cheapest["ok"], cheapest["autoNodes"]["addNodes"]]), json!([true, ["c2:3:a"]]));

    let spread =
        zoned(&[2, 2], &["a", "b"]).deployment("web", &["n1", "n2"], merge(cpu("1"), &spread_over_zones("web")));
    let answer = ask(&spread, "scale web --replicas 8 --add-nodes auto");
    assert_eq!(answer["autoNodes"]["addNodes"], json!(["c2:1:a", "c2:1:b"]));
    let hopeless = ask(&cluster, "fit --cpu 64 --add-nodes auto");
    assert_eq!(json!([hopeless["ok"], hopeless["autoNodes"]["addNodes"]]), json!([false, []]));
}

#[test]
fn a_custom_node_has_what_it_is_given() {
    let shape = "--add-nodes cpu=4,memory=8Gi,example.com/fpga=2,label=disk=ssd,taint=lab=x:NoSchedule,count=2";
    let fit = |flags: &str| shop(&format!("fit --resource example.com/fpga=2 --selector disk=ssd {flags} {shape}"));
    assert_eq!(fit("--toleration lab")["pods"][0]["best"], json!(["hypothetical-custom-1", "hypothetical-custom-2"]));
    assert_eq!(fit("")["ok"], false);
}

#[test]
fn a_lucky_yes_is_not_shown_as_a_sure_one() {
    // The small pod goes to the emptier node, which is the only one that the large pod fits on.
    let cluster =
        Sketch::with_nodes(&[8, 4, 2]).deployment("large", &["n1"], cpu("4")).deployment("small", &["n1"], cpu("1"));
    let answer = ask(&cluster, "drain n1");
    assert!(
        answer["verdict"] == "unsure"
            && answer["luck"]["matters"] == true
            && warning_codes(&answer).contains(&"depends-on-order")
    );
    assert_eq!(ask(&cluster, &format!("drain n1 --seed {}", answer["luck"]["failingSeed"]))["ok"], false);
    assert_eq!(ask(&cluster, "drain n1 --trials 25")["luck"]["trials"], 25);
    assert!(ask(&cluster, "drain n1 --trials 0")["luck"].is_null());
    let roomy = Sketch::with_nodes(&[8; 4]).deployment("web", &["n1"; 2], json!({}));
    assert!(ask(&roomy, "drain n1")["luck"].is_null());
    for question in ["audit --only drain", "consolidate n1 --survive none"] {
        let answer = ask(&cluster, question);
        let warning = list(&answer["warnings"]).iter().find(|it| it["code"] == "depends-on-order").expect(question);
        assert!(
            answer["verdict"] == "unsure" && warning["message"].as_str().unwrap().contains("from n1 would"),
            "{answer}"
        );
        assert!(!warning_codes(&ask(&roomy, question)).contains(&"depends-on-order"), "{question}");
    }
}

#[test]
fn an_autoscaler_acts_only_where_there_is_one_and_is_unsure_without_its_bounds() {
    let cluster = zoned(&[2], &["a"]).pod("big", "big", "", cpu("2")).deployment("web", &["n1"], json!({}));
    assert_eq!(ask(&cluster, "pending")["verdict"], "no");
    let answer = ask(&cluster.deployment("cluster-autoscaler", &["n1"], json!({})), "pending");
    assert_eq!((&answer["verdict"], list(&answer["newNodes"]).len()), (&json!("unsure"), 1), "{answer}");
    assert!(warning_codes(&answer).contains(&"autoscaler-may-add"));
}

#[test]
fn mistakes_are_named() {
    let ghost = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: wbe, namespace: shop}, spec: {replicas: 2}}";
    for (flags, complaint) in [
        ("--add-nodes m5.2xlarg:2", "Did you mean m5.2xlarge"),
        ("--add-nodes m5.2xlarge:0", "from 1 to 5000"),
        ("--add-nodes cpu=8", "needs both cpu and memory"),
        ("--add-nodes cpu=8,memory=1Gi,taint=a", "KEY=VALUE:EFFECT"),
        ("--add-nodes cpu=8,memroy=1Gi", "Did you mean memory?"),
        ("--trials 5000", "--trials: ask for at most"),
        ("--with -", "shop/Deployment/wbe: the cluster has no such object"),
    ] {
        let run = piped(&format!("pending --demo shop {flags}"), ghost);
        assert!(run.error().contains(complaint), "{flags}: {}", run.stderr);
    }
}

#[test]
fn a_remedy_carried_out_on_the_real_control_plane_leaves_nothing_pending() {
    let mut cluster = zoned(&[4, 4], &["a", "b"]).budget("db", json!({"minAvailable": 2}));
    for (app, spec) in [("db", apart("db")), ("web", spread_over_zones("web"))] {
        cluster.0.push(Sketch::default().deployment(app, &["n1"; 2], spec).0.remove(0));
    }
    let Some(plane) = ControlPlane::start(&cluster.0, &["--scheduler", "--controllers"]) else { return };
    settled_pods(&plane, 4);
    let drain =
        |flags: &str| whatif(&format!("drain n1 {flags} -o json --kubeconfig {}", plane.kubeconfig.display())).json();

    let answer = drain("");
    let remedy = &answer["advice"]["remedies"][0];
    assert!(kinds(&answer)[0].contains("budget") && kinds(&answer)[0].contains("nodes"), "{answer:#}");
    let flags = list(&remedy["flags"]).iter().map(|flag| flag.as_str().unwrap()).join(" ");
    for node in list(&drain(&flags)["hypotheticalNodes"]) {
        let (name, zone) = (node["name"].as_str().unwrap(), json!({"topology.kubernetes.io/zone": node["zone"]}));
        let node = Sketch::default().node(name, 4).edit("Node", name, json!({"metadata": {"labels": zone}}));
        plane.kubectl(&["create", "-f", "-"], &node.text());
    }
    for command in list(&remedy["steps"]).iter().filter_map(|step| step["command"].as_str()) {
        let words = shlex::split(command).unwrap();
        plane.kubectl(&words[1..].iter().map(String::as_str).collect_vec(), "");
    }
    plane.kubectl(&["rollout", "status", "deploy/web", "-n", "shop", "--timeout=120s"], "");
    plane.kubectl(&["drain", "n1", "--timeout=120s"], "");
    assert!(settled_pods(&plane, 4).iter().all(|pod| pod["spec"]["nodeName"] != "n1"));
}

fn step_texts(answer: &Value) -> Vec<&str> {
    let steps = list(&answer["advice"]["remedies"]).iter().flat_map(|remedy| list(&remedy["steps"]));
    steps.filter_map(|step| step["text"].as_str()).collect()
}

#[test]
fn a_request_is_lowered_from_what_it_is_now_and_by_half_at_most() {
    let cluster = zoned(&[4, 4, 4], &["a"; 3]).deployment("web", &["n1"], cpu("1"));
    let [enough, too_many] = [20, 30].map(|replicas| ask(&cluster, &format!("scale web --replicas {replicas}")));
    assert!(step_texts(&enough).contains(&"Deployment shop/web: cpu request 1 → 500m"), "{:?}", step_texts(&enough));
    assert!(step_texts(&too_many).iter().all(|text| !text.contains("request")), "{:?}", step_texts(&too_many));
}

#[test]
fn a_workload_that_is_tied_to_a_lost_zone_is_told_to_drop_its_selector() {
    let tied = json!({"nodeSelector": {"topology.kubernetes.io/zone": "a"}});
    let answer = ask(&zoned(&[4, 4, 4], &["a", "a", "b"]).deployment("web", &["n1"], tied), "outage --zone a");
    assert_eq!(kinds(&answer), ["selector"]);
}

#[test]
fn a_new_sort_of_node_has_the_proportions_of_a_real_machine() {
    for (request, shape) in [("--cpu 20", "cpu=32, memory=64Gi"), ("--cpu 1 --memory 200Gi", "cpu=32, memory=256Gi")] {
        let answer = ask(&zoned(&[4], &["a"]), &format!("fit {request}"));
        assert!(step_texts(&answer).iter().any(|text| text.contains(shape)), "{:?}", step_texts(&answer));
    }
}

#[test]
fn check_does_not_pretend_to_have_tried_nodes() {
    let cluster = zoned(&[4, 4], &["a", "a"]).deployment("web", &["n1", "n2"], apart("web"));
    assert_eq!(ask(&cluster, "check --add-nodes c4:1")["ok"], true);
    let auto = ask(&cluster, "check --add-nodes auto");
    assert!(auto["autoNodes"]["text"].as_str().unwrap().contains("does not search"), "{auto}");
    let imagined = whatif("check examples/check/web.yaml --workers 3 --add-nodes cpu=4,memory=8Gi");
    assert!(imagined.code == 2 && imagined.stderr.contains("more workers"), "{}", imagined.stderr);
}

#[test]
fn a_pod_may_be_deleted_along_with_its_node() {
    let deletions = |pod: &str| {
        let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": pod, "namespace": "ops"}, "$patch": "delete"});
        let node =
            json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "ip-10-0-1-17"}, "$patch": "delete"});
        piped("summary --demo shop --with -", &format!("{pod}\n{node}"))
    };
    assert!(deletions("debug").stdout.starts_with("15 nodes"));
    assert!(deletions("debgu").error().contains("no such object to delete"));
}
