//! A whole cluster, with the indexes that make questions fast.

mod columns;
mod custom;
mod devices;
mod groups;
mod index;
mod members;
mod moving;
mod nodes;
mod object;
mod overlay;
mod pods;
mod roster;
mod selecting;
mod shortlists;
mod stamps;
mod storage;
mod table;
mod topology;
mod usage;
mod volume_matching;
mod volume_topology;
mod workloads;

use std::sync::Arc;

pub use custom::{CustomObject, CustomResource, CustomResources, Index};
pub use devices::Devices;
pub use index::ForkMap;
pub use nodes::{Image, Nodes};
pub use object::Object;
pub use pods::{HeldTerm, PodCounts, PodEntry, PodId, Pods};
pub use roster::{Homes, Roster};
pub use selecting::{Selecting, SelectsPods};
pub use stamps::{Edition, Stamps};
pub use storage::{FreeVolumes, Installation, Storage};
pub use table::Table;
pub use topology::Topology;
pub use usage::Usage;
pub use volume_matching::Match;
pub use workloads::{Workloads, implied_deployment};

use crate::{
    HorizontalPodAutoscaler, Key, Labels, LimitRange, Namespace, Node, NodeId, Owner, Pod, PodDisruptionBudget,
    PriorityClass, Provenance, ResourceQuota, RuntimeClass, Service, Sym, WarningEvent, WebhookConfiguration,
    WorkloadKind, keys,
};

/// A clone is a fork: it shares all storage with the original, and copies only what it then changes.
///
/// The fields are for reading. Loading, watching and simulating all edit through [`Self::put`] and [`Self::remove`],
/// or their forms for nodes and pods, which keep every index true.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cluster {
    pub provenance: Arc<Provenance>,
    pub nodes: Nodes,
    pub pods: Pods,
    pub usage: Usage,
    pub workloads: Workloads,
    pub namespaces: Table<Sym, Namespace>,
    pub budgets: Selecting<PodDisruptionBudget>,
    pub services: Selecting<Service>,
    pub routes: Table<(crate::Kind, Key), crate::Route>,
    pub autoscalers: Table<Key, HorizontalPodAutoscaler>,
    pub priority_classes: Table<Sym, PriorityClass>,
    pub runtime_classes: Table<Sym, RuntimeClass>,
    pub limit_ranges: Table<Key, LimitRange>,
    pub quotas: Table<Key, ResourceQuota>,
    /// By whether they mutate, then by name.
    pub webhooks: Table<(bool, Sym), WebhookConfiguration>,
    pub events: Table<Key, WarningEvent>,
    pub devices: Devices,
    pub storage: Storage,
    pub custom: CustomResources,
    /// Of every kind but nodes, pods and the storage and devices that come and go with those.
    pub edition: Edition,
}

impl Cluster {
    pub fn put_node(&mut self, node: impl Into<Arc<Node>>) -> NodeId {
        let node = node.into();
        let id = self.node_slot(&node.name);
        if self.nodes.get(id).is_none_or(|old| old.allocatable != node.allocatable) {
            self.usage.restamp(id);
        }
        self.nodes.set(id, Some(node));
        id
    }

    pub fn edit_node(&mut self, id: NodeId, change: impl FnOnce(&mut Node)) {
        if let Some(mut node) = self.nodes.get(id).cloned() {
            change(Arc::make_mut(&mut node));
            self.put_node(node);
        }
    }

    /// Its pods stay until they are removed, and count towards no topology domain.
    pub fn remove_node(&mut self, id: NodeId) -> Option<Arc<Node>> {
        self.usage.restamp(id);
        self.nodes.set(id, None)
    }

    pub fn put_pod(&mut self, pod: impl Into<Arc<Pod>>) -> PodId {
        let pod = pod.into();
        let id = self.pods.reserve(&pod.key);
        self.set_pod(id, Some(pod));
        id
    }

