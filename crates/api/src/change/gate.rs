//! Which risks count: not those that are accepted, nor those of another team.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use whatif_check::{Ignore, RiskRule, has_expired, ignores};
use whatif_model::{Cluster, Labels, Owner, Selector, Sym, Warning};
use whatif_sim::Stall;
use whatif_sim::questions::audit::{Event, Harm, Risk, risks_in};
use whatif_sim::report::{Health, Outcome, PodProblem, PodResult, Report};

use super::{Change, Why};
use crate::ignore::{IgnoredRule, KnownFinding};
use crate::words::duration;
use crate::{Context, Error, RiskFinding, names, syntax};

/// Whose findings to give. The simulation still covers the whole cluster.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Team {
    /// Only those of this namespace.
    pub namespace: Option<String>,
    /// A label selector: only those of the workloads that it matches, by their own, their pods' or their namespace's labels.
    pub workloads: Option<String>,
    /// Give each its team: `namespace`, or `label=KEY`.
    pub by: Option<String>,
}

enum Grouping {
    Namespace,
    Label(String),
}

pub(crate) struct Gate<'a> {
    cluster: &'a Cluster,
    ignored: Vec<&'a IgnoredRule>,
    baseline: Vec<&'a KnownFinding>,
    namespace: Option<Sym>,
    selector: Option<Selector>,
    by: Option<Grouping>,
}

/// What was taken out of a report, so that its verdict and its words are about the rest.
#[derive(Default)]
pub(crate) struct SetAside {
    workloads: Vec<Health>,
    pods: Vec<PodResult>,
}

impl Team {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.grouping().and(self.selector()).map(drop)
    }

    fn selector(&self) -> Result<Option<Selector>, Error> {
        self.workloads.as_deref().map(syntax::label_selector).transpose().map_err(|error| error.in_field("workloads"))
    }

    fn grouping(&self) -> Result<Option<Grouping>, Error> {
        match self.by.as_deref().map(|by| (by, by.strip_prefix("label="))) {
            None => Ok(None),
            Some(("namespace", _)) => Ok(Some(Grouping::Namespace)),
            Some((_, Some(key))) if !key.is_empty() => Ok(Some(Grouping::Label(key.to_owned()))),
            Some((by, _)) => Err(Error::invalid("by", format!("{by:?} is neither `namespace` nor `label=KEY`"))),
        }
    }

    /// A selector that matches no node, and some workload, is about workloads. It gives the one that is left for nodes.
    pub(crate) fn taking<'s>(&self, cluster: &Cluster, selector: Option<&'s str>) -> (Self, Option<&'s str>) {
        let is_for_workloads = |text: &&str| {
            let parsed = syntax::label_selector(text).ok();
            parsed.is_some_and(|it| cluster.nodes.matching(&it).is_empty() && selects_any(cluster, &it))
        };
        match selector.filter(is_for_workloads) {
            Some(text) => {
                let workloads = Some(self.workloads.iter().map(String::as_str).chain([text]).join(","));
                (Self { workloads, ..self.clone() }, None)
            }
            None => (self.clone(), selector),
        }
    }
}

fn selects_any(cluster: &Cluster, selector: &Selector) -> bool {
    let workloads = cluster.pods.iter().map(|(_, pod)| cluster.workloads.of_pod(pod));
    workloads.unique().any(|workload| selector.matches(&labels_of(cluster, &workload)))
}

/// Its own labels and annotations, or else those of its first pod.
fn marks(cluster: &Cluster, workload: &Owner) -> (Labels, Labels) {
    match cluster.workloads.get(workload).filter(|it| !it.assumed) {
        Some(it) => (it.template.labels.merged(&it.labels), it.annotations.clone()),
        None => {
            let first = cluster.pods_of(workload).into_iter().map(|id| &cluster.pods[id]).min_by_key(|pod| &pod.key);
            first.map(|pod| (pod.labels.clone(), pod.annotations.clone())).unwrap_or_default()
        }
    }
}

fn labels_of(cluster: &Cluster, workload: &Owner) -> Labels {
    cluster.namespace_labels(&workload.namespace).merged(&marks(cluster, workload).0)
}

