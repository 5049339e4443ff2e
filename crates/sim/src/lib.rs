//! The Kubernetes control plane on a virtual clock: admission, controllers, eviction and provisioning.
//!
//! Every question forks a [`World`], changes something, lets it settle, and reads a [`report::Report`].

pub mod admission;
pub mod autoscalers;
mod budgets;
mod controllers;
pub mod devices;
pub mod diagnosis;
pub mod drain;
mod eviction;
pub mod growth;
pub mod hypothetical;
pub mod node_data;
pub mod node_failure;
mod progress;
pub mod questions;
pub mod report;
pub mod storage;
pub mod templates;
pub mod trace;
pub mod traffic;
mod webhooks;
mod world;

pub use budgets::DisruptionStatus;
pub use controllers::{Stall, daemon_nodes, daemon_pod};
pub use eviction::Denial;
pub use progress::{Halt, Progress};
pub use world::{NotStarting, NotStopping, Staging, Unplaced, World, stop_time};
