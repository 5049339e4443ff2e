//! Whose rules decide whether a node goes: a person's, or an autoscaler's.

use std::sync::Arc;

use whatif_model::NodeId;

use super::trial::Trial;
use crate::autoscalers::cluster_autoscaler::Groups;
use crate::autoscalers::karpenter::Pools;
use crate::autoscalers::{Autoscaler, Hold, Rule};
use crate::controllers::karpenter;
use crate::{Halt, World};

pub(super) struct Judge {
    pub autoscaler: Option<Autoscaler>,
    pools: Option<Arc<Pools>>,
    groups: Option<Groups>,
}

impl Judge {
    pub fn new(world: &World, autoscaler: Option<Autoscaler>) -> Self {
        Self {
            autoscaler,
            pools: (autoscaler == Some(Autoscaler::Karpenter)).then(|| karpenter::pools(world)),
            groups: matches!(autoscaler, Some(Autoscaler::Cluster(_))).then(|| Groups::of(world.cluster())),
        }
    }

    /// Whether the minimum size of one of these nodes' groups is unknown.
    pub fn lacks_minimums(&self, nodes: &[NodeId]) -> bool {
        let is_unread = |groups: &Groups, node| groups.of_node(node).is_some_and(|it| it.status.is_none());
        self.groups.as_ref().is_some_and(|it| it.all.is_empty() || nodes.iter().any(|node| is_unread(it, *node)))
    }

    pub fn holds(&self, world: &World, node: NodeId) -> Vec<Hold> {
        let mut holds = self.autoscaler.map(|it| it.holds(world, node)).unwrap_or_default();
        let Some(groups) = self.groups.as_ref().filter(|it| !it.all.is_empty()) else { return holds };
        match groups.of_node(node) {
            Some(group) => {
                let size = group.nodes(world.cluster(), &[]).len() as u32;
                let min = group.status.as_ref().map(|it| it.min).filter(|min| size <= *min);
                holds.extend(min.map(|min| Rule::GroupAtMinimum { group: group.name.clone(), min }.on_node()));
            }
            None => holds.push(Rule::InNoGroup.on_node()),
        }
        holds
    }

    /// The node removed or, if its pods then lack room, replaced by a cheaper one. With what is against that.
    pub fn trial(&self, world: &World, node: NodeId) -> Result<(Trial, Option<Hold>), Halt> {
        let removed = Trial::run(world, node, self.autoscaler, false, None)?;
        if removed.blocking.is_empty() {
            return Ok((removed, self.pools.as_ref().and_then(|_| Pools::not_worthwhile(world, node, None))));
        }
        Ok(self.replaced(world, node)?.unwrap_or((removed, None)))
    }

    /// `None` unless a cheaper node would take the pods that lack room.
    pub fn replaced(&self, world: &World, node: NodeId) -> Result<Option<(Trial, Option<Hold>)>, Halt> {
        let Some(pools) = &self.pools else { return Ok(None) };
        let Some(launch) = pools.cheaper_replacement(world, node) else { return Ok(None) };
        let replaced = Trial::run(world, node, self.autoscaler, false, Some((&launch, pools.boot_time)))?;
        Ok(replaced.blocking.is_empty().then(|| (replaced, Pools::not_worthwhile(world, node, Some(&launch)))))
    }
}
