//! Replicas stand together in a list, and differ in little more than their names, nodes and times. One that is otherwise
//! the last pod byte for byte needs only those parsed.

mod gaps;

use std::cell::RefCell;
use std::ops::Range;

use whatif_model::{Pod, WorkloadKind};

use self::gaps::Gap;
use super::pod::{self, Body, Status};
use super::{Input, Invalid};

thread_local!(static LAST: RefCell<Option<Pattern>> = const { RefCell::new(None) });

struct Pattern {
    text: Vec<u8>,
    /// Where replicas may differ, in order.
    gaps: Vec<(Range<usize>, Gap)>,
    pod: Pod,
    /// How many pods of its owner in a row have not matched.
    misses: u32,
}

pub(super) fn pod(input: Input<'_>) -> Result<Pod, Invalid> {
    LAST.with_borrow_mut(|last| {
        if let Some(pod) = last.as_mut().and_then(|last| last.read(input.json)) {
            return Ok(pod);
        }
        let (head, Body { spec, status }) = input.read()?;
        let pod = pod::pod(&head, &spec, &status);
        // The pods of these two each have a claim or a node's name of their own.
        let is_unique = pod.is_daemon() || pod.is_owned_by(&WorkloadKind::StatefulSet);
        if pod.owner.is_some() && !is_unique && !head.metadata.namespace.is_empty() {
            // Another owner's may all differ too, so a new pattern is tried less and less often.
            let misses = last.as_ref().filter(|last| last.pod.owner == pod.owner).map_or(0, |last| last.misses) + 1;
            if misses.is_power_of_two() {
                *last = Pattern::of(input.json, &pod, &status);
            }
            last.iter_mut().for_each(|last| last.misses = misses);
        }
        Ok(pod)
    })
}

impl Pattern {
    /// `json` is valid, and reads as this pod and status.
    fn of(json: &[u8], pod: &Pod, status: &Status<'_>) -> Option<Self> {
        Some(Self { text: json.to_vec(), gaps: gaps::of(json, status)?, pod: pod.clone(), misses: 0 })
    }

