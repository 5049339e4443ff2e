//! Finds the objects that a question names, as kubectl would name them.

use std::collections::BTreeSet;

use itertools::Itertools;
use whatif_model::{Cluster, Key, NodeId, Owner, PodId, Sym, WorkloadKey, WorkloadKind};

use crate::{Error, ErrorKind, near, syntax, words};

const SHORT_KINDS: [(&str, &str); 7] = [
    ("deploy", "Deployment"),
    ("sts", "StatefulSet"),
    ("ds", "DaemonSet"),
    ("rs", "ReplicaSet"),
    ("rc", "ReplicationController"),
    ("cj", "CronJob"),
    ("po", "Pod"),
];

/// `NAME` or `node/NAME`. A host name needs no domain if only one node has it.
pub fn node(cluster: &Cluster, text: &str) -> Result<NodeId, Error> {
    let name = ["node/", "nodes/", "no/"].iter().find_map(|prefix| text.strip_prefix(prefix)).unwrap_or(text);
    if let Some(node) = cluster.nodes.id(&name.into()) {
        return Ok(node);
    }
    let has_host =
        |node: &NodeId| cluster.nodes.name(*node).strip_prefix(name).is_some_and(|domain| domain.starts_with('.'));
    // The first part of an IP address is no host name.
    let hosts =
        cluster.nodes.ids().filter(has_host).filter(|_| name.contains(|c: char| c.is_ascii_alphabetic())).collect_vec();
    if hosts.len() > 1 {
        let error = Error::new(ErrorKind::Ambiguous, format!("{name:?} could be any of {} nodes", hosts.len()));
        return Err(error.suggesting(hosts.iter().take(5).map(|node| cluster.nodes.name(*node).to_string()).collect()));
    }
    hosts.first().copied().ok_or_else(|| {
        let names = || cluster.nodes.iter().map(|(_, node)| node.name.as_str());
        let near = near::matches(name, names());
        let known = match near.is_empty() && !cluster.nodes.is_empty() {
            true => format!(". The cluster has {}", words::some_of(names(), 3)),
            false => String::new(),
        };
        not_found(format!("there is no node named {name:?}{known}")).suggesting(near)
    })
}

/// The nodes of a question's `nodes`, in their order, or else those of its `selector`. There is at least one.
pub fn nodes(cluster: &Cluster, names: &[String], selector: Option<&str>) -> Result<Vec<NodeId>, Error> {
    match (names, selector) {
        ([], None) => Err(Error::invalid("nodes", "name a node, or give a label selector")),
        ([], Some(selector)) => selected_nodes(cluster, selector).map_err(|error| error.in_field("selector")),
        (_, Some(_)) => Err(Error::invalid("selector", "give either node names or a label selector, not both")),
        (_, None) => {
            let found: Result<Vec<_>, _> = names.iter().map(|name| node(cluster, name)).collect();
            Ok(found.map_err(|error| error.in_field("nodes"))?.into_iter().unique().collect())
        }
    }
}

/// The nodes that a label selector matches, by name. There is at least one.
pub fn selected_nodes(cluster: &Cluster, text: &str) -> Result<Vec<NodeId>, Error> {
    let selector = syntax::label_selector(text)?;
    let nodes: Vec<_> = cluster.nodes.sorted(&cluster.nodes.matching(&selector)).collect();
    if !nodes.is_empty() {
        return Ok(nodes);
    }
    let unmet = selector.requirements().iter().find_map(|wanted| crate::input::node_labels::unmet(cluster, wanted));
    Err(match unmet {
        Some((label, near)) => not_found(label.to_string()).suggesting(near),
        None => not_found(format!("no node matches {selector}")),
    })
}

/// Where to look for a name that does not carry its own namespace.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scope<'a> {
    /// The only namespace to look in.
    pub namespace: Option<&'a str>,
    /// The namespace that wins when several have a match.
    pub preferred: Option<&'a str>,
}

