//! The part of pod validation that concerns requests and limits, which defaults can break, and repeated constraints.

use whatif_model::{Container, PodSpec, Resources, Role, resource};

use super::refusal::{aggregate, spell};
use super::{Refusal, Review};

pub(super) fn validate(review: &Review<'_>) -> Result<(), Refusal> {
    let spec = &review.spec;
    let (main, init): (Vec<_>, Vec<_>) = spec.containers.iter().partition(|one| one.role == Role::Main);
    let mut faults = Vec::new();
    for (field, containers) in [("containers", &main), ("initContainers", &init)] {
        for (i, Container { requests, limits, .. }) in containers.iter().enumerate() {
            check_pairs(|| format!("spec.{field}[{i}].resources"), requests, limits, &mut faults);
        }
    }
    check_pairs(|| "spec.resources".to_owned(), &spec.requests, &spec.limits, &mut faults);
    check_pod_level(spec, &main, &mut faults);
    check_spreads(spec, &mut faults);
    aggregate(faults).map_or(Ok(()), |why| Err(Refusal::invalid(review.pod, why)))
}

fn check_spreads(spec: &PodSpec, faults: &mut Vec<String>) {
    let all = &spec.placement.spread;
    for (i, one) in all.iter().enumerate() {
        if all[i + 1..].iter().any(|other| (&other.topology_key, other.required) == (&one.topology_key, one.required)) {
            let when = if one.required { "DoNotSchedule" } else { "ScheduleAnyway" };
            faults.push(format!(
                "spec.topologySpreadConstraints[{i}].{{topologyKey, whenUnsatisfiable}}: \
                 Duplicate value: \"{{{}, {when}}}\"",
                one.topology_key
            ));
        }
    }
}

fn check_pairs(path: impl Fn() -> String, requests: &Resources, limits: &Resources, faults: &mut Vec<String>) {
    for (name, request) in requests.iter() {
        let is_exact = resource::is_extended(name) || resource::is_hugepages(name);
        let (relation, limit) = match limits.get(name) {
            Some(limit) if is_exact && request != limit => ("equal to", limit),
            Some(limit) if request > limit => ("less than or equal to", limit),
            None if is_exact => {
                faults.push(format!(
                    "{}.limits: Required value: Limit must be set for non overcommitable resources",
                    path()
                ));
                continue;
            }
            _ => continue,
        };
        let (path, request, limit) = (path(), spell(name, request), spell(name, limit));
        faults.push(format!("{path}.requests: Invalid value: {request:?}: must be {relation} {name} limit of {limit}"));
    }
}

fn check_pod_level(spec: &PodSpec, main: &[&Container], faults: &mut Vec<String>) {
    let hugepages = spec.limits.iter().filter(|(name, _)| resource::is_hugepages(name));
    let totals = (spec.requests.iter().map(|(name, own)| ("requests", name, own, spec.peak(|c| c.requests.get(name)))))
        .chain(hugepages.map(|(name, own)| ("limits", name, own, spec.peak(|c| c.limits.get(name)))));
    for (field, name, own, total) in totals {
        if let Some(total) = total.filter(|total| *total > own) {
            faults.push(format!(
                "spec.resources.{field}[{name}]: Invalid value: {:?}: \
                 must be greater than or equal to aggregate container {field} of {}",
                spell(name, own),
                spell(name, total)
            ));
        }
    }
    for (i, container) in main.iter().enumerate() {
        for (name, limit) in container.limits.iter() {
            if let Some(ceiling) = spec.limits.get(name).filter(|ceiling| limit > *ceiling) {
                faults.push(format!(
                    "spec.resources.containers[{i}][{name}].limits: Invalid value: {:?}: \
                     must be less than or equal to pod limits of {}",
                    spell(name, limit),
                    spell(name, ceiling)
                ));
            }
        }
    }
}
