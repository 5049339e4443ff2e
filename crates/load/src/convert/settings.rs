//! The settings of the programs that are simulated, from their containers' flags and variables.

use std::collections::BTreeMap;

use itertools::Itertools;
use whatif_model::Labels;

use super::json::Json;
use super::server::Unread;
use super::vendors;

/// A flag that is given several times has its values joined by spaces.
pub(super) fn settings(container: &str, image: &str, command: [&Unread<'_>; 2], env: &Unread<'_>) -> Labels {
    let mut programs = vendors::ALL.iter().filter_map(|vendor| vendor.program);
    let Some(program) = programs.find(|program| program.runs_in(container, image)) else { return Labels::default() };
    let (words, env) = (command.into_iter().flat_map(Unread::items).collect_vec(), env.items());
    let words = words.iter().flat_map(|word| word.text().split_whitespace()).collect_vec();
    let flags = words.iter().enumerate().filter_map(|(at, word)| {
        let flag = word.strip_prefix('-')?.trim_start_matches('-');
        let next = words.get(at + 1).filter(|next| !next.starts_with('-'));
        Some(flag.split_once('=').unwrap_or((flag, next.unwrap_or(&"true"))))
    });
    let variables = env.iter().filter_map(|it| Some((it.get("name")?.text(), it.get("value").map(Json::text)?)));
    let mut found: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (name, value) in variables.chain(flags).filter(|(name, _)| program.settings.contains(name)) {
        found.entry(name).or_default().push(value);
    }
    // A snapshot lists settings with these between them.
    found.into_iter().map(|(name, values)| (name, values.join(" ").replace([',', ';'], " "))).collect()
}
