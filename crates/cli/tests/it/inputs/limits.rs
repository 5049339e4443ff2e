//! Each limit of `docs/limits.md` refuses with a message, in little memory and time.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::json;
use whatif_testkit::sketch::{Sketch, cpu, merge};

use super::{APP, CLUSTER, Folder, assert_has};
use crate::run::{Run, warning_codes};

const MAX_KIBIBYTES: u32 = 512 * 1024;
/// Of processor time, which a busy machine does not stretch. It allows for a build without optimisation.
const MAX_SECONDS: u32 = 30;

impl Folder {
    /// Past a cap the process dies by a signal, which fails the test.
    fn capped(&self, arguments: &str) -> Run {
        let (inner, mut shell) = (self.command(arguments), Command::new("/bin/sh"));
        shell.arg("-c").arg(format!("ulimit -d {MAX_KIBIBYTES} && ulimit -t {MAX_SECONDS} && exec \"$0\" \"$@\""));
        shell.arg(inner.get_program()).args(inner.get_args()).current_dir(self.path());
        shell.env_clear().env("RAYON_NUM_THREADS", "2");
        Run::of(shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()), "")
    }

    #[track_caller]
    fn assert_refuses(&self, arguments: &str, message: &str) {
        assert_has(self.capped(arguments).error(), message);
    }
}

#[track_caller]
fn assert_no_reader_takes(content: impl AsRef<[u8]>, message: &str) {
    let folder = Folder::new().with("file", content);
    for arguments in ["summary --snapshot file", "fit -f file --snapshot cluster", "check file --no-cluster"] {
        folder.assert_refuses(arguments, message);
    }
}

fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

/// The start of a tar archive, and then 64 GiB of zeros in 2 MiB of zstd.
fn archive_of_zeros(kind: tar::EntryType) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.set_path("zeros").unwrap();
    header.set_entry_type(kind);
    header.set_size(1 << 36);
    header.set_cksum();
    let zeros = zstd::encode_all(&vec![0; 8 << 20][..], 1).unwrap();
    [zstd::encode_all(&header.as_bytes()[..], 1).unwrap(), zeros.repeat(8192)].concat()
}

