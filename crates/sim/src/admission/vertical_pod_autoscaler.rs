//! The VerticalPodAutoscaler's webhook: a new pod gets the requests that are recommended now, whatever its template says.

use whatif_load::vendors::vpa::VerticalPodAutoscaler;
use whatif_model::{Cluster, Container, LimitScope, Pod, PodSpec, Quantity, Role, resource};

use super::{DefaultSource, Defaulted};

pub(super) fn set_requests(cluster: &Cluster, pod: &Pod, spec: &mut PodSpec, defaults: &mut Vec<Defaulted>) {
    let Some(autoscaler) = controlling(cluster, pod) else { return };
    let ranges = cluster.limit_ranges.in_namespace(pod.namespace()).flat_map(|range| &range.items);
    let ranges: Vec<_> = ranges.filter(|item| item.scope == LimitScope::Container).collect();
    spec.edit_containers(|containers| {
        for container in containers.iter_mut().filter(|container| container.role == Role::Main) {
            let policy = autoscaler.policy(&container.name);
            for (name, target) in autoscaler.recommended(&container.name).iter() {
                // The request keeps the limit within the namespace's bounds, unless the policy says otherwise.
                let least = ranges.iter().filter_map(|item| item.min.get(name)).max();
                let most = ranges.iter().filter_map(|item| item.max.get(name)).min();
                let most = most.map(|most| request_at_limit(container, name, most));
                let raised = target.max(least.unwrap_or_default());
                let request = most.map_or(raised, |most| raised.min(most));
                let request = policy.map_or(request, |policy| policy.bound(name, request));
                let quantity = resize(container, name, request, policy.is_some_and(|policy| policy.keeps_limits));
                defaults.retain(|it| it.container.as_ref() != Some(&container.name) || it.resource != *name);
                defaults.push(Defaulted {
                    container: Some(container.name.clone()),
                    resource: name.clone(),
                    quantity,
                    source: DefaultSource::VerticalPodAutoscaler(autoscaler.key.clone()),
                });
            }
        }
    });
}

/// The oldest of those that set the pod's requests.
fn controlling<'a>(cluster: &'a Cluster, pod: &'a Pod) -> Option<&'a VerticalPodAutoscaler> {
    let mut all = cluster.custom.in_namespace::<VerticalPodAutoscaler>(pod.namespace()).peekable();
    all.peek()?;
    let workload = cluster.workloads.of_pod(pod);
    let operator = cluster.workloads.get(&workload).and_then(|it| it.owner.as_ref());
    let setting = all.filter(|it| it.sets_requests && (it.target == workload || Some(&it.target) == operator));
    setting.min_by_key(|it| (it.created.is_none(), it.created))
}

/// Sets a request, with the limit in the same proportion as before or else as a cap. Returns the request.
fn resize(container: &mut Container, name: &str, mut request: Quantity, keeps_limit: bool) -> Quantity {
    match container.limits.get(name).filter(|limit| !limit.is_zero()) {
        Some(limit) if keeps_limit => request = request.min(limit),
        Some(limit) => {
            let before = container.requests.get(name).filter(|it| !it.is_zero()).unwrap_or(limit);
            container.limits.set(name, scaled(name, limit, request, before));
        }
        None => {}
    }
    container.requests.set(name, request);
    request
}

/// The request at which the container would have this limit.
fn request_at_limit(container: &Container, name: &str, limit: Quantity) -> Quantity {
    let stated = container.requests.get(name).zip(container.limits.get(name));
    let stated = stated.filter(|(request, limit)| !request.is_zero() && !limit.is_zero());
    stated.map_or(limit, |(request, before)| scaled(name, request, limit, before))
}

/// `quantity × times ÷ over`, rounded down.
fn scaled(name: &str, quantity: Quantity, times: Quantity, over: Quantity) -> Quantity {
    let [quantity, times, over] = [quantity, times, over].map(|it| i128::from(resource::amount(name, it)));
    resource::quantity(name, i64::try_from(quantity * times / over.max(1)).unwrap_or(i64::MAX))
}
