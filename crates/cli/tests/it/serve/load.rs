//! Mixed questions from several clients while a real cluster changes, held to the command line's answers.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use whatif_testkit::proxy::Plain;
use whatif_testkit::sketch::{Sketch, cpu};
use whatif_testkit::{ControlPlane, eventually};

use super::client::Served;
use crate::live::lab;
use crate::run::whatif;

const CLIENTS: usize = 4;
const MAX_REQUESTS_EACH: usize = 2_000;
const PAUSE: Duration = Duration::from_millis(80);

/// As a command, and as the body for its route.
const QUESTIONS: [(&str, &str); 6] = [
    ("fit --cpu 3", r#"{"cpu": "3"}"#),
    ("drain n1", r#"{"nodes": ["n1"]}"#),
    ("scale deploy/web --add 3", r#"{"workload": "deploy/web", "add": 3}"#),
    ("pending", "{}"),
    ("consolidate", "{}"),
    ("audit", "{}"),
];

/// Single writes, so that the cluster has no state between two of them.
fn changes() -> Vec<(&'static str, Value)> {
    let made = |sketch: Sketch| sketch.0.into_iter().next_back().unwrap();
    let pod = |name, node| made(Sketch::default().pod(name, name, node, cpu("3")));
    let budget = made(Sketch::default().budget("web", json!({"minAvailable": 2})));
    vec![
        // Its name sorts first, though it comes last.
        ("POST /api/v1/nodes", made(Sketch::default().node("n0", 4))),
        ("POST /api/v1/namespaces/shop/pods", pod("big", "n3")),
        ("POST /apis/policy/v1/namespaces/shop/poddisruptionbudgets", budget),
        ("PATCH /api/v1/nodes/n0", json!({"spec": {"unschedulable": true}})),
        ("POST /api/v1/namespaces/shop/pods", pod("awaited", "")),
        ("DELETE /api/v1/nodes/n2", json!({})),
        ("DELETE /api/v1/namespaces/shop/pods/web-v1-1", json!({"gracePeriodSeconds": 0})),
    ]
}

/// An answer, which must be about one of `states`.
struct Sample {
    question: usize,
    states: std::ops::RangeInclusive<usize>,
    generation: String,
    answer: Value,
}

struct Trial {
    server: Served,
    /// The last state that the server was seen to be in.
    seen: AtomicUsize,
    /// The last state that the cluster may have reached.
    begun: AtomicUsize,
    is_over: AtomicBool,
}

/// Stops the clients even if the test fails.
struct Ending<'a>(&'a AtomicBool);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

impl Trial {
    fn ask(&self, question: usize) -> Sample {
        let ((command, body), oldest) = (QUESTIONS[question], self.seen.load(SeqCst));
        let target = format!("POST /api/v1/{}", command.split(' ').next().unwrap());
        let reply = self.server.send(&target, &[], body.as_bytes());
        let generation = reply.headers.get("whatif-generation").cloned().unwrap_or_default();
        Sample { question, generation, answer: timeless(reply.ok()), states: oldest..=self.begun.load(SeqCst) }
    }

    fn turns(&self) -> impl Iterator<Item = usize> {
        (0..MAX_REQUESTS_EACH).take_while(|_| !self.is_over.load(SeqCst)).inspect(|_| thread::sleep(PAUSE))
    }

    fn client(&self, number: usize) -> Vec<Sample> {
        let turn = |turn: usize| {
            self.server.get(["map", "status", "summary"][turn % 3]);
            self.ask((number + turn) % QUESTIONS.len())
        };
        self.turns().map(turn).collect()
    }

    /// Changes that make new generations, and no difference to any answer.
    fn churn(&self, api: &Plain) {
        for turn in self.turns() {
            let labels = json!({"metadata": {"labels": {"turn": turn.to_string()}}});
            api.write("PATCH /api/v1/namespaces/shop/pods/loose", &labels);
        }
    }

    /// Returns the command line's answers for the state that the cluster is in, once the server has got there.
    fn settle(&self, state: usize, flags: &str) -> Vec<Value> {
        let ask = |(command, _)| timeless(whatif(&format!("{command} {flags} -o json")).json());
        let answers: Vec<_> = QUESTIONS.into_iter().map(ask).collect();
        for (question, expected) in answers.iter().enumerate() {
            let what = format!("in state {state}, {expected}\nand not {}", self.ask(question).answer);
            eventually(&what, || self.ask(question).answer == *expected);
        }
        self.seen.store(state, SeqCst);
        answers
    }
}

/// A machine that is very busy can be slow to renew a watch, and the server is right to say so.
fn timeless(mut answer: Value) -> Value {
    answer["warnings"].as_array_mut().unwrap().retain(|warning| warning["code"] != "stale-data");
    answer
}

#[test]
fn each_answer_is_that_of_a_state_that_the_cluster_was_in() {
    let Some(plane) = ControlPlane::start(&lab::objects(), &[]) else { return };
    let (api, flags) = (Plain::start(&plane), format!("--kubeconfig {} --context lab", plane.kubeconfig.display()));
    let trial = &Trial { server: Served::start(&flags), seen: 0.into(), begun: 0.into(), is_over: false.into() };
    let (expected, samples) = thread::scope(|scope| {
        let ending = Ending(&trial.is_over);
        let clients: Vec<_> = (0..CLIENTS).map(|number| scope.spawn(move || trial.client(number))).collect();
        scope.spawn(|| trial.churn(&api));
        let mut expected = vec![trial.settle(0, &flags)];
        for (target, body) in changes() {
            trial.begun.store(expected.len(), SeqCst);
            api.write(target, &body);
            expected.push(trial.settle(expected.len(), &flags));
        }
        drop(ending);
        (expected, clients.into_iter().flat_map(|client| client.join().unwrap()).collect::<Vec<_>>())
    });
    assert!(expected.windows(2).all(|pair| pair[0] != pair[1]), "each change must show in some answer");

    let mut generations = BTreeMap::new();
    for Sample { question, states, generation, answer } in &samples {
        let possible = generations.entry(generation).or_insert_with(|| (0..expected.len()).collect::<Vec<_>>());
        possible.retain(|state| states.contains(state) && expected[*state][*question] == *answer);
        assert!(!possible.is_empty(), "generation {generation} is none of the states {states:?}: {answer}");
    }
    assert!(generations.len() > expected.len(), "only {} generations were seen", generations.len());
}
