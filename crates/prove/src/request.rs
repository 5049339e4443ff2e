//! The one request that a run repeats.

use base64::Engine;
use http::header::{self, HeaderMap, HeaderName, HeaderValue};
use http::uri::{Authority, PathAndQuery, Scheme};
use http::{Method, Uri};
use http_body_util::Full;
use hyper::body::Bytes;
use percent_encoding::percent_decode_str;

use crate::Error;

const USER_AGENT: &str = concat!("kube-whatif-prove/", env!("CARGO_PKG_VERSION"));
/// These follow from the body and from the sort of connection.
const MANAGED_HEADERS: [HeaderName; 4] =
    [header::CONTENT_LENGTH, header::TRANSFER_ENCODING, header::CONNECTION, header::UPGRADE];

pub(crate) type Message = http::Request<Full<Bytes>>;

/// Not `Debug`, since it holds credentials.
#[derive(Clone)]
pub struct Request {
    pub(crate) method: Method,
    pub(crate) is_tls: bool,
    /// Without credentials.
    authority: Authority,
    path: PathAndQuery,
    /// Has the `Host` header's authority, where the user gave one.
    absolute: Uri,
    headers: HeaderMap,
    body: Bytes,
}

impl Request {
    /// `headers` are `Name: value`. Credentials in the URL are sent as basic authentication.
    pub fn new(method: &str, url: &str, headers: &[String], body: Vec<u8>) -> Result<Self, Error> {
        let parsed = Method::from_bytes(method.to_ascii_uppercase().as_bytes()).ok();
        let method = parsed.filter(|it| it != Method::CONNECT).ok_or_else(|| Error::Method(method.to_owned()))?;
        let uri: Uri = url.parse().map_err(|_| Error::Url("is not valid"))?;
        let scheme = uri.scheme().filter(|scheme| [&Scheme::HTTP, &Scheme::HTTPS].contains(scheme));
        let scheme = scheme.ok_or(Error::Url("must start with http:// or https://"))?;
        let whole = uri.authority().map_or("", Authority::as_str);
        let (credentials, address) = whole.rsplit_once('@').map_or((None, whole), |(user, rest)| (Some(user), rest));
        let authority = host_and_port(address).ok_or(Error::Url("has no valid host and port"))?;
        let path = format!("{}{}", uri.path(), uri.query().map(|query| format!("?{query}")).unwrap_or_default());
        let path: PathAndQuery = path.parse().map_err(|_| Error::Url("has no valid path"))?;

        let mut headers = parse_headers(headers)?;
        headers.entry(header::USER_AGENT).or_insert(HeaderValue::from_static(USER_AGENT));
        headers.entry(header::ACCEPT).or_insert(HeaderValue::from_static("*/*"));
        if let Some(credentials) = credentials {
            headers.entry(header::AUTHORIZATION).or_insert_with(|| basic_authentication(credentials));
        }
        if body.is_empty() && [Method::POST, Method::PUT, Method::PATCH].contains(&method) {
            headers.insert(header::CONTENT_LENGTH, 0.into());
        }
        let named = headers.remove(header::HOST).map(|host| host.to_str().ok().and_then(host_and_port));
        let named = named.unwrap_or_else(|| Some(authority.clone()));
        let named = named.ok_or_else(|| Error::Header("Host must be a host name, with or without a port".into()))?;
        let absolute = Uri::builder().scheme(scheme.clone()).authority(named).path_and_query(path.clone()).build();
        let absolute = absolute.map_err(|_| Error::Url("is not valid"))?;
        Ok(Self { method, is_tls: *scheme == Scheme::HTTPS, authority, path, absolute, headers, body: body.into() })
    }

    /// The URL without its credentials or its query, which often holds a token.
    pub fn public_url(&self) -> String {
        let scheme = if self.is_tls { "https" } else { "http" };
        let query = if self.path.query().is_some() { "?…" } else { "" };
        format!("{scheme}://{}{}{query}", self.authority, self.path.path())
    }

    pub(crate) fn address(&self) -> (String, u16) {
        (bare_host(&self.authority), self.authority.port_u16().unwrap_or(if self.is_tls { 443 } else { 80 }))
    }

