//! A ReplicaSet's pods are admitted alike, so the chain runs once for all of them, in all forks.

use whatif_model::{Cluster, Edition, Labels, Owner, Pod, PodSpec, Shared, Warning, WorkloadKind};

use super::{Evidence, Refusal, admit_without_quota};
use crate::memo::ByOwner;

type Replica = (Edition, Shared<PodSpec>, Labels, Labels);

#[derive(Clone, Debug, Default)]
pub(crate) struct Replicas(ByOwner<Replica, (Shared<PodSpec>, Vec<Warning>)>);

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
        let is_alike =
            |it: &Replica| (it.0, &it.1, &it.2, &it.3) == (cluster.edition, &pod.spec, &pod.labels, &pod.annotations);
        if let Some((spec, warnings)) = owner.and_then(|owner| self.0.find(owner, is_alike)) {
            return Ok((Pod { spec, ..pod }, warnings));
        }
        let replica = owner
            .map(|it| (it.clone(), (cluster.edition, pod.spec.clone(), pod.labels.clone(), pod.annotations.clone())));
        let admitted = admit_without_quota(cluster, evidence, pod)?;
        if let Some((owner, replica)) = replica.filter(|_| !admitted.is_of_the_moment) {
            self.0.add(&owner, replica, (admitted.pod.spec.clone(), admitted.warnings.clone()));
        }
        Ok((admitted.pod, admitted.warnings))
    }

    pub fn prefetch(&self, owners: &[&Owner]) {
        self.0.prefetch(owners);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use whatif_model::{Kind, Object};
    use whatif_testkit::sketch::Sketch;

    use super::*;
    use crate::templates::next_pod;

    /// Its two Deployments are admitted by a node's taint and by the newest pod of their namespace.
    fn reading_nodes_and_pods() -> Cluster {
        let gpu = json!({"containers": [{"name": "main", "resources": {"limits": {"example.com/gpu": 1}}}]});
        let taint = json!({"spec": {"taints": [{"key": "example.com/gpu", "effect": "NoSchedule"}]}});
        let sketch = Sketch::with_nodes(&[4]).edit("Node", "n1", taint).deployment("train", &["n1"], gpu);
        let selector = json!({"annotations": {"openshift.io/node-selector": "pool=a"}});
        let sketch = sketch.object("v1", "Namespace", "pinned", json!({"metadata": selector}));
        let sketch = sketch.deployment("web", &["n1"], json!({}));
        let moved = json!({"metadata": {"namespace": "pinned"}});
        let sketch =
            ["Deployment", "ReplicaSet", "Pod"].iter().fold(sketch, |it, kind| it.edit(kind, "web", moved.clone()));
        whatif_load::fixture(&sketch.text())
    }

    #[test]
    fn a_result_that_is_kept_is_the_same_without_any_node_or_pod() {
        let demos = whatif_load::demo::NAMES.map(|name| whatif_load::demo::cluster(name, None).unwrap());
        let mut differing = 0;
        for cluster in demos.into_iter().chain([reading_nodes_and_pods()]) {
            let (mut bare, evidence) = (cluster.clone(), Evidence::of(cluster.clone()));
            let identities = cluster.objects().into_iter().map(|it| Object::identity(&it));
            identities.filter(|it| matches!(it.0, Kind::Node | Kind::Pod)).for_each(|it| bare.remove(it.0, &it.1));
            for set in cluster.workloads.iter().filter(|it| it.key.kind == WorkloadKind::ReplicaSet) {
                let admit = |within| admit_without_quota(within, &evidence, next_pod(&cluster, set));
                let Ok(admitted) = admit(&cluster) else { continue };
                let is_same = admit(&bare).is_ok_and(|it| it == admitted);
                assert!(is_same || admitted.is_of_the_moment, "{}", set.key);
                differing += usize::from(!is_same);
            }
        }
        assert!(differing >= 2, "only {differing}");
    }
}
