//! The readers of dumps and of manifests find the same objects, however the file was saved.

use serde_json::{Value, json};
use whatif_load::tree;

use super::shared::{dump, is_same};

type Objects = Vec<(String, Value)>;

pub fn check(text: &str) {
    let (streamed, whole) = (located(dump(text.as_bytes()), text), located(manifest(text.as_bytes()), text));
    // The reader of dumps passes `items` on before it learns that their holder is no List.
    let has_no_items = |objects: &&Objects| objects.iter().all(|(_, object)| object.get("items").is_none());
    if let (Some(streamed), Some(whole)) = (&streamed, whole.as_ref().filter(has_no_items)) {
        assert!(are_same(streamed, whole), "{streamed:?}\n{whole:?}");
    }
    // These would make it a file of another encoding, or give a line two endings.
    if text.contains(['\0', '\r']) {
        return;
    }
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(streamed, dump(&utf16).ok());
    assert_eq!(whole, manifest(&utf16).ok());

    let is_named = |(kind, object): &(String, Value)| object["kind"] == *kind && !kind.ends_with("List");
    if let Some(objects) = whole.filter(|objects| objects.iter().all(is_named)) {
        let items: Vec<&Value> = objects.iter().map(|(_, object)| object).collect();
        let list = format!("{:#}", json!({"kind": "List", "items": items}));
        if let Ok(again) = manifest(list.as_bytes()) {
            assert!(are_same(&again, &objects), "{list}");
        }
    }
}

fn manifest(bytes: &[u8]) -> Result<Objects, whatif_load::Error> {
    let object = |document: tree::Document| (document.kind, serde_json::from_slice(&document.root.to_json()).unwrap());
    Ok(tree::parse("input", bytes)?.into_iter().map(object).collect())
}

/// The objects, after checking that an error names the file and one of its lines.
fn located(result: Result<Objects, whatif_load::Error>, text: &str) -> Option<Objects> {
    let check = |error: whatif_load::Error| {
        let lines = text.matches(['\n', '\r']).count() as u64 + 2;
        assert!(error.file.is_some() && error.line.is_none_or(|line| (1..=lines).contains(&line)), "{error}");
    };
    result.map_err(check).ok()
}

fn are_same(a: &Objects, b: &Objects) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && is_same(&a.1, &b.1))
}
