//! The table of API types, against the real API server's OpenAPI. `WHATIF_UPDATE_SCHEMAS=1` rewrites it.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::Value;
use whatif_load::kinds;
use whatif_model::Kind;
use whatif_testkit::ControlPlane;

use super::*;

const TABLE: &str = include_str!("../../../src/schema/types.txt");

fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap()
}

#[test]
fn the_table_is_that_of_the_real_api() {
    let Some(plane) = ControlPlane::start(&[], &[]) else { return };
    let names = TABLE.lines().filter_map(|line| line.split(' ').next()).sorted().collect_vec();
    let is_listed = |kind: &&Kind| names.iter().any(|name| name.trim_end_matches("Spec") == kind.name());
    let mut types = BTreeMap::new();
    for version in kinds::all().iter().filter(is_listed).map(|kind| kind.api_version()).unique() {
        let root = if version.contains('/') { "apis" } else { "api" };
        let text = plane.kubectl(&["get", "--raw", &format!("/openapi/v3/{root}/{version}")], "");
        let document: Value = serde_json::from_str(&text).unwrap();
        for (path, schema) in document["components"]["schemas"].as_object().unwrap() {
            types.insert(last_name(path).to_owned(), schema["properties"].clone());
        }
    }
    let field = |(name, schema): (&String, &Value)| {
        let held = schema.get("items").unwrap_or(schema)["allOf"][0]["$ref"].as_str().map(last_name);
        let held = held.filter(|held| names.contains(held)).map(|held| format!(":{held}"));
        let merges = schema["x-kubernetes-patch-strategy"].as_str().is_some_and(|it| it.contains("merge"));
        let key = merges.then(|| format!("+{}", schema["x-kubernetes-patch-merge-key"].as_str().unwrap_or_default()));
        format!("{name}{}{}", held.unwrap_or_default(), key.unwrap_or_default())
    };
    let fields = |name: &str| types[name].as_object().unwrap().iter().sorted_by_key(|it| it.0).map(field).join(" ");
    let fresh = names.iter().map(|name| format!("{name} {}\n", fields(name))).join("");
    if std::env::var_os("WHATIF_UPDATE_SCHEMAS").is_some() {
        return std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/schema/types.txt"), fresh).unwrap();
    }
    assert_eq!(TABLE, fresh, "run this test with WHATIF_UPDATE_SCHEMAS=1");
}

/// A merge looks a list's key up by the list's name alone.
#[test]
fn fields_of_one_name_have_one_merge_key() {
    let words = TABLE.split_whitespace().map(|it| (it.split([':', '+']).next().unwrap(), it.split('+').nth(1)));
    assert_eq!(words.unique().map(|(name, _)| name).duplicates().collect_vec(), [""; 0]);
}

#[test]
fn conversion_knows_every_field_of_a_pod_spec() {
    let fields = TABLE.lines().find_map(|line| line.strip_prefix("PodSpec ")).unwrap();
    for field in fields.split(' ').filter_map(|word| word.split([':', '+']).next()) {
        // An error shows that the field is read, too.
        if let Ok(read) = manifest::parse("app.yaml", &yaml("v1", "Pod", &format!("spec: {{{field}: []}}")), "team") {
            assert_eq!(read[0].template.as_ref().unwrap().spec.unknown_fields, [""; 0], "{field}");
        }
    }
}

#[test]
fn fields_of_other_versions_are_known_and_those_of_other_kinds_are_not() {
    let lints = |text: &str| only_manifest(text).lints.iter().map(ToString::to_string).collect_vec();
    let old = "apiVersion: autoscaling/v1\nkind: HorizontalPodAutoscaler\nmetadata: {name: x, clusterName: a}
spec: {scaleTargetRef: {kind: Deployment, name: x}, maxReplicas: 3, targetCPUUtilizationPercentage: 80}";
    assert_eq!(lints(old), [""; 0]);
    let spec = "spec: {updateStrategy: {rollingUpdate: {maxSurge: 1}}, template: {spec: {containers: [{name: a}]}}}";
    assert_eq!(lints(&yaml("apps/v1", "DaemonSet", spec)), [""; 0]);
    let [lint] = lints(&yaml("apps/v1", "StatefulSet", spec)).try_into().unwrap();
    assert!(lint.starts_with("spec.updateStrategy.rollingUpdate.maxSurge: ") && lint.contains("other kinds"), "{lint}");
}
