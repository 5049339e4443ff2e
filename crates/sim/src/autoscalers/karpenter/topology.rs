//! Spreads and pod affinities within one batch, over the domains that exist and those that a pool could create.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use whatif_model::{
    Cluster, NodeSet, Placement, Pod, PodEntry, PodId, PodTerm, Requirement, Selector, Shared, Spread, Sym, Taint,
    TermKind, Toleration, keys,
};

use super::pool::Pool;
use super::wish::Wish;

const FEW_DOMAINS: usize = 32;
const GROUPS_FOR_A_THREAD: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Rule {
    /// With the node requirements and the tolerations, each if it decides which nodes count.
    Spread(Spread, Option<Shared<Placement>>, Option<Shared<Vec<Toleration>>>),
    Term(Shared<PodTerm>),
    /// A required anti-affinity, seen from the pods that it keeps away. Its counts are of the pods that hold it.
    Repels(Shared<PodTerm>),
}

pub(super) struct Group {
    namespace: Sym,
    rule: Rule,
    counts: FxHashMap<Sym, i64>,
    /// For a rule that asks about one domain at a time, the number of each running pod's, in order.
    /// Naming every one would cost more than the rest of a plan.
    hosts: Option<(Arc<whatif_model::Topology>, Vec<usize>)>,
}

/// The cluster whose pods are counted, but for those that the batch itself places.
#[derive(Clone, Copy)]
pub(super) struct Running<'a> {
    pub cluster: &'a Cluster,
    pub excluded: &'a FxHashSet<PodId>,
}

#[derive(Default)]
pub(super) struct Topology {
    pub groups: Vec<Group>,
    known: FxHashMap<(Sym, Rule), usize>,
    /// The groups by the only namespace that they reach, or under `None` if they may reach others.
    by_namespace: FxHashMap<Option<Sym>, Vec<usize>>,
}

impl Topology {
    /// The groups of a pod's own rules.
    pub fn own(&mut self, pod: &Pod, wish: &Wish) -> Vec<usize> {
        let spread = |rule: &Spread| {
            let selector = rule
                .selector
                .as_ref()
                .map(|it| it.with_label_keys(&rule.match_label_keys, whatif_model::Operator::In, &pod.labels));
            let placement = rule.honors_node_affinity.then(|| pod.spec.placement.clone());
            let tolerations = rule.honors_taints.then(|| pod.spec.tolerations.clone());
            Rule::Spread(Spread { selector, ..rule.clone() }, placement, tolerations)
        };
        let terms = wish.placement.pod_terms.iter().map(|term| Rule::Term(term.clone()));
        let rules = wish.placement.spread.iter().map(spread).chain(terms);
        rules.map(|rule| self.group(pod.namespace(), rule)).collect()
    }

    /// Counts the running pods in the groups of [`Self::own`], once all of those are known.
    pub fn count_running(&mut self, running: Running<'_>, pools: &[Pool]) {
        let groups = self.groups.par_iter_mut().with_min_len(GROUPS_FOR_A_THREAD);
        groups.filter(|it| !matches!(it.rule, Rule::Repels(_))).for_each(|it| it.count_existing(running, pools));
    }

    /// The groups in which a pod counts as the holder of an anti-affinity.
    pub fn held(&mut self, pod: &Pod) -> Vec<usize> {
        let terms = pod.spec.placement.pod_terms.iter().filter(|term| term.kind == TermKind::RequiredAntiAffinity);
        terms.map(|term| self.group(pod.namespace(), Rule::Repels(term.clone()))).collect()
    }

    /// Adds the anti-affinities of the cluster's pods that keep this one away. A terminating pod still does.
    pub fn add_repelling(&mut self, running: Running<'_>, pod: &Pod) {
        let held = running.cluster.pods.terms_selecting(pod.namespace(), &pod.labels);
        // The pods that repeat a term are listed for its first use too.
        let held = held.filter(|((_, term, repeat), _)| term.kind == TermKind::RequiredAntiAffinity && *repeat == 0);
        for ((holder, term, _), members) in held {
            let at = self.group(holder, Rule::Repels(term.clone()));
            if self.groups[at].hosts.is_none() {
                self.groups[at].count(running, members.iter().copied(), running.cluster.nodes.all());
            }
        }
    }

