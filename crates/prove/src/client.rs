//! Sends one request, once. hyper's pooling client is not used, since it hides faults by retrying.

use std::sync::{Mutex, PoisonError};

use http::{HeaderMap, Response};
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::client::conn::{TrySendError, http1, http2};
use hyper_util::rt::{TokioExecutor, TokioIo};

use crate::dial::Dialer;
use crate::fault::{Fault, FaultKind};
use crate::request::{Message, Request};
use crate::{Error, Plan};

/// Kept connections take turns. With only one, a balancer of connections would show just one pod.
pub(crate) const LANES: usize = 8;
const GRPC_UNKNOWN: u16 = 2;

pub(crate) struct Client {
    pub dialer: Dialer,
    request: Request,
    accepted: Vec<u16>,
    http2: bool,
    lanes: [Lane; LANES],
}

#[derive(Default)]
struct Lane {
    /// HTTP/1: grows when all are busy, so that no request waits for another.
    idle: Mutex<Vec<http1::SendRequest<Full<Bytes>>>>,
    shared: Mutex<Option<http2::SendRequest<Full<Bytes>>>>,
}

impl Client {
    pub async fn new(plan: &Plan) -> Result<Self, Error> {
        let (request, accepted) = (plan.request.clone(), plan.accepted.clone());
        Ok(Self { dialer: Dialer::new(plan).await?, request, accepted, http2: plan.http2, lanes: Default::default() })
    }

    /// Without a `lane`, the request has a connection of its own.
    pub async fn send(&self, lane: Option<usize>) -> Result<(), Fault> {
        let lane = lane.map(|lane| &self.lanes[lane]);
        if self.http2 { self.over_http2(lane).await } else { self.over_http1(lane).await }
    }

    async fn over_http1(&self, lane: Option<&Lane>) -> Result<(), Fault> {
        let take_idle = || lane?.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let (sender, response) = loop {
            let message = self.request.for_http1(lane.is_none());
            let Some(mut sender) = take_idle() else {
                let (mut sender, connection) =
                    http1::handshake(TokioIo::new(self.dialer.dial().await?)).await.map_err(broken)?;
                tokio::spawn(connection);
                let response = sender.send_request(message).await.map_err(broken)?;
                break (sender, response);
            };
            if sender.ready().await.is_ok()
                && let Some(response) = if_written(sender.try_send_request(message).await)?
            {
                break (sender, response);
            }
        };
        let verdict = self.read(response).await;
        if let Some(lane) = lane {
            lane.idle.lock().unwrap_or_else(PoisonError::into_inner).push(sender);
        }
        verdict
    }

    async fn over_http2(&self, lane: Option<&Lane>) -> Result<(), Fault> {
        let shared = lane.and_then(|lane| lane.shared.lock().unwrap_or_else(PoisonError::into_inner).clone());
        if let Some(mut sender) = shared
            && let Some(response) = if_written(sender.try_send_request(self.request.for_http2()).await)?
        {
            return self.read(response).await;
        }
        let stream = TokioIo::new(self.dialer.dial().await?);
        let (mut sender, connection) = http2::handshake(TokioExecutor::new(), stream).await.map_err(broken)?;
        tokio::spawn(connection);
        if let Some(lane) = lane {
            *lane.shared.lock().unwrap_or_else(PoisonError::into_inner) = Some(sender.clone());
        }
        self.read(sender.send_request(self.request.for_http2()).await.map_err(broken)?).await
    }

    /// Reads the body to its end and keeps none of it.
    async fn read(&self, response: Response<Incoming>) -> Result<(), Fault> {
        let (head, mut body) = response.into_parts();
        let mut grpc_error = grpc_error(&head.headers);
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|error| Fault { kind: FaultKind::Truncated, ..broken(error) })?;
            grpc_error = grpc_error.or_else(|| self::grpc_error(frame.trailers_ref()?));
        }
        if !head.status.is_success() && !self.accepted.contains(&head.status.as_u16()) {
            return Err(FaultKind::Status(head.status.as_u16()).into());
        }
        grpc_error.map_or(Ok(()), |code| Err(FaultKind::Grpc(code).into()))
    }
}

/// `None` if a kept connection was found closed before a byte was written. Taking another is then no retry.
fn if_written<T>(outcome: Result<T, TrySendError<Message>>) -> Result<Option<T>, Fault> {
    match outcome {
        Ok(response) => Ok(Some(response)),
        Err(error) if error.message().is_some() => Ok(None),
        Err(error) => Err(broken(error.into_error())),
    }
}

fn broken(error: hyper::Error) -> Fault {
    Fault::of(&error, FaultKind::Protocol)
}

/// gRPC fails with HTTP status 200.
fn grpc_error(headers: &HeaderMap) -> Option<u16> {
    let code = headers.get("grpc-status")?.to_str().ok().and_then(|code| code.parse().ok());
    Some(code.unwrap_or(GRPC_UNKNOWN)).filter(|code| *code != 0)
}
