//! When the Eviction API turns a request down.

use whatif_model::{Cluster, Key, Phase, PodDisruptionBudget, PodId};

use crate::budgets::DisruptionStatus;

/// Why the API server turns an eviction down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Denial {
    /// A 429, which kubectl retries.
    DisruptionBudget { budget: Key, pdb_status: Box<DisruptionStatus>, pod_is_ready: bool },
    /// A 500, on which kubectl gives up.
    SeveralBudgets(Vec<Key>),
    /// A 500 too: a fail-closed webhook that intercepts evictions has no Ready pod.
    WebhookDown { webhook: whatif_model::Sym, service: Key },
    /// An operator's webhook refuses, as the operator is to move the pod itself. `waits` is why it has not.
    Intercepted { operator: whatif_model::Sym, waits: Option<Box<crate::operators::Reason>> },
}

impl Denial {
    /// The API server's words.
    pub fn message(&self) -> String {
        match self {
            Self::DisruptionBudget { budget, pdb_status, .. } => format!(
                "Cannot evict pod as it would violate the pod's disruption budget. The disruption budget {} needs {} healthy pods and has {} currently",
                budget.name, pdb_status.desired, pdb_status.healthy
            ),
            Self::WebhookDown { webhook, service } => format!(
                "Internal error occurred: failed calling webhook {webhook:?}: no endpoints available for service {:?}",
                service.name
            ),
            Self::Intercepted { operator, .. } => format!("admission webhook of {operator} denied the request"),
            Self::SeveralBudgets(_) => {
                "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support."
                    .to_owned()
            }
        }
    }
}

pub(crate) fn denial(
    cluster: &Cluster,
    id: PodId,
    status_of: impl Fn(&PodDisruptionBudget) -> DisruptionStatus,
) -> Option<Denial> {
    let pod = cluster.pods.get(id).filter(|pod| pod.is_active() && pod.phase != Phase::Pending)?;
    let budget = match cluster.budgets.selecting(pod.namespace(), &pod.labels).as_slice() {
        [] => return None,
        [budget] => *budget,
        several => return Some(Denial::SeveralBudgets(several.iter().map(|budget| budget.key.clone()).collect())),
    };
    let pdb_status = status_of(budget);
    let is_intact = pdb_status.healthy >= pdb_status.desired && pdb_status.desired > 0;
    let goes_free = !pod.ready && (budget.always_evicts_unhealthy || is_intact);
    (!goes_free && pdb_status.allowed == 0).then(|| Denial::DisruptionBudget {
        budget: budget.key.clone(),
        pdb_status: Box::new(pdb_status),
        pod_is_ready: pod.ready,
    })
}
