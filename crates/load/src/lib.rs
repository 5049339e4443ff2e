//! Reads dumps and manifests into the kube-whatif model.

pub mod api_versions;
mod builder;
pub mod convert;
pub mod demo;
pub mod error;
mod handwritten;
pub mod instance_types;
pub mod kinds;
pub mod limits;
pub mod manifest;
mod node;
pub mod parameters;
mod scan;
mod schema;
pub mod snapshot;
pub mod source;
pub mod text;
pub mod tree;
mod yaml;

pub use builder::{Builder, fixture, load, unknown_node_warning};
pub use convert::vendors;
pub use error::{Error, Problem};
