//! `whatif apply`.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use whatif_api::change::Topic;
use whatif_api::questions::apply::Applier;
use whatif_api::questions::apply::{Apply, ApplyQuestion, ApplyResult, Rollout};

use crate::commands::prelude::*;
use crate::flags::one_of;
use crate::output::{change, scenario};
use crate::timers::DowntimeFlags;

const EXAMPLES: &str = "\
Examples:
  whatif apply -f deploy.yaml
  helm template shop ./chart | whatif apply -f - -n shop
  whatif apply -f deploy.yaml --never-ready
  whatif apply --restart deploy/web --during-drain ip-10-0-1-17";

const APPLIERS: &[(&str, Applier)] = &[
    ("kubectl", Applier::Kubectl),
    ("server-side", Applier::ServerSide),
    ("helm3", Applier::Helm3),
    ("helm4", Applier::Helm4),
];

/// Would these objects roll out?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("what").required(true).multiple(true))]
pub struct Args {
    /// The objects to create or update: a file or folder, or - for stdin; repeatable
    #[arg(short, long, group = "what", value_name = "FILE")]
    filename: Vec<PathBuf>,

    /// Merge as this tool does [default: the one that each live object shows]
    #[arg(long, value_name = "APPLIER", value_parser = one_of(APPLIERS))]
    via: Option<Applier>,
    /// Restart this workload, as `kubectl rollout restart` does; repeatable
    #[arg(long, group = "what", value_name = "WORKLOAD")]
    restart: Vec<String>,

    /// Drain this node at the same time; repeatable
    #[arg(long, value_name = "NODE")]
    during_drain: Vec<String>,

    /// Take it for a bad release, whose pods run and never turn Ready
    #[arg(long)]
    never_ready: bool,

    #[command(flatten)]
    downtime: DowntimeFlags,
}

impl Args {
    pub fn run(self, flags: &Flags) -> Result<Verdict, Failure> {
        let Self { filename, via, restart, during_drain, never_ready, downtime } = self;
        let (fail_on, traffic) = (downtime.fail_on, downtime.settings(flags)?);
        let manifest = session::manifest(flags, &filename, "-f")?;
        session::ask(
            flags,
            &ApplyQuestion {
                manifest,
                via,
                restart,
                namespace: flags.namespace.clone(),
                during_drain,
                never_ready,
                fail_on,
                traffic,
            },
        )
    }
}

impl Describe for Apply {
    fn tone(&self, ok: bool) -> Tone {
        self.change.tone(ok)
    }

    fn describe(&self, document: &mut Document) {
        objections(self, document);
        let touched: HashSet<_> =
            self.change.pods.iter().map(|pod| &pod.workload).dedup().map(ToString::to_string).collect();
        let is_touched = |it: &Rollout| touched.contains(&it.workload);
        let (shown, quiet): (Vec<&Rollout>, Vec<&Rollout>) = self
            .rollouts
            .iter()
            .partition(|it| document.wide || !it.completes || it.result != ApplyResult::Unchanged || is_touched(it));
        let (done, stuck): (Vec<&Rollout>, Vec<&Rollout>) = shown.into_iter().partition(|it| it.completes);
        document.rows(stuck.into_iter().map(row), "workload");

        // The rows of the rollouts tell of the pods that come and go as planned.
        let findings = self.change.findings.iter().filter(|it| {
            document.wide
                || (it.topic == Topic::Dips && !self.drifted.is_empty())
                || !matches!(it.topic, Topic::Placed | Topic::Removed | Topic::Dips)
        });
        change::findings(&findings.cloned().collect_vec(), document);
        document.rows(done.into_iter().map(row), "workload");
        if !quiet.is_empty() {
            document.row(Row::new(Tone::Plain, "Unchanged", document.names(quiet.iter().map(|it| &it.workload))));
        }
        if !self.peak.is_empty() {
            document.row(Row::new(Tone::Plain, "Peak", format!("{} more than now", scenario::amounts(&self.peak))));
        }
        if let ignored @ [_, ..] = &self.with_result(ApplyResult::Ignored)[..] {
            let text = format!(
                "{}, on which no placement depends: {}",
                count(ignored.len(), "object"),
                document.names(ignored)
            );
            document.row(Row::new(Tone::Plain, "Left out", text));
        }
        change::tables(&self.change, document);
    }
}

/// The objects that make it a no by themselves.
pub(super) fn objections(apply: &Apply, document: &mut Document) {
    let refused = apply.objects.iter().filter(|it| it.result == ApplyResult::Refused);
    document.rows(
        refused.map(|it| Row::new(Tone::Bad, "Refused", it.message.clone().unwrap_or_default()).about(&it.object)),
        "object",
    );
    let dropped = apply.objects.iter().filter_map(|it| {
        let text = format!(
            "from {} replicas to 1, as the last release stated `replicas` and this one does not",
            it.drops_replicas?
        );
        let advice =
            "an autoscaler would add pods only after the others have gone; state `replicas: 1` if that is meant";
        Some(Row::new(Tone::Bad, "Falls", text).about(&it.object).details([advice]))
    });
    document.rows(dropped, "workload");
}

pub(super) fn row(rollout: &Rollout) -> Row {
    let (tone, label) = if rollout.completes { (Tone::Good, "Completes") } else { (Tone::Bad, "Sticks") };
    let lowest =
        (rollout.result != ApplyResult::Created).then(|| format!("{} Ready at the lowest", rollout.lowest_ready));
    let places = [(&rollout.zones, "zone"), (&rollout.nodes, "node")].into_iter().filter(|(pods, _)| !pods.is_empty());
    let end = places.map(|(pods, noun)| spread(pods, noun)).join(" and ");
    let facts = lowest.into_iter().chain((!end.is_empty()).then(|| format!("ends {end}"))).join("; ");
    // A Pending pod has a row of its own, with the scheduler's words.
    let why = rollout.why.iter().filter(|_| !rollout.is_unschedulable);
    Row::new(tone, label, &rollout.text)
        .about(&rollout.workload)
        .details(why)
        .details((!facts.is_empty()).then_some(facts))
}

fn spread(pods: &BTreeMap<String, u32>, noun: &str) -> String {
    let (places, on) = (count(pods.len(), noun), if noun == "zone" { "in" } else { "on" });
    match pods.values().minmax().into_option().filter(|_| pods.len() > 1) {
        None => format!("{on} {}", pods.keys().join("")),
        Some((fewest, most)) if fewest == most => format!("{on} {places} ({} each)", count(*most as usize, "pod")),
        Some((fewest, most)) => format!("{on} {places} ({fewest} to {most} pods each)"),
    }
}
