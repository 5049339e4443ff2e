//! From bytes to objects, whatever the model makes of them.

mod around;
mod bundles;
mod errors;
mod forms;
mod limits;
mod manifests;
mod snapshots;

use std::io::Write;
use std::sync::Mutex;

use serde_json::{Value, json};
use whatif_load::kinds;
use whatif_load::source::{self, Inventory, Order, RawObject, Sink, Source};

struct Seen {
    order: Order,
    name: String,
    line: Option<u64>,
    value: Value,
}

#[derive(Default)]
struct Collector(Mutex<Vec<Seen>>);

impl Sink for Collector {
    fn wants(&self, kind: &str, api_version: Option<&str>) -> bool {
        kinds::of(api_version, kind).is_some()
    }

    fn object(&self, object: RawObject<'_>) -> Result<(), String> {
        let value: Value = serde_json::from_slice(object.json).map_err(|error| error.to_string())?;
        let name = format!("{}/{}", object.kind, value["metadata"]["name"].as_str().ok_or("it has no name")?);
        self.0.lock().unwrap().push(Seen { order: object.order, name, line: object.origin.line, value });
        Ok(())
    }
}

struct Read {
    /// In the order of the input.
    objects: Vec<Seen>,
    inventory: Inventory,
}

impl Read {
    fn names(&self) -> Vec<&str> {
        self.objects.iter().map(|seen| seen.name.as_str()).collect()
    }
}

fn try_read(sources: &[Source]) -> Result<Read, String> {
    let collector = Collector::default();
    let inventory = source::read(sources, &collector).map_err(|error| error.to_string())?;
    let mut objects = collector.0.into_inner().unwrap();
    objects.sort_by_key(|seen| seen.order);
    assert!(objects.is_sorted_by(|a, b| a.order < b.order), "two objects share a place in the order");
    Ok(Read { objects, inventory })
}

fn bytes(content: impl AsRef<[u8]>) -> Source {
    Source::Bytes { name: "dump".to_owned(), bytes: content.as_ref().into() }
}

#[track_caller]
fn read(content: impl AsRef<[u8]>) -> Read {
    try_read(&[bytes(content)]).unwrap()
}

#[track_caller]
fn error(content: impl AsRef<[u8]>) -> String {
    try_read(&[bytes(content)]).err().expect("the input must be refused")
}

fn pod(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": {"containers": []}})
}

fn pod_yaml(name: &str) -> String {
    format!("apiVersion: v1\nkind: Pod\nmetadata:\n  name: {name}\n")
}

/// As kubectl prints it, with `kind` after `items`.
fn list(kind: &str, items: impl IntoIterator<Item = Value>) -> Value {
    json!({"apiVersion": "v1", "items": Value::from_iter(items), "kind": kind, "metadata": {}})
}

/// Enough text that their List is streamed in several batches, and not handed over whole.
fn many_pods() -> Vec<Value> {
    let padded = |index| json!({"metadata": {"name": format!("p{index}"), "annotations": {"a": "}]\"".repeat(2000)}}});
    (0..200).map(padded).collect()
}

fn many_names() -> Vec<String> {
    (0..200).map(|index| format!("Pod/p{index}")).collect()
}

fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}
