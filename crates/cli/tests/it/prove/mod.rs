//! `whatif prove` against servers on loopback. TLS, HTTP/2 and real proxies are in `conformance/rig`.

mod cluster;
mod load;
mod saved;
mod server;

use std::process::Child;

use serde_json::Value;

use crate::run::{Run, whatif};

fn prove(server: &server::Server, arguments: &str) -> Value {
    whatif(&format!("prove {} -o json {arguments}", server.url())).json()
}

fn finish(child: Child) -> Run {
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code().expect("an exit code"), stdout, stderr }
}
