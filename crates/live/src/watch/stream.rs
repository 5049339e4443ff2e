//! One watch request, and its events.

use std::cell::RefCell;
use std::time::Duration;

use http_body_util::BodyExt;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::time::{Instant, timeout_at};
use whatif_load::convert::{self, Input};
use whatif_model::{Key, Kind};

use super::mirror::{Change, Mirror};
use crate::error::printable;
use crate::{Client, Error, List, list};

/// The server ends each watch after this long. One that outlives it by much has been dropped on the way.
const LIFETIME: Duration = Duration::from_secs(60);
const GRACE: Duration = Duration::from_secs(10);
/// A watch that cannot resume says so in its first event, so it counts as working only after this long.
const PROBATION: Duration = Duration::from_millis(300);
const LONGEST_EVENT: usize = whatif_load::source::limits::OBJECT_BYTES;

/// How far one list has been followed.
pub(super) struct Cursor {
    kind: Kind,
    api_version: String,
    selector: &'static str,
    resource_version: String,
    /// The last moment at which nothing had been missed.
    pub heard: Timestamp,
}

#[derive(Deserialize)]
struct Event<'a> {
    r#type: &'a str,
    #[serde(borrow)]
    object: &'a RawValue,
}

/// What is needed of an object, a bookmark or an error's Status.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Head {
    metadata: Metadata,
    code: serde_json::Value,
    message: serde_json::Value,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Metadata {
    namespace: String,
    name: String,
    resource_version: String,
}

impl Cursor {
    /// One for each field selector that the list was made with.
    pub fn after(kind: Kind, list: &List) -> Vec<Self> {
        let last_pages = list.pages.iter().filter(|page| page.metadata.next.is_empty());
        let cursors = list::field_selectors(kind).iter().zip(last_pages).map(|(selector, page)| Self {
            kind,
            api_version: list.api_version.clone(),
            selector,
            resource_version: page.metadata.resource_version.clone(),
            heard: Timestamp::now(),
        });
        cursors.collect()
    }

    /// Applies events until the server ends the watch.
    pub async fn watch(&mut self, client: &Client, mirror: &RefCell<Mirror>) -> Result<(), Error> {
        let deadline = Instant::now() + LIFETIME + GRACE;
        let mut body = client.open(&self.request()).await?;
        let (mut probation, mut unread) = (Some(Instant::now() + PROBATION), Vec::new());
        loop {
            if probation.take_if(|end| *end <= Instant::now()).is_some() {
                mirror.borrow_mut().catch_up(Some(self.kind));
            }
            let frame = match timeout_at(probation.unwrap_or(deadline), body.frame()).await {
                Err(_) if probation.is_some() => continue,
                Err(_) => return Err(Error::Silent { server: client.server().to_owned(), after: LIFETIME + GRACE }),
                Ok(frame) => frame,
            };
            let outcome = match frame {
                None => Ok(false),
                Some(Err(error)) => Err(client.transport_error(&error)),
                Some(Ok(frame)) => {
                    self.read(&mut unread, frame.data_ref().map_or(&[], |data| data), mirror).map(|()| true)
                }
            };
            if probation.is_none() {
                self.heard = Timestamp::now();
            }
            if !outcome? {
                return Ok(());
            }
        }
    }

    fn path(&self) -> String {
        list::path(self.kind, &self.api_version)
    }

    fn request(&self) -> String {
        let (path, seconds) = (self.path(), LIFETIME.as_secs());
        let (version, selector) = (list::encode(&self.resource_version), list::encode(self.selector));
        format!(
            "{path}?watch=true&allowWatchBookmarks=true&timeoutSeconds={seconds}\
             &resourceVersion={version}&fieldSelector={selector}"
        )
    }

    /// An event is one line. `unread` holds the start of the next.
    fn read(&mut self, unread: &mut Vec<u8>, mut data: &[u8], mirror: &RefCell<Mirror>) -> Result<(), Error> {
        while let Some(end) = memchr::memchr(b'\n', data) {
            unread.extend_from_slice(&data[..end]);
            if !unread.trim_ascii().is_empty() {
                self.apply(unread, mirror)?;
            }
            unread.clear();
            data = &data[end + 1..];
        }
        unread.extend_from_slice(data);
        if unread.len() > LONGEST_EVENT { Err(Error::NotAList { path: self.path() }) } else { Ok(()) }
    }

    fn apply(&mut self, line: &[u8], mirror: &RefCell<Mirror>) -> Result<(), Error> {
        let garbled = |_| Error::NotAList { path: self.path() };
        let event: Event<'_> = serde_json::from_slice(line).map_err(garbled)?;
        let head: Head = serde_json::from_str(event.object.get()).map_err(garbled)?;
        let object = || {
            let input = Input::new(self.kind, event.object.get().as_bytes());
            convert::object(Input { api_version: Some(&self.api_version), ..input }).map_err(|why| why.to_string())
        };
        let change = match event.r#type {
            "ADDED" => Some(Change::Added(object())),
            "MODIFIED" => Some(Change::Modified(object())),
            "DELETED" => Some(Change::Deleted),
            "BOOKMARK" => None,
            _ => {
                let code = head.code.as_u64().and_then(|code| code.try_into().ok()).unwrap_or(500);
                let message = printable(head.message.as_str().unwrap_or_default());
                return Err(Error::Status { path: self.path(), code, message });
            }
        };
        let Metadata { namespace, name, resource_version } = head.metadata;
        if let Some(change) = change {
            mirror.borrow_mut().change(self.kind, Key::new(namespace, name), change);
        }
        // Without one, the next watch would start from now, and miss what was deleted meanwhile.
        if !resource_version.is_empty() {
            self.resource_version = resource_version;
        }
        Ok(())
    }
}
