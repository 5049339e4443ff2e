//! `whatif upgrade`.

use std::collections::HashMap;
use std::time::Duration;

use whatif_api::change::{Change, Finding, Severity, Topic};
use whatif_api::questions::upgrade::UpgradedPool;
use whatif_api::questions::upgrade::{NodeCount, NodeResult, OnTimeout, Pace, Provider, Upgrade, UpgradeQuestion};
use whatif_model::{Key, Owner};

use super::gate::{BaselineFlags, ClusterFlags, Gate, TeamFlags};
use crate::commands::prelude::*;
use crate::connection::duration;
use crate::output::change;
use crate::timers::{DowntimeFlags, seconds_rounded_up};

const EXAMPLES: &str = "\
Examples:
  whatif upgrade
  whatif upgrade --pool general --provider eks
  whatif upgrade -l pool=batch --max-surge 25% --drain-timeout 30m --to c5.4xlarge";

const PROVIDERS: &[(&str, Provider)] = &[
    ("eks", Provider::Eks),
    ("gke", Provider::Gke),
    ("aks", Provider::Aks),
    ("karpenter", Provider::Karpenter),
    ("kured", Provider::Kured),
    ("openshift", Provider::Openshift),
];

/// Would replacing a pool's nodes, or every worker, finish?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Replace the nodes that match this label selector. One that matches no node is taken as --workloads
    #[arg(short = 'l', long)]
    selector: Option<String>,

    /// Replace the nodes of this pool or node group; repeatable
    #[arg(long, value_name = "NAME")]
    pool: Vec<String>,

    /// Take this provider's pace, and what it does on a timeout, as the defaults [default: each pool's own]
    #[arg(long, value_parser = one_of(PROVIDERS), ignore_case = true)]
    provider: Option<Provider>,

    /// How many new nodes may exist before their old ones have gone, such as 2 or 25% [default: 1]
    #[arg(long, value_name = "N")]
    max_surge: Option<String>,

    /// How many old nodes may be drained before new ones are Ready [default: 0, or 1 with no surge]
    #[arg(long, value_name = "N")]
    max_unavailable: Option<String>,

    /// How long each node may take to drain; 0 is for ever [default: 15m]
    #[arg(long, alias = "timeout", value_name = "DURATION", value_parser = duration)]
    drain_timeout: Option<Duration>,

    /// Whether the timeout fails the upgrade, or kills the pods that are left [default: fail]
    #[arg(long, value_name = "ACTION", value_parser = one_of(&[("fail", OnTimeout::Fail), ("force", OnTimeout::Force)]))]
    on_timeout: Option<OnTimeout>,

    /// How long a new node takes to be Ready [default: 2m]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    boot_time: Option<Duration>,

    /// Make the new nodes of this shape, written as for --add-nodes
    #[arg(long, value_name = "SHAPE")]
    to: Option<String>,

    /// Also check the APIs that this version of Kubernetes removes, and the version skew
    #[arg(long, value_name = "VERSION")]
    to_version: Option<String>,

    #[command(flatten)]
    downtime: DowntimeFlags,

    #[command(flatten)]
    team: TeamFlags,

    #[command(flatten)]
    baseline: BaselineFlags,

    #[command(flatten)]
    clusters: ClusterFlags,
}

impl Args {
    pub fn run(self, flags: &Flags) -> Result<Verdict, Failure> {
        let question = UpgradeQuestion {
            selector: self.selector,
            pool: (!self.pool.is_empty()).then(|| self.pool.join(",")),
            provider: self.provider,
            max_surge: self.max_surge.map(NodeCount::Text),
            max_unavailable: self.max_unavailable.map(NodeCount::Text),
            drain_timeout: self.drain_timeout.map(seconds_rounded_up),
            on_timeout: self.on_timeout,
            boot_time: self.boot_time.map(seconds_rounded_up),
            to: self.to,
            to_version: self.to_version,
            team: self.team.team(flags),
            fail_on: self.downtime.fail_on,
            traffic: self.downtime.settings(flags)?,
        };
        Gate { baseline: self.baseline, clusters: self.clusters, is_whole_audit: false }
            .ask(flags, "upgrade", &question)
    }
}

impl Describe for Upgrade {
    fn tone(&self, ok: bool) -> Tone {
        self.change.tone(ok)
    }

