//! `whatif consolidate`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use whatif_api::change::growth;
use whatif_api::questions::consolidate::{
    BlockReason, BlockedNode, ConsolidateQuestion, Consolidation, NodeAutoscaler, PlanStep, Survive,
};

use crate::commands::prelude::*;

const EXAMPLES: &str = "\
Examples:
  whatif consolidate
  whatif consolidate --survive zone --peak
  whatif consolidate --rightsize --prices prices.csv --wide
  whatif consolidate ip-10-0-1-17 --autoscaler karpenter";

const AUTOSCALERS: &[(&str, NodeAutoscaler)] =
    &[("cluster-autoscaler", NodeAutoscaler::ClusterAutoscaler), ("karpenter", NodeAutoscaler::Karpenter)];

const MARGINS: &[(&str, Survive)] =
    &[("current", Survive::Current), ("zone", Survive::Zone), ("node", Survive::Node), ("none", Survive::None)];

/// Which nodes could safely go, what would be cheaper, or why is this node still here?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Ask about these nodes only, and exit 1 unless they can go
    #[arg(value_name = "NODE", conflicts_with = "selector")]
    nodes: Vec<String>,

    /// Consider only the nodes that match this label selector
    #[arg(short = 'l', long)]
    selector: Option<String>,

    /// Apply this program's own rules too [default: the one that the cluster has, unless --no-autoscalers]
    #[arg(long, value_name = "NAME", value_parser = one_of(AUTOSCALERS), ignore_case = true)]
    autoscaler: Option<NodeAutoscaler>,

    /// cluster-autoscaler keeps a node with more than this share requested [default: its own, or 0.5]
    #[arg(long, value_name = "SHARE", alias = "scale-down-utilization-threshold")]
    utilization_threshold: Option<f64>,
    /// What the smaller cluster must survive [default: current, which is each drain and loss that it survives now]
    #[arg(long, value_name = "WHAT", value_parser = one_of(MARGINS), ignore_case = true)]
    survive: Option<Survive>,
}

impl Args {
    pub fn run(self, flags: &Flags) -> Result<Verdict, Failure> {
        let Self { nodes, selector, autoscaler, utilization_threshold, survive } = self;
        session::ask(flags, &ConsolidateQuestion { nodes, selector, autoscaler, utilization_threshold, survive })
    }
}

impl Describe for Consolidation {
    fn tone(&self, ok: bool) -> Tone {
        if ok && self.plan.is_empty() { Tone::Caution } else { Tone::of(ok) }
    }

    fn describe(&self, document: &mut Document) {
        let priced = self.plan.iter().any(|step| step.hourly_price.is_some());
        let header = ["Step", "Node", "Type", "Requested", "Pods that move", "An hour"];
        let steps = self.plan.iter().enumerate().map(|(position, step)| step_row(position, step, priced));
        document.table(&header[..5 + usize::from(priced)], steps);
        for (step, new) in self.plan.iter().filter(|step| step.replacement.is_some()).zip(&self.new_nodes) {
            let text = growth::findings(std::slice::from_ref(new)).into_iter().map(|finding| finding.text).join("");
            document.row(Row::new(Tone::Plain, "Replaces", format!("with {text}")).about(step.node.to_string()));
        }
        describe_margin(self, document);
        if !self.alone_only.is_empty() {
            let text = format!("{}, but not together with the nodes above", document.names(&self.alone_only));
            document.row(Row::new(Tone::Caution, "Or instead", text));
        }
        match &self.blocked[..] {
            [node] if self.considered() == 1 => every_reason(node).for_each(|row| document.row(row)),
            nodes => {
                let rows = shared_reasons(nodes, document);
                rows.chunk_by(|a, b| a.label == b.label).for_each(|rows| document.rows(rows.to_vec(), "line"));
            }
        }
        describe_savings(self, document);
        if document.wide {
            let moves = self.plan.iter().flat_map(|step| &step.pods).map(|pod| {
                let [from, to] = [&pod.from, &pod.to].map(|node| node.as_deref().unwrap_or("-").to_owned());
                vec![pod.pod.to_string(), from, to]
            });
            document.table(&["Pod", "From", "To"], moves);
        }
    }
}

fn describe_margin(report: &Consolidation, document: &mut Document) {
    let margin = &report.margin;
    if margin.unmet.len() > 1 {
        document.rows(margin.unmet.iter().map(|it| Row::new(Tone::Bad, "Fails now", it)), "line");
    }
    let is_forecast = margin.survive == Survive::None && report.autoscaler.is_some();
    if (!report.plan.is_empty() || margin.price.is_some()) && !is_forecast {
        let price = margin.price.iter().map(|it| format!("it costs {it}; --survive none gives it up"));
        let tone = if margin.survive == Survive::None { Tone::Caution } else { Tone::Plain };
        document.row(Row::new(tone, "Margin", &margin.text).details(price));
    }
}

