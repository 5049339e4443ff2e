//! The OpenAPI 3.1 document, generated from the wire types.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};
use whatif_api::map::ClusterMap;
use whatif_api::{Question, Scenario};

use crate::body::JSON;
use crate::hub::Source;
use crate::problem::{self, Problem};
use crate::questions::{GENERATION, Line, NDJSON};
use crate::sources::Sources;
use crate::status::Status;
use crate::{API, HEALTH, READINESS};

const SCHEMAS: &str = "#/components/schemas/";

const PROBLEMS: [(u16, &str); 8] = [
    (400, "The request is malformed. `field` says where."),
    (401, "The server has a token, and the request does not."),
    (403, "The Host or Origin is not allowed, or the source may not be switched."),
    (404, "The request names something that is not there."),
    (413, "The body is too large."),
    (422, "The request is well formed, but has no answer."),
    (429, "The server is busy. Try again after `Retry-After` seconds."),
    (503, "The cluster is still being read."),
];
const OF_ANY: &[u16] = &[400, 401, 403];
const OF_QUESTIONS: &[u16] = &[400, 401, 403, 404, 413, 422, 429, 503];

/// The description of every route.
pub fn openapi() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|it| it.definitions_path = SCHEMAS[1..].into());
    // A field with a default may be left out of a request, but is in every response.
    let mut requests = settings.clone().for_deserialize().into_generator();
    let mut responses = settings.for_serialize().into_generator();
    let (mut paths, mut bodies) = (fixed_paths(&mut responses), Map::new());
    let questions = question_schemas(&mut requests);
    for (question, (name, _, answer)) in questions.into_iter().zip(Question::schemas(&mut responses)) {
        let about = question.get("$ref").and_then(|target| requests.definitions().get(name_in(target)?));
        let about = about.and_then(|it| it["description"].as_str()).unwrap_or(name);
        let answered = answered(answer.as_value(), &mut responses);
        let path = format!("{API}{name}");
        paths[&path]["post"] = operation(name, about, answered.clone(), OF_QUESTIONS);
        if name == "summary" {
            paths[&path]["get"] = operation("getSummary", about, answered, OF_QUESTIONS);
        }
        bodies.insert(path, json!({"content": {JSON: {"schema": question}}}));
    }
    let source = requests.subschema_for::<Source>();
    bodies.insert(format!("{API}source"), json!({"required": true, "content": {JSON: {"schema": source}}}));
    let mut problems = problems(&mut responses);

    let mut schemas = Map::new();
    adopt(&mut paths, responses.definitions(), &mut schemas);
    adopt(&mut problems, responses.definitions(), &mut schemas);
    for (path, mut body) in bodies {
        adopt(&mut body, requests.definitions(), &mut schemas);
        paths[path]["post"]["requestBody"] = body;
    }
    schemas.sort_keys();
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "kube-whatif",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "What Kubernetes will do, before you do it. No route changes a cluster.",
        },
        "security": [{}, {"token": []}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "responses": problems,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    })
}

/// Each takes no unknown field, so those of the scenario have to be among its own.
fn question_schemas(requests: &mut SchemaGenerator) -> Vec<Schema> {
    let common = Scenario::json_schema(requests).get("properties").and_then(Value::as_object).cloned();
    let questions: Vec<_> = Question::schemas(requests).into_iter().map(|(_, question, _)| question).collect();
    for name in questions.iter().filter_map(|question| name_in(question.get("$ref")?)) {
        let properties = &mut requests.definitions_mut()[name]["properties"];
        common.iter().flatten().for_each(|(field, schema)| properties[field] = schema.clone());
    }
    questions
}

