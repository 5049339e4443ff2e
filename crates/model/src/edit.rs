//! What a manifest would do to the object of its name.

use crate::{Key, Kind, Object};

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
