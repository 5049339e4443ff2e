//! Which nodes could go, and which other machines would be cheaper?

mod cheaper;
mod freed;
mod margin;
mod reasons;

use whatif_model::{NodeId, Warning};
use whatif_sim::Reporting;
use whatif_sim::autoscalers::Autoscaler;
use whatif_sim::autoscalers::cluster_autoscaler::ScaleDown;
use whatif_sim::cost::{Machines, price_of};
pub use whatif_sim::questions::consolidate::Survive;
use whatif_sim::questions::consolidate::{Blocker, Margin, Options, Step, consolidate, machines};
use whatif_sim::report::Outcome;
use whatif_sim::traffic::{Effect, Statements};

pub use self::cheaper::{LowerBound, PoolProposal, ProposedZone};
pub use self::freed::{Freed, RightsizingGain, Savings};
pub use self::margin::KeptMargin;
pub use self::reasons::{BlockReason, BlockedNode};
use super::lookup;
use crate::Cost;
use crate::ask::Wanted;
use crate::change::growth::{self, NewNode};
use crate::change::{self, PodChange, Why};
use crate::questions::prelude::*;
use crate::scenario::PeakEffect;

const ONLY_ONE_HAS_A_THRESHOLD: &str = "only cluster-autoscaler has a threshold: name it as the autoscaler";

/// Which nodes could go? With no `nodes` and no `selector`, every node is considered.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct ConsolidateQuestion {
    /// Only these are considered, and the answer is yes only if all of them can go.
    pub nodes: Vec<String>,
    /// A label selector: only these nodes are considered.
    pub selector: Option<String>,
    /// Apply this program's rules too. By default, those of the one that the cluster has.
    pub autoscaler: Option<NodeAutoscaler>,
    /// cluster-autoscaler's `--scale-down-utilization-threshold`, from 0 to 1. By default its own, or else 0.5.
    pub utilization_threshold: Option<f64>,
    /// The margin to keep. By default `current`, or `none` where the question is what an autoscaler would do.
    pub survive: Option<Survive>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum NodeAutoscaler {
    ClusterAutoscaler,
    Karpenter,
}

/// Each node that was considered is in exactly one of `plan`, `aloneOnly` and `blocked`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Consolidation {
    pub autoscaler: Option<NodeAutoscaler>,
    /// Drain and delete these, one after another.
    pub plan: Vec<PlanStep>,
    /// Nodes that could go alone, but not as well as those of the plan.
    pub alone_only: Vec<Name>,
    pub blocked: Vec<BlockedNode>,
    /// The cheaper nodes that take the place of some that go.
    pub new_nodes: Vec<NewNode>,
    /// Less what those add.
    pub freed: Freed,
    /// With prices.
    pub savings: Option<Savings>,
    /// What the plan adds to the bill.
    pub cost: Cost,
    pub margin: KeptMargin,
    /// Cheaper instance types.
    pub proposals: Vec<PoolProposal>,
    /// Pools that are too large to rehearse other types for, unless `selector` asks about them.
    pub untried_pools: Vec<Name>,
    /// Null if no node has a price, or if the question names nodes.
    pub lower_bound: Option<LowerBound>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rightsizing_gain: Option<RightsizingGain>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlanStep {
    pub node: Name,
    pub instance_type: Option<Name>,
    /// The largest requested share of its CPU, memory and GPUs at the start, from 0 to 1.
    pub utilization: f64,
    pub hourly_price: Option<f64>,
    /// The one of `newNodes` that takes its place.
    pub replacement: Option<Name>,
    /// The pods that leave it. One that an earlier step moved here has the name that it had at the start.
    pub pods: Vec<PodChange>,
}

impl NodeAutoscaler {
    pub fn name(self) -> &'static str {
        match self {
            Self::ClusterAutoscaler => "cluster-autoscaler",
            Self::Karpenter => "Karpenter",
        }
    }
}

impl Ask for ConsolidateQuestion {
    type Report = Consolidation;

    fn validate(&self) -> Result<(), Error> {
        lookup::selector(self.selector.as_deref(), "selector")?;
        let invalid = |why| Err(Error::invalid("utilizationThreshold", why));
        match self.utilization_threshold {
            Some(_) if self.autoscaler == Some(NodeAutoscaler::Karpenter) => invalid(ONLY_ONE_HAS_A_THRESHOLD),
            Some(share) if !(0.0..=1.0).contains(&share) => invalid("write a share from 0 to 1, such as 0.5"),
            _ => Ok(()),
        }
    }

    fn has_remedies(&self, _: &whatif_model::Cluster) -> bool {
        !self.nodes.is_empty()
    }

    fn takes_peak(&self) -> bool {
        true
    }

