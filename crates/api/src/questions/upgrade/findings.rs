//! What an upgrade has to say beyond what every change does.

use whatif_sim::questions::upgrade::UpgradeReport;
use whatif_sim::report::PodResult;

use crate::change;
use crate::change::{Finding, Topic};
use crate::questions::prelude::*;

const FEW: usize = 3;

pub(super) fn of(result: &UpgradeReport) -> Vec<Finding> {
    let mut findings = change::replacement::findings(&result.nodes);
    findings.extend(result.long_graces.iter().map(|(workload, grace, timeout)| {
        let text = format!("may take {} to stop, and the drain timeout is {}", duration(*grace), duration(*timeout));
        Finding::new(Topic::Grace, short(workload), text)
    }));
    findings.extend(result.imbalances.iter().map(change::skew::finding).chain(moves_again(&result.report.pods)));
    findings
}

fn moves_again(results: &[PodResult]) -> Option<Finding> {
    let again: Vec<&PodResult> = results.iter().filter(|result| result.replacements > 1).collect();
    let most = again.iter().map(|result| result.replacements).max()?;
    let workloads = words::some_of(again.iter().map(|result| short(&result.workload)).dedup(), FEW);
    let times = if most == 2 { "twice".to_owned() } else { format!("up to {most} times") };
    let text = format!("{} {} {times}: {workloads}", count(again.len(), "pod"), agree(again.len(), "moves", "move"));
    Some(Finding::new(Topic::MovesAgain, "", text).about(&again))
}
