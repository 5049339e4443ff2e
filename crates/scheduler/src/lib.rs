//! One pod against one cluster, as kube-scheduler would decide it: filters, scores and preemption.
//!
//! Start with [`Scheduler::attempt`]. This crate knows nothing of controllers or time.

mod attempt;
pub mod cel_library;
mod config;
mod detail;
mod device_claims;
mod devices;
mod domain_counts;
mod filter;
mod hints;
mod message;
mod plugin;
mod plugins;
mod preemption;
mod ranking;
mod reason;
mod remembered;
mod score;
mod tiers;
mod version;

pub use attempt::Attempt;
pub use config::*;
pub use filter::{Obstacle, Obstacles};
pub use hints::QueueingHints;
pub use message::Tally;
pub use plugin::Plugin;
pub use preemption::{NoPreemption, Preemption, recorded_allowance};
pub use ranking::Scores;
pub use reason::*;
pub use version::*;
use whatif_model::{Cluster, NodeId, NodeSet, Pod, ResourceClaim, Version};

#[derive(Clone, Debug)]
pub struct Scheduler {
    pub config: Config,
    pub behaviour: Behaviour,
}

impl Default for Scheduler {
    fn default() -> Self {
        Self::new(Config::default(), NEWEST)
    }
}

impl Scheduler {
    pub fn new(config: Config, version: Version) -> Self {
        Self { config, behaviour: Behaviour::of(version) }
    }

    /// Does the cluster-wide work for a pod that has been through admission. Asking about a node is then a lookup.
    pub fn attempt<'a>(&'a self, cluster: &'a Cluster, pod: &'a Pod) -> Attempt<'a> {
        Attempt::new(self, cluster, pod, |_| true)
    }

    /// The nodes that pass some of the filters.
    pub fn passing(&self, cluster: &Cluster, pod: &Pod, runs: impl Fn(Plugin) -> bool) -> NodeSet {
        Attempt::new(self, cluster, pod, runs).feasible()
    }

    /// The pod's claims as they stand once it is bound to the node: generated, allocated and reserved.
    /// Claims that cannot be met there, or that could not be checked, are left out.
    pub fn claim_devices(&self, cluster: &Cluster, pod: &Pod, node: NodeId) -> Vec<ResourceClaim> {
        plugins::dynamic_resources::claim_devices(&self.behaviour, cluster, pod, node)
    }
}
