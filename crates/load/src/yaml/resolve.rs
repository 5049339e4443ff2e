//! From the parser's events to a tree: scalars, anchors, aliases and merge keys.

use granit_parser::{ErrorKind, Event, Parser, ScanError, Span, StrInput};
use rustc_hash::{FxHashMap, FxHashSet};

use super::explain::{NO_BREAK_SPACE, explain};
use super::scalar;
use crate::error::{Error, Problem};
use crate::limits;
use crate::node::{Entry, Node, Position, Value};

/// The anchors seen so far. They outlive one parse, as a List's items are parsed one at a time.
#[derive(Default)]
pub(crate) struct Anchors {
    nodes: FxHashMap<String, Node>,
    text_bytes: u64,
    copied_bytes: u64,
}

impl Anchors {
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Starts a new document, which shares the earlier ones' budget.
    pub fn forget(&mut self) {
        self.nodes.clear();
    }
}

/// Parses one document. `line` is where `text` starts in its file.
pub(crate) fn parse(text: &str, line: u64, anchors: &mut Anchors) -> Result<Node, Error> {
    let options = granit_parser::options! {
        emit_comments: false,
        emit_anchor_events: true,
        emit_unresolved_aliases: true,
        block_scalar_indent_at_least_one: true,
    };
    anchors.text_bytes += text.len() as u64;
    let parser = Parser::new_from_str_with_options(text, options);
    let mut resolver = Resolver { parser, lines_before: line - 1, anchors, names: FxHashMap::default() };
    resolver.document().map_err(|error| explain(error, text, line))
}

struct Resolver<'a, 't> {
    parser: Parser<'t, StrInput<'t>>,
    lines_before: u64,
    anchors: &'a mut Anchors,
    names: FxHashMap<usize, String>,
}

impl<'t> Resolver<'_, 't> {
    fn document(&mut self) -> Result<Node, Error> {
        let mut root = None;
        loop {
            let (event, at) = self.next()?;
            match event {
                Event::StreamEnd { .. } => return Ok(root.unwrap_or(Node { at, value: Value::Null })),
                event if !event.is_node() => {}
                _ if root.is_some() => return Err(syntax(at, "expected `---` before another document")),
                event => root = Some(self.node(event, at, 0)?),
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'t>, Position), Error> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, self.position(span))),
            Some(Err(error)) => Err(self.scan_error(&error)),
            None => Err(Error::new(Problem::Truncated("it ends in the middle of a YAML value"))),
        }
    }

    fn position(&self, span: Span) -> Position {
        Position { line: self.lines_before + span.start.line() as u64, column: span.start.col() as u32 + 1 }
    }

    fn scan_error(&self, error: &ScanError) -> Error {
        let at = self.position(Span::empty(*error.marker()));
        match error.kind() {
            ErrorKind::RecursionLimitExceeded => too_deep(at),
            _ => syntax(at, &error.info()),
        }
    }

    fn node(&mut self, event: Event<'t>, at: Position, depth: usize) -> Result<Node, Error> {
        if depth > limits::NESTING {
            return Err(too_deep(at));
        }
        let anchor = match event.anchor_id() {
            Some(id) => match self.next()?.0 {
                Event::Anchor { name, .. } => Some(self.names.entry(id).or_insert(name.into_owned()).clone()),
                _ => None,
            },
            None => None,
        };
        let value = match event {
            Event::Scalar { value, style, tag, .. } => {
                let typed = match &tag {
                    Some(tag) => matches!(tag.core_suffix(), Some("int" | "float" | "bool" | "null")),
                    None => style.is_plain(),
                };
                let text = if style.is_omitted() { "" } else { &value };
                typed.then(|| scalar::resolve(text)).flatten().unwrap_or_else(|| Value::String(text.to_owned()))
            }
            Event::SequenceStart { .. } => self.sequence(depth)?,
            Event::MappingStart { .. } => self.mapping(depth)?,
            Event::Alias { anchor_id, .. } => {
                let name = self.names.get(&anchor_id).cloned().unwrap_or_default();
                self.alias(&name, at, depth)?
            }
            Event::UnresolvedAlias { name, .. } => self.alias(&name, at, depth)?,
            _ => return Err(syntax(at, "expected a value")),
        };
        let node = Node { at, value };
        if let Some(name) = anchor {
            self.charge(measure(&node).0, at)?;
            self.anchors.nodes.insert(name, node.clone());
        }
        Ok(node)
    }

    fn alias(&mut self, name: &str, at: Position, depth: usize) -> Result<Value, Error> {
        let Some(node) = self.anchors.nodes.get(name) else {
            return Err(syntax(at, &format!("no anchor `&{name}` is complete before this alias")));
        };
        let (bytes, height) = measure(node);
        if depth + height > limits::NESTING {
            return Err(too_deep(at));
        }
        self.charge(bytes, at)?;
        Ok(self.anchors.nodes[name].value.clone())
    }

    fn charge(&mut self, bytes: u64, at: Position) -> Result<(), Error> {
        self.anchors.copied_bytes += bytes;
        let limit = limits::alias_bytes(self.anchors.text_bytes);
        if self.anchors.copied_bytes <= limit {
            return Ok(());
        }
        Err(Error::on_line(at.line, Problem::Limit(format!("aliases expand to over {} MiB", limit >> 20))))
    }

    fn sequence(&mut self, depth: usize) -> Result<Value, Error> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. }, _) => return Ok(Value::List(items)),
                (event, at) => items.push(self.node(event, at, depth + 1)?),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Result<Value, Error> {
        let mut entries = Vec::new();
        loop {
            let (event, at) = self.next()?;
            if matches!(event, Event::MappingEnd { .. }) {
                keep_last_of_each_key(&mut entries);
                return Ok(Value::Map(entries));
            }
            let merges = event.scalar().is_some_and(|(text, style)| text == "<<" && style.is_plain());
            let key = match self.node(event, at, depth + 1)?.value {
                // It looks indented, but would land in some outer map and be ignored there.
                Value::String(text) if text.starts_with(NO_BREAK_SPACE) => {
                    return Err(syntax(at, "a key is out of place"));
                }
                Value::String(text) => text,
                Value::Bool(flag) => flag.to_string(),
                Value::Number(number) => number.to_string(),
                _ => return Err(syntax(at, "a key must be text, a number or a boolean")),
            };
            let (event, value_at) = self.next()?;
            let value = self.node(event, value_at, depth + 1)?;
            if merges { merge(value, &mut entries)? } else { entries.push(Entry { key, at, value }) }
        }
    }
}

