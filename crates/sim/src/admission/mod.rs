//! What the API server does to a new pod, with a module for each admission plugin.

mod default_tolerations;
mod defaulting;
mod evidence;
mod extended_resource_toleration;
mod gke;
mod limit_ranger;
mod namespace_lifecycle;
mod pod_node_selector;
mod pod_security;
mod policies;
mod priority;
mod refusal;
mod replicas;
mod resource_quota;
mod runtime_class;
mod sidecar;
mod validating_policy;
mod validation;
mod vertical_pod_autoscaler;
pub(crate) mod webhooks;

use std::cell::Cell;

use derive_more::Display;
pub use evidence::Evidence;
pub use policies::{Policies, review_manifest};
pub use refusal::{Cause, Excess, Refusal, spell};
pub(crate) use replicas::Replicas;
pub use resource_quota::Quotas;
use whatif_model::{Cluster, Key, Nodes, Pod, PodSpec, Pods, Quantity, Shared, Sym, Warning};

/// A pod as the API server would store it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Admitted {
    pub pod: Pod,
    /// Each request that the pod did not state itself.
    pub defaults: Vec<Defaulted>,
    /// What had to be assumed.
    pub warnings: Vec<Warning>,
    /// It depends on the nodes or pods of this moment.
    pub(crate) is_of_the_moment: bool,
}

/// A request that was filled in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Defaulted {
    /// `None` for the pod as a whole: its own request, or its overhead.
    pub container: Option<Sym>,
    pub resource: Sym,
    pub quantity: Quantity,
    pub source: DefaultSource,
}

#[derive(Clone, Debug, PartialEq, Eq, Display)]
pub enum DefaultSource {
    #[display("its limit")]
    Limit,
    #[display("its containers' requests")]
    Containers,
    #[display("LimitRange {_0}")]
    LimitRange(Key),
    /// The overhead of this class.
    #[display("RuntimeClass {_0}")]
    RuntimeClass(Sym),
    #[display("VerticalPodAutoscaler {_0}")]
    VerticalPodAutoscaler(Key),
}

/// A pod on its way through admission.
struct Review<'a> {
    cluster: &'a Cluster,
    evidence: &'a Evidence,
    pod: &'a Pod,
    spec: PodSpec,
    /// It is a copy of a pod that was admitted before, so what admission wrote into it is not the user's mistake.
    is_copy: bool,
    is_of_the_moment: Cell<bool>,
    defaults: Vec<Defaulted>,
    warnings: Vec<Warning>,
}

impl<'a> Review<'a> {
    /// A plugin reads these from here or from the evidence, so that its result is not kept for other replicas.
    fn nodes_and_pods(&self) -> (&'a Nodes, &'a Pods) {
        self.is_of_the_moment.set(true);
        (&self.cluster.nodes, &self.cluster.pods)
    }

    fn forbid(&self, cause: Cause, why: impl Into<String>) -> Refusal {
        Refusal::forbidden(self.pod, cause, why.into())
    }

    /// Without a version, the newest behaviour applies.
    fn is_at_least(&self, minor: u32) -> bool {
        self.cluster.provenance.server_version.is_none_or(|version| version.minor >= minor)
    }
}

/// Defaults, admits and validates a new pod. A pod that was admitted before comes out unchanged.
pub fn admit(cluster: &Cluster, pod: Pod) -> Result<Admitted, Refusal> {
    let mut admitted = admit_without_quota(cluster, &Evidence::of(cluster.clone()), pod)?;
    admitted.warnings.extend(Policies::default().review(cluster, cluster, &admitted.pod)?);
    check_quota(cluster, &admitted.pod)?;
    Ok(admitted)
}

/// All of [`admit`] but policies and quotas. The result holds for every replica with the same labels.
pub fn admit_without_quota(cluster: &Cluster, evidence: &Evidence, pod: Pod) -> Result<Admitted, Refusal> {
    let mut review = Review::of(cluster, evidence, &pod);
    defaulting::apply(&mut review);
    namespace_lifecycle::admit(&mut review)?;
    limit_ranger::fill_defaults(&mut review);
    pod_node_selector::admit(&mut review)?;
    priority::admit(&mut review)?;
    default_tolerations::add(&mut review);
    extended_resource_toleration::add(&mut review);
    runtime_class::admit(&mut review)?;
    vertical_pod_autoscaler::set_requests(cluster, &pod, &mut review.spec, &mut review.defaults);
    sidecar::inject(&mut review);
    defaulting::merge_label_keys(&mut review);
    validation::validate(&review)?;
    limit_ranger::validate(&review)?;
    runtime_class::validate(&review)?;
    gke::limit_system_priority(&review)?;
    // The stored pod is defaulted again whenever it is read.
    defaulting::apply(&mut review);
    let Review { spec, defaults, warnings, is_of_the_moment, .. } = review;
    let spec = if spec == *pod.spec { pod.spec.clone() } else { Shared::new(spec) };
    Ok(Admitted { pod: Pod { spec, ..pod }, defaults, warnings, is_of_the_moment: is_of_the_moment.get() })
}

/// The spec of a pod that exists, with the requests that its VerticalPodAutoscaler would give a new one.
pub(crate) fn with_recommended_requests(cluster: &Cluster, pod: &Pod) -> PodSpec {
    let mut spec = PodSpec::clone(&pod.spec);
    vertical_pod_autoscaler::set_requests(cluster, pod, &mut spec, &mut Vec::new());
    spec
}

impl<'a> Review<'a> {
    fn of(cluster: &'a Cluster, evidence: &'a Evidence, pod: &'a Pod) -> Self {
        Self {
            cluster,
            evidence,
            pod,
            spec: PodSpec::clone(&pod.spec),
            is_copy: priority::was_resolved(&pod.spec),
            is_of_the_moment: Cell::default(),
            defaults: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

/// Whether the quotas have room for one more admitted pod, in a cluster as it was read.
/// A simulation, in which pods come and go, keeps a [`Quotas`] instead.
pub fn check_quota(cluster: &Cluster, pod: &Pod) -> Result<(), Refusal> {
    if cluster.quotas.in_namespace(pod.namespace()).next().is_none() {
        return Ok(());
    }
    Quotas::new(cluster).check(cluster, pod, cluster.provenance.now)
}
