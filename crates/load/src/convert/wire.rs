//! The makings of structs that borrow the few fields we use from an object's JSON.
//!
//! They differ from derived ones in three ways: `null` is the same as an absent field, a list is never taken for a
//! struct, and a struct can check itself while the path to it is still known.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, Visitor};
use whatif_model::{Labels, Sym};

/// Declares such structs. A field is `name: Type`, or `name "jsonName": Type`; `where f` names the struct's check.
macro_rules! wire {
    (@key $field:ident) => { stringify!($field) };
    (@key $field:ident $key:literal) => { $key };
    ($(
        $(#[$attribute:meta])*
        $vis:vis struct $name:ident $(<$a:lifetime>)? $(where $check:path)? {
            $($(#[$field_attribute:meta])* $field:ident $($key:literal)?: $type:ty,)*
        }
    )*) => {$(
        $(#[$attribute])*
        #[derive(Default)]
        $vis struct $name $(<$a>)? {
            $($(#[$field_attribute])* pub $field: $type,)*
        }

        impl<'de $(: $a, $a)?> $crate::convert::wire::Fields<'de> for $name $(<$a>)? {
            const KEYS: Option<&'static [&'static str]> = Some(&[$($crate::convert::wire::wire!(@key $field $($key)?)),*]);

            #[inline]
            fn read<M: serde::de::MapAccess<'de>>(
                &mut self,
                key: &$crate::convert::wire::Text<'de>,
                map: &mut M,
            ) -> Result<bool, M::Error> {
                match &**key {
                    $($crate::convert::wire::wire!(@key $field $($key)?) => {
                        self.$field = map.next_value::<Option<_>>()?.unwrap_or_default();
                    })*
                    _ => return Ok(false),
                }
                Ok(true)
            }

            $(fn check(&self) -> $crate::convert::wire::Checked {
                $check(self)
            })?
        }

        impl<'de $(: $a, $a)?> serde::Deserialize<'de> for $name $(<$a>)? {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::convert::wire::read_fields(deserializer)
            }
        }
    )*};
}

pub(crate) use wire;

pub(crate) type Checked = Result<(), &'static str>;

pub(crate) fn require(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

pub(crate) trait Fields<'de>: Default {
    /// All that it reads, if that is a fixed list.
    const KEYS: Option<&'static [&'static str]> = None;

    /// Reads the value of `key` if it is one of ours, and says whether it was.
    fn read<M: MapAccess<'de>>(&mut self, key: &Text<'de>, map: &mut M) -> Result<bool, M::Error>;

    fn check(&self) -> Checked {
        Ok(())
    }
}

pub(crate) fn read_fields<'de, D: Deserializer<'de>, T: Fields<'de>>(deserializer: D) -> Result<T, D::Error> {
    struct Reader<T>(PhantomData<T>);

    impl<'de, T: Fields<'de>> Visitor<'de> for Reader<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map")
        }

        fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<T, M::Error> {
            let mut fields = T::default();
            while let Some(key) = map.next_key::<Text<'de>>()? {
                if !fields.read(&key, &mut map)? {
                    map.next_value::<IgnoredAny>()?;
                }
            }
            fields.check().map_err(M::Error::custom)?;
            Ok(fields)
        }
    }

    deserializer.deserialize_map(Reader(PhantomData))
}

/// A string, borrowed unless it has escapes. As in the API, an absent string is the empty one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Text<'a>(Cow<'a, str>);

impl Text<'_> {
    pub fn sym(&self) -> Sym {
        Sym::new(self)
    }

    pub fn non_empty(&self) -> Option<&str> {
        Some(&**self).filter(|text| !text.is_empty())
    }

    pub fn optional_sym(&self) -> Option<Sym> {
        self.non_empty().map(Sym::new)
    }
}

pub(crate) fn syms(texts: &[Text<'_>]) -> Vec<Sym> {
    texts.iter().map(Text::sym).collect()
}

impl From<String> for Text<'_> {
    fn from(text: String) -> Self {
        Self(Cow::Owned(text))
    }
}

impl Deref for Text<'_> {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<&str> for Text<'_> {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Reader;

        impl<'de> Visitor<'de> for Reader {
            type Value = Cow<'de, str>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            #[inline]
            fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
                Ok(Cow::Borrowed(text))
            }

            fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
                Ok(Cow::Owned(text.to_owned()))
            }
        }

        deserializer.deserialize_str(Reader).map(Text)
    }
}

/// A map with keys of the user's choosing, in the order written.
#[derive(Default, Hash)]
pub(crate) struct Map<'a, V = Text<'a>>(pub Vec<(Text<'a>, V)>);

impl<V> Map<'_, V> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&V> {
        self.0.iter().rfind(|(k, _)| *k == key).map(|(_, value)| value)
    }
}

impl Map<'_> {
    pub fn labels(&self) -> Labels {
        super::memo::memo!(Labels).get(self, || self.0.iter().map(|(key, value)| (&**key, &**value)).collect())
    }
}

impl<'de: 'a, 'a, V: Deserialize<'de> + Default> Fields<'de> for Map<'a, V> {
    #[inline]
    fn read<M: MapAccess<'de>>(&mut self, key: &Text<'de>, map: &mut M) -> Result<bool, M::Error> {
        self.0.push((key.clone(), map.next_value::<Option<V>>()?.unwrap_or_default()));
        Ok(true)
    }
}

impl<'de: 'a, 'a, V: Deserialize<'de> + Default> Deserialize<'de> for Map<'a, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_fields(deserializer)
    }
}
