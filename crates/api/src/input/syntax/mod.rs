//! The small languages of flags and form fields. Each error points at the fault.

mod labels;
mod nodes;
mod resources;
mod scanner;
mod tolerations;

pub use labels::{affinity_term, label_selector, node_selector};
pub use nodes::{MAX_NODES, NewNodes, node_shape};
pub use resources::{quantity, resources, unit_warning};
pub use tolerations::tolerations;
