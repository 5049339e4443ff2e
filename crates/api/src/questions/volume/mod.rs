//! Where would this claim be provisioned, and which nodes could then use it?

mod claims;
mod reachability;
mod subjects;

use whatif_model::{Cluster, Kind, NodeSet, Warning};
use whatif_sim::questions::volume as sim;
use whatif_sim::storage::ProvisionerFlags;

pub use self::claims::*;
pub use self::reachability::*;
use crate::questions::prelude::*;

/// Where would this claim be provisioned, and which nodes could then use it?
///
/// The claim comes from `manifest` or `claim`, or the other fields describe it. With none, the answer is what can
/// reach what today.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct VolumeQuestion {
    /// PersistentVolumeClaims, as YAML or JSON. Its classes and volumes count as being in the cluster.
    pub manifest: Option<Manifest>,
    /// A claim of the cluster: `NAME`, `pvc/NAME` or `NAMESPACE/NAME`.
    pub claim: Option<String>,
    /// Where to find a claim or snapshot, or to put a new claim.
    pub namespace: Option<String>,
    /// The StorageClass of a new claim. By default its source's, or else the cluster's default.
    pub class: Option<String>,
    /// Such as `10Gi`. By default its source's.
    pub size: Option<String>,
    /// The new claim's name, by which a class that binds at once chooses a topology.
    pub name: Option<String>,
    /// The claim to clone.
    pub clone_of: Option<String>,
    /// The snapshot to restore.
    pub restore_from: Option<String>,
    /// The node of the claim's pod.
    pub node: Option<String>,
    /// The driver's external provisioner runs with `--strict-topology`.
    pub strict_topology: bool,
    /// It runs with `--immediate-topology=false`.
    pub no_immediate_topology: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Volumes {
    /// Each claim that was asked about, in order.
    pub claims: Vec<ClaimReport>,
    /// When none was.
    pub reachability: Option<Reachability>,
}

impl VolumeQuestion {
    /// The first of the fields that describe a new claim.
    fn describing_field(&self) -> Option<&'static str> {
        let fields = [
            ("class", &self.class),
            ("size", &self.size),
            ("cloneOf", &self.clone_of),
            ("restoreFrom", &self.restore_from),
            ("name", &self.name),
        ];
        fields.into_iter().find(|(_, value)| value.is_some()).map(|(field, _)| field)
    }

    fn size(&self) -> Result<Option<whatif_model::Quantity>, Error> {
        let size = self.size.as_deref().map(|text| syntax::quantity("storage", text)).transpose();
        match size.map_err(|error| error.in_field("size"))? {
            Some(size) if size.is_zero() => Err(Error::invalid("size", "a claim must request more than 0")),
            size => Ok(size),
        }
    }
}

impl Ask for VolumeQuestion {
    type Report = Volumes;

    fn validate(&self) -> Result<(), Error> {
        let is_given = self.manifest.is_some() || self.claim.is_some();
        let has_source = self.clone_of.is_some() || self.restore_from.is_some();
        let (field, message) = match self.describing_field() {
            _ if self.manifest.is_some() && self.claim.is_some() => {
                ("claim", "give either a manifest or a claim, not both")
            }
            Some(field) if is_given => {
                (field, "this describes a new claim, so it goes with no manifest or existing claim")
            }
            _ if self.clone_of.is_some() && self.restore_from.is_some() => {
                ("restoreFrom", "a claim has one source at most")
            }
            Some(_) if self.size.is_none() && !has_source => ("size", "a new claim needs a size, such as 10Gi"),
            None if !is_given && self.node.is_some() => ("node", "also name a claim, or give the size of a new one"),
            _ => return self.size().map(drop),
        };
        Err(Error::invalid(field, message))
    }

    fn is_description(&self) -> bool {
        self.manifest.is_none() && self.claim.is_none() && self.describing_field().is_none()
    }

    fn brings(&self) -> Option<&Manifest> {
        self.manifest.as_ref()
    }

