//! Warnings for a person: as few lines as will do, since nobody reads a page of them.

use itertools::Itertools;
use whatif_api::Warning;
use whatif_api::words::{self, agree};

use super::{Document, Row, Tone};

/// A line for each code, and with `--wide` for each warning.
fn lines<'a>(warnings: impl Iterator<Item = &'a Warning>, wide: bool) -> Vec<(&'a Warning, String)> {
    let warnings = warnings.collect_vec();
    let alike = warnings.iter().counts_by(|it| (it.code, it.undermines_yes));
    let line = |it: &'a Warning| match alike[&(it.code, it.undermines_yes)] - 1 {
        others @ 2.. if !wide => {
            (it, format!("{} ({} more like it; --wide shows all)", it.message, words::thousands(others)))
        }
        _ => (it, it.message.clone()),
    };
    let shown = warnings.iter().unique_by(|it| {
        (it.code, it.undermines_yes, (wide || alike[&(it.code, it.undermines_yes)] < 3).then_some(&it.message))
    });
    shown.map(|it| line(it)).collect()
}

/// What makes the answer unsure, and what it would be otherwise.
pub fn unknowns(unknowns: &[&Warning], otherwise: Option<&str>, document: &mut Document) {
    let lines = lines(unknowns.iter().copied(), document.wide);
    document.rows(lines.into_iter().map(|(_, text)| Row::new(Tone::Unsure, "Unknown", text)), "unknown");
    otherwise.into_iter().for_each(|headline| document.row(Row::new(Tone::Plain, "Otherwise", headline)));
    document.gap();
}

pub fn others(warnings: &[&Warning], document: &mut Document) {
    let (accepted, open): (Vec<&Warning>, Vec<&Warning>) =
        warnings.iter().partition(|it| it.accepted.is_some() && !document.wide);
    let shown = lines(open.into_iter().filter(|it| document.wide || !it.minor), document.wide);
    let mut lines = shown
        .into_iter()
        .map(|(it, text)| (if it.undermines_yes { Tone::Caution } else { Tone::Plain }, text))
        .collect_vec();
    if !accepted.is_empty() {
        lines.push((
            Tone::Plain,
            format!("Accepted: {}.", words::all_of(accepted.iter().map(|it| it.code.name()).unique())),
        ));
    }
    document.warnings(lines);
}

pub fn how_to_accept(unknowns: &[&Warning], document: &mut Document) {
    let flags = unknowns.iter().map(|it| format!("--accept {}", it.code.name())).unique().collect_vec();
    if !flags.is_empty() {
        document.code(
            format!("If you know that {} harmless:", agree(unknowns.len(), "it is", "they are")),
            format!("whatif … {}", flags.join(" ")),
        );
    }
}
