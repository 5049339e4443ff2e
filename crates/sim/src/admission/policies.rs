//! The policies that judge an admitted pod or a manifest: Pod Security, ValidatingAdmissionPolicies, and what policy
//! engines have reported.

use std::sync::Arc;

use whatif_load::manifest::{self, Manifest};
use whatif_load::tree;
use whatif_load::vendors::{self, Violation};
use whatif_model::{Cluster, Edit, Kind, Labels, Object, Owner, Pod, PodSpec, Shared, Sym, Timestamp, Warning, keys};

use super::pod_security::Level;
use super::validating_policy::{self, Request, Undecided};
use super::{Cause, Refusal};
use crate::memo::Memo;

type Verdict = Result<Vec<Warning>, (Cause, String)>;
type Replica = (Option<Owner>, Shared<PodSpec>, Labels, Labels, Option<Sym>);

/// Remembers its verdicts, for all forks that have the same policies.
#[derive(Clone, Debug, Default)]
pub struct Policies(Memo<Replica, Verdict>);

impl Policies {
    /// The warnings are about policies that could not be run.
    pub fn review(&self, start: &Cluster, cluster: &Cluster, pod: &Pod) -> Result<Vec<Warning>, Refusal> {
        let level = cluster.namespaces.get(pod.namespace()).and_then(|it| Level::of(&it.labels));
        if level.is_none() && !validating_policy::is_in_use(cluster) && !vendors::has_reports(cluster) {
            return Ok(Vec::new());
        }
        let replica =
            (pod.owner.clone(), pod.spec.clone(), pod.labels.clone(), pod.annotations.clone(), pod.node.clone());
        let verdict = self.0.get(&replica).unwrap_or_else(|| {
            let mut is_its_own = pod.owner.is_none();
            let verdict =
                Review { start, cluster, pod, workload: cluster.workloads.of_pod(pod) }.run(level, &mut is_its_own);
            if !is_its_own {
                self.0.keep(replica, verdict.clone());
            }
            verdict
        });
        verdict.map_err(|(cause, why)| Refusal::forbidden(pod, cause, why))
    }
}

struct Review<'a> {
    start: &'a Cluster,
    cluster: &'a Cluster,
    pod: &'a Pod,
    workload: Owner,
}

impl Review<'_> {
    fn run(&self, level: Option<Level>, reads_name: &mut bool) -> Verdict {
        let (mut warnings, namespace, provenance) = (Vec::new(), self.pod.namespace(), &self.cluster.provenance);
        let is_unsaved = provenance.lacks_security_contexts && self.live_pods().next().is_some();
        match level {
            Some(_) if is_unsaved => warnings.push(Warning::SecurityContextsUnsaved { namespace: namespace.clone() }),
            Some(level) => {
                let server = provenance.server_version.unwrap_or(whatif_scheduler::NEWEST).minor;
                level
                    .violation(self.pod, server)
                    .map_or(Ok(()), |why| Err((Cause::PodSecurity(namespace.clone()), why)))?;
            }
            None => {}
        }
        let outcome = validating_policy::of_pod(self.cluster, self.pod);
        *reads_name |= outcome.reads_name;
        outcome.denial.map_or(Ok(()), |(policy, why)| Err((Cause::Policy(policy), why)))?;
        warnings.extend(outcome.undecided.into_iter().map(|Undecided { policy, why, since }| {
            match since.is_some_and(|since| self.was_admitted_after(since)) {
                true => Warning::PolicyAssumed { policy },
                false => Warning::PolicyUndecided { policy, object: format!("the pods of {}", self.workload), why },
            }
        }));
        for Violation { policy, .. } in vendors::violations(self.cluster, namespace).filter(|it| self.is_about(it)) {
            if self.is_unchanged() {
                let why = format!("the {policy} is enforced, and reports that its live pods violate it");
                return Err((Cause::Policy(policy.into()), why));
            }
            warnings.push(Warning::ViolationMayStand { policy, workload: self.workload.clone() });
        }
        Ok(warnings)
    }

    fn live_pods(&self) -> impl Iterator<Item = &Arc<Pod>> {
        self.start.pods_of(&self.workload).into_iter().map(|id| &self.start.pods[id])
    }

    /// Whether the workload has the template that it had. A restart does not change that.
    fn is_unchanged(&self) -> bool {
        let template = |cluster: &Cluster| {
            let template = &cluster.workloads.get(&self.workload)?.template;
            Some((template.spec.clone(), template.labels.clone(), template.annotations.without(keys::RESTARTED_AT)))
        };
        let values = |cluster: &Cluster| cluster.workloads.get(&self.workload)?.fingerprint.clone();
        template(self.start) == template(self.cluster)
            && values(self.start).zip(values(self.cluster)).is_none_or(|(old, new)| old.has_template_of(&new))
    }

    fn was_admitted_after(&self, time: Timestamp) -> bool {
        let now = self.cluster.provenance.now;
        self.is_unchanged()
            && self.live_pods().any(|pod| pod.created.is_some_and(|created| time < created && created <= now))
    }

    fn is_about(&self, Violation { kind, name, .. }: &Violation) -> bool {
        match self.start.pods.named(&self.pod.key.sibling(name.clone())).filter(|_| kind == "Pod") {
            Some(pod) => self.start.workloads.of_pod(pod) == self.workload,
            None => *name == self.workload.name && **kind == self.workload.kind.to_string(),
        }
    }
}

