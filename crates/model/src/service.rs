//! Services.

use crate::{Key, Selector};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Service {
    pub key: Key,
    /// `None` when it has no selector, or an empty one.
    pub selector: Option<Selector>,
}
