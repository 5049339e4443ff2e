//! An online shop on EKS, with something to find for each question.

use serde_json::json;
use whatif_model::WorkloadKind::{DaemonSet, Deployment, Job, Pod, StatefulSet};
use whatif_model::keys;

use super::app::{App, CLUSTER_CRITICAL, NODE_CRITICAL, Priority};
use super::disks::{Disk, GP3};
use super::growth;
use super::node_group::{EKS, NodeGroup};
use super::objects::object;
use super::scene::Scene;

pub(super) const GENERAL: NodeGroup = NodeGroup::new("general", "m5.2xlarge", 7910, 30_560);
const SYSTEM: NodeGroup = NodeGroup::new("system", "m5.xlarge", 3920, 14_680).tainted("CriticalAddonsOnly", "true");
const ANALYTICS: NodeGroup = NodeGroup::new("analytics", "r5.2xlarge", 7910, 62_580).tainted("dedicated", "analytics");
const GPU: NodeGroup = NodeGroup::new("gpu", "g4dn.xlarge", 3920, 15_010).pods(29).gpus(1);
const SPOT: NodeGroup = NodeGroup::new("spot", "c5.xlarge", 3920, 6_620)
    .tainted("spot", "true")
    .labelled(&[("eks.amazonaws.com/capacityType", "SPOT")]);

pub(super) const BUSINESS_CRITICAL: Priority = Priority { class: "business-critical", value: 100_000 };

/// The third number of a name is its zone.
const NODES: [(NodeGroup, &[&str]); 5] = [
    (GENERAL, &["1-17", "1-42", "2-23", "2-61", "2-94", "3-35", "3-74"]),
    (SYSTEM, &["1-11", "2-12"]),
    (ANALYTICS, &["3-50"]),
    (SPOT, &["1-201", "2-202", "3-203"]),
    (GPU, &["1-150", "2-151"]),
];
const CORDONED: &str = "ip-10-0-1-88";

/// `nodes` is the size to grow to.
pub(super) fn scene(nodes: Option<usize>) -> Scene {
    let mut scene = Scene::new(EKS);
    for (group, addresses) in NODES {
        for address in addresses {
            scene.add_node(group, &format!("ip-10-0-{address}"), usize::from(address.as_bytes()[0] - b'1'));
        }
    }
    scene.add_cordoned_node(GENERAL, CORDONED, 0);
    growth::add_nodes(&mut scene, nodes.unwrap_or(0));
    scene.run_all(daemons().into_iter().chain(hard_to_move()).chain(storefront()).chain(platform()).chain(batch()));
    scene.run_all(pending(&scene));
    if nodes.is_some() {
        growth::add_apps(&mut scene);
    }
    scene.add_ebs(|_| json!([]));
    scene.add_quota("data", 32);
    let defaults = json!({"type": "Container", "defaultRequest": {"cpu": "100m", "memory": "128Mi"}});
    scene.others.push(object("v1", "LimitRange", "data", "defaults", json!({"spec": {"limits": [defaults]}})));
    scene.others.push(ingress());
    scene
}

fn ingress() -> serde_json::Value {
    let body = json!({
        "metadata": {"annotations": {"alb.ingress.kubernetes.io/target-type": "ip"}},
        "spec": {"ingressClassName": "alb", "defaultBackend": {"service": {"name": "web", "port": {"number": 80}}}},
    });
    object("networking.k8s.io/v1", "Ingress", "shop", "storefront", body)
}

fn daemons() -> Vec<App> {
    let everywhere = |key, millicores, mebibytes| {
        App::new(DaemonSet, key, millicores, mebibytes)
            .priority(NODE_CRITICAL)
            .spec(json!({"tolerations": [{"operator": "Exists"}]}))
    };
    vec![
        everywhere("kube-system/aws-node", 50, 128).spec(json!({"hostNetwork": true})),
        everywhere("kube-system/kube-proxy", 100, 128).spec(json!({"hostNetwork": true})),
        everywhere("monitoring/fluent-bit", 100, 192),
        everywhere("monitoring/node-exporter", 50, 64)
            .container(json!({"ports": [{"name": "metrics", "containerPort": 9100, "hostPort": 9100}]})),
        App::new(DaemonSet, "kube-system/nvidia-device-plugin", 50, 64).priority(NODE_CRITICAL).within(GPU),
    ]
}

