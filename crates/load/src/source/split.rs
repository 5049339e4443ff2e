//! Cuts one file into pieces, an object each, without holding or parsing a whole List.

use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;
use memchr::{memchr, memchr_iter};

use super::documents::{Between, Syntax, YamlEnd};
use super::pipeline::{Batcher, Form, List};
use super::window::Window;
use crate::error::{Error, Problem};
use crate::limits;
use crate::scan::{self, value_length};
use crate::yaml::{self, Anchors};

/// A JSON value that has not ended by this size is taken apart as it streams, in case it is a List.
const WHOLE_VALUE_BYTES: usize = 1 << 20;

pub(super) struct Splitter<'a, 'w, 'p, 's> {
    pub window: &'a mut Window<'w>,
    pub out: &'a mut Batcher<'p, 's>,
    pub between: Between,
    pub anchors: Anchors,
}

impl Splitter<'_, '_, '_, '_> {
    pub fn run(&mut self) -> Result<(), Error> {
        while !self.out.has_failed()
            && let Some(syntax) = self.between.next_document(self.window)?
        {
            match syntax {
                Syntax::Json => self.json_value(None, 0)?,
                Syntax::Yaml => self.yaml_document()?,
            }
        }
        Ok(())
    }

    fn json_value(&mut self, list: Option<&Arc<List>>, depth: usize) -> Result<(), Error> {
        let is_snapshot = list.is_some_and(|list| list.is_snapshot());
        let whole = |rest: &[u8]| match is_snapshot
            .then(|| snapshot_item_length(rest))
            .flatten()
            .or_else(|| value_length(rest))
        {
            None if rest.len() < WHOLE_VALUE_BYTES => None,
            length => Some(length),
        };
        if let Some(length) = self.window.find(whole)?.flatten() {
            self.out.push(list, Form::Json, &self.window.rest()[..length], self.window.line());
            self.window.consume(length);
            return Ok(());
        }
        if depth > limits::LIST_NESTING {
            return Err(self.window.error(Problem::lists_too_deep()));
        }
        match self.next_byte()? {
            b'[' => {
                let array = Arc::new(List::default());
                self.json_items(&array, depth)
            }
            b'{' => self.json_object(list, depth),
            _ => Err(self.expected("an object")),
        }
    }

    /// Streams `items`, and collects the other members.
    fn json_object(&mut self, outer: Option<&Arc<List>>, depth: usize) -> Result<(), Error> {
        let line = self.window.line();
        let mut members = Vec::new();
        let mut list = None;
        self.json_elements(b'}', |this| {
            let key = this.json_bytes()?;
            if this.next_byte()? != b':' {
                return Err(this.expected("`:`"));
            }
            this.window.consume(1);
            if this.next_byte()? == b'[' && key == b"\"items\"" {
                let items = list.insert(Arc::new(List::default()));
                items.open(&braced(&members))?;
                return this.json_items(items, depth);
            }
            members.extend([b",", &key[..], b":", &this.json_bytes()?[..]].concat());
            if members.len() > limits::OBJECT_BYTES { Err(this.window.too_large()) } else { Ok(()) }
        })?;
        match list {
            Some(list) => self.out.close_list(&list, &braced(&members), line)?,
            None => self.out.push(outer, Form::Json, &braced(&members), line),
        }
        Ok(())
    }

    fn json_items(&mut self, list: &Arc<List>, depth: usize) -> Result<(), Error> {
        self.json_elements(b']', |this| this.json_value(Some(list), depth + 1))
    }

    /// Calls `element` at the start of each element of the object or array that the window is at.
    fn json_elements(
        &mut self,
        close: u8,
        mut element: impl FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.window.consume(1);
        let mut more = self.next_byte()? != close;
        while more {
            if self.out.has_failed() {
                return Err(self.expected("no earlier error"));
            }
            if matches!(self.next_byte()?, b',' | b']' | b'}') {
                return Err(self.expected("a value"));
            }
            element(self)?;
            match self.next_byte()? {
                b',' => self.window.consume(1),
                byte if byte == close => more = false,
                _ => return Err(self.expected(&format!("`,` or `{}`", char::from(close)))),
            }
        }
        self.window.consume(1);
        Ok(())
    }

    fn json_bytes(&mut self) -> Result<Vec<u8>, Error> {
        let length = self.window.find(value_length)?.ok_or_else(|| self.cut_short())?;
        let bytes = self.window.rest()[..length].to_vec();
        if let Some(error) = scan::syntax_error(&bytes, self.window.line()) {
            return Err(error);
        }
        self.window.consume(length);
        Ok(bytes)
    }

    fn next_byte(&mut self) -> Result<u8, Error> {
        self.window.skip_space()?.ok_or_else(|| self.cut_short())
    }

