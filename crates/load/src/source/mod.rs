//! Bytes to Kubernetes objects, in parallel and in bounded memory.
//!
//! `files` unwraps each source to text. On the calling thread, `split` cuts the text into pieces without parsing
//! it. `pipeline` carries them to rayon's threads, where `deliver` converts YAML, finds the kind and calls the sink.

mod deliver;
pub(crate) mod documents;
pub(crate) mod files;
pub(crate) mod header;
pub(crate) mod identify;
mod pages;
mod pipeline;
mod sink;
pub(crate) mod sniff;
mod split;
mod unindent;
pub(crate) mod window;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub use files::Source;
use files::TextFile;
pub use pages::{Page, PageMetadata, deliver_pages};
use pipeline::{Batcher, File, Pipeline};
pub use sink::{Inventory, Order, Origin, RawObject, Sink};
use split::Splitter;
use window::Window;

use crate::error::{Error, Problem};

/// Hands every wanted object in `sources` to `sink`. Of several errors, the first in the input is returned.
pub fn read(sources: &[Source], sink: &dyn Sink) -> Result<Inventory, Error> {
    let pipeline = Pipeline::new(sink);
    let mut files: Vec<Arc<File>> = Vec::new();
    let mut files_by_source: Vec<Range<u32>> = Vec::new();
    let walked = rayon::in_place_scope(|scope| {
        sources.iter().try_for_each(|source| {
            let first = files.len() as u32;
            files::visit(source, &mut |text| {
                let file = read_file(text, files.len() as u32, sink, &pipeline, scope);
                let fatal = file.is_fatal();
                files.push(file);
                // Only stops the walk: the file's own error is reported below.
                if fatal { Err(Error::new(Problem::NoObjects)) } else { Ok(()) }
            })?;
            files_by_source.push(first..files.len() as u32);
            Ok::<(), Error>(())
        })
    });
    // After a failure, items that wait for their List's kind would only add errors that follow from it.
    let mut findings = if walked.is_ok() { pipeline.finish() } else { Default::default() };
    findings.deliver_written(sink, &files, &files_by_source);
    for file in &files {
        match file.take_error() {
            Some(error) if file.matters.load(Relaxed) => return Err(error),
            Some(Error { problem: Problem::NoKind, .. }) | None => {}
            Some(error) => findings.note(file.index, 0, format!("skipped {error}")),
        }
    }
    walked?;
    for (source, files) in sources.iter().zip(files_by_source) {
        if findings.fruitful.range(files).next().is_none() {
            return Err(Error::at(&source.name(), None, Problem::NoObjects));
        }
    }
    Ok(findings.into_inventory())
}

fn read_file<'s>(
    text: TextFile<'_>,
    index: u32,
    sink: &dyn Sink,
    pipeline: &'s Pipeline<'s>,
    scope: &rayon::Scope<'s>,
) -> Arc<File> {
    let TextFile { name, found, text } = text;
    let file = Arc::new(File::new(name, index, found, !found));
    let mut window = Window::new(text);
    let note = |line: u64, text: String| pipeline.findings().note(index, line, text);
    let wanted = |kind: Option<&str>| kind.is_some_and(|kind| sink.wants(kind, None));
    if let Err(error) = window.grow() {
        file.matters.fetch_or(wanted(sniff::kind_in_path(name)), Relaxed);
        file.fail(0, error);
        return file;
    }
    if found {
        let head = window.rest();
        let named_for_wanted = wanted(sniff::kind_in_path(name));
        if let Some(kind) = collection_error(name).filter(|kind| wanted(Some(kind)) && head.trim_ascii().len() > 4) {
            note(0, format!("{name}: the bundle records errors in collecting {kind} objects, so some may be missing"));
            return file;
        } else if named_for_wanted && head.is_empty() {
            note(0, format!("{name} is empty, so objects may be missing"));
        }
        if !(sniff::may_hold_objects(name, head) || named_for_wanted && documents::starts_json(head)) {
            return file;
        }
        file.matters.store(sniff::first_kind(head).map_or(named_for_wanted, |kind| wanted(Some(kind))), Relaxed);
    }
    let keeps_notes = file.matters.load(Relaxed);
    let mut out = Batcher::new(pipeline, scope, file.clone());
    let (between, anchors) = Default::default();
    let mut splitter = Splitter { window: &mut window, out: &mut out, between, anchors };
    let split = splitter.run();
    if keeps_notes {
        for (line, text) in splitter.between.notes {
            note(line, format!("{name}:{line}: {text}"));
        }
    }
    out.finish(split);
    file
}

/// A support bundle lists what it failed to collect in files such as `pods-errors.json`.
fn collection_error(file: &str) -> Option<&'static str> {
    sniff::kind_of_plural(file.rsplit(['/', '\\']).next()?.strip_suffix("-errors.json")?)
}
