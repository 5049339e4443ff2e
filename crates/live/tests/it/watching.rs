//! Watches that cannot go on. The command line's tests have those that can.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use whatif_live::{ClusterUpdate, Connection, Lag, Watch};
use whatif_model::Cluster;
use whatif_testkit::proxy::{Fault, Faulty};
use whatif_testkit::{ControlPlane, PATIENCE, eventually};

use crate::connecting::{kubeconfig, plugin};
use crate::lab::{plane, through};

const FORGETFUL: [&str; 2] = ["--apiserver-flag=--watch-cache=false", "--apiserver-flag=--etcd-compaction-interval=1s"];
const EXPIRED: &str = "/api/v1/nodes?watch=true&resourceVersion=1&timeoutSeconds=1";
const GONE: &str = "{\"type\":\"ERROR\",\"object\":{\"kind\":\"Status\",\"reason\":\"Expired\",\"code\":410}}\n";
const HALF_AN_EVENT: &str = r#"{"type":"DELETED","object":{"metadata":{"name":"n0","#;

struct Watcher {
    news: Receiver<ClusterUpdate>,
    _watch: Watch,
}

impl Watcher {
    fn start(connection: &Connection) -> Self {
        let (tell, news) = mpsc::channel();
        Self { news, _watch: whatif_live::watch(connection, move |news| drop(tell.send(news))) }
    }

    fn until(&self, mut holds: impl FnMut(Option<Box<Cluster>>, Option<Lag>) -> bool) {
        let began = Instant::now();
        loop {
            match self.news.recv_timeout(PATIENCE.saturating_sub(began.elapsed())).expect("more news") {
                ClusterUpdate::Changed { cluster, lag } => match holds(cluster, lag) {
                    true => return,
                    false => continue,
                },
                ClusterUpdate::Failed(error) => panic!("{error}"),
                ClusterUpdate::Listing(_) => {}
            }
        }
    }

    fn until_behind(&self, why: &str) {
        self.until(|_, lag| lag.is_some_and(|lag| lag.why.contains(why)));
    }

    fn until_current(&self) {
        self.until(|_, lag| lag.is_none());
    }

    fn until_nodes(&self, names: &[&str]) {
        self.until(|cluster, _| {
            let held = cluster.iter().flat_map(|cluster| cluster.nodes.iter().map(|(_, node)| node.name.as_str()));
            held.eq(names.iter().copied()) && cluster.is_some_and(|it| it.provenance.counts["Node"] == names.len())
        });
    }
}

/// Watches of nodes fail in a way that is retried, until the test gives one another fault.
struct Rig {
    watcher: Watcher,
    faults: Sender<Fault>,
    /// One for each list of nodes.
    lists: Receiver<()>,
    _proxy: Faulty,
    plane: ControlPlane,
}

fn node(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}})
}

impl Rig {
    fn start(flags: &[&str]) -> Option<Self> {
        let plane = ControlPlane::start(&[node("n0")], flags)?;
        let ((faults, chosen), (listed, lists)) = (mpsc::channel(), mpsc::channel());
        let proxy = Faulty::start(&plane, move |path| match path.strip_prefix("/api/v1/nodes?") {
            Some(query) if query.starts_with("watch") => chosen.try_recv().unwrap_or(Fault::Status(502)),
            Some(_) => listed.send(()).map_or(Fault::Close, |()| Fault::None),
            None if path.contains("watch=true") => Fault::Hang,
            None => Fault::None,
        });
        let watcher = Watcher::start(&through(&plane, &proxy));
        watcher.until_nodes(&["n0"]);
        lists.recv().unwrap();
        Some(Self { watcher, faults, lists, _proxy: proxy, plane })
    }

    fn add(&self, name: &str) {
        self.plane.kubectl(&["create", "-f", "-"], &node(name).to_string());
    }
}

