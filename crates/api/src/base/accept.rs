//! Unknowns that the user takes as settled.

use schemars::JsonSchema;
use serde::Deserialize;
use whatif_model::Code;

use super::error::Error;
use super::near;

/// An unknown that no longer makes a yes unsure.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    /// The warning's code.
    pub code: String,
    /// Only where the warning is about this object. Without it, everywhere.
    #[serde(default)]
    pub object: Option<String>,
    pub reason: String,
}

impl Acceptance {
    /// `CODE` or `CODE=OBJECT`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let (code, object) =
            text.split_once('=').map_or((text, None), |(code, object)| (code, Some(object.to_owned())));
        let acceptance = Self { code: code.to_owned(), object, reason: "it was asked for".to_owned() };
        acceptance.validate().map(|()| acceptance)
    }

    pub fn validate(&self) -> Result<(), Error> {
        let (codes, code) = (Code::ALL.iter().map(|code| code.name()), &self.code);
        let problem = match () {
            () if codes.clone().all(|known| known != code) => {
                let error = Error::invalid("accept", format!("there is no warning with the code {code:?}"));
                return Err(error.suggesting(near::matches(code, codes)));
            }
            () if self.object.as_ref().is_some_and(|object| object.is_empty()) => "name an object, or leave that out",
            () if self.reason.trim().is_empty() => "give the reason for accepting it",
            () => return Ok(()),
        };
        Err(Error::invalid("accept", format!("{code}: {problem}")))
    }

    /// A workload, which is `namespace/Kind/name`, may go without its kind.
    fn names(&self, object: &str) -> bool {
        let parts: Vec<&str> = object.split('/').collect();
        self.object.as_ref().is_some_and(|own| {
            own == object || matches!(parts[..], [namespace, _, name] if *own == format!("{namespace}/{name}"))
        })
    }
}

/// The entry that settles a warning. One about several objects needs an entry for each.
pub(super) fn find<'a>(all: &'a [Acceptance], code: Code, objects: &[String]) -> Option<&'a Acceptance> {
    let of_code = || all.iter().filter(move |it| it.code == code.name());
    let for_each =
        || objects.iter().map(|object| of_code().find(|it| it.names(object))).collect::<Option<Vec<_>>>()?.pop();
    of_code().find(|it| it.object.is_none()).or_else(for_each)
}
