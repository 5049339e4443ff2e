//! Lists one kind, page by page, and returns all of it or nothing.

use std::time::Duration;

use whatif_load::source::Page;
use whatif_model::Kind;

use crate::client::Client;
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

/// `None` if the server has no such resource.
pub(crate) async fn list(client: &Client, kind: Kind, on_page: &OnPage<'_>) -> Result<Option<List>, Error> {
    match list_version(client, kind, kind.api_version(), on_page).await {
        // The server checks rights first, so it also forbids what it does not have.
        Err(error) if error.status_code() == Some(403) && lacks_group(client, kind).await => return Ok(None),
        Ok(None) => {}
        outcome => return outcome,
    }
    for api_version in other_versions(client, kind).await? {
        if let Some(list) = list_version(client, kind, &api_version, on_page).await? {
            return Ok(Some(list));
        }
    }
    Ok(None)
}

async fn lacks_group(client: &Client, kind: Kind) -> bool {
    !kind.group().is_empty()
        && client.get(&format!("/apis/{}", kind.group())).await.is_err_and(|error| error.status_code() == Some(404))
}

/// Such as `policy/v1beta1` on an old server, best first.
async fn other_versions(client: &Client, kind: Kind) -> Result<Vec<String>, Error> {
    let group = match client.get_json(&format!("/apis/{}", kind.group())).await {
        Err(Error::Status { .. }) => return Ok(Vec::new()),
        group => group?,
    };
    let versions = group["versions"].as_array().into_iter().flatten().filter_map(|entry| entry["version"].as_str());
    let versions = versions.map(|version| format!("{}/{}", kind.group(), encode(version)));
    Ok(versions.filter(|version| version != kind.api_version()).collect())
}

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

/// Events can outnumber all else, and only warnings about pods matter: those that exist, and those never created.
pub(crate) fn field_selectors(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Event => {
            &["type=Warning,involvedObject.kind=Pod", "type=Warning,involvedObject.kind!=Pod,reason=FailedCreate"]
        }
        _ => &[""],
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
        match page(client, kind, path, &query).await {
            Ok(page) => {
                let (is_last, remaining) = (page.metadata.next.is_empty(), page.metadata.remaining_item_count);
                pages.push(page);
                on_page(pages.iter().map(|page| page.objects).sum(), remaining);
                if is_last {
                    return Ok(pages);
                }
            }
            Err(error) if error.status_code() == Some(410) && restarts + 1 < ATTEMPTS => {
                pages.clear();
                restarts += 1;
            }
            Err(error) => return Err(error),
        }
    }
}

/// kube itself retries 429, 503 and 504. This adds dropped connections and the other passing faults.
async fn page(client: &Client, kind: Kind, path: &str, query: &str) -> Result<Page, Error> {
    let mut attempt = 1;
    loop {
        match try_page(client, kind, path, query).await {
            Err(Error::Unreachable { .. } | Error::NotAList { .. } | Error::Status { code: 500 | 502, .. })
                if attempt < ATTEMPTS =>
            {
                tokio::time::sleep(Duration::from_millis(50 << attempt)).await;
                attempt += 1;
            }
            outcome => return outcome,
        }
    }
}

async fn try_page(client: &Client, kind: Kind, path: &str, query: &str) -> Result<Page, Error> {
    let body = client.get(&format!("{path}?{query}")).await?;
    let page = tokio::task::spawn_blocking(move || Page::new(&body, kind.name())).await;
    page.map_err(std::io::Error::from)?.ok_or_else(|| Error::NotAList { path: path.to_owned() })
}

pub(crate) fn encode(value: &str) -> String {
    percent_encoding::utf8_percent_encode(value, percent_encoding::NON_ALPHANUMERIC).to_string()
}
