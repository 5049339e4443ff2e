//! What the live pods show of a workload's new ones. It depends on the start alone, so all forks share it.

use whatif_model::{Owner, Pod, PodTemplate, Seconds, Sym, Workload};

use super::World;
use crate::memo::Memo;
use crate::{templates, timing};

type Maker = (Owner, Option<Owner>, PodTemplate, Option<Sym>, bool);

#[derive(Clone, Debug, Default)]
pub(super) struct Precedents {
    templates: Memo<Maker, PodTemplate>,
    start_times: Memo<Owner, Option<Seconds>>,
}

impl World {
    /// See [`templates::effective`].
    pub(crate) fn effective_template(&self, of: &Workload) -> PodTemplate {
        let key = (of.key.clone(), of.owner.clone(), of.template.clone(), of.revision.clone(), of.assumed);
        self.precedents.templates.get_or(key, || templates::effective(&self.start, of))
    }

    /// See [`timing::observed_time`].
    pub(crate) fn observed_start_time(&self, new: &Pod) -> Option<Seconds> {
        let workload = self.start.workloads.of_pod(new);
        self.precedents.start_times.get_or(workload, || timing::observed_time(&self.start, new))
    }
}
