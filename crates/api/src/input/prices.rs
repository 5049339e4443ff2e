//! The hourly price of each instance type, from a spreadsheet's export or from YAML or JSON.

use std::collections::BTreeMap;

use whatif_load::instance_types::{Micros, micros};
use whatif_load::tree::Node;

use super::table::{self, TYPE_HEADINGS, Table};
use crate::{Error, words};

const FIELD: &str = "prices";
const EXPECTED: &str = "write one `m5.2xlarge,0.384` or `m5.2xlarge: 0.384` to a line";
/// As their letters in lower case, in order of preference.
pub(super) const PRICE_HEADINGS: &str =
    "ondemand priceperhour hourlyprice costperhour hourlycost hourlyrate hourly price cost";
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
        let mut prices = Self::default();
        match table::read(text).map_err(|why| Error::invalid(FIELD, why))? {
            Table::Tree(node) => prices.read_tree(&node)?,
            Table::Rows(rows) => prices.read_rows(&rows)?,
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

    pub(crate) fn in_micros(&self) -> BTreeMap<String, Micros> {
        self.hourly.iter().map(|(kind, price)| (kind.clone(), micros(*price))).collect()
    }

    fn read_rows(&mut self, rows: &[(u64, Vec<String>)]) -> Result<(), Error> {
        let mut columns = None;
        for (line, record) in rows {
            let fault = |why: String| on_line(*line, &why);
            let (cells, used): (Vec<&str>, _) = (record.iter().map(String::as_str).collect(), table::width(record));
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
            self.add(cells.get(kind).unwrap_or(&""), cells.get(price).unwrap_or(&"")).map_err(fault)?;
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
        if kind.is_empty() || is_blank(price) {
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
    table::scalar(node).ok_or_else(|| format!("this is not an hourly price: {EXPECTED}"))
}

/// The columns of the type and of the price. A heading may name a currency too.
fn choose_columns(headings: &[&str]) -> Result<(usize, usize), String> {
    let column = |known: &str, what: &str| {
        known.split(' ').find_map(|known| headings.iter().position(|it| letters(it) == known)).ok_or_else(|| {
            let found = words::some_of(headings.iter().map(|heading| format!("{heading:?}")), 6);
            format!("no column is headed {what:?}: this row has {found}")
        })
    };
    Ok((column(TYPE_HEADINGS, "instance type")?, column(PRICE_HEADINGS, "hourly price")?))
}

pub(super) fn letters(heading: &str) -> String {
    without_currency(heading).to_lowercase().replace(|c: char| !c.is_alphabetic(), "")
}

pub(super) fn is_blank(cell: &str) -> bool {
    ["", "-", "n/a", "unavailable"].contains(&cell.to_lowercase().as_str())
}

fn without_currency(text: &str) -> String {
    CURRENCIES
        .iter()
        .fold(text.to_uppercase(), |text, (word, _)| if text.contains(word) { text.replace(word, "") } else { text })
}

fn currency_in(text: &str) -> Option<&'static str> {
    CURRENCIES.iter().find(|(word, _)| text.to_uppercase().contains(word)).map(|(_, sign)| *sign)
}

/// `0.384`, `$0.384 hourly`, `0,384 €/h`, `1,234.5`, `1 234,5`, `¥1,234`.
pub(super) fn amount(text: &str) -> Option<f64> {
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
