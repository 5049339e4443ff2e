//! A workload's [`Fingerprint`]: digests of its fields, and who has set each.

mod annotation;
mod digest;
mod owners;
mod path;

pub(super) use annotation::for_snapshot;
pub(crate) use owners::{is_atomic, stated_paths};
pub(crate) use path::{Path, Place, walk, walk_spec};
use whatif_model::{FieldDigest, Fingerprint, WorkloadKind, keys};

use self::owners::{Entry, Owners};
use super::annotations::DIGESTS;
use super::json::Json;
use super::meta::Head;
use super::wire::{Text, wire};

wire! {
    struct Document<'a> {
        metadata: Metadata<'a>,
        spec: Json<'a>,
    }

    struct Metadata<'a> {
        annotations: Annotations<'a>,
        managed "managedFields": Vec<Entry<'a>>,
    }

    struct Annotations<'a> {
        last_applied "kubectl.kubernetes.io/last-applied-configuration": Text<'a>,
    }
}

/// `None` for a kind whose template starts no rollout.
pub(super) fn of(head: &Head<'_>, kind: &WorkloadKind) -> Option<Fingerprint> {
    let mark = head.release_mark();
    if let Some(text) = head.metadata.annotations.derived.get(DIGESTS) {
        return Some(Fingerprint { mark, ..annotation::decode(text)? });
    }
    if matches!(kind, WorkloadKind::CronJob | WorkloadKind::ReplicationController) {
        return None;
    }
    let Document { metadata, spec } = serde_json::from_str(str::from_utf8(head.input.json).ok()?).ok()?;
    // Nobody applies a Deployment's ReplicaSets.
    let is_applied = *kind != WorkloadKind::ReplicaSet || head.controller().is_none();
    let owners =
        if is_applied { Owners::of(&metadata.annotations.last_applied, &metadata.managed) } else { Owners::default() };
    Some(Fingerprint {
        fields: fields(&spec, head.namespace(), &owners).into(),
        managers: owners.managers.into(),
        mark,
        service: Path::ROOT.at(spec.get("serviceName").map_or("", Json::text)).id(),
        is_flat: false,
    })
}

/// The namespace is the salt.
pub(crate) fn value_digest(place: Place<'_>, value: &Json<'_>, namespace: &str) -> Option<u32> {
    digest::digest(place, value, Path::ROOT.at(namespace).0).map(|digest| digest as u32)
}

fn fields(spec: &Json<'_>, namespace: &str, owners: &Owners) -> Vec<FieldDigest> {
    let (mut fields, mut in_template, mut atom) = (Vec::new(), false, None::<(u8, u16)>);
    walk_spec(spec, &mut |place, value, is_whole| {
        in_template = if place.depth == 0 { place.key == "template" } else { in_template };
        atom = atom.filter(|(depth, _)| place.depth > *depth);
        let owners = owners.at(place.path) | atom.map_or(0, |(_, managers)| managers);
        atom = atom.or(is_atomic(place.key).then_some((place.depth, owners & !Fingerprint::LAST_APPLIED)));
        let digest = is_whole.then(|| value_digest(place, value, namespace)).flatten();
        if (!is_whole || digest.is_some() || owners != 0) && place.key != keys::TEMPLATE_HASH {
            // The digest of a list of strings has their order.
            let is_item = place.is_item && matches!(value, Json::Map(_));
            fields.push(
                FieldDigest::new(place.path.id(), place.depth, is_item, in_template)
                    .with_value(digest)
                    .owned_by(owners),
            );
        }
    });
    fields
}
