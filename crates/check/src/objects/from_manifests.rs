//! Manifests to objects. One that Kubernetes would refuse becomes a finding, and does not end the run.

use itertools::Itertools;
use rayon::prelude::*;
use whatif_load::manifest::{Manifest, validity};
use whatif_load::tree::{Document, Node, Value, field, integer};
use whatif_model::{Key, Kind, Object, StorageObject, Sym, Warning};

use super::{App, Guard, Item, Objects, Refused, Scaler};
use crate::{Setting, Target};

const TEMPLATE_PATHS: [&str; 4] =
    ["spec.template", "template", "spec.jobTemplate.spec.template", "spec.jobTargetRef.template"];
const SPREAD: &str = "spec.topologySpreadConstraints";
const KEDA_MAX_REPLICAS: u32 = 100;

/// A document as far as it could be read.
struct Read<'a> {
    item: Item<'a>,
    template_path: Option<&'static str>,
    valid_spreads: Option<Vec<usize>>,
    manifest: Option<Result<Manifest, whatif_load::Error>>,
}

impl<'a> Objects<'a> {
    pub(super) fn read_manifests(&mut self, documents: &[&'a Document], setting: &Setting<'_>) {
        self.count = documents.len();
        let mut all: Vec<Read<'a>> = documents.par_iter().with_min_len(64).map(|it| read(it, setting)).collect();
        // As with kubectl apply, the last definition counts.
        let mut seen = rustc_hash::FxHashSet::default();
        let mut repeated = Vec::new();
        all.reverse();
        all.retain(|Read { item, manifest, .. }| {
            let is_named = item.field("metadata.name").is_some() && manifest.is_some();
            let is_last =
                !is_named || seen.insert((item.document.and_then(kind_of), item.kind.clone(), item.key.clone()));
            repeated.extend((!is_last).then(|| item.to_string()));
            is_last
        });
        if !repeated.is_empty() {
            self.warnings
                .push(Warning::DuplicateManifests { objects: repeated.into_iter().sorted().dedup().collect() });
        }
        if matches!(setting.target, Target::Real(_)) {
            self.manifests =
                all.iter().rev().filter_map(|read| read.manifest.as_ref()?.as_ref().ok()).cloned().collect();
        }
        all.into_iter().rev().for_each(|read| self.add(read));
    }

    fn add(&mut self, Read { item, template_path, valid_spreads, manifest }: Read<'a>) {
        self.warnings.extend(item.idle_annotations());
        let manifest = match manifest {
            Some(Ok(manifest)) => manifest,
            Some(Err(error)) => {
                let why = error.problem.to_string();
                let why = why.split_once(": ").map_or(why.as_str(), |(_, without_name)| without_name).to_owned();
                return self.refused.push(Refused { item, line: error.line, why });
            }
            None => return self.add_unmodelled(item),
        };
        self.remarks.extend(manifest.remarks.iter().map(|remark| (item.clone(), remark.clone())));
        let key = manifest.workload();
        if let Some(template) = manifest.template {
            let workload = if let Some(Object::Workload(it)) = manifest.object { Some(it) } else { None };
            let mut app = App::new(item, key, workload, template);
            (app.template_path, app.spread_positions) = (template_path.unwrap_or("spec.template"), valid_spreads);
            app.replicas = app.replicas.or_else(|| count_at(&app.item, "spec.replicas"));
            let hook = app.item.field("metadata.annotations").and_then(|annotations| annotations.get("helm.sh/hook"));
            app.hook = hook.and_then(Node::as_str).map(str::to_owned);
            return self.apps.push(app);
        }
        let Some(object) = manifest.object else { return };
        match object {
            Object::PodDisruptionBudget(budget) => {
                let faults = validity::of_budget(&manifest.document.root, &budget);
                self.budgets.push(Guard { item, budget, apps: Vec::new(), faults });
            }
            Object::Service(service) => self.services.push((item, service)),
            Object::Route(route) => self.routes.push(route),
            Object::Namespace(namespace) => self.namespaces.push(namespace),
            Object::HorizontalPodAutoscaler(autoscaler) => self.scalers.push(Scaler::of(item, &autoscaler)),
            Object::Storage(StorageObject::PersistentVolumeClaim(claim)) => {
                self.claims.entry(claim.key.name.clone()).or_default().push((item, claim));
            }
            Object::Storage(StorageObject::StorageClass(class)) => drop(self.classes.insert(class.name.clone(), class)),
            Object::Storage(StorageObject::PersistentVolume(volume)) => {
                drop(self.volumes.insert(volume.name.clone(), volume))
            }
            _ => {}
        }
    }

    fn add_unmodelled(&mut self, item: Item<'a>) {
        let text = |path| item.field(path).and_then(Node::as_str);
        match (item.document.map_or("", group_of), item.kind.as_str(), text("spec.scaleTargetRef.name")) {
            ("keda.sh", "ScaledObject", Some(name)) => self.scalers.push(Scaler {
                target: (text("spec.scaleTargetRef.kind").unwrap_or("Deployment").into(), name.into()),
                least: count_at(&item, "spec.minReplicaCount").unwrap_or(0),
                most: count_at(&item, "spec.maxReplicaCount").unwrap_or(KEDA_MAX_REPLICAS),
                item,
            }),
            (group, ..) if is_custom_group(group) => self.customs.push(item),
            _ => {}
        }
    }
}

impl<'a> Scaler<'a> {
    pub(super) fn of(item: Item<'a>, autoscaler: &whatif_model::HorizontalPodAutoscaler) -> Self {
        let target = (Sym::new(autoscaler.target.kind.as_str()), autoscaler.target.name.clone());
        Self { item, target, least: autoscaler.min_replicas, most: autoscaler.max_replicas }
    }
}

fn read<'a>(document: &'a Document, setting: &Setting<'_>) -> Read<'a> {
    let (root, kind) = (&document.root, kind_of(document));
    let text = |path| field(root, path).and_then(Node::as_str).filter(|text| !text.is_empty());
    let namespace = setting.namespace.unwrap_or(setting.default_namespace);
    let own_namespace = if kind.is_none_or(Kind::is_namespaced) { text("metadata.namespace") } else { Some("") };
    let name = text("metadata.name").or(text("metadata.generateName").map(|name| name.trim_end_matches('-')));
    let annotations = field(root, "metadata.annotations").map_or(&[][..], Node::entries).iter();
    let item = Item {
        kind: document.kind.as_str().into(),
        key: Key::new(own_namespace.unwrap_or(namespace), name.unwrap_or_default()),
        document: Some(document),
        floats: own_namespace.is_none() && setting.namespace.is_none(),
        is_subject: true,
        ignores: Item::ignores_among(annotations.map(|it| (&*it.key, it.value.as_str().unwrap_or_default()))),
    };
    let has_pod = |path: &&str| {
        field(root, path).and_then(|it| it.get("spec")).is_some_and(|spec| {
            kind.is_some() || spec.get("containers").is_some_and(|list| matches!(list.value, Value::List(_)))
        })
    };
    let template_path = if kind == Some(Kind::Pod) { Some("") } else { TEMPLATE_PATHS.into_iter().find(has_pod) };
    if kind.is_none() && template_path.is_none() {
        return Read { item, template_path, valid_spreads: None, manifest: None };
    }
    let mut copy = document.clone();
    let valid_spreads =
        template_path.and_then(|path| drop_invalid_spreads(&mut copy.root, &format!("{path}.{SPREAD}")));
    Read { item, template_path, valid_spreads, manifest: Some(Manifest::new(copy, namespace)) }
}

/// Lets the other rules see the rest of the workload. Gives the positions of the constraints that are left.
fn drop_invalid_spreads(root: &mut Node, path: &str) -> Option<Vec<usize>> {
    let mut steps = path.split('.').filter(|step| !step.is_empty());
    let list = steps.try_fold(root, |node, step| match &mut node.value {
        Value::Map(entries) => entries.iter_mut().find(|entry| entry.key == step).map(|entry| &mut entry.value),
        _ => None,
    })?;
    let Value::List(spreads) = &mut list.value else { return None };
    let valid = spreads.iter().positions(|spread| validity::of_spread(spread).is_empty()).collect_vec();
    *spreads = valid.iter().map(|position| spreads[*position].clone()).collect();
    Some(valid)
}

fn kind_of(document: &Document) -> Option<Kind> {
    Kind::of(document.api_version.as_deref(), &document.kind)
}

fn count_at(item: &Item<'_>, path: &str) -> Option<u32> {
    integer(item.field(path)?)?.try_into().ok()
}

pub(crate) fn group_of(document: &Document) -> &str {
    document.api_version.as_deref().and_then(|version| version.split_once('/')).map_or("", |(group, _)| group)
}

fn is_custom_group(group: &str) -> bool {
    group.contains('.') && !group.ends_with(".k8s.io")
}
