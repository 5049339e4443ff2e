//! The settings of a KubeSchedulerConfiguration.

use whatif_model::resource::{CPU, MEMORY};
use whatif_model::{DEFAULT_SCHEDULER, NodeTerm, Spread, Sym, Warning};

use crate::Plugin;

#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    pub profiles: Vec<Profile>,
    /// Stands in for a scheduler that no profile describes.
    pub fallback: Profile,
}

impl Default for Config {
    fn default() -> Self {
        Self { profiles: vec![Profile::default()], fallback: Profile::default() }
    }
}

impl Config {
    pub fn profile(&self, scheduler_name: &str) -> Option<&Profile> {
        self.profiles.iter().find(|profile| profile.name == scheduler_name)
    }

    /// Makes every profile prefer the fullest node.
    pub fn pack(&mut self) {
        for profile in self.profiles.iter_mut().chain([&mut self.fallback]) {
            profile.fit_strategy = FitStrategy::MostAllocated;
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub name: Sym,
    /// In the order in which they run.
    pub filters: Vec<Plugin>,
    /// Plugins whose Filter is disabled, but whose PreFilter can still reject a pod or name its candidates.
    pub pre_filters_only: Vec<Plugin>,
    pub post_filters: Vec<Plugin>,
    /// With their weights.
    pub scores: Vec<(Plugin, i64)>,
    pub fit_strategy: FitStrategy,
    /// The resources of the NodeResourcesFit score, with their weights.
    pub fit_resources: Vec<(Sym, i64)>,
    pub ignored_resources: Vec<Sym>,
    pub ignored_resource_groups: Vec<Sym>,
    pub balanced_resources: Vec<Sym>,
    /// For pods with no constraints of their own. `None` is the built-in pair.
    pub default_spread: Option<Vec<Spread>>,
    pub added_required_nodes: Option<Vec<NodeTerm>>,
    pub added_preferred_nodes: Vec<(i32, NodeTerm)>,
    pub hard_pod_affinity_weight: i32,
    pub ignores_preferred_terms_of_existing_pods: bool,
    /// Its settings that are not modelled, for each answer about one of its pods.
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum FitStrategy {
    #[default]
    LeastAllocated,
    MostAllocated,
    /// Points of utilisation (0 to 100, ascending) and score (0 to 10).
    RequestedToCapacityRatio(Vec<(i64, i64)>),
}

impl Default for Profile {
    fn default() -> Self {
        use Plugin::*;
        Self {
            name: DEFAULT_SCHEDULER.into(),
            filters: Plugin::ALL.iter().copied().take_while(|plugin| *plugin != DefaultPreemption).collect(),
            pre_filters_only: Vec::new(),
            post_filters: vec![DynamicResources, DefaultPreemption],
            scores: vec![
                (TaintToleration, 3),
                (NodeAffinity, 2),
                (NodeResourcesFit, 1),
                (PodTopologySpread, 2),
                (InterPodAffinity, 2),
                (DynamicResources, 2),
                (NodeResourcesBalancedAllocation, 1),
                (ImageLocality, 1),
            ],
            fit_strategy: FitStrategy::default(),
            fit_resources: vec![(CPU.into(), 1), (MEMORY.into(), 1)],
            ignored_resources: Vec::new(),
            ignored_resource_groups: Vec::new(),
            balanced_resources: vec![CPU.into(), MEMORY.into()],
            default_spread: None,
            added_required_nodes: None,
            added_preferred_nodes: Vec::new(),
            hard_pod_affinity_weight: 1,
            ignores_preferred_terms_of_existing_pods: false,
            warnings: Vec::new(),
        }
    }
}
