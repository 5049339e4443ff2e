//! How a pod's effective request came about.

use whatif_model::{Container, Counting, Pod, Quantity, Role, Sym, resource};

use crate::admission::{DefaultSource, Defaulted};

/// Amounts are in the scheduler's units.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub resource: Sym,
    pub amount: i64,
    /// They add up to the amount.
    pub parts: Vec<Part>,
    /// What the running containers need, when an init container needs more.
    pub once_running: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub source: Source,
    pub amount: i64,
    /// Set when the pod did not state this part itself.
    pub default: Option<DefaultSource>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Container(Role, Sym),
    /// `spec.resources`, which replaces the containers' requests.
    Pod,
    Overhead,
}

pub(super) fn explain(pod: &Pod, defaults: &[Defaulted]) -> Vec<Request> {
    let explain = |(resource, amount): (Sym, i64)| {
        let part = |source: Source, quantity: Quantity| {
            let is_its_default = |default: &&Defaulted| match (&source, &default.container) {
                _ if default.resource != resource => false,
                (Source::Container(_, name), Some(container)) => name == container,
                (Source::Container(..), None) | (_, Some(_)) => false,
                (source, None) => {
                    (*source == Source::Overhead) == matches!(default.source, DefaultSource::RuntimeClass(_))
                }
            };
            let default = defaults.iter().find(is_its_default).map(|default| default.source.clone());
            Part { source, amount: resource::amount(&resource, quantity), default }
        };
        let request_of = |container: &Container| container.requests.get(&resource).unwrap_or_default();
        let (mut parts, once_running) = match pod.spec.pod_level_request(&resource) {
            Some(quantity) => (vec![part(Source::Pod, quantity)], None),
            None => {
                let (peak, once_running) = peak(&pod.spec.containers, request_of);
                let parts =
                    peak.into_iter().map(|it| part(Source::Container(it.role, it.name.clone()), request_of(it)));
                (parts.collect(), once_running.map(|quantity| resource::amount(&resource, quantity)))
            }
        };
        parts.extend(pod.spec.overhead.get(&resource).map(|quantity| part(Source::Overhead, quantity)));
        parts.retain(|part| part.amount > 0);
        Request { resource, amount, parts, once_running }
    };
    pod.demand(Counting::INCOMING).into_iter().map(explain).collect()
}

/// The containers that run together when the pod needs most, and the steady need if that is less.
fn peak(containers: &[Container], request_of: impl Fn(&Container) -> Quantity) -> (Vec<&Container>, Option<Quantity>) {
    let total = |together: &[&Container]| together.iter().map(|container| request_of(container)).sum::<Quantity>();
    let with_role = |role: Role, before: usize| containers[..before].iter().filter(move |it| it.role == role);
    let mut peak: Vec<_> = [Role::Main, Role::Sidecar].iter().flat_map(|r| with_role(*r, containers.len())).collect();
    let steady = total(&peak);
    for (position, init) in containers.iter().enumerate().filter(|(_, container)| container.role == Role::Init) {
        let together: Vec<_> = std::iter::once(init).chain(with_role(Role::Sidecar, position)).collect();
        if total(&together) > total(&peak) {
            peak = together;
        }
    }
    let once_running = (total(&peak) > steady).then_some(steady);
    (peak, once_running)
}
