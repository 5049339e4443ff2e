//! Explains a label requirement that no node meets, which is often a typo.

use std::collections::BTreeSet;

use whatif_model::{Cluster, Labels, Operator, Requirement, UnmetLabel};

use crate::near;

/// The label, and near matches. `None` if some node meets the requirement, or if it does not ask for a label.
pub(crate) fn unmet(cluster: &Cluster, wanted: &Requirement) -> Option<(UnmetLabel, Vec<String>)> {
    let is_negative = matches!(wanted.operator, Operator::NotIn | Operator::DoesNotExist);
    if is_negative || !cluster.nodes.meeting(std::slice::from_ref(wanted)).is_empty() {
        return None;
    }
    let topology = cluster.nodes.topology(&wanted.key);
    if topology.labelled().is_empty() {
        let labels = cluster.nodes.iter().map(|(_, node)| &node.labels).flat_map(Labels::iter);
        let keys: std::collections::HashSet<_> = labels.map(|(key, _)| key).collect();
        let near = near::matches(&wanted.key, keys.into_iter().map(|key| key.as_str()));
        return Some((UnmetLabel { wanted: wanted.clone(), values: Vec::new() }, near));
    }
    let domains = topology.domains_among(cluster.nodes.all());
    let values: BTreeSet<&str> = domains.into_iter().map(|domain| topology.value(domain).as_str()).collect();
    let near = wanted.values.iter().flat_map(|value| near::matches(value, &values));
    let near = near.take(3).collect();
    Some((UnmetLabel { wanted: wanted.clone(), values: values.into_iter().map(Into::into).collect() }, near))
}
