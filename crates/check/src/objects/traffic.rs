//! How each workload's pods get requests, and how they stop.

use rustc_hash::FxHashMap;
use whatif_model::{Namespace, Object, PreStop, Role, Sym};
use whatif_sim::traffic::{Frontage, Profile, Subject, WayIn};

use super::{App, Objects};
use crate::Setting;

impl<'a> Objects<'a> {
    pub(super) fn profile_apps(&self, setting: &Setting<'_>) -> Vec<(usize, Profile)> {
        let mut cluster = self.cluster.cloned().unwrap_or_default();
        self.routes.iter().for_each(|route| cluster.put(Object::Route(route.clone())));
        for new in &self.namespaces {
            // A manifest adds to a namespace's labels, and takes none away.
            let labels = cluster.namespace_labels(&new.name).merged(&new.labels);
            cluster.put(Namespace { labels, ..Namespace::clone(new) });
        }
        let (frontage, mut ways) = (Frontage::of(&cluster), FxHashMap::<usize, Vec<WayIn>>::default());
        for (item, service) in &self.services {
            let through = frontage.through(service);
            for id in service.selector.iter().filter(|_| !through.is_empty()).flat_map(|it| self.selected_ids(item, it))
            {
                ways.entry(id).or_default().extend(through.iter().cloned());
            }
        }
        let apps =
            self.apps.iter().enumerate().filter(|(_, app)| app.item.is_subject && !app.is_task() && app.hook.is_none());
        let profile = |(id, app): (usize, &App<'_>)| {
            // The pods of a manifest's workload are about to be replaced.
            let live = if app.item.document.is_none() { cluster.pods_of(&app.key) } else { Vec::new() };
            let subject = Subject {
                key: &app.key,
                spec: &app.template.spec,
                written: &app.template.spec,
                annotations: [
                    app.workload.as_ref().map_or(&app.template.annotations, |it| &it.annotations),
                    &app.template.annotations,
                ],
                controller: app.workload.as_ref().map(|workload| &workload.controller),
                replicas: app.least(),
                live: &live,
            };
            let ways = ways.remove(&id).unwrap_or_default();
            (id, Profile::new(&cluster, setting.scheduler.behaviour.version, subject, ways, setting.timers))
        };
        apps.map(profile).collect()
    }

    /// Each workload that is to be judged, and whose pods run until they are stopped.
    pub fn profiled(&self) -> impl Iterator<Item = (&App<'a>, &Profile)> {
        self.profiles.iter().map(|(id, profile)| (&self.apps[*id], profile))
    }

    /// Those of them that get requests, each with its slowest way in.
    pub fn reached(&self) -> impl Iterator<Item = (&App<'a>, &Profile, &WayIn)> {
        self.profiled().filter_map(|(app, profile)| Some((app, profile, profile.ways.first()?)))
    }
}

impl App<'_> {
    /// The path of a field of the container with this name.
    pub fn container_path(&self, name: &Sym, field: &str) -> String {
        let containers = &self.template.spec.containers;
        let is_main = containers.iter().any(|it| it.name == *name && it.role == Role::Main);
        let position =
            containers.iter().filter(|it| (it.role == Role::Main) == is_main).position(|it| it.name == *name);
        let list = if is_main { "containers" } else { "initContainers" };
        self.path(&format!("spec.{list}.{}.{field}", position.unwrap_or(0)))
    }

    /// The containers whose preStop hook is the `sleep` action, with its seconds.
    pub fn native_sleeps(&self) -> impl Iterator<Item = (&Sym, i64)> {
        self.template.spec.containers.iter().filter_map(|container| match container.pre_stop? {
            PreStop::Sleep(seconds) => Some((&container.name, seconds)),
            PreStop::ExecSleep(_) | PreStop::Opaque => None,
        })
    }
}
