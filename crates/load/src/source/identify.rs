//! What a JSON value says that it is, read from as few bytes as possible.

use std::borrow::Cow;

use serde_json::Value;
use whatif_model::Kind;

use super::header::{HEADER_ANNOTATION, Header};
use crate::error::{Error, Problem};
use crate::kinds;
use crate::scan::{Cursor, Malformed};

/// What the items of a typed List, such as a `PodList`, are.
#[derive(Clone, Debug)]
pub(crate) struct ItemType {
    pub kind: String,
    pub api_version: Option<String>,
}

impl ItemType {
    pub fn of_list(kind: &str, api_version: Option<&str>) -> Option<Self> {
        let kind = kind.strip_suffix("List").filter(|kind| !kind.is_empty())?;
        Some(Self { kind: kind.to_owned(), api_version: api_version.map(str::to_owned) })
    }
}

/// A mistyped `kind` or `apiVersion` would otherwise be skipped like any other kind that we do not know.
pub(crate) fn check_spelling(kind: &str, api_version: Option<&str>) -> Result<(), Problem> {
    if kinds::of(api_version, kind).is_some() {
        return Ok(());
    }
    let letters = kind.trim_matches(|c: char| !c.is_ascii_alphanumeric());
    // A custom kind's group has a dot, so in any other group a near miss is no kind of its own.
    let is_built_in = |api_version: &str| !api_version.is_empty() && !api_version.contains('.');
    let is_meant = |known: &&Kind| match known.name() {
        name if api_version.is_some_and(is_built_in) && is_built_in(known.api_version()) => is_near(name, letters),
        name => name.eq_ignore_ascii_case(letters) && kinds::of(api_version, name).is_some(),
    };
    Err(Problem::Object(match kinds::all().iter().find(is_meant) {
        Some(meant) if meant.name() == kind => {
            let written = api_version.unwrap_or_default();
            format!("there is no {kind} in {written:?}. Did you mean `apiVersion: {}`?", meant.api_version())
        }
        Some(meant) => format!("there is no kind {kind:?}. Did you mean {:?}?", meant.name()),
        None if kind != "List" && api_version.is_some_and(is_built_in) && is_near("List", letters) => {
            format!("there is no kind {kind:?}. Did you mean \"List\"?")
        }
        None if !kind.is_ascii() => format!("the kind {kind:?} has letters that are not ASCII"),
        None => return Ok(()),
    }))
}

fn is_near(name: &str, written: &str) -> bool {
    let slips = if name.len() < 9 { 1 } else { 2 };
    name.len().abs_diff(written.len()) <= slips
        && strsim::osa_distance(&name.to_ascii_lowercase(), &written.to_ascii_lowercase()) <= slips
}

#[derive(Default)]
pub(super) struct Head<'a> {
    pub kind: Option<Cow<'a, str>>,
    pub api_version: Option<Cow<'a, str>>,
    /// If this is a List, where the value of `items` starts.
    pub items: Option<usize>,
}

impl<'a> Head<'a> {
    /// Stops as soon as it can: `kind` and `apiVersion` nearly always come first.
    pub fn read(json: &'a [u8], in_typed_list: bool) -> Result<Self, Malformed> {
        let mut head = Self::default();
        let mut cursor = Cursor::new(json);
        while let Some(key) = cursor.key()? {
            match key {
                b"kind" => head.kind = name(cursor.value()?),
                b"apiVersion" => head.api_version = name(cursor.value()?),
                b"metadata" if in_typed_list => break,
                b"items" => {
                    let start = cursor.position();
                    head.items = matches!(cursor.value()?, [b'[', ..] | b"null").then_some(start);
                }
                _ => drop(cursor.value()?),
            }
            if head.api_version.is_some() && head.kind.as_ref().is_some_and(|kind| !kind.ends_with("List")) {
                break;
            }
        }
        head.items = head.items.filter(|_| head.kind.as_ref().is_none_or(|kind| kind.ends_with("List")));
        Ok(head)
    }
}

fn name(value: &[u8]) -> Option<Cow<'_, str>> {
    let [b'"', name @ .., b'"'] = value else { return None };
    // PHP and some Java libraries write `apps\/v1`.
    let name = if name.contains(&b'\\') {
        Cow::Owned(serde_json::from_slice(value).ok()?)
    } else {
        str::from_utf8(name).ok()?.into()
    };
    Some(name).filter(|name| !name.is_empty())
}

/// The members of a JSON object, as far as it is well-formed.
pub(super) fn members(json: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut cursor = Cursor::new(json);
    std::iter::from_fn(move || Some((cursor.key().ok()??, cursor.value().ok()?)))
}

pub(super) fn has_api_version(json: &[u8]) -> bool {
    members(json).any(|(key, _)| key == b"apiVersion")
}

pub(super) fn has_metadata(json: &[u8]) -> bool {
    members(json).any(|(key, value)| key == b"metadata" && value.starts_with(b"{"))
}

/// From `kubectl version -o json`, the server's `/version`, or a support bundle's `cluster_version.json`.
pub(super) fn server_version(json: &[u8]) -> Option<String> {
    memchr::memmem::find(json, b"\"gitVersion\"")?;
    let document: Value = serde_json::from_slice(json).ok()?;
    let version = [&document["serverVersion"], &document["info"], &document].map(|holder| &holder["gitVersion"]);
    version.iter().find_map(|version| version.as_str()).map(str::to_owned)
}

/// A List apart from its items.
#[derive(Default)]
pub(super) struct Envelope {
    kind: Option<String>,
    api_version: Option<String>,
    metadata: Option<Value>,
}

impl Envelope {
    pub fn parse(json: &[u8]) -> Self {
        let mut envelope = Self::default();
        for (key, value) in members(json) {
            match key {
                b"kind" => envelope.kind = name(value).map(Cow::into_owned),
                b"apiVersion" => envelope.api_version = name(value).map(Cow::into_owned),
                b"metadata" => envelope.metadata = serde_json::from_slice(value).ok(),
                _ => {}
            }
        }
        envelope
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            kind: self.kind.or(other.kind),
            api_version: self.api_version.or(other.api_version),
            metadata: self.metadata.or(other.metadata),
        }
    }

    pub fn has_kind(&self) -> bool {
        self.kind.is_some()
    }

    pub fn lacks_only_kind(&self) -> bool {
        self.api_version.is_some() && !self.kind.as_ref().is_some_and(|kind| kind.ends_with("List"))
    }

    pub fn item_type(&self) -> Option<ItemType> {
        ItemType::of_list(self.kind.as_ref()?, self.api_version.as_deref())
    }

    pub fn has_more_pages(&self) -> bool {
        self.metadata.as_ref().and_then(|metadata| metadata["continue"].as_str()).is_some_and(|token| !token.is_empty())
    }

    pub fn snapshot_header(&self) -> Result<Option<Header>, Error> {
        let text = self.metadata.as_ref().and_then(|metadata| metadata["annotations"][HEADER_ANNOTATION].as_str());
        text.map(Header::parse).transpose().map_err(Error::new)
    }
}
