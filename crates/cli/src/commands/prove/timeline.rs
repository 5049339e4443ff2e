//! Failures second by second, beside what the command and the cluster did.

use std::collections::BTreeMap;

use whatif_prove::Run;

use super::answer::ending;
use super::describe::{milliseconds, times};
use crate::commands::prelude::*;

const WIDEST_STRIP: usize = 60;
const BARS: [char; 9] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// How many seconds in which something happened are shown before a failure, without `--wide`.
const LEAD_IN: usize = 3;

/// The share of requests that failed, from the start to the end.
pub fn strip(run: &Run) -> String {
    let bars = run.timeline.chunks(run.timeline.len().div_ceil(WIDEST_STRIP).max(1)).map(|seconds| {
        let (failed, all) =
            seconds.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.failed as f64, sum.1 + it.requests as f64));
        BARS[((8.0 * failed / all).ceil() as usize).min(8)]
    });
    format!("0 s {} {} s", bars.collect::<String>(), run.timeline.len())
}

/// Seconds that share a row.
struct Interval<'a> {
    first: usize,
    last: usize,
    failures: BTreeMap<&'a str, u64>,
    slowest: Option<f64>,
    happenings: Vec<String>,
}

pub fn table(document: &mut Document, run: &Run) {
    if document.wide {
        return every_second(document, run);
    }
    let mut stretches = Vec::<Interval<'_>>::new();
    for next in seconds(run).filter(|it| !it.failures.is_empty() || !it.happenings.is_empty()) {
        match stretches.last_mut() {
            Some(last) if last.goes_on_in(&next) => last.absorb(next),
            _ => stretches.push(next),
        }
    }
    let leads_to_failure = |at: &usize| stretches[*at..].iter().take(LEAD_IN + 1).any(|it| !it.failures.is_empty());
    let rows = (0..stretches.len()).filter(leads_to_failure).map(|at| {
        let it = &stretches[at];
        let span = if it.first == it.last { it.first.to_string() } else { format!("{}–{}", it.first, it.last) };
        // The list may be cut, and it is pods on their way out that fail requests.
        let matters =
            |text: &&String| ["the command", " terminating", " killed"].iter().any(|word| text.contains(word));
        let happenings = it.happenings.iter().sorted_by_key(|text| !matters(text));
        vec![span, it.failed(), milliseconds(it.slowest), document.names(happenings)]
    });
    let rows: Vec<_> = rows.collect();
    add(document, &["Second", "Failed", "Slowest", "Meanwhile"], rows);
}

fn every_second(document: &mut Document, run: &Run) {
    let rows = seconds(run).zip(&run.timeline).flat_map(|(it, counts)| {
        let (median, p99) = counts.latency_ms.map(|latency| (latency.p50, latency.p99)).unzip();
        let numbers = [it.first.to_string(), thousands(counts.requests as usize), it.failed()];
        let times = [median, p99, it.slowest].map(milliseconds);
        let mut happenings = it.happenings.into_iter();
        let first: Vec<_> = numbers.into_iter().chain(times).chain([happenings.next().unwrap_or_default()]).collect();
        let blanks = vec![String::new(); first.len() - 1];
        [first].into_iter().chain(happenings.map(move |text| [&blanks[..], &[text]].concat()))
    });
    add(document, &["Second", "Requests", "Failed", "p50", "p99", "max", "Meanwhile"], rows.collect());
}

/// Leaves out the last column if it is empty.
fn add(document: &mut Document, header: &[&str], rows: Vec<Vec<String>>) {
    let columns = header.len() - usize::from(rows.iter().all(|row| row[header.len() - 1].is_empty()));
    document.table(&header[..columns], rows.into_iter().map(|row| row[..columns].to_vec()));
}

fn seconds(run: &Run) -> impl Iterator<Item = Interval<'_>> {
    let command = run.command.iter().flat_map(|it| {
        [(it.started, "the command began".to_owned()), (it.ended, format!("the command {}", ending(it)))]
    });
    let events = run.events.iter().flatten().map(|it| (it.at, format!("{} {}", it.object, it.state)));
    let all = command.filter_map(|(at, text)| Some((at?, text))).chain(events).sorted_by(|a, b| a.0.total_cmp(&b.0));
    let last = run.timeline.len().saturating_sub(1);
    // A dual-stack Service has each endpoint twice.
    let mut happenings = all.map(|(at, text)| ((at as usize).min(last), text)).unique().into_group_map();
    run.timeline.iter().enumerate().map(move |(second, counts)| Interval {
        first: second,
        last: second,
        failures: counts.failures.iter().map(|(kind, number)| (kind.as_str(), *number)).collect(),
        slowest: counts.latency_ms.map(|latency| latency.max),
        happenings: happenings.remove(&second).unwrap_or_default(),
    })
}

impl Interval<'_> {
    fn goes_on_in(&self, next: &Self) -> bool {
        self.last + 1 == next.first && next.happenings.is_empty() && self.failures.keys().eq(next.failures.keys())
    }

    fn absorb(&mut self, next: Self) {
        self.last = next.last;
        self.slowest = self.slowest.into_iter().chain(next.slowest).reduce(f64::max);
        self.failures.values_mut().zip(next.failures.values()).for_each(|(sum, more)| *sum += more);
    }

    fn failed(&self) -> String {
        let kinds = self.failures.iter().map(|(kind, number)| times(*number, kind)).join(", ");
        if kinds.is_empty() { "0".into() } else { kinds }
    }
}
