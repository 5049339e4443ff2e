//! A table as users have it: a spreadsheet's export, or YAML or JSON.

use whatif_load::Problem;
use whatif_load::tree::{self, Node, Value};

/// In order of preference, as a comma may be a decimal one.
const DELIMITERS: [u8; 3] = *b"\t;,";
/// The headings of a column of instance types, as their letters in lower case, in order of preference.
pub(super) const TYPE_HEADINGS: &str = "instancetype apiname machinetype vmsize sku type instance name";

pub(super) enum Table {
    Tree(Node),
    /// Each with its line.
    Rows(Vec<(u64, Vec<String>)>),
}

pub(super) fn read(text: &str) -> Result<Table, String> {
    let text = text.trim_start_matches('\u{feff}');
    let lines = || text.lines().filter(|line| !line.starts_with('#'));
    let delimiter = DELIMITERS.into_iter().find(|it| lines().any(|line| line.as_bytes().contains(it)));
    match (tree::value(text), delimiter) {
        (Ok(node), _) if matches!(node.value, Value::Map(_) | Value::List(_)) => Ok(Table::Tree(node)),
        (Err(error), _) if delimiter.is_none() || matches!(error.problem, Problem::Limit(_)) => Err(error.to_string()),
        (_, delimiter) => rows(text, delimiter.unwrap_or(b',')).map(Table::Rows),
    }
}

fn rows(text: &str, delimiter: u8) -> Result<Vec<(u64, Vec<String>)>, String> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).comment(Some(b'#')).trim(csv::Trim::All);
    let (mut rows, mut line, mut counted) = (Vec::new(), 1, 0);
    for record in builder.from_reader(text.as_bytes()).records() {
        let record = record.map_err(|error| error.to_string())?;
        // The reader's own count of lines is wrong after a carriage return or a blank line.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let start = counted.max(text.len() - text[start..].trim_ascii_start().len());
        line += text[counted..start].matches('\n').count() as u64;
        counted = start;
        rows.push((line, record.iter().map(str::to_owned).collect()));
    }
    Ok(rows)
}

/// How many cells a row has, without the empty ones at its end.
pub(super) fn width(cells: &[String]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// `None` for a list or a map.
pub(super) fn scalar(node: &Node) -> Option<String> {
    match &node.value {
        Value::Null => Some(String::new()),
        Value::Number(number) => Some(number.to_string()),
        Value::String(text) => Some(text.clone()),
        _ => None,
    }
}
