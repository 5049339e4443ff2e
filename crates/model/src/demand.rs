//! A pod's effective request.

use std::sync::{LazyLock, OnceLock};

use smallvec::SmallVec;

use crate::cache::Cache;
use crate::resource::{self, CPU, EPHEMERAL_STORAGE, MEMORY};
use crate::{Container, Pod, PodSpec, Quantity, Role, Sym};

/// Which parts of a pod are counted. The scheduler's plugins differ in this.
#[derive(Clone, Copy, Debug)]
pub struct Counting {
    pub pod_level: bool,
    pub resize: bool,
    /// A container that names no CPU or no memory counts a small default.
    pub non_zero: bool,
}

impl Counting {
    /// A pod that holds room on a node.
    pub const PLACED: Self = Self { pod_level: true, resize: true, non_zero: false };
    /// A pod that is looking for a node.
    pub const INCOMING: Self = Self { pod_level: true, resize: false, non_zero: false };
}

/// What a spec's containers come to, worked out once for all its replicas.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Totals(Cache<OnceLock<Summary>>);

struct Summary {
    /// Not an `Option`, which would make every spec larger.
    plain: Plain,
    is_plain: bool,
    has_host_ports: bool,
    has_sidecars: bool,
}

/// Of a spec that names only CPU and memory, and only in its containers and overhead.
#[derive(Clone, Copy)]
struct Plain {
    /// As stated, and with [`Counting::non_zero`].
    cpu: [i64; 2],
    memory: [i64; 2],
}

impl PodSpec {
    /// The containers' peak: the larger of the steady state, and each init container with the sidecars before it.
    pub fn peak(&self, of: impl Fn(&Container) -> Option<Quantity>) -> Option<Quantity> {
        let (mut main, mut sidecars, mut init_peak, mut named) =
            (Quantity::ZERO, Quantity::ZERO, Quantity::ZERO, false);
        for container in self.containers.iter() {
            let quantity = of(container);
            named |= quantity.is_some();
            let quantity = quantity.unwrap_or_default();
            match container.role {
                Role::Main => main += quantity,
                Role::Sidecar => sidecars += quantity,
                Role::Init => init_peak = init_peak.max(sidecars + quantity),
            }
        }
        named.then(|| init_peak.max(main + sidecars))
    }

    pub fn pod_level_request(&self, name: &str) -> Option<Quantity> {
        self.requests.get(name).filter(|_| name == CPU || name == MEMORY || resource::is_hugepages(name))
    }
}

impl Pod {
    /// The effective request for one resource, overhead included; `None` if no part of the pod names it.
    pub fn request(&self, name: &str, counting: Counting) -> Option<Quantity> {
        let default = if counting.non_zero { token_request(name) } else { None };
        let resizing = self.rare.as_deref().filter(|_| counting.resize);
        let resized = |part: &str, wanted: Option<Quantity>| {
            let held = resizing.and_then(|status| {
                let (_, held) = status.resizing.iter().find(|(name, _)| name == part)?;
                Some(if status.resize_infeasible { held.get(name) } else { held.get(name).max(wanted) })
            });
            held.unwrap_or(wanted)
        };
        let of_container = |container: &Container| match container.role {
            Role::Init => container.requests.get(name).or(default),
            _ => resized(&container.name, container.requests.get(name)).or(default),
        };
        let pod_level = self.spec.pod_level_request(name).filter(|_| counting.pod_level);
        let pod_level = pod_level.and_then(|wanted| resized("", Some(wanted)));
        match (pod_level.or_else(|| self.spec.peak(of_container)), self.spec.overhead.get(name)) {
            (None, None) => None,
            (own, overhead) => Some(own.unwrap_or_default() + overhead.unwrap_or_default()),
        }
    }

    /// [`Self::request`] in the scheduler's units.
    #[inline]
    pub fn amount(&self, name: &str, counting: Counting) -> i64 {
        match (self.plain(), name) {
            (Some(plain), CPU) => plain.cpu[usize::from(counting.non_zero)],
            (Some(plain), MEMORY) => plain.memory[usize::from(counting.non_zero)],
            (Some(_), _) => 0,
            (None, _) => self.summed(name, counting),
        }
    }

    #[inline]
    fn plain(&self) -> Option<&Plain> {
        if self.rare.as_ref().is_some_and(|status| !status.resizing.is_empty()) {
            return None;
        }
        Some(self.summary()).filter(|it| it.is_plain).map(|it| &it.plain)
    }

