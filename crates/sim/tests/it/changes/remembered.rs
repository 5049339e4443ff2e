//! What a world and its forks remember must never outlast the objects that it was true of.

use serde_json::json;
use whatif_model::resource::CPU;
use whatif_model::{Counting, Kind, Workload};
use whatif_testkit::sketch::cpu;

use super::*;

fn web() -> Sketch {
    Sketch::with_nodes(&[4, 4, 4]).deployment(
        "web",
        &["n1", "n2"],
        json!({"containers": [{"name": "main", "image": "app:1"}]}),
    )
}

/// The CPU of each pod that the drain of this node makes.
fn requests_after_draining(world: &mut World, name: &str) -> Vec<i64> {
    let (first, node) = (world.cluster().pods.next_id(), node(world, name));
    drain::drain(world, &[node], DrainOptions::default()).unwrap();
    world.cluster().pods.since(first).map(|pod| pod.amount(CPU, Counting::INCOMING)).collect()
}

#[test]
fn a_replica_is_admitted_by_the_objects_of_its_own_fork() {
    let limits = json!({"spec": {"limits": [{"type": "Container", "defaultRequest": {"cpu": "250m"}}]}});
    let with_range = world(&web().object("v1", "LimitRange", "usual", limits));
    let range = with_range.cluster().objects().into_iter().find(|it| it.identity().0 == Kind::LimitRange).unwrap();
    let start = world(&web());
    let (mut first, mut changed, mut rebased) = (start.clone(), start.clone(), start.clone());
    changed.put(range.clone());
    rebased.put(range);
    rebased.rebase();
    let requests =
        [&mut first, &mut changed, &mut rebased, &mut start.clone()].map(|it| requests_after_draining(it, "n1"));
    assert_eq!(requests, [[0], [250], [250], [0]]);
}

#[test]
fn a_replica_set_that_was_steady_follows_a_later_rollout() {
    let mut world = world(&web());
    assert_eq!(requests_after_draining(&mut world, "n1"), [0]);
    let key = owner(WorkloadKind::Deployment, "web");
    let next = self::world(&Sketch::with_nodes(&[4]).deployment("web", &["n1", "n1"], cpu("300m")));
    let next = Workload { revision: Some("v2".into()), ..Workload::clone(next.cluster().workloads.get(&key).unwrap()) };
    world.update_workload(next);
    world.settle().unwrap();
    let pods = world.cluster().pods.iter().map(|(_, pod)| (pod.is_healthy(), pod.amount(CPU, Counting::INCOMING)));
    assert_eq!(Vec::from_iter(pods), [(true, 300); 2]);
}