    /// The groups that select a pod: those that count it, and those that keep it away.
    pub fn selecting(&self, cluster: &Cluster, pod: &Pod) -> (Vec<usize>, Vec<usize>) {
        let near =
            [Some(pod.namespace().clone()), None].into_iter().filter_map(|it| self.by_namespace.get(&it)).flatten();
        let selecting = near.copied().filter(|at| self.groups[*at].selects(cluster, pod)).sorted();
        selecting.partition(|at| !matches!(self.groups[*at].rule, Rule::Repels(_)))
    }

    fn group(&mut self, namespace: &Sym, rule: Rule) -> usize {
        *self.known.entry((namespace.clone(), rule.clone())).or_insert_with(|| {
            let group = Group { namespace: namespace.clone(), rule, counts: FxHashMap::default(), hosts: None };
            self.by_namespace.entry(group.only_namespace().cloned()).or_default().push(self.groups.len());
            self.groups.push(group);
            self.groups.len() - 1
        })
    }
}

impl Group {
    pub fn key(&self) -> &Sym {
        match &self.rule {
            Rule::Spread(spread, ..) => &spread.topology_key,
            Rule::Term(term) | Rule::Repels(term) => &term.topology_key,
        }
    }

    fn selector(&self) -> Option<&Selector> {
        match &self.rule {
            Rule::Spread(spread, ..) => spread.selector.as_ref(),
            Rule::Term(term) | Rule::Repels(term) => term.selector.as_ref(),
        }
    }

    fn reaches(&self, cluster: &Cluster, namespace: &Sym) -> bool {
        match &self.rule {
            Rule::Spread(..) => self.namespace == *namespace,
            Rule::Term(term) | Rule::Repels(term) => term.reaches(cluster, &self.namespace, namespace),
        }
    }

    fn only_namespace(&self) -> Option<&Sym> {
        match &self.rule {
            Rule::Term(term) | Rule::Repels(term) if !term.is_own_namespace_only() => None,
            _ => Some(&self.namespace),
        }
    }

    fn selects(&self, cluster: &Cluster, pod: &Pod) -> bool {
        self.reaches(cluster, pod.namespace()) && self.selector().is_some_and(|selector| selector.matches(&pod.labels))
    }

    fn keeps_apart(&self) -> bool {
        match &self.rule {
            Rule::Spread(..) => false,
            Rule::Term(term) => {
                matches!(term.kind, TermKind::RequiredAntiAffinity | TermKind::PreferredAntiAffinity(_))
            }
            Rule::Repels(_) => true,
        }
    }

    /// Whether a node that it refuses stays refused, whatever else the batch places.
    pub fn refuses_for_good(&self) -> bool {
        self.keeps_apart() || (matches!(self.rule, Rule::Spread(..)) && self.key() == keys::HOSTNAME)
    }

    fn count_existing(&mut self, running: Running<'_>, pools: &[Pool]) {
        let (cluster, key, mut nodes) = (running.cluster, self.key().clone(), running.cluster.nodes.all().clone());
        if let Rule::Spread(_, placement, tolerations) = &self.rule {
            nodes = placement.as_ref().map_or(nodes, |it| cluster.nodes.selected_by(it));
            tolerations.iter().for_each(|it| nodes.subtract(&cluster.nodes.repelling(it)));
            if key != keys::HOSTNAME {
                let topology = cluster.nodes.topology(&key);
                let existing = topology.domains_among(&nodes).into_iter().map(|domain| topology.value(domain).clone());
                let is_tolerated = |taint: &Taint| tolerations.as_ref().is_none_or(|it| taint.is_tolerated_by(it));
                let tolerated = pools.iter().filter(|it| it.spec.template.taints.iter().all(is_tolerated));
                let possible = tolerated.flat_map(|pool| pool.values(&pool.choices, &pool.all_types(), &key));
                self.counts = existing.chain(possible).map(|domain| (domain, 0)).collect();
            }
        }
        let Some(selector) = self.selector().cloned() else { return };
        let reached = || cluster.pods.namespaces().filter(|it| self.reaches(cluster, it)).cloned().collect();
        for namespace in self.only_namespace().map_or_else(reached, |own| vec![own.clone()]) {
            self.count(running, cluster.pods.matching(&namespace, &selector).filter(|it| it.is_active()), &nodes);
        }
    }

