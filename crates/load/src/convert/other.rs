//! The fields of a pod spec that only admission policies read. Commands, paths and headers in them are left out.

use serde_json::Value;
use whatif_model::{Shared, Unstructured};

use super::memo::memo;
use super::server::Unread;

/// How the name starts of the volume that admission adds for the service account's token.
pub const TOKEN_VOLUME: &str = "kube-api-access-";

pub(super) fn field<'k>((key, raw): (&'k str, &Unread<'_>)) -> (&'k str, Unstructured) {
    if raw.is_absent() {
        return (key, Unstructured::Absent);
    }
    // Most workloads have the same few probes and contexts.
    let value = memo!(Unstructured).get(&(key, raw), || kept(key, &raw.value()));
    // A manifest must read the same as what the server stores for it.
    let is_default = match key {
        "securityContext" => value.entries().is_empty(),
        "hostPID" | "hostIPC" => value.flag() == Some(false),
        "restartPolicy" => value.text() == "Always",
        "serviceAccountName" => matches!(value.text(), "" | "default"),
        _ => false,
    };
    (key, if is_default { Unstructured::Absent } else { value })
}

pub(super) fn map<'k>(fields: impl IntoIterator<Item = (&'k str, Unstructured)>) -> Unstructured {
    fields.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

/// Like [`map`], but absent if all its fields are.
pub(super) fn some<'k>(fields: impl IntoIterator<Item = (&'k str, Unstructured)>) -> Unstructured {
    Some(map(fields)).filter(|it| !it.entries().is_empty()).unwrap_or_default()
}

/// That of a container which states none.
pub fn pull_policy(image: &str) -> &'static str {
    let tag = image.split('@').next().and_then(|it| it.rsplit('/').next()?.split_once(':')).map(|(_, tag)| tag);
    if tag == Some("latest") || (tag.is_none() && !image.contains('@')) { "Always" } else { "IfNotPresent" }
}

fn kept(key: &str, value: &Value) -> Unstructured {
    let is_kept = |inner: &str| match key {
        "httpGet" | "tcpSocket" => matches!(inner, "port" | "host"),
        "grpc" => inner == "port",
        "exec" => false,
        _ => inner != "gmsaCredentialSpec",
    };
    match value {
        Value::Bool(flag) => Unstructured::Bool(*flag),
        Value::Number(number) => number.as_i64().map(Unstructured::Int).unwrap_or_default(),
        Value::String(text) if text.is_empty() => Unstructured::Absent,
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => Unstructured::List(Shared::new(items.iter().map(|item| kept(key, item)).collect())),
        Value::Object(members) => members
            .iter()
            .filter(|(key, _)| is_kept(key))
            .map(|(key, it)| (key.as_str().into(), kept(key, it)))
            .collect(),
        Value::Null => Unstructured::Absent,
    }
}
