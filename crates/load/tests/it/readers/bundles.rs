//! Folders and archives, where most files are not objects.

use super::*;

type Files = Vec<(&'static str, Vec<u8>)>;

fn bundle() -> Files {
    let budget = json!([{"metadata": {"name": "db"}, "spec": {}}]);
    vec![
        ("b/cluster-info/cluster_version.json", json!({"info": {"gitVersion": "v1.31.2"}}).to_string().into()),
        ("b/logs/app.log", format!("starting up\n{}\n{{\"broken", pod("from-a-log")).into()),
        ("b/logs/core", vec![0x7f, b'E', b'L', b'F', 0, 0, 0, 0]),
        ("b/logs/json.log", b"{\"kind\": \"Pod\", \"msg\": \"synced\"}\n{\"kind\": \"Pod\", \"msg\": \"sy".into()),
        ("b/logs/old.log.gz", gzip("a line\n".repeat(9000))[..100].into()),
        ("b/logs/table.txt", b"NAME   READY\nweb    1/1\n".into()),
        ("b/misnamed.txt", gzip(pod_yaml("zipped"))),
        ("b/nodes.json", json!([{"metadata": {"name": "n1"}, "status": {"allocatable": {}}}]).to_string().into()),
        ("b/pod-disruption-budgets/jobs.json", budget.to_string().into()),
        ("b/pods/nodes.json", json!([{"metadata": {"name": "a"}, "spec": {"containers": []}}]).to_string().into()),
        ("b/unknown.json", budget.to_string().into()),
    ]
}

fn tar(files: &Files) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, path, &content[..]).unwrap();
    }
    archive.into_inner().unwrap()
}

fn folder(files: &Files) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, content) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    folder
}

fn with(path: &'static str, content: &str) -> Vec<u8> {
    tar(&[bundle(), vec![(path, content.into())]].concat())
}

#[test]
fn a_bundle_reads_the_same_packed_or_not() {
    let unpacked = folder(&bundle());
    #[cfg(unix)]
    std::os::unix::fs::symlink(unpacked.path(), unpacked.path().join("b/loop")).unwrap();
    let inside_another = tar(&vec![("inner.tgz", gzip(tar(&bundle())))]);
    for source in [Source::Path(unpacked.path().into()), bytes(gzip(tar(&bundle()))), bytes(inside_another)] {
        let read = try_read(&[source]).unwrap();
        assert_eq!(read.names(), ["Pod/zipped", "Node/n1", "PodDisruptionBudget/db", "Pod/a"]);
        assert_eq!(read.inventory.server_version.as_deref(), Some("v1.31.2"));
        assert_eq!(read.inventory.notes, [""; 0]);
    }
}

#[test]
fn a_broken_file_of_wanted_objects_is_an_error() {
    let whole = format!("{:#}", list("List", [pod("x"), pod("y")]));
    for (path, content) in [
        ("b/z.json", &whole[..whole.len() - 60]),
        ("b/z.json", &whole[..90]),
        ("b/pods/z.json", "[\n  {\n    \"meta"),
        ("b/z.yaml", "apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Pod\n  metadata:\n    name: x\n"),
        ("b/z.yaml", "apiVersion: v1\nkind: Pod\nmetadata: [\n"),
        ("b/pods/z.yaml", "---\napiVersion: v1\nitems:\n- apiVersion: v1\n"),
    ] {
        let message = error(with(path, content));
        assert!(message.starts_with(&format!("dump/{path}:")), "{message}");
    }
}

#[test]
fn other_gaps_are_noted() {
    let notes = |path, content| read(with(path, content)).inventory.notes.join("\n");
    assert!(notes("b/z.yaml", "apiVersion: v1\nkind: ConfigMap\ndata: [\n").starts_with("skipped dump/b/z.yaml:"));
    assert_eq!(notes("b/pods/z.json", ""), "dump/b/pods/z.json is empty, so objects may be missing");
    assert!(notes("b/pods-errors.json", "{\"shop\": \"forbidden\"}").contains("errors in collecting Pod objects"));
}

#[test]
fn a_pasted_prompt_does_not_make_a_dump_a_log() {
    let read = read(with("b/z.txt", &format!("$ kubectl get pod z -o yaml\n{}", pod_yaml("z"))));
    assert_eq!(read.names().last(), Some(&"Pod/z"));
}

#[test]
fn a_cut_archive_is_an_error_wherever_it_is_cut() {
    let whole = tar(&bundle());
    for length in (512..whole.len() - 512).step_by(256) {
        assert!(error(&whole[..length]).contains("cut short"), "at {length}: {}", error(&whole[..length]));
    }
    let packed = gzip(&whole);
    for length in (2..packed.len()).step_by(7) {
        assert!(error(&packed[..length]).contains("cut short"), "at {length}: {}", error(&packed[..length]));
    }
}

#[test]
fn a_folder_with_no_objects_is_an_error() {
    let logs = folder(&vec![("a.log", b"hello".into())]);
    let message = try_read(&[bytes(pod_yaml("a")), Source::Path(logs.path().into())]).err().unwrap();
    assert!(message.starts_with(&format!("{}: no Kubernetes objects", logs.path().display())), "{message}");
}
