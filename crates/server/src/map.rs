//! The map, encoded at most once for each generation.

use std::sync::Arc;

use axum::extract::State;
use axum::http::HeaderMap;
use tokio::sync::Mutex;
use whatif_api::map::ClusterMap;

use crate::App;
use crate::body::{self, Encoded};
use crate::problem::Problem;

/// The last map, with its generation. The lock also keeps a second one from being built at once.
type Slot = Arc<Mutex<Option<(u64, Encoded)>>>;

/// Plain, and compressed.
#[derive(Default)]
pub struct Cache([Slot; 2]);

pub async fn get(State(app): State<Arc<App>>, headers: HeaderMap) -> Result<Encoded, Problem> {
    let (view, is_gzip) = (app.hub.view()?, body::accepts_gzip(&headers));
    let mut cached = app.map.0[usize::from(is_gzip)].clone().lock_owned().await;
    if let Some((_, map)) = cached.as_ref().filter(|(generation, _)| *generation >= view.generation) {
        return Ok(map.clone());
    }
    // The newest, which serves all who have queued meanwhile.
    let view = app.hub.view()?;
    let build = move || {
        let map = Encoded::new(body::to_json(&ClusterMap::new(&view.cluster, view.generation)), is_gzip);
        cached.insert((view.generation, map)).1.clone()
    };
    tokio::task::spawn_blocking(build).await.map_err(|_| Problem::internal())
}