/// A namespace that has an object of its own, a pod or a workload.
pub fn namespace(cluster: &Cluster, name: &str) -> Result<Sym, Error> {
    let wanted = Sym::new(name);
    if cluster.namespaces.contains(&wanted) || cluster.pods.namespaces().contains(&wanted) {
        return Ok(wanted);
    }
    let mut known: BTreeSet<&str> = cluster.pods.namespaces().map(Sym::as_str).collect();
    known.extend(cluster.namespaces.iter().map(|namespace| namespace.name.as_str()));
    known.extend(cluster.workloads.iter().map(|workload| workload.key.namespace.as_str()));
    if known.contains(name) {
        return Ok(wanted);
    }
    Err(not_found(format!("there is no namespace named {name:?}")).suggesting(near::matches(name, known)))
}

/// `NAME`, `pod/NAME`, `NAMESPACE/NAME` or `NAMESPACE/Pod/NAME`.
pub fn pod(cluster: &Cluster, text: &str, scope: Scope<'_>) -> Result<PodId, Error> {
    let name = Name::parse(cluster, text, scope)?;
    let found = name.choose(pods_named(cluster, name.name))?.ok_or_else(|| {
        let pods = cluster.pods.iter().map(|(_, pod)| &pod.key);
        name.missing("pod", near::matches_by(name.name, pods, |key| &key.name, ToString::to_string))
    })?;
    let key = Key::new(found.namespace.clone(), found.name.clone());
    cluster.pods.id(&key).ok_or_else(|| name.missing("pod", Vec::new()))
}

/// `deploy/web`, `statefulset db`, `shop/Deployment/web`, `shop/web`, or a bare name if only one workload has it.
///
/// The workload may be known only from its pods. The name of a pod gives a key of the kind `Pod`.
pub fn workload(cluster: &Cluster, text: &str, scope: Scope<'_>) -> Result<Owner, Error> {
    let name = Name::parse(cluster, text, scope)?;
    let wanted = Sym::new(name.name);
    // A whole name needs no search.
    let whole = name.scope.namespace.zip(name.kind);
    let whole =
        whole.map(|(namespace, kind)| WorkloadKey::new(namespace, WorkloadKind::new(None, kind), wanted.clone()));
    if let Some(found) = whole.filter(|key| cluster.workloads.get(key).is_some()) {
        return Ok(found);
    }
    if let Some(found) = name.choose(workloads(cluster, |key| key.name == wanted))? {
        return Ok(found);
    }
    name.choose(pods_named(cluster, name.name))?.ok_or_else(|| {
        let mut known: Vec<Owner> = workloads(cluster, |_| true).iter().map(|key| cluster.workloads.top(key)).collect();
        known.extend(pods_named(cluster, name.name));
        name.missing("workload", near::matches_by(name.name, known, |key| &key.name, ToString::to_string))
    })
}

/// Each controller that passes the test, in the input or implied by a pod, in no fixed order and perhaps more than once.
fn workloads(cluster: &Cluster, test: impl Fn(&Owner) -> bool) -> Vec<Owner> {
    let implied = cluster.absent_controllers().map(|owner| {
        let mut pods = cluster.pods.resolve(cluster.pods.owned_by(owner));
        pods.next().map_or_else(|| owner.clone(), |(_, pod)| cluster.workloads.of_pod(pod))
    });
    cluster.workloads.keys().filter(|key| test(key)).cloned().chain(implied.filter(&test)).collect()
}

fn pods_named(cluster: &Cluster, name: &str) -> Vec<Owner> {
    let name = Sym::new(name);
    let has_it = |namespace: &&Sym| cluster.pods.id(&Key::new((*namespace).clone(), name.clone())).is_some();
    let namespaces = cluster.pods.namespaces().filter(has_it);
    namespaces.map(|namespace| WorkloadKey::new(namespace.clone(), WorkloadKind::Pod, name.clone())).collect()
}

