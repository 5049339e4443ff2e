//! Finds where JSON values end without parsing them. Exact for valid JSON; whoever parses a value validates it.

use memchr::{memchr2, memrchr};

use crate::error::{Error, Problem};

/// The length of the value that `text` starts with, or `None` if `text` ends first.
pub(crate) fn value_length(text: &[u8]) -> Option<usize> {
    match text.first()? {
        b'{' => container_length::<b'{', b'}'>(text),
        b'[' => container_length::<b'[', b']'>(text),
        b'"' => string_end(text, 1),
        _ => text.iter().position(|byte| matches!(byte, b',' | b'}' | b']') || byte.is_ascii_whitespace()),
    }
}

/// A string cannot hold a line break, so a bracket that ends its line is in no string. In indented JSON that is
/// nearly every bracket, and the text between them is skipped unread. Other lines are read byte by byte.
fn container_length<const OPEN: u8, const CLOSE: u8>(text: &[u8]) -> Option<usize> {
    let ends_line = |from: usize| matches!(text[from..], [b'\n' | b'\r', ..] | [b',', b'\n' | b'\r', ..]);
    let mut depth = 0_usize;
    // Never inside a string.
    let mut at = 0;
    loop {
        let bracket = at + memchr2(OPEN, CLOSE, &text[at..])?;
        let opens = text[bracket] == OPEN;
        if ends_line(bracket + 1) {
            depth = if opens { depth + 1 } else { depth - 1 };
            at = bracket + 1;
        } else if opens && text.get(bracket + 1) == Some(&CLOSE) && ends_line(bracket + 2) {
            at = bracket + 2;
        } else {
            at += memrchr(b'\n', &text[at..bracket]).map_or(0, |line_break| line_break + 1);
            loop {
                let byte = *text.get(at)?;
                at += 1;
                if byte == b'"' {
                    at = string_end(text, at)?;
                } else if byte == OPEN {
                    depth += 1;
                } else if byte == CLOSE {
                    depth -= 1;
                    if depth == 0 {
                        break;
                    }
                } else if byte == b'\n' {
                    break;
                }
            }
        }
        if depth == 0 {
            return Some(at);
        }
    }
}

/// The position after the quote that closes a string whose content starts at `at`.
#[inline]
fn string_end(text: &[u8], mut at: usize) -> Option<usize> {
    // Most strings are too short to repay a call to memchr, so look at eight bytes at a time.
    loop {
        while let Some(bytes) = text.get(at..)?.first_chunk() {
            let word = u64::from_le_bytes(*bytes);
            let found = first_equal(word, b'"') | first_equal(word, b'\\');
            at += found.trailing_zeros() as usize / 8;
            if found != 0 {
                break;
            }
        }
        match text.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// Zero if no byte of the word is `byte`. Otherwise the lowest set bit lies in the first that is.
#[inline]
pub(crate) fn first_equal(word: u64, byte: u8) -> u64 {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let difference = word ^ (ONES * u64::from(byte));
    difference.wrapping_sub(ONES) & !difference & (ONES << 7)
}

/// The text is not JSON. [`syntax_error`] says why.
#[derive(Debug)]
pub(crate) struct Malformed;

/// Steps through the members of an object or the elements of an array that is all in memory.
pub(crate) struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    /// `text` starts with `{` or `[`.
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0 }
    }

    pub fn position(&self) -> usize {
        self.at
    }

    fn peek(&mut self) -> Result<u8, Malformed> {
        let rest = self.text[self.at..].trim_ascii_start();
        self.at = self.text.len() - rest.len();
        rest.first().copied().ok_or(Malformed)
    }

    /// Moves to the next element, if there is one.
    pub fn advance(&mut self) -> Result<bool, Malformed> {
        let first = self.at == 0;
        match self.peek()? {
            b'{' | b'[' if first => self.at += 1,
            b',' if !first => self.at += 1,
            b'}' | b']' if !first => return Ok(false),
            _ => return Err(Malformed),
        }
        match self.peek()? {
            b'}' | b']' if first => Ok(false),
            b'}' | b']' | b',' => Err(Malformed),
            _ => Ok(true),
        }
    }

    /// Moves to the value of the next member, and returns its key as written, without quotes.
    pub fn key(&mut self) -> Result<Option<&'a [u8]>, Malformed> {
        if !self.advance()? {
            return Ok(None);
        }
        let ([b'"', key @ .., b'"'], b':') = (self.value()?, self.peek()?) else { return Err(Malformed) };
        self.at += 1;
        self.peek()?;
        Ok(Some(key))
    }

    pub fn value(&mut self) -> Result<&'a [u8], Malformed> {
        let rest = &self.text[self.at..];
        let length = value_length(rest).ok_or(Malformed)?;
        self.at += length;
        Ok(&rest[..length])
    }
}

/// What is wrong with a JSON value that starts on `line`, if anything.
pub(crate) fn syntax_error(json: &[u8], line: u64) -> Option<Error> {
    let error = serde_json::from_slice::<serde::de::IgnoredAny>(json).err()?;
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    let line = line + error.line().saturating_sub(1) as u64;
    Some(Error::on_line(line, Problem::Syntax(format!("invalid JSON: {cause}"))))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::Value;

    use super::*;

    fn awkward_json() -> impl Strategy<Value = Value> {
        let text = r#"[{}\[\],"\\\n a]{0,12}"#;
        text.prop_map(Value::from).prop_recursive(4, 40, 5, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
                prop::collection::vec((text, inner), 0..5).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn finds_the_end_however_lines_are_broken(value in awkward_json(), joins in any::<u64>()) {
            let mut text = String::new();
            for (index, line) in format!("{value:#}").lines().enumerate() {
                text += ["", "\n", "\r\n", "\n"][(joins.rotate_left(2 * index as u32) & 3) as usize];
                text += line;
            }
            let text = text.trim_start();
            prop_assert_eq!(value_length(format!("{text},\n{text}").as_bytes()), Some(text.len()));
            for cut in 0..text.len() {
                prop_assert_eq!(value_length(&text.as_bytes()[..cut]), None);
            }
        }
    }
}
