//! Required affinity and anti-affinity, and the anti-affinity of other pods.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use whatif_model::{Cluster, Labels, NodeId, NodeSet, Pod, PodEntry, PodId, Sym, TermKind, keys};

use super::{CountsByKey, OwnTerm, terms_about};
use crate::Reason;
use crate::domain_counts::DomainCounts;
use crate::filter::{Context, Delta, Filter, Findings, Prepared, Trial, barred_despite};

/// The counters of a [`Delta`]: [`AFFINE`], then one for each anti-affinity term, then one for each key in
/// `repelled`, and a last one for any other key.
struct Affinities<'a> {
    cluster: &'a Cluster,
    pod: &'a Pod,
    /// With each term's position among the pod's terms. Only pods that match all of these terms are counted.
    affinity: Vec<(usize, OwnTerm<'a>, DomainCounts<'a>)>,
    anti_affinity: Vec<(OwnTerm<'a>, DomainCounts<'a>)>,
    repelled: CountsByKey<'a>,
    affine_total: i64,
    /// The pods behind `repelled`, with their terms' keys.
    repellers: Vec<(&'a Sym, &'a [PodEntry])>,
    /// By counter and domain, the first by name of the pods counted there. Only an obstacle needs it.
    witnesses: OnceLock<FxHashMap<(usize, usize), PodId>>,
}

const AFFINE: usize = 0;

pub(in crate::plugins) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    let (cluster, pod) = (context.cluster, context.pod);
    let mut filter = Affinities {
        cluster,
        pod,
        affinity: Vec::new(),
        anti_affinity: Vec::new(),
        repelled: CountsByKey::default(),
        affine_total: 0,
        repellers: Vec::new(),
        witnesses: OnceLock::new(),
    };
    for (term, members) in terms_about(context).filter(|(term, _)| term.kind == TermKind::RequiredAntiAffinity) {
        filter.repelled.add(cluster, &term.topology_key, [members], 1);
        filter.repellers.push((&term.topology_key, members));
    }
    for (position, term) in pod.spec.placement.pod_terms.iter().enumerate() {
        let counts = || DomainCounts::new(cluster.nodes.topology(&term.topology_key));
        match term.kind {
            TermKind::RequiredAffinity => filter.affinity.push((position, OwnTerm::new(context, term), counts())),
            TermKind::RequiredAntiAffinity => filter.anti_affinity.push((OwnTerm::new(context, term), counts())),
            TermKind::PreferredAffinity(_) | TermKind::PreferredAntiAffinity(_) => {}
        }
    }
    if filter.affinity.is_empty() && filter.anti_affinity.is_empty() && filter.repelled.is_empty() {
        return Prepared::Skip;
    }
    for (term, counts) in &mut filter.anti_affinity {
        counts.add(term.lists(cluster), cluster.nodes.all(), 1);
    }
    let mut affine = filter.affinity.first().map(|(_, term, _)| term.groups(cluster)).unwrap_or_default();
    affine.retain(|(namespace, labels, _)| filter.is_affine(namespace, labels));
    for (_, _, counts) in &mut filter.affinity {
        counts.add(affine.iter().map(|(_, _, members)| *members), cluster.nodes.all(), 1);
        filter.affine_total += counts.total();
    }
    Prepared::ready(filter)
}

