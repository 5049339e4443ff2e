//! What a rule reports.

use std::sync::Arc;

use whatif_model::Warning;

use crate::objects::Item;
use crate::{Outcome, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    /// `namespace/Kind/name`.
    pub object: String,
    /// `None` for an object of the cluster.
    pub location: Option<Location>,
    pub message: String,
    pub fix: String,
    /// Another place that shows the fault, and what is there.
    pub related: Option<(String, Location)>,
    /// The reason that the object's annotation gives for ignoring this rule.
    pub ignored: Option<String>,
}

/// A field of a manifest, with all that is under it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub file: Arc<str>,
    pub line: u64,
    pub end_line: u64,
    /// From Helm's `# Source:` comment.
    pub template: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotChecked {
    pub object: String,
    pub location: Option<Location>,
    pub why: String,
}

impl Finding {
    /// For a case that is less certain or less harmful than its rule's others.
    pub(crate) fn lower_to(&mut self, severity: Severity) -> &mut Self {
        self.severity = self.severity.min(severity);
        self
    }

    pub(crate) fn see(&mut self, what: impl Into<String>, location: Option<Location>) -> &mut Self {
        self.related = location.map(|location| (what.into(), location));
        self
    }
}

impl NotChecked {
    pub(crate) fn new(item: &Item<'_>, why: impl Into<String>) -> Self {
        Self { object: item.to_string(), location: item.locate(""), why: why.into() }
    }
}

/// One rule's view of the outcome.
pub(crate) struct Findings<'a> {
    rule: &'static Rule,
    outcome: &'a mut Outcome,
}

impl<'a> Findings<'a> {
    pub fn new(rule: &'static Rule, outcome: &'a mut Outcome) -> Self {
        Self { rule, outcome }
    }

    /// `field` is a path for [`Item::locate`].
    pub fn add(&mut self, item: &Item<'_>, field: &str, message: String, fix: impl Into<String>) -> &mut Finding {
        self.outcome.findings.push_mut(Finding {
            rule: self.rule.name,
            severity: self.rule.severity,
            object: item.to_string(),
            location: item.locate(field),
            message,
            fix: fix.into(),
            related: None,
            ignored: item.reason_to_ignore(self.rule.name),
        })
    }

    pub fn verified(&mut self) {
        self.outcome.verified += 1;
    }

    pub fn not_checked(&mut self, item: &Item<'_>, why: impl Into<String>) {
        self.outcome.not_checked.push(NotChecked::new(item, why));
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = Warning>) {
        self.outcome.warnings.extend(warnings);
    }
}