    fn ask(&self, context: &mut Context<'_>) -> Result<Answer<Consolidation>, Error> {
        let cluster = context.cluster;
        let nodes: Vec<NodeId> = match (&self.nodes[..], &self.selector) {
            ([], None) => cluster.nodes.ids().collect(),
            (names, selector) => names::nodes(cluster, names, selector.as_deref())?,
        };
        let mut autoscaler = match self.autoscaler {
            Some(NodeAutoscaler::ClusterAutoscaler) => Some(Autoscaler::Cluster(ScaleDown::of(cluster))),
            Some(NodeAutoscaler::Karpenter) => Some(Autoscaler::Karpenter),
            None => Autoscaler::of(cluster),
        };
        match (&mut autoscaler, self.utilization_threshold) {
            (Some(Autoscaler::Cluster(flags)), Some(threshold)) => flags.threshold = threshold,
            (_, Some(_)) => return Err(Error::invalid("utilizationThreshold", ONLY_ONE_HAS_A_THRESHOLD)),
            (_, None) => {}
        }
        let is_karpenter = autoscaler == Some(Autoscaler::Karpenter);
        let start = context.world();
        // An autoscaler keeps no margin, so neither does the answer to what one would do.
        let is_forecast = self.autoscaler.is_some() || (autoscaler.is_some() && !self.nodes.is_empty());
        let usual = if is_forecast && context.peak.is_none() { Survive::None } else { Survive::Current };
        let margin = Margin { survive: self.survive.unwrap_or(usual), peak: context.peak };
        if margin.survive == Survive::Zone && cluster.nodes.iter().all(|(_, node)| node.zone().is_none()) {
            return Err(Error::new(ErrorKind::Unanswerable, "no node has a zone label, so no zone can be lost")
                .in_field("survive"));
        }
        let is_survey = self.nodes.is_empty();
        let options = Options { autoscaler, margin, wants_all: !is_survey, proposes: is_survey && !is_forecast };
        let mut result = consolidate(&mut start.clone(), &nodes, options)?;
        let gain = |before: &whatif_model::Cluster| {
            let nodes = nodes.iter().copied().filter(|id| before.nodes.get(*id).is_some()).collect_vec();
            let without = consolidate(&mut context.world_of(before).reporting(Reporting::Verdict), &nodes, options)?;
            let added = (cluster.nodes.len() as i64 - before.nodes.len() as i64, Machines::added(before, cluster));
            Ok::<_, Error>(RightsizingGain::new(cluster, added, &result, &without))
        };
        let rightsizing_gain = context
            .before_rightsizing
            .filter(|_| is_survey && context.wanted != Wanted::Verdict)
            .map(gain)
            .transpose()?;
        context.peak_effect = result.peak.as_ref().map(|peak| PeakEffect::new(cluster, peak));
        let going = result.plan.iter().filter_map(|step| cluster.nodes.id(&step.node.name)).collect_vec();
        let ways = Effect::of(&start, &Statements::default(), &going, None).through_nodes;
        let services = ways.iter().map(|way| way.service.key.clone()).dedup().collect_vec();
        context.warn((!services.is_empty()).then_some(Warning::PlanRemovesTargets { services }));
        let blockers = result.blocked.iter().flat_map(|(_, blockers)| blockers).filter(|_| !self.nodes.is_empty());
        context
            .observations
            .add_pods(blockers.filter_map(|it| if let Blocker::Pod(result) = it { Some(&**result) } else { None }));
        context.observations.add_pods(result.plan.iter().flat_map(|step| &step.pods));
        context.warn(
            std::mem::take(&mut result.warnings)
                .into_iter()
                .chain(is_karpenter.then_some(Warning::KarpenterMayReplace)),
        );
        context.warn(casualties(&result.plan).into_iter().chain(interruptions(&result.plan)));
        let bill = machines(&result.plan).bill(cluster);
        context.warn(crate::base::cost::unpriced(cluster, &bill));
        let cost = Cost::of_bill(cluster, &bill);
        let report = Consolidation {
            autoscaler: autoscaler
                .map(|_| if is_karpenter { NodeAutoscaler::Karpenter } else { NodeAutoscaler::ClusterAutoscaler }),
            new_nodes: growth::new_nodes(context, result.plan.iter().filter_map(|step| step.replacement.as_ref())),
            freed: Freed::by(&result.plan),
            margin: KeptMargin::new(cluster, margin, &result),
            proposals: result.proposals.iter().map(|it| PoolProposal::new(cluster, it)).collect(),
            untried_pools: result.untried.iter().map(Name::from).collect(),
            lower_bound: LowerBound::new(cluster, &result),
            rightsizing_gain,
            savings: Savings::of(&cost),
            cost,
            plan: result.plan.iter().map(|step| plan_step(cluster, step)).collect(),
            alone_only: result.alone_only.iter().map(|node| Name::from(&node.name)).collect(),
            blocked: result.blocked.iter().map(|(node, blockers)| BlockedNode::new(cluster, node, blockers)).collect(),
        };
        context.machines = machines(&result.plan);
        let ok = report.margin.unmet.is_empty() && (is_survey || report.plan.len() == nodes.len());
        Ok(Answer::new(ok, report.headline(is_survey), report))
    }
}

