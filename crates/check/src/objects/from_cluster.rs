//! A cluster's objects: all of them when it is itself judged, else those that the manifests leave as they are.

use std::collections::{BTreeMap, BTreeSet};

use whatif_model::{Cluster, ControllerSpec, Key, Labels, Owner, Pod, Sym, Workload, WorkloadKind};
use whatif_sim::templates;

use super::{App, Guard, Item, Objects, Scaler};

/// The workload that a pod counts under: the highest of its controllers that has a template, else its own.
pub(super) fn app_key(cluster: &Cluster, pod: &Pod) -> Owner {
    match pod.owner.as_ref().and_then(|owner| cluster.workloads.get(owner)) {
        Some(controller) => parent(cluster, controller).unwrap_or(&controller.key).clone(),
        None => cluster.workloads.of_pod(pod),
    }
}

fn parent<'c>(cluster: &Cluster, workload: &'c Workload) -> Option<&'c Owner> {
    workload.owner.as_ref().filter(|owner| cluster.workloads.get(owner).is_some())
}

impl<'a> Objects<'a> {
    pub(super) fn read_cluster(&mut self, cluster: &'a Cluster, is_subject: bool, only: Option<&str>) {
        let written = self.apps.iter().map(|app| &app.item).chain(self.budgets.iter().map(|guard| &guard.item));
        let written = written.chain(self.services.iter().map(|(item, _)| item));
        let written = written.chain(self.scalers.iter().map(|scaler| &scaler.item));
        let written: BTreeSet<(Key, Sym)> = written.map(|item| (item.key.clone(), item.kind.clone())).collect();
        let namespaces: BTreeSet<&Sym> = written.iter().map(|(key, _)| &key.namespace).collect();
        let item = |kind: &str, key: Key, annotations: &Labels| {
            let is_wanted = match is_subject {
                true => only.is_none_or(|only| key.namespace == only),
                false => namespaces.contains(&key.namespace) && !written.contains(&(key.clone(), kind.into())),
            };
            let ignores = || Item::ignores_among(annotations.iter().map(|(key, value)| (&**key, &**value)));
            is_wanted.then(|| Item {
                kind: kind.into(),
                key,
                document: None,
                floats: false,
                is_subject,
                ignores: ignores(),
            })
        };
        let item_of = |key: &Owner, annotations: &Labels| {
            item(key.kind.as_str(), Key::new(key.namespace.clone(), key.name.clone()), annotations)
        };

        for workload in cluster.workloads.sorted().into_iter().filter(|it| parent(cluster, it).is_none()) {
            let is_spent = matches!(&workload.controller, ControllerSpec::Job(job) if job.finished)
                || matches!(workload.controller, ControllerSpec::ReplicaSet { .. } if workload.replicas() == 0);
            if !(is_spent && cluster.pods.owned_by(&workload.key).is_empty()) {
                let app =
                    |item| App::new(item, workload.key.clone(), Some(workload.clone()), workload.template.clone());
                self.apps.extend(item_of(&workload.key, &workload.annotations).map(app));
            }
        }
        for (key, (sample, replicas)) in pods_without_template(cluster) {
            self.apps.extend(
                item_of(&key, &sample.annotations).map(|item| App {
                    replicas: Some(replicas),
                    ..App::new(item, key, None, templates::copy_of(sample))
                }),
            );
        }
        let none = Labels::default();
        for budget in cluster.budgets.iter() {
            let guard = |item| Guard { item, budget: budget.clone(), apps: Vec::new(), faults: Vec::new() };
            self.budgets.extend(item("PodDisruptionBudget", budget.key.clone(), &budget.annotations).map(guard));
        }
        for service in cluster.services.iter() {
            self.services.extend(item("Service", service.key.clone(), &none).map(|item| (item, service.clone())));
        }
        for autoscaler in cluster.autoscalers.iter() {
            let item = item("HorizontalPodAutoscaler", autoscaler.key.clone(), &none);
            self.scalers.extend(item.map(|item| Scaler::of(item, autoscaler)));
        }
        if is_subject {
            self.count = self.apps.len() + self.budgets.len() + self.services.len() + self.scalers.len();
            let items = self.apps.iter().map(|app| &app.item).chain(self.budgets.iter().map(|guard| &guard.item));
            self.warnings.extend(items.flat_map(Item::idle_annotations));
        }
    }
}

/// Bare pods and those of custom controllers: the first of each workload by name, and how many are active.
fn pods_without_template(cluster: &Cluster) -> BTreeMap<Owner, (&Pod, u32)> {
    let mut groups: BTreeMap<Owner, (&Pod, u32)> = BTreeMap::new();
    let has_template = |pod: &Pod| {
        pod.owner
            .as_ref()
            .is_some_and(|owner| owner.kind != WorkloadKind::Node && cluster.workloads.get(owner).is_some())
    };
    for (_, pod) in cluster.pods.iter().filter(|(_, pod)| !has_template(pod)) {
        let key = app_key(cluster, pod);
        if cluster.workloads.get(&key).is_none() {
            let (sample, active) = groups.entry(key).or_insert((pod, 0));
            *sample = std::cmp::min_by_key(*sample, pod, |pod| &pod.key);
            *active += u32::from(pod.is_active());
        }
    }
    groups
}
