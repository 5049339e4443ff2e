//! Which workloads would suffer from any one drain, node loss or zone loss?

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use whatif_model::{Cluster, NodeId, Owner, Seconds, Sym, Warning, WarningSet};

use super::outage::outage_verdict;
use crate::control_plane::Stop;
use crate::controllers::node_lifecycle::Failure;
use crate::controllers::scheduler::was_tight;
use crate::drain::DrainOptions;
use crate::questions::orders;
use crate::questions::orders::fails_in_some_order;
use crate::report::{Health, Outcome, PodResult, Report, diagnose_to};
use crate::unschedulable::Depth;
use crate::{Halt, World};

/// Trials are merged a batch at a time, so that memory follows the number of workloads and not of nodes.
const BATCH: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "AuditEvent")]
pub enum Event {
    Drain,
    NodeLoss,
    ZoneLoss,
}

// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Harm {
    /// It ends with no Ready pod.
    Down,
    /// One of its pods cannot be evicted.
    BlocksDrain,
    /// It ends with fewer Ready pods, or a running pod is lost.
    Degraded,
    /// It has no Ready pod for a time.
    Interrupted,
}

/// One way in which one workload suffers.
#[derive(Clone, Debug)]
pub struct Risk {
    pub event: Event,
    pub harm: Harm,
    /// The nodes or zones at which it does, by name.
    pub places: Vec<Sym>,
    /// How it fares at the first of them, and the pod that shows why.
    pub health: Health,
    pub example: Option<PodResult>,
    /// The longest at any of them.
    pub seconds_at_zero: Seconds,
}

#[derive(Clone, Debug)]
pub struct Tally {
    pub event: Event,
    pub tried: usize,
    /// The nodes or zones at which the audit fails, by name.
    pub failed: Vec<Sym>,
    /// Those of them whose loss stops the control plane.
    pub stops: Vec<(Sym, Stop)>,
}

#[derive(Clone, Debug)]
pub struct AuditReport {
    pub tallies: Vec<Tally>,
    /// The workload most at risk first, and each one's worst risk first.
    pub workloads: Vec<(Owner, Vec<Risk>)>,
    pub warnings: Vec<Warning>,
}

impl Event {
    pub const ALL: [Self; 3] = [Self::Drain, Self::NodeLoss, Self::ZoneLoss];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Drain => "drain",
            Self::NodeLoss => "node loss",
            Self::ZoneLoss => "zone loss",
        }
    }
}

impl Risk {
    /// A drain must do no lasting harm. After a loss it is enough that one pod comes back.
    pub fn fails_audit(&self) -> bool {
        self.harm == Harm::Down || (self.event == Event::Drain && self.harm != Harm::Interrupted)
    }

    /// What is done on purpose, or to one node, is likelier than the loss of a zone.
    pub fn rank(&self) -> impl Ord + use<> {
        (!self.fails_audit(), self.event, self.harm, Reverse((self.places.len(), self.seconds_at_zero)))
    }
}

impl AuditReport {
    pub fn is_ok(&self) -> bool {
        self.tallies.iter().all(|tally| tally.failed.is_empty())
    }
}

struct Findings {
    is_ok: bool,
    stop: Option<Stop>,
    depends_on_order: bool,
    risks: Vec<Risk>,
    warnings: Vec<Warning>,
}

