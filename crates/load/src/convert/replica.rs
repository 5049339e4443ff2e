//! A pod's spec is most of its text, and replicas stand together in a list. One whose spec is the last pod's byte for
//! byte, but for its node and the name of its token's volume, needs only the rest parsed.

use std::cell::RefCell;
use std::ops::Range;

use memchr::memmem;
use whatif_model::{Pod, PodSpec, Shared, WorkloadKind};

use super::other::TOKEN_VOLUME;
use super::pod::{self, Body, Status};
use super::wire::{Text, wire};
use super::{Input, Invalid};
use crate::scan::{Cursor, value_length};

/// The random letters that end the name of the token's volume.
const SUFFIX: usize = 5;

thread_local!(static LAST: RefCell<Option<Pattern>> = const { RefCell::new(None) });

wire! {
    /// A pod whose spec has been replaced with the name of its node.
    struct Shortened<'a> {
        node "spec": Text<'a>,
        status: Status<'a>,
    }
}

struct Pattern {
    text: Vec<u8>,
    /// Where replicas differ, in order.
    gaps: Vec<(Range<usize>, Gap)>,
    spec: Shared<PodSpec>,
}

#[derive(Clone, Copy)]
enum Gap {
    Node,
    Suffix,
}

pub(super) fn pod(input: Input<'_>) -> Result<Pod, Invalid> {
    if let Some(pod) = LAST.with_borrow(|last| last.as_ref()?.read(input)) {
        return Ok(pod);
    }
    let (head, Body { spec, status }) = input.read()?;
    let shared = spec.as_written();
    let pod = pod::pod(&head, shared.clone(), &spec.node, &status);
    // The pods of these two each have a claim or a node's name of their own.
    let is_unique = pod.is_daemon() || pod.is_owned_by(&WorkloadKind::StatefulSet);
    if pod.owner.is_some() && !is_unique {
        LAST.set(Pattern::of(input.json, shared));
    }
    Ok(pod)
}

impl Pattern {
    /// `json` is a valid pod with this spec.
    fn of(json: &[u8], spec: Shared<PodSpec>) -> Option<Self> {
        let text = &json[only(&members(json, 0..json.len())?, b"spec")?];
        let fields = members(text, 0..text.len())?;
        let mut gaps = vec![(only(&fields, b"nodeName")?, Gap::Node)];
        let has_token = memmem::find(text, TOKEN_VOLUME.as_bytes()).is_some();
        for (key, list) in fields.iter().filter(|_| has_token) {
            let is_volumes = *key == b"volumes";
            if !is_volumes && !matches!(*key, b"containers" | b"initContainers") {
                continue;
            }
            for item in elements(text, list.clone())? {
                let fields = members(text, item)?;
                // Mounts are never read, and nor is a token's volume.
                let unread = match is_volumes {
                    true => {
                        only(&fields, b"name").filter(|_| fields.len() == 2 && only(&fields, b"projected").is_some())
                    }
                    false => only(&fields, b"volumeMounts"),
                };
                gaps.extend(unread.into_iter().flat_map(|within| suffixes(text, within)).map(|it| (it, Gap::Suffix)));
            }
        }
        gaps.sort_by_key(|(range, _)| range.start);
        Some(Self { text: text.to_vec(), gaps, spec })
    }

    /// `None` if the pod differs, or is not valid: it is then read whole.
    fn read(&self, input: Input<'_>) -> Option<Pod> {
        let (json, mut cursor) = (input.json, Cursor::new(input.json));
        while cursor.key().ok()?? != b"spec" {
            cursor.value().ok()?;
        }
        let (node, end) = self.follow(json, cursor.position())?;
        let shortened = [&json[..cursor.position()], node, &json[end..]].concat();
        let (head, body): (_, Shortened<'_>) = Input { json: &shortened, ..input }.read().ok()?;
        // It could have a second `spec`.
        (node.get(1..node.len() - 1)? == body.node.as_bytes())
            .then(|| pod::pod(&head, self.spec.clone(), &body.node, &body.status))
    }

    /// The node's name with its quotes, and the end of the spec that starts at `at`.
    fn follow<'a>(&self, json: &'a [u8], mut at: usize) -> Option<(&'a [u8], usize)> {
        let same =
            |at: usize, own: Range<usize>| json.get(at..)?.starts_with(&self.text[own.clone()]).then(|| at + own.len());
        let (mut node, mut done) = (None, 0);
        for (range, gap) in &self.gaps {
            at = same(at, done..range.start)?;
            let rest = &json[at..];
            at += match gap {
                Gap::Node => node.insert(&rest[..value_length(rest).filter(|_| rest[0] == b'"')?]).len(),
                Gap::Suffix => is_suffix(rest.get(..SUFFIX)?).then_some(SUFFIX)?,
            };
            done = range.end;
        }
        node.zip(same(at, done..self.text.len()))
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

type Member<'a> = (&'a [u8], Range<usize>);

/// `None` unless it is an object whose keys are written plainly.
fn members(text: &[u8], object: Range<usize>) -> Option<Vec<Member<'_>>> {
    let (mut cursor, mut members) = (Cursor::new(&text[object.clone()]), Vec::new());
    while let Some(key) = cursor.key().ok()? {
        let start = object.start + cursor.position();
        members.push((Some(key).filter(|key| !key.contains(&b'\\'))?, start..start + cursor.value().ok()?.len()));
    }
    Some(members)
}

