//! The Eviction API.

use whatif_model::{Key, Kind, Phase, PodId, Seconds, Warning};

use crate::World;
use crate::budgets::DisruptionStatus;
use crate::trace::Departure;

/// Why the API server turns an eviction down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Denial {
    /// A 429, which kubectl retries.
    DisruptionBudget { budget: Key, pdb_status: DisruptionStatus, pod_is_ready: bool },
    /// A 500, on which kubectl gives up.
    SeveralBudgets(Vec<Key>),
}

impl Denial {
    /// The API server's words.
    pub fn message(&self) -> String {
        match self {
            Self::DisruptionBudget { budget, pdb_status, .. } => format!(
                "Cannot evict pod as it would violate the pod's disruption budget. The disruption budget {} needs {} healthy pods and has {} currently",
                budget.name, pdb_status.desired, pdb_status.healthy
            ),
            Self::SeveralBudgets(_) => {
                "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support."
                    .to_owned()
            }
        }
    }
}

impl World {
    /// What an eviction would be told now, without carrying it out.
    pub fn eviction_denial(&self, id: PodId) -> Option<Denial> {
        let pod = self.cluster.pods.get(id).filter(|pod| pod.is_active() && pod.phase != Phase::Pending)?;
        let budget = match self.cluster.budgets.selecting(pod.namespace(), &pod.labels).as_slice() {
            [] => return None,
            [budget] => *budget,
            several => return Some(Denial::SeveralBudgets(several.iter().map(|budget| budget.key.clone()).collect())),
        };
        let pdb_status = self.disruption_status(budget);
        let is_intact = pdb_status.healthy >= pdb_status.desired && pdb_status.desired > 0;
        let goes_free = !pod.ready && (budget.always_evicts_unhealthy || is_intact);
        (!goes_free && pdb_status.allowed == 0).then(|| Denial::DisruptionBudget {
            budget: budget.key.clone(),
            pdb_status,
            pod_is_ready: pod.ready,
        })
    }

    pub fn evict(&mut self, id: PodId, grace: Option<Seconds>) -> Result<(), Denial> {
        if let Some(denial) = self.eviction_denial(id) {
            return Err(denial);
        }
        self.delete_pod(id, Departure::Evicted, grace);
        Ok(())
    }

    /// Names what an eviction of this pod depends on that we cannot see.
    pub(crate) fn note_eviction_unknowns(&mut self, id: PodId) {
        let pod = self.cluster.pods[id].clone();
        self.rely_on(Kind::PodDisruptionBudget);
        self.rely_on(Kind::ValidatingWebhookConfiguration);
        self.note_eviction_webhooks(&pod);
        let mut warnings = Vec::new();
        for budget in self.cluster.budgets.selecting(pod.namespace(), &pod.labels) {
            if let Some(owner) = &budget.owner {
                warnings.push(Warning::OperatorBudget { budget: budget.key.clone(), owner: owner.clone() });
            }
            let is_unseen =
                pod.owner.as_ref().is_some_and(|owner| self.cluster.workloads.get(owner).is_none_or(|w| w.assumed));
            let Some(pdb_status) = is_unseen.then(|| self.disruption_status(budget)) else { continue };
            if pdb_status.unseen > 0 {
                warnings.push(Warning::BudgetCountsUnseenPods { budget: budget.key.clone(), pods: pdb_status.unseen });
            } else if pdb_status.estimated {
                warnings
                    .push(Warning::BudgetEstimated { budget: budget.key.clone(), has_status: budget.status.is_some() });
            }
        }
        self.warn(warnings);
    }
}
