//! The objects that are judged together, from manifests, a cluster or both, and how they refer to each other.

mod app;
mod from_cluster;
mod from_manifests;
mod index;
mod item;
mod traffic;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use app::{App, OWN_KEYS, Scaler};
pub(crate) use from_manifests::group_of;
pub use item::IGNORE_PREFIX;
pub(crate) use item::Item;
use rustc_hash::FxHashMap;
use whatif_load::manifest::{Manifest, Remark, validity};
use whatif_load::tree::Document;
use whatif_model::{
    ClaimSpec, Cluster, Key, Owner, PersistentVolume, PersistentVolumeClaim, PodDisruptionBudget, Selector, Service,
    StorageClass, Sym, Warning,
};

use crate::{Setting, Target};

#[derive(Default)]
pub(crate) struct Objects<'a> {
    /// How many are to be judged.
    pub count: usize,
    pub apps: Vec<App<'a>>,
    pub budgets: Vec<Guard<'a>>,
    /// Objects of kinds that are not built in and hold no pod template.
    pub customs: Vec<Item<'a>>,
    /// Objects that could not be read as their kind.
    pub refused: Vec<Refused<'a>>,
    pub remarks: Vec<(Item<'a>, Remark)>,
    /// What is to be applied, if there is a real cluster to apply it to.
    pub manifests: Vec<Manifest>,
    pub warnings: Vec<Warning>,
    services: Vec<(Item<'a>, Arc<Service>)>,
    routes: Vec<Arc<whatif_model::Route>>,
    namespaces: Vec<Arc<whatif_model::Namespace>>,
    scalers: Vec<Scaler<'a>>,
    claims: FxHashMap<Sym, Vec<(Item<'a>, Arc<PersistentVolumeClaim>)>>,
    classes: BTreeMap<Sym, Arc<StorageClass>>,
    volumes: BTreeMap<Sym, Arc<PersistentVolume>>,
    cluster: Option<&'a Cluster>,
    index: index::Index,
    by_key: FxHashMap<Owner, usize>,
    /// For each app, the budgets and the first Service that select it.
    budgets_of: Vec<Vec<usize>>,
    service_of: Vec<Option<Sym>>,
    /// With positions in [`Self::apps`].
    profiles: Vec<(usize, whatif_sim::traffic::Profile)>,
}

/// A PodDisruptionBudget.
pub(crate) struct Guard<'a> {
    pub item: Item<'a>,
    pub budget: Arc<PodDisruptionBudget>,
    /// Positions in [`Objects::apps`].
    pub apps: Vec<usize>,
    /// Why the API server would refuse it, with the path of each field at fault.
    pub faults: Vec<validity::Fault>,
}

pub(crate) struct Refused<'a> {
    pub item: Item<'a>,
    pub line: Option<u64>,
    pub why: String,
}

