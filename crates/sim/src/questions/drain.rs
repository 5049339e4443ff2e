//! What would `kubectl drain` do?

use itertools::Itertools;
use whatif_model::{NodeId, Sym, Warning};

use crate::drain::{Drain, DrainOptions, Flag};
use crate::report::{Outcome, Report};
use crate::{Halt, World};

#[derive(Clone, Debug)]
pub struct DrainReport {
    pub report: Report,
    /// How it went on each node.
    pub drain: Drain,
    /// The flags without which the real command would refuse.
    pub flags: Vec<Flag>,
}

/// Leaves `world` as the drain leaves it.
pub fn drain(world: &mut World, nodes: &[NodeId], options: DrainOptions) -> Result<DrainReport, Halt> {
    let id = world.start_drain(nodes, options);
    world.settle()?;
    let (drain, mut report) = (world.drain(id).clone(), Report::of(world));
    let flags = drain.pods().flat_map(|pod| pod.needs.iter().copied()).sorted().dedup().collect();

    let is_drained = |name: &Sym| drain.nodes.iter().any(|node| node.name == *name);
    let arrivals = report.pods.iter().filter(|result| matches!(result.outcome, Outcome::Moves | Outcome::Placed));
    let returns =
        arrivals.filter_map(|result| Some((&result.workload, result.to.as_ref().filter(|node| is_drained(node))?)));
    let returns: Vec<Warning> = (returns.dedup())
        .map(|(workload, node)| Warning::ReturnsToDrainedNode { workload: workload.clone(), node: node.clone() })
        .collect();
    report.warnings.extend(returns);
    Ok(DrainReport { report, drain, flags })
}
