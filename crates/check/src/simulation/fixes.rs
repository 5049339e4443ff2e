//! The changes that rules advise. Each is made on a fork, and is only advised if the rule's trial then passes.

use itertools::Itertools;
use whatif_model::{
    Cluster, ControllerSpec, IntOrPercent, Node, Owner, Placement, Pod, Spread, Strategy, TermKind, Workload, edit,
    keys,
};
use whatif_model::{WorkloadKey, WorkloadKind};
use whatif_sim::hypothetical::NodeTemplate;
use whatif_sim::trace::Departure;
use whatif_sim::{Halt, World};

use super::trials;
use crate::wording::count;

/// More nodes than this are a matter for `whatif scale --add-nodes auto`.
const MAX_NODES: u32 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fix {
    HonorTaints,
    SoftenSpread,
    SoftenAntiAffinity,
    MatchLabelKeys,
    /// One old pod may go before a new one is Ready.
    MaxUnavailable,
    NoSurge,
    AddNodes(u32),
    SpreadOverZones,
    // These four move the pods that run now.
    Restart,
    DeleteInTurn,
    RestartWithMatchLabelKeys,
    RestartSpreadOverNodes,
}

/// The first two of `fixes` with which the workload `passes`, as a sentence, or else `otherwise`.
pub(crate) fn advise(
    world: &World,
    workload: &Workload,
    fixes: &[Fix],
    passes: impl Fn(&World) -> Result<bool, Halt>,
    otherwise: &str,
) -> Result<String, Halt> {
    let mut working = Vec::new();
    for fix in fixes {
        if working.len() < 2 && fix.applies(world, workload) && passes(&fix.make(world, &[workload])?)? {
            working.push(fix.text(workload));
        }
    }
    let text = working.join("; or ");
    Ok(text
        .split_at_checked(1)
        .map_or(otherwise.to_owned(), |(first, rest)| format!("{}{rest}.", first.to_uppercase())))
}

impl Fix {
    pub fn text(self, workload: &Workload) -> String {
        match self {
            Self::HonorTaints => {
                "set nodeTaintsPolicy: Honor, so that its spread counts only the nodes that it can use"
            }
            Self::SoftenSpread => "use whenUnsatisfiable: ScheduleAnyway",
            Self::SoftenAntiAffinity => "make its anti-affinity preferred",
            Self::MatchLabelKeys => "add matchLabelKeys: [pod-template-hash] to its spread",
            Self::MaxUnavailable => "set strategy.rollingUpdate.maxUnavailable to 1",
            Self::NoSurge => "use maxSurge: 0 with maxUnavailable: 1",
            Self::AddNodes(nodes) => return format!("add {} like those that it runs on", count(nodes, "node")),
            Self::SpreadOverZones => {
                "let it run in several zones, and add a topology spread constraint on topology.kubernetes.io/zone"
            }
            Self::Restart => return format!("run `{}`", restart_command(workload).unwrap_or_default()),
            Self::DeleteInTurn => "delete its pods one at a time",
            Self::RestartWithMatchLabelKeys => "roll out its spread with matchLabelKeys: [pod-template-hash]",
            Self::RestartSpreadOverNodes => "roll out a topology spread constraint on kubernetes.io/hostname",
        }
        .to_owned()
    }

    /// Whether it would change anything, and give up no quorum.
    fn applies(self, world: &World, workload: &Workload) -> bool {
        let mut placement = Placement::clone(&workload.template.spec.placement);
        self.change_placement(workload, &mut placement);
        match self {
            Self::AddNodes(nodes) => nodes <= MAX_NODES && !models(world.cluster(), &workload.key).is_empty(),
            Self::MaxUnavailable | Self::NoSurge | Self::DeleteInTurn => true,
            Self::Restart | Self::RestartWithMatchLabelKeys | Self::RestartSpreadOverNodes if workload.assumed => false,
            Self::Restart => restart_command(workload).is_some(),
            Self::RestartWithMatchLabelKeys if !workload.is(WorkloadKind::Deployment) => false,
            Self::SoftenSpread | Self::SoftenAntiAffinity if workload.needs_majority() == Some(true) => false,
            _ => placement != *workload.template.spec.placement,
        }
    }

    /// A settled world in which the workloads are as if they had been deployed with the fix.
    pub fn make(self, world: &World, workloads: &[&Workload]) -> Result<World, Halt> {
        let mut cluster = world.cluster().clone();
        for workload in workloads {
            self.change_in_place(&mut cluster, workload);
        }
        let mut fork = whatif_sim::simulate(&cluster, world.scheduler().clone()).watched_by(world.progress().clone());
        for workload in workloads {
            match self {
                Self::AddNodes(nodes) => {
                    models(&cluster, &workload.key)
                        .iter()
                        .cycle()
                        .take(nodes as usize)
                        .for_each(|it| _ = it.add_to(&mut fork));
                }
                Self::SpreadOverZones | Self::DeleteInTurn => {
                    for pod in cluster.pods_of(&workload.key).into_iter().sorted_by_key(|pod| &cluster.pods[*pod].key) {
                        fork.kill_pod(pod, Departure::Evicted);
                        if self == Self::DeleteInTurn {
                            fork.settle()?;
                        }
                    }
                }
                Self::Restart | Self::RestartWithMatchLabelKeys | Self::RestartSpreadOverNodes => {
                    cluster.workloads.get(&workload.key).into_iter().for_each(|it| trials::restart(&mut fork, it));
                }
                _ => {}
            }
        }
        fork.come_to_rest()?;
        Ok(fork)
    }

