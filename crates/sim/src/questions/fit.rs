//! Would one more pod fit? Each is put to admission and the scheduler alone, and only node autoscalers react.

mod candidates;
mod growth;
mod nodes;
mod requests;

use std::sync::Arc;

use whatif_model::{Cluster, NodeId, NodeSet, Pod, Sym, Warning};
use whatif_scheduler::{Attempt, Scheduler, recorded_allowance};

pub use self::candidates::{Candidate, Origin};
pub use self::nodes::{NodeFit, each_node};
pub use self::requests::{Part, Request, Source};
use crate::admission::{self, Evidence, webhooks};
use crate::diagnosis::Diagnosis;
use crate::growth::{NewNode, NoNode};
use crate::platform::{Mismatch, Platforms};
use crate::report::PodProblem;
use crate::storage;
use crate::{NotStarting, Unplaced};

pub struct Fit {
    /// As admitted, or as submitted if it was refused.
    pub pod: Pod,
    /// It is a DaemonSet's, and must fit on each of `nodes`.
    pub is_per_node: bool,
    pub requests: Vec<Request>,
    /// The API server's words, if it would not create the pod or one of its claims.
    pub refusal: Option<String>,
    /// How many nodes take it, and how many were asked: all, or those that should run a DaemonSet's pod.
    pub fitting: usize,
    pub asked: usize,
    /// For a DaemonSet, each of the latter by name. For another pod, see [`each_node`].
    pub nodes: Vec<NodeFit>,
    /// That of the best nodes. A DaemonSet's pods have no choice of node, and so no scores.
    pub score: Option<i64>,
    /// By name.
    pub best: Vec<Sym>,
    /// kube-scheduler's text, if it would leave a pod Pending.
    pub message: Option<String>,
    pub preemption: Option<Preempted>,
    /// Why it would not run, although the scheduler takes it.
    pub fault: Option<PodProblem>,
    pub diagnosis: Diagnosis,
    /// The node that would come for it, or why none would.
    pub new_node: Option<NewNode>,
    pub no_node: Vec<Arc<NoNode>>,
    pub warnings: Vec<Warning>,
}

pub struct Preempted {
    pub node: Sym,
    /// The most important first.
    pub victims: Vec<Arc<Pod>>,
    /// How many of them a budget would have protected.
    pub violations: usize,
}

/// The effective request that a pod would have once admitted.
pub fn requests_of(cluster: &Cluster, pod: &Pod) -> Vec<Request> {
    match admission::admit_without_quota(cluster, &Evidence::of(cluster.clone()), pod.clone()) {
        Ok(admitted) => requests::explain(&admitted.pod, &admitted.defaults),
        Err(_) => requests::explain(pod, &[]),
    }
}

/// `cluster` is a fork, to which the pod's claims are added.
pub fn fit(cluster: &mut Cluster, scheduler: &Scheduler, evidence: &Evidence, candidate: Candidate) -> Fit {
    let Candidate { pod, claims, per_node: pinned } = candidate;
    let mut fit = Fit { is_per_node: pinned.is_some(), ..Fit::of(pod) };
    match admission::admit_without_quota(cluster, evidence, fit.pod.clone()) {
        Ok(admitted) => {
            fit.requests = requests::explain(&admitted.pod, &admitted.defaults);
            (fit.pod, fit.warnings) = (admitted.pod, admitted.warnings);
            let reviewed = admission::Policies::default().review(cluster, cluster, &fit.pod);
            let checked = reviewed
                .map(|doubts| fit.warnings.extend(doubts))
                .and_then(|()| admission::check_quota(cluster, &fit.pod));
            fit.refusal = checked.err().map(|refusal| refusal.message);
        }
        Err(refusal) => fit.refusal = Some(refusal.message),
    }
    if fit.refusal.is_none() {
        match storage::create_claims(cluster, &fit.pod, &claims) {
            Ok(assumed) => fit.warnings.extend(assumed),
            Err(message) => fit.refusal = Some(message),
        }
    }
    if fit.refusal.is_none() {
        match webhooks::call(cluster, cluster, &fit.pod) {
            Ok(assumed) => fit.warnings.extend(assumed),
            Err((webhook, service)) => fit.refusal = Some(crate::Denial::WebhookDown { webhook, service }.message()),
        }
    }
    if fit.refusal.is_none() {
        let pod = fit.pod.clone();
        let attempt = scheduler.attempt(cluster, &pod);
        match pinned {
            None => fit.on_any_node(&attempt),
            Some(pinned) => fit.on_each_node(&attempt, scheduler, evidence, pinned),
        }
        fit.warnings.extend(attempt.warnings());
        let best: Vec<_> = fit.best.iter().take(2).filter_map(|name| cluster.nodes.id(name)).collect();
        match storage::after_scheduling(cluster, scheduler, &pod, &best) {
            Ok(doubts) => fit.warnings.extend(doubts),
            Err(why) => fit.fault = Some(PodProblem::Unplaced(Unplaced::Provisioning(why))),
        }
    }
    fit
}

