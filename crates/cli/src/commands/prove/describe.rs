//! A run, for a person.

use std::cmp::Reverse;

use whatif_prove::{Connections, Counts, FaultKind, Latency, Phase, Run};

use super::answer::{Proof, ending};
use super::timeline;
use crate::commands::prelude::*;

type Percentile = (&'static str, fn(Latency) -> f64);
const PERCENTILES: [Percentile; 5] =
    [("p50", |it| it.p50), ("p90", |it| it.p90), ("p99", |it| it.p99), ("p99.9", |it| it.p999), ("max", |it| it.max)];

impl Describe for Proof {
    fn describe(&self, document: &mut Document) {
        let run = &self.run;
        document.rows(failures(run), "kind");
        if run.total.failed > 0 {
            document.row(Row::new(Tone::Plain, "When", timeline::strip(run)));
        }
        document.row(Row::new(Tone::Plain, "Load", load(run)));
        if let Some(command) = &run.command {
            let span = command.started.zip(command.ended).map(|(from, to)| format!(", from {from:.1} s to {to:.1} s"));
            let tone = if command.exit_code == Some(0) { Tone::Plain } else { Tone::Bad };
            let text = format!("`{}` {}{}", command.name, ending(command), span.unwrap_or_default());
            document.row(Row::new(tone, "Command", text));
        }
        if let Some(events) = &run.events {
            let hint = if document.wide || events.is_empty() { "" } else { " (--wide shows all)" };
            let text = format!("{} of pods and endpoints{hint}", count(events.len(), "change"));
            document.row(Row::new(Tone::Plain, "Cluster", text));
        }
        match &self.before {
            Some(before) => compare(document, before, run),
            None => phases(document, run),
        }
        timeline::table(document, run);
    }
}

fn failures(run: &Run) -> impl Iterator<Item = Row> {
    run.total.failures.iter().sorted_by_key(|(_, number)| Reverse(**number)).map(|(kind, number)| {
        let text = match (run.keep_alive.of(kind), run.fresh.of(kind)) {
            _ if run.connections != Connections::Mixed => None,
            (5.., 0) => Some("only on kept connections"),
            (0, 5..) => Some("only on fresh connections"),
            _ => None,
        };
        let row = Row::new(Tone::Bad, "Failed", FaultKind::meaning(kind)).about(times(*number, kind));
        row.details(run.details.get(kind)).details(text)
    })
}

fn load(run: &Run) -> String {
    let connections = match run.connections {
        Connections::Mixed => "kept and fresh",
        Connections::KeepAlive => "kept",
        Connections::Fresh => "fresh",
    };
    let (rate, version) = (thousands(run.rate as usize), if run.http2 { "2" } else { "1.1" });
    let accepted = if run.accepted.is_empty() { "" } else { ", accepting " };
    let (method, url, statuses) = (&run.method, &run.url, run.accepted.iter().join(", "));
    format!("{method} {url}, {rate} a second, on {connections} HTTP/{version} connections{accepted}{statuses}")
}

fn phases(document: &mut Document, run: &Run) {
    let row = |(phase, counts): (&Phase, &Counts)| {
        let numbers = [counts.requests, counts.failed].map(|number| thousands(number as usize));
        let times = PERCENTILES.map(|(_, percentile)| milliseconds(counts.latency_ms.map(percentile)));
        [phase_name(*phase).to_owned()].into_iter().chain(numbers).chain(times).collect()
    };
    let header: Vec<_> = ["Phase", "Requests", "Failed"].into_iter().chain(PERCENTILES.map(|(name, _)| name)).collect();
    document.table(&header, run.phases.iter().map(row));
}

fn compare(document: &mut Document, before: &Run, after: &Run) {
    let row = |label: &str, cell: &dyn Fn(&Run) -> String| vec![label.to_owned(), cell(before), cell(after)];
    let mut rows = vec![
        row("Requests", &|run| thousands(run.total.requests as usize)),
        row("Failed", &|run| thousands(run.total.failed as usize)),
        row("Seconds with failures", &|run| thousands(run.failing_seconds().count())),
    ];
    let kinds = before.total.failures.keys().merge(after.total.failures.keys()).dedup();
    rows.extend(kinds.map(|kind| row(&format!("Failed: {kind}"), &|run| thousands(run.total.of(kind) as usize))));
    for (name, percentile) in PERCENTILES {
        rows.push(row(&format!("Latency {name}"), &|run| milliseconds(run.total.latency_ms.map(percentile))));
    }
    document.table(&["Measure", "Before", "After"], rows);
}

pub fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Baseline => "baseline",
        Phase::Command => "command",
        Phase::Tail => "tail",
        Phase::Load => "load",
    }
}

/// `12 × 502`.
pub fn times(number: u64, kind: &str) -> String {
    format!("{} × {kind}", thousands(number as usize))
}

pub fn milliseconds(time: Option<f64>) -> String {
    match time {
        None => "-".into(),
        Some(time @ ..9.95) => format!("{time:.1} ms"),
        Some(time @ ..1000.0) => format!("{time:.0} ms"),
        Some(time) => format!("{:.1} s", time / 1000.0),
    }
}
