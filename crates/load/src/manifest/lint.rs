//! Finds what has no effect in a manifest: misspelt and misplaced fields, and quantities in the wrong unit.

use std::fmt;

use whatif_model::{Kind, Quantity, TinyAmount, UnknownField, Warning, resource};

use crate::schema::Type;
use crate::tree::{Entry, Node, Value};

const RESOURCE_LIST: &str = "ResourceList";

/// How to tell a user where the fields of these types go. A misplaced field is pointed to the first type that has it.
const PLACES: [(&str, &str); 32] = [
    ("PodSpec", "in the pod's `spec`, beside `containers`"),
    ("Container", "in a container"),
    ("ResourceRequirements", "under a container's `resources`"),
    (RESOURCE_LIST, "under `resources.requests` or `resources.limits`"),
    ("ContainerPort", "in an item of `ports`"),
    ("Lifecycle", "under `lifecycle`"),
    ("Probe", "in a probe"),
    ("LifecycleHandler", "under `lifecycle.preStop`"),
    ("Affinity", "under `affinity`"),
    ("NodeAffinity", "under `nodeAffinity`, `podAffinity` or `podAntiAffinity`"),
    ("NodeSelector", "under `requiredDuringSchedulingIgnoredDuringExecution`"),
    ("PreferredSchedulingTerm WeightedPodAffinityTerm", "in a preferred term"),
    ("LabelSelector", "inside a selector"),
    ("NodeSelectorTerm", "in a node selector term"),
    ("NodeSelectorRequirement LabelSelectorRequirement", "in an item of `matchExpressions`"),
    ("PodAffinity PodAntiAffinity", "under `podAffinity` or `podAntiAffinity`"),
    ("PodAffinityTerm", "in an affinity term or a spread constraint"),
    ("TopologySpreadConstraint", "in an item of `topologySpreadConstraints`"),
    ("Toleration", "in an item of `tolerations`"),
    ("Object", "at the top of the object"),
    ("ObjectMeta", "under `metadata`"),
    ("PodTemplateSpec", "under `template`"),
    ("DeploymentSpec", "in the workload's own `spec`"),
    ("DeploymentStrategy StatefulSetUpdateStrategy DaemonSetUpdateStrategy", "under the update strategy"),
    ("RollingUpdateDeployment RollingUpdateStatefulSetStrategy RollingUpdateDaemonSet", "under `rollingUpdate`"),
    ("ReplicaSetSpec ReplicationControllerSpec", "in its `spec`"),
    ("StatefulSetSpec", "in a StatefulSet's `spec`"),
    ("DaemonSetSpec", "in a DaemonSet's `spec`"),
    ("JobSpec", "in a Job's `spec`"),
    ("CronJobSpec", "in a CronJob's `spec`"),
    ("JobTemplateSpec", "under `jobTemplate`"),
    ("PodDisruptionBudgetSpec", "in a PDB's `spec`"),
];

/// Something in a manifest that is unlikely to do what its writer meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lint {
    pub line: u64,
    /// Such as `spec.template.spec.toleration`; empty if it is about the whole object.
    pub field: String,
    pub warning: Warning,
}

impl Lint {
    pub(super) fn on_object(line: u64, warning: Warning) -> Self {
        Self { line, field: String::new(), warning }
    }
}

impl fmt::Display for Lint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.field.is_empty() { self.warning.fmt(f) } else { write!(f, "{}: {}", self.field, self.warning) }
    }
}

/// Why an amount of memory or storage, such as `512` or `512m`, is unlikely to be what its writer meant.
pub fn memory_doubt(text: &str) -> Option<TinyAmount> {
    let quantity: Quantity = text.parse().ok()?;
    let number = text.strip_suffix('m').unwrap_or(text);
    if number.parse::<f64>().is_err() || quantity.is_zero() || quantity >= Quantity::from_units(1 << 20) {
        return None;
    }

    let unit = if number == text && quantity <= Quantity::from_units(16) { "Gi" } else { "Mi" };
    Some(TinyAmount { text: text.into(), likely: format!("{number}{unit}") })
}

pub(super) fn object(kind: Kind, root: &Node) -> Vec<Lint> {
    let mut linter = Linter { lints: Vec::new(), is_custom: false };
    for entry in root.entries() {
        match (Type::spec_of(kind), entry.key.as_str()) {
            (Some(spec), "spec") => linter.node(spec.name, "spec", &entry.value),
            (Some(_), "status") => {}
            (Some(_), _) => linter.entry("Object", "", entry),
            (None, _) => linter.entry(kind.name(), "", entry),
        }
    }
    linter.lints
}

