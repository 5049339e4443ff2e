//! The Eviction API.

use whatif_model::{Key, Kind, Phase, PodId, Seconds, Warning};

use crate::World;
use crate::budgets::Standing;
use crate::trace::Departure;

/// Why the API server turns an eviction down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Denial {
    /// A 429, which kubectl retries.
    Budget { budget: Key, standing: Standing, pod_is_ready: bool },
    /// A 500, on which kubectl gives up.
    SeveralBudgets(Vec<Key>),
}

impl Denial {
    /// The API server's words.
    pub fn message(&self) -> String {
        match self {
            Self::Budget { budget, standing, .. } => format!(
                "Cannot evict pod as it would violate the pod's disruption budget. The disruption budget {} needs {} healthy pods and has {} currently",
                budget.name, standing.desired, standing.healthy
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
        let standing = self.budget_standing(budget);
        let is_intact = standing.healthy >= standing.desired && standing.desired > 0;
        let goes_free = !pod.ready && (budget.always_evicts_unhealthy || is_intact);
        (!goes_free && standing.allowed == 0).then(|| Denial::Budget {
            budget: budget.key.clone(),
            standing,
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
        self.rely_on(Kind::Budget);
        self.rely_on(Kind::ValidatingWebhooks);
        self.note_eviction_webhooks(&pod);
        let mut warnings = Vec::new();
        for budget in self.cluster.budgets.selecting(pod.namespace(), &pod.labels) {
            if let Some(owner) = &budget.owner {
                let message = format!(
                    "the budget {} is managed by {} {}, which may change it during a drain; it is taken as it stands",
                    budget.key, owner.kind, owner.name
                );
                warnings.push(Warning::unchecked("operator-budget", message));
            }
            let is_unseen =
                pod.owner.as_ref().is_some_and(|owner| self.cluster.workloads.get(owner).is_none_or(|w| w.assumed));
            let Some(standing) = is_unseen.then(|| self.budget_standing(budget)) else { continue };
            if standing.unseen > 0 {
                let message = format!(
                    "the status of the budget {} counts {} more healthy pods than the input has; they are assumed to stay healthy",
                    budget.key, standing.unseen
                );
                warnings.push(Warning::unchecked("budget-estimated", message));
            } else if standing.estimated {
                let source = if budget.status.is_some() { "its recorded status" } else { "a count of its pods" };
                let message = format!(
                    "the budget {} covers pods whose controller is not in the input, so its size comes from {source}",
                    budget.key
                );
                warnings.push(Warning {
                    undermines_yes: budget.status.is_none(),
                    ..Warning::note("budget-estimated", message)
                });
            }
        }
        self.warn(warnings);
    }
}
