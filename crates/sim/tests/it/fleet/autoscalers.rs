use whatif_model::{Schedule, WorkloadKind, parse_duration};
use whatif_sim::autoscalers::Rule;
use whatif_sim::autoscalers::cluster_autoscaler::ScaleDown;
use whatif_sim::controllers::karpenter;
use whatif_sim::questions::upgrade::NodeResult;
use whatif_sim::report::Report;

use super::*;

const CLUSTER: Autoscaler = Autoscaler::Cluster(ScaleDown::DEFAULT);

/// The names of the rules that keep `n1`.
fn rules(sketch: &Sketch, autoscaler: Autoscaler) -> Vec<String> {
    let world = world(sketch);
    let name = |rule: Rule| format!("{rule:?}").chars().take_while(char::is_ascii_alphabetic).collect();
    autoscaler.holds(&world, node(&world, "n1")).into_iter().map(|hold| name(hold.rule)).collect()
}

fn web(spec: Value) -> Sketch {
    zoned("aa").deployment("web", &["n1"], spec)
}

fn in_pool(sketch: Sketch, disruption: Value) -> Sketch {
    let managed = labels(json!({"karpenter.sh/nodepool": "main", "karpenter.sh/initialized": "true"}));
    let pool = json!({"spec": {"disruption": disruption}});
    sketch.edit("Node", "n", managed).object("karpenter.sh/v1", "NodePool", "main", pool)
}

#[test]
fn cluster_autoscaler_keeps_a_node_over_its_threshold() {
    // Before 1.35, exactly the threshold keeps it too.
    assert_eq!([cpu("1999m"), cpu("2")].map(|spec| rules(&web(spec), CLUSTER)), [vec![], vec!["Utilised"]]);
    let with_gpu = web(cpu("3")).edit("Node", "n1", json!({"status": {"allocatable": {"nvidia.com/gpu": 1}}}));
    assert!(rules(&with_gpu, CLUSTER).is_empty(), "only GPUs count on a GPU node");
}

#[test]
fn cluster_autoscaler_has_rules_for_pods_that_annotations_lift() {
    let volumes = json!({"volumes": [{"name": "a", "emptyDir": {}}, {"name": "b", "emptyDir": {"medium": "Memory"}}]});
    let sketch = zoned("aa").pod("debug", "debug", "n1", volumes).budget("debug", json!({"minAvailable": 1}));
    let annotated = |key: &str, value: &str| {
        let key = format!("cluster-autoscaler.kubernetes.io/{key}");
        rules(&sketch.clone().edit("Pod", "debug", annotations(json!({key: value}))), CLUSTER)
    };
    assert_eq!(rules(&sketch, CLUSTER), ["NotReplicated", "LocalStorage", "BudgetAllowsNothing"]);
    assert_eq!(annotated("safe-to-evict-local-volumes", "c,a"), ["NotReplicated", "BudgetAllowsNothing"]);
    assert!(annotated("safe-to-evict", "false").contains(&"Annotated".to_owned()));
    assert!(annotated("safe-to-evict", "true").is_empty());
}

#[test]
fn a_system_pod_holds_its_node_for_an_hour() {
    let created = |at: &str| {
        let system =
            json!({"metadata": {"namespace": "kube-system", "creationTimestamp": format!("2026-01-01T{at}:00Z")}});
        rules(&web(json!({})).edit("Pod", "web", system), CLUSTER)
    };
    assert_eq!([created("11:00"), created("11:01")], [vec![], vec!["YoungSystemPod"]]);
}

#[test]
fn cluster_autoscaler_gives_up_an_expendable_pod() {
    let with_priority = |value: i32| {
        let sketch =
            Sketch::with_nodes(&[8, 1]).object("scheduling.k8s.io/v1", "PriorityClass", "low", json!({"value": value}));
        let spec = merge(cpu("2"), &json!({"priorityClassName": "low", "priority": value}));
        consolidated(&sketch.deployment("filler", &["n1"], spec), Some(CLUSTER)).blocked.len()
    };
    assert_eq!([with_priority(-10), with_priority(-11)], [1, 0]);
}

