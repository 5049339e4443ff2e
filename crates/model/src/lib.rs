//! Nodes, pods, workloads, volumes and budgets, and the indexed [`Cluster`] that holds them.
//!
//! This crate knows nothing of files, JSON or clocks.

mod cache;
mod cluster;
mod demand;
mod devices;
mod disruption;
mod edit;
mod fingerprint;
mod intern;
mod key_buffer;
mod kind;
mod labels;
mod manager;
mod node;
mod node_counts;
mod node_set;
mod placement;
mod pod;
mod pod_spec;
mod policy;
pub mod prefetch;
mod provenance;
mod qos;
mod quantity;
mod resources;
mod selector;
mod server;
mod service;
mod storage;
mod texts;
mod time;
mod unstructured;
mod vendor_keys;
mod version;
mod warning;
pub mod words;
mod workload;
mod workload_spec;

pub use cluster::*;
pub use demand::*;
pub use devices::*;
pub use edit::*;
pub use fingerprint::*;
pub use intern::*;
pub use key_buffer::*;
pub use kind::*;
pub use labels::*;
pub use manager::*;
pub use node::*;
pub use node_counts::NodeCounts;
pub use node_set::*;
pub use placement::*;
pub use pod::*;
pub use pod_spec::*;
pub use policy::*;
pub use provenance::*;
pub use qos::*;
pub use quantity::*;
pub use resources::*;
pub use selector::*;
pub use server::*;
pub use service::*;
pub use storage::*;
pub use time::*;
pub use unstructured::*;
pub use vendor_keys::*;
pub use version::*;
pub use warning::*;
pub use workload::*;
pub use workload_spec::*;

/// A length of time.
pub type Seconds = i64;
/// Seconds since the Unix epoch.
pub type Timestamp = i64;