fn describe_savings(report: &Consolidation, document: &mut Document) {
    document.gap();
    for proposal in &report.proposals {
        let zones =
            proposal.zones.iter().filter_map(|it| Some(format!("{} in {}", it.nodes, it.zone.as_ref()?))).collect_vec();
        let details = [
            (zones.len() > 1).then(|| words::all_of(zones)),
            Some(format!(
                "rehearsed: its upgrade would take about {}, and keep the margin",
                words::duration(proposal.seconds)
            )),
        ];
        let row = Row::new(Tone::Good, "Cheaper", &proposal.text).about(proposal.pool.as_deref().unwrap_or_default());
        document.row(row.details(details.into_iter().flatten()));
    }
    if !report.untried_pools.is_empty() {
        let text = format!(
            "other types for {}, which takes long: ask about one pool with -l",
            document.names(&report.untried_pools)
        );
        document.row(Row::new(Tone::Plain, "Not tried", text));
    }
    report.lower_bound.iter().for_each(|it| document.row(Row::new(Tone::Plain, "Cost", &it.text)));
    report.rightsizing_gain.iter().for_each(|it| document.row(Row::new(Tone::Plain, "Gain", &it.text)));
    let patches = report.proposals.iter().filter_map(|it| it.patch.as_ref().map(crate::output::yaml)).join("---\n");
    if !patches.is_empty() {
        document.code("The change, as a merge patch:", patches.trim_end());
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
        "budget" => "PDB",
        "margin" => "Spare",
        _ if reason.autoscaler_rule => "Autoscaler",
        "pending" => "Pending",
        "no-controller" | "lost" => "Would lose",
        _ if reason.pod.is_none() => "Kept",
        _ => "Blocked",
    }
}

/// Replicas with the same reason share a line.
fn every_reason(node: &BlockedNode) -> impl Iterator<Item = Row> {
    let groups = node.reasons.chunk_by(|a, b| (&a.workload, &a.message) == (&b.workload, &b.message));
    groups.map(|group| {
        let reason = &group[0];
        let subject = pods(&group.iter().collect_vec()).unwrap_or_else(|| node.node.to_string());
        let row = Row::new(Tone::Bad, label(reason), &reason.message).about(subject);
        row.details(&reason.details).details(&reason.nearest_miss)
    })
}

/// A line for each workload or rule that keeps nodes, the one that keeps most first.
fn shared_reasons(nodes: &[BlockedNode], document: &Document) -> Vec<Row> {
    let mut groups: BTreeMap<_, Vec<(&BlockedNode, &BlockReason)>> = BTreeMap::new();
    for (node, reason) in nodes.iter().flat_map(|node| worth_reading(node).map(move |reason| (node, reason))) {
        groups.entry((label(reason), reason.code, &reason.workload)).or_default().push((node, reason));
    }
    let rows = groups.into_values().map(|group| {
        let names = group.iter().map(|(node, _)| &node.node).dedup().collect_vec();
        let reasons = group.iter().map(|(_, reason)| *reason).collect_vec();
        let differs = names.len() > 1 && !reasons.iter().map(|reason| &reason.message).all_equal();
        let example = if differs { format!("for example, {}: ", names[0]) } else { String::new() };
        let pods = pods(&reasons).map(|pods| format!("{pods}: ")).unwrap_or_default();
        let row = Row::new(Tone::Plain, label(reasons[0]), format!("{pods}{example}{}", reasons[0].message));
        match names[..] {
            [only] => (1, row.about(only.to_string())),
            _ => (names.len(), row.about(count(names.len(), "node")).details([document.names(&names)])),
        }
    });
    rows.sorted_by_key(|(nodes, row)| (row.label.clone(), Reverse(*nodes))).map(|(_, row)| row).collect()
}

/// Nobody removes a control-plane node to save money, so what else keeps it does not matter.
fn worth_reading(node: &BlockedNode) -> impl Iterator<Item = &BlockReason> {
    let is_control_plane = |reason: &BlockReason| reason.code == "control-plane";
    let is_settled = node.reasons.iter().any(is_control_plane);
    node.reasons.iter().filter(move |reason| !is_settled || is_control_plane(reason))
}

/// One pod by its name, and several by their workload's.
fn pods(reasons: &[&BlockReason]) -> Option<String> {
    match reasons {
        [only] => only.pod.clone(),
        _ => Some(format!("{} ({})", reasons[0].workload.as_ref()?, count(reasons.len(), "pod"))),
    }
}
