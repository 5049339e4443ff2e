use super::prelude::*;
use crate::Finding;

pub(super) static RULE: Rule = Rule {
    name: "no-selectors",
    severity: Severity::Error,
    summary: "With `--require-selectors`, the input has no PDB or spread selector to verify.",
    explanation: "\
A chart's default values often render one replica and no PDB, and a check of that proves little. A chart passes \
if any of its renders has a selector, so give it a values file that turns on its PDB and its spread.",
    example: Example::of(concat!(
        web!(),
        "  replicas: 3
+---
+apiVersion: policy/v1
+kind: PodDisruptionBudget
+metadata: {name: web}
+spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}"
    ))
    .on(Prerequisite::RequireSelectors),
    check: Check::Input,
};

/// For a chart, or other input, in which nothing was verified.
pub fn finding(source: &str) -> Finding {
    Finding {
        rule: RULE.name,
        severity: RULE.severity,
        object: source.to_owned(),
        location: None,
        message: "It has no PDB or spread selector that could be verified, and one is required.".to_owned(),
        fix: "Check it with values that turn on its PDB and spread: --values, ci/*-values.yaml or .whatif.toml."
            .to_owned(),
        related: None,
        ignored: None,
    }
}
