//! The ResourceClaim controller, which frees the devices of a pod that has finished or gone.

use crate::devices;
use crate::kernel::{Controller, WatchEvent, World};

#[derive(Clone, Debug, Default)]
pub struct ResourceClaims;

impl Controller for ResourceClaims {
    type Timer = ();

    fn observe(&mut self, world: &mut World, event: &WatchEvent) {
        if let WatchEvent::Pod(event) = event
            && event.change.frees_room()
        {
            devices::release(&mut world.cluster, &event.pod);
        }
    }
}