/// Tries each of `events` at each of `nodes`, or at each of their zones. `world` only comes to rest.
pub fn audit(world: &mut World, nodes: &[NodeId], events: &[Event], nodes_deleted: bool) -> Result<AuditReport, Halt> {
    let mut warnings: WarningSet = world.come_to_rest()?;
    // The events at one node move the same workloads' pods, so the second finds those in the processor's cache.
    let (of_zones, of_nodes): (Vec<Event>, Vec<Event>) = events.iter().partition(|event| **event == Event::ZoneLoss);
    let trials = [of_zones, of_nodes]
        .into_iter()
        .filter_map(|events| Some((places(world.cluster(), nodes, *events.first()?), events)));
    let trials = Vec::from_iter(trials);
    let sizes = trials.iter().flat_map(|(places, events)| places.iter().map(|(_, nodes)| nodes.len() * events.len()));
    world.progress().set(0, sizes.sum::<usize>() as u64);
    // Side by side, since the few long zone losses would leave threads idle.
    let swept = trials.par_iter().map(|(places, events)| sweep(world, events, places, nodes_deleted));
    let mut sweeps = Vec::from_iter(swept.collect::<Result<Vec<_>, _>>()?.into_iter().flatten());
    sweeps.sort_by_key(|sweep| events.iter().position(|event| *event == sweep.tally.event));
    let (mut tallies, mut risks) = (Vec::new(), Vec::new());
    for sweep in sweeps {
        tallies.push(sweep.tally);
        risks.extend(sweep.risks.into_values());
        warnings.merge(sweep.warnings);
        warnings.extend(orders::depends_on_order(&sweep.order_dependent));
    }
    Ok(AuditReport { tallies, workloads: rank(risks.into_iter()), warnings: warnings.into_iter().collect() })
}

/// One event, tried at every place.
struct Sweep {
    tally: Tally,
    risks: BTreeMap<(Owner, Harm), Risk>,
    warnings: WarningSet,
    order_dependent: Vec<Sym>,
}

impl Sweep {
    fn new(event: Event, tried: usize) -> Self {
        let (failed, stops, risks, warnings, order_dependent) = Default::default();
        Self { tally: Tally { event, tried, failed, stops }, risks, warnings, order_dependent }
    }

    fn add(&mut self, place: &Sym, findings: Findings) {
        self.tally.failed.extend((!findings.is_ok).then(|| place.clone()));
        self.tally.stops.extend(findings.stop.map(|stop| (place.clone(), stop)));
        self.order_dependent.extend(findings.depends_on_order.then(|| place.clone()));
        self.warnings.extend(findings.warnings);
        for risk in findings.risks {
            let seconds = risk.seconds_at_zero;
            let known = self.risks.entry(key_of(&risk)).and_modify(|known| known.places.push(place.clone()));
            let known = known.or_insert(risk);
            known.seconds_at_zero = known.seconds_at_zero.max(seconds);
        }
    }
}

fn sweep(
    world: &World,
    events: &[Event],
    places: &[(Sym, Vec<NodeId>)],
    nodes_deleted: bool,
) -> Result<Vec<Sweep>, Halt> {
    let mut sweeps = Vec::from_iter(events.iter().map(|event| Sweep::new(*event, places.len())));
    for batch in places.chunks(BATCH) {
        let run = |(place, nodes): &(Sym, Vec<NodeId>)| {
            let run = |sweep: &Sweep| {
                let attempt = Attempt::run(world, sweep.tally.event, place, nodes, nodes_deleted)?;
                nodes.iter().for_each(|_| world.progress().advance());
                Ok(findings(attempt, |risk| sweep.risks.contains_key(&key_of(risk))))
            };
            sweeps.iter().map(run).collect::<Result<Vec<Findings>, Halt>>()
        };
        let results: Vec<_> = batch.par_iter().map(run).collect::<Result<_, _>>()?;
        for ((place, _), found) in batch.iter().zip(results) {
            sweeps.iter_mut().zip(found).for_each(|(sweep, findings)| sweep.add(place, findings));
        }
    }
    Ok(sweeps)
}

fn key_of(risk: &Risk) -> (Owner, Harm) {
    (risk.health.workload.clone(), risk.harm)
}

/// Each node or zone by name, with its nodes. A zone is lost whole, even if only some of its nodes are audited.
pub(super) fn places(cluster: &Cluster, nodes: &[NodeId], event: Event) -> Vec<(Sym, Vec<NodeId>)> {
    let machines = nodes.iter().map(|id| (*id, &cluster.nodes[*id])).filter(|(_, node)| !node.is_virtual());
    let mut places: BTreeMap<Sym, Vec<NodeId>> = match event {
        Event::ZoneLoss => machines.filter_map(|(_, node)| Some((node.zone()?.clone(), Vec::new()))).collect(),
        _ => machines.map(|(id, node)| (node.name.clone(), vec![id])).collect(),
    };
    for (id, node) in cluster.nodes.iter().filter(|_| event == Event::ZoneLoss) {
        node.zone().and_then(|zone| places.get_mut(zone)).into_iter().for_each(|members| members.push(id));
    }
    places.into_iter().collect()
}

