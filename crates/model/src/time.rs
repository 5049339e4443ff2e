//! Cron schedules and Go's durations.

use crate::{Seconds, Sym};

/// A cron schedule. Each field has a bit for each value that it allows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    pub text: Sym,
    minutes: u64,
    hours: u64,
    days: u64,
    months: u64,
    weekdays: u64,
    /// When both are restricted, cron takes a day that matches either.
    either_day: bool,
}

impl Schedule {
    pub fn parse(text: &str) -> Option<Self> {
        const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
        const WEEKDAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
        let fields = match text.trim() {
            "@yearly" | "@annually" => "0 0 1 1 *",
            "@monthly" => "0 0 1 * *",
            "@weekly" => "0 0 * * 0",
            "@daily" | "@midnight" => "0 0 * * *",
            "@hourly" => "0 * * * *",
            fields => fields,
        };
        let [minutes, hours, days, months, weekdays] = fields.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self {
            text: text.into(),
            minutes: field(minutes, 0, 59, &[])?,
            hours: field(hours, 0, 23, &[])?,
            days: field(days, 1, 31, &[])?,
            months: field(months, 1, 12, &MONTHS)?,
            weekdays: field(weekdays, 0, 6, &WEEKDAYS)?,
            either_day: [days, weekdays].iter().all(|field| !matches!(*field, "*" | "?")),
        })
    }

    /// Sunday is the weekday 0.
    pub fn has_day(&self, month: i8, day: i8, weekday: i8) -> bool {
        let (day, weekday) = (self.days >> day & 1 == 1, self.weekdays >> weekday & 1 == 1);
        self.months >> month & 1 == 1 && if self.either_day { day || weekday } else { day && weekday }
    }

    pub fn has_time(&self, hour: i8, minute: i8) -> bool {
        self.hours >> hour & self.minutes >> minute & 1 == 1
    }
}

fn field(text: &str, least: usize, most: usize, names: &[&str]) -> Option<u64> {
    let value = |word: &str| {
        let named = names.iter().position(|name| name.eq_ignore_ascii_case(word)).map(|i| least + i);
        named.or_else(|| word.parse().ok()).filter(|value| (least..=most).contains(value))
    };
    text.split(',').try_fold(0, |bits, part| {
        let (range, step) = part.split_once('/').map_or((part, None), |(range, step)| (range, Some(step)));
        let (first, last) = match range.split_once('-') {
            _ if matches!(range, "*" | "?") => (least, most),
            Some((first, last)) => (value(first)?, value(last)?),
            None => (value(range)?, if step.is_some() { most } else { value(range)? }),
        };
        let step = step.map_or(Some(1), |step| step.parse().ok()).filter(|step| *step > 0 && first <= last)?;
        Some((first..=last).step_by(step).fold(bits, |bits, value| bits | 1 << value))
    })
}

/// Go's form, in whole seconds: `90s`, `1h30m`.
pub fn parse_duration(text: &str) -> Option<Seconds> {
    let parts = text.split_inclusive(['h', 'm', 's']).map(|part| {
        let unit = [('h', 3600.0), ('m', 60.0), ('s', 1.0)].into_iter().find(|(letter, _)| part.ends_with(*letter))?;
        let number = Some(&part[..part.len() - 1]).filter(|n| n.bytes().all(|b| b.is_ascii_digit() || b == b'.'))?;
        Some(number.parse::<f64>().ok()? * unit.1)
    });
    parts.sum::<Option<f64>>().filter(|_| !text.is_empty()).map(|seconds| seconds.min(i32::MAX.into()) as Seconds)
}
