//! The annotations by which an object asks for a rule to be ignored.

use jiff::civil::Date;

/// An annotation with this prefix and a rule's name ignores that rule. Its value is the reason.
pub const IGNORE_PREFIX: &str = "kube-whatif.io/ignore.";
/// One with this prefix has the last day on which it does.
const EXPIRES_PREFIX: &str = "kube-whatif.io/expires.";

#[derive(Clone, Debug)]
pub struct Ignore {
    pub rule: String,
    pub reason: String,
    pub expires: Option<String>,
}

pub fn ignores<'k>(annotations: impl Iterator<Item = (&'k str, &'k str)> + Clone) -> Vec<Ignore> {
    let ignore = |(key, reason): (&str, &str)| {
        let rule = key.strip_prefix(IGNORE_PREFIX)?;
        let expires = annotations.clone().find(|(key, _)| key.strip_prefix(EXPIRES_PREFIX) == Some(rule));
        let expires = expires.map(|(_, day)| day.trim().to_owned());
        Some(Ignore { rule: rule.to_owned(), reason: reason.trim().to_owned(), expires })
    };
    annotations.clone().filter_map(ignore).collect()
}

/// By the clock in UTC, and not by the age of a dump.
pub fn today() -> Date {
    jiff::Timestamp::now().to_zoned(jiff::tz::TimeZone::UTC).date()
}

/// What is not a date has expired, so that a typo hides nothing.
pub fn has_expired(last_day: Option<&str>) -> bool {
    last_day.is_some_and(|day| day.parse::<Date>().ok().is_none_or(|day| day < today()))
}
