//! Controllers that the input does not show, or that we do not model. Each is assumed to recreate its pods.

use whatif_model::{Kind, Owner, Pod, Warning, WorkloadKind};

use super::Pass;
use crate::operators;
use crate::{World, templates};

impl Pass<'_> {
    /// An operator's pods often have a name and claims of their own, so each comes back as itself once it has gone.
    pub(super) fn remember_to_recreate(&mut self, gone: &Pod) {
        let is_unknown = |owner: &&Owner| {
            matches!(owner.kind, WorkloadKind::Other(_)) && self.world.cluster.workloads.get(owner).is_none()
        };
        let was_active = || self.world.start.pods.named(&gone.key).is_none_or(|pod| pod.is_active());
        if let Some(owner) =
            gone.owner.as_ref().filter(is_unknown).filter(|_| was_active() && !operators::follows_node(gone))
        {
            let pod = Pod::from_template(gone.key.clone(), Some(owner.clone()), &templates::copy_of(gone));
            let pod = Pod { is_loosely_owned: gone.is_loosely_owned, ..pod };
            self.state.to_recreate.entry(owner.clone()).or_default().push(pod);
        }
    }

    pub(super) fn recreate_pods(&mut self, controller: &Owner) {
        let Some(mut owed) = self.state.to_recreate.remove(controller) else { return };
        if !owed.iter().all(|pod| operators::recreates(&self.world.cluster, pod)) {
            note_assumed(self.world, controller);
        }
        let mut result = Ok(());
        owed.retain(|pod| self.world.create_pod(pod.clone()).map_err(|stall| result = Err(stall)).is_err());
        if !owed.is_empty() {
            self.state.to_recreate.insert(controller.clone(), owed);
        }
        self.set_stall(controller, result);
    }
}

pub(crate) fn note_assumed(world: &mut World, controller: &Owner) {
    let warning = match Kind::of_workload(&controller.kind) {
        Some(kind) if !world.cluster.provenance.knows(kind) => world.cluster.provenance.assumed_gap(kind),
        Some(_) => Some(Warning::ControllerMissing { controller: controller.clone() }),
        None => Some(Warning::ControllerUnknown { controller: controller.clone() }),
    };
    world.warn(warning);
}
