//! Affinity, topology spread, taints and tolerations.

use whatif_model::{self as model, Effect, Placement, Shared, TermKind};

use super::scalars::{Vocabulary, Word, words};
use super::selectors::{LabelSelector, NodeSelector, NodeSelectorTerm};
use super::wire::{Checked, Map, Text, require, syms, wire};

wire! {
    #[derive(Hash)]
    pub(crate) struct Affinity<'a> {
        nodes "nodeAffinity": NodeAffinity<'a>,
        pods "podAffinity": PodAffinity<'a>,
        anti "podAntiAffinity": PodAffinity<'a>,
    }

    #[derive(Hash)]
    pub(crate) struct NodeAffinity<'a> {
        required "requiredDuringSchedulingIgnoredDuringExecution": Option<NodeSelector<'a>>,
        preferred "preferredDuringSchedulingIgnoredDuringExecution": Vec<PreferredNodes<'a>>,
    }

    #[derive(Hash)]
    pub(crate) struct PreferredNodes<'a> where check_preferred_nodes {
        weight: i32,
        preference: NodeSelectorTerm<'a>,
    }

    #[derive(Hash)]
    pub(crate) struct PodAffinity<'a> {
        required "requiredDuringSchedulingIgnoredDuringExecution": Vec<PodTerm<'a>>,
        preferred "preferredDuringSchedulingIgnoredDuringExecution": Vec<PreferredPods<'a>>,
    }

    #[derive(Hash)]
    pub(crate) struct PreferredPods<'a> where check_preferred_pods {
        weight: i32,
        term "podAffinityTerm": PodTerm<'a>,
    }

    #[derive(Hash)]
    pub(crate) struct PodTerm<'a> where check_term {
        topology_key "topologyKey": Text<'a>,
        selector "labelSelector": Option<LabelSelector<'a>>,
        namespaces: Vec<Text<'a>>,
        namespace_selector "namespaceSelector": Option<LabelSelector<'a>>,
        match_label_keys "matchLabelKeys": Vec<Text<'a>>,
        mismatch_label_keys "mismatchLabelKeys": Vec<Text<'a>>,
    }

    #[derive(Hash)]
    pub(crate) struct Spread<'a> where check_spread {
        topology_key "topologyKey": Text<'a>,
        max_skew "maxSkew": i32,
        when_unsatisfiable "whenUnsatisfiable": Word<Unsatisfiable>,
        selector "labelSelector": Option<LabelSelector<'a>>,
        match_label_keys "matchLabelKeys": Vec<Text<'a>>,
        min_domains "minDomains": Option<i32>,
        affinity_policy "nodeAffinityPolicy": Word<Inclusion>,
        taints_policy "nodeTaintsPolicy": Word<Inclusion>,
    }

    #[derive(Hash)]
    pub(crate) struct Toleration<'a> where check_toleration {
        key: Text<'a>,
        operator: Word<Comparison>,
        value: Text<'a>,
        effect: Word<Effect>,
        seconds "tolerationSeconds": Option<i64>,
    }

    pub(crate) struct Taint<'a> where check_taint {
        key: Text<'a>,
        value: Text<'a>,
        effect: Word<Effect>,
    }
}

words! {
    pub(crate) enum Unsatisfiable { DoNotSchedule, ScheduleAnyway }
    pub(crate) enum Inclusion { Honor, Ignore }
    pub(crate) enum Comparison { Equal, Exists, Gt, Lt }
}

impl Vocabulary for Effect {
    const WORDS: &[(&str, Self)] = &[
        ("NoSchedule", Self::NoSchedule),
        ("PreferNoSchedule", Self::PreferNoSchedule),
        ("NoExecute", Self::NoExecute),
    ];
}

fn check_weight(weight: i32) -> Checked {
    require((1..=100).contains(&weight), "`weight` must be from 1 to 100")
}

fn check_preferred_nodes(preferred: &PreferredNodes<'_>) -> Checked {
    check_weight(preferred.weight)
}

fn check_preferred_pods(preferred: &PreferredPods<'_>) -> Checked {
    require(!preferred.term.topology_key.is_empty(), "`podAffinityTerm` is missing: a preferred term goes under it")?;
    check_weight(preferred.weight)
}

fn check_term(term: &PodTerm<'_>) -> Checked {
    require(!term.topology_key.is_empty(), "`topologyKey` is missing")
}

