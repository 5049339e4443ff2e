//! The hourly price of each instance type, from a spreadsheet's export or from YAML or JSON.

use std::collections::BTreeMap;

use whatif_load::Problem;
use whatif_load::tree::{self, Node, Value};

use crate::{Error, words};

const FIELD: &str = "prices";
const EXPECTED: &str = "write one `m5.2xlarge,0.384` or `m5.2xlarge: 0.384` to a line";
/// In order of preference, as a comma may be a decimal one.
const DELIMITERS: [u8; 3] = *b"\t;,";
/// The headings that are known, as their letters in lower case, in order of preference.
const TYPE_HEADINGS: &str = "instancetype apiname machinetype vmsize sku type instance name";
const PRICE_HEADINGS: &str = "ondemand priceperhour hourlyprice costperhour hourlycost hourlyrate hourly price cost";
const CURRENCIES: [(&str, &str); 7] =
    [("$", "$"), ("USD", "$"), ("€", "€"), ("EUR", "€"), ("£", "£"), ("GBP", "£"), ("¥", "¥")];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prices {
    /// By instance type in lower case.
    hourly: BTreeMap<String, f64>,
    currency: Option<&'static str>,
}

impl Prices {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        let lines = || text.lines().filter(|line| !line.starts_with('#'));
        let delimiter = DELIMITERS.into_iter().find(|it| lines().any(|line| line.as_bytes().contains(it)));
        let mut prices = Self::default();
        match (tree::value(text), delimiter) {
            (Ok(node), _) if matches!(node.value, Value::Map(_) | Value::List(_)) => prices.read_tree(&node)?,
            (Err(error), _) if delimiter.is_none() || matches!(error.problem, Problem::Limit(_)) => {
                return Err(Error::invalid(FIELD, error.to_string()));
            }
            (_, delimiter) => prices.read_table(text, delimiter.unwrap_or(b','))?,
        }
        match prices.hourly.is_empty() {
            true => Err(Error::invalid(FIELD, format!("there is no price in it: {EXPECTED}"))),
            false => Ok(prices),
        }
    }

    pub fn hourly(&self, instance_type: &str) -> Option<f64> {
        self.hourly.get(&instance_type.to_lowercase()).copied()
    }

    /// Its sign, if the prices showed one.
    pub fn currency(&self) -> Option<&'static str> {
        self.currency
    }

    fn read_table(&mut self, text: &str, delimiter: u8) -> Result<(), Error> {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).comment(Some(b'#')).trim(csv::Trim::All);
        let mut columns = None;
        for record in builder.from_reader(text.as_bytes()).records() {
            let record = record.map_err(|error| Error::invalid(FIELD, error.to_string()))?;
            // The reader's own count of lines is wrong after a carriage return or a blank line.
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let fault = |why: String| {
                let before = &text[..text.len() - text[start..].trim_ascii_start().len()];
                on_line(before.matches('\n').count() as u64 + 1, &why)
            };
            let cells: Vec<&str> = record.iter().collect();
            let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            let (kind, price, width) = match columns {
                Some(columns) => columns,
                // A title, or an empty row.
                None if used < 2 => continue,
                None if cells.iter().any(|cell| amount(cell).is_some()) => *columns.insert((0, 1, 2)),
                None => {
                    let (kind, price) = choose_columns(&cells[..used]).map_err(fault)?;
                    self.currency = currency_in(cells[price]);
                    columns = Some((kind, price, cells.len()));
                    continue;
                }
            };
            if used > width {
                return Err(fault(format!(
                    "expected {width} columns: name them in a heading, and quote a decimal comma"
                )));
            }
            self.add(record.get(kind).unwrap_or(""), record.get(price).unwrap_or("")).map_err(fault)?;
        }
        Ok(())
    }

    /// A map from type to price, or a list of objects with headings as keys.
    fn read_tree(&mut self, node: &Node) -> Result<(), Error> {
        for entry in node.entries() {
            let added = scalar(&entry.value).and_then(|price| self.add(&entry.key, &price));
            added.map_err(|why| on_line(entry.at.line, &why))?;
        }
        for item in node.items() {
            let keys: Vec<&str> = item.entries().iter().map(|entry| entry.key.as_str()).collect();
            let cell = |column: usize| scalar(&item.entries()[column].value);
            let added = choose_columns(&keys).and_then(|(kind, price)| self.add(&cell(kind)?, &cell(price)?));
            added.map_err(|why| on_line(item.at.line, &why))?;
        }
        Ok(())
    }

    fn add(&mut self, kind: &str, price: &str) -> Result<(), String> {
        // A row with no instance type is a total.
        if kind.is_empty() || ["", "-", "n/a", "unavailable"].contains(&price.to_lowercase().as_str()) {
            return Ok(());
        }
        let hourly = amount(price).ok_or_else(|| format!("{price:?} is not an hourly price: {EXPECTED}"))?;
        self.currency = self.currency.or_else(|| currency_in(price));
        match self.hourly.insert(kind.to_lowercase(), hourly) {
            Some(other) if other != hourly => {
                Err(format!("{kind} costs both {other} and {hourly}: keep one region and one sort of price"))
            }
            _ => Ok(()),
        }
    }
}

fn on_line(line: u64, why: &str) -> Error {
    Error::invalid(FIELD, format!("line {line}: {why}"))
}

fn scalar(node: &Node) -> Result<String, String> {
    match &node.value {
        Value::Null => Ok(String::new()),
        Value::Number(number) => Ok(number.to_string()),
        Value::String(text) => Ok(text.clone()),
        _ => Err(format!("this is not an hourly price: {EXPECTED}")),
    }
}

/// The columns of the type and of the price. A heading may name a currency too.
fn choose_columns(headings: &[&str]) -> Result<(usize, usize), String> {
    let letters = |heading: &str| without_currency(heading).to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let column = |known: &str, what: &str| {
        known.split(' ').find_map(|known| headings.iter().position(|it| letters(it) == known)).ok_or_else(|| {
            let found = words::some_of(headings.iter().map(|heading| format!("{heading:?}")), 6);
            format!("no column is headed {what:?}: this row has {found}")
        })
    };
    Ok((column(TYPE_HEADINGS, "instance type")?, column(PRICE_HEADINGS, "hourly price")?))
}

fn without_currency(text: &str) -> String {
    CURRENCIES.iter().fold(text.to_uppercase(), |text, (word, _)| text.replace(word, ""))
}

fn currency_in(text: &str) -> Option<&'static str> {
    CURRENCIES.iter().find(|(word, _)| text.to_uppercase().contains(word)).map(|(_, sign)| *sign)
}

/// `0.384`, `$0.384 hourly`, `0,384 €/h`, `1,234.5`, `1 234,5`, `¥1,234`.
fn amount(text: &str) -> Option<f64> {
    let bare = without_currency(text);
    let units = ["HOURLY", "PER HOUR", "/HOUR", "/HR", "/H"];
    let bare = units.iter().find_map(|unit| bare.trim().strip_suffix(unit)).unwrap_or(&bare).trim();
    let bare = bare.replace(['\u{a0}', '\u{202f}'], "");
    // Only in yen does an hour cost thousands with no fraction.
    let is_yen = text.contains('¥') && !bare.starts_with('0') && bare.rsplit(',').next()?.len() == 3;
    let is_decimal_comma = bare.rfind(',') > bare.rfind('.') && !is_yen;
    let number = if is_decimal_comma { bare.replace('.', "").replace(',', ".") } else { bare.replace(',', "") };
    number.parse().ok().filter(|amount: &f64| amount.is_sign_positive() && *amount < 1e12)
}
