//! `whatif fit`.

use std::path::PathBuf;

use whatif_api::change::growth;
use whatif_api::questions::fit::{Fit, FitQuestion, FitVerdict, NodeFit, PodFit, Request};
use whatif_api::words::agree;

use crate::commands::prelude::*;
use crate::output::change;

const EXAMPLES: &str = "\
Examples:
  whatif fit --cpu 4 --memory 16Gi
  whatif fit --resource nvidia.com/gpu=1 --toleration nvidia.com/gpu --cpu 8
  whatif fit --cpu 2 --affinity 'kubernetes.io/arch in (amd64,arm64), !spot'
  whatif fit --like deploy/web -n shop --memory 8Gi
  helm template my-chart | whatif fit -f -";

/// Would one more pod fit, and where?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("pod").required(true).multiple(true))]
pub struct Args {
    /// A pod, a workload or a whole render: a file or folder, or - for stdin; repeatable
    #[arg(short, long, group = "pod", value_name = "FILE", conflicts_with = "like")]
    filename: Vec<PathBuf>,

    /// One more pod of a workload in the cluster, such as deploy/web
    #[arg(long, group = "pod", value_name = "WORKLOAD", num_args = 1..=2)]
    like: Option<Vec<String>>,

    /// The CPU request, such as 2 or 500m
    #[arg(long, group = "pod", value_name = "AMOUNT", allow_negative_numbers = true)]
    cpu: Option<String>,

    /// The memory request, such as 4Gi
    #[arg(long, group = "pod", value_name = "AMOUNT", allow_negative_numbers = true)]
    memory: Option<String>,

    /// Another request, such as nvidia.com/gpu=1; repeatable
    #[arg(long, group = "pod", value_name = "NAME=AMOUNT")]
    resource: Vec<String>,

    /// A node selector, such as 'zone=a, disk=ssd'
    #[arg(long, group = "pod", value_name = "LABELS")]
    selector: Vec<String>,

    /// KEY=VALUE:EFFECT, KEY for any value and effect, or '*' for every taint; repeatable
    #[arg(long, group = "pod", value_name = "TAINT")]
    toleration: Vec<String>,

    /// Node affinity: 'zone in (a,b), disk notin (hdd), gpu, !spot, cores gt 4'. Repeat it for alternatives
    #[arg(long, group = "pod", value_name = "TERM")]
    affinity: Vec<String>,

    /// The pod's PriorityClass, which decides what it may preempt
    #[arg(long, value_name = "NAME")]
    priority_class: Option<String>,
}

impl Args {
    pub fn run(self, flags: &Flags) -> Result<Verdict, Failure> {
        let question = FitQuestion {
            manifest: session::manifest(flags, &self.filename, "-f")?,
            like: self.like.map(|words| words.join(" ")),
            namespace: flags.namespace.clone(),
            cpu: self.cpu,
            memory: self.memory,
            resources: self.resource,
            selector: self.selector,
            tolerations: self.toleration,
            affinity: self.affinity,
            priority_class: self.priority_class,
        };
        session::ask(flags, &question)
    }
}

impl Describe for Fit {
    fn describe(&self, document: &mut Document) {
        change::findings(&growth::findings(&self.new_nodes), document);
        if let [only] = &self.pods[..] {
            return describe_pod(only, document);
        }
        let (brief, full): (Vec<_>, Vec<_>) =
            self.pods.iter().partition(|pod| pod.verdict == FitVerdict::Fits && !document.wide);
        let row = |pod: &&PodFit| {
            let nodes = match pod.fitting {
                0 => "a new node".to_owned(),
                nodes => count(nodes, "node"),
            };
            Row::new(Tone::Good, "Fits", format!("on {nodes}")).about(pod.workload.as_ref().unwrap_or(&pod.pod))
        };
        for pod in full {
            document.headline(Tone::of(pod.verdict == FitVerdict::Fits), &pod.headline);
            describe_pod(pod, document);
        }
        document.gap();
        document.rows(brief.iter().map(row), "pod");
    }
}

