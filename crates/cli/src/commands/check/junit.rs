//! The answer as JUnit XML: a suite for each source, and a case for each finding.

use whatif_api::Answer;
use whatif_api::questions::check::{Check, CheckFinding, SourceSummary};
use whatif_api::words::count;

use super::texts::show;
use crate::output::clean;

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Passed,
    Failed,
    Skipped,
}

struct Case {
    name: String,
    class: String,
    verdict: Verdict,
    message: String,
    details: String,
}

pub fn render(answer: &Answer<Check>) -> String {
    let suites: Vec<_> = answer.report.sources.iter().map(|source| (source, cases(&answer.report, source))).collect();
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += &format!("<testsuites name=\"whatif check\" {}>\n", totals(suites.iter().flat_map(|(_, cases)| cases)));
    let warnings: String = answer.warnings.iter().map(|warning| format!("{}\n", warning.message)).collect();
    for (source, cases) in &suites {
        xml += &format!("  <testsuite name=\"{}\" {}>\n", escape(&source.name), totals(cases.iter()));
        for Case { name, class, verdict, message, details } in cases {
            let (message, details) = (escape(message), escape(details));
            let body = match verdict {
                Verdict::Passed => format!("<system-out>{message}&#10;{details}</system-out>"),
                Verdict::Failed => format!("<failure message=\"{message}\">{details}</failure>"),
                Verdict::Skipped => format!("<skipped message=\"{message}\"/>"),
            };
            xml +=
                &format!("    <testcase name=\"{}\" classname=\"{}\">{body}</testcase>\n", escape(name), escape(class));
        }
        xml += &format!("    <system-err>{}</system-err>\n  </testsuite>\n", escape(&warnings));
    }
    xml + "</testsuites>\n"
}

fn cases(report: &Check, source: &SourceSummary) -> Vec<Case> {
    let plain = |name: &str, class: &str, verdict, message: String| Case {
        name: name.to_owned(),
        class: class.to_owned(),
        verdict,
        message,
        details: String::new(),
    };
    let of_finding = |it: &CheckFinding| match &it.reason {
        Some(reason) => plain(it.rule, &it.object, Verdict::Skipped, format!("ignored: {reason}")),
        None => {
            let verdict = if report.fail_on.includes(it.severity) { Verdict::Failed } else { Verdict::Passed };
            let place = show(&it.place).map(|place| format!("At {place}\n")).unwrap_or_default();
            let case = plain(it.rule, &it.object, verdict, format!("{}: {}", it.severity.name(), it.message));
            Case { details: format!("{place}Fix: {}", it.fix), ..case }
        }
    };
    let read = format!("{}, {} verified", count(source.objects, "object"), count(source.verified, "selector"));
    let findings = report.findings.iter().chain(&report.ignored).filter(|it| it.source == source.name).map(of_finding);
    let not_checked = report.not_checked.iter().filter(|it| it.source == source.name);
    let not_checked = not_checked.map(|it| plain("not checked", &it.object, Verdict::Skipped, it.why.clone()));
    [plain("read", &source.name, Verdict::Passed, read)].into_iter().chain(findings).chain(not_checked).collect()
}

fn totals<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> String {
    let [failures, skipped] =
        [Verdict::Failed, Verdict::Skipped].map(|it| cases.clone().filter(|case| case.verdict == it).count());
    format!("tests=\"{}\" failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\"", cases.count())
}

fn escape(text: &str) -> String {
    let text = clean::lines(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\n', "&#10;")
}
