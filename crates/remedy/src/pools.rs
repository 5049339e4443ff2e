//! Edits to a NodePool or a node group, for a pod that gets no node from it.

use whatif_load::vendors::karpenter::{NodePool, PoolRequirement};
use whatif_model::{Cluster, CustomResource, Key, Operator, Requirement, Sym};
use whatif_sim::growth::{NoNode, Obstacle};

use crate::edit::{Change, Place, Risk, Step};

/// The endings of the labels by which a pool bounds the size of its machines.
const SIZE_KEYS: [&str; 7] =
    ["instance-type", "instance-size", "instance-cpu", "instance-memory", "sku-name", "sku-cpu", "sku-memory"];

pub(crate) fn steps(why: &NoNode, cluster: &Cluster) -> Vec<Step> {
    let step = |name: &Sym, obstacle: &Obstacle| {
        if let Obstacle::MaxSize { max, needed } = *obstacle {
            let change = Change::MaxSize { group: name.clone(), from: max, to: needed.filter(|to| *to > max)? };
            return Some(Step::new(change).risking(Risk::MoreMachines));
        }
        let pool: &NodePool = cluster.custom.get(name)?;
        let (change, risk) = match obstacle {
            Obstacle::Limit { resource, limit, needed, .. } => {
                let to = needed.filter(|to| to > limit)?;
                (Change::RaiseLimit { resource: resource.clone(), from: *limit, to }, Risk::MoreMachines)
            }
            Obstacle::Requirement(wanted) => (allow(pool, wanted)?, Risk::OtherMachines),
            Obstacle::Volume { reach, .. } => {
                (reach.terms().iter().flatten().find_map(|wanted| allow(pool, wanted))?, Risk::OtherMachines)
            }
            Obstacle::TooLarge { .. } | Obstacle::NoTypeFits => (any_size(pool)?, Risk::OtherMachines),
            _ => return None,
        };
        Some(Step::new(change).on(NodePool::KIND, &Key::new("", name.clone()), Place::Cluster).risking(risk))
    };
    why.obstacles.iter().filter_map(|(name, obstacle)| step(name.as_ref()?, obstacle)).collect()
}

fn allow(pool: &NodePool, wanted: &Requirement) -> Option<Change> {
    // A storage driver has its own label for the zone.
    let is_same = |key: &Sym| *key == wanted.key || [key, &wanted.key].iter().all(|it| it.ends_with("/zone"));
    let value = wanted.values.first().filter(|_| wanted.operator == Operator::In)?;
    let mut requirements = pool.requirements.clone()?;
    let mut lists = requirements.iter_mut().map(|it| &mut it.requirement).filter(|it| it.operator == Operator::In);
    let list = lists.find(|it| is_same(&it.key) && !it.values.contains(value))?;
    list.values = list.values.iter().chain([value]).cloned().collect();
    Some(Change::WidenPool { key: list.key.clone(), value: Some(value.clone()), requirements })
}

fn any_size(pool: &NodePool) -> Option<Change> {
    let bounds_size = |it: &&PoolRequirement| SIZE_KEYS.iter().any(|end| it.requirement.key.ends_with(end));
    let key = pool.requirements.iter().flatten().find(bounds_size)?.requirement.key.clone();
    let requirements = pool.requirements.iter().flatten().filter(|it| it.requirement.key != key).cloned().collect();
    Some(Change::WidenPool { key, value: None, requirements })
}
