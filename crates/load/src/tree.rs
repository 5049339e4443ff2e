//! From the files of manifests to a tree for each object.

use std::sync::Arc;

use memchr::memmem;

use crate::error::{Error, Problem};
use crate::limits;
pub use crate::node::*;
use crate::scan;
use crate::source::documents::{Between, Syntax, YamlEnd};
use crate::source::files::{self, TextFile};
use crate::source::identify::{ItemType, check_spelling};
use crate::source::window::Window;
use crate::source::{Source, sniff};
use crate::yaml::{self, Anchors};

const NEVER_CLOSED: &str = "the JSON that starts here is never closed: it is cut short, or lacks a bracket or a quote. Copy or render it again";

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
        if file.found && !sniff::may_hold_objects(file.name, window.rest()) {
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
                return Err(Error::new(Problem::manifests_too_large()));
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
        let has_items = root.get("items").is_some();
        let is_list = has_items && kind.as_ref().is_some_and(|kind| kind.ends_with("List"));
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
            _ if is_object && has_items => {
                Err(Error::on_line(root.at.line, Problem::Truncated("the List's closing `kind:` line is missing")))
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
        return Err(window.error(Problem::Syntax(NEVER_CLOSED.to_owned())));
    };
    let mut text = String::with_capacity(length);
    for c in String::from_utf8_lossy(&window.rest()[..length]).chars() {
        match c {
            // JSON's strings may hold these as they are, and YAML's may not.
            '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => text += &format!("\\u{:04x}", u32::from(c)),
            _ => text.push(c),
        }
    }
    window.consume(length);
    Ok(text.into_bytes())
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
