//! What must hold of any drain, on seeded random clusters.

use fastrand::Rng;
use itertools::Itertools;
use serde_json::json;
use whatif_model::resource::CPU;
use whatif_sim::questions::orders::is_left_out_in_any_order;
use whatif_sim::trace::{Change, Departure};
use whatif_testkit::sketch::{Sketch, apart, cpu, merge};

use super::*;

const NODES: [&str; 5] = ["n1", "n2", "n3", "n4", "n5"];

/// Each app has at most one pod a node, each of at most one CPU, so that the start breaks no rule.
fn random(rng: &mut Rng) -> Sketch {
    let mut sketch = Sketch::with_nodes(&[6, 6, 6, 6, 6]);
    for app in ["a", "b", "c", "d", "e", "f"] {
        let nodes: Vec<&str> = NODES.into_iter().filter(|_| rng.u8(..5) > 0).collect();
        let spec = merge(cpu(["500m", "1"][rng.usize(..2)]), &if rng.bool() { apart(app) } else { json!({}) });
        let spec = merge(spec, &json!({"priorityClassName": app}));
        sketch = sketch.object("scheduling.k8s.io/v1", "PriorityClass", app, json!({"value": rng.u8(..3)}));
        sketch = if rng.bool() { sketch.deployment(app, &nodes, spec) } else { sketch.stateful_set(app, &nodes, spec) };
        if rng.bool() {
            sketch = sketch.budget(app, json!({"maxUnavailable": rng.u8(..3)}));
        }
    }
    sketch
}

fn drained(sketch: &Sketch, seed: Option<u64>) -> (World, Report) {
    let mut world = seed.into_iter().fold(world(sketch), World::seeded);
    let nodes = [node(&world, "n1"), node(&world, "n2")];
    let report = drain::drain(&mut world, &nodes, DrainOptions::default()).unwrap().report;
    (world, report)
}

#[test]
fn no_node_is_overfilled_no_rule_broken_and_no_budget_overdrawn() {
    let mut seen = Vec::new();
    for seed in 0..60 {
        let (world, report) = drained(&random(&mut Rng::with_seed(seed)), (seed % 2 == 1).then_some(seed));
        let cluster = world.cluster();
        for node in cluster.nodes.ids() {
            assert!(cluster.usage.requested(CPU)[node.index()] <= 6000, "seed {seed}");
            let pods = cluster.pods.resolve(cluster.pods.on_node(node));
            let mut repelling = pods
                .filter(|(_, pod)| !pod.spec.placement.pod_terms.is_empty())
                .map(|(_, pod)| pod.labels.value("app"));
            assert!(repelling.all_unique(), "seed {seed}");
        }
        for budget in cluster.budgets.iter() {
            let events = world.trace().iter().filter(|event| event.pod.labels.value("app") == Some(&budget.key.name));
            let mut down = 0;
            for event in events {
                down -= i64::from(event.ready_delta);
                let is_eviction = event.change == Change::Leaving(Departure::Evicted) && event.ready_delta < 0;
                assert!(!is_eviction || down <= budget.max_unavailable.unwrap().rounded_up(0).into(), "seed {seed}");
            }
        }
        for health in &report.workloads {
            assert_eq!(
                health.history.last().map_or(health.ready_before, |(_, ready)| *ready),
                health.ready,
                "seed {seed}"
            );
        }
        seen.extend(outcomes(&report));
    }
    for outcome in [Outcome::Moves, Outcome::Pending, Outcome::Blocked, Outcome::Preempted] {
        assert!(seen.contains(&outcome), "the clusters never lead to {outcome:?}");
    }
}

#[test]
fn the_order_of_the_input_changes_nothing() {
    for seed in 0..15 {
        let mut rng = Rng::with_seed(seed);
        let mut sketch = random(&mut rng);
        let first = format!("{:?}", drained(&sketch, None).1);
        rng.shuffle(&mut sketch.0);
        let addresses = |text: String| {
            text.split("0x").map(|part| part.trim_start_matches(|c: char| c.is_ascii_hexdigit())).join("")
        };
        assert_eq!(addresses(first), addresses(format!("{:?}", drained(&sketch, None).1)), "seed {seed}");
    }
}

#[test]
fn no_order_places_a_pod_that_is_left_out_in_any() {
    let mut seen = [0; 2];
    for seed in 0..120 {
        let (mut rng, mut sketch) = (Rng::with_seed(seed), Sketch::with_nodes(&[8, 8, 3, 4, 4]));
        for app in ["a", "b", "c", "d"] {
            let spec = merge(cpu(&rng.u8(1..5).to_string()), &json!({"priorityClassName": app}));
            sketch = sketch.object("scheduling.k8s.io/v1", "PriorityClass", app, json!({"value": rng.u8(..2)}));
            sketch = sketch.deployment(app, &[NODES[rng.usize(..2)]], spec);
        }
        let (world, report) = drained(&sketch.deployment("filler", &NODES[3..], cpu("1")), None);
        let start = whatif_sim::simulate(world.start(), Scheduler::default());
        for result in report.pods.iter().filter(|result| result.outcome == Outcome::Pending) {
            let is_left_out = is_left_out_in_any_order(&world, &world.cluster().pods[result.successor.unwrap()]);
            let is_placed = |order| {
                let nodes = [node(&world, "n1"), node(&world, "n2")];
                let other = drain::drain(&mut start.clone().seeded(order), &nodes, DrainOptions::default());
                other.unwrap().report.pods_of(&result.workload).iter().all(|it| it.outcome != Outcome::Pending)
            };
            let is_placed_in_some = (0..8).any(is_placed);
            assert!(!(is_left_out && is_placed_in_some), "seed {seed}");
            seen = [seen[0] + usize::from(is_left_out), seen[1] + usize::from(is_placed_in_some)];
        }
    }
    assert!(seen.iter().all(|cases| *cases > 3), "too one-sided: {seen:?}");
}

#[test]
fn a_pod_that_could_preempt_in_another_order_is_not_left_out_in_any() {
    let sketch = with_priorities(Sketch::with_nodes(&[8, 1, 4, 4]), &[5, 9]);
    let sketch = sketch.deployment("rival", &["n1"], ranked("2", 9)).deployment("big", &["n1"], ranked("4", 5));
    let sketch = sketch.pod("low", "low", "n3", cpu("1")).pod("high", "high", "n4", ranked("1", 9));
    let (world, report) = drained(&sketch, None);
    assert!(!is_left_out_in_any_order(&world, &world.cluster().pods[result(&report, "big-v1-0").successor.unwrap()]));
    let outcome = |seed| result(&drained(&sketch, seed).1, "big-v1-0").outcome;
    assert!(outcome(None) == Outcome::Pending && (0..10).any(|seed| outcome(Some(seed)) == Outcome::Moves));
}
