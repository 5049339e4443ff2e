//! What an answer assumed or could not check. To add a warning, add one entry to `catalogue.rs`.

use rustc_hash::FxHashSet;

/// Makes [`Code`] and [`Warning`] from a table. An entry is
///
/// ```text
/// /// The code's line in the manual
/// "code" ["why a yes is unsure"] Variant { fact: Type } => impact, "Text with {fact}", further format arguments;
/// ```
///
/// and `or Variant …;` adds another variant with the same code. The impact and the text can read the facts. The first
/// fact is what the warning is about. The part in brackets is for a code that can be [`Impact::Unsure`].
macro_rules! catalogue {
    ($(
        #[doc = $meaning:literal]
        $name:literal $([$doubt:literal])? $code:ident $({ $($facts:tt)* })? => $($rest:expr),+;
        $(or $other:ident $({ $($other_facts:tt)* })? => $($other_rest:expr),+;)*
    )*) => {
        /// The stable name of a sort of warning.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $(#[doc = $meaning] $code,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$code),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$code => $name,)* }
            }

            /// A clause for the headline of an answer that it makes unsure.
            pub fn doubt(self) -> Option<&'static str> {
                match self { $(Self::$code => [$($doubt)?].first().copied(),)* }
            }

            /// Its line in the manual, in Markdown.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$code => $meaning.trim_ascii(),)* }
            }
        }

        catalogue!(@variants $(
            $code $code $({ $($facts)* })? => $($rest),+;
            $($code $other $({ $($other_facts)* })? => $($other_rest),+;)*
        )*);
    };
    (@subject) => { Vec::new() };
    (@subject $first:ident $($others:ident)*) => { super::subject::Subject::names($first) };
    (@variants $($code:ident $variant:ident $({ $($fact:ident: $type:ty),* })? => $impact:expr, $($text:expr),+;)*) => {
        /// Something that an answer assumed or could not check, as facts. `Display` words it.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Warning {
            $($variant $({ $($fact: $type),* })?,)*
            /// Another warning, with the place in a manifest that it is about. `field` is empty for a whole object.
            InManifest { file: String, line: u64, object: String, field: String, warning: Box<Warning> },
        }

        impl Warning {
            pub fn code(&self) -> Code {
                match self {
                    $(Self::$variant { .. } => Code::$code,)*
                    Self::InManifest { warning, .. } => warning.code(),
                }
            }

            #[allow(unused_variables)]
            pub fn impact(&self) -> Impact {
                match self {
                    $(Self::$variant $({ $($fact),* })? => $impact,)*
                    Self::InManifest { warning, .. } => warning.impact(),
                }
            }

            /// The objects that it is about, by which a user can accept it.
            #[allow(unused_variables)]
            pub fn objects(&self) -> Vec<String> {
                match self {
                    $(Self::$variant $({ $($fact),* })? => catalogue!(@subject $($($fact)*)?),)*
                    Self::InManifest { object, .. } => vec![object.clone()],
                }
            }
        }

        impl std::fmt::Display for Warning {
            #[allow(unused_variables)]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    $(Self::$variant $({ $($fact),* })? => write!(f, $($text),+),)*
                    Self::InManifest { file, line, object, field, warning } => {
                        write!(f, "{file}:{line}: {object}: {field}{}{warning}", if field.is_empty() { "" } else { ": " })
                    }
                }
            }
        }
    };
}

mod catalogue;
mod facts;
mod subject;

pub use catalogue::{Code, Warning};
pub use facts::*;

/// What a warning does to the verdict, gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Impact {
    /// A named unknown bears on the change, so a yes is unsure.
    Unsure,
    /// An assumption that is let pass, and that the reader should know of. `--strict` does not let it pass.
    Caveat,
    /// An assumption that the cluster's own evidence supports. Only `--wide` shows it. `--strict` does not let it pass.
    Assumed,
    /// A fact that the reader should know of.
    Note,
    /// An assumption of every simulation of this sort.
    Routine,
}

/// Warnings without repeats. They are listed alphabetically, so the order in which they arose does not show.
#[derive(Clone, Debug, Default)]
pub struct WarningSet(FxHashSet<Warning>);

impl WarningSet {
    pub fn iter(&self) -> std::vec::IntoIter<&Warning> {
        let mut listed = Vec::from_iter(&self.0);
        listed.sort_by_cached_key(|warning| (warning.code().name(), warning.to_string(), warning.impact()));
        listed.into_iter()
    }

    pub fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

impl Extend<Warning> for WarningSet {
    fn extend<I: IntoIterator<Item = Warning>>(&mut self, warnings: I) {
        self.0.extend(warnings);
    }
}

impl IntoIterator for WarningSet {
    type Item = Warning;
    type IntoIter = std::vec::IntoIter<Warning>;

    fn into_iter(self) -> Self::IntoIter {
        Vec::from_iter(self.iter().cloned()).into_iter()
    }
}
