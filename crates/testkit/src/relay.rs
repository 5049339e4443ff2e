//! A network that can fail, between a client and a port on loopback.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Open,
    /// Every connection is closed.
    Cut,
    /// Connections stay open, and nothing passes.
    Frozen,
}

pub struct Relay {
    pub address: SocketAddr,
    flow: Arc<Mutex<Flow>>,
}

impl Relay {
    pub fn to(port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let relay = Self { address: listener.local_addr().expect("bound"), flow: Arc::new(Mutex::new(Flow::Open)) };
        let flow = relay.flow.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let Ok(server) = TcpStream::connect(("127.0.0.1", port)) else { continue };
                let ends = Arc::new([client, server]);
                for from in [0, 1] {
                    let (ends, flow) = (ends.clone(), flow.clone());
                    thread::spawn(move || {
                        let _ = pass(&ends[from], &ends[1 - from], &flow);
                        ends.iter().for_each(|end| drop(end.shutdown(Shutdown::Both)));
                    });
                }
            }
        });
        relay
    }

    pub fn set(&self, flow: Flow) {
        *self.flow.lock().expect("not poisoned") = flow;
    }
}

fn pass(mut from: &TcpStream, mut to: &TcpStream, flow: &Mutex<Flow>) -> io::Result<()> {
    const BEAT: Duration = Duration::from_millis(100);
    let (mut buffer, now) = ([0; 16 << 10], || *flow.lock().expect("not poisoned"));
    from.set_read_timeout(Some(BEAT))?;
    loop {
        let read = from.read(&mut buffer);
        while now() == Flow::Frozen {
            thread::sleep(BEAT);
        }
        match read {
            _ if now() == Flow::Cut => return Ok(()),
            Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut) => {}
            Ok(0) | Err(_) => return Ok(()),
            Ok(length) => to.write_all(&buffer[..length])?,
        }
    }
}
