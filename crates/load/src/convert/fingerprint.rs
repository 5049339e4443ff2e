//! Digests of a workload's template, field by field, and the paths that a document states.

use std::fmt::Write;

use siphasher::sip::SipHasher13;
use whatif_model::{Fingerprint, Quantity, WorkloadKind, keys};

use super::annotations::DIGESTS;
use super::json::Json;
use super::meta::Head;
use super::wire::{Text, wire};
use crate::schema;

wire! {
    struct Document<'a> {
        metadata: Metadata<'a>,
        spec: Spec<'a>,
    }

    struct Metadata<'a> {
        annotations: Annotations<'a>,
    }

    struct Annotations<'a> {
        last_applied "kubectl.kubernetes.io/last-applied-configuration": Text<'a>,
        digests "kube-whatif.io/template-digests": Text<'a>,
    }

    struct Spec<'a> {
        template: Json<'a>,
        service "serviceName": Text<'a>,
    }
}

/// A digest of the way from a document's root to one of its fields. An item of a merged list goes by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Path(u64);

impl Path {
    pub const ROOT: Self = Self(0);

    pub fn at(self, step: &str) -> Self {
        Self(SipHasher13::new_with_keys(self.0, 0).hash(step.as_bytes()))
    }

    /// `steps` are separated by dots.
    pub fn of(steps: &str) -> Self {
        steps.split('.').fold(Self::ROOT, Self::at)
    }

    pub fn id(self) -> u32 {
        self.0 as u32
    }
}

/// Where a value stands, which decides its default.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub path: Path,
    pub key: &'a str,
    pub parent: &'a str,
    /// The map that it is in.
    siblings: &'a Json<'a>,
}

/// Calls `visit` for each value below `value`, saying whether a merge replaces that value whole.
pub(crate) fn walk<'a>(
    value: &'a Json<'a>,
    path: Path,
    key: &'a str,
    visit: &mut impl FnMut(Place<'a>, &'a Json<'a>, bool),
) {
    for (name, inner) in value.entries() {
        // The server keeps the two spellings equal.
        let name: &str = if *name == "serviceAccount" && key == "spec" { "serviceAccountName" } else { name };
        let place = Place { path: path.at(name), key: name, parent: key, siblings: value };
        match inner {
            Json::Map(_) => {
                visit(place, inner, false);
                walk(inner, place.path, name, visit);
            }
            Json::List(items) if let Some(field) = schema::merge_key(name) => {
                // A list of strings has one digest, and its items go by their values.
                visit(place, inner, field.is_empty());
                for item in items {
                    let path = place.path.at(item.get(field).unwrap_or(item).text());
                    visit(Place { path, ..place }, item, false);
                    walk(item, path, name, visit);
                }
            }
            _ => visit(place, inner, true),
        }
    }
}

/// Each field of a template, with a digest of its value unless that is the default. `salt` is the namespace.
pub(crate) fn template_fields(template: &Json<'_>, salt: &str) -> Vec<(u32, Option<u32>)> {
    let (salt, mut fields) = (Path::ROOT.at(salt).0, Vec::new());
    walk(template, Path::of("spec.template"), "template", &mut |place, value, is_whole| {
        if is_whole && place.key != keys::TEMPLATE_HASH {
            fields.push((place.path.id(), digest(place, value, salt).map(|digest| digest as u32)));
        }
    });
    fields
}

fn digest(place: Place<'_>, value: &Json<'_>, salt: u64) -> Option<u64> {
    let of = |text: &str| SipHasher13::new_with_keys(place.path.0, salt).hash(text.as_bytes());
    match value {
        Json::Null => None,
        Json::Map(entries) => {
            let place_of = |key| Place { path: place.path.at(key), key, parent: place.key, siblings: value };
            entries.iter().filter_map(|(key, inner)| digest(place_of(key), inner, salt)).reduce(u64::wrapping_add)
        }
        Json::List(items) => {
            let place_of = |index: usize| Place { path: place.path.at(&index.to_string()), ..place };
            let of_item = |(index, item)| digest(place_of(index), item, salt).unwrap_or_else(|| place_of(index).path.0);
            items.iter().enumerate().map(of_item).reduce(u64::wrapping_add)
        }
        _ => {
            let text = value.text();
            let is_amount = matches!(place.parent, "requests" | "limits" | "overhead")
                || matches!(place.key, "sizeLimit" | "divisor");
            match is_amount.then(|| text.parse::<Quantity>().ok()).flatten() {
                _ if is_default(place, text) => None,
                Some(amount) => Some(of(&amount.milli().to_string())),
                None => Some(of(text)),
            }
        }
    }
}

/// Whether the server stores a template with this value just as one without it.
fn is_default(place: Place<'_>, text: &str) -> bool {
    let default = match (place.parent, place.key) {
        ("labels" | "annotations" | "nodeSelector" | "matchLabels", _) => return false,
        _ if text.is_empty() => return true,
        ("spec", "dnsPolicy") => "ClusterFirst",
        ("spec", "restartPolicy") => "Always",
        ("spec", "schedulerName") => whatif_model::DEFAULT_SCHEDULER,
        ("spec", "terminationGracePeriodSeconds") => "30",
        ("spec", "volumeMode") => "Filesystem",
        ("httpGet", "path") => "/",
        ("fieldRef", "apiVersion") => "v1",
        (_, "imagePullPolicy") => pull_policy(place.siblings.get("image").map(Json::text).unwrap_or_default()),
        (_, "terminationMessagePath") => "/dev/termination-log",
        (_, "terminationMessagePolicy") => "File",
        (_, "protocol") => "TCP",
        (_, "scheme") => "HTTP",
        (_, "defaultMode") => "420",
        (_, "expirationSeconds") => "3600",
        (_, "timeoutSeconds" | "successThreshold") => return matches!(text, "0" | "1"),
        (_, "periodSeconds") => return matches!(text, "0" | "10"),
        (_, "failureThreshold") => return matches!(text, "0" | "3"),
        (_, "initialDelaySeconds" | "hostPort" | "divisor") => "0",
        (_, "hostNetwork" | "hostPID" | "hostIPC" | "readOnly" | "stdin" | "stdinOnce" | "tty") => "false",
        _ => return false,
    };
    text == default
}

