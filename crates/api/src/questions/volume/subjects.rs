//! Which claims a question asks about.

use whatif_load::manifest::Manifest;
use whatif_model::{
    AccessMode, ClaimSpec, Cluster, DataSource, Key, Kind, Object, PersistentVolumeClaim, Sym, Warning,
};
use whatif_sim::storage::{self, inventory};

use super::{VolumeQuestion, unread};
use crate::names::Scope;
use crate::questions::prelude::*;
use crate::scenario::applied::{IN_THE_FILE, refused_edit};

const NEW_CLAIM: &str = "new-claim";

/// The claims, and the cluster with the objects that came along with them.
pub(super) fn gather(
    question: &VolumeQuestion,
    context: &mut Context<'_>,
) -> Result<(Cluster, Vec<PersistentVolumeClaim>), Error> {
    let (mut cluster, namespace) = (context.cluster.clone(), question.namespace.as_deref());
    let (scope, default_namespace) = (context.scope(namespace), context.default_namespace(namespace).to_owned());
    let claims = if let Some(manifest) = &question.manifest {
        if let Some(edit) = context.amendments.first() {
            return Err(refused_edit(edit, IN_THE_FILE));
        }
        let objects = manifest.objects(&default_namespace)?;
        let claims = from_manifest(&mut cluster, &objects)?;
        context.warn(objects.iter().flat_map(Manifest::warnings));
        let existing = claims.iter().filter(|claim| cluster.storage.claims.contains(&claim.key));
        context.warn(existing.map(|claim| Warning::ClaimExists { claim: claim.key.clone() }));
        claims
    } else if let Some(name) = &question.claim {
        vec![claim(&cluster, name, scope).map_err(|error| error.in_field("claim"))?]
    } else if question.describing_field().is_some() {
        let claim = described(question, &cluster, scope, &default_namespace)?;
        context.warn(question.size.as_deref().and_then(|size| syntax::unit_warning("storage", size)));
        vec![claim]
    } else {
        Vec::new()
    };
    Ok((cluster, claims))
}

fn from_manifest(cluster: &mut Cluster, objects: &[Manifest]) -> Result<Vec<PersistentVolumeClaim>, Error> {
    let mut claims = Vec::new();
    for object in objects.iter().filter_map(|manifest| manifest.object.clone()) {
        match object {
            Object::PersistentVolumeClaim(claim) => claims.push(PersistentVolumeClaim::clone(&claim)),
            object if storage::is_storage(&object) => storage::bring_along(cluster, object),
            _ => {}
        }
    }
    if claims.is_empty() {
        let kinds = objects.iter().map(|it| words::plural(&it.document.kind)).sorted().dedup();
        let message = format!(
            "the manifest has no PersistentVolumeClaim, only {}. `whatif fit -f` covers the claims of a workload",
            words::some_of(kinds, 4)
        );
        return Err(Error::invalid("manifest", message));
    }
    Ok(claims)
}

fn described(
    question: &VolumeQuestion,
    cluster: &Cluster,
    scope: Scope<'_>,
    namespace: &str,
) -> Result<PersistentVolumeClaim, Error> {
    let mut key = Key::new(namespace, question.name.as_deref().unwrap_or(NEW_CLAIM));
    let mut spec = ClaimSpec { modes: [AccessMode::ReadWriteOnce].into_iter().collect(), ..ClaimSpec::default() };
    if let Some(name) = &question.clone_of {
        let source = claim(cluster, name, scope).map_err(|error| error.in_field("cloneOf"))?;
        let from = DataSource::Claim { namespace: None, name: source.key.name };
        spec = ClaimSpec { source: Some(from), volume: None, selector: None, ..source.spec };
        key.namespace = source.key.namespace;
    } else if let Some(name) = &question.restore_from {
        let source = snapshot(cluster, name, scope, namespace).map_err(|error| error.in_field("restoreFrom"))?;
        if let Some(snapshot) = cluster.storage.snapshots.get(&source) {
            let origin = snapshot.claim.clone().and_then(|name| cluster.storage.claims.get(&source.sibling(name)));
            spec.class = origin.and_then(|claim| claim.spec.class.clone());
            spec.size = snapshot.restore_size.unwrap_or_default();
        }
        spec.source = Some(DataSource::Snapshot { namespace: None, name: source.name });
        key.namespace = source.namespace;
    }
    spec.size = question.size()?.unwrap_or(spec.size);
    if spec.size.is_zero() {
        return Err(Error::invalid("size", "the source does not tell its size, so give one, such as 10Gi"));
    }
    if question.class.is_some() || spec.class.is_none() {
        spec.class = Some(class(cluster, question.class.as_deref()).map_err(|error| error.in_field("class"))?);
    }
    if cluster.storage.claims.contains(&key) {
        return Err(Error::invalid("name", format!("the claim {key} exists already: give the new one another name")));
    }
    Ok(PersistentVolumeClaim::new(key, spec))
}

