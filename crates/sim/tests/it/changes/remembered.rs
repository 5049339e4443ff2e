//! What a world and its forks remember must never outlast the objects that it was true of.

use serde_json::json;
use whatif_model::resource::CPU;
use whatif_model::{Counting, Kind, Quantity, Workload};
use whatif_sim::hypothetical::NodeTemplate;
use whatif_sim::trace::Departure;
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

#[test]
fn a_replica_whose_admission_read_the_pods_is_admitted_again() {
    let annotations = json!({"scheduler.alpha.kubernetes.io/node-selector": "kubernetes.io/hostname=n3"});
    let sketch = web().object("v1", "Namespace", "shop", json!({"metadata": {"annotations": annotations}})).pod(
        "zz-newest",
        "other",
        "n3",
        json!({"nodeSelector": {"kubernetes.io/hostname": "n3"}}),
    );
    let start = world(&sketch);
    let mut without_evidence = start.clone();
    without_evidence.remove_pod(start.cluster().residents(node(&start, "n3"))[0]);
    let is_selected = [start.clone(), without_evidence].map(|mut world| {
        let first = world.cluster().pods.next_id();
        requests_after_draining(&mut world, "n1");
        !world.cluster().pods[first].spec.placement.node_selector.is_empty()
    });
    assert_eq!(is_selected, [true, false]);
}

#[test]
fn replicas_that_failed_together_each_get_room_as_it_comes() {
    let mut world = world(&Sketch::with_nodes(&[2]).deployment("web", &["n1", "n1"], cpu("1")));
    let template = NodeTemplate::copy_of(world.cluster(), node(&world, "n1"));
    world.scale(&owner(WorkloadKind::Deployment, "web"), 9);
    let settled = |world: &mut World| {
        world.settle().unwrap();
        Vec::from_iter(world.cluster().pods.unplaced().map(|(id, pod)| (pod.key.clone(), id)))
    };
    // The first by name is the one that was tried for all.
    let (_, first) = settled(&mut world).into_iter().min().unwrap();
    world.delete_pod(first, Departure::Retired, None);
    let mut waiting = vec![settled(&mut world).len()];
    for _ in 0..4 {
        template.add_to(&mut world);
        waiting.push(settled(&mut world).len());
    }
    assert_eq!(waiting, [7, 5, 3, 1, 0]);
}

#[test]
fn a_pod_that_failed_with_another_still_waits_its_own_turn() {
    let sketch = Sketch::with_nodes(&[1]).pod("a", "web", "", cpu("2")).pod("b", "db", "", cpu("2")).pod(
        "c",
        "web",
        "",
        cpu("2"),
    );
    let mut world = world(&sketch);
    world.settle().unwrap();
    world.edit_node(node(&world, "n1"), |node| node.allocatable.set(CPU, Quantity::from_units(4)));
    world.settle().unwrap();
    assert_eq!(Vec::from_iter(world.cluster().pods.unplaced().map(|(_, pod)| pod.key.name.as_str())), ["c"]);
}
