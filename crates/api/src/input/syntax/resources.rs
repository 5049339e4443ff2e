//! Resource requests.

use whatif_load::manifest::memory_doubt;
use whatif_model::resource::{self, CPU, EPHEMERAL_STORAGE, MEMORY, PODS};
use whatif_model::{Quantity, Sym, Warning};

use super::scanner::{Scanner, Word};
use crate::{Error, near};

const COMMON_NAMES: [&str; 5] = [CPU, MEMORY, EPHEMERAL_STORAGE, "nvidia.com/gpu", "hugepages-2Mi"];

/// `nvidia.com/gpu=1`, between commas. Each request comes with its amount as it was written.
pub fn resources(text: &str) -> Result<Vec<(Sym, Quantity, &str)>, Error> {
    resources_or(text, "expected cpu, memory, ephemeral-storage, hugepages-SIZE or a name with a domain", &COMMON_NAMES)
}

/// [`resources`], with the message and the suggestions for a name that is no resource.
pub(super) fn resources_or<'t>(
    text: &'t str,
    message: &str,
    names: &[&str],
) -> Result<Vec<(Sym, Quantity, &'t str)>, Error> {
    Scanner::new(text).list(|scanner| {
        let name = scanner.key("a resource, as in nvidia.com/gpu=1")?;
        if ![CPU, MEMORY, EPHEMERAL_STORAGE].contains(&name.text) && !resource::is_scalar(name.text) {
            return Err(name.error(message).suggesting(near::matches(name.text, names)));
        }
        if !scanner.eat("=") {
            return Err(scanner.expected("`=` and an amount"));
        }
        let amount = scanner.word();
        Ok((name.text.into(), amount_of(name.text, amount)?, amount.text))
    })
}

/// An amount of one resource: `2`, `500m`, `1.5Gi`.
pub fn quantity(name: &str, text: &str) -> Result<Quantity, Error> {
    amount_of(name, Word::whole(text))
}

fn amount_of(name: &str, word: Word<'_>) -> Result<Quantity, Error> {
    let (number, unit) = split_unit(word.text);
    match word.text.parse::<Quantity>() {
        Ok(quantity) if quantity < Quantity::ZERO => Err(word.error("a request cannot be negative")),
        Ok(quantity) if is_counted(name) && quantity != Quantity::from_units(quantity.units()) => {
            Err(word.error(format!("{name} is requested in whole numbers")))
        }
        Ok(quantity) => Ok(quantity),
        Err(_) if number.parse::<Quantity>().is_err() => {
            Err(word.error(format!("expected an amount, such as {}", examples(name))))
        }
        Err(_) => {
            let prefix = unit.trim().chars().next().map(|c| c.to_ascii_uppercase()).filter(|c| "KMGT".contains(*c));
            let meant = prefix.filter(|_| is_bytes(name)).map(|prefix| format!("{number}{prefix}i"));
            let message = format!("Kubernetes has no such unit. Write an amount such as {}", examples(name));
            Err(word.part(number.len(), word.text.len()).error(message).suggesting(meant.into_iter().collect()))
        }
    }
}

/// For an amount that is valid, and almost surely not what was meant.
pub fn unit_warning(name: &str, text: &str) -> Option<Warning> {
    let quantity: Quantity = text.parse().ok().filter(|quantity: &Quantity| !quantity.is_zero())?;
    let (number, unit) = split_unit(text.trim());
    match unit {
        _ if is_bytes(name) => {
            Some(Warning::SuspiciousFlag { resource: name.into(), amount: memory_doubt(text.trim())? })
        }
        "" if name == CPU && quantity.units() >= 250 => Some(Warning::CpuWithoutUnit { number: number.into() }),
        _ if name == CPU && unit.starts_with(['k', 'K', 'M', 'G', 'T']) => {
            Some(Warning::CpuWithLargeUnit { number: number.into(), unit: unit.into(), cores: quantity.units() })
        }
        _ => None,
    }
}

fn split_unit(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()))
}

fn is_counted(name: &str) -> bool {
    name == PODS || resource::is_extended(name)
}

fn is_bytes(name: &str) -> bool {
    name == MEMORY || name.ends_with("storage") || resource::is_hugepages(name)
}

fn examples(name: &str) -> &'static str {
    match name {
        CPU => "2, 0.5 or 500m",
        _ if is_bytes(name) => "512Mi, 4Gi or 1G",
        _ => "1",
    }
}
