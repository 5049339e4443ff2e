//! The static copy.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use whatif_testkit::sketch::{Sketch, cpu};

use super::client::{Served, list};
use crate::run::{piped, whatif};

fn read(folder: &Path, name: &str) -> Value {
    serde_json::from_slice(&fs::read(folder.join(name)).unwrap()).unwrap()
}

fn export(folder: &Path, sketch: &Sketch) -> crate::run::Run {
    piped(&format!("export-site {} --snapshot - -o json", folder.display()), &sketch.text())
}

#[test]
fn it_holds_the_servers_own_answers() {
    let folder = tempfile::tempdir().unwrap();
    let (site, dump) = (folder.path().join("under/a/path"), folder.path().join("dump.json"));
    let sketch = Sketch::with_nodes(&[4, 4]).deployment("web", &["n1", "n2"], cpu("1"));
    fs::write(&dump, sketch.budget("web", json!({"minAvailable": 2})).text()).unwrap();
    let flags = format!("--snapshot {} --assume-complete", dump.display());
    let (said, server) =
        (whatif(&format!("export-site {} {flags} -o json", site.display())).json(), Served::start(&flags));

    assert_eq!(fs::read_to_string(site.join("index.html")).unwrap(), server.send("GET /", &[], b"").text());
    assert_eq!(read(&site, "api/v1/map"), server.get("map"));
    assert_eq!(read(&site, "api/v1/status")["exported"], true);
    let index = read(&site, "answers/index.json");
    assert_eq!(said["answers"], list(&index).len());
    for entry in list(&index) {
        let reply = server.post(entry["question"].as_str().unwrap(), &entry["body"]);
        let status = reply.status;
        let served = if status == 200 { reply.ok() } else { json!({"problem": reply.problem(status)}) };
        assert_eq!(read(&site, entry["file"].as_str().unwrap()), served, "{entry}");
    }
    let find = |question: &str, body: &Value| {
        let entry = list(&index).iter().find(|it| it["question"] == question && it["body"] == *body);
        read(&site, entry.unwrap_or_else(|| panic!("no {question} {body}"))["file"].as_str().unwrap())
    };
    assert!(find("scale", &json!({"workload": "shop/Deployment/web"}))["ok"].is_boolean());
    for preset in list(&read(&site, "presets.json")) {
        assert!(find("fit", &preset["body"])["ok"].is_boolean(), "{preset}");
    }
    let mut remedied = find("drain", &json!({"nodes": ["n1"]}))["advice"]["remedies"][0]["fields"].take();
    remedied["nodes"] = json!(["n1"]);
    assert_eq!(find("drain", &remedied)["ok"], true);
}

#[test]
fn it_replaces_an_earlier_export_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let site = folder.path();
    fs::write(site.join("index.html"), "mine").unwrap();
    assert!(export(site, &Sketch::with_nodes(&[1])).error().contains("not an earlier export"));
    assert_eq!(fs::read_to_string(site.join("index.html")).unwrap(), "mine");

    fs::remove_file(site.join("index.html")).unwrap();
    export(site, &Sketch::with_nodes(&[1, 1, 1])).json();
    fs::write(site.join("CNAME"), "mine").unwrap();
    let answers = export(site, &Sketch::with_nodes(&[1])).json()["answers"].as_u64().unwrap();
    assert_eq!(fs::read_dir(site.join("answers")).unwrap().count() as u64, answers + 1);
    assert!(site.join("CNAME").exists());
}
