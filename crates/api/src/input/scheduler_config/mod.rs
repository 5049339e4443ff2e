//! Reads a KubeSchedulerConfiguration as strictly as kube-scheduler does.

mod arguments;
mod plugins;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use whatif_load::source::Source;
use whatif_load::tree::{self, Document};
use whatif_model::{DEFAULT_SCHEDULER, Warning};
use whatif_scheduler::{Config, Profile};

use crate::{Error, ErrorKind};

const KIND: &str = "KubeSchedulerConfiguration";

/// Top-level fields that do not bear on where a pod goes.
const IRRELEVANT: [&str; 13] = [
    "apiVersion",
    "kind",
    "metadata",
    "parallelism",
    "leaderElection",
    "clientConnection",
    "healthzBindAddress",
    "metricsBindAddress",
    "enableProfiling",
    "enableContentionProfiling",
    "podInitialBackoffSeconds",
    "podMaxBackoffSeconds",
    "delayCacheUntilActive",
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Written {
    percentage_of_nodes_to_score: u32,
    profiles: Vec<WrittenProfile>,
    extenders: Vec<Extender>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct WrittenProfile {
    scheduler_name: Option<String>,
    percentage_of_nodes_to_score: Option<u32>,
    plugins: plugins::Points,
    plugin_config: Vec<PluginConfig>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PluginConfig {
    name: String,
    #[serde(default)]
    args: serde_json::Map<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Extender {
    filter_verb: Option<IgnoredAny>,
    managed_resources: Vec<ManagedResource>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ManagedResource {
    name: String,
    ignored_by_scheduler: bool,
}

/// A fault, and the path to it from the value that is being read.
struct Fault {
    path: String,
    why: String,
}

impl Fault {
    fn new(path: impl Into<String>, why: impl Into<String>) -> Self {
        Self { path: path.into(), why: why.into() }
    }

    fn under(self, parent: &str) -> Self {
        let dot = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        Self { path: format!("{parent}{dot}{}", self.path), ..self }
    }
}

/// The configuration may be YAML or JSON, among other objects, or inside a ConfigMap.
pub fn read(source: &Source) -> Result<Config, Error> {
    let invalid = |message: String| Error::new(ErrorKind::Invalid, message);
    let documents = tree::read(std::slice::from_ref(source)).map_err(|error| invalid(error.to_string()))?;
    let mut found: Vec<Document> = Vec::new();
    for document in documents {
        let data = document.root.get("data").filter(|_| document.kind == "ConfigMap");
        for entry in data.map_or(&[][..], |data| data.entries()) {
            if let Some(text) = entry.value.as_str().filter(|text| text.contains(KIND)) {
                let name = format!("{} (data.{})", document.file, entry.key);
                found.extend(tree::parse(&name, text.as_bytes()).map_err(|error| invalid(error.to_string()))?);
            }
        }
        found.push(document);
    }
    found.retain(|document| document.kind == KIND);
    let [document] = &found[..] else {
        let (name, count) = (source.name(), found.len());
        return Err(invalid(format!("{name}: a scheduler config must hold one {KIND}, and this has {count}")));
    };
    let value = serde_json::from_slice(&document.root.to_json()).unwrap_or_default();
    configuration(value).map_err(|Fault { path, why }| {
        invalid([&*document.file, &path, &why].into_iter().filter(|part| !part.is_empty()).join(": "))
    })
}

fn configuration(mut value: Value) -> Result<Config, Fault> {
    drop_nulls(&mut value);
    if let Value::Object(fields) = &mut value {
        fields.retain(|field, _| !IRRELEVANT.contains(&field.as_str()));
    }
    let mut written: Written = typed(value)?;
    if written.profiles.is_empty() {
        written.profiles.push(WrittenProfile::default());
    }
    let mut profiles: Vec<Profile> = Vec::new();
    for (i, own) in written.profiles.iter().enumerate() {
        let path = format!("profiles[{i}]");
        let profile = profile(own, &written).map_err(|fault| fault.under(&path))?;
        if profiles.iter().any(|other| other.name == profile.name) {
            return Err(Fault::new(path, format!("an earlier profile is also named {}", profile.name)));
        }
        profiles.push(profile);
    }
    // A file without it describes a second scheduler, which runs beside the default one.
    if profiles.iter().all(|profile| profile.name != DEFAULT_SCHEDULER) {
        profiles.push(Profile::default());
    }
    Ok(Config { profiles, ..Config::default() })
}

fn profile(own: &WrittenProfile, whole: &Written) -> Result<Profile, Fault> {
    let name = match own.scheduler_name.as_deref() {
        None if whole.profiles.len() == 1 => DEFAULT_SCHEDULER,
        None | Some("") => return Err(Fault::new("schedulerName", "each of several profiles needs a name")),
        Some(name) => name,
    };
    let mut profile = Profile { name: name.into(), ..Profile::default() };
    own.plugins.apply(&mut profile).map_err(|fault| fault.under("plugins"))?;
    for (i, PluginConfig { name, args }) in own.plugin_config.iter().enumerate() {
        let path = format!("pluginConfig[{i}]");
        if own.plugin_config[..i].iter().any(|earlier| earlier.name == *name) {
            return Err(Fault::new(path, format!("{name} is configured twice")));
        }
        arguments::apply(name, args.clone(), &mut profile).map_err(|fault| fault.under("args").under(&path))?;
    }

    match own.percentage_of_nodes_to_score.unwrap_or(whole.percentage_of_nodes_to_score) {
        0 | 100 => {}
        101.. => return Err(Fault::new("percentageOfNodesToScore", "it must be from 0 to 100")),
        percentage => profile
            .warnings
            .push(Warning::NodesSampled { profile: profile.name.clone(), percentage: percentage.into() }),
    }
    if !whole.extenders.is_empty() {
        let can_reject = whole.extenders.iter().any(|extender| extender.filter_verb.is_some());
        profile.warnings.push(Warning::ExtendersNotCalled { can_reject });
    }
    let managed = whole.extenders.iter().flat_map(|extender| &extender.managed_resources);
    let ignored: Vec<_> = managed.filter(|one| one.ignored_by_scheduler).map(|one| one.name.as_str().into()).collect();
    if !ignored.is_empty() {
        profile.ignored_resources = ignored;
    }
    Ok(profile)
}

fn typed<T: DeserializeOwned>(value: Value) -> Result<T, Fault> {
    serde_path_to_error::deserialize(value)
        .map_err(|error| Fault::new(error.path().to_string().trim_matches(['.', '?']), error.inner().to_string()))
}

/// As in the API, `null` is the same as an absent field.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
