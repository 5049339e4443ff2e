//! The zone and region labels of bound volumes.

use whatif_model::{Kind, NodeId, NodeSet};

use super::{VolumeReason, reject};
use crate::Reason;
use crate::filter::{Context, Filter, Findings, Prepared, Trial};

/// For each labelled volume, the nodes that it bars.
struct Zones(Vec<(NodeSet, VolumeReason)>);

pub(in crate::plugins) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    let (cluster, mut zones) = (context.cluster, Vec::new());
    let claims =
        context.claims().filter(|(volume, _)| !volume.is_ephemeral_claim()).filter_map(|(_, claim)| claim.ok());
    for claim in claims.filter(|claim| claim.spec.volume.is_some()) {
        let Some(volume) = cluster.storage.volume_of(claim) else {
            if !claim.lost && context.has_all(Kind::PersistentVolume) {
                return reject(VolumeReason::VolumeMissing(claim.clone()));
            }
            continue;
        };
        let mut barred = NodeSet::default();
        volume.zone_labels().for_each(|(key, values)| barred.unite(&cluster.nodes.outside_zones(key, &values)));
        if !barred.is_empty() {
            zones.push((barred, VolumeReason::OutsideZone { claim: claim.key.name.clone(), volume: volume.clone() }));
        }
    }
    if zones.is_empty() { Prepared::Skip } else { Prepared::ready(Zones(zones)) }
}

impl Filter for Zones {
    fn check(&self, node: NodeId, _: &Trial<'_>, found: &mut Findings<'_>) {
        for (_, reason) in self.0.iter().filter(|(barred, _)| barred.contains(node)) {
            found.add(Reason::Volume(reason.clone()));
        }
    }

    fn narrow(&self, nodes: &mut NodeSet) {
        self.0.iter().for_each(|(barred, _)| nodes.subtract(barred));
    }
}
