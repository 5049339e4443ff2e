//! Proxies on loopback that lead only to the test's own API server.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use whatif_live::Connection;
use whatif_testkit::ControlPlane;

/// Serves each connection on a thread, given its request's lines. Returns the address.
fn serve(handle: impl Fn(Vec<String>, TcpStream) -> io::Result<()> + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, handle) = (format!("http://{}", listener.local_addr().unwrap()), Arc::new(handle));
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let handle = handle.clone();
            thread::spawn(move || {
                let lines = BufReader::new(&client).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
                let head: Vec<String> = lines.collect();
                if head.is_empty() { Ok(()) } else { handle(head, client) }
            });
        }
    });
    url
}

/// An HTTP proxy that takes CONNECT.
pub struct Tunnel {
    pub url: String,
    pub requests: mpsc::Receiver<String>,
}

impl Tunnel {
    pub fn to(port: u16) -> Self {
        let (seen, requests) = mpsc::channel();
        let url = serve(move |head, client| {
            let _ = seen.send(head[0].clone());
            let server = TcpStream::connect(("127.0.0.1", port))?;
            (&client).write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            thread::scope(|scope| {
                scope.spawn(|| io::copy(&mut &server, &mut &client));
                io::copy(&mut &client, &mut &server)?;
                server.shutdown(Shutdown::Both)
            })
        });
        Self { url, requests }
    }
}

pub enum Fault {
    None,
    Status(u16),
    /// A whole answer of this text.
    Body(&'static str),
    /// The real answer, cut off half way.
    Drop,
    Hang,
    /// The real answer to another path.
    Reroute(&'static str),
}

/// Stands in front of the real API server, and spoils the requests that a test chooses.
pub struct Faulty {
    pub connection: Connection,
    /// `kubectl proxy`, which takes the TLS off.
    plain: Child,
}

impl Faulty {
    pub fn start(plane: &ControlPlane, choose: impl FnMut(&str) -> Fault + Send + 'static) -> Self {
        let mut kubectl = Command::new(&plane.kubectl);
        kubectl.arg("--kubeconfig").arg(&plane.kubeconfig).args(["proxy", "--port=0"]);
        let mut plain = kubectl.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut banner = String::new();
        BufReader::new(plain.stdout.as_mut().unwrap()).read_line(&mut banner).unwrap();
        let address = banner.trim().rsplit(' ').next().unwrap().to_owned();
        let choose = Mutex::new(choose);
        let url = serve(move |head, mut client| {
            let path = head[0].split(' ').nth(1).unwrap();
            let real = |path: &str| {
                let (mut server, mut answer) = (TcpStream::connect(&address)?, Vec::new());
                write!(server, "GET {path} HTTP/1.0\r\nHost: {address}\r\n\r\n")?;
                server.read_to_end(&mut answer).map(|_| answer)
            };
            let fault = choose.lock().unwrap()(path);
            match fault {
                Fault::None => client.write_all(&real(path)?),
                Fault::Status(code) => write!(client, "HTTP/1.0 {code} Fault\r\nRetry-After: 1\r\n\r\n"),
                Fault::Body(text) => write!(client, "HTTP/1.0 200 OK\r\n\r\n{text}"),
                Fault::Drop => real(path).and_then(|answer| client.write_all(&answer[..answer.len() / 2])),
                Fault::Hang => client.read_to_end(&mut Vec::new()).map(drop),
                Fault::Reroute(other) => client.write_all(&real(other)?),
            }
        });
        Self { connection: Connection { server: Some(url), ..crate::lab::admin(plane) }, plain }
    }
}

impl Drop for Faulty {
    fn drop(&mut self) {
        let _ = self.plain.kill();
        let _ = self.plain.wait();
    }
}