    /// `None` if the pod differs elsewhere, or is not valid: it is then read whole.
    fn read(&mut self, json: &[u8]) -> Option<Pod> {
        let start_of = |gap: usize| self.gaps.get(gap).map_or(self.text.len(), |(range, _)| range.start);
        let mut rest = json.strip_prefix(&self.text[..start_of(0)])?;
        let mut pod = Pod { restarts: 0, ..self.pod.clone() };
        for (number, (range, gap)) in self.gaps.iter().enumerate() {
            // What follows a value shows that it ends where the pattern's does.
            let same = rest.strip_prefix(&self.text[range.start..start_of(number + 1)]);
            rest = match same.filter(|_| !matches!(gap, Gap::Restarts)) {
                Some(rest) => rest,
                None => gap.fill(&mut pod, rest)?.strip_prefix(&self.text[range.end..start_of(number + 1)])?,
            };
        }
        self.misses = 0;
        rest.is_empty().then_some(pod)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use serde_json::{Value, json};
    use whatif_model::Kind;

    use super::*;
    use crate::convert::other::TOKEN_VOLUME;

    /// Those with different numbers differ wherever real replicas do.
    fn replica(number: u32) -> Value {
        let token = format!("{TOKEN_VOLUME}bcd{:02}", number * 7);
        let time = |second: u32| format!("2026-03-0{number}T10:00:{second:02}Z");
        let mounts = json!([{"name": token, "mountPath": "/token"}]);
        let container = json!({"name": "main", "resources": {"requests": {"cpu": "250m"}}, "volumeMounts": mounts});
        let volumes = json!([{"name": token, "projected": {"sources": []}},
            {"name": format!("{TOKEN_VOLUME}other"), "emptyDir": {}},
            {"name": "data", "persistentVolumeClaim": {"claimName": format!("{TOKEN_VOLUME}claim")}}]);
        let condition =
            |kind: &str, second| json!({"type": kind, "status": "True", "lastTransitionTime": time(second)});
        let status = |restarts: u32| {
            json!([{"name": "main", "restartCount": restarts, "containerID": number.to_string(),
                "state": {"running": {"startedAt": time(9)}}, "volumeMounts": mounts}])
        };
        json!({
            "metadata": {
                "name": "web-".repeat(number as usize), "generateName": "web-", "namespace": "shop", "uid": token,
                "creationTimestamp": time(0), "resourceVersion": number,
                "annotations": {"example.com/ip": format!("10.0.0.{number}"), whatif_model::keys::DELETION_COST: "5"},
                "ownerReferences": [{"kind": "ReplicaSet", "name": "web", "controller": true}],
            },
            "spec": {"containers": [container], "nodeName": format!("n{number}"), "priority": 10, "volumes": volumes},
            "status": {
                "phase": "Running", "startTime": time(2), "podIP": format!("10.0.0.{number}"),
                "conditions": [condition("Initialized", 3), condition("Ready", 4), condition("PodScheduled", 1), condition("Ready", 5)],
                "containerStatuses": status(40 / number), "initContainerStatuses": status(11 * number),
            },
        })
    }

    /// What the pod comes to after `earlier` was read, and whether that was of use.
    fn read_after(earlier: Option<&[u8]>, json: &[u8]) -> (Result<Pod, String>, bool) {
        LAST.take();
        let in_another_namespace = |json| Input { default_namespace: "other", ..Input::new(Kind::Pod, json) };
        earlier.into_iter().for_each(|earlier| drop(pod(in_another_namespace(earlier))));
        let is_short = LAST.with_borrow_mut(|last| last.as_mut().is_some_and(|last| last.read(json).is_some()));
        (pod(Input::new(Kind::Pod, json)).map_err(|error| error.to_string()), is_short)
    }

    #[test]
    fn a_replica_with_any_byte_changed_reads_as_it_does_alone_in_either_order() {
        let (mut dice, mut shortened) = (fastrand::Rng::with_seed(0), 0);
        for write in [serde_json::to_vec, serde_json::to_vec_pretty] {
            let [first, second] = [replica(1), replica(2)].map(|it| write(&it).unwrap());
            assert_eq!(read_after(Some(&first), &second), (read_after(None, &second).0, true));
            for at in 0..second.len() {
                for byte in [b'7', *dice.choice(b"\"\\{}[],: q\xff").unwrap()] {
                    let mut changed = second.clone();
                    changed[at] = byte;
                    for (earlier, json) in [(&first, &changed), (&changed, &first), (&changed, &changed)] {
                        let (pod, is_short) = read_after(Some(earlier), json);
                        assert_eq!(pod, read_after(None, json).0, "{}", String::from_utf8_lossy(&changed));
                        shortened += usize::from(is_short && earlier != json);
                    }
                }
            }
        }
        assert!(shortened > 1000, "only {shortened}");
    }

    fn pointers(value: &Value) -> Vec<String> {
        let below = |step: String, value| pointers(value).into_iter().map(move |rest| format!("/{step}{rest}"));
        let members = value.as_object().into_iter().flatten().flat_map(|(key, it)| below(key.replace('/', "~1"), it));
        let elements =
            value.as_array().into_iter().flatten().enumerate().flat_map(|(at, it)| below(at.to_string(), it));
        members.chain(elements).chain([String::new()]).collect()
    }

    #[test]
    fn replicas_with_any_value_replaced_read_as_they_do_alone() {
        let others =
            [json!(null), json!(""), json!("False"), json!(-1), json!([]), json!({"waiting": {"reason": "x"}})];
        for (pointer, other) in pointers(&replica(1)).iter().cartesian_product(&others) {
            let both = |number| {
                let mut changed = replica(number);
                *changed.pointer_mut(pointer).unwrap() = other.clone();
                [replica(number), changed].map(|it| serde_json::to_vec(&it).unwrap())
            };
            for (earlier, json) in both(1).iter().cartesian_product(&both(2)) {
                assert_eq!(read_after(Some(earlier), json).0, read_after(None, json).0, "{pointer}: {other}");
            }
        }
    }

    #[test]
    fn a_repeated_key_counts_as_it_does_alone() {
        let repeats = [
            (r#""status":{"#, r#""spec":null,"status":{"#),
            (r#""status":{"#, r#""sp\u0065c":{"nodeName":"n9"},"status":{"#),
            (r#""priority""#, r#""nodeName":"n9","priority""#),
            (r#""state""#, r#""restartCount":1,"state""#),
        ];
        for (plain, repeat) in repeats {
            let both = |number| [replica(number).to_string(), replica(number).to_string().replace(plain, repeat)];
            for (earlier, json) in both(1).iter().cartesian_product(&both(2)) {
                let [earlier, json] = [earlier, json].map(String::as_bytes);
                assert_eq!(read_after(Some(earlier), json).0, read_after(None, json).0, "{repeat}");
            }
        }
    }
}