fn plan_step(cluster: &whatif_model::Cluster, step: &Step) -> PlanStep {
    PlanStep {
        node: Name::from(&step.node.name),
        instance_type: step.node.instance_type().map(Name::from),
        utilization: (step.utilisation * 1000.0).round() / 1000.0,
        hourly_price: price_of(cluster, &step.node).map(|it| it.hourly as f64 / 1e6),
        replacement: step.replacement.as_ref().map(|it| Name::from(&it.node.name)),
        pods: step.pods.iter().map(|result| change::pod(result, Why::given(result, None).as_ref())).collect(),
    }
}

/// An autoscaler removes some nodes at the cost of a pod.
fn casualties(plan: &[Step]) -> Option<Warning> {
    let results = plan.iter().flat_map(|step| &step.pods).filter(|result| result.outcome != Outcome::Moves);
    let pods: Vec<_> = results.map(|result| result.pod.key.clone()).collect();
    (!pods.is_empty()).then_some(Warning::PlanLosesPods { pods })
}

fn interruptions(plan: &[Step]) -> Option<Warning> {
    let mut workloads: Vec<String> = plan.iter().flat_map(|step| &step.interrupted).map(words::short).collect();
    workloads.sort();
    workloads.dedup();
    (!workloads.is_empty()).then_some(Warning::PlanInterrupts { workloads })
}

impl Consolidation {
    pub fn considered(&self) -> usize {
        self.plan.len() + self.alone_only.len() + self.blocked.len()
    }

    fn headline(&self, is_survey: bool) -> String {
        let savings = self.cost.monthly.filter(|it| *it < 0.0);
        let savings = savings.map(|it| format!(", and saving {} a month{}", self.cost.money(it), self.cost.basis()));
        let gain = format!("freeing {}{}", self.freed.text(), savings.unwrap_or_default());
        if let Some(unmet) = self.margin.unmet.first() {
            return format!("Even with every node, {unmet}.");
        }
        // What is held back for the margin is no forecast of the autoscaler's.
        let is_held_back = self.blocked.iter().flat_map(|node| &node.reasons).any(|reason| reason.code == "margin");
        let (program, total) =
            (self.autoscaler.filter(|_| !is_held_back).map(NodeAutoscaler::name), count(self.considered(), "node"));
        match (&self.plan[..], &self.blocked[..], program) {
            ([step], _, None) if !is_survey && self.considered() == 1 => format!("{} can go, {gain}.", step.node),
            ([step], _, Some(it)) if self.considered() == 1 && step.replacement.is_some() => {
                format!("{it} would replace {} with a cheaper node, {gain}.", step.node)
            }
            ([step], _, Some(it)) if self.considered() == 1 => format!("{it} would remove {}, {gain}.", step.node),
            ([], [only], _) if self.considered() == 1 && is_held_back => {
                format!("{} cannot go: {}.", only.node, only.reasons[0].message)
            }
            ([], [only], _) if self.considered() == 1 => {
                let (name, reasons) = (&only.node, count(only.reasons.len(), "reason"));
                let fit = if only.fits_elsewhere == Some(true) { ", although its pods fit elsewhere" } else { "" };
                let verdict = program.map_or(format!("{name} cannot go"), |it| format!("{it} would keep {name}"));
                format!("{verdict} for {reasons}{fit}.")
            }
            ([], _, None) => format!("None of {total} can go."),
            (plan, _, None) => format!("{} of {total} can go, {gain}.", thousands(plan.len())),
            (plan, blocked, Some(it)) => {
                let verdict = match plan.len() {
                    0 => format!("{it} would remove none of {total}."),
                    going if self.new_nodes.is_empty() => {
                        format!("{it} would remove {} of {total}, {gain}.", thousands(going))
                    }
                    going => {
                        let cheaper = count(self.new_nodes.len(), "cheaper node");
                        format!("{it} would swap {} of {total} for {cheaper}, {gain}.", thousands(going))
                    }
                };
                match blocked.iter().filter(|node| node.fits_elsewhere == Some(true)).count() {
                    0 => verdict,
                    kept => words::headline([
                        format!(
                            "{}; it would keep {} whose pods fit elsewhere.",
                            verdict.trim_end_matches('.'),
                            thousands(kept)
                        ),
                        verdict,
                    ]),
                }
            }
        }
    }
}
