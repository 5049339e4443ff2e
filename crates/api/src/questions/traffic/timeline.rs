//! The two tracks, and the failures between them in words.

use whatif_model::Seconds;
use whatif_sim::traffic::{Failure, Profile, Stop};

use super::{FailureCause, RequestFailure, Span, SpanPhase, Timeline};

pub(super) fn of(profile: &Profile, failures: &[RequestFailure]) -> Timeline {
    let span = |phase, from, to, label: &str| (from < to).then(|| Span { phase, from, to, label: label.to_owned() });
    let (first, last) = (profile.first(), profile.last());
    let (sigterm_at, closes, sigkill_at) =
        (profile.sigterm_at(first), profile.closes_at(first), profile.sigkill_at(last));
    let registered = profile.registered_at().filter(|_| profile.blind_time() > 0).unwrap_or(0);
    let traffic = [
        span(SpanPhase::Routed, 0, profile.routing_delay.or_zero(), "still sent to the old pod"),
        span(SpanPhase::Registering, 0, registered, "in a rollout: no new pod is registered"),
    ];
    let process = [
        match first.pre_stop.seconds {
            Some(_) => span(SpanPhase::PreStop, 0, sigterm_at, "preStop, then SIGTERM"),
            None => span(SpanPhase::Unknown, 0, sigterm_at, "preStop, of unknown length"),
        },
        span(SpanPhase::Lingering, sigterm_at, closes, "still takes requests"),
        match profile.done_at(last) {
            Some(done) if done > sigkill_at => {
                span(SpanPhase::Draining, closes, sigkill_at, "finishes requests, then SIGKILL")
            }
            Some(done) => span(SpanPhase::Draining, closes, done, "finishes requests"),
            None => span(SpanPhase::Unknown, closes, sigkill_at, "time to finish, then SIGKILL"),
        },
    ];
    let (traffic, process): (Vec<_>, Vec<_>) =
        (traffic.into_iter().flatten().collect(), process.into_iter().flatten().collect());
    let ends = traffic.iter().map(|span| span.to).chain(failures.iter().filter_map(|failure| failure.to));
    Timeline { seconds: ends.fold(sigkill_at, Seconds::max), traffic, process, sigterm_at, sigkill_at }
}

/// What a sentence calls the container.
pub(super) fn process(profile: &Profile, stop: &Stop) -> String {
    if profile.stops.len() == 1 { "the process".to_owned() } else { format!("the container {}", stop.container) }
}

pub(super) fn failure(profile: &Profile, Failure { cause, window }: Failure) -> RequestFailure {
    let (from, to) = window.unwrap_or_default();
    let (first, routed) = (process(profile, profile.first()), profile.routing_delay.or_zero());
    let stopped = |when: String| format!("{first} stops taking requests {when}, and they come for {routed} s");
    let (symptom, text) = match cause {
        FailureCause::NoPrestop => ("502", stopped("at once".to_owned())),
        FailureCause::ShortPrestop => ("502", stopped(format!("after {from} s"))),
        FailureCause::ShortGrace if window == profile.stopped_window() => {
            ("502", stopped(format!("after {from} s, for lack of grace")))
        }
        FailureCause::ShortGrace => ("cut", format!("SIGKILL comes at {from} s, and requests may run until {to} s")),
        FailureCause::ShortGracefulTimeout => {
            ("cut", format!("the process exits at {from} s without finishing its requests"))
        }
        FailureCause::ShortKeepAlive => {
            let (own, idle) = (profile.keep_alive.or_zero(), profile.idle_timeout.or_zero());
            let text = format!(
                "the process closes an idle connection after {own} s, and the load balancer reuses it for {idle} s"
            );
            ("502", text)
        }
        FailureCause::LateRegistration => {
            let delay = profile.registration_delay.or_zero();
            let text = format!(
                "new pods are Ready {delay} s before the load balancer uses them, so the last old pod goes too soon"
            );
            ("503", text)
        }
        FailureCause::SingleReplica => {
            ("503", format!("its only pod is evicted, and the next gets requests at {to} s"))
        }
        FailureCause::RolloutStopsAll => {
            ("503", format!("a rollout stops every pod, and the next gets requests at {to} s"))
        }
    };
    RequestFailure { cause, symptom, from: window.map(|_| from), to: window.map(|_| to), text }
}
