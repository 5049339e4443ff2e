//! A run's verdict, and what weakens it.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use whatif_api::Answer;
use whatif_api::words::{self, count, thousands};
use whatif_model::Warning;
use whatif_prove::{CommandRun, Counts, FaultKind, Phase, Run, RunVerdict};

/// An outage of this many seconds could hide in a pause of the load, or outlast a command that did not wait.
const NOTICEABLE: f64 = 1.0;

#[derive(Serialize, JsonSchema)]
pub struct Proof {
    #[serde(flatten)]
    pub run: Run,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Run>,
}

pub fn of(run: Run, before: Option<Run>, gaps: &[String], weighing: whatif_api::Weighing<'_>) -> Answer<Proof> {
    let mut warnings = warnings(&run, before.as_ref());
    warnings.extend(gaps.iter().map(|why| Warning::EventsIncomplete { why: why.clone() }));
    let warnings = warnings.into_iter().map(Into::into).collect();
    let (verdict, mut headline) = (run.verdict(), headline(&run));
    if let Some(before) = &before {
        headline = format!("{}; before, {} failed.", headline.trim_end_matches('.'), share(&before.total));
    }
    Answer::new(verdict == RunVerdict::Proved, headline, Proof { run, before }).weighed(warnings, weighing)
}

fn headline(run: &Run) -> String {
    let requests = count(run.total.requests as usize, "request");
    let failed = match run.total.failed {
        0 => format!("0 of {requests} failed"),
        failed => format!("{} of {requests} failed ({})", thousands(failed as usize), percent(&run.total)),
    };
    let (time, command) = (words::duration(run.seconds.ceil().min(1e9) as _), run.command.as_ref());
    match (run.verdict(), command) {
        (RunVerdict::Interrupted, _) => format!("Interrupted after {time}, so nothing is proved: {failed}."),
        (RunVerdict::NoLoad, _) => "No request was sent, so nothing is proved.".into(),
        (RunVerdict::BaselineFailed, _) => format!("The command was not run: {failed} before it."),
        (RunVerdict::LoadIncomplete, _) => {
            let unsent = thousands(run.total.failed as usize);
            format!("This machine could not send {unsent} of {requests}, so nothing is proved.")
        }
        (RunVerdict::CommandFailed, Some(command)) => {
            format!("{failed}, but the command {}, so nothing is proved.", ending(command))
        }
        (_, Some(command)) => format!("{failed} around `{}`.", command.name),
        (_, None) => format!("{failed} in {time}."),
    }
}

fn warnings(run: &Run, before: Option<&Run>) -> Vec<Warning> {
    let mut warnings = Vec::new();

    if run.longest_lag_seconds >= NOTICEABLE {
        let lag = Duration::try_from_secs_f64(run.longest_lag_seconds).unwrap_or(Duration::MAX);
        warnings.push(Warning::LoadUneven { lag });
    }
    if let Some(CommandRun { started: Some(started), ended: Some(ended), exit_code: Some(0), .. }) = run.command
        && ended - started < NOTICEABLE
    {
        warnings.push(Warning::CommandReturnedAtOnce);
    }
    let last_states: BTreeMap<_, _> = run.events.iter().flatten().map(|event| (&event.object, &event.state)).collect();
    let leaving = last_states.iter().filter(|(_, state)| state.starts_with("terminating on")).map(|(pod, _)| pod);
    let pods: Vec<_> = leaving.map(ToString::to_string).collect();
    if !pods.is_empty() && !run.interrupted {
        warnings.push(Warning::TailTooShort { pods });
    }
    let service_failed = |counts: &&Counts| counts.failed > counts.of(&FaultKind::Unsent.to_string());
    if run.phases.get(&Phase::Baseline).filter(service_failed).is_some() && run.verdict() != RunVerdict::BaselineFailed
    {
        warnings.push(Warning::BaselineFailures);
    }
    let differences = before.map(|before| differences(before, run)).unwrap_or_default();
    if !differences.is_empty() {
        warnings.push(Warning::RunsDiffer { settings: differences });
    }
    warnings
}

/// The settings that make a comparison unfair.
fn differences(a: &Run, b: &Run) -> Vec<&'static str> {
    let name = |run: &Run| run.command.as_ref().map(|command| command.name.clone());
    let settings = [
        ("URL", a.url != b.url),
        ("method", a.method != b.method),
        ("rate", a.rate != b.rate),
        ("connections", a.connections != b.connections),
        ("HTTP version", a.http2 != b.http2),
        ("timeout", a.timeout_seconds != b.timeout_seconds),
        ("accepted statuses", a.accepted != b.accepted),
        ("command", name(a) != name(b)),
    ];
    settings.into_iter().filter_map(|(setting, differs)| differs.then_some(setting)).collect()
}

pub fn ending(command: &CommandRun) -> String {
    match (command.started, command.exit_code) {
        (None, _) => "was not run".into(),
        (_, Some(0)) => "succeeded".into(),
        (_, Some(code)) => format!("exited with code {code}"),
        (_, None) => "was ended by a signal".into(),
    }
}

/// `3 of 1,500`.
pub fn share(counts: &Counts) -> String {
    format!("{} of {}", thousands(counts.failed as usize), thousands(counts.requests as usize))
}

/// Never rounded to none or all.
fn percent(counts: &Counts) -> String {
    match 100.0 * counts.failed as f64 / counts.requests as f64 {
        _ if counts.failed == counts.requests => "100%".into(),
        ..0.1 => "under 0.1%".into(),
        percent => format!("{:.1}%", percent.min(99.9)),
    }
}
