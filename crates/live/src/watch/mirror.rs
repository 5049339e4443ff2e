//! The copy of the cluster that the watches edit.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use whatif_model::{Cluster, Key, Kind, Object, Provenance, Warning};

use super::PUBLISH_EVERY;
use super::lags::{Lags, Scope};
use crate::list::Listed;

/// A smaller cluster is not rebuilt until it has had this many edits.
const MIN_EDITS: usize = 5_000;

/// `Ok(None)` for an object that no answer reads.
type Converted = Result<Option<Object>, String>;

pub(super) enum Change {
    Added(Converted),
    Modified(Converted),
    Deleted,
}

#[derive(Default)]
pub(super) struct Listing {
    pub objects: Vec<Object>,
    /// Includes the objects that no answer reads.
    pub count: usize,
}

#[derive(Clone)]
enum Edit {
    Put(Object),
    Remove(Kind, Key),
}

pub(super) struct Mirror {
    cluster: Cluster,
    provenance: Provenance,
    has_changed: bool,
    pub lags: Lags,
    unreadable: BTreeMap<(Kind, Key), String>,
    /// Since the cluster was built.
    edits: usize,
    /// While it is being rebuilt, the edits that the new one will lack.
    missed: Option<Vec<Edit>>,
}

impl Mirror {
    pub fn new(cluster: Cluster) -> Self {
        let mut provenance = Provenance { live: true, ..Provenance::clone(&cluster.provenance) };
        let of_now = unknown_node_warning(&cluster);
        provenance.warnings.retain(|warning| Some(warning) != of_now.as_ref());
        let (lags, unreadable) = Default::default();
        Self { cluster, provenance, has_changed: true, lags, unreadable, edits: 0, missed: None }
    }

    pub fn knows(&self, kind: Kind) -> bool {
        self.provenance.knows(kind)
    }

    pub fn change(&mut self, kind: Kind, key: Key, change: Change) {
        let count = self.provenance.counts.entry(kind.name().to_owned()).or_default();
        let (converted, growth) = match change {
            Change::Added(converted) => (converted, 1),
            Change::Modified(converted) => (converted, 0),
            Change::Deleted => (Ok(None), -1),
        };
        *count = count.saturating_add_signed(growth);
        self.has_changed |= self.unreadable.remove(&(kind, key.clone())).is_some();
        match converted {
            Ok(Some(object)) => self.edit(Edit::Put(object)),
            Ok(None) => self.edit(Edit::Remove(kind, key)),
            Err(why) => {
                self.unreadable.insert((kind, key), why);
                self.has_changed = true;
            }
        }
    }

    /// Takes a new list for all that there is of a kind.
    pub fn replace(&mut self, kind: Kind, listed: Listed<Listing>) {
        let before = self.provenance.clone();
        let Provenance { known, forbidden, counts, warnings, .. } = &mut self.provenance;
        known.remove(&kind);
        forbidden.remove(&kind);
        known.extend(matches!(listed, Listed::All(_) | Listed::NotServed).then_some(kind));
        forbidden.extend(matches!(listed, Listed::Forbidden).then_some(kind));
        let Listing { objects, count } = if let Listed::All(listing) = listed { listing } else { Listing::default() };
        warnings.retain(|warning| !matches!(warning, Warning::KindUnreadable { kind: unread, .. } if *unread == kind));
        let had = counts.remove(kind.name()).unwrap_or(0);
        counts.extend((count > 0).then(|| (kind.name().to_owned(), count)));
        self.has_changed |= self.provenance != before;
        self.unreadable.retain(|(of, _), _| *of != kind);
        self.lags.catch_up(Scope::Kind(kind));
        if had > 0 {
            let kept: HashSet<Key> = objects.iter().map(|object| object.identity().1).collect();
            let held = self.cluster.objects().into_iter().map(|object| object.identity());
            held.filter(|(of, key)| *of == kind && !kept.contains(key))
                .for_each(|(_, key)| self.edit(Edit::Remove(kind, key)));
        }
        objects.into_iter().for_each(|object| self.edit(Edit::Put(object)));
    }

    /// A fork, if anything has changed since the last call.
    pub fn take_changes(&mut self) -> Option<Cluster> {
        std::mem::take(&mut self.has_changed).then(|| self.fork())
    }

    fn fork(&self) -> Cluster {
        let (mut fork, mut provenance) = (self.cluster.clone(), self.provenance.clone());
        provenance.now = Timestamp::now().as_second();
        provenance.counts.retain(|_, count| *count > 0);
        provenance.warnings.extend(unknown_node_warning(&fork));
        let skipped = |why: &String| Warning::ChangeSkipped { why: why.clone() };
        provenance.warnings.extend(self.unreadable.values().take(3).map(skipped));
        fork.provenance = Arc::new(provenance);
        fork
    }

    fn edit(&mut self, edit: Edit) {
        // Most updates to pods and nodes are of fields that we do not keep.
        let is_idle = match &edit {
            Edit::Put(Object::Pod(pod)) => self.cluster.pods.named(&pod.key) == Some(pod),
            Edit::Put(Object::Node(node)) => self.cluster.nodes.named(&node.name) == Some(node),
            _ => false,
        };
        if !is_idle {
            self.missed.iter_mut().for_each(|missed| missed.push(edit.clone()));
            edit.apply(&mut self.cluster);
            (self.edits, self.has_changed) = (self.edits + 1, true);
        }
    }