/// One event at one place.
pub(super) struct Attempt {
    pub fork: World,
    pub report: Report,
    stop: Option<Stop>,
    pub risks: Vec<Risk>,
    pub is_ok: bool,
    pub depends_on_order: bool,
    /// How often it was simulated.
    pub runs: usize,
}

impl Attempt {
    pub fn run(world: &World, event: Event, place: &Sym, nodes: &[NodeId], nodes_deleted: bool) -> Result<Self, Halt> {
        let drain = |fork: &mut World| {
            fork.start_drain(nodes, DrainOptions::default());
            fork.settle().map(|()| Report::undiagnosed(fork))
        };
        let zones = Vec::from_iter((event == Event::ZoneLoss).then(|| place.clone()));
        let failure = Failure { nodes: nodes.to_vec(), storage_owners: Vec::new(), nodes_deleted, zones };
        let mut fork = world.clone();
        let (report, stop) = match event {
            Event::Drain => (drain(&mut fork)?, None),
            _ => outage_verdict(&mut fork, &failure).map(|outage| (outage.report, outage.response.stop))?,
        };
        // With no control plane every workload suffers alike, and that has one cause and one cure.
        let risks = if stop.is_some() { Vec::new() } else { risks_in(&report, event, place) };
        let is_ok =
            if event == Event::Drain { report.is_ok() } else { stop.is_none() && !risks.iter().any(Risk::fails_audit) };
        let is_doubtful = event == Event::Drain && is_ok && was_tight(&fork);
        let depends_on_order = is_doubtful && fails_in_some_order(world, |mut fork| Ok(drain(&mut fork)?.is_ok()))?;
        let runs = 1 + if is_doubtful { orders::ORDERS as usize } else { 0 };
        Ok(Self { fork, report, stop, risks, is_ok, depends_on_order, runs })
    }
}

fn findings(attempt: Attempt, is_known: impl Fn(&Risk) -> bool) -> Findings {
    let Attempt { fork, report, stop, mut risks, is_ok, depends_on_order, .. } = attempt;
    for risk in risks.iter_mut().filter(|risk| !is_known(risk)) {
        diagnose_to(&fork, risk.example.as_mut_slice(), Depth::Filters);
    }
    Findings { is_ok, stop, depends_on_order, risks, warnings: report.warnings }
}

/// What one event did to each workload that suffered.
pub fn risks_in(report: &Report, event: Event, place: &Sym) -> Vec<Risk> {
    let of_workload = |results: &[PodResult]| {
        let position = report.workloads.binary_search_by(|health| health.workload.cmp(&results[0].workload));
        let health = &report.workloads[position.ok()?];
        let has = |outcome| results.iter().any(|result| result.outcome == outcome);
        let harm = match health {
            _ if health.is_down_for_good() => Harm::Down,
            _ if has(Outcome::Blocked) => Harm::BlocksDrain,
            _ if !health.is_ok() || has(Outcome::Lost) => Harm::Degraded,
            _ if health.touches_zero() => Harm::Interrupted,
            _ => return None,
        };
        let example =
            results.iter().filter(|result| result.problem.is_some()).min_by_key(|result| result.outcome).cloned();
        let (places, seconds_at_zero) = (vec![place.clone()], health.seconds_at_zero);
        Some(Risk { event, harm, places, health: health.clone(), example, seconds_at_zero })
    };
    report.pods.chunk_by(|a, b| a.workload == b.workload).filter_map(of_workload).collect()
}

fn rank(risks: impl Iterator<Item = Risk>) -> Vec<(Owner, Vec<Risk>)> {
    let mut by_workload: BTreeMap<Owner, Vec<Risk>> = BTreeMap::new();
    risks.for_each(|risk| by_workload.entry(risk.health.workload.clone()).or_default().push(risk));
    let mut workloads: Vec<_> = by_workload.into_iter().collect();
    workloads.iter_mut().for_each(|(_, risks)| risks.sort_by_key(Risk::rank));
    workloads.sort_by_key(|(_, risks)| risks[0].rank());
    workloads
}
