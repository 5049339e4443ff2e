//! An object's name and its place in the input.

use std::fmt;

use whatif_load::tree::{Document, Node, Value, child, field, steps};
use whatif_model::{Key, Sym, Warning};

use crate::{Location, Rule};

/// An annotation with this prefix and a rule's name ignores that rule. Its value is the reason.
pub const IGNORE_PREFIX: &str = "kube-whatif.io/ignore.";

#[derive(Clone, Debug)]
pub(crate) struct Item<'a> {
    pub kind: Sym,
    pub key: Key,
    /// `None` for an object of the cluster.
    pub document: Option<&'a Document>,
    /// It names no namespace and none was given, so it may be in that of any other manifest.
    pub floats: bool,
    /// It is to be judged. The others are objects of the cluster that manifests must get along with.
    pub is_subject: bool,
    /// Rules to ignore, with reasons.
    pub ignores: Vec<(String, String)>,
}

impl<'a> Item<'a> {
    pub fn ignores_among<'k>(annotations: impl Iterator<Item = (&'k str, &'k str)>) -> Vec<(String, String)> {
        let rules = annotations.filter_map(|(key, reason)| Some((key.strip_prefix(IGNORE_PREFIX)?, reason.trim())));
        rules.map(|(rule, reason)| (rule.to_owned(), reason.to_owned())).collect()
    }

    pub fn reason_to_ignore(&self, rule: &str) -> Option<String> {
        self.ignores.iter().find(|(name, reason)| name == rule && !reason.is_empty()).map(|(_, why)| why.clone())
    }

    pub fn idle_annotations(&self) -> impl Iterator<Item = Warning> {
        self.ignores.iter().filter_map(move |(rule, reason)| {
            let (object, key) = (self.to_string(), format!("{IGNORE_PREFIX}{rule}"));
            match Rule::named(rule) {
                None => Some(Warning::IgnoreOfUnknownRule { object, key }),
                Some(_) => reason.is_empty().then_some(Warning::IgnoreWithoutReason { object, key }),
            }
        })
    }

    pub fn shares_namespace(&self, other: &Item<'_>) -> bool {
        self.key.namespace == other.key.namespace
            || (self.floats && other.document.is_some())
            || (other.floats && self.document.is_some())
    }

    /// `Kind name`, for an object that is known to be in the same namespace.
    pub fn title(&self) -> String {
        format!("{} {}", self.kind, self.key.name)
    }

    /// The value at a path such as `spec.containers.0.name`, unless that is absent or null.
    pub fn field(&self, path: &str) -> Option<&'a Node> {
        field(&self.document?.root, path)
    }

    /// The place of the field at `path`. If that is absent, the first line of the nearest field above it.
    pub fn locate(&self, path: &str) -> Option<Location> {
        let document = self.document?;
        let (mut line, mut node) = (document.root.at.line, &document.root);
        let mut is_whole = !path.is_empty();
        for step in steps(path) {
            let Some(below) = child(node, step) else {
                is_whole = false;
                break;
            };
            (line, node) = below;
        }
        let end_line = if is_whole { last_line(node).max(line) } else { line };
        Some(Location { file: document.file.clone(), line, end_line, template: document.source.clone() })
    }
}

impl fmt::Display for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.key.namespace.as_str() {
            "" => write!(f, "{}/{}", self.kind, self.key.name),
            namespace => write!(f, "{namespace}/{}/{}", self.kind, self.key.name),
        }
    }
}

fn last_line(node: &Node) -> u64 {
    // An empty value is placed at the token that follows it.
    let of_entries = node.entries().iter().map(|entry| entry.at.line.max(last_line(&entry.value)));
    let own = if node.value == Value::Null { 0 } else { node.at.line };
    of_entries.chain(node.items().iter().map(last_line)).fold(own, u64::max)
}