fn pull_policy(image: &str) -> &'static str {
    let name = image.rsplit('/').next().unwrap_or(image);
    let tag = name.split('@').next().and_then(|name| name.split_once(':')).map(|(_, tag)| tag);
    if tag == Some("latest") || (tag.is_none() && !name.contains('@')) { "Always" } else { "IfNotPresent" }
}

/// The paths under `spec` that a document gives a value.
pub(crate) fn stated_paths(document: &Json<'_>) -> Box<[u32]> {
    let (spec, mut paths) = (Path::of("spec"), Vec::new());
    if let Some(value) = document.get("spec") {
        paths.push(spec.id());
        walk(value, spec, "spec", &mut |place, value, _| paths.extend((!value.is_null()).then_some(place.path.id())));
    }
    sorted(paths)
}

pub(crate) fn sorted<T: Ord>(mut items: Vec<T>) -> Box<[T]> {
    items.sort_unstable();
    items.dedup();
    items.into()
}

/// `None` for a kind whose template starts no rollout.
pub(super) fn of(head: &Head<'_>, kind: &WorkloadKind) -> Option<Fingerprint> {
    if let Some(text) = head.metadata.annotations.derived.get(DIGESTS) {
        return decode(text);
    }
    if matches!(kind, WorkloadKind::CronJob | WorkloadKind::ReplicationController) {
        return None;
    }
    let Document { metadata, spec } = serde_json::from_str(str::from_utf8(head.input.json).ok()?).ok()?;
    let fields = template_fields(&spec.template, head.namespace());
    let last_applied = metadata.annotations.last_applied.non_empty().and_then(|text| serde_json::from_str(text).ok());
    Some(Fingerprint {
        template: sorted(fields.into_iter().filter_map(|(path, value)| Some((path, value?))).collect()),
        last_applied: last_applied.map(|document: Json<'_>| stated_paths(&document)).unwrap_or_default(),
        service: Path::ROOT.at(&spec.service).id(),
    })
}

/// The paths of the fields that hold free text, and so may hold a secret.
fn secret_paths(template: &Json<'_>) -> Vec<u32> {
    let mut paths = Vec::new();
    walk(template, Path::of("spec.template"), "template", &mut |place, value, _| {
        let may_be_secret = match (place.parent, place.key) {
            ("annotations", key) => !super::keeps_annotation(key),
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

/// The fingerprint of the object `json` for a snapshot, with no digest against which a guess at a secret could be tested.
pub(super) fn without_secrets(fingerprint: &Fingerprint, json: &[u8], namespace: &str) -> Fingerprint {
    let Document { metadata, spec } = serde_json::from_slice(json).unwrap_or_default();
    let secret = secret_paths(&spec.template);
    let stated = template_fields(&spec.template, namespace);
    // A snapshot that has a digest of every value no longer shows which of the dropped fields each is for.
    let is_known = |path: &u32| {
        !metadata.annotations.digests.starts_with(EVERY_VALUE)
            || stated.iter().any(|(own, digest)| own == path && digest.is_some())
    };
    let is_safe = |path: &u32| is_known(path) && !secret.contains(path);
    let field = |&(path, digest): &(u32, u32)| (path, if is_safe(&path) { digest } else { Fingerprint::WITHHELD });
    Fingerprint { template: sorted(fingerprint.template.iter().map(field).collect()), ..fingerprint.clone() }
}

/// The first part of the annotation: whether it has a digest of every value, or only of those that are no secret.
const EVERY_VALUE: &str = "1";
const NO_SECRETS: &str = "2";

/// `2.<service>.<template>.<last applied>`, in words of eight hexadecimal digits.
pub(super) fn encode(fingerprint: &Fingerprint) -> String {
    let words = |words: &mut dyn Iterator<Item = u32>| {
        words.fold(String::new(), |mut text, word| {
            let _ = write!(text, "{word:08x}");
            text
        })
    };
    let template = words(&mut fingerprint.template.iter().flat_map(|(path, value)| [*path, *value]));
    format!(
        "{NO_SECRETS}.{:08x}.{template}.{}",
        fingerprint.service,
        words(&mut fingerprint.last_applied.iter().copied())
    )
}

fn decode(text: &str) -> Option<Fingerprint> {
    let word = |digits: &[u8]| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
    let words = |text: &str| text.as_bytes().chunks(8).map(word).collect::<Option<Vec<u32>>>();
    let [EVERY_VALUE | NO_SECRETS, service, template, last_applied] = text.split('.').collect::<Vec<_>>()[..] else {
        return None;
    };
    Some(Fingerprint {
        template: sorted(words(template)?.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect()),
        last_applied: sorted(words(last_applied)?),
        service: word(service.as_bytes())?,
    })
}
