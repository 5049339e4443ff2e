//! What an upgrade has to say beyond what every change does.

use std::collections::BTreeMap;

use whatif_sim::drain::PodState;
use whatif_sim::questions::upgrade::{NodeResult, NodeUpgrade, Pace, UpgradeReport};
use whatif_sim::report::PodResult;

use crate::change;
use crate::change::{Finding, Topic, Why, holds};
use crate::questions::prelude::*;

const FEW: usize = 3;

pub(super) fn of(result: &UpgradeReport, pace: &Pace) -> Vec<Finding> {
    let mut findings: Vec<Finding> = result.nodes.iter().flat_map(held).chain(killed(&result.nodes)).collect();
    let timeout = duration(pace.drain_timeout.unwrap_or(0));
    findings.extend(result.long_graces.iter().map(|(workload, grace)| {
        let text = format!("may take {} to stop, and the drain timeout is {timeout}", duration(*grace));
        Finding::new(Topic::Grace, short(workload), text)
    }));
    findings.extend(result.imbalances.iter().map(change::skew::finding).chain(moves_again(&result.report.pods)));
    findings
}

fn held(node: &NodeUpgrade) -> impl Iterator<Item = Finding> {
    let topic = if node.result == NodeResult::Forced { Topic::Forced } else { Topic::Blocked };
    node.holds.iter().map(move |hold| {
        let pod = hold.pod.as_ref().map(|pod| pod.key.to_string());
        let subject = pod.clone().unwrap_or_else(|| node.name.to_string());
        Finding { pods: Vec::from_iter(pod), ..Finding::new(topic, subject, holds::word(hold).1) }
    })
}

fn killed(nodes: &[NodeUpgrade]) -> Vec<Finding> {
    let mut groups: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for drained in nodes.iter().filter(|node| node.result == NodeResult::Forced).flat_map(|node| &node.blocked) {
        if let PodState::Blocked(block) = &drained.state {
            let why = Why::of_block(block, None);
            groups.entry((&drained.pod.owner, why.text, why.details)).or_default().push(drained.pod.key.to_string());
        }
    }
    let finding = |((_, text, details), mut pods): ((_, String, _), Vec<String>)| {
        pods.sort();
        pods.dedup();
        Finding { details, pods: pods.clone(), ..Finding::new(Topic::Forced, words::some_of(&pods, 1), text) }
    };
    groups.into_iter().map(finding).collect()
}

fn moves_again(results: &[PodResult]) -> Option<Finding> {
    let again: Vec<&PodResult> = results.iter().filter(|result| result.replacements > 1).collect();
    let most = again.iter().map(|result| result.replacements).max()?;
    let workloads = words::some_of(again.iter().map(|result| short(&result.workload)).dedup(), FEW);
    let times = if most == 2 { "twice".to_owned() } else { format!("up to {most} times") };
    let text = format!("{} {} {times}: {workloads}", count(again.len(), "pod"), agree(again.len(), "moves", "move"));
    Some(Finding::new(Topic::MovesAgain, "", text).about(&again))
}