    pub(crate) fn for_http1(&self, is_last: bool) -> Message {
        let mut message = self.message(self.path.clone().into());
        let host = self.absolute.authority().map_or("", Authority::as_str);
        message.headers_mut().insert(header::HOST, host.parse().expect("an authority is a valid header value"));
        if is_last {
            // The server then closes first, which spares this machine's ports the TIME_WAIT.
            message.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        message
    }

    pub(crate) fn for_http2(&self) -> Message {
        self.message(self.absolute.clone())
    }

    fn message(&self, uri: Uri) -> Message {
        let mut message = Message::new(Full::new(self.body.clone()));
        *message.method_mut() = self.method.clone();
        *message.uri_mut() = uri;
        *message.headers_mut() = self.headers.clone();
        message
    }
}

/// `Authority` alone takes a port such as 99999 or `http` for none.
pub(crate) fn host_and_port(text: &str) -> Option<Authority> {
    let authority: Authority = text.parse().ok()?;
    let has_valid_port = authority.host() == text || authority.port_u16().is_some_and(|port| port > 0);
    (!authority.host().is_empty() && !text.contains('@') && has_valid_port).then_some(authority)
}

/// Without the brackets of an IPv6 address.
pub(crate) fn bare_host(authority: &Authority) -> String {
    authority.host().trim_matches(['[', ']']).to_owned()
}

fn parse_headers(lines: &[String]) -> Result<HeaderMap, Error> {
    let mut headers = HeaderMap::new();
    for (position, line) in lines.iter().enumerate() {
        let malformed = || Error::Header(format!("header {} is not of the form 'Name: value'", position + 1));
        let (name, value) = line.split_once(':').ok_or_else(malformed)?;
        let name: HeaderName = name.parse().map_err(|_| malformed())?;
        if MANAGED_HEADERS.contains(&name) {
            return Err(Error::Header(format!("leave out {name}, which follows from the body and --connections")));
        }
        let value = value.trim().parse().map_err(|_| Error::Header(format!("{name} has a control character")))?;
        headers.try_append(name, value).map_err(|_| Error::Header("there are too many".into()))?;
    }
    Ok(headers)
}

fn basic_authentication(credentials: &str) -> HeaderValue {
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let plain: Vec<u8> = percent_decode_str(user).chain([b':']).chain(percent_decode_str(password)).collect();
    let encoded = base64::engine::general_purpose::STANDARD.encode(plain);
    format!("Basic {encoded}").parse().expect("base64 is a valid header value")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn get(url: &str, headers: &[&str]) -> Result<Request, String> {
        let headers: Vec<_> = headers.iter().map(ToString::to_string).collect();
        Request::new("get", url, &headers, Vec::new()).map_err(|error| error.to_string())
    }

    #[test]
    fn credentials_are_sent_and_never_shown() {
        let request = get("https://ann:p%40ss@[::1]:8443/a?token=t#part", &[]).unwrap();
        assert_eq!(request.public_url(), "https://[::1]:8443/a?…");
        assert_eq!(request.address(), ("::1".to_owned(), 8443));
        let message = request.for_http2();
        assert_eq!(message.uri(), "https://[::1]:8443/a?token=t");
        assert_eq!(message.headers()["authorization"], "Basic YW5uOnBAc3M=");
    }

    #[test]
    fn a_host_header_names_the_site_in_both_protocols() {
        let request = get("http://127.0.0.1?a=1", &["Host: shop.test"]).unwrap();
        assert_eq!(request.address(), ("127.0.0.1".to_owned(), 80));
        assert_eq!(request.for_http1(false).headers()["host"], "shop.test");
        assert_eq!(request.for_http1(false).uri(), "/?a=1");
        assert_eq!(request.for_http2().uri(), "http://shop.test/?a=1");
    }

    #[test]
    fn faults_are_named_without_the_secret() {
        let urls = ["h.test", "ftp://u:secret@h", "http://u:secret@h:99999", "http://u:secret@", "http://h/ secret"];
        let headers = ["secret", "Bearer secret: x", "A: secret\nB: 1", "Content-Length: 4", "Host: secret@h"];
        let faults = urls.map(|url| get(url, &[])).into_iter().chain(headers.map(|it| get("http://h", &[it])));
        for (position, fault) in faults.enumerate() {
            assert!(fault.is_err_and(|message| !message.contains("secret")), "case {position}");
        }
    }
}
