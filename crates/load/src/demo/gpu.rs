//! Machine learning on GKE, where a job that needs no GPU has taken the CPU beside some.

use serde_json::json;
use whatif_model::WorkloadKind::{DaemonSet, Deployment, Job, StatefulSet};

use super::app::{App, CLUSTER_CRITICAL, NODE_CRITICAL};
use super::node_group::{GKE, NodeGroup};
use super::scene::Scene;

const ACCELERATOR: &str = "cloud.google.com/gke-accelerator";
const DEFAULT: NodeGroup = NodeGroup::new("default-pool", "e2-standard-8", 7910, 28_390).pods(110);
const L4: NodeGroup =
    NodeGroup::new("l4", "g2-standard-8", 7910, 28_390).pods(110).gpus(1).labelled(&[(ACCELERATOR, "nvidia-l4")]);
const A100: NodeGroup = NodeGroup::new("a100", "a2-highgpu-4g", 47_810, 327_600)
    .pods(110)
    .gpus(4)
    .labelled(&[(ACCELERATOR, "nvidia-tesla-a100")]);

const BUSY_A100: &str = "gke-ml-a100-7c1e94b2-hq4n";
const STRANDED_A100: &str = "gke-ml-a100-7c1e94b2-x2vd";

const NODES: [(NodeGroup, &str, usize); 8] = [
    (DEFAULT, "gke-ml-default-pool-3f9a61d0-5kzw", 0),
    (DEFAULT, "gke-ml-default-pool-8b27c4e5-m7rt", 1),
    (DEFAULT, "gke-ml-default-pool-d40e7a19-9pcl", 2),
    (L4, "gke-ml-l4-52d8f3a7-b6js", 0),
    (L4, "gke-ml-l4-a96b0c3e-t8fg", 1),
    (L4, "gke-ml-l4-e1735b8c-w4dn", 2),
    (A100, BUSY_A100, 0),
    (A100, STRANDED_A100, 0),
];

pub(super) fn scene() -> Scene {
    let mut scene = Scene::new(GKE);
    NODES.into_iter().for_each(|(group, name, zone)| scene.add_node(group, name, zone));
    scene.run_all(system().into_iter().chain(machine_learning()));
    scene
}

fn system() -> Vec<App> {
    let daemon = |key, millicores, mebibytes| App::new(DaemonSet, key, millicores, mebibytes).priority(NODE_CRITICAL);
    let everywhere = json!({"tolerations": [{"operator": "Exists"}]});
    vec![
        daemon("kube-system/fluentbit-gke", 105, 230).spec(everywhere.clone()),
        daemon("kube-system/gke-metrics-agent", 20, 120).spec(everywhere.clone()),
        daemon("kube-system/netd", 10, 60).spec(everywhere),
        daemon("kube-system/nvidia-gpu-device-plugin-small", 150, 100).within(L4),
        daemon("kube-system/nvidia-gpu-device-plugin-large", 150, 100).within(A100),
        App::new(Deployment, "kube-system/kube-dns", 270, 160)
            .replicas(2)
            .within(DEFAULT)
            .priority(CLUSTER_CRITICAL)
            .prefers_own_node()
            .serves_after(6),
    ]
}

fn machine_learning() -> Vec<App> {
    let reasons = [
        (6, "node(s) didn't match Pod's node affinity/selector"),
        (1, "Insufficient nvidia.com/gpu"),
        (1, "Insufficient cpu"),
    ];
    vec![
        App::new(Job, "training/llm-pretrain", 32_000, 240 * 1024).within(A100).on(&[BUSY_A100]).gpus(4),
        App::new(Job, "training/embeddings", 8000, 48 * 1024).within(A100).on(&[STRANDED_A100]).gpus(1),
        App::new(Job, "training/tokenize-corpus", 38_000, 96 * 1024).within(A100).on(&[STRANDED_A100]).scratch_space(),
        App::new(Job, "training/finetune", 12_000, 64 * 1024).within(A100).gpus(2).unschedulable(&reasons, 6),
        App::new(Deployment, "serving/inference", 4000, 16 * 1024)
            .replicas(2)
            .within(L4)
            .gpus(1)
            .serves_after(150)
            .max_unavailable(1)
            .autoscales_to(6),
        App::new(Deployment, "serving/gateway", 1000, 1024)
            .replicas(3)
            .within(DEFAULT)
            .spread_over_zones("ScheduleAnyway")
            .serves_after(10)
            .pre_stop(15)
            .max_unavailable(1),
        App::new(StatefulSet, "serving/feature-store", 2000, 8192).replicas(2).within(DEFAULT).serves_after(35),
        App::new(Deployment, "training/mlflow", 500, 2048).within(DEFAULT).serves_after(20),
    ]
}
