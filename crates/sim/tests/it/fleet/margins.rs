//! A plan, carried out, passes the margin that it promised. On seeded random clusters, and judged by `audit`.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::json;
use whatif_model::{Sym, keys};
use whatif_sim::World;
use whatif_sim::drain::DrainOptions;
use whatif_sim::questions::audit::{Event, audit};
use whatif_sim::questions::consolidate::{ConsolidateReport, Margin, Options, Survive, consolidate};
use whatif_sim::questions::drain::drain;
use whatif_sim::questions::peak::{Peak, raise};
use whatif_testkit::sketch::{Sketch, apart, cpu, merge};

use super::{all_nodes, spread, tolerating, zoned};
use crate::changes::{node, world};

/// No node is over three quarters full, and the start breaks no rule.
fn random(rng: &mut Rng, size: usize, apps: usize) -> Sketch {
    let zones: String = (0..size).map(|at| if at < 3 { b"abc"[at] } else { b"aabc"[rng.usize(..4)] } as char).collect();
    let names: Vec<String> = (1..=size).map(|it| format!("n{it}")).collect();
    let (mut sketch, mut free) = (zoned(&zones), vec![3000; size]);
    for app in (0..apps).map(|it| format!("app{it}x")) {
        let (rule, millicores) = (rng.u8(..6), [100, 250, 500, 1000][rng.usize(..4)]);
        let homes =
            (0..size).filter(|at| rule != 0 || zones.as_bytes()[*at] == b'a').filter(|at| free[*at] >= millicores);
        let (homes, wanted) = (homes.collect::<Vec<_>>(), rng.usize(1..5));
        let homes = rng.choose_multiple(homes, wanted);
        homes.iter().for_each(|at| free[*at] -= millicores);
        let rules = match rule {
            0 => json!({"nodeSelector": {keys::ZONE: "a"}}),
            1 => apart(&app),
            2 => spread(&app, keys::ZONE, "ScheduleAnyway"),
            _ => json!({}),
        };
        let spec = merge(merge(cpu(&format!("{millicores}m")), &rules), &tolerating(Some(300)));
        let nodes: Vec<&str> = homes.iter().map(|at| names[*at].as_str()).collect();
        if rng.u8(..5) == 0 {
            sketch = sketch.stateful_set(&app, &nodes, spec);
        } else {
            let target = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": app});
            let hpa = json!({"spec": {"scaleTargetRef": target, "maxReplicas": nodes.len() + rng.usize(1..3)}});
            sketch =
                sketch.deployment(&app, &nodes, spec).object("autoscaling/v2", "HorizontalPodAutoscaler", &app, hpa);
        }
        if rng.u8(..4) == 0 {
            sketch = sketch.budget(&app, json!({"maxUnavailable": rng.u8(..5)}));
        }
    }
    sketch
}

/// As a person would, in a world that knows nothing of the search.
fn carried_out(start: &World, report: &ConsolidateReport) -> World {
    let mut world = start.clone();
    for step in &report.plan {
        let id = node(&world, &step.node.name);
        assert!(drain(&mut world, &[id], DrainOptions::default()).unwrap().report.is_ok());
        world.remove_node(id);
        world.come_to_rest().unwrap();
    }
    world
}

/// The trials that `audit` fails, and whether the peak fits.
fn failures(world: &World, events: &[Event], peak: Option<Peak>) -> (BTreeSet<(Event, Sym)>, bool) {
    let mut world = world.clone();
    let fits = peak.is_none_or(|peak| raise(&mut world, peak).unwrap().fits());
    let nodes = all_nodes(&world);
    let tallies = audit(&mut world, &nodes, events, false).unwrap().tallies.into_iter();
    (tallies.flat_map(|it| it.failed.into_iter().map(move |place| (it.event, place))).collect(), fits)
}

/// Gives how many nodes went, and whether the plan with no margin would have broken this one.
#[track_caller]
fn assert_keeps(start: &World, margin: Margin, seed: u64) -> (usize, bool) {
    let plan =
        |margin| consolidate(&mut start.clone(), &all_nodes(start), Options { margin, ..Options::default() }).unwrap();
    let events = if margin.survive == Survive::Node { &Event::ALL[..2] } else { &Event::ALL[..] };
    let (report, mut is_needed) = (plan(margin), false);
    let (after, careless) = (carried_out(start, &report), carried_out(start, &plan(Margin::NONE)));
    for peak in [None].into_iter().chain(margin.peak.map(Some)) {
        let ((before, fitted), (now, fits)) = (failures(start, events, peak), failures(&after, events, peak));
        assert!(now.is_subset(&before) && fits >= fitted, "seed {seed}, {margin:?}: {before:?} became {now:?}");
        let demanded = match margin.survive {
            Survive::Zone => Some(Event::ZoneLoss),
            Survive::Node => Some(Event::NodeLoss),
            _ => None,
        };
        let is_met = fits && now.iter().all(|(event, _)| Some(*event) != demanded);
        assert!(is_met || !report.unmet.is_empty(), "seed {seed}, {margin:?}: {now:?}");
        is_needed |= !failures(&careless, events, peak).0.is_subset(&before);
    }
    (report.plan.len(), is_needed)
}

#[test]
fn a_plan_passes_the_margin_that_it_promised() {
    let (mut removed, mut needed) = (0, 0);
    for seed in 0..12 {
        let start = world(&random(&mut Rng::with_seed(seed), 7, 5));
        let survive = [Survive::Current, Survive::Zone, Survive::Node][seed as usize % 3];
        let (nodes, is_needed) =
            assert_keeps(&start, Margin { survive, peak: (seed % 4 == 0).then_some(Peak::Max) }, seed);
        (removed, needed) = (removed + nodes, needed + usize::from(is_needed));
    }
    assert!(removed > 12 && needed > 6, "{removed} nodes went, and {needed} plans needed their margin");
}

#[test]
fn so_does_the_plan_of_a_cluster_that_is_too_large_to_check_at_every_step() {
    let start = world(&random(&mut Rng::with_seed(0), 140, 130));
    let (removed, is_needed) = assert_keeps(&start, Margin::default(), 0);
    assert!(removed > 35 && is_needed, "{removed} nodes went");
}

#[test]
fn no_other_set_of_a_few_nodes_would_free_more() {
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let cpus = Vec::from_iter((0..7).map(|_| [2, 3, 5, 8][rng.usize(..4)]));
        let mut sketch = Sketch::with_nodes(&cpus);
        for (at, cpus) in cpus.iter().enumerate() {
            let name = format!("n{}", at + 1);
            let nodes = vec![name.as_str(); rng.usize(1..=*cpus as usize * 2 / 3)];
            sketch = sketch.deployment(&format!("app{at}x"), &nodes, cpu("1"));
        }
        let start = world(&sketch);
        let freed = |nodes: &[_], wants_all| {
            let plan =
                consolidate(&mut start.clone(), nodes, Options { wants_all, ..super::no_margin() }).unwrap().plan;
            plan.iter()
                .map(|step| (1e3 * whatif_sim::cost::size_of(&step.node.allocatable)).round() as i64)
                .sum::<i64>()
        };
        let all = all_nodes(&start);
        let most = itertools::Itertools::powerset(all.iter().copied()).map(|set| freed(&set, true)).max();
        assert_eq!(Some(freed(&all, false)), most, "seed {seed}");
    }
}
