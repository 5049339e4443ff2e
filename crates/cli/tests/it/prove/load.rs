//! What is sent, what is counted, and the verdict.

use std::collections::BTreeSet;
use std::process::{Child, Command};
use std::time::Duration;

use serde_json::{Value, json};
use whatif_testkit::eventually;

use super::server::{Reply, Server};
use super::{finish, prove};
use crate::run::{command, warning_codes, whatif};

const BRIEFLY: &str = "--baseline 200ms --tail 200ms";

fn signal(child: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

#[test]
fn every_request_is_sent_once_on_the_connection_asked_for() {
    for (connections, fresh) in [("keep-alive", 0), ("mixed", 30), ("fresh", 60)] {
        let server = Server::healthy();
        let answer = prove(&server, &format!("--rate 40 --duration 1500ms --connections {connections}"));
        assert_eq!((&answer["verdict"], &answer["requests"]), (&json!("proved"), &json!(60)), "{answer}");
        assert_eq!((&answer["timeline"][0]["requests"], &answer["timeline"][1]["requests"]), (&json!(40), &json!(20)));
        assert_eq!((&answer["fresh"]["requests"], &answer["events"]), (&json!(fresh), &Value::Null));

        let heard = server.heard();
        assert_eq!(heard.len(), 60);
        assert_eq!(heard.iter().filter(|request| request.head.contains("connection: close")).count(), fresh);
        let opened = heard.iter().map(|request| request.connection).collect::<BTreeSet<_>>().len();
        assert!(if fresh == 60 { opened == 60 } else { (fresh + 8..60).contains(&opened) }, "{connections}: {opened}");
    }
}

#[test]
fn each_failure_is_named_and_never_retried() {
    const REPLIES: [Reply; 10] = [
        Reply::Status(201),
        Reply::Status(404),
        Reply::Status(302),
        Reply::Status(502),
        Reply::Last(""),
        Reply::Reset,
        Reply::Last("HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nhalf"),
        Reply::Last("SSH-2.0-OpenSSH\r\n\r\n"),
        Reply::Raw("HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n0\r\ngrpc-status: 14\r\n\r\n"),
        Reply::Silence,
    ];
    let server = Server::start(|earlier| REPLIES[earlier % REPLIES.len()]);
    let answer = prove(&server, "--rate 20 --duration 1s --timeout 4s --accept 404 --body hello --connections fresh");
    let failures =
        json!({"302": 2, "502": 2, "closed": 2, "grpc-14": 2, "protocol": 2, "reset": 2, "timeout": 2, "truncated": 2});
    assert_eq!((&answer["failures"], &answer["verdict"]), (&failures, &json!("requestsFailed")));
    assert_eq!(server.heard().len(), 20);
}

#[test]
fn a_kept_connection_that_dies_under_a_request_is_a_failure() {
    let server = Server::start(|earlier| if earlier == 20 { Reply::Last("") } else { Reply::Status(200) });
    let answer = prove(&server, "--rate 30 --duration 1s --connections keep-alive");
    assert_eq!((&answer["keepAlive"]["failures"], server.heard().len()), (&json!({"closed": 1}), 30));
}

#[test]
fn a_server_that_announces_each_close_loses_nothing() {
    let server = Server::start(|_| Reply::Last("HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: 0\r\n\r\n"));
    let answer = prove(&server, "--rate 60 --duration 1s --connections keep-alive");
    assert_eq!((&answer["failures"], server.heard().len()), (&json!({}), 60));
}

#[test]
fn a_server_that_hangs_does_not_slow_the_load() {
    let server = Server::start(|_| Reply::Silence);
    let answer = prove(&server, "--rate 40 --duration 1s --timeout 3s");
    assert_eq!((&answer["failures"], server.heard().len()), (&json!({"timeout": 40}), 40));
    assert!(answer["latencyMs"]["p50"].as_f64().unwrap() >= 3000.0);
}

#[test]
fn a_pause_of_the_load_counts_as_latency_and_weakens_the_yes() {
    let server = Server::healthy();
    let child = command(&format!("prove {} --rate 20 --duration 4s -o json", server.url())).spawn().unwrap();
    eventually("the first request", || !server.heard().is_empty());
    signal(&child, "STOP");
    std::thread::sleep(Duration::from_millis(2200));
    signal(&child, "CONT");
    let answer = finish(child).json();
    assert_eq!((&answer["requests"], warning_codes(&answer)), (&json!(80), vec!["load-uneven"]));
    assert!(answer["latencyMs"]["p90"].as_f64().unwrap() > 1000.0, "{answer}");
}

#[test]
fn the_command_runs_as_given_between_a_baseline_and_a_tail() {
    let server = Server::healthy();
    let script = r#"sh -c 'echo "$0"; sleep 1.2' '$HOME; *'"#;
    let run = whatif(&format!("prove {} -o json --baseline 1s --tail 1s -- {script}", server.url()));
    let answer = run.json();
    assert_eq!((run.stderr.as_str(), &answer["verdict"]), ("$HOME; *\n", &json!("proved")));
    let requests = ["baseline", "command", "tail"].map(|phase| answer["phases"][phase]["requests"].as_u64().unwrap());
    assert!(requests.iter().all(|requests| *requests >= 50), "{requests:?}");
    assert_eq!(requests.iter().sum::<u64>(), server.heard().len() as u64);
}

#[test]
fn nothing_is_proved_without_load_or_by_a_command_that_fails() {
    let server = Server::healthy();
    let failed = prove(&server, &format!("{BRIEFLY} -- sh -c 'exit 3'"));
    assert_eq!((&failed["ok"], &failed["verdict"]), (&json!(false), &json!("commandFailed")));
    assert_eq!((&failed["failed"], &failed["command"]["exitCode"]), (&json!(0), &json!(3)));
    assert_eq!(prove(&server, &format!("{BRIEFLY} -- sh -c 'kill -9 $$'"))["verdict"], "commandFailed");
    let missing = whatif(&format!("prove {} {BRIEFLY} -- 'no-such-program --flag'", server.url()));
    assert!(missing.error().contains("no shell"));
}

#[test]
fn the_command_is_not_run_when_the_url_never_worked() {
    // Bound but not listening, so that nothing else can have the port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let run = whatif(&format!("prove http://{} -o json {BRIEFLY} -- echo ran", socket.local_addr().unwrap()));
    let answer = run.json();
    assert_eq!((&answer["verdict"], run.stderr.as_str()), (&json!("baselineFailed"), ""));
    assert_eq!(answer["failures"], json!({"refused": answer["requests"]}));
}

#[test]
fn an_interrupt_reaches_the_command_and_keeps_the_counts() {
    let (server, folder) = (Server::healthy(), tempfile::tempdir().unwrap());
    let (started, file) = (folder.path().join("started"), folder.path().join("run.json"));
    let script = format!("sh -c 'touch {}; exec sleep 100'", started.display());
    let arguments = format!("prove {} -o json --baseline 200ms --save {} -- {script}", server.url(), file.display());
    let child = command(&arguments).spawn().unwrap();
    eventually("the command to start", || started.exists());
    signal(&child, "TERM");
    let answer = finish(child).json();
    assert_eq!((&answer["verdict"], &answer["command"]["exitCode"]), (&json!("interrupted"), &Value::Null));
    assert_eq!((&answer["requests"], &answer["failed"]), (&json!(server.heard().len()), &json!(0)));
    assert_eq!(whatif(&format!("prove --show {} -o json", file.display())).json(), answer);
}

#[test]
fn bad_flags_are_refused_before_anything_is_sent() {
    let server = Server::healthy();
    let cases = [
        ("--rate 0", "--rate"),
        ("--duration 0s", "more than zero"),
        ("--duration 99999999999999", "24h"),
        ("--duration 1s -- true", "--duration"),
        ("--tail 1s", "COMMAND"),
        ("-H nonsense", "Name: value"),
        ("-X 'G T'", "--method"),
        ("--body-file no-such-file", "no-such-file"),
        ("--connect-to 127.0.0.1", "HOST:PORT"),
        ("--demo shop", "whatif traffic"),
        ("--with fix.yaml", "what really runs"),
        ("-n shop", "--context"),
        ("--token t", "Authorization"),
        ("--insecure-skip-tls-verify", "--insecure"),
        ("--kubeconfig no-such-file", "no-such-file"),
        ("--save no-such-folder/run.json", "folder does not exist"),
        ("--compare Cargo.toml", "not written by"),
        ("--show run.json", "--show"),
    ];
    for (flags, expected) in cases {
        let run = whatif(&format!("prove {} {flags}", server.url()));
        assert!(run.error().contains(expected), "{flags}: {run:?}");
    }
    assert!(server.heard().is_empty());
}
