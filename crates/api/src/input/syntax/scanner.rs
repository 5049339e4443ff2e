//! Splits a text into words and punctuation, and points at them.

use crate::{Error, ErrorKind, Pointer};

const PUNCTUATION: &str = ",()=!<>:";
const MAX_NAME_LENGTH: usize = 63;
const MAX_PREFIX_LENGTH: usize = 253;

pub(super) struct Scanner<'a> {
    text: &'a str,
    position: usize,
}

/// A part of the scanned text, which may be empty.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    start: usize,
    whole: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, position: 0 }
    }

    /// Reads the whole text as items between commas.
    pub fn list<T>(mut self, mut item: impl FnMut(&mut Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        let mut items = vec![item(&mut self)?];
        while self.eat(",") {
            items.push(item(&mut self)?);
        }
        if self.rest().is_empty() { Ok(items) } else { Err(self.expected("a comma or the end")) }
    }

    pub fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.rest().starts_with(punctuation);
        self.position += if found { punctuation.len() } else { 0 };
        found
    }

    pub fn word(&mut self) -> Word<'a> {
        let rest = self.rest();
        let length = rest.find(|c: char| c.is_whitespace() || PUNCTUATION.contains(c)).unwrap_or(rest.len());
        self.position += length;
        Word { text: &rest[..length], start: self.position - length, whole: self.text }
    }

    /// A label, taint or resource name: `name` or `example.com/name`.
    pub fn key(&mut self, what: &str) -> Result<Word<'a>, Error> {
        let key = self.word();
        if key.text.is_empty() {
            return Err(self.expected(what));
        }
        let name = key.text.find('/').map_or(0, |slash| slash + 1);
        if name > 0 {
            let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.".contains(c);
            key.part(0, name - 1).check("the prefix of a key", MAX_PREFIX_LENGTH, is_allowed)?;
            let mut start = 0;
            for part in key.text[..name - 1].split('.') {
                key.part(start, start + part.len()).check("each part of a prefix", MAX_PREFIX_LENGTH, is_allowed)?;
                start += part.len() + 1;
            }
        }
        key.part(name, key.text.len()).check("a key", MAX_NAME_LENGTH, is_name_character)?;
        Ok(key)
    }

    /// A label or taint value, which may be empty.
    pub fn value(&mut self) -> Result<Word<'a>, Error> {
        let value = self.word();
        if !value.text.is_empty() {
            value.check("a value", MAX_NAME_LENGTH, is_name_character)?;
        }
        Ok(value)
    }

    /// Reads the whole text as one value.
    pub fn only_value(mut self) -> Result<Word<'a>, Error> {
        let value = self.value()?;
        if self.rest().is_empty() { Ok(value) } else { Err(self.expected("only letters, digits, `-`, `_` and `.`")) }
    }

    /// An error that points at whatever comes next.
    pub fn expected(&mut self, what: &str) -> Error {
        let mut next = self.word();
        if next.text.is_empty() {
            let rest = self.rest();
            next.text = &rest[..rest.chars().next().map_or(0, char::len_utf8)];
        }
        next.error(format!("expected {what}"))
    }

    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.position..].trim_start();
        self.position = self.text.len() - rest.len();
        rest
    }
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_.".contains(c)
}

impl<'a> Word<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self { text, start: 0, whole: text }
    }

    pub fn part(self, from: usize, to: usize) -> Self {
        Self { text: &self.text[from..to], start: self.start + from, ..self }
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        let (start, length) = (self.whole[..self.start].chars().count(), self.text.chars().count());
        let pointer = Pointer { text: self.whole.to_owned(), start, length };
        Error { pointer: Some(Box::new(pointer)), ..Error::new(ErrorKind::Invalid, message) }
    }

    fn check(self, what: &str, longest: usize, is_allowed: impl Fn(char) -> bool) -> Result<(), Error> {
        let is_edge = |c: char| c.is_ascii_alphanumeric();
        if let Some((at, bad)) = self.text.char_indices().find(|(_, c)| !is_allowed(*c)) {
            Err(self.part(at, at + bad.len_utf8()).error(format!("{what} cannot contain {bad:?}")))
        } else if !self.text.starts_with(is_edge) || !self.text.ends_with(is_edge) {
            Err(self.error(format!("{what} must start and end with a letter or a digit")))
        } else if self.text.len() > longest {
            Err(self.error(format!("{what} has at most {longest} characters")))
        } else {
            Ok(())
        }
    }
}
