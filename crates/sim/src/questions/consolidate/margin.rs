//! The margin that a plan keeps: the drains and losses that the cluster survives, today and at the peak.
//!
//! A smaller cluster is audited, and only where a workload suffers is the same event tried on the cluster as it was.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use whatif_model::{NodeId, Owner, Pod, Sym, Warning};

use super::outcome::{Outcome, Pools, Victim};
use super::room::Room;
use super::squeeze::{Choices, Squeeze};
use crate::questions::audit::{Event, Harm, places};
use crate::questions::peak::{self, Peak, PeakReport};
use crate::{Halt, Reporting, World};

/// Events are tried this many at a time, and not by the number of threads, so that any machine does the same work.
const AT_ONCE: usize = 8;
/// On a large cluster the first few are those likeliest to lack room, and the rest must outlast the zones beside them.
const AT_ONCE_AT_LARGE: [usize; 2] = [256, 4096];
/// The events that failed last are tried first and one by one, as they are likely to fail again.
const SUSPECTS: usize = 6;
const SUSPECTS_AT_LARGE: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Survive {
    /// Each drain, node loss and zone loss that is survived now.
    #[default]
    Current,
    /// The loss of any zone, beside all that is survived now.
    Zone,
    /// The loss of any node, and each drain that works now. Zones are not tried.
    Node,
    None,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Margin {
    pub survive: Survive,
    /// It holds at this load too.
    pub peak: Option<Peak>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    /// Every pod of the peak has a place.
    Peak,
    /// The pods of the nodes that go have a place if those go all at once too.
    Together,
    Event(Event, Sym),
}

/// One way in which a cluster falls short of a margin.
#[derive(Clone, Debug)]
pub struct Breach {
    pub test: Test,
    pub is_at_peak: bool,
    /// `None` if it is the control plane that suffers, or if it depends on the order of evictions.
    pub victim: Option<(Owner, Harm)>,
    /// The pods that find no room, or only by luck.
    pub(super) unplaced: Vec<Arc<Pod>>,
}

type Place = (Event, Sym);
type Places = BTreeMap<Place, Vec<NodeId>>;

/// The cluster as it was, under one load.
struct Baseline {
    peak: Option<PeakReport>,
    world: World,
    pools: Pools,
    places: Places,
    known: BTreeMap<Place, Outcome>,
    suspects: Vec<Place>,
    choices: OnceLock<Choices>,
}

pub(super) struct Guard {
    survive: Survive,
    baselines: Vec<Baseline>,
    /// The pods that its trials have moved, which bounds searches alike on any machine.
    pub work: usize,
}

/// What a check found.
#[derive(Default)]
pub(super) struct Check {
    pub breaches: Vec<Breach>,
    /// The unknowns that the margin rests on.
    pub doubts: Vec<Warning>,
}

impl Survive {
    /// The few large trials come first.
    fn events(self) -> &'static [Event] {
        match self {
            Self::Current | Self::Zone => &[Event::ZoneLoss, Event::Drain, Event::NodeLoss],
            Self::Node => &[Event::Drain, Event::NodeLoss],
            Self::None => &[],
        }
    }

    /// What must be survived even if it is not now.
    fn demand(self) -> Option<Event> {
        match self {
            Self::Zone => Some(Event::ZoneLoss),
            Self::Node => Some(Event::NodeLoss),
            Self::Current | Self::None => None,
        }
    }
}

impl Margin {
    pub const NONE: Self = Self { survive: Survive::None, peak: None };

    pub fn is_none(self) -> bool {
        self.survive == Survive::None && self.peak.is_none()
    }
}

/// A plan is made with no autoscaler and no preemption. What it must survive comes with both.
fn under_load(planned: &World, peak: Option<Peak>) -> Result<(World, Option<PeakReport>), Halt> {
    let mut cluster = planned.cluster.clone();
    Arc::make_mut(&mut cluster.provenance).now = planned.now();
    let mut world = crate::simulate(&cluster, planned.scheduler().clone())
        .watched_by(planned.progress.clone())
        .reporting(Reporting::Verdict);
    world.ties = planned.ties.clone();
    world.come_to_rest()?;
    let raised = peak.map(|peak| peak::raise(&mut world, peak)).transpose()?;
    world.come_to_rest()?;
    Ok((world, raised))
}

