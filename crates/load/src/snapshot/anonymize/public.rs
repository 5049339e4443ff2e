//! The text that an anonymized snapshot keeps: `public.txt`, the vendors' additions, and what our other tables list.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::super::allow::ALLOWED;
use crate::convert::annotations::OUR_PREFIX;
use crate::convert::keeps_annotation;
use crate::{kinds, vendors};

/// Enough for ordinals, percentages and most timers, and too few for an account or a ticket.
const PUBLIC_DIGITS: usize = 3;

pub(super) static PUBLIC: LazyLock<Public> = LazyLock::new(|| Public::parse(include_str!("public.txt")));

type Set = FxHashSet<&'static str>;

pub(super) struct Public {
    words: Set,
    terms: Set,
    fragments: Vec<&'static str>,
    settings: Set,
    pub fields: Set,
    pub setting_fields: Set,
    pub numeric_id_fields: Set,
    pub amount_fields: Set,
}

impl Public {
    fn parse(text: &'static str) -> Self {
        let section = |heading: &'static str| {
            [text].into_iter().chain(vendors::ALL.iter().map(|vendor| vendor.public)).flat_map(move |text| {
                let entries = text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
                entries.skip_while(move |entry| *entry != heading).skip(1).take_while(|entry| !entry.starts_with('['))
            })
        };
        // An autoscaler chooses among these by their names, and by the parts of those.
        let of_types = crate::instance_types::words();
        Self {
            words: section("[words]").chain(kinds::all().iter().map(|kind| kind.name())).chain(of_types).collect(),
            terms: section("[terms]").collect(),
            fragments: section("[fragments]").collect(),
            settings: section("[settings]").collect(),
            fields: section("[fields]").chain(ALLOWED.field_names.iter().copied()).collect(),
            setting_fields: section("[setting-fields]").collect(),
            numeric_id_fields: section("[numeric-id-fields]").collect(),
            amount_fields: section("[amount-fields]").collect(),
        }
    }

    pub fn has_word(&self, word: &str) -> bool {
        // `hugepages-2Mi` has a size in its name.
        let number = ["Ki", "Mi", "Gi"].iter().find_map(|unit| word.strip_suffix(unit)).unwrap_or(word);
        // A letter alone is a category of instance types, or a zone.
        word.len() == 1 || (is_number(number) && number.len() <= PUBLIC_DIGITS) || has_in_any_case(&self.words, word)
    }

    pub fn has_term(&self, term: &str) -> bool {
        self.terms.contains(term) || (keeps_annotation(term) && !term.starts_with(OUR_PREFIX))
    }

    pub fn has_api_version(&self, text: &str) -> bool {
        let (group, version) = text.rsplit_once('/').unwrap_or(("", text));
        let numbers = version.strip_prefix('v').map(|rest| rest.replace("alpha", "").replace("beta", ""));
        numbers.is_some_and(|numbers| is_number(&numbers) && numbers.len() <= PUBLIC_DIGITS)
            && (["extensions", "events.k8s.io"].contains(&group)
                || kinds::all().iter().any(|kind| kind.group() == group))
    }

    /// A word such as `3600`, `1h30m`, `16k`, `v1` or `mon`.
    pub fn has_setting(&self, word: &str) -> bool {
        let figure = word.strip_prefix('v').unwrap_or(word);
        let mut units = figure.split(|c: char| c.is_ascii_digit());
        (figure.starts_with(|c: char| c.is_ascii_digit())
            && units.all(|unit| matches!(unit, "" | "h" | "m" | "s" | "ms" | "k" | "K")))
            || has_in_any_case(&self.settings, word)
    }

    pub fn fragments_in(&self, word: &str) -> String {
        self.fragments.iter().copied().filter(|fragment| word.contains(fragment)).collect()
    }
}

fn has_in_any_case(set: &Set, word: &str) -> bool {
    set.contains(word)
        || (word.contains(|c: char| c.is_ascii_uppercase()) && set.contains(word.to_ascii_lowercase().as_str()))
}

pub(super) fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
