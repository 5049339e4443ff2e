//! Why a deleted pod may never go away.

use whatif_model::{Cluster, NodeCondition, Pod, Seconds, Sym, Timestamp};

/// A pod this far past its grace period is held by something other than its processes.
const OVERDUE: Seconds = 60;
/// Finalizers that built-in controllers remove promptly.
const HARMLESS_FINALIZERS: [&str; 3] = ["batch.kubernetes.io/job-tracking", "foregroundDeletion", "orphan"];

/// Why a deleted pod does not go away.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotStopping {
    Finalizers(Vec<Sym>),
    /// No kubelet is there to confirm that it has stopped.
    NodeDown,
    /// It was already this long past its grace period.
    Overdue(Seconds),
}

/// For a terminating pod, what keeps it from ever going.
pub(crate) fn not_stopping(start: &Cluster, cluster: &Cluster, pod: &Pod) -> Option<NotStopping> {
    let holding = pod.finalizers.iter().filter(|name| !HARMLESS_FINALIZERS.contains(&name.as_str()));
    let holding: Vec<Sym> = holding.cloned().collect();
    let is_as_read = |at: &Timestamp| start.pods.named(&pod.key).is_some_and(|earlier| earlier.deleted == Some(*at));
    let was_deleted = pod.deleted.filter(|at| *at < cluster.provenance.now).filter(is_as_read);
    let overdue = was_deleted.map_or(0, |deadline| cluster.provenance.now.saturating_sub(deadline));
    if !holding.is_empty() {
        Some(NotStopping::Finalizers(holding))
    } else if !pod.is_finished() && is_on_silent_node(cluster, pod) {
        Some(NotStopping::NodeDown)
    } else {
        (overdue > OVERDUE).then_some(NotStopping::Overdue(overdue))
    }
}

pub(crate) fn is_on_silent_node(cluster: &Cluster, pod: &Pod) -> bool {
    let unready = cluster.node_of(pod).filter(|node| !cluster.nodes.ready().contains(*node));
    unready.is_some_and(|node| cluster.nodes[node].condition == NodeCondition::Unknown)
}