fn all_places(world: &World, survive: Survive) -> Places {
    let nodes = world.cluster.nodes.ids().collect_vec();
    let of = |event: &Event| {
        places(&world.cluster, &nodes, *event).into_iter().map(|(name, nodes)| ((*event, name), nodes)).collect_vec()
    };
    survive.events().iter().flat_map(of).collect()
}

impl Guard {
    pub fn new(start: &World, margin: Margin) -> Result<Self, Halt> {
        let loads = (margin.survive != Survive::None).then_some(None).into_iter().chain(margin.peak.map(Some));
        let baseline = |peak| {
            let (world, peak) = under_load(start, peak)?;
            let (pools, places) = (Pools::of(&world.cluster), all_places(&world, margin.survive));
            Ok(Baseline {
                peak,
                world,
                pools,
                places,
                known: BTreeMap::new(),
                suspects: Vec::new(),
                choices: OnceLock::new(),
            })
        };
        // The heavier load is the likelier to fail.
        Ok(Self { survive: margin.survive, baselines: loads.rev().map(baseline).try_collect()?, work: 0 })
    }

    pub fn is_idle(&self) -> bool {
        self.baselines.is_empty()
    }

    pub fn survive(&self) -> Survive {
        self.survive
    }

    pub fn peak(&self) -> Option<&PeakReport> {
        self.baselines.first()?.peak.as_ref()
    }

    /// The cluster as it was, under the heavier load.
    pub fn loaded(&self) -> Option<&World> {
        self.baselines.first().map(|it| &it.world)
    }

    /// About the `work` of one check that passes.
    pub fn price(&self) -> usize {
        self.baselines.iter().map(|it| it.world.cluster.pods.len() * self.survive.events().len().max(1)).sum()
    }

    /// What the margin demands, and the cluster lacks even with all its nodes.
    pub fn unmet(&mut self) -> Result<Vec<Breach>, Halt> {
        let mut unmet = Vec::new();
        for baseline in &mut self.baselines {
            unmet.extend(baseline.peak.as_ref().and_then(|peak| starvation(peak, None)));
            let demanded = baseline
                .places
                .keys()
                .filter(|(event, _)| Some(*event) == self.survive.demand())
                .cloned()
                .collect_vec();
            baseline.learn(demanded.iter().cloned())?;
            for place in &demanded {
                let outcome = &baseline.known[place];
                let victim =
                    outcome.victims.iter().filter(|it| it.fails || !it.room_in.is_empty()).min_by_key(|it| it.harm);
                unmet.extend(
                    (victim.is_some() || !outcome.is_ok).then(|| baseline.breach(place, victim.into_iter().collect())),
                );
            }
        }
        Ok(unmet)
    }

    /// Tries the loss of each zone on the cluster as it was, under the heavier load.
    pub fn learn_zones(&mut self) -> Result<(), Halt> {
        let Some(baseline) = self.baselines.first_mut() else { return Ok(()) };
        baseline.learn(baseline.places.keys().filter(|(event, _)| *event == Event::ZoneLoss).cloned().collect_vec())
    }

    /// Of the zones that are learnt, those whose loss leaves the pool enough room, each with the load that it sheds.
    pub fn zones_survived(&self, pool: &Option<Sym>) -> Vec<(Sym, Room)> {
        let known = self.baselines.first().into_iter().flat_map(|it| &it.known);
        let losses = known.filter(|((event, _), _)| *event == Event::ZoneLoss);
        let survived = losses.filter(|(_, outcome)| outcome.victims.iter().all(|it| !it.room_in.contains(pool)));
        survived
            .map(|((_, zone), outcome)| (zone.clone(), outcome.shed.get(pool).copied().unwrap_or_default()))
            .collect()
    }

