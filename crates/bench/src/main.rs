//! `whatif-bench DUMP SHAPE WORK…` loads a cluster, and prints one JSON line of times for each piece of work.
//! `scripts/bench` runs it beside the peers.

mod shapes;

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};
use whatif_api::{Options, Question};
use whatif_load::source::Source;
use whatif_model::{Cluster, Pod, WorkloadKind};
use whatif_scheduler::Scheduler;

type Outcome<T> = Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: whatif-bench DUMP SHAPE [place | fit | drain | QUESTION]…";
const SAMPLES: usize = 200;

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [dump, shape, work @ ..] = arguments.as_slice() else { return Err(USAGE.into()) };
    let (loaded, seconds) = timed(|| whatif_load::load(&[Source::Path(dump.into())]));
    let cluster = shapes::reshape(loaded?, shape)?;
    print("load", vec![seconds]);
    for name in work {
        let seconds = match name.as_str() {
            "place" => place(&cluster),
            "fit" => ask_each(&cluster, "fit", replicas(&cluster, SAMPLES).iter().map(|pod| like(&cluster, pod)))?,
            "drain" => ask_each(&cluster, "drain", nodes(&cluster))?,
            question => ask_each(&cluster, question, [json!({})])?,
        };
        print(name, seconds);
    }
    // Freeing the cluster is no part of any answer.
    std::process::exit(0)
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn print(work: &str, mut seconds: Vec<f64>) {
    seconds.sort_by(f64::total_cmp);
    let at = |share: f64| seconds.get(((seconds.len() as f64 - 1.0) * share) as usize);
    let mean = seconds.iter().sum::<f64>() / seconds.len() as f64;
    println!("{}", json!({"work": work, "runs": seconds.len(), "mean": mean, "median": at(0.5), "p95": at(0.95)}));
}

/// One pod each of Deployments chosen at random, as kube-scheduler is given them in the same benchmark.
fn replicas(cluster: &Cluster, count: usize) -> Vec<Arc<Pod>> {
    let sets = cluster.workloads.sorted().into_iter().filter(|set| set.key.kind == WorkloadKind::ReplicaSet);
    let pods: Vec<_> = sets.filter_map(|set| cluster.pods.owned_by(&set.key).first()).collect();
    let mut rng = fastrand::Rng::with_seed(0);
    (0..count).filter_map(|_| rng.choice(&pods)).map(|member| cluster.pods[member.pod].clone()).collect()
}

fn like(cluster: &Cluster, pod: &Pod) -> Value {
    json!({"like": cluster.workloads.of_pod(pod).to_string()})
}

fn nodes(cluster: &Cluster) -> impl Iterator<Item = Value> {
    let every = (cluster.nodes.len() / SAMPLES).max(1) | 1;
    cluster.nodes.iter().step_by(every).map(|(_, node)| json!({"nodes": [node.name.as_str()]}))
}

/// Filters and scores every node for each pod, and binds it so that the next sees it. Binding is not timed.
fn place(cluster: &Cluster) -> Vec<f64> {
    let (mut cluster, scheduler) = (cluster.clone(), Scheduler::default());
    let pods = replicas(&cluster, 5 * SAMPLES).into_iter().enumerate();
    pods.map(|(i, model)| {
        let mut pod = Pod { key: model.key.sibling(format!("timed-{i}")), node: None, ..Pod::clone(&model) };
        let (best, seconds) = timed(|| scheduler.attempt(&cluster, &pod).best());
        pod.node = best.first().map(|node| cluster.nodes.name(*node).clone());
        cluster.put(pod);
        seconds
    })
    .collect()
}

fn ask_each(cluster: &Cluster, name: &str, questions: impl IntoIterator<Item = Value>) -> Outcome<Vec<f64>> {
    let options = Options { assume_complete: true, ..Options::default() };
    let ask = |fields: Value| {
        let question = Question::from_json(name, fields.to_string().as_bytes())?;
        let (answer, seconds) = timed(|| whatif_api::answer(cluster, &options, &question, &Arc::default()).map(drop));
        answer?;
        Ok(seconds)
    };
    questions.into_iter().map(ask).collect()
}
