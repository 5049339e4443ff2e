//! Clusters of a size at which lists are shared, DaemonSets are read by node, and steps run side by side.

use whatif_sim::controllers::node_lifecycle::Failure;
use whatif_sim::questions::outage::outage;
use whatif_sim::questions::upgrade::{Pace, Stage, upgrade};

use super::*;

const NODES: usize = 300;

/// Each node has a DaemonSet's pod and a replica of 1 CPU, and room for two more of those.
fn fleet() -> Sketch {
    let names = Vec::from_iter((1..=NODES).map(|number| format!("n{number}")));
    let all = Vec::from_iter(names.iter().map(String::as_str));
    Sketch::with_nodes(&[4; NODES]).daemon_set("agent", &all, json!({})).deployment("web", &all, cpu("1"))
}

#[test]
fn a_daemon_set_wants_no_pod_on_a_dead_node_whether_few_or_many_die() {
    let start = world(&fleet());
    for lost in [1, 2, 50] {
        let failure = Failure { nodes: all_nodes(&start)[..lost].to_vec(), ..Failure::default() };
        let report = outage(&mut start.clone(), &failure).unwrap().report;
        let counts =
            ["agent", "web"].map(|name| health(&report, name)).map(|it| (it.desired as usize, it.ready as usize));
        assert_eq!(counts, [(NODES - lost, NODES - lost), (NODES, NODES)], "{lost} lost");
    }
}

#[test]
fn each_new_node_gets_one_pod_of_a_daemon_set() {
    let mut world = world(&fleet());
    let stage = Stage::new(&all_nodes(&world)[..40], &Pace { max_surge: 2, ..Pace::default() });
    assert!(upgrade(&mut world, &[stage], None).unwrap().report.is_ok());
    let cluster = world.cluster();
    let daemons = |node| {
        cluster.pods.resolve(cluster.pods.on_node(node)).filter(|(_, it)| it.is_daemon() && it.is_healthy()).count()
    };
    assert_eq!(Vec::from_iter(cluster.nodes.ids().map(daemons)), [1; NODES]);
}

#[test]
fn a_walk_that_starts_before_every_node_is_tried_frees_all_that_it_can() {
    let report = consolidated(&fleet().pod("debug", "debug", "n200", json!({})), None);
    assert_eq!(Vec::from_iter(report.blocked.iter().map(|(node, _)| node.name.as_str())), ["n200"]);
    assert_eq!((report.plan.len(), report.alone_only.len()), (2 * NODES / 3, NODES / 3 - 1));
}
