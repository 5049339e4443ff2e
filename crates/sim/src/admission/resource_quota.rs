//! ResourceQuota: what a namespace's pods may use together.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use whatif_model::resource::{self, CPU, EPHEMERAL_STORAGE, MEMORY, PODS};
use whatif_model::{
    Cluster, Container, Counting, Key, Pod, PodId, PodSpec, Qos, Quantity, Requirement, ResourceQuota, Selector, Sym,
    Timestamp,
};

use super::defaulting::is_pod_level;
use super::refusal::spell;
use super::{Cause, Excess, Refusal};

/// The usage of each quota through a simulation. It follows the cluster by itself: nobody reports changes to it.
#[derive(Clone, Debug)]
pub struct Quotas {
    start: Arc<Cluster>,
    accounts: FxHashMap<Key, Account>,
}

/// Usage only grows through new pods, so adding those keeps an upper bound, and only a refusal needs a recount.
#[derive(Clone, Debug)]
struct Account {
    quota: Arc<ResourceQuota>,
    lines: Vec<Line>,
    /// Pods from this one on are not yet in the bounds.
    next_pod: PodId,
}

#[derive(Clone, Debug)]
struct Line {
    resource: Sym,
    measure: Measure,
    hard: Quantity,
    /// What the recorded status counts beyond the pods in the input.
    unseen: Quantity,
    used_at_most: Quantity,
}

#[derive(Clone, Debug)]
enum Measure {
    Objects,
    Pods,
    Requests(Sym),
    Limits(Sym),
}

impl Quotas {
    /// `start` is the cluster as it was read, to which the quotas' recorded statuses belong.
    pub fn new(start: &Cluster) -> Self {
        Self { start: Arc::new(start.clone()), accounts: FxHashMap::default() }
    }

    /// The quotas of a namespace, with the status that their controller would now give them.
    pub fn with_usage_now(&self, cluster: &Cluster, namespace: &Sym, now: Timestamp) -> Vec<ResourceQuota> {
        let recounted = |quota: &Arc<ResourceQuota>| {
            let (mut account, mut quota) = (Account::open(quota, &self.start), ResourceQuota::clone(quota));
            account.recount(cluster, now);
            account.lines.into_iter().for_each(|line| quota.used.set(line.resource, line.used_at_most));
            quota
        };
        cluster.quotas.in_namespace(namespace).map(recounted).collect()
    }

    /// Whether an admitted pod, which is not yet in `cluster`, may be created.
    pub fn check(&mut self, cluster: &Cluster, pod: &Pod, now: Timestamp) -> Result<(), Refusal> {
        let covering = || cluster.quotas.in_namespace(pod.namespace()).filter(|quota| covers(quota, &pod.spec));
        covering().try_for_each(|quota| require_values(quota, pod))?;
        for quota in covering() {
            if self.accounts.get(&quota.key).is_none_or(|account| !Arc::ptr_eq(&account.quota, quota)) {
                self.accounts.insert(quota.key.clone(), Account::open(quota, &self.start));
            }
            if let Some(account) = self.accounts.get_mut(&quota.key) {
                account.check(cluster, pod, now)?;
            }
        }
        Ok(())
    }
}

impl Account {
    fn open(quota: &Arc<ResourceQuota>, start: &Cluster) -> Self {
        let lines = quota.hard.iter().filter_map(|(name, hard)| {
            let (measure, zero) = (Measure::named(name)?, Quantity::ZERO);
            Some(Line { resource: name.clone(), measure, hard, unseen: zero, used_at_most: zero })
        });
        let mut account = Self { quota: quota.clone(), lines: lines.collect(), next_pod: start.pods.next_id() };
        account.recount(start, start.provenance.now);
        // A manifest that changes a quota has no status.
        let recorded = &start.quotas.get(&quota.key).unwrap_or(quota).used;
        for line in &mut account.lines {
            let used = recorded.get(&line.resource).unwrap_or_default().max(line.used_at_most);
            (line.unseen, line.used_at_most) = (used - line.used_at_most, used);
        }
        account
    }

    fn recount(&mut self, cluster: &Cluster, now: Timestamp) {
        self.lines.iter_mut().for_each(|line| line.used_at_most = line.unseen);
        let members = cluster.pods.matching(&self.quota.key.namespace, &Selector::default());
        let is_alike = |a: &&Arc<Pod>, b: &&Arc<Pod>| {
            a.spec == b.spec && a.rare == b.rare && is_charged(a, now) == is_charged(b, now)
        };
        for (count, pod) in members.map(|member| &cluster.pods[member.pod]).dedup_by_with_count(is_alike) {
            self.charge(pod, count as i64, now);
        }
        self.next_pod = cluster.pods.next_id();
    }

    fn charge(&mut self, pod: &Pod, count: i64, now: Timestamp) {
        if *pod.namespace() == self.quota.key.namespace && covers(&self.quota, &pod.spec) {
            self.lines.iter_mut().for_each(|line| line.used_at_most += line.measure.of(pod, now).times(count));
        }
    }

