//! What becomes of one claim.

use std::collections::BTreeMap;
use std::sync::Arc;

use whatif_model::{
    Cluster, Kind, NodeId, NodeSet, PersistentVolume, PersistentVolumeClaim, Pod, PodSpec, PodVolume, Shared,
    StorageClass, Sym, VolumeSource, Warning,
};
use whatif_scheduler::{Attempt, Plugin, Reason, Scheduler, VolumeReason};

use super::{Located, Pools, stranded};
use crate::storage::inventory::{self, Candidate};
use crate::storage::{self, Accessibility, Failure, NewVolume, ProvisionerFlags, Provisioning};

/// With more topologies than this, each request's list of them all is left out.
const MAX_REQUESTS_LISTED: usize = 64;

pub struct ClaimResult {
    /// With the class that it gets by default.
    pub claim: PersistentVolumeClaim,
    /// The cluster does not have it.
    pub is_new: bool,
    pub class: Option<Arc<StorageClass>>,
    /// One, or for a claim that waits for its pod, one for each group of nodes that the pod might get.
    pub placements: Vec<ClaimPlacement>,
    pub warnings: Vec<Warning>,
}

pub struct ClaimPlacement {
    /// The nodes on which its pod would lead to this. `None` where the pod has no say.
    pub when_on: Option<NodeSet>,
    pub outcome: ClaimState,
    pub accessibility: Option<Accessibility>,
    pub candidates: Vec<Candidate>,
    /// Why kube-scheduler would not choose these nodes, in its words.
    pub scheduler_message: Option<String>,
    /// Pods that wait for the claim, and cannot run where it is.
    pub stranded: Vec<Arc<Pod>>,
    new: Option<NewVolume>,
}

pub enum ClaimState {
    Bound(Located),
    /// To a volume that exists.
    Binds(Located),
    Provisioned(Located),
    Fails(Failure),
    /// The API server's words.
    Refused(String),
    /// What would tell is of this kind, which was not read.
    Unknown(Kind),
}

impl ClaimPlacement {
    fn of(outcome: ClaimState) -> Self {
        let (accessibility, candidates, scheduler_message, stranded, new) = Default::default();
        Self { when_on: None, outcome, accessibility, candidates, scheduler_message, stranded, new }
    }

    pub fn located(&self) -> Option<&Located> {
        match &self.outcome {
            ClaimState::Bound(located) | ClaimState::Binds(located) | ClaimState::Provisioned(located) => Some(located),
            _ => None,
        }
    }

    /// The claim has a volume that its pod can use. `node` is one that must be able to.
    pub fn is_ok(&self, node: Option<NodeId>) -> bool {
        self.located().is_some_and(|Located { nodes, .. }| {
            self.stranded.is_empty()
                && self.when_on.as_ref().map_or(!nodes.is_empty(), |chosen| chosen.overlaps(nodes))
                && node.is_none_or(|node| nodes.contains(node))
        })
    }
}

/// A claim that the cluster has already is followed as it stands there. `node` is that of its pod.
///
/// `cluster` is a fork. Where the outcome is certain it is applied, so that the next claim finds the space taken.
pub fn follow(
    cluster: &mut Cluster,
    scheduler: &Scheduler,
    claim: PersistentVolumeClaim,
    node: Option<NodeId>,
    flags: ProvisionerFlags,
) -> ClaimResult {
    let existing = cluster.storage.claims.get(&claim.key).map(|existing| PersistentVolumeClaim::clone(existing));
    let is_new = existing.is_none();
    let (claim, refusal) = match existing.map_or_else(|| storage::admit_claim(cluster, claim.clone()), Ok) {
        Ok(admitted) => (admitted, None),
        Err(refusal) => (claim, Some(refusal)),
    };
    let class = cluster.storage.class_of(&claim).cloned();
    let mut result = ClaimResult { claim, is_new, class, placements: Vec::new(), warnings: Vec::new() };
    if let Some(refusal) = refusal {
        result.placements.push(ClaimPlacement::of(ClaimState::Refused(refusal)));
        return result;
    }
    cluster.put(result.claim.clone());
    let mut inquiry = Binder { cluster, claim: &result.claim, flags, pools: Pools::of(cluster), warnings: Vec::new() };
    result.placements = inquiry.placements(scheduler, node);
    result.warnings = inquiry.warnings;
    for placement in &mut result.placements {
        placement.stranded =
            placement.located().map(|at| stranded(cluster, &result.claim.key, &at.nodes)).unwrap_or_default();
    }
    if let [placement] = result.placements.as_mut_slice() {
        match (placement.new.take(), &placement.outcome) {
            (Some(new), ClaimState::Provisioned(_)) => new.create(cluster, &result.claim),
            (_, ClaimState::Binds(located)) => storage::link(cluster, &result.claim, &located.volume),
            _ => {}
        }
    }
    result
}

