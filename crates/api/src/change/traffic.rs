//! What a change does to requests.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use whatif_model::{Impact, Kind, NodeId, Seconds, Warning};
use whatif_sim::World;
use whatif_sim::traffic::{Audience, Disruption, Effect, KINDS, Symptom, WayIn, Windows, route_kinds_in_use};

use super::{Change, Finding, Severity, Topic};
use crate::ask::Wanted;
use crate::timers::TrafficSettings;
use crate::words::{self, agree, count, duration, short};
use crate::{Answer, Context, Error};

/// How many workloads a line names.
const FEW: usize = 3;
/// How many spans of time a workload lists.
const MAX_SPANS: usize = 20;

/// What else makes a change a no.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ChangeFailOn {
    /// Requests are predicted to fail in a way that users would notice.
    Downtime,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TrafficEffect {
    /// Requests are predicted to fail in a way that users would notice.
    pub downtime: bool,
    /// The workloads whose requests fail, by name.
    pub workloads: Vec<WorkloadEffect>,
    /// Services and routes whose load balancers send requests through the nodes that go, as `namespace/Kind/name`.
    pub through_nodes: Vec<String>,
    /// Workloads that lose a pod, and have a timer that neither the spec nor the question states.
    pub uncertain: Vec<String>,
    /// Kinds that the input lacks, so that a way in may have been missed.
    pub unseen: Vec<&'static str>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WorkloadEffect {
    pub workload: String,
    pub exposure: Audience,
    /// Users would notice, so it counts as downtime.
    pub noticed: bool,
    /// One of its Services has no healthy target.
    pub no_target: FailingTime,
    /// The part of that in which a new pod was Ready, and the load balancer was still registering it.
    pub registering_seconds: Seconds,
    /// Requests are sent to a stopped process.
    pub stopped_process: FailingTime,
    /// Its pods in which SIGKILL, or the end of a mesh's proxy, may cut requests.
    pub killed_pods: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FailingTime {
    /// Without a last span that never ends.
    pub seconds: Seconds,
    pub endless: bool,
    /// The first few, each with its start and its end, if it has one.
    pub spans: Vec<(Seconds, Option<Seconds>)>,
}

/// The traffic side of one question.
pub(crate) struct Watch<'a> {
    pub settings: &'a TrafficSettings,
    pub fail_on: Option<ChangeFailOn>,
    /// The nodes that the change empties or loses.
    pub nodes: &'a [NodeId],
    /// If they die, how long the control plane takes to notice.
    pub noticed: Option<Seconds>,
}

