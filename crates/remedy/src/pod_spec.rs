//! Edits to a workload's own scheduling rules, requests and update strategy.

use itertools::Itertools;
use whatif_model::resource::{CPU, MEMORY};
use whatif_model::{
    Cluster, ControllerSpec, IntOrPercent, Kind, PodSpec, PodTerm, Requirement, Role, Spread, Strategy, Sym, Taint,
    TermKind, Toleration, Workload, WorkloadKind, keys,
};
use whatif_scheduler::Plugin;
use whatif_sim::diagnosis::{Diagnosis, NodeGroup};

use crate::cause::Cause;
use crate::edit::{Change, Place, Risk, Step, UpdateStrategy};
use crate::safety;

/// A lowered request is a multiple of these: millicores, and bytes.
const GRAIN: [(&str, i64); 2] = [(CPU, 10), (MEMORY, 16 << 20)];

/// Makes the edits for one cause.
pub(crate) struct SpecEdits<'a> {
    cause: &'a Cause,
    workload: Option<&'a Workload>,
    /// As written, where that is known.
    pub spec: &'a PodSpec,
    is_in_manifest: bool,
}

impl<'a> SpecEdits<'a> {
    pub fn new(cause: &'a Cause, workload: Option<&'a Workload>, is_in_manifest: bool) -> Self {
        // `fit` answers for a manifest's pod without storing its workload.
        let is_stored = cause.pod.owner.is_some();
        let spec = workload.filter(|_| is_stored).map_or(&cause.pod.spec, |workload| &workload.template.spec);
        Self { cause, workload, spec, is_in_manifest }
    }

    pub fn is_rolling_out(&self) -> bool {
        let Some((_, end)) = self.cause.scene() else { return true };
        let sets = end.workloads.children(&self.cause.workload).filter(|set| set.replicas() > 0);
        sets.count() > 1 || self.cause.workload.kind == WorkloadKind::DaemonSet
    }

    /// Aims the step at the workload, if that can be edited.
    fn on_object(&self, step: Step) -> Option<Step> {
        let workload = &self.cause.workload;
        let kind = match workload.kind {
            _ if self.cause.is_described => return None,
            WorkloadKind::Pod => Kind::Pod,
            WorkloadKind::Deployment | WorkloadKind::StatefulSet | WorkloadKind::DaemonSet => {
                Kind::of_workload(&workload.kind)?
            }
            WorkloadKind::Job if self.is_in_manifest => Kind::Job,
            _ => return None,
        };
        let place = match kind {
            _ if self.is_in_manifest => Place::Manifest,
            Kind::Pod => Place::RecreatedPod,
            _ => Place::Cluster,
        };
        Some(step.on_workload(workload, kind, place))
    }

    /// For what a question's own fields can also say of its pod.
    fn on_object_or_question(&self, step: Step) -> Option<Step> {
        if self.cause.is_described { Some(step) } else { self.on_object(step) }
    }

    /// Its rules of placement protect a quorum or the cluster itself.
    pub fn is_vital(&self) -> bool {
        safety::guards_quorum(self.cause, self.workload) || safety::is_system(&self.cause.pod)
    }

    /// Keeps it on the operating system that it runs on now.
    pub fn select_os(&self, cluster: &Cluster) -> Option<Step> {
        let running =
            cluster.pods_of(&self.cause.workload).into_iter().map(|id| &cluster.pods[id]).filter(|pod| pod.ready);
        let os = running.filter_map(|pod| cluster.nodes[cluster.node_of(pod)?].os()).min()?;
        self.on_object(Step::new(Change::SelectOs(os.clone())))
    }

    pub fn no_surge(&self) -> Option<Step> {
        self.on_object(no_surge(self.workload?)?)
    }

    pub fn recreate(&self) -> Option<Step> {
        let step = Step::new(Change::Strategy(UpdateStrategy::Recreate)).risking(Risk::RolloutStopsAllPods);
        self.on_object(step).filter(|_| self.cause.workload.kind == WorkloadKind::Deployment)
    }

    /// A patch finds a constraint by its key, so it cannot tell two with the same key apart.
    fn edit_spread(&self, rule: &Spread, change: Change, risk: Risk) -> Option<Step> {
        self.spec.placement.spread.iter().filter(|it| it.topology_key == rule.topology_key).exactly_one().ok()?;
        self.on_object(Step::new(change).risking(risk))
    }

    pub fn honor_taints(&self, rule: &Spread) -> Option<Step> {
        let change = Change::HonorTaints { topology_key: rule.topology_key.clone(), max_skew: rule.max_skew };
        self.edit_spread(rule, change, Risk::TaintedDomainIgnored)
    }

