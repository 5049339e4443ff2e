//! A demo cluster under construction: it finds each pod a node, and in the end feeds every object to a sink.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use fastrand::Rng;
use rayon::prelude::*;
use serde_json::{Value, json};
use whatif_model::WorkloadKind;

use super::app::App;
use super::node_group::{Cloud, Machine, NodeGroup};
use super::objects::{NOW, object};
use super::pods::PodJsonTemplate;
use crate::kinds;
use crate::source::{Inventory, Order, Origin, RawObject, Sink};

/// How many nodes are compared for each pod. The emptiest of a few keeps the load uneven, as it is in real clusters.
const NODES_COMPARED: usize = 3;

pub(super) struct Scene {
    pub cloud: Cloud,
    pub dice: Rng,
    pub machines: Vec<Machine>,
    pub apps: Vec<App>,
    /// Objects that belong to no app.
    pub others: Vec<Value>,
    /// The nodes that are open to new pods, by group and then by zone.
    open: BTreeMap<&'static str, BTreeMap<usize, Vec<usize>>>,
}

impl Scene {
    pub fn new(cloud: Cloud) -> Self {
        let (machines, apps, others) = Default::default();
        Self { cloud, dice: Rng::with_seed(1), machines, apps, others, open: BTreeMap::new() }
    }

    pub fn add_node(&mut self, group: NodeGroup, name: &str, zone: usize) {
        self.open.entry(group.name).or_default().entry(zone).or_default().push(self.machines.len());
        self.machines.push(Machine { name: name.to_owned(), group, zone, cordoned: false, free: group.allocatable });
    }

    pub fn add_cordoned_node(&mut self, group: NodeGroup, name: &str, zone: usize) {
        self.machines.push(Machine { name: name.to_owned(), group, zone, cordoned: true, free: group.allocatable });
    }

    /// Runs an app, with as many of its replicas as there is room for. Nodes must all have been added.
    pub fn run(&mut self, mut app: App) {
        if app.waiting.is_none() {
            let nodes = match app.kind {
                WorkloadKind::DaemonSet => self.nodes_where(|node| app.group.is_none_or(|g| g.name == node.group.name)),
                _ if app.homes.is_empty() => self.choose_nodes(&app),
                _ => app.homes.iter().flat_map(|home| self.nodes_where(|node| node.name == *home)).collect(),
            };
            app.homes.clear();
            for node in nodes {
                let node = &mut self.machines[node];
                if let Some(rest) = node.free.less(app.request) {
                    node.free = rest;
                    app.homes.push(node.name.clone());
                }
            }
            app.replicas = app.homes.len();
        }
        if app.replicas > 0 {
            self.apps.push(app);
        }
    }

    pub fn run_all(&mut self, apps: impl IntoIterator<Item = App>) {
        apps.into_iter().for_each(|app| self.run(app));
    }

    /// Limits the CPU requests of a namespace whose apps have all been added.
    pub fn add_quota(&mut self, namespace: &str, cores: i64) {
        let apps = self.apps.iter().filter(|app| app.namespace == namespace);
        let used: i64 = apps.map(|app| app.request.millicores * app.replicas as i64).sum();
        let hard = json!({"requests.cpu": cores.to_string()});
        let body =
            json!({"spec": {"hard": hard}, "status": {"hard": hard, "used": {"requests.cpu": format!("{used}m")}}});
        self.others.push(object("v1", "ResourceQuota", namespace, "compute", body));
    }

    fn nodes_where(&self, is_wanted: impl Fn(&Machine) -> bool) -> Vec<usize> {
        (0..self.machines.len()).filter(|node| is_wanted(&self.machines[*node])).collect()
    }

    /// Takes the zones in turn and never the same node twice, so that any spread or anti-affinity of the app holds.
    fn choose_nodes(&mut self, app: &App) -> Vec<usize> {
        let zones: Vec<_> =
            app.group.and_then(|group| self.open.get(group.name)).into_iter().flat_map(BTreeMap::values).collect();
        let mut chosen = Vec::new();
        let first_zone = self.dice.u32(..3) as usize;
        for nodes in zones.iter().cycle().skip(first_zone).take(app.replicas) {
            let (before, after) = nodes.split_at(self.dice.u32(..nodes.len() as u32) as usize);
            let free = |node: &usize| self.machines[*node].free;
            let roomy =
                after.iter().chain(before).filter(|n| !chosen.contains(*n) && free(n).less(app.request).is_some());
            let Some(&node) = roomy.take(NODES_COMPARED).max_by_key(|node| free(node).millicores) else { break };
            chosen.push(node);
        }
        chosen
    }

    pub fn feed(&self, sink: &dyn Sink) -> Result<Inventory, String> {
        let out = Output { sink, counts: Mutex::default() };
        self.machines.par_iter().try_for_each(|machine| out.object(&machine.object(&self.cloud)))?;
        self.shared_objects().iter().chain(&self.others).try_for_each(|object| out.object(object))?;
        self.apps.par_iter().try_for_each(|app| {
            let template = app.template(&self.cloud);
            let (controllers, labels) = app.controllers(&template);
            let stencil = PodJsonTemplate::new(app, template, controllers.last(), labels);
            let events = (0..app.replicas).filter_map(|index| stencil.event(index));
            controllers.into_iter().chain(app.companions()).chain(events).try_for_each(|object| out.object(&object))?;
            (0..app.replicas).try_for_each(|index| out.json("v1", "Pod", &stencil.pod(index)))
        })?;
        let mut known = out.counts.into_inner().unwrap_or_else(PoisonError::into_inner);
        for kind in kinds::all() {
            known.entry(kind.name().to_owned()).or_default();
        }
        let (server_version, taken_at) = (Some(self.cloud.version.to_owned()), jiff::Timestamp::from_second(NOW).ok());
        Ok(Inventory { known, server_version, taken_at, ..Inventory::default() })
    }

    /// The namespaces and priority classes that the apps name.
    fn shared_objects(&self) -> Vec<Value> {
        let namespaces: BTreeSet<&str> =
            self.apps.iter().map(|app| app.namespace.as_str()).chain(["default"]).collect();
        let priorities: BTreeMap<_, _> =
            self.apps.iter().filter_map(|app| app.priority).map(|p| (p.class, p.value)).collect();
        let namespace = |name| object("v1", "Namespace", "", name, json!({"status": {"phase": "Active"}}));
        let class = |(name, value)| object("scheduling.k8s.io/v1", "PriorityClass", "", name, json!({"value": value}));
        namespaces.into_iter().map(namespace).chain(priorities.into_iter().map(class)).collect()
    }
}

struct Output<'a> {
    sink: &'a dyn Sink,
    counts: Mutex<BTreeMap<String, u64>>,
}

impl Output<'_> {
    fn object(&self, object: &Value) -> Result<(), String> {
        let text = |field: &str| object[field].as_str().unwrap_or_default();
        self.json(text("apiVersion"), text("kind"), &serde_json::to_string(object).map_err(|error| error.to_string())?)
    }

    fn json(&self, api_version: &str, kind: &str, json: &str) -> Result<(), String> {
        let api_version = Some(api_version);
        if !self.sink.wants(kind, api_version) {
            return Ok(());
        }
        *self.counts.lock().unwrap_or_else(PoisonError::into_inner).entry(kind.to_owned()).or_default() += 1;
        // No object comes twice, so their order decides nothing.
        let (origin, order) = (Origin { file: "demo", line: None }, Order::default());
        self.sink.object(RawObject { kind, api_version, json: json.as_bytes(), origin, order })
    }
}
