//! Counts, lists, durations and commands, as answers word them.

use itertools::Itertools;
pub use whatif_model::words::*;
use whatif_model::{Owner, resource};

/// An amount in the scheduler's units, with CPU in cores from one core up: `250m`, `7.91`, `3.5Gi`.
pub fn amount(name: &str, amount: i64) -> String {
    match name {
        resource::CPU if amount >= 1000 || amount == 0 => (amount as f64 / 1000.0).to_string(),
        _ => resource::show(name, amount),
    }
}

/// `namespace/name`, which is enough for a person.
pub fn short(workload: &Owner) -> String {
    format!("{}/{}", workload.namespace, workload.name)
}

/// A command line that a POSIX shell splits back into these words.
pub fn command(words: impl IntoIterator<Item: AsRef<str>>) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:=,@%+".contains(c);
    let quote = |word: &str| match word {
        _ if !word.is_empty() && word.chars().all(is_plain) => word.to_owned(),
        // A line break in plain quotes would end the line that is shown, and so the command.
        _ if word.contains(char::is_control) => {
            let escape = |c: char| match c {
                '\\' | '\'' => format!("\\{c}"),
                _ if c.is_control() => c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
                _ => c.to_string(),
            };
            format!("$'{}'", word.chars().map(escape).format(""))
        }
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    };
    words.into_iter().map(|word| quote(word.as_ref())).join(" ")
}