#[test]
fn nesting() {
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    assert_no_reader_takes(format!("kind: Pod\nspec: {deep}\n"), "nested more than 120 deep");
    assert_no_reader_takes(format!("kind: Pod\nspec:\n{}x\n", "- ".repeat(100_000)), "nested more than 120 deep");
    assert_no_reader_takes(r#"{"items":["#.repeat(100_000) + &"]}".repeat(100_000), "nested more than");
    let folder = Folder::new().with("file", &deep).with("settings", format!("exclude = {deep}"));
    folder.assert_refuses("consolidate --snapshot cluster --prices file", "nested more than 120 deep");
    folder.assert_refuses("check app --no-cluster --baseline file", "not a baseline");
    folder.assert_refuses("check app --no-cluster --config settings", "recurs");
    folder.assert_refuses("prove --show file", "recursion limit");
}

#[test]
fn aliases() {
    let level = |level: usize| format!("a{level}: &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(9));
    let bomb = |levels| format!("a0: &a0 {}\n{}", "x".repeat(4000), (1..levels).map(level).collect::<String>());
    assert_no_reader_takes(bomb(30), "aliases expand to over 64 MiB");
    Folder::new()
        .with("file", bomb(30))
        .assert_refuses("consolidate --snapshot cluster --prices file", "aliases expand");
    // Each of these is within the limit.
    assert_no_reader_takes(format!("---\n{}", bomb(5)).repeat(2000), "aliases expand");
    assert_no_reader_takes(format!("---\n{}items:\n- {{}}\n", bomb(5)).repeat(2000), "aliases expand");
}

#[test]
fn compression_and_archives() {
    assert_no_reader_takes(archive_of_zeros(tar::EntryType::Regular), "far more than a dump of its size");
    assert_no_reader_takes(archive_of_zeros(tar::EntryType::GNULongName), "a header in this archive is over 1 MiB");
    assert_no_reader_takes((0..8).fold(APP.into(), |content: Vec<u8>, _| gzip(&content)), "more than 6 layers");
    assert_no_reader_takes(gzip(&vec![b'x'; 1 << 20]).repeat(1000), "one object or line is over 64 MiB");
}

#[test]
fn endless_files() {
    let folder = Folder::new();
    for flag in ["--baseline", "--config"] {
        folder.assert_refuses(&format!("check app --no-cluster {flag} /dev/zero"), "over 32 MiB");
    }
    folder.assert_refuses("consolidate --snapshot cluster --prices /dev/zero", "over 32 MiB");
    folder.assert_refuses("check /dev/zero --no-cluster", "over 64 MiB");
    folder.assert_refuses("summary --snapshot /dev/zero", "binary files cannot be read");
}

#[test]
fn an_archive_is_read_without_writing_a_file() {
    let mut archive = tar::Builder::new(Vec::new());
    for name in ["../escaped.yaml", "plain.yaml"] {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(CLUSTER.len() as u64);
        header.set_cksum();
        archive.append(&header, CLUSTER.as_bytes()).unwrap();
    }
    let folder = Folder::new().with("bundle", gzip(&archive.into_inner().unwrap()));
    let inner = folder.path().join("inner");
    std::fs::create_dir(&inner).unwrap();
    let run = Run::of(folder.command("summary --snapshot ../bundle").current_dir(&inner).env("TMPDIR", "absent"), "");
    assert!(run.stdout.starts_with("2 nodes"), "{run:?}");
    assert_eq!([&inner, folder.path()].map(|path| std::fs::read_dir(path).unwrap().count()), [0, 4]);
}

#[test]
fn counts_in_flags() {
    let folder = Folder::new().with("cluster", format!("{CLUSTER}---\n{APP}"));
    for (arguments, message) in [
        ("scale deploy/web --replicas 150001", "more than the 150000 pods"),
        ("scale deploy/web --add 4294967295", "more than the 150000 pods"),
        ("drain n1 --add-nodes small:5001", "from 1 to 5000"),
        ("drain n1 --add-nodes small:5000 --add-nodes large", "at most 5000 nodes"),
        ("drain n1 --trials 1001", "at most 1000"),
        ("traffic --pre-stop 86401", "over 86400 seconds"),
    ] {
        folder.assert_refuses(&format!("{arguments} --snapshot cluster"), message);
    }
    folder.assert_refuses("summary --demo-nodes 100001", "..=100000");
    for flags in ["--workers 5001", "--workers 3 --control-plane 5001", "--workers 3 --zones 5001"] {
        folder.assert_refuses(&format!("check app {flags}"), "to 5000");
    }
    let (most, ever) = (u32::MAX, i64::MAX);
    let upgrade = format!("upgrade --max-surge {most} --max-unavailable {most} --boot-time {ever}s -o json");
    assert_has(folder.capped(&format!("{upgrade} --snapshot cluster")).json()["headline"].as_str().unwrap(), "2 nodes");
}

#[test]
fn counts_in_objects() {
    let sized = |sketch: Sketch, kind: &str, field: &str| sketch.edit(kind, "big", json!({"spec": {field: i32::MAX}}));
    let nodes = || Sketch::with_nodes(&[4, 4]);
    for sketch in [
        sized(nodes().deployment("big", &["n1"], json!({})), "Deployment", "replicas"),
        sized(nodes().stateful_set("big", &["n1"], json!({})), "StatefulSet", "replicas"),
        sized(nodes().job("big", &["n1"], json!({})), "Job", "parallelism"),
    ] {
        let manifest = sketch.clone().without("Node").without("Pod").without("ReplicaSet");
        let folder = Folder::new().with("dump", sketch.text()).with("app", manifest.text());
        for arguments in ["drain n1 --snapshot dump", "apply -f app --snapshot cluster"] {
            folder.assert_refuses(arguments, "wants 2147483647 pods, and at most 150000 are simulated");
        }
        for arguments in ["pending --snapshot dump", "fit -f app --snapshot cluster", "check app --workers 3"] {
            assert!(folder.capped(arguments).has_answer(), "{arguments}");
        }
    }
    let (deployment, _) = APP.split_once("---").unwrap();
    let copy = |number| deployment.replace("web", &format!("web{number}")).replace("replicas: 8", "replicas: 150000");
    let folder = Folder::new().with("app", (0..100).map(copy).collect::<Vec<_>>().join("---\n"));
    folder.assert_refuses("apply -f app --snapshot cluster", "15000001 pods in all, and at most 500002 are simulated");
}

/// Only `n1` has room for the pod of `urgent`, and the pod of `back` is there.
fn contest(back: serde_json::Value) -> Folder {
    let cluster = Sketch::with_nodes(&[2, 1]).deployment("back", &["n1"], merge(cpu("1500m"), &back));
    let cluster = cluster.object("scheduling.k8s.io/v1", "PriorityClass", "high", json!({"value": 10}));
    let urgent =
        Sketch::default().deployment("urgent", &[""], merge(cpu("1500m"), &json!({"priorityClassName": "high"})));
    Folder::new().with("cluster", cluster.text()).with("app", urgent.without("Pod").without("ReplicaSet").text())
}

#[test]
fn a_pod_that_comes_straight_back_ends_every_question() {
    for back in [json!({"nodeName": "n1"}), json!({"tolerations": [{"operator": "Exists"}]})] {
        let folder = contest(back);
        for question in ["drain n1", "outage n1", "upgrade", "upgrade --provider kured", "consolidate", "audit"] {
            folder.capped(&format!("{question} --snapshot cluster -o json")).json();
        }
    }
    let answer = contest(json!({"nodeName": "n1"})).capped("apply -f app --snapshot cluster -o json").json();
    assert!(answer["ok"] == false && warning_codes(&answer).contains(&"comes-straight-back"), "{answer}");
}

#[test]
fn steps() {
    let blind = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\nprofiles:\n\
                 - schedulerName: default-scheduler\n\
                 - {schedulerName: blind, plugins: {multiPoint: {disabled: [{name: NodeResourcesFit}]}}}\n";
    let folder = contest(json!({"schedulerName": "blind", "nodeSelector": {"kubernetes.io/hostname": "n1"}}));
    let arguments = "apply -f app --snapshot cluster --scheduler-config blind";
    folder.with("blind", blind).assert_refuses(arguments, "had not settled after 102400 steps");
}

/// In a build for tests, any overflow is a panic.
#[test]
fn the_largest_amounts_add_up() {
    let huge = json!({"cpu": "8Ei", "memory": "8Ei", "example.com/gpu": "8Ei", "pods": "8Ei"});
    let spec = json!({"terminationGracePeriodSeconds": i64::MAX, "containers": [{"name": "main", "image": "a",
        "resources": {"requests": merge(huge.clone(), &json!({"pods": 0}))}}]});
    // These add up to exactly 2^64, which would wrap to an empty node.
    let cluster = Sketch::with_nodes(&[1, 1]).deployment("big", &["n1"; 2048], spec);
    let cluster = cluster.edit("Node", "n1", json!({"status": {"allocatable": huge}}));
    let cluster = cluster.object("scheduling.k8s.io/v1", "PriorityClass", "high", json!({"value": 10}));
    let folder = Folder::new().with("cluster", cluster.text());
    let answer = |question: &str| folder.capped(&format!("{question} --snapshot cluster --no-remedies -o json")).json();
    assert_eq!(answer("fit --cpu 2")["ok"], false);
    assert_has(answer("fit --cpu 2 --priority-class high")["headline"].as_str().unwrap(), "preempting");
    for question in ["summary", "drain n1", "upgrade", "scale deploy/big --add 1", "apply --restart deploy/big"] {
        answer(question);
    }
}
