//! What the rules report.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use whatif_model::{Sym, Warning};

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub objects: usize,
    /// Those of them that the rules judged as workloads.
    pub workloads: usize,
    /// The selectors of budgets and spread constraints that were compared with pods.
    pub verified: usize,
    /// In the order of the input.
    pub findings: Vec<Finding>,
    pub not_checked: Vec<NotChecked>,
    /// Empty without a cluster.
    pub distributions: Vec<Distribution>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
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

/// Where a workload's replicas are, or would be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Distribution {
    pub workload: String,
    pub replicas: u32,
    pub pending: u32,
    /// Each node that has a pod, the fullest first.
    pub nodes: Vec<(Sym, u32)>,
    /// Every zone, the fullest first.
    pub zones: Vec<(Sym, u32)>,
}
