//! What DynamicResources does beside filtering and scoring: its errors, and its PostFilter.

use whatif_model::{Key, NodeId, NodeSet, ResourceClaim, Warning};

use crate::{Attempt, DeviceReason, Plugin, Reason};

impl Attempt<'_> {
    /// The first fault that the real scheduler would meet among `nodes`, which have passed the earlier filters.
    pub(crate) fn device_fault(&self, nodes: &NodeSet) -> Option<Reason> {
        let claims = self.context.devices.get()?;
        let mut unchecked = None;
        for node in self.cluster().nodes.sorted(nodes) {
            match claims.outcome(node) {
                Err(fault @ DeviceReason::Error(_)) => return Some(Reason::Devices(fault)),
                Err(DeviceReason::NotChecked(why)) => unchecked = unchecked.or(Some(why)),
                _ => {}
            }
        }
        self.context.warn(Warning::DevicesNotChecked { why: unchecked?.clone() });
        None
    }

    /// For a pod that no node can take: an allocated claim that kept it off a node and that no other pod uses.
    /// The scheduler gives up that allocation, and tries the pod again.
    pub fn idle_claim(&self) -> Option<&Key> {
        let claims = self.context.devices.get().filter(|_| self.runs_post_filter(Plugin::DynamicResources))?;
        let is_idle = |claim: &&ResourceClaim| claim.reserved_for.iter().all(|user| *user == self.pod().key.name);
        let was_the_cause = |node: NodeId| {
            let obstacles = self.first_obstacles(node);
            obstacles.iter().any(|obstacle| matches!(obstacle.reason, Reason::Devices(DeviceReason::Elsewhere(_))))
        };
        self.cluster().nodes.ids().find_map(|node| {
            claims.out_of_reach(node).into_iter().find(is_idle).filter(|_| was_the_cause(node)).map(|claim| &claim.key)
        })
    }

    /// This plugin's part of the text that follows a failure.
    pub(crate) fn deallocation_text(&self) -> Option<&'static str> {
        let is_wordy = self.context.behaviour.says_nothing_was_deallocated;
        match self.context.devices.get() {
            _ if !self.runs_post_filter(Plugin::DynamicResources) => None,
            Some(_) if self.idle_claim().is_some() => Some("deallocation of ResourceClaim completed"),
            Some(_) => is_wordy.then_some("still not schedulable"),
            None => is_wordy.then_some("no new claims to deallocate"),
        }
    }
}
