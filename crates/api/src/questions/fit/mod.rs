//! Would one more pod fit?

mod nodes;
mod report;
mod shape;
mod subjects;

use std::sync::Arc;

use whatif_model::{Cluster, Kind, Pod, Warning};
use whatif_remedy::Cause;
use whatif_sim::diagnosis::Diagnosis;
use whatif_sim::platform::Platforms;
use whatif_sim::questions::fit as sim;
use whatif_sim::report::{PodProblem, Unschedulable};
use whatif_sim::{Stall, admission};

pub use self::nodes::{NodeFit, NodeFits, Score};
pub use self::report::*;
use self::shape::Shape;
use crate::change::growth;
use crate::questions::prelude::*;

/// Would one more pod fit, and where?
///
/// The pod comes from `manifest` or `like`. The other fields change that pod, or without either, describe it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[schemars(extend("examples" = [{"cpu": "2", "memory": "4Gi"}, {"cpu": "64", "addNodes": ["m5.2xlarge:1"]}]))]
pub struct FitQuestion {
    /// Pods and workloads, as YAML or JSON. Its other objects count as being in the cluster.
    pub manifest: Option<Manifest>,
    /// A workload or pod of the cluster, such as `deploy/web`.
    pub like: Option<String>,
    /// Where to find `like`, or to put a pod that names no namespace.
    pub namespace: Option<String>,
    /// Such as `2` or `500m`.
    pub cpu: Option<String>,
    /// Such as `4Gi`.
    pub memory: Option<String>,
    /// Such as `nvidia.com/gpu=1`.
    pub resources: Vec<String>,
    /// A node selector, such as `zone=a, disk=ssd`.
    pub selector: Vec<String>,
    /// Such as `dedicated=gpu:NoSchedule`, `spot` for any value and effect, or `*` for every taint.
    pub tolerations: Vec<String>,
    /// Required node affinity terms, of which one must hold, such as `zone in (a,b), !spot`.
    pub affinity: Vec<String>,
    /// The name of a PriorityClass.
    pub priority_class: Option<String>,
}

impl Ask for FitQuestion {
    type Report = Fit;

    fn validate(&self) -> Result<(), Error> {
        match (&self.manifest, &self.like, Shape::parse(self)?.is_empty()) {
            (Some(_), Some(_), _) => Err(Error::invalid("like", "give either a manifest or a workload, not both")),
            (None, None, true) => Err(Error::invalid("manifest", "give a manifest, a workload, or the pod's requests")),
            _ => Ok(()),
        }
    }

    fn brings(&self) -> Option<&Manifest> {
        self.manifest.as_ref()
    }

    fn ask(&self, context: &mut Context<'_>) -> Result<Answer<Fit>, Error> {
        let shape = Shape::parse(self)?;
        context.warn(shape.warnings(context.cluster));
        let (cluster, subjects) = subjects::gather(self, context)?;
        context.warn(rivals(context));
        context.progress.set(0, subjects.len() as u64);
        let (live, scheduler) = (Arc::new(context.cluster.clone()), Arc::new(context.scheduler.clone()));
        let (platforms, evidence) = (Platforms::of(live.clone()), admission::Evidence::of(live));
        let mut report = Fit { pods: Vec::new(), new_nodes: Vec::new() };
        for subject in &subjects {
            context.progress.check()?;
            let mut fork = cluster.clone();
            let candidate =
                sim::Candidate::new(&mut fork, &subject.origin, |spec| shape.apply(spec)).ok_or_else(|| {
                    let message = format!("{} has no template in the input, and no pod to copy", subject.name);
                    Error::new(ErrorKind::Unanswerable, message).in_field("like")
                })?;
            let mut fit = sim::fit(&mut fork, context.scheduler, &evidence, candidate);
            fit.await_node(&fork, || context.world_of(&fork))?;
            report.new_nodes.extend(growth::new_nodes(context, &fit.new_node));
            fit.check_platforms(&fork, &platforms);
            context.warn(std::mem::take(&mut fit.warnings));
            warn_of_gaps(context, &fit);
            context.progress.spend(2 * Diagnosis::WORK_PER_NODE * fork.nodes.len());
            let is_described = self.manifest.is_none() && (self.like.is_none() || !shape.is_empty());
            context.observations.add(cause(&fork, subject, &fit).map(|cause| Cause { is_described, ..cause }));
            report.pods.push(PodFit::new(fork, &scheduler, subject, fit));
            context.progress.advance();
        }
        Ok(Answer::new(report.is_ok(), report.headline(), report))
    }
}

/// `fit` leaves waiting pods waiting, but real ones would be first on a node that the scenario adds.
fn rivals(context: &Context<'_>) -> Option<Warning> {
    const MAX_TRIED: usize = 200;
    let cluster = context.cluster;
    let new = Some(cluster.nodes.hypothetical()).filter(|nodes| !nodes.is_empty())?;
    let waiting = cluster.pods.unplaced().map(|(_, pod)| pod).filter(|pod| pod.is_active() && !pod.is_gated());
    let rivals = waiting
        .k_smallest_by_key(MAX_TRIED, |pod| &pod.key)
        .filter(|pod| context.scheduler.attempt(cluster, pod).feasible().overlaps(new));
    let pods: Vec<_> = rivals.map(|pod| pod.key.clone()).collect();
    (!pods.is_empty()).then_some(Warning::WaitingPodsFirst { pods })
}

/// What keeps the pod out, in the form that a simulated change would give it.
fn cause(fork: &Cluster, subject: &subjects::Subject, fit: &sim::Fit) -> Option<Cause> {
    // With no controller, nothing takes it for a surplus replica when new nodes are tried on it.
    let pod = Arc::new(Pod { owner: fit.pod.owner.clone().filter(|_| fit.is_per_node), ..fit.pod.clone() });
    let problem = if fit.refusal.is_some() {
        PodProblem::NotCreated(Stall::from(admission::check_quota(fork, &pod).err()?))
    } else {
        let (message, mut end) = (fit.message.clone()?, fork.clone());
        end.put_pod(pod.clone());
        let scene = Some((pod.clone(), Arc::new(end)));
        let why = Unschedulable {
            message,
            diagnosis: fit.diagnosis.clone(),
            scene,
            no_node: fit.no_node.clone(),
            ..Unschedulable::default()
        };
        PodProblem::Unschedulable(Some(Arc::new(why)))
    };
    Some(Cause::new(subject.workload.clone().unwrap_or_else(|| fork.workloads.of_pod(&pod)), pod, problem))
}

fn warn_of_gaps(context: &mut Context<'_>, fit: &sim::Fit) {
    let Pod { key, node, spec, .. } = &fit.pod;
    let admission = [Kind::LimitRange, Kind::ValidatingWebhookConfiguration, Kind::MutatingWebhookConfiguration];
    context.depends_on(&[Kind::ResourceQuota]);
    // A live pod of the same controller has passed these.
    match fit.pod.owner.as_ref().is_some_and(|owner| !context.cluster.pods.owned_by(owner).is_empty()) {
        true => context.assumes_none(&admission),
        false => context.depends_on(&admission),
    }
    if spec.placement.pod_terms.iter().any(|term| term.namespace_selector.is_some()) {
        context.depends_on(&[Kind::Namespace]);
    }
    if fit.preemption.is_some() {
        context.depends_on(&[Kind::PodDisruptionBudget]);
    }
    if let Some(node) = node {
        context.warn([Warning::NodeNameSet { pod: key.clone(), node: node.clone() }]);
    }
}
