//! The Kubernetes control plane on a virtual clock.
//!
//! Every question forks a [`World`], changes something, lets the [`controllers`] react, and reads a [`report::Report`].

pub mod admission;
pub mod autoscalers;
mod budgets;
pub mod control_plane;
pub mod controllers;
pub mod cost;
pub mod devices;
pub mod diagnosis;
pub mod drain;
mod eviction;
pub mod growth;
pub mod hypothetical;
pub mod kernel;
mod memo;
mod mesh;
pub mod node_data;
pub mod operators;
pub mod platform;
mod progress;
pub mod questions;
pub mod replacement;
pub mod report;
mod status;
pub mod storage;
pub mod templates;
mod termination;
mod timing;
pub mod trace;
pub mod traffic;
mod unschedulable;

pub use budgets::DisruptionStatus;
pub use controllers::kubelet::NotStarting;
pub use controllers::scheduler::Unplaced;
pub use controllers::simulate;
pub use eviction::Denial;
pub use kernel::{Reporting, World};
pub use progress::{Halt, MAX_REPLICAS, Progress};
pub use questions::staging::Staging;
pub use status::Stall;
pub use termination::NotStopping;
pub use timing::stop_time;
