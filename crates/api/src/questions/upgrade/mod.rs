//! Will replacing these nodes finish?

mod findings;
mod version;

use std::collections::BTreeMap;
use std::collections::BTreeSet;

pub use crate::change::replacement::{NodeResult, UpgradedNode};
use whatif_model::{Cluster, IntOrPercent, NodeId, POOL_LABELS, Seconds, Sym, Warning};
use whatif_remedy::Parameters;
use whatif_sim::controllers::scheduler::was_tight;
use whatif_sim::growth::Stated;
use whatif_sim::questions::audit::Event;
pub use whatif_sim::questions::upgrade::Provider;
use whatif_sim::questions::upgrade::{self as sim, upgrade};

pub use self::version::{NewVersion, RemovedApi};
use super::lookup;
use crate::change::gate::Gate;
use crate::change::replacement;
use crate::change::{Change, ChangeFailOn, Watch};
use crate::change::{Detail, Team};
use crate::input::names::find;
use crate::questions::prelude::*;
use crate::scenario::Amount;
use crate::timers::TrafficSettings;

/// Will replacing these nodes finish? With no `selector` and no `pool` it is about every worker.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct UpgradeQuestion {
    /// A label selector for the nodes. One that matches no node is taken as `team.workloads`.
    pub selector: Option<String>,
    /// The name of a node pool or node group, or several with commas between them.
    pub pool: Option<String>,
    /// Sets the defaults of the fields below. By default each pool has the provider that its labels show.
    pub provider: Option<Provider>,
    /// How many new nodes may exist before their old ones have gone.
    pub max_surge: Option<NodeCount>,
    /// How many old nodes may be drained before new ones are Ready.
    pub max_unavailable: Option<NodeCount>,
    /// Seconds for each node. 0 is for ever.
    pub drain_timeout: Option<u32>,
    pub on_timeout: Option<OnTimeout>,
    /// Seconds from asking for a node to its being Ready.
    pub boot_time: Option<u32>,
    /// The shape of the new nodes, if not that of the old: an instance type that the cluster runs, or a custom one.
    pub to: Option<String>,
    /// The version of Kubernetes, such as `1.35`. The APIs that it removes and the version skew are then checked too.
    pub to_version: Option<String>,
    pub team: Team,
    /// What else makes the answer a no.
    pub fail_on: Option<ChangeFailOn>,
    /// What specs do not show of shutdowns.
    pub traffic: TrafficSettings,
}

/// A number, or a percentage of the nodes such as `"25%"`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum NodeCount {
    Number(u32),
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum OnTimeout {
    Fail,
    /// Kill the pods that are left, and go on.
    Force,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Upgrade {
    #[serde(flatten)]
    pub change: Change,
    /// That of the first pool.
    pub pace: Pace,
    /// The nodes that go at one pace, in their order. Karpenter's drift comes last.
    pub pools: Vec<UpgradedPool>,
    /// What each new node offers, with `to`. Empty when each is like the node that it replaces.
    pub new_shape: Vec<Amount>,
    /// In the order in which they are drained.
    pub nodes: Vec<UpgradedNode>,
    /// How many the real upgrade gets through. It stops at the first that is stuck, where the simulation goes on.
    pub replaced: usize,
    /// With `toVersion`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_version: Option<NewVersion>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct UpgradedPool {
    /// Null where the nodes are not taken pool by pool.
    pub pool: Option<Name>,
    pub provider: Option<Provider>,
    pub nodes: usize,
    /// Karpenter replaces them as drifted, with whatever their pods need.
    pub drift: bool,
    pub pace: Pace,
}

/// The settings that were simulated.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pace {
    pub max_surge: u32,
    pub max_unavailable: u32,
    /// How many nodes drain at once, where the provider limits that by itself.
    pub max_drains: Option<u32>,
    /// Null is for ever.
    pub drain_timeout: Option<Seconds>,
    pub on_timeout: OnTimeout,
    pub boot_time: Seconds,
    /// Nodes are rebooted, not replaced.
    pub in_place: bool,
}

