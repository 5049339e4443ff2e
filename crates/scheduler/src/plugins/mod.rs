//! A module for each upstream plugin, under its upstream name.

pub(crate) mod dynamic_resources;
mod image_locality;
mod inter_pod_affinity;
mod node_affinity;
mod node_name;
mod node_ports;
mod node_resources;
mod node_unschedulable;
mod pod_topology_spread;
mod taint_toleration;
mod virtual_nodes;
mod volumes;

use whatif_model::NodeSet;

use crate::Plugin;
use crate::filter::{Context, Prepared};
use crate::score::Scored;

impl Plugin {
    pub(crate) fn prepare<'a>(self, context: &Context<'a>) -> Prepared<'a> {
        match self {
            Self::NodeUnschedulable => node_unschedulable::prepare(context),
            Self::NodeName => node_name::prepare(context),
            Self::TaintToleration => taint_toleration::prepare(context),
            Self::NodeAffinity => node_affinity::prepare(context),
            Self::NodePorts => node_ports::prepare(context),
            Self::NodeResourcesFit => node_resources::fit::prepare(context),
            Self::VolumeRestrictions => volumes::volume_restrictions::prepare(context),
            Self::NodeVolumeLimits => volumes::node_volume_limits::prepare(context),
            Self::VolumeBinding => volumes::volume_binding::prepare(context),
            Self::VolumeZone => volumes::volume_zone::prepare(context),
            Self::PodTopologySpread => pod_topology_spread::filtering::prepare(context),
            Self::InterPodAffinity => inter_pod_affinity::filtering::prepare(context),
            Self::DynamicResources => dynamic_resources::prepare(context),
            Self::VirtualNodes => virtual_nodes::prepare(context),
            _ => Prepared::Skip,
        }
    }

    pub(crate) fn score<'a>(self, context: &Context<'a>, nodes: &NodeSet) -> Scored<'a> {
        match self {
            Self::TaintToleration => taint_toleration::score(context, nodes),
            Self::NodeAffinity => node_affinity::score(context, nodes),
            Self::NodeResourcesFit => node_resources::allocation::score(context),
            Self::NodeResourcesBalancedAllocation => node_resources::balanced::score(context),
            Self::PodTopologySpread => pod_topology_spread::scoring::score(context, nodes),
            Self::InterPodAffinity => inter_pod_affinity::scoring::score(context, nodes),
            Self::DynamicResources => dynamic_resources::score(context, nodes),
            Self::ImageLocality => image_locality::score(context, nodes),
            _ => Scored::Skipped,
        }
    }
}