impl<'a> Gate<'a> {
    pub fn new(context: &Context<'a>, team: &Team) -> Result<Self, Error> {
        let (cluster, selector) = (context.cluster, team.selector()?);
        if let Some(selector) = selector.as_ref().filter(|selector| !selects_any(cluster, selector)) {
            return Err(Error::not_found(format!("no workload matches {selector}")).in_field("workloads"));
        }
        let namespace = team.namespace.as_deref().map(|name| names::namespace(cluster, name)).transpose()?;
        let (ignored, baseline) = (context.options.ignored.iter().collect(), context.options.baseline.iter().collect());
        Ok(Self { cluster, ignored, baseline, namespace, selector, by: team.grouping()? })
    }

    /// The same for the cluster as a change leaves it, with the question's own entries too.
    pub fn after(mut self, cluster: &'a Cluster, ignored: &'a [IgnoredRule], baseline: &'a [KnownFinding]) -> Self {
        self.ignored.extend(ignored);
        self.baseline.extend(baseline);
        Self { cluster, ..self }
    }

    pub fn is_narrowed(&self) -> bool {
        self.namespace.is_some() || self.selector.is_some()
    }

    pub fn shows(&self, workload: &Owner) -> bool {
        self.namespace.as_ref().is_none_or(|only| *only == workload.namespace)
            && self.selector.as_ref().is_none_or(|it| it.matches(&labels_of(self.cluster, workload)))
    }

    /// The finding for a risk, which is `grave` unless it is accepted. Its words are left to fill in.
    pub fn judge(&self, context: &mut Context<'_>, rule: RiskRule, workload: &Owner, is_grave: bool) -> RiskFinding {
        let (cluster, known) = (self.cluster, self.cluster.workloads.get(workload));
        let replicas = known.filter(|it| it.is_replicated()).map(|it| it.replicas() as usize);
        let has_one_replica = replicas.unwrap_or_else(|| cluster.pods_of(workload).len()) == 1;
        let (labels, annotations) = marks(cluster, workload);
        // A budget that allows nothing is where `check` has its finding.
        let budgets = cluster.budgets.in_namespace(&workload.namespace).filter(|budget| {
            rule == RiskRule::BLOCKS_DRAIN && budget.selector.as_ref().is_some_and(|it| it.matches(&labels))
        });
        let annotations = [annotations].into_iter().chain(budgets.map(|it| it.annotations.clone())).collect_vec();
        let annotated = ignores(annotations.iter().flat_map(Labels::iter).map(|(key, value)| (&**key, &**value)));
        let team = self.by.as_ref().map(|by| match by {
            Grouping::Namespace => workload.namespace.to_string(),
            Grouping::Label(key) => labels_of(cluster, workload).value(key).map(Sym::to_string).unwrap_or_default(),
        });
        let owner = known.and_then(|it| it.manager.as_ref()).map(ToString::to_string);
        RiskFinding {
            owner,
            team,
            ..self.finding(context, rule, workload.to_string(), annotated, has_one_replica, is_grave)
        }
    }

    /// For a risk to no one workload.
    pub fn judge_place(&self, context: &mut Context<'_>, rule: RiskRule, object: String) -> RiskFinding {
        RiskFinding {
            team: self.by.as_ref().map(|_| String::new()),
            ..self.finding(context, rule, object, Vec::new(), false, true)
        }
    }

    fn finding(
        &self,
        context: &mut Context<'_>,
        rule: RiskRule,
        object: String,
        annotated: Vec<Ignore>,
        has_one_replica: bool,
        is_grave: bool,
    ) -> RiskFinding {
        let source = self.cluster.provenance.source.as_str();
        let stated = self.ignored.iter().filter(|it| it.is_about(&object, [source].into_iter()));
        let stated =
            stated.map(|it| Ignore { rule: it.rule.clone(), reason: it.reason.clone(), expires: it.expires.clone() });
        let known =
            self.baseline.iter().filter(|it| it.object == object && (it.source.is_empty() || it.source == source));
        let known = known.map(|it| Ignore { rule: it.rule.clone(), reason: it.reason(), expires: it.expires.clone() });
        let all = annotated.into_iter().chain(stated).chain(known);
        let (expired, standing): (Vec<_>, Vec<_>) = all
            .filter(|it| !it.reason.is_empty() && rule.goes_by(&it.rule, has_one_replica))
            .partition(|it| has_expired(it.expires.as_deref()));
        let (accepted, expires) = standing.into_iter().next().map(|it| (it.reason, it.expires)).unzip();
        context.warn(
            expired.into_iter().filter(|_| accepted.is_none() && is_grave).filter_map(|it| {
                Some(Warning::IgnoreExpired { object: object.clone(), rule: it.rule, day: it.expires? })
            }),
        );
        let (text, why, fix, owner, team) = Default::default();
        let (fails, expires) = (is_grave && accepted.is_none(), expires.flatten());
        RiskFinding { rule: rule.name, object, owner, team, fails, text, why, fix, accepted, expires }
    }

