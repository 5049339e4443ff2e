//! A cluster as one list of objects, which answers every question by scanning.

use std::collections::BTreeSet;

use fastrand::Rng;
use whatif_model::*;

use super::edits::{NAMES, NAMESPACES};
use super::pick;
use super::selectors::{random_labels, random_requirement, random_selector};

const RESOURCES: [&str; 4] = ["cpu", "memory", "pods", "example.com/gpu"];

/// In order of kind and name.
#[derive(Clone, Default)]
pub struct Plain(Vec<((Kind, Key), Object)>);

macro_rules! all {
    ($plain:expr, $variant:ident) => {
        $plain.0.iter().filter_map(|(_, object)| if let Object::$variant(it) = object { Some(&**it) } else { None })
    };
}

impl Plain {
    pub fn put(&mut self, object: Object) {
        let identity = object.identity();
        self.remove(&identity);
        self.0.insert(self.0.partition_point(|(other, _)| *other < identity), (identity, object));
    }

    pub fn remove(&mut self, identity: &(Kind, Key)) {
        self.0.retain(|(other, _)| other != identity);
    }

    pub fn node(&self, name: &Sym) -> Option<&Node> {
        all!(self, Node).find(|node| node.name == *name)
    }

    pub fn pods(&self) -> impl Iterator<Item = &Pod> {
        all!(self, Pod)
    }

    pub fn check(&self, cluster: &Cluster, dice: &mut Rng) {
        let mut objects = cluster.objects();
        objects.sort_by_cached_key(Object::identity);
        assert!(objects.iter().eq(self.0.iter().map(|(_, object)| object)));
        self.check_nodes(&cluster.nodes, dice);
        self.check_usage(cluster);
        self.check_pods(cluster, dice);
        self.check_selecting(cluster, dice);
    }

    fn check_nodes(&self, nodes: &Nodes, dice: &mut Rng) {
        let same = |what: &str, set: &NodeSet, is_member: &dyn Fn(&Node) -> bool| {
            let expected: Vec<_> = all!(self, Node).filter(|node| is_member(node)).map(|node| &node.name).collect();
            assert_eq!(nodes.sorted(set).map(|id| nodes.name(id)).collect::<Vec<_>>(), expected, "{what}");
            assert_eq!((set.len(), set.iter().count()), (expected.len(), expected.len()), "{what}");
        };
        same("all", nodes.all(), &|_| true);
        same("cordoned", nodes.cordoned(), &|node| node.unschedulable);
        same("hypothetical", nodes.hypothetical(), &|node| node.hypothetical);
        assert!(nodes.ids().map(|id| nodes.rank(id)).is_sorted());

        let tolerations = [Toleration::of_key(pick(dice, &NAMES), Effect::NoSchedule)];
        let repels = |taint: &Taint| taint.forbids_scheduling() && !taint.is_tolerated_by(&tolerations);
        same("repelling", &nodes.repelling(&tolerations), &|node| node.taints.iter().any(repels));

        let image = Sym::new(pick(dice, &NAMES));
        let with_image = nodes.image(&image).map(|image| image.nodes.to_set()).unwrap_or_default();
        same("image", &with_image, &|node| node.images.iter().any(|(name, _)| *name == image));

        for _ in 0..4 {
            let term = |dice: &mut Rng| NodeTerm {
                expressions: (0..dice.usize(..3)).map(|_| random_requirement(dice)).collect(),
                ..if dice.u8(..4) == 0 { NodeTerm::named("n1".into()) } else { NodeTerm::default() }
            };
            let terms = dice.bool().then(|| (0..dice.usize(..3)).map(|_| term(dice)).collect());
            let node_selector = random_labels(dice).without("tier").without("size");
            let placement = Placement { node_selector, required_nodes: terms, ..Placement::default() };
            same("selected", &nodes.selected_by(&placement), &|node| is_selected(node, &placement));
        }

        for key in ["app", keys::HOSTNAME].map(Sym::new) {
            let topology = nodes.topology(&key);
            let domains = topology.domains_among(nodes.all());
            let values: BTreeSet<_> = all!(self, Node).filter_map(|node| node.labels.get(&key)).collect();
            assert_eq!(domains.iter().map(|domain| topology.value(*domain)).collect::<BTreeSet<_>>(), values);
            assert!(nodes.iter().all(|(id, node)| topology.value_of(id) == node.labels.get(&key)));
            if let Some(domain) = dice.choice(0..topology.domain_slots()) {
                let value = Some(topology.value(domain));
                same("domain", &topology.members(domain).to_set(), &|node| node.labels.get(&key) == value);
            }
        }
    }

