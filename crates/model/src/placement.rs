//! The rules by which a pod chooses its node.

use std::fmt;

use derive_more::Display;

use crate::{Labels, Requirement, Seconds, Selector, Shared, Sym};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Placement {
    pub node_selector: Labels,
    /// ORed terms. `None` allows every node, and an empty list none.
    pub required_nodes: Option<Vec<NodeTerm>>,
    pub preferred_nodes: Vec<(i32, NodeTerm)>,
    /// Affinity and anti-affinity, required and preferred.
    pub pod_terms: Vec<Shared<PodTerm>>,
    pub spread: Vec<Spread>,
}

/// Requirements on a node's labels and on its `metadata.name`, ANDed. An empty term matches nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeTerm {
    pub expressions: Vec<Requirement>,
    pub fields: Vec<Requirement>,
}

impl NodeTerm {
    pub const NAME_FIELD: &str = "metadata.name";

    pub fn named(node: Sym) -> Self {
        Self { expressions: Vec::new(), fields: vec![Requirement::equals(Self::NAME_FIELD, node)] }
    }
}

impl fmt::Display for NodeTerm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &self.expressions.iter().chain(&self.fields).map(ToString::to_string).collect::<Vec<_>>().join(", "),
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TermKind {
    RequiredAffinity,
    RequiredAntiAffinity,
    PreferredAffinity(i32),
    PreferredAntiAffinity(i32),
}

/// One pod affinity or anti-affinity term.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PodTerm {
    pub kind: TermKind,
    pub topology_key: Sym,
    pub selector: Option<Selector>,
    pub namespaces: Vec<Sym>,
    pub namespace_selector: Option<Selector>,
    /// These two are merged into `selector` when the pod is created.
    pub match_label_keys: Vec<Sym>,
    pub mismatch_label_keys: Vec<Sym>,
}

impl PodTerm {
    pub fn new(kind: TermKind, topology_key: impl Into<Sym>, selector: Selector) -> Self {
        Self {
            kind,
            topology_key: topology_key.into(),
            selector: Some(selector),
            namespaces: Vec::new(),
            namespace_selector: None,
            match_label_keys: Vec::new(),
            mismatch_label_keys: Vec::new(),
        }
    }

    /// Whether this term of a pod in the namespace `holder` selects pods in `namespace`.
    pub fn reaches(&self, cluster: &crate::Cluster, holder: &Sym, namespace: &Sym) -> bool {
        if self.is_own_namespace_only() {
            return holder == namespace;
        }
        let selects = |selector: &Selector| selector.matches(&cluster.namespace_labels(namespace));
        self.namespaces.contains(namespace) || self.namespace_selector.as_ref().is_some_and(selects)
    }

    pub fn is_own_namespace_only(&self) -> bool {
        self.namespaces.is_empty() && self.namespace_selector.is_none()
    }
}

/// A topology spread constraint, with its defaults applied.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spread {
    pub topology_key: Sym,
    pub max_skew: i32,
    /// `DoNotSchedule`, rather than `ScheduleAnyway`.
    pub required: bool,
    pub selector: Option<Selector>,
    pub match_label_keys: Vec<Sym>,
    pub min_domains: i32,
    pub honors_node_affinity: bool,
    pub honors_taints: bool,
}

impl Spread {
    pub fn new(topology_key: impl Into<Sym>, max_skew: i32, required: bool, selector: Option<Selector>) -> Self {
        Self {
            topology_key: topology_key.into(),
            max_skew,
            required,
            selector,
            match_label_keys: Vec::new(),
            min_domains: 1,
            honors_node_affinity: true,
            honors_taints: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Effect {
    NoSchedule,
    PreferNoSchedule,
    NoExecute,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Display)]
#[display("{key}{}{value}:{effect:?}", if value.is_empty() { "" } else { "=" })]
pub struct Taint {
    pub key: Sym,
    pub value: Sym,
    pub effect: Effect,
}

impl Taint {
    pub fn new(key: &str, value: &str, effect: Effect) -> Self {
        Self { key: key.into(), value: value.into(), effect }
    }

    pub fn forbids_scheduling(&self) -> bool {
        self.effect != Effect::PreferNoSchedule
    }

    pub fn is_tolerated_by(&self, tolerations: &[Toleration]) -> bool {
        tolerations.iter().any(|toleration| toleration.tolerates(self))
    }
}

/// In each field, `None` matches anything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Toleration {
    pub key: Option<Sym>,
    /// `None` is the operator `Exists`.
    pub value: Option<Sym>,
    pub effect: Option<Effect>,
    pub seconds: Option<Seconds>,
}

impl Toleration {
    pub fn of_key(key: &str, effect: Effect) -> Self {
        Self { key: Some(key.into()), effect: Some(effect), ..Self::default() }
    }

    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.effect.is_none_or(|effect| effect == taint.effect)
            && self.key.as_ref().is_none_or(|key| *key == taint.key)
            && self.value.as_ref().is_none_or(|value| *value == taint.value)
    }
}

impl Placement {
    /// The node labels that its selector and required affinity read, perhaps with repeats.
    pub fn required_keys(&self) -> impl Iterator<Item = &Sym> {
        let required = self.required_nodes.iter().flatten().flat_map(|term| &term.expressions).map(|it| &it.key);
        self.node_selector.iter().map(|(key, _)| key).chain(required)
    }
}
