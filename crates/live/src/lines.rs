//! The body of a watch, in which each line is an event.

use http_body_util::BodyExt;
use kube::client::Body;
use whatif_load::limits::OBJECT_BYTES;

use crate::client::Client;
use crate::error::Error;

pub(crate) struct Lines<'a> {
    client: &'a Client,
    path: &'a str,
    body: Body,
    buffer: Vec<u8>,
    /// Where the next line starts in `buffer`.
    start: usize,
    /// There is no line end between `start` and this.
    searched: usize,
}

impl<'a> Lines<'a> {
    pub async fn open(client: &'a Client, path: &'a str, query: &str) -> Result<Self, Error> {
        let body = client.open(&format!("{path}?watch=true&allowWatchBookmarks=true&{query}")).await?;
        Ok(Self { client, path, body, buffer: Vec::new(), start: 0, searched: 0 })
    }

    /// `None` at the end, where half a line is dropped. Nothing is lost if this future is dropped.
    pub async fn next(&mut self) -> Result<Option<&[u8]>, Error> {
        loop {
            while let Some(offset) = memchr::memchr(b'\n', &self.buffer[self.searched..]) {
                let line = self.start..self.searched + offset;
                (self.start, self.searched) = (line.end + 1, line.end + 1);
                if !self.buffer[line.clone()].trim_ascii().is_empty() {
                    return Ok(Some(&self.buffer[line]));
                }
            }
            self.buffer.drain(..self.start);
            (self.start, self.searched) = (0, self.buffer.len());
            if self.buffer.len() > OBJECT_BYTES {
                return Err(Error::NotAList { path: self.path.to_owned() });
            }
            let Some(frame) = self.body.frame().await else { return Ok(None) };
            let frame = frame.map_err(|error| self.client.transport_error(&error))?;
            self.buffer.extend_from_slice(frame.data_ref().map_or(&[], |data| data));
        }
    }
}
