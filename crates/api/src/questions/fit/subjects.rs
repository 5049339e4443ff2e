//! Which pods a question asks about.

use std::sync::Arc;

use whatif_load::manifest::Manifest;
use whatif_model::{Cluster, Key, Object, Owner, PersistentVolumeClaim, Pod, PodTemplate, Warning};
use whatif_sim::questions::fit::Origin;
use whatif_sim::storage;

use super::FitQuestion;
use crate::questions::prelude::*;

pub(super) struct Subject {
    pub name: Key,
    pub workload: Option<Owner>,
    title: String,
    pub origin: Origin,
}

impl Subject {
    /// What a sentence calls it.
    pub fn title(&self, is_per_node: bool) -> String {
        self.workload.as_ref().filter(|_| is_per_node).map_or_else(|| self.title.clone(), ToString::to_string)
    }

    fn of_workload(key: Owner, origin: Origin) -> Self {
        let title = format!("A pod of {key}");
        Self { name: Key::new(key.namespace.clone(), key.name.clone()), workload: Some(key), title, origin }
    }
}

/// The subjects, and the cluster with the objects that came along with them.
pub(super) fn gather(question: &FitQuestion, context: &mut Context<'_>) -> Result<(Cluster, Vec<Subject>), Error> {
    let (mut cluster, namespace) = (context.cluster.clone(), question.namespace.as_deref());
    let default_namespace = context.default_namespace(namespace).to_owned();
    if let Some(manifest) = &question.manifest {
        let mut objects = manifest.objects(&default_namespace)?;
        for patch in context.amendments {
            objects
                .iter_mut()
                .filter(|object| object.workload() == patch.workload())
                .for_each(|object| object.amend(patch));
        }
        context.warn(objects.iter().flat_map(Manifest::warnings));
        context.warn(only_one_replica(&objects));
        objects.iter().filter_map(|it| it.object.clone()).for_each(|object| bring_along(&mut cluster, object));
        context.warn(submit_claims(&mut cluster, &objects));
        let subjects: Vec<_> = objects.iter().filter_map(subject).collect();
        return if subjects.is_empty() { Err(no_pods(&objects)) } else { Ok((cluster, subjects)) };
    }
    let subject = match &question.like {
        Some(name) => {
            let key = names::workload(&cluster, name, context.scope(namespace)).map_err(|it| it.in_field("like"))?;
            let subject = Subject::of_workload(key.clone(), Origin::Existing(key.clone()));
            Subject { title: format!("One more pod like {key}"), ..subject }
        }
        None => {
            let name = Key::new(default_namespace, "pod");
            let origin = Origin::Pod(Pod::from_template(name.clone(), None, &PodTemplate::default()));
            Subject { name, workload: None, title: "The pod".to_owned(), origin }
        }
    };
    Ok((cluster, vec![subject]))
}

fn subject(manifest: &Manifest) -> Option<Subject> {
    Some(match &manifest.object {
        Some(Object::Pod(pod)) => Subject {
            name: pod.key.clone(),
            workload: None,
            title: pod.key.to_string(),
            origin: Origin::Pod(Pod::clone(pod)),
        },
        Some(Object::Workload(workload)) => {
            Subject::of_workload(workload.key.clone(), Origin::Manifest(workload.clone()))
        }
        _ => {
            let pod = Pod::from_template(manifest.key.clone(), Some(manifest.workload()), manifest.template.as_ref()?);
            Subject::of_workload(manifest.workload(), Origin::Pod(pod))
        }
    })
}

/// Puts in the cluster an object that a render's pods may depend on, such as its PriorityClass.
fn bring_along(cluster: &mut Cluster, object: Object) {
    match object {
        // Each pod is answered alone and on today's nodes, and a budget only counts once it has a status.
        Object::Pod(_) | Object::Workload(_) | Object::Node(_) | Object::PodDisruptionBudget(_) => {}
        Object::ResourceQuota(mut quota) => {
            if let Some(live) = cluster.quotas.get(&quota.key) {
                Arc::make_mut(&mut quota).used = live.used.clone();
            }
            cluster.put(Object::ResourceQuota(quota));
        }
        // A claim cannot be changed, and the live one has the allocation.
        Object::ResourceClaim(claim) if cluster.devices.claims.contains(&claim.key) => {}
        object if storage::is_storage(&object) => storage::bring_along(cluster, object),
        object => cluster.put(object),
    }
}

/// Creates a render's new claims, once its classes and volumes are in the cluster.
fn submit_claims(cluster: &mut Cluster, objects: &[Manifest]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for manifest in objects {
        if let Some(Object::PersistentVolumeClaim(claim)) = &manifest.object
            && !cluster.storage.claims.contains(&claim.key)
        {
            let refused = |why| vec![Warning::ClaimRefused { why }];
            warnings
                .extend(storage::submit_claim(cluster, PersistentVolumeClaim::clone(claim)).unwrap_or_else(refused));
        }
    }
    warnings
}

fn only_one_replica(objects: &[Manifest]) -> Option<Warning> {
    let several = objects.iter().filter_map(|manifest| match &manifest.object {
        Some(Object::Workload(workload)) if workload.replicas() > 1 => {
            Some((workload.key.clone(), workload.replicas()))
        }
        _ => None,
    });
    let workloads: Vec<_> = several.collect();
    (!workloads.is_empty()).then_some(Warning::OneReplica { workloads })
}

fn no_pods(objects: &[Manifest]) -> Error {
    let kinds: std::collections::BTreeSet<_> = objects.iter().map(|it| words::plural(&it.document.kind)).collect();
    Error::invalid("manifest", format!("the manifest has no pod or pod template, only {}", words::some_of(kinds, 4)))
}
