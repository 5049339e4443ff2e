//! A shape gives a node that Kubernetes would take, and the order of its settings does not matter.

use std::sync::LazyLock;

use whatif_api::syntax::{MAX_NODES, NewNodes};
use whatif_model::{Cluster, Node, Quantity, resource};

use super::shared::{accepted, assert_valid_label};

static CLUSTER: LazyLock<Cluster> = LazyLock::new(|| {
    whatif_load::fixture(
        "kind: Node\nmetadata: {name: n1, labels: {node.kubernetes.io/instance-type: m5, topology.kubernetes.io/zone: a}}\n\
         status: {allocatable: {cpu: 2, memory: 8Gi, pods: 29}}",
    )
});

pub fn check(text: &str) {
    let Some((count, node)) = read(text) else { return };
    assert!((1..=MAX_NODES).contains(&count));
    node.labels.iter().for_each(|(key, value)| assert_valid_label(key, value));
    node.taints.iter().for_each(|taint| assert_valid_label(&taint.key, &taint.value));
    for (name, amount) in node.allocatable.iter() {
        let is_whole = amount == Quantity::from_units(amount.units());
        assert!(amount >= Quantity::ZERO && (is_whole || !(name == resource::PODS || resource::is_extended(name))));
    }
    let mut items: Vec<&str> = text.split(',').collect();
    let first_setting = usize::from(!items[0].contains('='));
    items[first_setting..].reverse();
    let (other_count, other) = read(&items.join(",")).expect("the same settings in another order");
    assert_eq!((count, &node.labels, &node.allocatable), (other_count, &other.labels, &other.allocatable));
    assert!(node.taints.iter().all(|taint| other.taints.contains(taint)), "{:?} {:?}", node.taints, other.taints);
}

fn read(text: &str) -> Option<(u32, Node)> {
    let nodes = accepted(NewNodes::parse(text))?;
    Some((nodes.count(), nodes.template(&CLUSTER).ok()?.node().clone()))
}
