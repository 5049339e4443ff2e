//! What must hold of any plan, on seeded random clusters.

use fastrand::Rng;
use itertools::Itertools;
use whatif_model::resource::CPU;
use whatif_model::{Cluster, Counting};
use whatif_sim::controllers::node_lifecycle::Failure;
use whatif_sim::drain::DrainOptions;
use whatif_sim::questions::audit::{Event, audit};
use whatif_sim::questions::drain::drain;
use whatif_sim::questions::outage::outage;
use whatif_sim::questions::upgrade::Stage;
use whatif_sim::questions::upgrade::{Pace, upgrade};

use super::*;

const ZONES: &str = "aabbccc";
const NODES: [&str; 7] = ["n1", "n2", "n3", "n4", "n5", "n6", "n7"];

/// Each of four apps has at most one pod a node, of at most one CPU, so that the start breaks no rule.
fn random(rng: &mut Rng) -> Sketch {
    let mut sketch = zoned(ZONES).daemon_set("agent", &NODES, cpu("0"));
    for app in ["a", "b", "c", "d"] {
        let rule = rng.u8(..4);
        let homes = if rule == 0 { &NODES[4..] } else { &NODES[..] };
        let nodes: Vec<&str> = homes.iter().copied().filter(|_| rng.u8(..5) > 1).collect();
        let rule = match rule {
            0 => json!({"nodeSelector": {keys::ZONE: "c"}}),
            1 => apart(app),
            _ => json!({}),
        };
        let spec = merge(cpu(["500m", "1"][rng.usize(..2)]), &rule);
        sketch = if rng.bool() { sketch.deployment(app, &nodes, spec) } else { sketch.stateful_set(app, &nodes, spec) };
        if rng.u8(..3) == 0 {
            sketch = sketch.budget(app, json!({"maxUnavailable": rng.u8(..4)}));
        }
    }
    sketch
}

/// Counted from the pods, without the cluster's indexes.
#[track_caller]
fn assert_keeps_the_rules(cluster: &Cluster, seed: u64) {
    let placed = cluster.pods.iter().filter_map(|(_, pod)| Some((pod.node.as_ref()?, pod)));
    for (name, pods) in placed.into_group_map() {
        let node = cluster.nodes.named(name).unwrap_or_else(|| panic!("seed {seed}: pods on {name}, which is gone"));
        assert!(pods.iter().map(|pod| pod.amount(CPU, Counting::PLACED)).sum::<i64>() <= 4000, "seed {seed}");
        let repelling = pods.iter().filter(|pod| !pod.spec.placement.pod_terms.is_empty());
        assert!(repelling.map(|pod| pod.labels.value("app")).all_unique(), "seed {seed}");
        let mut selected = pods.iter().flat_map(|pod| pod.spec.placement.node_selector.iter());
        assert!(selected.all(|(key, value)| node.labels.get(key) == Some(value)), "seed {seed}");
    }
}

fn ready_apps(cluster: &Cluster) -> Vec<&str> {
    let pods = cluster.pods.iter().filter(|(_, pod)| pod.is_healthy() && !pod.is_daemon());
    pods.map(|(_, pod)| pod.labels.value("app").unwrap().as_str()).sorted().collect()
}

#[test]
fn no_plan_overfills_a_node_breaks_a_rule_or_loses_a_pod() {
    let mut seen = [0; 3];
    for seed in 0..30 {
        let start = world(&random(&mut Rng::with_seed(seed)));
        let (mut world, nodes) = (start.clone(), all_nodes(&start));
        let report = consolidate(&mut world, &nodes, super::no_margin()).unwrap();
        assert_keeps_the_rules(world.cluster(), seed);
        assert_eq!(ready_apps(world.cluster()), ready_apps(start.cluster()), "seed {seed}");
        let lists = [report.plan.len(), report.alone_only.len(), report.blocked.len()];
        assert_eq!((lists.iter().sum(), world.cluster().nodes.len()), (7, 7 - lists[0]), "seed {seed}");
        seen.iter_mut().zip(lists).for_each(|(total, length)| *total += length);

        for id in nodes {
            let is_blocked = report.blocked.iter().any(|(node, _)| node.name == *start.cluster().nodes.name(id));
            let drained = drain(&mut start.clone(), &[id], DrainOptions::default()).unwrap();
            assert_eq!(is_blocked, !drained.report.is_ok(), "seed {seed}: alone is a drain");
        }
    }
    assert!(!seen.contains(&0), "{seen:?}");
}

