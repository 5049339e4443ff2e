//! Devices: what the recordings cannot show, as they hold one attempt at a time and only default features.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};
use whatif_model::{Cluster, DeviceSource, DeviceUse, Key, Kind, Node, Pod, PodSpec, ResourceClaim, Version};
use whatif_scheduler::{Config, Scheduler, recorded_allowance};
use whatif_sim::devices;

fn object(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": "resource.k8s.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec})
}

fn slice(node: &str, devices: Value) -> Value {
    let pool = json!({"name": node, "generation": 1, "resourceSliceCount": 1});
    object(
        "ResourceSlice",
        node,
        json!({"driver": "gpu.example.com", "nodeName": node, "pool": pool, "devices": devices}),
    )
}

fn gpus(count: usize) -> Value {
    let attributes = json!({"model": {"string": "a100"}, "driver": {"version": "1.10.0-rc.1+b7"}});
    let gpu =
        |i| json!({"name": format!("gpu-{i}"), "attributes": attributes, "capacity": {"memory": {"value": "40Gi"}}});
    (0..count).map(gpu).collect()
}

/// Nodes a and b, with a template and a claim named `gpu` that both have these requests.
fn cluster(slices: &[Value], requests: Value) -> Cluster {
    let node = |name| json!({"kind": "Node", "metadata": {"name": name}, "status": {"allocatable": {"pods": 10}}});
    let needs = json!({"devices": {"requests": requests}});
    let mut objects = vec![node("a"), node("b"), object("DeviceClass", "gpu", json!({}))];
    objects.extend([
        object("ResourceClaimTemplate", "gpu", json!({"spec": needs})),
        object("ResourceClaim", "gpu", needs),
    ]);
    objects.extend_from_slice(slices);
    whatif_load::fixture(&Value::from(objects).to_string())
}

fn exactly(mut fields: Value) -> Value {
    fields["deviceClassName"] = "gpu".into();
    json!([{"name": "r", "exactly": fields}])
}

fn user(name: &str, source: DeviceSource) -> Pod {
    let spec = PodSpec { devices: vec![DeviceUse { name: "d".into(), source }], ..PodSpec::default() };
    Pod { key: Key::new("default", name), spec: spec.into(), ..Pod::default() }
}

fn own(name: &str) -> Pod {
    user(name, DeviceSource::Template("gpu".into()))
}

fn sharing(name: &str) -> Pod {
    user(name, DeviceSource::Claim("gpu".into()))
}

fn feasible(cluster: &Cluster, pod: &Pod) -> String {
    cluster
        .nodes
        .sorted(&Scheduler::default().attempt(cluster, pod).feasible())
        .map(|id| cluster.nodes.name(id))
        .join(",")
}

fn place(cluster: &mut Cluster, pod: &Pod, node: &str) {
    let node = cluster.nodes.id(&node.into()).unwrap();
    devices::bind(cluster, &Scheduler::default(), pod, node);
}

fn message(cluster: &Cluster, pod: &Pod) -> String {
    let scheduler = Scheduler::default();
    let attempt = scheduler.attempt(cluster, pod);
    attempt.message(&attempt.preempt(&recorded_allowance))
}

fn detail_on_a(cluster: &Cluster, pod: &Pod) -> String {
    let (scheduler, node) = (Scheduler::default(), cluster.nodes.id(&"a".into()).unwrap());
    let attempt = scheduler.attempt(cluster, pod);
    attempt.detail(&attempt.obstacles(node)[0].reason, node)
}

fn selecting(expression: &str) -> Cluster {
    cluster(&[slice("a", gpus(1))], exactly(json!({"selectors": [{"cel": {"expression": expression}}]})))
}

#[test]
fn replicas_use_up_devices_and_give_them_back() {
    let mut cluster = cluster(&[slice("a", gpus(3)), slice("b", gpus(2))], exactly(json!({"count": 2})));
    let start = cluster.clone();
    place(&mut cluster, &own("one"), "a");
    assert_eq!(feasible(&cluster, &own("two")), "b");
    assert_eq!(detail_on_a(&cluster, &own("two")), "request r needs 2 devices of class gpu, 1 free of 3 matching");
    place(&mut cluster, &own("two"), "b");
    assert_eq!(feasible(&cluster, &own("three")), "");
    assert_eq!(feasible(&start, &own("three")), "a,b", "a fork leaves its original alone");

    let copy = cluster.put_node(Node { name: "c".into(), ..Node::clone(cluster.nodes.named(&"b".into()).unwrap()) });
    devices::copy_devices(&mut cluster, &"b".into(), &"c".into());
    assert_eq!(feasible(&cluster, &own("three")), "c");
    cluster.remove_node(copy);

    devices::release(&mut cluster, &own("one"));
    assert_eq!(feasible(&cluster, &own("three")), "a");
}

