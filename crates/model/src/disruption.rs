//! The arithmetic of the disruption controller.

use crate::{IntOrPercent, PodDisruptionBudget, PodDisruptionBudgetStatus};

impl PodDisruptionBudget {
    /// Whether the disruption controller must ask each pod's controller for its replica count.
    pub fn needs_scale(&self) -> bool {
        self.max_unavailable.is_some() || matches!(self.min_available, Some(IntOrPercent::Percent(_)))
    }

    /// Its status when it selects `pods`, of which `healthy` are Ready, and their controllers want `scale` replicas.
    /// `scale` matters only if it [needs it](Self::needs_scale).
    pub fn compute_status(&self, pods: u32, healthy: u32, scale: u32) -> PodDisruptionBudgetStatus {
        let (expected_pods, desired_healthy) = match (self.max_unavailable, self.min_available) {
            (Some(max), _) => (scale, scale.saturating_sub(max.rounded_up(scale))),
            (None, Some(IntOrPercent::Count(min))) => (pods, min),
            (None, Some(min)) => (scale, min.rounded_up(scale)),
            (None, None) => (0, 0),
        };
        PodDisruptionBudgetStatus {
            expected_pods,
            desired_healthy,
            current_healthy: healthy,
            disruptions_allowed: if expected_pods > 0 { healthy.saturating_sub(desired_healthy) } else { 0 },
            ..PodDisruptionBudgetStatus::default()
        }
    }
}