    fn check(&mut self, cluster: &Cluster, pod: &Pod, now: Timestamp) -> Result<(), Refusal> {
        cluster.pods.since(self.next_pod).for_each(|new| self.charge(new, 1, now));
        self.next_pod = cluster.pods.next_id();
        if !self.excesses(pod, now).is_empty() {
            self.recount(cluster, now);
        }
        let excesses = self.excesses(pod, now);
        if excesses.is_empty() {
            return Ok(());
        }
        let list = |of: fn(&Excess) -> Quantity| {
            excesses
                .iter()
                .map(|excess| format!("{}={}", excess.resource, spell(&excess.resource, of(excess))))
                .join(",")
        };
        let why = format!(
            "exceeded quota: {}, requested: {}, used: {}, limited: {}",
            self.quota.key.name,
            list(|excess| excess.requested),
            list(|excess| excess.used),
            list(|excess| excess.hard)
        );
        Err(Refusal::forbidden(pod, Cause::QuotaExceeded { quota: self.quota.key.clone(), excesses }, why))
    }

    fn excesses(&self, pod: &Pod, now: Timestamp) -> Vec<Excess> {
        let excess = |line: &Line| {
            let (requested, used, hard) = (line.measure.of(pod, now), line.used_at_most, line.hard);
            (!requested.is_zero() && used + requested > hard).then(|| Excess {
                resource: line.resource.clone(),
                requested,
                used,
                hard,
            })
        };
        self.lines.iter().filter_map(excess).collect()
    }
}

impl Measure {
    /// `None` for a resource that pods do not use, such as `services`.
    fn named(name: &str) -> Option<Self> {
        let is_compute = |name: &str| [CPU, MEMORY, EPHEMERAL_STORAGE].contains(&name);
        let is_native = |name: &str| is_compute(name) || resource::is_hugepages(name);
        match name.split_once('.') {
            _ if name == "count/pods" => Some(Self::Objects),
            _ if name == PODS => Some(Self::Pods),
            _ if is_native(name) => Some(Self::Requests(name.into())),
            Some(("requests", of)) if is_native(of) || resource::is_extended(of) => Some(Self::Requests(of.into())),
            Some(("limits", of)) if is_compute(of) => Some(Self::Limits(of.into())),
            _ => None,
        }
    }

    fn of(&self, pod: &Pod, now: Timestamp) -> Quantity {
        match self {
            Self::Objects => Quantity::from_units(1),
            _ if !is_charged(pod, now) => Quantity::ZERO,
            Self::Pods => Quantity::from_units(1),
            Self::Requests(name) => pod.request(name, Counting::PLACED).unwrap_or_default(),
            Self::Limits(name) => {
                let own = pod.spec.limits.get(name).filter(|_| is_pod_level(name));
                let limit = own.or_else(|| pod.spec.peak(|container| container.limits.get(name)));
                let overhead = pod.spec.overhead.get(name).unwrap_or_default();
                limit.filter(|limit| !limit.is_zero()).map_or(Quantity::ZERO, |limit| limit + overhead)
            }
        }
    }
}

/// A terminating pod is charged until it is gone, or until a second grace period has passed after its own.
fn is_charged(pod: &Pod, now: Timestamp) -> bool {
    !pod.is_finished() && pod.deleted.is_none_or(|deadline| now <= deadline.saturating_add(pod.spec.grace()))
}

fn covers(quota: &ResourceQuota, spec: &PodSpec) -> bool {
    quota.scopes.iter().all(|scope: &Requirement| match scope.key.as_str() {
        "Terminating" => spec.active_deadline.is_some(),
        "NotTerminating" => spec.active_deadline.is_none(),
        "BestEffort" => spec.qos() == Qos::BestEffort,
        "NotBestEffort" => spec.qos() != Qos::BestEffort,
        "PriorityClass" => scope.accepts(spec.priority_class.as_ref()),
        "CrossNamespacePodAffinity" => spec.placement.pod_terms.iter().any(|term| !term.is_own_namespace_only()),
        _ => false,
    })
}

fn has_pod_level_resources(spec: &PodSpec) -> bool {
    spec.requests.names().chain(spec.limits.names()).any(|name| is_pod_level(name))
}

/// A quota on CPU or memory makes every container state its own.
fn require_values(quota: &ResourceQuota, pod: &Pod) -> Result<(), Refusal> {
    if has_pod_level_resources(&pod.spec) {
        return Ok(());
    }
    let (mut resources, mut faults) = (Vec::new(), Vec::new());
    for name in quota.hard.names() {
        let (list, of) = name.split_once('.').unwrap_or(("requests", name));
        let lacks = |container: &&Container| match (list, of) {
            ("requests", CPU | MEMORY) => container.requests.get(of).is_none(),
            ("limits", CPU | MEMORY) => container.limits.get(of).is_none(),
            _ => false,
        };
        let lacking = pod.spec.containers.iter().filter(lacks).map(|container| &container.name).sorted().join(",");
        if !lacking.is_empty() {
            resources.push(name.clone());
            faults.push(format!("{name} for: {lacking}"));
        }
    }
    if faults.is_empty() {
        return Ok(());
    }
    let why = format!("failed quota: {}: must specify {}", quota.key.name, faults.join("; "));
    Err(Refusal::forbidden(pod, Cause::QuotaNeedsValues { quota: quota.key.clone(), resources }, why))
}
