//! Why a question has no answer.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use whatif_sim::Halt;

use crate::words;

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Error {
    pub kind: ErrorKind,
    /// The field of the question that is at fault.
    pub field: Option<String>,
    pub message: String,
    /// Where in the field's text the fault is.
    pub pointer: Option<Box<Pointer>>,
    /// What may have been meant, nearest first.
    pub suggestions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ErrorKind {
    /// The question is malformed, whatever the cluster.
    Invalid,
    /// It names something that the cluster does not have.
    NotFound,
    /// It names several things, and needs one.
    Ambiguous,
    /// It makes no sense for the thing that it names, as with scaling a DaemonSet.
    Unanswerable,
    Cancelled,
}

/// A span of a text, in characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Pointer {
    pub text: String,
    pub start: usize,
    pub length: usize,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, field: None, message: message.into(), pointer: None, suggestions: Vec::new() }
    }

    pub fn invalid(field: &str, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message).in_field(field)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    /// Names the field, unless one is named already.
    #[must_use]
    pub fn in_field(mut self, field: &str) -> Self {
        self.field.get_or_insert_with(|| field.to_owned());
        self
    }

    #[must_use]
    pub fn suggesting(self, suggestions: Vec<String>) -> Self {
        Self { suggestions, ..self }
    }

    /// `Did you mean a or b?`
    pub fn hint(&self) -> Option<String> {
        (!self.suggestions.is_empty()).then(|| format!("Did you mean {}?", words::one_of(&self.suggestions)))
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        Self::new(
            if halt == Halt::Cancelled { ErrorKind::Cancelled } else { ErrorKind::Unanswerable },
            halt.to_string(),
        )
    }
}

impl Pointer {
    /// The line to print under the text.
    pub fn carets(&self) -> String {
        " ".repeat(self.start) + &"^".repeat(self.length.max(1))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint().map_or(Ok(()), |hint| write!(f, ". {hint}"))
    }
}

impl std::error::Error for Error {}
