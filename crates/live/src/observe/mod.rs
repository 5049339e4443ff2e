//! Notes when pods and endpoints change. Unlike the watch of a whole cluster, it needs rights in one namespace only.

mod states;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::runtime::Runtime;

use self::states::{Resource, States, items, key};
use crate::client::encode;
use crate::error::printable;
use crate::lines::Lines;
use crate::{Client, Connection, Error};

/// Where a watch is forbidden or broken, the list is read again this often.
const POLL_EVERY: Duration = Duration::from_secs(2);
const MAX_CHANGES: usize = 20_000;

pub struct Change {
    /// When this machine heard of it.
    pub at: Instant,
    /// `pod shop/web-1`, or `endpoint web-1 of shop/web`.
    pub object: String,
    pub state: String,
}

#[derive(Default)]
pub struct Observed {
    pub changes: Vec<Change>,
    /// Why changes may be missing or late.
    pub gaps: BTreeSet<String>,
}

pub struct Observer {
    runtime: Runtime,
    log: Log,
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Observed>>);

struct Follower {
    client: Client,
    resource: Resource,
    path: String,
    objects: BTreeMap<String, States>,
    version: String,
    log: Log,
}

impl Observer {
    /// Returns once the present state is known, of one namespace or of all.
    pub fn start(connection: &Connection, namespace: Option<&str>) -> Result<Self, Error> {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let (log, scope) = (Log::default(), namespace.map(|name| format!("/namespaces/{}", encode(name))));
        let started = runtime.block_on(async {
            let client = Client::new(connection)?;
            for resource in [Resource::Pods, Resource::EndpointSlices] {
                let path = format!("{}{}/{}", resource.root(), scope.as_deref().unwrap_or(""), resource.plural());
                let (objects, version) = Default::default();
                let mut follower =
                    Follower { client: client.clone(), resource, path, objects, version, log: log.clone() };
                match follower.list().await {
                    Ok(objects) => {
                        if objects.is_empty() && resource == Resource::Pods {
                            log.gap("there were no pods to watch: check the cluster and -n".into());
                        }
                        follower.objects = objects;
                        tokio::spawn(follower.follow());
                    }
                    Err(error) if resource == Resource::Pods => return Err(error),
                    Err(error) => log.gap(format!("endpoints are not shown: {error}")),
                }
            }
            Ok(())
        });
        let observer = Self { runtime, log };
        match started {
            Ok(()) => Ok(observer),
            Err(error) => {
                observer.finish();
                Err(error)
            }
        }
    }

    pub fn finish(self) -> Observed {
        // Dropping it would wait for a name lookup that hangs.
        self.runtime.shutdown_background();
        std::mem::take(&mut self.log.lock())
    }
}

impl Log {
    fn lock(&self) -> MutexGuard<'_, Observed> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn gap(&self, why: String) {
        self.lock().gaps.insert(why);
    }

    fn differences(&self, old: &States, new: &States) {
        let changed = new.iter().filter(|(name, state)| old.get(*name) != Some(state)).map(|(name, it)| (name, &**it));
        let gone = old.keys().filter(|name| !new.contains_key(*name)).map(|name| (name, "gone"));
        for (name, state) in changed.chain(gone) {
            if self.lock().changes.len() >= MAX_CHANGES {
                return self.gap(format!("only the first {MAX_CHANGES} changes are shown: narrow them with -n"));
            }
            self.lock().changes.push(Change { at: Instant::now(), object: printable(name), state: printable(state) });
        }
    }
}

impl Follower {
    async fn follow(mut self) {
        let (plural, seconds) = (self.resource.plural(), POLL_EVERY.as_secs());
        loop {
            let began = Instant::now();
            match self.watch().await {
                Ok(()) if began.elapsed() > POLL_EVERY => continue,
                Err(error) if error.status_code() == Some(403) => {
                    self.log.gap(format!("this user may not watch {plural}, so they were listed every {seconds} s"));
                }
                _ => self.log.gap(format!("the watch of {plural} broke off, so some changes may be late or missing")),
            }
            tokio::time::sleep(POLL_EVERY).await;
            if let Ok(objects) = self.list().await {
                let old = std::mem::replace(&mut self.objects, objects);
                for key in old.keys().chain(self.objects.keys()).collect::<BTreeSet<_>>() {
                    let [old, new] = [&old, &self.objects].map(|all| all.get(key).cloned().unwrap_or_default());
                    self.log.differences(&old, &new);
                }
            }
        }
    }

    async fn list(&mut self) -> Result<BTreeMap<String, States>, Error> {
        let (mut objects, mut next) = (BTreeMap::new(), String::new());
        loop {
            let page = self.client.get_json(&format!("{}?limit=500&continue={next}", self.path)).await?;
            let version = page["metadata"]["resourceVersion"].as_str().ok_or_else(|| self.garbled())?;
            objects.extend(items(&page["items"]).map(|object| (key(object), self.resource.states(object))));
            next = encode(page["metadata"]["continue"].as_str().unwrap_or_default());
            if next.is_empty() {
                self.version = encode(version);
                return Ok(objects);
            }
        }
    }

    /// Applies events until the server ends the watch.
    async fn watch(&mut self) -> Result<(), Error> {
        let (client, path) = (self.client.clone(), self.path.clone());
        let mut lines =
            Lines::open(&client, &path, &format!("timeoutSeconds=300&resourceVersion={}", self.version)).await?;
        while let Some(line) = lines.next().await? {
            self.apply(&serde_json::from_slice(line).unwrap_or_default())?;
        }
        Ok(())
    }

    fn apply(&mut self, event: &Value) -> Result<(), Error> {
        let object = &event["object"];
        self.version = encode(object["metadata"]["resourceVersion"].as_str().ok_or_else(|| self.garbled())?);
        match event["type"].as_str() {
            Some("ADDED" | "MODIFIED") => {
                let (new, old) = (self.resource.states(object), self.objects.entry(key(object)).or_default());
                self.log.differences(old, &new);
                *old = new;
            }
            Some("DELETED") => {
                self.log.differences(&self.objects.remove(&key(object)).unwrap_or_default(), &States::new())
            }
            Some("BOOKMARK") => {}
            _ => return Err(self.garbled()),
        }
        Ok(())
    }

    fn garbled(&self) -> Error {
        Error::NotAList { path: self.path.clone() }
    }
}