impl Ask for UpgradeQuestion {
    type Report = Upgrade;

    fn validate(&self) -> Result<(), Error> {
        lookup::selector(self.selector.as_deref(), "selector")?;
        self.team.validate()?;
        self.to_version.as_deref().map(version::parse).transpose()?;
        let is_zero = |int_or_percent: Option<IntOrPercent>| int_or_percent.map(|it| it.rounded_up(1) == 0);
        let in_place = |field| Err(Error::invalid(field, "this provider reboots each node, and adds none"));
        match (
            is_zero(int_or_percent(&self.max_surge, "maxSurge")?),
            is_zero(int_or_percent(&self.max_unavailable, "maxUnavailable")?),
        ) {
            (Some(false), _) if self.provider.is_some_and(Provider::is_in_place) => in_place("maxSurge"),
            _ if self.provider.is_some_and(Provider::is_in_place) && self.to.is_some() => in_place("to"),
            (Some(true), Some(true)) => {
                Err(Error::invalid("maxUnavailable", "with no surge and none unavailable, no node could be replaced"))
            }
            _ => Ok(()),
        }
    }

    fn parameters(&self) -> Parameters {
        Parameters { drain_timeout: Some(self.drain_timeout.unwrap_or(0).into()), ..Parameters::default() }
    }

    fn ask(&self, context: &mut Context<'_>) -> Result<Answer<Upgrade>, Error> {
        let (team, selector) = self.team.taking(context.cluster, self.selector.as_deref());
        let (cluster, gate, nodes) = (context.cluster, Gate::new(context, &team)?, self.nodes(context, selector)?);
        let (stages, pools): (Vec<_>, Vec<_>) = self.stages(cluster, &nodes)?.into_iter().unzip();
        let to = self.to.as_ref().map(|shape| syntax::node_shape(cluster, shape).map_err(|it| it.in_field("to")));
        let (to, mut world) = (to.transpose()?, context.world());
        let mut result = upgrade(&mut world, &stages, to.as_ref())?;
        let watch = Watch { settings: &self.traffic, fail_on: self.fail_on, nodes: &nodes, noticed: None };
        let (effect, is_tight) = (watch.effect(context, &world)?, was_tight(&world));
        // On a large cluster it outweighs the answer, which can then take its place.
        drop(world);
        replacement::drop_routine(&mut result.report);
        let aside = gate.set_aside(context, &mut result.report, Event::Drain, "the upgrade");
        context.observations.add(replacement::causes(cluster, &result.nodes));
        let mut change = Change::new(context, &result.report);
        change.add_findings(findings::of(&result));
        let new_shape = to.map(|shape| Amount::offered_by(shape.node())).unwrap_or_default();
        context.observations.is_tight = result.report.is_ok() && is_tight;
        let to_version = self.to_version.as_deref().map(version::parse).transpose()?;
        let report = Upgrade {
            change,
            pace: Pace::from(&stages[0].pace),
            pools,
            new_shape,
            nodes: result.nodes.iter().map(UpgradedNode::from).collect(),
            replaced: result.replaced,
            new_version: to_version.map(|to| NewVersion::of(cluster, &nodes, to.minor)),
        };
        let obstacle = report.new_version.as_ref().and_then(NewVersion::obstacle).filter(|_| result.report.is_ok());
        let ok = result.report.is_ok() && obstacle.is_none();
        let mut answer =
            Answer::new(ok, obstacle.unwrap_or_else(|| Detail::headline(|detail| report.headline(detail))), report);
        aside.restore(&mut answer.report.change);
        watch.complete(context, effect, answer, |report| &mut report.change)
    }
}