    /// Lists the risks of one change, and takes those that do not count out of its report. A blocked pod always counts.
    pub fn set_aside(&self, context: &mut Context<'_>, report: &mut Report, event: Event, subject: &str) -> SetAside {
        let mut aside = Vec::new();
        for risk in risks_in(report, event, &Sym::default()) {
            let workload = &risk.health.workload;
            let is_blocked = report.pods_of(workload).iter().any(|it| it.outcome == Outcome::Blocked);
            let finding = self.judge(context, RiskRule::of(event, risk.harm), workload, risk.harm != Harm::Interrupted);
            if !is_blocked && (finding.accepted.is_some() || !self.shows(workload)) {
                aside.push(workload.clone());
            }
            if is_blocked || self.shows(workload) {
                let (text, fails) = (format!("{subject} {}", effect(&risk)), finding.fails || is_blocked);
                context.risks.push(RiskFinding { text, fails, why: why(&risk), fix: fix(&risk).to_owned(), ..finding });
            }
        }
        SetAside {
            workloads: report.workloads.extract_if(.., |it| aside.binary_search(&it.workload).is_ok()).collect(),
            pods: report.pods.extract_if(.., |it| aside.binary_search(&it.workload).is_ok()).collect(),
        }
    }
}

impl SetAside {
    /// The lists of pods and workloads are whole, whatever is accepted.
    pub fn restore(self, change: &mut Change) {
        if self.workloads.is_empty() {
            return;
        }
        change.workloads.extend(self.workloads.iter().map(super::workload));
        change.pods.extend(self.pods.iter().map(|it| super::pod(it, Why::given(it, None).as_ref())));
        change.workloads.sort_by(|a, b| a.workload.cmp(&b.workload));
        change.pods.sort_by(|a, b| a.workload.cmp(&b.workload));
    }
}

pub(crate) fn effect(risk: &Risk) -> String {
    match risk.harm {
        Harm::Down => "leaves it with no Ready pod, for good".to_owned(),
        Harm::BlocksDrain => "hangs on it".to_owned(),
        Harm::Degraded => format!("leaves it with {} of {} Ready", risk.health.ready, risk.health.desired),
        Harm::Interrupted => format!("leaves it with no Ready pod for about {}", duration(risk.seconds_at_zero)),
    }
}

pub(crate) fn why(risk: &Risk) -> Option<String> {
    Some(Why::given(risk.example.as_ref()?, Some(&risk.health))?.text)
}

pub(crate) const MEET_THE_POLICY: &str = "Change its template to meet that rule, or have the rule relaxed for it.";

/// What its owners would usually do. Unlike a remedy, it has not been tried.
pub(crate) fn fix(risk: &Risk) -> &'static str {
    let has_volume = risk.example.as_ref().is_some_and(|it| it.pod.claims().next().is_some());
    let is_operated = risk.health.manager.as_ref().is_some_and(|it| it.is_operator())
        || matches!(risk.health.workload.kind, whatif_model::WorkloadKind::Other(_));
    match risk.example.as_ref().and_then(|it| it.problem.as_deref()) {
        Some(PodProblem::Blocked(_)) if is_operated => "Give it another instance, in its operator's resource.",
        Some(PodProblem::Blocked(_)) if risk.health.pending > 0 => {
            "Make room for its new pods, which its PDB waits for."
        }
        Some(PodProblem::Blocked(_)) => {
            "Let one of its pods go at a time: add a replica, or give its PDB maxUnavailable: 1."
        }
        Some(PodProblem::NoController) => "Give it a controller, or delete it.",
        Some(PodProblem::NotCreated(Stall::Refused(_))) => MEET_THE_POLICY,
        Some(PodProblem::NeverGoes(_) | PodProblem::Stranded(_)) => {
            "Run a replica in another zone, or have lost nodes deleted."
        }
        Some(_) if has_volume => "Run another replica elsewhere, or move its data to storage that other nodes reach.",
        Some(PodProblem::Unschedulable(_)) => "Add room that it may use, or loosen what ties it to these nodes.",
        _ => "Run a replica more, on another node and in another zone.",
    }
}
