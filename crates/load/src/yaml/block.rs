//! A fast path from the block style that kubectl prints straight to JSON.
//!
//! It gives up (`None`) on anything else, errors included, and the full parser then takes over. So it need not be
//! complete, but whatever it accepts must mean the same to both; a property test holds it to that.

use memchr::memchr;

use super::scalar;
use crate::limits;
use crate::node::write_json_string;

pub(super) fn convert(text: &str) -> Option<Vec<u8>> {
    // Without a branch, so that it is vectorised.
    let unusual = |byte: &u8| (*byte < b' ') & (*byte != b'\n') & (*byte != b'\r') | (*byte == 0x7f);
    let lone_return = |at: usize| text.as_bytes().get(at + 1) != Some(&b'\n');
    if text.as_bytes().iter().fold(false, |any, byte| any | unusual(byte))
        || memchr::memchr_iter(b'\r', text.as_bytes()).any(lone_return)
        || (!text.is_ascii() && text.contains(['\u{a0}', '\u{feff}', '\u{85}', '\u{2028}', '\u{2029}']))
    {
        return None;
    }
    let out = Vec::with_capacity(text.len());
    let mut block = Block { rest: text, line: "", indent: 0, after_gap: false, keys: Vec::new(), out };
    block.advance();
    block.collection(0)?;
    block.line.is_empty().then_some(block.out)
}

struct Block<'a> {
    /// The text after the current line.
    rest: &'a str,
    /// What is left of the current line. Empty only at the end of the text.
    line: &'a str,
    /// The column where `line` starts.
    indent: usize,
    /// Whether blank lines or comments came before the current line.
    after_gap: bool,
    /// The keys of the maps that are open.
    keys: Vec<&'a str>,
    out: Vec<u8>,
}

impl<'a> Block<'a> {
    /// The next line without its ending, and how many spaces it starts with.
    fn raw_line(&mut self) -> (&'a str, usize) {
        let (line, rest) = match memchr(b'\n', self.rest.as_bytes()) {
            Some(end) => (&self.rest[..end], &self.rest[end + 1..]),
            None => (self.rest, ""),
        };
        self.rest = rest;
        (line.strip_suffix('\r').unwrap_or(line), line.bytes().take_while(|byte| *byte == b' ').count())
    }

    fn advance(&mut self) {
        self.after_gap = false;
        while !self.rest.is_empty() {
            let (line, indent) = self.raw_line();
            if !matches!(line.as_bytes().get(indent), None | Some(b'#')) {
                (self.line, self.indent) = (line[indent..].trim_ascii_end(), indent);
                return;
            }
            self.after_gap = true;
        }
        (self.line, self.indent) = ("", 0);
    }

    fn at_entry(&self) -> bool {
        matches!(self.line.as_bytes(), [b'-'] | [b'-', b' ', ..])
    }

    fn collection(&mut self, depth: usize) -> Option<()> {
        if depth >= limits::NESTING {
            None
        } else if self.at_entry() {
            self.sequence(depth)
        } else {
            self.mapping(depth)
        }
    }

    fn sequence(&mut self, depth: usize) -> Option<()> {
        let indent = self.indent;
        let mut separator = b'[';
        while self.indent == indent && self.at_entry() {
            self.out.push(std::mem::replace(&mut separator, b','));
            let content = self.line[1..].trim_ascii_start();
            if content.is_empty() {
                return None;
            }
            (self.indent, self.line) = (indent + self.line.len() - content.len(), content);
            if self.at_entry() || split_key(content).is_some() {
                self.collection(depth + 1)?;
            } else {
                self.scalar(content, indent)?;
            }
        }
        self.out.push(b']');
        (self.indent <= indent).then_some(())
    }

    fn mapping(&mut self, depth: usize) -> Option<()> {
        let (indent, first_key) = (self.indent, self.keys.len());
        let (mut separator, mut greatest) = (b'{', "");
        loop {
            let (key, value) = split_key(self.line)?;
            // Keys mostly come sorted, which shows at once that one is new.
            if key > greatest {
                greatest = key;
            } else if self.keys.len() - first_key > 256 || self.keys[first_key..].contains(&key) {
                return None;
            }
            self.keys.push(key);
            self.out.push(std::mem::replace(&mut separator, b','));
            write_json_string(key, &mut self.out);
            self.out.push(b':');
            if value.is_empty() {
                self.advance();
                if self.indent > indent || (self.indent == indent && self.at_entry()) {
                    self.collection(depth + 1)?;
                } else {
                    self.out.extend_from_slice(b"null");
                }
            } else {
                self.scalar(value, indent)?;
            }
            if self.line.is_empty() || self.indent != indent {
                self.keys.truncate(first_key);
                self.out.push(b'}');
                return (self.indent <= indent).then_some(());
            }
        }
    }

