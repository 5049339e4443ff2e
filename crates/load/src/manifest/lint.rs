//! Finds what a manifest says in vain: misspelt and misplaced fields, and quantities in the wrong unit.

use std::fmt;

use whatif_model::{Kind, Quantity, TinyAmount, UnknownField, Warning, resource};

use super::schema::{PARTS, Part, QUANTITIES};
use crate::convert::{Step, show_path};
use crate::tree::{Entry, Node, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub line: u64,
    /// Such as `spec.template.spec.toleration`; empty if it is about the whole object.
    pub field: String,
    pub warning: Warning,
}

impl Remark {
    pub(super) fn on_object(line: u64, warning: Warning) -> Self {
        Self { line, field: String::new(), warning }
    }
}

impl fmt::Display for Remark {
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

pub(super) fn object(kind: Kind, root: &Node) -> Vec<Remark> {
    let (Some(top), Some(spec)) = (Part::named("object"), Part::spec_of(kind)) else { return Vec::new() };
    let mut walk = Walk { path: Vec::new(), remarks: Vec::new(), is_custom: false };
    for entry in root.entries() {
        match entry.key.as_str() {
            _ if spec.is_whole_object() => walk.entry(spec, entry),
            "spec" => walk.below(Step::Field(entry.key.clone()), |walk| walk.node(spec, &entry.value)),
            "status" => {}
            _ => walk.entry(top, entry),
        }
    }
    walk.remarks
}

pub(super) fn custom_template(template: &Node, path: Vec<Step>) -> Vec<Remark> {
    let mut walk = Walk { path, remarks: Vec::new(), is_custom: true };
    Part::named("template").inspect(|part| walk.node(part, template));
    walk.remarks
}

struct Walk {
    path: Vec<Step>,
    remarks: Vec<Remark>,
    /// A custom kind may add fields of its own, so only those that resemble one of Kubernetes's are reported.
    is_custom: bool,
}

impl Walk {
    fn below(&mut self, step: Step, visit: impl FnOnce(&mut Self)) {
        self.path.push(step);
        visit(self);
        self.path.pop();
    }

    fn node(&mut self, part: &Part, node: &Node) {
        for (index, item) in node.items().iter().enumerate() {
            self.below(Step::Item(index), |walk| walk.node(part, item));
        }
        node.entries().iter().for_each(|entry| self.entry(part, entry));
    }

    fn entry(&mut self, part: &Part, entry: &Entry) {
        let key = entry.key.as_str();
        self.below(Step::Field(key.to_owned()), |walk| match part.fields().find(|(field, _)| *field == key) {
            Some(_) if part.name == QUANTITIES && key != resource::CPU => walk.bytes(entry),
            Some((_, inner)) => Part::named(inner).into_iter().for_each(|inner| walk.node(inner, &entry.value)),
            None if part.name == QUANTITIES && (key.contains('/') || resource::is_hugepages(key)) => {}
            // `$patch` and the like are directives of a patch.
            None if key.starts_with('$') || entry.value.value == Value::Null => {}
            None => walk.unknown(part, entry),
        });
    }

    fn bytes(&mut self, entry: &Entry) {
        let doubt = match &entry.value.value {
            Value::String(text) => memory_doubt(text),
            Value::Number(number) => memory_doubt(&number.to_string()),
            _ => None,
        };
        self.remark(entry, doubt.map(|amount| Warning::SuspiciousQuantity { amount }));
    }

    fn unknown(&mut self, part: &Part, entry: &Entry) {
        let key = entry.key.as_str();
        let field = if part.name == QUANTITIES {
            Some(UnknownField::Resource { meant: nearest(part, key).filter(|_| !key.to_lowercase().contains("gpu")) })
        } else {
            advice(part, key).or((!self.is_custom).then_some(UnknownField::Unrecognized))
        };
        self.remark(entry, field.map(|field| Warning::UnknownField { field }));
    }

    fn remark(&mut self, entry: &Entry, warning: Option<Warning>) {
        let remark = |warning| Remark { line: entry.at.line, field: show_path(&self.path), warning };
        self.remarks.extend(warning.map(remark));
    }
}

fn advice(part: &Part, key: &str) -> Option<UnknownField> {
    let near = nearest(part, key);
    let home = PARTS.iter().find(|other| other.has(key)).filter(|home| !home.is_apart() && !part.is_apart());
    // `value` for `values` is a slip of the pen, even though tolerations have a `value`.
    match (near, home) {
        (Some(name), home) if home.is_none() || strsim::osa_distance(name, key) == 1 => {
            Some(UnknownField::Misspelt { meant: name })
        }
        (_, Some(home)) => Some(UnknownField::Misplaced { place: home.place }),
        _ if part.is_apart() => None,
        _ => {
            let pod_spec = Part::named("podSpec")?;
            Some(UnknownField::MisspeltAndMisplaced { meant: nearest(pod_spec, key)?, place: pod_spec.place })
        }
    }
}

/// The field that `key` misspells, or is the start of.
fn nearest(part: &Part, key: &str) -> Option<&'static str> {
    let plain = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let key = plain(key);
    let distance = |field: &str| {
        let field = plain(field);
        let allowed = (field.len() / 4).clamp(1, 8);
        let edits = (field.len().abs_diff(key.len()) <= allowed).then(|| strsim::osa_distance(&field, &key));
        let is_start = key.len() >= 3 && field.starts_with(&key);
        edits.filter(|edits| *edits <= allowed).or(is_start.then_some(field.len()))
    };
    part.fields().filter_map(|(field, _)| Some((distance(field)?, field))).min().map(|(_, field)| field)
}
