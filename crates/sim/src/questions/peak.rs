//! What if every autoscaled workload grew at once?

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use whatif_model::{HorizontalPodAutoscaler, Key, Kind, Owner, Warning, Workload};

use super::scale::scalable;
use crate::controllers::keda;
use crate::growth::{Load, Stated};
use crate::report::{PodProblem, PodResult, Report};
use crate::{Halt, NotStarting, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Peak {
    /// Every autoscaler is at its maximum.
    Max,
    /// This many hundredths of today's replicas, within each autoscaler's bounds.
    Hundredths(u32),
}

#[derive(Clone, Debug)]
pub struct Raised {
    pub autoscaler: Arc<HorizontalPodAutoscaler>,
    pub workload: Owner,
    pub from: u32,
    pub to: u32,
}

/// Why a workload stays as it is, although it has an autoscaler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stays {
    /// The autoscaler's status says that it cannot scale.
    Stalled,
    Paused,
    /// That turns a HorizontalPodAutoscaler off.
    ScaledToZero,
    /// The workload is not there, or is not of a kind that has replicas.
    NoTarget,
}

#[derive(Clone, Debug)]
pub struct PeakReport {
    pub peak: Peak,
    /// By workload.
    pub raised: Vec<Raised>,
    pub staying: Vec<(Owner, Stays)>,
    pub report: Report,
}

impl Peak {
    fn of(self, replicas: u32) -> u32 {
        match self {
            Self::Max => u32::MAX,
            Self::Hundredths(it) => {
                u32::try_from((u64::from(replicas) * u64::from(it)).div_ceil(100)).unwrap_or(u32::MAX)
            }
        }
    }
}

/// The pods that a change leaves without a place. Those of a workload that fails wherever it runs lack nothing.
pub fn starved(report: &Report) -> impl Iterator<Item = &PodResult> + Clone {
    let is_own_fault = |it: &PodProblem| matches!(it, PodProblem::NotStarting(NotStarting::TemplateFails));
    report.pods.iter().filter(move |result| result.problem.as_deref().is_some_and(|it| !is_own_fault(it)))
}

impl PeakReport {
    pub fn fits(&self) -> bool {
        starved(&self.report).next().is_none()
    }

    /// The multiple, in tenths, from which no workload grows further.
    fn last_tenth(&self) -> u32 {
        let of = |it: &Raised| (10 * u64::from(it.autoscaler.max_replicas)).div_ceil(it.from.into());
        let most = self.raised.iter().filter(|it| it.from > 0).map(of).max().unwrap_or(10);
        most.clamp(10, (u32::MAX / 20).into()) as u32
    }

    /// Bisects, in tenths, for the largest multiple at which `probe` finds no fault. It gives that, if there is one,
    /// and the fault of the next. `fault` is the one at `fails`.
    pub fn largest<T, E>(
        &self,
        (fails, mut fault): (Peak, T),
        mut probe: impl FnMut(Peak) -> Result<Option<T>, E>,
    ) -> Result<(Option<Peak>, T), E> {
        // Only the maximum wakes a workload from no replicas, so it counts as a step beyond the last.
        let (mut works, mut fails) = (9, fails.of(10).min(self.last_tenth() + 1));
        while fails - works > 1 {
            // Today's load goes first: where that fails too, one run settles it.
            let tenths = if works == 9 { 10 } else { u32::midpoint(works, fails) };
            match probe(Peak::Hundredths(10 * tenths))? {
                Some(found) => (fails, fault) = (tenths, found),
                None => works = tenths,
            }
        }
        Ok(((works > 9).then_some(Peak::Hundredths(10 * works)), fault))
    }
}

/// Leaves `world` at the peak, where its autoscalers then keep it.
pub fn raise(world: &mut World, peak: Peak) -> Result<PeakReport, Halt> {
    let (mut raised, staying) = autoscaled(world);
    let load = match peak {
        Peak::Max => Load::Boundless,
        _ => Load::Replicas(Arc::new(raised.iter().map(|it| (it.workload.clone(), peak.of(it.from))).collect())),
    };
    world.cluster.put(Stated { load, ..Stated::of(&world.cluster).clone() });
    for it in &mut raised {
        it.to = peak.of(it.from).min(it.autoscaler.max_replicas).max(it.from);
        resize(world, it);
    }
    world.settle()?;
    Ok(PeakReport { peak, raised, staying, report: Report::of(world) })
}

/// As its autoscaler would.
pub(super) fn resize(world: &mut World, it: &Raised) {
    if let Some(workload) = scalable(world, &it.workload).ok().filter(|_| it.to != it.from) {
        world.update_workload(Workload { replicas: Some(it.to), ..workload });
    }
}

/// The workloads that an autoscaler would scale out, each at its present size, and those that it would not.
pub(super) fn autoscaled(world: &mut World) -> (Vec<Raised>, Vec<(Owner, Stays)>) {
    world.rely_on(Kind::HorizontalPodAutoscaler);
    let paused: BTreeMap<Key, Owner> = keda::paused(&world.cluster).collect();
    let waking: BTreeSet<Key> = keda::waking(&world.cluster).collect();
    let mut staying: Vec<_> = paused.values().map(|workload| (workload.clone(), Stays::Paused)).collect();
    let mut raised: BTreeMap<Owner, Raised> = BTreeMap::new();
    for hpa in Vec::from_iter(world.cluster.autoscalers.iter().filter(|it| !paused.contains_key(&it.key)).cloned()) {
        let stall = hpa.unable.clone().or(hpa.inactive.clone());
        let why = match (stall, scalable(world, &hpa.target)) {
            (Some(why), _) => {
                world.warn([Warning::AutoscalerStalled { autoscaler: hpa.key.clone(), why }]);
                Stays::Stalled
            }
            (None, Err(_)) => {
                let is_seen =
                    Kind::of_workload(&hpa.target.kind).is_some_and(|kind| world.cluster.provenance.knows(kind));
                world.warn((!is_seen).then(|| Warning::AutoscalerTargetUnread {
                    workload: hpa.target.clone(),
                    autoscaler: hpa.key.clone(),
                }));
                Stays::NoTarget
            }
            (None, Ok(workload)) if workload.replicas() == 0 && !waking.contains(&hpa.key) => Stays::ScaledToZero,
            (None, Ok(workload)) => {
                let (from, workload) = (workload.replicas(), workload.key);
                // Two autoscalers of one workload take turns, so it reaches the larger maximum.
                if raised.get(&workload).is_none_or(|it| it.autoscaler.max_replicas < hpa.max_replicas) {
                    raised.insert(workload.clone(), Raised { autoscaler: hpa, workload, from, to: from });
                }
                continue;
            }
        };
        staying.push((hpa.target.clone(), why));
    }
    staying.sort();
    (raised.into_values().collect(), staying)
}
