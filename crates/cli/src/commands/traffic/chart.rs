//! The timeline, in characters.

use whatif_api::questions::traffic::{Span, SpanPhase, WorkloadTraffic};
use whatif_model::Seconds;

const COLUMNS: Seconds = 30;

pub fn draw(workload: &WorkloadTraffic) -> String {
    let timeline = &workload.timeline;
    let column = |at: Seconds| ((at * COLUMNS + timeline.seconds / 2) / timeline.seconds.max(1)).clamp(0, COLUMNS);
    let bar = |mark: &str, from: Seconds, to: Seconds, label: &str| {
        // However short it is, it shows.
        let start = column(from).min(COLUMNS - 1);
        let end = column(to).max(start + 1);
        let cells: String = (0..COLUMNS).map(|cell| if (start..end).contains(&cell) { mark } else { "·" }).collect();
        let time = if from == to { format!("{from} s") } else { format!("{from}–{to} s") };
        format!("{cells}  {time:<7}  {label}")
    };
    let of_span = |span: &Span| {
        let mark = match span.phase {
            SpanPhase::Routed | SpanPhase::PreStop | SpanPhase::Lingering => "█",
            SpanPhase::Draining | SpanPhase::Registering => "▒",
            SpanPhase::Unknown => "?",
        };
        bar(mark, span.from, span.to, &span.label)
    };
    let failures = workload.failures.iter().filter_map(|failure| {
        Some(bar("x", failure.from?, failure.to?, &format!("{}: {}", failure.symptom, failure.cause.text())))
    });
    let tracks: [(&str, Vec<String>); 3] = [
        ("Traffic", timeline.traffic.iter().map(of_span).collect()),
        ("Process", timeline.process.iter().map(of_span).collect()),
        ("Fails", failures.collect()),
    ];
    let lines = tracks.iter().flat_map(|(name, bars)| {
        bars.iter().enumerate().map(move |(line, bar)| format!("{:<9}{bar}\n", if line == 0 { name } else { "" }))
    });
    lines.collect()
}