    pub fn soften_spread(&self, rule: &Spread) -> Option<Step> {
        let change = Change::SoftenSpread { topology_key: rule.topology_key.clone(), max_skew: rule.max_skew };
        self.edit_spread(rule, change, Risk::UnevenSpread).filter(|_| rule.min_domains == 1)
    }

    pub fn soften_anti_affinity(&self) -> Option<Step> {
        let terms = &self.spec.placement.pod_terms;
        terms.iter().find(|term| term.kind == TermKind::RequiredAntiAffinity)?;
        let terms = terms.iter().map(|term| PodTerm::clone(term)).collect();
        self.on_object(Step::new(Change::SoftenAntiAffinity(terms)).risking(Risk::PodsFailTogether))
    }

    pub fn tolerate(&self, group: &NodeGroup, cluster: &Cluster) -> Option<Step> {
        let node = cluster.nodes.named(group.nodes.first()?);
        let node = node.filter(|node| group.has_only(Plugin::TaintToleration) && !node.is_control_plane())?;
        let repels = |it: &&Taint| it.forbids_scheduling() && !it.is_tolerated_by(&self.cause.pod.spec.tolerations);
        let taints = node.taints.iter().filter(repels).cloned().collect_vec();
        if taints.is_empty() || taints.iter().any(safety::is_system_taint) {
            return None;
        }
        let is_default = |it: &Toleration| {
            it.seconds == Some(300)
                && it.key.as_ref().is_some_and(|key| [keys::NOT_READY, keys::UNREACHABLE].contains(&key.as_str()))
        };
        let kept =
            self.spec.tolerations.iter().filter(|it| !self.cause.is_described && !is_default(it)).cloned().collect();
        self.on_object_or_question(Step::new(Change::Tolerate { taints, kept }).risking(Risk::RunsOnReservedNodes))
    }

    /// Ever deeper cuts, and never below half. A lone pod's first cut is what the nearest node lacks.
    pub fn lower_requests(&self, diagnosis: &Diagnosis) -> Vec<Step> {
        let has_siblings = self.workload.is_some_and(|workload| workload.replicas() > 1);
        let lowered_to = |percent: i64| {
            let shortfalls = &diagnosis.nearest_miss.as_ref().filter(|miss| miss.rules.is_empty())?.shortfalls;
            let (first, _) = shortfalls.first()?;
            let main = self.spec.containers.iter().filter(|container| container.role == Role::Main);
            let container = main.max_by_key(|container| container.requests.amount(first))?;
            let lower = |(name, lack): &(Sym, i64)| {
                let (grain, from) = (GRAIN.iter().find(|(known, _)| name == known)?.1, container.requests.amount(name));
                let share = from / 100 * percent + from % 100;
                // Each replica that shrinks makes room too, so a smaller cut may do.
                let to = if has_siblings { share } else { share.min(from - lack) } / grain * grain;
                (to > 0 && to >= from / 2 / grain * grain).then(|| (name.clone(), from, to))
            };
            let requests = shortfalls.iter().map(lower).collect::<Option<_>>()?;
            let change = Change::LowerRequests { container: container.name.clone(), requests };
            self.on_object_or_question(Step::new(change).risking(Risk::Starvation))
        };
        if has_siblings { [90, 75, 50] } else { [100, 75, 50] }.into_iter().filter_map(lowered_to).dedup().collect()
    }

    /// Only a selector that allows at most one node, or one zone.
    pub fn drop_selector(&self, key: &Sym, cluster: &Cluster) -> Option<Step> {
        let value = self.spec.placement.node_selector.get(key)?;
        let matching = cluster.nodes.meeting(&[Requirement::equals(key.clone(), value.clone())]);
        let step = Step::new(Change::DropNodeSelector { key: key.clone(), value: value.clone() });
        self.on_object(step.risking(Risk::RunsOnOtherNodes))
            .filter(|_| matching.len() <= 1 || *key == keys::ZONE || *key == keys::BETA_ZONE)
    }
}

/// Lets a rollout free the room that it needs. The step has no target yet.
pub(crate) fn no_surge(workload: &Workload) -> Option<Step> {
    let (strategy, risk) = match workload.controller {
        ControllerSpec::Deployment { strategy, .. } if workload.replicas() == 1 => {
            (strategy, Risk::RolloutStopsOnlyPod)
        }
        ControllerSpec::Deployment { strategy, .. } | ControllerSpec::DaemonSet { strategy } => {
            (strategy, Risk::RolloutOnePodShort)
        }
        _ => return None,
    };
    let Strategy::Rolling { max_surge, .. } = strategy else { return None };
    let surges = !matches!(max_surge, IntOrPercent::Count(0) | IntOrPercent::Percent(0));
    surges.then(|| Step::new(Change::Strategy(UpdateStrategy::NoSurge)).risking(risk))
}
