//! Label selectors, node selectors and node affinity terms.

use std::collections::BTreeMap;

use whatif_model::{Labels, NodeTerm, Operator, Requirement, Selector, Sym};

use super::scanner::Scanner;
use crate::{Error, near};

const OPERATORS: [(&str, Operator); 6] = [
    ("in", Operator::In),
    ("notin", Operator::NotIn),
    ("exists", Operator::Exists),
    ("doesnotexist", Operator::DoesNotExist),
    ("gt", Operator::Gt),
    ("lt", Operator::Lt),
];

/// kubectl's `-l`: `a=b, c!=d, e in (f,g), h notin (i), j, !k, l>1`.
pub fn label_selector(text: &str) -> Result<Selector, Error> {
    Ok(Scanner::new(text).list(requirement)?.into_iter().collect())
}

/// A label selector's expressions, and also `a exists`, `b doesnotexist`, `c gt 4` and `d lt 64`.
pub fn affinity_term(text: &str) -> Result<NodeTerm, Error> {
    Ok(NodeTerm { expressions: Scanner::new(text).list(requirement)?, fields: Vec::new() })
}

/// `zone=a, disk=ssd`, in any number of texts.
pub fn node_selector(texts: &[String]) -> Result<Labels, Error> {
    let mut labels = BTreeMap::new();
    for text in texts {
        Scanner::new(text).list(|scanner| {
            let key = scanner.key("a label, as in disk=ssd")?;
            if !scanner.eat("==") && !scanner.eat("=") {
                return Err(scanner.expected("`=`: a node selector only has key=value pairs, and the rest is affinity"));
            }
            let value = scanner.value()?;
            match labels.insert(key.text, value.text) {
                Some(earlier) if earlier != value.text => Err(value.error(format!(
                    "{0} is already {earlier:?}. For either value, use the affinity `{0} in ({earlier},{1})`",
                    key.text, value.text
                ))),
                _ => Ok(()),
            }
        })?;
    }
    Ok(labels.into_iter().collect())
}

fn requirement(scanner: &mut Scanner<'_>) -> Result<Requirement, Error> {
    let negated = scanner.eat("!");
    let key = scanner.key("a label key")?.text.into();
    let (operator, values) = if negated {
        (Operator::DoesNotExist, Vec::new())
    } else if scanner.eat("==") || scanner.eat("=") {
        (Operator::In, vec![scanner.value()?.text.into()])
    } else if scanner.eat("!=") {
        (Operator::NotIn, vec![scanner.value()?.text.into()])
    } else {
        match operator(scanner)? {
            operator @ (Operator::In | Operator::NotIn) => (operator, value_list(scanner)?),
            operator @ (Operator::Gt | Operator::Lt) => (operator, vec![bound(scanner)?]),
            operator => (operator, Vec::new()),
        }
    };
    Ok(Requirement { key, operator, values })
}

fn operator(scanner: &mut Scanner<'_>) -> Result<Operator, Error> {
    if scanner.eat(">") {
        return Ok(Operator::Gt);
    } else if scanner.eat("<") {
        return Ok(Operator::Lt);
    }
    let word = scanner.word();
    match OPERATORS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.text)) {
        Some((_, operator)) => Ok(*operator),
        None if word.text.is_empty() => Ok(Operator::Exists),
        None => Err(word
            .error("expected an operator: =, !=, in, notin, exists, doesnotexist, gt or lt")
            .suggesting(near::matches(word.text, OPERATORS.map(|(name, _)| name)))),
    }
}

fn value_list(scanner: &mut Scanner<'_>) -> Result<Vec<Sym>, Error> {
    if !scanner.eat("(") {
        return Err(scanner.expected("values in parentheses, as in (a,b)"));
    }
    let mut values = Vec::new();
    loop {
        let value = scanner.value()?;
        values.push(Sym::new(value.text));
        if scanner.eat(")") {
            return if values == [""] { Err(value.error("expected at least one value")) } else { Ok(values) };
        } else if !scanner.eat(",") {
            return Err(scanner.expected("a comma or `)`"));
        }
    }
}

/// It is a label's value too, and so has no sign.
fn bound(scanner: &mut Scanner<'_>) -> Result<Sym, Error> {
    let word = scanner.value()?;
    word.text.parse::<i64>().map(|_| word.text.into()).map_err(|_| word.error("expected a whole number"))
}
