//! What a batch puts pods on: a node whose shape is fixed, or a claim that narrows with each pod.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use whatif_model::{HostPort, Labels, Operator, Requirement, Sym, Taint, keys};

use super::class::Class;
use crate::autoscalers::karpenter::Pools;
use crate::autoscalers::karpenter::choices::Choices;
use crate::autoscalers::karpenter::demand::Demand;
use crate::autoscalers::karpenter::pool::{self, Limit, Pool};
use crate::autoscalers::karpenter::shape::Shape;
use crate::autoscalers::karpenter::topology::{Group, Topology};
use crate::growth::Obstacle;

/// With no obstacle, the pod lacks room. That is by far the commonest, so it is only explained on request.
pub(super) enum Refusal {
    ForGood(Option<Obstacle>),
    /// Placing other pods may lift it.
    ForNow(Option<Obstacle>),
}

impl Refusal {
    fn by(group: &Group) -> Self {
        let obstacle = Some(Obstacle::Topology(group.key().clone()));
        if group.refuses_for_good() { Self::ForGood(obstacle) } else { Self::ForNow(obstacle) }
    }

    pub fn obstacle(self) -> Option<Obstacle> {
        let (Self::ForGood(obstacle) | Self::ForNow(obstacle)) = self;
        obstacle
    }
}

impl From<Obstacle> for Refusal {
    fn from(obstacle: Obstacle) -> Self {
        Self::ForGood(Some(obstacle))
    }
}

pub(super) struct Fixed {
    pub labels: Labels,
    pub taints: Vec<Taint>,
    pub free: Demand,
    pub ports: Vec<HostPort>,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// With the number of its launch.
    Booting(usize),
    /// Karpenter added it, and it got no pod.
    Idle,
    InUse,
}

impl Fixed {
    pub fn takes(&self, class: &Class, variant: usize, topology: &Topology) -> Result<(), Refusal> {
        let (mut rules, variant) = (class.rules(variant), &class.ways[variant]);
        let suits = class.demand.fits_in(&self.free)
            && variant.untolerated(&class.pod, &self.taints).is_none()
            && !class.clashes_with(&self.ports)
            && variant.requirements.iter().all(|it| it.matches(&self.labels))
            && class.volumes.iter().all(|(_, reach)| reach.admits(&self.labels));
        if !suits {
            return Err(Refusal::ForGood(None));
        }
        rules.try_for_each(|at| {
            let group = &topology.groups[*at];
            let offered = Vec::from_iter(self.labels.get(group.key()).cloned());
            let allowed = group.allowed(offered, &variant.strict, class.counted_in.contains(at));
            if allowed.is_empty() { Err(Refusal::by(group)) } else { Ok(()) }
        })
    }
}

#[derive(Clone)]
pub(super) struct Claim {
    pub pool: usize,
    pub choices: Choices,
    pub types: FixedBitSet,
    pub pods: usize,
    /// Empty until it is opened.
    pub host: Sym,
    used: Demand,
    /// The most room that any of its types has, for each native resource.
    most: [i64; 4],
    ports: Vec<HostPort>,
    /// What it counts against each of its pool's limits.
    reserved: Vec<(Sym, i64)>,
}

impl Claim {
    pub fn new(pool: &Pool, at: usize, lost_zones: &BTreeSet<Sym>) -> Result<Self, Obstacle> {
        pool.closed.clone().map_or(Ok(()), Err)?;
        let mut choices = pool.choices.clone();
        let values = lost_zones.iter().cloned().collect();
        let elsewhere = Requirement { key: keys::ZONE.into(), operator: Operator::NotIn, values };
        choices.narrow(&elsewhere).map_err(|_| Obstacle::ZonesLost)?;
        Ok(Self {
            pool: at,
            choices,
            types: pool.all_types(),
            pods: 0,
            host: Sym::default(),
            used: Demand::default(),
            most: [i64::MAX; 4],
            ports: pool.daemon_ports.clone(),
            reserved: Vec::new(),
        })
    }

    pub fn values(&self, pools: &Pools, key: &Sym) -> Vec<Sym> {
        if key == keys::HOSTNAME {
            vec![self.host.clone()]
        } else {
            pools.all[self.pool].values(&self.choices, &self.types, key)
        }
    }

