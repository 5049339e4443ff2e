//! Amounts of resources, in a form that is quick to compare with hundreds of instance types.

use smallvec::SmallVec;
use whatif_model::resource::{CPU, EPHEMERAL_STORAGE, MEMORY, PODS};
use whatif_model::{Counting, Pod, Resources, Sym};

const NATIVE: [&str; 4] = [CPU, MEMORY, EPHEMERAL_STORAGE, PODS];

#[derive(Clone, Debug, Default)]
pub(super) struct Demand {
    pub native: [i64; 4],
    extended: SmallVec<[(Sym, i64); 1]>,
}

impl Demand {
    pub fn of_pod(pod: &Pod) -> Self {
        pod.demand(Counting::INCOMING).into_iter().chain([(PODS.into(), 1)]).collect()
    }

    pub fn of(resources: &Resources) -> Self {
        resources.names().map(|name| (name.clone(), resources.amount(name))).collect()
    }

    pub fn amount(&self, name: &str) -> i64 {
        self.iter().find(|(own, _)| *own == name).map_or(0, |(_, amount)| amount)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, i64)> {
        NATIVE.into_iter().zip(self.native).chain(self.extended.iter().map(|(name, amount)| (name.as_str(), *amount)))
    }

    /// With `sign` times `other` added.
    #[must_use]
    pub fn plus(&self, other: &Self, sign: i64) -> Self {
        let mut sum = self.clone();
        sum.native.iter_mut().zip(other.native).for_each(|(own, more)| *own = own.saturating_add(sign * more));
        other.extended.iter().for_each(|(name, amount)| sum.add_extended(name, sign * amount));
        sum
    }

    #[inline]
    pub fn fits_in(&self, room: &Self) -> bool {
        self.native.iter().zip(&room.native).all(|(wanted, free)| wanted <= free)
            && self.extended.iter().all(|(name, wanted)| *wanted <= room.amount(name))
    }

    fn add_extended(&mut self, name: &Sym, amount: i64) {
        match self.extended.iter_mut().find(|(own, _)| own == name) {
            Some((_, own)) => *own = own.saturating_add(amount),
            None => self.extended.push((name.clone(), amount)),
        }
    }
}

impl FromIterator<(Sym, i64)> for Demand {
    fn from_iter<I: IntoIterator<Item = (Sym, i64)>>(amounts: I) -> Self {
        let mut demand = Self::default();
        for (name, amount) in amounts {
            match NATIVE.iter().position(|native| name == *native) {
                Some(at) => demand.native[at] = amount,
                None => demand.add_extended(&name, amount),
            }
        }
        demand
    }
}