fn elements(text: &[u8], list: Range<usize>) -> Option<Vec<Range<usize>>> {
    let (mut cursor, mut elements) = (Cursor::new(&text[list.clone()]), Vec::new());
    while cursor.advance().ok()? {
        let start = list.start + cursor.position();
        elements.push(start..start + cursor.value().ok()?.len());
    }
    Some(elements)
}

fn only(members: &[Member<'_>], key: &[u8]) -> Option<Range<usize>> {
    let found = members.iter().filter(|(own, _)| *own == key);
    itertools::Itertools::exactly_one(found).ok().map(|(_, value)| value.clone())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use whatif_model::Kind;

    use super::*;

    fn replica(name: &str, node: &str, suffix: &str) -> Value {
        let token = format!("{TOKEN_VOLUME}{suffix}");
        let container = json!({"name": "main", "image": "web:1", "resources": {"requests": {"cpu": "250m"}},
            "volumeMounts": [{"name": token, "mountPath": "/token"}]});
        let volumes = json!([{"name": token, "projected": {"sources": []}},
            {"name": format!("{TOKEN_VOLUME}other"), "emptyDir": {}},
            {"name": "data", "persistentVolumeClaim": {"claimName": format!("{TOKEN_VOLUME}claim")}}]);
        json!({
            "metadata": {"name": name, "ownerReferences": [{"kind": "ReplicaSet", "name": "web", "controller": true}]},
            "spec": {"containers": [container], "nodeName": node, "priority": 10, "volumes": volumes},
            "status": {"phase": "Running"},
        })
    }

    /// What the pod comes to after `earlier` was read, and whether that was of use.
    fn read_after(earlier: Option<&[u8]>, json: &[u8]) -> (Result<Pod, String>, bool) {
        LAST.take();
        earlier.into_iter().for_each(|earlier| drop(pod(Input::new(Kind::Pod, earlier))));
        let input = Input::new(Kind::Pod, json);
        let is_short = LAST.with_borrow(|last| last.as_ref().is_some_and(|last| last.read(input).is_some()));
        (pod(input).map_err(|error| error.to_string()), is_short)
    }

    #[test]
    fn a_replica_with_any_byte_changed_reads_as_it_does_alone_in_either_order() {
        let (mut dice, mut shortened) = (fastrand::Rng::with_seed(0), 0);
        for write in [serde_json::to_vec, serde_json::to_vec_pretty] {
            let [first, second] =
                [replica("a", "n1", "bcdfg"), replica("b", "node-2", "x2z9q")].map(|it| write(&it).unwrap());
            assert!(read_after(Some(&first), &second).1);
            for at in 0..second.len() {
                for byte in [b'7', *dice.choice(b"\"\\{}[],: q\xff").unwrap()] {
                    let mut changed = second.clone();
                    changed[at] = byte;
                    for (earlier, json) in [(&first, &changed), (&changed, &first)] {
                        let (pod, is_short) = read_after(Some(earlier), json);
                        assert_eq!(pod, read_after(None, json).0, "{}", String::from_utf8_lossy(&changed));
                        shortened += usize::from(is_short);
                    }
                }
            }
        }
        assert!(shortened > 200, "only {shortened}");
    }

    #[test]
    fn a_repeated_key_counts_as_it_does_alone() {
        let plain = replica("a", "n1", "bcdfg").to_string();
        let repeats = [
            plain.replace(r#""status""#, r#""spec":null,"status""#),
            plain.replace(r#""status""#, r#""sp\u0065c":{"nodeName":"n9"},"status""#),
            plain.replace(r#""priority""#, r#""nodeName":"n9","priority""#),
        ];
        for repeat in &repeats {
            for (earlier, json) in [(&plain, repeat), (repeat, &plain), (repeat, repeat)] {
                assert_eq!(
                    read_after(Some(earlier.as_bytes()), json.as_bytes()).0,
                    read_after(None, json.as_bytes()).0,
                    "{json}"
                );
            }
        }
    }
}
