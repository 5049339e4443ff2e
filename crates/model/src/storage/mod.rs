//! Volumes, claims, their classes, and what CSI drivers publish.

mod claim;
mod csi;
mod in_tree;
mod pod_volume;
mod reach;
mod volume;

pub use claim::*;
pub use csi::*;
pub use in_tree::*;
pub use pod_volume::*;
pub use reach::*;
pub use volume::*;
