//! LimitRanger: a namespace's default requests and limits, and its bounds on them.

use whatif_model::resource::{CPU, MEMORY};
use whatif_model::{Container, LimitItem, LimitScope, PodSpec, Quantity, Resources, Role};

use super::defaulting::fill;
use super::refusal::{aggregate, spell};
use super::{Cause, DefaultSource, Refusal, Review};

pub(super) fn fill_defaults(review: &mut Review<'_>) {
    for range in review.cluster.limit_ranges.in_namespace(review.pod.namespace()) {
        let source = DefaultSource::LimitRange(range.key.clone());
        review.spec.edit_containers(|containers| {
            for Container { name, requests, limits, .. } in containers {
                // Within one LimitRange, the last entry to name a resource wins.
                for item in range.items.iter().rev().filter(|item| item.scope == LimitScope::Container) {
                    limits.fill_from(&item.default_limits);
                    fill(requests, &item.default_requests, Some(name), &source, &mut review.defaults);
                }
            }
        });
    }
}

pub(super) fn validate(review: &Review<'_>) -> Result<(), Refusal> {
    for range in review.cluster.limit_ranges.in_namespace(review.pod.namespace()) {
        let faults = range.items.iter().flat_map(|item| faults_under(item, &review.spec)).collect();
        if let Some(why) = aggregate(faults) {
            return Err(review.forbid(Cause::LimitRange(range.key.clone()), why));
        }
    }
    Ok(())
}

fn faults_under(item: &LimitItem, spec: &PodSpec) -> Vec<String> {
    match item.scope {
        LimitScope::Container => {
            let (main, init): (Vec<_>, Vec<_>) = spec.containers.iter().partition(|one| one.role == Role::Main);
            let stated = |one: &Container| faults(item, |name| (one.requests.get(name), one.limits.get(name)));
            main.into_iter().chain(init).flat_map(stated).collect()
        }
        LimitScope::Pod => faults(item, |name| {
            let own = |list: &Resources| list.get(name).filter(|_| name == CPU || name == MEMORY);
            (
                own(&spec.requests).or_else(|| spec.peak(|container| container.requests.get(name))),
                own(&spec.limits).or_else(|| spec.peak(|container| container.limits.get(name))),
            )
        }),
        LimitScope::Claim => Vec::new(),
    }
}

/// `stated` gives the request and the limit for a resource.
fn faults(item: &LimitItem, stated: impl Fn(&str) -> (Option<Quantity>, Option<Quantity>)) -> Vec<String> {
    let scope = if item.scope == LimitScope::Pod { "Pod" } else { "Container" };
    let mut faults = Vec::new();
    for (name, min) in item.min.iter() {
        let fault = match stated(name) {
            (None, _) => ".  No request is specified".to_owned(),
            (Some(request), _) if request < min => format!(", but request is {}", spell(name, request)),
            (_, Some(limit)) if limit < min => format!(", but limit is {}", spell(name, limit)),
            _ => continue,
        };
        faults.push(format!("minimum {name} usage per {scope} is {}{fault}", spell(name, min)));
    }
    for (name, max) in item.max.iter() {
        let fault = match stated(name) {
            (_, None) => ".  No limit is specified".to_owned(),
            (_, Some(limit)) if limit > max => format!(", but limit is {}", spell(name, limit)),
            (Some(request), _) if request > max => format!(", but request is {}", spell(name, request)),
            _ => continue,
        };
        faults.push(format!("maximum {name} usage per {scope} is {}{fault}", spell(name, max)));
    }
    for (name, max) in item.max_ratio.iter() {
        let (request, limit) = stated(name);
        let [request, limit] = [request, limit].map(|quantity| quantity.unwrap_or_default().milli());
        let ratio = limit as f64 / request as f64;
        let fault = match (request, limit) {
            (0, _) => "no request is specified or request is 0".to_owned(),
            (_, 0) => "no limit is specified or limit is 0".to_owned(),
            _ if ratio * 1000.0 > max.milli() as f64 => format!("provided ratio is {ratio:.6}"),
            _ => continue,
        };
        faults.push(format!("{name} max limit to request ratio per {scope} is {}, but {fault}", spell("", max)));
    }
    faults
}
