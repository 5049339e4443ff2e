//! From each claim of a batch to the one node that the cloud would launch for it.

use std::collections::BTreeMap;

use whatif_load::instance_types::Cloud;
use whatif_model::{Labels, Node, Sym, Warning, keys};

use super::Batch;
use crate::autoscalers::karpenter::disruption::{INITIALIZED, REGISTERED};
use crate::autoscalers::karpenter::pool::{self, CAPACITY_TYPE, OLDER_KEYS};
use crate::autoscalers::launcher::Launch;
use crate::growth::{Price, Stated};

impl Batch<'_> {
    pub(super) fn launches(&self) -> (Vec<Launch>, Vec<Warning>) {
        let (mut launches, mut warnings) = (Vec::new(), Vec::new());
        let (cluster, mut dice) = (self.target.cluster, self.target.seed.map(fastrand::Rng::with_seed));
        let mut in_zones: BTreeMap<(usize, &Sym), usize> = BTreeMap::new();
        for claim in &self.claims {
            let pool = &self.pools.all[claim.pool];
            let shapes = || claim.types.ones().map(|at| &pool.shapes[at]);
            let ordinary = shapes().find(|shape| pool.cloud != Some(Cloud::Aws) || !shape.is_exotic());
            let Some(shape) = ordinary.or_else(|| shapes().next()) else { continue };

            // The cloud picks any zone at that price. The fixed choice is the one in which the pool has fewest nodes.
            let zones = claim.choices.values(keys::ZONE);
            for zone in zones {
                in_zones.entry((claim.pool, zone)).or_insert_with(|| {
                    let booting = self
                        .target
                        .booting
                        .values()
                        .filter(|it| it.pool == pool.spec.name)
                        .map(|it| it.template.node());
                    let members = pool::members(cluster, &pool.spec.name);
                    let in_zone = cluster.nodes.in_zone(Some(zone)).count_in(&members);
                    in_zone + booting.filter(|node| node.zone() == Some(zone)).count()
                });
            }
            let emptiest = zones.iter().min_by_key(|zone| in_zones[&(claim.pool, *zone)]);
            let Some(zone) = dice.as_mut().and_then(|dice| dice.choice(zones)).or(emptiest) else { continue };
            let Some(site) = pool.sites.get(zone) else { continue };
            in_zones.entry((claim.pool, zone)).and_modify(|nodes| *nodes += 1);

            let chosen: Labels = claim.choices.labels().filter(|(key, _)| *key != keys::ZONE).collect();
            let assumed = chosen.iter().filter(|(key, _)| pool::is_unknowable(key));
            let assumed = assumed.filter(|(key, _)| !shape.labels.has(key));
            warnings.extend(
                assumed
                    .map(|(key, _)| Warning::TypeFactUnknown { key: key.clone(), instance_type: shape.name.clone() }),
            );
            warnings.extend(pool.doubts.iter().cloned());
            let labels = shape.labels.merged(&chosen).with(INITIALIZED, "true").with(REGISTERED, "true");
            let older: Labels =
                OLDER_KEYS.iter().filter_map(|(older, usual)| Some((*older, labels.value(usual)?.clone()))).collect();
            let machine = Node {
                labels: labels.merged(&older),
                taints: pool.spec.template.taints.clone(),
                capacity: shape.capacity.clone(),
                allocatable: shape.allocatable.clone(),
                ..Node::default()
            };
            let is_spot = chosen.value(CAPACITY_TYPE).is_some_and(|it| it == "spot");
            let price = Price::of(&Stated::of(self.target.cluster).instance_type(&shape.name), is_spot);
            launches.push(Launch { template: site.hosting(machine), pool: pool.spec.name.clone(), price });
        }
        (launches, warnings)
    }
}
