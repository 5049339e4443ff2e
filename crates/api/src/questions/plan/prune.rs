//! The objects that a merge deletes, and what it takes away from the others.

use std::collections::{BTreeMap, BTreeSet};

use whatif_load::manifest;
use whatif_load::tree::{Node, Value, field};
use whatif_model::{Cluster, Key, Kind, Labels, Manager, Owner, WorkloadKind};

use super::diff::{Diff, Fate};
use super::release::PlanRelease;
use super::report::{Break, Broken};
use crate::questions::check::Severity;
use crate::questions::prelude::*;

pub(super) struct Removal {
    pub title: String,
    pub release: String,
    pub fate: Fate,
    /// `None` for a kind that is not modelled.
    pub id: Option<(Kind, Key)>,
}

/// A live object that says which release it is of.
pub(super) struct Marked<'c> {
    id: (Kind, Key),
    labels: Option<&'c Labels>,
    annotations: Option<&'c Labels>,
}

/// By the words for their release.
pub(super) type Marks<'c> = BTreeMap<String, Vec<Marked<'c>>>;

/// Jobs are left out: most that a release no longer shows are the earlier runs of its hooks.
pub(super) fn marks(cluster: &Cluster) -> Marks<'_> {
    let tops =
        cluster.workloads.sorted().into_iter().filter(|it| it.owner.is_none() && it.key.kind != WorkloadKind::Job);
    let workloads = tops.filter_map(|it| {
        let id = (Kind::of_workload(&it.key.kind)?, Key::new(it.key.namespace.clone(), it.key.name.clone()));
        Some((&it.manager, Marked { id, labels: Some(&it.labels), annotations: Some(&it.annotations) }))
    });
    let other = |kind, key: &Key, annotations| Marked { id: (kind, key.clone()), labels: None, annotations };
    let budgets = cluster
        .budgets
        .iter()
        .map(|it| (&it.manager, other(Kind::PodDisruptionBudget, &it.key, Some(&it.annotations))));
    let quotas = cluster.quotas.iter().map(|it| (&it.manager, other(Kind::ResourceQuota, &it.key, None)));
    let mut marks = Marks::new();
    for (manager, marked) in workloads.chain(budgets).chain(quotas) {
        if let Some(manager @ Manager::Release { .. }) = manager {
            marks.entry(manager.to_string()).or_default().push(marked);
        }
    }
    marks
}

pub(super) fn live_objects<'m>(
    marks: &'m Marks<'_>,
    release: &'m PlanRelease,
    namespace: &'m str,
) -> impl Iterator<Item = &'m Marked<'m>> {
    let own = release.namespace.as_deref().unwrap_or(namespace);
    let marked = release.manager().and_then(|manager| marks.get(&manager.to_string())).into_iter().flatten();
    marked.filter(move |it| release.may_reach(&it.id.1.namespace, it.labels, own))
}

/// By the base where that was rendered, and else by the marks on live objects.
pub(super) fn removals(diff: &Diff, marks: &Marks<'_>, namespace: &str) -> Vec<Removal> {
    let from_base = diff.base.iter().flat_map(|base| {
        diff.removed.iter().map(move |&(at, fate)| {
            let (item, document) = (&base.items[at], &base.items[at].document);
            let id = manifest::kind_of(document).map(|kind| (kind, manifest::key_of(document, namespace).0));
            Removal { title: item.title.clone(), release: base.release_of(item).name.clone(), fate, id }
        })
    });
    let is_unseen = |name: &str| {
        diff.base.as_ref().is_none_or(|base| base.release(name).is_some_and(|it| !it.unrendered.is_empty()))
    };
    let staying =
        diff.head.releases.iter().filter(|it| it.unrendered.is_empty() && !it.suspended && is_unseen(&it.name));
    let going = diff.base.iter().flat_map(|base| {
        let gone = base.releases.iter().filter(|it| diff.head.release(&it.name).is_none() && !it.unrendered.is_empty());
        gone.filter_map(move |it| Some((it, diff.is_deleted(base, it, 0)?, true)))
    });
    let from_marks = staying.map(|it| (it, it.prune, false)).chain(going).flat_map(|(release, prunes, goes)| {
        live_objects(marks, release, namespace).map(move |Marked { id, labels, annotations }| {
            let mark =
                |key: &str| [annotations, labels].into_iter().find_map(|it| (*it)?.value(key)).map(|it| it.as_str());
            let fate = if prunes && !release.tool.spares(mark, goes) { Fate::Pruned } else { Fate::Orphaned };
            let title = format!("{}/{}/{}", id.1.namespace, id.0.name(), id.1.name);
            Removal { title, release: release.name.clone(), fate, id: Some(id.clone()) }
        })
    });
    from_base
        .chain(from_marks.filter(|it| diff.head.item(&it.title).is_none()))
        .unique_by(|it| it.title.clone())
        .collect()
}

