//! Findings and risks that the user has chosen to live with.

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use whatif_check::{RULES, RiskRule, Severity};
pub use whatif_check::{has_expired, today};

use super::error::{Error, ErrorKind};
use super::near;

/// Sets aside the findings of one rule. In `object` and `source`, `*` stands for any text.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct IgnoredRule {
    pub rule: String,
    /// `namespace/Kind/name`, or `Kind/name` in any namespace.
    #[serde(default)]
    pub object: Option<String>,
    /// A source or a file, or a folder above one.
    #[serde(default)]
    pub source: Option<String>,
    pub reason: String,
    /// The last day on which it holds, such as `2027-03-31`.
    #[serde(default, deserialize_with = "day", skip_serializing_if = "Option::is_none")]
    pub expires: Option<String>,
}

/// A finding without its place and its wording, so that it is still known when those change.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KnownFinding {
    /// The chart or overlay, or else the file. For a cluster, its name, or empty for any.
    pub source: String,
    pub object: String,
    pub rule: String,
    pub severity: Severity,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The last day on which it holds, such as `2027-03-31`.
    #[serde(default, deserialize_with = "day", skip_serializing_if = "Option::is_none")]
    pub expires: Option<String>,
}

pub fn parse_day(text: &str) -> Result<String, String> {
    let day = text.parse::<jiff::civil::Date>();
    day.map(|day| day.to_string()).map_err(|_| format!("{text:?} is not a date such as 2027-03-31"))
}

fn day<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(from)? {
        Value::Null => Ok(None),
        // Without quotes TOML has a date of its own, which arrives as a map of one text.
        value => {
            let inner = value.as_object().and_then(|map| map.values().next()).unwrap_or(&value);
            parse_day(&inner.as_str().map_or_else(|| inner.to_string(), str::to_owned))
                .map(Some)
                .map_err(D::Error::custom)
        }
    }
}

impl IgnoredRule {
    pub fn validate(&self) -> Result<(), Error> {
        let (names, rule) = (RULES.iter().map(|rule| rule.name).chain(RiskRule::names()), &self.rule);
        let error = match () {
            () if names.clone().all(|name| name != rule) => {
                Error::not_found(format!("there is no rule named {rule:?}")).suggesting(near::matches(rule, names))
            }
            () if self.reason.trim().is_empty() => {
                Error::new(ErrorKind::Unanswerable, format!("give a reason for ignoring {rule}"))
            }
            () => return Ok(()),
        };
        Err(error.in_field("ignore"))
    }

    pub(crate) fn is_about<'a>(&self, object: &str, mut sources: impl Iterator<Item = &'a str>) -> bool {
        let is_source =
            |pattern: &str| sources.any(|name| matches(pattern, name) || matches(&format!("{pattern}/*"), name));
        self.object.as_ref().is_none_or(|pattern| matches(pattern, object) || matches(&format!("*/{pattern}"), object))
            && self.source.as_deref().map(|pattern| pattern.trim_end_matches('/')).is_none_or(is_source)
    }
}

impl KnownFinding {
    /// Without its reason and its date.
    #[must_use]
    pub fn bare(&self) -> Self {
        Self { reason: None, expires: None, ..self.clone() }
    }

    /// `None` for a finding of `check`.
    pub fn risk(&self) -> Option<RiskRule> {
        RiskRule::all().find(|rule| rule.name == self.rule)
    }

    pub(crate) fn reason(&self) -> String {
        self.reason.clone().unwrap_or_else(|| "it is in the baseline".to_owned())
    }
}

pub fn matches(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.split('*');
    let Some(rest) = text.strip_prefix(parts.next().unwrap_or_default()) else { return false };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)).is_some_and(|rest| rest.ends_with(last))
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_star_stands_for_any_text_and_nothing_else_does() {
        let fitting = ["shop/*", "*/web", "*", "s*/D*/w*b", "shop/Deployment/web"];
        assert!(fitting.iter().all(|pattern| matches(pattern, "shop/Deployment/web")));
        assert!(
            !["shop", "*/we", "shop/*b*b", "", "web*"].iter().any(|pattern| matches(pattern, "shop/Deployment/web"))
        );
    }
}
