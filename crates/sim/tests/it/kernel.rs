//! The kernel, with a controller that it has never heard of.

use serde_json::json;
use whatif_model::{Node, NodeId, Seconds};
use whatif_scheduler::Scheduler;
use whatif_sim::drain::DrainOptions;
use whatif_sim::kernel::{Controller, Slot, WatchEvent};
use whatif_sim::report::Report;
use whatif_sim::trace::Change;
use whatif_sim::{World, controllers};
use whatif_testkit::sketch::Sketch;

use crate::changes::{health, node, world};

/// Uncordons every node a minute after a pod has been created.
#[derive(Clone, Debug, Default)]
struct Uncordoner {
    acted_at: Vec<Seconds>,
}

impl Controller for Uncordoner {
    type Timer = Vec<NodeId>;

    fn observe(&mut self, world: &mut World, event: &WatchEvent) {
        if matches!(event, WatchEvent::Pod(event) if event.change == Change::Created) {
            world.set_timer::<Self>(60, world.cluster().nodes.cordoned().iter().collect());
        }
    }

    fn on_timer(&mut self, world: &mut World, nodes: Vec<NodeId>) {
        self.acted_at.push(world.elapsed());
        nodes.into_iter().for_each(|node| world.edit_node(node, Node::uncordon));
    }
}

/// The only node is being drained, and the replacement of its pod has been created.
fn draining() -> World {
    let cluster = world(&Sketch::with_nodes(&[4]).deployment("web", &["n1"], json!({}))).cluster().clone();
    let slots = controllers::all().into_iter().chain([Slot::of::<Uncordoner>()]).collect();
    let mut world = World::new(cluster, Scheduler::default(), slots);
    world.start_drain(&[node(&world, "n1")], DrainOptions::default());
    world.wait(1).unwrap();
    world
}

fn ready_at_the_end(world: &mut World) -> u32 {
    world.settle().unwrap();
    health(&Report::of(world), "web").ready
}

#[test]
fn a_controller_joins_by_one_line_and_can_be_disabled() {
    let (mut with, mut without) = (draining(), draining());
    without.disable::<Uncordoner>();
    assert_eq!([&mut with, &mut without].map(ready_at_the_end), [1, 0]);
}

#[test]
fn a_fork_has_its_own_copy_of_each_controllers_state_and_timers() {
    let acted_at = |world: &World| world.controller::<Uncordoner>().unwrap().acted_at.clone();
    let mut original = draining();
    let mut fork = original.clone();
    fork.settle().unwrap();
    assert_eq!((acted_at(&original), acted_at(&fork)), (vec![], vec![60]));
    original.settle().unwrap();
    assert_eq!(acted_at(&original), [60]);
}

/// Notes what it sees. One that `REACTS` makes a change of its own for each new pod.
#[derive(Clone, Debug, Default)]
struct Listener<const REACTS: bool>(Vec<Option<Change>>);

impl<const REACTS: bool> Controller for Listener<REACTS> {
    type Timer = ();

    fn observe(&mut self, world: &mut World, event: &WatchEvent) {
        self.0.push(if let WatchEvent::Pod(event) = event { Some(event.change) } else { None });
        if REACTS && self.0.last() == Some(&Some(Change::Created)) {
            world.edit_node(node(world, "n1"), Node::cordon);
        }
    }
}

#[test]
fn every_controller_sees_every_event_in_one_order_though_an_earlier_one_reacts() {
    let cluster = world(&Sketch::with_nodes(&[4, 4]).deployment("web", &["n1"], json!({}))).cluster().clone();
    let slots = [vec![Slot::of::<Listener<true>>()], controllers::all(), vec![Slot::of::<Listener<false>>()]].concat();
    let mut world = World::new(cluster, Scheduler::default(), slots);
    world.start_drain(&[node(&world, "n1")], DrainOptions::default());
    world.settle().unwrap();
    let mut expected = Vec::from_iter(world.trace().iter().map(|event| Some(event.change)));
    // The drain's cordon, and the listener's.
    expected.insert(0, None);
    expected.insert(expected.iter().position(|it| *it == Some(Change::Created)).unwrap() + 1, None);
    assert_eq!(world.controller::<Listener<true>>().unwrap().0, expected);
    assert_eq!(world.controller::<Listener<false>>().unwrap().0, expected);
}