    fn ask(&self, context: &mut Context<'_>) -> Result<Answer<Volumes>, Error> {
        let (mut fork, claims) = subjects::gather(self, context)?;
        if claims.is_empty() {
            context.depends_on(&[
                Kind::PersistentVolumeClaim,
                Kind::PersistentVolume,
                Kind::StorageClass,
                Kind::CsiNode,
            ]);
            let mut found = sim::reachability(&fork);
            context.warn(std::mem::take(&mut found.warnings));
            let report = Reachability::new(&fork, found);
            let headline = report.headline(&fork);
            return Ok(Answer::new(true, headline, Volumes { claims: Vec::new(), reachability: Some(report) }));
        }
        let node =
            self.node.as_deref().map(|name| names::node(&fork, name).map_err(|it| it.in_field("node"))).transpose()?;
        let Self { strict_topology, no_immediate_topology, .. } = *self;
        let flags = ProvisionerFlags { strict_topology, no_immediate_topology };
        let mut reports = Vec::new();
        for claim in claims {
            context.progress.check()?;
            let result = sim::follow(&mut fork, context.scheduler, claim, node, flags);
            warn_of(context, &result)?;
            if self.describing_field().is_some() && self.name.is_none() && result.placements.iter().any(is_provisioned)
            {
                context.warn(subjects::name_matters(&fork, &result.claim));
            }
            reports.push(ClaimReport::new(&fork, &result, node));
        }
        let is_described = self.describing_field().is_some() && self.clone_of.is_none() && self.restore_from.is_none();
        context.observations.add([]);
        for class in fork.storage.classes.iter().filter(|_| is_described) {
            context.observations.suggest(whatif_remedy::Change::UseStorageClass(class.name.clone()));
        }
        let failing = reports.iter().filter(|report| !report.ok).count();
        let headline = match (reports.as_slice(), failing) {
            ([only], _) => only.headline.clone(),
            (all, 0) => format!("All {} can get a volume.", words::count(all.len(), "claim")),
            (all, _) => format!("{failing} of {} would have no usable volume.", words::count(all.len(), "claim")),
        };
        Ok(Answer::new(failing == 0, headline, Volumes { claims: reports, reachability: None }))
    }
}

fn is_provisioned(placement: &sim::ClaimPlacement) -> bool {
    matches!(placement.outcome, sim::ClaimState::Provisioned(_))
}

/// For a claim that the cluster should have provisioned by now, and that nothing we can see holds up.
fn overdue(cluster: &Cluster, result: &sim::ClaimResult) -> Option<Warning> {
    let is_due = result.claim.selected_node.is_some() || result.class.as_ref().is_some_and(|it| !it.waits_for_consumer);
    if result.is_new || !is_due || !result.placements.iter().any(is_provisioned) {
        return None;
    }
    let claim = result.claim.key.clone();
    Some(match cluster.last_event_about(&result.claim).map(|event| &event.notice) {
        Some(notice) => {
            Warning::ClaimPendingWithEvent { claim, reason: notice.reason.clone(), why: notice.message.to_string() }
        }
        None => Warning::ClaimStillPending { claim },
    })
}

fn warn_of(context: &mut Context<'_>, result: &sim::ClaimResult) -> Result<(), Error> {
    context.warn(result.warnings.iter().cloned());
    context.warn(overdue(context.cluster, result));
    if result.is_new {
        context.depends_on(&[Kind::ResourceQuota, Kind::LimitRange]);
    }
    for placement in &result.placements {
        if let sim::ClaimState::Unknown(kind) = placement.outcome {
            return Err(unread(kind));
        }
        let fault = placement.located().and_then(|located| located.owner_fault.as_ref());
        context.warn(fault.map(|why| Warning::VolumeOwnerUnwell { claim: result.claim.key.clone(), why: why.clone() }));
    }
    Ok(())
}

fn unread(kind: Kind) -> Error {
    let message = format!(
        "this needs {}, and none were read. `whatif snapshot cluster.json.gz` dumps them, given the right to list them",
        words::plural(kind.name())
    );
    Error::new(ErrorKind::Unanswerable, message)
}

fn node_names(cluster: &Cluster, nodes: &NodeSet) -> Vec<Name> {
    // Walking all nodes in order for each of thousands of one-node sets would be quadratic.
    let mut ids: Vec<_> = nodes.iter().collect();
    ids.sort_by_key(|node| cluster.nodes.rank(*node));
    ids.into_iter().map(|node| Name(cluster.nodes.name(node).clone())).collect()
}
