//! The external provisioner's request, and where a driver without an inventory puts the volume.

use super::*;

fn request(landing: &ClaimPlacement) -> [String; 2] {
    let request = landing.accessibility.as_ref().unwrap();
    [&request.requisite, &request.preferred].map(|topologies| {
        let values = topologies.iter().map(|labels| labels.iter().map(|(_, value)| value.as_str()).collect::<String>());
        values.collect::<Vec<_>>().join(" ")
    })
}

fn asking(zones: &[&str]) -> Sketch {
    zoned(zones).claim("new", claim_spec("disk", "1Gi"))
}

#[test]
fn the_request_lists_every_topology_from_the_selected_nodes_on() {
    let sketch = asking(&["c", "b", "a", "b"]).edit("Node", "n3", json!({"spec": {"unschedulable": true}}));
    let landing = land(&sketch, Some("n2"));
    assert_eq!((request(&landing), place(&landing)), (["a b c", "b c a"].map(String::from), "in b".into()));
    assert_eq!(names(&sketch.cluster(), &landing.located().unwrap().nodes), ["n2", "n4"]);
    let strict = ProvisionerFlags { strict_topology: true, ..ProvisionerFlags::default() };
    assert_eq!(request(&follow_with(&sketch, "new", Some("n2"), strict).placements[0]), ["b", "b"]);
}

#[test]
fn allowed_topologies_are_multiplied_out() {
    let term = [json!({"key": keys::ZONE, "values": ["b", "a"]}), json!({"key": "rack", "values": ["1", "2"]})];
    let drivers = json!([{"name": DRIVER, "topologyKeys": [keys::ZONE, "rack"]}]);
    let sketch = asking(&["a", "c"])
        .edit("StorageClass", "disk", json!({"allowedTopologies": [{"matchLabelExpressions": term}]}))
        .edit("CSINode", "", json!({"spec": {"drivers": drivers}}))
        .edit("Node", "", json!({"metadata": {"labels": {"rack": "2"}}}));
    let landing = land(&sketch, Some("n1"));
    assert_eq!(request(&landing), ["1a 1b 2a 2b", "2a 2b 1a 1b"]);
    assert_eq!(place(&landing), "in rack 2 and in a");
    assert!(failure(&land(&sketch, Some("n2"))).cause.contains("only provisions in b or a and in rack 1 or 2"));
}

#[test]
fn an_immediate_class_sends_replicas_round_the_zones_whatever_their_pods_need() {
    let place_of = |name: &str| {
        let sketch =
            zoned(&["a", "b", "c"]).class("now", DRIVER, "Immediate", json!({})).claim(name, claim_spec("now", "1Gi"));
        place(&follow_with(&sketch, name, Some("n1"), ProvisionerFlags::default()).placements[0])
    };
    // FNV-1 of "foobar" is 0x31f0b262, which is 1 modulo 3.
    let claims = ["data-foobar-0", "data-foobar-1", "data-foobar-2", "logs-foobar-2"];
    assert_eq!(claims.map(place_of), ["in b", "in c", "in a", "in a"]);
}

#[test]
fn a_node_without_the_driver_gets_no_volume() {
    let sketch = asking(&["a", "a"]).edit("CSINode", "n2", json!({"spec": {"drivers": []}}));
    assert_eq!(failure(&land(&sketch, Some("n2"))).message.as_deref(), Some("no topology key found for node n2"));
}

#[test]
fn earlier_volumes_show_how_a_class_pins_its_next_one() {
    let made_by = json!({"metadata": {"annotations": {"pv.kubernetes.io/provisioned-by": DRIVER}}});
    let after = |spec: Value| asking(&["a", "b", "c"]).bound("old", spec).edit("PersistentVolume", "", made_by.clone());
    let two_zones = json!([{"matchExpressions": [{"key": keys::ZONE, "operator": "In", "values": ["a", "b"]}]}]);
    let regional = json!({"nodeAffinity": {"required": {"nodeSelectorTerms": two_zones}}});
    assert_eq!(place(&land(&after(regional), Some("n2"))), "in b or in c");
    assert_eq!(place(&land(&after(json!({})), Some("n2"))), "reachable from every node");
}

#[test]
fn provisioners_that_are_not_csi_drivers_are_known_or_flagged() {
    let result = |provisioner| {
        let sketch = Sketch::with_nodes(&[1, 1]).class("disk", provisioner, WAITS, json!({}));
        let result =
            follow_with(&sketch.claim("new", claim_spec("disk", "1Gi")), "new", Some("n2"), Default::default());
        (place(&result.placements[0]), result.warnings.first().map(|warning| warning.code().name()))
    };
    assert_eq!(result("rancher.io/local-path"), ("on n2".into(), None));
    assert_eq!(result("example.com/nfs"), ("reachable from every node".into(), Some("provisioner-not-modelled")));
    assert_eq!(result("kubernetes.io/aws-ebs").1, Some("driver-not-on-node"));
}

#[test]
fn an_existing_volume_comes_before_a_new_one() {
    let sketch = asking(&["a", "b"])
        .volume("big", json!({"capacity": {"storage": "1Ti"}}))
        .volume("near", pinned(keys::ZONE, "a"));
    let taken = ["n1", "n2"].map(|node| land(&sketch, Some(node)).located().unwrap().volume.name.to_string());
    assert_eq!(taken, ["near", "big"]);
}