fn check_spread(spread: &Spread<'_>) -> Checked {
    require(!spread.topology_key.is_empty(), "`topologyKey` is missing")?;
    require(spread.max_skew > 0, "`maxSkew` must be 1 or more")?;
    require(spread.min_domains.is_none_or(|domains| domains > 0), "`minDomains` must be 1 or more")?;
    require(spread.when_unsatisfiable.0.is_some(), "`whenUnsatisfiable` must be DoNotSchedule or ScheduleAnyway")
}

fn check_toleration(toleration: &Toleration<'_>) -> Checked {
    if toleration.operator.is(Comparison::Exists) {
        require(toleration.value.is_empty(), "the operator Exists takes no `value`")
    } else {
        require(!toleration.key.is_empty(), "a toleration with no `key` needs `operator: Exists`")
    }
}

fn check_taint(taint: &Taint<'_>) -> Checked {
    require(!taint.key.is_empty(), "`key` is missing")?;
    require(taint.effect.0.is_some(), "`effect` is missing")
}

pub(crate) fn placement(node_selector: &Map<'_>, affinity: &Affinity<'_>, spread: &[Spread<'_>]) -> Placement {
    let Affinity { nodes, pods, anti } = affinity;
    let attracting = pods.terms(TermKind::RequiredAffinity, TermKind::PreferredAffinity);
    let repelling = anti.terms(TermKind::RequiredAntiAffinity, TermKind::PreferredAntiAffinity);
    Placement {
        node_selector: node_selector.labels(),
        required_nodes: nodes.required.as_ref().map(NodeSelector::terms),
        preferred_nodes: nodes.preferred.iter().map(|term| (term.weight, term.preference.term())).collect(),
        pod_terms: attracting.chain(repelling).collect(),
        spread: spread.iter().map(Spread::spread).collect(),
    }
}

impl PodAffinity<'_> {
    fn terms(
        &self,
        required: TermKind,
        preferred: fn(i32) -> TermKind,
    ) -> impl Iterator<Item = Shared<model::PodTerm>> {
        let required = self.required.iter().map(move |term| term.term(required));
        required.chain(self.preferred.iter().map(move |weighted| weighted.term.term(preferred(weighted.weight))))
    }
}

impl PodTerm<'_> {
    fn term(&self, kind: TermKind) -> Shared<model::PodTerm> {
        Shared::new(model::PodTerm {
            kind,
            topology_key: self.topology_key.sym(),
            selector: self.selector.as_ref().map(LabelSelector::selector),
            namespaces: syms(&self.namespaces),
            namespace_selector: self.namespace_selector.as_ref().map(LabelSelector::selector),
            match_label_keys: syms(&self.match_label_keys),
            mismatch_label_keys: syms(&self.mismatch_label_keys),
        })
    }
}

impl Spread<'_> {
    fn spread(&self) -> model::Spread {
        model::Spread {
            topology_key: self.topology_key.sym(),
            max_skew: self.max_skew,
            required: self.when_unsatisfiable.is(Unsatisfiable::DoNotSchedule),
            selector: self.selector.as_ref().map(LabelSelector::selector),
            match_label_keys: syms(&self.match_label_keys),
            min_domains: self.min_domains.unwrap_or(1),
            honors_node_affinity: !self.affinity_policy.is(Inclusion::Ignore),
            honors_taints: self.taints_policy.is(Inclusion::Honor),
        }
    }
}

impl Toleration<'_> {
    /// Gt and Lt are newer than the scheduler that we model.
    pub fn is_numeric(&self) -> bool {
        matches!(self.operator.0, Some(Comparison::Gt | Comparison::Lt))
    }
}

pub(crate) fn tolerations(tolerations: &[Toleration<'_>]) -> Vec<model::Toleration> {
    let modelled = tolerations.iter().filter(|toleration| !toleration.is_numeric());
    modelled
        .map(|toleration| model::Toleration {
            key: toleration.key.optional_sym(),
            value: (!toleration.operator.is(Comparison::Exists)).then(|| toleration.value.sym()),
            effect: toleration.effect.0,
            seconds: toleration.seconds,
        })
        .collect()
}

pub(crate) fn taints(taints: &[Taint<'_>]) -> Vec<model::Taint> {
    taints.iter().filter_map(|taint| Some(model::Taint::new(&taint.key, &taint.value, taint.effect.0?))).collect()
}
