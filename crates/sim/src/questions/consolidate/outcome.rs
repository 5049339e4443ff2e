//! One drain or loss, as far as a margin needs to know it: who suffers, and whether more room would help.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;
use whatif_model::{Cluster, Impact, NodeId, NodeSet, Owner, Pod, Resources, Sym, Warning, edit};

use super::room::Room;
use crate::controllers::scheduler::hardest_to_place;
use crate::questions::audit::{Attempt, Event, Harm, Risk};
use crate::report::{PodProblem, PodResult};
use crate::{Halt, World};

/// The nodes of each pool. Those that are in none count as one.
pub(super) struct Pools(pub BTreeMap<Option<Sym>, NodeSet>);

pub(super) struct Outcome {
    /// As `audit` judges it.
    pub is_ok: bool,
    pub depends_on_order: bool,
    /// If so, the pod that is likeliest to be left out.
    pub squeezed: Option<Arc<Pod>>,
    pub victims: Vec<Victim>,
    /// The unknowns about the nodes that come for it.
    pub doubts: Vec<Warning>,
    /// After the loss of a zone: by pool, the requests of the pods that have not come back.
    pub shed: BTreeMap<Option<Sym>, Room>,
    /// How many pods it moved.
    pub work: usize,
}

/// A workload that ends worse off.
pub(super) struct Victim {
    pub workload: Owner,
    pub harm: Harm,
    /// It fails the audit.
    pub fails: bool,
    /// It would suffer so on any node, as a StatefulSet does whose pod is on a dead one.
    pub is_own_fault: bool,
    /// Those of its pods that suffer are where they were before the plan.
    is_unmoved: bool,
    pub unplaced: Vec<Arc<Pod>>,
    /// The pools that would take those, if they had the room.
    pub room_in: BTreeSet<Option<Sym>>,
}

impl Pools {
    pub fn of(cluster: &Cluster) -> Self {
        let mut pools = BTreeMap::<_, NodeSet>::new();
        cluster.nodes.iter().for_each(|(id, node)| pools.entry(node.pool().cloned()).or_default().insert(id));
        Self(pools)
    }

    fn with_a_place_for(&self, world: &World, pod: &Pod) -> BTreeSet<Option<Sym>> {
        let mut weightless = pod.clone();
        edit(&mut weightless.spec, |spec| {
            (spec.requests, spec.overhead) = Default::default();
            spec.edit_containers(|all| all.iter_mut().for_each(|it| it.requests = Resources::default()));
        });
        let attempt = world.scheduler.attempt(&world.cluster, &weightless);
        let feasible = attempt.feasible();
        self.0.iter().filter(|(_, nodes)| nodes.overlaps(&feasible)).map(|(pool, _)| pool.clone()).collect()
    }
}

impl Victim {
    /// The plan is not the cause. A pod that it moves takes its risk along, which counts only if that fails an audit.
    pub fn is_as_ever(&self) -> bool {
        self.is_own_fault && (self.is_unmoved || !self.fails)
    }
}

impl Outcome {
    /// `before` is the cluster without the plan.
    pub fn of(
        world: &World,
        pools: &Pools,
        before: &Cluster,
        event: Event,
        place: &Sym,
        nodes: &[NodeId],
    ) -> Result<Self, Halt> {
        let attempt = Attempt::run(world, event, place, nodes, false)?;
        let Attempt { fork, report, .. } = &attempt;
        let victim = |risk: &Risk| {
            let workload = &risk.health.workload;
            let suffering = report.pods_of(workload).iter().filter(|it| it.problem.is_some()).collect_vec();
            let is_own_fault = |it: &&PodResult| {
                use PodProblem::{Blocked, NeverGoes, NoController, Stranded};
                matches!(it.problem.as_deref(), Some(Blocked(_) | NeverGoes(_) | NoController | Stranded(_)))
            };
            let unplaced =
                suffering.iter().filter(|it| matches!(it.problem.as_deref(), Some(PodProblem::Unschedulable(_))));
            let unplaced = unplaced.filter_map(|it| fork.cluster.pods.get(it.successor?)).cloned().collect_vec();
            Victim {
                workload: workload.clone(),
                harm: risk.harm,
                fails: risk.fails_audit(),
                is_own_fault: !suffering.is_empty() && suffering.iter().all(is_own_fault),
                is_unmoved: suffering
                    .iter()
                    .all(|it| before.pods.named(&it.pod.key).is_some_and(|pod| pod.node == it.from)),
                room_in: unplaced.first().map(|pod| pools.with_a_place_for(fork, pod)).unwrap_or_default(),
                unplaced,
            }
        };
        let doubts = report.warnings.iter().filter(|it| !report.new_nodes.is_empty() && it.impact() == Impact::Unsure);
        let mut shed = BTreeMap::<_, Room>::new();
        let lost = report.pods.iter().filter(|it| event == Event::ZoneLoss && it.to.is_none() && it.problem.is_some());
        for result in lost.filter(|it| it.pod.is_active()) {
            if let Some(home) = result.from.as_ref().and_then(|name| world.cluster.nodes.named(name)) {
                let sum = shed.entry(home.pool().cloned()).or_default();
                *sum = [*sum, Room::taken_by(&result.pod)].into_iter().sum();
            }
        }
        Ok(Self {
            shed,
            squeezed: hardest_to_place(fork).filter(|_| attempt.depends_on_order).cloned(),
            is_ok: attempt.is_ok,
            depends_on_order: attempt.depends_on_order,
            victims: attempt.risks.iter().filter(|it| it.harm != Harm::Interrupted).map(victim).collect(),
            doubts: doubts.cloned().collect(),
            work: (report.pods.len() + 1) * attempt.runs,
        })
    }
}
