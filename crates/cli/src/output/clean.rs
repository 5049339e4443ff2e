//! The one way by which users' text reaches a terminal or a Markdown page.

use std::borrow::Cow;
use std::io::{self, Write};

/// Characters that move the cursor, start an escape sequence or reorder the text around them.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line of text, with a space for each line break or tab, and a replacement character for what is unsafe.
pub fn line(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let replace = |c| match c {
        '\n' | '\r' | '\t' => ' ',
        _ if is_unsafe(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(replace).collect()
}

/// Like [`line`], but keeps line breaks.
pub fn lines(text: &str) -> String {
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// A [`line`] that Markdown shows as it is, in a paragraph or a table cell. What stands between backticks is code.
pub fn markdown(text: &str) -> String {
    let (line, mut escaped) = (line(text), String::with_capacity(text.len()));
    let mut rest = &*line;
    while let Some(c) = rest.chars().next() {
        // In a code span nothing has a meaning, except for a bar in a table and more backticks beside it.
        let span = rest.strip_prefix('`').and_then(|after| after.split_once('`')).filter(|(code, after)| {
            !code.trim().is_empty() && !code.contains('|') && !after.starts_with('`') && !escaped.ends_with('`')
        });
        let taken = span.map_or(c.len_utf8(), |(code, _)| code.len() + 2);
        if span.is_none() && ("\\`*_[]<>|~&$@#".contains(c) || (escaped.is_empty() && "-+=".contains(c))) {
            escaped.push('\\');
        }
        escaped.push_str(&rest[..taken]);
        rest = &rest[taken..];
    }
    escaped
}

/// Escapes the unsafe characters that JSON allows in strings.
pub fn json(text: String) -> String {
    let needs_escape = |c: char| c >= '\u{7f}' && is_unsafe(c);
    if !text.contains(needs_escape) {
        return text;
    }
    text.chars().map(|c| if needs_escape(c) { format!("\\u{:04x}", c as u32) } else { c.into() }).collect()
}

/// Passes each whole line through [`json`], for JSON that is too large to hold.
pub struct JsonLines<W> {
    out: W,
    unfinished: Vec<u8>,
}

impl<W: Write> JsonLines<W> {
    pub fn new(out: W) -> Self {
        Self { out, unfinished: Vec::new() }
    }
}

impl<W: Write> Write for JsonLines<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (ended, rest) = bytes.split_at(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |last| last + 1));
        if !ended.is_empty() {
            self.unfinished.extend_from_slice(ended);
            self.out.write_all(json(String::from_utf8_lossy(&self.unfinished).into_owned()).as_bytes())?;
            self.unfinished.clear();
        }
        self.unfinished.extend_from_slice(rest);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