pub fn requests_row(label: &str, requests: &[Request]) -> Row {
    let amounts = requests.iter().map(|request| format!("{} {}", request.resource, request.text)).join(", ");
    let origins = requests.iter().filter_map(|it| Some(format!("{}: {}", it.resource, it.origin.as_ref()?)));
    Row::new(Tone::Plain, label, if amounts.is_empty() { "nothing".to_owned() } else { amounts }).details(origins)
}

fn describe_pod(pod: &PodFit, document: &mut Document) {
    if pod.verdict != FitVerdict::Refused || !pod.requests.is_empty() {
        document.row(requests_row("Requests", &pod.requests));
    }
    if let Some(score) = pod.score {
        let tie = agree(pod.best.len(), "with a score of", "tied at a score of");
        document.row(Row::new(Tone::Good, "Best", format!("{}, {tie} {score}", document.names(&pod.best))));
    }
    if let Some(preemption) = &pod.preemption {
        let victims = preemption.victims.iter().zip(&preemption.priorities);
        let row = |(victim, priority)| Row::new(Tone::Bad, "Preempts", format!("{victim} (priority {priority})"));
        document.rows(victims.map(row), "pod");
        if preemption.violations > 0 {
            let text = format!("{} against a PDB, which does not stop the scheduler", preemption.violations);
            document.row(Row::new(Tone::Bad, "Preempts", text));
        }
    }
    if let Some(message) = pod.message.as_ref().filter(|_| pod.verdict == FitVerdict::Refused) {
        document.row(Row::new(Tone::Bad, "Refused", message));
    }
    if let Some(message) = &pod.fault {
        document.row(Row::new(Tone::Bad, "Never runs", message));
    }
    let diagnosis = &pod.diagnosis;
    let is_placed = !pod.best.is_empty() || pod.verdict == FitVerdict::Fits;
    document.rows(pod.no_node.iter().map(|why| Row::new(Tone::Bad, "No new node", why)), "line");
    if let Some(miss) = diagnosis.nearest_miss.as_ref().filter(|_| !is_placed && diagnosis.stranded_gpus.is_empty()) {
        document.row(Row::new(Tone::Caution, "Nearest", format!("{} {}", miss.node, miss.text)));
    }
    let stranded = diagnosis.stranded_gpus.iter();
    document.rows(stranded.map(|it| Row::new(Tone::Caution, "Stranded", format!("{} {}", it.node, it.text))), "node");
    if !document.wide {
        let tone = if is_placed { Tone::Plain } else { Tone::Bad };
        let rows = diagnosis.groups.iter().map(|group| Row::new(tone, "Not on", &group.text).about(group.subject()));
        document.rows(rows, "reason");
    }
    if let Some(message) =
        pod.message.as_ref().filter(|_| matches!(pod.verdict, FitVerdict::Preempts | FitVerdict::Unschedulable))
    {
        document.row(Row::new(Tone::Plain, "Scheduler", message));
    }
    if document.wide {
        let by_score =
            pod.nodes.list().sorted_by_key(|node| (!node.fits, -node.score.as_ref().map_or(0, |it| it.total)));
        document.table(&["Node", "Fits", "Score", "Why"], by_score.map(|node| node_row(&node)));
    }
}

fn node_row(node: &NodeFit) -> Vec<String> {
    let (score, why) = match &node.score {
        Some(score) => {
            let plugins = score.plugins.iter().filter(|(_, points)| *points > 0);
            (score.total.to_string(), plugins.map(|(plugin, points)| format!("{} {points}", plugin.name())).join(", "))
        }
        None => (String::new(), node.reasons.iter().map(|reason| reason.text()).join("; ")),
    };
    vec![node.name.to_string(), if node.fits { "yes" } else { "no" }.to_owned(), score, why]
}
