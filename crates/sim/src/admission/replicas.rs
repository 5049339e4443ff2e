//! A ReplicaSet's pods are admitted alike, so the chain runs once for all of them, in all forks.

use whatif_model::{Cluster, Edition, Labels, Owner, Pod, PodSpec, Shared, Warning, WorkloadKind};

use super::{Evidence, Refusal, admit_without_quota};
use crate::memo::Memo;

type Replica = (Edition, Owner, Shared<PodSpec>, Labels, Labels);

#[derive(Clone, Debug, Default)]
pub(crate) struct Replicas(Memo<Replica, (Shared<PodSpec>, Vec<Warning>)>);

impl Replicas {
    /// The pod and the warnings of [`admit_without_quota`]. Only what holds for the objects of the `start` is kept,
    /// since in a rollout they change with every pod.
    pub fn admit(
        &self,
        start: &Cluster,
        cluster: &Cluster,
        evidence: &Evidence,
        pod: Pod,
    ) -> Result<(Pod, Vec<Warning>), Refusal> {
        let owner =
            pod.owner.as_ref().filter(|it| it.kind == WorkloadKind::ReplicaSet && cluster.edition == start.edition);
        let replica = owner
            .map(|it| (cluster.edition, it.clone(), pod.spec.clone(), pod.labels.clone(), pod.annotations.clone()));
        if let Some((spec, warnings)) = replica.as_ref().and_then(|replica| self.0.get(replica)) {
            return Ok((Pod { spec, ..pod }, warnings));
        }
        let admitted = admit_without_quota(cluster, evidence, pod)?;
        if let Some(replica) = replica.filter(|_| !admitted.is_of_the_moment) {
            self.0.keep(replica, (admitted.pod.spec.clone(), admitted.warnings.clone()));
        }
        Ok((admitted.pod, admitted.warnings))
    }
}
