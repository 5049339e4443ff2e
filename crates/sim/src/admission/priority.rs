//! Priority: a class name becomes a number and a preemption policy.

use whatif_model::{Kind, Pod, PodSpec, PriorityClass, Sym, Warning, WorkloadKind};

use super::evidence::Sign;
use super::{Cause, Refusal, Review};

const BUILT_IN: [(&str, i32); 2] =
    [("system-cluster-critical", 2_000_000_000), ("system-node-critical", 2_000_001_000)];

/// Whether the spec looks as this plugin leaves it. People do not write both a priority and its class.
pub(super) fn was_resolved(spec: &PodSpec) -> bool {
    spec.priority.is_some_and(|priority| spec.priority_class.is_some() || priority == 0)
}

pub(super) fn admit(review: &mut Review<'_>) -> Result<(), Refusal> {
    let class = match review.spec.priority_class.clone() {
        Some(name) => named_class(review, name)?,
        None => default_class(review),
    };
    // A class can be replaced under running pods. Their successors get the new values; a manifest is refused.
    if !(review.is_copy && review.spec.preempts.is_some()) {
        refuse_contradictions(review, &class)?;
    }
    review.spec.priority_class = Some(class.name).filter(|name| !name.is_empty());
    review.spec.priority = Some(class.value);
    review.spec.preempts = Some(class.preempts);
    Ok(())
}

fn refuse_contradictions(review: &Review<'_>, class: &PriorityClass) -> Result<(), Refusal> {
    let policy = |preempts| if preempts { "PreemptLowerPriority" } else { "Never" };
    let (field, computed) = match (review.spec.priority, review.spec.preempts) {
        (Some(own), _) if own != class.value => (format!("integer value of priority ({own})"), class.value.to_string()),
        (_, Some(own)) if own != class.preempts => {
            (format!("string value of PreemptionPolicy ({})", policy(own)), policy(class.preempts).to_owned())
        }
        _ => return Ok(()),
    };
    let why = format!(
        "the {field} must not be provided in pod spec; \
         priority admission controller computed {computed} from the given PriorityClass name"
    );
    Err(review.forbid(Cause::PriorityConflict, why))
}

fn named_class(review: &mut Review<'_>, name: Sym) -> Result<PriorityClass, Refusal> {
    let cluster = review.cluster;
    if let Some(class) = cluster.priority_classes.get(&name) {
        return Ok(PriorityClass::clone(class));
    }
    if let Some((_, value)) = BUILT_IN.into_iter().find(|(built_in, _)| name == *built_in) {
        return Ok(PriorityClass { name, value, global_default: false, preempts: true });
    }
    if review.is_copy {
        return Ok(class_in(&review.spec));
    }
    if cluster.provenance.knows(Kind::PriorityClass) {
        let why = format!("no PriorityClass with name {name} was found");
        return Err(review.forbid(Cause::UnknownPriorityClass(name), why));
    }
    let is_of_class =
        |pod: &Pod| !pod.is_static() && pod.spec.priority_class.as_ref() == Some(&name) && pod.spec.priority.is_some();
    let (class, warning) = match review.evidence.witness(Sign::PriorityClass(name.clone()), is_of_class) {
        Some(pod) => (
            class_in(&pod.spec),
            Warning::PriorityClassInferred { class: name.clone(), priority: pod.priority(), pod: pod.key.clone() },
        ),
        None => (class_in(&review.spec), Warning::PriorityClassAssumed { class: name.clone() }),
    };
    review.warnings.push(warning);
    Ok(class)
}

fn default_class(review: &mut Review<'_>) -> PriorityClass {
    let cluster = review.cluster;
    let defaults = cluster.priority_classes.iter().filter(|class| class.global_default);
    if let Some(class) = defaults.min_by_key(|class| class.value) {
        return PriorityClass::clone(class);
    }
    if cluster.provenance.knows(Kind::PriorityClass) {
        return PriorityClass { name: Sym::default(), value: 0, global_default: false, preempts: true };
    }
    if review.spec.priority.is_some() {
        return class_in(&review.spec);
    }
    // A live pod whose template names no class shows what the default is.
    let named_none = |pod: &Pod| {
        let workload = || {
            review
                .evidence
                .cluster
                .workloads
                .get(pod.owner.as_ref().filter(|_| pod.is_owned_by(&WorkloadKind::ReplicaSet))?)
        };
        pod.spec.priority_class.is_none() || workload().is_some_and(|set| set.template.spec.priority_class.is_none())
    };
    match review.evidence.witness(Sign::DefaultPriorityClass, |pod| !pod.is_static() && named_none(pod)) {
        Some(pod) if pod.spec.priority_class.is_some() => {
            let class = class_in(&pod.spec);
            review
                .warnings
                .push(Warning::DefaultPriorityClassInferred { class: class.name.clone(), pod: pod.key.clone() });
            class
        }
        _ => class_in(&review.spec),
    }
}

/// The class that would explain a spec.
fn class_in(spec: &PodSpec) -> PriorityClass {
    PriorityClass {
        name: spec.priority_class.clone().unwrap_or_default(),
        value: spec.priority.unwrap_or(0),
        global_default: false,
        preempts: spec.preempts.unwrap_or(true),
    }
}
