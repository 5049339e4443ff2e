//! What a change does to requests, read from its trace.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use whatif_model::{Exposure, Key, Labels, Owner, PodId, PodSpec, Seconds, Service, Shared, Sym, Warning, WarningSet};

use super::{
    Audience, FailureCause, Harm, IN_CLUSTER_DELAY, Profile, Reading, RouteIndex, Statements, Subject, Symptom,
    Targets, TimerSource, WayIn,
};
use crate::World;
use crate::report::{Part, desired_pods};
use crate::trace::{Change, Event};

const NOT_A_TARGET: &str = "node.kubernetes.io/exclude-from-external-load-balancers";
const FOR_EVER: Seconds = Seconds::MAX;
const NAMESPACES_FOR_A_THREAD: usize = 20;

#[derive(Clone, Debug, Default)]
pub struct Effect {
    /// The workloads whose requests fail, by name.
    pub disrupted: Vec<Disruption>,
    /// Those that lose a pod, and have a timer that nothing states.
    pub uncertain: Vec<Owner>,
    /// The load balancers that send requests through the nodes that go, whether or not those have their pods.
    pub through_nodes: Vec<WayIn>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug)]
pub struct Disruption {
    pub workload: Owner,
    /// Of the most exposed of its ways in.
    pub audience: Audience,
    /// One of its Services has no healthy target.
    pub no_target: Harmed<Windows>,
    /// The part of that in which a pod was Ready, and the load balancer was still registering it.
    pub registering: Windows,
    /// Requests are sent to a process that has stopped.
    pub stopped: Harmed<Windows>,
    /// The pods that may end with requests under way.
    pub killed: Harmed<usize>,
}

/// How much there is of one sort of failure.
#[derive(Clone, Debug, Default)]
pub struct Harmed<T> {
    pub extent: T,
    /// What the most exposed clients see, if users would notice.
    pub noticed: Option<(Audience, Symptom)>,
}

impl<T> Harmed<T> {
    fn note(&mut self, seen: Option<(Audience, Symptom)>) {
        self.noticed = self.noticed.into_iter().chain(seen).min();
    }
}

fn noticed(profile: &Profile, harm: Harm) -> Option<(Audience, Symptom)> {
    profile.is_noticed(harm).then(|| (profile.audience, profile.symptom(harm)))
}

/// Spans of time since the start, in order and apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Windows(Vec<(Seconds, Seconds)>);

impl Windows {
    fn add(&mut self, mut from: Seconds, mut to: Seconds) {
        if from < to {
            let overlapping = self.0.partition_point(|it| it.1 < from)..self.0.partition_point(|it| it.0 <= to);
            for (earlier, later) in &self.0[overlapping.clone()] {
                (from, to) = (from.min(*earlier), to.max(*later));
            }
            self.0.splice(overlapping, [(from, to)]);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The last has no end if it never ends.
    pub fn spans(&self) -> impl Iterator<Item = (Seconds, Option<Seconds>)> {
        self.0.iter().map(|(from, to)| (*from, Some(*to).filter(|to| *to != FOR_EVER)))
    }

    /// Of those that end.
    pub fn seconds(&self) -> Seconds {
        self.spans().filter_map(|(from, to)| Some(to? - from)).sum()
    }

    pub fn is_endless(&self) -> bool {
        self.0.last().is_some_and(|(_, to)| *to == FOR_EVER)
    }
}

/// One Service's targets through the change.
struct Backends {
    service: Arc<Service>,
    ways: Vec<WayIn>,
    /// The new pods that are Ready, and when each gets requests.
    joined: FxHashMap<PodId, Seconds>,
    /// When a pod starts or stops answering.
    answering: Vec<(Seconds, i32)>,
    /// The same, had each pod been a target as soon as it was Ready.
    ready: Vec<(Seconds, i32)>,
    /// Each with what its clients see of there being no target.
    losers: BTreeMap<Owner, Option<(Audience, Symptom)>>,
}

struct Reader<'a> {
    world: &'a World,
    said: &'a Statements,
    noticed: Option<Seconds>,
    routes: &'a RouteIndex<'a>,
    backends: Vec<Backends>,
    by_service: FxHashMap<Key, Option<usize>>,
    by_labels: FxHashMap<(Sym, Labels), Arc<[usize]>>,
    profiles: FxHashMap<(usize, Owner, Shared<PodSpec>), Arc<Profile>>,
    disruptions: BTreeMap<Owner, Disruption>,
    uncertain: BTreeSet<Owner>,
    warnings: WarningSet,
}

impl Effect {
    /// For a world that has settled. `nodes` are those that the change empties or loses, and `noticed` is how long the
    /// control plane takes to see that they are dead, if they are.
    pub fn of(world: &World, said: &Statements, nodes: &[whatif_model::NodeId], noticed: Option<Seconds>) -> Self {
        let routes = &RouteIndex::of(&world.start);
        let read = |part: Part<'_>| {
            let (backends, by_service, by_labels, profiles, disruptions, uncertain, warnings) = Default::default();
            let mut reader = Reader {
                world,
                said,
                noticed,
                routes,
                backends,
                by_service,
                by_labels,
                profiles,
                disruptions,
                uncertain,
                warnings,
            };
            part.events.into_iter().for_each(|event| reader.read(event));
            reader.find_gaps();
            (reader.disruptions, reader.uncertain, reader.warnings)
        };
        // A Service selects within its namespace, so each is read by itself.
        let by_namespace = Part::by_namespace(world, |event| event.ready_delta != 0);
        let (mut effect, mut warnings) = (Self::default(), WarningSet::default());
        for (disruptions, uncertain, own) in by_namespace
            .into_par_iter()
            .with_min_len(NAMESPACES_FOR_A_THREAD)
            .inspect(Part::prefetch)
            .map(read)
            .collect::<Vec<_>>()
        {
            effect.disrupted.extend(disruptions.into_values().filter(Disruption::is_felt));
            effect.uncertain.extend(uncertain);
            warnings.merge(own);
        }

