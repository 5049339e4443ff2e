use std::collections::BTreeMap;

use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "job-repelled",
    severity: Severity::Warning,
    summary: "A Job is caught by an application's required anti-affinity.",
    explanation: "\
Anti-affinity works both ways: a pod that matches an application's term cannot join any domain that has one of its \
replicas. With a replica on every node, the Job stays Pending, and a Helm hook then holds up the release. The same \
happens when a chart gives its Jobs the application's own `affinity`.",
    example: Example::of(concat!(web!(), apart!(), "  replicas: 3", job!())),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    let mut caught = BTreeMap::new();
    for holder in scope.all::<Workload>() {
        let terms = holder.template.spec.placement.pod_terms.iter();
        let terms = terms.filter(|term| term.kind == TermKind::RequiredAntiAffinity);
        for term in terms.filter(|term| !holder.counts_one_revision(&term.match_label_keys)) {
            let Some(selector) = &term.selector else { continue };
            let selector = selector.with_label_keys(&term.match_label_keys, Operator::In, &holder.pod_labels());
            let selector = selector.with_label_keys(&term.mismatch_label_keys, Operator::NotIn, &holder.pod_labels());
            let is_at_home = term.namespaces.is_empty() || term.namespaces.contains(&holder.key.namespace);
            for other in scope.selected(holder, &selector).into_iter().filter(|_| is_at_home) {
                let (job, workload) = if holder.is_batch() { (holder, other) } else { (other, holder) };
                if job.is_batch() && scope[job].is_checked && scope.is_long_running(workload) {
                    caught.entry(&job.key).or_insert((job, workload, holder, &term.topology_key));
                }
            }
        }
    }
    for (job, workload, holder, key) in caught.into_values() {
        let source = &scope[workload];
        let (noun, name) = (domain(key), source.title());
        let (cause, field, fix) = match holder.key == job.key {
            true => (
                format!("It has a required anti-affinity to the pods of {name}"),
                "spec.affinity",
                "Do not give it the application's affinity.",
            ),
            false => (
                format!("Its pods match the required anti-affinity of {name}"),
                "metadata.labels",
                "Give its pods labels that the term does not select.",
            ),
        };
        let message = format!("{cause}, so it stays Pending unless there is a {noun} with no replica of that.");
        let term = source.locate(&source.path("spec.affinity.podAntiAffinity")).filter(|_| holder.key != job.key);
        findings.add(job, &scope[job].path(field), message, fix).see("the anti-affinity", term);
    }
}
