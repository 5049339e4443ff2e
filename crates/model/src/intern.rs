//! Interned values: equal content is stored once, compared by address, and freed when nobody uses it.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::num::NonZeroUsize;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::LazyLock;

use arcstr::ArcStr;
use derive_more::Display;
use rustc_hash::FxBuildHasher;

/// An interned value. It hashes by address, so the order of a hash map keyed by one must never reach an answer.
pub type Shared<T> = internment::ArcIntern<T>;

/// An interned string, ordered by its text.
#[derive(Clone, Eq)]
pub struct Sym(ArcStr);

impl Sym {
    pub fn new(text: &str) -> Self {
        // Most texts were seen a moment ago, and finding those here takes no lock and no allocation.
        const SLOTS: usize = 1 << 14;
        thread_local!(static RECENT: RefCell<Vec<Option<Sym>>> = RefCell::new(vec![None; SLOTS]));
        RECENT.with_borrow_mut(|recent| match &mut recent[FxBuildHasher.hash_one(text) as usize % SLOTS] {
            Some(known) if known == text => known.clone(),
            slot => slot.insert(Self::rare(text)).clone(),
        })
    }

    /// For a text that is unlikely to come again soon, such as a pod's name.
    pub fn rare(text: &str) -> Self {
        Self(crate::texts::intern(text))
    }

    #[inline]
    pub(crate) fn address(&self) -> Address {
        Address(NonNull::from_ref(self.as_str()).addr())
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Where an interned value is. As a key it costs no count of references, and it names the value only while that lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address(NonZeroUsize);

impl Address {
    #[inline]
    pub fn of<T: Eq + Hash + Send + Sync>(value: &Shared<T>) -> Self {
        Self(NonNull::<T>::from_ref(value).addr())
    }
}

impl Default for Sym {
    fn default() -> Self {
        static EMPTY: LazyLock<Sym> = LazyLock::new(|| Sym::new(""));
        EMPTY.clone()
    }
}

impl Deref for Sym {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Sym {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        ArcStr::ptr_eq(&self.0, &other.0)
    }
}

impl Hash for Sym {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

impl Ord for Sym {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { self.as_str().cmp(other.as_str()) }
    }
}

impl PartialOrd for Sym {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<str> for Sym {
    #[inline]
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Sym {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl From<&str> for Sym {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Sym {
    fn from(text: String) -> Self {
        Self::rare(&text)
    }
}

impl fmt::Display for Sym {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Sym {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// The name of a namespaced object. It prints as `namespace/name`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Display)]
#[display("{namespace}/{name}")]
pub struct Key {
    pub namespace: Sym,
    pub name: Sym,
}

impl Key {
    pub fn new(namespace: impl Into<Sym>, name: impl Into<Sym>) -> Self {
        Self { namespace: namespace.into(), name: name.into() }
    }

    /// Another object in the same namespace.
    pub fn sibling(&self, name: impl Into<Sym>) -> Self {
        Self { namespace: self.namespace.clone(), name: name.into() }
    }
}

/// What names an object: a [`Key`], or a [`Sym`] if its kind has no namespace.
pub trait ObjectName {
    /// A cluster-scoped object has the empty namespace.
    fn to_key(&self) -> Key;
    fn from_key(key: &Key) -> &Self;
}

impl ObjectName for Key {
    fn to_key(&self) -> Key {
        self.clone()
    }

    fn from_key(key: &Key) -> &Self {
        key
    }
}

impl ObjectName for Sym {
    fn to_key(&self) -> Key {
        Key { namespace: Sym::default(), name: self.clone() }
    }

    fn from_key(key: &Key) -> &Self {
        &key.name
    }
}
