//! InterPodAffinity: which pods a term is about.

pub(super) mod filtering;
pub(super) mod scoring;

use itertools::Itertools;
use whatif_model::{Cluster, Labels, PodEntry, PodTerm, Sym};

use crate::domain_counts::DomainCounts;
use crate::filter::Context;

/// One of the incoming pod's terms, with its namespaces worked out.
struct OwnTerm<'a> {
    term: &'a PodTerm,
    /// `None` is every namespace.
    namespaces: Option<Vec<&'a Sym>>,
}

impl<'a> OwnTerm<'a> {
    fn new(context: &Context<'a>, term: &'a PodTerm) -> Self {
        let (cluster, own) = (context.cluster, context.pod.namespace());
        let namespaces = match &term.namespace_selector {
            None if term.namespaces.is_empty() => Some(vec![own]),
            None => Some(term.namespaces.iter().unique().collect()),
            Some(selector) if selector.is_empty() => None,
            Some(selector)
                if context.behaviour.negative_namespace_selectors_match_all && selector.matches(&Labels::default()) =>
            {
                None
            }
            Some(selector) => {
                let all = cluster.pods.namespaces().chain([own]);
                let selected = all.filter(|namespace| selector.matches(&cluster.namespace_labels(namespace)));
                Some(term.namespaces.iter().chain(selected).unique().collect())
            }
        };
        Self { term, namespaces }
    }

    fn matches(&self, namespace: &Sym, labels: &Labels) -> bool {
        self.namespaces.as_ref().is_none_or(|namespaces| namespaces.contains(&namespace))
            && self.term.selector.as_ref().is_some_and(|selector| selector.matches(labels))
    }

    /// The pods that it matches, a group at a time.
    fn groups(&self, cluster: &'a Cluster) -> Vec<(&'a Sym, &'a Labels, &'a [PodEntry])> {
        let Some(selector) = &self.term.selector else { return Vec::new() };
        let namespaces = self.namespaces.clone().unwrap_or_else(|| cluster.pods.namespaces().collect());
        let in_namespace = |namespace: &'a Sym| {
            let groups = cluster.pods.groups_matching(namespace, selector);
            groups.into_iter().map(move |(labels, members)| (namespace, labels, members))
        };
        namespaces.into_iter().flat_map(in_namespace).collect()
    }

    fn lists(&self, cluster: &'a Cluster) -> impl Iterator<Item = &'a [PodEntry]> + use<'a> {
        self.groups(cluster).into_iter().map(|(_, _, members)| members)
    }

    fn members(&self, cluster: &'a Cluster) -> impl Iterator<Item = PodEntry> + use<'a> {
        self.lists(cluster).flatten().copied()
    }
}

/// The terms of other pods that match the incoming pod, each with the pods that have it.
fn terms_about<'a, 'c>(context: &'c Context<'a>) -> impl Iterator<Item = (&'a PodTerm, &'a [PodEntry])> + use<'a, 'c> {
    let (cluster, pod) = (context.cluster, context.pod);
    let find = || {
        (cluster.pods.terms_selecting(pod.namespace(), &pod.labels))
            .filter(|((holder, term, _), _)| term.reaches(cluster, holder, pod.namespace()))
            .map(|((_, term, _), members)| (&**term, members))
            .collect()
    };
    context.terms.get_or_init(find).iter().copied()
}

/// Counts for several topology keys, in order of key.
#[derive(Default)]
struct CountsByKey<'a>(Vec<(&'a Sym, DomainCounts<'a>)>);

impl<'a> CountsByKey<'a> {
    fn add(
        &mut self,
        cluster: &'a Cluster,
        key: &'a Sym,
        lists: impl IntoIterator<Item = &'a [PodEntry]>,
        weight: i64,
    ) {
        let i = self.0.binary_search_by_key(&key, |(key, _)| key).unwrap_or_else(|i| {
            self.0.insert(i, (key, DomainCounts::new(cluster.nodes.topology(key))));
            i
        });
        self.0[i].1.add(lists, cluster.nodes.all(), weight);
    }

    fn is_empty(&self) -> bool {
        self.0.iter().all(|(_, counts)| counts.is_empty())
    }
}
