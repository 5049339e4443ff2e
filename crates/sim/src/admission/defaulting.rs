//! The API's defaults, and what the pod registry changes on creation.

use whatif_model::resource::{self, CPU, MEMORY};
use whatif_model::{Container, Operator, Placement, Pod, Quantity, Resources, Sym, Unstructured, Warning, edit, keys};

use super::{DefaultSource, Defaulted, Review};

pub(super) fn apply(review: &mut Review<'_>) {
    review.spec.termination_grace = Some(review.spec.grace());
    let (host_network, pod) = (review.spec.host_network, review.pod);
    let is_complete = |it: &Container| it.limits.names().all(|name| it.requests.get(name).is_some());
    // Few pods lack anything, and an edit copies every container.
    if host_network || !pod.annotations.is_empty() || !review.spec.containers.iter().all(is_complete) {
        review.spec.edit_containers(|containers| {
            for container in containers {
                let (name, limits) = (Some(&container.name), &container.limits);
                fill(&mut container.requests, limits, name, &DefaultSource::Limit, &mut review.defaults);
                copy_app_armor_annotation(pod, container);
                for port in container.ports.iter_mut().filter(|port| host_network && port.host_port == 0) {
                    port.host_port = port.container_port;
                }
            }
        });
    }
    if review.spec.requests.is_empty() && review.spec.limits.is_empty() {
        return;
    }
    if review.is_at_least(34) || review.is_copy {
        default_pod_level(review);
    } else {
        (review.spec.requests, review.spec.limits) = Default::default();
        review.warnings.push(Warning::FieldDropped { fields: "pod-level resources (spec.resources)", since_minor: 34 });
    }
}

fn copy_app_armor_annotation(pod: &Pod, container: &mut Container) {
    let mut annotations = pod.annotations.iter().filter(|(_, value)| *value == "unconfined");
    let is_own = |key: &Sym| key.strip_prefix(keys::APP_ARMOR_PREFIX) == Some(&container.name);
    let context = container.other.at("securityContext");
    let inherited = pod.spec.other.at("securityContext.appArmorProfile.type").text();
    if annotations.any(|(key, _)| is_own(key)) && context.at("appArmorProfile").is_absent() && inherited != "Unconfined"
    {
        let profile = Unstructured::default().with("type", "Unconfined".into());
        container.other = container.other.with("securityContext", context.with("appArmorProfile", profile));
    }
}

fn default_pod_level(review: &mut Review<'_>) {
    let spec = &mut review.spec;
    let total_limit = |name: &Sym| Some((name.clone(), spec.peak(|container| container.limits.get(name))?));
    let names = spec.containers.iter().flat_map(|container| container.limits.names());
    let unstated = names.filter(|name| resource::is_hugepages(name) && spec.requests.get(name).is_none());
    let hugepages: Resources = unstated.filter_map(total_limit).collect();
    spec.limits.fill_from(&hugepages);
    if spec.limits.is_empty() {
        return;
    }
    let total_request = |name| Some((name, spec.peak(|container| container.requests.get(name))?));
    let totals: Resources = [CPU, MEMORY].into_iter().filter_map(total_request).collect();
    fill(&mut spec.requests, &totals, None, &DefaultSource::Containers, &mut review.defaults);
    let limits = spec.limits.iter().filter(|(name, _)| is_pod_level(name));
    let limits: Resources = limits.map(|(name, limit)| (name.clone(), limit)).collect();
    fill(&mut spec.requests, &limits, None, &DefaultSource::Limit, &mut review.defaults);
}

pub(super) fn is_pod_level(name: &str) -> bool {
    name == CPU || name == MEMORY || resource::is_hugepages(name)
}

/// Takes each missing request from `defaults`, and records where it came from.
pub(super) fn fill(
    requests: &mut Resources,
    defaults: &Resources,
    container: Option<&Sym>,
    source: &DefaultSource,
    record: &mut Vec<Defaulted>,
) {
    let missing: Vec<(&Sym, Quantity)> = defaults.iter().filter(|(name, _)| requests.get(name).is_none()).collect();
    for (name, quantity) in missing {
        requests.set(name.clone(), quantity);
        record.push(Defaulted {
            container: container.cloned(),
            resource: name.clone(),
            quantity,
            source: source.clone(),
        });
    }
}

/// Turns `matchLabelKeys` and `mismatchLabelKeys` into requirements on the pod's own values.
pub(super) fn merge_label_keys(review: &mut Review<'_>) {
    let Placement { pod_terms, spread, .. } = &*review.spec.placement;
    let in_terms = pod_terms.iter().any(|term| term.match_label_keys.len() + term.mismatch_label_keys.len() > 0);
    if !in_terms && spread.iter().all(|constraint| constraint.match_label_keys.is_empty()) {
        return;
    }
    let (labels, merges_spread) = (&review.pod.labels, review.is_at_least(34));
    let merges_terms = review.is_at_least(31) || review.is_copy;
    if in_terms && !merges_terms {
        let fields = "matchLabelKeys and mismatchLabelKeys in pod affinity";
        review.warnings.push(Warning::FieldDropped { fields, since_minor: 31 });
    }
    review.spec.edit_placement(|placement| {
        for term in &mut placement.pod_terms {
            edit(term, |term| {
                if !merges_terms {
                    (term.match_label_keys, term.mismatch_label_keys) = Default::default();
                }
                term.selector = term.selector.as_ref().map(|selector| {
                    let matching = selector.with_label_keys(&term.match_label_keys, Operator::In, labels);
                    matching.with_label_keys(&term.mismatch_label_keys, Operator::NotIn, labels)
                });
            });
        }
        for constraint in placement.spread.iter_mut().filter(|_| merges_spread) {
            let keys = &constraint.match_label_keys;
            constraint.selector =
                constraint.selector.as_ref().map(|own| own.with_label_keys(keys, Operator::In, labels));
        }
    });
}
