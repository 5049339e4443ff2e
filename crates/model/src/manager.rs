//! Who would undo a direct change to an object.

use std::fmt;

use crate::{Owner, Sym};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Manager {
    /// An operator, through this custom resource.
    Operator(Owner),
    /// A release of Helm, Argo CD or Flux. `what` is one of the words in [`crate::MANAGER_KEYS`].
    Release { what: &'static str, name: Sym },
}

impl Manager {
    pub fn is_operator(&self) -> bool {
        matches!(self, Self::Operator(_))
    }
}

impl fmt::Display for Manager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Operator(owner) => write!(f, "{} {}", owner.kind, owner.name),
            Self::Release { what, name } => write!(f, "{what} {name}"),
        }
    }
}
