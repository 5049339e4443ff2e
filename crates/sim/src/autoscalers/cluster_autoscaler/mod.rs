//! How cluster-autoscaler decides. Its controller, which acts on that, is in `controllers`.

pub(crate) mod autopilot;
mod estimate;
mod expander;
mod groups;
pub(crate) mod made_up;
pub(crate) mod scale_down;
mod scale_up;

pub(crate) use groups::Groups;
pub use scale_down::{ScaleDown, utilisation};
pub(crate) use scale_up::ScaleUp;
use whatif_load::vendors::cluster_autoscaler::{ConfigMap, PROGRAM, STATUS};
use whatif_model::Cluster;

use super::launcher;
use crate::growth::Stated;

/// Its operator is no evidence: OpenShift runs that whether or not an autoscaler is configured.
pub fn is_installed(cluster: &Cluster) -> bool {
    cluster.custom.iter::<ConfigMap>().any(|it| it.key.name == STATUS)
        || !Stated::of(cluster).max_sizes.is_empty()
        || cluster.nodes.taints().any(|(taint, nodes)| taint.key.ends_with("ClusterAutoscaler") && !nodes.is_empty())
        || cluster.events.iter().any(|event| event.notice.reason.ends_with("ScaleUp"))
        || launcher::installed(cluster, &PROGRAM).is_some()
}

/// The names by which a user can state a group's bounds.
pub fn group_names(cluster: &Cluster) -> Vec<whatif_model::Sym> {
    let workers = cluster.nodes.iter().filter(|(_, node)| !node.is_virtual() && !node.is_control_plane());
    let of_nodes = workers.filter_map(|(_, node)| node.pool().or(node.instance_type()).cloned());
    Groups::of(cluster).all.into_iter().map(|group| group.name).chain(of_nodes).collect()
}
