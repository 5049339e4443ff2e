//! The kind of an object that does not name it, as in the bare arrays of older support bundles.

use serde_json::Value;

/// Each kind, with fields that no other built-in kind has. The first match counts.
const TELLTALE_FIELDS: [(&str, &[&str]); 19] = [
    ("Pod", &["/spec/containers"]),
    ("Node", &["/status/nodeInfo", "/status/allocatable", "/spec/podCIDR", "/spec/providerID"]),
    ("CronJob", &["/spec/jobTemplate"]),
    ("Job", &["/spec/backoffLimit", "/spec/parallelism", "/spec/completions"]),
    ("StatefulSet", &["/spec/serviceName", "/spec/podManagementPolicy", "/spec/volumeClaimTemplates"]),
    ("DaemonSet", &["/status/desiredNumberScheduled"]),
    ("Deployment", &["/spec/progressDeadlineSeconds"]),
    ("ReplicaSet", &["/metadata/labels/pod-template-hash"]),
    ("PodDisruptionBudget", &["/status/disruptionsAllowed", "/spec/minAvailable", "/spec/maxUnavailable"]),
    ("HorizontalPodAutoscaler", &["/spec/scaleTargetRef"]),
    ("Service", &["/spec/clusterIP", "/spec/sessionAffinity"]),
    ("PersistentVolume", &["/spec/persistentVolumeReclaimPolicy", "/spec/capacity"]),
    ("PersistentVolumeClaim", &["/spec/resources/requests/storage"]),
    ("StorageClass", &["/provisioner"]),
    ("CSINode", &["/spec/drivers"]),
    ("ResourceQuota", &["/spec/hard"]),
    ("LimitRange", &["/spec/limits"]),
    ("Namespace", &["/spec/finalizers"]),
    ("Event", &["/involvedObject"]),
];

/// Kinds whose fields may all be left out or shared, so that only a path can tell.
const OTHER_KINDS: [&str; 4] = ["PriorityClass", "RuntimeClass", "ReplicationController", "CSIDriver"];

pub(super) fn kind(json: &[u8], file: &str) -> Option<&'static str> {
    let object: Value = serde_json::from_slice(json).ok()?;
    object.pointer("/metadata/name")?;
    let has_any = |fields: &[&str]| fields.iter().any(|field| object.pointer(field).is_some());
    // Other objects made for a Deployment's revision carry its hash too, but no template.
    let plausible = |kind: &str| kind != "ReplicaSet" || has_any(&["/spec/template"]);
    let told = TELLTALE_FIELDS.iter().find(|(kind, fields)| has_any(fields) && plausible(kind));
    told.map(|(kind, _)| *kind).or_else(|| kind_in_path(file))
}

/// The kind that a file or its folder is named for: `nodes.json`, `pod-disruption-budgets/shop.json`.
pub(super) fn kind_in_path(file: &str) -> Option<&'static str> {
    let mut parts = file.rsplit(['/', '\\']);
    let stem = parts.next()?.split('.').next()?;
    // The folder comes first, as the file may be named for a namespace called `jobs`.
    parts.next().filter(|folder| *folder != "namespaces").and_then(kind_of_plural).or_else(|| kind_of_plural(stem))
}

pub(super) fn kind_of_plural(word: &str) -> Option<&'static str> {
    let word = word.replace(['-', '_'], "");
    let mut kinds = TELLTALE_FIELDS.iter().map(|(kind, _)| *kind).chain(OTHER_KINDS);
    match word.as_str() {
        "pvs" => Some("PersistentVolume"),
        "pvcs" => Some("PersistentVolumeClaim"),
        _ => kinds.find(|kind| matches!(word.strip_prefix(&kind.to_lowercase()), Some("s" | "es"))),
    }
}