#[test]
fn karpenter_follows_its_node_pool() {
    let with = |disruption| rules(&in_pool(web(cpu("3")), disruption), Autoscaler::Karpenter);
    assert_eq!(rules(&web(json!({})), Autoscaler::Karpenter), ["Unmanaged"]);
    assert!(with(json!({})).is_empty());
    assert_eq!(with(json!({"consolidationPolicy": "WhenEmpty"})), ["OnlyWhenEmpty"]);
    assert_eq!(with(json!({"consolidateAfter": "Never"})), ["NeverConsolidates"]);
    assert_eq!(
        [with(json!({"consolidateAfter": "1h"})), with(json!({"consolidateAfter": "1h1m"}))],
        [vec![], vec!["TooRecent"]]
    );
}

#[test]
fn a_pool_budget_applies_to_its_reasons_and_in_its_window() {
    let blocks = |budget: Value| {
        let budgets = json!({"budgets": [{"nodes": "1%"}, merge(json!({"nodes": "0"}), &budget)]});
        !rules(&in_pool(web(json!({})), budgets), Autoscaler::Karpenter).is_empty()
    };
    assert!(
        blocks(json!({})) && blocks(json!({"reasons": ["Underutilized"]})) && !blocks(json!({"reasons": ["Empty"]}))
    );
    // It is noon on Thursday the 1st of January.
    for (schedule, duration, is_open) in [
        ("0 9 * * mon-fri", "8h", true),
        ("0 9 * * mon-fri", "3h", false),
        ("0 9 * * 0,6", "8h", false),
        ("0 22 31 dec *", "14h1m", true),
        ("*/20 11 15 * thu", "21m", true),
        ("@daily", "11h", false),
    ] {
        assert_eq!(blocks(json!({"schedule": schedule, "duration": duration})), is_open, "{schedule} for {duration}");
    }
    assert!(["* * * *", "60 * * * *", "*/0 * * * *", "5-1 * * * *"].iter().all(|text| Schedule::parse(text).is_none()));
    assert_eq!(["1h30m", "1.5m", "5", "", "-1s"].map(parse_duration), [Some(5400), Some(90), None, None, None]);
}

#[test]
fn karpenter_loses_a_bare_pod_unless_it_is_annotated() {
    let sketch = in_pool(zoned("a").pod("debug", "debug", "n1", json!({})), json!({}));
    assert_eq!(planned(&consolidated(&sketch, Some(Autoscaler::Karpenter))), ["n1"]);
    let annotated = |value| {
        let sketch = sketch.clone().edit("Pod", "debug", annotations(json!({"karpenter.sh/do-not-disrupt": value})));
        rules(&sketch, Autoscaler::Karpenter).len()
    };
    assert_eq!(["true", "false", "2h", "30m"].map(annotated), [1, 0, 1, 0]);
}

