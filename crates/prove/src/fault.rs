//! The ways in which a request fails.

use std::error::Error;
use std::fmt;
use std::io::{self, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Status(u16),
    Grpc(u16),
    Refused,
    Reset,
    Closed,
    Truncated,
    Timeout,
    Unreachable,
    Tls,
    GoAway,
    Protocol,
    /// This machine's fault, not the service's.
    Unsent,
}

const NAMED: [(FaultKind, &str, &str); 10] = [
    (FaultKind::Refused, "refused", "nothing listened at the address"),
    (FaultKind::Reset, "reset", "the connection or stream was reset before any response"),
    (FaultKind::Closed, "closed", "the connection was closed before any response"),
    (FaultKind::Truncated, "truncated", "the response broke off"),
    (FaultKind::Timeout, "timeout", "no whole response came within --timeout"),
    (FaultKind::Unreachable, "unreachable", "no connection could be made"),
    (FaultKind::Tls, "tls", "TLS failed; see --cacert and --insecure"),
    (FaultKind::GoAway, "goaway", "the HTTP/2 server turned the request away unread; most clients would retry it"),
    (FaultKind::Protocol, "protocol", "the server did not speak this version of HTTP"),
    (FaultKind::Unsent, "unsent", "this machine could not send it; lower --rate, or raise `ulimit -n`"),
];

impl FaultKind {
    /// What the kind of this name means, for a person.
    pub fn meaning(name: &str) -> &'static str {
        match name.parse().ok().and_then(|code| http::StatusCode::from_u16(code).ok()) {
            Some(status) if status == 502 => "Bad Gateway: a proxy's target had stopped, or closed the connection",
            Some(status) if status == 503 => "Service Unavailable: often a proxy with no healthy target",
            Some(status) if status.is_redirection() => "a redirect, which is not followed; see --accept",
            Some(status) => status.canonical_reason().unwrap_or("an unknown status"),
            None if name.starts_with("grpc-") => "a gRPC error status",
            None => NAMED.iter().find(|row| row.1 == name).map_or("an unknown fault", |row| row.2),
        }
    }
}

/// Its name in a [`Run`](crate::Run).
impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(code) => write!(f, "{code}"),
            Self::Grpc(code) => write!(f, "grpc-{code}"),
            _ => f.write_str(NAMED.iter().find(|row| row.0 == *self).map_or("", |row| row.1)),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub kind: FaultKind,
    /// In the words of the system or the library.
    pub detail: Option<String>,
}

impl From<FaultKind> for Fault {
    fn from(kind: FaultKind) -> Self {
        Self { kind, detail: None }
    }
}

impl Fault {
    pub fn new(kind: FaultKind, detail: impl ToString) -> Self {
        Self { kind, detail: Some(detail.to_string()) }
    }

    /// The innermost cause that is recognised decides, and else it is `otherwise`.
    pub fn of(error: &(dyn Error + 'static), otherwise: FaultKind) -> Self {
        let causes = || std::iter::successors(Some(error), |error| (*error).source());
        Self::new(causes().filter_map(recognise).last().unwrap_or(otherwise), causes().last().unwrap_or(error))
    }
}

fn recognise(error: &(dyn Error + 'static)) -> Option<FaultKind> {
    if let Some(error) = error.downcast_ref::<hyper::Error>() {
        return (error.is_incomplete_message() || error.is_canceled() || error.is_closed())
            .then_some(FaultKind::Closed);
    }
    let Some(error) = error.downcast_ref::<h2::Error>() else { return recognise_io(error.downcast_ref()?) };
    match error.reason() {
        None => recognise_io(error.get_io()?),
        Some(h2::Reason::REFUSED_STREAM) => Some(FaultKind::GoAway),
        Some(h2::Reason::NO_ERROR) if error.is_go_away() => Some(FaultKind::GoAway),
        Some(_) => error.is_remote().then_some(FaultKind::Reset),
    }
}

fn recognise_io(error: &io::Error) -> Option<FaultKind> {
    match error.kind() {
        ErrorKind::ConnectionRefused => Some(FaultKind::Refused),
        ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted | ErrorKind::BrokenPipe => Some(FaultKind::Reset),
        ErrorKind::UnexpectedEof => Some(FaultKind::Closed),
        ErrorKind::TimedOut => Some(FaultKind::Timeout),
        ErrorKind::AddrNotAvailable | ErrorKind::AddrInUse | ErrorKind::OutOfMemory => Some(FaultKind::Unsent),
        _ if crate::system::is_exhausted(error) => Some(FaultKind::Unsent),
        _ => error.get_ref()?.is::<rustls::Error>().then_some(FaultKind::Tls),
    }
}