impl<'a> Objects<'a> {
    pub fn gather(documents: &[&'a Document], setting: &Setting<'a>) -> Self {
        let mut objects = Self::default();
        objects.read_manifests(documents, setting);
        if let Target::Real(world) = setting.target {
            objects.cluster = Some(world.cluster());
            objects.read_cluster(world.cluster(), documents.is_empty(), setting.namespace);
        }
        objects.link();
        objects.profiles = objects.profile_apps(setting);
        objects
    }

    fn link(&mut self) {
        self.index = index::Index::new(&self.apps);
        self.by_key = self.apps.iter().enumerate().map(|(id, app)| (app.key.clone(), id)).collect();
        let mut by_target: FxHashMap<&(Sym, Sym), Vec<&Scaler<'a>>> = FxHashMap::default();
        self.scalers.iter().for_each(|scaler| by_target.entry(&scaler.target).or_default().push(scaler));
        for app in &mut self.apps {
            let scalers = by_target.get(&(app.item.kind.clone(), app.key.name.clone())).into_iter().flatten();
            app.scaler = scalers.copied().find(|scaler| scaler.item.shares_namespace(&app.item)).cloned();
        }
        self.budgets_of = vec![Vec::new(); self.apps.len()];
        for id in 0..self.budgets.len() {
            let Guard { item, budget, .. } = &self.budgets[id];
            let apps = budget.selector.as_ref().map(|selector| self.selected_ids(item, selector)).unwrap_or_default();
            apps.iter().for_each(|app| self.budgets_of[*app].push(id));
            self.budgets[id].apps = apps;
        }
        let mut service_of = vec![None; self.apps.len()];
        for (item, service) in &self.services {
            for app in service.selector.iter().flat_map(|selector| self.selected_ids(item, selector)) {
                service_of[app].get_or_insert_with(|| service.key.name.clone());
            }
        }
        self.service_of = service_of;
    }

    /// By their templates, and for workloads of the cluster also by the labels that their pods have now.
    fn selected_ids(&self, from: &Item<'_>, selector: &Selector) -> Vec<usize> {
        let mut ids = self.index.candidates(from, selector);
        ids.retain(|id| from.shares_namespace(&self.apps[*id].item) && self.apps[*id].is_selected_by(selector));
        if let Some(cluster) = self.cluster {
            let groups = cluster.pods.groups_matching(&from.key.namespace, selector);
            let pods = groups.iter().flat_map(|(_, members)| cluster.pods.resolve(members));
            let mut owners: Vec<_> = pods.map(|(_, pod)| pod).collect();
            owners.dedup_by(|a, b| a.owner.is_some() && a.owner == b.owner);
            let live = owners.into_iter().filter_map(|pod| self.by_key.get(&from_cluster::app_key(cluster, pod)));
            ids.extend(live.filter(|id| self.apps[**id].item.document.is_none()));
            ids.sort_unstable();
            ids.dedup();
        }
        ids
    }

    /// The workloads whose pods `selector` matches, in the namespace of `from`.
    pub fn selected(&self, from: &Item<'_>, selector: &Selector) -> impl Iterator<Item = &App<'a>> {
        self.selected_ids(from, selector).into_iter().map(|id| &self.apps[id])
    }

    /// The workloads that are to be judged.
    pub fn subjects(&self) -> impl Iterator<Item = &App<'a>> {
        self.apps.iter().filter(|app| app.item.is_subject)
    }

    /// The valid budgets that are to be judged, or that cover a workload that is.
    pub fn budgets_in_play(&self) -> impl Iterator<Item = &Guard<'a>> {
        let is_in_play =
            |guard: &&Guard<'a>| guard.item.is_subject || self.covered(guard).any(|app| app.item.is_subject);
        self.budgets.iter().filter(|guard| guard.faults.is_empty()).filter(is_in_play)
    }

    pub fn covered<'s>(&'s self, guard: &'s Guard<'a>) -> impl Iterator<Item = &'s App<'a>> + Clone {
        guard.apps.iter().map(|id| &self.apps[*id])
    }

    pub fn budgets_of(&self, app: &App<'_>) -> impl Iterator<Item = &Guard<'a>> + Clone {
        self.budgets_of[self.by_key[&app.key]].iter().map(|id| &self.budgets[*id])
    }

    /// The name of the first Service that selects it.
    pub fn service_of(&self, app: &App<'_>) -> Option<&Sym> {
        self.service_of[self.by_key[&app.key]].as_ref()
    }

    /// Each replicated workload that is to be judged and is behind a Service, with that Service's name.
    pub fn served(&self) -> impl Iterator<Item = (&App<'a>, &Sym)> {
        let served = self.apps.iter().zip(&self.service_of).filter_map(|(app, name)| Some((app, name.as_ref()?)));
        served.filter(|(app, _)| app.item.is_subject && app.is_replicated() && app.hook.is_none())
    }

    /// The cluster's claim if it has one, since a manifest cannot change how that is bound.
    pub fn claim(&self, user: &Item<'_>, name: &Sym) -> Option<&Arc<PersistentVolumeClaim>> {
        let live =
            self.cluster.and_then(|it| it.storage.claims.get(&Key::new(user.key.namespace.clone(), name.clone())));
        let mut written = self.claims.get(name).into_iter().flatten();
        live.or_else(|| written.find(|(item, _)| item.shares_namespace(user)).map(|(_, claim)| claim))
    }

    pub fn class_of(&self, claim: &ClaimSpec) -> Option<&Arc<StorageClass>> {
        let live = self.cluster.map(|cluster| &cluster.storage);
        match &claim.class {
            Some(name) => self.classes.get(name).or_else(|| live?.classes.get(name)),
            None => self.classes.values().find(|class| class.is_default).or_else(|| live?.default_class()),
        }
    }

    pub fn volume_of(&self, claim: &ClaimSpec) -> Option<&Arc<PersistentVolume>> {
        let name = claim.volume.as_ref()?;
        self.volumes.get(name).or_else(|| self.cluster?.storage.volumes.get(name))
    }
}

impl Guard<'_> {
    /// Such as `minAvailable: 80%`, with the path of that field.
    pub fn demand(&self) -> (String, &'static str) {
        match (self.budget.min_available, self.budget.max_unavailable) {
            (_, Some(most)) => (format!("maxUnavailable: {most}"), "spec.maxUnavailable"),
            (Some(least), None) => (format!("minAvailable: {least}"), "spec.minAvailable"),
            (None, None) => ("neither minAvailable nor maxUnavailable".to_owned(), "spec"),
        }
    }
}
