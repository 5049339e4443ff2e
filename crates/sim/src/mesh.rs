//! Service meshes, and the pods to which they add their proxy.

use whatif_model::{Container, Labels, PodSpec, Sym, mesh_keys};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mesh {
    Istio,
    Linkerd,
}

impl Mesh {
    pub(crate) const ALL: [Self; 2] = [Self::Istio, Self::Linkerd];

    pub fn name(self) -> &'static str {
        match self {
            Self::Istio => "Istio",
            Self::Linkerd => "Linkerd",
        }
    }

    pub fn container(self) -> &'static str {
        match self {
            Self::Istio => "istio-proxy",
            Self::Linkerd => "linkerd-proxy",
        }
    }

    /// Whether its webhook adds a container of this name.
    pub(crate) fn adds(self, name: &str) -> bool {
        let helpers = match self {
            Self::Istio => ["istio-init", "istio-validation"],
            Self::Linkerd => ["linkerd-init", "linkerd-network-validator"],
        };
        name == self.container() || helpers.contains(&name)
    }

    pub(crate) fn runs_in(container: &Container) -> bool {
        Self::ALL.iter().any(|mesh| container.name == mesh.container())
    }

    pub(crate) fn proxy_in(self, spec: &PodSpec) -> Option<&Container> {
        spec.running_containers().find(|container| container.name == self.container())
    }

    /// Whether its webhook would add the proxy to a pod with these labels.
    pub(crate) fn injects(self, labels: &Labels, namespace: &Labels, marks: &Marks<'_>) -> bool {
        const ISTIO_INJECT: &str = "sidecar.istio.io/inject";
        const REVISION: &str = "istio.io/rev";
        if self == Self::Linkerd {
            return matches!(marks.inherited("linkerd.io/inject"), Some("enabled" | "ingress"));
        }
        let asked = labels.value(ISTIO_INJECT).map(Sym::as_str);
        match namespace.value("istio-injection") {
            _ if asked.or(marks.own(ISTIO_INJECT)) == Some("false") => false,
            Some(value) => value == "enabled",
            None => asked == Some("true") || namespace.has(REVISION) || labels.has(REVISION),
        }
    }

    /// Whether an annotation asks for a native sidecar, or for a plain one.
    pub(crate) fn asked_native(self, marks: &Marks<'_>) -> Option<bool> {
        let value = match self {
            Self::Istio => marks.own(mesh_keys::ISTIO_NATIVE),
            Self::Linkerd => mesh_keys::LINKERD_NATIVE.iter().find_map(|key| marks.inherited(key)),
        };
        value?.parse().ok()
    }
}

/// The annotations of a pod and of its namespace.
pub(crate) struct Marks<'a> {
    pub pod: &'a Labels,
    pub namespace: Option<&'a Labels>,
}

impl Marks<'_> {
    pub fn own(&self, key: &str) -> Option<&str> {
        self.pod.value(key).map(Sym::as_str)
    }

    pub fn inherited(&self, key: &str) -> Option<&str> {
        self.own(key).or_else(|| self.namespace?.value(key).map(Sym::as_str))
    }
}
