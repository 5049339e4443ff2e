//! What becomes of a claim, on the wire.

use std::collections::BTreeMap;

use whatif_model::{Cluster, Labels, NodeId};
use whatif_sim::questions::volume::{self as sim, Located};
use whatif_sim::storage::inventory::Candidate;

use super::node_names;
use crate::questions::prelude::*;

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClaimReport {
    /// `namespace/name`.
    pub claim: String,
    /// It has, or can get, a volume that its pod can use.
    pub ok: bool,
    pub headline: String,
    /// The cluster has it already.
    pub exists: bool,
    pub class: Option<Name>,
    pub driver: Option<Name>,
    /// `Immediate` or `WaitForFirstConsumer`.
    pub binding_mode: Option<&'static str>,
    /// As a quantity, such as `10Gi`.
    pub size: String,
    /// One, or for a claim that waits for its pod, one for each group of nodes that the pod might get. The good come first.
    pub placements: Vec<VolumePlacement>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VolumePlacement {
    pub ok: bool,
    /// The nodes on which the claim's pod leads to this placement. Null where the pod has no say.
    pub when_pod_on: Option<Vec<Name>>,
    pub outcome: ClaimOutcome,
    /// What happens, as the end of a sentence about the claim.
    pub summary: String,
    pub volume: Option<VolumeLocation>,
    pub failure: Option<ProvisioningFailure>,
    /// Why kube-scheduler would not choose these nodes, in its words.
    pub scheduler_message: Option<String>,
    /// What the provisioner asks of the driver.
    pub accessibility: Option<AccessibilityRequirement>,
    /// Each pool that the driver weighs, where it has an inventory. The chosen one comes first.
    pub candidates: Vec<PoolCandidate>,
    /// Pods that wait for the claim, and cannot run where its volume is.
    pub stranded_pods: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ClaimOutcome {
    /// It has its volume.
    Bound,
    /// It would get a volume that exists.
    Binds,
    /// It would get a new volume.
    Provisioned,
    /// It would stay Pending.
    Fails,
    /// The API server would not create it.
    Refused,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VolumeLocation {
    /// Null for a volume that does not exist yet.
    pub name: Option<Name>,
    /// Such as `in us-east-1a`.
    pub location: String,
    /// The node labels from which it is reachable: all of one of these. Empty for every node.
    pub topology: Vec<Segments>,
    /// These three come from the driver's inventory, and never change.
    pub domain: Option<Name>,
    pub owner: Option<Name>,
    pub pool: Option<Name>,
    /// What is wrong with its owner.
    pub owner_fault: Option<String>,
    /// The nodes that can use it.
    pub nodes: Vec<Name>,
}

/// Node labels.
pub type Segments = BTreeMap<String, String>;

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProvisioningFailure {
    /// The gRPC code of the driver's refusal, such as `ResourceExhausted`.
    pub code: Option<&'static str>,
    /// The words of the driver, the provisioner or the API server, where they are known.
    pub message: Option<String>,
    pub cause: String,
}

/// The volume must be reachable from one of `requisite`, and `preferred` is tried in order. Empty is no constraint.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AccessibilityRequirement {
    pub requisite: Vec<Segments>,
    pub preferred: Vec<Segments>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PoolCandidate {
    pub owner: Name,
    pub pool: Name,
    /// `chosen`, `eligible`, `full`, `unreachable`, `stale`, `unavailable` or `not the source`.
    pub verdict: &'static str,
    pub detail: String,
    pub free_bytes: i64,
}

fn segments(topologies: &[Labels]) -> Vec<Segments> {
    topologies.iter().map(|labels| labels.iter().map(|(k, v)| (k.to_string(), v.to_string())).collect()).collect()
}

impl ClaimReport {
    pub(super) fn new(cluster: &Cluster, result: &sim::ClaimResult, node: Option<NodeId>) -> Self {
        let placements: Vec<_> = result.placements.iter().map(|it| VolumePlacement::new(cluster, it, node)).collect();
        let (claim, class) = (&result.claim, result.class.as_ref());
        Self {
            claim: claim.key.to_string(),
            ok: placements.iter().any(|placement| placement.ok),
            headline: headline(&claim.key.to_string(), &placements),
            exists: !result.is_new,
            class: claim.class().cloned().map(Name),
            driver: class.filter(|class| class.provisions()).map(|class| Name(class.driver())),
            binding_mode: class.map(|class| class.binding_mode()),
            size: claim.spec.size.to_string(),
            placements,
        }
    }
}

fn headline(claim: &str, placements: &[VolumePlacement]) -> String {
    let nodes = |ok: bool| -> usize {
        placements.iter().filter(|it| it.ok == ok).filter_map(|it| it.when_pod_on.as_ref()).map(Vec::len).sum()
    };
    let (good, all) = (nodes(true), nodes(true) + nodes(false));
    let code = placements.iter().find_map(|it| it.failure.as_ref()?.code).map(|code| format!(" ({code})"));
    match placements {
        [only] => format!("{claim} {}.", only.summary),
        _ if good == 0 => {
            format!("{claim} would get no usable volume, wherever its pod ran{}.", code.unwrap_or_default())
        }
        _ if good == all => {
            format!("{claim} waits for its pod, and can get a volume on each of the {}.", count(all, "node"))
        }
        _ => format!(
            "{claim} waits for its pod, and can get a volume on {} of {}.",
            words::thousands(good),
            count(all, "node")
        ),
    }
}

impl VolumePlacement {
    fn new(cluster: &Cluster, placement: &sim::ClaimPlacement, node: Option<NodeId>) -> Self {
        let said = |message: &String| ProvisioningFailure {
            code: None,
            message: Some(message.clone()),
            cause: message.clone(),
        };
        let used = |verb: &str, at: &Located| format!("{verb} {}{}", place(at), users(cluster, placement, at, node));
        let (outcome, summary, failure) = match &placement.outcome {
            sim::ClaimState::Bound(at) => (ClaimOutcome::Bound, used("is", at), None),
            sim::ClaimState::Binds(at) => {
                (ClaimOutcome::Binds, used(&format!("would be bound to {},", at.volume.name), at), None)
            }
            sim::ClaimState::Provisioned(at) if at.volume.reach.is_everywhere() => {
                (ClaimOutcome::Provisioned, used("would be provisioned,", at), None)
            }
            sim::ClaimState::Provisioned(at) => (ClaimOutcome::Provisioned, used("would be provisioned", at), None),
            sim::ClaimState::Fails(it) => {
                let failure =
                    ProvisioningFailure { code: it.code, message: it.message.clone(), cause: it.cause.clone() };
                let code = it.code.map(|code| format!(" with {code}")).unwrap_or_default();
                (ClaimOutcome::Fails, format!("would stay Pending{code}: {}", it.cause), Some(failure))
            }
            sim::ClaimState::Refused(why) => {
                (ClaimOutcome::Refused, format!("would be refused: {why}"), Some(said(why)))
            }
            sim::ClaimState::Unknown(kind) => {
                (ClaimOutcome::Fails, format!("depends on unread {}", words::plural(kind.name())), None)
            }
        };
        let candidate = |Candidate { pool, verdict, detail }: &Candidate| PoolCandidate {
            owner: Name(pool.owner.clone()),
            pool: Name(pool.name.clone()),
            verdict: verdict.word(),
            detail: detail.clone(),
            free_bytes: pool.free,
        };
        Self {
            ok: placement.is_ok(node),
            when_pod_on: placement.when_on.as_ref().map(|nodes| node_names(cluster, nodes)),
            outcome,
            summary,
            volume: placement
                .located()
                .map(|at| VolumeLocation::new(cluster, at, outcome != ClaimOutcome::Provisioned)),
            failure,
            scheduler_message: placement.scheduler_message.clone(),
            accessibility: (placement.accessibility.as_ref()).map(|it| AccessibilityRequirement {
                requisite: segments(&it.requisite),
                preferred: segments(&it.preferred),
            }),
            candidates: placement.candidates.iter().map(candidate).collect(),
            stranded_pods: placement.stranded.iter().map(|pod| pod.key.to_string()).collect(),
        }
    }
}

fn place(at: &Located) -> String {
    let home = at.home.as_ref().map(|home| format!(" (owner {}, pool {})", home.owner, home.pool));
    format!("{}{}", at.volume.location(), home.unwrap_or_default())
}

/// Who can use it, or else who cannot, as the end of a sentence.
fn users(cluster: &Cluster, placement: &sim::ClaimPlacement, at: &Located, node: Option<NodeId>) -> String {
    let left_out = node.filter(|node| !at.nodes.contains(*node)).map(|node| cluster.nodes.name(node));
    match node_names(cluster, &at.nodes).as_slice() {
        [] => ", and no node can use it".to_owned(),
        _ if let Some(name) = left_out => format!(", and {name} cannot use it"),
        _ if !placement.stranded.is_empty() => {
            format!(", where {} cannot run", words::some_of(placement.stranded.iter().map(|pod| &pod.key), 2))
        }
        _ if !placement.is_ok(None) => ", which the pod's node cannot reach".to_owned(),
        [only] => format!(", and only {} can use it", only.0),
        all => format!(", and {} can use it", count(all.len(), "node")),
    }
}

impl VolumeLocation {
    pub(super) fn new(cluster: &Cluster, at: &Located, exists: bool) -> Self {
        let (location, home) = (at.volume.location(), at.home.as_ref());
        Self {
            name: exists.then(|| Name(at.volume.name.clone())),
            location: location.to_string(),
            topology: segments(&location.topologies()),
            domain: home.map(|home| Name(home.domain.clone())),
            owner: home.map(|home| Name(home.owner.clone())),
            pool: home.map(|home| Name(home.pool.clone())),
            owner_fault: at.owner_fault.clone(),
            nodes: node_names(cluster, &at.nodes),
        }
    }
}
