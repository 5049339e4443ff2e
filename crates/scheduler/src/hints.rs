//! Upstream's queueing hints: what, short of new room, could open a node to a pod that none takes.

use whatif_model::{Labels, Pod, Selector, TermKind};

use crate::Scheduler;

/// They err towards another try.
#[derive(Clone, Debug)]
pub struct QueueingHints {
    /// Of the pod's required spread constraints.
    selectors: Vec<Selector>,
    /// A tainted node may leave one of them, and take its domain along.
    pub heeds_taints: bool,
}

impl QueueingHints {
    /// Whether it may help that a pod of the same namespace, with these labels, is placed or begins to terminate.
    pub fn heeds(&self, labels: &Labels) -> bool {
        self.selectors.iter().any(|selector| selector.matches(labels))
    }
}

impl Scheduler {
    /// `None` for a pod that any change may help: it seeks other pods, may share a claim with them, or is nominated.
    pub fn queueing_hints(&self, pod: &Pod) -> Option<QueueingHints> {
        let placement = &pod.spec.placement;
        let seeks_others = placement.pod_terms.iter().any(|term| term.kind == TermKind::RequiredAffinity);
        if seeks_others || pod.has_nomination_or_claims() {
            return None;
        }
        let profile = self.config.profile(pod.spec.scheduler_name()).unwrap_or(&self.config.fallback);
        let defaults = profile.default_spread.as_ref().filter(|_| placement.spread.is_empty());
        let required = || defaults.unwrap_or(&placement.spread).iter().filter(|rule| rule.required);
        // A default constraint has no selector of its own, and the empty one stands for whichever it gets.
        let selectors = required().map(|rule| rule.selector.clone().filter(|_| defaults.is_none()).unwrap_or_default());
        Some(QueueingHints { selectors: selectors.collect(), heeds_taints: required().any(|rule| rule.honors_taints) })
    }
}
