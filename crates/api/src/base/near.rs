//! Near matches for a misspelt name.

use itertools::Itertools;

const MAX_SUGGESTIONS: usize = 3;

/// The few candidates that `wanted` is most likely a misspelling or a part of, nearest first.
pub fn matches(wanted: &str, candidates: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
    matches_by(wanted, candidates, |name| name.as_ref(), |name| name.as_ref().to_owned())
}

/// Like [`matches`], for things that are compared by one name and shown by another.
pub fn matches_by<T>(
    wanted: &str,
    candidates: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
    show: impl Fn(&T) -> String,
) -> Vec<String> {
    let wanted = wanted.to_lowercase();
    let near: Vec<_> =
        candidates.into_iter().filter_map(|it| Some((distance(&wanted, &name(&it).to_lowercase())?, it))).collect();
    let nearest = near.iter().map(|(distance, _)| *distance).min();
    let tied = near.iter().filter(|(distance, _)| Some(*distance) == nearest).map(|(_, it)| show(it));
    tied.sorted_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).dedup().take(MAX_SUGGESTIONS).collect()
}

/// Twice the number of edits. A name that was cut short at a separator ranks above one edit, any other part below.
fn distance(wanted: &str, candidate: &str) -> Option<usize> {
    let allowed = (wanted.len() / 3).clamp(1, 4);
    let edits = (wanted.len().abs_diff(candidate.len()) <= allowed)
        .then(|| strsim::osa_distance(wanted, candidate))
        .filter(|edits| *edits <= allowed && *edits < wanted.len());
    let is_whole_part = candidate.strip_prefix(wanted).is_some_and(|rest| rest.starts_with(['.', '-']))
        || candidate.strip_suffix(wanted).is_some_and(|rest| rest.ends_with('/'));
    let is_part = wanted.len() >= 3 && candidate.contains(wanted);
    [edits.map(|edits| 2 * edits), is_whole_part.then_some(1), is_part.then_some(3)].into_iter().flatten().min()
}
