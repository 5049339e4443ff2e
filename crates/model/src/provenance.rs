//! Where a cluster came from, and what could not be seen of it.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Kind, Timestamp, Version};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// For people: a context, file or demo name.
    pub source: String,
    pub live: bool,
    pub server_version: Option<Version>,
    /// The live clock, or the moment of the dump, or else its latest timestamp.
    pub now: Timestamp,
    /// Objects by the name of their kind, those that we skip included.
    pub counts: BTreeMap<String, usize>,
    /// Kinds whose objects were all seen, even if there are none.
    pub known: BTreeSet<Kind>,
    /// Kinds that the API server refused to list.
    pub forbidden: BTreeSet<Kind>,
    /// No pod of the input says whether it is Ready, so those that have a node were taken to be.
    pub readiness_assumed: bool,
    /// What was odd about the input.
    pub warnings: Vec<Warning>,
}

impl Provenance {
    pub fn knows(&self, kind: Kind) -> bool {
        self.known.contains(&kind)
    }

    /// The warning for an answer that objects of this kind could have changed, unless all of them were seen.
    pub fn gap(&self, kind: Kind) -> Option<Warning> {
        (!self.knows(kind)).then(|| Warning::unchecked(Warning::KIND_NOT_CHECKED, kind.name()))
    }

    /// Takes each absent kind to have no objects.
    pub fn assume_complete(&mut self) {
        self.known.extend(Kind::ALL);
    }
}

/// Something that an answer assumed, or could not check.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Warning {
    pub code: &'static str,
    pub message: String,
    /// What was not checked could turn a yes into a no, so `--strict` refuses to say yes.
    pub undermines_yes: bool,
}

impl Warning {
    /// Its message is only the kind's name: an answer words all of these together.
    pub const KIND_NOT_CHECKED: &str = "kind-not-checked";

    pub fn unchecked(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), undermines_yes: true }
    }

    pub fn note(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), undermines_yes: false }
    }
}
