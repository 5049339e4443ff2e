//! Changes to nodes, and to other objects, in a running world.

use whatif_model::{Node, NodeId, Object};

use super::World;
use crate::trace::Departure;

impl World {
    /// The node gets the DaemonSet pods that belong on it.
    pub fn add_node(&mut self, node: Node) -> NodeId {
        let id = self.cluster.put_node(node);
        self.offer_node_to_daemon_sets(id);
        self.queue.room_changed();
        id
    }

    pub fn edit_node(&mut self, id: NodeId, change: impl FnOnce(&mut Node)) {
        self.cluster.edit_node(id, change);
        self.queue.room_changed();
    }

    /// Deletes the Node object, and at once the pods still bound to it.
    pub fn remove_node(&mut self, id: NodeId) {
        self.cluster.remove_node(id);
        self.queue.room_changed();
        for member in self.cluster.pods.on_node(id).to_vec() {
            self.delete_pod(member.pod, Departure::NodeLost, Some(0));
            self.remove_pod(member.pod);
        }
    }

    /// Creates or replaces an object, and lets whatever depends on it react. A new pod goes to [`Self::create_pod`].
    pub fn put(&mut self, object: impl Into<Object>) {
        match object.into() {
            Object::Workload(workload) => self.update_workload(workload),
            Object::Node(node) => drop(self.add_node(Node::clone(&node))),
            // A claim cannot be changed, and the live one has the allocation.
            Object::ResourceClaim(claim) if self.cluster.devices.claims.contains(&claim.key) => {}
            other => {
                self.cluster.put(other);
                self.queue.room_changed();
                self.controllers.retry_refused(None);
            }
        }
    }
}
