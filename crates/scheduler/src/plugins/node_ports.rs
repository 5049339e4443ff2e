//! Host ports.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use whatif_model::{HostPort, NodeId, NodeSet, Pod, PodId};

use crate::Reason;
use crate::filter::{Context, Delta, Filter, Findings, Prepared, Trial};

/// Each port that the pod wants. Its counter in a [`Delta`] is the number of clashes.
struct Ports(Vec<Wanted>);

struct Wanted {
    port: HostPort,
    /// By node: how many pods clash, and one of them.
    clashes: FxHashMap<NodeId, (i64, PodId)>,
}

pub(super) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    let wanted: Vec<_> = context.pod.spec.host_ports().map(|port| Wanted::new(context, port)).collect();
    if wanted.is_empty() { Prepared::Skip } else { Prepared::ready(Ports(wanted)) }
}

impl Wanted {
    fn new(context: &Context<'_>, port: HostPort) -> Self {
        let mut clashes: FxHashMap<NodeId, (i64, PodId)> = FxHashMap::default();
        let clashing = context.cluster.pods.host_ports().filter(|(held, _)| held.clashes_with(&port));
        for member in clashing.flat_map(|(_, members)| members) {
            if let Some(node) = member.node {
                let (count, witness) = clashes.entry(node).or_insert((0, member.pod));
                (*count, *witness) = (*count + 1, member.pod.min(*witness));
            }
        }
        Self { port, clashes }
    }
}

impl Filter for Ports {
    fn check(&self, node: NodeId, trial: &Trial<'_>, found: &mut Findings<'_>) {
        for (i, wanted) in self.0.iter().enumerate() {
            let clash = wanted.clashes.get(&node);
            if clash.map_or(0, |(count, _)| *count) + trial.delta.get(i) > 0 {
                found.add(Reason::PortTaken { port: wanted.port.clone(), by: clash.map(|(_, pod)| *pod) });
            }
        }
    }

    fn narrow(&self, nodes: &mut NodeSet) {
        self.0.iter().flat_map(|wanted| wanted.clashes.keys()).for_each(|node| nodes.remove(*node));
    }

    fn tally(&self, pod: &Pod, _: NodeId, sign: i64, delta: &mut Delta) {
        for held in pod.spec.host_ports().unique() {
            for (i, wanted) in self.0.iter().enumerate() {
                delta.add(i, sign * i64::from(wanted.port.clashes_with(&held)));
            }
        }
    }
}