    #[inline]
    fn summary(&self) -> &Summary {
        self.spec.totals.0.get_or_init(|| {
            let spec = &self.spec;
            let lists = spec.containers.iter().map(|container| &container.requests).chain([&spec.overhead]);
            let is_plain = lists.flat_map(|list| list.names()).all(|name| name == CPU || name == MEMORY);
            let of =
                |name| [false, true].map(|non_zero| self.summed(name, Counting { non_zero, ..Counting::INCOMING }));
            Summary {
                plain: Plain { cpu: of(CPU), memory: of(MEMORY) },
                is_plain: is_plain && spec.requests.is_empty(),
                has_host_ports: spec.host_ports().next().is_some(),
                has_sidecars: spec.containers.iter().any(|container| container.role == Role::Sidecar),
            }
        })
    }

    /// Quicker than a look at [`PodSpec::host_ports`].
    #[inline]
    pub fn has_host_ports(&self) -> bool {
        self.summary().has_host_ports
    }

    fn summed(&self, name: &str, counting: Counting) -> i64 {
        self.request(name, counting).map_or(0, |quantity| resource::amount(name, quantity))
    }

    /// Each resource that the scheduler tracks and the pod requests, with its amount:
    /// CPU, memory and ephemeral storage first, then the others by name.
    pub fn demand(&self, counting: Counting) -> Demand {
        self.amounts(counting).into_iter().map(|(name, amount)| (name.clone(), amount)).collect()
    }

    /// [`Self::demand`] with borrowed names: threads would contend for the reference count of `cpu`.
    pub fn amounts(&self, counting: Counting) -> SmallVec<[(&Sym, i64); 3]> {
        static NAMES: LazyLock<[Sym; 2]> = LazyLock::new(|| [CPU.into(), MEMORY.into()]);
        if let Some(plain) = self.plain().filter(|_| !counting.non_zero) {
            return NAMES.iter().zip([plain.cpu[0], plain.memory[0]]).filter(|(_, amount)| *amount > 0).collect();
        }
        let rank = |name: &str| [CPU, MEMORY, EPHEMERAL_STORAGE].iter().position(|native| *native == name);
        let lists = self.spec.containers.iter().map(|container| &container.requests);
        let held = self.rare.iter().flat_map(|status| &status.resizing).map(|(_, held)| held);
        let mut demand = SmallVec::<[(&Sym, i64); 3]>::new();
        for name in lists.chain(held).chain([&self.spec.requests, &self.spec.overhead]).flat_map(|list| list.names()) {
            if demand.iter().all(|(seen, _)| *seen != name) && (rank(name).is_some() || resource::is_scalar(name)) {
                demand.push((name, self.amount(name, counting)));
            }
        }
        demand.retain(|(_, amount)| *amount > 0);
        demand.sort_by(|(a, _), (b, _)| (rank(a).unwrap_or(3), a).cmp(&(rank(b).unwrap_or(3), b)));
        demand
    }

    /// What a placed pod adds to its node's CPU or memory total for the NodeResourcesFit score.
    pub fn scored_amount(&self, name: &str) -> i64 {
        let has_pod_level = self.spec.requests.names().any(|name| self.spec.pod_level_request(name).is_some());
        let non_zero = !has_pod_level || self.request(name, Counting::PLACED).is_none();
        self.amount(name, Counting { non_zero, ..Counting::PLACED })
    }

    /// [`Self::scored_amount`] where sidecars count only as init containers; `None` for a pod that has none.
    pub fn scored_amount_without_sidecars(&self, name: &str) -> Option<i64> {
        self.summary().has_sidecars.then_some(())?;
        let default = token_request(name).unwrap_or_default();
        let (mut main, mut init_peak, mut sidecars) = (Quantity::ZERO, Quantity::ZERO, None);
        for container in self.spec.containers.iter() {
            let own = container.requests.get(name);
            if container.role == Role::Main {
                main += own.unwrap_or(default);
                continue;
            }
            let running = own.into_iter().chain(sidecars).reduce(|own, earlier| own + earlier);
            init_peak = init_peak.max(running.unwrap_or(default));
            if container.role == Role::Sidecar {
                sidecars = running;
            }
        }
        Some(resource::amount(name, main.max(init_peak) + self.spec.overhead.get(name).unwrap_or_default()))
    }
}

/// What the NodeResourcesFit score counts for a container that names no CPU or no memory.
fn token_request(name: &str) -> Option<Quantity> {
    match name {
        CPU => Some(Quantity::from_milli(100)),
        MEMORY => Some(Quantity::from_units(200 << 20)),
        _ => None,
    }
}

pub type Demand = SmallVec<[(Sym, i64); 3]>;
