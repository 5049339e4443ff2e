//! What the caller says about a run.

use std::fmt;
use std::sync::Arc;

use whatif_scheduler::Scheduler;
use whatif_sim::{Progress, World};

use crate::wording::count;

/// What holds for all the renders of one run.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub target: Target<'a>,
    /// For objects that name none. Without it they may be in the namespace of any other manifest.
    pub namespace: Option<&'a str>,
    /// Where such objects go when they must be somewhere.
    pub default_namespace: &'a str,
    pub scheduler: &'a Scheduler,
    pub progress: &'a Arc<Progress>,
    /// The shutdown timers from flags and the settings file.
    pub timers: &'a whatif_sim::traffic::Statements,
}

/// Where the workloads would run.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    Unknown,
    Imagined(ClusterShape),
    Real(&'a World),
}

/// A cluster that is known only by its numbers of nodes and zones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClusterShape {
    pub workers: u32,
    /// Tainted, as kubeadm leaves them.
    pub control_plane: u32,
    /// Nodes are assigned to the zones round-robin.
    pub zones: u32,
}

impl fmt::Display for ClusterShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&count(self.workers, "worker"))?;
        if self.control_plane > 0 {
            write!(f, " and {}", count(self.control_plane, "control-plane node"))?;
        }
        if self.zones > 1 { write!(f, " in {} zones", self.zones) } else { Ok(()) }
    }
}
