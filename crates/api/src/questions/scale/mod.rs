//! Can this workload have more replicas, and how many?

mod peak;

use whatif_model::{Cluster, HorizontalPodAutoscaler, Owner, Warning};
use whatif_sim::questions::fit::requests_of;
use whatif_sim::questions::scale::{self as sim, ScaleError, ScaleReport, Target};
use whatif_sim::report::{Outcome, PodResult};

use super::fit::Request;
use super::lookup::top;
use crate::change::{Change, Finding, Topic, Why};
use crate::change::{Detail, skew};
use crate::questions::prelude::*;

/// Can this workload have more replicas, and how many? With none of `replicas`, `add` and `max`, it doubles.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("examples" = [{"workload": "shop/Deployment/web", "add": 10, "trials": 3}]))]
pub struct ScaleQuestion {
    /// Such as `deploy/web` or `shop/Deployment/web`.
    /// Leave it out, with `peak`, to ask whether the peak fits.
    #[serde(default)]
    pub workload: String,
    pub namespace: Option<String>,
    /// Scale to this many.
    pub replicas: Option<u32>,
    /// Scale up by this many.
    pub add: Option<u32>,
    /// Scale to as many as fit without preempting.
    #[serde(default)]
    pub max: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Scale {
    #[serde(flatten)]
    pub change: Change,
    /// `namespace/Kind/name`, or `*` for all that are autoscaled. The numbers of replicas are then their totals.
    pub workload: String,
    /// Replicas before.
    pub from: u32,
    /// Replicas asked for.
    pub to: u32,
    /// Replicas in the end. It differs from `to` if a HorizontalPodAutoscaler undoes the change.
    pub ends_at: u32,
    /// The effective request of each new replica.
    pub requests: Vec<Request>,
    pub ceiling: Ceiling,
    pub autoscaler: Option<Autoscaler>,
}

/// How many replicas get a node without any pod being preempted.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Ceiling {
    pub replicas: u32,
    /// Such as `14 replicas` or `at least 1,006 replicas`.
    pub text: String,
    /// What stops the next one. Null if the search ended first, so that `replicas` is a lower bound.
    pub next: Option<Finding>,
}

/// The workload's HorizontalPodAutoscaler.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Autoscaler {
    /// `namespace/name`.
    pub name: String,
    pub min_replicas: u32,
    pub max_replicas: u32,
    /// Its maximum is within the ceiling.
    pub fits: bool,
    /// That, in words.
    pub text: String,
}

impl Ask for ScaleQuestion {
    type Report = Scale;

    fn validate(&self) -> Result<(), Error> {
        match self.target()? {
            Target::Double => Ok(()),
            _ if self.workload.is_empty() => Err(Error::invalid("workload", "name the workload to scale")),
            _ => Ok(()),
        }
    }

    fn takes_peak(&self) -> bool {
        self.workload.is_empty()
    }

    fn ask(&self, context: &mut Context<'_>) -> Result<Answer<Scale>, Error> {
        if self.workload.is_empty() {
            return peak::ask(context);
        }
        let (cluster, target) = (context.cluster, self.target()?);
        let named = names::workload(cluster, &self.workload, context.scope(self.namespace.as_deref()));
        let workload = top(cluster, &named.map_err(|error| error.in_field("workload"))?);
        let (workload, mut world) = (scaled_through(cluster, workload)?, context.world());
        let result = sim::scale(&mut world, &workload, target).map_err(|error| self.refusal(error))?;
        context.warn(result.autoscaler.as_ref().and_then(|(hpa, _)| stall_of(hpa)));
        let is_overruled = result.ends_at != result.to;
        let replicas = result.ends_at.min(result.ceiling.replicas);
        if (result.from + 1..result.to).contains(&replicas) || (result.to < replicas && replicas != result.from) {
            let added = self.add.and(replicas.checked_sub(result.from));
            context.observations.suggest(whatif_remedy::Change::AskForReplicas { replicas, added });
        }
        let mut report = Scale {
            change: Change::new(context, &result.report),
            workload: workload.to_string(),
            from: result.from,
            to: result.to,
            ends_at: result.ends_at,
            requests: requests_of(cluster, &result.template).iter().map(Request::from).collect(),
            ceiling: ceiling(&result),
            autoscaler: autoscaler(&result),
        };
        let ok = result.report.is_ok() && !is_overruled;
        report.change.add_findings(skew::over_max_skew(&world, [&workload].into_iter()));
        report.change.match_verdict(ok);
        Ok(Answer::new(ok, Detail::headline(|detail| report.headline(target, detail)), report))
    }
}

