//! Keeps one kind current, by watching it where that is allowed and by listing it again where not.

use std::cell::RefCell;
use std::convert::Infallible;
use std::time::{Duration, Instant};

use futures::future::select_all;
use jiff::Timestamp;
use tokio::time::sleep;
use whatif_load::Builder;
use whatif_load::source::deliver_pages;
use whatif_model::Kind;

use super::Backoff;
use super::mirror::{Listing, Mirror};
use super::stream::Cursor;
use crate::{Client, Error, List, list};

/// For a kind that this user may list but not watch.
const POLL_EVERY: Duration = Duration::from_secs(30);
/// For a kind that was forbidden or not served: rights are granted, and add-ons are installed.
const LOOK_AGAIN_EVERY: Duration = Duration::from_secs(120);
const LONGEST_BACKOFF: Duration = Duration::from_secs(10);

/// `cursors` is `None` if the kind could not be listed. Returns only with a fault that concerns the whole cluster.
pub(super) async fn follow(
    client: &Client,
    kind: Kind,
    mut cursors: Option<Vec<Cursor>>,
    mirror: &RefCell<Mirror>,
) -> Result<Infallible, Error> {
    let mut backoff = Backoff::default();
    loop {
        let began = Instant::now();
        match cursors.take() {
            None => sleep(LOOK_AGAIN_EVERY).await,
            Some(cursors) => {
                let watches = cursors.into_iter().map(|cursor| Box::pin(resume(client, kind, cursor, mirror)));
                let ((error, heard), ..) = select_all(watches).await;
                let behind = |why| mirror.borrow_mut().fall_behind(Some(kind), heard, why);
                match error.status_code() {
                    _ if error.is_about_credentials() => return Err(error),
                    Some(403 | 405) => {
                        let (plural, seconds) = (kind.plural(), POLL_EVERY.as_secs());
                        behind(format!("this user may not watch {plural}, so they are listed every {seconds} s"));
                        sleep(POLL_EVERY).await;
                    }
                    _ => behind(format!("the watch of {} could not go on, so they are listed again", kind.plural())),
                }
            }
        }
        if began.elapsed() > LONGEST_BACKOFF {
            backoff = Backoff::default();
        }
        cursors = loop {
            backoff.wait(LONGEST_BACKOFF).await;
            match list_again(client, kind, mirror).await {
                Ok(cursors) => break cursors,
                Err(error @ Error::Forbidden { .. }) => return Err(error),
                Err(error) if error.is_about_credentials() => return Err(error),
                // A kind that was never seen is reported as such, and makes nothing else old.
                Err(_) if !mirror.borrow().knows(kind) => break None,
                Err(error) => mirror.borrow_mut().fall_behind(Some(kind), Timestamp::now(), error.public()),
            }
        };
    }
}

/// Watches again and again, until a fault that only a new list can mend. Returns it, and since when changes are missing.
async fn resume(client: &Client, kind: Kind, mut cursor: Cursor, mirror: &RefCell<Mirror>) -> (Error, Timestamp) {
    let mut backoff = Backoff::default();
    loop {
        let began = Instant::now();
        let outcome = cursor.watch(client, mirror).await;
        let is_brief = began.elapsed() < Duration::from_secs(1);
        let why = match outcome {
            Ok(()) if !is_brief => None,
            Ok(()) => Some(format!("the server ends each watch of {} at once", kind.plural())),
            Err(
                error @ (Error::Unreachable { .. }
                | Error::TimedOut { .. }
                | Error::Silent { .. }
                | Error::Status { code: 429 | 502 | 503, .. }),
            ) => Some(error.public()),
            Err(error) => return (error, cursor.heard),
        };
        if !is_brief {
            backoff = Backoff::default();
        }
        if let Some(why) = why {
            mirror.borrow_mut().fall_behind(Some(kind), cursor.heard, why);
            backoff.wait(LONGEST_BACKOFF).await;
        }
    }
}

async fn list_again(client: &Client, kind: Kind, mirror: &RefCell<Mirror>) -> Result<Option<Vec<Cursor>>, Error> {
    let (listing, cursors) = match list::list(client, kind, &|_, _| {}).await {
        Ok(Some(list)) => {
            let (cursors, server) = (Cursor::after(kind, &list), client.server().to_owned());
            let converted = tokio::task::spawn_blocking(move || convert(kind, &list, &server)).await;
            (converted.map_err(std::io::Error::from)??, Some(cursors))
        }
        Ok(None) if kind.is_required() => return Err(Error::NotAList { path: list::path(kind, kind.api_version()) }),
        Ok(None) => (Listing::Complete { objects: Vec::new(), count: 0 }, None),
        Err(Error::Status { code: 403, message, .. }) if kind.is_required() => {
            return Err(Error::Forbidden { kind, message });
        }
        Err(Error::Status { code: 403, .. }) => (Listing::Forbidden, None),
        Err(error) => return Err(error),
    };
    mirror.borrow_mut().replace(kind, listing);
    Ok(cursors)
}

fn convert(kind: Kind, list: &List, server: &str) -> Result<Listing, Error> {
    let builder = Builder::new();
    deliver_pages(&list.pages, kind.name(), &list.api_version, server, &builder)?;
    let count = list.pages.iter().map(|page| page.objects as usize).sum();
    Ok(Listing::Complete { objects: builder.into_objects(), count })
}