    /// Stops at the first breach.
    pub fn check(&mut self, planned: &World) -> Result<Check, Halt> {
        let events = self.survive.events();
        let batches = |mut places: Places, baseline: &Baseline, _: &World| {
            let suspects =
                baseline.suspects.iter().take(SUSPECTS).filter_map(|it| places.remove_entry(it)).collect_vec();
            let mut by_event = places.into_iter().into_group_map_by(|((event, _), _)| *event);
            let stages = events.iter().filter_map(|event| by_event.remove(event));
            let others = stages.flat_map(|stage| stage.chunks(AT_ONCE).map(<[_]>::to_vec).collect_vec());
            suspects.into_iter().map(|it| vec![it]).chain(others).collect()
        };
        self.check_in(planned, batches, |_| true, |_| {})
    }

    /// For a check that is too dear to repeat for each breach. It stops only for a lack of room, as one such
    /// breach stands for many.
    pub fn check_at_large(&mut self, planned: &World) -> Result<Check, Halt> {
        let batches = |mut places: Places, baseline: &Baseline, world: &World| {
            world.progress.extend(places.len());
            let suspects = baseline.suspects.iter().filter_map(|it| places.remove_entry(it)).collect_vec();
            let (zones, mut nodes): (Vec<_>, Vec<_>) =
                places.into_iter().partition(|((event, _), _)| *event == Event::ZoneLoss);
            // The events at one node stay together, and find the same workloads in the processor's cache.
            let squeeze = Squeeze::between(baseline.choices.get_or_init(|| Choices::of(&baseline.world)), world);
            nodes.sort_by_cached_key(|((event, name), ids)| (squeeze.of(&world.cluster, ids), name.clone(), *event));
            let [first, later] = AT_ONCE_AT_LARGE;
            let rest = [zones, nodes.split_off(first.min(nodes.len()))].concat();
            [suspects, nodes].into_iter().chain(rest.chunks(later).map(<[_]>::to_vec)).collect()
        };
        self.check_in(planned, batches, |breach| !breach.unplaced.is_empty(), crate::Progress::advance)
    }

    fn check_in(
        &mut self,
        planned: &World,
        batches: impl Fn(Places, &Baseline, &World) -> Vec<Vec<(Place, Vec<NodeId>)>>,
        ends_it: impl Fn(&Breach) -> bool,
        after_each: impl Fn(&crate::Progress) + Sync,
    ) -> Result<Check, Halt> {
        let (mut check, survive) = (Check::default(), self.survive);
        for baseline in &mut self.baselines {
            let (world, raised) = under_load(planned, baseline.peak.as_ref().map(|it| it.peak))?;
            if let Some(raised) = &raised {
                self.work += raised.report.pods.len();
                check.breaches.extend(starvation(raised, baseline.peak.as_ref()));
                check.doubts.extend(raised.report.warnings.iter().cloned());
            }
            let pools = Pools::of(&world.cluster);
            for batch in batches(all_places(&world, survive), baseline, &world) {
                if check.breaches.iter().any(&ends_it) {
                    batch.iter().for_each(|_| after_each(&world.progress));
                    continue;
                }
                let run = |((event, name), nodes): &(Place, Vec<NodeId>)| {
                    let outcome = Outcome::of(&world, &pools, &baseline.world.cluster, *event, name, nodes);
                    after_each(&world.progress);
                    outcome
                };
                let outcomes: Vec<Outcome> = batch.par_iter().with_max_len(2).map(run).collect::<Result<_, _>>()?;
                let tried = || batch.iter().map(|(place, _)| place).zip(&outcomes);
                baseline.learn(tried().flat_map(|(place, now)| baseline.precedents(place, now)).collect_vec())?;
                for (place, now) in tried() {
                    self.work += now.work;
                    check.doubts.extend(now.doubts.iter().cloned());
                    check.breaches.extend(baseline.judge(place, now, survive.demand() == Some(place.0)));
                }
            }
            if !check.breaches.is_empty() {
                break;
            }
        }
        Ok(check)
    }
}

/// The first workload that is shorter of pods at the peak than it was `before`.
fn starvation(now: &PeakReport, before: Option<&PeakReport>) -> Option<Breach> {
    let short = |it: &PeakReport| peak::starved(&it.report).map(|result| result.workload.clone()).counts();
    let (now_short, was_short) = (short(now), before.map(short).unwrap_or_default());
    let worse =
        peak::starved(&now.report).filter(|it| now_short.get(&it.workload) > was_short.get(&it.workload)).collect_vec();
    let victim = Some((worse.first()?.workload.clone(), Harm::Degraded));
    Some(Breach {
        test: Test::Peak,
        is_at_peak: true,
        victim,
        unplaced: worse.iter().map(|it| it.pod.clone()).collect(),
    })
}

