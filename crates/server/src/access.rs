//! Who may ask, and what a browser may do with the page.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use subtle::ConstantTimeEq;

use crate::problem::Problem;
use crate::{App, HEALTH, READINESS};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

#[derive(Clone, Default)]
pub struct Access {
    /// Needed for all but the two health checks: as a bearer token, or as the password of any user.
    pub token: Option<String>,
    /// The names by which the server is reached, beside `localhost` and IP addresses.
    pub hosts: Vec<String>,
}

pub async fn guard(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let mut response = match app.settings.access.check(request.uri().path(), request.headers()) {
        Ok(()) => next.run(request).await,
        Err(problem) => problem.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

impl Access {
    fn check(&self, path: &str, headers: &HeaderMap) -> Result<(), Problem> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let refuse = |detail: String| Err(Problem::new(StatusCode::FORBIDDEN, detail));
        let Some(host) = text(header::HOST).and_then(authority) else {
            return Err(Problem::new(StatusCode::BAD_REQUEST, "the request has no valid Host header"));
        };
        if !self.is_ours(host.host()) {
            return refuse(format!("this server is not known as {0}: start it with --allow-host {0}", host.host()));
        }
        if text(header::ORIGIN).is_some_and(|origin| !self.is_same_origin(origin, &host)) {
            return refuse("a page from another origin may not use this server".to_owned());
        }
        let is_open = matches!(path, HEALTH | READINESS);
        if !is_open && !self.accepts(text(header::AUTHORIZATION).unwrap_or_default()) {
            let detail = "send the server's token as `Authorization: Bearer TOKEN`, or as the password of any user";
            return Err(Problem::new(StatusCode::UNAUTHORIZED, detail));
        }
        Ok(())
    }

    /// Another site can point a name of its own at this machine, and would then count as the same origin.
    fn is_ours(&self, host: &str) -> bool {
        let is_address = host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        is_address || host.eq_ignore_ascii_case("localhost") || self.is_listed(host)
    }

    fn is_listed(&self, host: &str) -> bool {
        self.hosts.iter().any(|name| name.eq_ignore_ascii_case(host))
    }

    /// A proxy may replace the Host header, so a listed name is as good.
    fn is_same_origin(&self, origin: &str, host: &Authority) -> bool {
        let origin = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://")).and_then(authority);
        origin.is_some_and(|origin| origin == *host || self.is_listed(origin.host()))
    }

    fn accepts(&self, authorization: &str) -> bool {
        let Some(token) = &self.token else { return true };
        let (scheme, value) = authorization.split_once(' ').unwrap_or_default();
        let given = match scheme.to_ascii_lowercase().as_str() {
            "bearer" => Some(value.trim().as_bytes().to_vec()),
            "basic" => BASE64_STANDARD
                .decode(value.trim())
                .ok()
                .and_then(|login| login.splitn(2, |byte| *byte == b':').nth(1).map(<[u8]>::to_vec)),
            _ => None,
        };
        given.is_some_and(|given| given.ct_eq(token.as_bytes()).into())
    }
}

fn authority(text: &str) -> Option<Authority> {
    text.parse().ok().filter(|_| !text.contains('@'))
}
