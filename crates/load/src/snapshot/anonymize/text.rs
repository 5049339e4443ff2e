//! Cuts text into what is replaced and what stays.
//!
//! Text is replaced word by word, so the names that controllers put together (`data-db-0`, `web-6d4f`) still agree
//! with their parts.

use std::collections::{BTreeMap, BTreeSet};
use std::net::Ipv6Addr;

use itertools::Itertools;
use whatif_model::Quantity;

use super::cel::{self, Part};
use super::public::{PUBLIC, is_number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    /// A figure or a keyword, which no name is ever compared with.
    Setting,
}

/// What may need a pseudonym.
#[derive(Clone, Copy, Debug)]
pub(super) enum Piece<'a> {
    Word(&'a str),
    /// An IP address, whose numbers would each be too small to hide.
    Address(&'a str),
    /// An identifier that must stay a number.
    NumericId(u64),
}

pub(super) struct Rewriter<'a> {
    /// `None` keeps the piece.
    pub replace: &'a mut dyn FnMut(Piece<'_>) -> Option<String>,
    /// The last three numbers of StatefulSets such as `db-15-2-1`, whose pods' names only look like addresses.
    pub numbered_sets: &'a BTreeSet<String>,
    /// Collects each name that changed, with its pseudonym.
    pub changed: Option<&'a mut BTreeMap<String, String>>,
}

impl Rewriter<'_> {
    pub fn text(&mut self, text: &str, role: Role) -> String {
        if is_time(text) || (role == Role::Setting && text.parse::<Quantity>().is_ok()) {
            return text.to_owned();
        }
        if text.parse::<Ipv6Addr>().is_ok_and(|address| !address.is_unspecified()) {
            let new = self.piece(Piece::Address(text), text);
            return self.recorded(text, new);
        }
        let is_in_term = |c| is_in_word(c) || "-._/".contains(c);
        runs(text, is_in_term).map(|(run, is_term)| if is_term { self.term(run, role) } else { run.into() }).collect()
    }

    pub fn numeric_id(&mut self, text: &str) -> String {
        match text.parse() {
            Ok(number) if !text.starts_with(['0', '+']) => self.piece(Piece::NumericId(number), text),
            _ => self.text(text, Role::Plain),
        }
    }

    /// A device selector.
    pub fn expression(&mut self, expression: &str) -> String {
        let rewrite = |part| match part {
            Part::Syntax(text) | Part::Function(text) => text.to_owned(),
            Part::Identifier(word) => self.word(word, Role::Plain),
            Part::Figure(text) => self.text(text, Role::Setting),
            Part::Domain(text) | Part::Text(text) => self.text(text, Role::Plain),
        };
        cel::parts(expression).into_iter().map(rewrite).collect()
    }

    /// A name, a key, a path, or an image without its tag.
    fn term(&mut self, term: &str, role: Role) -> String {
        if PUBLIC.has_term(term) {
            return term.to_owned();
        }
        let segment = |segment: &str| match PUBLIC.has_term(segment) || PUBLIC.has_term(segment.trim_end_matches('/')) {
            true => segment.to_owned(),
            false => self.words(segment, role),
        };
        let new = term.split_inclusive('/').map(segment).collect();
        self.recorded(term, new)
    }

    fn recorded(&mut self, term: &str, new: String) -> String {
        if let Some(changed) = self.changed.as_mut().filter(|changed| new != term && !changed.contains_key(term)) {
            changed.insert(term.to_owned(), new.clone());
        }
        new
    }

    fn words(&mut self, mut rest: &str, role: Role) -> String {
        let mut new = String::with_capacity(rest.len());
        while let Some((run, is_word)) = runs(rest, is_in_word).next() {
            let address = self.address_at(rest);
            new += &match address {
                Some(address) => self.piece(Piece::Address(address), address),
                None if is_word => self.word(run, role),
                None => run.to_owned(),
            };
            rest = &rest[address.unwrap_or(run).len()..];
        }
        new
    }

    fn word(&mut self, word: &str, role: Role) -> String {
        if role == Role::Setting && PUBLIC.has_setting(word) {
            return word.to_owned();
        }
        self.piece(Piece::Word(word), word)
    }

    fn piece(&mut self, piece: Piece<'_>, text: &str) -> String {
        (self.replace)(piece).unwrap_or_else(|| text.to_owned())
    }

    /// `10.0.2.23` or `10-0-2-23`, if the text starts with one.
    fn address_at<'t>(&self, text: &'t str) -> Option<&'t str> {
        if !text.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let [a, dot, b, second, c, third, d] = runs(text, is_in_word).map(|(run, _)| run).next_array()?;
        let length = [a, dot, b, dot, c, dot, d].map(str::len).iter().sum::<usize>();
        let is_address = matches!(dot, "." | "-")
            && [second, third] == [dot, dot]
            && [a, b, c, d].iter().all(|number| is_number(number) && number.parse::<u8>().is_ok())
            && !self.numbered_sets.contains(&text[..length - d.len() - 1]);
        is_address.then(|| &text[..length])
    }
}

/// Whatever is not ASCII counts as a letter, and so is hidden.
pub(super) fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || !c.is_ascii()
}

pub(super) fn words_of(text: &str) -> impl Iterator<Item = &str> {
    runs(text, is_in_word).filter_map(|(run, is_word)| is_word.then_some(run))
}

/// The stretches of `text` in which `is_inside` gives one answer, each with that answer.
pub(super) fn runs(mut text: &str, is_inside: impl Fn(char) -> bool) -> impl Iterator<Item = (&str, bool)> {
    std::iter::from_fn(move || {
        let inside = is_inside(text.chars().next()?);
        let (run, rest) = text.split_at(text.find(|c| is_inside(c) != inside).unwrap_or(text.len()));
        text = rest;
        Some((run, inside))
    })
}

fn is_time(text: &str) -> bool {
    text.contains(':')
        && text.bytes().all(|byte| byte.is_ascii_digit() || b"-:.+TZ".contains(&byte))
        && text.parse::<jiff::Timestamp>().is_ok()
}
