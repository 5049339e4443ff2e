//! Whether a verdict depends on the order in which pods race.

use schemars::JsonSchema;
use serde::Serialize;
use whatif_model::Warning;

use crate::Error;
use crate::words::{count, thousands};

/// How many orders are tried by default.
pub(crate) const DEFAULT_TRIALS: u32 = 10;

/// How the question came out in random orders of evictions and placements.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Luck")]
pub struct OrderTrials {
    pub trials: u32,
    /// In how many of them the answer is yes.
    pub passed: u32,
    /// Some order gives another verdict than the answer's.
    pub matters: bool,
    /// The first `seed` that gives a no, with the headline of that answer.
    pub failing_seed: Option<u32>,
    pub failing_headline: Option<String>,
    pub passing_seed: Option<u32>,
    /// Such as `yes in 17 of 20 random orders`.
    pub text: String,
    #[serde(skip)]
    pub were_asked_for: bool,
}

/// `run` gives the verdict and the headline for a seed. `ok` is the answer's verdict.
pub(crate) fn try_orders(
    trials: u32,
    ok: bool,
    mut run: impl FnMut(u32) -> Result<(bool, String), Error>,
) -> Result<OrderTrials, Error> {
    let (mut passed, mut passing_seed, mut failure) = (0, None, None);
    for seed in 1..=trials {
        match run(seed)? {
            (true, _) => (passed, passing_seed) = (passed + 1, passing_seed.or(Some(seed))),
            (false, headline) => failure = failure.or(Some((seed, headline))),
        }
    }
    let (failing_seed, failing_headline) = failure.unzip();
    let text = format!("yes in {} of {}", thousands(passed as usize), count(trials as usize, "random order"));
    let matters = passed != if ok { trials } else { 0 };
    Ok(OrderTrials {
        trials,
        passed,
        matters,
        failing_seed,
        failing_headline,
        passing_seed,
        text,
        were_asked_for: false,
    })
}

impl OrderTrials {
    /// For a yes.
    pub(crate) fn warning(&self) -> Option<Warning> {
        Some(Warning::FailsInSomeOrders { passed: self.passed, trials: self.trials, seed: self.failing_seed? })
    }
}
