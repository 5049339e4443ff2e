//! Answers to bytes on standard output.

pub mod change;
pub mod clean;
mod document;
mod html;
mod load;
mod markdown;
pub mod risks;
pub mod scenario;
mod text;
mod warnings;

use std::io::{self, Write};

pub use document::{Document, Row, Tone};
use serde::{Serialize, Serializer};
use serde_json::Value;
use whatif_api::Answer;
use whatif_api::Verdict;

/// Longer lines are hard to read, however wide the terminal.
const WIDEST_PAGE: usize = 140;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Yaml,
    #[value(alias = "md")]
    Markdown,
    Html,
    Sarif,
    Junit,
    Github,
}

/// A report that can be put to a person.
pub trait Describe {
    /// Adds what goes between the answer's headline and its warnings.
    fn describe(&self, document: &mut Document);

    /// The mark before the headline.
    fn tone(&self, ok: bool) -> Tone {
        Tone::of(ok)
    }

    /// What the cluster costs, for a table of several.
    fn cost(&self) -> Option<whatif_api::Cost> {
        None
    }
}

pub fn print_answer<R: Describe + Serialize>(answer: &Answer<R>, format: Format, wide: bool) -> io::Result<()> {
    match format {
        Format::Json | Format::Yaml => print_data(answer, format),
        _ => print_document(&document(answer, wide || format == Format::Html), format),
    }
}

pub fn document<R: Describe>(answer: &Answer<R>, wide: bool) -> Document {
    let mut document = Document { wide, ..Document::default() };
    let is_unsure = answer.verdict == Verdict::Unsure;
    document.headline(if is_unsure { Tone::Unsure } else { answer.report.tone(answer.ok) }, &answer.headline);
    let (unknowns, others): (Vec<_>, Vec<_>) = answer.warnings.iter().partition(|it| is_unsure && it.undermines_yes);
    warnings::unknowns(&unknowns, answer.otherwise.as_deref(), &mut document);
    let risks = &answer.scenario.risks;
    if risks.iter().any(|it| it.team.is_some()) {
        risks::by_team(risks, &mut document);
    } else {
        answer.report.describe(&mut document);
        risks::accepted(risks, &mut document);
    }
    scenario::describe(&answer.scenario, &mut document);
    warnings::others(&others, &mut document);
    warnings::how_to_accept(&unknowns, &mut document);
    document.blocks.retain(|block| !matches!(block, document::Block::Rows(rows) if rows.is_empty()));
    document
}

pub fn print_document(document: &Document, format: Format) -> io::Result<()> {
    match format {
        Format::Markdown => print(&markdown::render(document)),
        Format::Html => print(&html::render(document)),
        _ => print_styled(&text::render(document, page_width())),
    }
}

pub fn print_data(answer: &impl Serialize, format: Format) -> io::Result<()> {
    match format {
        Format::Json => {
            let mut out = io::BufWriter::with_capacity(1 << 16, clean::JsonLines::new(io::stdout().lock()));
            let written = serde_json::to_writer_pretty(&mut out, answer).map_err(io::Error::from);
            unless_unread(written.and_then(|()| writeln!(out)).and_then(|()| out.flush()))
        }
        Format::Yaml => print(&yaml(&serde_json::to_value(answer)?)),
        _ => Err(io::Error::other("this command does not have that format")),
    }
}

/// Writes to standard output. A reader that has gone away is no failure.
pub fn print(text: &str) -> io::Result<()> {
    write_all(io::stdout().lock(), text)
}

/// Like [`print`], but drops the text's colours off a terminal and under `NO_COLOR`.
pub fn print_styled(text: &str) -> io::Result<()> {
    match anstream::AutoStream::choice(&io::stdout()) {
        // Stripping in one piece is much faster than through the stream.
        anstream::ColorChoice::Never => print(&anstream::adapter::strip_str(text).to_string()),
        _ => write_all(anstream::stdout().lock(), text),
    }
}

fn write_all(mut stream: impl Write, text: &str) -> io::Result<()> {
    unless_unread(stream.write_all(text.as_bytes()).and_then(|()| stream.flush()))
}

fn unless_unread(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Off a terminal, lines stay whole for `grep`, unless `COLUMNS` asks otherwise.
fn page_width() -> Option<usize> {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).filter(|width| *width > 0);
    asked.or_else(|| terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| WIDEST_PAGE.min(width.0.into())))
}

/// Block YAML that means the same to YAML 1.1 and 1.2 readers.
pub fn yaml(value: &Value) -> String {
    let options = serde_saphyr::ser_options! { prefer_block_scalars: false, compact_list_indent: true };
    clean::json(serde_saphyr::to_string_with_options(&Quoting(value), options).expect("YAML can hold any JSON value"))
}

/// Puts strings with unsafe characters in double quotes, the only style in which they can be escaped.
struct Quoting<'a>(&'a Value);

impl Serialize for Quoting<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::String(text) if text.contains(clean::is_unsafe) => serde_saphyr::DoubleQuoted(text).serialize(to),
            Value::Array(items) => to.collect_seq(items.iter().map(Quoting)),
            Value::Object(members) => to.collect_map(members.iter().map(|(key, value)| (key, Quoting(value)))),
            scalar => scalar.serialize(to),
        }
    }
}