#[test]
fn a_shared_claim_pins_its_users_until_the_last_one_goes() {
    let mut cluster = cluster(&[slice("a", gpus(1)), slice("b", gpus(1))], exactly(json!({})));
    place(&mut cluster, &sharing("one"), "b");
    place(&mut cluster, &sharing("two"), "b");
    devices::release(&mut cluster, &sharing("one"));
    assert_eq!(feasible(&cluster, &sharing("three")), "b");
    assert_eq!(detail_on_a(&cluster, &sharing("three")), "claim default/gpu is allocated on node b");
    devices::release(&mut cluster, &sharing("two"));
    assert_eq!(feasible(&cluster, &sharing("three")), "a,b");
}

#[test]
fn an_idle_allocation_that_is_in_the_way_is_given_up() {
    let mut cluster = cluster(&[slice("a", gpus(1)), slice("b", gpus(1))], exactly(json!({})));
    place(&mut cluster, &sharing("one"), "b");
    cluster.edit_node(cluster.nodes.id(&"b".into()).unwrap(), Node::cordon);
    let idle = |pod| Scheduler::default().attempt(&cluster, &sharing(pod)).idle_claim().cloned();
    assert_eq!(idle("two"), None, "another pod has reserved it");
    let claim = idle("one").unwrap();
    devices::deallocate(&mut cluster, &claim);
    assert_eq!(feasible(&cluster, &sharing("one")), "a");
}

#[test]
fn selectors_have_kubernetes_functions() {
    let prefix =
        "cel.bind(a, device.attributes['gpu.example.com'], cel.bind(m, device.capacity['gpu.example.com'].memory, ";
    for truth in [
        "m.add(quantity('1Gi')).sub(1073741824) == quantity('40960Mi')",
        "m.isInteger() && m.sign() == 1 && m.asApproximateFloat() > 4e10",
        "isQuantity('1.5Gi') && !isQuantity('many') && !quantity('500m').isInteger()",
        "a.driver.isLessThan(semver('1.10.0')) && a.driver == semver('1.10.0-rc.1') && a.driver.patch() == 0",
        "isSemver('1.2.3') && !isSemver('1.2')",
        "a.model.lowerAscii().split('1')[0] == 'a' && ['a100', 'h100'].exists(x, x == a.model)",
        "size(device.attributes['other.example.com']) == 0 && !('other.example.com' in device.attributes)",
    ] {
        assert_eq!(feasible(&selecting(&format!("{prefix}{truth}))")), &own("p")), "a", "{truth}");
        let lie = selecting(&format!("{prefix}!({truth})))"));
        assert_eq!(detail_on_a(&lie, &own("p")), "request r needs 1 device of class gpu, none matches", "{truth}");
    }
}

#[test]
fn an_expression_that_cannot_be_evaluated_never_passes() {
    for expression in ["!url('https://a').getHost().startsWith('b')", "device.driver ==", "1 + 1", ""] {
        let (cluster, pod) = (selecting(expression), own("p"));
        assert_eq!(feasible(&cluster, &pod), "", "{expression}");
        assert!(detail_on_a(&cluster, &pod).starts_with("not checked: "), "{expression}");
        assert_eq!(Scheduler::default().attempt(&cluster, &pod).warnings()[0].code().name(), "devices-not-checked");
    }
}

#[test]
fn a_missing_attribute_on_one_node_ends_the_attempt_for_all() {
    let selector =
        json!({"selectors": [{"cel": {"expression": "device.attributes['gpu.example.com'].model == 'a100'"}}]});
    let mut cluster = cluster(&[slice("a", gpus(1)), slice("b", json!([{"name": "bare"}]))], exactly(selector));
    assert_eq!(feasible(&cluster, &sharing("p")), "");
    assert_eq!(
        message(&cluster, &sharing("p")),
        "running \"DynamicResources\" filter plugin: claim default/gpu: selector #0: CEL runtime error: no such key: model"
    );
    cluster.edit_node(cluster.nodes.id(&"b".into()).unwrap(), Node::cordon);
    assert_eq!(feasible(&cluster, &sharing("p")), "a", "an earlier filter keeps the scheduler from that node");
}

#[test]
fn a_fault_that_another_order_of_slices_avoids_does_not_count() {
    let selector = json!([{"cel": {"expression": "device.attributes['gpu.example.com'].model == 'a100'"}}]);
    let mut good = slice("later", gpus(1));
    good["spec"]["nodeName"] = "a".into();
    let cluster = cluster(&[slice("a", json!([{"name": "bare"}])), good], exactly(json!({"selectors": selector})));
    assert_eq!(feasible(&cluster, &own("p")), "a");
    assert!(Scheduler::new(Config::default(), Version::new(36, 0)).attempt(&cluster, &own("p")).feasible().is_empty());
}

