//! What would `kubectl drain` do?

use whatif_model::{Cluster, Seconds, Warning};
use whatif_remedy::Parameters;
use whatif_sim::control_plane::{self, Outlook};
use whatif_sim::controllers::scheduler::was_tight;
pub use whatif_sim::drain::Ending;
use whatif_sim::drain::{DrainOptions, Flag, NodeDrain};
use whatif_sim::questions::audit::Event;
use whatif_sim::questions::drain::drain;
use whatif_sim::questions::orders::is_left_out_in_any_order;

use super::lookup;
use crate::change::gate::Gate;
use crate::change::{Change, ChangeFailOn, Outcome, Watch};
use crate::change::{Detail, Team};
use crate::questions::prelude::*;
use crate::timers::TrafficSettings;

/// What would `kubectl drain` do? The fields are its flags.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[schemars(extend("examples" = [{"nodes": ["ip-10-0-1-17"]}]))]
pub struct DrainQuestion {
    /// All are cordoned first, and then drained one by one in this order.
    pub nodes: Vec<String>,
    /// A label selector for the nodes, instead of their names.
    pub selector: Option<String>,
    /// A label selector: only these pods are evicted.
    pub pod_selector: Option<String>,
    /// Seconds that replace each pod's own grace period.
    pub grace_period: Option<u32>,
    /// Seconds after which kubectl gives up on a node. 0 is never.
    pub timeout: Option<u32>,
    /// Delete the pods, whatever their budgets say.
    pub disable_eviction: bool,
    /// Do not wait for a pod that has been terminating for this many seconds.
    pub skip_wait_for_delete_timeout: Option<u32>,
    /// True by default, unlike in kubectl.
    pub ignore_daemonsets: Option<bool>,
    /// True by default, unlike in kubectl.
    pub delete_emptydir_data: Option<bool>,
    /// True by default, unlike in kubectl.
    pub force: Option<bool>,
    /// What else makes the answer a no.
    pub fail_on: Option<ChangeFailOn>,
    /// What specs do not show of shutdowns.
    pub traffic: TrafficSettings,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Drain {
    #[serde(flatten)]
    pub change: Change,
    /// How it went on each node, in order.
    pub nodes: Vec<DrainedNode>,
    /// The flags without which kubectl would refuse.
    pub needs: Vec<&'static str>,
    /// The real command, with those flags, quoted for a shell.
    pub command: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DrainedNode {
    pub name: Name,
    pub ending: Ending,
    /// How long it took, or when the last thing happened.
    pub seconds: Seconds,
}

impl Ask for DrainQuestion {
    type Report = Drain;

    fn validate(&self) -> Result<(), Error> {
        self.options().and(lookup::selector(self.selector.as_deref(), "selector")).map(drop)
    }

    fn parameters(&self) -> Parameters {
        Parameters { drain_timeout: Some(self.timeout.unwrap_or(0).into()), ..Parameters::default() }
    }

    fn ask(&self, context: &mut Context<'_>) -> Result<Answer<Drain>, Error> {
        let mut nodes = names::nodes(context.cluster, &self.nodes, self.selector.as_deref())?;
        // A node that is added for the drain has its model's labels.
        nodes.retain(|node| self.selector.is_none() || !context.cluster.nodes[*node].hypothetical);
        if nodes.is_empty() {
            return Err(
                Error::not_found("the selector matches only added nodes, which are not drained").in_field("selector")
            );
        }
        let mut world = context.world();
        let mut result = drain(&mut world, &nodes, self.options()?)?;
        let aside =
            Gate::new(context, &Team::default())?.set_aside(context, &mut result.report, Event::Drain, "the drain");
        let pending = || result.report.pods.iter().filter(|result| result.outcome == Outcome::Pending);
        let waiting = || pending().filter_map(|result| world.cluster().pods.get(result.successor?));
        let may_pass = || pending().next().is_some() && !waiting().any(|pod| is_left_out_in_any_order(&world, pod));
        context.observations.is_tight = was_tight(&world) && (result.report.is_ok() || may_pass());
        context.observations.is_drain = true;
        context.warn(control_plane_warning(context.cluster, &result.drain.nodes));
        let report = Drain {
            change: Change::new(context, &result.report),
            nodes: result.drain.nodes.iter().map(drained_node).collect(),
            needs: result.flags.iter().map(|flag| flag.name()).collect(),
            command: self.command(&result.drain.nodes, &result.flags, &context.options.kubectl_flags)?,
        };
        let mut answer = Answer::new(result.report.is_ok(), report.headline(), report);
        aside.restore(&mut answer.report.change);
        let watch = Watch { settings: &self.traffic, fail_on: self.fail_on, nodes: &nodes, noticed: None };
        let effect = watch.effect(context, &world)?;
        watch.complete(context, effect, answer, |report| &mut report.change)
    }
}

impl DrainQuestion {
    fn options(&self) -> Result<DrainOptions, Error> {
        let flags = [
            (self.ignore_daemonsets, Flag::IgnoreDaemonSets),
            (self.delete_emptydir_data, Flag::DeleteEmptyDirData),
            (self.force, Flag::Force),
        ];
        Ok(DrainOptions {
            withheld: flags.into_iter().filter(|(given, _)| *given == Some(false)).map(|(_, flag)| flag).collect(),
            pod_selector: lookup::selector(self.pod_selector.as_deref(), "podSelector")?,
            spared: Vec::new(),
            grace_period: self.grace_period.map(Seconds::from),
            timeout: self.timeout.map(Seconds::from),
            disable_eviction: self.disable_eviction,
            skip_wait_for_delete_timeout: self.skip_wait_for_delete_timeout.map(Seconds::from),
        })
    }

    fn command(&self, nodes: &[NodeDrain], needs: &[Flag], connection: &[String]) -> Result<String, Error> {
        let mut command = vec!["kubectl".to_owned(), "drain".to_owned()];
        match lookup::selector(self.selector.as_deref(), "selector")? {
            Some(selector) => command.extend(["-l".to_owned(), selector.to_string()]),
            None => command.extend(nodes.iter().map(|node| node.name.to_string())),
        }
        command.extend(needs.iter().map(|flag| flag.name().to_owned()));
        command.extend(self.options()?.pod_selector.map(|selector| format!("--pod-selector={selector}")));
        command.extend(self.grace_period.map(|seconds| format!("--grace-period={seconds}")));
        command.extend(self.timeout.map(|seconds| format!("--timeout={seconds}s")));
        command.extend(self.disable_eviction.then(|| "--disable-eviction".to_owned()));
        command.extend(self.skip_wait_for_delete_timeout.map(|it| format!("--skip-wait-for-delete-timeout={it}")));
        Ok(words::command(command.iter().chain(connection)))
    }
}

fn drained_node(node: &NodeDrain) -> DrainedNode {
    let (ending, at) = node.ending.unwrap_or((Ending::Hangs, node.started));
    DrainedNode { name: Name::from(&node.name), ending, seconds: at - node.started }
}

fn control_plane_warning(cluster: &Cluster, drained: &[NodeDrain]) -> Option<Warning> {
    let nodes: Vec<_> =
        drained.iter().filter(|it| cluster.nodes[it.node].is_control_plane()).map(|it| it.name.clone()).collect();
    let outlook = control_plane::after_losing(cluster, &drained.iter().map(|it| it.node).collect_vec());
    (!nodes.is_empty() && outlook != Outlook::Works).then_some(Warning::ControlPlaneNode { nodes })
}

impl Drain {
    fn headline(&self) -> String {
        let subject = match self.nodes.len() {
            1 => "The drain".to_owned(),
            nodes => format!("The drain of {}", count(nodes, "node")),
        };
        let ends = |ending| self.nodes.iter().any(|node| node.ending == ending);
        let time = words::duration(self.change.seconds);
        Detail::headline(|detail| match (self.change.harms(detail), self.change.count(Outcome::Moves)) {
            (harms, _) if ends(Ending::Hangs) => format!("{subject} would hang: {harms}."),
            (harms, _) if ends(Ending::TimedOut) => format!("{subject} would time out: {harms}."),
            (harms, _) if ends(Ending::Failed) => format!("{subject} would fail: {harms}."),
            (harms, _) if !harms.is_empty() => format!("{subject} would finish in about {time}, but {harms}."),
            (_, 0) if self.change.seconds == 0 => format!("{subject} would finish at once: no pod has to move."),
            (_, 0) => format!("{subject} would finish in about {time}: no pod has to move."),
            (_, moves) => format!("{subject} would finish in about {time}: {} would move.", count(moves, "pod")),
        })
    }
}
