//! Why a run could not be made, saved or read. No message repeats a header's value or a URL's credentials.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the URL {0}. Write one such as https://shop.example.com/cart")]
    Url(&'static str),
    #[error("--header: {0}")]
    Header(String),
    #[error("--method: {0:?} cannot be sent. Use one such as GET or POST")]
    Method(String),
    #[error("--connect-to: write HOST:PORT, such as 127.0.0.1:8443")]
    ConnectTo,
    #[error("cannot find the address of {host}: {cause}")]
    Lookup { host: String, cause: String },
    #[error("--cacert: cannot use {}: {cause}", path.display())]
    Authority { path: PathBuf, cause: String },
    #[error("cannot set up TLS: {0}. Name a certificate authority with --cacert")]
    Tls(#[from] rustls::Error),
    #[error("cannot run {program:?}: {cause}. It is run with no shell, so give each argument as its own word")]
    Command { program: String, cause: std::io::Error },
    #[error("--save: cannot write {}: {cause}", path.display())]
    Save { path: PathBuf, cause: String },
    #[error("cannot read the run {}: {cause}", path.display())]
    Read { path: PathBuf, cause: String },
    #[error("cannot start the load: {0}")]
    Runtime(#[from] std::io::Error),
}