pub(super) fn custom_template(template: &Node, path: &str) -> Vec<Lint> {
    let mut linter = Linter { lints: Vec::new(), is_custom: true };
    linter.node("PodTemplateSpec", path, template);
    linter.lints
}

struct Linter {
    lints: Vec<Lint>,
    /// A custom kind may add fields of its own, so only those that resemble one of Kubernetes's are reported.
    is_custom: bool,
}

impl Linter {
    fn node(&mut self, type_name: &str, path: &str, node: &Node) {
        for (index, item) in node.items().iter().enumerate() {
            self.node(type_name, &format!("{path}[{index}]"), item);
        }
        node.entries().iter().for_each(|entry| self.entry(type_name, path, entry));
    }

    /// `type_name` and `path` are those of the map that holds the entry.
    fn entry(&mut self, type_name: &str, path: &str, entry: &Entry) {
        let Some(holder) = Type::named(type_name) else { return };
        let (key, is_resource) = (entry.key.as_str(), type_name == RESOURCE_LIST);
        let field = if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
        let warning = match holder.fields.get(key) {
            Some(_) if is_resource && key != resource::CPU => {
                tiny_amount(&entry.value).map(|amount| Warning::SuspiciousQuantity { amount })
            }
            Some(known) => return self.node(known.type_name, &field, &entry.value),
            None if is_resource && (key.contains('/') || resource::is_hugepages(key)) => return,
            // `$patch` and the like are directives of a patch.
            None if key.starts_with('$') || entry.value.value == Value::Null => return,
            None if is_resource => {
                let meant = nearest(holder, key).filter(|_| !key.to_lowercase().contains("gpu"));
                Some(Warning::UnknownField { field: UnknownField::Resource { meant } })
            }
            None => advice(holder, key)
                .or((!self.is_custom).then_some(UnknownField::Unrecognized))
                .map(|field| Warning::UnknownField { field }),
        };
        self.lints.extend(warning.map(|warning| Lint { line: entry.at.line, field, warning }));
    }
}

fn tiny_amount(amount: &Node) -> Option<TinyAmount> {
    match &amount.value {
        Value::String(text) => memory_doubt(text),
        Value::Number(number) => memory_doubt(&number.to_string()),
        _ => None,
    }
}

fn advice(holder: &Type, key: &str) -> Option<UnknownField> {
    let places = PLACES.iter().flat_map(|(types, place)| types.split(' ').map(move |name| (name, *place)));
    let mut places = places.filter_map(|(name, place)| Some((Type::named(name)?, place)));
    let (pod_spec, pod_place) = places.clone().next()?;
    // A type without a place has nothing to do with pods, so their fields are no help there.
    let own = places.clone().find(|(it, _)| it.name == holder.name).map(|(_, place)| place);
    let home = places.find(|(it, _)| it.fields.contains_key(key)).filter(|_| own.is_some()).map(|(_, place)| place);
    match (nearest(holder, key), home) {
        // `value` for `values` is a typo, even though tolerations have a `value`.
        (Some(name), home) if home.is_none() || strsim::osa_distance(name, key) == 1 => {
            Some(UnknownField::Misspelt { meant: name })
        }
        (_, Some(home)) if own == Some(home) => Some(UnknownField::OfOtherKinds),
        (_, Some(place)) => Some(UnknownField::Misplaced { place }),
        _ => Some(UnknownField::MisspeltAndMisplaced { meant: own.and(nearest(pod_spec, key))?, place: pod_place }),
    }
}

/// The field that `key` misspells, or is the start of.
fn nearest(holder: &Type, key: &str) -> Option<&'static str> {
    let plain = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let key = plain(key);
    let distance = |field: &str| {
        let field = plain(field);
        let allowed = (field.len() / 4).clamp(1, 8);
        let edits = (field.len().abs_diff(key.len()) <= allowed).then(|| strsim::osa_distance(&field, &key));
        let is_start = key.len() >= 3 && field.starts_with(&key);
        edits.filter(|edits| *edits <= allowed).or(is_start.then_some(field.len()))
    };
    holder.fields.keys().filter_map(|field| Some((distance(field)?, *field))).min().map(|(_, field)| field)
}
