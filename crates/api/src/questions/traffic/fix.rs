//! The values that close a workload's gaps.

use whatif_model::{Kind, PreStop, Seconds, WorkloadKind};
use whatif_sim::traffic::{FailureCause, Gate, INJECTION_LABEL, KEEP_ALIVE_MARGIN, Profile, Stop};

use super::{App, TrafficFix};
use crate::timers::Timers;
use crate::words;

pub(super) fn of(app: &App, profile: &Profile, kubectl_flags: &[String]) -> Option<TrafficFix> {
    let (mut timers, mut steps, mut hooks) = (Timers::default(), Vec::new(), Vec::new());
    let whole = |seconds: Seconds| u32::try_from(seconds).ok();
    let causes: Vec<FailureCause> = profile.failures().iter().map(|failure| failure.cause).collect();

    for stop in profile.stops.iter().filter(|stop| stop.pre_stop.seconds.is_some()) {
        let (name, needed) = (&stop.container, profile.sound_pre_stop(stop));
        if needed > stop.pre_stop.or_zero() {
            timers.pre_stop = timers.pre_stop.max(whole(needed));
        }
        match stop.hook {
            _ if needed == 0 => {}
            Some(PreStop::Opaque) if needed == stop.pre_stop.or_zero() => {}
            Some(PreStop::ExecSleep(has)) if has >= needed => {}
            Some(PreStop::Sleep(has)) if has >= needed && profile.has_native_sleep => {}
            _ if stop.is_injected => {
                steps.push(format!("have the injected container {name} serve for {needed} s after the pod is deleted"))
            }
            // The command may do more than sleep, and we do not keep it.
            Some(PreStop::ExecSleep(_) | PreStop::Opaque) => {
                steps.push(format!("make the preStop command of {name} sleep for {needed} s"))
            }
            None | Some(PreStop::Sleep(_)) => hooks.push(hook(stop, needed, profile.has_native_sleep)),
        }
    }
    let is_tight = timers.pre_stop.is_some() || profile.grace_period.or_zero() < profile.least_grace();
    let grace = if is_tight { profile.sound_grace() } else { profile.grace_period.or_zero() };
    timers.grace_period = whole(grace).filter(|_| grace > profile.grace_period.or_zero());

    if causes.contains(&FailureCause::ShortGracefulTimeout) {
        let needed = profile.request_time.seconds;
        steps.push(format!(
            "have the process finish its requests after SIGTERM{}",
            needed.map(|it| format!(", for {it} s")).unwrap_or_default()
        ));
    }
    if profile.closes_idle_connections_first() {
        let needed = profile.idle_timeout.or_zero() + KEEP_ALIVE_MARGIN;
        let setting = profile.front_program.and_then(|program| program.keep_alive_setting(needed));
        timers.keep_alive = whole(needed);
        steps.push(format!(
            "raise the keep-alive to {needed} s{}",
            setting.map(|it| format!(": {it}")).unwrap_or_default()
        ));
    }
    let mut commands = Vec::new();
    if let Some((step, arguments)) = gate_step(app, profile) {
        let command = ["kubectl".to_owned()].into_iter().chain(arguments.clone()).chain(kubectl_flags.iter().cloned());
        commands.extend((!arguments.is_empty()).then(|| words::command(command)));
        timers.readiness_gate = profile.gate.is_absent().then_some(true);
        steps.push(step);
    }
    if causes.contains(&FailureCause::SingleReplica) {
        steps.push("run two or more replicas, with a PDB that allows one".to_owned());
    }
    if causes.contains(&FailureCause::RolloutStopsAll) {
        steps.push("use RollingUpdate with maxUnavailable: 0".to_owned());
    }
    let patch = patch(app, Some(grace).filter(|grace| *grace > app.written.spec.grace()), &hooks);
    (patch.is_some() || !steps.is_empty()).then_some(TrafficFix { timers, patch, steps, commands })
}

/// With the arguments of the kubectl command that takes it, if there is one.
fn gate_step(app: &App, profile: &Profile) -> Option<(String, Vec<String>)> {
    let (namespace, label) = (app.key.namespace.as_str(), format!("{INJECTION_LABEL}=enabled"));
    let name = format!("{}/{}", app.key.kind.as_str().to_lowercase(), app.key.name);
    let (step, arguments): (_, &[&str]) = match profile.gate {
        Gate::Missing if profile.has_aws_pod_targets() => (
            "label the namespace, so that new pods get a readiness gate",
            &["label", "--overwrite", "namespace", namespace, &label],
        ),
        Gate::Missing => ("give its pods a readiness gate that waits for the load balancer", &[]),
        Gate::Predated(_) => {
            ("restart it, so that every pod has a readiness gate", &["rollout", "restart", "-n", namespace, &name])
        }
        Gate::Useless(_) if profile.blind_time() > 0 => {
            ("have the load balancer target pod IPs, with a readiness gate", &[])
        }
        _ => return None,
    };
    Some((step.to_owned(), arguments.iter().map(ToString::to_string).collect()))
}

/// An entry of `containers`.
fn hook(stop: &Stop, seconds: Seconds, has_native_sleep: bool) -> String {
    let action = match (has_native_sleep, stop.hook) {
        (true, _) => format!("sleep: {{seconds: {seconds}}}"),
        (false, None) => format!("exec: {{command: [sleep, \"{seconds}\"]}}"),
        (false, Some(_)) => format!("sleep: null, exec: {{command: [sleep, \"{seconds}\"]}}"),
    };
    format!("- name: {}\n  lifecycle: {{preStop: {{{action}}}}}\n", scalar(&stop.container))
}

fn patch(app: &App, grace: Option<Seconds>, hooks: &[String]) -> Option<String> {
    let grace = grace.map(|seconds| format!("terminationGracePeriodSeconds: {seconds}\n"));
    let containers = (!hooks.is_empty()).then(|| format!("containers:\n{}", hooks.concat()));
    let spec: String = grace.into_iter().chain(containers).collect();
    let (namespace, name) = (scalar(&app.key.namespace), scalar(&app.key.name));
    let head = Kind::of_workload(&app.key.kind).map(|kind| {
        format!(
            "apiVersion: {}\nkind: {}\nmetadata: {{name: {name}, namespace: {namespace}}}\n",
            kind.api_version(),
            kind.name()
        )
    });
    let (path, indent) = match app.key.kind {
        WorkloadKind::Pod => ("spec:\n", "  "),
        _ => ("spec:\n  template:\n    spec:\n", "      "),
    };
    let lines: String = spec.lines().flat_map(|line| [indent, line, "\n"]).collect();
    (!spec.is_empty()).then(|| format!("{}{path}{lines}", head.unwrap_or_default()))
}

/// A name, quoted unless YAML is sure to read it as that text.
fn scalar(name: &str) -> String {
    let is_word = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
        && !["y", "n", "yes", "no", "on", "off", "true", "false", "null"].contains(&name);
    if is_word { name.to_owned() } else { serde_json::Value::from(name).to_string() }
}