#[test]
fn no_upgrade_overfills_a_node_or_breaks_a_rule() {
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let mut world = world(&random(&mut rng)).seeded(seed);
        let pace = Pace { max_surge: rng.u32(..3), max_unavailable: rng.u32(..3), forces: true, ..Pace::default() };
        let nodes = all_nodes(&world);
        let report = upgrade(&mut world, &[Stage::new(&nodes, &pace)], None).unwrap();
        assert_keeps_the_rules(world.cluster(), seed);
        let zones: String =
            world.cluster().nodes.iter().map(|(_, node)| node.zone().unwrap().as_str()).sorted().collect();
        assert_eq!((zones.as_str(), health(&report.report, "agent").ready), (ZONES, 7), "seed {seed}");
    }
}

#[test]
fn dropping_a_fork_leaves_its_parent_exactly_as_it_was() {
    for seed in 0..8 {
        let parent = world(&random(&mut Rng::with_seed(seed)));
        let (before, nodes) = (format!("{parent:?}"), all_nodes(&parent));
        let fork = || parent.clone().watched_by(Default::default());
        consolidate(&mut fork(), &nodes, Default::default()).unwrap();
        upgrade(&mut fork(), &[Stage::new(&nodes, &Pace::default())], None).unwrap();
        let failure = Failure { nodes: nodes[..2].to_vec(), nodes_deleted: true, ..Failure::default() };
        assert!(!outage(&mut fork(), &failure).unwrap().report.pods.is_empty());
        assert!(format!("{parent:?}") == before, "seed {seed}");
        // Nor does what the forks have left in the shared memos change an answer.
        let drained = |mut world| {
            let report = drain(&mut world, &nodes[..2], DrainOptions::default()).unwrap().report;
            format!("{:?}", report.pods)
        };
        assert_eq!(drained(fork()), drained(world(&random(&mut Rng::with_seed(seed)))), "seed {seed}");
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for seed in 0..4 {
        let start = world(&random(&mut Rng::with_seed(seed)));
        let answers = |threads| {
            let (pool, nodes) = (rayon::ThreadPoolBuilder::new().num_threads(threads).build(), all_nodes(&start));
            pool.unwrap().install(|| {
                let plan = consolidate(&mut start.clone(), &nodes, Default::default());
                format!("{plan:?} {:?}", audit(&mut start.clone(), &nodes, &Event::ALL, false))
            })
        };
        assert!(answers(1) == answers(4), "seed {seed}");
    }
}

#[test]
fn no_pod_is_left_waiting_beside_a_node_that_would_take_it() {
    let mut waited = [0; 2];
    for seed in 0..300 {
        let (mut rng, mut sketch) = (Rng::with_seed(seed), zoned(ZONES));
        for app in ["a", "b", "c", "d"] {
            let mut rule =
                spread(["a", app][rng.usize(..2)], [keys::ZONE, keys::HOSTNAME][rng.usize(..2)], "DoNotSchedule");
            rule["topologySpreadConstraints"][0]["nodeTaintsPolicy"] = json!(["Honor", "Ignore"][rng.usize(..2)]);
            let spec = merge(merge(cpu("500m"), &rule), &tolerating(Some(rng.i64(0..300))));
            sketch = sketch.deployment(app, &rng.choose_multiple(NODES, 5), spec);
        }
        let mut world = world(&sketch);
        let nodes = rng.choose_multiple(all_nodes(&world), 4);
        world.start_drain(&nodes[..1], DrainOptions::default());
        whatif_sim::controllers::node_lifecycle::fail(
            &mut world,
            &Failure { nodes: nodes[1..].to_vec(), ..Failure::default() },
        );
        let at_rest = |world: &World| {
            for (_, pod) in world.cluster().pods.unplaced() {
                assert!(
                    world.scheduler().attempt(world.cluster(), pod).feasible().is_empty(),
                    "seed {seed}: {}",
                    pod.key
                );
            }
            false
        };
        world.run_until(at_rest).unwrap();
        let pods = world.cluster().pods.since(world.start().pods.next_id());
        pods.filter(|pod| pod.scheduled != pod.created).for_each(|pod| waited[usize::from(pod.node.is_some())] += 1);
    }
    assert!(waited.iter().all(|pods| *pods > 10), "too one-sided: {waited:?}");
}
