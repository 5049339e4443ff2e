//! Kubernetes resource quantities.

use std::fmt;
use std::iter::{self, Sum};
use std::ops::{Add, AddAssign, Sub};
use std::str::FromStr;

/// An exact amount in thousandths. Parsing rounds up, and caps at 2^63 − 1 units, as the API server does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Quantity(i128);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a quantity: write a number with an optional suffix, such as 2, 500m, 1.5Gi or 512M")]
pub struct BadQuantity(pub String);

const MAX_MAGNITUDE: i128 = i64::MAX as i128 * 1000;
/// More than this many zeros, on either side of the point, change nothing after rounding and capping.
const MAX_ZEROS: i64 = 30;
const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

impl Quantity {
    pub const ZERO: Self = Self(0);

    pub const fn from_milli(milli: i64) -> Self {
        Self(milli as i128)
    }

    pub const fn from_units(units: i64) -> Self {
        Self(units as i128 * 1000)
    }

    pub fn milli(self) -> i64 {
        self.0.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    /// Whole units, rounded up.
    pub fn units(self) -> i64 {
        match i64::try_from(self.0) {
            Ok(milli) => milli / 1000 + i64::from(milli % 1000 > 0),
            Err(_) => ((self.0.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE) + 999).div_euclid(1000)) as i64,
        }
    }

    pub fn is_zero(self) -> bool {
        self.0 == 0
    }

    #[must_use]
    pub fn times(self, count: i64) -> Self {
        Self(self.0.saturating_mul(count.into()))
    }
}

impl FromStr for Quantity {
    type Err = BadQuantity;

    fn from_str(text: &str) -> Result<Self, BadQuantity> {
        parse(text.trim()).map(Self).ok_or_else(|| BadQuantity(text.to_owned()))
    }
}

fn parse(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (number, suffix) =
        unsigned.split_at(unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if fraction.contains('.') || whole.len() + fraction.len() == 0 {
        return None;
    }
    let (shift, exponent) = scale_of(suffix)?;
    // The digits before `point` are whole thousandths, until the power of two is applied.
    let (point, length) = (whole.len() as i64 + exponent + 3, (whole.len() + fraction.len()) as i64);
    let digits = || whole.bytes().chain(fraction.bytes()).map(|digit| u64::from(digit - b'0'));
    let zeros = |count: i64| iter::repeat_n(0, count.clamp(0, MAX_ZEROS) as usize);
    let before = point.clamp(0, length) as usize;
    let leading = digits().take(before).chain(zeros(point - length));
    let milli = leading.fold(0, |sum, digit| MAX_MAGNITUDE.min(sum * 10 + i128::from(digit)));
    // Long multiplication of the rest, from its last digit.
    let (mut carry, mut inexact) = (0, false);
    for digit in digits().rev().take(length as usize - before).chain(zeros(-point)) {
        let product = (digit << shift) + carry;
        (carry, inexact) = (product / 10, inexact || product % 10 != 0);
    }
    let milli = milli.saturating_mul(1 << shift).saturating_add(i128::from(carry) + i128::from(inexact));
    Some(milli.min(MAX_MAGNITUDE) * if text.starts_with('-') { -1 } else { 1 })
}

/// A suffix as a power of two and a power of ten.
fn scale_of(suffix: &str) -> Option<(u32, i64)> {
    if let Some(position) = BINARY.iter().position(|unit| *unit == suffix) {
        return Some((10 * (position as u32 + 1), 0));
    }
    let exponent = match suffix {
        "n" => -9,
        "u" => -6,
        "m" => -3,
        "" => 0,
        "k" => 3,
        "M" => 6,
        "G" => 9,
        "T" => 12,
        "P" => 15,
        "E" => 18,
        _ => suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?,
    };
    Some((0, exponent.into()))
}

/// Prints the exact value, in a form that Kubernetes reads back.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 % 1000 != 0 {
            return write!(f, "{}m", self.0);
        }
        let units = self.0 / 1000;
        if units >= 1_000_000 && units % 1_000_000 == 0 && units % (1 << 20) != 0 {
            return match units % 1_000_000_000 {
                0 => write!(f, "{}G", units / 1_000_000_000),
                _ => write!(f, "{}M", units / 1_000_000),
            };
        }
        match (units.trailing_zeros() / 10).min(6) {
            steps @ 1.. if units != 0 => write!(f, "{}{}", units >> (10 * steps), BINARY[steps as usize - 1]),
            _ => write!(f, "{units}"),
        }
    }
}

impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Quantity {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Quantity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Sum for Quantity {
    fn sum<I: Iterator<Item = Self>>(quantities: I) -> Self {
        quantities.fold(Self::ZERO, Add::add)
    }
}
