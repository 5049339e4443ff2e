//! A worker's part: from one piece of a file to objects in the sink.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use memchr::{memchr_iter, memmem};

use super::header::Header;
use super::identify::{self, Envelope, Head, ItemType};
use super::pipeline::{File, Form, Piece};
use super::{Inventory, Order, Origin, RawObject, Sink, sniff};
use crate::error::{Error, Problem};
use crate::limits;
use crate::scan::{self, Cursor, Malformed};
use crate::yaml::{self, Anchors};

/// Notes after this many only repeat that the input is odd.
const MAX_NOTES: usize = 20;

/// The makings of an [`Inventory`], which come out the same in whatever order they are merged.
#[derive(Default)]
pub(super) struct Findings {
    known: BTreeMap<String, u64>,
    skipped: BTreeMap<String, u64>,
    server_version: Option<(Order, String)>,
    headers: BTreeMap<Order, Header>,
    notes: BTreeSet<(u32, u64, String)>,
    /// The files that held any object or List.
    pub fruitful: BTreeSet<u32>,
    /// The files in folders that held an object from an API server, and those that held one with a status or a node.
    stored: BTreeSet<u32>,
    reported: BTreeSet<u32>,
    /// The other objects in folders, which may be manifests that only lie there.
    written: Vec<Written>,
}

struct Written {
    kind: String,
    api_version: Option<String>,
    json: Vec<u8>,
    order: Order,
    line: u64,
}

impl Findings {
    pub fn merge(&mut self, other: Self) {
        for (ours, theirs) in [(&mut self.known, other.known), (&mut self.skipped, other.skipped)] {
            for (kind, count) in theirs {
                *ours.entry(kind).or_default() += count;
            }
        }
        self.server_version = self.server_version.take().max(other.server_version);
        self.headers.extend(other.headers);
        self.fruitful.extend(other.fruitful);
        self.stored.extend(other.stored);
        self.reported.extend(other.reported);
        self.written.extend(other.written);
        for (file, line, text) in other.notes {
            self.note(file, line, text);
        }
    }

    pub fn note(&mut self, file: u32, line: u64, text: String) {
        self.notes.insert((file, line, text.replace(char::is_control, "\u{fffd}")));
        if self.notes.len() > MAX_NOTES {
            self.notes.pop_last();
        }
    }

    /// Delivers the objects that were held back, but for whole files of them beside a real dump.
    pub fn deliver_written(&mut self, sink: &dyn Sink, files: &[Arc<File>], by_source: &[Range<u32>]) {
        let is_beside_a_dump = |file: u32| {
            by_source.iter().any(|own| own.contains(&file) && self.stored.range(own.clone()).next().is_some())
        };
        let is_manifest =
            |file: u32| is_beside_a_dump(file) && !self.stored.contains(&file) && !self.reported.contains(&file);
        let mut written = std::mem::take(&mut self.written);
        written.retain(|it| !is_manifest(it.order.file));
        for Written { kind, api_version, json, order, line } in written {
            let (file, place) =
                (&files[order.file as usize], Place { line, has_lines: false, depth: 0, item_type: None });
            let mut delivery = Delivery { order, ..Delivery::new(sink, file) };
            delivery
                .hand_over(&json, &kind, api_version.as_deref(), place)
                .unwrap_or_else(|error| file.fail(order.item, error));
            self.merge(delivery.findings);
        }
    }

    pub fn into_inventory(self) -> Inventory {
        let mut inventory = Inventory {
            known: self.known,
            skipped: self.skipped,
            server_version: self.server_version.map(|(_, version)| version),
            notes: self.notes.into_iter().map(|(_, _, text)| text).collect(),
            ..Inventory::default()
        };
        for header in self.headers.into_values() {
            header.add_to(&mut inventory);
        }
        inventory.forbidden.retain(|kind| !inventory.known.contains_key(kind));
        inventory.absent.retain(|kind| !inventory.known.contains_key(kind));
        inventory
    }
}

