//! Judges a file in a folder or an archive by its first bytes, so that gigabytes of logs go unread.

use memchr::memmem;

use super::documents::{Between, Syntax};
use super::identify::members;
use super::scan::value_length;
use super::window::Window;

/// Whether a file that starts with `head` may hold Kubernetes objects, or the server's version.
pub(crate) fn may_hold_objects(head: &[u8]) -> bool {
    let has = |word: &str| memmem::find(head, word.as_bytes()).is_some();
    if !["apiVersion", "metadata", "List\"", "gitVersion"].into_iter().any(has) {
        return false;
    }
    let (mut reader, mut between) = (head, Between::default());
    let mut window = Window::new(&mut reader);
    let syntax = between.next_document(&mut window);
    let document = window.rest();
    // A log may print an object too, but among lines of its own. One line may be a prompt, pasted with the output.
    let is_output = ["{\n", "{\r", "apiVersion:"].iter().any(|start| document.starts_with(start.as_bytes()));
    if between.log_lines > u64::from(is_output) {
        return false;
    }
    match syntax {
        Ok(Some(Syntax::Json)) => !starts_with_log_entry(document),
        Ok(None) => false,
        Ok(Some(Syntax::Yaml)) | Err(_) => ["apiVersion:", "metadata:", "gitVersion:"].into_iter().any(has),
    }
}

fn starts_with_log_entry(json: &[u8]) -> bool {
    const TELLING: [&[u8]; 6] = [b"metadata", b"items", b"apiVersion", b"gitVersion", b"serverVersion", b"info"];
    json.starts_with(b"{") && value_length(json).is_some() && !members(json).any(|(key, _)| TELLING.contains(&key))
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
