//! The places in a pod's text at which its replicas may differ, and what each means for the pod.

use std::ops::Range;

use itertools::Itertools;
use memchr::memmem;
use serde::Deserialize;
use serde::de::IgnoredAny;
use whatif_model::{Pod, Sym};

use crate::convert::annotations;
use crate::convert::meta::Metadata;
use crate::convert::other::TOKEN_VOLUME;
use crate::convert::pod::{ContainerStatus, State, Status, TimeField};
use crate::convert::scalars::Time;
use crate::convert::wire::{Fields, Text};
use crate::scan::Cursor;

/// The random letters that end the name of the token's volume.
const SUFFIX: usize = 5;

#[derive(Clone, Copy)]
pub(super) enum Gap {
    Name,
    Node,
    /// With the field that it goes to, if any.
    Time(Option<TimeField>),
    Restarts,
    /// Nothing is kept of these three.
    Text,
    Suffix,
    Unread,
}

/// In order. `json` is a valid pod with this status.
pub(super) fn of(json: &[u8], status: &Status<'_>) -> Option<Vec<(Range<usize>, Gap)>> {
    let mut survey = Survey { json, gaps: Vec::new() };
    for (key, value) in survey.members(0..json.len())? {
        match key {
            "metadata" => survey.metadata(value)?,
            "spec" => survey.spec(value)?,
            "status" => survey.status(value, status)?,
            _ => {}
        }
    }
    survey.gaps.sort_by_key(|(range, _)| range.start);
    Some(survey.gaps)
}

impl Gap {
    /// Returns what follows its value.
    pub fn fill<'a>(self, pod: &mut Pod, mut rest: &'a [u8]) -> Option<&'a [u8]> {
        match self {
            Self::Name => pod.key.name = Sym::rare(take::<Text<'_>>(&mut rest)?.non_empty()?),
            Self::Node => pod.node = take::<Text<'_>>(&mut rest)?.optional_sym(),
            Self::Time(field) => {
                let Time(time) = take(&mut rest)?;
                field.into_iter().for_each(|field| *field(pod) = time);
            }
            Self::Restarts => pod.restarts = pod.restarts.max(take(&mut rest)?),
            Self::Text => _ = take::<Text<'_>>(&mut rest)?,
            Self::Suffix => _ = rest.split_off(..SUFFIX).filter(|letters| is_suffix(letters))?,
            Self::Unread => _ = take::<IgnoredAny>(&mut rest)?,
        }
        Some(rest)
    }
}

/// Takes one value off the start of the text.
fn take<'a, T: Deserialize<'a>>(json: &mut &'a [u8]) -> Option<T> {
    let mut values = serde_json::Deserializer::from_slice(json).into_iter();
    let value = values.next()?.ok()?;
    *json = &json[values.byte_offset()..];
    Some(value)
}

/// Finds the gaps of a pod.
struct Survey<'a> {
    json: &'a [u8],
    gaps: Vec<(Range<usize>, Gap)>,
}

