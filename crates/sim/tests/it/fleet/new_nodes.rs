use whatif_model::Effect;
use whatif_sim::hypothetical::NodeTemplate;

use super::*;

fn models() -> Sketch {
    let place = |zone: &str, id: &str, host: &str| {
        labels(json!({keys::INSTANCE_TYPE: "m5.large", "topology.ebs.csi.aws.com/zone": zone,
            "topology.k8s.aws/zone-id": id, "openebs.io/nodename": host}))
    };
    let taints = ["dedicated", "node.kubernetes.io/disk-pressure", "ToBeDeletedByClusterAutoscaler"]
        .map(|key| json!({"key": key, "effect": "NoSchedule"}));
    let drivers = json!({"spec": {"drivers": [{"name": "ebs", "nodeID": "1", "allocatable": {"count": 25}}]}});
    zoned("ab")
        .edit("Node", "n1", merge(place("a", "az1", "n1"), &json!({"spec": {"unschedulable": true, "taints": taints}})))
        .edit("Node", "n2", place("b", "az2", "n2"))
        .object("storage.k8s.io/v1", "CSINode", "n1", drivers)
        .daemon_set("agent", &["n1", "n2"], json!({"tolerations": [{"operator": "Exists"}]}))
        .daemon_set("picky", &["n2"], json!({}))
}

#[test]
fn a_copy_is_fresh_and_gets_its_drivers_and_daemons() {
    let mut world = world(&models());
    let template = NodeTemplate::of_type(world.cluster(), "m5.large").unwrap();
    let ids: Vec<_> = (0..11).map(|_| template.add_to(&mut world)).collect();
    world.settle().unwrap();
    let (cluster, last) = (world.cluster(), &world.cluster().nodes[ids[10]]);
    assert_eq!((last.name.as_str(), last.unschedulable), ("hypothetical-m5.large-11", false));
    assert_eq!([keys::HOSTNAME, "openebs.io/nodename"].map(|key| last.labels.value(key)), [Some(&last.name); 2]);
    assert_eq!(last.taints, [whatif_model::Taint::new("dedicated", "", Effect::NoSchedule)]);
    assert_eq!(cluster.storage.installation(&"ebs".into()).unwrap().limit(ids[10]), Some(25));
    let daemons = cluster.pods.resolve(cluster.pods.on_node(ids[10])).map(|(_, pod)| pod.labels.value("app").unwrap());
    assert_eq!(daemons.map(|app| app.as_str()).collect::<Vec<_>>(), ["agent"]);
}

#[test]
fn every_zone_like_label_follows_the_zone() {
    let world = world(&models());
    let in_zone = |zone: &str| {
        let template =
            NodeTemplate::of_type(world.cluster(), "m5.large").unwrap().in_zone(world.cluster(), &zone.into());
        [keys::ZONE, "topology.ebs.csi.aws.com/zone", "topology.k8s.aws/zone-id"]
            .map(|key| template.node().labels.value(key).map_or("none".to_owned(), ToString::to_string))
    };
    assert_eq!([in_zone("b"), in_zone("c")], [["b", "b", "az2"], ["c", "c", "none"]]);
}
