//! Reading and writing the bodies of requests and responses.

use std::io::Write;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::write::GzEncoder;
use futures::StreamExt;
use serde::Serialize;

use crate::problem::Problem;

pub const JSON: &str = "application/json";
/// Asks a proxy such as nginx to pass a stream on as it comes.
pub const UNBUFFERED: (&str, &str) = ("x-accel-buffering", "no");
/// A client that sends nothing for this long has gone.
const PATIENCE: Duration = Duration::from_secs(30);

/// `advice` says what to do about a body that is too large.
pub async fn read(body: Body, limit: usize, advice: &str) -> Result<Vec<u8>, Problem> {
    let too_large =
        || Problem::new(StatusCode::PAYLOAD_TOO_LARGE, format!("the body is over {} MiB: {advice}", limit >> 20));
    let broken = || Problem::new(StatusCode::BAD_REQUEST, "the body ended before it was complete");
    let is_declared_too_large = body.size_hint().lower() > limit as u64;
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    if is_declared_too_large {
        discard(chunks);
        return Err(too_large());
    }
    while let Some(chunk) = tokio::time::timeout(PATIENCE, chunks.next()).await.map_err(|_| broken())? {
        let chunk = chunk.map_err(|_| broken())?;
        if bytes.len() + chunk.len() > limit {
            discard(chunks);
            return Err(too_large());
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

/// Most clients send all of a body before they read, and would see a closed connection instead of our refusal.
fn discard(mut chunks: axum::body::BodyDataStream) {
    tokio::spawn(tokio::time::timeout(PATIENCE, async move { while let Some(Ok(_)) = chunks.next().await {} }));
}

pub fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("wire types have only text for keys")
}

pub fn json(value: &impl Serialize) -> Response {
    ([(header::CONTENT_TYPE, JSON)], to_json(value)).into_response()
}

/// JSON that is ready to be sent.
#[derive(Clone)]
pub struct Encoded {
    pub bytes: Bytes,
    pub is_gzip: bool,
}

impl Encoded {
    pub fn new(json: Vec<u8>, is_gzip: bool) -> Self {
        let compress = || {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(&json).and_then(|()| encoder.finish()).expect("writing to memory")
        };
        Self { bytes: if is_gzip { compress().into() } else { json.into() }, is_gzip }
    }
}

impl IntoResponse for Encoded {
    fn into_response(self) -> Response {
        let encoding = self.is_gzip.then_some([(header::CONTENT_ENCODING, "gzip")]);
        (encoding, [(header::CONTENT_TYPE, JSON), (header::VARY, "accept, accept-encoding")], self.bytes)
            .into_response()
    }
}

/// Whether a header that is a list, such as `Accept`, has this item and does not give it a weight of 0.
pub fn lists(headers: &HeaderMap, name: HeaderName, wanted: &str) -> bool {
    let mut items = headers.get_all(name).iter().filter_map(|value| value.to_str().ok()).flat_map(|it| it.split(','));
    items.any(|item| {
        let mut parts = item.split(';').map(str::trim);
        parts.next().is_some_and(|item| item.eq_ignore_ascii_case(wanted))
            && !parts.any(|part| part.strip_prefix("q=").and_then(|weight| weight.parse().ok()) == Some(0.0))
    })
}

pub fn accepts_gzip(headers: &HeaderMap) -> bool {
    lists(headers, header::ACCEPT_ENCODING, "gzip")
}
