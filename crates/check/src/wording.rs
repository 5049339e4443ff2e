//! Phrases that several rules share.

use std::fmt::Display;

use itertools::Itertools;
use whatif_model::{Labels, PodDisruptionBudget, Requirement, Selector, keys, words};

/// `1 pod`, `2 pods`.
pub(crate) fn count(number: u32, noun: &str) -> String {
    words::count(number as usize, noun)
}

/// `a, b, c and 2 more`.
pub(crate) fn few(items: impl IntoIterator<Item: Display>) -> String {
    words::some_of(items, 3)
}

/// What people call one domain of a topology key.
pub(crate) fn domain(key: &str) -> String {
    match key {
        keys::HOSTNAME => "node".to_owned(),
        keys::ZONE | keys::BETA_ZONE => "zone".to_owned(),
        _ => format!("{key} domain"),
    }
}

/// Such as `minAvailable: 80%`, with the path of that field.
pub(crate) fn limit_of(budget: &PodDisruptionBudget) -> (String, &'static str) {
    match (budget.min_available, budget.max_unavailable) {
        (_, Some(max)) => (format!("maxUnavailable: {max}"), "spec.maxUnavailable"),
        (Some(min), None) => (format!("minAvailable: {min}"), "spec.minAvailable"),
        (None, None) => ("neither minAvailable nor maxUnavailable".to_owned(), "spec"),
    }
}

/// Each requirement that the labels fail, with what they have instead.
pub(crate) fn mismatch(selector: &Selector, labels: &Labels) -> String {
    let instead = |wanted: &Requirement| {
        let is_alike = |(key, value): &(&whatif_model::Sym, &whatif_model::Sym)| {
            let is_asked_too = selector.requirements().iter().any(|other| other.key == **key);
            !is_asked_too && (wanted.values.contains(value) || strsim::osa_distance(key, &wanted.key) <= 2)
        };
        let alike = labels.iter().filter(is_alike).min_by_key(|(key, _)| strsim::osa_distance(key, &wanted.key));
        match (labels.get(&wanted.key), alike) {
            (Some(value), _) => format!("{}={value}", wanted.key),
            (None, Some((key, value))) => format!("no {} label, but {key}={value}", wanted.key),
            (None, None) => format!("no {} label", wanted.key),
        }
    };
    let failed = selector.requirements().iter().filter(|requirement| !requirement.matches(labels));
    failed.map(|wanted| format!("it asks for {wanted}, and they have {}", instead(wanted))).join("; ")
}
