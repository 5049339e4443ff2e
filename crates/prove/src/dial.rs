//! Opens connections to the target.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rustls::pki_types::ServerName;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use crate::fault::{Fault, FaultKind};
use crate::request::{bare_host, host_and_port};
use crate::{Error, Plan, tls};

/// A cloud load balancer's addresses change, but a lookup for each connection would load the resolver.
const LOOK_UP_EVERY: Duration = Duration::from_secs(5);
const HTTP2: &[u8] = b"h2";

pub(crate) trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

pub(crate) struct Dialer {
    name: (String, u16),
    /// Never empty.
    addresses: Mutex<Vec<SocketAddr>>,
    turn: AtomicUsize,
    tls: Option<(TlsConnector, ServerName<'static>)>,
    needs_http2: bool,
}

impl Dialer {
    pub async fn new(plan: &Plan) -> Result<Self, Error> {
        let site = plan.request.address();
        let elsewhere = |text: &String| host_and_port(text).and_then(|it| Some((bare_host(&it), it.port_u16()?)));
        let name = plan.connect_to.as_ref().map_or(Some(site.clone()), elsewhere).ok_or(Error::ConnectTo)?;
        let tls = plan.request.is_tls.then(|| {
            let server = ServerName::try_from(site.0).map_err(|_| Error::Url("has a host that TLS cannot name"))?;
            Ok::<_, Error>((tls::connector(&plan.trust, if plan.http2 { HTTP2 } else { b"http/1.1" })?, server))
        });
        let (tls, addresses) = (tls.transpose()?, look_up(&name).await?.into());
        Ok(Self { name, addresses, turn: 0.into(), tls, needs_http2: plan.http2 })
    }

    /// Never returns. A lookup that fails leaves the last addresses in use.
    pub async fn follow_name(&self) {
        loop {
            tokio::time::sleep(LOOK_UP_EVERY).await;
            if let Ok(addresses) = look_up(&self.name).await {
                *self.addresses.lock().unwrap_or_else(PoisonError::into_inner) = addresses;
            }
        }
    }

    /// Tries one address only, the next in turn: falling back to another would hide a dead one.
    pub async fn dial(&self) -> Result<Box<dyn Stream>, Fault> {
        let address = {
            let addresses = self.addresses.lock().unwrap_or_else(PoisonError::into_inner);
            addresses[self.turn.fetch_add(1, Ordering::Relaxed) % addresses.len()]
        };
        let stream = TcpStream::connect(address).await.map_err(|error| Fault::of(&error, FaultKind::Unreachable))?;
        stream.set_nodelay(true).map_err(|error| Fault::of(&error, FaultKind::Reset))?;
        let Some((connector, server)) = &self.tls else { return Ok(Box::new(stream)) };
        let stream = connector.connect(server.clone(), stream).await;
        let stream = stream.map_err(|error| Fault::of(&error, FaultKind::Tls))?;
        if self.needs_http2 && stream.get_ref().1.alpn_protocol() != Some(HTTP2) {
            return Err(Fault::new(FaultKind::Protocol, "the server does not offer HTTP/2"));
        }
        Ok(Box::new(stream))
    }
}

/// Keeps to IPv4 where the name has both sorts, as many machines have no route for IPv6.
async fn look_up(name: &(String, u16)) -> Result<Vec<SocketAddr>, Error> {
    let fail = |cause: String| Error::Lookup { host: name.0.clone(), cause };
    let found = tokio::net::lookup_host(name.clone()).await.map_err(|error| fail(error.to_string()))?;
    let (ipv4, ipv6): (Vec<_>, Vec<_>) = found.partition(SocketAddr::is_ipv4);
    [ipv4, ipv6].into_iter().find(|addresses| !addresses.is_empty()).ok_or_else(|| fail("it has none".into()))
}