impl ScaleQuestion {
    fn target(&self) -> Result<Target, Error> {
        match (self.replicas, self.add, self.max) {
            (None, None, false) => Ok(Target::Double),
            (Some(replicas), None, false) => Ok(Target::Replicas(replicas)),
            (None, Some(more), false) => Ok(Target::Add(more)),
            (None, None, true) => Ok(Target::Max),
            _ => Err(Error::invalid(if self.max { "max" } else { "add" }, "give only one of replicas, add and max")),
        }
    }

    fn refusal(&self, error: ScaleError) -> Error {
        match error {
            ScaleError::Halt(halt) => halt.into(),
            ScaleError::TooMany(_) if self.add.is_some() => Error::invalid("add", error.to_string()),
            ScaleError::TooMany(_) if self.replicas.is_some() => Error::invalid("replicas", error.to_string()),
            _ => Error::new(ErrorKind::Unanswerable, error.to_string()).in_field("workload"),
        }
    }
}

/// An operator's resource stands for the one workload that it owns.
fn scaled_through(cluster: &Cluster, key: Owner) -> Result<Owner, Error> {
    let owned = cluster.workloads.children(&key).filter(|child| child.parent().is_none() && child.is_replicated());
    match &owned.map(|child| &child.key).collect_vec()[..] {
        [] => Ok(key),
        [only] => Ok((*only).clone()),
        several => {
            let error = Error::new(ErrorKind::Ambiguous, format!("{key} owns {} workloads", several.len()));
            Err(error.in_field("workload").suggesting(several.iter().take(5).map(ToString::to_string).collect()))
        }
    }
}

pub(super) fn stall_of(hpa: &HorizontalPodAutoscaler) -> Option<Warning> {
    let why = hpa.unable.clone().or(hpa.inactive.clone())?;
    Some(Warning::AutoscalerStalled { autoscaler: hpa.key.clone(), why })
}

fn ceiling(result: &ScaleReport) -> Ceiling {
    let sim::Ceiling { replicas, next } = &result.ceiling;
    let finding = |pod: &PodResult| {
        let topic = match pod.outcome {
            Outcome::Refused => Topic::Refused,
            Outcome::Gated => Topic::Gated,
            _ => Topic::Pending,
        };
        Some(Finding::because(
            topic,
            format!("replica {}", thousands(*replicas as usize + 1)),
            &Why::of(pod, &result.report)?,
        ))
    };
    let bound = if next.is_none() { "at least " } else { "" };
    let text = format!("{bound}{}", count(*replicas as usize, "replica"));
    Ceiling { replicas: *replicas, text, next: next.as_ref().and_then(finding) }
}

fn autoscaler(result: &ScaleReport) -> Option<Autoscaler> {
    let (autoscaler, fits) = result.autoscaler.as_ref()?;
    let (name, most) = (&autoscaler.key.name, autoscaler.max_replicas);
    let verdict = if *fits { "which fits".to_owned() } else { format!("but only {} fit", result.ceiling.replicas) };
    Some(Autoscaler {
        name: autoscaler.key.to_string(),
        min_replicas: autoscaler.min_replicas,
        max_replicas: most,
        fits: *fits,
        text: format!("{name} may go up to {}, {verdict}", count(most as usize, "replica")),
    })
}

impl Scale {
    /// It is about every autoscaled workload at once.
    pub fn is_peak(&self) -> bool {
        self.workload == peak::ALL
    }

    fn headline(&self, target: Target, detail: Detail) -> String {
        let (workload, harms) =
            (if detail == Detail::Gravest { "It" } else { &self.workload }, self.change.harms(detail));
        let step = format!("from {} to {}", thousands(self.from as usize), count(self.to as usize, "replica"));
        let but = if harms.is_empty() { String::new() } else { format!(", but {harms}") };
        match target {
            _ if self.ends_at != self.to => format!(
                "{workload} would not stay at {}: its HPA takes it to {}{}.",
                count(self.to as usize, "replica"),
                thousands(self.ends_at as usize),
                if harms.is_empty() { String::new() } else { format!(", and {harms}") }
            ),
            _ if self.change.workloads.iter().any(|it| !it.ok && it.workload.to_string() == self.workload) => {
                format!("{workload} cannot go {step}: {harms}.")
            }
            _ if self.change.workloads.iter().any(|it| !it.ok) => format!("{workload} would go {step}{but}."),
            Target::Max if self.to == self.from => {
                format!("{workload} has no room to grow past {}{but}.", self.ceiling.text)
            }
            Target::Max => format!("{workload} can grow from {} to {}{but}.", self.from, self.ceiling.text),
            _ if self.to == self.from => format!("{workload} has {} already{but}.", count(self.to as usize, "replica")),
            _ => format!("{workload} can go {step}{but}."),
        }
    }
}
