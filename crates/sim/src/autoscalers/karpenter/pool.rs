//! Each NodePool as Karpenter sees it: the types, zones and labels that its nodes can have.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use whatif_load::instance_types::{self, Cloud};
use whatif_load::vendors::karpenter::{NodePool, PROGRAM, PoolRequirement};
use whatif_model::{
    Cluster, CustomResource, HostPort, Labels, Node, NodeId, NodeSet, Operator, Pod, PodSpec, Requirement, Resources,
    Seconds, Shared, Sym, Warning, keys,
};

use super::choices::Choices;
use super::class::{AWS_GROUP, AZURE_GROUP};
use super::demand::Demand;
use super::shape::{ARCH, AUTO_MODE, Maker, Shape};
use super::wants::Wants;
use crate::autoscalers::launcher::{self, Installed};
use crate::growth::{Obstacle, Stated};
use crate::hypothetical::{NodeTemplate, is_passing, tells_of_machine, tells_of_place};
use crate::memo::Memo;
use crate::templates;

pub(super) const CAPACITY_TYPE: &str = "karpenter.sh/capacity-type";
const OS: &str = "kubernetes.io/os";

#[derive(Debug)]
pub(crate) struct Pools {
    /// In the order in which they are tried.
    pub(super) all: Vec<Pool>,
    pub installed: Option<Installed>,
    pub boot_time: Seconds,
    pub(super) wants: Memo<Shared<PodSpec>, Arc<Wants>>,
}

#[derive(Debug)]
pub(super) struct Pool {
    pub spec: NodePool,
    /// Those that its requirements allow, the cheapest first.
    pub shapes: Vec<Shape>,
    pub type_keys: Vec<Sym>,
    pub choices: Choices,
    /// For each zone, what a node there is made from. The key is empty in a cluster with no zones.
    pub sites: BTreeMap<Sym, NodeTemplate>,
    pub daemon_ports: Vec<HostPort>,
    pub cloud: Option<Cloud>,
    /// Why it launches nothing at all.
    pub closed: Option<Obstacle>,
    /// What a launch from it has to assume.
    pub doubts: Vec<Warning>,
}

pub(super) struct Limit {
    pub resource: Sym,
    pub limit: i64,
    pub used: i64,
}

impl Pools {
    /// `start` shows the machines, and `now` the objects that a question may have changed.
    pub fn of(start: &Cluster, now: &Cluster) -> Self {
        let installed = launcher::installed(now, &PROGRAM);
        let labelled = start.nodes.topology(&NodePool::LABEL.into()).labelled();
        let nodes =
            start.nodes.sorted(labelled).map(|id| (id, &start.nodes[id])).filter(|it| !it.1.hypothetical).collect_vec();
        let mut specs = now.custom.iter::<NodePool>().cloned().collect_vec();
        if !now.provenance.knows(NodePool::KIND) {
            let names = nodes.iter().filter_map(|(_, node)| node.labels.value(NodePool::LABEL)).unique();
            let unseen = names.filter(|name| now.custom.get::<NodePool>(*name).is_none());
            specs.extend(unseen.cloned().map(NodePool::with_defaults));
        }
        specs.sort_by(|a, b| (b.weight, &b.name).cmp(&(a.weight, &a.name)));
        let boot_time = super::boot_time(start);
        let mut pools = Self { all: Vec::new(), installed, boot_time, wants: Memo::default() };
        let daemons = now.workloads.daemon_sets().filter(|it| !it.deleting);
        let daemons = daemons
            .map(|set| {
                // Forks share the result, so it must not hang on which pods one of them has left.
                templates::next_pod(if start.workloads.get(&set.key) == Some(set) { start } else { now }, set)
            })
            .collect_vec();
        pools.all = specs.into_iter().map(|spec| Pool::new(spec, &pools, [start, now], &nodes, &daemons)).collect();
        pools
    }

    pub(super) fn setting(&self, name: &str) -> &str {
        self.installed.as_ref().and_then(|it| it.settings.value(name)).map_or("", Sym::as_str)
    }

    /// Before 1.14, a DaemonSet that suits any of a pool's types is counted on all.
    fn counts_daemons_by_type(&self) -> bool {
        let tag = self.installed.as_ref().and_then(|it| it.image.split('@').next()?.rsplit_once(':'));
        let version =
            tag.and_then(|(_, tag)| tag.trim_start_matches('v').split('.').take(2).map(|it| it.parse().ok()).collect());
        version.is_none_or(|version: Vec<u32>| version >= vec![1, 14])
    }
}

type Example<'a> = (NodeId, &'a Arc<Node>);

