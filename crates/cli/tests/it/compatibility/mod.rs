//! Holds the program to what `schemas/` says that it has offered. See docs/compatibility.md.

mod breaks;
mod interface;
mod openapi;
mod samples;
mod schema;

use std::fs;

use itertools::Itertools;
use schema::{Comparison, Direction};
use serde_json::{Value, json};

use crate::run::repository;

const REFRESH: &str = "WHATIF_UPDATE_SCHEMAS=1 cargo test --workspace --test it compatibility";
const OPENAPI: &str = "openapi.json";
const INTERFACE: &str = "interface.txt";

/// One of the files in `schemas/`, as the program would write it today.
struct Promise {
    name: String,
    text: String,
}

fn promises() -> Vec<Promise> {
    let file = |name: String, value: &Value| Promise { name, text: outline(value, 0) + "\n" };
    let document = whatif_server::openapi();
    let mut promises =
        vec![file(OPENAPI.into(), &document), Promise { name: INTERFACE.into(), text: interface::text() }];
    for name in whatif_api::Question::NAMES {
        let post = &document["paths"][format!("/api/v1/{name}")]["post"];
        for (folder, body) in [("questions", &post["requestBody"]), ("answers", &post["responses"]["200"])] {
            let target = body["content"]["application/json"]["schema"]["$ref"].as_str().unwrap();
            let dialect = "https://json-schema.org/draft/2020-12/schema";
            let schema = json!({"$schema": dialect, "$ref": format!("../{OPENAPI}{target}")});
            promises.push(file(format!("{folder}/{name}.json"), &schema));
        }
    }
    promises.extend(
        kube_whatif::schemas().into_iter().map(|(name, schema)| file(format!("{name}.json"), schema.as_value())),
    );
    promises
}

/// A line for each field of a schema, which keeps the files small and their changes easy to read.
fn outline(value: &Value, depth: usize) -> String {
    let (compact, indent) = (value.to_string(), " ".repeat(depth));
    let (brackets, lines) = match value {
        _ if compact.len() < 200 || depth > 4 => return compact,
        Value::Object(members) => {
            ("{}", members.iter().map(|(key, it)| format!("{}:{}", json!(key), outline(it, depth + 1))).collect_vec())
        }
        Value::Array(items) if items.iter().any(Value::is_object) => {
            ("[]", items.iter().map(|it| outline(it, depth + 1)).collect())
        }
        _ => return compact,
    };
    let (open, close) = brackets.split_at(1);
    format!("{open}\n{indent} {}\n{indent}{close}", lines.join(&format!(",\n{indent} ")))
}

fn breaks(name: &str, released: &str, today: &str) -> Vec<String> {
    if name == INTERFACE {
        return interface::breaks(released, today);
    }
    let [old, new]: [Value; 2] = [released, today].map(|text| serde_json::from_str(text).expect(name));
    match name {
        OPENAPI => openapi::breaks(&old, &new),
        // What it points to is compared as a part of the OpenAPI document.
        _ if old["$ref"].as_str().is_some_and(|target| target.starts_with("../")) => Vec::new(),
        _ => {
            let direction = if name.starts_with("answers/") { Direction::Output } else { Direction::Input };
            Comparison::new(&old, &new).breaks(&old, &new, direction)
        }
    }
}

/// All that stands in the way of a refresh. `released` gives the committed text of a file.
fn refusals(promises: &[Promise], committed: &[String], released: impl Fn(&str) -> Option<String>) -> Vec<String> {
    let is_gone = |name: &&String| promises.iter().all(|promise| promise.name != **name);
    let gone = committed.iter().filter(is_gone).map(|name| format!("{name}: it is no longer offered"));
    let of_file = |Promise { name, text }: &Promise| match released(name) {
        None if text.contains("\"../") => Vec::new(),
        None => vec![format!("{name}: it is missing. Restore it, or if it is new, create it empty")],
        Some(released) if released.is_empty() => Vec::new(),
        Some(released) => breaks(name, &released, text).iter().map(|it| format!("{name}: {it}")).collect(),
    };
    gone.chain(promises.iter().flat_map(of_file)).collect()
}

#[test]
fn nothing_that_was_offered_is_broken_and_all_that_is_new_is_recorded() {
    let (folder, promises) = (repository().join("schemas"), promises());
    let released = |name: &str| fs::read_to_string(folder.join(name)).ok().map(|text| text.replace('\r', ""));
    let names_in = |inner: &'static str| {
        let entries = folder.join(inner).read_dir().unwrap();
        entries.map(move |entry| format!("{inner}/{}", entry.unwrap().file_name().display()))
    };
    let committed = ["questions", "answers", "formats"].into_iter().flat_map(names_in).collect_vec();
    let refusals = refusals(&promises, &committed, released);
    assert!(refusals.is_empty(), "this would break what users rely on:\n{}", refusals.join("\n"));

    let stale = promises.iter().filter(|it| released(&it.name).as_ref() != Some(&it.text)).collect_vec();
    if std::env::var_os("WHATIF_UPDATE_SCHEMAS").is_some() {
        stale.iter().for_each(|it| fs::write(folder.join(&it.name), &it.text).unwrap());
    } else {
        let names = stale.iter().map(|it| &it.name).join(", ");
        assert!(stale.is_empty(), "nothing is broken, but schemas/ lacks what is new in {names}. Run:\n{REFRESH}");
    }
}
