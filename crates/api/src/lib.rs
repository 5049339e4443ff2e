//! The questions and answers of kube-whatif, and the one function from one to the other: [`answer`].
//!
//! This crate does not know who is asking. A question never names a path, and an answer carries all that is shown.
//!
//! A module uses only those above it:
//!
//! | Module | Its job |
//! |---|---|
//! | `base` | Errors, warnings, names and small pieces of wording |
//! | `input` | Parsers for what users write |
//! | [`scenario`] | The added nodes, edits and random orders that any question takes |
//! | [`advice`] | The words, patches and flags for the remedies that `whatif_remedy` finds |
//! | `ask` | The [`Ask`] trait, and what a question works with |
//! | [`change`] | The findings that all questions about a change share |
//! | `run` | The function that runs a question with its scenario |
//! | [`questions`] | Each question's wire types and words, and the list of them |
//! | [`map`] | The cluster, for the dashboard |

pub mod advice;
mod ask;
mod base;
pub mod change;
mod input;
pub mod map;
pub mod questions;
mod run;
pub mod scenario;

pub use ask::{Answer, Ask, AutoNodes, Context, Options, ScenarioReport, Verdict};
pub use base::accept::Acceptance;
pub use base::cost::Cost;
pub use base::error::{Error, ErrorKind, Pointer};
pub use base::name::{FullName, Name, Names};
pub use base::risk::RiskFinding;
pub use base::warnings::{Warning, Weighing};
pub use base::{ignore, near, words};
pub use input::json::from_json;
pub use input::manifest::Manifest;
pub use input::operators::OwnOperator;
pub use input::{names, prices, scheduler_config, syntax, timers};
pub use questions::{About, Question, Report, Request, answer};
pub use run::ask;
pub use scenario::Scenario;
pub use whatif_check::RiskRule;
pub use whatif_sim::Progress;