    fn describe(&self, document: &mut Document) {
        if let Some(new) = &self.new_version {
            document.rows(new.skew.iter().map(|why| Row::new(Tone::Bad, "Skew", why)), "line");
            let removed = new.removed_apis.iter().map(|it| {
                let advice = it.replacement.as_ref().map(|version| format!("; use {version}")).unwrap_or_default();
                let text = format!("is written as {}, which {} removes{advice}", it.api_version, it.removed_in);
                Row::new(Tone::Bad, "Removed", text).about(&it.object)
            });
            document.rows(removed, "object");
        }
        if let [first, later @ ..] = &self.nodes_with(NodeResult::Stuck)[..] {
            let text =
                format!("{first}, with {} of {} done", thousands(self.replaced), count(self.nodes.len(), "node"));
            let later = (!later.is_empty()).then(|| format!("once past it, also at {}", document.names(later)));
            let rest = (self.replaced + 1 < self.nodes.len())
                .then_some("the lines below cover all the nodes, as if it went on");
            document.row(Row::new(Tone::Bad, "Sticks at", text).details(later).details(rest));
        }
        if let nodes @ [_, ..] = &self.nodes_with(NodeResult::Forced)[..] {
            document.row(Row::new(Tone::Bad, "Forces", document.names(nodes)));
        }
        let is_urgent = |it: &Finding| {
            document.wide || it.severity == Severity::Error || matches!(it.topic, Topic::Down | Topic::Cost)
        };
        let (urgent, rest): (Vec<_>, Vec<_>) = self.change.findings.iter().cloned().partition(is_urgent);
        change::findings(&with_owners(&self.change, urgent), document);
        if !document.wide {
            let rest = rest.iter().map(|it| it.label.to_lowercase()).dedup_with_count();
            let rest = rest.map(|(lines, label)| if lines == 1 { label } else { format!("{label} ({lines})") });
            let text = format!("{}: --wide shows them", words::all_of(rest.chain(["pace".to_owned()]).collect_vec()));
            return document.row(Row::new(Tone::Plain, "Also", text));
        }
        let row = |it: &UpgradedPool| {
            let row = Row::new(Tone::Plain, "Pace", if it.drift { drift(&it.pace) } else { pace(&it.pace) });
            let provider = PROVIDERS.iter().find(|(_, own)| Some(*own) == it.provider).map(|(name, _)| name);
            it.pool
                .as_ref()
                .zip(provider)
                .into_iter()
                .fold(row, |row, (pool, name)| row.about(format!("{pool} ({name})")))
        };
        document.rows(self.pools.iter().map(row), "pool");
        let rows = self.nodes.iter().map(|node| {
            let successor = node.successor.as_deref().unwrap_or("-").to_owned();
            let [start, length] = [node.starts_at, node.seconds].map(words::duration);
            let result = format!("{:?}", node.result).to_lowercase();
            vec![node.name.to_string(), successor, start, length, result, node.held_by.join(", ")]
        });
        document.table(&["Node", "New node", "Drain starts", "Takes", "Result", "Held by"], rows);
        change::tables(&self.change, document);
    }
}

/// Says who must act on each.
fn with_owners(change: &Change, mut findings: Vec<Finding>) -> Vec<Finding> {
    let workloads: HashMap<&Key, _> = change.pods.iter().map(|it| (&*it.pod, &it.workload)).collect();
    for finding in &mut findings {
        let first = finding.pods.first().and_then(|pod| pod.split_once('/'));
        let by_pod = first.and_then(|(namespace, name)| workloads.get(&Key::new(namespace, name)).copied());
        let is_meant =
            |workload: &Owner| by_pod.map_or_else(|| words::short(workload) == finding.subject, |it| **it == *workload);
        let owner = change.workloads.iter().find(|it| is_meant(&it.workload)).and_then(|it| it.owner.as_ref());
        finding.details.extend(owner.map(|owner| format!("owner: {owner}")));
    }
    findings
}

fn pace(pace: &Pace) -> String {
    let timeout = match (pace.drain_timeout.map(words::duration), pace.on_timeout) {
        (None, _) => "a drain has no timeout".to_owned(),
        (Some(time), OnTimeout::Fail) => format!("a drain fails after {time}"),
        (Some(time), OnTimeout::Force) => format!("a drain is forced after {time}"),
    };
    let (boots, time) = (if pace.in_place { "reboots" } else { "boots" }, words::duration(pace.boot_time));
    let drains =
        pace.max_drains.map(|most| format!(", {} at a time", words::count(most as usize, "drain"))).unwrap_or_default();
    format!(
        "surge {}, unavailable {}{drains}; a node {boots} in {time}; {timeout}",
        pace.max_surge, pace.max_unavailable
    )
}

fn drift(pace: &Pace) -> String {
    let (nodes, boot) = (count(pace.max_surge as usize, "node"), words::duration(pace.boot_time));
    let grace =
        pace.drain_timeout.map_or("has no timeout".to_owned(), |it| format!("is forced after {}", words::duration(it)));
    format!("drift, of {nodes} at a time now; a node boots in {boot}; a drain {grace}")
}
