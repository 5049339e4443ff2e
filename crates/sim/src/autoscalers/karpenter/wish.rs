//! What a pod asks of a new node, and the order in which it gives up its preferences.

use itertools::Itertools;
use whatif_model::{Cluster, Placement, Pod, Reach, Requirement, Sym, TermKind};

use crate::growth::Obstacle;

/// A pod's rules, with the preferences that it still has. Until one is given up it binds like a requirement.
#[derive(Clone, Debug)]
pub(super) struct Wish {
    pub placement: Placement,
    pub tolerates_prefer_no_schedule: bool,
}

/// Each required node term, with the node selector.
pub(crate) fn required_terms(placement: &Placement) -> Vec<Vec<Requirement>> {
    let selector = placement.node_selector.iter().map(|(key, value)| Requirement::equals(key.clone(), value.clone()));
    match &placement.required_nodes {
        None => vec![selector.collect()],
        Some(terms) => terms.iter().map(|term| selector.clone().chain(term.expressions.clone()).collect()).collect(),
    }
}

impl Wish {
    /// The first has every preference, and each next one has one fewer.
    pub fn series(pod: &Pod, ignores_preferences: bool, any_pool_prefers_no_schedule: bool) -> Vec<Self> {
        let mut placement = Placement::clone(&pod.spec.placement);
        if ignores_preferences {
            placement.preferred_nodes.clear();
            placement
                .pod_terms
                .retain(|term| matches!(term.kind, TermKind::RequiredAffinity | TermKind::RequiredAntiAffinity));
            placement.spread.retain(|spread| spread.required);
        }
        placement.preferred_nodes.sort_by_key(|(weight, _)| -weight);
        let first = Self { placement, tolerates_prefer_no_schedule: !any_pool_prefers_no_schedule };
        std::iter::successors(Some(first), Self::relaxed).collect()
    }

    fn relaxed(&self) -> Option<Self> {
        let mut next = self.clone();
        let Placement { required_nodes, preferred_nodes, pod_terms, spread, .. } = &mut next.placement;
        let rank = |kind: TermKind| match kind {
            TermKind::PreferredAffinity(weight) => Some((0, -weight)),
            TermKind::PreferredAntiAffinity(weight) => Some((1, -weight)),
            _ => None,
        };
        let heaviest = pod_terms.iter().enumerate().filter_map(|(at, term)| Some((rank(term.kind)?, at))).min();
        if let Some(terms) = required_nodes.as_mut().filter(|terms| terms.len() > 1) {
            terms.remove(0);
        } else if let Some((_, at)) = heaviest {
            pod_terms.remove(at);
        } else if !preferred_nodes.is_empty() {
            preferred_nodes.remove(0);
        } else if let Some(at) = spread.iter().position(|rule| !rule.required) {
            spread.remove(at);
        } else if std::mem::replace(&mut next.tolerates_prefer_no_schedule, true) {
            return None;
        }
        Some(next)
    }

    /// The node selector and the first required term.
    pub fn strict(&self) -> Vec<Requirement> {
        required_terms(&self.placement).into_iter().next().unwrap_or_default()
    }

    /// Those, and the heaviest preferred term.
    pub fn requirements(&self) -> Vec<Requirement> {
        let preferred = self.placement.preferred_nodes.iter().take(1).flat_map(|(_, term)| term.expressions.clone());
        self.strict().into_iter().chain(preferred).collect()
    }
}

/// Where each of the pod's claims can be reached, or else why Karpenter ignores the pod.
pub(crate) fn volumes(cluster: &Cluster, pod: &Pod) -> Result<Vec<(Sym, Reach)>, Obstacle> {
    if !pod.spec.devices.is_empty() {
        return Err(Obstacle::Unsupported("resourceClaims"));
    } else if pod.spec.placement.required_nodes.iter().flatten().any(|term| !term.fields.is_empty()) {
        return Err(Obstacle::Unsupported("matchFields"));
    }
    let (storage, mut reaches) = (&cluster.storage, Vec::new());
    for claim in pod.claims().filter_map(|key| storage.claims.get(&key)) {
        let reach = match (storage.volume_of(claim), storage.class_of(claim)) {
            (Some(volume), _) => volume.location(),
            (None, _) if claim.spec.volume.is_some() => continue,
            (None, Some(class)) if class.waits_for_consumer => class.allowed.clone(),
            (None, _) => return Err(Obstacle::ClaimUnbound(claim.key.name.clone())),
        };
        reaches.push((claim.key.name.clone(), reach));
    }
    Ok(reaches.into_iter().filter(|(_, reach)| !reach.is_everywhere()).collect_vec())
}
