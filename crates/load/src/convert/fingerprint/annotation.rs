//! A fingerprint as a snapshot has it: one annotation, with no digest against which a guess at a secret could be tested.

use std::fmt::Write;

use itertools::Itertools;
use whatif_model::{FieldDigest, FieldManager, Fingerprint, Operation};

use super::owners::Owners;
use super::{Document, walk_spec};
use crate::convert::annotations::DIGESTS;
use crate::convert::json::Json;

/// The annotation's first part. The two flat forms go on `.<service>.<template>.<last applied>`, and the tree
/// `.<service>.<fields>.<managers>`, in words of eight hexadecimal digits.
const FLAT_WITH_SECRETS: &str = "1";
const FLAT: &str = "2";
const TREE: &str = "3";
const OPERATIONS: [(char, Operation); 3] = [('A', Operation::Apply), ('U', Operation::Update), ('S', Operation::Scale)];
/// A field's third word has its owners, these flags and its depth.
const HAS_VALUE: u32 = 1 << 16;
const IS_ITEM: u32 = 1 << 17;
const IN_TEMPLATE: u32 = 1 << 18;

/// `json` is the object that has this fingerprint.
pub(in crate::convert) fn for_snapshot(fingerprint: &Fingerprint, json: &[u8], namespace: &str) -> String {
    let Document { spec, .. } = serde_json::from_slice(json).unwrap_or_default();
    let whole: Json<'_> = serde_json::from_slice(json).unwrap_or_default();
    let earlier = whole.get("metadata").and_then(|it| it.get("annotations")?.get(DIGESTS));
    // A snapshot that has a digest of every value no longer shows which of the dropped fields each is for.
    let shown = earlier
        .filter(|it| it.text().starts_with(FLAT_WITH_SECRETS))
        .map(|_| super::fields(&spec, namespace, &Owners::default()));
    let is_shown =
        |path| shown.as_ref().is_none_or(|it| it.iter().any(|field| field.path == path && field.value().is_some()));
    let secret = secret_paths(&spec);
    let withhold = |field: &FieldDigest| match is_shown(field.path) && !secret.contains(&field.path) {
        true => *field,
        false => field.with_value(field.value().and(Some(Fingerprint::WITHHELD))),
    };
    encode(&Fingerprint { fields: fingerprint.fields.iter().map(withhold).collect(), ..fingerprint.clone() })
}

/// The paths of the fields that hold free text, and so may hold a secret.
fn secret_paths(spec: &Json<'_>) -> Vec<u32> {
    let mut paths = Vec::new();
    walk_spec(spec, &mut |place, value, _| {
        let may_be_secret = match (place.parent, place.key) {
            ("annotations", key) => !crate::convert::keeps_annotation(key),
            ("options" | "volumeAttributes", _) | (_, "value" | "args" | "command" | "httpHeaders" | "repository") => {
                true
            }
            ("httpGet", "path") => value.text().contains('?'),
            _ => false,
        };
        paths.extend(may_be_secret.then_some(place.path.id()));
    });
    paths
}

fn hex(words: impl Iterator<Item = u32>) -> String {
    words.fold(String::new(), |mut text, word| {
        let _ = write!(text, "{word:08x}");
        text
    })
}

fn encode(Fingerprint { fields, managers, service, is_flat, .. }: &Fingerprint) -> String {
    if *is_flat {
        let template = hex(fields.iter().filter_map(|field| Some([field.path, field.value()?])).flatten());
        let last_applied = hex(fields.iter().filter(|field| field.value().is_none()).map(|field| field.path));
        return format!("{FLAT}.{service:08x}.{template}.{last_applied}");
    }
    let words = |field: &FieldDigest| {
        let flags =
            [(field.value().is_some(), HAS_VALUE), (field.is_item(), IS_ITEM), (field.in_template(), IN_TEMPLATE)];
        let flags: u32 = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag).sum();
        [field.path, field.value().unwrap_or(0), u32::from(field.owners) | flags | u32::from(field.depth) << 24]
    };
    let manager = |it: &FieldManager| {
        OPERATIONS
            .iter()
            .filter(|(_, own)| *own == it.operation)
            .map(|(letter, _)| format!("{letter}{}", it.name))
            .join("")
    };
    format!("{TREE}.{service:08x}.{}.{}", hex(fields.iter().flat_map(words)), managers.iter().map(manager).join(","))
}

pub(super) fn decode(text: &str) -> Option<Fingerprint> {
    let word = |digits: &str| u32::from_str_radix(digits, 16).ok();
    let words = |text: &str| {
        let mut words = Vec::with_capacity(text.len() / 8);
        for start in (0..text.len()).step_by(8) {
            words.push(word(text.get(start..text.len().min(start + 8))?)?);
        }
        Some(words.into_iter())
    };
    let (form, service, fields, rest) = text.splitn(4, '.').collect_tuple()?;
    let (service, fields) = (word(service)?, words(fields)?);
    match form {
        FLAT_WITH_SECRETS | FLAT => {
            let template =
                fields.tuples().map(|(path, value)| FieldDigest::new(path, 0, false, true).with_value(Some(value)));
            let last_applied =
                words(rest)?.map(|path| FieldDigest::new(path, 0, false, false).owned_by(Fingerprint::LAST_APPLIED));
            Some(Fingerprint {
                fields: template.chain(last_applied).collect(),
                service,
                is_flat: true,
                ..Fingerprint::default()
            })
        }
        TREE => {
            let field = |(path, value, rest): (u32, u32, u32)| {
                FieldDigest::new(path, (rest >> 24) as u8, rest & IS_ITEM != 0, rest & IN_TEMPLATE != 0)
                    .with_value((rest & HAS_VALUE != 0).then_some(value))
                    .owned_by(rest as u16)
            };
            let manager = |text: &str| {
                OPERATIONS.iter().find_map(|&(letter, operation)| {
                    Some(FieldManager { name: text.strip_prefix(letter)?.into(), operation })
                })
            };
            let managers = rest.split(',').filter_map(manager).collect();
            Some(Fingerprint {
                fields: fields.tuples().map(field).collect(),
                managers,
                service,
                ..Fingerprint::default()
            })
        }
        _ => None,
    }
}
