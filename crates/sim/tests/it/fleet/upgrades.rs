use whatif_model::{Labels, Quantity};
use whatif_sim::controllers::node_lifecycle::{self, Failure};
use whatif_sim::controllers::upgrade::{self as upgrader, Upgrader};
use whatif_sim::hypothetical::NodeTemplate;
use whatif_sim::questions::upgrade::Stage;
use whatif_sim::questions::upgrade::{NodeResult, Pace, Provider, UpgradeReport, upgrade};
use whatif_sim::report::{Outcome, Report};

use super::*;

fn upgraded(sketch: &Sketch, pace: &Pace) -> (World, UpgradeReport) {
    let mut world = world(sketch);
    let nodes = all_nodes(&world);
    let report = upgrade(&mut world, &[Stage::new(&nodes, pace)], None).unwrap();
    (world, report)
}

fn pace_of(provider: Provider, sketch: &Sketch) -> Pace {
    let world = world(sketch);
    provider.pace(world.cluster(), &all_nodes(&world))
}

fn by(provider: Provider, sketch: &Sketch) -> UpgradeReport {
    upgraded(sketch, &pace_of(provider, sketch)).1
}

fn verdicts(report: &UpgradeReport) -> Vec<NodeResult> {
    report.nodes.iter().map(|node| node.result).collect()
}

fn guarded() -> Sketch {
    zoned("aaa").stateful_set("db", &["n1", "n3"], apart("db")).budget("db", json!({"minAvailable": 2}))
}

#[test]
fn surge_and_unavailable_set_the_pace() {
    let starts = |max_surge, max_unavailable| {
        let (world, report) = upgraded(&zoned("aaaa"), &Pace { max_surge, max_unavailable, ..Pace::default() });
        assert!(world.cluster().nodes.len() == 4 && world.cluster().nodes.iter().all(|(_, node)| node.hypothetical));
        (report.nodes.iter().map(|node| node.started).collect::<Vec<_>>(), report.report.seconds)
    };
    assert_eq!(starts(1, 0), (vec![120, 240, 360, 480], 480));
    assert_eq!(starts(2, 0), (vec![120, 120, 240, 240], 240));
    assert_eq!(starts(0, 1), (vec![0, 120, 240, 360], 480));
    assert_eq!(starts(1, 1), (vec![0, 120, 120, 240], 240));
}

#[test]
fn every_sticking_point_is_found() {
    let (world, report) = upgraded(&guarded(), &Pace::default());
    assert_eq!(verdicts(&report), [NodeResult::Stuck, NodeResult::Upgraded, NodeResult::Stuck]);
    assert_eq!((report.report.completes, world.cluster().nodes.cordoned().len()), (false, 2));
    assert_eq!(report.nodes[0].ended - report.nodes[0].started, 15 * 60);
}

#[test]
fn gke_kills_what_would_not_leave() {
    let report = by(Provider::Gke, &guarded());
    assert_eq!(report.nodes[0].result, NodeResult::Forced);
    assert_eq!((report.nodes[0].ended, report.nodes[0].blocked[0].pod.key.name.as_str()), (120 + 3600, "db-0"));
    assert_eq!((result(&report.report, "db-0").outcome, health(&report.report, "db").ready), (Outcome::Moves, 2));
    assert!(!report.report.completes);
}

#[test]
fn a_drain_with_no_timeout_still_ends_the_simulation() {
    let pace = pace_of(Provider::Kured, &guarded());
    let (world, report) = upgraded(&guarded(), &pace);
    assert_eq!(verdicts(&report), [NodeResult::Stuck, NodeResult::Upgraded, NodeResult::Stuck]);
    let nodes = &world.cluster().nodes;
    assert!(nodes.len() == 3 && nodes.cordoned().is_empty() && nodes.iter().all(|(_, node)| !node.hypothetical));
}

#[test]
fn with_no_surge_a_full_cluster_dips() {
    let sketch = zoned("aa").deployment("web", &["n1", "n2"], cpu("3"));
    let time_short = |max_surge| {
        let report = upgraded(&sketch, &Pace { max_surge, ..Pace::default() }).1.report;
        let web = health(&report, "web");
        assert!(report.is_ok());
        (web.lowest_ready, web.history[1].0 - web.history[0].0)
    };
    assert_eq!([time_short(1).0, time_short(0).0], [1, 0], "the second drain starts as the first new node joins");
    assert_eq!(time_short(1).1, 20);
}

#[test]
fn eks_cordons_every_old_node_so_no_pod_moves_twice() {
    let sketch = Sketch::with_nodes(&[2, 16]).deployment("web", &["n1"], cpu("1"));
    let moves = |report: UpgradeReport| report.report.pods[0].replacements;
    assert_eq!([moves(upgraded(&sketch, &Pace::default()).1), moves(by(Provider::Eks, &sketch))], [2, 1]);
}

