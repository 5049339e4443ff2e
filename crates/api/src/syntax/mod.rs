//! The small languages of flags and form fields. Each error points at the fault.

mod labels;
mod resources;
mod scanner;
mod tolerations;

pub use labels::{affinity_term, label_selector, node_selector};
pub use resources::{quantity, resources, unit_warning};
pub use tolerations::tolerations;
