//! Our own snapshot files: an ordinary Kubernetes List, cut down to what answers need.

mod allow;
mod header;
mod writer;

pub(crate) use header::HEADER_ANNOTATION;
pub use header::{FORMAT_VERSION, Header};
pub use writer::{Saved, Writer};
