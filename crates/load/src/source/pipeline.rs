//! Hands pieces to worker threads in batches, and gathers what they found in an order that threads cannot change.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;

use super::deliver::{Delivery, Findings};
use super::identify::{Envelope, ItemType};
use super::unindent::unindent;
use super::{Order, Sink};
use crate::error::{Error, Problem};

const BATCH_BYTES: usize = 256 * 1024;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Json,
    YamlDocument,
    /// One entry of a block sequence, with its dash.
    YamlItem,
    /// The same as JSON: an array of one.
    ConvertedItem,
}

/// A List whose items are on their way. kubectl prints its `kind` last.
#[derive(Default)]
pub(super) struct List {
    item_type: OnceLock<ItemType>,
    is_snapshot: AtomicBool,
}

impl List {
    /// Takes the members that come before the items, as a JSON object.
    pub fn open(&self, members: &[u8]) -> Result<(), Error> {
        let envelope = Envelope::parse(members);
        self.learn_type(&envelope);
        // A newer snapshot is refused as such, before its items can fail for some other reason.
        self.is_snapshot.store(envelope.snapshot_header()?.is_some(), Relaxed);
        Ok(())
    }

    pub fn is_snapshot(&self) -> bool {
        self.is_snapshot.load(Relaxed)
    }

    fn learn_type(&self, envelope: &Envelope) {
        if let Some(item_type) = envelope.item_type() {
            self.item_type.get_or_init(|| item_type);
        }
    }
}

pub(super) struct File {
    pub name: String,
    pub index: u32,
    pub found: bool,
    /// Whether an error in it ends the read. Otherwise the file is skipped with a note.
    pub matters: AtomicBool,
    /// The earliest error, by item.
    error: Mutex<Option<(u64, Error)>>,
    failed: AtomicBool,
}

impl File {
    pub fn new(name: &str, index: u32, found: bool, matters: bool) -> Self {
        let (matters, error, failed) = (matters.into(), Mutex::default(), false.into());
        Self { name: name.to_owned(), index, found, matters, error, failed }
    }

    pub fn fail(&self, item: u64, error: Error) {
        if matches!(error.problem, Problem::Limit(_) | Problem::NewerSnapshot { .. }) {
            self.matters.store(true, Relaxed);
        }
        let mut earliest = lock(&self.error);
        if earliest.as_ref().is_none_or(|(other, _)| item < *other) {
            *earliest = Some((item, error.in_file(&self.name)));
        }
        self.failed.store(true, Relaxed);
    }

    /// Whether reading on is pointless. Until a file is known to matter, a later object may yet show that it does.
    pub fn is_fatal(&self) -> bool {
        self.failed.load(Relaxed) && self.matters.load(Relaxed)
    }

    pub fn take_error(&self) -> Option<Error> {
        lock(&self.error).take().map(|(_, error)| error)
    }
}

pub(super) struct Piece {
    range: Range<usize>,
    pub form: Form,
    pub line: u64,
    pub item: u64,
}

struct Batch {
    file: Arc<File>,
    list: Option<Arc<List>>,
    bytes: Vec<u8>,
    pieces: Vec<Piece>,
}

pub(super) struct Pipeline<'s> {
    sink: &'s dyn Sink,
    findings: Mutex<Findings>,
    /// Items that wait for their List's kind. Their bytes are compressed, as they can be a whole dump.
    waiting: Mutex<Vec<Batch>>,
    queued: AtomicUsize,
}

impl<'s> Pipeline<'s> {
    pub fn new(sink: &'s dyn Sink) -> Self {
        Self { sink, findings: Mutex::default(), waiting: Mutex::default(), queued: AtomicUsize::new(0) }
    }

    pub fn findings(&self) -> MutexGuard<'_, Findings> {
        lock(&self.findings)
    }

    /// Call once every List has been read to its end.
    pub fn finish(self) -> Findings {
        let waiting = std::mem::take(&mut *lock(&self.waiting));
        waiting.into_par_iter().for_each(|mut batch| match zstd::decode_all(&batch.bytes[..]) {
            Ok(bytes) => {
                batch.bytes = bytes;
                self.process(batch, true);
            }
            Err(error) => batch.file.fail(0, error.into()),
        });
        std::mem::take(&mut *self.findings())
    }

    fn process(&self, mut batch: Batch, lists_ended: bool) {
        let item_type = batch.list.as_ref().and_then(|list| list.item_type.get());
        let may_wait = batch.list.is_some() && item_type.is_none() && !lists_ended;
        let mut delivery = Delivery::new(self.sink, &batch.file);
        let mut buffer = Vec::new();
        batch.pieces.retain(|piece| {
            let text = &batch.bytes[piece.range.clone()];
            let text = if piece.form == Form::Json { unindent(text, &mut buffer) } else { text };
            delivery.piece(piece, text, batch.list.is_some(), item_type, may_wait).unwrap_or_else(|error| {
                batch.file.fail(piece.item, error);
                false
            })
        });
        self.findings().merge(delivery.findings);
        if !batch.pieces.is_empty() {
            match zstd::encode_all(&batch.bytes[..], 1) {
                Ok(bytes) => lock(&self.waiting).push(Batch { bytes, ..batch }),
                Err(error) => batch.file.fail(0, error.into()),
            }
        }
    }
}

