//! Opening the first cluster, and switching to others. A request chooses among names, and never gives a path.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::{MutexGuard, oneshot};
use whatif_api::{Options, Progress, near, words};
use whatif_live::{ClusterUpdate, Connection, Watch};
use whatif_load::demo;
use whatif_model::Cluster;

use crate::hub::{Hub, Origin, Source, SourceKind};
use crate::problem::Problem;
use crate::status::Status;
use crate::{App, Subject, body};

const MAX_UPLOAD: usize = 256 << 20;
const MAX_NAME_LENGTH: usize = 255;

/// The first cluster to show.
pub enum Start {
    Live(Connection),
    Demo { name: String, nodes: Option<u32>, cluster: Cluster },
    Files { paths: Vec<String>, cluster: Cluster },
}

/// What a client may switch to. All is empty if switching is off.
#[derive(Default, Serialize, JsonSchema)]
pub struct Sources {
    pub contexts: Vec<String>,
    pub demos: Vec<&'static str>,
    /// The name of the files that the server was started with.
    pub files: Option<String>,
    /// Whether the source may be switched, or a dump uploaded.
    pub switchable: bool,
}

#[derive(Deserialize)]
pub struct Upload {
    name: Option<String>,
}

pub struct Catalog {
    subject: Subject,
    /// The watch of the cluster that is shown, if that is live. Its lock is held while another is opened.
    watch: tokio::sync::Mutex<Option<Watch>>,
}

impl Subject {
    pub(crate) fn first(&self) -> Arc<Origin> {
        match &self.start {
            Start::Live(connection) => self.live(connection),
            Start::Demo { name, nodes, .. } => self.demo(name, *nodes),
            Start::Files { paths, cluster } => self.dump(SourceKind::Files, &cluster.provenance.source, paths),
        }
    }

    fn live(&self, connection: &Connection) -> Arc<Origin> {
        let flags = connection.kubectl_flags();
        let options =
            Options { context_namespace: connection.namespace(), kubectl_flags: flags.clone(), ..self.offline() };
        self.origin(SourceKind::Context, &connection.name(), flags, options)
    }

    fn demo(&self, name: &str, nodes: Option<u32>) -> Arc<Origin> {
        let size = nodes.into_iter().flat_map(|nodes| ["--demo-nodes".to_owned(), nodes.to_string()]);
        let flags = ["--demo".to_owned(), name.to_owned()].into_iter().chain(size).collect();
        self.origin(SourceKind::Demo, name, flags, self.offline())
    }

    fn dump(&self, kind: SourceKind, name: &str, paths: &[String]) -> Arc<Origin> {
        let flags = paths.iter().flat_map(|path| ["--snapshot".to_owned(), path.clone()]).collect();
        self.origin(kind, name, flags, self.offline())
    }

    fn offline(&self) -> Options {
        Options { context_namespace: None, kubectl_flags: Vec::new(), ..self.options.clone() }
    }

    fn origin(&self, kind: SourceKind, name: &str, flags: Vec<String>, options: Options) -> Arc<Origin> {
        let flags = flags.into_iter().chain(self.option_flags.iter().cloned()).collect();
        Arc::new(Origin { source: Source { kind, name: name.to_owned() }, flags, options })
    }
}

impl Catalog {
    pub fn new(mut subject: Subject) -> Self {
        if let Start::Live(connection) = &mut subject.start {
            *connection = connection.pinned();
        }
        Self { subject, watch: tokio::sync::Mutex::default() }
    }

    pub fn first(&self) -> Arc<Origin> {
        self.subject.first()
    }
}

/// The right to change the source, which one request has at a time.
struct Turn<'a> {
    hub: &'a Arc<Hub>,
    watch: MutexGuard<'a, Option<Watch>>,
    /// Set as the turn ends, so that a list that was given up on changes nothing.
    is_over: Arc<AtomicBool>,
}

impl<'a> Turn<'a> {
    fn new(app: &'a App, watch: MutexGuard<'a, Option<Watch>>) -> Self {
        Self { hub: &app.hub, watch, is_over: Arc::default() }
    }

    fn for_request(app: &'a App) -> Result<Self, Problem> {
        if !app.settings.allows_switching {
            let detail = "this server shows one cluster to everyone, unless it is started with --allow-switching";
            return Err(Problem::new(StatusCode::FORBIDDEN, detail));
        }
        let busy = |_| Problem::new(StatusCode::TOO_MANY_REQUESTS, "another source is being opened");
        Ok(Self::new(app, app.catalog.watch.try_lock().map_err(busy)?))
    }

    async fn open(
        &mut self,
        start: &Start,
        origin: Arc<Origin>,
        progress: &Arc<Progress>,
    ) -> Result<(), whatif_live::Error> {
        match start {
            Start::Live(connection) => return self.connect(connection, origin, progress.clone()).await,
            Start::Demo { cluster, .. } | Start::Files { cluster, .. } => self.show(&origin, cluster.clone()),
        }
        Ok(())
    }

    fn show(&mut self, origin: &Arc<Origin>, cluster: Cluster) {
        self.hub.switch(origin, cluster);
        *self.watch = None;
    }

    async fn read(
        &mut self,
        origin: Arc<Origin>,
        read: impl FnOnce() -> Result<Cluster, whatif_load::Error> + Send + 'static,
    ) -> Result<(), Problem> {
        self.hub.set_opening(Some(format!("Reading {}", origin.source.name)));
        let cluster = tokio::task::spawn_blocking(read).await.map_err(|_| Problem::internal())?;
        self.show(&origin, cluster.map_err(|error| unopened(error.to_string()))?);
        Ok(())
    }

