//! What a workload's spec tells about its pods, before any of them exists.

use crate::{
    ClaimSpec, ControllerSpec, Labels, Operator, Requirement, Selector, Spread, Strategy, Sym, TermKind, VolumeSource,
    Workload, WorkloadKind, keys,
};

/// Stands for the value of a label that a controller generates.
const GENERATED: &str = "<generated>";
const JOB_NAME_KEYS: [&str; 2] = ["job-name", "batch.kubernetes.io/job-name"];
const JOB_KEYS: [&str; 4] =
    ["controller-uid", "batch.kubernetes.io/controller-uid", JOB_NAME_KEYS[0], JOB_NAME_KEYS[1]];
/// The labels that differ between the pods of a StatefulSet.
pub const PER_POD_KEYS: [&str; 2] = [keys::STATEFUL_POD_NAME, keys::POD_INDEX];
/// The most pods of a StatefulSet that a selector is tried on, one by one.
const MAX_ORDINALS: u32 = 1000;

impl WorkloadKind {
    /// Whether the controller of some kind adds this label to its pods.
    pub fn any_adds(key: &str) -> bool {
        [Self::Deployment, Self::StatefulSet, Self::Job].iter().any(|kind| kind.added_label_keys().contains(&key))
    }

    /// The labels that its controller adds to each pod.
    fn added_label_keys(&self) -> &'static [&'static str] {
        match self {
            Self::Deployment => &[keys::TEMPLATE_HASH],
            Self::StatefulSet => &[keys::REVISION_HASH, keys::STATEFUL_POD_NAME, keys::POD_INDEX],
            Self::DaemonSet => &[keys::REVISION_HASH],
            Self::Job | Self::CronJob => &JOB_KEYS,
            _ => &[],
        }
    }
}

impl Workload {
    pub const HELM_HOOK: &str = "helm.sh/hook";
    const QUORUM: &str = "kube-whatif.io/quorum";

    pub fn is(&self, kind: WorkloadKind) -> bool {
        self.key.kind == kind
    }

    /// Its controller keeps a number of interchangeable pods running.
    pub fn is_replicated(&self) -> bool {
        use WorkloadKind::{Deployment, Other, ReplicaSet, ReplicationController, StatefulSet};
        matches!(self.key.kind, Deployment | ReplicaSet | ReplicationController | StatefulSet)
            || (matches!(self.key.kind, Other(_)) && self.replicas.is_some())
    }

    /// Its pods run to completion.
    pub fn is_batch(&self) -> bool {
        self.is(WorkloadKind::Job) || self.is(WorkloadKind::CronJob) || (self.is(WorkloadKind::Pod) && self.is_hook())
    }

    pub fn is_hook(&self) -> bool {
        self.annotations.has(Self::HELM_HOOK)
    }

    /// It only exists after `helm test`.
    pub fn is_test_hook(&self) -> bool {
        let events = self.annotations.value(Self::HELM_HOOK);
        events.is_some_and(|events| events.split(',').all(|event| event.trim().starts_with("test")))
    }

    /// The template's labels and those that its controller adds, with a stand-in for each generated value.
    pub fn pod_labels(&self) -> Labels {
        let value = |key| if self.generates(key) { GENERATED } else { &self.key.name };
        let added: Labels = self.key.kind.added_label_keys().iter().map(|key| (*key, value(key))).collect();
        added.merged(&self.template.labels)
    }

    /// Whether its pods have this label, with a value that cannot be known beforehand.
    fn generates(&self, key: &str) -> bool {
        self.key.kind.added_label_keys().contains(&key)
            && !self.template.labels.has(key)
            && !(self.is(WorkloadKind::Job) && JOB_NAME_KEYS.contains(&key))
    }

    /// Whether its pods may meet the requirement. A generated label is taken to have whatever value is asked for.
    pub fn meets(&self, requirement: &Requirement) -> bool {
        let is_added = || self.key.kind.added_label_keys().contains(&requirement.key.as_str());
        match self.template.labels.get(&requirement.key) {
            None if self.generates(&requirement.key) => requirement.operator != Operator::DoesNotExist,
            None if is_added() => requirement.accepts(Some(&self.key.name)),
            value => requirement.accepts(value),
        }
    }

    pub fn is_selected_by(&self, selector: &Selector) -> bool {
        match self.pods_selected_by_name(selector) {
            Some(pods) => pods > 0,
            None => selector.requirements().iter().all(|requirement| self.meets(requirement)),
        }
    }

    /// How many pods of a StatefulSet the selector matches. `None` unless it tells them apart.
    pub fn pods_selected_by_name(&self, selector: &Selector) -> Option<u32> {
        let ControllerSpec::StatefulSet(set) = &self.controller else { return None };
        selector.requirements().iter().find(|requirement| PER_POD_KEYS.contains(&&*requirement.key))?;
        let is_selected = |ordinal: &u32| {
            selector.requirements().iter().all(|requirement| match requirement.key.as_str() {
                keys::STATEFUL_POD_NAME => requirement.accepts(Some(&format!("{}-{ordinal}", self.key.name).into())),
                keys::POD_INDEX => requirement.accepts(Some(&ordinal.to_string().into())),
                _ => self.meets(requirement),
            })
        };
        let end = set.first_ordinal.saturating_add(self.replicas().clamp(1, MAX_ORDINALS));
        Some((set.first_ordinal..end).filter(is_selected).count() as u32)
    }

    /// Whether these `matchLabelKeys` confine a constraint to the pods of one revision of this workload.
    pub fn counts_one_revision(&self, label_keys: &[Sym]) -> bool {
        let is_revision = |key: &Sym| key.ends_with(keys::TEMPLATE_HASH) || key == keys::REVISION_HASH;
        let is_custom = matches!(self.key.kind, WorkloadKind::Other(_));
        label_keys.iter().any(|key| (is_revision(key) && is_custom) || self.generates(key))
    }

    /// Whether it stops working without a majority of its pods. `None` if nothing tells.
    pub fn needs_majority(&self) -> Option<bool> {
        match self.annotations.value(Self::QUORUM) {
            Some(stated) => Some(stated == "true"),
            None => {
                (self.is(WorkloadKind::StatefulSet) && self.template.spec.runs_quorum(&self.key.name)).then_some(true)
            }
        }
    }

    pub fn spreads(&self) -> impl Iterator<Item = &Spread> {
        self.template.spec.placement.spread.iter()
    }

    /// The topology keys of its required anti-affinity to its own pods.
    pub fn anti_affinity_keys(&self) -> impl Iterator<Item = &Sym> {
        self.own_terms(|kind| kind == TermKind::RequiredAntiAffinity)
    }

    /// The topology keys of its affinity terms of this kind that select its own pods.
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

    /// Its pods limit where each other can go: by host ports, a required spread or a required anti-affinity.
    pub fn keeps_pods_apart(&self) -> bool {
        self.template.spec.host_ports().next().is_some()
            || self.spreads().any(|spread| spread.required)
            || self.anti_affinity_keys().next().is_some()
    }

    pub fn strategy(&self) -> Option<Strategy> {
        match self.controller {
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
        let templates =
            if let ControllerSpec::StatefulSet(set) = &self.controller { &*set.claim_templates } else { &[] };
        templates.iter().map(|template| (&template.name, &template.spec)).chain(ephemeral).collect()
    }
}
