//! Kubernetes version numbers.

use std::fmt;
use std::str::FromStr;

/// `1.<minor>.<patch>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Version {
    pub minor: u32,
    pub patch: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a Kubernetes version: write one such as 1.34 or 1.34.3")]
pub struct BadVersion(pub String);

impl Version {
    /// The patch of a version that names none: the latest, whichever that is.
    pub const LATEST_PATCH: u32 = u32::MAX;

    pub const fn new(minor: u32, patch: u32) -> Self {
        Self { minor, patch }
    }
}

/// Reads `1.34`, `v1.34.3` and providers' forms such as `v1.31.4-eks-2d5f260` or `v1.31.5+k3s1`.
impl FromStr for Version {
    type Err = BadVersion;

    fn from_str(text: &str) -> Result<Self, BadVersion> {
        let numbers = text.trim().trim_start_matches('v').split(['-', '+']).next().unwrap_or_default();
        let numbers: Result<Vec<u32>, _> = numbers.split('.').map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[1, minor]) => Ok(Self::new(minor, Self::LATEST_PATCH)),
            Ok(&[1, minor, patch]) => Ok(Self::new(minor, patch)),
            _ => Err(BadVersion(text.to_owned())),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.patch {
            Self::LATEST_PATCH => write!(f, "1.{}", self.minor),
            patch => write!(f, "1.{}.{patch}", self.minor),
        }
    }
}
