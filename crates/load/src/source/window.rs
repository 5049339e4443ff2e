//! A sliding view of a stream that knows its line number.

use std::io::{self, Read};

use memchr::{memchr, memchr_iter};

use crate::error::{Error, Problem};
use crate::limits;

/// Small enough that what is read, scanned and copied stays in the processor's cache.
const READ_SIZE: usize = 128 * 1024;

pub(crate) struct Window<'a> {
    reader: &'a mut dyn Read,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    line: u64,
    ended: bool,
    /// Held back until the bytes before it are used up, as they may show that the file is of no interest.
    failure: Option<io::Error>,
}

impl<'a> Window<'a> {
    pub fn new(reader: &'a mut dyn Read) -> Self {
        Self { reader, buffer: Vec::new(), start: 0, end: 0, line: 1, ended: false, failure: None }
    }

    /// What has been read and not yet consumed.
    pub fn rest(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The line on which `rest` starts.
    pub fn line(&self) -> u64 {
        self.line
    }

    pub fn error(&self, problem: Problem) -> Error {
        Error::on_line(self.line, problem)
    }

    pub fn consume(&mut self, length: usize) {
        self.line += memchr_iter(b'\n', &self.rest()[..length]).count() as u64;
        self.start += length;
    }

    /// At least doubles `rest`, so that scanning it again from its start stays linear. False at the end.
    pub fn grow(&mut self) -> Result<bool, Error> {
        let held = self.end - self.start;
        if held > limits::OBJECT_BYTES {
            return Err(self.too_large());
        }
        if !self.ended {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, held);
            self.fill((held + held.max(READ_SIZE)).min(limits::OBJECT_BYTES + 1));
        }
        if self.end - self.start > held {
            return Ok(true);
        }
        self.failure.take().map_or(Ok(false), |failure| Err(failure.into()))
    }

    pub fn too_large(&self) -> Error {
        self.error(Problem::Limit(format!(
            "one object or line is over {} MiB. For a large dump, use `-o json` or `-o yaml`",
            limits::OBJECT_BYTES >> 20
        )))
    }

    fn fill(&mut self, goal: usize) {
        if self.buffer.len() < goal {
            // Unlike `resize`, this touches no more memory than a small file fills.
            let held = std::mem::replace(&mut self.buffer, vec![0; goal]);
            self.buffer[..self.end].copy_from_slice(&held[..self.end]);
        }
        while self.end < goal && !self.ended {
            match self.reader.read(&mut self.buffer[self.end..goal]) {
                Ok(0) => self.ended = true,
                Ok(length) => self.end += length,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.ended, self.failure) = (true, Some(error)),
            }
        }
    }

    /// Grows until `measure` finds what it looks for in `rest`. `None` if the stream ends first.
    pub fn find<T>(&mut self, mut measure: impl FnMut(&[u8]) -> Option<T>) -> Result<Option<T>, Error> {
        loop {
            if let Some(found) = measure(self.rest()) {
                return Ok(Some(found));
            }
            if !self.grow()? {
                return Ok(None);
            }
        }
    }

    /// The length of the next line with its ending; 0 at the end of the stream.
    pub fn line_length(&mut self) -> Result<usize, Error> {
        Ok(self.find(|rest| memchr(b'\n', rest))?.map_or(self.rest().len(), |at| at + 1))
    }

    pub fn skip_blank_lines(&mut self) {
        self.consume(self.rest().iter().take_while(|byte| matches!(byte, b'\n' | b'\r')).count());
    }

    /// Consumes white space, and returns the byte after it.
    pub fn skip_space(&mut self) -> Result<Option<u8>, Error> {
        loop {
            self.consume(self.rest().len() - self.rest().trim_ascii_start().len());
            if !self.rest().is_empty() || !self.grow()? {
                return Ok(self.rest().first().copied());
            }
        }
    }
}
