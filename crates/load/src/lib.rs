//! Reads dumps and manifests into the kube-whatif model.

mod builder;
pub mod convert;
pub mod demo;
pub mod error;
pub mod manifest;
mod schema;
mod sketchy;
pub mod snapshot;
pub mod source;
pub mod text;
pub mod tree;
mod yaml;

pub use builder::{Builder, fixture, load, unknown_node_warning};
pub use error::{Error, Problem};
