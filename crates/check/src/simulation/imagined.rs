//! A cluster that is known only by its numbers of nodes and zones.
//!
//! Its nodes have room for anything and every label that a workload asks for, so that only placement counts.

use std::sync::Arc;

use whatif_load::kinds;
use whatif_model::{
    Cluster, ControllerSpec, Effect, Key, Labels, Node, NodeTerm, Operator, PodDisruptionBudget, PodSpec, PodTemplate,
    Quantity, Requirement, Shared, Sym, Taint, TermKind, Workload, keys, resource,
};
use whatif_sim::{Halt, World};

use crate::ClusterShape;
use crate::scope::Scope;

const CONTROL_PLANE: &str = "node-role.kubernetes.io/control-plane";
const OLD_CONTROL_PLANE: &str = "node-role.kubernetes.io/master";
/// A larger workload is not simulated on an imagined cluster.
pub(crate) const MAX_REPLICAS: u32 = 1000;

/// The topology keys that imagined nodes have.
pub(crate) fn is_imagined(key: &str) -> bool {
    key == keys::HOSTNAME || is_zone(key)
}

pub(crate) fn is_zone(key: &str) -> bool {
    key == keys::ZONE || key == keys::BETA_ZONE
}

pub(crate) fn can_imagine(workload: &Workload) -> bool {
    !workload.assumed && !workload.is_batch() && workload.template.node.is_none() && workload.replicas() <= MAX_REPLICAS
}

fn worker(number: usize) -> Sym {
    format!("worker-{}", number + 1).into()
}

fn zone(number: usize) -> Sym {
    format!("zone-{}", number + 1).into()
}

impl ClusterShape {
    /// A settled world in which these workloads have been deployed, with their budgets.
    pub(crate) fn run(self, scope: &Scope<'_>, workloads: &[&Workload]) -> Result<World, Halt> {
        let mut cluster = Cluster::default();
        let provenance = Arc::make_mut(&mut cluster.provenance);
        provenance.known.extend(kinds::all());
        provenance.server_version = Some(scope.version());
        self.nodes().for_each(|node| cluster.put(node));
        for workload in workloads {
            for budget in scope.budgets_of(workload).filter(|budget| scope.errors_of(budget).is_empty()) {
                let key = Key::new(workload.key.namespace.clone(), budget.key.name.clone());
                cluster.put(PodDisruptionBudget { key, status: None, ..PodDisruptionBudget::clone(budget) });
            }
        }
        let mut world =
            whatif_sim::simulate(&cluster, scope.options.scheduler.clone()).watched_by(scope.options.progress.clone());
        workloads.iter().for_each(|it| world.update_workload(self.adapt(it, workloads)));
        world.settle()?;
        world.rebase();
        Ok(world)
    }

    fn nodes(self) -> impl Iterator<Item = Node> {
        let node = move |name: Sym, number: usize| {
            let zone = zone(number % self.zones.max(1) as usize);
            Node {
                labels: [(keys::HOSTNAME, name.clone()), (keys::ZONE, zone.clone()), (keys::BETA_ZONE, zone)]
                    .into_iter()
                    .collect(),
                allocatable: [(resource::PODS, 1 << 20), (resource::CPU, 1 << 10), (resource::MEMORY, 1 << 42)]
                    .into_iter()
                    .map(|(name, amount)| (name, Quantity::from_units(amount)))
                    .collect(),
                name,
                ..Node::default()
            }
        };
        let control_plane = (0..self.control_plane as usize).map(move |number| {
            let mut node = node(format!("control-plane-{}", number + 1).into(), number);
            node.labels = node.labels.with(CONTROL_PLANE, "");
            node.add_taint(Taint::new(CONTROL_PLANE, "", Effect::NoSchedule));
            node
        });
        (0..self.workers as usize).map(move |number| node(worker(number), number)).chain(control_plane)
    }

    /// The workload without what an imagined cluster cannot judge: room, volumes, classes and unknown labels.
    fn adapt(self, workload: &Workload, deployed: &[&Workload]) -> Workload {
        let mut adapted = workload.clone();
        let written = &workload.template.spec;
        let mut spec = PodSpec {
            containers: written.containers.clone(),
            placement: written.placement.clone(),
            tolerations: written.tolerations.clone(),
            host_network: written.host_network,
            ..PodSpec::default()
        };
        spec.edit_containers(|all| all.iter_mut().for_each(|it| (it.requests, it.limits) = Default::default()));
        spec.edit_placement(|placement| {
            placement.required_nodes = self.node_term(workload).map(|term| vec![term]);
            (placement.node_selector, placement.preferred_nodes) = (Labels::default(), Vec::new());
            placement.spread.retain(|spread| is_imagined(&spread.topology_key));
            // An affinity to pods that are not in the input cannot be judged, so it is dropped.
            let is_here = |selector| deployed.iter().any(|other| other.is_selected_by(selector));
            let terms = placement.pod_terms.iter().filter(|term| is_imagined(&term.topology_key));
            let terms = terms.filter(|term| {
                term.kind != TermKind::RequiredAffinity
                    || (term.is_own_namespace_only() && term.selector.as_ref().is_some_and(is_here))
            });
            placement.pod_terms = terms.cloned().collect();
        });
        adapted.template =
            PodTemplate { labels: workload.template.labels.clone(), spec: Shared::new(spec), ..PodTemplate::default() };
        (adapted.replicas, adapted.revision) =
            (workload.is_replicated().then(|| workload.replicas()), Some("first".into()));
        (adapted.owner, adapted.failure, adapted.deleting) = (None, None, false);
        match &mut adapted.controller {
            ControllerSpec::Deployment { paused, .. } => *paused = false,
            ControllerSpec::StatefulSet(set) => set.claim_templates.clear(),
            _ => {}
        }
        adapted
    }

    /// A workload that names two zones gets the first two. One that asks for a pool of its own gets the workers.
    fn node_term(self, workload: &Workload) -> Option<NodeTerm> {
        let placement = &workload.template.spec.placement;
        let mut expressions = Vec::new();
        for (key, name) in [(keys::HOSTNAME, worker as fn(usize) -> Sym), (keys::ZONE, zone), (keys::BETA_ZONE, zone)] {
            let values = workload.allowed_values(key).map(|values| (0..values.len()).map(name).collect());
            expressions.extend(values.map(|values| Requirement { key: key.into(), operator: Operator::In, values }));
        }
        let selected =
            placement.node_selector.iter().map(|(key, value)| Requirement::equals(key.clone(), value.clone()));
        let required = placement.required_nodes.iter().flatten().flat_map(|term| term.expressions.iter().cloned());
        let asked: Vec<Requirement> = selected.chain(required).collect();
        let is_role = |it: &&Requirement| it.key == CONTROL_PLANE || it.key == OLD_CONTROL_PLANE;
        let is_everywhere =
            |it: &Requirement| is_imagined(&it.key) || it.key.ends_with("/os") || it.key.ends_with("/arch");
        let operator = match asked.iter().find(is_role) {
            Some(role) if !role.accepts(None) => (self.control_plane > 0).then_some(Operator::Exists),
            Some(_) => Some(Operator::DoesNotExist),
            None => asked.iter().any(|it| !is_everywhere(it) && !it.accepts(None)).then_some(Operator::DoesNotExist),
        };
        expressions.extend(operator.map(|operator| Requirement {
            key: CONTROL_PLANE.into(),
            operator,
            values: Vec::new(),
        }));
        (!expressions.is_empty()).then_some(NodeTerm { expressions, fields: Vec::new() })
    }
}
