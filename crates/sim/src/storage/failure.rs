//! Why a claim could not be provisioned.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The gRPC code of the driver's refusal, such as `ResourceExhausted`.
    pub code: Option<&'static str>,
    /// The provisioner's or driver's own words, where we know them.
    pub message: Option<String>,
    pub cause: String,
}

impl Failure {
    pub(crate) const EXHAUSTED: &str = "ResourceExhausted";

    pub(crate) fn because(cause: impl Into<String>) -> Self {
        Self { code: None, message: None, cause: cause.into() }
    }

    pub(super) fn said(message: String, cause: impl Into<String>) -> Self {
        Self { message: Some(message), ..Self::because(cause) }
    }

    #[must_use]
    pub(super) fn with_code(self, code: &'static str) -> Self {
        Self { code: Some(code), ..self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.code {
            Some(code) => write!(f, "{code}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}
