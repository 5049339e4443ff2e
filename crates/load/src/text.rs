//! Bytes to text, as editors and PowerShell save it: UTF-8, or UTF-16 with a byte order mark.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::limits;

/// `bytes` as UTF-8 with no byte order mark. Bytes that have no mark stay as they are.
pub fn decoder(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes)
}

pub fn decode(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(bytes.len());
    decoder(bytes).read_to_end(&mut text).expect("reading from memory cannot fail");
    text
}

/// A small file that holds no Kubernetes objects, such as prices or settings.
pub fn read(path: &Path) -> io::Result<String> {
    let mut text = Vec::new();
    decoder(File::open(path)?).take(limits::TEXT_BYTES + 1).read_to_end(&mut text)?;
    if text.len() as u64 > limits::TEXT_BYTES {
        return Err(io::Error::other(format!("it is over {} MiB", limits::TEXT_BYTES >> 20)));
    }
    Ok(String::from_utf8_lossy(&text).into_owned())
}
