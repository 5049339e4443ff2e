//! RuntimeClass: a sandbox's overhead, and the nodes that have it.

use itertools::Itertools;
use whatif_model::{Kind, RuntimeClass, Sym, Toleration, Warning};

use super::defaulting::fill;
use super::evidence::Sign;
use super::{Cause, DefaultSource, Refusal, Review};

pub(super) fn admit(review: &mut Review<'_>) -> Result<(), Refusal> {
    let Some(name) = review.spec.runtime_class.clone() else { return Ok(()) };
    let cluster = review.cluster;
    match cluster.runtime_classes.get(&name) {
        Some(class) => apply(review, class),
        None if review.is_copy => Ok(()),
        None if cluster.provenance.knows(Kind::RuntimeClass) => {
            let why = format!("pod rejected: RuntimeClass {name:?} not found");
            Err(review.forbid(Cause::UnknownRuntimeClass(name), why))
        }
        None => {
            let class = infer(review, name);
            apply(review, &class)
        }
    }
}

fn apply(review: &mut Review<'_>, class: &RuntimeClass) -> Result<(), Refusal> {
    if review.spec.overhead != class.overhead {
        if review.is_copy {
            review.spec.overhead = Default::default();
        } else if !review.spec.overhead.is_empty() && !class.overhead.is_empty() {
            let why = "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead";
            return Err(review.forbid(Cause::RuntimeClassConflict, why));
        }
        let source = DefaultSource::RuntimeClass(class.name.clone());
        fill(&mut review.spec.overhead, &class.overhead, None, &source, &mut review.defaults);
    }
    for (key, value) in class.node_selector.iter() {
        if let Some(own) = review.spec.placement.node_selector.get(key).filter(|own| *own != value) {
            let why = format!(
                "conflict: runtimeClass.scheduling.nodeSelector[{key}] = {value}; pod.spec.nodeSelector[{key}] = {own}"
            );
            return Err(review.forbid(Cause::RuntimeClassConflict, why));
        }
    }
    review.spec.edit_placement(|own| own.node_selector = own.node_selector.merged(&class.node_selector));
    if !(class.tolerations.is_empty() && class.node_selector.is_empty()) {
        review.spec.edit_tolerations(|own| {
            let all: Vec<Toleration> = own.iter().chain(&class.tolerations).unique().cloned().collect();
            let is_redundant = |narrow: &Toleration| all.iter().any(|wide| wide != narrow && includes(wide, narrow));
            *own = all.iter().filter(|toleration| !is_redundant(toleration)).cloned().collect();
        });
    }
    Ok(())
}

fn includes(wide: &Toleration, narrow: &Toleration) -> bool {
    (wide.key.is_none() || wide.key == narrow.key)
        && (wide.value.is_none() || wide.value == narrow.value)
        && (wide.effect.is_none() || wide.effect == narrow.effect)
        && wide.seconds.is_none_or(|longest| narrow.seconds.is_some_and(|seconds| seconds <= longest))
}

/// A live pod shows a class's overhead, and beside its template also the class's node selector and tolerations.
fn infer(review: &mut Review<'_>, name: Sym) -> RuntimeClass {
    let cluster = &review.evidence.cluster;
    let mut class = RuntimeClass { name: name.clone(), overhead: review.spec.overhead.clone(), ..Default::default() };
    let mut warning = Warning::RuntimeClassAssumed { class: name.clone() };
    if let Some(pod) =
        review.evidence.witness(Sign::RuntimeClass(name.clone()), |pod| pod.spec.runtime_class.as_ref() == Some(&name))
    {
        class.overhead = pod.spec.overhead.clone();
        warning = Warning::RuntimeClassOverheadInferred { class: name.clone(), pod: pod.key.clone() };
        if let Some(workload) = pod.owner.as_ref().and_then(|owner| cluster.workloads.get(owner)) {
            let written = &workload.template.spec;
            let selector = pod.spec.placement.node_selector.iter();
            let added = selector.filter(|(key, _)| written.placement.node_selector.get(key).is_none());
            class.node_selector = added.map(|(key, value)| (key.clone(), value.clone())).collect();
            let added = pod.spec.tolerations.iter().filter(|own| !written.tolerations.contains(own));
            let is_built_in = |key: &Sym| key.starts_with("node.kubernetes.io/");
            class.tolerations = added.filter(|own| !own.key.as_ref().is_some_and(is_built_in)).cloned().collect();
            warning = Warning::RuntimeClassInferred { class: name.clone(), pod: pod.key.clone() };
        }
    }
    review.warnings.push(warning);
    class
}

pub(super) fn validate(review: &Review<'_>) -> Result<(), Refusal> {
    let has_none = match &review.spec.runtime_class {
        Some(name) => review.cluster.runtime_classes.get(name).is_some_and(|class| class.overhead.is_empty()),
        None => true,
    };
    if has_none && !review.spec.overhead.is_empty() && !review.is_copy {
        let why = "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead";
        return Err(review.forbid(Cause::RuntimeClassConflict, why));
    }
    Ok(())
}