impl Fit {
    fn of(pod: Pod) -> Self {
        Self {
            pod,
            is_per_node: false,
            requests: Vec::new(),
            refusal: None,
            nodes: Vec::new(),
            score: None,
            fitting: 0,
            asked: 0,
            best: Vec::new(),
            message: None,
            preemption: None,
            fault: None,
            diagnosis: Diagnosis::default(),
            new_node: None,
            no_node: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Looks at the nodes that it may get: any of the best, or for a DaemonSet each.
    pub fn check_platforms(&mut self, cluster: &Cluster, platforms: &Platforms) {
        let each = self.nodes.iter().map(|node| &cluster.nodes[node.id]);
        let nodes = self.best.iter().filter_map(|name| cluster.nodes.named(name)).chain(each);
        let nodes = nodes.chain(self.new_node.iter().map(|it| &it.node));
        for node in itertools::Itertools::unique_by(nodes, |node| (node.os(), node.architecture())) {
            match platforms.mismatch(&self.pod, node) {
                Some(Mismatch::Os { image, os }) => {
                    self.fault = Some(PodProblem::NotStarting(NotStarting::WrongOs { image, os }))
                }
                Some(Mismatch::Unknown(warning)) => self.warnings.push(warning),
                None => {}
            }
        }
    }

    fn on_any_node(&mut self, attempt: &Attempt<'_>) {
        let (nodes, feasible) = (&attempt.cluster().nodes, attempt.feasible());
        (self.fitting, self.asked) = (feasible.len(), nodes.len());
        self.diagnosis = Diagnosis::of(attempt);
        if feasible.is_empty() {
            return self.turn_away(attempt);
        }
        let scores = attempt.scores(&feasible);
        let best: NodeSet = scores.best().collect();
        self.best = nodes.sorted(&best).map(|node| nodes.name(node).clone()).collect();
        self.score = best.iter().next().and_then(|node| scores.total(node));
    }

    fn on_each_node(
        &mut self,
        unpinned: &Attempt<'_>,
        scheduler: &Scheduler,
        evidence: &Evidence,
        pinned: Vec<(NodeId, Pod)>,
    ) {
        let cluster = unpinned.cluster();
        let mut nodes = Vec::with_capacity(pinned.len());
        for (node, pod) in pinned {
            // The pods differ only in their node, so admission takes all or none.
            let pod =
                admission::admit_without_quota(cluster, evidence, pod.clone()).map_or(pod, |admitted| admitted.pod);
            let attempt = scheduler.attempt(cluster, &pod);
            let obstacles = attempt.obstacles(node);
            if !obstacles.is_empty() && self.message.is_none() {
                self.turn_away(&attempt);
            }
            nodes.push((node, obstacles));
        }
        (self.fitting, self.asked) = (nodes.iter().filter(|(_, obstacles)| obstacles.is_empty()).count(), nodes.len());
        self.nodes = nodes.iter().map(|(id, obstacles)| NodeFit::barred(unpinned, *id, obstacles)).collect();
        self.diagnosis = Diagnosis { nearest_miss: None, ..Diagnosis::of_nodes(unpinned, nodes) };
    }

    fn turn_away(&mut self, attempt: &Attempt<'_>) {
        // The scheduler sees neither of these, so it says nothing and evicts nothing.
        if self.pod.is_gated() || self.pod.node.is_some() {
            return;
        }
        let (cluster, preemption) = (attempt.cluster(), attempt.preempt(&recorded_allowance));
        self.message = Some(attempt.message(&preemption));
        self.preemption = preemption.ok().map(|preemption| Preempted {
            node: cluster.nodes.name(preemption.node).clone(),
            victims: preemption.victims.iter().map(|id| cluster.pods[*id].clone()).collect(),
            violations: preemption.violations,
        });
    }
}