    fn check_usage(&self, cluster: &Cluster) {
        let holding: Vec<_> = self.pods().filter(|pod| pod.node.is_some() && !pod.is_finished()).collect();
        assert_eq!(cluster.usage.lowest_priority(), holding.iter().map(|pod| pod.priority()).min());
        for (id, node) in cluster.nodes.iter() {
            let here: Vec<_> = holding.iter().filter(|pod| pod.node.as_ref() == Some(&node.name)).collect();
            let total = |of: &dyn Fn(&Pod) -> i64| here.iter().map(|pod| of(pod)).sum::<i64>();
            for name in RESOURCES {
                let requested = total(&|pod| if name == "pods" { 1 } else { pod.amount(name, Counting::PLACED) });
                assert_eq!(cluster.usage.requested(name)[id.index()], requested, "{name} on {}", node.name);
                assert_eq!(cluster.nodes.allocatable(name)[id.index()], node.allocatable.amount(name));
            }
            assert_eq!(cluster.usage.scored("cpu")[id.index()], total(&|pod| pod.scored_amount("cpu")));
            assert_eq!(cluster.usage.volumes()[id.index()], total(&|pod| pod.spec.volumes.len() as i64));
        }
    }

    /// `times` says how often a pod should be among `members`.
    fn same_pods(&self, what: &str, cluster: &Cluster, members: &[PodEntry], times: &dyn Fn(&Pod) -> usize) {
        let expected = self.pods().flat_map(|pod| {
            let node = pod.node.as_ref().map(|name| cluster.nodes.slot(name).unwrap());
            let member = PodEntry::new(cluster.pods.id(&pod.key).unwrap(), pod, node);
            assert_eq!(member.node, node.filter(|_| !pod.is_finished()));
            assert_eq!((member.terminating, member.finished), (pod.is_terminating(), pod.is_finished()));
            vec![member; times(pod)]
        });
        let [found, expected] = [members.to_vec(), expected.collect()].map(|mut members| {
            members.sort_by_key(|member| member.pod);
            members
        });
        assert_eq!(found, expected, "{what}");
    }

