//! Facts of warnings that have a structure of their own.

use std::fmt::Display;

use crate::words::some_of;
use crate::{Requirement, Sym};

/// What is known of a field that the schema does not have. `check` words it too.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum UnknownField {
    Unrecognized,
    /// Other kinds have it in the same place.
    OfOtherKinds,
    Misspelt {
        meant: &'static str,
    },
    /// `place` is where the field belongs, as in `on a container`.
    Misplaced {
        place: &'static str,
    },
    MisspeltAndMisplaced {
        meant: &'static str,
        place: &'static str,
    },
    Resource {
        meant: Option<&'static str>,
    },
}

impl UnknownField {
    pub fn meant(&self) -> Option<&'static str> {
        match *self {
            Self::Misspelt { meant } | Self::MisspeltAndMisplaced { meant, .. } => Some(meant),
            Self::Resource { meant } => meant,
            Self::Unrecognized | Self::OfOtherKinds | Self::Misplaced { .. } => None,
        }
    }

    pub fn problem(&self) -> &'static str {
        match self {
            Self::Unrecognized => "Kubernetes 1.34 has no such field",
            Self::Resource { .. } => "there is no such resource",
            _ => "there is no such field here",
        }
    }

    pub fn advice(&self) -> Option<String> {
        Some(match self {
            Self::Unrecognized => return None,
            Self::Misspelt { meant } | Self::Resource { meant: Some(meant) } => format!("Did you mean `{meant}`?"),
            Self::OfOtherKinds => "Remove it: only other kinds have it.".into(),
            Self::Misplaced { place } => format!("It belongs {place}."),
            Self::MisspeltAndMisplaced { meant, place } => format!("Did you mean `{meant}`, {place}?"),
            Self::Resource { meant: None } => "A vendor's resource has a domain, as in `nvidia.com/gpu`.".into(),
        })
    }
}

/// An amount of memory or storage that is too small to be meant, such as `512` or `512m`. `check` words it too.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TinyAmount {
    pub text: String,
    pub likely: String,
}

impl TinyAmount {
    pub fn problem(&self) -> String {
        match self.text.strip_suffix('m') {
            Some(number) => format!("{} means {number} thousandths of a byte", self.text),
            None => format!("{0} means {0} bytes", self.text),
        }
    }

    pub fn advice(&self) -> String {
        format!("Did you mean {}?", self.likely)
    }
}

/// A label that no node has, or has with none of the wanted values. Errors word it too.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UnmetLabel {
    pub wanted: Requirement,
    /// The values that the nodes do have.
    pub values: Vec<Sym>,
}

impl Display for UnmetLabel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.values[..] {
            [] => write!(f, "no node has the label {}", self.wanted.key),
            values => write!(f, "no node has {}: the nodes have {}", self.wanted, some_of(values, 5)),
        }
    }
}

/// What an annotation should have had.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expected {
    Seconds,
    Boolean,
    Name(Vec<&'static str>),
}
