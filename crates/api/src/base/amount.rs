//! An amount of a resource, for programs and for people.

use schemars::JsonSchema;
use serde::Serialize;
use whatif_model::{Sym, resource};

use super::name::Name;
use super::words;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Amount {
    pub resource: Name,
    /// In millicores for `cpu`, and in bytes or whole units for the rest.
    pub amount: i64,
    /// For people, such as `7.91` or `3.5Gi`.
    pub text: String,
}

impl Amount {
    pub(crate) fn new(name: &Sym, amount: i64) -> Self {
        Self { resource: name.into(), amount, text: words::amount(name, amount) }
    }

    pub(crate) fn offered_by(node: &whatif_model::Node) -> Vec<Self> {
        let amounts = node.allocatable.iter().map(|(name, quantity)| Self::new(name, resource::amount(name, quantity)));
        amounts.filter(|it| it.amount > 0).collect()
    }
}
