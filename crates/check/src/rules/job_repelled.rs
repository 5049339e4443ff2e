use std::collections::BTreeMap;

use whatif_model::{Operator, TermKind};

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
    for holder in &scope.objects.apps {
        let terms = holder.template.spec.placement.pod_terms.iter();
        for term in terms.filter(|term| {
            term.kind == TermKind::RequiredAntiAffinity && !holder.counts_one_revision(&term.match_label_keys)
        }) {
            let Some(selector) = &term.selector else { continue };
            let selector = selector.with_label_keys(&term.match_label_keys, Operator::In, &holder.labels);
            let selector = selector.with_label_keys(&term.mismatch_label_keys, Operator::NotIn, &holder.labels);
            let is_at_home = term.namespaces.is_empty() || term.namespaces.contains(&holder.key.namespace);
            for other in scope.objects.selected(&holder.item, &selector).filter(|_| is_at_home) {
                let (job, app) = if holder.is_task() { (holder, other) } else { (other, holder) };
                if job.is_task() && job.item.is_subject && !app.is_task() && app.least() != Some(0) {
                    caught.entry(&job.key).or_insert((job, app, holder, &term.topology_key));
                }
            }
        }
    }
    for (job, app, holder, key) in caught.into_values() {
        let (noun, name) = (domain(key), app.item.title());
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
        let term = app.item.locate(&app.path("spec.affinity.podAntiAffinity")).filter(|_| holder.key != job.key);
        findings.add(&job.item, &job.path(field), message, fix).see("the anti-affinity", term);
    }
}