pub(super) fn name_matters(cluster: &Cluster, claim: &PersistentVolumeClaim) -> Option<Warning> {
    let class =
        cluster.storage.class_of(claim).filter(|class| !class.waits_for_consumer && claim.spec.source.is_none())?;

    let has_choice = |key: &Sym| cluster.nodes.topology(key).domains_among(cluster.nodes.all()).len() > 1;
    storage::pinning_keys(cluster, class)
        .iter()
        .any(has_choice)
        .then(|| Warning::ClaimNameAssumed { class: class.name.clone() })
}

/// With no name, the default class.
fn class(cluster: &Cluster, name: Option<&str>) -> Result<Sym, Error> {
    let storage = &cluster.storage;
    let found = name.map_or_else(|| storage.default_class(), |name| storage.classes.get(&name.into()));
    let names = || storage.classes.iter().map(|class| class.name.as_str());
    let known = if storage.classes.is_empty() { "none".to_owned() } else { words::some_of(names(), 6) };
    match (found, name) {
        (Some(class), _) => Ok(class.name.clone()),
        _ if !cluster.provenance.knows(Kind::StorageClass) => Err(unread(Kind::StorageClass)),
        (_, None) => {
            Err(Error::not_found(format!("no StorageClass is the default, so name one. The cluster has {known}")))
        }
        (_, Some(name)) => {
            Err(Error::not_found(format!("there is no StorageClass named {name:?}. The cluster has {known}"))
                .suggesting(near::matches(name, names())))
        }
    }
}

fn claim(cluster: &Cluster, text: &str, scope: Scope<'_>) -> Result<PersistentVolumeClaim, Error> {
    let claims = &cluster.storage.claims;
    let key = find(cluster, Kind::PersistentVolumeClaim, claims.iter().map(|claim| &claim.key).collect(), text, scope)?;
    claims.get(&key).map(|claim| PersistentVolumeClaim::clone(claim)).ok_or_else(|| unread(Kind::PersistentVolumeClaim))
}

/// A VolumeSnapshot, or else a snapshot in a driver's own inventory.
fn snapshot(cluster: &Cluster, text: &str, scope: Scope<'_>, namespace: &str) -> Result<Key, Error> {
    let keys = cluster.storage.snapshots.iter().map(|snapshot| &snapshot.key).collect();
    find(cluster, Kind::VolumeSnapshot, keys, text, scope).or_else(|error| {
        let is_in_inventory = inventory::ALL.iter().any(|it| it.snapshot_named(cluster, &text.into()).is_some());
        if is_in_inventory && error.kind != ErrorKind::Ambiguous { Ok(Key::new(namespace, text)) } else { Err(error) }
    })
}

/// `NAME`, with a namespace, the kind or both before it.
fn find(cluster: &Cluster, kind: Kind, keys: Vec<&Key>, text: &str, scope: Scope<'_>) -> Result<Key, Error> {
    let short = if kind == Kind::PersistentVolumeClaim { "pvc" } else { "vs" };
    let is_kind = |word: &&str| [short, kind.name(), kind.plural()].iter().any(|it| it.eq_ignore_ascii_case(word));
    let mut parts = text.split(['/', ' ']).collect_vec();
    let name = parts.pop().unwrap_or_default();
    let namespace = parts.into_iter().filter(|word| !is_kind(word)).at_most_one();
    let namespace =
        namespace.map_err(|_| Error::not_found(format!("expected NAME or NAMESPACE/NAME, not {text:?}")))?;
    let namespace = namespace.or(scope.namespace);
    let named =
        keys.iter().filter(|key| key.name == name && namespace.is_none_or(|it| key.namespace == it)).collect_vec();
    match named.as_slice() {
        [key] => Ok(Key::clone(key)),
        [] if !cluster.provenance.knows(kind) => Err(unread(kind)),
        [] => {
            let place = namespace.map(|it| format!(" in the namespace {it}")).unwrap_or_default();
            let near = near::matches_by(name, keys, |key| &key.name, ToString::to_string);
            Err(Error::not_found(format!("there is no {} named {name:?}{place}", kind.name())).suggesting(near))
        }
        several => match several.iter().find(|key| scope.preferred == Some(&key.namespace)) {
            Some(key) => Ok(Key::clone(key)),
            None => Err(Error::new(
                ErrorKind::Ambiguous,
                format!("several namespaces have a {} named {name:?}", kind.name()),
            )
            .suggesting(several.iter().take(5).map(ToString::to_string).collect())),
        },
    }
}
