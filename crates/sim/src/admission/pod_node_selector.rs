//! PodNodeSelector, and OpenShift's form of it: a namespace keeps its pods on certain nodes.

use whatif_model::{Labels, Selector, Warning};

use super::{Cause, Refusal, Review};

/// Each annotation, with its plugin's word for a namespace.
const ANNOTATIONS: [(&str, &str); 2] =
    [("scheduler.alpha.kubernetes.io/node-selector", "namespace"), ("openshift.io/node-selector", "project")];

pub(super) fn admit(review: &mut Review<'_>) -> Result<(), Refusal> {
    let cluster = review.cluster;
    let Some(namespace) = cluster.namespaces.get(review.pod.namespace()) else { return Ok(()) };
    for (annotation, word) in ANNOTATIONS {
        let Some(text) = namespace.annotations.value(annotation) else { continue };
        let pairs = text.split(',').filter_map(|pair| pair.split_once('='));
        let selector: Labels = pairs.map(|(key, value)| (key.trim(), value.trim())).collect();
        if selector.is_empty() || review.is_copy {
            continue;
        }
        // No API says whether the plugin is on. The annotation suggests so, unless the newest pod shows otherwise.
        let (_, all) = review.nodes_and_pods();
        let pods = all.matching(&namespace.name, &Selector::default()).map(|member| &all[member.pod]);
        let newest = pods.filter(|pod| !pod.is_static()).max_by_key(|pod| (pod.created, &pod.key));
        let is_on = newest.is_none_or(|pod| Selector::of_labels(&selector).matches(&pod.spec.placement.node_selector));
        if !is_on {
            review.warnings.push(Warning::NodeSelectorNotAdded {
                namespace: namespace.name.clone(),
                annotation,
                selector,
            });
            continue;
        }
        let own = &review.spec.placement.node_selector;
        if selector.iter().any(|(key, value)| own.get(key).is_some_and(|own| own != value)) {
            let why = format!("pod node label selector conflicts with its {word} node label selector");
            return Err(review.forbid(Cause::NamespaceNodeSelector(namespace.name.clone()), why));
        }
        review.spec.edit_placement(|own| own.node_selector = own.node_selector.merged(&selector));
        review.warnings.push(Warning::NodeSelectorAdded { namespace: namespace.name.clone(), annotation, selector });
    }
    Ok(())
}
