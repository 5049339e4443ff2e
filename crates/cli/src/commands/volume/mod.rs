//! `whatif volume`.

mod reachability;

use std::path::PathBuf;

use whatif_api::questions::volume::{ClaimReport, Segments, VolumePlacement, VolumeQuestion, Volumes};

use crate::commands::prelude::*;

const EXAMPLES: &str = "\
Examples:
  whatif volume
  whatif volume shop/data-db-0
  whatif volume -f claim.yaml
  whatif volume --class fast --size 200Gi --node worker-a1
  whatif volume --clone-of data/data-ledger-0";

/// Where would this claim be provisioned, and which nodes could then use it?
///
/// With no claim, it shows what can reach what: domains, their nodes, owners, capacity and volumes.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A claim of the cluster: NAME, pvc/NAME or NAMESPACE/NAME
    #[arg(value_name = "CLAIM", num_args = 0..=2)]
    claim: Vec<String>,

    /// PersistentVolumeClaims: a file or folder, or - for stdin; repeatable
    #[arg(short, long, value_name = "FILE")]
    filename: Vec<PathBuf>,

    /// A new claim's StorageClass [default: its source's, or the cluster's default]
    #[arg(long, value_name = "NAME")]
    class: Option<String>,

    /// A new claim's size, such as 10Gi [default: its source's]
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    size: Option<String>,

    /// A new claim's name, by which an Immediate class chooses a topology
    #[arg(long, value_name = "NAME")]
    name: Option<String>,

    /// The new claim is a clone of this one
    #[arg(long, value_name = "CLAIM")]
    clone_of: Option<String>,

    /// The new claim is restored from this snapshot
    #[arg(long, value_name = "SNAPSHOT")]
    restore_from: Option<String>,

    /// The node of the claim's pod
    #[arg(long, value_name = "NODE")]
    node: Option<String>,

    /// The driver's provisioner runs with --strict-topology
    #[arg(long)]
    strict_topology: bool,

    /// The driver's provisioner runs with --immediate-topology=false
    #[arg(long)]
    no_immediate_topology: bool,
}

impl Args {
    pub fn run(self, flags: &Flags) -> Result<Verdict, Failure> {
        let question = VolumeQuestion {
            manifest: session::manifest(flags, &self.filename, "-f")?,
            claim: (!self.claim.is_empty()).then(|| self.claim.join(" ")),
            namespace: flags.namespace.clone(),
            class: self.class,
            size: self.size,
            name: self.name,
            clone_of: self.clone_of,
            restore_from: self.restore_from,
            node: self.node,
            strict_topology: self.strict_topology,
            no_immediate_topology: self.no_immediate_topology,
        };
        if flags.namespace.is_some() && flags.scenario.with.is_empty() && whatif_api::Ask::is_description(&question) {
            return Err(Failure::usage("--namespace would do nothing without a claim: name one, or leave it out"));
        }
        session::ask(flags, &question)
    }
}

impl Describe for Volumes {
    fn tone(&self, ok: bool) -> Tone {
        if self.reachability.is_some() { Tone::Plain } else { Tone::of(ok) }
    }

    fn describe(&self, document: &mut Document) {
        for claim in &self.claims {
            if self.claims.len() > 1 {
                document.headline(Tone::of(claim.ok), &claim.headline);
            }
            describe_claim(claim, document);
        }
        if let Some(reachability) = &self.reachability {
            reachability::describe(reachability, document);
        }
    }
}

fn describe_claim(claim: &ClaimReport, document: &mut Document) {
    let class = claim.class.as_ref().map_or("no class".to_owned(), |class| format!("class {class}"));
    let facts = [Some(claim.size.clone()), Some(class), claim.binding_mode.map(str::to_owned)];
    let driver = claim.driver.iter().map(|driver| format!("by {driver}"));
    document.row(Row::new(Tone::Plain, "Claim", facts.into_iter().flatten().chain(driver).join(", ")));
    if let [only] = claim.placements.as_slice() {
        return describe_placement(only, document);
    }
    let row = |placement: &VolumePlacement| {
        let nodes = document.names(placement.when_pod_on.iter().flatten());
        let said = [&placement.scheduler_message, &placement.failure.as_ref().and_then(|it| it.message.clone())];
        let said: Vec<_> = said.into_iter().flatten().filter(|_| document.wide).cloned().collect();
        Row::new(Tone::of(placement.ok), "Pod on", nodes).details([format!("it {}", placement.summary)]).details(said)
    };
    let rows: Vec<_> = claim.placements.iter().map(row).collect();
    document.rows(rows, "group");
    document.note("--node NODE shows one of these in full.");
}

fn describe_placement(placement: &VolumePlacement, document: &mut Document) {
    let plain = |label, text: String| Row::new(Tone::Plain, label, text);
    if let Some(nodes) = &placement.when_pod_on {
        document.row(plain("Pod on", document.names(nodes)));
    }
    if let Some(request) = &placement.accessibility {
        let list = |topologies: &[Segments]| {
            let names = topologies.iter().map(|topology| topology.values().dedup().join("/"));
            document.names(names)
        };
        document.row(match request.requisite.is_empty() {
            true => plain("Request", "no topology requirement".to_owned()),
            false => plain("Request", format!("requisite: {}", list(&request.requisite)))
                .details([format!("preferred, in order: {}", list(&request.preferred))]),
        });
    }
    let pools = placement.candidates.iter().map(|it| {
        let tone = if it.verdict == "chosen" { Tone::Good } else { Tone::Plain };
        Row::new(tone, "Pools", format!("{}: {}", it.verdict, it.detail)).about(format!("{}/{}", it.owner, it.pool))
    });
    document.rows(pools, "pool");
    if let Some(message) = &placement.scheduler_message {
        document.row(Row::new(Tone::Bad, "Scheduler", message));
    }
    if let Some(message) =
        placement.failure.as_ref().and_then(|it| it.message.as_ref().filter(|said| **said != it.cause))
    {
        document.row(Row::new(Tone::Bad, "Event", message));
    }
    let Some(volume) = &placement.volume else { return };
    if let Some(name) = &volume.name {
        document.row(plain("Volume", name.to_string()));
    }
    if !volume.nodes.is_empty() {
        document.row(plain("Usable on", document.names(&volume.nodes)));
    }
    if !placement.stranded_pods.is_empty() {
        let text = "its node selector, affinity and tolerations allow none of those nodes, and a volume never moves";
        let advice = "Recreate the claim with a WaitForFirstConsumer class, or let the pod run where the volume is.";
        document.row(
            Row::new(Tone::Bad, "Stranded", text).about(document.names(&placement.stranded_pods)).details([advice]),
        );
    }
}
