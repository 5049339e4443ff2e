//! Shell completion, from files and demos. `plugin.rs` has it from a live cluster.

use std::net::TcpListener;

use serde_json::json;

use crate::interface::dump;
use crate::run::{OnDisk, Run, whatif};

/// The candidates of a reply, without their descriptions, and `FILES` if the shell is to add those.
#[track_caller]
pub fn candidates(run: &Run) -> String {
    assert_eq!(run.code, 0, "{run:?}");
    let words = run.stdout.lines().filter(|line| *line != ":4").map(|line| if line == ":0" { "FILES" } else { line });
    words.map(|line| line.split('\t').next().unwrap()).collect::<Vec<_>>().join(" ")
}

/// Completes the last word of `line`, which is empty after a space.
#[track_caller]
fn complete(line: &str) -> String {
    let run = whatif(&format!("__complete {line}{}", if line.ends_with(' ') { "''" } else { "" }));
    assert_eq!(run.stderr, "");
    candidates(&run)
}

#[test]
fn each_argument_gets_its_own_kind_of_name() {
    for (line, expected) in [
        ("dr", "drain"),
        ("drain --pod", "--pod-selector"),
        ("--demo ", "shop gpu storage karpenter"),
        ("--demo=s", "shop storage"),
        ("drain --demo shop ip-10-0-1-17 ip-10-0-2-2", "ip-10-0-2-202 ip-10-0-2-23"),
        ("--demo shop apply --during-drain ip-10-0-2-6", "ip-10-0-2-61"),
        ("--demo shop pending ", "model-retrain-zwdd5 quarterly-backfill web-arm-canary"),
        ("--demo shop pending -n d", "data default"),
        ("--demo shop outage --zone=us-east-1a,us-east-1b", "us-east-1a,us-east-1b"),
        ("--demo shop upgrade --pool g", "general gpu"),
        ("--demo storage volume --class zfs", "zfs-block zfs-fs"),
        ("--demo storage volume pvc/data-db-0", "pvc/data-db-0"),
        ("--demo storage outage --storage-owner ", "zfs-a zfs-b"),
        ("explain budget-al", "budget-allows-zero"),
        ("check ", "FILES"),
        ("fit --filename=ex", "FILES"),
        ("fit --cpu ", ""),
    ] {
        assert_eq!(complete(line), expected, "{line}");
    }
}

#[test]
fn a_workload_is_completed_in_each_form_that_is_accepted() {
    for (typed, expected) in [
        ("catalog-", "catalog-api catalog-db"),
        ("deploy/catalog-", "deploy/catalog-api"),
        ("shop/catalog-d", "shop/catalog-db"),
        ("shop/StatefulSet/", "shop/StatefulSet/catalog-db shop/StatefulSet/session-cache"),
        ("statefulset catalog-", "catalog-db"),
        ("-n shop st", "sts/catalog-db sts/session-cache"),
        ("-n data catalog-", ""),
    ] {
        assert_eq!(complete(&format!("scale --demo shop --no-such-flag {typed}")), expected, "{typed}");
        for name in expected.split_whitespace().take(1) {
            whatif(&format!("scale --demo shop --add 1 --no-remedies -o json {name}")).json();
        }
    }
}

#[test]
fn a_name_that_a_shell_could_act_on_is_left_out() {
    let names = ["$(id)", "`id`", "a b", "a;b", "a*", "a'", "a\nb", "a\tb", "a\u{1b}[2J", "-a", ":0", "~a", "plain.1"];
    let pods = names.map(|name| json!({"metadata": {"name": name, "namespace": name}}));
    let file = OnDisk::new(&dump("n1", &pods));
    assert_eq!(complete(&format!("--snapshot {file} pending ")), "plain.1");
    assert_eq!(complete(&format!("--snapshot={file} pending -n ")), "plain.1");
    assert_eq!(complete(&format!("--snapshot {file} drain ")), "n1");
}

/// Its contexts lead to this address.
fn kubeconfig(server: &TcpListener) -> OnDisk {
    let context = |name| json!({"name": name, "context": {"cluster": "c"}});
    let server = format!("http://{}", server.local_addr().unwrap());
    let config = json!({"clusters": [{"name": "c", "cluster": {"server": server}}], "current-context": "lab",
        "contexts": [context("lab"), context("arn:aws:eks:eu:1:cluster/prod"), context("ann@prod")]});
    OnDisk::new(&config.to_string())
}

#[test]
fn failures_are_silent_and_a_cluster_is_asked_only_for_names() {
    let silent_server = TcpListener::bind("127.0.0.1:0").unwrap();
    silent_server.set_nonblocking(true).unwrap();
    let config = kubeconfig(&silent_server);
    let complete = |line: &str| complete(&format!("--kubeconfig {config} {line}"));
    assert_eq!(complete("drain --context "), "ann@prod arn:aws:eks:eu:1:cluster/prod lab");
    assert_eq!(complete("drain --pod"), "--pod-selector");
    for source in ["--snapshot no-such-file", "--snapshot -", "--demo nope", "--demo=nope", "--context nope"] {
        assert_eq!(complete(&format!("drain {source} ")), "", "{source}");
    }
    assert!(silent_server.accept().is_err(), "nothing has connected");
    assert_eq!(complete("drain "), "");
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_the_line_when_tab_is_pressed() {
    use std::path::Path;
    use std::process::{Command, Stdio};

    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("my dump.json"), dump("worker-1", &[])).unwrap();
    let config = kubeconfig(&TcpListener::bind("127.0.0.1:0").unwrap());
    let cases = [
        ("dr\t--demo=sh\tip-10-0-2-6\t", "drain --demo=shop ip-10-0-2-61"),
        ("drain --context arn:aws:e\t", "drain --context arn:aws:eks:eu:1:cluster/prod"),
        ("drain --context=ann@\t", "drain --context=ann@prod"),
        ("drain --snapshot my\tw\t", "drain --snapshot my dump.json worker-1"),
        ("drain --snapshot \"my dump.json\" \t", "drain --snapshot my dump.json worker-1"),
        ("fit --cpu my\t", "fit --cpu my"),
    ];
    // Ctrl-A goes to the start of the line, to print it and not run it.
    let keys = cases.map(|(keys, _)| format!("whatif {keys}\x01echo \n")).concat();
    let built = Path::new(env!("CARGO_BIN_EXE_whatif")).parent().unwrap().display();
    // In a session of its own, it cannot take over the terminal of whoever runs the tests.
    let mut bash = Command::new("setsid");
    bash.args(["--wait", "bash", "--norc", "-i"]).current_dir(&home).env_clear().env("HOME", home.path());
    bash.env("PATH", format!("{built}:{}", std::env::var("PATH").unwrap())).env("KUBECONFIG", config.to_string());
    bash.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let run = Run::of(&mut bash, &format!("source <(whatif completion bash)\n{keys}"));
    assert_eq!(run.stdout, cases.map(|(_, line)| format!("whatif {line}\n")).concat(), "{}", run.stderr);
}
