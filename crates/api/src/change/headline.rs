//! The parts of a headline that every change shares.

use super::{Change, Finding, Outcome, Topic};
use crate::words::{self, count, thousands};

/// How many workloads a headline names.
const FEW: usize = 3;

impl Change {
    /// A clause for each sort of harm, such as `2 pods cannot be evicted` and `1 would stay Pending`.
    pub fn harms(&self) -> Vec<String> {
        let pods_under = |topic| self.findings.iter().filter(move |it| it.topic == topic).flat_map(|it| &it.pods);
        let mut harms = Vec::new();
        for (pods, harm) in [
            (self.count(Outcome::Blocked), "cannot be evicted"),
            (self.count(Outcome::Pending), "would stay Pending"),
            (self.count(Outcome::Refused), "would be refused"),
            (self.count(Outcome::Gated), "would be gated"),
            (pods_under(Topic::NotReady).count(), "would never turn Ready"),
            (pods_under(Topic::Stuck).count(), "would be stuck"),
            (self.count(Outcome::Preempted), "would be preempted"),
        ] {
            if pods > 0 {
                harms.push(format!("{} {harm}", if harms.is_empty() { count(pods, "pod") } else { thousands(pods) }));
            }
        }
        if self.count(Outcome::Lost) > 0 {
            harms.push(format!("{} would be lost", words::some_of(pods_under(Topic::Lost), FEW)));
        }
        if let Some(short) = self.workloads.iter().find(|workload| !workload.ok).filter(|_| harms.is_empty()) {
            harms.push(format!("{} would end with {} of {} Ready", short.workload, short.ready, short.desired));
        }
        harms.extend(self.downtime());
        harms
    }

    /// The clause that names the workloads that touch zero Ready pods, which no headline may go without.
    pub fn downtime(&self) -> Option<String> {
        let down = self.findings.iter().filter(|finding| finding.topic == Topic::Down);
        let (for_good, for_a_time): (Vec<_>, Vec<_>) = down.partition(|finding| finding.is_lasting);
        let recovered = self.workloads.iter().filter(|it| it.ready_before > 0 && it.lowest_ready == 0 && it.ready > 0);
        let longest = words::duration(recovered.map(|workload| workload.seconds_at_zero).max().unwrap_or(0));
        let time = format!("for {} {longest}", words::agree(for_a_time.len(), "about", "up to"));
        let names = |findings: &[&Finding]| words::some_of(findings.iter().map(|finding| &finding.subject), FEW);
        match (for_good.as_slice(), for_a_time.as_slice()) {
            ([], []) => None,
            (lasting, []) => Some(format!("{} would have no Ready pod", names(lasting))),
            ([], passing) => Some(format!("{} would have no Ready pod {time}", names(passing))),
            (lasting, passing) => {
                Some(format!("{} would have no Ready pod (nor would {}, {time})", names(lasting), names(passing)))
            }
        }
    }
}
