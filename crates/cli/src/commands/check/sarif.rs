//! The answer as SARIF 2.1.0, for code scanning.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use whatif_api::Answer;
use whatif_api::questions::check::{Check, CheckFinding, SourcePlace};
use whatif_api::questions::explain::{RuleExplanation, rule_named};

use super::texts::{Spot, Texts};
use crate::output::clean;

const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

pub fn render(answer: &Answer<Check>, texts: &Texts) -> String {
    let findings = || answer.report.findings.iter().chain(&answer.report.ignored);
    let rules = findings().map(|finding| finding.rule).sorted().dedup().filter_map(|name| rule_named(name).ok());
    let notice = |level, text: &str| json!({"level": level, "message": message(text)});
    let not_checked = answer
        .report
        .not_checked
        .iter()
        .map(|it| notice("note", &format!("{} was not checked: {}", it.object, it.why)));
    let warnings =
        answer.warnings.iter().map(|it| notice(if it.undermines_yes { "warning" } else { "note" }, &it.message));
    let (rules, notices) = (rules.map(rule).collect_vec(), not_checked.chain(warnings).collect_vec());
    let driver = json!({"name": "kube-whatif", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": driver},
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notices}],
            "results": findings().map(|finding| result(finding, texts)).collect_vec(),
            "properties": {"objects": answer.report.objects, "verified": answer.report.verified},
        }],
    });
    clean::json(format!("{log:#}\n"))
}

fn rule(rule: RuleExplanation) -> Value {
    let markdown = format!("{}\n\n```diff\n{}```", rule.explanation, rule.example);
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.explanation},
        "help": {"text": rule.explanation, "markdown": markdown},
        "defaultConfiguration": {"level": rule.severity.name()},
    })
}

fn result(finding: &CheckFinding, texts: &Texts) -> Value {
    // Code scanning drops a result that has no file, so one from a cluster is put at its source.
    let at_source = || physical(Spot { path: finding.source.clone(), line: 1, end_line: 1 });
    let location = json!({
        "physicalLocation": locate(&finding.place, texts).unwrap_or_else(at_source),
        "logicalLocations": [{"fullyQualifiedName": finding.object, "kind": "resource"}],
    });
    let related = finding.related.iter().filter_map(|related| {
        Some(json!({"physicalLocation": locate(&related.place, texts)?, "message": message(&related.what)}))
    });
    let mut result = json!({
        "ruleId": finding.rule,
        "level": finding.severity.name(),
        "message": message(&format!("{}: {} Fix: {}", finding.object, finding.message, finding.fix)),
        "locations": [location],
        "relatedLocations": related.collect_vec(),
    });
    if let Some(reason) = &finding.reason {
        result["suppressions"] = json!([{"kind": "external", "justification": reason}]);
    }
    result
}

fn locate(place: &SourcePlace, texts: &Texts) -> Option<Value> {
    let as_read = || Some(Spot { path: place.file.clone()?, line: place.line?, end_line: place.end_line? });
    texts.spot(place).or_else(as_read).map(physical)
}

fn physical(Spot { path, line, end_line }: Spot) -> Value {
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    let uri = format!("{scheme}{}", utf8_percent_encode(&path, NOT_IN_A_PATH));
    json!({"artifactLocation": {"uri": uri}, "region": {"startLine": line, "endLine": end_line}})
}

/// In a message, brackets followed by parentheses make a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (")})
}
