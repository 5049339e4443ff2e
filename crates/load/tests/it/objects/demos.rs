//! The demos are clusters that the scheduler could have made, and have what they promise.

use whatif_load::{demo, kinds};
use whatif_model::{Key, Sym, WorkloadKey, WorkloadKind};
use whatif_scheduler::{Config, Scheduler, recorded_allowance};

use super::*;

const DEMOS: [(&str, Option<u32>); 4] = [("shop", None), ("gpu", None), ("shop", Some(17)), ("shop", Some(60))];

fn scheduler(cluster: &Cluster) -> Scheduler {
    Scheduler::new(Config::default(), cluster.provenance.server_version.unwrap())
}

fn pods_of<'a>(cluster: &'a Cluster, kind: WorkloadKind, namespace: &str, name: &str) -> Vec<&'a Pod> {
    cluster.pods_of(&WorkloadKey::new(namespace, kind, name)).into_iter().map(|id| &*cluster.pods[id]).collect()
}

#[test]
fn a_demo_is_complete_and_the_same_every_time() {
    for (name, nodes) in DEMOS {
        let [cluster, again] = [(); 2].map(|()| demo::cluster(name, nodes).unwrap());
        assert!(cluster.objects() == again.objects() && cluster.provenance == again.provenance);
        assert!(kinds::all().iter().all(|kind| cluster.provenance.knows(*kind)));
        assert_eq!(cluster.provenance.warnings, []);
        for workload in cluster.workloads.sorted().into_iter().filter(|workload| workload.replicas.is_some()) {
            assert_eq!(cluster.pods_of(&workload.key).len(), workload.replicas() as usize, "{}", workload.key);
        }
    }
}

#[test]
fn each_placed_pod_would_be_let_back_onto_its_node() {
    for (name, nodes) in DEMOS {
        let mut cluster = demo::cluster(name, nodes).unwrap();
        cluster.nodes.cordoned().clone().iter().for_each(|node| cluster.edit_node(node, |node| node.uncordon()));
        let scheduler = scheduler(&cluster);
        for (id, pod) in cluster.pods.iter().filter(|(_, pod)| pod.node.is_some()) {
            let (mut without, unplaced) = (cluster.clone(), Pod { node: None, ..Pod::clone(pod) });
            without.remove_pod(id);
            assert!(scheduler.attempt(&without, &unplaced).fits(cluster.node_of(pod).unwrap()), "{}", pod.key);
            assert!(pod.ready && pod.scheduled < pod.ready_changed && pod.ready_changed < Some(cluster.provenance.now));
        }
    }
}

#[test]
fn each_pending_pod_carries_the_scheduler_s_own_message() {
    for (name, nodes) in DEMOS {
        let cluster = demo::cluster(name, nodes).unwrap();
        let scheduler = scheduler(&cluster);
        assert_ne!(cluster.pods.unplaced().count(), 0);
        for (_, pod) in cluster.pods.unplaced().filter(|(_, pod)| !pod.is_gated()) {
            let attempt = scheduler.attempt(&cluster, pod);
            assert!(attempt.feasible().is_empty(), "{}", pod.key);
            assert_eq!(pod.unscheduled().unwrap().message, &*attempt.message(&attempt.preempt(&recorded_allowance)));
        }
    }
}

#[test]
fn shop_has_something_for_each_question() {
    let shop = demo::cluster("shop", None).unwrap();
    assert_eq!((shop.nodes.len(), shop.nodes.cordoned().len()), (16, 1));
    assert_eq!(shop.nodes.topology(&whatif_model::keys::ZONE.into()).domain_slots(), 3);
    let indexers = pods_of(&shop, WorkloadKind::Deployment, "shop", "search-indexer");
    assert_eq!(
        indexers.iter().map(|pod| shop.nodes.selected_by(&pod.spec.placement).len()).collect::<Vec<_>>(),
        [1, 1]
    );
    let [warehouse] = pods_of(&shop, WorkloadKind::StatefulSet, "data", "warehouse")[..] else { panic!("not alone") };
    assert_eq!(warehouse.spec.containers[0].requests.amount("memory"), 52 << 30);
    assert_eq!(shop.nodes.selected_by(&warehouse.spec.placement).len(), 1);
    let stuck = shop.budgets.iter().filter(|budget| recorded_allowance(budget) == 0);
    assert_eq!(stuck.map(|budget| budget.key.to_string()).collect::<Vec<_>>(), ["shop/catalog-db"]);
    assert_eq!(shop.pods.iter().filter(|(_, pod)| pod.owner.is_none() && pod.node.is_some()).count(), 1);
    assert_eq!(shop.pods.unplaced().map(|(_, pod)| pod.is_gated()).collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn a_general_node_with_only_its_daemons_takes_the_backfill_and_not_the_canary() {
    let mut shop = demo::cluster("shop", None).unwrap();
    let node = shop.nodes.id(&"ip-10-0-1-17".into()).unwrap();
    assert_eq!(shop.nodes[node].instance_type().unwrap(), "m5.2xlarge");
    for member in shop.pods.on_node(node).to_vec() {
        if !shop.pods[member.pod].is_daemon() {
            shop.remove_pod(member.pod);
        }
    }
    let fits = |namespace, name| {
        scheduler(&shop).attempt(&shop, shop.pods.named(&Key::new(namespace, name)).unwrap()).fits(node)
    };
    assert!(fits("data", "quarterly-backfill") && !fits("shop", "web-arm-canary"));
}

#[test]
fn gpu_has_one_node_with_free_gpus_and_hardly_any_cpu() {
    let gpu = demo::cluster("gpu", None).unwrap();
    let free = |name, node: whatif_model::NodeId| {
        gpu.nodes.allocatable(name)[node.index()] - gpu.usage.requested(name)[node.index()]
    };
    let stranded = gpu.nodes.iter().filter(|(id, _)| free("nvidia.com/gpu", *id) > 0 && free("cpu", *id) < 2000);
    assert_eq!(stranded.map(|(_, node)| node.pool()).collect::<Vec<_>>(), [Some(&Sym::new("a100"))]);
}

#[test]
fn shop_grows_to_thirty_pods_a_node() {
    let shop = demo::cluster("shop", Some(200)).unwrap();
    assert_eq!((shop.nodes.len(), shop.pods.len()), (200, 6000));
    let refusal = |name, nodes| demo::cluster(name, nodes).unwrap_err().to_string();
    assert_eq!(refusal("shop", Some(15)), "the shop demo needs 16 nodes or more");
    assert_eq!(refusal("gpu", Some(20)), "only the shop demo can be grown");
    assert!(refusal("shoe", None).contains("Choose one of shop, gpu"));
}
