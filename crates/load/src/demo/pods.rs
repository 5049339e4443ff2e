//! An app's pods, as its controller, admission and the kubelet would have left them.

use serde_json::{Value, json};
use whatif_model::{Timestamp, WorkloadKind, keys};

use super::app::{App, Waiting};
use super::objects::{DAY, HOUR, NOW, condition, dice, merge, merged, object, owned_by, suffix, time, uid};

/// Steps through every five-character suffix before it repeats, as it shares no factor with their number.
const SUFFIX_STRIDE: u64 = 5_771_909;
const WAITING_SINCE: Timestamp = NOW - 47 * 60;

/// The JSON that all of an app's pods share, with `@WORD@` for what differs. Filling that in is far quicker than
/// building each pod.
pub(super) struct PodJsonTemplate<'a> {
    app: &'a App,
    text: String,
    name_prefix: String,
}

impl<'a> PodJsonTemplate<'a> {
    pub fn new(app: &'a App, template: Value, controller: Option<&Value>, labels: Value) -> Self {
        let mut pod = object("v1", "Pod", &app.namespace, "@NAME@", template);
        let metadata = json!({"uid": "@UID@", "creationTimestamp": "@CREATED@", "labels": labels});
        let priority = app.priority.map_or(0, |priority| priority.value);
        let spec = json!({"priority": priority, "preemptionPolicy": "PreemptLowerPriority"});
        merge(&mut pod, json!({"metadata": metadata, "spec": spec}));
        merge(&mut pod, added_by_controller(app));
        merge(&mut pod, progress(app));
        if let Some(controller) = controller {
            pod["metadata"]["ownerReferences"] = owned_by(controller);
        }
        let name_prefix =
            controller.and_then(|controller| controller["metadata"]["name"].as_str()).unwrap_or(&app.name);
        Self { app, text: pod.to_string(), name_prefix: name_prefix.to_owned() }
    }

    pub fn name(&self, index: usize) -> String {
        let prefix = &self.name_prefix;
        match self.app.kind {
            WorkloadKind::Pod => prefix.clone(),
            WorkloadKind::StatefulSet => format!("{prefix}-{index}"),
            _ => {
                let first = u64::from(dice("suffix", &self.app.namespace, prefix).u32(..));
                format!("{prefix}-{}", suffix(first + index as u64 * SUFFIX_STRIDE, 5))
            }
        }
    }

    pub fn pod(&self, index: usize) -> String {
        let (app, name) = (self.app, self.name(index));
        let mut dice = dice("times", &app.namespace, &name);
        let created = match (&app.waiting, &app.kind) {
            (Some(_), _) => WAITING_SINCE,
            (None, WorkloadKind::DaemonSet) => NOW - 21 * DAY + 30,
            (None, WorkloadKind::Job | WorkloadKind::Pod) => NOW - dice.i64(HOUR..5 * HOUR),
            (None, _) => NOW - dice.i64(DAY..9 * DAY),
        };
        let (created_text, ready) =
            (time(created), time(created + app.ready_after + dice.i64(0..=app.ready_after / 8)));
        let mut pod = String::with_capacity(self.text.len() + 256);
        for part in self.text.split('@') {
            match part {
                "NAME" => pod.push_str(&name),
                "INDEX" => pod.push_str(&index.to_string()),
                "NODE" => pod.push_str(&app.homes[index]),
                "UID" => pod.push_str(&uid("Pod", &app.namespace, &name)),
                "CREATED" => pod.push_str(&created_text),
                "READY" => pod.push_str(&ready),
                text => pod.push_str(text),
            }
        }
        pod
    }

    /// The event in which the scheduler says that it found no node.
    pub fn event(&self, index: usize) -> Option<Value> {
        let Some(Waiting::Unschedulable(message)) = &self.app.waiting else { return None };
        let (namespace, pod) = (&self.app.namespace, self.name(index));
        let body = json!({
            "metadata": {"creationTimestamp": time(WAITING_SINCE)},
            "type": "Warning", "reason": "FailedScheduling", "message": message, "count": 10,
            "involvedObject": {"kind": "Pod", "namespace": namespace, "name": pod},
            "lastTimestamp": time(NOW - 2 * 60),
        });
        Some(object("v1", "Event", namespace, &format!("{pod}.188ad3c1f07b52e4"), body))
    }
}

fn added_by_controller(app: &App) -> Value {
    let toleration = |key| json!({"key": key, "operator": "Exists", "effect": "NoExecute"});
    let lost_node = [keys::NOT_READY, keys::UNREACHABLE].map(toleration);
    if app.kind == WorkloadKind::DaemonSet {
        let term = json!({"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["@NODE@"]}]});
        let nodes = json!({"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}});
        return json!({"spec": {"affinity": {"nodeAffinity": nodes}, "tolerations": lost_node}});
    }
    let mut added = json!({"spec": {"tolerations": lost_node.map(|t| merged(t, json!({"tolerationSeconds": 300})))}});
    if app.kind == WorkloadKind::StatefulSet {
        added["metadata"] = json!({"labels": {keys::STATEFUL_POD_NAME: "@NAME@", keys::POD_INDEX: "@INDEX@"}});
    }
    if app.disk.is_some() {
        added["spec"]["volumes"] = json!([{"name": "data", "persistentVolumeClaim": {"claimName": "data-@NAME@"}}]);
    }
    added
}

fn progress(app: &App) -> Value {
    let pending = |reason: &str, message: &str| {
        let why =
            merged(condition("PodScheduled", false, WAITING_SINCE), json!({"reason": reason, "message": message}));
        json!({"status": {"phase": "Pending", "conditions": [why]}})
    };
    let since = |kind: &str, time: &str| json!({"type": kind, "status": "True", "lastTransitionTime": time});
    match &app.waiting {
        Some(Waiting::Unschedulable(message)) => pending("Unschedulable", message),
        Some(Waiting::Gated) => pending("SchedulingGated", "Scheduling is blocked due to non-empty scheduling gates"),
        None => json!({
            "spec": {"nodeName": "@NODE@"},
            "status": {
                "phase": "Running",
                "startTime": "@CREATED@",
                "conditions": [since("PodScheduled", "@CREATED@"), since("Ready", "@READY@")],
            },
        }),
    }
}