impl Baseline {
    fn learn(&mut self, places: impl IntoIterator<Item = Place>) -> Result<(), Halt> {
        let unknown = places.into_iter().filter(|it| !self.known.contains_key(it)).sorted().dedup().collect_vec();
        let run = |place: Place| {
            let outcome =
                Outcome::of(&self.world, &self.pools, &self.world.cluster, place.0, &place.1, &self.places[&place])?;
            Ok((place, outcome))
        };
        let learnt: Vec<_> = unknown.into_par_iter().map(run).collect::<Result<_, Halt>>()?;
        self.known.extend(learnt);
        Ok(())
    }

    /// The trials to compare with, unless nothing is in doubt. A new node stands for those that its pods came from.
    fn precedents(&self, place: &Place, now: &Outcome) -> Vec<Place> {
        let mut doubtful = now.victims.iter().filter(|it| !it.is_as_ever()).peekable();
        let is_unexplained = now.depends_on_order || (!now.is_ok && now.victims.is_empty());
        if self.places.contains_key(place) {
            return Vec::from_iter((doubtful.peek().is_some() || is_unexplained).then(|| place.clone()));
        }
        let cluster = &self.world.cluster;
        let homes = |it: &Victim| {
            cluster.pods_of(&it.workload).into_iter().filter_map(|id| cluster.pods[id].node.clone()).sorted().take(2)
        };
        doubtful.flat_map(homes).map(|node| (place.0, node)).filter(|it| self.places.contains_key(it)).collect()
    }

    /// Whatever suffered from this event before may do so again. Where room was short already, any pod that competes
    /// for that room may be the one that is left out, unless the event `is_demanded`.
    fn judge(&mut self, place: &Place, now: &Outcome, is_demanded: bool) -> Option<Breach> {
        let before = self.precedents(place, now).into_iter().map(|it| &self.known[&it]).collect_vec();
        let had_passed = before.iter().all(|it| it.is_ok);
        // By whether they fail the audit: the workloads that suffered as much, and the pools that were short of room.
        let earlier = [false, true].map(|fails| {
            let victims = before.iter().flat_map(|it| &it.victims).filter(move |it| it.fails || !fails);
            let pools: BTreeSet<_> = victims.clone().flat_map(|it| it.room_in.iter().cloned()).collect();
            (victims.map(|it| &it.workload).collect::<BTreeSet<_>>(), pools)
        });
        let is_excused = |it: &&Victim| {
            let (workloads, short) = &earlier[usize::from(it.fails)];
            let competes = !is_demanded && !it.room_in.is_empty() && it.room_in.is_subset(short);
            it.is_as_ever() || workloads.contains(&it.workload) || competes || (it.is_own_fault && !had_passed)
        };
        let victims = now.victims.iter().filter(|it| !is_excused(it)).sorted_by_key(|it| it.harm).collect_vec();
        let is_less_sure = now.depends_on_order && before.iter().all(|it| it.is_ok && !it.depends_on_order);
        let is_unexplained = !now.is_ok && now.victims.is_empty() && had_passed;
        if victims.is_empty() && !is_less_sure && !is_unexplained {
            return None;
        }
        self.suspects.retain(|it| it != place);
        self.suspects.insert(0, place.clone());
        self.suspects.truncate(SUSPECTS_AT_LARGE);
        let mut breach = self.breach(place, victims);
        breach.unplaced.extend(now.squeezed.clone().filter(|_| is_less_sure));
        Some(breach)
    }

    fn breach(&self, (event, name): &Place, victims: Vec<&Victim>) -> Breach {
        Breach {
            test: Test::Event(*event, name.clone()),
            is_at_peak: self.peak.is_some(),
            victim: victims.first().map(|it| (it.workload.clone(), it.harm)),
            unplaced: victims.iter().flat_map(|it| it.unplaced.iter().cloned()).collect(),
        }
    }
}
