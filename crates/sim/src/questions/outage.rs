//! What if these machines died?

use rustc_hash::FxHashMap;
use whatif_model::{NodeId, Sym, Warning};

use crate::controllers::kubelet::storage_fault;
use crate::controllers::node_lifecycle::{self, Failure, MAX_WAVES, Response, Stranded, toleration_seconds};
use crate::cost::Machines;
use crate::drain::Exemption;
use crate::report::{Outcome, PodProblem, PodResult, Report, diagnose};
use crate::{Halt, World};

#[derive(Clone, Debug)]
pub struct OutageReport {
    pub report: Report,
    pub response: Response,
    /// Those that are down, by name.
    pub storage_owners: Vec<Sym>,
}

/// Leaves `world` as the outage leaves it.
pub fn outage(world: &mut World, failure: &Failure) -> Result<OutageReport, Halt> {
    let mut outage = outage_verdict(world, failure)?;
    diagnose(world, &mut outage.report.pods);
    Ok(outage)
}

/// [`outage`] without the scheduler's messages.
pub fn outage_verdict(world: &mut World, failure: &Failure) -> Result<OutageReport, Halt> {
    let response = node_lifecycle::fail(world, failure);
    world.settle()?;
    let mut report = Report::undiagnosed(world);
    explain_pods_that_stay(world, &response, &mut report.pods);
    report.completes &= response.stop.is_none();
    // A machine that has died is no saving.
    report.machines = Machines::of(report.new_nodes.iter().map(|it| &*it.node));
    report.warnings.extend(assumptions(world, failure, &response));
    Ok(OutageReport { report, response, storage_owners: world.status.offline_owners.iter().cloned().collect() })
}

fn explain_pods_that_stay(world: &World, response: &Response, results: &mut [PodResult]) {
    let lost = response.zones.iter().flat_map(|zone| zone.lost.iter().map(|node| (*node, zone.pace.err())));
    let lost: FxHashMap<NodeId, Option<Stranded>> = lost.collect();
    for result in results.iter_mut().filter(|result| result.outcome == Outcome::Stays) {
        let problem = match world.cluster().node_of(&result.pod).and_then(|node| lost.get(&node)) {
            Some(_) if result.pod.is_daemon() || result.pod.is_static() => {
                result.exemption = Some(if result.pod.is_daemon() { Exemption::DaemonSet } else { Exemption::Static });
                None
            }
            Some(halt) => {
                let halt =
                    halt.filter(|halt| *halt == Stranded::NoControlPlane || toleration_seconds(&result.pod).is_some());
                Some(PodProblem::Stranded(halt.unwrap_or(Stranded::Tolerates)))
            }
            None => storage_fault(world, &result.pod).map(PodProblem::NotStarting),
        };
        result.problem = problem.map(Box::new);
    }
}

fn assumptions(world: &World, failure: &Failure, response: &Response) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let zones = || response.zones.iter().filter(|_| !failure.nodes_deleted);
    if zones().any(|zone| zone.pace == Err(Stranded::ZoneMostlyDown)) {
        warnings.push(Warning::NoticedAtOnce);
    }
    if zones().any(|zone| zone.pace.is_ok() && zone.lost.len() > MAX_WAVES) {
        warnings.push(Warning::EvictionsBatched { batches: MAX_WAVES });
    }
    if !world.status.offline_claims.is_empty() {
        warnings.push(Warning::StorageStopsPods);
    }
    warnings
}