impl<'a> Survey<'a> {
    fn metadata(&mut self, metadata: Range<usize>) -> Option<()> {
        for (key, value) in self.read_members::<Metadata<'_>>(metadata)? {
            match key {
                "name" => self.gaps.push((value, Gap::Name)),
                "uid" => self.gaps.push((value, Gap::Text)),
                "creationTimestamp" => self.gaps.push((value, Gap::Time(Some(|pod| &mut pod.created)))),
                "annotations" => {
                    let unread = self.members(value)?.into_iter().filter(|(key, _)| annotations::use_of(key).is_none());
                    self.gaps.extend(unread.map(|(_, value)| (value, Gap::Unread)));
                }
                _ => {}
            }
        }
        Some(())
    }

    fn spec(&mut self, spec: Range<usize>) -> Option<()> {
        let has_token = memmem::find(&self.json[spec.clone()], TOKEN_VOLUME.as_bytes()).is_some();
        for (key, value) in self.members(spec)? {
            match key {
                "nodeName" => self.gaps.push((value, Gap::Node)),
                // Mounts are never read, and nor is a token's volume.
                "containers" | "initContainers" | "volumes" if has_token => {
                    for item in self.elements(value)? {
                        let fields = self.members(item)?;
                        let field = |name| fields.iter().find(|(key, _)| *key == name).map(|(_, value)| value.clone());
                        let is_projected = field("projected").is_some_and(|source| self.json[source.start] == b'{');
                        let unread = match key {
                            "volumes" => field("name").filter(|_| fields.len() == 2 && is_projected),
                            _ => field("volumeMounts"),
                        };
                        let suffixes = unread.into_iter().flat_map(|within| suffixes(self.json, within));
                        self.gaps.extend(suffixes.map(|suffix| (suffix, Gap::Suffix)));
                    }
                }
                _ => {}
            }
        }
        Some(())
    }

    fn status(&mut self, text: Range<usize>, status: &Status<'_>) -> Option<()> {
        for (key, value) in self.read_members::<Status<'_>>(text)? {
            match key {
                "startTime" => self.gaps.push((value, Gap::Time(Some(|pod| &mut pod.started)))),
                "conditions" => {
                    for (position, condition) in self.elements(value)?.into_iter().enumerate() {
                        let times = self.members(condition)?.into_iter().filter(|it| it.0 == "lastTransitionTime");
                        self.gaps.extend(times.map(|(_, time)| (time, Gap::Time(status.dated_by(position)))));
                    }
                }
                "containerStatuses" | "initContainerStatuses" => {
                    self.elements(value)?.into_iter().try_for_each(|container| self.container_status(container))?;
                }
                _ => {}
            }
        }
        Some(())
    }

    fn container_status(&mut self, status: Range<usize>) -> Option<()> {
        for (key, value) in self.read_members::<ContainerStatus<'_>>(status)? {
            match key {
                "restartCount" => self.gaps.push((value, Gap::Restarts)),
                "state" => drop(self.read_members::<State<'_>>(value)?),
                _ => {}
            }
        }
        Some(())
    }

    /// The members that `T` reads. The others become gaps.
    fn read_members<T: Fields<'a>>(&mut self, object: Range<usize>) -> Option<Vec<(&'a str, Range<usize>)>> {
        let mut members = self.members(object)?;
        let unread = members.extract_if(.., |(key, _)| T::KEYS.is_some_and(|read| !read.contains(key)));
        self.gaps.extend(unread.map(|(_, value)| (value, Gap::Unread)));
        Some(members)
    }

    /// `None` unless it is an object whose keys are written plainly, and once each.
    fn members(&self, object: Range<usize>) -> Option<Vec<(&'a str, Range<usize>)>> {
        let (mut cursor, mut members) = (Cursor::new(&self.json[object.clone()]), Vec::new());
        while let Some(key) = cursor.key().ok()? {
            let start = object.start + cursor.position();
            let key = str::from_utf8(key).ok().filter(|key| !key.contains('\\'))?;
            members.push((key, start..start + cursor.value().ok()?.len()));
        }
        members.iter().map(|(key, _)| key).sorted_unstable().tuple_windows().all(|(a, b)| a != b).then_some(members)
    }

    fn elements(&self, list: Range<usize>) -> Option<Vec<Range<usize>>> {
        let (mut cursor, mut elements) = (Cursor::new(&self.json[list.clone()]), Vec::new());
        while cursor.advance().ok()? {
            let start = list.start + cursor.position();
            elements.push(start..start + cursor.value().ok()?.len());
        }
        Some(elements)
    }
}

fn is_suffix(letters: &[u8]) -> bool {
    letters.iter().all(u8::is_ascii_alphanumeric)
}

fn suffixes(text: &[u8], within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let starts = memmem::find_iter(&text[within.clone()], TOKEN_VOLUME).map(move |at| within.start + at);
    let names = starts.filter(|start| text[..*start].ends_with(b"\"") && !text[..*start].ends_with(b"\\\""));
    let suffixes = names.map(|start| start + TOKEN_VOLUME.len()).map(|start| start..start + SUFFIX);
    suffixes.filter(|it| text.get(it.clone()).is_some_and(is_suffix) && text.get(it.end) == Some(&b'"'))
}