/// The live workloads that are deleted along with a namespace.
pub(super) fn residents(cluster: &Cluster, namespace: &str) -> Vec<Owner> {
    let tops = cluster.workloads.iter().filter(|it| it.key.namespace == namespace && it.parent().is_none());
    tops.map(|it| it.key.clone()).sorted().collect()
}

/// What is left without something that it needs.
pub(super) fn breaks(diff: &Diff, cluster: &Cluster, pruned: &[&Removal]) -> Vec<Break> {
    let titles: BTreeSet<&str> = pruned.iter().map(|it| it.title.as_str()).collect();
    let mut breaks = Vec::new();
    for removal in pruned {
        let Some((Kind::Namespace, key)) = &removal.id else { continue };
        let others = residents(cluster, &key.name)
            .into_iter()
            .filter(|it| it.kind != WorkloadKind::Job && !titles.contains(&*it.to_string()));
        if let others @ [_, ..] = &others.collect_vec()[..] {
            let text = format!(
                "is pruned, and with it {}, which the change does not remove",
                words::some_of(others.iter().map(short), 3)
            );
            breaks.push(Break::new(Broken::Namespace, Severity::Error, &removal.title, text));
        }
    }
    for item in diff.head.items.iter().filter(|_| !titles.is_empty()) {
        let mut needed = BTreeSet::new();
        manifest::template_path(&item.document)
            .and_then(|path| field(&item.document.root, path))
            .into_iter()
            .for_each(|it| needs(it, &mut needed));
        let namespace = item.title.split('/').next().unwrap_or_default();
        for (kind, name) in
            needed.into_iter().filter(|(kind, name)| titles.contains(&*format!("{namespace}/{kind}/{name}")))
        {
            // Controllers often make a Secret in the place of one that was in Git.
            let severity = if kind == "Secret" { Severity::Warning } else { Severity::Error };
            let text = format!("still needs the {kind} {name}, which is pruned, so its next pods would not start");
            breaks.push(Break::new(Broken::Reference, severity, &item.title, text));
        }
    }
    breaks
}

/// The objects without which a pod does not start, by kind and name.
fn needs<'n>(node: &'n Node, needed: &mut BTreeSet<(&'static str, &'n str)>) {
    for entry in node.entries() {
        let kind = match entry.key.as_str() {
            "configMap" | "configMapRef" | "configMapKeyRef" => "ConfigMap",
            "secret" | "secretRef" | "secretKeyRef" => "Secret",
            "persistentVolumeClaim" => "PersistentVolumeClaim",
            "serviceAccountName" => "ServiceAccount",
            _ => {
                needs(&entry.value, needed);
                continue;
            }
        };
        let name =
            ["name", "secretName", "claimName"].iter().find_map(|key| entry.value.get(key)).unwrap_or(&entry.value);
        let is_optional = entry.value.get("optional").is_some_and(|it| it.value == Value::Bool(true));
        needed.extend(name.as_str().filter(|_| !is_optional).map(|name| (kind, name)));
    }
    node.items().iter().for_each(|item| needs(item, needed));
}
