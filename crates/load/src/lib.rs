//! Reads dumps and manifests into the kube-whatif model.

mod builder;
pub mod convert;
pub mod demo;
pub mod error;
pub mod manifest;
pub mod snapshot;
pub mod source;
pub mod tree;
mod yaml;

pub use builder::{Builder, fixture, load};
pub use error::{Error, Problem};
