//! Small files that hold no Kubernetes objects, such as prices and settings, as editors and PowerShell save them.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use crate::limits;

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark.
pub fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limits::TEXT_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::TEXT_BYTES {
        return Err(io::Error::other(format!("it is over {} MiB", limits::TEXT_BYTES >> 20)));
    }
    Ok(UTF_8.decode(&bytes).0.into_owned())
}

/// Text that starts with a byte order mark, as UTF-8 without one. Any other bytes stay as they are.
pub fn unmarked(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}