#[test]
fn a_missing_claim_holds_the_pod_unless_claims_were_not_seen() {
    let (mut cluster, pod) = (cluster(&[], exactly(json!({}))), user("p", DeviceSource::Claim("lost".into())));
    assert_eq!(message(&cluster, &pod), "could not find ResourceClaim \"default/lost\"");
    Arc::make_mut(&mut cluster.provenance).known.remove(&Kind::ResourceClaim);
    assert_eq!(feasible(&cluster, &pod), "a,b");
    assert_eq!(
        Scheduler::default().attempt(&cluster, &pod).warnings(),
        Vec::from_iter(cluster.provenance.gap(Kind::ResourceClaim))
    );
}

#[test]
fn a_tainted_device_needs_a_toleration() {
    let slices = [slice("a", json!([{"name": "sick", "taints": [{"key": "ecc", "effect": "NoSchedule"}]}]))];
    assert_eq!(feasible(&cluster(&slices, exactly(json!({}))), &own("p")), "");
    let tolerant = exactly(json!({"tolerations": [{"key": "ecc", "operator": "Exists"}]}));
    assert_eq!(feasible(&cluster(&slices, tolerant), &own("p")), "a");
}

#[test]
fn partitions_of_one_card_share_its_counters() {
    let part = |name, memory| json!({"name": name, "consumesCounters": [{"counterSet": "card", "counters": {"memory": {"value": memory}}}]});
    let mut card = slice("a", json!([part("whole", "40Gi"), part("left", "20Gi"), part("right", "20Gi")]));
    card["spec"]["sharedCounters"] = json!([{"name": "card", "counters": {"memory": {"value": "40Gi"}}}]);
    let asking = |count: u32| cluster(std::slice::from_ref(&card), exactly(json!({"count": count})));
    assert_eq!([2, 3].map(|count| feasible(&asking(count), &own("p"))), ["a", ""]);
    let mut tainted = card.clone();
    tainted["spec"]["devices"][0]["taints"] = json!([{"key": "ecc", "effect": "NoSchedule"}]);
    let (tainted, pod) = (cluster(&[tainted], exactly(json!({}))), own("p"));
    let fits = |minor| {
        !Scheduler::new(Config::default(), Version::new(minor, 0)).attempt(&tainted, &pod).feasible().is_empty()
    };
    assert_eq!([36, 37].map(fits), [false, true], "until 1.37 upstream keeps its counters");
    let mut cluster = asking(1);
    place(&mut cluster, &own("takes-the-whole"), "a");
    assert_eq!(feasible(&cluster, &own("p")), "");
}

#[test]
fn a_hopeless_search_is_cut_short_and_says_so() {
    let request = |name| json!({"name": name, "exactly": {"deviceClassName": "gpu", "count": 16}});
    let cluster = cluster(&[slice("a", gpus(31))], json!([request("x"), request("y")]));
    assert_eq!(detail_on_a(&cluster, &own("p")), "not checked: the search for devices gave up after 100000 steps");
}

#[test]
fn from_1_35_a_node_with_an_earlier_option_scores_higher() {
    let option = |name, count| json!({"name": name, "deviceClassName": "gpu", "count": count});
    let requests = json!([{"name": "r", "firstAvailable": [option("two", 2), option("one", 1)]}]);
    let (cluster, pod) = (cluster(&[slice("a", gpus(1)), slice("b", gpus(2))], requests), own("p"));
    let lead = |minor| {
        let scheduler = Scheduler::new(Config::default(), Version::new(minor, 0));
        let attempt = scheduler.attempt(&cluster, &pod);
        let scores = attempt.scores(&attempt.feasible());
        let [a, b] = ["a", "b"].map(|name| scores.total(cluster.nodes.id(&name.into()).unwrap()).unwrap());
        b - a
    };
    assert_eq!([lead(34), lead(35)], [0, 2 * (100 - 100 * 7 / 8)]);
}

#[test]
fn beta_objects_read_as_the_stable_ones() {
    let stable = cluster(&[slice("a", gpus(1))], exactly(json!({"count": 1})));
    let beta = cluster(
        &[slice("a", json!([{"name": "gpu-0", "basic": gpus(1)[0]}]))],
        json!([{"name": "r", "deviceClassName": "gpu"}]),
    );
    assert_eq!(beta.objects(), stable.objects());
}

#[test]
fn applying_a_claim_again_frees_nothing() {
    let mut cluster = cluster(&[slice("a", gpus(1))], exactly(json!({})));
    let as_written = ResourceClaim::clone(cluster.devices.claims.iter().next().unwrap());
    place(&mut cluster, &sharing("one"), "a");
    let mut world = whatif_sim::simulate(&cluster, Scheduler::default());
    world.put(as_written);
    assert_eq!(feasible(world.cluster(), &own("two")), "");
}
