//! What a question is, what it works with, and how it is run.

mod answer;
mod context;
mod run;

pub use answer::{Answer, AutoNodes, ScenarioReport, Verdict};
pub use context::{Ask, Context, Options};
pub use run::ask;
