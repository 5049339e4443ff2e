//! Which handler answers which request.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, Uri};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use whatif_api::{Question, near};

use crate::problem::Problem;
use crate::{API, App, HEALTH, READINESS, access, assets, body, map, metrics, openapi, questions, sources, status};

pub fn router(app: &Arc<App>) -> Router {
    let mut router = Router::new()
        .route("/api/v1/summary", get(|app, request| questions::ask("summary", app, request)))
        .route("/api/v1/map", get(map::get))
        .route("/api/v1/status", get(status::get))
        .route("/api/v1/events", get(status::events))
        .route("/api/v1/sources", get(sources::list))
        .route("/api/v1/source", post(sources::switch))
        .route("/api/v1/source/upload", post(sources::upload))
        .route("/api/v1/openapi.json", get(description))
        .route(HEALTH, get(async || "ok\n"))
        .route(READINESS, get(async |State(app): State<Arc<App>>| app.hub.view().map(|_| "ok\n")))
        .route("/metrics", get(metrics::get));
    for name in Question::NAMES {
        router = router.route(&format!("{API}{name}"), post(|app, request| questions::ask(name, app, request)));
    }
    router
        .fallback(other)
        .method_not_allowed_fallback(async |method: Method, uri: Uri| {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, format!("{} does not take {method}", uri.path()))
        })
        .layer(from_fn_with_state(app.clone(), access::guard))
        .with_state(app.clone())
}

async fn description() -> Response {
    static DOCUMENT: LazyLock<serde_json::Value> = LazyLock::new(openapi);
    body::json(&*DOCUMENT)
}

async fn other(request: Request) -> Response {
    let path = request.uri().path();
    let asset = matches!(*request.method(), Method::GET | Method::HEAD).then(|| assets::get(path, request.headers()));
    asset.flatten().unwrap_or_else(|| {
        let suggestions = path.strip_prefix(API).map(|name| near::matches(name, Question::NAMES)).unwrap_or_default();
        let problem = Problem::new(StatusCode::NOT_FOUND, format!("there is no such route: see {API}openapi.json"));
        Problem { suggestions, ..problem }.into_response()
    })
}
