//! What the live pods show of a workload's new ones. It depends on the start alone, so all forks share it.

use std::sync::Arc;

use whatif_model::{Cluster, Owner, Pod, PodTemplate, Seconds, Sym, Workload, keys};

use super::World;
use crate::memo::ByOwner;
use crate::{templates, timing};

/// A controller's owner, template and revision, and whether it is assumed.
type Maker = (Option<Owner>, PodTemplate, Option<Sym>, bool);

#[derive(Clone, Debug)]
pub(super) struct Precedents {
    start: Arc<Cluster>,
    templates: ByOwner<Maker, PodTemplate>,
    /// By revision: whether its pods never turn Ready, and how long they have taken.
    start_times: ByOwner<Option<Sym>, (bool, Option<Seconds>)>,
}

impl Precedents {
    pub fn of(start: &Arc<Cluster>) -> Self {
        Self { start: start.clone(), templates: ByOwner::default(), start_times: ByOwner::default() }
    }

    pub fn prefetch(&self, owners: &[&Owner]) {
        self.templates.prefetch(owners);
        self.start_times.prefetch(owners);
    }
}

impl World {
    /// See [`templates::effective`].
    pub(crate) fn effective_template(&self, of: &Workload) -> PodTemplate {
        let Precedents { start, templates, .. } = &self.precedents;
        let is_same = |it: &Maker| (&it.0, &it.1, &it.2, it.3) == (&of.owner, &of.template, &of.revision, of.assumed);
        templates.find_or(&of.key, is_same, || {
            let maker = (of.owner.clone(), of.template.clone(), of.revision.clone(), of.assumed);
            (maker, templates::effective(start, of))
        })
    }

    /// From getting a node to turning Ready. `None` if it never would.
    pub(crate) fn start_time(&self, new: &Pod) -> Option<Seconds> {
        let Precedents { start, start_times, .. } = &self.precedents;
        let of_owner = |owner: &Owner| {
            let revision = new.labels.value(keys::REVISION_HASH);
            let seen = || (timing::template_fails(start, owner, new), timing::observed_time(start, new));
            start_times.find_or(owner, |it| it.as_ref() == revision, || (revision.cloned(), seen()))
        };
        let (fails, observed) = new.owner.as_ref().map(of_owner).unwrap_or_default();
        (!fails).then(|| observed.unwrap_or_else(|| timing::time_by_probes(new)))
    }
}
