//! What an unquoted scalar means to kubectl, whose parser follows YAML 1.1.

use serde_json::Number;

use crate::node::Value;

/// `None` if it is a string.
pub(super) fn resolve(text: &str) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Some(Value::Bool(true)),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Some(Value::Bool(false))
        }
        _ if matches!(text.as_bytes()[0], b'0'..=b'9' | b'+' | b'-' | b'.') => number(text).map(Value::Number),
        _ => None,
    }
}

fn number(text: &str) -> Option<Number> {
    if text.contains('_') && !text.starts_with('.') {
        return number(&text.replace('_', ""));
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        [b'1'..=b'9' | b'.', ..] => (10, unsigned),
        _ => return None,
    };
    if !digits.starts_with('+')
        && let Ok(magnitude) = u64::from_str_radix(digits, radix)
        && let Some(whole) = Number::from_i128(i128::from(magnitude) * if text.starts_with('-') { -1 } else { 1 })
    {
        return Some(whole);
    }
    let float: f64 = text.parse().ok()?;
    // kubectl passes YAML on as JSON, where `1.0` and `1e3` have become whole numbers.
    if float.fract() == 0.0 && float.abs() < 9e18 { Some((float as i64).into()) } else { Number::from_f64(float) }
}
