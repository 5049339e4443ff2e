//! A snapshot says all that its source said to the model, and nothing secret.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;
use std::sync::Arc;

use whatif_load::convert::{self, Input};
use whatif_load::kinds;
use whatif_load::snapshot::Writer;
use whatif_model::{Fingerprint, Workload};
use whatif_model::{Key, Kind, Object};

use super::*;

const SECRETS: &str = include_str!("secrets.yaml");

fn writer(content: impl AsRef<[u8]>) -> (Writer, Inventory) {
    let writer = Writer::new();
    let inventory = source::read(&[bytes(content)], &writer).unwrap();
    (writer, inventory)
}

fn text((writer, inventory): (Writer, Inventory)) -> String {
    let mut out = Vec::new();
    writer.write(&inventory, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn snapshot(content: impl AsRef<[u8]>) -> String {
    text(writer(content))
}

#[derive(Default)]
struct Model(Mutex<BTreeMap<(Kind, Key), Object>>);

impl Sink for Model {
    fn wants(&self, kind: &str, api_version: Option<&str>) -> bool {
        kinds::of(api_version, kind).is_some()
    }

    fn object(&self, raw: RawObject<'_>) -> Result<(), String> {
        let input = Input {
            api_version: raw.api_version,
            ..Input::new(kinds::of(raw.api_version, raw.kind).unwrap(), raw.json)
        };
        let object = convert::object(input).map_err(|invalid| invalid.to_string())?;
        self.0.lock().unwrap().extend(object.map(|object| (object.identity(), object)));
        Ok(())
    }
}

#[track_caller]
fn assert_same_model(feed: impl Fn(&dyn Sink) -> Inventory) {
    let (expected, actual, writer) = (Model::default(), Model::default(), Writer::new());
    let known = feed(&expected).known;
    let inventory = feed(&writer);
    let reread = source::read(&[bytes(text((writer, inventory)))], &actual).unwrap();
    assert_eq!(Vec::from_iter(reread.known.keys()), Vec::from_iter(known.keys()), "add the kind to fields.txt");
    let (expected, actual) = (expected.0.into_inner().unwrap(), actual.0.into_inner().unwrap());
    assert!(!expected.is_empty());
    for (identity, object) in &expected {
        let read = actual.get(identity);
        assert_eq!(read, Some(&withheld_as_in(read, object)), "add the field to fields.txt");
    }
}

/// The object without the digests that a snapshot withholds.
fn withheld_as_in(read: Option<&Object>, object: &Object) -> Object {
    let (Some(Object::Workload(read)), Object::Workload(workload)) = (read, object) else { return object.clone() };
    let mut workload = Workload::clone(workload);
    if let Some((own, read)) = workload.fingerprint.as_mut().zip(read.fingerprint.as_ref()) {
        let fields = Arc::make_mut(own).fields.iter_mut().zip(&read.fields);
        fields
            .filter(|(_, read)| read.value() == Some(Fingerprint::WITHHELD))
            .for_each(|(own, read)| *own = own.with_value(read.value()));
    }
    workload.into()
}

#[test]
fn every_kind_is_kept() {
    let writer = Writer::new();
    for kind in kinds::all() {
        assert!(writer.wants(kind.name(), Some(kind.api_version())), "add {} to fields.txt", kind.name());
    }
}

#[test]
fn recorded_clusters_read_back_the_same() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance/recordings");
    let files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    for file in files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "gz")) {
        let lines =
            std::io::BufReader::new(flate2::read::MultiGzDecoder::new(std::fs::File::open(file).unwrap())).lines();
        for line in lines.step_by(4).take(10) {
            let cluster = serde_json::from_str::<Value>(&line.unwrap()).unwrap()["cluster"].to_string();
            assert_same_model(|sink| source::read(&[bytes(&cluster)], sink).unwrap());
        }
    }
}

#[test]
fn demos_read_back_the_same() {
    for name in whatif_load::demo::NAMES {
        assert_same_model(|sink| whatif_load::demo::feed(name, None, sink).unwrap());
    }
}

#[test]
fn secrets_are_left_out_and_what_they_told_is_kept() {
    let text = snapshot(SECRETS);
    assert!(!text.contains("PLANTED"), "{text}");
    assert_same_model(|sink| source::read(&[bytes(SECRETS)], sink).unwrap());
    assert_eq!(snapshot(&text), text, "a snapshot of a snapshot");
}

