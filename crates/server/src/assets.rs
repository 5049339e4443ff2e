//! The dashboard's files. A release build holds them; a debug build reads them from `assets/`.

use std::borrow::Cow;

use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use rust_embed::{Embed, EmbeddedFile};

use crate::body;

#[derive(Embed)]
#[folder = "assets/"]
struct Assets;

/// Each file, by its name.
pub fn all() -> impl Iterator<Item = (Cow<'static, str>, EmbeddedFile)> {
    Assets::iter().filter_map(|name| Some((name.clone(), Assets::get(&name)?)))
}

/// The path is only compared with the names that there are, and never opened.
pub fn named(name: &str) -> Option<EmbeddedFile> {
    Assets::get(&Assets::iter().find(|known| known == name)?)
}

pub fn get(path: &str, headers: &HeaderMap) -> Option<Response> {
    let file = named(if path == "/" { "index.html" } else { path.strip_prefix('/')? })?;
    // The names do not change from one release to the next, so the browser has to ask each time.
    let tag = format!("\"{}\"", BASE64_URL_SAFE_NO_PAD.encode(&file.metadata.sha256_hash()[..12]));
    let is_cached = body::lists(headers, header::IF_NONE_MATCH, &tag);
    let caching = [(header::ETAG, tag), (header::CACHE_CONTROL, "no-cache".to_owned())];
    if is_cached {
        return Some((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let media_type = match file.metadata.mimetype() {
        text if text.starts_with("text/") => format!("{text}; charset=utf-8"),
        other => other.to_owned(),
    };
    Some((caching, [(header::CONTENT_TYPE, media_type)], file.data).into_response())
}
