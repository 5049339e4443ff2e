//! The fields that all answers share.

use schemars::JsonSchema;
use serde::Serialize;

use crate::Warning;
use crate::advice::Advice;
use crate::scenario::{AppliedObject, HypotheticalNode, OrderTrials};

/// The fields that every answer has, and beside them those of its question's report.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "{R}Answer")]
pub struct Answer<R> {
    /// The verdict.
    pub ok: bool,
    /// The verdict, as one sentence.
    pub headline: String,
    /// All that was assumed or not checked, with what could change a yes first.
    pub warnings: Vec<Warning>,
    #[serde(flatten)]
    pub report: R,
    #[serde(flatten)]
    pub scenario: ScenarioReport,
}

impl<R> Answer<R> {
    /// Its warnings are added later, from the [`crate::Context`].
    pub fn new(ok: bool, headline: String, report: R) -> Self {
        Self { ok, headline, warnings: Vec::new(), report, scenario: ScenarioReport::default() }
    }

    pub fn map<S>(self, convert: impl FnOnce(R) -> S) -> Answer<S> {
        let Self { ok, headline, warnings, report, scenario } = self;
        Answer { ok, headline, warnings, report: convert(report), scenario }
    }
}

/// The parts of an answer that its scenario and the search for remedies add. Each is left out where it does not apply.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ScenarioReport {
    /// What `addNodes: auto` found, in the form that `addNodes` takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auto_nodes: Option<AutoNodes>,
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub hypothetical_nodes: Vec<HypotheticalNode>,
    /// What became of each object of `with`.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub edits: Vec<AppliedObject>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(rename = "luck")]
    pub orders: Option<OrderTrials>,
    /// For a no.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<Advice>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AutoNodes {
    /// The answer is for the cluster with these. If it is still no, they are the nodes that help at all.
    pub add_nodes: Vec<String>,
    /// That, as one sentence.
    pub text: String,
}
