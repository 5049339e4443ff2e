//! Jobs and CronJobs.

use whatif_model::{ControllerSpec, DisruptionAction, Job, Workload, WorkloadKind};

use super::meta::{Condition, Head};
use super::pod_spec::Template;
use super::scalars::Time;
use super::scalars::{Word, words};
use super::selectors::LabelSelector;
use super::wire::wire;
use super::workload::workload;

/// After any of these, the Job makes no more pods.
const FINAL_CONDITIONS: [&str; 4] = ["Complete", "Failed", "SuccessCriteriaMet", "FailureTarget"];

wire! {
    pub(super) struct Body<'a> {
        spec: Spec<'a>,
        status: Status<'a>,
    }

    pub(super) struct Spec<'a> {
        parallelism: Option<u32>,
        completions: Option<u32>,
        backoff_limit "backoffLimit": Option<u32>,
        backoff_limit_per_index "backoffLimitPerIndex": Option<u32>,
        replacement "podReplacementPolicy": Word<Replacement>,
        failure_policy "podFailurePolicy": Option<FailurePolicy<'a>>,
        suspend: bool,
        deadline "activeDeadlineSeconds": Option<i64>,
        selector: Option<LabelSelector<'a>>,
        template: Template<'a>,
    }

    pub(super) struct FailurePolicy<'a> {
        rules: Vec<FailureRule<'a>>,
    }

    pub(super) struct FailureRule<'a> {
        action: Word<Action>,
        conditions "onPodConditions": Vec<Condition<'a>>,
    }

    pub(super) struct Status<'a> {
        succeeded: u32,
        failed: u32,
        started "startTime": Time,
        completed "completionTime": Time,
        conditions: Vec<Condition<'a>>,
    }

    pub(super) struct CronBody<'a> {
        spec: CronSpec<'a>,
    }

    pub(super) struct CronSpec<'a> {
        suspend: bool,
        job "jobTemplate": Body<'a>,
    }
}

words! {
    pub(super) enum Replacement { TerminatingOrFailed, Failed }
    pub(super) enum Action { Count, Ignore, FailJob, FailIndex }
}

pub(super) fn job(head: &Head<'_>, body: Body<'_>) -> Workload {
    body.workload(head, WorkloadKind::Job, ControllerSpec::Job(body.job()))
}

pub(super) fn cron_job(head: &Head<'_>, CronBody { spec }: CronBody<'_>) -> Workload {
    let job = Job { suspended: spec.suspend, ..spec.job.job() };
    spec.job.workload(head, WorkloadKind::CronJob, ControllerSpec::CronJob(job))
}

impl Body<'_> {
    fn workload(&self, head: &Head<'_>, kind: WorkloadKind, controller: ControllerSpec) -> Workload {
        Workload {
            replicas: self.spec.parallelism,
            // Nobody applies the Jobs that a CronJob makes.
            fingerprint: head
                .controller()
                .map_or_else(|| super::fingerprint::of(head, &kind), |_| None)
                .map(Into::into),
            selector: self.spec.selector.as_ref().map(LabelSelector::selector),
            ..workload(head, kind, &self.spec.template, controller)
        }
    }

    fn job(&self) -> Job {
        let Self { spec, status } = self;
        let default_limit = if spec.backoff_limit_per_index.is_some() { i32::MAX.unsigned_abs() } else { 6 };
        Job {
            completions: spec.completions.or(spec.parallelism.is_none().then_some(1)),
            succeeded: status.succeeded,
            failed: status.failed,
            backoff_limit: spec.backoff_limit.unwrap_or(default_limit),
            waits_for_failure: spec.replacement.is(Replacement::Failed) || spec.failure_policy.is_some(),
            on_disruption: spec.failure_policy.as_ref().map(FailurePolicy::on_disruption).unwrap_or_default(),
            suspended: spec.suspend,
            started: status.started.0,
            completed: status.completed.0,
            deadline: spec.deadline,
            finished: status.conditions.iter().any(|c| c.is_true() && FINAL_CONDITIONS.contains(&&*c.kind)),
        }
    }
}

impl FailurePolicy<'_> {
    fn on_disruption(&self) -> DisruptionAction {
        let is_disruption = |c: &Condition<'_>| c.kind == "DisruptionTarget" && (c.is_true() || c.status.is_empty());
        match self.rules.iter().find(|rule| rule.conditions.iter().any(is_disruption)).and_then(|rule| rule.action.0) {
            Some(Action::Ignore) => DisruptionAction::Ignore,
            Some(Action::FailJob) => DisruptionAction::FailJob,
            Some(Action::Count | Action::FailIndex) | None => DisruptionAction::Count,
        }
    }
}
