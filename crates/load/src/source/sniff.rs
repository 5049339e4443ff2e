//! What a file in a folder or an archive holds, judged by its name and first bytes so that logs go unread.

use memchr::memmem;

use super::documents::Between;
use super::window::Window;
use crate::kinds;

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

/// The first kind that `head` names, be it an object's or that of a typed List's items.
pub(super) fn first_kind(head: &[u8]) -> Option<&str> {
    let mut named = memmem::find_iter(head, b"kind").filter_map(|at| {
        let after = &head[at + 4..];
        let value = after.strip_prefix(b"\"").unwrap_or(after).strip_prefix(b":")?.trim_ascii_start();
        let value = value.strip_prefix(b"\"").unwrap_or(value);
        let name = str::from_utf8(&value[..value.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()]);
        name.ok().map(|name| name.strip_suffix("List").unwrap_or(name))
    });
    named.find(|name| !name.is_empty())
}