    fn cut_short(&mut self) -> Error {
        self.window.consume(self.window.rest().len());
        self.window.error(Problem::Truncated("it ends in the middle of a JSON value"))
    }

    fn expected(&self, what: &str) -> Error {
        self.window.error(Problem::Syntax(format!("invalid JSON: expected {what}")))
    }

    /// Streams the entries of a top-level `items` or of a bare sequence, and collects the other lines.
    fn yaml_document(&mut self) -> Result<(), Error> {
        let first_line = self.window.line();
        let (mut text, mut text_line) = (Vec::new(), first_line);
        let mut end = YamlEnd::default();
        self.anchors.forget();
        // The List, and its members before `items`.
        let mut list: Option<(Arc<List>, Vec<u8>)> = None;
        let mut items_may_follow = true;
        while !self.out.has_failed() {
            let length = self.window.line_length()?;
            let line = &self.window.rest()[..length];
            if end.is_before(line) {
                break;
            }
            if items_may_follow && let Some(indent) = entry_indent(line) {
                if list.is_none() {
                    let before = yaml::convert(&text, text_line, &mut self.anchors)?;
                    let items = Arc::new(List::default());
                    items.open(&before)?;
                    list = Some((items, before));
                }
                if let Some((items, _)) = &list {
                    self.yaml_item(items, indent)?;
                }
                text.clear();
                text_line = self.window.line();
                continue;
            }
            if self.between.is_chatter(line, self.window.line()) {
                text.push(b'\n');
            } else {
                text.extend_from_slice(line);
                if !is_blank_or_comment(line) {
                    items_may_follow = list.is_none() && line.strip_prefix(b"items:").is_some_and(is_blank_or_comment);
                }
            }
            if text.len() > limits::OBJECT_BYTES {
                return Err(self.window.too_large());
            }
            self.window.consume(length);
        }
        match list {
            None => self.out.push(None, Form::YamlDocument, &text, first_line),
            Some((items, before)) => {
                let after = yaml::convert(&text, text_line, &mut self.anchors)?;
                self.out.close_yaml_list(&items, &before, &after, self.window.line())?;
            }
        }
        Ok(())
    }

    fn yaml_item(&mut self, list: &Arc<List>, indent: usize) -> Result<(), Error> {
        let length = self.window.find(|rest| entry_length(rest, indent))?.unwrap_or(self.window.rest().len());
        let (text, line) = (&self.window.rest()[..length], self.window.line());
        // An alias may refer to an earlier item, so such items are converted here, in order.
        if may_define_anchor(text) || (!self.anchors.is_empty() && memchr(b'*', text).is_some()) {
            self.out.push(Some(list), Form::ConvertedItem, &yaml::convert(text, line, &mut self.anchors)?, line);
        } else {
            self.out.push(Some(list), Form::YamlItem, text, line);
        }
        self.window.consume(length);
        Ok(())
    }
}

/// Our snapshots have an object on each line, so finding its end needs no scan. `None` for one that was reformatted.
fn snapshot_item_length(text: &[u8]) -> Option<usize> {
    const START: &[u8] = b"{\"apiVersion\":";
    static METADATA: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(b"\"metadata\""));
    let end = memchr(b'\n', text)?;
    let is_alone = || METADATA.find_iter(&text[..end]).nth(1).is_none();
    (text.starts_with(START) && text[..end].ends_with(b"},") && text[end + 1..].starts_with(START) && is_alone())
        .then(|| end - 1)
}

/// An object from members that each start with a comma.
fn braced(members: &[u8]) -> Vec<u8> {
    [b"{", members.get(1..).unwrap_or_default(), b"}"].concat()
}

fn is_blank_or_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [] | [b'#', ..])
}

/// The column of the dash, if the line starts an entry of a sequence.
fn entry_indent(line: &[u8]) -> Option<usize> {
    let indent = line.iter().take_while(|byte| **byte == b' ').count();
    matches!(line[indent..], [b'-'] | [b'-', b' ' | b'\n' | b'\r', ..]).then_some(indent)
}

/// An entry ends at the first line that is indented no further than its dash.
fn entry_length(text: &[u8], indent: usize) -> Option<usize> {
    memchr_iter(b'\n', text).map(|line_break| line_break + 1).find(|start| {
        let first = text[*start..].iter().take(indent + 1).find(|byte| **byte != b' ');
        first.is_some_and(|byte| !matches!(byte, b'\n' | b'\r' | b'#'))
    })
}

/// Errs only towards yes. `&&` in a command and `a=1&b=2` in an address are not anchors.
fn may_define_anchor(text: &[u8]) -> bool {
    memchr_iter(b'&', text).any(|at| {
        matches!(text[..at], [.., b' ' | b'\t' | b'\n' | b'[' | b'{' | b','])
            && !matches!(text[at + 1..], [] | [b'&' | b' ', ..])
    })
}
