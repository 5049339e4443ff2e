//! How each workload's pods get requests, and how they stop.

use whatif_model::{Role, Sym, Workload};
use whatif_sim::traffic::{Profile, RouteIndex, Subject, WayIn};

use super::{Resource, Scope};

impl Scope<'_> {
    pub(super) fn traffic_profiles(&self) -> Vec<(usize, Profile)> {
        let routes = RouteIndex::of(&self.cluster);
        let profile = |workload: &Workload| {
            // The pods of a manifest's workload are about to be replaced.
            let live = if self[workload].is_manifest() { Vec::new() } else { self.cluster.pods_of(&workload.key) };
            let subject = Subject {
                key: &workload.key,
                spec: &workload.template.spec,
                written: &workload.template.spec,
                annotations: [&workload.annotations, &workload.template.annotations],
                controller: Some(&workload.controller),
                replicas: self.min_replicas(workload),
                live: &live,
            };
            let services = self.services_of(workload).filter_map(|service| self.cluster.services.get(&service.key));
            let ways = services.flat_map(|service| routes.through(service)).collect();
            let profile = Profile::new(&self.cluster, self.version(), subject, ways, self.options.timers);
            (self.positions[&workload.id()], profile)
        };
        self.workloads().filter(|it| !it.is_batch() && !it.is_hook()).map(profile).collect()
    }

    /// Each checked workload whose pods run until they are stopped.
    pub fn profiled(&self) -> impl Iterator<Item = (&Workload, &Profile)> {
        self.profiles.iter().filter_map(|(position, profile)| Some((self.get(&self.sources[*position])?, profile)))
    }

    /// Those of them that get requests, each with its slowest way in.
    pub fn reached(&self) -> impl Iterator<Item = (&Workload, &Profile, &WayIn)> {
        self.profiled().filter_map(|(workload, profile)| Some((workload, profile, profile.ways.first()?)))
    }

    /// The path of a field of the container with this name.
    pub fn container_path(&self, workload: &Workload, name: &Sym, field: &str) -> String {
        let containers = &workload.template.spec.containers;
        let is_main = containers.iter().any(|it| it.name == *name && it.role == Role::Main);
        let position =
            containers.iter().filter(|it| (it.role == Role::Main) == is_main).position(|it| it.name == *name);
        let list = if is_main { "containers" } else { "initContainers" };
        self[workload].path(&format!("spec.{list}.{}.{field}", position.unwrap_or(0)))
    }
}
