//! The DoNotSchedule constraints.

use std::sync::OnceLock;

use whatif_model::{Labels, NodeId, NodeSet, Pod, Sym};

use super::{Constraint, constraints, fully_labelled};
use crate::domain_counts::{DomainCounts, FEW_DOMAINS};
use crate::filter::{Context, Delta, Filter, Findings, Prepared, Trial, barred_despite, halved};
use crate::{Emptiest, Reason, Skew};

/// A constraint's counter in a [`Delta`] is the change to the count of the node's domain.
struct Spreading<'a> {
    namespace: &'a Sym,
    constraints: Vec<Counted<'a>>,
}

struct Counted<'a> {
    constraint: Constraint<'a>,
    eligible: NodeSet,
    counts: DomainCounts<'a>,
    domains: usize,
    /// The two emptiest domains. A trial changes one domain, so the minimum is always among these and that one.
    emptiest: [Option<usize>; 2],
    /// Of the emptiest domains, the first by name, which is the one that an answer names.
    named: OnceLock<Option<usize>>,
    /// 1 if the pod matches its own selector.
    own: i64,
}

pub(in crate::plugins) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    let constraints = constraints(context, true);
    if constraints.is_empty() {
        return Prepared::Skip;
    }
    let labelled = fully_labelled(context, &constraints);
    let constraints = constraints.into_iter().map(|constraint| Counted::new(context, constraint, &labelled)).collect();
    Prepared::ready(Spreading { namespace: context.pod.namespace(), constraints })
}

impl Constraint<'_> {
    fn matches(&self, labels: &Labels) -> bool {
        self.selector.as_ref().is_some_and(|selector| selector.matches(labels))
    }
}

impl<'a> Counted<'a> {
    fn new(context: &Context<'a>, constraint: Constraint<'a>, labelled: &NodeSet) -> Self {
        let topology = context.cluster.nodes.topology(&constraint.rule.topology_key);
        let eligible = constraint.eligible(context, labelled);
        let mut counts = DomainCounts::new(topology);
        counts.add_homes(&constraint.counted(context), &eligible);
        let domains = topology.domains_among(&eligible);
        let mut emptiest = [None, None];
        let count = |domain: Option<usize>| domain.map_or(i64::MAX, |domain| counts.in_domain(domain));
        for domain in domains.iter().copied().map(Some) {
            if count(domain) < count(emptiest[0]) {
                emptiest = [domain, emptiest[0]];
            } else if count(domain) < count(emptiest[1]) {
                emptiest[1] = domain;
            }
            if count(emptiest[1]) == 0 {
                break;
            }
        }
        let own = i64::from(constraint.matches(&context.pod.labels));
        Self { constraint, eligible, counts, domains: domains.len(), emptiest, named: OnceLock::new(), own }
    }

    fn min_domains(&self) -> usize {
        self.constraint.rule.min_domains.max(1) as usize
    }

    /// The lowest count and its domain, with `change` added to the domain `changed`. `None` with too few domains.
    fn minimum(&self, changed: Option<usize>, change: i64) -> Option<(i64, usize)> {
        let domains = self.emptiest.into_iter().chain([changed.filter(|_| change != 0)]).flatten();
        let counts = domains
            .map(|domain| (self.counts.in_domain(domain) + if Some(domain) == changed { change } else { 0 }, domain));
        counts.min().filter(|_| self.domains >= self.min_domains())
    }

    fn first_with(&self, pods: i64) -> Option<usize> {
        let topology = self.counts.topology;
        *self.named.get_or_init(|| {
            let domains = topology.domains_among(&self.eligible).into_iter();
            domains.filter(|domain| self.counts.in_domain(*domain) == pods).min_by_key(|domain| topology.value(*domain))
        })
    }

    fn obstacle(&self, node: NodeId, change: i64) -> Option<Reason> {
        let (rule, topology) = (self.constraint.rule, self.counts.topology);
        let Some(domain) = topology.domain_of(node) else {
            return Some(Reason::SpreadKeyMissing { key: rule.topology_key.clone() });
        };
        let (here, minimum) = (self.counts.in_domain(domain) + change, self.minimum(Some(domain), change));
        let (skew, max_skew) = (here + self.own - minimum.map_or(0, |(pods, _)| pods), rule.max_skew.into());
        (skew > max_skew).then(|| {
            let emptiest = match minimum {
                Some((pods, domain)) => {
                    let named = if change == 0 { self.first_with(pods) } else { None };
                    Emptiest::Domain { value: topology.value(named.unwrap_or(domain)).clone(), pods }
                }
                None => Emptiest::TooFewDomains { domains: self.domains, min_domains: self.min_domains() },
            };
            Reason::Skew(Skew { key: rule.topology_key.clone(), skew, max_skew, here, emptiest })
        })
    }
}

impl Filter for Spreading<'_> {
    fn check(&self, node: NodeId, trial: &Trial<'_>, found: &mut Findings<'_>) {
        for (i, counted) in self.constraints.iter().enumerate() {
            if let Some(reason) = counted.obstacle(node, trial.delta.get(i)) {
                found.add(reason);
            }
        }
    }

    fn narrow(&self, nodes: &mut NodeSet) {
        for counted in &self.constraints {
            let minimum = counted.minimum(None, 0).map_or(0, |(pods, _)| pods);
            let most = minimum + i64::from(counted.constraint.rule.max_skew) - counted.own;
            nodes.intersect(counted.counts.topology.labelled());
            nodes.subtract(&counted.counts.nodes_over(most));
            if most < 0 {
                *nodes = NodeSet::default();
            }
        }
    }

    fn same_obstacles(&self, barred: NodeSet) -> Vec<NodeSet> {
        let topologies = self.constraints.iter().map(|counted| counted.counts.topology);
        if topologies.clone().any(|it| it.domain_slots() > FEW_DOMAINS) {
            return Vec::new();
        }
        let domains = topologies.flat_map(|it| (0..it.domain_slots()).map(|domain| it.members(domain).to_set()));
        domains.fold(vec![barred], |sets, members| halved(sets, &members))
    }

    fn alike(&self, mut barred: NodeSet, _: &Context<'_>) -> Vec<NodeSet> {
        self.constraints.iter().for_each(|counted| barred.intersect(counted.counts.topology.labelled()));
        vec![barred]
    }

    fn beyond_preemption(&self, context: &Context<'_>) -> NodeSet {
        let selectors = self.constraints.iter().filter_map(|counted| counted.constraint.selector.as_ref());
        barred_despite(self, context, selectors.flat_map(|it| context.cluster.pods.matching(self.namespace, it)))
    }

    /// Unlike the first count, upstream's adjustment makes no exception for terminating pods or the empty selector.
    fn tally(&self, pod: &Pod, node: NodeId, sign: i64, delta: &mut Delta) {
        for (i, counted) in self.constraints.iter().enumerate() {
            if pod.namespace() == self.namespace
                && counted.eligible.contains(node)
                && counted.constraint.matches(&pod.labels)
            {
                delta.add(i, sign);
            }
        }
    }
}
