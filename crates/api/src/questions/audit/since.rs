//! What became worse or better between two audits, and which change caused it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use whatif_model::{Cluster, Counting, Owner, PodDisruptionBudget, Sym, Workload, resource};

use crate::RiskFinding;
use crate::questions::prelude::*;

const FEW: usize = 2;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Since {
    /// The older snapshot.
    pub source: String,
    /// Risks that it did not have, and that fail an audit unless they are accepted.
    pub worse: Vec<RiskChange>,
    /// Such risks that it had, and that have gone.
    pub better: Vec<RiskChange>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RiskChange {
    pub rule: &'static str,
    pub object: String,
    pub text: String,
    /// What differs in the workload, its budgets and its namespace's policies. If nothing does, what differs around it.
    pub causes: Vec<String>,
}

impl Since {
    pub fn between(old: (&Cluster, &[RiskFinding]), new: (&Cluster, &[RiskFinding])) -> Self {
        let is_grave = |it: &&RiskFinding| it.fails || it.accepted.is_some();
        let workloads = |cluster: &Cluster| -> BTreeMap<String, Owner> {
            let all = cluster.pods.iter().map(|(_, pod)| cluster.workloads.of_pod(pod)).unique();
            all.map(|workload| (workload.to_string(), workload)).collect()
        };
        let (had, has, around) = (workloads(old.0), workloads(new.0), surroundings(old.0, new.0));
        let only_in = |one: &[RiskFinding], other: &[RiskFinding]| {
            let known: BTreeSet<_> = other.iter().filter(is_grave).map(|it| (it.rule, &it.object)).collect();
            let change = |it: &RiskFinding| {
                let mut causes = match (had.get(&it.object), has.get(&it.object)) {
                    (Some(workload), Some(_)) => own_changes(old.0, new.0, workload),
                    (None, Some(_)) => vec!["it is new".to_owned()],
                    (Some(_), None) => vec!["it no longer runs".to_owned()],
                    (None, None) => Vec::new(),
                };
                if causes.is_empty() {
                    causes.clone_from(&around);
                }
                RiskChange { rule: it.rule, object: it.object.clone(), text: it.text.clone(), causes }
            };
            one.iter().filter(is_grave).filter(|it| !known.contains(&(it.rule, &it.object))).map(change).collect()
        };
        Self { source: old.0.provenance.source.clone(), worse: only_in(new.1, old.1), better: only_in(old.1, new.1) }
    }
}

fn differs<T: PartialEq + std::fmt::Display>(what: &str, [old, new]: [T; 2]) -> Option<String> {
    (old != new).then(|| format!("{what} went from {old} to {new}"))
}

fn own_changes(old: &Cluster, new: &Cluster, workload: &Owner) -> Vec<String> {
    let both = [old, new];
    let pods = both
        .map(|it| it.pods_of(workload).into_iter().map(|id| &it.pods[id]).filter(|pod| pod.is_active()).collect_vec());
    let [Some(was), Some(is)] = pods.each_ref().map(|pods| pods.iter().max_by_key(|pod| (pod.created, &pod.key)))
    else {
        return vec!["it has no running pod in one of the two".to_owned()];
    };
    let wanted = |at: usize| {
        let known = both[at].workloads.get(workload).filter(|it| it.is_replicated());
        known.map_or(pods[at].len(), |it| Workload::replicas(it) as usize)
    };
    let unready = pods.each_ref().map(|pods| pods.iter().filter(|pod| !pod.ready).count());
    let budgets = [(old, was), (new, is)].map(|(cluster, pod)| {
        let selects = |it: &&PodDisruptionBudget| it.selector.as_ref().is_some_and(|it| it.matches(&pod.labels));
        let own = cluster.budgets.in_namespace(&workload.namespace).map(|it| &**it).filter(selects).map(|it| {
            let least = it.min_available.map(|it| format!("minAvailable {it}"));
            let bound = least.or(it.max_unavailable.map(|it| format!("maxUnavailable {it}")));
            format!("{} ({})", it.key.name, bound.unwrap_or_default())
        });
        Some(words::all_of(own)).filter(|text| !text.is_empty()).unwrap_or_else(|| "none".to_owned())
    });
    let level = both.map(|it| {
        it.namespace_labels(&workload.namespace)
            .value(whatif_model::keys::POD_SECURITY_LEVEL)
            .map_or("none".into(), Sym::clone)
    });
    let requests = [resource::CPU, resource::MEMORY].into_iter().filter_map(|name| {
        differs(
            &format!("its {name} request"),
            [was, is].map(|pod| resource::show(name, pod.amount(name, Counting::PLACED))),
        )
    });
    let is_placed_alike = workload.kind == whatif_model::WorkloadKind::DaemonSet
        || (&was.spec.placement, &was.spec.tolerations) == (&is.spec.placement, &is.spec.tolerations);
    let changes = [
        differs("its replicas", [0, 1].map(wanted)),
        differs("its PDB", budgets),
        differs("its pods that are not Ready", unready),
        differs("its volume claims", [was, is].map(|pod| pod.claims().count())),
        differs("the Pod Security level of its namespace", level),
        (!is_placed_alike).then(|| "its node selector, affinity, spread or tolerations changed".to_owned()),
    ];
    changes.into_iter().flatten().chain(requests).collect()
}

/// The changes that take room or give it, or that refuse pods.
fn surroundings(old: &Cluster, new: &Cluster) -> Vec<String> {
    let usable = |cluster: &Cluster| -> BTreeSet<Sym> {
        let ready =
            cluster.nodes.iter().filter(|(id, node)| cluster.nodes.ready().contains(*id) && !node.unschedulable);
        ready.map(|(_, node)| node.name.clone()).collect()
    };
    let (had, has) = (usable(old), usable(new));
    let nodes = [(&had, &has, "no longer"), (&has, &had, "now")].into_iter().filter_map(|(one, other, when)| {
        let names = one.difference(other).collect_vec();
        names
            .first()
            .map(|_| format!("{} {when} {} pods", words::some_of(&names, FEW), agree(names.len(), "takes", "take")))
    });
    let mut growth: BTreeMap<Owner, i64> = BTreeMap::new();
    for (cluster, sign) in [(old, -1), (new, 1)] {
        for (_, pod) in cluster.pods.iter().filter(|(_, pod)| pod.is_active() && !pod.is_daemon()) {
            *growth.entry(cluster.workloads.of_pod(pod)).or_default() +=
                sign * pod.amount(resource::CPU, Counting::PLACED);
        }
    }
    let largest = growth.into_iter().filter(|(_, by)| *by != 0).sorted_by_key(|(_, by)| Reverse(by.abs())).take(FEW);
    let requests = largest.map(|(workload, by)| {
        let amount = resource::show(resource::CPU, by.abs());
        format!("{} requests {amount} CPU {}", short(&workload), if by > 0 { "more" } else { "less" })
    });
    let policies =
        [old, new].map(|it| it.provenance.counts.get("ValidatingAdmissionPolicyBinding").copied().unwrap_or(0));
    let all = nodes.chain(requests).chain(differs("the bindings of admission policies", policies)).collect_vec();
    if all.is_empty() { vec!["pods are on other nodes than they were".to_owned()] } else { all }
}
