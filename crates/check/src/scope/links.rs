//! Which autoscaler, budgets and Services each workload has.

use itertools::Itertools;
use whatif_model::{
    HorizontalPodAutoscaler, Pod, PodDisruptionBudget, PodTemplate, Selector, Service, Workload, WorkloadKind,
};

use super::from_cluster::workload_of;
use super::{Id, Resource, Scope, Source};

impl Scope<'_> {
    pub(super) fn link(&mut self) {
        self.links = vec![Vec::new(); self.sources.len()];
        let autoscalers = self.all::<HorizontalPodAutoscaler>().map(|it| (it.target.name.clone(), it.clone()));
        let autoscalers = autoscalers.into_group_map();
        for (position, source) in self.sources.iter().enumerate() {
            let Some(workload) = self.get::<Workload>(source) else { continue };
            let template = PodTemplate { labels: workload.template.labels.clone(), ..PodTemplate::default() };
            let sample =
                Pod::from_template(source.key.sibling(position.to_string()), Some(workload.key.clone()), &template);
            let mut candidates = autoscalers.get(&source.key.name).into_iter().flatten();
            let found =
                candidates.find(|&it| source.kind == it.target.kind.as_str() && self[it].shares_namespace(source));
            if let Some(autoscaler) = found {
                let replicas = workload.replicas().min(autoscaler.max_replicas).max(autoscaler.min_replicas).max(1);
                self.cluster.put(Workload { replicas: Some(replicas), ..workload.clone() });
                self.links[position].push(self.positions[&autoscaler.id()]);
            }
            self.sample_pods.put(sample);
        }
        for (position, source) in self.sources.iter().enumerate() {
            let of_service = || self.get::<Service>(source)?.selector.as_ref();
            let selector = self.get::<PodDisruptionBudget>(source).map_or_else(of_service, |it| it.selector.as_ref());
            for workload in selector.map(|selector| self.matching(source, selector)).unwrap_or_default() {
                self.links[position].push(workload);
                self.links[workload].push(position);
            }
        }
    }

    /// By their templates, and for workloads of the real cluster also by the labels that their pods have now.
    fn matching(&self, from: &Source<'_>, selector: &Selector) -> Vec<usize> {
        let pods = &self.sample_pods.pods;
        // The index cannot look up the labels that controllers add, so it gives more than the matches.
        let indexed: Selector =
            selector.requirements().iter().filter(|it| !WorkloadKind::any_adds(&it.key)).cloned().collect();
        let namespaces = if from.is_manifest() { pods.namespaces().collect() } else { vec![&from.key.namespace] };
        let samples = namespaces.into_iter().flat_map(|namespace| pods.matching(namespace, &indexed));
        let mut found =
            samples.filter_map(|it| Some(self.positions[&Id::Workload(pods[it.pod].owner.clone()?)])).collect_vec();
        found.retain(|position| {
            let source = &self.sources[*position];
            from.shares_namespace(source) && self.get::<Workload>(source).is_some_and(|it| it.is_selected_by(selector))
        });
        if let Some(real) = self.world().map(|world| world.cluster()) {
            let pods = real.pods.matching(&from.key.namespace, selector).map(|member| &real.pods[member.pod]);
            let pods = pods.dedup_by(|a, b| a.owner.is_some() && a.owner == b.owner);
            let live = pods.filter_map(|pod| self.positions.get(&Id::Workload(workload_of(real, pod))));
            found.extend(live.filter(|position| !self.sources[**position].is_manifest()));
        }
        found.into_iter().sorted_unstable().dedup().collect()
    }

    /// The workloads whose pods `selector` matches, in the namespace of `from`.
    pub fn selected(&self, from: &Workload, selector: &Selector) -> Vec<&Workload> {
        self.matching(&self[from], selector).into_iter().filter_map(|it| self.get(&self.sources[it])).collect()
    }

    fn linked<'s, T: Resource + 's>(&'s self, id: Id) -> impl Iterator<Item = &'s T> + Clone {
        self.links[self.positions[&id]].iter().filter_map(|position| self.get(&self.sources[*position]))
    }

    pub fn covered_by(&self, budget: &PodDisruptionBudget) -> impl Iterator<Item = &Workload> + Clone {
        self.linked(budget.id())
    }

    pub fn budgets_of(&self, workload: &Workload) -> impl Iterator<Item = &PodDisruptionBudget> {
        self.linked(workload.id())
    }

    pub fn services_of(&self, workload: &Workload) -> impl Iterator<Item = &Service> {
        self.linked(workload.id())
    }

    pub fn autoscaler_of(&self, workload: &Workload) -> Option<&HorizontalPodAutoscaler> {
        self.linked(workload.id()).next()
    }
}