/// Where a value stands.
#[derive(Clone, Copy)]
struct Place<'a> {
    line: u64,
    /// Whether the value's own line breaks are those of the file, which is not so once YAML is converted.
    has_lines: bool,
    /// How many Lists are around it.
    depth: usize,
    item_type: Option<&'a ItemType>,
}

pub(super) struct Delivery<'a> {
    sink: &'a dyn Sink,
    file: &'a File,
    /// Shared by the pieces, so that many small documents cannot each take the whole budget for aliases.
    anchors: Anchors,
    pub order: Order,
    pub findings: Findings,
}

impl<'a> Delivery<'a> {
    pub fn new(sink: &'a dyn Sink, file: &'a File) -> Self {
        Self { sink, file, anchors: Anchors::default(), order: Order::default(), findings: Findings::default() }
    }

    /// Returns whether the piece must be tried again once its List's kind is known, which it does only if `may_wait`.
    pub fn piece(
        &mut self,
        piece: &Piece,
        text: &[u8],
        in_list: bool,
        item_type: Option<&ItemType>,
        may_wait: bool,
    ) -> Result<bool, Error> {
        let converted;
        let mut json = text;
        if matches!(piece.form, Form::YamlDocument | Form::YamlItem) {
            self.anchors.forget();
            converted = yaml::convert(text, piece.line, &mut self.anchors)?;
            json = &converted;
        }
        if let (Form::YamlItem | Form::ConvertedItem, [b'[', item @ .., b']']) = (piece.form, json) {
            json = item;
        }
        self.order = Order { file: self.file.index, item: piece.item, nested: 0 };
        let place = Place { line: piece.line, has_lines: piece.form == Form::Json, depth: in_list.into(), item_type };
        self.value(json, place, may_wait)
    }

    fn value(&mut self, json: &[u8], place: Place<'_>, may_wait: bool) -> Result<bool, Error> {
        let malformed = |Malformed| invalid(json, place, Problem::Syntax("invalid JSON".to_owned()));
        let head = match json.first() {
            Some(b'{') => Head::read(json, place.item_type.is_some()).map_err(malformed)?,
            Some(b'[') => return self.items(json, 0, Place { item_type: None, ..place }).map(|()| false),
            _ if json == b"null" => return Ok(false),
            _ => return self.stray(json, place).map(|()| false),
        };
        if let Some(items) = head.items {
            let envelope = Envelope::parse(json);
            self.list(&envelope, place.line)?;
            if json[items] == b'[' {
                self.items(json, items, Place { item_type: envelope.item_type().as_ref(), ..place })?;
            }
            return Ok(false);
        }
        // A log line may have a `kind` too.
        if self.file.found && place.depth == 0 && !identify::has_metadata(json) {
            return self.stray(json, place).map(|()| false);
        }
        let listed = place.item_type.filter(|listed| head.kind.as_ref().is_none_or(|kind| *kind == listed.kind));
        let api_version = head.api_version.as_deref().or(listed.and_then(|listed| listed.api_version.as_deref()));
        match head.kind.as_deref().or(listed.map(|listed| listed.kind.as_str())) {
            Some(kind) => self.object(json, kind, api_version, place)?,
            None if may_wait => return Ok(true),
            None => match sniff::kind_in_path(&self.file.name).filter(|_| identify::has_metadata(json)) {
                Some(kind) => self.object(json, kind, api_version, place)?,
                None => self.stray(json, place)?,
            },
        }
        Ok(false)
    }

    /// Delivers the elements of the array that starts at `start` in `json`.
    fn items(&mut self, json: &[u8], start: usize, list: Place<'_>) -> Result<(), Error> {
        if list.depth >= limits::LIST_NESTING {
            return Err(Error::on_line(list.line, Problem::lists_too_deep()));
        }
        let malformed = |Malformed| invalid(json, list, Problem::Syntax("invalid JSON".to_owned()));
        let mut cursor = Cursor::new(&json[start..]);
        let (mut place, mut counted) = (Place { depth: list.depth + 1, ..list }, 0);
        while cursor.advance().map_err(malformed)? {
            if place.has_lines {
                let at = start + cursor.position();
                place.line += memchr_iter(b'\n', &json[counted..at]).count() as u64;
                counted = at;
            }
            self.value(cursor.value().map_err(malformed)?, place, false)?;
        }
        Ok(())
    }

