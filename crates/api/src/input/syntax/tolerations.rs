//! Tolerations, written as taints are to `kubectl taint`.

use whatif_model::{Effect, Toleration};

use super::scanner::Scanner;
use crate::{Error, near};

const EFFECTS: [(&str, Effect); 3] = [
    ("NoSchedule", Effect::NoSchedule),
    ("PreferNoSchedule", Effect::PreferNoSchedule),
    ("NoExecute", Effect::NoExecute),
];

/// `key[=value][:Effect]`, between commas. A part that is left out matches anything, as does the key `*`.
pub fn tolerations(text: &str) -> Result<Vec<Toleration>, Error> {
    Scanner::new(text).list(|scanner| {
        let mut toleration = Toleration::default();
        if !scanner.eat("*") {
            toleration.key = Some(scanner.key("a taint's key, or * for every taint")?.text.into());
            if scanner.eat("=") {
                toleration.value = Some(scanner.value()?.text.into());
            }
        }
        if scanner.eat(":") {
            toleration.effect = Some(effect(scanner)?);
        }
        Ok(toleration)
    })
}

fn effect(scanner: &mut Scanner<'_>) -> Result<Effect, Error> {
    let word = scanner.word();
    let known = EFFECTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.text));
    known.map(|(_, effect)| *effect).ok_or_else(|| {
        word.error("expected an effect: NoSchedule, PreferNoSchedule or NoExecute")
            .suggesting(near::matches(word.text, EFFECTS.map(|(name, _)| name)))
    })
}
