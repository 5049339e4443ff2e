//! Host ports.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use whatif_model::{Cluster, Container, HostPort, NodeId, NodeSet, Pod, PodEntry, PodId, Role, Timestamp, Warning};

use crate::Reason;
use crate::filter::{Context, Delta, Filter, Findings, Prepared, Trial};

struct Ports {
    /// Each one's counter in a [`Delta`] is its number of clashes.
    wanted: Vec<Wanted>,
    with_sidecars: bool,
}

struct Wanted {
    port: HostPort,
    /// By node: how many pods clash, and one of them.
    clashes: FxHashMap<NodeId, (i64, PodId)>,
}

pub(super) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    if !context.pod.has_host_ports() {
        return Prepared::Skip;
    }
    let with_sidecars = context.behaviour.counts_sidecar_ports;
    let wanted: Vec<_> = ports_of(context.pod, with_sidecars).map(|port| Wanted::new(context, port)).collect();
    if wanted.is_empty() { Prepared::Skip } else { Prepared::ready(Ports { wanted, with_sidecars }) }
}

fn ports_of(pod: &Pod, with_sidecars: bool) -> impl Iterator<Item = HostPort> {
    let counted = pod.spec.running_containers().filter(move |container| with_sidecars || container.role == Role::Main);
    counted.flat_map(Container::host_ports)
}

impl Wanted {
    fn new(context: &Context<'_>, port: HostPort) -> Self {
        let mut clashes: FxHashMap<NodeId, (i64, PodId)> = FxHashMap::default();
        for (held, members) in context.cluster.pods.host_ports().filter(|(held, _)| held.clashes_with(&port)) {
            let last_finished = last_finished(context.cluster, members);
            for (pod, node) in members.iter().filter_map(|member| Some((member.pod, member.node?))) {
                let holder = || &context.cluster.pods[pod];
                if !context.behaviour.counts_sidecar_ports && !ports_of(holder(), false).contains(held) {
                    continue;
                }
                if last_finished.get(&node).is_some_and(|later| holder().started.is_some_and(|since| since < *later)) {
                    context.warn(Warning::PortForgotten { port: held.clone(), holder: holder().key.clone() });
                    continue;
                }
                let (count, witness) = clashes.entry(node).or_insert((0, pod));
                (*count, *witness) =
                    (*count + 1, std::cmp::min_by_key(pod, *witness, |pod| &context.cluster.pods[*pod].key));
            }
        }
        Self { port, clashes }
    }
}

/// By node, when the latest of the finished pods started. Upstream keeps a node's ports as a set, not as counts, so
/// a pod that finishes takes the port out of it even if an earlier pod still has the very same one.
fn last_finished(cluster: &Cluster, members: &[PodEntry]) -> FxHashMap<NodeId, Timestamp> {
    let finished = members.iter().filter(|member| member.finished).map(|member| &cluster.pods[member.pod]);
    finished.filter_map(|pod| cluster.node_of(pod).zip(pod.started)).sorted().collect()
}

impl Filter for Ports {
    fn check(&self, node: NodeId, trial: &Trial<'_>, found: &mut Findings<'_>) {
        for (i, wanted) in self.wanted.iter().enumerate() {
            let clash = wanted.clashes.get(&node);
            if clash.map_or(0, |(count, _)| *count) + trial.delta.get(i) > 0 {
                found.add(Reason::PortTaken { port: wanted.port.clone(), by: clash.map(|(_, pod)| *pod) });
            }
        }
    }

    fn narrow(&self, nodes: &mut NodeSet) {
        self.wanted.iter().flat_map(|wanted| wanted.clashes.keys()).for_each(|node| nodes.remove(*node));
    }

    fn tally(&self, pod: &Pod, _: NodeId, sign: i64, delta: &mut Delta) {
        for held in ports_of(pod, self.with_sidecars).unique() {
            for (i, wanted) in self.wanted.iter().enumerate() {
                delta.add(i, sign * i64::from(wanted.port.clashes_with(&held)));
            }
        }
    }
}