    /// What was shown stays until all of the new cluster has been listed.
    async fn connect(
        &mut self,
        connection: &Connection,
        origin: Arc<Origin>,
        progress: Arc<Progress>,
    ) -> Result<(), whatif_live::Error> {
        let (hub, is_over, name) = (self.hub.clone(), self.is_over.clone(), origin.source.name.clone());
        hub.set_opening(Some(format!("Reading {name}")));
        let (tell, first) = oneshot::channel();
        let tell = Mutex::new(Some(tell));
        let watch = whatif_live::watch(connection, move |news| {
            let take_first = || tell.lock().unwrap_or_else(PoisonError::into_inner).take();
            match news {
                ClusterUpdate::Listing(_) if is_over.load(Ordering::Relaxed) => {}
                ClusterUpdate::Listing(page) => {
                    progress.set(page.objects, page.expected);
                    let [done, all] = [page.objects, page.expected].map(|count| words::thousands(count as usize));
                    hub.set_opening(Some(format!("Reading {name}: {done} of {all} objects")));
                }
                ClusterUpdate::Failed(error) => drop(take_first().map(|first| first.send(Err(error)))),
                ClusterUpdate::Changed { cluster, lag } => match (take_first(), cluster) {
                    (Some(first), Some(cluster)) if !first.is_closed() => {
                        hub.switch(&origin, *cluster);
                        drop(first.send(Ok(())));
                    }
                    (_, cluster) => hub.update(&origin, cluster.map(|cluster| *cluster), lag),
                },
            }
        });
        first.await.map_err(std::io::Error::other)??;
        *self.watch = Some(watch);
        Ok(())
    }

    fn finish(self) -> Response {
        let hub = self.hub;
        drop(self);
        body::json(&Status::of(&hub.current()))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.is_over.store(true, Ordering::Relaxed);
        self.hub.set_opening(None);
    }
}

fn unopened(why: String) -> Problem {
    Problem::new(StatusCode::UNPROCESSABLE_ENTITY, why)
}

pub async fn open_first(app: &App, progress: &Arc<Progress>) -> Result<(), whatif_live::Error> {
    let mut turn = Turn::new(app, app.catalog.watch.lock().await);
    turn.open(&app.catalog.subject.start, app.catalog.first(), progress).await
}

fn sources(app: &App) -> Sources {
    if !app.settings.allows_switching {
        return Sources::default();
    }
    let (first, mut contexts) = (app.catalog.first().source.clone(), app.settings.connection.contexts());
    if first.kind == SourceKind::Context && !contexts.contains(&first.name) {
        contexts.insert(0, first.name.clone());
    }
    let files = (first.kind == SourceKind::Files).then_some(first.name);
    Sources { contexts, demos: demo::NAMES.to_vec(), files, switchable: true }
}

pub async fn list(State(app): State<Arc<App>>) -> Response {
    body::json(&sources(&app))
}

pub async fn switch(State(app): State<Arc<App>>, request: Request) -> Result<Response, Problem> {
    let json = body::read(request.into_body(), 1 << 20, "send only a kind and a name").await?;
    let wanted: Source = whatif_api::from_json(&json)?;
    let (mut turn, subject, known) = (Turn::for_request(&app)?, &app.catalog.subject, sources(&app));
    let (noun, names) = match wanted.kind {
        SourceKind::Context => ("context", known.contexts),
        SourceKind::Demo => ("demo", known.demos.into_iter().map(str::to_owned).collect()),
        SourceKind::Files => ("set of files", known.files.into_iter().collect()),
        SourceKind::Upload => return Err(unopened("an upload is not kept: send it again".to_owned()).in_field("kind")),
    };
    if !names.contains(&wanted.name) {
        let problem = Problem::new(StatusCode::NOT_FOUND, format!("there is no {noun} named {:?}", wanted.name));
        return Err(Problem { suggestions: near::matches(&wanted.name, names), ..problem.in_field("name") });
    }
    let (first, progress, unreachable) =
        (subject.first(), Arc::default(), |error: whatif_live::Error| unopened(error.public()));
    if wanted == first.source {
        turn.open(&subject.start, first, &progress).await.map_err(unreachable)?;
    } else if wanted.kind == SourceKind::Demo {
        turn.read(subject.demo(&wanted.name, None), move || demo::cluster(&wanted.name, None)).await?;
    } else {
        let connection = app.settings.connection.in_context(&wanted.name);
        turn.connect(&connection, subject.live(&connection), progress).await.map_err(unreachable)?;
    }
    Ok(turn.finish())
}

pub async fn upload(
    State(app): State<Arc<App>>,
    query: Result<Query<Upload>, QueryRejection>,
    request: Request,
) -> Result<Response, Problem> {
    let invalid = |detail: String| Problem::new(StatusCode::BAD_REQUEST, detail).in_field("name");
    let name = query.map_err(|error| invalid(error.body_text()))?.0.name.filter(|name| !name.is_empty());
    let name: String =
        name.as_deref().unwrap_or("upload").chars().filter(|c| !c.is_control()).take(MAX_NAME_LENGTH).collect();
    let mut turn = Turn::for_request(&app)?;
    let bytes = body::read(request.into_body(), MAX_UPLOAD, "compress it, or pass it to --snapshot").await?;
    let origin = app.catalog.subject.dump(SourceKind::Upload, &name, std::slice::from_ref(&name));
    turn.read(origin, move || whatif_load::load(&[whatif_load::source::Source::Bytes { name, bytes: bytes.into() }]))
        .await?;
    Ok(turn.finish())
}