#[test]
fn events_lose_the_output_that_they_quote() {
    let event = |name: &str, kind: &str, reason: &str| json!({"kind": "Event", "metadata": {"name": name}, "type": kind, "reason": reason, "message": format!("about {name}")});
    let events =
        [event("a", "Warning", "FailedMount"), event("b", "Warning", "Unhealthy"), event("c", "Normal", "Pulled")];
    let kept = read(snapshot(list("List", events).to_string())).objects;
    let messages: Vec<_> = kept.iter().map(|seen| seen.value["message"].as_str()).collect();
    assert_eq!(messages, [Some("about a"), None]);
}

#[test]
fn a_snapshot_large_enough_to_stream_reads_the_same_once_reformatted() {
    let node =
        |i| format!(r#"{{"apiVersion":"v1","kind":"Node","metadata":{{"name":"n{i}","labels":{{"a":"{i:0>60}"}}}}}}"#);
    let written = snapshot((0..8000).map(node).collect::<String>());
    let tree: serde_json::Value = serde_json::from_str(&written).unwrap();
    let model = |text: &str| {
        let model = Model::default();
        source::read(&[bytes(text)], &model).unwrap();
        model.0.into_inner().unwrap()
    };
    let expected = model(&written);
    assert!(written.len() > 1 << 20 && expected.len() == 8000);
    for text in [format!("{tree}\n"), format!("{tree:#}"), written.replace('\n', "\r\n")] {
        assert!(model(&text) == expected);
    }
}

#[test]
fn the_same_objects_give_the_same_bytes() {
    let mut stale = pod("a");
    stale["metadata"]["labels"] = json!({"stale": "yes"});
    let as_yaml = |name| pod_yaml(name) + "spec: {containers: []}\n";
    let from_json = snapshot(list("List", [stale, pod("b"), pod("a")]).to_string());
    assert_eq!(from_json, snapshot(format!("{}---\n{}", as_yaml("a"), as_yaml("b"))));
}

#[test]
fn the_header_carries_what_objects_cannot() {
    let (writer, mut inventory) = writer(list("JobList", []).to_string());
    inventory.server_version = Some("v1.33.1-eks-1".to_owned());
    inventory.taken_at = "2025-03-04T05:06:07Z".parse().ok();
    inventory.forbidden.insert("PodDisruptionBudget".to_owned());
    inventory.absent.insert("DeviceClass".to_owned());
    inventory.notes.push("a file was empty".to_owned());
    let written = text((writer, inventory.clone()));
    assert!(written.contains(r#"formatVersion\":1,"#));
    assert_eq!(read(written).inventory, inventory);
}

#[test]
fn a_newer_format_is_refused_before_its_objects_are_judged() {
    let newer = snapshot(pod_yaml("a")).replace(r#"formatVersion\":1"#, r#"formatVersion\":2"#);
    let strange: String = many_pods().iter().map(|pod| format!("{},", pod["metadata"])).collect();
    let large = newer.replace("\"items\":[", &format!("\"items\":[{{\"kind\":\"Pod\"}},{strange}"));
    for text in [newer, large] {
        assert_eq!(
            error(text),
            "dump: this snapshot has format 2, and this release reads formats up to 1. Upgrade whatif"
        );
    }
}

#[test]
fn saving_compresses_by_name_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    for (name, magic) in [("a.json", b"{\""), ("a.json.gz", b"\x1f\x8b"), ("a.json.zst", b"\x28\xb5")] {
        let path = folder.path().join(name);
        std::fs::write(&path, "an older file").unwrap();
        let (writer, inventory) = writer(pod_yaml("a"));
        let saved = writer.save(&inventory, &path).unwrap();
        let content = std::fs::read(&path).unwrap();
        assert_eq!((saved.objects, saved.bytes, &content[..2]), (1, content.len() as u64, &magic[..]));
        assert_eq!(read(content).names(), ["Pod/a"]);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
    let nowhere = folder.path().join("missing/a.json");
    let message = Writer::new().save(&Inventory::default(), &nowhere).unwrap_err().to_string();
    assert_eq!(message, format!("{}: its folder does not exist", nowhere.display()));
}
