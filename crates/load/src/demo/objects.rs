//! Small parts of the demos' JSON.

use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;
use serde_json::{Value, json};
use whatif_model::{Seconds, Timestamp};

/// 2026-01-15T09:30:00Z.
pub(super) const NOW: Timestamp = 1_768_469_400;
pub(super) const HOUR: Seconds = 3600;
pub(super) const DAY: Seconds = 24 * HOUR;

/// The characters of generated names.
const ALPHABET: &[u8; 27] = b"bcdfghjklmnpqrstvwxz2456789";

/// `namespace` is empty for a kind that has none.
pub(super) fn object(api_version: &str, kind: &str, namespace: &str, name: &str, body: Value) -> Value {
    let metadata = json!({"name": name, "uid": uid(kind, namespace, name), "creationTimestamp": time(NOW - 90 * DAY)});
    let mut object = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata});
    if !namespace.is_empty() {
        object["metadata"]["namespace"] = namespace.into();
    }
    merge(&mut object, body);
    object
}

/// Maps are merged and lists are joined; any other value is replaced.
pub(super) fn merge(base: &mut Value, more: Value) {
    match (base, more) {
        (Value::Object(base), Value::Object(more)) => {
            more.into_iter().for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value));
        }
        (Value::Array(base), Value::Array(more)) => base.extend(more),
        (base, more) => *base = more,
    }
}

pub(super) fn merged(mut base: Value, more: Value) -> Value {
    merge(&mut base, more);
    base
}

/// The `ownerReferences` of what `owner` controls.
pub(super) fn owned_by(owner: &Value) -> Value {
    let Value::Object(metadata) = &owner["metadata"] else { return json!([]) };
    json!([{
        "apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": metadata["name"], "uid": metadata["uid"],
        "controller": true,
    }])
}

pub(super) fn condition(kind: &str, holds: bool, since: Timestamp) -> Value {
    json!({"type": kind, "status": if holds { "True" } else { "False" }, "lastTransitionTime": time(since)})
}

pub(super) fn time(seconds: Timestamp) -> String {
    jiff::Timestamp::from_second(seconds).unwrap_or_default().to_string()
}

/// Random numbers that depend on an object's name alone.
pub(super) fn dice(kind: &str, namespace: &str, name: &str) -> Rng {
    Rng::with_seed(FxBuildHasher.hash_one((kind, namespace, name)))
}

pub(super) fn uid(kind: &str, namespace: &str, name: &str) -> String {
    let hex = format!("{:032x}", dice(kind, namespace, name).u128(..));
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}

/// The low digits of `number`, as the random part of a generated name.
pub(super) fn suffix(number: u64, length: u32) -> String {
    let base = ALPHABET.len() as u64;
    (0..length).map(|place| char::from(ALPHABET[(number / base.pow(place) % base) as usize])).collect()
}
