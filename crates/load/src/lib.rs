//! Reads dumps and manifests into the kube-whatif model.

pub mod error;
pub mod snapshot;
pub mod source;
pub mod tree;
mod yaml;

pub use error::{Error, Problem};
