//! JSON values as block YAML that means the same to YAML 1.1 and 1.2 readers.

use serde_json::Value;

use super::clean;

const KEYWORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

pub fn render(value: &Value) -> String {
    let mut text = String::new();
    write(&mut text, value, 0);
    text
}

/// Continues the current line, which is at `indent`, and ends with a line break.
fn write(text: &mut String, value: &Value, indent: usize) {
    let padding = |position: usize| " ".repeat(if position == 0 { 0 } else { indent });
    match value {
        Value::Object(entries) if !entries.is_empty() => {
            for (position, (key, value)) in entries.iter().enumerate() {
                let inner = match value {
                    Value::Object(entries) if !entries.is_empty() => Some(indent + 2),
                    Value::Array(items) if !items.is_empty() => Some(indent),
                    _ => None,
                };
                let separator = inner.map_or(" ".to_owned(), |inner| format!("\n{}", " ".repeat(inner)));
                text.push_str(&format!("{}{}:{separator}", padding(position), string(key)));
                write(text, value, inner.unwrap_or(indent));
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (position, item) in items.iter().enumerate() {
                text.push_str(&format!("{}- ", padding(position)));
                write(text, item, indent + 2);
            }
        }
        Value::String(value) => text.push_str(&(string(value) + "\n")),
        _ => text.push_str(&format!("{value}\n")),
    }
}

fn string(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || " -_./,()=;'%".contains(c))
        && !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(text));
    if is_plain { text.to_owned() } else { clean::json(Value::from(text).to_string()) }
}
