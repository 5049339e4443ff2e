//! The StatefulSet controller.

use std::collections::BTreeMap;
use std::ops::Range;

use whatif_model::ControllerSpec;
use whatif_model::{Key, PodEntry, PodTemplate, StatefulSet, Workload};

use super::Pass;
use crate::templates::{self, stateful_pod};
use crate::trace::Departure;
use crate::{Stall, World};

/// A set's pods.
struct ByOrdinal {
    first: u32,
    wanted: Vec<Option<PodEntry>>,
    /// The others, in order.
    condemned: Vec<PodEntry>,
}

impl ByOrdinal {
    fn of(members: &[PodEntry], range: &Range<u32>) -> Self {
        let (mut wanted, mut condemned) = (vec![None; range.len()], BTreeMap::new());
        for (ordinal, member) in members.iter().filter_map(|member| Some((member.ordinal()?, *member))) {
            if range.contains(&ordinal) {
                wanted[(ordinal - range.start) as usize] = Some(member);
            } else {
                condemned.insert(ordinal, member);
            }
        }
        Self { first: range.start, wanted, condemned: condemned.into_values().collect() }
    }

    fn get(&self, ordinal: u32) -> Option<&PodEntry> {
        self.wanted[(ordinal - self.first) as usize].as_ref()
    }
}

/// Below the partition a pod comes back as it was, and without the set's own template all we have is the old pod.
fn template_for(world: &World, set: &Workload, spec: &StatefulSet, ordinal: u32) -> PodTemplate {
    let start = &world.start;
    let is_held_back = !spec.on_delete && ordinal - spec.first_ordinal < spec.partition;
    let predecessor = start.pods.named(&Key::new(set.key.namespace.clone(), format!("{}-{ordinal}", set.key.name)));
    match (predecessor, start.workloads.get(&set.key)) {
        (Some(pod), _) if set.assumed || (is_held_back && !templates::is_current(set, pod)) => templates::copy_of(pod),
        (None, Some(earlier)) if is_held_back => world.effective_template(earlier),
        _ => world.effective_template(set),
    }
}

impl Pass<'_> {
    pub(super) fn sync_stateful_set(&mut self, set: &Workload, spec: &StatefulSet) -> Result<(), Stall> {
        let members = self.world.cluster.pods.owned_by(&set.key);
        let wanted = spec.first_ordinal..spec.first_ordinal.saturating_add(set.replicas());
        let pods = ByOrdinal::of(members, &wanted);
        let waits_for =
            |pass: &Self, member: &PodEntry| Err(Stall::WaitsFor(pass.world.cluster.pods[member.pod].key.clone()));

        // A made-up set spans the ordinals of its pods. Those between them may be on nodes that were not dumped.
        let is_unseen = |pass: &Self, ordinal: u32| {
            let key = Key::new(set.key.namespace.clone(), format!("{}-{ordinal}", set.key.name));
            !pass.world.status.goals.contains(&set.key) && pass.world.start.pods.id(&key).is_none()
        };

        let mut stall = Ok(());
        for ordinal in wanted.clone() {
            match pods.get(ordinal) {
                None if set.assumed && is_unseen(self, ordinal) => continue,
                None => {
                    let pod = stateful_pod(set, spec, &template_for(self.world, set, spec, ordinal), ordinal);
                    self.create_for(set, pod)?;
                }
                Some(member) if member.finished && !member.terminating => {
                    self.world.delete_pod(member.pod, Departure::Retired, None)
                }
                Some(member) if self.is_available(set, *member) => continue,
                Some(member) if member.terminating || !spec.parallel => stall = stall.and(waits_for(self, member)),
                Some(_) => {}
            }
            if !spec.parallel {
                return stall;
            }
        }

        let condemned = &pods.condemned;
        let first_unhealthy = condemned.iter().find(|member| !member.is_healthy());
        for member in condemned.iter().rev() {
            if !spec.parallel
                && (member.terminating || (!self.is_available(set, *member) && first_unhealthy != Some(member)))
            {
                return waits_for(self, member);
            }
            self.world.delete_pod(member.pod, Departure::Retired, None);
            if !spec.parallel {
                return Ok(());
            }
        }

        if !spec.on_delete && set.revision.is_some() {
            if let most @ 2.. = self.max_unavailable(set, spec) {
                self.update_several(set, spec, &pods.wanted, most);
                return stall;
            }
            for ordinal in wanted.skip(spec.partition as usize).rev() {
                let Some((member, pod)) =
                    pods.get(ordinal).and_then(|member| Some((member, self.world.cluster.pods.get(member.pod)?)))
                else {
                    break;
                };
                if !templates::is_current(set, pod) && !member.terminating {
                    self.world.delete_pod(member.pod, Departure::Retired, None);
                    break;
                }
                if !self.is_available(set, *member) {
                    return stall.and(waits_for(self, member));
                }
            }
        }
        stall
    }
}

impl Pass<'_> {
    /// Where the feature gate is off, the API server drops the field, so a live set that has it shows that it is on.
    fn max_unavailable(&self, set: &Workload, spec: &StatefulSet) -> usize {
        let live = self.world.start.workloads.get(&set.key).map(|live| &live.controller);
        let is_on = self.world.scheduler.behaviour.has_stateful_max_unavailable
            || matches!(live, Some(ControllerSpec::StatefulSet(live)) if live.max_unavailable.is_some());
        spec.max_unavailable.filter(|_| is_on).map_or(1, |most| most.rounded_down(set.replicas()) as usize)
    }

    /// Deletes outdated pods from the highest ordinal down, while fewer than `most` of all the pods are unavailable.
    fn update_several(&mut self, set: &Workload, spec: &StatefulSet, members: &[Option<PodEntry>], most: usize) {
        let unavailable =
            members.iter().filter(|member| member.is_none_or(|member| !self.is_available(set, member))).count();
        let is_outdated = |member: &PodEntry| {
            !member.terminating
                && self.world.cluster.pods.get(member.pod).is_some_and(|pod| !templates::is_current(set, pod))
        };
        let outdated = members.iter().skip(spec.partition as usize).rev().flatten().copied().filter(is_outdated);
        // One that is unavailable already costs nothing more.
        let (available, broken): (Vec<_>, Vec<_>) = outdated.partition(|member| self.is_available(set, *member));
        for member in broken.into_iter().chain(available.into_iter().take(most.saturating_sub(unavailable))) {
            self.world.delete_pod(member.pod, Departure::Retired, None);
        }
    }
}
