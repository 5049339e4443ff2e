//! Drains, scale-ups and rollouts on small clusters. End states are also compared with the real control plane in
//! `conformance/`; these cover what it cannot record: time, causes, and inputs with gaps.

mod budgets;
mod drains;
mod gaps;
mod pending;
mod properties;
mod remembered;
mod replacements;
mod rollouts;
mod scale;

use serde_json::{Value, json};
use whatif_model::{NodeId, Owner, WorkloadKey, WorkloadKind};
use whatif_scheduler::Scheduler;
use whatif_sim::World;
use whatif_sim::drain::DrainOptions;
use whatif_sim::questions::drain::{self, DrainReport};
use whatif_sim::report::{Health, Outcome, PodResult, Report};
use whatif_testkit::sketch::{Sketch, cpu, merge};

pub fn world(sketch: &Sketch) -> World {
    whatif_sim::simulate(&whatif_load::fixture(&sketch.text()), Scheduler::default())
}

/// Adds a PriorityClass for each value, for [`ranked`].
fn with_priorities(sketch: Sketch, values: &[u8]) -> Sketch {
    values.iter().fold(sketch, |sketch, value| {
        sketch.object("scheduling.k8s.io/v1", "PriorityClass", &format!("p{value}"), json!({"value": value}))
    })
}

fn ranked(cores: &str, priority: u8) -> Value {
    merge(cpu(cores), &json!({"priority": priority, "priorityClassName": format!("p{priority}")}))
}

pub fn node(world: &World, name: &str) -> NodeId {
    world.cluster().nodes.id(&name.into()).unwrap()
}

pub fn owner(kind: WorkloadKind, name: &str) -> Owner {
    WorkloadKey::new("shop", kind, name)
}

pub fn drain_with(sketch: &Sketch, nodes: &[&str], options: DrainOptions) -> DrainReport {
    let mut world = world(sketch);
    let nodes: Vec<_> = nodes.iter().map(|name| node(&world, name)).collect();
    drain::drain(&mut world, &nodes, options).unwrap()
}

/// Drains `n1`.
pub fn drain(sketch: &Sketch) -> Report {
    drain_with(sketch, &["n1"], DrainOptions::default()).report
}

#[track_caller]
pub fn result<'a>(report: &'a Report, pod: &str) -> &'a PodResult {
    report.pods.iter().find(|result| result.pod.key.name == pod).unwrap_or_else(|| panic!("no {pod} in {report:#?}"))
}

#[track_caller]
pub fn health<'a>(report: &'a Report, workload: &str) -> &'a Health {
    report.workloads.iter().find(|health| health.workload.name == workload).unwrap()
}

pub fn outcomes(report: &Report) -> Vec<Outcome> {
    report.pods.iter().map(|result| result.outcome).collect()
}

pub fn warns(report: &Report, code: &str) -> bool {
    report.warnings.iter().any(|warning| warning.code().name() == code)
}
