//! NamespaceLifecycle: nothing new goes into a namespace that is being deleted.

use whatif_model::{Kind, Warning};

use super::{Cause, Refusal, Review};

pub(super) fn admit(review: &mut Review<'_>) -> Result<(), Refusal> {
    let (cluster, name) = (review.cluster, review.pod.namespace());
    match cluster.namespaces.get(name) {
        Some(namespace) if namespace.terminating => Err(review.forbid(
            Cause::NamespaceTerminating(name.clone()),
            format!("unable to create new content in namespace {name} because it is being terminated"),
        )),
        // A namespace is usually created along with its first workloads, so its absence is no reason to say no outright.
        None if cluster.provenance.knows(Kind::Namespace)
            && name != "default"
            && !cluster.namespaces.is_empty()
            && review.evidence.cluster.pods.namespaces().all(|used| used != name) =>
        {
            review.warnings.push(Warning::NamespaceMissing { namespace: name.clone(), near: Vec::new() });
            Ok(())
        }
        _ => Ok(()),
    }
}
