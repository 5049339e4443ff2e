//! On random clusters, the headline, the verdict and the findings tell one story.

use std::collections::BTreeSet;

use fastrand::Rng;
use regex::Regex;
use whatif_api::{Options, Request};

use super::*;

const NODES: [&str; 5] = ["n1", "n2", "n3", "n4", "n5"];

/// What a headline says of a number of pods, and the topic of the findings that list them.
const HARMS: [(&str, &str); 7] = [
    ("cannot be evicted", "blocked"),
    ("would be killed at the drain timeout", "forced"),
    ("would stay Pending", "pending"),
    ("would be refused", "refused"),
    ("would be stuck", "stuck"),
    ("would be preempted", "preempted"),
    ("would be lost", "lost"),
];

fn random(rng: &mut Rng) -> Sketch {
    let mut sketch =
        Sketch::with_nodes(&[4; 5]).object("scheduling.k8s.io/v1", "PriorityClass", "high", json!({"value": 9}));
    for (node, zone) in NODES.iter().zip(["a", "a", "b", "b", "c"]) {
        sketch = labelled(sketch, node, json!({"topology.kubernetes.io/zone": zone}));
    }
    let mut pods = 0;
    for app in ["web", "a-workload-with-a-name-as-long-as-helm-makes-them", "db"] {
        let homes: Vec<&str> = ["n1"].into_iter().chain(NODES[1..].iter().copied().filter(|_| rng.bool())).collect();
        let rule = [json!({}), apart(app), json!({"priorityClassName": "high", "priority": 9})][rng.usize(..3)].clone();
        let spec = merge(cpu(["500m", "1200m"][rng.usize(..2)]), &rule);
        sketch =
            if app == "db" { sketch.stateful_set(app, &homes, spec) } else { sketch.deployment(app, &homes, spec) };
        if rng.u8(..3) == 0 {
            sketch = sketch.budget(app, json!({"maxUnavailable": rng.u8(..2)}));
        }
        pods += homes.len();
    }
    if rng.u8(..3) == 0 {
        sketch = sketch.pod("debug", "debug", "n1", json!({}));
    }
    if rng.bool() {
        let hard = json!({"pods": (pods + rng.usize(..6)).saturating_sub(1)});
        sketch =
            sketch.object("v1", "ResourceQuota", "pods", json!({"spec": {"hard": hard}, "status": {"hard": hard}}));
    }
    sketch
}

fn questions(rng: &mut Rng) -> [(&'static str, Value); 9] {
    [
        ("drain", json!({"nodes": &NODES[..rng.usize(1..4)]})),
        ("outage", json!({"zones": ["a"], "nodesDeleted": rng.bool()})),
        ("upgrade", json!({"provider": rng.choice(["eks", "gke", "kured"])})),
        ("scale", json!({"workload": "shop/Deployment/web", "add": rng.u8(1..25)})),
        ("scale", json!({"workload": "shop/StatefulSet/db", "add": rng.u8(1..25)})),
        ("apply", json!({"restart": ["shop/Deployment/web", "shop/StatefulSet/db"]})),
        ("pending", json!({})),
        ("audit", json!({})),
        ("consolidate", json!({})),
    ]
}

#[test]
fn headlines_verdicts_and_findings_agree() {
    let patterns = HARMS.map(|(harm, _)| Regex::new(&format!(r"(\d+)(?: pods?)? {harm}")).unwrap());
    let down = Regex::new(r"(\d+) workloads? would have no Ready pod(\.| for)").unwrap();
    let mut counted = BTreeSet::new();
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let cluster = whatif_load::fixture(&random(rng).text());
        for (name, body) in questions(rng) {
            let request = merge(body, &json!({"noRemedies": true})).to_string();
            let Request { question, scenario } = Request::from_json(name, request.as_bytes()).unwrap();
            let options = Options { scenario, assume_complete: true, ..Options::default() };
            let answer = json!(whatif_api::answer(&cluster, &options, &question, &Default::default()).unwrap());
            let headline = answer["otherwise"].as_str().or(answer["headline"].as_str()).unwrap();
            let context = format!("seed {seed}, {name} {request}: {headline}\n{:#}", answer["findings"]);
            assert!(headline.chars().count() <= 130 && !headline.contains(". "), "{context}");
            assert_eq!(answer["ok"] == true, answer["verdict"] == "yes", "{context}");
            let is_doubted = list(&answer["warnings"]).iter().any(|it| it["underminesYes"] == true);
            assert!(answer["verdict"] == "no" || is_doubted == (answer["verdict"] == "unsure"), "{context}");
            let Some(findings) = answer["findings"].as_array() else { continue };

            let has_error = findings.iter().any(|it| it["severity"] == "error");
            let is_stuck = list(&answer["rollouts"]).iter().any(|it| it["completes"] == false);
            assert_eq!(answer["verdict"] == "no", has_error || is_stuck, "{context}");
            let under = |topic: &'static str| findings.iter().filter(move |it| it["topic"] == topic);
            for ((_, topic), pattern) in HARMS.iter().zip(&patterns) {
                let Some(said) = pattern.captures(headline) else { continue };
                let pods: BTreeSet<_> = under(topic).flat_map(|it| list(&it["pods"])).map(Value::to_string).collect();
                assert_eq!(said[1], pods.len().to_string(), "{context}");
                counted.insert(*topic);
            }
            if let Some(said) = down.captures(headline).filter(|_| name != "outage") {
                assert_eq!(said[1], under("down").count().to_string(), "{context}");
            }
        }
    }
    assert!(counted.is_superset(&["blocked", "pending", "refused"].into()), "{counted:?}");
}
