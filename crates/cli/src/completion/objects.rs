//! The names and labels of objects, from the cluster that the flags choose. Any failure gives none.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;

use serde::Deserialize;
use whatif_load::source::{self, RawObject, Sink, Source};
use whatif_load::{demo, kinds};
use whatif_model::Kind;

use crate::flags::Flags;

/// How long a live cluster may hold up the prompt, unless `--request-timeout` says otherwise.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Object {
    pub kind: Kind,
    pub namespace: String,
    pub name: String,
    pub labels: BTreeMap<String, String>,
}

/// Those in the namespace of `-n`, if there is one. Of pods, only the Pending ones: no command takes another.
pub fn read(flags: &Flags, kinds: &[Kind]) -> Vec<Object> {
    let mut objects = if flags.is_live() { live(flags, kinds) } else { stored(flags, kinds, true) };
    if let Some(namespace) = &flags.namespace {
        objects.retain(|object| !object.kind.is_namespaced() || object.namespace == *namespace);
    }
    objects
}

pub fn namespaces(flags: &Flags) -> BTreeSet<String> {
    match read(flags, &[Kind::Namespace]) {
        // Many dumps have only nodes and pods.
        none if none.is_empty() && !flags.is_live() => {
            stored(flags, &[Kind::Pod], false).into_iter().map(|pod| pod.namespace).collect()
        }
        namespaces => namespaces.into_iter().map(|namespace| namespace.name).collect(),
    }
}

fn live(flags: &Flags, kinds: &[Kind]) -> Vec<Object> {
    let (connection, namespace, kinds) = (flags.connection.connection(), flags.namespace.clone(), kinds.to_vec());
    let patience = connection.request_timeout.unwrap_or(PATIENCE);
    let selector = if kinds == [Kind::Pod] { "status.phase=Pending" } else { "" };
    let (sender, lists) = mpsc::channel();
    // On a thread that can be left behind, as a credential plugin or a name lookup may block.
    std::thread::spawn(move || {
        sender.send(whatif_live::list_metadata(&connection, &kinds, namespace.as_deref(), selector).unwrap_or_default())
    });
    let parse = |(kind, json): (Kind, Vec<u8>)| {
        let items = serde_json::from_slice::<List>(&json).map(|list| list.items).unwrap_or_default();
        items.into_iter().map(move |item| item.into_object(kind))
    };
    lists.recv_timeout(patience).unwrap_or_default().into_iter().flat_map(parse).collect()
}

fn stored(flags: &Flags, kinds: &[Kind], only_pending: bool) -> Vec<Object> {
    let collector = Collector { kinds, only_pending, objects: Mutex::default() };
    // Standard input and pipes belong to the command that has yet to run.
    let paths = flags.snapshot.iter().filter(|path| path.as_os_str() != "-" && (path.is_file() || path.is_dir()));
    let _ = match flags.demo() {
        Some(name) => demo::feed(name, flags.demo_nodes, &collector),
        None => source::read(&paths.map(Source::from_arg).collect::<Vec<_>>(), &collector),
    };
    collector.objects.into_inner().unwrap_or_else(PoisonError::into_inner)
}

struct Collector<'a> {
    kinds: &'a [Kind],
    only_pending: bool,
    objects: Mutex<Vec<Object>>,
}

impl Sink for Collector<'_> {
    fn wants(&self, kind: &str, api_version: Option<&str>) -> bool {
        kinds::of(api_version, kind).is_some_and(|kind| self.kinds.contains(&kind))
    }

    fn object(&self, object: RawObject<'_>) -> Result<(), String> {
        if let Some(kind) = kinds::of(object.api_version, object.kind).filter(|kind| self.kinds.contains(kind))
            && let Ok(item) = serde_json::from_slice::<Item>(object.json)
            && (kind != Kind::Pod || !self.only_pending || item.is_pending())
        {
            self.objects.lock().unwrap_or_else(PoisonError::into_inner).push(item.into_object(kind));
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct List {
    items: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    metadata: Metadata,
    status: Option<Status>,
}

#[derive(Deserialize)]
struct Metadata {
    name: String,
    namespace: Option<String>,
    labels: Option<BTreeMap<String, serde_json::Value>>,
}

#[derive(Deserialize)]
struct Status {
    phase: Option<String>,
}

impl Item {
    fn is_pending(&self) -> bool {
        self.status.as_ref().and_then(|status| status.phase.as_deref()).is_none_or(|phase| phase == "Pending")
    }

    fn into_object(self, kind: Kind) -> Object {
        let Metadata { name, namespace, labels } = self.metadata;
        let labels = labels.into_iter().flatten().filter_map(|(key, value)| Some((key, value.as_str()?.to_owned())));
        Object { kind, namespace: namespace.unwrap_or_else(|| "default".to_owned()), name, labels: labels.collect() }
    }
}
