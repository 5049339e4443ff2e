//! The objects that a warning's first fact names.

use std::path::PathBuf;
use std::time::Duration;

use super::{TinyAmount, UnknownField, UnmetLabel};
use crate::{HostPort, Key, Kind, Owner, Reach, Seconds, Sym, Version};

pub(super) trait Subject {
    fn names(&self) -> Vec<String> {
        Vec::new()
    }
}

macro_rules! subjects {
    (named: $($named:ty),*; nameless: $($nameless:ty),*) => {
        $(impl Subject for $named {
            fn names(&self) -> Vec<String> {
                vec![self.to_string()]
            }
        })*
        $(impl Subject for $nameless {})*
    };
}

subjects! {
    named: Sym, Key, Owner, &'static str;
    nameless: String, bool, u32, usize, Seconds, Duration, PathBuf, Version, HostPort, Reach, TinyAmount, UnknownField,
        UnmetLabel, Option<Sym>
}

impl Subject for Kind {
    fn names(&self) -> Vec<String> {
        vec![self.name().to_owned()]
    }
}

impl<T: Subject> Subject for Vec<T> {
    fn names(&self) -> Vec<String> {
        self.iter().flat_map(T::names).collect()
    }
}

impl<T: Subject, U> Subject for (T, U) {
    fn names(&self) -> Vec<String> {
        self.0.names()
    }
}
