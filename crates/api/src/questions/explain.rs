//! What does a rule of `check` find, and why does it matter?

use whatif_check::{Prerequisite, RULES, Rule};

use super::check::Severity;
use super::lookup;
use crate::questions::prelude::*;

/// What does a rule of `check` find, and why does it matter?
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ExplainQuestion {
    /// Without it, every rule.
    pub rule: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Explanation {
    pub rules: Vec<RuleExplanation>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RuleExplanation {
    pub name: &'static str,
    /// The highest that its findings have.
    pub severity: Severity,
    /// What it works from: `specs`, `simulation` or `live pods`.
    pub basis: &'static str,
    pub summary: &'static str,
    /// Markdown paragraphs.
    pub explanation: &'static str,
    /// A fault and its repair, as a diff of YAML.
    pub example: String,
    /// The command that finds the fault, if the example is in `example.yaml`.
    pub command: String,
}

impl From<&Rule> for RuleExplanation {
    fn from(rule: &Rule) -> Self {
        let arguments = match rule.example.requires {
            Prerequisite::Nothing => "example.yaml".to_owned(),
            Prerequisite::Version(minor) => format!("example.yaml --kube-version 1.{minor}"),
            Prerequisite::RequireSelectors => "example.yaml --require-selectors".to_owned(),
            Prerequisite::Cluster => "--snapshot example.yaml".to_owned(),
            Prerequisite::Imagined(shape) => {
                let optional = [("control-plane", shape.control_plane, 0), ("zones", shape.zones, 1)];
                let flags = optional
                    .iter()
                    .filter(|(_, value, default)| value != default)
                    .map(|(flag, value, _)| format!(" --{flag} {value}"));
                format!("example.yaml --workers {}{}", shape.workers, flags.collect::<String>())
            }
        };
        Self {
            name: rule.name,
            severity: rule.severity,
            basis: rule.basis(),
            summary: rule.summary,
            explanation: rule.explanation,
            example: rule.example.unified(),
            command: format!("whatif check {arguments}"),
        }
    }
}

pub fn rule_named(name: &str) -> Result<RuleExplanation, Error> {
    lookup::rule(name).map(RuleExplanation::from)
}

impl Ask for ExplainQuestion {
    type Report = Explanation;

    fn ask(&self, _: &mut Context<'_>) -> Result<Answer<Explanation>, Error> {
        let (headline, rules) =
            match self.rule.as_deref().map(rule_named).transpose().map_err(|it| it.in_field("rule"))? {
                Some(rule) => (format!("{} ({}): {}", rule.name, rule.severity.name(), rule.summary), vec![rule]),
                None => (
                    format!("`whatif check` has {}.", words::count(RULES.len(), "rule")),
                    RULES.iter().map(|rule| (*rule).into()).collect(),
                ),
            };
        Ok(Answer::new(true, headline, Explanation { rules }))
    }
}