fn hard_to_move() -> Vec<App> {
    let indexer_node = "ip-10-0-2-61";
    vec![
        App::new(StatefulSet, "shop/catalog-db", 1500, 6144)
            .within(GENERAL)
            .on(&["ip-10-0-2-23", "ip-10-0-1-17", "ip-10-0-3-35"])
            .disk(Disk::new(GP3, 200))
            .one_per_node()
            .serves_after(45)
            .priority(BUSINESS_CRITICAL)
            .min_available(3),
        App::new(Deployment, "shop/search-indexer", 1000, 3072)
            .on(&[indexer_node; 2])
            .spec(json!({"nodeSelector": {keys::HOSTNAME: indexer_node}})),
        App::new(StatefulSet, "data/warehouse", 4000, 52 * 1024)
            .within(ANALYTICS)
            .disk(Disk::new(GP3, 2048))
            .serves_after(120),
        App::new(Pod, "ops/debug", 100, 128).on(&["ip-10-0-1-17"]),
        App::new(Deployment, "ops/report-exporter", 750, 1024).within(GENERAL).on(&[CORDONED]),
    ]
}

fn storefront() -> Vec<App> {
    let service = |key, replicas, millicores, mebibytes, ready_after| {
        App::new(Deployment, key, millicores, mebibytes).replicas(replicas).within(GENERAL).serves_after(ready_after)
    };
    vec![
        service("shop/web", 6, 500, 768, 12)
            .spread_over_zones("DoNotSchedule")
            .container(
                json!({"args": ["gunicorn", "--graceful-timeout=30", "--keep-alive=5", "--threads=8", "shop:app"]}),
            )
            .pre_stop(10)
            .max_unavailable(1)
            .autoscales_to(18),
        service("shop/checkout-api", 4, 500, 1024, 25)
            .spread_over_zones("ScheduleAnyway")
            .priority(BUSINESS_CRITICAL)
            .pre_stop(10)
            .max_unavailable(1)
            .autoscales_to(12),
        service("shop/payments", 3, 400, 768, 30).one_per_node().priority(BUSINESS_CRITICAL).max_unavailable(1),
        service("shop/catalog-api", 4, 400, 1024, 18).prefers_own_node().max_unavailable(1).autoscales_to(8),
        service("shop/search-api", 3, 500, 2048, 40).spread_over_zones("ScheduleAnyway"),
        service("shop/cart", 3, 250, 512, 8).pre_stop(5),
        App::new(StatefulSet, "shop/session-cache", 250, 2048)
            .replicas(3)
            .within(GENERAL)
            .own_spec(json!({"podManagementPolicy": "Parallel"}))
            .serves_after(6)
            .scratch_space()
            .max_unavailable(1),
        App::new(Deployment, "shop/recommender", 2000, 8192).within(GPU).gpus(1).serves_after(90),
    ]
}

fn platform() -> Vec<App> {
    vec![
        App::new(Deployment, "kube-system/coredns", 100, 170)
            .replicas(2)
            .within(SYSTEM)
            .priority(CLUSTER_CRITICAL)
            .prefers_own_node()
            .serves_after(4)
            .max_unavailable(1),
        App::new(Deployment, "kube-system/metrics-server", 100, 200)
            .within(SYSTEM)
            .priority(CLUSTER_CRITICAL)
            .serves_after(22),
        App::new(Deployment, "kube-system/aws-load-balancer-controller", 200, 256)
            .replicas(2)
            .within(SYSTEM)
            .priority(CLUSTER_CRITICAL)
            .serves_after(12),
        App::new(Deployment, "ingress/ingress-nginx", 300, 384)
            .replicas(3)
            .within(GENERAL)
            .spread_over_zones("ScheduleAnyway")
            .serves_after(11)
            .pre_stop(20)
            .max_unavailable(1),
        App::new(StatefulSet, "monitoring/prometheus", 1000, 6144)
            .within(GENERAL)
            .disk(Disk::new(GP3, 100))
            .serves_after(60),
        App::new(Deployment, "monitoring/grafana", 200, 512).within(GENERAL).serves_after(15).scratch_space(),
    ]
}

fn batch() -> Vec<App> {
    vec![
        App::new(Deployment, "shop/order-worker", 750, 1024).replicas(3).within(SPOT).autoscales_to(20),
        App::new(Deployment, "shop/image-resizer", 600, 768).replicas(3).within(SPOT),
        App::new(Job, "data/nightly-export", 500, 1024).replicas(2).within(SPOT),
    ]
}

fn pending(scene: &Scene) -> Vec<App> {
    let tainted = scene.machines.iter().filter(|node| node.group.taint.is_some()).count();
    let open = scene.machines.len() - tainted - 1;
    let reasons =
        |last| [(1, "node(s) were unschedulable"), (tainted, "node(s) had untolerated taint(s)"), (open, last)];
    vec![
        App::new(Pod, "data/quarterly-backfill", 7000, 2048).unschedulable(&reasons("Insufficient cpu"), tainted + 1),
        App::new(Pod, "shop/web-arm-canary", 500, 768)
            .spec(json!({"nodeSelector": {"kubernetes.io/arch": "arm64"}}))
            .unschedulable(&reasons("node(s) didn't match Pod's node affinity/selector"), scene.machines.len()),
        App::new(Job, "data/model-retrain", 2000, 4096).within(SPOT).gated("kueue.x-k8s.io/admission"),
    ]
}