impl Affinities<'_> {
    fn is_affine(&self, namespace: &Sym, labels: &Labels) -> bool {
        !self.affinity.is_empty() && self.affinity.iter().all(|(_, term, _)| term.matches(namespace, labels))
    }

    /// The first pod of a group that seeks its own kind has nobody to join, and may go anywhere.
    fn is_first_of_its_kind(&self, change: i64) -> bool {
        self.affine_total + change * self.affinity.len() as i64 == 0
            && self.is_affine(self.pod.namespace(), &self.pod.labels)
    }

    fn witness(&self, counter: usize, counts: &DomainCounts<'_>, node: NodeId) -> Option<PodId> {
        let witnesses = self.witnesses.get_or_init(|| {
            let (pods, mut witnesses) = (&self.cluster.pods, FxHashMap::<_, PodId>::default());
            let mut add = |counter: usize, counts: &DomainCounts<'_>, member: PodEntry| {
                let Some(domain) = member.node.and_then(|node| counts.topology.domain_of(node)) else { return };
                let first = witnesses.entry((counter, domain)).or_insert(member.pod);
                *first = std::cmp::min_by_key(*first, member.pod, |pod| &pods[*pod].key);
            };
            for (i, (own, counts)) in self.anti_affinity.iter().enumerate() {
                own.members(self.cluster).for_each(|member| add(1 + i, counts, member));
            }
            for (i, (key, counts)) in self.repelled.0.iter().enumerate() {
                let members = self.repellers.iter().filter(|(own, _)| own == key).flat_map(|(_, members)| *members);
                members.for_each(|member| add(self.first_repelled_counter() + i, counts, *member));
            }
            witnesses
        });
        witnesses.get(&(counter, counts.topology.domain_of(node)?)).copied()
    }

    fn first_repelled_counter(&self) -> usize {
        1 + self.anti_affinity.len()
    }
}

impl Filter for Affinities<'_> {
    fn check(&self, node: NodeId, trial: &Trial<'_>, found: &mut Findings<'_>) {
        let change = trial.delta.get(AFFINE);
        for (term, _, counts) in &self.affinity {
            if counts.at(node).is_none_or(|count| count + change <= 0 && !self.is_first_of_its_kind(change)) {
                found.add(Reason::NoAffinePod { term: *term });
            }
        }
        for (i, (own, counts)) in self.anti_affinity.iter().enumerate() {
            if counts.at(node).is_some_and(|count| count + trial.delta.get(1 + i) > 0) {
                found.add(Reason::AntiAffinity {
                    key: own.term.topology_key.clone(),
                    near: self.witness(1 + i, counts, node),
                });
            }
        }
        let first = self.first_repelled_counter();
        for (i, (key, counts)) in self.repelled.0.iter().enumerate() {
            if counts.at(node).is_some_and(|count| count + trial.delta.get(first + i) > 0) {
                found.add(Reason::RepelledBy { key: (*key).clone(), pod: self.witness(first + i, counts, node) });
            }
        }
        if trial.delta.get(first + self.repelled.0.len()) > 0 {
            found.add(Reason::RepelledBy { key: keys::HOSTNAME.into(), pod: None });
        }
    }

    fn narrow(&self, nodes: &mut NodeSet) {
        for (_, _, counts) in &self.affinity {
            nodes.intersect(counts.topology.labelled());
            if !self.is_first_of_its_kind(0) {
                nodes.intersect(&counts.nodes_over(0));
            }
        }
        let repelling = self.repelled.0.iter().map(|(_, counts)| counts);
        for counts in self.anti_affinity.iter().map(|(_, counts)| counts).chain(repelling) {
            nodes.subtract(&counts.nodes_over(0));
        }
    }

    fn beyond_preemption(&self, context: &Context<'_>) -> NodeSet {
        if !self.affinity.is_empty() {
            return NodeSet::default();
        }
        let shunned = self.anti_affinity.iter().flat_map(|(term, _)| term.members(self.cluster));
        let repelling = terms_about(context).flat_map(|(_, members)| members.iter().copied());
        barred_despite(self, context, shunned.chain(repelling))
    }

    fn tally(&self, other: &Pod, node: NodeId, sign: i64, delta: &mut Delta) {
        if self.is_affine(other.namespace(), &other.labels) {
            delta.add(AFFINE, sign);
        }
        for (i, (term, _)) in self.anti_affinity.iter().enumerate() {
            if term.matches(other.namespace(), &other.labels) {
                delta.add(1 + i, sign);
            }
        }
        for term in &other.spec.placement.pod_terms {
            let repels = term.kind == TermKind::RequiredAntiAffinity
                && term.selector.as_ref().is_some_and(|selector| selector.matches(&self.pod.labels))
                && term.reaches(self.cluster, other.namespace(), self.pod.namespace())
                && self.cluster.nodes.topology(&term.topology_key).labelled().contains(node);
            if repels {
                let known = self.repelled.0.iter().position(|(key, _)| **key == term.topology_key);
                delta.add(self.first_repelled_counter() + known.unwrap_or(self.repelled.0.len()), sign);
            }
        }
    }
}
