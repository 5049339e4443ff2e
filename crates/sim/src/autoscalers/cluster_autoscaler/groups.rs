//! Node groups: which nodes are in each, and its bounds.

use std::collections::BTreeMap;

use itertools::Itertools;
use whatif_load::vendors::cluster_autoscaler::{ConfigMap, GroupStatus, PROGRAM, STATUS};
use whatif_load::vendors::karpenter::NodePool;
use whatif_model::Warning;
use whatif_model::{Cluster, Node, NodeId, NodeSet, POOL_LABELS, Seconds, Sym};

use crate::autoscalers::launcher::{self, Installed};
use crate::growth::Stated;
use crate::hypothetical::NodeTemplate;

/// From a larger target size to a Node object.
const LAUNCH_TIME: Seconds = 60;
const MACHINE_KEYS: [&str; 2] = ["machine.openshift.io/machine", "cluster.x-k8s.io/machine"];
pub(super) const AKS_LABEL: &str = "kubernetes.azure.com/agentpool";

#[derive(Debug)]
pub(crate) struct Groups {
    /// By name.
    pub all: Vec<Group>,
    pub installed: Option<Installed>,
    pub boot_time: Seconds,
    /// GKE keeps the zones of a pool even.
    pub is_gke: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Group {
    /// As people call it: its nodes' pool, where they have one. The zones of a GKE pool share that.
    pub name: Sym,
    /// `None` where its bounds were not read.
    pub status: Option<GroupStatus>,
    pub max: Option<u32>,
    pub members: NodeSet,
    /// What a new node would be, for each zone that it has a node in.
    pub templates: Vec<NodeTemplate>,
    /// What growing it has to assume.
    pub doubt: Option<Warning>,
}

impl Groups {
    pub fn of(cluster: &Cluster) -> Self {
        let installed = launcher::installed(cluster, &PROGRAM);
        let maps = cluster.custom.iter::<ConfigMap>().filter(|it| it.key.name == STATUS);
        let mut statuses = maps.flat_map(|it| it.groups.iter().cloned()).collect_vec();
        let flagged = installed.as_ref().and_then(|it| it.settings.value("nodes")).filter(|_| statuses.is_empty());
        statuses.extend(flagged.into_iter().flat_map(|all| all.split(' ')).filter_map(of_flag));

        let is_machine =
            |node: &Node| !node.is_virtual() && !node.is_control_plane() && !node.labels.has(NodePool::LABEL);
        let mut members: BTreeMap<Option<usize>, Vec<NodeId>> = BTreeMap::new();
        for (id, node) in cluster.nodes.iter().filter(|(_, node)| is_machine(node) && !node.hypothetical) {
            members.entry(group_of(node, &statuses)).or_default().push(id);
        }
        let strays = members.remove(&None).unwrap_or_default().into_iter();
        let mut strays =
            strays.into_group_map_by(|id| cluster.nodes[*id].pool().or(cluster.nodes[*id].instance_type()));
        // A group that has machines and no node of its name is made of nodes that no label tells apart.
        let unmatched =
            statuses.iter().enumerate().filter(|(at, it)| it.target > 0 && !members.contains_key(&Some(*at)));
        let unmatched = unmatched.map(|(at, _)| at).collect_vec();
        if let ([at], Ok(only)) = (&unmatched[..], strays.values().exactly_one())
            && only.len() == statuses[*at].target as usize
        {
            members.insert(Some(*at), strays.drain().flat_map(|(_, nodes)| nodes).collect());
        }
        let is_unknown = statuses.is_empty() || !unmatched.is_empty();
        let stated = &Stated::of(cluster).max_sizes;
        let has_evidence = installed.is_some() || stated.is_empty();
        strays.retain(|name, _| (is_unknown && has_evidence) || name.is_some_and(|name| stated.contains_key(name)));

        let listed =
            statuses.into_iter().enumerate().map(|(at, it)| (Some(it), members.remove(&Some(at)).unwrap_or_default()));
        let listed =
            listed.filter(|(status, nodes)| !nodes.is_empty() || status.as_ref().is_some_and(|it| it.target == 0));
        let groups = listed.chain(strays.into_values().map(|nodes| (None, nodes)));
        let mut all = groups.map(|(status, nodes)| Group::new(cluster, status, &nodes)).collect_vec();
        all.sort_by_cached_key(|it| (it.name.clone(), it.members.iter().map(|id| cluster.nodes.rank(id)).min()));
        let nodes = || all.iter().flat_map(|group| group.members.iter()).map(|id| &*cluster.nodes[id]);
        let is_gke = nodes().any(|node| node.labels.has("cloud.google.com/gke-nodepool"));
        Self { boot_time: launcher::boot_time_of(nodes(), LAUNCH_TIME), all, installed, is_gke }
    }

