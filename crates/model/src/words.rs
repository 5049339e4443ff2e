//! Counts, lists and durations, as messages word them.

use std::borrow::Cow;
use std::fmt::Display;

use crate::Seconds;

/// `1 pod`, `2 pods`, `5,000 nodes`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {}", thousands(number), if number == 1 { noun.into() } else { plural(noun) })
}

pub fn plural(noun: &str) -> Cow<'_, str> {
    match noun.as_bytes() {
        [.., before, b'y'] if !b"aeiou".contains(before) => format!("{}ies", &noun[..noun.len() - 1]).into(),
        [.., b's' | b'x'] => format!("{noun}es").into(),
        _ => format!("{noun}s").into(),
    }
}

/// The form of a word that agrees with a number.
pub fn agree<'a>(number: usize, one: &'a str, many: &'a str) -> &'a str {
    if number == 1 { one } else { many }
}

pub fn thousands(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `a`, `a and b`, `a, b and c`.
pub fn all_of(items: impl IntoIterator<Item: Display>) -> String {
    join_last(items.into_iter().map(|item| item.to_string()).collect(), " and ")
}

/// `a`, `a or b`, `a, b or c`.
pub fn one_of(items: impl IntoIterator<Item: Display>) -> String {
    join_last(items.into_iter().map(|item| item.to_string()).collect(), " or ")
}

/// Like [`all_of`], cut to about `most` items: `a, b and 12 more`.
pub fn some_of(items: impl IntoIterator<Item: Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(most.saturating_add(1)).map(|item| item.to_string()).collect();
    if let left @ 1.. = items.count() {
        shown[most] = format!("{} more", thousands(left + 1));
    }
    join_last(shown, " and ")
}

/// Clauses of a sentence: `a`, `a, and b`, `a, b, and c`.
pub fn clauses(clauses: Vec<String>) -> String {
    join_last(clauses, ", and ")
}

fn join_last(mut items: Vec<String>, conjunction: &str) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{}{conjunction}{last}", items.join(", ")) }
}

/// `45 s`, `2 min`, `1 h 5 min`.
pub fn duration(seconds: Seconds) -> String {
    let minutes = seconds.saturating_add(30) / 60;
    match (minutes / 60, minutes % 60) {
        _ if seconds < 120 => format!("{seconds} s"),
        (0, minutes) => format!("{minutes} min"),
        (hours, 0) => format!("{hours} h"),
        (hours, minutes) => format!("{hours} h {minutes} min"),
    }
}

/// About the most that a headline may have.
pub const HEADLINE_LENGTH: usize = 120;

/// The first of ever shorter wordings that fits a headline, or else the last.
pub fn headline(wordings: impl IntoIterator<Item = String>) -> String {
    let mut last = String::new();
    for wording in wordings {
        last = wording;
        if last.chars().count() <= HEADLINE_LENGTH {
            break;
        }
    }
    last
}