struct Name<'a> {
    text: &'a str,
    scope: Scope<'a>,
    kind: Option<&'a str>,
    /// The first of two parts, which may be either.
    kind_or_namespace: Option<&'a str>,
    name: &'a str,
}

impl<'a> Name<'a> {
    fn parse(cluster: &Cluster, text: &'a str, mut scope: Scope<'a>) -> Result<Self, Error> {
        let parts: Vec<&str> = text.split(['/', ' ']).filter(|part| !part.is_empty()).collect();
        let (kind, kind_or_namespace, name) = match parts[..] {
            [name] => (None, None, name),
            [first, name] => (None, Some(first), name),
            [namespace, kind, name] if scope.namespace.is_none_or(|given| given == namespace) => {
                scope.namespace = Some(namespace);
                (Some(kind), None, name)
            }
            [_, _, _] => {
                let given = scope.namespace.unwrap_or_default();
                return Err(Error::invalid("namespace", format!("{text} is not in the namespace {given}")));
            }
            _ => {
                let message = format!("{text:?} is not a name: write NAME, KIND/NAME or NAMESPACE/KIND/NAME");
                return Err(Error::new(ErrorKind::Invalid, message));
            }
        };
        if let Some(wanted) = scope.namespace {
            namespace(cluster, wanted).map_err(|error| error.in_field("namespace"))?;
        }
        Ok(Self { text, scope, kind, kind_or_namespace, name })
    }

    /// Picks among objects that have the right name.
    fn choose(&self, mut keys: Vec<Owner>) -> Result<Option<Owner>, Error> {
        keys.retain(|key| {
            self.scope.namespace.is_none_or(|namespace| key.namespace == namespace)
                && self.kind.is_none_or(|word| names_kind(word, &key.kind))
                && self.kind_or_namespace.is_none_or(|word| names_kind(word, &key.kind) || key.namespace == word)
        });
        let is_preferred = |key: &Owner| Some(key.namespace.as_str()) == self.scope.preferred;
        if keys.iter().any(is_preferred) {
            keys.retain(is_preferred);
        }
        keys.sort();
        keys.dedup();
        if keys.len() < 2 {
            return Ok(keys.pop());
        }
        let message = format!("{:?} could be any of {} objects", self.text, keys.len());
        Err(Error::new(ErrorKind::Ambiguous, message).suggesting(keys.iter().take(5).map(|k| k.to_string()).collect()))
    }

    fn missing(&self, what: &str, near: Vec<String>) -> Error {
        let place = self.scope.namespace.map(|namespace| format!(" in the namespace {namespace}")).unwrap_or_default();
        not_found(format!("there is no {what} {:?}{place}", self.text)).suggesting(near)
    }
}

/// Whether kubectl would take `word` for this kind: `deploy`, `Deployments`, `deployment.apps`.
fn names_kind(word: &str, kind: &WorkloadKind) -> bool {
    let word = word.split('.').next().unwrap_or(word);
    word.eq_ignore_ascii_case(kind.as_str())
        || word.eq_ignore_ascii_case(&words::plural(kind.as_str()))
        || SHORT_KINDS.contains(&(word, kind.as_str()))
}

fn not_found(message: String) -> Error {
    Error::new(ErrorKind::NotFound, message)
}

/// The one of `known` with this name. The error is for `field`.
pub(crate) fn find<'a>(name: &str, known: &BTreeSet<&'a Sym>, noun: &str, field: &str) -> Result<&'a Sym, Error> {
    known.iter().copied().find(|known| *known == name).ok_or_else(|| {
        let others = if known.is_empty() { "none".to_owned() } else { words::some_of(known, 5) };
        Error::not_found(format!("there is no {noun} named {name:?}. The cluster has {others}"))
            .in_field(field)
            .suggesting(near::matches(name, known.iter().map(|known| known.as_str())))
    })
}
