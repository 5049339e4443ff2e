//! An HTTP/1.1 server on loopback that misbehaves on cue.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone, Copy)]
pub enum Reply {
    Status(u16),
    Raw(&'static str),
    /// Sends this, and then closes the connection.
    Last(&'static str),
    /// Closes with the request's body unread, which makes the kernel reset the connection.
    Reset,
    Silence,
}

#[derive(Clone)]
pub struct Heard {
    pub connection: usize,
    /// The request line and the headers.
    pub head: String,
    pub body: Vec<u8>,
}

pub struct Server {
    pub address: String,
    heard: Arc<Mutex<Vec<Heard>>>,
}

impl Server {
    /// `reply` is given the number of requests that came before.
    pub fn start(reply: fn(usize) -> Reply) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap().to_string(), heard: Arc::default() };
        let heard = server.heard.clone();
        std::thread::spawn(move || {
            for (connection, stream) in listener.incoming().flatten().enumerate() {
                let heard = heard.clone();
                std::thread::spawn(move || serve(connection, &stream, reply, &heard));
            }
        });
        server
    }

    pub fn healthy() -> Self {
        Self::start(|_| Reply::Status(200))
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    pub fn heard(&self) -> Vec<Heard> {
        self.heard.lock().unwrap().clone()
    }
}

fn serve(connection: usize, mut stream: &TcpStream, reply: fn(usize) -> Reply, log: &Mutex<Vec<Heard>>) -> Option<()> {
    // A byte at a time, so that a body can be left unread.
    let mut reader = BufReader::with_capacity(1, stream);
    loop {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            reader.read_line(&mut head).ok().filter(|length| *length > 0)?;
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; length.unwrap_or(0)];
        let mut heard = log.lock().unwrap();
        let reply = reply(heard.len());
        if !matches!(reply, Reply::Reset) {
            reader.read_exact(&mut body).ok()?;
        }
        heard.push(Heard { connection, head, body });
        drop(heard);
        match reply {
            Reply::Status(code) => {
                stream.write_all(format!("HTTP/1.1 {code} X\r\ncontent-length: 0\r\n\r\n").as_bytes()).ok()?
            }
            Reply::Raw(text) => stream.write_all(text.as_bytes()).ok()?,
            Reply::Last(text) => return stream.write_all(text.as_bytes()).ok(),
            Reply::Reset => return None,
            Reply::Silence => {}
        }
    }
}
