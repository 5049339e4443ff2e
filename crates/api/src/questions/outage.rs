//! What if these machines died?

use std::collections::BTreeSet;

use whatif_model::{Cluster, NodeSet, Seconds, Sym, WorkloadKind};
use whatif_remedy::Parameters;
use whatif_sim::NotStarting;
use whatif_sim::controllers::node_lifecycle::{Failure, ZoneState};
use whatif_sim::controllers::scheduler::was_tight;
use whatif_sim::questions::audit::Event;
use whatif_sim::questions::outage::{OutageReport, outage};
use whatif_sim::report::{Health, Outcome, PodProblem, PodResult};
use whatif_sim::storage::inventory;

use super::lookup;
use crate::change::gate::Gate;
use crate::change::{self, Detail, Team};
use crate::change::{Change, ChangeFailOn, Watch};
use crate::input::names::find;
use crate::questions::prelude::*;
use crate::timers::TrafficSettings;

/// How many names a headline lists.
const FEW: usize = 3;

/// What if these machines died, all at the same moment? Whatever is named in any field fails.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[schemars(extend("examples" = [{"zones": ["us-east-1a"]}]))]
pub struct OutageQuestion {
    pub nodes: Vec<String>,
    pub zones: Vec<String>,
    /// A label selector for nodes.
    pub selector: Option<String>,
    /// Storage domains: their nodes, and the storage owners in them.
    pub storage_domains: Vec<String>,
    /// Storage owners: the machines that serve volumes to nodes.
    pub storage_owners: Vec<String>,
    /// The cloud deletes the Node objects of machines that are gone.
    pub nodes_deleted: bool,
    /// What else makes the answer a no.
    pub fail_on: Option<ChangeFailOn>,
    /// What specs do not show of shutdowns.
    pub traffic: TrafficSettings,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Outage {
    #[serde(flatten)]
    pub change: Change,
    /// The nodes that fail, by name.
    pub nodes: Vec<Name>,
    /// The storage owners that fail.
    pub storage_owners: Vec<Name>,
    /// Until the control plane notices. Till then Services send traffic to the dead pods.
    pub noticed_seconds: Seconds,
    /// The Ready pods that stop at once, DaemonSet and static pods aside.
    pub down_at_once: usize,
    /// Those of them whose replacement turns Ready.
    pub back: usize,
    /// When the first and the last of those is Ready.
    pub back_seconds: Option<(Seconds, Seconds)>,
    /// How the node controller treats each zone that loses nodes.
    pub zones: Vec<ZoneResponse>,
    /// Why the control plane stops, so that nothing is rescheduled. Null if it goes on.
    pub control_plane_stops: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ZoneResponse {
    /// Null for the nodes that have no zone label.
    pub zone: Option<Name>,
    /// Its nodes that are not Ready, those that were down before included.
    pub down: usize,
    pub nodes: usize,
    /// Between the eviction of one node's pods and of the next's. Null if the controller evicts nothing.
    pub seconds_per_node: Option<Seconds>,
}

impl Ask for OutageQuestion {
    type Report = Outage;

    fn validate(&self) -> Result<(), Error> {
        let lists = [&self.nodes, &self.zones, &self.storage_domains, &self.storage_owners];
        if lookup::selector(self.selector.as_deref(), "selector")?.is_none() && lists.iter().all(|it| it.is_empty()) {
            return Err(Error::invalid("nodes", "name a node, a zone, a label selector, or a storage domain or owner"));
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        Parameters { nodes_deleted: Some(self.nodes_deleted), ..Parameters::default() }
    }

    fn ask(&self, context: &mut Context<'_>) -> Result<Answer<Outage>, Error> {
        let (cluster, failure) = (context.cluster, self.failure(context.cluster)?);
        let mut world = context.world();
        let OutageReport { mut report, response, storage_owners } = outage(&mut world, &failure)?;
        let lost: BTreeSet<&Sym> = failure.nodes.iter().map(|node| cluster.nodes.name(*node)).collect();
        let stopped: Vec<&PodResult> = report.pods.iter().filter(|result| stops_at_once(result, &lost)).collect();
        let back: Vec<Seconds> = stopped.iter().filter_map(|result| result.ready_at).collect();
        let down_at_once = stopped.len();
        let event = if failure.zones.is_empty() { Event::NodeLoss } else { Event::ZoneLoss };
        let gate = Gate::new(context, &Team::default())?;
        // With no control plane every workload suffers, and not for a reason that was accepted.
        let aside = response.stop.is_none().then(|| gate.set_aside(context, &mut report, event, "the loss"));
        let outage = Outage {
            change: Change::new(context, &report),
            nodes: lost.into_iter().map(Name::from).collect(),
            storage_owners: storage_owners.iter().map(Name::from).collect(),
            noticed_seconds: response.noticed,
            down_at_once,
            back: back.len(),
            back_seconds: back.into_iter().minmax().into_option(),
            zones: response.zones.iter().map(zone_response).collect(),
            control_plane_stops: response.stop.map(change::stop),
        };
        let down = response.zones.iter().filter(|zone| zone.down == zone.nodes);
        context.observations.lost_zones = down.filter_map(|zone| zone.zone.clone()).collect();
        context.observations.is_tight = report.is_ok() && was_tight(&world);
        let headline =
            Detail::headline(|detail| outage.headline(&self.subject(&outage, detail), &report.workloads, detail));
        let mut answer = Answer::new(report.is_ok(), headline, outage);
        aside.unwrap_or_default().restore(&mut answer.report.change);
        let watch = Watch {
            settings: &self.traffic,
            fail_on: self.fail_on,
            nodes: &failure.nodes,
            noticed: Some(response.noticed),
        };
        let effect = watch.effect(context, &world)?;
        watch.complete(context, effect, answer, |report| &mut report.change)
    }
}

fn stops_at_once(result: &PodResult, lost: &BTreeSet<&Sym>) -> bool {
    let is_on_lost_node = result.from.as_ref().is_some_and(|node| lost.contains(node));
    let loses_storage =
        matches!(result.problem.as_deref(), Some(PodProblem::NotStarting(NotStarting::StorageDown { .. })));
    let goes_with_node = result.pod.is_daemon() || result.pod.is_static();
    result.pod.is_healthy()
        && if is_on_lost_node { !goes_with_node } else { loses_storage && result.outcome == Outcome::Stays }
}

fn zone_response(state: &ZoneState) -> ZoneResponse {
    let zone = state.zone.as_ref().map(Name::from);
    ZoneResponse { zone, down: state.down, nodes: state.nodes, seconds_per_node: state.pace.ok() }
}

impl OutageQuestion {
    fn failure(&self, cluster: &Cluster) -> Result<Failure, Error> {
        let mut nodes = NodeSet::default();
        for name in &self.nodes {
            nodes.insert(names::node(cluster, name).map_err(|error| error.in_field("nodes"))?);
        }
        if let Some(selector) = &self.selector {
            nodes.extend(names::selected_nodes(cluster, selector).map_err(|error| error.in_field("selector"))?);
        }
        let zones = cluster.nodes.zones();
        let zones: Vec<Sym> =
            self.zones.iter().map(|name| find(name, &zones, "zone", "zones").cloned()).try_collect()?;
        zones.iter().for_each(|zone| nodes.unite(&cluster.nodes.in_zone(Some(zone))));
        // A selector can name a zone, or its region, as well.
        let is_by_place = self.selector.as_ref().is_some_and(|it| it.contains("zone") || it.contains("region"));
        let selected = nodes.iter().filter(|_| is_by_place).filter_map(|id| cluster.nodes[id].zone()).unique();
        let whole = selected.filter(|zone| cluster.nodes.in_zone(Some(zone)).difference(&nodes).is_empty());
        let zones = whole.cloned().chain(zones).collect();
        let owners = inventory::owners(cluster).collect_vec();
        let labelled = || cluster.nodes.iter().filter_map(|(id, node)| Some((id, inventory::domain_of(node)?)));
        let domains = labelled().map(|(_, domain)| domain).chain(owners.iter().map(|it| &it.domain)).collect();
        let mut storage_owners = Vec::new();
        for name in &self.storage_domains {
            let domain = find(name, &domains, "storage domain", "storageDomains")?;
            nodes.extend(labelled().filter(|(_, own)| *own == domain).map(|(node, _)| node));
            storage_owners.extend(owners.iter().filter(|it| it.domain == *domain).map(|it| it.name.clone()));
        }
        let known = owners.iter().map(|owner| &owner.name).collect();
        for name in &self.storage_owners {
            storage_owners.push(find(name, &known, "storage owner", "storageOwners")?.clone());
        }
        nodes.extend(storage_owners.iter().filter_map(|name| cluster.nodes.id(name)));
        Ok(Failure {
            nodes: cluster.nodes.sorted(&nodes).collect(),
            storage_owners,
            nodes_deleted: self.nodes_deleted,
            zones,
        })
    }

    fn subject(&self, outage: &Outage, detail: Detail) -> String {
        let nodes = count(outage.nodes.len(), "node");
        let only_groups = self.nodes.is_empty() && self.selector.is_none() && self.storage_owners.is_empty();
        match &outage.nodes[..] {
            [] => words::some_of(&outage.storage_owners, FEW),
            _ if only_groups => {
                let groups = words::some_of(self.zones.iter().chain(&self.storage_domains).unique(), FEW);
                match detail {
                    Detail::Gravest if self.zones.len() + self.storage_domains.len() > 1 => nodes,
                    Detail::Gravest => groups,
                    _ => format!("{groups} ({nodes})"),
                }
            }
            _ if detail == Detail::Gravest => nodes,
            names => {
                let owners = outage.storage_owners.iter().filter(|owner| !names.contains(owner));
                let nodes = if let [only] = names { only.to_string() } else { nodes };
                words::some_of([nodes].into_iter().chain(owners.map(ToString::to_string)), FEW)
            }
        }
    }
}

impl Outage {
    fn headline(&self, subject: &str, workloads: &[Health], detail: Detail) -> String {
        if let Some(why) = &self.control_plane_stops {
            return format!("Losing {subject} would stop the control plane: {why}.");
        }
        let (never, last) = (self.down_at_once - self.back, duration(self.back_seconds.map_or(0, |(_, last)| last)));
        // The findings also list the pods that were not Ready to begin with.
        let moved = self
            .change
            .pods
            .iter()
            .filter(|pod| pod.from.is_some() && !matches!(pod.outcome, Outcome::Stays | Outcome::Removed));
        let pods = count(self.down_at_once, if moved.count() > self.down_at_once { "Ready pod" } else { "pod" });
        let result = match (self.back, never) {
            (0, 0) => "would stop no workload's pod".to_owned(),
            (0, _) => format!("would stop {pods} for good"),
            (back, 0) => format!("would stop {pods}, {}back within {last}", agree(back, "", "all ")),
            (_, never) => format!("would stop {pods}, {} of them for good", thousands(never)),
        };
        // A pod with no controller goes down for good by its nature, so the others are named first.
        let at_zero = workloads.iter().filter(|it| it.touches_zero());
        let at_zero = at_zero.sorted_by_key(|it| it.workload.kind == WorkloadKind::Pod);
        let (for_good, for_a_time): (Vec<&Health>, Vec<&Health>) = at_zero.partition(|it| it.ready == 0);
        let list = |group: &[&Health]| detail.list(group.iter().map(|it| short(&it.workload)), "workload");
        let mut clauses = Vec::new();
        if !for_good.is_empty() {
            clauses.push(format!("{} would stay down", list(&for_good)));
        }
        if let Some(longest) = for_a_time.iter().map(|it| it.seconds_at_zero).max() {
            let (about, time) = (agree(for_a_time.len(), "about", "up to"), duration(longest));
            clauses.push(format!("{} would have no Ready pod for {about} {time}", list(&for_a_time)));
        }
        if let Some(it) = workloads.iter().find(|it| !it.is_ok()).filter(|_| for_good.is_empty()) {
            clauses.push(format!("{} would end with {} of {} Ready", list(&[it]), it.ready, it.desired));
        }
        clauses.truncate(if detail == Detail::Gravest { 1 } else { usize::MAX });
        let colon = if clauses.is_empty() { "" } else { ": " };
        format!("Losing {subject} {result}{colon}{}.", words::clauses(clauses))
    }
}
