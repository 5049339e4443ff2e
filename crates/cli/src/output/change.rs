//! The answer that every question about a change gives, for a person.

use whatif_api::change::{Change, Finding, PodChange, Severity, WorkloadChange};
use whatif_api::words::{count, duration};

use super::{Describe, Document, Row, Tone};

/// How many groups of nodes explain a Pending pod without `--wide`.
const FEW_GROUPS: usize = 3;

impl Describe for Change {
    fn tone(&self, ok: bool) -> Tone {
        let has_catch = self.findings.iter().any(|finding| finding.severity <= Severity::Warning);
        if ok && has_catch { Tone::Caution } else { Tone::of(ok) }
    }

    fn describe(&self, document: &mut Document) {
        findings(&self.findings, document);
        tables(self, document);
    }
}

pub fn findings(findings: &[Finding], document: &mut Document) {
    for same_topic in findings.chunk_by(|a, b| a.topic == b.topic) {
        let mut rows: Vec<Row> = same_topic.iter().map(|finding| row(finding, document.wide)).collect();
        for (row, pair) in rows[1..].iter_mut().zip(same_topic.windows(2)) {
            if pair[1].diagnosis.is_some() && (&pair[0].text, &pair[0].diagnosis) == (&pair[1].text, &pair[1].diagnosis)
            {
                (row.text, row.details) = ("for the same reasons".to_owned(), Vec::new());
            }
        }
        document.rows(rows, "line");
    }
}

pub fn row(finding: &Finding, wide: bool) -> Row {
    let tone = match finding.severity {
        Severity::Error => Tone::Bad,
        Severity::Warning => Tone::Caution,
        Severity::Info => Tone::Plain,
        Severity::Good => Tone::Good,
    };
    let row = Row::new(tone, finding.label, &finding.text).about(&finding.subject).details(&finding.details);
    let Some(diagnosis) = &finding.diagnosis else { return row };
    let groups = &diagnosis.groups[..];
    let (shown, rest) = groups.split_at(if wide || groups.len() <= FEW_GROUPS + 1 { groups.len() } else { FEW_GROUPS });
    let others = rest.iter().map(|group| group.nodes.len()).sum();
    row.details(diagnosis.stranded_gpus.iter().take(FEW_GROUPS).map(|it| format!("{} {}", it.node, it.text)))
        .details(shown.iter().map(|group| format!("{}: {}", group.subject(), group.text)))
        .details((others > 0).then(|| format!("{}: other reasons (--wide shows all)", count(others, "node"))))
}

/// Every pod and workload, with `--wide`.
pub fn tables(change: &Change, document: &mut Document) {
    if document.wide {
        document.table(&["Pod", "Outcome", "From", "To", "Leaves at", "Ready at"], change.pods.iter().map(pod_row));
        let header = ["Workload", "Desired", "Ready before", "Lowest", "Ready after", "Pending"];
        document.table(&header, change.workloads.iter().map(workload_row));
    }
}

fn pod_row(pod: &PodChange) -> Vec<String> {
    let [from, to] = [&pod.from, &pod.to].map(|node| node.as_deref().unwrap_or("-").to_owned());
    let [leaves, ready] = [pod.leaves_at, pod.ready_at].map(|at| at.map_or("-".to_owned(), duration));
    vec![pod.pod.to_string(), format!("{:?}", pod.outcome).to_lowercase(), from, to, leaves, ready]
}

fn workload_row(it: &WorkloadChange) -> Vec<String> {
    let numbers = [it.desired, it.ready_before, it.lowest_ready, it.ready, it.pending];
    std::iter::once(it.workload.to_string()).chain(numbers.map(|number| number.to_string())).collect()
}