#[test]
fn karpenter_keeps_a_node_for_a_preference_that_a_new_node_would_meet() {
    let term = json!({"topologyKey": keys::HOSTNAME, "labelSelector": {"matchLabels": {"app": "web"}}});
    let prefers = json!({"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "podAffinityTerm": term}]});
    let on = |zones| {
        in_pool(
            zoned(zones).deployment("web", &["n1", "n2"], json!({"affinity": {"podAntiAffinity": prefers}})),
            json!({}),
        )
    };
    assert_eq!([on("aa"), on("aaa")].map(|sketch| rules(&sketch, Autoscaler::Karpenter)), [vec!["Preference"], vec![]]);
    assert_eq!(planned(&consolidated(&on("aa"), None)), ["n1"]);
}

#[test]
fn karpenter_waits_for_a_node_only_if_the_input_shows_how_far_nodes_have_come() {
    let bare = web(json!({})).edit("Node", "n", labels(json!({"karpenter.sh/nodepool": "main"})));
    let behind = bare.clone().edit("Node", "n2", labels(json!({"karpenter.sh/initialized": "true"})));
    let registered = bare.clone().edit("Node", "n1", labels(json!({"karpenter.sh/registered": "true"})));
    let holds = [bare, behind, registered].map(|sketch| rules(&sketch, Autoscaler::Karpenter));
    assert_eq!(holds, [vec![], vec!["Uninitialized"], vec!["Uninitialized"]]);
}

/// Karpenter's nodes, one for each letter, in a pool that may launch in these `allowed` zones.
fn launching_in(zones: &str, allowed: &[&str]) -> Sketch {
    let sketch = zoned(zones).edit("Node", "n", labels(json!({keys::INSTANCE_TYPE: "m5.xlarge"})));
    let requirements = json!([{"key": keys::ZONE, "operator": "In", "values": allowed}]);
    let template = json!({"spec": {"template": {"spec": {"requirements": requirements}}}});
    in_pool(sketch, json!({})).edit("NodePool", "main", template)
}

/// A pod spec with so many equal terms that keep the pods with these labels out of its zone.
fn repelling(labels: Value, terms: usize) -> Value {
    let terms = vec![json!({"topologyKey": keys::ZONE, "labelSelector": {"matchLabels": labels}}); terms];
    json!({"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}})
}

/// Adds a pod that is gone in an hour.
fn with_terminating(sketch: Sketch, node: &str, spec: Value) -> Sketch {
    let sketch = sketch.pod("old", "old", node, merge(spec, &json!({"terminationGracePeriodSeconds": 3600})));
    sketch.edit("Pod", "old", json!({"metadata": {"deletionTimestamp": "2026-01-01T13:00:00Z"}}))
}

/// The zones of the nodes that come for the first replica of `web`, which must end Ready.
fn zones_launched_for_web(sketch: Sketch) -> Vec<String> {
    let mut world = world(&sketch.deployment("web", &[], cpu("2")));
    world.scale(&crate::changes::owner(WorkloadKind::Deployment, "web"), 1);
    world.settle().unwrap();
    let report = Report::of(&world);
    assert_eq!(health(&report, "web").ready, 1);
    report.new_nodes.iter().map(|it| it.node.zone().unwrap().to_string()).collect()
}

#[test]
fn karpenter_adds_no_node_in_a_zone_from_which_a_terminating_pod_repels() {
    let launched = |app: &str| {
        let old = merge(cpu("3"), &repelling(json!({"app": app}), 1));
        zones_launched_for_web(with_terminating(launching_in("a", &["a"]), "n1", old))
    };
    assert_eq!([launched("db"), launched("web")], [vec!["a"], vec![]]);
}

#[test]
fn karpenter_counts_every_holder_of_a_term_that_one_repeats() {
    let web = json!({"app": "web", "pod-template-hash": "v1"});
    let sketch = launching_in("abc", &["a", "b", "c"]).pod("a0", "x", "n1", apart("web")).pod("c", "x", "n3", cpu("3"));
    let sketch = sketch.pod("a1", "x", "n1", repelling(web.clone(), 2)).pod("b", "x", "n2", repelling(web, 1));
    assert_eq!(zones_launched_for_web(sketch), ["c"]);
}

#[test]
fn drift_goes_on_once_a_pod_that_repels_has_gone() {
    let sketch = launching_in("ab", &["b"]).deployment("web", &["n1"], json!({}));
    let mut world = world(&with_terminating(sketch, "n2", repelling(json!({"app": "web"}), 1)));
    let drifted = [node(&world, "n1")];
    karpenter::mark_drifted(&mut world, &drifted);
    world.settle().unwrap();
    let replaced = &karpenter::drifted(&world)[0];
    assert!(replaced.result == NodeResult::Upgraded && replaced.started >= 3600, "{replaced:?}");
}

#[test]
fn a_drifted_node_waits_for_another_ones_successor_only_if_its_pods_need_that() {
    let second_begins_before_the_first = |free_cpu: &str| {
        let sketch = launching_in("aaa", &["a"]).deployment("big", &["n1"], cpu("3"));
        let sketch = sketch.deployment("small", &["n2"], cpu("200m")).pod("filler", "x", "n2", cpu("3"));
        let sketch = sketch.edit("Pod", "filler", annotations(json!({keys::MIRROR: "x"})));
        let sketch = sketch.edit("Node", "n3", json!({"status": {"allocatable": {"cpu": free_cpu}}}));
        let budgets = json!({"spec": {"disruption": {"budgets": [{"nodes": "100%"}]}}});
        let mut world = world(&sketch.edit("NodePool", "main", budgets));
        let drifted = [node(&world, "n1"), node(&world, "n2")];
        karpenter::mark_drifted(&mut world, &drifted);
        world.settle().unwrap();
        assert_eq!(Report::of(&world).new_nodes.len(), 1);
        let done = karpenter::drifted(&world);
        assert!(done.iter().all(|it| it.result == NodeResult::Upgraded), "{done:?}");
        done[0].started < done[1].started
    };
    assert_eq!(["1", "100m"].map(second_begins_before_the_first), [true, false]);
}
