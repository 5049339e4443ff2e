//! What a question is, and what it works with.

mod answer;
mod context;

pub use answer::{Answer, AutoNodes, ScenarioReport, Verdict};
pub(crate) use context::Wanted;
pub use context::{Ask, Context, Options};