    /// Writes the scalar that starts with `text`, in a collection at column `parent`, and moves past it.
    fn scalar(&mut self, text: &'a str, parent: usize) -> Option<()> {
        match text.as_bytes() {
            b"{}" | b"[]" => self.out.extend_from_slice(text.as_bytes()),
            b"|" | b"|-" => self.literal(parent, text == "|")?,
            [b'"', inner @ .., b'"'] if reads_the_same_in_json(inner) => self.out.extend_from_slice(text.as_bytes()),
            [b'\'', ..] => return self.single_quoted(&text[1..], parent),
            _ => return self.plain(text, parent),
        }
        self.advance();
        Some(())
    }

    /// Whether the current line carries on a scalar. `None` if it does so after a blank line or a comment.
    fn continues(&self, parent: usize) -> Option<bool> {
        let continues = self.indent > parent;
        (!(continues && self.after_gap)).then_some(continues)
    }

    fn plain(&mut self, text: &str, parent: usize) -> Option<()> {
        if !starts_plain(text) || plain_length(text) < text.len() {
            return None;
        }
        self.advance();
        if !self.continues(parent)? {
            match scalar::resolve(text) {
                Some(value) => value.write_json(&mut self.out),
                None => write_json_string(text, &mut self.out),
            }
            return Some(());
        }
        let mut folded = text.to_owned();
        while self.continues(parent)? {
            if !starts_plain(self.line) || plain_length(self.line) < self.line.len() {
                return None;
            }
            folded.extend([" ", self.line]);
            self.advance();
        }
        write_json_string(&folded, &mut self.out);
        Some(())
    }

    fn single_quoted(&mut self, mut line: &'a str, parent: usize) -> Option<()> {
        let mut text = String::new();
        loop {
            match line.split_once('\'') {
                Some((before, "")) => {
                    text.push_str(before);
                    write_json_string(&text, &mut self.out);
                    self.advance();
                    return Some(());
                }
                Some((before, after)) => {
                    text.extend([before, "'"]);
                    line = after.strip_prefix('\'')?;
                }
                None => {
                    text.extend([line, " "]);
                    self.advance();
                    line = self.continues(parent)?.then_some(self.line)?;
                }
            }
        }
    }

    fn literal(&mut self, parent: usize, keeps_last_break: bool) -> Option<()> {
        let (mut text, mut content_indent) = (String::new(), None);
        while !self.rest.is_empty() {
            let before = self.rest;
            let (line, indent) = self.raw_line();
            let content = *content_indent.get_or_insert(indent);
            if content <= parent || (indent == line.len() && indent > 0) || !before[line.len()..].contains('\n') {
                return None;
            } else if indent < content && !line.is_empty() {
                self.rest = before;
                break;
            }
            text.extend([line.get(content..).unwrap_or_default(), "\n"]);
        }
        let length = text.trim_end_matches('\n').len() + usize::from(keeps_last_break);
        write_json_string(text.get(..length)?, &mut self.out);
        Some(())
    }
}

/// Splits `key: value`, if the key is a string that needs no unescaping.
fn split_key(line: &str) -> Option<(&str, &str)> {
    let (key, after) = match line.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"').filter(|(key, _)| !key.contains('\\'))?,
        None => {
            let (key, after) = line.split_at(plain_length(line));
            let is_string = starts_plain(key) && !key.ends_with(' ') && key != "<<" && scalar::resolve(key).is_none();
            is_string.then_some((key, after))?
        }
    };
    // YAML limits a key on one line to 1,024 characters.
    (key.len() < 1000 && matches!(after.as_bytes(), [b':'] | [b':', b' ', ..]))
        .then(|| (key, after[1..].trim_ascii_start()))
}

fn starts_plain(text: &str) -> bool {
    match text.as_bytes() {
        [b'-', b'-', b'-'] | [b'.', b'.', b'.'] | [b'-', b'-', b'-', b' ', ..] | [b'.', b'.', b'.', b' ', ..] => false,
        [b'-' | b'?' | b':', next, ..] => *next != b' ',
        [first, ..] => first.is_ascii_alphanumeric() || !b"-?:,[]{}#&*!|>'\"%@`".contains(first),
        [] => false,
    }
}

/// A plain scalar ends at a colon before a space or the line's end, or at a comment.
fn plain_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let ends = |at: &usize| match bytes[*at] {
        b':' => matches!(bytes.get(at + 1), None | Some(b' ')),
        _ => bytes[..*at].ends_with(b" "),
    };
    memchr::memchr2_iter(b':', b'#', bytes).find(ends).unwrap_or(bytes.len())
}

fn reads_the_same_in_json(quoted: &[u8]) -> bool {
    let mut bytes = quoted.iter();
    while let Some(byte) = bytes.next() {
        if *byte == b'"' || (*byte == b'\\' && !matches!(bytes.next(), Some(b'"' | b'\\' | b'n' | b't' | b'r'))) {
            return false;
        }
    }
    true
}
