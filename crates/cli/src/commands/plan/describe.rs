//! A plan for a reviewer: what is wrong, then what happens, with a line for each sort of thing.

use std::collections::HashSet;

use whatif_api::change::{Severity as Weight, Topic};
use whatif_api::questions::apply::{ApplyResult, Rollout};
use whatif_api::questions::check::{CheckFinding, Severity};
use whatif_api::questions::plan::{Action, Break, Broken, Plan};

use crate::checkout::texts::show;
use crate::commands::apply;
use crate::commands::prelude::*;
use crate::output::change;

const FEW_FINDINGS: usize = 3;

fn tone(severity: Severity) -> Tone {
    match severity {
        Severity::Error => Tone::Bad,
        Severity::Warning => Tone::Caution,
        Severity::Note => Tone::Plain,
    }
}

impl Describe for Plan {
    fn tone(&self, ok: bool) -> Tone {
        let has_catch = !self.breaks.is_empty() || self.new_findings.iter().any(|it| it.severity != Severity::Note);
        if ok && has_catch { Tone::Caution } else { self.apply.change.tone(ok) }
    }

    fn describe(&self, document: &mut Document) {
        let (done, stuck): (Vec<&Rollout>, Vec<&Rollout>) = self.apply.rollouts.iter().partition(|it| it.completes);
        apply::objections(&self.apply, document);
        document.rows(stuck.into_iter().map(apply::row), "workload");
        names(self, document, Action::Hold, Tone::Bad, "Waits", ", for a wave or a release that never turns healthy");
        let (harms, others): (Vec<_>, Vec<_>) =
            self.apply.change.findings.iter().cloned().partition(|it| it.severity <= Weight::Warning);
        change::findings(&harms, document);
        self.breaks
            .chunk_by(|a, b| a.what == b.what)
            .for_each(|alike| document.rows(alike.iter().map(broken), "workload"));
        findings(&self.new_findings, document);
        document.gap();

        let changed = self.apply.change.workloads.iter().filter(|it| !it.history.is_empty());
        let changed: HashSet<_> = changed.map(|it| it.workload.to_string()).collect();
        let moves = |it: &&Rollout| it.result != ApplyResult::Unchanged && changed.contains(&it.workload);
        let rolling = done.into_iter().filter(moves).map(|it| {
            let lowest = (it.result != ApplyResult::Created && it.lowest_ready < it.desired)
                .then(|| format!(", with {} Ready at the lowest", it.lowest_ready));
            Row::new(Tone::Good, "Completes", format!("{}{}", it.text, lowest.unwrap_or_default())).about(&it.workload)
        });
        document.rows(rolling, "workload");
        let others = others
            .into_iter()
            .filter(|it| document.wide || matches!(it.topic, Topic::Adds | Topic::Replaces | Topic::Cost));
        change::findings(&others.collect_vec(), document);
        names(self, document, Action::Create, Tone::Plain, "Creates", "");
        names(self, document, Action::Change, Tone::Plain, "Changes", "");
        names(self, document, Action::Prune, Tone::Caution, "Prunes", "");
        let claims = self
            .with_action(Action::Prune)
            .into_iter()
            .filter(|it| it.split('/').nth(1) == Some("PersistentVolumeClaim"))
            .collect_vec();
        if !claims.is_empty() {
            let text = format!("that of {} is deleted, unless its volume is retained", document.names(claims));
            document.row(Row::new(Tone::Caution, "Data", text));
        }
        names(self, document, Action::Orphan, Tone::Plain, "Leaves", " in the cluster, unpruned");
        names(self, document, Action::Run, Tone::Plain, "Hooks", "");
        if self.not_compared > 0 {
            let text = format!("{} that only --base can compare", count(self.not_compared, "object"));
            document.row(Row::new(Tone::Plain, "Left out", text));
        }
        if document.wide {
            let rows = self
                .changes
                .iter()
                .map(|it| vec![it.object.clone(), format!("{:?}", it.action).to_lowercase(), it.release.clone()]);
            document.table(&["Object", "Action", "Release"], rows);
        }
        change::tables(&self.apply.change, document);
    }
}

fn names(plan: &Plan, document: &mut Document, action: Action, tone: Tone, label: &str, remark: &str) {
    if let objects @ [_, ..] = &plan.with_action(action)[..] {
        document.row(Row::new(tone, label, document.names(objects) + remark));
    }
}

fn broken(it: &Break) -> Row {
    let label = match it.what {
        Broken::Namespace => "Deletes",
        Broken::Reference => "Missing",
        Broken::Drain => "Drains",
        Broken::Headroom => "Headroom",
    };
    Row::new(tone(it.severity), label, &it.text).about(&it.object).details(&it.why)
}

/// The errors and a few warnings in full, and the rest by their rules.
fn findings(all: &[CheckFinding], document: &mut Document) {
    let at_least = |severity| all.iter().take_while(|it| it.severity >= severity).count();
    let in_full = if document.wide {
        all.len()
    } else {
        at_least(Severity::Error).max(at_least(Severity::Warning).min(FEW_FINDINGS))
    };
    let row = |it: &CheckFinding| {
        let place = show(&it.place).map(|place| format!(" ({place})")).unwrap_or_default();
        Row::new(tone(it.severity), "Finding", format!("{}: {}", it.rule, it.message))
            .about(&it.object)
            .details([format!("{}{place}", it.fix)])
    };
    document.rows(all[..in_full].iter().map(row), "finding");
    if let rest @ [_, ..] = &all[in_full..] {
        let (what, rules) = (
            count(rest.len(), if in_full == 0 { "note" } else { "other" }),
            document.names(rest.iter().map(|it| it.rule).unique()),
        );
        document.row(Row::new(Tone::Plain, "Finding", format!("{what}, of {rules} (--wide shows all)")));
    }
}
