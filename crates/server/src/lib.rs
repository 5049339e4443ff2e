//! The HTTP API and the dashboard of kube-whatif.
//!
//! This crate does not know how answers are computed: it has a route for each question that `whatif_api` lists.

mod access;
mod assets;
mod body;
mod connections;
pub mod export;
mod hub;
mod last_audit;
mod map;
mod metrics;
mod openapi;
mod problem;
mod questions;
mod routes;
mod sources;
mod status;
mod workers;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

pub use access::Access;
pub use openapi::openapi;
pub use sources::Start;
use whatif_api::{Options, Progress};
use whatif_live::Connection;

use crate::hub::Hub;

const API: &str = "/api/v1/";
const HEALTH: &str = "/healthz";
const READINESS: &str = "/readyz";

/// A cluster to show, and how questions are put to it.
pub struct Subject {
    pub start: Start,
    pub options: Options,
    /// The flags that stand for `options`, for the command line that the page shows with each result.
    pub option_flags: Vec<String>,
}

pub struct Settings {
    pub access: Access,
    /// Its kubeconfig has the contexts that a client may switch to.
    pub connection: Connection,
    /// Clients may change what everyone is shown.
    pub allows_switching: bool,
    /// How many questions are answered at once.
    pub simulations: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot serve: {0}")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Live(#[from] whatif_live::Error),
}

/// What the routes share.
struct App {
    settings: Settings,
    /// Compressing an answer takes longer than sending it to this machine.
    is_remote: bool,
    hub: Arc<Hub>,
    catalog: sources::Catalog,
    workers: workers::Workers,
    map: map::Cache,
    last_audit: last_audit::LastAudit,
    assessor: metrics::Assessor,
}

/// A server that is answering. It stops when dropped.
pub struct Server {
    runtime: Option<tokio::runtime::Runtime>,
    app: Arc<App>,
    stop: tokio::task::JoinHandle<io::Result<()>>,
    pub address: SocketAddr,
}

impl Server {
    /// Until [`Self::open`] has returned, it is healthy but not ready.
    pub fn start(listener: TcpListener, subject: Subject, settings: Settings) -> Result<Self, Error> {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        let address = listener.local_addr()?;
        let catalog = sources::Catalog::new(subject);
        let app = Arc::new(App {
            is_remote: !address.ip().is_loopback(),
            hub: Arc::new(Hub::new(catalog.first())),
            catalog,
            workers: workers::Workers::new(settings.simulations),
            map: map::Cache::default(),
            last_audit: last_audit::LastAudit::default(),
            assessor: metrics::Assessor::default(),
            settings,
        });
        listener.set_nonblocking(true)?;
        let entered = runtime.enter();
        runtime.spawn(connections::serve(tokio::net::TcpListener::from_std(listener)?, routes::router(&app)));
        let stop = runtime.spawn(interruption()?);
        drop(entered);
        Ok(Self { runtime: Some(runtime), app, stop, address })
    }

    /// Reads the first cluster, and says whether that ended before a signal came.
    pub fn open(&mut self, progress: &Arc<Progress>) -> Result<bool, Error> {
        let runtime = self.runtime.as_ref().expect("it is taken only by drop");
        runtime.block_on(async {
            tokio::select! {
                opened = sources::open_first(&self.app, progress) => Ok(opened.map(|()| true)?),
                _ = &mut self.stop => Ok(false),
            }
        })
    }

    /// Serves until Ctrl-C or SIGTERM.
    pub fn wait(mut self) -> Result<(), Error> {
        let runtime = self.runtime.as_ref().expect("it is taken only by drop");
        Ok(runtime.block_on(&mut self.stop).map_err(io::Error::from)??)
    }
}

impl Drop for Server {
    /// Nothing is lost by not waiting for the answers that are under way.
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(tokio::runtime::Runtime::shutdown_background);
    }
}

/// The first process of a container has no default action for SIGTERM.
#[cfg(unix)]
fn interruption() -> io::Result<impl Future<Output = io::Result<()>>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => Ok(()),
            _ = terminate.recv() => Ok(()),
        }
    })
}

#[cfg(not(unix))]
fn interruption() -> io::Result<impl Future<Output = io::Result<()>>> {
    Ok(tokio::signal::ctrl_c())
}
