//! Does the peak fit?

use whatif_sim::Reporting;
use whatif_sim::questions::peak::{Peak, PeakReport, raise};

use super::{Ceiling, Scale};
use crate::ask::Wanted;
use crate::change::{Change, Detail};
use crate::questions::prelude::*;
use crate::scenario::{PeakEffect, PeakLimit};

pub(super) const ALL: &str = "*";

pub(super) fn ask(context: &mut Context<'_>) -> Result<Answer<Scale>, Error> {
    let peak =
        context.peak.ok_or_else(|| Error::invalid("workload", "name the workload to scale, or ask about the peak"))?;
    let (cluster, start) = (context.cluster, context.world());
    let result = raise(&mut start.clone(), peak)?;
    let (mut effect, ok) = (PeakEffect::new(cluster, &result), result.fits());

    let total = |result: &PeakReport| result.raised.iter().map(|it| it.to).fold(0, u32::saturating_add);
    let (from, to) = (result.raised.iter().map(|it| it.from).fold(0, u32::saturating_add), total(&result));
    let mut most = if ok { to } else { from };
    let mut probe = |peak| {
        let other = raise(&mut start.clone().reporting(Reporting::Verdict), peak)?;
        most = most.max(if other.fits() { total(&other) } else { 0 });
        Ok::<_, Error>((!other.fits()).then(|| PeakEffect::new(cluster, &other).effect.faults()))
    };
    let failure = match (ok, peak) {
        _ if context.wanted == Wanted::Verdict => None,
        (false, _) => Some((peak, effect.effect.faults())),
        (true, Peak::Max) => None,
        (true, _) => probe(Peak::Max)?.map(|faults| (Peak::Max, faults)),
    };
    let limit = failure.map(|failure| result.largest(failure, &mut probe)).transpose()?;
    effect.limit = limit.map(|(largest, first)| PeakLimit::new(largest, first));

    let mut change = Change::new(context, &result.report);
    change.match_verdict(ok);
    let subject = effect.multiple.map_or("The peak".to_owned(), |times| format!("A peak of {times}x"));
    let headline = Detail::headline(|detail| match change.harms(detail) {
        _ if ok => format!("{subject} fits: {}.", effect.effect.text),
        harms => format!("{subject} does not fit: {harms}."),
    });
    let bound = if effect.limit.is_none() { "at least " } else { "" };
    let ceiling = Ceiling { replicas: most, text: format!("{bound}{}", count(most as usize, "replica")), next: None };
    context.peak_effect = Some(effect);
    let report = Scale {
        change,
        workload: ALL.to_owned(),
        from,
        to,
        ends_at: to,
        requests: Vec::new(),
        ceiling,
        autoscaler: None,
    };
    Ok(Answer::new(ok, headline, report))
}
