//! Anything that makes pods.

use std::sync::Arc;

use whatif_model::{
    ClaimSpec, ControllerSpec, Labels, Operator, Owner, PodTemplate, Requirement, Selector, Spread, Strategy, Sym,
    TermKind, VolumeSource, Workload, WorkloadKind, keys,
};

use super::Item;

/// The value that stands for a generated label's, which cannot be known beforehand.
const GENERATED: &str = "<generated>";
const JOB_NAME_KEYS: [&str; 2] = ["job-name", "batch.kubernetes.io/job-name"];
const JOB_UID_KEYS: [&str; 2] = ["controller-uid", "batch.kubernetes.io/controller-uid"];
/// Labels that differ from pod to pod.
pub(crate) const OWN_KEYS: [&str; 2] = [keys::STATEFUL_POD_NAME, keys::POD_INDEX];
/// A StatefulSet's pods are looked at one by one up to here.
const MAX_ORDINALS: u32 = 1000;

#[derive(Clone, Debug)]
pub(crate) struct App<'a> {
    pub item: Item<'a>,
    pub key: Owner,
    /// `None` for a bare pod and for a custom kind.
    pub workload: Option<Arc<Workload>>,
    pub template: PodTemplate,
    /// The template's, and those that its controller adds.
    pub labels: Labels,
    /// The path of its pod template in its document.
    pub template_path: &'static str,
    /// As stated. `None` if omitted.
    pub replicas: Option<u32>,
    /// The position of each spread constraint in the document, where invalid ones stand between them.
    pub spread_positions: Option<Vec<usize>>,
    pub scaler: Option<Scaler<'a>>,
    /// The value of `helm.sh/hook`.
    pub hook: Option<String>,
}

/// A HorizontalPodAutoscaler, or a KEDA ScaledObject.
#[derive(Clone, Debug)]
pub(crate) struct Scaler<'a> {
    pub item: Item<'a>,
    pub target: (Sym, Sym),
    pub least: u32,
    pub most: u32,
}

impl<'a> App<'a> {
    pub fn new(item: Item<'a>, key: Owner, workload: Option<Arc<Workload>>, template: PodTemplate) -> Self {
        let generated: &[&str] = match key.kind {
            WorkloadKind::Deployment => &[keys::TEMPLATE_HASH],
            WorkloadKind::StatefulSet => &[keys::REVISION_HASH, keys::STATEFUL_POD_NAME, keys::POD_INDEX],
            WorkloadKind::DaemonSet => &[keys::REVISION_HASH],
            WorkloadKind::Job => &JOB_UID_KEYS,
            WorkloadKind::CronJob => &[JOB_UID_KEYS, JOB_NAME_KEYS].concat(),
            _ => &[],
        };
        let job_names = JOB_NAME_KEYS.iter().filter(|_| key.kind == WorkloadKind::Job).map(|it| (*it, &*key.name));
        let added: Labels = generated.iter().map(|key| (*key, GENERATED)).chain(job_names).collect();
        Self {
            labels: added.merged(&template.labels),
            replicas: workload.as_ref().and_then(|workload| workload.replicas),
            hook: workload.as_ref().and_then(|it| it.annotations.value("helm.sh/hook")).map(ToString::to_string),
            template_path: "",
            spread_positions: None,
            scaler: None,
            item,
            key,
            workload,
            template,
        }
    }

    pub fn is(&self, kind: WorkloadKind) -> bool {
        self.key.kind == kind
    }

    /// Its controller keeps a number of interchangeable pods running.
    pub fn is_replicated(&self) -> bool {
        use WorkloadKind::{Deployment, ReplicaSet, ReplicationController, StatefulSet};
        matches!(self.key.kind, Deployment | ReplicaSet | ReplicationController | StatefulSet)
            || (matches!(self.key.kind, WorkloadKind::Other(_)) && (self.replicas.is_some() || self.scaler.is_some()))
    }

    /// Its pods run to an end.
    pub fn is_task(&self) -> bool {
        self.is(WorkloadKind::Job)
            || self.is(WorkloadKind::CronJob)
            || (self.is(WorkloadKind::Pod) && self.hook.is_some())
    }

    /// It only exists after `helm test`.
    pub fn is_test(&self) -> bool {
        self.hook.as_ref().is_some_and(|hooks| hooks.split(',').all(|hook| hook.trim().starts_with("test")))
    }

    /// The fewest pods that it runs, when it runs any. `None` if its spec does not tell.
    pub fn least(&self) -> Option<u32> {
        match &self.scaler {
            Some(scaler) => Some(scaler.least.max(1)),
            None if self.is_replicated() || self.is(WorkloadKind::Pod) => Some(self.replicas.unwrap_or(1)),
            None => None,
        }
    }

    /// The most pods that it runs, outside a rollout.
    pub fn most(&self) -> Option<u32> {
        self.scaler.as_ref().map(|scaler| scaler.most).or(self.least())
    }

    /// The number that it has now, or starts with.
    pub fn usual(&self) -> u32 {
        let stated = self.replicas.unwrap_or(1);
        self.scaler.as_ref().map_or(stated, |scaler| stated.min(scaler.most).max(scaler.least).max(1))
    }

    pub fn is_selected_by(&self, selector: &Selector) -> bool {
        match self.pods_by_name(selector) {
            Some(pods) => pods > 0,
            None => selector.requirements().iter().all(|requirement| self.meets(requirement)),
        }
    }

    pub fn meets(&self, requirement: &Requirement) -> bool {
        match self.labels.get(&requirement.key) {
            Some(value) if value == GENERATED => requirement.operator != Operator::DoesNotExist,
            value => requirement.accepts(value),
        }
    }

