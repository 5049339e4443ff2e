//! Judges a file in a folder or an archive by its first bytes, so that gigabytes of logs go unread.

use memchr::memmem;

use super::documents::{Between, Syntax};
use super::window::Window;

/// Whether a file that starts with `head` may hold Kubernetes objects, or the server's version.
pub(crate) fn may_hold_objects(head: &[u8]) -> bool {
    let has = |text: &str| memmem::find(head, text.as_bytes()).is_some();
    let quoted_keys = ["\"apiVersion\"", "\"metadata\"", "\"kind\"", "\"gitVersion\""].into_iter().any(has);
    if !(quoted_keys || has("apiVersion:") || has("metadata:") || has("gitVersion:")) {
        return false;
    }
    let (mut reader, mut between) = (head, Between::default());
    let syntax = between.next_document(&mut Window::new(&mut reader));
    // A log may print an object too, but among lines of its own.
    between.log_lines == 0 && (quoted_keys || !matches!(syntax, Ok(Some(Syntax::Json))))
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
