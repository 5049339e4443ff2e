//! GKE lets a pod have a system priority class only where a ResourceQuota covers that class.

use whatif_model::Kind;

use super::{Cause, Refusal, Review};

const CLASSES: [&str; 2] = ["system-node-critical", "system-cluster-critical"];
const POOL_LABEL: &str = "cloud.google.com/gke-nodepool";

pub(super) fn limit_system_priority(review: &Review<'_>) -> Result<(), Refusal> {
    let Some(class) = review.spec.priority_class.as_ref().filter(|class| CLASSES.contains(&class.as_str())) else {
        return Ok(());
    };
    let (cluster, namespace) = (review.cluster, review.pod.namespace());
    // It keeps such a quota in each of its own.
    let is_system = namespace == "kube-system" || namespace.starts_with("gke-") || namespace.starts_with("gmp-");
    let mut scopes = cluster.quotas.in_namespace(namespace).flat_map(|quota| &quota.scopes);
    let is_gke = |node: &whatif_model::Node| {
        node.labels.has(POOL_LABEL) || node.kubelet_version.as_ref().is_some_and(|it| it.contains("-gke."))
    };
    if is_system
        || !cluster.provenance.knows(Kind::ResourceQuota)
        || scopes.any(|scope| scope.key == "PriorityClass" && scope.accepts(Some(class)))
        || !review.evidence.is_gke.get_or((), || review.evidence.cluster.nodes.iter().any(|(_, node)| is_gke(node)))
    {
        return Ok(());
    }
    let why = format!("insufficient quota to match these scopes: [{{PriorityClass In [{}]}}]", CLASSES.join(" "));
    Err(review.forbid(Cause::NoQuotaForPriority, why))
}