    fn count(&mut self, running: Running<'_>, members: impl Iterator<Item = PodEntry>, nodes: &NodeSet) {
        let topology = running.cluster.nodes.topology(self.key());
        let homes = members.filter(|it| !running.excluded.contains(&it.pod)).filter_map(|it| it.node);
        let domains = homes.filter(|node| nodes.contains(*node)).filter_map(|node| topology.domain_of(node));
        if self.refuses_for_good() {
            let (_, hosts) = self.hosts.get_or_insert_with(|| (topology.clone(), Vec::new()));
            hosts.extend(domains);
            return hosts.sort_unstable();
        }
        for (pods, domain) in domains.sorted_unstable().dedup_with_count() {
            *self.counts.entry(topology.value(domain).clone()).or_default() += pods as i64;
        }
    }

    fn pods_in(&self, domain: &Sym) -> i64 {
        let running = self.hosts.as_ref().and_then(|(topology, hosts)| {
            let domain = topology.domain_named(domain)?;
            Some((hosts.partition_point(|host| *host <= domain) - hosts.partition_point(|host| *host < domain)) as i64)
        });
        self.counts.get(domain).copied().unwrap_or(0) + running.unwrap_or(0)
    }

    /// Takes out at once the nodes of each domain that is not allowed, where domains are few.
    pub fn narrow(&self, cluster: &Cluster, nodes: &mut NodeSet, requirements: &[Requirement], is_counted: bool) {
        let topology = cluster.nodes.topology(self.key());
        for domain in (0..topology.domain_slots()).take_while(|_| topology.domain_slots() <= FEW_DOMAINS) {
            if self.allowed(vec![topology.value(domain).clone()], requirements, is_counted).is_empty() {
                nodes.subtract(&topology.members(domain).to_set());
            }
        }
    }

    /// Those of the `offered` domains that a pod with these requirements may go to.
    pub fn allowed(&self, mut offered: Vec<Sym>, requirements: &[Requirement], is_counted: bool) -> Vec<Sym> {
        let count = |domain: &Sym| self.pods_in(domain);
        let suits = |domain: &Sym| requirements.iter().all(|it| it.key != *self.key() || it.accepts(Some(domain)));
        let suitable = || self.counts.iter().filter(|(domain, _)| suits(domain)).map(|(_, count)| *count);
        match &self.rule {
            Rule::Spread(spread, ..) => {
                let is_open = self.key() == keys::HOSTNAME || suitable().count() < spread.min_domains.max(1) as usize;
                let least = if is_open { 0 } else { suitable().min().unwrap_or(0) };
                let emptiest = offered.into_iter().min_by_key(|domain| (count(domain), domain.clone()));
                Vec::from_iter(
                    emptiest.filter(|it| count(it) + i64::from(is_counted) - least <= spread.max_skew.into()),
                )
            }
            _ if self.keeps_apart() => offered.into_iter().filter(|domain| count(domain) == 0).collect(),
            // The first pod of those that seek each other may go anywhere.
            _ if is_counted && suitable().all(|count| count == 0) => {
                offered.truncate(1);
                offered
            }
            _ => offered.into_iter().filter(|domain| count(domain) > 0).collect(),
        }
    }

    /// A pod goes to one of `domains`. An anti-affinity takes them all, as it is not known yet which.
    pub fn record(&mut self, domains: Vec<Sym>) {
        if self.keeps_apart() || domains.len() == 1 {
            domains.into_iter().for_each(|domain| *self.counts.entry(domain).or_default() += 1);
        }
    }
}
