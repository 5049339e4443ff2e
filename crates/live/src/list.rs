//! Lists one kind, page by page, and returns all of it or nothing.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use whatif_load::source::Page;
use whatif_model::Kind;

use crate::client::{Client, encode};
use crate::discovery::versions_of;
use crate::error::Error;

/// As in kubectl.
const PAGE_SIZE: u64 = 500;
const ATTEMPTS: u32 = 4;

/// All objects of one kind.
pub struct List {
    /// The version that the server has, which may be older than the kind's own.
    pub api_version: String,
    pub pages: Vec<Page>,
}

/// Told after each page how many objects have come, and how many the server says are left.
pub(crate) type OnPage<'a> = dyn Fn(u64, u64) + Sync + 'a;

pub(crate) enum Listed<T = List> {
    All(T),
    /// The server has no such resource, so there are none.
    NotServed,
    Forbidden,
    /// Not found, and yet there may be some.
    Hidden,
}

/// A kind without which there is no answer is listed in full, or is an error.
pub(crate) async fn list(client: &Client, kind: Kind, on_page: &OnPage<'_>) -> Result<Listed, Error> {
    let is_forbidden = match list_version(client, kind, kind.api_version(), on_page).await {
        Ok(Some(list)) => return Ok(Listed::All(list)),
        Ok(None) if kind.is_required() => return Err(Error::NotAList { path: path(kind, kind.api_version()) }),
        Ok(None) => false,
        Err(Error::Status { code: 403, message, .. }) if kind.is_required() => {
            return Err(Error::Forbidden { kind, message });
        }
        Err(Error::Status { code: 403, .. }) if !may_be_absent(kind) => return Ok(Listed::Forbidden),
        // The server checks rights first, so it also forbids what it does not have.
        Err(Error::Status { code: 403, .. }) => true,
        Err(error) => return Err(error),
    };
    let versions = versions_of(client, kind).await?;
    if may_be_absent(kind) && versions.as_ref().is_some_and(Vec::is_empty) {
        return Ok(Listed::NotServed);
    }
    if is_forbidden {
        return Ok(Listed::Forbidden);
    }
    // Such as `policy/v1beta1` on an old server.
    for api_version in versions.unwrap_or_default() {
        if let Some(list) = list_version(client, kind, &api_version, on_page).await? {
            return Ok(Listed::All(list));
        }
    }
    Ok(Listed::Hidden)
}

/// Every cluster has the other kinds. If one of those is not found, a gateway in front of the server may be hiding it.
fn may_be_absent(kind: Kind) -> bool {
    (kind.is_custom() && !kind.group().is_empty())
        || kind.group() == Kind::DeviceClass.group()
        || kind == Kind::CsiStorageCapacity
}

/// `None` if it is not found.
async fn list_version(
    client: &Client,
    kind: Kind,
    api_version: &str,
    on_page: &OnPage<'_>,
) -> Result<Option<List>, Error> {
    let path = path(kind, api_version);
    let mut all = Vec::<Page>::new();
    for selector in field_selectors(kind) {
        let earlier: u64 = all.iter().map(|page| page.objects).sum();
        match pages(client, kind, &path, selector, &|objects, left| on_page(earlier + objects, left)).await {
            Err(error) if error.status_code() == Some(404) => return Ok(None),
            pages => all.extend(pages?),
        }
    }
    Ok(Some(List { api_version: api_version.to_owned(), pages: all }))
}

pub(crate) fn path(kind: Kind, api_version: &str) -> String {
    let root = if api_version.contains('/') { "apis" } else { "api" };
    format!("/{root}/{api_version}/{}", kind.plural())
}

/// Events can outnumber all else, and only warnings matter, and what a node autoscaler says of a Pending pod.
pub(crate) fn field_selectors(kind: Kind) -> &'static [String] {
    static ALL: LazyLock<BTreeMap<Kind, Vec<String>>> =
        LazyLock::new(|| whatif_load::kinds::all().iter().map(|kind| (*kind, selectors_of(*kind))).collect());
    &ALL[&kind]
}

fn selectors_of(kind: Kind) -> Vec<String> {
    match (kind, kind.names()) {
        (Kind::Event, _) => {
            let normal = whatif_model::SCALE_UP_EVENTS.map(|reason| format!("type=Normal,reason={reason}"));
            ["type=Warning".to_owned()].into_iter().chain(normal).collect()
        }
        (_, []) => vec![String::new()],
        (_, names) => names.iter().map(|name| format!("metadata.name={name}")).collect(),
    }
}

async fn pages(
    client: &Client,
    kind: Kind,
    path: &str,
    selector: &str,
    on_page: &OnPage<'_>,
) -> Result<Vec<Page>, Error> {
    let (mut pages, mut restarts) = (Vec::<Page>::new(), 0);
    loop {
        // Larger pages give a slow list a better chance to end before it expires again.
        let mut query = format!("limit={}", PAGE_SIZE << (2 * restarts));
        let next = pages.last().map_or("", |page| &page.metadata.next);
        for (name, value) in [("fieldSelector", selector), ("continue", next)] {
            if !value.is_empty() {
                query += &format!("&{name}={}", encode(value));
            }
        }
        let page = match client.patiently(|| page(client, kind, path, &query)).await {
            Err(Error::Status { code: 410, .. }) if restarts + 1 < ATTEMPTS => {
                pages.clear();
                restarts += 1;
                continue;
            }
            Err(Error::Status { code: 410, .. }) => {
                return Err(Error::Expired { path: path.to_owned(), attempts: ATTEMPTS });
            }
            page => page?,
        };
        let (is_last, remaining) = (page.metadata.next.is_empty(), page.metadata.remaining_item_count);
        // A gateway that drops the query would give the first page for ever.
        if !is_last && page.metadata.next == next {
            return Err(Error::NotAList { path: path.to_owned() });
        }
        pages.push(page);
        on_page(pages.iter().map(|page| page.objects).sum(), remaining);
        if is_last {
            return Ok(pages);
        }
    }
}

async fn page(client: &Client, kind: Kind, path: &str, query: &str) -> Result<Page, Error> {
    let body = client.get(&format!("{path}?{query}")).await?;
    let page = tokio::task::spawn_blocking(move || Page::new(&body, kind.name())).await;
    page.map_err(std::io::Error::from)?.ok_or_else(|| Error::NotAList { path: path.to_owned() })
}
