//! The pages of one list from the API server, held back until the last has come.

use rayon::prelude::*;
use serde::Deserialize;

use super::{Order, Origin, RawObject, Sink};
use crate::error::{Error, Problem};
use crate::scan::{Cursor, Malformed};

/// One whole page. A list that expires half way starts again, so nothing may reach the sink before its end; until
/// then pages wait compressed, at a small fraction of their size.
pub struct Page {
    compressed_items: Vec<u8>,
    pub objects: u64,
    pub metadata: PageMetadata,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct PageMetadata {
    /// Empty on the last page.
    #[serde(rename = "continue")]
    pub next: String,
    pub remaining_item_count: u64,
    pub resource_version: String,
}

impl Page {
    /// `None` unless `body` is a complete typed list of `kind`.
    pub fn new(body: &[u8], kind: &str) -> Option<Self> {
        let (mut items, mut metadata, mut is_list) = (None, None, false);
        let mut cursor = Cursor::new(body);
        while let Some(key) = cursor.key().ok()? {
            let value = cursor.value().ok()?;
            match key {
                b"kind" => is_list = value == format!("\"{kind}List\"").as_bytes(),
                b"metadata" => metadata = serde_json::from_slice(value).ok(),
                b"items" => items = Some(if value == b"null" { b"[]" } else { value }),
                _ => {}
            }
        }
        let items = items.filter(|_| is_list)?;
        let objects = elements(items).ok()?.len() as u64;
        Some(Self { compressed_items: zstd::bulk::compress(items, 1).ok()?, objects, metadata: metadata? })
    }

    pub fn items(&self) -> Vec<serde_json::Value> {
        let items = zstd::decode_all(&self.compressed_items[..]).unwrap_or_default();
        serde_json::from_slice(&items).unwrap_or_default()
    }
}

/// Hands the objects of a complete list to `sink`. `origin` names the list in messages.
pub fn deliver_pages(
    pages: &[Page],
    kind: &str,
    api_version: &str,
    origin: &str,
    sink: &dyn Sink,
) -> Result<(), Error> {
    let deliver = |(index, page): (usize, &Page)| {
        let items = zstd::decode_all(&page.compressed_items[..])?;
        let objects = elements(&items).map_err(|Malformed| Problem::Syntax("invalid JSON".to_owned()))?;
        (0..).zip(objects).try_for_each(|(nested, json)| {
            let (origin, order) = (Origin { file: origin, line: None }, Order { file: 0, item: index as u64, nested });
            sink.object(RawObject { kind, api_version: Some(api_version), json, origin, order })
                .map_err(Problem::Object)
        })
    };
    let failure = pages.par_iter().enumerate().find_map_first(|page| deliver(page).err());
    failure.map_or(Ok(()), |problem| Err(Error::at(origin, None, problem)))
}

fn elements(array: &[u8]) -> Result<Vec<&[u8]>, Malformed> {
    let (mut cursor, mut elements) = (Cursor::new(array), Vec::new());
    while cursor.advance()? {
        elements.push(cursor.value()?);
    }
    Ok(elements)
}