    fn change_in_place(self, cluster: &mut Cluster, workload: &Workload) {
        let change = |spec: &mut _| {
            edit(spec, |spec: &mut whatif_model::PodSpec| spec.edit_placement(|it| self.change_placement(workload, it)))
        };
        for key in cluster.workloads.family(&workload.key) {
            let Some(mut member) = cluster.workloads.get(&key).map(|it| Workload::clone(it)) else { continue };
            change(&mut member.template.spec);
            if let ControllerSpec::Deployment { strategy, .. } | ControllerSpec::DaemonSet { strategy } =
                &mut member.controller
                && let Strategy::Rolling { max_surge, max_unavailable } = strategy
                && matches!(self, Self::MaxUnavailable | Self::NoSurge)
            {
                *max_unavailable = IntOrPercent::Count(1);
                *max_surge = if self == Self::NoSurge { IntOrPercent::Count(0) } else { *max_surge };
            }
            cluster.put(member);
        }
        for id in cluster.pods_of(&workload.key) {
            cluster.edit_pod(id, |pod: &mut Pod| {
                change(&mut pod.spec);
                // What the real scheduler said was said of another pod.
                pod.rare.iter_mut().for_each(|rare| rare.unscheduled = None);
            });
        }
    }

    fn change_placement(self, workload: &Workload, placement: &mut Placement) {
        let required = placement.spread.iter_mut().filter(|spread| spread.required);
        match self {
            Self::HonorTaints => required.for_each(|spread| spread.honors_taints = true),
            Self::SoftenSpread => required.for_each(|spread| (spread.required, spread.min_domains) = (false, 1)),
            Self::MatchLabelKeys | Self::RestartWithMatchLabelKeys => {
                let lacking = placement
                    .spread
                    .iter_mut()
                    .filter(|spread| !workload.counts_one_revision(&spread.match_label_keys));
                lacking.for_each(|spread| spread.match_label_keys.push(keys::TEMPLATE_HASH.into()));
            }
            Self::SoftenAntiAffinity => {
                let terms = placement.pod_terms.iter_mut().filter(|term| term.kind == TermKind::RequiredAntiAffinity);
                terms.for_each(|term| edit(term, |term| term.kind = TermKind::PreferredAntiAffinity(100)));
            }
            Self::SpreadOverZones => {
                let is_other = |key: &str| !Node::ZONE_KEYS.contains(&key);
                placement.node_selector =
                    Node::ZONE_KEYS.iter().fold(placement.node_selector.clone(), |all, key| all.without(key));
                placement
                    .required_nodes
                    .iter_mut()
                    .flatten()
                    .for_each(|term| term.expressions.retain(|it| is_other(&it.key)));
                placement.required_nodes.take_if(|terms| terms.iter().any(|term| *term == Default::default()));
                placement.spread.retain(|spread| is_other(&spread.topology_key));
                placement.spread.push(spread_over(keys::ZONE, workload));
            }
            Self::RestartSpreadOverNodes if !placement.spread.iter().any(|it| it.topology_key == keys::HOSTNAME) => {
                placement.spread.push(spread_over(keys::HOSTNAME, workload));
            }
            _ => {}
        }
    }
}

fn spread_over(topology_key: &str, workload: &Workload) -> Spread {
    Spread {
        topology_key: topology_key.into(),
        max_skew: 1,
        required: true,
        selector: workload.selector.clone(),
        match_label_keys: Vec::new(),
        min_domains: 1,
        honors_node_affinity: true,
        honors_taints: true,
    }
}

/// `None` for other kinds, and for names that a shell would read as more than a word.
fn restart_command(workload: &Workload) -> Option<String> {
    let is_plain =
        |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c)) && !name.starts_with('-');
    let WorkloadKey { namespace, kind, name } = &*workload.key;
    (matches!(kind, WorkloadKind::Deployment | WorkloadKind::StatefulSet) && is_plain(namespace) && is_plain(name))
        .then(|| format!("kubectl rollout restart -n {namespace} {}/{name}", kind.as_str().to_lowercase()))
}

/// A worker that the workload runs on, for each of its zones.
fn models(cluster: &Cluster, workload: &Owner) -> Vec<NodeTemplate> {
    let mut homes: Vec<_> = trials::active_pods(cluster, workload).filter_map(|pod| cluster.node_of(pod)).collect();
    homes.retain(|node| !cluster.nodes[*node].is_control_plane() && !cluster.nodes[*node].is_virtual());
    homes.sort_by_key(|node| (cluster.nodes[*node].zone(), cluster.nodes.rank(*node)));
    homes.dedup_by_key(|node| cluster.nodes[*node].zone());
    homes.into_iter().map(|node| NodeTemplate::copy_of(cluster, node)).collect()
}