/// What ValidatingAdmissionPolicies say of the request that a manifest makes. The error is the reason for a refusal.
pub fn review_manifest(cluster: &Cluster, manifest: &Manifest, edit: &Edit) -> Result<Vec<Warning>, String> {
    let (document, kind) = (&manifest.document, manifest::kind_of(&manifest.document));
    let is_exempt = matches!(kind, Some(Kind::Pod)) || document.kind.starts_with("ValidatingAdmissionPolicy");
    if !validating_policy::is_in_use(cluster) || is_exempt || matches!(edit, Edit::Refused(_) | Edit::Delete(..)) {
        return Ok(Vec::new());
    }
    let (exists, replicas) = match edit {
        Edit::Put { object: Object::Workload(new), .. } => {
            let live = cluster.workloads.get(&new.key);
            // Nothing is sent for an object that stays as it is.
            if live.is_some_and(|live| {
                (&live.revision, live.replicas(), &live.labels) == (&new.revision, new.replicas(), &new.labels)
            }) {
                return Ok(Vec::new());
            }
            (Some(live.is_some()), new.is_replicated().then(|| new.replicas()))
        }
        Edit::Put { object: Object::Service(new), .. } => (Some(cluster.services.contains(&new.key)), None),
        Edit::Put { object: Object::Namespace(new), .. } => (Some(cluster.namespaces.contains(&new.name)), None),
        Edit::Recreate(_) => (Some(false), None),
        _ => (None, None),
    };
    let labels = tree::field(&document.root, "metadata.labels").into_iter().flat_map(tree::Node::entries);
    let labels: Labels = labels.filter_map(|it| Some((it.key.as_str(), it.value.as_str()?))).collect();
    let guessed = whatif_model::words::plural(&document.kind).to_lowercase();
    let key = &if manifest::is_namespaced(document) {
        manifest.key.clone()
    } else {
        whatif_model::ObjectName::to_key(&manifest.key.name)
    };
    let (api_version, json) = (document.api_version.as_deref().unwrap_or_default(), document.root.to_json());
    let resource = kind.filter(|kind| !kind.is_whole_group()).map_or(&*guessed, |kind| kind.plural());
    let review = |is_update| {
        Request { is_update, api_version, kind: &document.kind, resource, key, labels: &labels }
            .of_manifest(cluster, &json, replicas)
    };
    let outcomes: Vec<_> =
        [false, true].into_iter().filter(|it| exists.is_none_or(|exists| exists == *it)).map(review).collect();
    if let Some(mut denials) = outcomes.iter().map(|it| it.denial.clone()).collect::<Option<Vec<_>>>() {
        return Err(denials.swap_remove(0).1);
    }
    let doubts = outcomes.into_iter().flat_map(|outcome| {
        let denial = outcome.denial.map(|(policy, _)| (policy, "that turns on whether it exists already".to_owned()));
        outcome.undecided.into_iter().map(|it| (it.policy, it.why)).chain(denial)
    });
    let object = || format!("{} {}", document.kind, key.name);
    Ok(doubts.map(|(policy, why)| Warning::PolicyUndecided { policy, object: object(), why }).collect())
}