fn int_or_percent(count: &Option<NodeCount>, field: &str) -> Result<Option<IntOrPercent>, Error> {
    let text = match count {
        None => return Ok(None),
        Some(NodeCount::Number(number)) => return Ok(Some(IntOrPercent::Count(*number))),
        Some(NodeCount::Text(text)) => text.trim(),
    };
    let parsed = match text.strip_suffix('%') {
        Some(percent) => percent.parse().ok().filter(|percent| *percent <= 100).map(IntOrPercent::Percent),
        None => text.parse().ok().map(IntOrPercent::Count),
    };
    parsed.map(Some).ok_or_else(|| Error::invalid(field, format!("{text:?} is not a number of nodes such as 2 or 25%")))
}

impl UpgradeQuestion {
    fn nodes(&self, context: &mut Context<'_>, selector: Option<&str>) -> Result<Vec<NodeId>, Error> {
        let cluster = context.cluster;
        let mut nodes = match selector {
            Some(selector) => names::selected_nodes(cluster, selector).map_err(|error| error.in_field("selector"))?,
            None => {
                cluster.nodes.ids().filter(|id| self.pool.is_some() || !cluster.nodes[*id].is_control_plane()).collect()
            }
        };
        if let Some(name) = &self.pool {
            let pools_of = |id: NodeId| {
                let node = &cluster.nodes[id];
                let labelled = POOL_LABELS.iter().filter_map(move |key| node.labels.value(key));
                labelled.chain(Provider::of(cluster, node).and_then(|it| it.pool(cluster, node)))
            };
            let known: BTreeSet<&Sym> = cluster.nodes.ids().flat_map(pools_of).collect();
            let pools: Vec<&Sym> =
                name.split(',').map(|name| find(name.trim(), &known, "pool", "pool")).try_collect()?;
            nodes.retain(|id| pools_of(*id).any(|own| pools.contains(&own)));
        }
        let virtual_nodes = nodes.extract_if(.., |id| cluster.nodes[*id].is_virtual()).count();
        if virtual_nodes > 0 {
            context.warn([Warning::VirtualNodesSkipped { nodes: virtual_nodes }]);
        }
        nodes.retain(|id| !cluster.nodes[*id].hypothetical);
        let message =
            "there is no worker node to upgrade. Control-plane nodes must be selected, and virtual ones cannot be";
        if nodes.is_empty() { Err(Error::new(ErrorKind::Unanswerable, message)) } else { Ok(nodes) }
    }

    fn stages(&self, cluster: &Cluster, nodes: &[NodeId]) -> Result<Vec<(sim::Stage, UpgradedPool)>, Error> {
        let mut groups: BTreeMap<_, Vec<NodeId>> = BTreeMap::new();
        for id in nodes {
            let (node, own) = (&cluster.nodes[*id], Provider::of(cluster, &cluster.nodes[*id]));
            let provider = self.provider.or(own);
            let is_karpenter = [provider, own] == [Some(Provider::Karpenter); 2];
            let is_by_pool = is_karpenter || self.provider.is_none() || provider == Some(Provider::Openshift);
            let pool = own.filter(|_| is_by_pool).and_then(|own| own.pool(cluster, node));
            groups.entry((is_karpenter, pool, provider)).or_default().push(*id);
        }
        let is_paced = self.max_surge.is_some() || self.max_unavailable.is_some();
        let is_changed =
            self.drain_timeout.is_some() || self.on_timeout.is_some() || self.boot_time.is_some() || self.to.is_some();
        let stage = |is_karpenter: bool, pool: Option<&Sym>, provider: Option<Provider>, nodes: Vec<NodeId>| {
            let usual = provider.map(|provider| provider.pace(cluster, &nodes)).unwrap_or_default();
            // Only another pace gets round a disruption budget that allows no node.
            let by_drift = is_karpenter
                && !is_paced
                && (!is_changed || usual.max_surge == 0)
                && !Stated::of(cluster).no_autoscalers;
            let pace = if by_drift { usual } else { self.pace(usual, provider, &nodes)? };
            let described = UpgradedPool {
                pool: pool.map(Name::from),
                provider,
                nodes: nodes.len(),
                drift: by_drift,
                pace: Pace::from(&pace),
            };
            Ok((sim::Stage { nodes, pace, by_drift }, described))
        };
        groups
            .into_iter()
            .map(|((is_karpenter, pool, provider), nodes)| stage(is_karpenter, pool, provider, nodes))
            .collect()
    }

