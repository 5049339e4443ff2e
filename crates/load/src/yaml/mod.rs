//! YAML as kubectl reads it: YAML 1.1 scalars, merge keys, and the last of two equal keys.

#[cfg(test)]
mod agreement;
mod block;
mod explain;
mod resolve;
mod scalar;

pub(crate) use resolve::{Anchors, parse};

use crate::error::Error;

/// One document as compact JSON. `line` is where `text` starts in its file.
pub(crate) fn convert(text: &[u8], line: u64, anchors: &mut Anchors) -> Result<Vec<u8>, Error> {
    let text = str::from_utf8(text).map_or_else(|_| String::from_utf8_lossy(text), Into::into);
    match block::convert(&text) {
        Some(json) => Ok(json),
        None => Ok(parse(&text, line, anchors)?.to_json()),
    }
}