    fn check_pods(&self, cluster: &Cluster, dice: &mut Rng) {
        let pods = &cluster.pods;
        let same = |what, members: &[PodEntry], is_member: &dyn Fn(&Pod) -> bool| {
            self.same_pods(what, cluster, members, &|pod| is_member(pod).into());
        };
        assert_eq!(pods.len(), self.pods().count());
        for (id, node) in cluster.nodes.iter() {
            same("on a node", pods.on_node(id), &|pod| pod.node.as_ref() == Some(&node.name));
        }
        let key = Key::new(pick(dice, &NAMESPACES), pick(dice, &NAMES));
        same("using a claim", pods.using_claim(&key), &|pod| pod.claims().any(|claim| claim == key));
        let owner = WorkloadKey::new(key.namespace, WorkloadKind::ReplicaSet, key.name);
        same("owned", pods.owned_by(&owner), &|pod| pod.owner.as_ref() == Some(&owner));
        let with_port: Vec<_> =
            pods.host_ports().filter(|(port, _)| port.number == 1).flat_map(|(_, m)| m).copied().collect();
        same("with a port", &with_port, &|pod| pod.spec.host_ports().any(|port| port.number == 1));

        let keys = |pods: &mut dyn Iterator<Item = &Pod>| pods.map(|pod| pod.key.clone()).collect::<BTreeSet<_>>();
        let waiting = || self.pods().filter(|pod| pod.node.is_none() && !pod.is_finished());
        assert_eq!(keys(&mut pods.unplaced().map(|(_, pod)| &**pod)), keys(&mut waiting()));
        let mut nominated = waiting().filter(|pod| pod.nominated_node().is_some());
        assert_eq!(keys(&mut pods.nominated().map(|(_, pod)| &**pod)), keys(&mut nominated));

        let parent = WorkloadKey::new(pick(dice, &NAMESPACES), WorkloadKind::Deployment, pick(dice, &NAMES));
        let children: Vec<_> = all!(self, Workload).filter(|set| set.owner.as_ref() == Some(&parent)).collect();
        assert_eq!(cluster.workloads.children(&parent).map(|set| &**set).collect::<Vec<_>>(), children);
        let mut below = self.pods().filter(|pod| children.iter().any(|set| pod.owner.as_ref() == Some(&set.key)));
        assert_eq!(keys(&mut cluster.pods_of(&parent).into_iter().map(|id| &*pods[id])), keys(&mut below));
    }

    fn check_selecting(&self, cluster: &Cluster, dice: &mut Rng) {
        for _ in 0..4 {
            let namespace = Sym::new(pick(dice, &NAMESPACES));
            let (selector, labels) = (random_selector(dice), random_labels(dice));
            let selects = |selector: &Option<Selector>| selector.as_ref().is_some_and(|s| s.matches(&labels));

            let matching: Vec<_> = cluster.pods.matching(&namespace, &selector).collect();
            self.same_pods("matching", cluster, &matching, &|pod| {
                (*pod.namespace() == namespace && selector.matches(&pod.labels)).into()
            });

            let counts = cluster.pods.counts(&namespace, &selector);
            let selected: Vec<_> =
                self.pods().filter(|pod| *pod.namespace() == namespace && selector.matches(&pod.labels)).collect();
            assert_eq!(counts.pods as usize, selected.len());
            assert_eq!(counts.healthy as usize, selected.iter().filter(|pod| pod.is_healthy()).count());
            let owners: BTreeSet<_> = selected.iter().map(|pod| pod.owner.as_ref()).collect();
            assert_eq!(BTreeSet::from_iter(counts.owners), owners);

            let holders: Vec<_> =
                cluster.pods.terms_selecting(&namespace, &labels).flat_map(|(_, m)| m).copied().collect();
            self.same_pods("terms", cluster, &holders, &|pod| {
                let in_scope = |term: &PodTerm| !term.is_own_namespace_only() || *pod.namespace() == namespace;
                pod.spec.placement.pod_terms.iter().filter(|term| in_scope(term) && selects(&term.selector)).count()
            });

            let budgets = all!(self, PodDisruptionBudget).filter(|budget| budget.key.namespace == namespace);
            let budgets: Vec<_> = budgets.collect();
            assert!(cluster.budgets.in_namespace(&namespace).map(|budget| &**budget).eq(budgets.iter().copied()));
            let found = cluster.budgets.selecting(&namespace, &labels).into_iter().map(|budget| &**budget);
            assert!(found.eq(budgets.into_iter().filter(|budget| selects(&budget.selector))));
        }
    }
}

fn is_selected(node: &Node, placement: &Placement) -> bool {
    let meets = |term: &NodeTerm| {
        *term != NodeTerm::default()
            && term.expressions.iter().all(|expression| expression.matches(&node.labels))
            && term.fields.iter().all(|field| field.accepts(Some(&node.name)))
    };
    Selector::of_labels(&placement.node_selector).matches(&node.labels)
        && placement.required_nodes.as_ref().is_none_or(|terms| terms.iter().any(meets))
}