/// As in kubectl, and unlike the specification, `<<` overrides the keys written before it.
fn merge(source: Node, entries: &mut Vec<Entry>) -> Result<(), Error> {
    let maps = match source.value {
        Value::List(maps) => maps,
        _ => vec![source],
    };
    for map in maps.into_iter().rev() {
        let Value::Map(merged) = map.value else { return Err(syntax(map.at, "`<<` needs a map or a list of maps")) };
        entries.extend(merged);
    }
    Ok(())
}

fn keep_last_of_each_key(entries: &mut Vec<Entry>) {
    if entries.is_sorted_by(|a, b| a.key < b.key) {
        return;
    }
    let mut seen = FxHashSet::default();
    let mut is_last: Vec<bool> = entries.iter().rev().map(|entry| seen.insert(entry.key.as_str())).collect();
    entries.retain(|_| is_last.pop().unwrap_or(true));
}

/// The memory that a copy takes, and its height.
fn measure(node: &Node) -> (u64, usize) {
    let add = |(bytes, height): (u64, usize), child: &Node, key: usize| {
        let (child_bytes, child_height) = measure(child);
        (bytes + child_bytes + key as u64, height.max(child_height + 1))
    };
    let own = (size_of::<Entry>() as u64, 0);
    match &node.value {
        Value::String(text) => (own.0 + text.len() as u64, 0),
        Value::List(items) => items.iter().fold(own, |sum, item| add(sum, item, 0)),
        Value::Map(entries) => entries.iter().fold(own, |sum, entry| add(sum, &entry.value, entry.key.len())),
        _ => own,
    }
}

fn syntax(at: Position, cause: &str) -> Error {
    Error::on_line(at.line, Problem::Syntax(format!("invalid YAML at column {}: {cause}", at.column)))
}

fn too_deep(at: Position) -> Error {
    Error::on_line(at.line, Problem::Limit(format!("values are nested more than {} deep", limits::NESTING)))
}
