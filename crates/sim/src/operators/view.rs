//! What operators can see, and the questions that several of them ask of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use whatif_model::{Cluster, Key, Labels, Node, NodeId, Owner, Pod, PodId, Requirement, Selector, Sym, keys};

use super::{Act, Operation, Reason};
use crate::templates;

/// What a simulation keeps for operators, and of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Operating {
    /// Pods whose eviction was turned down, or seen by an operator's webhook.
    pub asked: BTreeSet<PodId>,
    /// Those of them that an operator's webhook has seen.
    pub intercepted: BTreeSet<PodId>,
    pub operations: BTreeMap<Owner, Vec<Operation>>,
    /// How many acts were carried out. Not all of them reach the trace.
    pub acts: usize,
}

impl Operating {
    /// Forgets what is only for reports, and the pods that have gone.
    pub fn rebase(&mut self, cluster: &Cluster) {
        self.operations.clear();
        for pods in [&mut self.asked, &mut self.intercepted] {
            pods.retain(|id| cluster.pods.get(*id).is_some());
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub start: &'a Cluster,
    pub cluster: &'a Cluster,
    pub state: &'a Operating,
}

pub(super) type Member<'a> = (PodId, &'a Arc<Pod>);

pub(super) fn has(labels: &Labels, key: &str, value: &str) -> bool {
    labels.value(key).is_some_and(|own| own == value)
}

pub(super) fn selector(labels: &[(&str, &str)]) -> Selector {
    labels.iter().map(|(key, value)| Requirement::equals(*key, *value)).collect()
}

/// The unfinished pods of a namespace that have these labels, by name.
pub(super) fn members<'a>(cluster: &'a Cluster, namespace: &Sym, labels: &[(&str, &str)]) -> Vec<Member<'a>> {
    selected(cluster, namespace, &selector(labels))
}

fn selected<'a>(cluster: &'a Cluster, namespace: &Sym, selector: &Selector) -> Vec<Member<'a>> {
    let entries = cluster.pods.matching(namespace, selector).filter(|it| !it.finished);
    let mut pods: Vec<Member<'a>> = entries.map(|it| (it.pod, &cluster.pods[it.pod])).collect();
    pods.sort_by_key(|(_, pod)| &pod.key);
    pods
}

pub(super) fn is_open(node: &Node) -> bool {
    node.is_ready() && !node.unschedulable
}

impl<'a> View<'a> {
    pub(super) fn node_of(self, pod: &Pod) -> Option<&'a Node> {
        self.cluster.node_of(pod).map(|id| &*self.cluster.nodes[id])
    }

    pub(super) fn is_cordoned(self, pod: &Pod) -> bool {
        self.node_of(pod).is_some_and(|node| node.unschedulable)
    }

    pub(super) fn awaits_cordon(self, pod: &Pod) -> Option<Reason> {
        (!self.is_cordoned(pod)).then_some(Reason::AwaitsCordon)
    }

    /// Whether the input has a program with this label, and none of its pods is Ready.
    pub(super) fn is_down(self, (key, value): (&str, &str)) -> bool {
        let (pods, wanted) = (&self.cluster.pods, selector(&[(key, value)]));
        let mut own = pods.namespaces().flat_map(|namespace| pods.matching(namespace, &wanted)).peekable();
        match own.peek() {
            Some(_) => !own.any(|it| it.is_healthy()),
            // A dump of some nodes' pods may lack those of a Deployment that it has.
            None => self
                .cluster
                .workloads
                .iter()
                .any(|it| it.parent().is_none() && it.replicas == Some(0) && has(&it.template.labels, key, value)),
        }
    }

    /// Whether the pod, or a volume of its own, can only be on one node.
    pub(super) fn is_pinned(self, pod: &Pod) -> bool {
        let (storage, nodes) = (&self.cluster.storage, &self.cluster.nodes);
        let is_local = |claim: Key| {
            let label = storage.claims.get(&claim).and_then(|it| storage.volume_of(it)?.reach.sole_label());
            label.is_some_and(|(key, value)| key == keys::HOSTNAME || nodes.id(value).is_some())
        };
        let mut usable = nodes.selected_by(&pod.spec.placement);
        // A pod that keeps away from its like has nowhere to go once each other node has one.
        for term in pod.spec.placement.pod_terms.iter().filter(|it| it.topology_key == keys::HOSTNAME) {
            let apart = term.selector.as_ref().filter(|_| term.kind == whatif_model::TermKind::RequiredAntiAffinity);
            let others = apart.into_iter().flat_map(|it| self.start.pods.matching(pod.namespace(), it));
            let others = others.filter(|it| self.start.pods[it.pod].key != pod.key).filter_map(|it| it.node);
            usable.subtract(&others.collect());
        }
        usable.len() <= 1 || pod.claims().any(is_local)
    }

    /// The first other pod of those selected that is not Ready, or has not come back.
    pub(super) fn first_missing(self, selector: &Selector, pod: &Pod) -> Option<Sym> {
        let before = selected(self.start, pod.namespace(), selector).into_iter().filter(|(_, it)| it.is_active());
        let now = selected(self.cluster, pod.namespace(), selector);
        let others = || now.iter().map(|(_, it)| it).filter(|it| it.key != pod.key);
        let gone = before.clone().find(|(_, it)| self.cluster.pods.id(&it.key).is_none());
        let gone = gone.filter(|_| now.len() < before.count()).map(|(_, it)| it);
        others().find(|it| !it.is_healthy()).copied().or(gone).map(|it| it.key.name.clone())
    }

    /// Whether most of the pods that had these labels at the start, and at least two, have a Ready one in their place.
    pub(super) fn keeps_majority(self, namespace: &Sym, labels: &[(&str, &str)]) -> bool {
        let ready = members(self.cluster, namespace, labels).iter().filter(|(_, pod)| pod.is_healthy()).count();
        ready >= 2 && 2 * ready > members(self.start, namespace, labels).len()
    }

    /// Makes again each of these pods of the start that has gone, once its node is open.
    pub(super) fn return_to_nodes(self, pods: &[Member<'_>]) -> Vec<Act> {
        let gone = pods.iter().map(|(_, pod)| *pod).filter(|pod| self.cluster.pods.id(&pod.key).is_none());
        let at_home = |pod: &Arc<Pod>| {
            let node = self.cluster.node_of(pod).filter(|node| is_open(&self.cluster.nodes[*node]))?;
            Some(Act::Create(Box::new(self.copy_for(pod, pod.key.clone(), node)), Vec::new()))
        };
        gone.filter_map(at_home).collect()
    }

    pub(super) fn copy_for(self, model: &Pod, key: Key, node: NodeId) -> Pod {
        let mut pod = Pod::from_template(key, model.owner.clone(), &templates::copy_of(model));
        templates::pin(&mut pod, self.cluster, node);
        pod
    }
}
