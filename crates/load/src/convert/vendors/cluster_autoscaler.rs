//! cluster-autoscaler's two ConfigMaps: its status, which has each group's bounds, and its priority expander's.

use serde_json::{Value, json};
use whatif_model::{CustomResource, Key, Sym};

use super::{Program, vendor};
use crate::convert::Nothing;
use crate::convert::meta::Head;

pub const STATUS: &str = "cluster-autoscaler-status";
pub const PRIORITIES: &str = "cluster-autoscaler-priority-expander";

pub const PROGRAM: Program = Program {
    image: "/cluster-autoscaler",
    container: "cluster-autoscaler",
    settings: &[
        "nodes",
        "expander",
        "balance-similar-node-groups",
        "max-nodes-total",
        "cores-total",
        "memory-total",
        "expendable-pods-priority-cutoff",
        "scale-down-enabled",
        "scale-down-utilization-threshold",
        "skip-nodes-with-local-storage",
        "skip-nodes-with-system-pods",
    ],
};

vendor! {
    kind ConfigMap {
        resource: namespaced("v1", "configmaps").only(&[STATUS, PRIORITIES]),
        convert: config_map,
        fields: "data{status priorities}",
        reduce: reduce,
    }
    annotations: [
        "cluster-autoscaler.kubernetes.io/safe-to-evict",
        "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes",
        "cluster-autoscaler.kubernetes.io/enable-ds-eviction",
        "cluster-autoscaler.kubernetes.io/scale-down-disabled",
        "machine.openshift.io/machine",
        "cluster.x-k8s.io/machine",
    ],
    program: PROGRAM,
    public: "
        [words]
        status priority expander balance similar groups max total cores expendable cutoff scale down utilization threshold
        skip with least waste most random price completion Backoff Unhealthy grp gk3
        [fields]
        nodeGroups health scaleUp minSize maxSize cloudProviderTarget rank patterns",
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigMap {
    pub key: Key,
    pub groups: Vec<GroupStatus>,
    /// Each rank, with the regular expressions for the names of its groups.
    pub priorities: Vec<(i64, Vec<Sym>)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupStatus {
    /// The cloud's name for it.
    pub name: Sym,
    pub min: u32,
    pub max: u32,
    /// The size that the cloud has been asked for.
    pub target: u32,
    pub is_backed_off: bool,
    pub is_unhealthy: bool,
}

/// The YAML in a ConfigMap's text. A snapshot has it as a tree already.
fn parsed(data: &Value) -> Value {
    let Some(text) = data.as_str() else { return data.clone() };
    crate::yaml::parse(text, 1, &mut Default::default())
        .ok()
        .and_then(|tree| serde_json::from_slice(&tree.to_json()).ok())
        .unwrap_or_default()
}

/// The status also has the cloud's error messages, which may quote anything.
fn reduce(object: &mut Value) {
    let (groups, priorities) = read(&object["data"]);
    let group = |it: &GroupStatus| {
        let mut health = json!({"minSize": it.min, "maxSize": it.max, "cloudProviderTarget": it.target});
        health["status"] = it.is_unhealthy.then_some("Unhealthy").into();
        json!({"name": &*it.name, "health": health, "scaleUp": {"status": it.is_backed_off.then_some("Backoff")}})
    };
    let rank = |(rank, patterns): &(i64, Vec<Sym>)| json!({"rank": rank, "patterns": Value::from_iter(patterns.iter().map(Sym::as_str))});
    let (groups, priorities): (Value, Value) =
        (groups.iter().map(group).collect(), priorities.iter().map(rank).collect());
    object["data"] = json!({"status": {"nodeGroups": groups}, "priorities": priorities});
}

fn config_map(head: &Head<'_>, _: Nothing) -> ConfigMap {
    let (groups, priorities) = read(&serde_json::from_slice::<Value>(head.input.json).unwrap_or_default()["data"]);
    ConfigMap { key: head.key(), groups, priorities }
}

fn read(data: &Value) -> (Vec<GroupStatus>, Vec<(i64, Vec<Sym>)>) {
    let group = |it: &Value| {
        let size = |field: &str| u32::try_from(it["health"][field].as_u64().unwrap_or(0)).unwrap_or(u32::MAX);
        Some(GroupStatus {
            name: it["name"].as_str()?.into(),
            min: size("minSize"),
            max: size("maxSize"),
            target: size("cloudProviderTarget"),
            is_backed_off: it["scaleUp"]["status"] == "Backoff",
            is_unhealthy: it["health"]["status"] == "Unhealthy",
        })
    };
    let groups = match parsed(&data["status"])["nodeGroups"].as_array() {
        Some(groups) => groups.iter().filter_map(group).collect(),
        None => before_1_30(data["status"].as_str().unwrap_or_default()),
    };
    let patterns =
        |list: &Value| list.as_array().into_iter().flatten().filter_map(Value::as_str).map(Sym::new).collect();
    let priorities = match parsed(&data["priorities"]) {
        Value::Object(ranks) => {
            ranks.iter().filter_map(|(rank, it)| Some((rank.parse().ok()?, patterns(it)))).collect()
        }
        Value::Array(ranks) => {
            ranks.iter().filter_map(|it| Some((it["rank"].as_i64()?, patterns(&it["patterns"])))).collect()
        }
        _ => Vec::new(),
    };
    (groups, priorities)
}

/// Free text, as in `Name: x`, `Health: Healthy (… cloudProviderTarget=2 (minSize=1, maxSize=5))`.
fn before_1_30(text: &str) -> Vec<GroupStatus> {
    let group = |part: &str| {
        let after = |label: &str| part.split_once(label)?.1.split([' ', '\n', ',', ')']).find(|word| !word.is_empty());
        let size = |label: &str| after(label)?.parse().ok();
        Some(GroupStatus {
            name: part.split_whitespace().next()?.into(),
            min: size("minSize=")?,
            max: size("maxSize=")?,
            target: size("cloudProviderTarget=")?,
            is_backed_off: after("ScaleUp:") == Some("Backoff"),
            is_unhealthy: after("Health:") == Some("Unhealthy"),
        })
    };
    text.split("Name:").skip(1).filter_map(group).collect()
}
