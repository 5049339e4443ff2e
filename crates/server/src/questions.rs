//! The route of every question.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures::stream;
use schemars::JsonSchema;
use serde::Serialize;
use tokio::time::timeout;
use whatif_api::{Answer, Options, Progress, Report};
use whatif_model::Cluster;

use crate::App;
use crate::body::{self, Encoded};
use crate::last_audit::Asked;
use crate::problem::Problem;
use crate::workers::Job;

pub const NDJSON: &str = "application/x-ndjson";
/// The response header that tells which state of the cluster an answer is about.
pub const GENERATION: &str = "whatif-generation";
const MAX_BYTES: usize = 16 << 20;
const PROGRESS_EVERY: Duration = Duration::from_millis(200);

/// A line of a streamed answer, other than the answer itself.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "StreamLine")]
pub enum Line {
    /// `total` is 0 while it is not known.
    Progress {
        done: u64,
        total: u64,
    },
    Problem(Problem),
}

pub async fn ask(name: &'static str, State(app): State<Arc<App>>, request: Request) -> Result<Response, Problem> {
    let (head, body) = request.into_parts();
    let json = body::read(body, MAX_BYTES, "ask about fewer objects, or use the command line").await?;
    let is_streamed = body::lists(&head.headers, header::ACCEPT, NDJSON);
    let is_gzip = !is_streamed && app.is_remote && body::accepts_gzip(&head.headers);
    let whole = |(generation, answer): (u64, Encoded)| match is_streamed {
        true => streamed(Body::from(last_line(Ok((generation, answer))))),
        false => ([(GENERATION, generation)], answer).into_response(),
    };
    let now = app.hub.current();
    let asked = Asked::new(name, &now.origin, now.generation, &json, is_gzip);
    if let Some(answer) = asked.and_then(|asked| app.last_audit.answer_to(&asked)) {
        return Ok(whole((now.generation, answer)));
    }
    drop(now);
    let (hub, last_audit) = (app.hub.clone(), app.last_audit.clone());
    let work = move |progress: &Arc<Progress>| {
        let view = hub.view_to_judge()?;
        let asked = Asked::new(name, &view.origin, view.generation, &json, is_gzip);
        let answer = answer(&view.cluster, &view.origin.options, name, &json, progress)?;
        let answer = Encoded::new(body::to_json(&answer), is_gzip);
        asked.into_iter().for_each(|asked| last_audit.keep(asked, answer.clone()));
        Ok((view.generation, answer))
    };
    let mut job = app.workers.start(work).await?;
    if !is_streamed {
        return job.outcome().await.map(whole);
    }
    // A fault that shows at once still gets its own status.
    match timeout(PROGRESS_EVERY, job.outcome()).await {
        Ok(outcome) => outcome.map(whole),
        Err(_) => Ok(streamed(follow(job))),
    }
}

fn streamed(lines: Body) -> Response {
    ([("content-type", NDJSON), body::UNBUFFERED], lines).into_response()
}

/// An empty body is a question with no fields.
pub fn answer(
    cluster: &Cluster,
    options: &Options,
    name: &str,
    json: &[u8],
    progress: &Arc<Progress>,
) -> Result<Answer<Report>, Problem> {
    let request = whatif_api::Request::from_json(name, if json.is_empty() { b"{}" } else { json })?;
    Ok(request.answer(cluster, options, progress)?)
}

fn follow(job: Job<(u64, Encoded)>) -> Body {
    Body::from_stream(stream::unfold(Some((job, Duration::ZERO)), async |state| {
        let (mut job, wait) = state?;
        let (line, next) = match timeout(wait, job.outcome()).await {
            Ok(outcome) => (last_line(outcome), None),
            Err(_) => {
                let (done, total) = job.progress.get();
                (line(&Line::Progress { done, total }), Some((job, PROGRESS_EVERY)))
            }
        };
        Some((Ok::<_, Infallible>(line), next))
    }))
}

fn line(line: &Line) -> Bytes {
    [&body::to_json(line)[..], b"\n"].concat().into()
}

fn last_line(outcome: Result<(u64, Encoded), Problem>) -> Bytes {
    match outcome {
        Ok((generation, answer)) => {
            let end = format!(",\"generation\":{generation}}}\n");
            [b"{\"answer\":", &answer.bytes[..], end.as_bytes()].concat().into()
        }
        Err(problem) => line(&Line::Problem(problem)),
    }
}
