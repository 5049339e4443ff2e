//! Which workloads could not create their pods again today?

use std::collections::BTreeMap;

use rayon::prelude::*;
use whatif_model::{Owner, Pod, Warning, WarningSet, WorkloadKind};

use crate::admission::{Refusal, admit_without_quota};
use crate::{World, templates};

/// Each workload with a running pod whose replacement admission would refuse, by name. Quotas are left out, as a pod
/// that goes makes room for the next.
pub fn refusals(world: &World) -> (Vec<(Owner, Refusal)>, WarningSet) {
    let cluster = world.cluster();
    let review = |owner: &Owner| {
        let live = cluster.pods.resolve(cluster.pods.owned_by(owner)).map(|(_, pod)| pod).filter(|pod| pod.is_active());
        let live = live
            .min_by_key(|pod| &pod.key)
            .filter(|_| !matches!(owner.kind, WorkloadKind::Node | WorkloadKind::Job))?;
        let controller = cluster.workloads.get(owner);
        let template = controller.map_or_else(|| templates::copy_of(live), |it| templates::effective(cluster, it));
        let admitted = admit_without_quota(
            cluster,
            &world.evidence,
            Pod::from_template(live.key.clone(), Some(owner.clone()), &template),
        );
        Some((
            cluster.workloads.of_pod(live),
            admitted.and_then(|it| world.policies.review(world.start(), cluster, &it.pod)),
        ))
    };
    let mut owners: Vec<&Owner> = cluster.pods.owners().collect();
    owners.sort();
    let (mut refused, mut doubts) = (BTreeMap::new(), WarningSet::default());
    for (workload, result) in owners.into_par_iter().filter_map(review).collect::<Vec<(_, Result<Vec<Warning>, _>)>>() {
        match result {
            Ok(warnings) => doubts.extend(warnings),
            Err(refusal) => _ = refused.entry(workload).or_insert(refusal),
        }
    }
    (refused.into_iter().collect(), doubts)
}
