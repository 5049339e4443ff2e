//! Grows `shop` with more nodes, and with the varied workloads of many teams.

use fastrand::Rng;
use whatif_model::WorkloadKind::{Deployment, Job, StatefulSet};

use super::app::App;
use super::node_group::NodeGroup;
use super::scene::Scene;
use super::shop::{BUSINESS_CRITICAL, GENERAL};

const PODS_A_NODE: usize = 30;
const NODES_A_TEAM: usize = 25;

/// Each group, with the mebibytes that its apps ask for per millicore.
const GROUPS: [(NodeGroup, i64); 4] = [
    (GENERAL, 2),
    (NodeGroup::new("compute", "c5.2xlarge", 7910, 14_510), 1),
    (GENERAL, 3),
    (NodeGroup::new("memory", "r5.2xlarge", 7910, 62_580), 6),
];

const SUBJECTS: [&str; 12] = [
    "accounts",
    "ads",
    "billing",
    "coupons",
    "fraud",
    "inventory",
    "loyalty",
    "mail",
    "pricing",
    "returns",
    "reviews",
    "shipping",
];
const ROLES: [&str; 6] = ["api", "gateway", "sync", "ui", "events", "ranker"];

/// Up to `total`, a node in each zone for one group after another.
pub(super) fn add_nodes(scene: &mut Scene, total: usize) {
    for number in 0..total.saturating_sub(scene.machines.len()) {
        let (row, zone) = (number / 3, number % 3);
        let name = format!("ip-10-{}-{}-{}", 1 + row / 250, 1 + zone, 4 + row % 250);
        scene.add_node(GROUPS[row % GROUPS.len()].0, &name, zone);
    }
}

/// Until the cluster has its share of pods. The smallest clusters have no room for them all.
pub(super) fn add_apps(scene: &mut Scene) {
    let wanted = scene.machines.len() * PODS_A_NODE;
    let mut pods: usize = scene.apps.iter().map(|app| app.replicas).sum();
    let teams = scene.machines.len().div_ceil(NODES_A_TEAM) as u32;
    for number in 1..=wanted {
        if pods >= wanted {
            break;
        }
        let (app, before) = (random_app(&mut scene.dice, number, teams), scene.apps.len());
        let replicas = app.replicas.min(wanted - pods);
        scene.run(app.replicas(replicas));
        pods += scene.apps[before..].iter().map(|app| app.replicas).sum::<usize>();
    }
}

fn random_app(dice: &mut Rng, number: usize, teams: u32) -> App {
    let (group, mebibytes_per_millicore) = pick(dice, &GROUPS);
    let millicores = pick(dice, &[50, 50, 100, 100, 100, 150, 200, 250, 250, 500]);
    let mebibytes = (millicores * mebibytes_per_millicore + 63) / 64 * 64;
    let replicas = pick(dice, &[2, 2, 3, 3, 3, 4, 6, 6, 9, 12, 18, 30, 90]);
    let (kind, role) = match dice.u32(..100) {
        ..8 => (StatefulSet, "store"),
        8..12 => (Job, "batch"),
        _ => (Deployment, pick(dice, &ROLES)),
    };
    let key = format!("team-{}/{}-{role}-{number}", dice.u32(1..=teams), pick(dice, &SUBJECTS));
    let mut app = App::new(kind, &key, millicores, mebibytes).replicas(replicas).within(group);
    if app.kind == Job {
        return app;
    }
    let habits: [(u32, &dyn Fn(App) -> App); 5] = [
        (50, &|app| app.max_unavailable(1)),
        (30, &|app| app.pre_stop(10)),
        (25, &|app| app.autoscales_to(3 * replicas)),
        (10, &|app| app.priority(BUSINESS_CRITICAL)),
        (10, &App::scratch_space),
    ];
    for (percent, habit) in habits {
        if dice.u32(..100) < percent {
            app = habit(app);
        }
    }
    app = app.serves_after(pick(dice, &[4, 8, 12, 20, 30, 60]));
    match dice.u32(..100) {
        ..15 => app.spread_over_zones("DoNotSchedule"),
        15..35 => app.spread_over_zones("ScheduleAnyway"),
        35..50 => app.prefers_own_node(),
        50..65 if replicas <= 6 => app.one_per_node(),
        _ => app,
    }
}

fn pick<T: Copy>(dice: &mut Rng, choices: &[T]) -> T {
    choices[dice.u32(..choices.len() as u32) as usize]
}
