//! Tests of the model, through its public interface.

mod disruption;
mod edits;
mod plain;
mod quantities;
mod requests;
mod selectors;
mod versions;
mod words;

use whatif_model::{Labels, Resources};

/// From `a=1,b=2`.
fn labels(text: &str) -> Labels {
    text.split(',').filter_map(|pair| pair.split_once('=')).collect()
}

/// From `cpu=100m,memory=1Gi`.
fn resources(text: &str) -> Resources {
    labels(text).iter().map(|(name, amount)| (name.clone(), amount.parse().unwrap())).collect()
}

fn pick<T: Clone>(dice: &mut fastrand::Rng, choices: &[T]) -> T {
    choices[dice.usize(..choices.len())].clone()
}
