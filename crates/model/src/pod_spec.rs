//! What a pod asks for. Replicas share one interned [`PodSpec`].

use std::fmt;

use crate::{DeviceUse, Labels, Placement, PodVolume, Resources, Seconds, Shared, Sym, Toleration, Unstructured};

pub const DEFAULT_SCHEDULER: &str = "default-scheduler";
pub const DEFAULT_GRACE: Seconds = 30;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PodTemplate {
    pub labels: Labels,
    /// Only those that an answer reads.
    pub annotations: Labels,
    pub finalizers: Vec<Sym>,
    /// `spec.nodeName`, which bypasses the scheduler.
    pub node: Option<Sym>,
    pub spec: Shared<PodSpec>,
}

/// The large parts are interned on their own, so that pods that differ in one part share the others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PodSpec {
    /// Init containers and sidecars in their order, then the main containers.
    pub containers: Shared<Vec<Container>>,
    pub placement: Shared<Placement>,
    pub tolerations: Shared<Vec<Toleration>>,
    /// Only the kinds that bear on placement or on a drain.
    pub volumes: Vec<PodVolume>,
    /// `spec.resourceClaims`.
    pub devices: Vec<DeviceUse>,
    /// `spec.resources`.
    pub requests: Resources,
    pub limits: Resources,
    pub overhead: Resources,
    pub priority: Option<i32>,
    pub priority_class: Option<Sym>,
    /// False for `preemptionPolicy: Never`.
    pub preempts: Option<bool>,
    pub runtime_class: Option<Sym>,
    pub scheduler_name: Option<Sym>,
    pub scheduling_gates: Vec<Sym>,
    pub readiness_gates: Vec<Sym>,
    pub host_network: bool,
    pub termination_grace: Option<Seconds>,
    pub active_deadline: Option<Seconds>,
    /// Fields that may bear on placement and that we do not model, such as those of a newer Kubernetes.
    pub unknown_fields: Vec<Sym>,
    /// What only admission policies read: the security context, the host's namespaces, the service account, and the name
    /// and type of each volume that is not a claim.
    pub other: Unstructured,
    pub totals: crate::Totals,
}

impl PodSpec {
    pub fn scheduler_name(&self) -> &str {
        self.scheduler_name.as_deref().unwrap_or(DEFAULT_SCHEDULER)
    }

    pub fn grace(&self) -> Seconds {
        self.termination_grace.unwrap_or(DEFAULT_GRACE)
    }

    /// Main containers and sidecars: those that run for the pod's whole life.
    pub fn running_containers(&self) -> impl Iterator<Item = &Container> {
        self.containers.iter().filter(|container| container.role != Role::Init)
    }

    /// Whether its first image, or its workload's `name`, is that of a program which needs a majority.
    pub fn runs_quorum(&self, name: &str) -> bool {
        // Later containers are often helpers named after other systems.
        let main = self.containers.iter().find(|container| container.role == Role::Main);
        let image = main.and_then(|container| container.image.rsplit('/').next()?.split([':', '@']).next());
        let mut words = image.into_iter().chain([name]).flat_map(|name| name.split(['-', '_', '.']));
        words.any(|word| crate::QUORUM_SYSTEMS.contains(&word))
    }

    pub fn host_ports(&self) -> impl Iterator<Item = HostPort> {
        self.running_containers().flat_map(Container::host_ports)
    }

    pub fn edit_containers(&mut self, change: impl FnOnce(&mut Vec<Container>)) {
        edit(&mut self.containers, change);
    }

    pub fn edit_placement(&mut self, change: impl FnOnce(&mut Placement)) {
        edit(&mut self.placement, change);
    }

    pub fn edit_tolerations(&mut self, change: impl FnOnce(&mut Vec<Toleration>)) {
        edit(&mut self.tolerations, change);
    }
}

/// Replaces an interned value with a changed copy.
pub fn edit<T: Clone + Eq + std::hash::Hash + Send + Sync>(shared: &mut Shared<T>, change: impl FnOnce(&mut T)) {
    let mut value = T::clone(shared);
    change(&mut value);
    if value != **shared {
        *shared = Shared::new(value);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Role {
    #[default]
    Main,
    Init,
    /// An init container with `restartPolicy: Always`.
    Sidecar,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Container {
    pub name: Sym,
    pub image: Sym,
    pub role: Role,
    pub requests: Resources,
    pub limits: Resources,
    pub ports: Vec<Port>,
    pub readiness_probe: Option<Probe>,
    pub startup_probe: Option<Probe>,
    pub pre_stop: Option<PreStop>,
    pub server: crate::Server,
    /// Of a program that is simulated, such as an autoscaler: the flags and variables that bear on what it does.
    pub settings: Labels,
    /// What only admission policies read: the security context, the pull policy, and the outline of probes and hooks.
    pub other: Unstructured,
}

impl Container {
    pub fn host_ports(&self) -> impl Iterator<Item = HostPort> {
        self.ports.iter().filter(|port| port.host_port > 0).map(|port| HostPort {
            number: port.host_port,
            protocol: port.protocol,
            address: port.host_ip.clone().filter(|ip| ip != "0.0.0.0" && !ip.is_empty()),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Probe {
    pub initial_delay: Seconds,
    pub period: Seconds,
    pub success_threshold: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PreStop {
    /// The native `sleep` action.
    Sleep(Seconds),
    /// A command that runs `sleep`.
    ExecSleep(Seconds),
    /// A hook whose duration the spec does not show.
    Opaque,
}

impl PreStop {
    pub fn seconds(self) -> Option<Seconds> {
        match self {
            Self::Sleep(seconds) | Self::ExecSleep(seconds) => Some(seconds),
            Self::Opaque => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Protocol {
    #[default]
    Tcp,
    Udp,
    Sctp,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Port {
    pub name: Option<Sym>,
    pub container_port: u16,
    /// 0 when there is none.
    pub host_port: u16,
    pub host_ip: Option<Sym>,
    pub protocol: Protocol,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct HostPort {
    pub number: u16,
    pub protocol: Protocol,
    /// `None` is every address.
    pub address: Option<Sym>,
}

impl HostPort {
    pub fn clashes_with(&self, other: &Self) -> bool {
        (self.number, self.protocol) == (other.number, other.protocol)
            && (self.address.is_none() || other.address.is_none() || self.address == other.address)
    }
}

impl fmt::Display for HostPort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(address) = &self.address {
            write!(f, "{address}:")?;
        }
        write!(f, "{}/{}", self.number, format!("{:?}", self.protocol).to_uppercase())
    }
}
