//! Which requests fail when a workload's pods are replaced, and the values with which none would.

use schemars::JsonSchema;
use serde::Serialize;
use whatif_model::{ControllerSpec, Seconds, Strategy};

use super::{Gate, Profile, Stop};
use crate::timing::LAUNCH_TIME;

/// By how much a keep-alive that we suggest outlasts the idle timeout.
pub const KEEP_ALIVE_MARGIN: Seconds = 15;
/// What a suggested grace period allows for requests, when nothing says how long they take.
const USUAL_WORK: Seconds = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FailureCause {
    NoPrestop,
    ShortPrestop,
    ShortGrace,
    /// The process does not wait for its requests.
    ShortGracefulTimeout,
    ShortKeepAlive,
    LateRegistration,
    SingleReplica,
    RolloutStopsAll,
}

impl FailureCause {
    pub fn text(self) -> &'static str {
        match self {
            Self::NoPrestop => "no preStop",
            Self::ShortPrestop => "preStop too short",
            Self::ShortGrace => "grace period too short",
            Self::ShortGracefulTimeout => "graceful timeout too short",
            Self::ShortKeepAlive => "keep-alive too short",
            Self::LateRegistration => "no readiness gate",
            Self::SingleReplica => "one replica",
            Self::RolloutStopsAll => "a rollout stops all pods",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failure {
    pub cause: FailureCause,
    /// From the deletion of a pod, which for a lack of targets is the last old one. `None` if no pod has to stop.
    pub window: Option<(Seconds, Seconds)>,
}

impl Profile {
    pub fn failures(&self) -> Vec<Failure> {
        let during = |cause, window| Failure { cause, window: Some(window) };
        let early = self.stopped_window().map(|window| match self.first().serves_for() {
            Some(0) => during(FailureCause::NoPrestop, window),
            Some(seconds) if seconds < self.routing_delay.or_zero() => during(FailureCause::ShortPrestop, window),
            _ => during(FailureCause::ShortGrace, window),
        });
        let killed = self.cut_window().map(|window| during(FailureCause::ShortGrace, window));
        let dropped = self.dropped_at().map(|at| during(FailureCause::ShortGracefulTimeout, (at, at)));
        let idle = self
            .closes_idle_connections_first()
            .then_some(Failure { cause: FailureCause::ShortKeepAlive, window: None });
        let empty = self.gap().map(|(cause, window)| during(cause, window));
        [early, killed, dropped, empty, idle].into_iter().flatten().collect()
    }

    /// When requests are sent to a process that takes no more.
    pub fn stopped_window(&self) -> Option<(Seconds, Seconds)> {
        let (closes, routed) = (self.closes_at(self.first()), self.routing_delay.or_zero());
        (closes < routed).then_some((closes, routed))
    }

    /// From SIGKILL to when the requests that it cuts would have ended.
    pub fn cut_window(&self) -> Option<(Seconds, Seconds)> {
        let windows = self.stops.iter().filter_map(|stop| Some((self.sigkill_at(stop), self.done_at(stop)?)));
        windows.filter(|(killed, done)| killed < done).min()
    }

    /// When a process gives up on requests of its own accord.
    fn dropped_at(&self) -> Option<Seconds> {
        let needed = self.request_time.seconds.unwrap_or(1);
        let gives_up = |stop: &Stop| {
            let waits = stop.graceful_timeout.seconds.filter(|waits| *waits < needed)?;
            // It gets no new request after the routing delay, so by then and one request's time it has none.
            let is_busy = self.closes_at(stop) + waits < self.routing_delay.or_zero() + needed;
            Some(self.closes_at(stop) + waits).filter(|at| is_busy && *at <= self.sigkill_at(stop))
        };
        self.stops.iter().filter_map(gives_up).min()
    }

    pub fn closes_idle_connections_first(&self) -> bool {
        self.keep_alive.seconds.zip(self.idle_timeout.seconds).is_some_and(|(own, idle)| 0 < own && own <= idle)
    }

    /// For how long after its deletion a pod is still a target that answers. kube-proxy falls back on terminating pods
    /// when there are no others, and a load balancer does not.
    pub fn answers_for(&self) -> Seconds {
        let closes = self.closes_at(self.first());
        if self.registration_delay.or_zero() > 0 { closes.min(self.routing_delay.or_zero()) } else { closes }
    }

    /// From a new pod's being Ready to its first request.
    pub fn blind_time(&self) -> Seconds {
        if self.gate.is_absent() { self.registration_delay.or_zero() } else { 0 }
    }

    /// How many pods a rollout replaces at a time, and how many of them before any new one is Ready.
    pub fn rollout_pace(&self) -> Option<(u32, u32)> {
        let replicas = self.replicas?;
        match &self.controller {
            Some(ControllerSpec::Deployment { strategy: Strategy::Recreate, .. }) => Some((replicas, replicas)),
            Some(ControllerSpec::Deployment { strategy, .. }) => strategy
                .fenceposts(replicas)
                .map(|(surge, unavailable)| (surge.saturating_add(unavailable), unavailable)),
            _ => Some((1, 1)),
        }
    }

    /// When the first new pod gets requests in a rollout, from the deletion of the last old one.
    pub fn registered_at(&self) -> Option<Seconds> {
        let (batch, unavailable) = self.rollout_pace()?;
        let rounds = self.replicas?.saturating_sub(unavailable).div_ceil(batch.max(1)).checked_sub(1)?;
        Some(self.blind_time().saturating_sub(Seconds::from(rounds).saturating_mul(self.startup.or_zero())))
    }

    /// The longest time with no target, in an eviction or a rollout.
    fn gap(&self) -> Option<(FailureCause, (Seconds, Seconds))> {
        let replicas = self.replicas.filter(|replicas| *replicas > 0)?;
        // These make the new pod only once the old one has gone.
        let waits = matches!(
            self.controller,
            Some(ControllerSpec::StatefulSet(_) | ControllerSpec::Deployment { strategy: Strategy::Recreate, .. })
        );
        let created = if waits { self.closes_at(self.last()) } else { 0 };
        let replaced = created + self.startup.or_zero().max(LAUNCH_TIME) + self.blind_time();
        let (cause, back) = match self.rollout_pace()? {
            _ if replicas == 1 => (FailureCause::SingleReplica, replaced),
            (_, unavailable) if unavailable >= replicas => (FailureCause::RolloutStopsAll, replaced),
            _ => (FailureCause::LateRegistration, self.registered_at()?),
        };
        (self.answers_for() < back).then_some((cause, (self.answers_for(), back)))
    }

    /// The timers that could hide a failure, and that nothing states.
    pub fn unknowns(&self) -> Vec<&'static str> {
        let unknowns = [
            (self.stops.iter().any(|stop| stop.pre_stop.seconds.is_none()), "pre-stop"),
            (self.stops.iter().any(|stop| self.work_of(stop).is_none()), "graceful-timeout"),
            (self.idle_timeout.seconds.is_some() && self.keep_alive.seconds.is_none(), "keep-alive"),
            (self.gate == Gate::Unknown, "readiness-gate"),
        ];
        unknowns.into_iter().filter(|(is_unknown, _)| *is_unknown).map(|(_, name)| name).collect()
    }

    /// The preStop with which the container outlasts the routing delay. Never less than it has.
    pub fn sound_pre_stop(&self, stop: &Stop) -> Seconds {
        (self.routing_delay.or_zero() - stop.shutdown_delay.or_zero()).max(stop.pre_stop.or_zero())
    }

    /// The grace period that today's hooks need, as far as is known, with the buffer.
    pub fn least_grace(&self) -> Seconds {
        self.grace_for(|stop| stop.pre_stop.or_zero() + self.work_of(stop).unwrap_or(0))
    }

    /// The grace period to go with [`Self::sound_pre_stop`]. Never less than it has.
    pub fn sound_grace(&self) -> Seconds {
        let usual = |stop: &Stop| stop.program.and_then(|it| it.default_graceful_timeout()).unwrap_or(USUAL_WORK);
        let needed =
            self.grace_for(|stop| self.sound_pre_stop(stop) + self.work_of(stop).unwrap_or_else(|| usual(stop)));
        needed.max(self.grace_period.or_zero())
    }

    fn grace_for(&self, time: impl Fn(&Stop) -> Seconds) -> Seconds {
        let longest = self.stops.iter().map(|stop| time(stop) + stop.shutdown_delay.or_zero()).max();
        longest.unwrap_or(0) + self.buffer.or_zero()
    }
}
