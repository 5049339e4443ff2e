//! Pods and EndpointSlices, reduced to the few words that matter to traffic.

use std::collections::BTreeMap;

use serde_json::Value;

/// SIGKILL, as a container runtime reports it.
const KILLED: u64 = 137;

/// The state of each thing in one object, by the thing's name.
pub(super) type States = BTreeMap<String, String>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Resource {
    Pods,
    EndpointSlices,
}

impl Resource {
    pub fn plural(self) -> &'static str {
        match self {
            Self::Pods => "pods",
            Self::EndpointSlices => "endpointslices",
        }
    }

    pub fn root(self) -> &'static str {
        match self {
            Self::Pods => "/api/v1",
            Self::EndpointSlices => "/apis/discovery.k8s.io/v1",
        }
    }

    pub fn states(self, object: &Value) -> States {
        match self {
            Self::Pods => [(format!("pod {}", key(object)), pod(object))].into(),
            Self::EndpointSlices => endpoints(object),
        }
    }
}

pub(super) fn key(object: &Value) -> String {
    format!("{}/{}", text(&object["metadata"]["namespace"]), text(&object["metadata"]["name"]))
}

fn pod(pod: &Value) -> String {
    let (status, Some(node)) = (&pod["status"], pod["spec"]["nodeName"].as_str()) else { return "Pending".into() };
    let is_killed = items(&status["containerStatuses"]).any(|it| it["state"]["terminated"]["exitCode"] == KILLED);
    let state = match text(&status["phase"]) {
        _ if is_killed => "killed (exit code 137)",
        "Succeeded" | "Failed" => "stopped",
        _ if pod["metadata"]["deletionTimestamp"].is_string() => "terminating",
        _ if items(&status["conditions"]).any(|it| it["type"] == "Ready" && it["status"] == "True") => "Ready",
        "Pending" => "starting",
        _ => "not Ready",
    };
    format!("{state} on {node}")
}

fn endpoints(slice: &Value) -> States {
    let metadata = &slice["metadata"];
    let service = metadata["labels"]["kubernetes.io/service-name"].as_str().unwrap_or(text(&metadata["name"]));
    let states = items(&slice["endpoints"]).map(|endpoint| {
        let name = endpoint["targetRef"]["name"].as_str().unwrap_or(text(&endpoint["addresses"][0]));
        let state = match &endpoint["conditions"] {
            conditions if conditions["terminating"] == true => "terminating",
            conditions if conditions["ready"] == false => "not ready",
            _ => "ready",
        };
        (format!("endpoint {name} of {}/{service}", text(&metadata["namespace"])), state.to_owned())
    });
    states.collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