    fn pace(&self, mut pace: sim::Pace, provider: Option<Provider>, nodes: &[NodeId]) -> Result<sim::Pace, Error> {
        let total = nodes.len() as u32;
        match int_or_percent(&self.max_unavailable, "maxUnavailable")?
            .map(|int_or_percent| int_or_percent.rounded_up(total))
        {
            // To EKS it is how many nodes to drain at once, each after its successor has come.
            Some(most) if provider == Some(Provider::Eks) => {
                (pace.max_drains, pace.max_surge) = (Some(most), pace.max_surge.max(most));
            }
            Some(most) => pace.max_unavailable = most,
            None => {}
        }
        pace.max_surge = int_or_percent(&self.max_surge, "maxSurge")?.map_or(pace.max_surge, |it| it.rounded_up(total));
        pace.max_surge = pace.max_surge.min(total);
        pace.max_unavailable = pace.max_unavailable.clamp(u32::from(pace.max_surge == 0), total);
        pace.drain_timeout = self.drain_timeout.map_or(pace.drain_timeout, |it| (it > 0).then_some(it.into()));
        pace.forces = self.on_timeout.map_or(pace.forces, |it| it == OnTimeout::Force);
        pace.boot_time = self.boot_time.map_or(pace.boot_time, Seconds::from);
        if self.on_timeout == Some(OnTimeout::Force) && pace.drain_timeout.is_none() {
            return Err(Error::invalid("onTimeout", "there is no drain timeout at which to force: give one"));
        }
        Ok(pace)
    }
}

impl From<&sim::Pace> for Pace {
    fn from(pace: &sim::Pace) -> Self {
        let sim::Pace { max_surge, max_unavailable, drain_timeout, boot_time, in_place, .. } = *pace;
        let on_timeout = if pace.forces { OnTimeout::Force } else { OnTimeout::Fail };
        let max_drains = pace.max_drains.map(|most| most.max(1));
        Self { max_surge, max_unavailable, max_drains, drain_timeout, on_timeout, boot_time, in_place }
    }
}

impl Upgrade {
    pub fn nodes_with(&self, result: NodeResult) -> Vec<&Name> {
        self.nodes.iter().filter(|node| node.result == result).map(|node| &node.name).collect()
    }

    fn headline(&self, detail: Detail) -> String {
        let nodes = count(self.nodes.len(), "node");
        let (harms, time) = (self.change.harms(detail), duration(self.change.seconds));
        let colon = if harms.is_empty() { "" } else { ": " };
        match self.nodes_with(NodeResult::Stuck).first() {
            None if harms.is_empty() => format!("The upgrade of {nodes} would finish in about {time}."),
            None => format!("The upgrade of {nodes} would finish in about {time}, but {harms}."),
            Some(_) if self.pools.iter().all(|it| it.drift && it.pace.max_surge == 0) && self.replaced == 0 => {
                format!("The upgrade of {nodes} would never finish: the disruption budget for drift allows no node.")
            }
            Some(first) if detail <= Detail::OneName => {
                format!("The upgrade of {nodes} would stick at {first}{colon}{harms}.")
            }
            Some(_) if self.replaced == 0 => format!("The upgrade would stick at its first node{colon}{harms}."),
            Some(_) => format!("The upgrade would stick after {} of {nodes}{colon}{harms}.", thousands(self.replaced)),
        }
    }
}
