//! Where a node autoscaler is installed, a Pending pod may still get a node.

use std::sync::Arc;

use whatif_load::vendors::karpenter::NodePool;
use whatif_model::{Cluster, Warning};
use whatif_remedy::{Context, Observations};

use crate::Error;

pub(crate) fn autoscaler_note(context: &Context<'_>, observations: &Observations) -> Result<Option<Warning>, Error> {
    let Some(autoscaler) = installed_autoscaler(context.cluster) else { return Ok(None) };
    let (helped, left) = context.helped_by_copies(observations)?;
    Ok((!helped.is_empty() || !left.is_empty()).then_some(Warning::AutoscalerMayAdd { autoscaler, helped, left }))
}

fn installed_autoscaler(cluster: &Cluster) -> Option<&'static str> {
    let runs =
        |name: &str| cluster.pods.owners().any(|owner| owner.name.contains(name) && !owner.name.contains("-operator"));
    let nodes = || cluster.nodes.iter().map(|(_, node)| node);
    let marks =
        |node: &Arc<whatif_model::Node>| node.taints.iter().any(|taint| taint.key.ends_with("ClusterAutoscaler"));
    if cluster.custom.has::<NodePool>()
        || nodes().any(|node| node.labels.has("karpenter.sh/nodepool"))
        || runs("karpenter")
    {
        Some("Karpenter")
    } else {
        (runs("cluster-autoscaler") || nodes().any(marks)).then_some("cluster-autoscaler")
    }
}