impl Pool {
    fn new(
        mut spec: NodePool,
        pools: &Pools,
        [start, now]: [&Cluster; 2],
        nodes: &[Example<'_>],
        daemons: &[Pod],
    ) -> Self {
        let is_own = |(_, node): &&Example<'_>| node.labels.value(NodePool::LABEL) == Some(&spec.name);
        let own = nodes.iter().filter(is_own).copied().collect_vec();
        let mut doubts = Vec::new();
        let requirements = spec.requirements.clone().unwrap_or_else(|| {
            doubts.push(Warning::PoolUnread { pool: spec.name.clone() });
            like_its_nodes(&mut spec, &own)
        });
        let stated = Stated::of(now);
        let (group, name) = &spec.template.class;
        let cloud = match group.as_str() {
            AWS_GROUP | AUTO_MODE => Some(Cloud::Aws),
            AZURE_GROUP => Some(Cloud::Azure),
            _ if group.contains("gcp") => Some(Cloud::Gcp),
            _ => nodes.iter().find_map(|(_, node)| stated.instance_type(node.instance_type()?).cloud),
        };
        let [before, own_class] = [start, now].map(|cluster| super::class(&cluster.custom, &spec.template.class));
        let is_missing = own_class.as_ref().is_some_and(|it| it.is_missing);
        doubts.extend(
            own_class.as_ref().and_then(|it| now.provenance.assumed_gap(it.kind).filter(|_| it.found.is_none())),
        );
        let [before, own_class] = [before, own_class].map(|class| class?.found);
        let class = own_class.map(|(class, _)| class.clone()).unwrap_or_default();
        // A manifest has no status, and its subnets are taken to stay in their zones.
        let zones =
            [own_class, before].into_iter().flatten().map(|(_, zones)| zones.to_vec()).find(|it| !it.is_empty());
        let zones = zones.unwrap_or_default();
        let maker = Maker {
            cloud,
            group: match cloud {
                _ if !group.is_empty() => group,
                Some(Cloud::Azure) => AZURE_GROUP,
                _ => AWS_GROUP,
            },
            class: &class,
            memory_overhead: pools
                .setting("VM_MEMORY_OVERHEAD_PERCENT")
                .parse()
                .unwrap_or(super::shape::MEMORY_OVERHEAD),
            reserved_interfaces: pools.setting("RESERVED_ENIS").parse().unwrap_or(0),
        };
        let type_keys = maker.type_keys();
        // A node shows its type's room only while its class is as it was.
        let has_same_class = |node: &Node| {
            let pool = node.labels.value(NodePool::LABEL).and_then(|pool| start.custom.get::<NodePool>(pool));
            pool.is_none_or(|pool| pool.template.class == spec.template.class)
        };
        let is_as_it_was = before.is_none_or(|(before, _)| *before == class);
        let examples = nodes.iter().chain(&own).filter(|(_, node)| is_as_it_was && has_same_class(node));
        let examples: BTreeMap<&Sym, &Node> =
            examples.filter_map(|(_, it)| Some((it.instance_type()?, &***it))).collect();
        let listed = instance_types::built_in().values().filter(|it| it.cloud == cloud).map(|it| &it.name);
        let names: BTreeSet<&Sym> =
            listed.chain(stated.instance_types.keys()).chain(examples.keys().copied()).collect();
        let shape = |name: &Sym| maker.shape(&stated.instance_type(name), &type_keys, examples.get(name).copied());
        let mut shapes = names.into_iter().filter_map(shape).collect_vec();
        shapes.sort_by_cached_key(Shape::rank);

        let sites = sites(start, own.first().or(nodes.first()).map(|it| it.0), zones, &requirements);
        let mut choices = offered(&spec, &requirements, &sites, cloud);
        if class.images.iter().any(|it| it.to_lowercase().starts_with("windows")) {
            choices.offer(OS, vec!["windows".into()]);
        }
        let missing = is_missing.then(|| format!("its node class {name} does not exist").into());
        let closed =
            missing.or(spec.not_ready.clone()).map(Obstacle::NotReady).or(spec.is_static.then_some(Obstacle::Static));
        let daemon_ports = Vec::new();
        let mut pool = Self { spec, shapes, type_keys, choices, sites, daemon_ports, cloud, closed, doubts };
        pool.require(&requirements);
        pool.reserve_for(daemons, pools.counts_daemons_by_type());
        pool
    }

    fn require(&mut self, requirements: &[PoolRequirement]) {
        let (mut choices, mut types) = (self.choices.clone(), self.all_types());
        let mut requirements = requirements.iter().map(|it| &it.requirement);
        let narrowed = requirements.try_for_each(|it| self.narrow(&mut choices, &mut types, it));
        self.closed = self.closed.take().or(narrowed.err().map(|_| Obstacle::NoInstanceType));
        self.shapes = types.ones().map(|at| self.shapes[at].clone()).collect();
        self.choices = choices;
    }

    fn reserve_for(&mut self, daemons: &[Pod], by_type: bool) {
        for pod in daemons {
            let tolerations = templates::daemon_tolerations(&pod.spec);
            if self.spec.template.taints.iter().any(|it| it.forbids_scheduling() && !it.is_tolerated_by(&tolerations)) {
                continue;
            }
            let mut suited = FixedBitSet::with_capacity(self.shapes.len());
            for term in super::wish::required_terms(&pod.spec.placement) {
                let (mut choices, mut types) = (self.choices.clone(), self.all_types());
                if term.iter().all(|it| self.narrow(&mut choices, &mut types, it).is_ok()) {
                    suited.union_with(&if by_type { types } else { self.all_types() });
                }
            }
            let demand = Demand::of_pod(pod);
            suited.ones().for_each(|at| self.shapes[at].room = self.shapes[at].room.plus(&demand, -1));
            self.daemon_ports.extend(pod.spec.host_ports().filter(|_| !suited.is_clear()));
        }
    }

    pub fn all_types(&self) -> FixedBitSet {
        let mut types = FixedBitSet::with_capacity(self.shapes.len());
        types.insert_range(..);
        types
    }

    /// Leaves the types and the labels that meet a requirement.
    pub fn narrow(
        &self,
        choices: &mut Choices,
        types: &mut FixedBitSet,
        requirement: &Requirement,
    ) -> Result<(), Obstacle> {
        let key = usual_key(&requirement.key);
        let unmet = || Obstacle::Requirement(requirement.clone());
        if self.type_keys.contains(&key) {
            let unsuited =
                types.ones().filter(|at| !requirement.accepts(self.shapes[*at].labels.get(&key))).collect_vec();
            unsuited.into_iter().for_each(|at| types.remove(at));
            return if types.is_clear() { Err(unmet()) } else { Ok(()) };
        }
        // Such as a region, a zone's ID, or a storage driver's own label for the zone.
        if key != keys::ZONE && tells_of_place(&key) && self.sites.values().any(|it| it.node().labels.has(&key)) {
            let sites = self.sites.iter().filter(|(_, site)| requirement.matches(&site.node().labels));
            let values = sites.map(|(zone, _)| zone.clone()).collect();
            return choices
                .narrow(&Requirement { key: keys::ZONE.into(), operator: Operator::In, values })
                .map_err(|_| unmet());
        }
        if is_unknowable(&key) && !requirement.accepts(None) {
            choices.declare(&key);
        }
        choices.narrow(&Requirement { key, ..requirement.clone() })
    }

    /// The values that a key can still take.
    pub fn values(&self, choices: &Choices, types: &FixedBitSet, key: &Sym) -> Vec<Sym> {
        match usual_key(key) {
            key if self.type_keys.contains(&key) => {
                types.ones().filter_map(|at| self.shapes[at].labels.get(&key)).unique().cloned().collect()
            }
            key => choices.values(&key).to_vec(),
        }
    }
}

/// A fact of an instance type that the catalogue lacks, such as its bandwidth.
pub(super) fn is_unknowable(key: &str) -> bool {
    key.contains("/instance-") || key.contains("/sku-")
}

pub(super) const OLDER_KEYS: [(&str, &str); 5] = [
    (keys::BETA_ZONE, keys::ZONE),
    (keys::BETA_REGION, keys::REGION),
    (keys::BETA_INSTANCE_TYPE, keys::INSTANCE_TYPE),
    ("beta.kubernetes.io/arch", ARCH),
    ("beta.kubernetes.io/os", OS),
];

fn usual_key(key: &Sym) -> Sym {
    OLDER_KEYS.iter().find(|(older, _)| key == older).map_or_else(|| key.clone(), |(_, usual)| Sym::new(usual))
}

/// Takes a pool that was not read to make more of the nodes that it has.
fn like_its_nodes(spec: &mut NodePool, own: &[Example<'_>]) -> Vec<PoolRequirement> {
    if let Some((_, model)) = own.first() {
        let is_shared = |(key, value): &(&Sym, &Sym)| own.iter().all(|(_, node)| node.labels.get(key) == Some(value));
        let labels = model.labels.iter().filter(is_shared);
        let labels =
            labels.filter(|(key, _)| !tells_of_machine(key) && !tells_of_place(key) && **key != keys::HOSTNAME);
        spec.template.labels = labels.map(|(key, value)| (key.clone(), value.clone())).collect();
        spec.template.taints = model.taints.iter().filter(|taint| !is_passing(taint)).cloned().collect();
    }
    let values = own.iter().filter_map(|(_, node)| node.instance_type()).unique().cloned().collect();
    let requirement = Requirement { key: keys::INSTANCE_TYPE.into(), operator: Operator::In, values };
    vec![PoolRequirement { requirement, min_values: None }]
}

fn named_values<'a>(requirements: &'a [PoolRequirement], key: &'a str) -> impl Iterator<Item = Sym> {
    let listed =
        requirements.iter().map(|it| &it.requirement).filter(move |it| it.key == key && it.operator == Operator::In);
    listed.flat_map(|it| it.values.iter().cloned())
}

/// The zones are those of the class's subnets, or else those that have a node or that the pool names.
fn sites(
    cluster: &Cluster,
    model: Option<NodeId>,
    mut zones: Vec<Sym>,
    requirements: &[PoolRequirement],
) -> BTreeMap<Sym, NodeTemplate> {
    if zones.is_empty() {
        let topology = cluster.nodes.topology(&keys::ZONE.into());
        let in_use =
            topology.domains_among(cluster.nodes.all()).into_iter().map(|domain| topology.value(domain).clone());
        zones = in_use.chain(named_values(requirements, keys::ZONE)).collect();
    }
    let model = model.or_else(|| cluster.nodes.ids().find(|id| !cluster.nodes[*id].is_virtual()));
    let bare = || NodeTemplate::custom(cluster, Resources::default(), &Labels::default(), Vec::new());
    let template = model.map_or_else(bare, |model| NodeTemplate::copy_of(cluster, model));
    match zones.is_empty() {
        true => BTreeMap::from([(Sym::default(), template)]),
        false => {
            zones.into_iter().unique().map(|zone| (zone.clone(), template.clone().in_zone(cluster, &zone))).collect()
        }
    }
}

/// The labels that are not a type's, before the pool's requirements narrow them.
fn offered(
    spec: &NodePool,
    requirements: &[PoolRequirement],
    sites: &BTreeMap<Sym, NodeTemplate>,
    cloud: Option<Cloud>,
) -> Choices {
    let mut choices = Choices::default();
    let custom = requirements.iter().map(|it| &it.requirement).filter(|it| it.operator != Operator::DoesNotExist);
    custom.filter(|it| !tells_of_machine(&it.key) && !tells_of_place(&it.key)).for_each(|it| choices.declare(&it.key));
    // In the order in which a launch prefers them.
    let has_spot = cloud.is_some() || named_values(requirements, CAPACITY_TYPE).any(|it| it == "spot");
    choices.offer(CAPACITY_TYPE, has_spot.then_some("spot").into_iter().chain(["on-demand"]).map(Sym::new).collect());
    choices.offer(OS, vec![named_values(requirements, OS).min().unwrap_or_else(|| "linux".into())]);
    choices.offer(keys::ZONE, sites.keys().cloned().collect());
    let mode = (spec.template.class.0 == AUTO_MODE).then(|| ("eks.amazonaws.com/compute-type".into(), "auto".into()));
    let labels = spec.template.labels.iter().map(|(key, value)| (key.clone(), value.clone()));
    for (key, value) in labels.chain(mode).chain([(NodePool::LABEL.into(), spec.name.clone())]) {
        choices.offer(key, vec![value]);
    }
    choices
}

pub(super) fn members(cluster: &Cluster, pool: &Sym) -> NodeSet {
    let topology = cluster.nodes.topology(&NodePool::LABEL.into());
    topology.domain_named(pool).map(|domain| topology.members(domain).to_set()).unwrap_or_default()
}

/// What a node of this size counts against a limit.
pub(super) fn counted(size: &Resources, resource: &str) -> i64 {
    if resource == "nodes" { 1 } else { size.amount(resource) }
}

/// `booting` are the sizes of the pool's nodes that have not joined yet.
pub(super) fn limits<'a>(
    cluster: &'a Cluster,
    pool: &NodePool,
    booting: impl IntoIterator<Item = &'a Resources>,
) -> Vec<Limit> {
    if pool.limits.is_empty() {
        return Vec::new();
    }
    let nodes = members(cluster, &pool.name);
    let nodes = nodes.iter().map(|id| &cluster.nodes[id]).filter(|node| !node.deleting);
    let sizes = nodes.map(|node| node.size()).chain(booting).collect_vec();
    let limit = |resource: &Sym| Limit {
        resource: resource.clone(),
        limit: pool.limits.amount(resource),
        used: sizes.iter().map(|size| counted(size, resource)).fold(0, i64::saturating_add),
    };
    pool.limits.names().map(limit).collect()
}
