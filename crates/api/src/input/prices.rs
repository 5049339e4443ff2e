//! The hourly price of each instance type, from a spreadsheet's export or from YAML or JSON.

use std::collections::BTreeMap;

use itertools::Itertools;
use whatif_load::tree::{self, Node, Value};

use crate::{Error, words};

const FIELD: &str = "prices";
const EXPECTED: &str = "write one `m5.2xlarge,0.384` or `m5.2xlarge: 0.384` to a line";
/// The likeliest first, as a comma may be a decimal one.
const DELIMITERS: [char; 3] = ['\t', ';', ','];
const MAX_TITLE_ROWS: usize = 10;
/// Headings with all but their letters and digits dropped, the likeliest first.
const TYPE_HEADINGS: [&str; 10] =
    ["instancetype", "apiname", "machinetype", "vmsize", "armskuname", "sku", "type", "instance", "size", "name"];
const PRICE_WORDS: [&str; 6] = ["ondemand", "hour", "price", "cost", "usd", "rate"];
const OTHER_PERIODS: [&str; 5] = ["month", "year", "annual", "week", "daily"];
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
        let text = &without_surroundings(text.trim_start_matches('\u{feff}'));
        let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or("");
        let head = first.split(DELIMITERS).next().unwrap_or("");
        let mut prices = Self::default();
        if first.starts_with(['{', '[', '-']) || head.contains(':') {
            prices.read_tree(&tree::value(text).map_err(|error| Error::invalid(FIELD, error.to_string()))?)?;
        } else {
            prices.read_table(text, first)?;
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

    fn read_table(&mut self, text: &str, first: &str) -> Result<(), Error> {
        let delimiter = DELIMITERS.into_iter().find(|it| first.contains(*it)).unwrap_or(' ');
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter as u8).has_headers(false).flexible(true).comment(Some(b'#')).trim(csv::Trim::All);
        let mut columns = None;
        for record in builder.from_reader(text.as_bytes()).records() {
            let record = record.map_err(|error| Error::invalid(FIELD, error.to_string()))?;
            // The reader's own count of lines is wrong after a carriage return or a blank line.
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let line = || {
                let skipped = text.as_bytes()[start..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
                text.as_bytes()[..start + skipped].iter().filter(|byte| **byte == b'\n').count() as u64 + 1
            };
            let cells: Vec<&str> = record.iter().filter(|cell| delimiter != ' ' || !cell.is_empty()).collect();
            let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            let (kind, price, width) = match columns {
                _ if used == 0 || cells[0].starts_with("sep=") => continue,
                Some(columns) => columns,
                None if !is_heading(&cells) => *columns.insert((0, 1, 2)),
                None => {
                    let (kind, price) = choose_columns(&cells[..used]).map_err(|why| on_line(line(), &why))?;
                    self.currency = currency_in(cells[price]);
                    columns = Some((kind, price, cells.len()));
                    continue;
                }
            };
            if used > width {
                let why = format!("expected {width} columns: name them in a heading, and quote a decimal comma");
                return Err(on_line(line(), &why));
            }
            let cell = |column: usize| cells.get(column).copied().unwrap_or("");
            self.add(cell(kind), cell(price)).map_err(|why| on_line(line(), &why))?;
        }
        Ok(())
    }

    /// A map from type to price, or a list of objects, either perhaps inside an object.
    fn read_tree(&mut self, node: &Node) -> Result<(), Error> {
        let keys: Vec<&str> = node.entries().iter().map(|entry| entry.key.as_str()).collect();
        if let Some((kind, price)) = type_column(&keys).zip(price_column(&keys))
            && let [Some(kind), Some(price)] = [kind, price].map(|column| scalar(&node.entries()[column].value))
        {
            return self.add(&kind, &price).map_err(|why| on_line(node.at.line, &why));
        }
        for entry in node.entries() {
            let keys: Vec<&str> = entry.value.entries().iter().map(|inner| inner.key.as_str()).collect();
            let inner = price_column(&keys).and_then(|column| scalar(&entry.value.entries()[column].value));
            match scalar(&entry.value).or(inner) {
                Some(name) if entry.key.eq_ignore_ascii_case("currency") => self.currency = currency_in(&name),
                Some(price) => self.add(&entry.key, &price).map_err(|why| on_line(entry.at.line, &why))?,
                None => self.read_tree(&entry.value)?,
            }
        }
        node.items().iter().try_for_each(|item| self.read_tree(item))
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

/// Empties Markdown's fences, and the title rows above a heading. Lines keep their numbers.
fn without_surroundings(text: &str) -> String {
    let names_both_columns = |line: &str| {
        let cells: Vec<&str> = line.split(DELIMITERS).collect();
        let columns = type_column(&cells).zip(price_column(&cells));
        is_heading(&cells) && columns.is_some_and(|(kind, price)| kind != price) && !line.contains([':', '{'])
    };
    let heading = text.lines().take(MAX_TITLE_ROWS + 1).position(names_both_columns).unwrap_or(0);
    let kept = |(number, line): (usize, &'_ str)| number >= heading && !line.starts_with("```");
    text.split('\n').enumerate().map(|line| if kept(line) { line.1 } else { "" }).join("\n")
}

fn on_line(line: u64, why: &str) -> Error {
    Error::invalid(FIELD, format!("line {line}: {why}"))
}

fn scalar(node: &Node) -> Option<String> {
    match &node.value {
        Value::List(_) | Value::Map(_) => None,
        Value::Null => Some(String::new()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Number(number) => Some(number.to_string()),
        Value::String(text) => Some(text.clone()),
    }
}

fn letters(heading: &str) -> String {
    heading.to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect()
}

fn type_column(headings: &[&str]) -> Option<usize> {
    TYPE_HEADINGS.iter().find_map(|known| headings.iter().position(|heading| letters(heading) == *known))
}

fn is_hourly(text: &str) -> bool {
    let text = text.to_lowercase();
    !OTHER_PERIODS.iter().any(|period| text.contains(period))
}

fn price_column(headings: &[&str]) -> Option<usize> {
    PRICE_WORDS.iter().find_map(|word| headings.iter().position(|it| letters(it).contains(word) && is_hourly(it)))
}

/// A first row with a mistyped price must not pass for one. Instance types and prices have digits.
fn is_heading(cells: &[&str]) -> bool {
    let has_digit = |cell: &&str| cell.contains(|c: char| c.is_ascii_digit());
    !cells.iter().any(|cell| amount(cell).is_some()) && (price_column(cells).is_some() || !cells.iter().any(has_digit))
}

fn choose_columns(headings: &[&str]) -> Result<(usize, usize), String> {
    let pair = headings.len() == 2;
    let price = price_column(headings).or_else(|| (pair && is_hourly(headings[1])).then_some(1));
    let kind = type_column(headings).or_else(|| price.filter(|_| pair).map(|price| 1 - price));
    kind.zip(price).filter(|(kind, price)| kind != price).ok_or_else(|| {
        let found = words::some_of(headings.iter().map(|heading| format!("{heading:?}")), 6);
        format!("expected columns for the instance type and the hourly price, and found {found}")
    })
}

fn currency_in(text: &str) -> Option<&'static str> {
    CURRENCIES.iter().find(|(word, _)| text.to_uppercase().contains(word)).map(|(_, sign)| *sign)
}

/// `0.384`, `$0.384 hourly`, `0,384 €/h`, `1,234.5`, `1 234,5`, `¥1,234`.
fn amount(text: &str) -> Option<f64> {
    let bare = CURRENCIES.iter().fold(text.to_uppercase(), |text, (word, _)| text.replace(word, ""));
    let units = ["HOURLY", "PER HOUR", "/HOUR", "/HR", "/H"];
    let bare = units.iter().find_map(|unit| bare.trim().strip_suffix(unit)).unwrap_or(&bare).trim();
    let bare = bare.replace(['\u{a0}', '\u{202f}'], "");
    // Only in yen does an hour cost thousands with no fraction.
    let is_yen = text.contains('¥') && !bare.starts_with('0') && bare.rsplit(',').next()?.len() == 3;
    let is_decimal_comma = bare.rfind(',') > bare.rfind('.') && !is_yen;
    let number = if is_decimal_comma { bare.replace('.', "").replace(',', ".") } else { bare.replace(',', "") };
    number.parse().ok().filter(|amount: &f64| amount.is_sign_positive() && *amount < 1e12)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prices_are_read_as_people_save_them() {
        for text in [
            "m5.large,0.096\nc5.xlarge,0.17",
            "\u{feff}instance_type,hourly_price\r\nm5.large,0.096\r\n\r\nc5.xlarge,0.17\r\n,\r\n",
            "sep=;\nTyp;Preis\nm5.large;0,096 €\nc5.xlarge;0,17 €\n",
            "Name,API Name,Memory,Monthly cost,On Demand\n\"M5, large\",m5.large,8 GiB,$70,$0.0960 hourly\n\
             C5,c5.xlarge,8 GiB,$124,$0.17 hourly\nMac,mac1.metal,32 GiB,,unavailable",
            "# on demand\nM5.Large\t0.096\nc5.xlarge\t0.17\n",
            "Prices: March\nFrom the console, by hand\n\ntype;price\nm5.large;0,096\nc5.xlarge;0,17\n;0,266\n",
            "```yaml\nm5.large: 0.096\nc5.xlarge: 0.17\n```\n",
            "m5.large   0.096\nc5.xlarge  0.17\n",
            "price,type\n0.096,m5.large\n0.17,c5.xlarge",
            "---\n# on demand\nm5.large: 0.096\nc5.xlarge: \"$0.17\"\n",
            "currency: USD\nprices:\n  - instanceType: m5.large\n    hourly: 0.096\n  - {type: c5.xlarge, price: 0.17}",
            r#"{"m5.large": {"cpu": 2, "price": 0.096}, "c5.xlarge": 0.17}"#,
            r#"[{"instance_type": "m5.large", "cost": "0.096"}, {"instance_type": "c5.xlarge", "cost": 0.17}]"#,
        ] {
            let prices = Prices::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(prices.hourly, [("c5.xlarge".into(), 0.17), ("m5.large".into(), 0.096)].into(), "{text}");
        }
        assert_eq!(Prices::parse("a;1,5 €").unwrap().currency(), Some("€"));
        for (text, hourly) in [("4,608", 4.608), ("1\u{a0}234,5", 1234.5), ("¥1,234", 1234.0), ("¥0,384", 0.384)] {
            assert_eq!(Prices::parse(&format!("a;{text}")).unwrap().hourly("a"), Some(hourly));
        }
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        for (text, complaint) in [
            ("", "no price"),
            ("a,1\r\n\r\nb,cheap", "line 3: \"cheap\" is not"),
            ("a,-1\nb,1", "line 1"),
            ("a,1\nb,-0", "line 2"),
            ("m5.large,tbd\nb,1", "line 1"),
            ("a: 1\nb: .nan", "line 2"),
            ("a,0,096", "line 1: expected 2 columns"),
            ("type,monthly price\na,70", "hourly price"),
            ("a,1\nb,$70 per month", "not an hourly price"),
            ("a,1\nA,2", "both 1 and 2"),
        ] {
            let error = Prices::parse(text).unwrap_err();
            assert!(error.message.contains(complaint), "{text}: {error}");
        }
    }
}
