//! `whatif-bench DUMP SHAPE WORK…` loads a cluster, and prints one JSON line of times for each piece of work.
//! `scripts/bench` runs it beside the peers.
//!
//! With `--limit=SECONDS` first, fits and drains are sampled for only that long, and a question about the whole
//! cluster that takes longer ends the program with a line that has no runs.

mod plan;
mod shapes;

use std::error::Error;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use whatif_api::{Options, Question};
use whatif_load::source::Source;
use whatif_model::{Cluster, Pod, WorkloadKind};
use whatif_scheduler::Scheduler;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// As in `whatif`.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const USAGE: &str =
    "usage: whatif-bench [--limit=SECONDS] DUMP SHAPE [place | placed | fit | drain | plan | tightest | QUESTION]…";
const SAMPLES: usize = 200;
const PLACEMENTS: usize = 1_000;

struct Run {
    seconds: f64,
    is_yes: bool,
}

fn main() -> Fallible<()> {
    let mut arguments = std::env::args().skip(1).peekable();
    let limit = match arguments.next_if(|first| first.starts_with("--limit=")) {
        Some(flag) => Duration::try_from_secs_f64(flag.trim_start_matches("--limit=").parse()?)?,
        None => Duration::MAX,
    };
    let (Some(dump), Some(shape)) = (arguments.next(), arguments.next()) else { return Err(USAGE.into()) };
    let dump = Source::Path(dump.into());
    let (loaded, seconds) = timed(|| whatif_load::load(std::slice::from_ref(&dump)));
    let cluster = shapes::reshape(loaded?, &shape)?;
    println!("{}", times("load", vec![Run { seconds, is_yes: true }]));
    let asker = Asker {
        cluster: &cluster,
        options: Options { assume_complete: shape != "partial", ..Options::default() },
        limit,
    };
    for name in arguments {
        let line = match name.as_str() {
            "place" => times(&name, place(&cluster)),
            "placed" => json!({"work": name, "workloads": placed(&cluster)}),
            "fit" => times(&name, asker.ask_each(&name, fits(&cluster))?),
            "drain" => times(&name, asker.ask_each(&name, drains(&cluster))?),
            "plan" => times(&name, vec![asker.ask(&name, &plan::question(&dump)?)?]),
            _ => times(&name, vec![asker.ask_in_time(&name)?]),
        };
        println!("{line}");
    }
    // Freeing the cluster is no part of any answer.
    std::process::exit(0)
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn times(work: &str, mut runs: Vec<Run>) -> Value {
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let at = |share: f64| runs.get((runs.len() as f64 * share) as usize).map(|run| run.seconds);
    let mean = runs.iter().map(|run| run.seconds).sum::<f64>() / runs.len() as f64;
    let yes = runs.iter().filter(|run| run.is_yes).count();
    json!({"work": work, "runs": runs.len(), "yes": yes, "mean": mean, "median": at(0.5), "p95": at(0.95)})
}

/// One pod each of Deployments chosen at random.
fn replicas(cluster: &Cluster, count: usize) -> Vec<Arc<Pod>> {
    let sets = cluster.workloads.sorted().into_iter().filter(|set| set.key.kind == WorkloadKind::ReplicaSet);
    let pods: Vec<_> = sets.filter_map(|set| cluster.pods.owned_by(&set.key).first()).collect();
    let mut rng = fastrand::Rng::with_seed(0);
    (0..count).filter_map(|_| rng.choice(&pods)).map(|member| cluster.pods[member.pod].clone()).collect()
}

fn fits(cluster: &Cluster) -> impl Iterator<Item = Value> {
    replicas(cluster, SAMPLES).into_iter().map(|pod| json!({"like": cluster.workloads.of_pod(&pod).to_string()}))
}

fn drains(cluster: &Cluster) -> impl Iterator<Item = Value> {
    let mut nodes: Vec<_> = cluster.nodes.iter().map(|(_, node)| node.name.as_str()).collect();
    fastrand::Rng::with_seed(0).shuffle(&mut nodes);
    nodes.into_iter().take(SAMPLES).map(|node| json!({"nodes": [node]}))
}

/// The workloads whose pods [`place`] places, in order, so that kube-scheduler can be given the same.
fn placed(cluster: &Cluster) -> Vec<String> {
    replicas(cluster, PLACEMENTS).iter().map(|pod| cluster.workloads.of_pod(pod).to_string()).collect()
}

/// Filters and scores every node for each pod, and binds it so that the next sees it. Binding is not timed.
fn place(cluster: &Cluster) -> Vec<Run> {
    let (mut cluster, scheduler) = (cluster.clone(), Scheduler::default());
    let pods = replicas(&cluster, PLACEMENTS).into_iter().enumerate();
    pods.map(|(i, model)| {
        let mut pod = Pod { key: model.key.sibling(format!("timed-{i}")), node: None, ..Pod::clone(&model) };
        let (best, seconds) = timed(|| scheduler.attempt(&cluster, &pod).best());
        pod.node = best.first().map(|node| cluster.nodes.name(*node).clone());
        cluster.put(pod);
        Run { seconds, is_yes: !best.is_empty() }
    })
    .collect()
}

struct Asker<'a> {
    cluster: &'a Cluster,
    options: Options,
    limit: Duration,
}

impl Asker<'_> {
    fn ask(&self, name: &str, fields: &Value) -> Fallible<Run> {
        let question = Question::from_json(name, fields.to_string().as_bytes())?;
        let answer =
            || whatif_api::answer(self.cluster, &self.options, &question, &Arc::default()).map(|answer| answer.ok);
        let (is_yes, seconds) = timed(answer);
        Ok(Run { seconds, is_yes: is_yes? })
    }

    fn ask_each(&self, name: &str, all: impl Iterator<Item = Value>) -> Fallible<Vec<Run>> {
        let start = Instant::now();
        all.take_while(|_| start.elapsed() < self.limit).map(|fields| self.ask(name, &fields)).collect()
    }

    fn ask_in_time(&self, name: &str) -> Fallible<Run> {
        let ((_asking, ended), unfinished) = (mpsc::channel::<()>(), times(name, Vec::new()));
        let limit = self.limit;
        std::thread::spawn(move || {
            if ended.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                println!("{unfinished}");
                std::process::exit(0);
            }
        });
        match name {
            "tightest" => self.ask("consolidate", &json!({"survive": "none"})),
            _ => self.ask(name, &json!({})),
        }
    }
}