    /// What each node has left of a resource, which is negative if it is overcommitted.
    #[inline]
    pub fn free<'a>(&'a self, name: &str) -> impl Fn(NodeId) -> i64 + use<'a> {
        let (allocatable, requested) = (self.nodes.allocatable(name), self.usage.requested(name));
        move |node| allocatable[node.index()] - requested[node.index()]
    }

    /// `change` must leave the pod's name alone.
    pub fn edit_pod(&mut self, id: PodId, change: impl FnOnce(&mut Pod)) {
        if let Some(mut pod) = self.pods.get(id).map(|pod| Pod::clone(pod)) {
            change(&mut pod);
            self.set_pod(id, Some(Arc::new(pod)));
        }
    }

    pub fn remove_pod(&mut self, id: PodId) -> Option<Arc<Pod>> {
        self.pods.get(id)?;
        self.set_pod(id, None)
    }

    /// Makes later forks as quick as those of a new cluster, after a long line of forks of forks. It costs what has
    /// changed if no other fork is alive, and a copy of the indexes otherwise.
    pub fn compact(&mut self) {
        self.nodes.compact();
        self.pods.compact();
    }

    /// Of the pods with each set of labels the first, if it passes the test of this name. They come in no fixed order,
    /// and perhaps more than once. The test may read a pod's labels, its controller, which custom resource owns that, and the
    /// custom resources, and no more.
    pub fn sample_pods(&self, name: &'static str, test: impl Fn(&Pod) -> bool) -> impl Iterator<Item = &Arc<Pod>> {
        self.pods.groups.first_members(name, |id| test(&self.pods[id])).into_iter().map(|id| &self.pods[id])
    }

    /// The node that a pod is bound to, if that exists.
    pub fn node_of(&self, pod: &Pod) -> Option<NodeId> {
        self.nodes.id(pod.node.as_ref()?)
    }

    /// A namespace that is missing from the input still has the label with its name.
    pub fn namespace_labels(&self, name: &Sym) -> Labels {
        let known = self.namespaces.get(name).map(|namespace| namespace.labels.clone());
        known.unwrap_or_else(|| [(keys::NAMESPACE_NAME, name.clone())].into_iter().collect())
    }

    /// The controllers that pods or workloads refer to and that the cluster lacks, in no fixed order.
    pub fn absent_controllers(&self) -> impl Iterator<Item = &Owner> {
        let has_dependants =
            |owner| !self.pods.owned_by(owner).is_empty() || self.workloads.children(owner).next().is_some();
        self.workloads.absent().filter(move |owner| owner.kind != WorkloadKind::Node && has_dependants(*owner))
    }

    /// The direct controllers of a workload's pods: itself and those below it, and for a Deployment also the
    /// ReplicaSets that are missing from the input and that its pods imply.
    pub fn controllers_of(&self, workload: &Owner) -> Vec<Owner> {
        let mut family = self.workloads.family(workload);
        if workload.kind == WorkloadKind::Deployment {
            let is_implied = |owner: &&Owner| {
                owner.namespace == workload.namespace
                    && self
                        .pods
                        .resolve(self.pods.owned_by(owner))
                        .next()
                        .is_some_and(|(_, pod)| implied_deployment(pod, owner).as_ref() == Some(workload))
            };
            family.extend(self.absent_controllers().filter(is_implied).cloned());
            family[1..].sort();
        }
        family
    }

    /// The first few of these pods, by the name of their node and then by their own. Ids would not do: in a watched
    /// cluster they are in the order of arrival.
    pub fn sample<'a>(&self, members: impl Iterator<Item = &'a PodEntry>, most: usize) -> Vec<&Arc<Pod>> {
        let ranked = members.map(|member| (member.node.map_or(u32::MAX, |node| self.nodes.rank(node)), member.pod));
        let order = |a: &(u32, PodId), b: &(u32, PodId)| {
            a.0.cmp(&b.0).then_with(|| self.pods[a.1].key.cmp(&self.pods[b.1].key))
        };
        itertools::Itertools::k_smallest_by(ranked, most, order).map(|(_, id)| &self.pods[id]).collect()
    }

    /// The pods on a node, by name.
    pub fn residents(&self, node: NodeId) -> Vec<PodId> {
        let mut ids: Vec<PodId> = self.pods.on_node(node).iter().map(|member| member.pod).collect();
        ids.sort_by_key(|id| &self.pods[*id].key);
        ids
    }

    /// The pods of a workload, of every revision and in any state.
    pub fn pods_of(&self, workload: &Owner) -> Vec<PodId> {
        if workload.kind == WorkloadKind::Pod {
            return self.pods.id(&Key::new(workload.namespace.clone(), workload.name.clone())).into_iter().collect();
        }
        self.controllers_of(workload)
            .iter()
            .flat_map(|owner| self.pods.owned_by(owner))
            .map(|member| member.pod)
            .collect()
    }

    fn node_slot(&mut self, name: &Sym) -> NodeId {
        let (id, is_new) = self.nodes.reserve(name);
        if is_new {
            self.usage.grow(id);
        }
        id
    }

    fn set_pod(&mut self, id: PodId, pod: Option<Arc<Pod>>) -> Option<Arc<Pod>> {
        let replaced = self.pods.filed(id).cloned();
        let old = replaced.as_ref().map(|it| (&it.pod, it.node));
        let new = pod.as_ref().map(|pod| match old {
            Some((old, node)) if old.node == pod.node => (pod, node),
            _ => (pod, pod.node.as_ref().map(|name| self.node_slot(name))),
        });
        self.pods.set(id, replaced.as_ref(), new);
        let owners = [old, new].map(|bound| bound?.0.owner.as_ref());
        owners[1].filter(|_| owners[0] != owners[1]).inspect(|owner| self.workloads.refer_to(owner));

        let [held, holds] =
            [old, new].map(|bound| bound.and_then(|(pod, node)| Some((pod, node.filter(|_| !pod.is_finished())?))));
        let is_unchanged = held
            .zip(holds)
            .is_some_and(|((old, from), (new, to))| from == to && old.spec == new.spec && old.rare == new.rare);
        if !is_unchanged {
            held.inspect(|(pod, node)| self.usage.count(pod, *node, -1));
            holds.inspect(|(pod, node)| self.usage.count(pod, *node, 1));
        }
        replaced.map(|it| it.pod)
    }
}
