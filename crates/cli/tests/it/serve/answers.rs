//! The routes of the questions.

use serde_json::{Value, json};
use whatif_testkit::eventually;

use super::client::{STREAMED, Served, list};
use crate::run::{piped, whatif};

const POD: &str = "{apiVersion: v1, kind: Pod, metadata: {name: big}, spec: {containers: [{name: a, image: a, \
    resources: {requests: {cpu: 3}}}]}}";

#[test]
fn answers_are_those_of_the_command_line() {
    let server = Served::start("--demo shop --packing --kube-version 1.33.4");
    let flags: Vec<_> = list(&server.get("status")["flags"]).iter().map(|it| it.as_str().unwrap().to_owned()).collect();
    let added = json!({"workload": "shop/Deployment/web", "add": 9, "addNodes": ["m5.2xlarge:1"], "trials": 2});
    for (arguments, body) in [
        ("summary", json!({})),
        ("pending", json!({})),
        ("drain ip-10-0-1-17", json!({"nodes": ["ip-10-0-1-17"]})),
        ("fit -f -", json!({"manifest": POD})),
        ("scale shop/Deployment/web --add 9 --add-nodes m5.2xlarge:1 --trials 2", added),
    ] {
        let expected = piped(&format!("{arguments} {} -o json", flags.join(" ")), POD).json();
        assert_eq!(server.post(arguments.split(' ').next().unwrap(), &body).ok(), expected, "{arguments}");
    }
    assert_eq!(server.get("summary"), server.send("POST /api/v1/summary", &[], b"").ok());
}

#[test]
fn every_question_is_described_and_nothing_else_has_a_route() {
    let server = Served::start("--demo shop");
    let document = server.get("openapi.json");
    assert_eq!(document, serde_json::from_str::<Value>(&whatif("serve --openapi").stdout).unwrap());
    let resolve = |schema: &Value| document.pointer(&schema["$ref"].as_str().unwrap()[1..]).unwrap();
    for name in whatif_api::Question::NAMES {
        let body = &document["paths"][format!("/api/v1/{name}")]["post"]["requestBody"];
        assert!(
            resolve(&body["content"]["application/json"]["schema"])["properties"]["addNodes"].is_object(),
            "{name}"
        );
        assert_eq!(server.post(name, &json!({"path": "x"})).problem(400)["field"], "path", "{name}");
    }
    for name in ["snapshot", "export-site", "prove", "serve"] {
        server.post(name, &json!({})).problem(404);
    }
    assert_eq!(server.post("drian", &json!({})).problem(404)["suggestions"], json!(["drain"]));
    let reply = server.send("GET /api/v1/drain", &[], b"");
    assert_eq!(reply.headers["allow"], "POST");
    reply.problem(405);
}

#[test]
fn problems_name_the_field() {
    let server = Served::start("--demo shop");
    for (route, body, status, field) in [
        ("drain", json!({"nodes": [7]}), 400, "nodes[0]"),
        ("drain", json!({"nodes": ["ip-10-0-1-1"]}), 404, "nodes"),
        ("drain", json!({"nodes": ["ip-10-0-1-17"], "trials": -1}), 400, "trials"),
        ("check", json!({"sources": [["chart", POD]]}), 400, "sources[0]"),
        ("scale", json!({}), 400, "workload"),
        ("scale", json!({"workload": "ops/Pod/debug"}), 422, "workload"),
        ("fit", json!({"manifest": "a: ["}), 400, "manifest"),
    ] {
        assert_eq!(server.post(route, &body).problem(status)["field"], field, "{body}");
    }
    let problem = server.post("fit", &json!({"memory": "4Gx"})).problem(400);
    assert_eq!((&problem["field"], &problem["pointer"]["text"]), (&json!("memory"), &json!("4Gx")));
    server.send("POST /api/v1/drain", &[STREAMED], b"{\"nodes\": [").problem(400);
    server.send("POST /api/v1/fit", &[], &vec![b' '; (16 << 20) + 1]).problem(413);
}

#[test]
fn a_stream_ends_with_the_same_answer() {
    let server = Served::start("--demo shop");
    let text = server.send("POST /api/v1/audit", &[STREAMED], b"").text();
    let mut lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines.pop().unwrap(), json!({"answer": server.post("audit", &json!({})).ok(), "generation": 1}));
    assert!(lines.iter().all(|line| line["progress"]["done"].is_u64()), "{lines:?}");
}

