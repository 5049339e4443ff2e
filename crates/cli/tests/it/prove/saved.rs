//! `--save`, `--show` and `--compare`.

use std::fs;

use serde_json::{Value, json};

use super::prove;
use super::server::{Reply, Server};
use crate::run::{warning_codes, whatif};

#[test]
fn secrets_reach_the_server_and_nothing_else() {
    let (server, folder) = (Server::healthy(), tempfile::tempdir().unwrap());
    let (file, headers) = (folder.path().join("run.json"), folder.path().join("headers"));
    fs::write(&headers, "Cookie: secret\r\n\r\n").unwrap();
    let run = whatif(&format!(
        "prove http://ann:secret@{}/cart?key=secret -X put -H 'X-Key: secret' -H @{} --body secret --wide \
         --save {} --baseline 200ms --tail 0 -- true --token=secret",
        server.address,
        headers.display(),
        file.display(),
    ));
    let saved = fs::read_to_string(file).unwrap();
    assert_eq!(run.code, 0, "{run:?}");
    assert!(!(run.screen() + &saved).contains("secret") && !saved.contains("YW5u"), "{run:?} {saved}");
    let heard = &server.heard()[0];
    for line in
        ["PUT /cart?key=secret HTTP/1.1", "x-key: secret", "cookie: secret", "authorization: Basic YW5uOnNlY3JldA=="]
    {
        assert!(heard.head.lines().any(|sent| sent == line), "{line} in {}", heard.head);
    }
    assert_eq!(heard.body, b"secret");
}

#[test]
fn a_comparison_takes_its_verdict_from_the_later_run() {
    let server = Server::start(|earlier| Reply::Status(if earlier < 4 { 503 } else { 200 }));
    let folder = tempfile::tempdir().unwrap();
    let [before, after] = ["before", "after"].map(|name| folder.path().join(name).display().to_string());
    assert_eq!(prove(&server, &format!("--duration 200ms --save {before}"))["ok"], false);
    let answer = prove(&server, &format!("--duration 200ms --rate 100 --save {after} --compare {before}"));
    assert_eq!(answer["headline"], "0 of 20 requests failed in 1 s; before, 4 of 10 failed.");
    assert_eq!((&answer["ok"], &answer["before"]["failures"]), (&json!(true), &json!({"503": 4})));
    assert!(warning_codes(&answer).contains(&"runs-differ"));
    assert_eq!(whatif(&format!("prove --show {after} --compare {before} -o json")).json(), answer);
    assert_eq!(whatif(&format!("prove --show {before} --compare {after}")).code, 1);
    assert!(
        whatif(&format!("prove {} --save {before} --compare {before}", server.url())).error().contains("another name")
    );
}

#[test]
fn only_a_run_is_replaced() {
    let (server, folder) = (Server::healthy(), tempfile::tempdir().unwrap());
    let file = folder.path().join("run.json");
    let arguments = format!("prove {} --duration 100ms --save {}", server.url(), file.display());
    assert_eq!((whatif(&arguments).code, whatif(&arguments).code), (0, 0));
    fs::write(&file, "{}").unwrap();
    assert!(whatif(&arguments).error().contains("it exists"));
    assert_eq!((fs::read_to_string(&file).unwrap().as_str(), fs::read_dir(&folder).unwrap().count()), ("{}", 1));
}

#[test]
fn a_damaged_newer_or_empty_run_is_never_a_yes() {
    let (server, folder) = (Server::start(|_| Reply::Status(502)), tempfile::tempdir().unwrap());
    let file = folder.path().join("run.json");
    prove(&server, &format!("--duration 100ms --save {}", file.display()));
    let sound: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    let show = |changes: Value| {
        let mut run = sound.clone();
        run.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        fs::write(&file, run.to_string()).unwrap();
        whatif(&format!("prove -o json --show {}", file.display()))
    };
    assert!(show(json!({"version": 2})).error().contains("it has format 2"));
    assert!(show(json!({"rate": "fast"})).error().contains("damaged"));
    assert!(show(json!({"failed": 0, "failures": {}})).error().contains("do not add up"));
    let empty = show(json!({"requests": 0, "failed": 0, "failures": {}, "timeline": []})).json();
    assert_eq!((&empty["ok"], &empty["verdict"]), (&json!(false), &json!("noLoad")));
}

#[test]
fn events_stand_beside_the_second_in_which_they_came() {
    let (server, folder) =
        (Server::start(|earlier| Reply::Status([200, 502][earlier / 4 % 2])), tempfile::tempdir().unwrap());
    let file = folder.path().join("run.json");
    prove(&server, &format!("--rate 4 --duration 2s --save {}", file.display()));
    let mut run: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    let states = ["Pending", "starting on n2", "Ready on n2", "not Ready on n2", "terminating on n1\u{1b}[2J"];
    run["events"] = states.map(|state| json!({"at": 1.5, "object": "pod shop/web", "state": state})).into();
    fs::write(&file, run.to_string()).unwrap();
    let screen = whatif(&format!("prove --show {}", file.display())).stdout;
    let row = screen.lines().find(|line| line.trim_start().starts_with("1  4 × 502")).expect(&screen);
    assert!(row.contains("pod shop/web terminating on n1") && !screen.contains('\u{1b}'), "{screen}");
}