struct Binder<'a> {
    cluster: &'a Cluster,
    claim: &'a PersistentVolumeClaim,
    flags: ProvisionerFlags,
    pools: Pools,
    warnings: Vec<Warning>,
}

/// All that makes one node differ from another to a claim that waits for its pod.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NodeTraits {
    /// The scheduler's message and our detail.
    obstacle: Option<(String, String)>,
    existing: Option<Sym>,
    /// Its values for the driver's topology keys, if it is for the driver to decide. `None` within if it lacks the driver.
    topology: Option<Option<Vec<Option<Sym>>>>,
}

impl Binder<'_> {
    fn placements(&mut self, scheduler: &Scheduler, node: Option<NodeId>) -> Vec<ClaimPlacement> {
        let (claim, storage) = (self.claim, &self.cluster.storage);
        let fails = |cause: String| ClaimState::Fails(Failure::because(cause));
        let class = storage.class_of(claim);
        let outcome = match (&claim.spec.volume, claim.class()) {
            _ if claim.bound_volume().is_some()
                && let Some(volume) = storage.volume_of(claim) =>
            {
                self.warnings
                    .extend(volume.driver().and_then(inventory::of).into_iter().flat_map(|it| it.gaps(self.cluster)));
                ClaimState::Bound(self.locate(volume))
            }
            _ if let Some(volume) = storage.match_anywhere(claim) => ClaimState::Binds(self.locate(volume)),
            (Some(name), _) if storage.volumes.contains(name) => {
                fails(format!("the volume that it names, {name}, is taken or does not suit it"))
            }
            (Some(name), _) => {
                self.unless_unread(Kind::PersistentVolume, format!("its volume, {name}, does not exist"))
            }
            _ if let Some(class) = class.filter(|class| class.waits_for_consumer) => {
                let selected = claim.selected_node.as_ref().and_then(|name| self.cluster.nodes.id(name));
                return self.by_node(scheduler, class, node.or(selected));
            }
            _ if let Some(class) = class.filter(|class| class.provisions()) => {
                return vec![self.provision(Provisioning::new(self.cluster, claim, class, None, self.flags))];
            }
            (_, Some(name)) if class.is_none() => {
                self.unless_unread(Kind::StorageClass, format!("the StorageClass {name} does not exist"))
            }
            _ if claim.spec.class.is_none() => {
                self.unless_unread(Kind::StorageClass, "it has no StorageClass, and no free volume suits it".to_owned())
            }
            _ => self.unless_unread(
                Kind::PersistentVolume,
                "nothing provisions for it, and no free volume suits it".to_owned(),
            ),
        };
        vec![ClaimPlacement::of(outcome)]
    }

    fn unless_unread(&self, kind: Kind, cause: String) -> ClaimState {
        if self.cluster.provenance.knows(kind) {
            ClaimState::Fails(Failure::because(cause))
        } else {
            ClaimState::Unknown(kind)
        }
    }

    fn locate(&self, volume: &PersistentVolume) -> Located {
        self.pools.locate(self.cluster, volume, None)
    }

    fn provision(&mut self, attempt: Provisioning) -> ClaimPlacement {
        let Provisioning { accessibility, candidates, outcome, warnings } = attempt;
        self.warnings.extend(warnings);
        let (new, outcome) = match outcome {
            Ok(new) => {
                let located = self.pools.locate(self.cluster, &new.volume, new.home.clone());
                (Some(new), ClaimState::Provisioned(located))
            }
            Err(failure) => (None, ClaimState::Fails(failure)),
        };
        ClaimPlacement { accessibility, candidates, new, ..ClaimPlacement::of(outcome) }
    }

    fn by_node(&mut self, scheduler: &Scheduler, class: &StorageClass, only: Option<NodeId>) -> Vec<ClaimPlacement> {
        let Self { cluster, claim, flags, .. } = *self;
        if !class.provisions() && !cluster.provenance.knows(Kind::PersistentVolume) {
            return vec![ClaimPlacement::of(ClaimState::Unknown(Kind::PersistentVolume))];
        }
        let volume = PodVolume { name: "data".into(), source: VolumeSource::Claim(claim.key.name.clone()) };
        let spec = Shared::new(PodSpec { volumes: vec![volume], ..PodSpec::default() });
        let pod = Pod { key: claim.key.sibling(""), spec, ..Pod::default() };
        let attempt = scheduler.attempt(cluster, &pod);
        self.warnings.extend(attempt.warnings());
        let (keys, mut groups) = (storage::topology_keys(cluster, class), BTreeMap::<NodeTraits, NodeSet>::new());
        for node in cluster.nodes.ids().filter(|node| only.is_none_or(|only| only == *node)) {
            groups.entry(self.prospect(&attempt, class, &keys, node)).or_default().insert(node);
        }
        let is_listed = groups.len() <= MAX_REQUESTS_LISTED;
        let land = |(prospect, nodes): (NodeTraits, NodeSet)| {
            let node = cluster.nodes.sorted(&nodes).next();
            let mut placement = match prospect.existing.and_then(|name| cluster.storage.volumes.get(&name)) {
                Some(volume) => Some(ClaimPlacement::of(ClaimState::Binds(self.locate(volume)))),
                None if prospect.topology.is_none() => None,
                None if is_listed => Some(self.provision(Provisioning::new(cluster, claim, class, node, flags))),
                None => {
                    let attempt = Provisioning::outcome_only(cluster, claim, class, node);
                    Some(self.provision(Provisioning { accessibility: None, ..attempt }))
                }
            };
            let (scheduler_message, detail) = prospect.obstacle.unzip();
            // The driver's own failure says more than the scheduler's, but the scheduler's comes first.
            placement.take_if(|placement| detail.is_some() && placement.located().is_some());
            let barred = || ClaimPlacement::of(ClaimState::Fails(Failure::because(detail.unwrap_or_default())));
            ClaimPlacement { when_on: Some(nodes), scheduler_message, ..placement.unwrap_or_else(barred) }
        };
        let mut placements: Vec<_> = groups.into_iter().map(land).collect();
        placements.sort_by_key(|placement| !placement.is_ok(None));
        placements
    }

    fn prospect(&self, attempt: &Attempt<'_>, class: &StorageClass, keys: &[Sym], node: NodeId) -> NodeTraits {
        let (storage, labels) = (&self.cluster.storage, &self.cluster.nodes[node].labels);
        let is_about_binding = |plugin| matches!(plugin, Plugin::VolumeBinding | Plugin::NodeVolumeLimits);
        let reason = attempt.obstacles(node).into_iter().find(|it| is_about_binding(it.plugin)).map(|it| it.reason);
        let claim = storage.claims.get(&self.claim.key);
        let matched = claim.filter(|_| reason.is_none()).and_then(|claim| storage.match_on_node(&[claim], labels)[0].1);
        let asks_driver = match &reason {
            None => matched.is_none(),
            Some(reason) => matches!(reason, Reason::Volume(VolumeReason::NoCapacity(_))),
        };
        let has_driver = storage.installation(&class.driver()).is_none_or(|on| on.nodes.contains(node));
        NodeTraits {
            obstacle: reason.map(|reason| (attempt.wording(&reason).into_owned(), attempt.detail(&reason, node))),
            existing: matched.map(|volume| volume.name.clone()),
            topology: asks_driver
                .then(|| has_driver.then(|| keys.iter().map(|key| labels.get(key).cloned()).collect())),
        }
    }
}
