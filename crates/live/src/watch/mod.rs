//! Keeps a copy of a live cluster current: listed once, then watched.

mod follow;
mod lags;
mod mirror;
mod stream;

use std::cell::RefCell;
use std::convert::Infallible;
use std::time::{Duration, Instant};

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use jiff::Timestamp;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};
use whatif_load::{Builder, kinds};
use whatif_model::{Cluster, Kind};

pub use self::lags::Lag;
use self::lags::Scope;
use self::mirror::Mirror;
use crate::{Client, Connection, Error, Progress, fetch};

/// Changes are gathered for this long, and then published together.
const PUBLISH_EVERY: Duration = Duration::from_millis(200);
/// A quiet watch looks the same as a server that hangs, so the server is asked for its version now and then.
const PING_EVERY: Duration = Duration::from_secs(5);
const PING_TIMEOUT: Duration = Duration::from_secs(5);
/// While the server cannot be reached, the kubeconfig is read again this often. That may run a credential plugin.
const RECONNECT_EVERY: Duration = Duration::from_secs(60);

pub enum ClusterUpdate {
    /// The first list is under way.
    Listing(Progress),
    /// The first list failed, and the watch has ended. Later faults are only a [`Lag`].
    Failed(Error),
    /// `cluster` is a fork, or `None` if only the lag has changed.
    Changed { cluster: Option<Box<Cluster>>, lag: Option<Lag> },
}

/// The watch ends when this is dropped.
pub struct Watch {
    _stop: oneshot::Sender<()>,
}

/// Starts a thread that tells the news of a cluster, and retries for ever once it has seen all of it.
pub fn watch(connection: &Connection, tell: impl Fn(ClusterUpdate) + Send + Sync + 'static) -> Watch {
    let (connection, (stop, stopped)) = (connection.pinned(), oneshot::channel());
    std::thread::spawn(move || {
        let runtime = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => runtime,
            Err(error) => return tell(ClusterUpdate::Failed(error.into())),
        };
        runtime.block_on(async {
            tokio::select! {
                _ = stopped => {}
                Err(error) = run(&connection, &tell) => tell(ClusterUpdate::Failed(error)),
            }
        });
        // Dropping it would wait for a name lookup that hangs.
        runtime.shutdown_background();
    });
    Watch { _stop: stop }
}

async fn run(connection: &Connection, tell: &(dyn Fn(ClusterUpdate) + Sync)) -> Result<Infallible, Error> {
    let client = connect(connection).await?;
    let (cluster, cursors) = list_all(&client, connection, &|progress| tell(ClusterUpdate::Listing(progress))).await?;
    let mirror = RefCell::new(Mirror::new(cluster));
    tokio::select! {
        never = publish(&mirror, tell) => Ok(never),
        never = mirror::keep_compact(&mirror) => Ok(never),
        never = keep_current(connection, client, cursors, &mirror) => Ok(never),
    }
}

/// On another thread, as a credential plugin may wait for a person while there is news to tell.
async fn connect(connection: &Connection) -> Result<Client, Error> {
    let connection = connection.clone();
    tokio::task::spawn_blocking(move || Client::new(&connection)).await.map_err(std::io::Error::from)?
}

async fn publish(mirror: &RefCell<Mirror>, tell: &dyn Fn(ClusterUpdate)) -> Infallible {
    let mut told = None;
    loop {
        let cluster = mirror.borrow_mut().take_changes();
        let lag = mirror.borrow().lags.at(Instant::now());
        if cluster.is_some() || lag != told {
            told.clone_from(&lag);
            tell(ClusterUpdate::Changed { cluster: cluster.map(Box::new), lag });
        }
        sleep(PUBLISH_EVERY).await;
    }
}

/// After an outage everything is listed again: the server may have been restored from a backup, or replaced.
async fn keep_current(
    connection: &Connection,
    mut client: Client,
    mut cursors: Cursors,
    mirror: &RefCell<Mirror>,
) -> Infallible {
    let (mut connected, mut backoff) = (Instant::now(), Backoff::default());
    loop {
        let (began, mut heard) = (Instant::now(), Timestamp::now());
        let kinds = kinds::all().iter().map(|kind| follow::follow(&client, *kind, cursors.remove(kind), mirror));
        // Not `try_join_all`, which holds a kind's error back until those before it have ended.
        let mut error = tokio::select! {
            (Some(Err(error)), _) = kinds.collect::<FuturesUnordered<_>>().into_future() => error,
            error = ping(&client, &mut heard, mirror) => error,
        };
        if began.elapsed() > RECONNECT_EVERY {
            backoff = Backoff::default();
        }
        cursors = loop {
            mirror.borrow_mut().lags.lose_server(heard, &error);
            let is_refusal = error.is_about_credentials() || matches!(error, Error::Forbidden { .. });
            backoff.wait(Duration::from_secs(if is_refusal { 30 } else { 4 })).await;
            let attempt = async {
                if error.is_about_credentials() || connected.elapsed() > RECONNECT_EVERY {
                    (client, connected) = (connect(connection).await?, Instant::now());
                }
                client.ping(PING_TIMEOUT).await?;
                list_all(&client, connection, &|_| {}).await
            };
            match attempt.await {
                Ok((cluster, cursors)) => {
                    *mirror.borrow_mut() = Mirror::new(cluster);
                    break cursors;
                }
                Err(next) => error = next,
            }
        };
    }
}

/// Returns when the server has failed to answer twice in a row. `heard` is when it last did.
async fn ping(client: &Client, heard: &mut Timestamp, mirror: &RefCell<Mirror>) -> Error {
    loop {
        sleep(PING_EVERY).await;
        if let Err(error) = client.ping(PING_TIMEOUT).await {
            mirror.borrow_mut().lags.lose_server(*heard, &error);
            sleep(Duration::from_secs(1)).await;
            if let Err(error) = client.ping(PING_TIMEOUT).await {
                return error;
            }
            mirror.borrow_mut().lags.catch_up(Scope::Server);
        }
        *heard = Timestamp::now();
    }
}

type Cursors = std::collections::BTreeMap<Kind, Vec<stream::Cursor>>;

async fn list_all(
    client: &Client,
    connection: &Connection,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<(Cluster, Cursors), Error> {
    let (began, name) = (Timestamp::now(), connection.name());
    let fetched = fetch(client, kinds::all(), progress).await?;
    let cursors = fetched.lists.iter().map(|(kind, list)| (*kind, stream::Cursor::after(*kind, list, began))).collect();
    let build = move || {
        let builder = Builder::new();
        let inventory = fetched.deliver(&builder)?;
        Ok::<_, Error>(builder.finish(&name, inventory)?)
    };
    Ok((tokio::task::spawn_blocking(build).await.map_err(std::io::Error::from)??, cursors))
}

#[derive(Default)]
struct Backoff {
    failures: u32,
}

impl Backoff {
    async fn wait(&mut self, longest: Duration) {
        sleep(Duration::from_millis(100 << self.failures.min(10)).min(longest)).await;
        self.failures += 1;
    }
}

impl Client {
    /// A refusal shows as well as an answer that the server is there.
    async fn ping(&self, patience: Duration) -> Result<(), Error> {
        match timeout(patience, self.get("/version")).await {
            Ok(Ok(_) | Err(Error::Status { code: 400..500, .. } | Error::Busy { code: 429, .. })) => Ok(()),
            Ok(Err(error)) => Err(error),
            Err(_) => Err(Error::Silent { server: self.server().to_owned(), after: patience }),
        }
    }
}