/// The splitter's end of the pipeline, for one file.
pub(super) struct Batcher<'p, 's> {
    pipeline: &'s Pipeline<'s>,
    scope: &'p rayon::Scope<'s>,
    batch: Batch,
    items: u64,
}

impl<'p, 's> Batcher<'p, 's> {
    pub fn new(pipeline: &'s Pipeline<'s>, scope: &'p rayon::Scope<'s>, file: Arc<File>) -> Self {
        Self { pipeline, scope, batch: Batch { file, list: None, bytes: Vec::new(), pieces: Vec::new() }, items: 0 }
    }

    pub fn has_failed(&self) -> bool {
        self.batch.file.is_fatal()
    }

    pub fn push(&mut self, list: Option<&Arc<List>>, form: Form, text: &[u8], line: u64) {
        let same_list = list.map(Arc::as_ptr) == self.batch.list.as_ref().map(Arc::as_ptr);
        if !same_list || self.batch.bytes.len() + text.len() > BATCH_BYTES {
            self.flush();
            self.batch.list = list.cloned();
        }
        let Batch { bytes, pieces, .. } = &mut self.batch;
        if bytes.is_empty() {
            bytes.reserve(BATCH_BYTES);
        }
        pieces.push(Piece { range: bytes.len()..bytes.len() + text.len(), form, line, item: self.items });
        bytes.extend_from_slice(text);
        self.items += 1;
    }

    /// `members` is the List without its items, as a JSON object.
    pub fn close_list(&mut self, list: &List, members: &[u8], line: u64) -> Result<(), Error> {
        self.record_list(list, Envelope::parse(members), line)
    }

    pub fn close_yaml_list(&mut self, list: &List, before: &[u8], after: &[u8], line: u64) -> Result<(), Error> {
        let envelope = Envelope::parse(after).or(Envelope::parse(before));
        // Unlike JSON, YAML that is cut short is still valid. But kubectl writes `kind` after the items.
        if envelope.lacks_only_kind() {
            return Err(Error::on_line(line, Problem::Truncated("the List's closing `kind:` line is missing")));
        }
        self.record_list(list, envelope, line)
    }

    fn record_list(&mut self, list: &List, envelope: Envelope, line: u64) -> Result<(), Error> {
        list.learn_type(&envelope);
        let mut delivery = Delivery::new(self.pipeline.sink, &self.batch.file);
        delivery.order = Order { file: self.batch.file.index, item: self.items, nested: 0 };
        delivery.list(&envelope, line)?;
        self.pipeline.findings().merge(delivery.findings);
        Ok(())
    }

    pub fn finish(mut self, split: Result<(), Error>) {
        if let Err(error) = split {
            // The last item of YAML that was cut short is often broken too, but the cut is the cause.
            if matches!(error.problem, Problem::Truncated(_)) {
                self.batch.pieces.pop_if(|piece| piece.form == Form::YamlItem);
            }
            self.batch.file.fail(self.items, error);
        }
        self.flush();
    }

    fn flush(&mut self) {
        if self.batch.pieces.is_empty() {
            return;
        }
        let next = Batch { file: self.batch.file.clone(), list: None, bytes: Vec::new(), pieces: Vec::new() };
        let (batch, pipeline) = (std::mem::replace(&mut self.batch, next), self.pipeline);
        // When the workers are behind, this thread does the work itself. That bounds memory, and cannot deadlock.
        if pipeline.queued.load(Relaxed) >= 4 * rayon::current_num_threads() {
            return pipeline.process(batch, false);
        }
        pipeline.queued.fetch_add(1, Relaxed);
        self.scope.spawn(move |_| {
            pipeline.process(batch, false);
            pipeline.queued.fetch_sub(1, Relaxed);
        });
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
