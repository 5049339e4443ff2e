//! What a file in a folder or an archive holds, judged by its name and first bytes so that logs go unread.

use memchr::memmem;

use super::documents::{Between, starts_json};
use super::window::Window;
use crate::kinds;
use crate::scan::Cursor;

/// Whether a file that starts with `head` may hold Kubernetes objects, or the server's version.
pub(crate) fn may_hold_objects(file: &str, head: &[u8]) -> bool {
    let has = |word: &str| memmem::find(head, word.as_bytes()).is_some();
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    let is_log = name == "logs.txt" || name.split('.').skip(1).any(|extension| extension == "log");
    if is_log || !["apiVersion", "metadata\"", "metadata:", "List\"", "gitVersion"].into_iter().any(has) {
        return false;
    }
    // A log under another name may print an object too. One stray line may be a prompt, pasted with the output.
    let (mut reader, mut between) = (head, Between::default());
    !matches!(between.next_document(&mut Window::new(&mut reader)), Ok(None)) && between.stray_lines <= 1
}

/// The kind that a file or its folder is named for: `nodes.json`, `pod-disruption-budgets/shop.json`.
pub(super) fn kind_in_path(file: &str) -> Option<&'static str> {
    let mut parts = file.rsplit(['/', '\\']);
    let stem = parts.next()?.split('.').next()?;
    // The folder comes first, as the file may be named for a namespace called `jobs`.
    parts.next().filter(|folder| *folder != "namespaces").and_then(kind_of_plural).or_else(|| kind_of_plural(stem))
}

pub(super) fn kind_of_plural(word: &str) -> Option<&'static str> {
    match word.replace(['-', '_'], "").as_str() {
        "pvs" => Some("PersistentVolume"),
        "pvcs" => Some("PersistentVolumeClaim"),
        word => kinds::all().iter().find(|kind| kind.plural() == word).map(|kind| kind.name()),
    }
}

/// The kind of the first object in `head`, be it its own or that of its List. An owner's, or a target's, is not.
pub(super) fn first_kind(head: &[u8]) -> Option<&str> {
    fn name(value: &[u8]) -> Option<&str> {
        let value = value.trim_ascii_start();
        let value = value.strip_prefix(b"\"").unwrap_or(value);
        let name =
            str::from_utf8(&value[..value.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()]).ok()?;
        Some(name.strip_suffix("List").unwrap_or(name)).filter(|name| !name.is_empty())
    }
    let mut json = head.trim_ascii_start();
    if !starts_json(json) {
        let is_list = head.starts_with(b"- ") || memmem::find(head, b"items:").is_some();
        let starts: &[&[u8]] = if is_list { &[b"kind:", b"  kind:", b"- kind:"] } else { &[b"kind:"] };
        let mut lines = head.split(|byte| *byte == b'\n');
        return lines.find_map(|line| name(starts.iter().find_map(|start| line.strip_prefix(*start))?));
    }
    loop {
        json = json.strip_prefix(b"[").unwrap_or(json).trim_ascii_start();
        let mut cursor = Cursor::new(json);
        json = loop {
            match cursor.key().ok()?? {
                b"items" => break json[cursor.position()..].trim_ascii_start(),
                b"kind" if let Some(kind) = name(cursor.value().ok()?) => return Some(kind),
                b"kind" => {}
                _ => drop(cursor.value().ok()?),
            }
        };
    }
}
