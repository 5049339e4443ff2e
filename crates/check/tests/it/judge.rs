//! Runs the rules over small inputs.

use std::sync::Arc;

use serde_json::{Value, json};
use whatif_check::{ClusterShape, Finding, Options, Report, Rule, Severity, Target, check};
use whatif_model::Version;
use whatif_scheduler::{Config, NEWEST, Scheduler};
use whatif_testkit::sketch::merge;

#[derive(Clone, Copy, Default)]
pub struct On<'a> {
    pub shape: Option<ClusterShape>,
    pub cluster: Option<&'a str>,
    pub namespace: Option<&'a str>,
    pub version: Option<Version>,
}

pub fn imagined(workers: u32, control_plane: u32, zones: u32) -> On<'static> {
    On { shape: Some(ClusterShape { workers, control_plane, zones }), ..On::default() }
}

impl On<'_> {
    /// Empty text judges the cluster.
    pub fn text(self, text: &str) -> Report {
        let documents =
            if text.is_empty() { Vec::new() } else { whatif_load::tree::parse("test.yaml", text.as_bytes()).unwrap() };
        let scheduler = Scheduler::new(Config::default(), self.version.unwrap_or(NEWEST));
        let world = self.cluster.map(|cluster| whatif_sim::simulate(&whatif_load::fixture(cluster), scheduler.clone()));
        let target = world.as_ref().map(Target::Real).or(self.shape.map(Target::Imagined)).unwrap_or(Target::Unknown);
        let (namespace, progress) = (self.namespace, &Arc::default());
        let options = Options {
            target,
            namespace,
            default_namespace: "default",
            scheduler: &scheduler,
            timers: &Default::default(),
            progress,
        };
        check(&documents.iter().collect::<Vec<_>>(), options).unwrap()
    }

    pub fn objects(self, objects: &[Value]) -> Report {
        self.text(&objects.iter().map(|object| format!("{object}\n")).collect::<String>())
    }
}

pub fn judge(objects: &[Value]) -> Report {
    On::default().objects(objects)
}

pub fn errors(report: &Report) -> Vec<&str> {
    report.findings.iter().filter(|finding| finding.severity == Severity::Error).map(|finding| finding.rule).collect()
}

pub fn of_rule<'a>(report: &'a Report, rule: &str) -> Vec<&'a Finding> {
    report.findings.iter().filter(|finding| finding.rule == rule).collect()
}

#[track_caller]
pub fn only<'a>(report: &'a Report, rule: &str) -> &'a Finding {
    let [finding] = of_rule(report, rule)[..] else { panic!("not one {rule} in {report:#?}") };
    finding
}

pub fn object(api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

/// Its pods have the label `app`, with its name.
pub fn workload(kind: &str, name: &str, replicas: u32, pod_spec: Value) -> Value {
    let pod_spec = merge(json!({"containers": [{"name": "main", "image": "app"}]}), &pod_spec);
    let template = json!({"metadata": {"labels": {"app": name}}, "spec": pod_spec});
    let spec = json!({"selector": {"matchLabels": {"app": name}}, "template": template});
    match kind {
        "DaemonSet" => object("apps/v1", kind, name, spec),
        _ => object("apps/v1", kind, name, merge(spec, &json!({"replicas": replicas}))),
    }
}

pub fn web(replicas: u32) -> Value {
    workload("Deployment", "web", replicas, json!({}))
}

pub fn with_spec(object: Value, spec: Value) -> Value {
    merge(object, &json!({"spec": spec}))
}

/// It selects `app: web` unless `spec` has a selector.
pub fn budget(name: &str, mut spec: Value) -> Value {
    spec.as_object_mut().unwrap().entry("selector").or_insert(json!({"matchLabels": {"app": "web"}}));
    object("policy/v1", "PodDisruptionBudget", name, spec)
}

/// A required constraint over `app: web`.
pub fn constraint(key: &str, extra: Value) -> Value {
    let selector = json!({"matchLabels": {"app": "web"}});
    merge(
        json!({"topologyKey": key, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector}),
        &extra,
    )
}

pub fn spread(key: &str, extra: Value) -> Value {
    json!({"topologySpreadConstraints": [constraint(key, extra)]})
}

pub fn autoscaler(least: u32, most: u32) -> Value {
    let target = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"});
    let spec = json!({"scaleTargetRef": target, "minReplicas": least, "maxReplicas": most});
    object("autoscaling/v2", "HorizontalPodAutoscaler", "web", spec)
}

/// A rule's example with its fault, and with its repair.
pub fn both_forms(rule: &Rule) -> [String; 2] {
    let diff = rule.example.unified();
    ['+', '-'].map(|other| diff.split_inclusive('\n').filter(|it| !it.starts_with(other)).map(|it| &it[1..]).collect())
}
