//! The workloads of a cluster, and who owns whom.

use std::borrow::Cow;
use std::sync::Arc;

use super::index::{ForkMap, Lists};
use super::overlay::OverlaidMap;
use super::shortlists::Shortlists;
use crate::{Owner, Pod, Sym, Workload, WorkloadKey, WorkloadKind, keys};

#[derive(Clone, Debug, Default)]
pub struct Workloads {
    all: OverlaidMap<Owner, Arc<Workload>>,
    pub(super) children: Lists<Owner, Owner>,
    daemon_sets: imbl::OrdSet<Owner>,
    /// Controllers that are not here, and that an object has referred to at some time.
    absent: ForkMap<Owner, ()>,
    shortlists: Shortlists<Owner>,
}

impl Workloads {
    pub fn get(&self, key: &Owner) -> Option<&Arc<Workload>> {
        self.all.get(key)
    }

    /// In no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Workload>> {
        self.all.iter().map(|(_, workload)| workload)
    }

    /// In no fixed order.
    pub fn keys(&self) -> impl Iterator<Item = &Owner> {
        self.all.iter().map(|(key, _)| key)
    }

    /// Those that pass the test of this name, which may read nothing but the workload. They come in no fixed order, and
    /// perhaps more than once.
    pub fn passing(&self, name: &'static str, test: impl Fn(&Workload) -> bool) -> Vec<&Arc<Workload>> {
        let keys = self.shortlists.passing(name, self.keys().cloned(), |key| self.get(key).is_some_and(|it| test(it)));
        keys.iter().filter_map(|key| self.get(key)).collect()
    }

    /// All of them, by namespace, kind and name.
    pub fn sorted(&self) -> Vec<&Arc<Workload>> {
        let mut all: Vec<_> = self.iter().collect();
        all.sort_unstable_by(|a, b| a.key.cmp(&b.key));
        all
    }

    /// By namespace and name.
    pub fn daemon_sets(&self) -> impl Iterator<Item = &Arc<Workload>> {
        self.daemon_sets.iter().filter_map(|key| self.get(key))
    }

    /// The workloads whose direct controller is `owner`, by name.
    pub fn children(&self, owner: &Owner) -> impl Iterator<Item = &Arc<Workload>> + Clone + use<'_> {
        self.children.get(owner).iter().filter_map(|child| self.get(child))
    }

    /// `key`, and its ReplicaSets or Jobs.
    pub fn family(&self, key: &Owner) -> Vec<Owner> {
        let members = self.children(key).filter(|child| child.parent().is_some()).map(|child| &child.key);
        std::iter::once(key).chain(members).cloned().collect()
    }

    /// The workload that keeps a controller's replica count: a ReplicaSet's Deployment, a Job's CronJob, or itself.
    pub fn top(&self, key: &Owner) -> Owner {
        self.get(key).and_then(|controller| controller.parent()).unwrap_or(key).clone()
    }

    /// The workload of a pod. A pod without a controller is its own, as is a static pod.
    pub fn of_pod(&self, pod: &Pod) -> Owner {
        match pod.owner.as_ref().filter(|owner| owner.kind != WorkloadKind::Node) {
            None => WorkloadKey::new(pod.namespace().clone(), WorkloadKind::Pod, pod.key.name.clone()),
            Some(owner) if let Some(controller) = self.get(owner) => controller.parent().unwrap_or(owner).clone(),
            Some(owner) => implied_deployment(pod, owner).unwrap_or_else(|| owner.clone()),
        }
    }

    /// The name of [`Self::of_pod`].
    pub fn name_of_pod<'a>(&'a self, pod: &'a Pod) -> Cow<'a, Sym> {
        match pod.owner.as_ref().and_then(|owner| self.get(owner)) {
            Some(controller) => Cow::Borrowed(&controller.parent().unwrap_or(&controller.key).name),
            None => Cow::Owned(self.of_pod(pod).name.clone()),
        }
    }

    pub(super) fn absent(&self) -> impl Iterator<Item = &Owner> {
        self.absent.keys()
    }

    pub(super) fn refer_to(&mut self, owner: &Owner) {
        if self.get(owner).is_none() && !self.absent.contains_key(owner) {
            self.absent.insert(owner.clone(), ());
        }
    }

    pub(super) fn set(&mut self, key: &Owner, workload: Option<Arc<Workload>>) {
        let parent = workload.as_ref().and_then(|workload| workload.owner.clone());
        if key.kind == WorkloadKind::DaemonSet {
            self.daemon_sets.insert(key.clone());
        }
        let old = self.get(key).cloned();
        self.shortlists.touch(key);
        self.all.set(key.clone(), workload);
        if old.is_none() {
            self.absent.remove(key);
        }
        parent.iter().chain([key]).for_each(|owner| self.refer_to(owner));
        let old_parent = old.and_then(|old| old.owner.clone());
        if old_parent == parent {
            return;
        }
        if let Some(old_parent) = old_parent {
            self.children.edit(&old_parent, |children| children.retain(|child| child != key));
        }
        if let Some(parent) = parent {
            self.children.edit(&parent, |children| children.insert(children.partition_point(|c| c < key), key.clone()));
        }
    }
}

/// A Deployment names its ReplicaSets `<name>-<pod-template-hash>`, so a pod shows its Deployment even when neither is in the input.
pub fn implied_deployment(pod: &Pod, owner: &WorkloadKey) -> Option<Owner> {
    let hash = pod.labels.value(keys::TEMPLATE_HASH).filter(|_| owner.kind == WorkloadKind::ReplicaSet)?;
    let name = owner.name.strip_suffix(hash.as_str())?.strip_suffix('-')?;
    Some(WorkloadKey::new(owner.namespace.clone(), WorkloadKind::Deployment, name))
}