    /// This claim with one more pod.
    pub fn with(&self, pools: &Pools, class: &Class, variant: usize, topology: &Topology) -> Result<Self, Refusal> {
        let groups = || class.rules(variant).map(|at| (&topology.groups[*at], at));
        let (pool, variant) = (&pools.all[self.pool], &class.ways[variant]);
        if (0..4).any(|at| self.used.native[at].saturating_add(class.demand.native[at]) > self.most[at]) {
            return Err(Refusal::ForGood(None));
        }
        let (types, requirements) = variant.in_pools[self.pool].as_ref().map_err(Obstacle::clone)?;
        if class.clashes_with(&self.ports) {
            return Err(Obstacle::HostPort.into());
        }
        let allowed = |claim: &Self, (group, at): (&Group, &usize)| {
            let allowed =
                group.allowed(claim.values(pools, group.key()), &variant.strict, class.counted_in.contains(at));
            if allowed.is_empty() { Err(Refusal::by(group)) } else { Ok(allowed) }
        };
        // Most claims are refused here, before anything is copied.
        groups().filter(|_| self.pods > 0).try_for_each(|group| allowed(self, group).map(drop))?;

        let mut next = Self { pods: self.pods + 1, used: self.used.plus(&class.demand, 1), ..self.clone() };
        next.types.intersect_with(types);
        next.require(pool, requirements)?;
        for (claim, reach) in &class.volumes {
            let narrowed = |term: &Vec<Requirement>| {
                let mut tried = next.clone();
                tried.require(pool, term).ok().map(|()| tried)
            };
            let unreachable = || Obstacle::Volume { claim: claim.clone(), reach: reach.clone() };
            next = reach.terms().iter().find_map(narrowed).ok_or_else(unreachable)?;
        }
        for (group, at) in groups() {
            let values = allowed(&next, (group, at))?;
            if group.key() != keys::HOSTNAME {
                next.require(pool, &[Requirement { key: group.key().clone(), operator: Operator::In, values }])?;
            }
        }
        let used = next.used.clone();
        next.drop_types(pool, |shape| !used.fits_in(&shape.room));
        if next.types.is_clear() {
            return Err(Refusal::ForGood(None));
        }
        let floors =
            pool.spec.requirements.iter().flatten().filter_map(|it| Some((&it.requirement.key, it.min_values?)));
        for (key, min) in floors.filter(|_| pools.setting("MIN_VALUES_POLICY") != "BestEffort") {
            if next.values(pools, key).len() < min as usize {
                return Err(Obstacle::MinValues { key: key.clone(), min }.into());
            }
        }
        next.ports.extend(class.ports.iter().cloned());
        Ok(next)
    }

    fn require(&mut self, pool: &Pool, requirements: &[Requirement]) -> Result<(), Obstacle> {
        requirements.iter().try_for_each(|it| pool.narrow(&mut self.choices, &mut self.types, it))
    }

    pub fn drop_types(&mut self, pool: &Pool, is_dropped: impl Fn(&Shape) -> bool) {
        let (mut kept, mut most) = (FixedBitSet::with_capacity(pool.shapes.len()), [0; 4]);
        for at in self.types.ones().filter(|at| !is_dropped(&pool.shapes[*at])) {
            kept.insert(at);
            most.iter_mut().zip(pool.shapes[at].room.native).for_each(|(most, room)| *most = room.max(*most));
        }
        (self.types, self.most) = (kept, most);
    }

    /// For an empty claim that lacks the room for a pod.
    pub fn why_too_small(&self, pool: &Pool, class: &Class, variant: usize) -> Obstacle {
        let suited = class.ways[variant].in_pools[self.pool].as_ref().map(|(types, _)| types.ones().collect_vec());
        let most = |name: &str| suited.iter().flatten().map(|at| pool.shapes[*at].room.amount(name)).max();
        let short =
            class.demand.iter().find_map(|(name, wanted)| Some((name, wanted, most(name).filter(|it| *it < wanted)?)));
        short.map_or(Obstacle::NoTypeFits, |(name, wanted, most)| Obstacle::TooLarge {
            resource: name.into(),
            wanted,
            most: most.max(0),
        })
    }

    pub fn reserve(&mut self, pool: &Pool, limits: &[Limit]) {
        let most = |name: &Sym| self.types.ones().map(|at| pool::counted(&pool.shapes[at].capacity, name)).max();
        self.reserved = limits.iter().map(|it| (it.resource.clone(), most(&it.resource).unwrap_or(0))).collect();
    }

    pub fn reserved(&self, resource: &Sym) -> i64 {
        self.reserved.iter().find(|(name, _)| name == resource).map_or(0, |(_, amount)| *amount)
    }
}
