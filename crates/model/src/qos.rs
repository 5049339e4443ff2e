//! A pod's quality of service class.

use crate::resource::{CPU, MEMORY};
use crate::{PodSpec, Resources};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Qos {
    Guaranteed,
    Burstable,
    BestEffort,
}

impl PodSpec {
    /// Only CPU and memory count, and those of the pod as a whole replace its containers'.
    pub fn qos(&self) -> Qos {
        let of = |requests: &Resources, limits: &Resources| {
            let amounts = [CPU, MEMORY].map(|name| (requests.amount(name), limits.amount(name)));
            match amounts {
                [(0, 0), (0, 0)] => Qos::BestEffort,
                _ if amounts.iter().all(|(request, limit)| *limit > 0 && request == limit) => Qos::Guaranteed,
                _ => Qos::Burstable,
            }
        };
        if !self.requests.is_empty() || !self.limits.is_empty() {
            return of(&self.requests, &self.limits);
        }
        let classes = self.containers.iter().map(|container| of(&container.requests, &container.limits));
        classes.reduce(|all, next| if all == next { all } else { Qos::Burstable }).unwrap_or(Qos::BestEffort)
    }
}