impl Watch<'_> {
    /// What users would notice of the world's trace.
    pub fn effect(&self, context: &Context<'_>, world: &World) -> Result<Effect, Error> {
        let said = self.settings.statements()?;
        let is_read = context.wanted == Wanted::Answer || self.fail_on.is_some();
        Ok(if is_read { Effect::of(world, &said, self.nodes, self.noticed) } else { Effect::default() })
    }

    /// Adds the effect to an answer, whose verdict changes only if the question asks for that.
    pub fn complete<R>(
        &self,
        context: &mut Context<'_>,
        effect: Effect,
        mut answer: Answer<R>,
        change: impl FnOnce(&mut R) -> &mut Change,
    ) -> Result<Answer<R>, Error> {
        let unseen: Vec<Kind> = KINDS.into_iter().filter(|kind| !context.cluster.provenance.knows(*kind)).collect();
        let downtime = effect.disrupted.iter().any(Disruption::is_noticed)
            || (self.noticed.is_some() && !effect.through_nodes.is_empty());
        let matters = self.fail_on.is_some();
        context.warn(effect.warnings.iter().cloned().update(|warning| match warning {
            Warning::AnnotationUnused { impact, .. } if !matters => *impact = Impact::Note,
            _ => {}
        }));
        if matters {
            let (custom, built_in): (Vec<Kind>, Vec<Kind>) = unseen.iter().partition(|kind| kind.is_custom());
            context.depends_on(&built_in);
            context.assumes_none(&custom);
            if effect.disrupted.iter().any(|it| !it.is_noticed()) {
                context.depends_on(&route_kinds_in_use(context.cluster));
            }
            context.warn(uncertainty(&effect));
        }
        if matters && downtime && answer.ok {
            let names = effect.disrupted.iter().filter(|it| it.is_noticed()).map(|it| short(&it.workload));
            let names = names.chain(
                effect.through_nodes.iter().filter(|_| self.noticed.is_some()).map(|it| it.service.key.to_string()),
            );
            answer.ok = false;
            // The search for remedies knows of room and budgets, and has nothing to offer here.
            context.observations.is_searchable = false;
            let names = names.unique().collect_vec();
            answer.headline = super::Detail::headline(|detail| {
                format!("Requests to {} would fail on the way.", detail.list(&names, "workload"))
            });
        }
        let change = change(&mut answer.report);
        change.add_findings(self.findings(&effect));
        change.match_verdict(answer.ok);
        let objects = effect.through_nodes.iter().map(object_of);
        change.traffic = Some(TrafficEffect {
            downtime,
            workloads: effect.disrupted.iter().map(workload).collect(),
            through_nodes: objects.unique().collect(),
            uncertain: effect.uncertain.iter().map(ToString::to_string).collect(),
            unseen: unseen.into_iter().map(Kind::name).collect(),
        });
        Ok(answer)
    }

    fn findings(&self, effect: &Effect) -> Vec<Finding> {
        let grave = if self.fail_on.is_some() { Severity::Error } else { Severity::Warning };
        let mut lines: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for it in &effect.disrupted {
            let late = if it.registering.is_empty() {
                ""
            } else {
                ", as the old pods go before the load balancer has the new ones"
            };
            let sorts = [
                (it.no_target.noticed, time(&it.no_target.extent).map(|(size, text)| (size, text + late))),
                (it.stopped.noticed, time(&it.stopped.extent)),
                (it.killed.noticed, Some((it.killed.extent as Seconds, count(it.killed.extent, "pod")))),
            ];
            for (sort, (seen, size)) in sorts.into_iter().enumerate() {
                let Some(((audience, symptom), (size, text))) = seen.zip(size) else { continue };
                let name = format!("{} ({text})", short(&it.workload));
                lines.entry((sort, symptom)).or_default().push((audience, Reverse(size), name));
            }
        }
        let line = |((sort, symptom), mut entries): ((usize, Symptom), Vec<(Audience, _, String)>)| {
            entries.sort();
            let what = match (sort, symptom) {
                (0, Symptom::Refused | Symptom::Timeout) => "no pod to answer".to_owned(),
                (0, _) => format!("{}, no healthy target", symptom_word(symptom)),
                (1, _) if self.noticed.is_some() => format!("{}, sent to a dead node", symptom_word(symptom)),
                (1, _) => format!("{}, sent to a stopped process", symptom_word(symptom)),
                _ => "cut off under way".to_owned(),
            };
            let text = format!("{what}: {}", words::some_of(entries.iter().map(|it| &it.2), FEW));
            // The report's own lines warn of a workload inside the cluster that has no pod.
            let is_grave = self.fail_on.is_some() || entries[0].0 == Audience::External;
            Finding {
                severity: if is_grave { grave } else { Severity::Info },
                ..Finding::new(Topic::Traffic, "", text)
            }
        };
        let mut findings: Vec<Finding> = lines.into_iter().map(line).collect();
        if let Some(last) = findings.last_mut().filter(|_| self.noticed.is_none()) {
            last.details.push("`whatif traffic` shows why, and the fix".to_owned());
        }
        let services = effect.through_nodes.iter().map(|way| &way.service.key).dedup().collect_vec();
        if !services.is_empty() {
            let (names, nodes) = (words::some_of(services, FEW), agree(self.nodes.len(), "this node", "these nodes"));
            let (severity, what) = match self.noticed {
                Some(_) => (grave, "and fail until the load balancer's health checks notice"),
                None => (Severity::Info, "so the load balancer must drop a node before it is shut down"),
            };
            let text = format!("requests to {names} pass through {nodes}, wherever the pods are, {what}");
            findings.push(Finding { severity, ..Finding::new(Topic::Traffic, "", text) });
        }
        findings
    }
}

pub(crate) fn symptom_word(symptom: Symptom) -> &'static str {
    match symptom {
        Symptom::Unavailable => "503",
        Symptom::BadGateway => "502",
        Symptom::Refused => "refused",
        Symptom::Timeout => "timeout",
        Symptom::Cut => "cut",
    }
}

/// `namespace/Kind/name`.
pub(crate) fn object_of(way: &WayIn) -> String {
    let (kind, key) = way.object();
    format!("{}/{}/{}", key.namespace, kind.name(), key.name)
}

fn time(windows: &Windows) -> Option<(Seconds, String)> {
    match windows.seconds() {
        _ if windows.is_endless() => Some((Seconds::MAX, "for good".to_owned())),
        0 => None,
        seconds => Some((seconds, duration(seconds))),
    }
}

fn uncertainty(effect: &Effect) -> Option<Warning> {
    (!effect.uncertain.is_empty()).then(|| Warning::ShutdownTimersUnknown { workloads: effect.uncertain.clone() })
}

fn workload(disruption: &Disruption) -> WorkloadEffect {
    let time = |windows: &Windows| FailingTime {
        seconds: windows.seconds(),
        endless: windows.is_endless(),
        spans: windows.spans().take(MAX_SPANS).collect(),
    };
    WorkloadEffect {
        workload: disruption.workload.to_string(),
        exposure: disruption.audience,
        noticed: disruption.is_noticed(),
        no_target: time(&disruption.no_target.extent),
        registering_seconds: disruption.registering.seconds(),
        stopped_process: time(&disruption.stopped.extent),
        killed_pods: disruption.killed.extent,
    }
}
