//! How many volumes of one CSI driver a node can attach.

use itertools::Itertools;
use whatif_model::{Backing, Cluster, Disk, InTree, Installation, Key, Kind, NodeId, NodeSet, Pod, Sym};

use super::{VolumeReason, as_it_is, residents};
use crate::filter::{Context, Filter, Findings, Prepared, Trial};
use crate::{Reason, remembered};

/// A volume, as it counts against a limit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Counted<'a> {
    driver: &'a str,
    identity: Identity<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Identity<'a> {
    Handle(&'a str),
    /// A claim that has no volume yet.
    Claim(&'a Key),
}

struct Limits<'a> {
    cluster: &'a Cluster,
    pod: &'a Pod,
    /// Each of the pod's drivers that has a limit somewhere, with the number of its volumes that the pod lists.
    drivers: Vec<(Sym, &'a Installation, i64)>,
    /// Those of its drivers that must have registered on its node.
    required: Vec<Sym>,
    counts_attachments: bool,
}

pub(in crate::plugins) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    let Context { cluster, pod, .. } = *context;
    let wanted = volumes_of(cluster, pod, None).map(|volume| volume.driver).sorted().dedup_with_count().collect_vec();
    if wanted.is_empty() {
        return Prepared::Skip;
    }
    let is_known = context.has_all(Kind::CsiNode) && context.behaviour.may_require_csi_driver;
    let is_required = |name: &Sym| cluster.storage.drivers.get(name).is_some_and(|driver| driver.is_required_on_node);
    let required =
        wanted.iter().filter(|_| is_known).map(|(_, driver)| Sym::new(driver)).filter(is_required).collect_vec();
    let limited = wanted.into_iter().filter_map(|(count, driver)| {
        let driver = Sym::new(driver);
        let installation = cluster.storage.installation(&driver).filter(|on| !on.limited.is_empty())?;
        Some((driver, installation, count as i64))
    });
    let drivers = limited.collect_vec();
    if drivers.is_empty() && required.is_empty() {
        return Prepared::Skip;
    }
    let counts_attachments = context.behaviour.counts_volume_attachments && context.has_all(Kind::VolumeAttachment);
    Prepared::ready(Limits { cluster, pod, drivers, required, counts_attachments })
}

/// Those of a pod's volumes that count on this node; with `None`, those that count on some node.
fn volumes_of<'a>(cluster: &'a Cluster, pod: &'a Pod, node: Option<NodeId>) -> impl Iterator<Item = Counted<'a>> {
    let storage = &cluster.storage;
    let migrated = move |plugin: InTree| match plugin {
        InTree::Vsphere => None,
        InTree::Portworx if node.is_some_and(|node| !storage.migrated(plugin).is_some_and(|on| on.contains(node))) => {
            None
        }
        _ => plugin.driver(),
    };
    let of_disk = move |disk: &'a Disk| {
        Some(Counted { driver: migrated(disk.plugin)?, identity: Identity::Handle(disk.handle()) })
    };
    pod.spec.volumes.iter().filter_map(move |volume| {
        if let Some(disk) = volume.disk() {
            return of_disk(disk);
        }
        let claim = storage.claims.get(&volume.claim_of(&pod.key)?)?;
        match storage.volume_of(claim).map(|volume| &volume.backing) {
            Some(Backing::Csi { driver, handle }) => Some(Counted { driver, identity: Identity::Handle(handle) }),
            Some(Backing::Disk(disk)) => of_disk(disk),
            Some(Backing::Mounted) => None,
            None => {
                let provisioner = &storage.class_of(claim).filter(|class| class.provisions())?.provisioner;
                let driver = InTree::named(provisioner).map_or(Some(provisioner.as_str()), migrated)?;
                Some(Counted { driver, identity: Identity::Claim(&claim.key) })
            }
        }
    })
}

impl Limits<'_> {
    fn missing_driver(&self, node: NodeId) -> Option<&Sym> {
        self.required
            .iter()
            .find(|driver| self.cluster.storage.installation(driver).is_none_or(|on| !on.nodes.contains(node)))
    }

    /// A cheap upper bound on a node's volumes, of all drivers together.
    fn at_most(&self, node: NodeId) -> i64 {
        let attached = self.cluster.storage.attachment_counts().get(node.index());
        self.cluster.usage.volumes()[node.index()] + attached.unwrap_or(&0)
    }

    /// Counts exactly only where the upper bound is over the limit.
    fn excess(&self, node: NodeId, trial: &Trial<'_>) -> Option<VolumeReason> {
        let guests: usize = trial.added.iter().map(|pod| pod.spec.volumes.len()).sum();
        let at_most = self.at_most(node) + guests as i64;
        self.drivers.iter().find_map(|(driver, installation, wanted)| {
            let limit = installation.limit(node).filter(|limit| at_most + wanted > *limit)?;
            let (attached, new) = self.count(driver, node, trial);
            (new > 0 && attached + new > limit).then(|| VolumeReason::TooManyVolumes {
                driver: driver.clone(),
                limit,
                attached,
                new,
            })
        })
    }

    /// The driver's volumes that the node has, and those that the pod would add.
    #[cold]
    fn count(&self, driver: &Sym, node: NodeId, trial: &Trial<'_>) -> (i64, i64) {
        let Self { cluster, pod, .. } = *self;
        let is_of_driver = |volume: &Counted<'_>| *driver == volume.driver;
        let in_use = residents(cluster, pod, node, trial).flat_map(|other| volumes_of(cluster, other, Some(node)));
        let in_use = in_use.filter(is_of_driver).sorted().dedup().collect_vec();
        let is_unused = |volume: &Counted<'_>| is_of_driver(volume) && in_use.binary_search(volume).is_err();
        let attachments = if self.counts_attachments { cluster.storage.attachments_on(node) } else { &[] };
        let lingering = attachments.iter().filter_map(|attachment| {
            let volume = cluster.storage.volumes.get(attachment.volume.as_ref()?)?;
            let Backing::Csi { handle, .. } = &volume.backing else { return None };
            Some(Counted { driver: &attachment.driver, identity: Identity::Handle(handle) })
        });
        let attached = in_use.len() + lingering.filter(is_unused).sorted().dedup().count();
        let new = volumes_of(cluster, pod, Some(node)).filter(is_unused).sorted().dedup().count();
        (attached as i64, new as i64)
    }
}

impl Filter for Limits<'_> {
    fn check(&self, node: NodeId, trial: &Trial<'_>, found: &mut Findings<'_>) {
        let missing = self.missing_driver(node).cloned().map(VolumeReason::DriverMissing);
        if let Some(excess) = missing.or_else(|| self.excess(node, trial)) {
            found.add(Reason::Volume(excess));
        }
    }

    fn narrow(&self, nodes: &mut NodeSet) {
        if !self.required.is_empty() {
            nodes.retain(|node| self.missing_driver(node).is_none());
        }
        let Cluster { usage, storage, .. } = self.cluster;
        for (_, installation, wanted) in &self.drivers {
            // A node whose pods list no more volumes than this has room, whatever its own limit and attachments.
            let few = installation.lowest_limit.unwrap_or(0).saturating_sub(storage.most_attachments + wanted);
            let mut crowded = nodes.intersection(&installation.limited);
            remembered::retain(usage, &("volumes", few), &mut crowded, |node| usage.volumes()[node.index()] > few);
            as_it_is(|trial| crowded.retain(|node| self.excess(node, trial).is_some()));
            nodes.subtract(&crowded);
        }
    }
}