    fn object(&mut self, json: &[u8], kind: &str, api_version: Option<&str>, place: Place<'_>) -> Result<(), Error> {
        if !self.sink.wants(kind, api_version) {
            self.count(kind, false, 1);
            return identify::check_spelling(kind, api_version).map_err(|problem| Error::on_line(place.line, problem));
        }
        self.order.nested += 1;
        if self.file.found {
            let has = |marks: &[&str]| marks.iter().any(|mark| memmem::find(json, mark.as_bytes()).is_some());
            if has(&["\"uid\"", "\"resourceVersion\""]) {
                self.findings.stored.insert(self.file.index);
            } else if has(&["\"nodeName\"", "\"phase\"", "\"conditions\"", "\"allocatable\""]) {
                self.findings.reported.insert(self.file.index);
            } else {
                let (kind, api_version) = (kind.to_owned(), api_version.map(str::to_owned));
                self.findings.written.push(Written {
                    kind,
                    api_version,
                    json: json.to_vec(),
                    order: self.order,
                    line: place.line,
                });
                return Ok(());
            }
        }
        self.hand_over(json, kind, api_version, place)
    }

    fn hand_over(&mut self, json: &[u8], kind: &str, api_version: Option<&str>, place: Place<'_>) -> Result<(), Error> {
        self.count(kind, true, 1);
        let origin = Origin { file: &self.file.name, line: Some(place.line) };
        let object = RawObject { kind, api_version, json, origin, order: self.order };
        self.sink.object(object).map_err(|message| invalid(json, place, Problem::Object(message)))
    }

    /// Records what a List says about itself.
    pub fn list(&mut self, envelope: &Envelope, line: u64) -> Result<(), Error> {
        if envelope.has_kind() {
            self.findings.fruitful.insert(self.file.index);
        }
        if let Some(ItemType { kind, api_version }) = envelope.item_type()
            && self.sink.wants(&kind, api_version.as_deref())
        {
            self.count(&kind, true, 0);
            if envelope.has_more_pages() {
                self.note(line, &format!("this {kind}List is one page of a longer list, so objects may be missing"));
            }
        }
        if let Some(header) = envelope.snapshot_header()? {
            self.findings.headers.insert(self.order, header);
        }
        Ok(())
    }

    /// A value that is no Kubernetes object, as far as can be told.
    fn stray(&mut self, json: &[u8], place: Place<'_>) -> Result<(), Error> {
        if let Some(error) = scan::syntax_error(json, place.line) {
            return Err(error);
        }
        if let Some(version) = identify::server_version(json) {
            self.findings.server_version = Some((self.order, version));
            self.findings.fruitful.insert(self.file.index);
        } else if identify::has_metadata(json) && (!self.file.found || identify::has_api_version(json)) {
            // A folder may hold other programs' files, which also have a `metadata`.
            return Err(Error::on_line(place.line, Problem::NoKind));
        } else if !self.file.found && json != b"{}" {
            self.note(place.line, "skipped a document that is not a Kubernetes object");
        }
        Ok(())
    }

    fn count(&mut self, kind: &str, wanted: bool, objects: u64) {
        let counts = if wanted { &mut self.findings.known } else { &mut self.findings.skipped };
        if let Some(count) = counts.get_mut(kind) {
            *count += objects;
            return;
        }
        counts.insert(kind.to_owned(), objects);
        self.findings.fruitful.insert(self.file.index);
        self.file.matters.fetch_or(wanted, Relaxed);
    }

    fn note(&mut self, line: u64, text: &str) {
        self.findings.note(self.file.index, line, format!("{}:{line}: {text}", self.file.name));
    }
}

/// A syntax error with its own line if `json` has one, and otherwise `problem`.
fn invalid(json: &[u8], place: Place<'_>, problem: Problem) -> Error {
    scan::syntax_error(json, place.line).unwrap_or_else(|| Error::on_line(place.line, problem))
}