fn fixed_paths(responses: &mut SchemaGenerator) -> Value {
    let ok =
        |media_type: &str, schema: Value| json!({"description": "OK", "content": {media_type: {"schema": schema}}});
    let text = |media_type: &str| ok(media_type, json!({"type": "string"}));
    let status = ok(JSON, responses.subschema_for::<Status>().into());
    let map = ok(JSON, responses.subschema_for::<ClusterMap>().into());
    let sources = ok(JSON, responses.subschema_for::<Sources>().into());
    let get = |id, about, ok, problems| json!({"get": operation(id, about, ok, problems)});
    let opening = &[400, 401, 403, 404, 413, 422, 429];
    let mut upload = operation("upload", "Show a dump, in any form that --snapshot reads.", status.clone(), opening);
    upload["parameters"] =
        json!([{"name": "name", "in": "query", "description": "What to call it.", "schema": {"type": "string"}}]);
    upload["requestBody"] = json!({"required": true, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}});
    let switch =
        operation("switch", "Show another source. It returns once that has been read.", status.clone(), opening);
    let events = "Server-sent events, each with a Status: one at once, and one after each change.";
    json!({
        format!("{API}map"): get("getMap", "Every node and pod, in columns.", map, &[400, 401, 403, 503]),
        format!("{API}status"): get("getStatus", "What is being shown, and how old it is.", status, OF_ANY),
        format!("{API}events"): get("getEvents", events, text("text/event-stream"), OF_ANY),
        format!("{API}sources"): get("getSources", "What may be shown instead.", sources, OF_ANY),
        format!("{API}source"): {"post": switch},
        format!("{API}source/upload"): {"post": upload},
        format!("{API}openapi.json"): get("getOpenApi", "This document.", ok(JSON, json!({"type": "object"})), OF_ANY),
        HEALTH: get("getHealth", "The server is running. Needs no token.", text("text/plain"), &[400, 403]),
        READINESS: get("getReadiness", "It has a cluster to answer from. Needs no token.", text("text/plain"), &[400, 403, 503]),
        "/metrics": get("getMetrics", "Gauges for Prometheus.", text("text/plain"), OF_ANY),
    })
}

fn operation(id: &str, about: &str, ok: Value, problems: &[u16]) -> Value {
    let refer = |status: &u16| (status.to_string(), json!({"$ref": format!("#/components/responses/{status}")}));
    let responses: Map<_, _> = [("200".to_owned(), ok)].into_iter().chain(problems.iter().map(refer)).collect();
    json!({"operationId": id, "summary": about.lines().next(), "responses": responses})
}

fn answered(answer: &Value, responses: &mut SchemaGenerator) -> Value {
    let last = json!({
        "type": "object",
        "properties": {"answer": answer, "generation": {"type": "integer"}},
        "required": ["answer", "generation"],
    });
    let line = json!({
        "description": "Each line. Progress comes first, and then one answer or one problem.",
        "oneOf": [responses.subschema_for::<Line>(), last],
    });
    let generation = "The state of the cluster that was asked. A stream has it in its last line instead.";
    json!({
        "description": "The answer, be it yes or no.",
        "headers": {GENERATION: {"description": generation, "schema": {"type": "integer"}}},
        "content": {JSON: {"schema": answer}, NDJSON: {"schema": line}},
    })
}

fn problems(responses: &mut SchemaGenerator) -> Value {
    let content = json!({problem::MEDIA_TYPE: {"schema": responses.subschema_for::<Problem>()}});
    PROBLEMS
        .iter()
        .map(|(status, about)| (status.to_string(), json!({"description": about, "content": content})))
        .collect()
}

fn name_in(target: &Value) -> Option<&str> {
    target.as_str()?.strip_prefix(SCHEMAS)
}

/// Copies the definitions that `value` needs. One whose name is taken by another form of it gets `Input` added.
fn adopt(value: &mut Value, from: &Map<String, Value>, into: &mut Map<String, Value>) {
    let target = value.get("$ref").and_then(name_in).and_then(|name| from.get_key_value(name));
    if let Some((name, definition)) = target {
        let is_taken = into.get(name).is_some_and(|other| other != definition);
        let name = if is_taken { format!("{name}Input") } else { name.clone() };
        value["$ref"] = format!("{SCHEMAS}{name}").into();
        if !into.contains_key(&name) {
            let mut definition = definition.clone();
            into.insert(name.clone(), definition.clone());
            adopt(&mut definition, from, into);
            into.insert(name, definition);
        }
    }
    match value {
        Value::Object(fields) => fields.values_mut().for_each(|field| adopt(field, from, into)),
        Value::Array(items) => items.iter_mut().for_each(|item| adopt(item, from, into)),
        _ => {}
    }
}