#[test]
fn the_last_audit_needs_no_simulation_until_the_question_or_the_source_is_another() {
    let server = Served::start("--demo shop --max-simulations 1");
    let question = json!({"noRemedies": true});
    let first = server.post("audit", &question).ok();

    let busy = server.begin("POST /api/v1/audit", &[], br#"{"trials": 1000}"#);
    eventually("it is running", || server.metrics()["simulations_running"] == 1);
    assert_eq!(server.post("audit", &question).ok(), first);
    let mut streamed = server.send("POST /api/v1/audit", &[STREAMED], question.to_string().as_bytes());
    assert_eq!(streamed.next(), json!({"answer": first, "generation": 1}));
    server.post("audit", &json!({"noRemedies": true, "only": ["drain"]})).problem(429);
    server.post("upgrade", &question).problem(429);

    drop(busy);
    eventually("it has stopped", || server.metrics()["simulations_running"] == 0);
    server.post("source", &json!({"kind": "demo", "name": "gpu"})).ok();
    assert_ne!(server.post("audit", &question).ok()["trials"], first["trials"]);
}

#[test]
fn long_simulations_are_limited_stall_nothing_and_stop_with_their_clients() {
    let server = Served::start("--demo-nodes 60 --max-simulations 2");
    let endless = br#"{"trials": 1000}"#;
    let mut streamed = server.send("POST /api/v1/audit", &[STREAMED], endless);
    assert!(streamed.next()["progress"].is_object());
    server.post("drain", &json!({"nodes": ["ip-10-0-1-11"], "trials": 3})).ok();

    let plain = server.begin("POST /api/v1/audit", &[], endless);
    eventually("both are running", || server.metrics()["simulations_running"] == 2);
    let refused = server.post("pending", &json!({}));
    assert_eq!(refused.headers["retry-after"], "1");
    refused.problem(429);
    assert_eq!(list(&server.get("map")["nodes"]["name"]).len(), 60);

    drop((streamed, plain));
    eventually("both have stopped", || server.metrics()["simulations_running"] == 0);
    server.post("pending", &json!({})).ok();
    assert_eq!(server.metrics()["simulations_refused_total"], 1);
}

#[test]
fn metrics_count_what_the_answers_say() {
    let server = Served::start("--demo shop");
    eventually("the assessment", || server.metrics().contains_key("undrainable_nodes"));
    let (metrics, audit) = (server.metrics(), server.post("audit", &json!({"noRemedies": true})).ok());
    let fails = |node: &&Value| server.post("drain", &json!({"nodes": [node], "noRemedies": true})).ok()["ok"] == false;
    let undrainable = list(&server.get("map")["nodes"]["name"]).iter().filter(fails).count();
    let is_down = |risk: &Value| risk["event"] == "zoneLoss" && risk["harm"] == "down";
    let down = list(&audit["workloads"]).iter().filter(|it| list(&it["risks"]).iter().any(is_down)).count();
    let removable = list(&server.post("consolidate", &json!({})).ok()["plan"]).len();
    let names = ["undrainable_nodes", "zone_loss_workloads_down", "removable_nodes", "budgets_at_zero", "pending_pods"];
    assert_eq!(names.map(|name| metrics[name] as usize), [undrainable, down, removable, 1, 2]);
    assert!(undrainable * down * removable > 0);
    let risks = metrics.keys().filter(|it| it.starts_with("workload_risk{") && it.contains(r#"state="failing""#));
    assert_eq!(risks.clone().count(), list(&audit["risks"]).iter().filter(|it| it["fails"] == true).count());
    assert_eq!(risks.filter(|it| it.contains(r#"workload="catalog-db",rule="blocks-drain""#)).count(), 1);

    server.post("source", &json!({"kind": "demo", "name": "gpu"})).ok();
    let removable = list(&server.post("consolidate", &json!({})).ok()["plan"]).len() as u64;
    eventually("the next assessment", || server.metrics().contains_key("removable_nodes"));
    assert_eq!(server.metrics()["removable_nodes"], removable);
}
