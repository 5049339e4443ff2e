//! What several questions do with the names and selectors in their fields.

use whatif_check::{RULES, Rule};
use whatif_model::{Cluster, Owner, Selector, WorkloadKind};

use crate::{Error, near, syntax};

pub(super) fn selector(text: Option<&str>, field: &str) -> Result<Option<Selector>, Error> {
    text.map(syntax::label_selector).transpose().map_err(|error| error.in_field(field))
}

/// A pod or a Deployment's ReplicaSet stands for its workload, which would undo any change to it.
pub(super) fn top(cluster: &Cluster, key: &Owner) -> Owner {
    match key.kind {
        WorkloadKind::Pod => {
            cluster.pods_of(key).first().map_or(key.clone(), |id| cluster.workloads.of_pod(&cluster.pods[*id]))
        }
        WorkloadKind::ReplicaSet => cluster.workloads.top(key),
        _ => key.clone(),
    }
}

pub(super) fn rule(name: &str) -> Result<&'static Rule, Error> {
    Rule::named(name).ok_or_else(|| {
        let error = Error::not_found(format!("there is no rule named {name:?}"));
        error.suggesting(near::matches(name, RULES.iter().map(|rule| rule.name)))
    })
}
