//! `whatif consolidate`.

use std::path::PathBuf;

use itertools::Itertools;
use whatif_api::questions::consolidate::{
    BlockReason, BlockedNode, ConsolidateQuestion, Consolidation, NodeAutoscaler, PlanStep,
};
use whatif_api::words::{self, count};

use crate::failure::Failure;
use crate::flags::{Flags, one_of};
use crate::output::{Describe, Document, Row, Tone};
use crate::session;

const EXAMPLES: &str = "\
Examples:
  whatif consolidate
  whatif consolidate --prices prices.csv --wide
  whatif consolidate ip-10-0-1-17 --autoscaler karpenter";

const AUTOSCALERS: &[(&str, NodeAutoscaler)] =
    &[("cluster-autoscaler", NodeAutoscaler::ClusterAutoscaler), ("karpenter", NodeAutoscaler::Karpenter)];

/// Which nodes could go, or why is this one still here?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Ask about these nodes only, and exit 1 unless they can go
    #[arg(value_name = "NODE", conflicts_with = "selector")]
    nodes: Vec<String>,

    /// Consider only the nodes that match this label selector
    #[arg(short = 'l', long)]
    selector: Option<String>,

    /// Apply this program's own rules too
    #[arg(long, value_name = "NAME", value_parser = one_of(AUTOSCALERS), ignore_case = true)]
    autoscaler: Option<NodeAutoscaler>,

    /// cluster-autoscaler keeps a node with more than this share requested [default: 0.5]
    #[arg(long, value_name = "SHARE", alias = "scale-down-utilization-threshold")]
    utilization_threshold: Option<f64>,

    /// A CSV, YAML or JSON file with each instance type's hourly price
    #[arg(long, value_name = "FILE")]
    prices: Option<PathBuf>,
}

impl Args {
    pub fn run(self, flags: &Flags) -> Result<bool, Failure> {
        let Self { nodes, selector, autoscaler, utilization_threshold, prices } = self;
        let prices = prices.map(|path| session::text_file(&path, "--prices")).transpose()?;
        session::ask(flags, &ConsolidateQuestion { nodes, selector, autoscaler, utilization_threshold, prices })
    }
}

impl Describe for Consolidation {
    fn tone(&self, ok: bool) -> Tone {
        if ok && self.plan.is_empty() { Tone::Caution } else { Tone::of(ok) }
    }

    fn describe(&self, document: &mut Document) {
        let is_about_one = self.considered() == 1;
        let priced = self.savings.is_some();
        let header = ["Step", "Node", "Type", "Requested", "Pods that move", "An hour"];
        let steps = self.plan.iter().enumerate().map(|(position, step)| step_row(position, step, priced));
        document.table(&header[..5 + usize::from(priced)], steps);
        if !self.alone_only.is_empty() {
            let text = format!("{} could go, but not as well as the plan's", document.names(&self.alone_only));
            document.row(Row::new(Tone::Caution, "Alone only", text));
        }
        // Every blocker of a node that was asked about is shown.
        document.wide |= is_about_one;
        let rows = self.blocked.iter().flat_map(|node| blocked_rows(node, document.wide, is_about_one));
        for (_, rows) in &rows.sorted_by(|a, b| a.label.cmp(&b.label)).chunk_by(|row| row.label.clone()) {
            document.rows(rows, "node");
        }
        if document.wide {
            let moves = self.plan.iter().flat_map(|step| &step.pods).map(|pod| {
                let [from, to] = [&pod.from, &pod.to].map(|node| node.as_deref().unwrap_or("-").to_owned());
                vec![pod.pod.clone(), from, to]
            });
            document.table(&["Pod", "From", "To"], moves);
        }
    }
}

fn step_row(position: usize, step: &PlanStep, priced: bool) -> Vec<String> {
    let targets = step.pods.iter().filter_map(|pod| pod.to.as_ref()).unique().collect_vec();
    let moves = match targets[..] {
        [] => step.pods.len().to_string(),
        [only] => format!("{}, to {only}", step.pods.len()),
        _ => format!("{}, to {}", step.pods.len(), count(targets.len(), "node")),
    };
    let kind = step.instance_type.as_deref().unwrap_or("-").to_owned();
    let price = priced.then(|| step.hourly_price.map_or("-".to_owned(), |price| price.to_string()));
    let cells =
        [(position + 1).to_string(), step.node.to_string(), kind, format!("{:.0}%", step.utilization * 100.0), moves];
    cells.into_iter().chain(price).collect()
}

fn label(reason: &BlockReason) -> &'static str {
    match reason.code {
        "budget" => "Budget",
        _ if reason.autoscaler_rule => "Autoscaler",
        "pending" => "No place",
        "no-controller" | "lost" => "Would lose",
        _ if reason.pod.is_none() => "Kept",
        _ => "Blocked",
    }
}

/// Replicas with the same reason share a line. Unless `every`, a node gets one row, for its first reason.
fn blocked_rows(node: &BlockedNode, every: bool, is_only_node: bool) -> Vec<Row> {
    let groups = node.reasons.chunk_by(|a, b| (a.code, &a.message) == (b.code, &b.message)).collect_vec();
    let row = |group: &&[BlockReason]| {
        let reason = &group[0];
        let pods = words::some_of(group.iter().filter_map(|reason| reason.pod.as_ref()), if every { 3 } else { 1 });
        let row = match (is_only_node, pods.is_empty()) {
            (true, false) => Row::new(Tone::Bad, label(reason), &reason.message).about(pods),
            (false, false) => {
                Row::new(Tone::Plain, label(reason), format!("{pods}: {}", reason.message)).about(&*node.node)
            }
            (_, true) => Row::new(if is_only_node { Tone::Bad } else { Tone::Plain }, label(reason), &reason.message)
                .about(&*node.node),
        };
        match groups.len() - 1 {
            _ if every => row.details(&reason.details).details(&reason.nearest_miss),
            0 => row,
            others => Row { text: format!("{} (and {})", row.text, count(others, "more reason")), ..row },
        }
    };
    groups.iter().take(if every { usize::MAX } else { 1 }).map(row).collect()
}
