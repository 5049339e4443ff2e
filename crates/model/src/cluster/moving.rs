//! What is read and written when a pod moves, for [`crate::prefetch`].
//! A pointer is followed several steps after it is fetched.

use std::sync::Arc;

use super::Cluster;
use super::pods::held_terms;
use crate::prefetch::{each, gather};
use crate::{Pod, PodId, Selector};

impl Cluster {
    /// For a change to the status of these pods, which it returns.
    pub fn prefetch_edits(&self, ids: impl Iterator<Item = PodId>) -> Vec<&Pod> {
        let filed = gather(ids.filter_map(|id| self.pods.filed(id)));
        let pods = gather(filed.iter().map(|it| &*it.pod));
        let groups = gather(filed.iter().filter_map(|it| self.pods.groups.get(it.group)));
        each(pods.iter().map(|it| &*it.spec));
        each(pods.iter().filter_map(|it| it.owner.as_deref()));
        let rosters = gather(pods.iter().filter_map(|it| Some(self.pods.roster(it.owner.as_ref()?))));
        each(pods.iter().map(|it| it.key.name.as_str()));
        each(pods.iter().map(|it| it.labels.pairs()));
        each(pods.iter().map(|it| &*it.spec.placement));
        each(pods.iter().map(|it| &it.spec.containers[..]));
        each(pods.iter().map(|it| &it.spec.volumes[..]));
        each(groups.iter().map(|it| it.roster.members.stored()));
        each(rosters.iter().map(|it| it.members.stored()));
        each(pods.iter().flat_map(|it| &it.spec.placement.pod_terms).map(|it| &**it));
        each(pods.iter().flat_map(|it| held_terms(it)).map(|held| self.pods.by_term.get(&held)));
        pods
    }

    /// For evicting these pods and making others like them, after [`Self::prefetch_edits`].
    pub fn prefetch_replacements(&self, pods: &[&Pod]) {
        let (pods, workloads) = (|| pods.iter().filter(|it| !it.is_daemon()), &self.workloads);
        let controllers = gather(pods().filter_map(|it| workloads.get(it.owner.as_ref()?)).map(Arc::as_ref));
        let budgets = gather(pods().flat_map(|it| self.budgets.candidates(it.namespace(), &it.labels)));
        each(pods().filter_map(|it| self.pods.groups.number_of(it)));
        each(pods().filter_map(|it| self.pods.ids.get(&it.key)));
        each(pods().filter_map(|it| Some(it.owner.as_ref()?.name.as_str())));
        each(controllers.iter().map(|it| &*it.template.spec));
        let parents = || controllers.iter().filter_map(|it| it.owner.as_ref());
        each(parents().map(|it| &**it));
        each(parents().filter_map(|it| workloads.get(it)).map(Arc::as_ref));
        each(parents().map(|it| workloads.children.get(it)));
        each(parents().map(|it| it.name.as_str()));
        prefetch_selectors(budgets.iter().map(|it| &it.selector));
    }

    /// For placing pods like these, after [`Self::prefetch_edits`].
    pub fn prefetch_placements(&self, pods: &[&Pod]) {
        let pods = || pods.iter().filter(|it| !it.is_daemon());
        // Only the default spread constraints read these two.
        let by_default = || pods().filter(|it| it.spec.placement.spread.is_empty());
        let controllers = gather(by_default().filter_map(|it| self.workloads.get(it.owner.as_ref()?)).map(Arc::as_ref));
        let services = gather(by_default().flat_map(|it| self.services.candidates(it.namespace(), &it.labels)));
        let spreads = gather(pods().flat_map(|it| &it.spec.placement.spread));
        each(pods().flat_map(|it| it.spec.containers.iter()).map(|it| it.image.as_str()));
        let labels = pods().flat_map(|pod| pod.labels.iter().map(|(key, value)| (pod.namespace(), key, value)));
        each(labels.filter_map(|(namespace, key, value)| self.pods.groups.with_label(namespace, key, value).first()));
        let of_terms = pods().flat_map(|it| &it.spec.placement.pod_terms).map(|it| &it.selector);
        let of_rules = spreads.iter().map(|it| &it.selector).chain(of_terms);
        prefetch_selectors(
            controllers.iter().map(|it| &it.selector).chain(services.iter().map(|it| &it.selector)).chain(of_rules),
        );
    }
}

fn prefetch_selectors<'a>(selectors: impl Iterator<Item = &'a Option<Selector>>) {
    let requirements = gather(selectors.flatten().map(Selector::requirements));
    each(requirements.into_iter().flatten().map(|it| &it.values[..]));
}