        let is_target = |id| world.start.nodes.get(id).is_some_and(|it| it.is_ready() && !it.labels.has(NOT_A_TARGET));
        let has_target = nodes.iter().copied().any(is_target);
        let has_node_port =
            |service: &&Arc<Service>| matches!(service.exposure, Exposure::NodePort | Exposure::LoadBalancer);
        let exposed = world.start.services.iter().filter(|_| has_target).filter(has_node_port);
        let through_nodes = exposed.flat_map(|it| routes.through(it)).filter(|way| way.targets == Targets::EveryNode);
        Self { through_nodes: through_nodes.collect(), warnings: warnings.into_iter().collect(), ..effect }
    }
}

impl Disruption {
    fn is_felt(&self) -> bool {
        !(self.no_target.extent.is_empty() && self.stopped.extent.is_empty() && self.killed.extent == 0)
    }

    pub fn is_noticed(&self) -> bool {
        self.no_target.noticed.or(self.stopped.noticed).or(self.killed.noticed).is_some()
    }
}

impl Reader<'_> {
    fn read(&mut self, event: &Event) {
        let services = self.services_of(event);
        if services.is_empty() {
            return;
        }
        let workload = self.world.cluster.workloads.of_pod(&event.pod);
        let mut is_killed = false;
        for &service in services.iter() {
            let profile = self.profile(service, &workload, event);
            if event.ready_delta > 0 {
                let (backends, registered) = (&mut self.backends[service], event.at + profile.blind_time());
                backends.joined.insert(event.id, registered);
                backends.answering.push((registered, 1));
                backends.ready.push((event.at, 1));
            } else {
                is_killed |= self.leave(service, &workload, &profile, event);
            }
        }
        if let Some(disruption) = self.disruptions.get_mut(&workload) {
            disruption.killed.extent += usize::from(is_killed);
        }
    }

    /// Says whether requests may be cut.
    fn leave(&mut self, service: usize, workload: &Owner, profile: &Profile, event: &Event) -> bool {
        let routed = profile.routing_delay.or_zero();
        let (answers, harms): (_, Vec<(Harm, Seconds, Seconds)>) =
            match matches!(event.change, Change::Leaving(_)).then_some(event.grace) {
                Some(grace) => {
                    let overridden = (grace != event.pod.spec.grace())
                        .then(|| Profile { grace_period: Reading::new(grace, TimerSource::Stated), ..profile.clone() });
                    let profile = overridden.as_ref().unwrap_or(profile);
                    if !profile.unknowns().is_empty() {
                        self.uncertain.insert(workload.clone());
                    }
                    let failures =
                        profile.failures().into_iter().filter(|it| it.cause != FailureCause::ShortGracefulTimeout);
                    (
                        profile.answers_for(),
                        failures.filter_map(|it| it.window.map(|(from, to)| (it.harm, from, to))).collect(),
                    )
                }
                // A load balancer's own health checks find a dead pod, and kube-proxy must wait to be told.
                None if profile.registration_delay.or_zero() > 0 => (0, vec![(Harm::Lost, 0, routed)]),
                None => (
                    0,
                    vec![(
                        if self.noticed.is_some() { Harm::Lost } else { Harm::Stopped },
                        0,
                        self.noticed.unwrap_or(0) + routed.min(IN_CLUSTER_DELAY),
                    )],
                ),
            };
        let backends = &mut self.backends[service];
        let registered = backends.joined.remove(&event.id).unwrap_or(0);
        backends.answering.push(((event.at + answers).max(registered), -1));
        backends.ready.push((event.at + answers, -1));
        backends.losers.insert(workload.clone(), noticed(profile, Harm::NoTarget));

        let disruption = self.disruptions.entry(workload.clone()).or_insert_with(|| Disruption {
            workload: workload.clone(),
            audience: profile.audience,
            no_target: Harmed::default(),
            registering: Windows::default(),
            stopped: Harmed::default(),
            killed: Harmed::default(),
        });
        disruption.audience = disruption.audience.min(profile.audience);
        for &(harm, from, to) in &harms {
            let (from, to) = ((event.at + from).max(registered), event.at + to);
            if harm == Harm::Cut {
                disruption.killed.note(noticed(profile, harm));
            } else if from < to {
                disruption.stopped.extent.add(from, to);
                disruption.stopped.note(noticed(profile, harm));
            }
        }
        harms.iter().any(|(harm, ..)| *harm == Harm::Cut)
    }

    fn services_of(&mut self, event: &Event) -> Arc<[usize]> {
        let Self { world, routes, backends, by_service, by_labels, .. } = self;
        let found = by_labels.entry((event.pod.namespace().clone(), event.pod.labels.clone()));
        let position = |service: &Arc<Service>| {
            *by_service.entry(service.key.clone()).or_insert_with(|| {
                let ways = Some(routes.through(service)).filter(|ways| !ways.is_empty())?;
                let (joined, answering, ready, losers) = Default::default();
                backends.push(Backends { service: service.clone(), ways, joined, answering, ready, losers });
                Some(backends.len() - 1)
            })
        };
        let selecting = |(namespace, labels): &(Sym, Labels)| {
            world.start.services.selecting(namespace, labels).into_iter().filter_map(position).collect()
        };
        found.or_insert_with_key(selecting).clone()
    }

    /// By the pod's own spec: in a rollout, the old pods stop by the old timers.
    fn profile(&mut self, service: usize, key: &Owner, event: &Event) -> Arc<Profile> {
        let (cluster, pod) = (&self.world.cluster, &event.pod);
        let entry = self.profiles.entry((service, key.clone(), pod.spec.clone())).or_insert_with(|| {
            let workload = cluster.workloads.get(key);
            let subject = Subject {
                key,
                spec: &pod.spec,
                written: &pod.spec,
                annotations: [workload.map_or(&pod.annotations, |it| &it.annotations), &pod.annotations],
                labels: None,
                min_ready: 0,
                controller: None,
                replicas: None,
                live: &[],
            };
            let (version, ways) = (self.world.scheduler.behaviour.version, self.backends[service].ways.clone());
            let mut profile = Profile::new(cluster, version, subject, ways, self.said);
            // The pod is like its live siblings, so with no namespace to go by it shows whether there is a gate.
            if profile.gate == super::Gate::Unknown && profile.ways.iter().any(WayIn::is_aws) {
                profile.gate = super::Gate::Missing;
            }
            self.warnings.extend(profile.warnings.drain(..));
            Arc::new(profile)
        });
        entry.clone()
    }

    fn find_gaps(&mut self) {
        for backends in self.backends.iter_mut().filter(|backends| !backends.losers.is_empty()) {
            let Service { key, selector: Some(selector), .. } = &*backends.service else { continue };
            let before =
                self.world.start.pods.matching(&key.namespace, selector).filter(|pod| pod.is_healthy()).count();
            let [empty, unready] =
                [&mut backends.answering, &mut backends.ready].map(|steps| at_zero(before as i32, steps));
            for (workload, seen) in &backends.losers {
                let Some(disruption) = self.disruptions.get_mut(workload) else { continue };
                let is_meant = |to| to == FOR_EVER && desired_pods(self.world, workload) == 0;
                for &(from, to) in empty.0.iter().filter(|(_, to)| !is_meant(*to)) {
                    disruption.no_target.extent.add(from, to);
                    disruption.no_target.note(*seen);
                    let mut at = from;
                    for &(begins, ends) in unready.0.iter().filter(|(begins, ends)| *begins < to && *ends > from) {
                        disruption.registering.add(at, begins);
                        at = ends;
                    }
                    disruption.registering.add(at, to);
                }
            }
        }
    }
}

/// When a count that goes by these steps is zero.
fn at_zero(mut count: i32, steps: &mut [(Seconds, i32)]) -> Windows {
    steps.sort_unstable();
    let mut windows = Windows::default();
    for (position, (at, step)) in steps.iter().enumerate() {
        count += step;
        if count <= 0 {
            windows.add(*at, steps.get(position + 1).map_or(FOR_EVER, |(next, _)| *next));
        }
    }
    windows
}