    /// How many pods of a StatefulSet it selects, if it tells them apart.
    pub fn pods_by_name(&self, selector: &Selector) -> Option<u32> {
        let ControllerSpec::StatefulSet(set) = &self.workload.as_ref()?.controller else { return None };
        selector.requirements().iter().find(|requirement| OWN_KEYS.contains(&&*requirement.key))?;
        let is_selected = |ordinal: &u32| {
            selector.requirements().iter().all(|requirement| match requirement.key.as_str() {
                keys::STATEFUL_POD_NAME => requirement.accepts(Some(&format!("{}-{ordinal}", self.key.name).into())),
                keys::POD_INDEX => requirement.accepts(Some(&ordinal.to_string().into())),
                _ => self.meets(requirement),
            })
        };
        let end = set.first_ordinal.saturating_add(self.usual().clamp(1, MAX_ORDINALS));
        Some((set.first_ordinal..end).filter(is_selected).count() as u32)
    }

    /// The path of a field of its pod template.
    pub fn path(&self, field: &str) -> String {
        format!("{}.{field}", self.template_path)
    }

    /// Each valid spread constraint, with its path.
    pub fn spreads(&self) -> impl Iterator<Item = (String, &Spread)> {
        self.template.spec.placement.spread.iter().enumerate().map(|(index, spread)| {
            let position = self.spread_positions.as_ref().map_or(index, |positions| positions[index]);
            (self.path(&format!("spec.topologySpreadConstraints.{position}")), spread)
        })
    }

    /// Whether a constraint's `matchLabelKeys` confine it to pods of one revision of this very workload.
    pub fn counts_one_revision(&self, label_keys: &[Sym]) -> bool {
        let is_revision = |key: &Sym| key.ends_with(keys::TEMPLATE_HASH) || key == keys::REVISION_HASH;
        let is_custom = matches!(self.key.kind, WorkloadKind::Other(_));
        label_keys
            .iter()
            .any(|key| (is_revision(key) && is_custom) || self.labels.get(key).is_some_and(|it| it == GENERATED))
    }

    /// The topology keys of its terms of this kind that select its own pods.
    pub fn own_terms(&self, is_wanted: impl Fn(TermKind) -> bool) -> impl Iterator<Item = &Sym> {
        let terms = self.template.spec.placement.pod_terms.iter().filter(move |term| is_wanted(term.kind));
        let own = terms.filter(|term| term.selector.as_ref().is_some_and(|selector| self.is_selected_by(selector)));
        own.map(|term| &term.topology_key)
    }

    /// The values of a node label that its node selector and required affinity allow. `None` if they name none.
    pub fn allowed_values(&self, key: &str) -> Option<Vec<Sym>> {
        let placement = &self.template.spec.placement;
        if let Some(value) = placement.node_selector.value(key) {
            return Some(vec![value.clone()]);
        }
        let mut values = Vec::new();
        for term in placement.required_nodes.as_ref()? {
            let naming = term.expressions.iter().filter(|it| it.key == key && it.operator == Operator::In);
            values.extend(naming.min_by_key(|it| it.values.len())?.values.iter().cloned());
        }
        values.sort();
        values.dedup();
        Some(values)
    }

    /// All its pods must be on one node.
    pub fn is_on_one_node(&self) -> bool {
        self.template.node.is_some()
            || self.allowed_values(keys::HOSTNAME).is_some_and(|nodes| nodes.len() == 1)
            || self.own_terms(|kind| kind == TermKind::RequiredAffinity).any(|key| key == keys::HOSTNAME)
    }

    /// Its pods limit where each other can go.
    pub fn crowds_itself(&self) -> bool {
        let spec = &self.template.spec;
        spec.host_ports().next().is_some()
            || spec.placement.spread.iter().any(|spread| spread.required)
            || self.own_terms(|kind| kind == TermKind::RequiredAntiAffinity).next().is_some()
    }

    pub fn strategy(&self) -> Option<Strategy> {
        match self.workload.as_ref()?.controller {
            ControllerSpec::Deployment { strategy, .. } | ControllerSpec::DaemonSet { strategy } => Some(strategy),
            _ => None,
        }
    }

    /// How many extra pods, and how many unavailable ones, a Deployment's rolling update allows at this size.
    pub fn rollout_limits(&self, replicas: u32) -> Option<(u32, u32)> {
        self.strategy().filter(|_| self.is(WorkloadKind::Deployment))?.fenceposts(replicas)
    }

    /// The claims that all its pods share, by name.
    pub fn shared_claims(&self) -> impl Iterator<Item = &Sym> {
        self.template.spec.volumes.iter().filter_map(|volume| match &volume.source {
            VolumeSource::Claim(name) => Some(name),
            _ => None,
        })
    }

    /// The claims that each pod gets for itself.
    pub fn own_claims(&self) -> Vec<(&Sym, &ClaimSpec)> {
        let ephemeral = self.template.spec.volumes.iter().filter_map(|volume| match &volume.source {
            VolumeSource::Ephemeral(spec) => Some((&volume.name, &**spec)),
            _ => None,
        });
        let templates = match self.workload.as_ref().map(|workload| &workload.controller) {
            Some(ControllerSpec::StatefulSet(set)) => set.claim_templates.as_slice(),
            _ => &[],
        };
        templates.iter().map(|template| (&template.name, &template.spec)).chain(ephemeral).collect()
    }
}

/// Whether a label's value comes from a controller, so that a selector on it cannot be looked up by value.
pub(super) fn is_generated_key(key: &str) -> bool {
    [keys::TEMPLATE_HASH, keys::REVISION_HASH]
        .iter()
        .chain(&OWN_KEYS)
        .chain(&JOB_NAME_KEYS)
        .chain(&JOB_UID_KEYS)
        .any(|it| *it == key)
}
