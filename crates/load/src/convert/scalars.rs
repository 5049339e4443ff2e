//! Quantities, times, percentages and fixed words, as JSON has them.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, Unexpected, Visitor};
use whatif_model::{IntOrPercent, Quantity, Resources, Timestamp};

use super::wire::{Map, Text};

/// A quantity, written as a string or as a number.
#[derive(Clone, Copy, Default, Hash)]
pub(crate) struct Amount(pub Quantity);

pub(crate) type Amounts<'a> = Map<'a, Amount>;

impl Amounts<'_> {
    pub fn resources(&self) -> Resources {
        self.0.iter().map(|(name, amount)| (&**name, amount.0)).collect()
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Reader;

        impl Visitor<'_> for Reader {
            type Value = Amount;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a quantity such as 2, 500m or 1.5Gi")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Amount, E> {
                match text.parse::<Quantity>().map_err(E::custom)? {
                    quantity if quantity < Quantity::ZERO => Err(E::custom(format_args!("{text} is negative"))),
                    quantity => Ok(Amount(quantity)),
                }
            }

            fn visit_u64<E: Error>(self, number: u64) -> Result<Amount, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_i64<E: Error>(self, number: i64) -> Result<Amount, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_f64<E: Error>(self, number: f64) -> Result<Amount, E> {
                self.visit_str(&number.to_string())
            }
        }

        deserializer.deserialize_any(Reader)
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Time(pub Option<Timestamp>);

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Text::deserialize(deserializer)?;
        match text.non_empty().map(str::parse::<jiff::Timestamp>).transpose() {
            // Some clients write Go's zero time, in the year 1, for "never".
            Ok(time) => Ok(Self(time.map(jiff::Timestamp::as_second).filter(|seconds| *seconds > 0))),
            Err(_) => Err(Error::invalid_value(Unexpected::Str(&text), &"a time such as 2025-06-01T12:00:00Z")),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct IntOrString(pub Option<IntOrPercent>);

impl<'de> Deserialize<'de> for IntOrString {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Reader;

        impl Visitor<'_> for Reader {
            type Value = IntOrPercent;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a whole number without quotes, or a percentage such as \"25%\"")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<IntOrPercent, E> {
                let percent = text.strip_suffix('%').and_then(|digits| digits.parse().ok());
                percent.map(IntOrPercent::Percent).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
            }

            fn visit_u64<E: Error>(self, count: u64) -> Result<IntOrPercent, E> {
                count
                    .try_into()
                    .map(IntOrPercent::Count)
                    .map_err(|_| E::invalid_value(Unexpected::Unsigned(count), &self))
            }
        }

        deserializer.deserialize_any(Reader).map(|int_or_percent| Self(Some(int_or_percent)))
    }
}

/// A type whose values the API spells as fixed words.
pub(crate) trait Vocabulary: Copy + 'static {
    const WORDS: &[(&str, Self)];
}

/// Declares enums whose variants are spelt as in the API.
macro_rules! words {
    ($($vis:vis enum $name:ident { $($word:ident),* $(,)? })*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        $vis enum $name {
            $($word,)*
        }

        impl $crate::convert::scalars::Vocabulary for $name {
            const WORDS: &[(&str, Self)] = &[$((stringify!($word), Self::$word),)*];
        }
    )*};
}

pub(crate) use words;

/// One of a vocabulary's words; `None` if absent or empty.
#[derive(Clone, Copy, Hash)]
pub(crate) struct Word<T>(pub Option<T>);

impl<T> Default for Word<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq + Copy> Word<T> {
    pub fn is(self, word: T) -> bool {
        self.0 == Some(word)
    }
}

impl<'de, T: Vocabulary> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Text::deserialize(deserializer)?;
        match T::WORDS.iter().find(|(word, _)| text == *word) {
            Some((_, value)) => Ok(Self(Some(*value))),
            None if text.is_empty() => Ok(Self(None)),
            None => {
                let words: Vec<&str> = T::WORDS.iter().map(|(word, _)| *word).collect();
                Err(Error::custom(format_args!("{:?} is not one of {}", &*text, words.join(", "))))
            }
        }
    }
}
