//! A user's manifests as whole trees, with the position of every key and value.

use std::sync::Arc;

use memchr::memmem;
use serde_json::Number;

use crate::error::{Error, Problem};
use crate::source::documents::{Between, Syntax, YamlEnd};
use crate::source::files::{self, TextFile};
use crate::source::identify::{ItemType, check_spelling};
use crate::source::window::Window;
use crate::source::{Source, limits, scan, sniff};
use crate::yaml::{self, Anchors};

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

/// Every object in `sources`, in order. A source with none is an error.
pub fn read(sources: &[Source]) -> Result<Vec<Document>, Error> {
    let mut reader = Reader::default();
    for source in sources {
        let before = reader.documents.len();
        files::visit(source, &mut |file| reader.file(file))?;
        if reader.documents.len() == before {
            return Err(Error::at(&source.name(), None, Problem::NoObjects));
        }
    }
    Ok(reader.documents)
}

/// Every object in text that is already in memory. `name` stands for the file in messages.
pub fn parse(name: &str, bytes: &[u8]) -> Result<Vec<Document>, Error> {
    read(&[Source::Bytes { name: name.to_owned(), bytes: bytes.into() }])
}

/// One YAML or JSON document that need not be an object of Kubernetes.
pub fn value(text: &str) -> Result<Node, Error> {
    yaml::parse(text, 1, &mut Anchors::default())
}

#[derive(Default)]
struct Reader {
    documents: Vec<Document>,
    anchors: Anchors,
    bytes: usize,
}

impl Reader {
    fn file(&mut self, file: TextFile<'_>) -> Result<(), Error> {
        let (name, mut window) = (Arc::from(file.name), Window::new(file.text));
        window.grow()?;
        if file.found && !sniff::may_hold_objects(window.rest()) {
            return Ok(());
        }
        let mut between = Between::default();
        while let Some(syntax) = between.next_document(&mut window)? {
            let line = window.line();
            let text = match syntax {
                Syntax::Json => json_text(&mut window)?,
                Syntax::Yaml => yaml_text(&mut window, &mut between)?,
            };
            self.bytes += text.len();
            if self.bytes > limits::MANIFEST_BYTES {
                let problem = format!("the manifests are over {} MiB in all", limits::MANIFEST_BYTES >> 20);
                return Err(Error::new(Problem::Limit(problem)));
            }
            self.anchors.forget();
            let root = yaml::parse(&String::from_utf8_lossy(without_schema(&text)), line, &mut self.anchors)?;
            let surroundings = Surroundings { file: &name, found: file.found, source: &between.source };
            self.flatten(root, None, &surroundings)?;
        }
        // An answer about part of a render would pass for one about all of it.
        between.failure.map_or(Ok(()), |(line, text)| Err(Error::on_line(line, Problem::Syntax(text))))
    }

    fn flatten(&mut self, root: Node, listed: Option<&ItemType>, around: &Surroundings<'_>) -> Result<(), Error> {
        let text = |key| root.get(key).and_then(Node::as_str).filter(|text| !text.is_empty());
        let kind = text("kind").or(listed.map(|listed| listed.kind.as_str())).map(str::to_owned);
        let api_version = text("apiVersion").or(listed.and_then(|listed| listed.api_version.as_deref()));
        let api_version = api_version.map(str::to_owned);
        let is_list = root.get("items").is_some() && kind.as_ref().is_some_and(|kind| kind.ends_with("List"));
        // A chart's `Chart.yaml` has an `apiVersion` too.
        let is_object = root.get("metadata").is_some() || (api_version.is_some() && !around.found);
        match (root.value, kind) {
            (Value::List(items), _) => items.into_iter().try_for_each(|item| self.flatten(item, listed, around)),
            (Value::Map(entries), Some(kind)) if is_list => {
                let item_type = ItemType::of_list(&kind, api_version.as_deref());
                let mut items = entries.into_iter().filter(|entry| entry.key == "items");
                items.try_for_each(|items| self.flatten(items.value, item_type.as_ref(), around))
            }
            (value @ Value::Map(_), Some(kind)) => {
                check_spelling(&kind, api_version.as_deref())
                    .map_err(|problem| Error::on_line(root.at.line, problem))?;
                let (file, source) = (around.file.clone(), around.source.clone());
                self.documents.push(Document { file, source, kind, api_version, root: Node { at: root.at, value } });
                Ok(())
            }
            _ if is_object => Err(Error::on_line(root.at.line, Problem::NoKind)),
            _ => Ok(()),
        }
    }
}

struct Surroundings<'a> {
    file: &'a Arc<str>,
    found: bool,
    source: &'a Option<String>,
}

/// A CustomResourceDefinition without its `spec`, which no answer reads and which is most of the bytes of many charts.
fn without_schema(text: &[u8]) -> &[u8] {
    let head = memmem::find(text, b"\nspec:\n").map_or(text, |start| &text[..=start]);
    let has = |line: &[u8]| head.split(|byte| *byte == b'\n').any(|it| it == line);
    if has(b"kind: CustomResourceDefinition") && has(b"metadata:") { head } else { text }
}

/// JSON is YAML too, so the same parser gives its positions.
fn json_text(window: &mut Window<'_>) -> Result<Vec<u8>, Error> {
    let Some(length) = window.find(scan::value_length)? else {
        return Err(window.error(Problem::Syntax("this JSON value is never closed".to_owned())));
    };
    let text = window.rest()[..length].to_vec();
    window.consume(length);
    Ok(text)
}

fn yaml_text(window: &mut Window<'_>, between: &mut Between) -> Result<Vec<u8>, Error> {
    let (mut text, mut end) = (Vec::new(), YamlEnd::default());
    while text.len() <= limits::MANIFEST_BYTES {
        let length = window.line_length()?;
        let line = &window.rest()[..length];
        if end.is_before(line) {
            break;
        }
        text.extend_from_slice(if between.is_chatter(line, window.line()) { b"\n" } else { line });
        window.consume(length);
    }
    Ok(text)
}