#[test]
fn karpenter_heeds_its_annotation_until_the_pool_has_a_grace_period() {
    let sketch = zoned("a").edit("Node", "n", labels(json!({"karpenter.sh/nodepool": "main"})));
    let sketch = sketch.deployment("train", &["n1"], json!({}));
    let sketch = sketch.edit("Pod", "train", annotations(json!({"karpenter.sh/do-not-disrupt": "true"})));
    let held = by(Provider::Karpenter, &sketch);
    assert_eq!((verdicts(&held), held.nodes[0].holds.len(), held.report.is_ok()), (vec![NodeResult::Stuck], 1, false));

    let pool = json!({"spec": {"template": {"spec": {"terminationGracePeriod": "2h"}}}});
    let sketch = sketch.object("karpenter.sh/v1", "NodePool", "main", pool);
    let forced = by(Provider::Karpenter, &sketch);
    assert_eq!((verdicts(&forced), forced.nodes[0].ended), (vec![NodeResult::Forced], 60 + 7200));
    assert_eq!(health(&forced.report, "train").ready, 1);
}

#[test]
fn a_smaller_shape_leaves_pods_pending() {
    let mut world = world(&zoned("aa").deployment("web", &["n1", "n2"], cpu("3")));
    let room = [("cpu", Quantity::from_units(2)), ("memory", Quantity::from_units(1 << 30))].into_iter().collect();
    let (small, nodes) =
        (NodeTemplate::custom(world.cluster(), room, &Labels::default(), Vec::new()), all_nodes(&world));
    let report = upgrade(&mut world, &[Stage::new(&nodes, &Pace::default())], Some(&small)).unwrap().report;
    assert_eq!((report.completes, health(&report, "web").pending), (true, 2));
    assert!(world.cluster().nodes.iter().all(|(_, node)| node.zone().is_some_and(|zone| zone == "a")));
}

#[test]
fn long_graces_and_lopsided_spreads_are_reported() {
    let slow = merge(spread("web", keys::HOSTNAME, "ScheduleAnyway"), &json!({"terminationGracePeriodSeconds": 901}));
    let sketch = zoned("aa").deployment("web", &["n1", "n2"], slow);
    let report = upgraded(&sketch, &Pace { max_surge: 0, max_unavailable: 2, boot_time: 0, ..Pace::default() }).1;
    assert_eq!((report.long_graces[0].1, report.imbalances.len()), (901, 0));

    let report = by(Provider::Kured, &sketch);
    let lopsided = &report.imbalances[0];
    assert_eq!((lopsided.max_skew, lopsided.after.most, lopsided.after.fewest), (Some(1), 2, 0));
}

#[test]
fn a_workload_is_reported_with_the_longest_grace_among_its_pods() {
    let grace = |seconds: u32| json!({"terminationGracePeriodSeconds": seconds});
    let sketch = zoned("aaa").deployment("web", &["n1", "n2", "n3"], grace(1000));
    let report = upgraded(&sketch.edit("Pod", "web-v1-1", json!({"spec": grace(2000)})), &Pace::default()).1;
    assert_eq!(Vec::from_iter(report.long_graces.iter().map(|(_, grace, _)| *grace)), [2000]);
}

#[test]
fn a_zone_can_be_lost_in_the_middle_of_an_upgrade() {
    let sketch = zoned("aabb").deployment("web", &["n1", "n2", "n3", "n4"], json!({}));
    let sketch = sketch.budget("web", json!({"maxUnavailable": 1}));
    let run = |lost: &[&str], nodes_deleted| {
        let mut world = world(&sketch);
        let nodes = all_nodes(&world);
        upgrader::start(&mut world, &nodes, &Pace::default(), None);
        // The first node has been replaced, and the second's successor is booting.
        world.wait(200).unwrap();
        let nodes = lost.iter().map(|name| node(&world, name)).collect();
        node_lifecycle::fail(&mut world, &Failure { nodes, nodes_deleted, ..Failure::default() });
        world.settle().unwrap();
        let results = world.controller::<Upgrader>().unwrap().nodes().iter().map(|it| it.result).collect::<Vec<_>>();
        let web = health(&Report::of(&world), "web").clone();
        (results, web.lowest_ready, web.ready)
    };
    let (upgraded, stuck) = (NodeResult::Upgraded, NodeResult::Stuck);
    assert_eq!(run(&[], false), (vec![upgraded; 4], 3, 4));
    // No kubelet confirms that the pods of a dead node have stopped, so its drain times out.
    assert_eq!(run(&["n3", "n4"], false), (vec![upgraded, upgraded, stuck, stuck], 2, 4));
    assert_eq!(run(&["n3", "n4"], true), (vec![upgraded; 4], 2, 4));
}
