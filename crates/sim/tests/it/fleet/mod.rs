//! Questions about many nodes at once. `conformance/` compares end states with the real control plane; these cover
//! times, causes, and the rules of programs that it does not run.

mod audits;
mod autoscalers;
mod consolidation;
mod large;
mod margins;
mod new_nodes;
mod outages;
mod properties;
mod upgrades;

use serde_json::{Value, json};
use whatif_model::{NodeId, keys};
use whatif_sim::World;
use whatif_sim::autoscalers::Autoscaler;
use whatif_sim::questions::consolidate::{ConsolidateReport, Margin, Options, consolidate};
use whatif_testkit::sketch::{Sketch, apart, cpu, merge};

use crate::changes::{health, node, result, warns, world};

/// Nodes `n1`, `n2`, … of 4 CPUs, one for each letter, which is its zone.
fn zoned(zones: &str) -> Sketch {
    zones.chars().enumerate().fold(Sketch::default(), |mut sketch, (i, zone)| {
        let node = Sketch::default().node(&format!("n{}", i + 1), 4).0.remove(0);
        sketch.0.push(merge(node, &labels(json!({keys::ZONE: zone}))));
        sketch
    })
}

fn labels(labels: Value) -> Value {
    json!({"metadata": {"labels": labels}})
}

fn annotations(annotations: Value) -> Value {
    json!({"metadata": {"annotations": annotations}})
}

/// What the API server adds to every pod, with this many seconds.
fn tolerating(seconds: Option<i64>) -> Value {
    json!({"tolerations": [
        {"key": keys::UNREACHABLE, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": seconds}]})
}

fn spread(app: &str, key: &str, when: &str) -> Value {
    json!({"topologySpreadConstraints": [
        {"maxSkew": 1, "topologyKey": key, "whenUnsatisfiable": when, "labelSelector": {"matchLabels": {"app": app}}}]})
}

fn all_nodes(world: &World) -> Vec<NodeId> {
    world.cluster().nodes.ids().collect()
}

fn no_margin() -> Options {
    Options { margin: Margin::NONE, ..Options::default() }
}

fn consolidated(sketch: &Sketch, autoscaler: Option<Autoscaler>) -> ConsolidateReport {
    let mut world = world(sketch);
    let nodes = all_nodes(&world);
    consolidate(&mut world, &nodes, Options { autoscaler, ..no_margin() }).unwrap()
}

fn planned(report: &ConsolidateReport) -> Vec<&str> {
    report.plan.iter().map(|step| step.node.name.as_str()).collect()
}
