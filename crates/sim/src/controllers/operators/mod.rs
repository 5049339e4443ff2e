//! Runs the [operators](crate::operators): asks each for its plan after any change that may bear on it, and carries out
//! the acts that stay in that plan for as long as they take.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use whatif_model::{Key, Kind, PersistentVolumeClaim, PodId, Timestamp, Warning};

use crate::kernel::{Controller, TimerId, WatchEvent, World};
use crate::operators::{self, Act, Deed, Group, Operation};
use crate::progress::Halt;
use crate::storage;
use crate::trace::Departure;

#[derive(Clone, Debug, Default)]
pub(crate) struct Operators {
    /// Those of the start.
    groups: Arc<BTreeSet<Group>>,
    dirty: BTreeSet<Group>,
    /// With when each is due. One that has been carried out stays, with `None`, until it leaves the plan.
    acts: BTreeMap<Group, Vec<Pending>>,
}

type Pending = (Act, Option<(Timestamp, TimerId)>);

impl Controller for Operators {
    type Timer = Group;

    fn start(&mut self, world: &mut World) {
        let samples =
            world.cluster.sample_pods("operators", |pod| operators::groups_of(&world.cluster, pod).next().is_some());
        self.groups = Arc::new(samples.flat_map(|pod| operators::groups_of(&world.cluster, pod)).collect());
    }

    fn observe(&mut self, world: &mut World, event: &WatchEvent) {
        if self.groups.is_empty() {
            return;
        }
        match event {
            WatchEvent::Pod(event) => {
                self.dirty.extend(operators::groups_of(&world.cluster, &event.pod));
                if event.ready_delta > 0 || event.change.frees_room() {
                    self.dirty.extend(self.groups.iter().filter(|group| group.watches(&event.pod)).cloned());
                }
            }
            WatchEvent::Refused(pod) => {
                let pod = world.cluster.pods.get(*pod).into_iter();
                self.dirty.extend(pod.flat_map(|pod| operators::groups_of(&world.cluster, pod)));
            }
            WatchEvent::Workload { .. } | WatchEvent::Awaited(_) => {}
            _ => self.dirty.extend(self.groups.iter().cloned()),
        }
    }

    fn on_timer(&mut self, _: &mut World, group: Group) {
        self.dirty.insert(group);
    }

    fn reconcile(&mut self, world: &mut World) -> Result<bool, Halt> {
        let before = world.status.operating.acts;
        for group in std::mem::take(&mut self.dirty) {
            self.follow_plan(world, group);
        }
        Ok(world.status.operating.acts > before)
    }
}

impl Operators {
    fn follow_plan(&mut self, world: &mut World, group: Group) {
        let mut earlier = self.acts.remove(&group).unwrap_or_default();
        let mut acts = Vec::new();
        for (delay, act) in group.plan(world.view()) {
            let known = earlier.iter().position(|(it, _)| *it == act).map(|at| earlier.swap_remove(at));
            acts.push(
                known.unwrap_or_else(|| {
                    (act, Some((world.now() + delay, world.set_timer::<Self>(delay, group.clone()))))
                }),
            );
        }
        earlier.into_iter().filter_map(|(_, due)| due).for_each(|(_, timer)| world.cancel_timer(timer));
        for (act, due) in &mut acts {
            if let Some((_, timer)) = due.take_if(|(at, _)| *at <= world.now()) {
                world.cancel_timer(timer);
                carry_out(world, &group, act.clone());
                self.dirty.insert(group.clone());
            }
        }
        self.acts.extend((!acts.is_empty()).then_some((group, acts)));
    }
}

fn carry_out(world: &mut World, group: &Group, act: Act) {
    world.status.operating.acts += 1;
    world.warn([Warning::OperatorAssumed { operator: group.operator_name() }]);
    match act {
        Act::Label(labels, deed) => {
            for (id, key, value) in labels {
                world.cluster.edit_pod(id, |pod| pod.labels = pod.labels.with(key, value));
            }
            deed.into_iter().for_each(|(pod, deed)| record(world, group, pod, deed));
        }
        Act::Delete(pod, deed) => {
            record(world, group, pod, deed);
            world.delete_pod(pod, Departure::Evicted, None);
        }
        Act::Create(pod, claims) => {
            let owner = pod.owner.clone();
            submit_claims(world, claims);
            if let Some((owner, stall)) = owner.zip(world.create_pod(*pod).err()) {
                world.status.stalls.set(&owner, Some(stall));
            }
        }
        Act::StartAfresh(pod, claims) => {
            record(world, group, pod, Deed::Rebuild);
            world.delete_pod(pod, Departure::Evicted, None);
            for key in claims.iter().map(|claim| &claim.key) {
                let volume = world.cluster.storage.claims.get(key).and_then(|it| it.spec.volume.clone());
                volume.into_iter().for_each(|name| world.cluster.remove(Kind::PersistentVolume, &Key::new("", name)));
                world.cluster.remove(Kind::PersistentVolumeClaim, key);
            }
            submit_claims(world, claims);
        }
        Act::Scale(workload, replicas) => world.scale(&workload, replicas),
        // No other controller reads these, and a drain sees the count of acts.
        Act::Put(object) => world.cluster.put(object),
        Act::Lift(budget) => {
            let selector = world.cluster.budgets.get(&budget).and_then(|it| it.selector.clone());
            let held = selector.iter().flat_map(|it| world.cluster.pods.matching(&budget.namespace, it));
            let held = Vec::from_iter(held.map(|it| it.pod).filter(|pod| world.status.operating.asked.contains(pod)));
            world.cluster.remove(Kind::PodDisruptionBudget, &budget);
            let free = Vec::from_iter(held.into_iter().filter(|pod| world.eviction_denial(*pod).is_none()));
            free.into_iter().for_each(|pod| record(world, group, pod, Deed::Release));
        }
        Act::LoseVolume { claim, node } => {
            let users = world.cluster.pods.using_claim(&claim).to_vec();
            world.status.offline_claims.insert(claim, node);
            users.into_iter().for_each(|it| world.mark_not_ready(it.pod));
        }
        Act::Warn(warning) => world.warn([warning]),
    }
}

fn submit_claims(world: &mut World, claims: Vec<PersistentVolumeClaim>) {
    for claim in claims {
        let assumed = storage::submit_claim(&mut world.cluster, claim);
        world.warn(assumed.unwrap_or_else(|why| vec![Warning::ClaimRefused { why }]));
    }
}

fn record(world: &mut World, group: &Group, pod: PodId, deed: Deed) {
    let Some(pod) = world.cluster.pods.get(pod) else { return };
    let operation = Operation { at: world.elapsed(), operator: group.operator_name(), pod: pod.key.clone(), deed };
    world.status.operating.operations.entry(world.cluster.workloads.of_pod(pod)).or_default().push(operation);
}
