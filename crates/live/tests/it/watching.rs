//! Watches that cannot go on. The command line's tests have those that can.

use std::sync::mpsc::{self, Receiver, Sender};

use serde_json::json;
use whatif_live::{Lag, News, Watch};
use whatif_testkit::{ControlPlane, PATIENCE, eventually};

use crate::proxies::{Fault, Faulty};

const FORGETFUL: [&str; 2] = ["--apiserver-flag=--watch-cache=false", "--apiserver-flag=--etcd-compaction-interval=1s"];
const EXPIRED: &str = "/api/v1/nodes?watch=true&resourceVersion=1&timeoutSeconds=1";

/// Watches of nodes fail in a way that is retried, until the test gives one another fault.
struct Rig {
    plane: ControlPlane,
    faults: Sender<Fault>,
    news: Receiver<News>,
    _parts: (Watch, Faulty),
}

impl Rig {
    fn start() -> Option<Self> {
        let plane = ControlPlane::start(
            &[json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n0"}})],
            &FORGETFUL,
        )?;
        let ((faults, chosen), (tell, news)) = (mpsc::channel(), mpsc::channel());
        let proxy = Faulty::start(&plane, move |path| match path {
            _ if path.starts_with("/api/v1/nodes?watch") => chosen.try_recv().unwrap_or(Fault::Status(502)),
            _ if path.contains("watch=true") => Fault::Hang,
            _ => Fault::None,
        });
        let watch = whatif_live::watch(&proxy.connection, move |news| drop(tell.send(news)));
        Some(Self { plane, faults, news, _parts: (watch, proxy) })
    }

    /// Waits for a cluster that has just this node. Returns the lags on the way.
    fn until_only(&self, node: &str) -> Vec<Lag> {
        let mut lags = Vec::new();
        loop {
            let News::Changed { cluster, lag } = self.news.recv_timeout(PATIENCE).unwrap() else { continue };
            lags.extend(lag);
            if let Some(cluster) = cluster.filter(|it| it.nodes.iter().map(|(_, it)| it.name.as_str()).eq([node])) {
                assert_eq!(cluster.provenance.counts["Node"], 1);
                return lags;
            }
        }
    }
}

#[test]
fn a_watch_that_cannot_resume_is_followed_by_a_new_list() {
    let Some(rig) = Rig::start() else { return };
    rig.until_only("n0");
    eventually("compaction", || rig.plane.kubectl(&["get", "--raw", EXPIRED], "").contains(r#""code":410"#));
    let faults = [Fault::Reroute(EXPIRED), Fault::Status(410), Fault::Body("<html>\n"), Fault::Status(401)];
    for (old, fault) in faults.into_iter().enumerate() {
        let new = format!("n{}", old + 1);
        rig.plane.kubectl(&["delete", "node", &format!("n{old}")], "");
        let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": new}});
        rig.plane.kubectl(&["create", "-f", "-"], &node.to_string());
        rig.faults.send(fault).unwrap();
        assert!(!rig.until_only(&new).is_empty(), "while it could not watch, it said that it was behind");
    }
}
