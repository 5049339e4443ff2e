//! The API server's side of nodes, workloads and other objects. Controllers are told of every change.

use std::sync::Arc;

use whatif_model::{Node, NodeId, Object, Owner, Workload};

use super::{WatchEvent, World};
use crate::drain::{Drain, DrainId, DrainOptions, Exemption, PodState};
use crate::operators::follows_node;
use crate::status::Stall;
use crate::trace::Departure;

impl World {
    pub fn add_node(&mut self, node: Node) -> NodeId {
        let id = self.cluster.put_node(node);
        self.publish(WatchEvent::NodeAdded(id));
        id
    }

    pub fn edit_node(&mut self, id: NodeId, change: impl FnOnce(&mut Node)) {
        let old = self.cluster.nodes.get(id).cloned();
        self.cluster.edit_node(id, change);
        let only_closes = old.zip(self.cluster.nodes.get(id)).is_some_and(|(old, new)| {
            (&old.labels, &old.allocatable) == (&new.labels, &new.allocatable)
                && old.unschedulable <= new.unschedulable
                && old.taints.iter().all(|taint| new.taints.contains(taint))
        });
        self.publish(if only_closes { WatchEvent::NodeTainted } else { WatchEvent::NodeChanged });
    }

    /// Deletes the Node object. Its pods stay, as they do until the garbage collector comes.
    pub fn delete_node(&mut self, id: NodeId) {
        if let Some(node) = self.cluster.nodes.get(id).cloned() {
            self.cluster.remove_node(id);
            self.publish(WatchEvent::NodeDeleted(id, node));
        }
    }

    /// Deletes the Node object, and at once the pods still bound to it.
    pub fn remove_node(&mut self, id: NodeId) {
        self.delete_node(id);
        for pod in self.cluster.residents(id) {
            self.kill_pod(pod, Departure::NodeLost);
        }
    }

    /// Cordons all the nodes now, and asks for them to be drained one by one, in this order.
    pub fn start_drain(&mut self, nodes: &[NodeId], options: DrainOptions) -> DrainId {
        self.expect_to_empty(nodes);
        nodes.iter().for_each(|node| self.edit_node(*node, Node::cordon));
        self.status.drains.push(Drain::of(nodes, options));
        DrainId(self.status.drains.len() - 1)
    }

    /// Kills the pods that a drain could not move, as a provider does that will not wait.
    pub(crate) fn force_drain(&mut self, drain: DrainId) {
        let pods = self.status.drains[drain.0].nodes.iter_mut().flat_map(|node| &mut node.pods);
        let left =
            pods.filter(|pod| matches!(pod.state, PodState::Blocked(_) | PodState::Stays(Exemption::NotSelected)));
        let mut killed = Vec::new();
        for drained in left {
            (drained.state, drained.waited_for) = (PodState::Gone, None);
            killed.push(drained.id);
        }
        killed.into_iter().for_each(|pod| self.kill_pod(pod, Departure::Evicted));
    }

    /// Of a drain that is over, keeps only what the trace does not say. An upgrade has thousands.
    pub(crate) fn forget_routine_evictions(&mut self, drain: DrainId) {
        for node in &mut self.status.drains[drain.0].nodes {
            node.pods.retain(|it| {
                it.state != PodState::Gone || it.waited_for.is_some() || !it.pod.is_active() || follows_node(&it.pod)
            });
            node.pods.shrink_to_fit();
        }
    }

    pub fn drain(&self, id: DrainId) -> &Drain {
        &self.status.drains[id.0]
    }

    /// Creates or replaces a workload. A new `revision` starts a rollout; without one the template counts as unchanged.
    pub fn update_workload(&mut self, workload: impl Into<Arc<Workload>>) {
        let new: Arc<Workload> = workload.into();
        let old = self.cluster.workloads.get(&new.key).cloned();
        self.cluster.put(Object::Workload(new.clone()));
        self.status.goals.insert(self.cluster.workloads.top(&new.key));
        self.publish(WatchEvent::Workload { old, new });
    }

    /// Changes what is known of a workload, and not the workload itself, so no controller is told.
    pub fn amend(&mut self, workload: Workload) {
        self.cluster.put(workload);
    }

    /// The scale subresource.
    pub fn scale(&mut self, workload: &Owner, replicas: u32) {
        if let Some(old) = self.cluster.workloads.get(workload) {
            self.update_workload(Workload { replicas: Some(replicas), ..Workload::clone(old) });
        }
    }

    /// The first stall among a workload and the controllers below it.
    pub fn stall_of_workload(&self, workload: &Owner) -> Option<&Stall> {
        self.cluster.workloads.family(workload).iter().find_map(|controller| self.status.stalls.get(controller))
    }

    /// Creates or replaces an object. A new pod goes to [`Self::create_pod`].
    pub fn put(&mut self, object: impl Into<Object>) {
        match object.into() {
            Object::Workload(workload) => self.update_workload(workload),
            Object::Node(node) => drop(self.add_node(Node::clone(&node))),
            // A claim cannot be changed, and the live one has the allocation.
            Object::ResourceClaim(claim) if self.cluster.devices.claims.contains(&claim.key) => {}
            other => {
                self.cluster.put(other);
                self.publish(WatchEvent::Object);
            }
        }
    }
}