#[test]
fn a_watch_that_cannot_resume_is_followed_by_a_new_list() {
    let Some(rig) = Rig::start(&FORGETFUL) else { return };
    rig.watcher.until_behind("status 502");
    eventually("compaction", || rig.plane.kubectl(&["get", "--raw", EXPIRED], "").contains(r#""code":410"#));
    let faults = [Fault::Reroute(EXPIRED), Fault::Status(410), Fault::Body("<html>\n"), Fault::Status(401)];
    for (old, fault) in faults.into_iter().enumerate() {
        let new = format!("n{}", old + 1);
        rig.plane.kubectl(&["delete", "node", &format!("n{old}")], "");
        rig.add(&new);
        rig.faults.send(fault).unwrap();
        rig.watcher.until_nodes(&[&new]);
    }
}

#[test]
fn a_watch_that_breaks_off_misses_nothing() {
    let Some(rig) = Rig::start(&[]) else { return };
    ["n1", "n2", "n3", "n4"].into_iter().for_each(|name| rig.add(name));
    for names in [&["n0", "n1"][..], &["n0", "n1", "n2"]] {
        rig.faults.send(Fault::AfterEvent(HALF_AN_EVENT)).unwrap();
        rig.watcher.until_nodes(names);
    }
    assert_eq!(rig.lists.try_iter().count(), 0, "each watch resumes after the last whole event");
    rig.faults.send(Fault::AfterEvent(GONE)).unwrap();
    rig.watcher.until_nodes(&["n0", "n1", "n2", "n3", "n4"]);
    assert_eq!(rig.lists.try_iter().count(), 1);
}

#[test]
fn a_watch_that_is_throttled_or_hangs_is_a_lag() {
    let Some(plane) = plane() else { return };
    let ((tell, times), mut faults) = (mpsc::channel(), vec![Fault::Hang, Fault::Busy { code: 429, seconds: 2 }]);
    let proxy = Faulty::start(plane, move |path| match path.starts_with("/api/v1/nodes?watch") {
        true => tell.send(Instant::now()).ok().and_then(|()| faults.pop()).unwrap_or(Fault::None),
        false => Fault::None,
    });
    let watcher = Watcher::start(&through(plane, &proxy));
    watcher.until_behind("too busy to answer /api/v1/nodes (status 429)");
    let [refused, repeated] = [(); 2].map(|()| times.recv_timeout(PATIENCE).unwrap());
    assert!(repeated - refused >= Duration::from_secs(2));
    drop(watcher);

    let proxy = Faulty::start(plane, |path| if path.contains("/pods?watch") { Fault::Hang } else { Fault::None });
    Watcher::start(&through(plane, &proxy)).until_behind("the watch of pods has not started");
}

#[test]
fn a_plugin_that_fails_or_waits_is_a_lag_until_it_works() {
    let Some(plane) = plane() else { return };
    let (folder, (expire, expired)) = (tempfile::tempdir().unwrap(), mpsc::channel());
    let proxy = Faulty::start(plane, move |path| match path == "/version" && expired.try_recv().is_ok() {
        true => Fault::Status(401),
        false => Fault::None,
    });
    let [broken, waiting, runs] = ["broken", "waiting", "runs"].map(|name| folder.path().join(name));
    let script = format!(
        "echo >> {runs:?}; while [ -e {waiting:?} ]; do sleep 0.1; done; \
         if [ -e {broken:?} ]; then echo hunter2 >&2; exit 1; fi; echo '{}'",
        json!({"status": {"token": "any"}})
    );
    let watcher = Watcher::start(&kubeconfig(folder.path(), json!({"server": proxy.url}), plugin(&script)));
    watcher.until_current();

    [&broken, &waiting].into_iter().for_each(|file| std::fs::write(file, "").unwrap());
    (0..2).for_each(|_| expire.send(()).unwrap());
    eventually("the plugin's second run", || std::fs::read(&runs).unwrap().len() == 2);
    watcher.until_behind("did not accept the credentials");
    std::fs::remove_file(&waiting).unwrap();
    watcher.until(|_, lag| {
        lag.is_some_and(|lag| lag.why.starts_with("cannot get credentials") && !lag.why.contains("hunter2"))
    });
    std::fs::remove_file(&broken).unwrap();
    watcher.until_current();
}

#[test]
fn a_token_that_one_watch_finds_expired_is_renewed() {
    let Some(plane) = plane() else { return };
    let mut fault = Some(Fault::Status(401));
    let ((listed, lists), budgets) = (mpsc::channel(), "/apis/policy/v1/poddisruptionbudgets?");
    let proxy = Faulty::start(plane, move |path| match path.strip_prefix(budgets) {
        Some(query) if query.starts_with("watch") => fault.take().unwrap_or(Fault::None),
        Some(_) => listed.send(()).map_or(Fault::Close, |()| Fault::None),
        None => Fault::None,
    });
    let _watcher = Watcher::start(&through(plane, &proxy));
    (0..2).for_each(|_| lists.recv_timeout(PATIENCE).expect("a list for each login"));
}
