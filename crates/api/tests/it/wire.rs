use std::sync::Arc;

use serde_json::{Value, json};
use whatif_api::{Error, ErrorKind, Options, Progress, Question, answer};

fn ask(name: &str, body: &Value, progress: &Arc<Progress>) -> Result<Value, Error> {
    let question = Question::from_json(name, body.to_string().as_bytes())?;
    let answer = answer(&whatif_load::demo::cluster("shop", None).unwrap(), &Options::default(), &question, progress)?;
    Ok(serde_json::to_value(answer).unwrap())
}

#[test]
fn a_manifest_arrives_as_text() {
    let manifest = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: c, image: i}]}}";
    let answer = ask("fit", &json!({"manifest": manifest, "namespace": "shop"}), &Arc::default()).unwrap();
    assert_eq!((&answer["ok"], &answer["pods"][0]["pod"]), (&json!(true), &json!("shop/a")));
}

#[test]
fn errors_name_the_field() {
    for (name, body, field) in [
        ("fit", json!({"file": "/etc/hosts"}), "file"),
        ("fit", json!({"cpu": true}), "cpu"),
        ("fit", json!({"tolerations": ["a:b"]}), "tolerations"),
        ("fit", json!({"manifest": "a: ["}), "manifest"),
        ("fit", json!({"like": "nothing-of-the-sort"}), "like"),
        ("drain", json!({"nodes": ["nowhere"]}), "nodes"),
        ("scale", json!({"workload": "web", "replicas": 2, "add": 1}), "add"),
    ] {
        assert_eq!(ask(name, &body, &Arc::default()).unwrap_err().field.as_deref(), Some(field), "{body}");
    }
}

#[test]
fn a_cancelled_question_has_no_answer() {
    let progress = Arc::<Progress>::default();
    progress.cancel();
    assert_eq!(ask("summary", &json!({}), &progress).unwrap_err().kind, ErrorKind::Cancelled);
}

#[test]
fn every_question_is_closed_and_every_answer_has_the_common_fields() {
    let mut generator = schemars::generate::SchemaSettings::default().for_serialize().into_generator();
    for (name, question, answer) in Question::schemas(&mut generator) {
        let [question, answer] = [question, answer].map(|schema| {
            &generator.definitions()[schema.get("$ref").unwrap().as_str().unwrap().rsplit('/').next().unwrap()]
        });
        assert_eq!(question["additionalProperties"], false, "{name}");
        for field in ["ok", "headline", "warnings"] {
            assert!(answer["required"].as_array().unwrap().contains(&json!(field)), "{name} {field}");
        }
    }
}