    /// The cluster to rebuild from, once it has had about as many edits as it has pods.
    fn start_rebuild(&mut self) -> Option<Cluster> {
        (self.edits > self.cluster.pods.len().max(MIN_EDITS)).then(|| {
            (self.edits, self.missed) = (0, Some(Vec::new()));
            self.cluster.clone()
        })
    }

    /// Returns the cluster that is no longer needed. That is the rebuilt one, if all was listed again meanwhile.
    fn finish_rebuild(&mut self, mut rebuilt: Cluster) -> Cluster {
        if let Some(missed) = self.missed.take() {
            missed.into_iter().for_each(|edit| edit.apply(&mut rebuilt));
            std::mem::swap(&mut self.cluster, &mut rebuilt);
            self.has_changed = true;
        }
        rebuilt
    }
}

impl Edit {
    fn apply(self, cluster: &mut Cluster) {
        match self {
            Self::Put(object) => cluster.put(object),
            Self::Remove(kind, key) => cluster.remove(kind, &key),
        }
    }
}

/// Counts first: looking at each pod would take too long to do five times a second.
fn unknown_node_warning(cluster: &Cluster) -> Option<Warning> {
    let on_known_nodes: usize = cluster.nodes.ids().map(|node| cluster.pods.on_node(node).len()).sum();
    let has_strays = on_known_nodes + cluster.pods.unplaced().count() < cluster.pods.len();
    has_strays.then(|| whatif_load::unknown_node_warning(cluster))?
}

/// Ids and index entries outlive their objects, so memory stays flat only if the cluster is built afresh now and then.
pub(super) async fn keep_compact(mirror: &RefCell<Mirror>) -> Infallible {
    loop {
        tokio::time::sleep(Duration::from_secs(1)).await;
        let Some(fork) = mirror.borrow_mut().start_rebuild() else { continue };
        let rebuilt = tokio::task::spawn_blocking(move || fork.objects().into_iter().collect()).await;
        let old = mirror.borrow_mut().finish_rebuild(rebuilt.expect("building a cluster does not panic"));
        // Whoever drops the last fork frees it all, and that must not be this thread as it publishes the next.
        tokio::time::sleep(2 * PUBLISH_EVERY).await;
        tokio::task::spawn_blocking(move || drop(old));
    }
}

#[cfg(test)]
mod tests {
    use whatif_model::Pod;

    use super::*;

    fn key(number: usize) -> Key {
        Key::new("shop", format!("web-{number}"))
    }

    fn add(mirror: &mut Mirror, number: usize) {
        let pod = Pod { key: key(number), ..Pod::default() };
        mirror.change(Kind::Pod, key(number), Change::Added(Ok(Some(pod.into()))));
    }

    #[test]
    fn a_rebuild_sheds_what_has_gone_and_keeps_what_came_meanwhile() {
        let mut mirror = Mirror::new(Cluster::default());
        add(&mut mirror, 0);
        assert!(mirror.start_rebuild().is_none());
        for number in 1..=MIN_EDITS {
            add(&mut mirror, number);
            mirror.change(Kind::Pod, key(number - 1), Change::Deleted);
        }
        let fork = mirror.start_rebuild().unwrap();
        add(&mut mirror, 0);
        mirror.change(Kind::Pod, key(MIN_EDITS), Change::Deleted);
        mirror.finish_rebuild(fork.objects().into_iter().collect());

        let cluster = mirror.take_changes().unwrap();
        assert_eq!(cluster.pods.iter().map(|(_, pod)| &pod.key).collect::<Vec<_>>(), [&key(0)]);
        assert_eq!((cluster.pods.next_id().index(), cluster.provenance.counts["Pod"]), (2, 1));
    }

    #[test]
    fn a_pod_is_a_warning_while_its_node_is_missing() {
        let mut mirror = Mirror::new(Cluster::default());
        add(&mut mirror, 0);
        let pod = Pod { key: key(1), node: Some("n1".into()), ..Pod::default() };
        mirror.change(Kind::Pod, key(1), Change::Added(Ok(Some(pod.into()))));
        assert_eq!(mirror.take_changes().unwrap().provenance.warnings[0].code().name(), "unknown-node");
        let node = whatif_model::Node { name: "n1".into(), ..Default::default() };
        mirror.change(Kind::Node, Key::new("", "n1"), Change::Added(Ok(Some(node.into()))));
        assert_eq!(mirror.take_changes().unwrap().provenance.warnings, []);
    }

    #[test]
    fn an_unreadable_change_is_a_warning_until_the_next_one() {
        let mut mirror = Mirror::new(Cluster::default());
        add(&mut mirror, 0);
        mirror.change(Kind::Pod, key(0), Change::Modified(Err("Pod shop/web-0 is odd".into())));
        let warnings = mirror.take_changes().unwrap().provenance.warnings.clone();
        assert_eq!(warnings, [Warning::ChangeSkipped { why: "Pod shop/web-0 is odd".into() }]);
        mirror.change(Kind::Pod, key(0), Change::Deleted);
        assert_eq!(mirror.take_changes().unwrap().provenance.warnings, []);
        assert!(mirror.take_changes().is_none());
    }
}
