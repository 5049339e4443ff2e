//! What the live pods show of a workload's new ones. It depends on the start alone, so all forks share it.

use std::sync::Arc;

use whatif_model::{Cluster, Owner, Pod, PodTemplate, Seconds, Sym, Workload, keys};

use super::World;
use crate::memo::Memo;
use crate::{templates, timing};

type Maker = (Owner, Option<Owner>, PodTemplate, Option<Sym>, bool);

#[derive(Clone, Debug)]
pub(super) struct Precedents {
    start: Arc<Cluster>,
    templates: Memo<Maker, PodTemplate>,
    /// By controller and revision: whether its pods never turn Ready, and how long they have taken.
    start_times: Memo<(Owner, Option<Sym>), (bool, Option<Seconds>)>,
}

impl Precedents {
    pub fn of(start: &Arc<Cluster>) -> Self {
        Self { start: start.clone(), templates: Memo::default(), start_times: Memo::default() }
    }
}

impl World {
    /// See [`templates::effective`].
    pub(crate) fn effective_template(&self, of: &Workload) -> PodTemplate {
        let key = (of.key.clone(), of.owner.clone(), of.template.clone(), of.revision.clone(), of.assumed);
        self.precedents.templates.get_or(key, || templates::effective(&self.precedents.start, of))
    }

    /// From getting a node to turning Ready. `None` if it never would.
    pub(crate) fn start_time(&self, new: &Pod) -> Option<Seconds> {
        let Precedents { start, start_times, .. } = &self.precedents;
        let of_owner = |owner: &Owner| {
            let template = (owner.clone(), new.labels.value(keys::REVISION_HASH).cloned());
            start_times
                .get_or(template, || (timing::template_fails(start, owner, new), timing::observed_time(start, new)))
        };
        let (fails, observed) = new.owner.as_ref().map(of_owner).unwrap_or_default();
        (!fails).then(|| observed.unwrap_or_else(|| timing::time_by_probes(new)))
    }
}
