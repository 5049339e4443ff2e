//! What a manifest would do to the object of its name.

use crate::{Key, Kind, Object};

/// Enough of a workload to tell what a manifest changes, without keeping the values, which may be secret.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint {
    /// For each field of the pod template that is not at its default, digests of its path and of its value. Sorted.
    pub template: Box<[(u32, u32)]>,
    /// Digests of the paths in the last-applied annotation. Sorted, and empty if there is no such annotation.
    pub last_applied: Box<[u32]>,
    /// A digest of a StatefulSet's `serviceName`, which cannot be changed.
    pub service: u32,
}

/// One request to the API server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// The object as the server would store it. A workload has a new `revision` if its template changed.
    Put {
        object: Object,
        /// A new template runs the same program in the same way, so what crashes now will crash again.
        same_program: bool,
    },
    /// Deletes the object, with its pods, and creates this one.
    Recreate(Object),
    Delete(Kind, Key),
    /// The server would turn it down, for this reason.
    Refused(String),
    /// Nothing that is simulated reads it.
    Ignored,
}
