//! A name on the wire that shares the cluster's storage.

use std::sync::Arc;

use derive_more::{Deref, Display, From};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use whatif_model::Sym;

// A string that costs no allocation, for lists as long as the cluster. A doc comment would reach every schema.
#[derive(Clone, Debug, Deref, Display, PartialEq, Eq, Hash, PartialOrd, Ord, JsonSchema)]
#[deref(forward)]
#[schemars(with = "String", inline)]
pub struct Name(pub Sym);

impl From<&Sym> for Name {
    fn from(name: &Sym) -> Self {
        Self(name.clone())
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

// The same for a list that is shared too.
#[derive(Clone, Debug, Deref, PartialEq, Eq, JsonSchema)]
#[deref(forward)]
#[schemars(with = "Vec<String>", inline)]
pub struct Names(pub Arc<[Sym]>);

impl Serialize for Names {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Sym::as_str))
    }
}

// The same for a name of several parts, which is only spelt out if the answer is written whole.
#[derive(Clone, Debug, Deref, Display, From, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
#[schemars(with = "String", inline, bound = "")]
pub struct FullName<T>(pub T);

impl<T: std::fmt::Display> Serialize for FullName<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}
