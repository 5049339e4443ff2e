//! The last audit of a source that stands still. Every visit to the dashboard begins with one, which may take seconds.

use std::sync::{Arc, Mutex, PoisonError};

use jiff::civil::Date;

use crate::body::Encoded;
use crate::hub::{Origin, SourceKind};

/// All that an answer and its encoding depend on.
#[derive(PartialEq)]
pub struct Asked {
    generation: u64,
    /// An accepted risk expires by the clock.
    day: Date,
    body: Vec<u8>,
    is_gzip: bool,
}

impl Asked {
    /// `None` unless its answer is kept. A live cluster is judged at the present moment, which never comes again.
    pub fn new(question: &str, origin: &Origin, generation: u64, body: &[u8], is_gzip: bool) -> Option<Self> {
        let is_kept = question == "audit" && origin.source.kind != SourceKind::Context;
        is_kept.then(|| Self { generation, day: whatif_api::ignore::today(), body: body.to_vec(), is_gzip })
    }
}

#[derive(Clone, Default)]
pub struct LastAudit(Arc<Mutex<Option<(Asked, Encoded)>>>);

impl LastAudit {
    pub fn answer_to(&self, asked: &Asked) -> Option<Encoded> {
        let last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.as_ref().filter(|(own, _)| own == asked).map(|(_, answer)| answer.clone())
    }

    pub fn keep(&self, asked: Asked, answer: Encoded) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some((asked, answer));
    }
}
