//! A user's manifests as whole trees, with the position of every key and value.

use std::sync::Arc;

use serde_json::Number;

/// One object. The items of a List are a document each.
#[derive(Clone, Debug)]
pub struct Document {
    pub file: Arc<str>,
    /// The template that Helm's `# Source:` comment names.
    pub source: Option<String>,
    pub kind: String,
    pub api_version: Option<String>,
    pub root: Node,
}

/// Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u64,
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub at: Position,
    pub value: Value,
}

/// Aliases and merge keys are resolved, and a map has each key once.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Number(Number),
    String(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub key: String,
    /// Of the key.
    pub at: Position,
    pub value: Node,
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    /// Empty unless this is a map.
    pub fn entries(&self) -> &[Entry] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    /// Empty unless this is a list.
    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }

    pub fn to_json(&self) -> Vec<u8> {
        let mut json = Vec::new();
        self.value.write_json(&mut json);
        json
    }
}

impl Value {
    pub(crate) fn write_json(&self, out: &mut Vec<u8>) {
        match self {
            Self::Null => out.extend_from_slice(b"null"),
            Self::Bool(flag) => out.extend_from_slice(if *flag { b"true" } else { b"false" }),
            Self::Number(number) => serde_json::to_writer(out, number).expect("writing to memory cannot fail"),
            Self::String(text) => write_json_string(text, out),
            Self::List(items) => {
                out.push(b'[');
                for (index, item) in items.iter().enumerate() {
                    out.extend((index > 0).then_some(b','));
                    item.value.write_json(out);
                }
                out.push(b']');
            }
            Self::Map(entries) => {
                out.push(b'{');
                for (index, entry) in entries.iter().enumerate() {
                    out.extend((index > 0).then_some(b','));
                    write_json_string(&entry.key, out);
                    out.push(b':');
                    entry.value.value.write_json(out);
                }
                out.push(b'}');
            }
        }
    }
}

/// The value at a path such as `spec.containers[0].name`, unless it is null.
pub fn field<'n>(root: &'n Node, path: &str) -> Option<&'n Node> {
    let found = steps(path).try_fold(root, |node, step| child(node, step).map(|(_, below)| below));
    found.filter(|node| node.value != Value::Null)
}

pub fn integer(node: &Node) -> Option<i64> {
    if let Value::Number(number) = &node.value { number.as_i64() } else { None }
}

pub fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', '[', ']']).filter(|step| !step.is_empty())
}

/// With the line of its key.
pub fn child<'n>(node: &'n Node, step: &str) -> Option<(u64, &'n Node)> {
    match &node.value {
        Value::List(items) => items.get(step.parse::<usize>().ok()?).map(|item| (item.at.line, item)),
        _ => node.entries().iter().find(|entry| entry.key == step).map(|entry| (entry.at.line, &entry.value)),
    }
}

pub(crate) fn write_json_string(text: &str, out: &mut Vec<u8>) {
    serde_json::to_writer(out, text).expect("writing to memory cannot fail");
}
