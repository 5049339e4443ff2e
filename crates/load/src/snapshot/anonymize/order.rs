//! The few pairs of words whose order decides a tie. Keeping the order of all words would give away their letters.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde_json::Value;

use super::text::words_of;

/// Workloads are sorted by kind, so a custom kind keeps its place among these.
const WORKLOAD_KINDS: [&str; 9] =
    ["CronJob", "DaemonSet", "Deployment", "Job", "Node", "Pod", "ReplicaSet", "ReplicationController", "StatefulSet"];

/// The simulation starts the names of its own nodes and revisions with these, and sorts them among the cluster's.
pub(super) const NEW_NODE: &str = "hypothetical";
pub(super) const NEW_REVISION: &str = "r";

/// Names that answers sort among each other, by a name for each such list.
#[derive(Default)]
pub(super) struct Lists(BTreeMap<String, BTreeSet<String>>);

impl Lists {
    pub fn learn(&mut self, object: &Value) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (kind, metadata) = (text(&object["kind"]), &object["metadata"]);
        let (namespace, name) = (text(&metadata["namespace"]), text(&metadata["name"]));
        let (workloads, owners) =
            (format!("workloads in {namespace}"), metadata["ownerReferences"].as_array().into_iter().flatten());
        match kind.as_str() {
            "Event" => {}
            "Namespace" => self.add("namespaces", [name]),
            "Node" => {
                self.add("nodes", [name, NEW_NODE.to_owned()]);
                for (key, value) in metadata["labels"].as_object().into_iter().flatten() {
                    self.add(&format!("label {key}"), [text(value)]);
                }
                self.add(
                    "resources",
                    object["status"]["allocatable"].as_object().into_iter().flat_map(|it| it.keys().cloned()),
                );
            }
            kind if WORKLOAD_KINDS.contains(&kind) => {
                self.add(&workloads, (kind == "Deployment").then(|| format!("{name}-{NEW_REVISION}")));
                self.add(&workloads, owners.clone().map(|owner| text(&owner["name"])).chain([name]));
                self.topology_keys(&object["spec"]);
                self.add("kinds", owners.map(|owner| text(&owner["kind"])));
            }
            kind => {
                self.add(&format!("{kind} in {namespace}"), [name]);
                ["spec", "status"].iter().for_each(|part| self.inner_names(&format!("{kind}.{part}"), &object[part]));
            }
        }
        self.add("namespaces", [namespace]);
    }

    /// A node's obstacles are listed by key.
    fn topology_keys(&mut self, value: &Value) {
        self.add("topology keys", value["topologyKey"].as_str().map(str::to_owned));
        let inner =
            value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|it| it.values()));
        inner.for_each(|it| self.topology_keys(it));
    }

    /// Such as the pools of a storage owner, or a slice's driver.
    fn inner_names(&mut self, path: &str, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.inner_names(path, item)),
            Value::Object(members) => {
                members.iter().for_each(|(key, it)| self.inner_names(&format!("{path}.{key}"), it))
            }
            Value::String(name) if path.ends_with(".name") || path.ends_with(".driver") => {
                self.add(path, [name.clone()])
            }
            _ => {}
        }
    }

    fn add(&mut self, list: &str, names: impl IntoIterator<Item = String>) {
        self.0.entry(list.to_owned()).or_default().extend(names.into_iter().filter(|name| !name.is_empty()));
    }

    /// For each word, those that must still sort after it: where two neighbours in a list first differ.
    pub fn successors(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let mut successors: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (list, names) in &self.0 {
            let built_in = WORKLOAD_KINDS.into_iter().filter(|_| list == "kinds");
            for (a, b) in names.iter().map(String::as_str).merge(built_in).tuple_windows() {
                if let Some((a, b)) = words_of(a).zip(words_of(b)).find(|(a, b)| a != b).filter(|(a, b)| a < b) {
                    successors.entry(a).or_default().insert(b);
                }
            }
        }
        successors
    }
}