    pub fn setting(&self, name: &str) -> Option<&str> {
        self.installed.as_ref()?.settings.value(name).map(Sym::as_str)
    }

    pub fn of_node(&self, node: NodeId) -> Option<&Group> {
        self.all.iter().find(|group| group.members.contains(node))
    }
}

impl Group {
    fn new(cluster: &Cluster, status: Option<GroupStatus>, nodes: &[NodeId]) -> Self {
        let first = nodes.first().map(|id| &cluster.nodes[*id]);
        let stem = status.as_ref().map(|status| Sym::new(stem(&status.name)));
        let name = first.and_then(|node| node.pool().cloned()).or(stem).or_else(|| first?.instance_type().cloned());
        let name = name.unwrap_or_else(|| "workers".into());
        let by_health =
            nodes.iter().sorted_by_key(|id| (!cluster.nodes[**id].is_ready(), cluster.nodes[**id].unschedulable));
        let models = by_health.unique_by(|id| cluster.nodes[**id].zone());
        let max = Stated::of(cluster).max_sizes.get(&name).copied().or(status.as_ref().map(|it| it.max));
        let templates = models.map(|id| NodeTemplate::copy_of(cluster, *id)).collect();
        let doubt = max.is_none().then(|| Warning::AutoscalerMayAdd { group: name.clone() });
        Self { doubt, name, status, max, members: nodes.iter().copied().collect(), templates }
    }

    /// Whether a node that the simulation added is one of the group's.
    pub fn would_own(&self, node: &Node) -> bool {
        let is_like = |it: &Node| {
            (it.pool(), it.zone()) == (node.pool(), node.zone())
                && (it.pool().is_some() || it.instance_type() == node.instance_type())
        };
        node.hypothetical && self.templates.iter().any(|template| is_like(template.node()))
    }

    /// Its nodes in `cluster`, among them those of `added` that are its own.
    pub fn nodes(&self, cluster: &Cluster, added: &[NodeId]) -> NodeSet {
        let mut nodes = self.members.intersection(cluster.nodes.all());
        let own = added.iter().filter(|id| cluster.nodes.get(**id).is_some_and(|node| self.would_own(node)));
        own.for_each(|id| nodes.insert(*id));
        nodes
    }
}

/// `MIN:MAX:NAME`, as `--nodes` has it.
fn of_flag(value: &str) -> Option<GroupStatus> {
    let (min, max, name) = value.splitn(3, ':').collect_tuple()?;
    let (min, max) = (min.parse().ok()?, max.parse().ok()?);
    Some(GroupStatus { name: name.into(), min, max, target: min, is_backed_off: false, is_unhealthy: false })
}

/// Without the path before it, and the ending that GKE gives a group and not its nodes.
fn stem(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name).trim_end_matches("-grp")
}

/// GKE, AKS, OpenShift and Cluster API name a machine after its group. EKS names a group after its label.
fn group_of(node: &Node, statuses: &[GroupStatus]) -> Option<usize> {
    let machine = MACHINE_KEYS.iter().find_map(|key| node.annotations.value(key)).map_or(&*node.name, |it| stem(it));
    let stems = || statuses.iter().map(|it| stem(&it.name)).enumerate();
    let is_named_after =
        |stem: &str| machine.strip_prefix(stem).is_some_and(|rest| rest.starts_with('-') || stem.ends_with("vmss"));
    let by_name = stems().filter(|(_, stem)| is_named_after(stem)).max_by_key(|(_, stem)| stem.len());
    let by_label = || {
        let labels = POOL_LABELS.iter().filter_map(|key| node.labels.value(key)).collect_vec();
        let has_label = |stem: &str| match stem.strip_prefix("eks-").and_then(|rest| rest.rsplitn(6, '-').nth(5)) {
            Some(group) => labels.iter().any(|label| *label == group),
            None => labels.iter().any(|label| format!("-{stem}-").contains(&format!("-{label}-"))),
        };
        stems().filter(|(_, stem)| has_label(stem)).min_by_key(|(_, stem)| stem.len())
    };
    by_name.or_else(by_label).map(|(at, _)| at)
}
