//! kubectl drain's options, and the filters by which it decides which pods to evict.

use whatif_model::{Cluster, Kind, Pod, Seconds, Selector, Timestamp, VolumeSource};

/// The default is `--ignore-daemonsets --delete-emptydir-data --force`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DrainOptions {
    /// Those of the three flags that the command goes without.
    pub withheld: Vec<Flag>,
    pub pod_selector: Option<Selector>,
    /// Left where they are, as if the selector missed them.
    pub spared: Vec<whatif_model::Key>,
    pub grace_period: Option<Seconds>,
    /// Counted afresh for each node.
    pub timeout: Option<Seconds>,
    pub disable_eviction: bool,
    pub skip_wait_for_delete_timeout: Option<Seconds>,
}

/// A flag without which kubectl refuses to evict any pod of the node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Flag {
    IgnoreDaemonSets,
    DeleteEmptyDirData,
    Force,
}

impl Flag {
    pub fn name(self) -> &'static str {
        match self {
            Self::IgnoreDaemonSets => "--ignore-daemonsets",
            Self::DeleteEmptyDirData => "--delete-emptydir-data",
            Self::Force => "--force",
        }
    }

    /// kubectl's error without it.
    pub fn error(self) -> &'static str {
        match self {
            Self::IgnoreDaemonSets => "cannot delete DaemonSet-managed Pods (use --ignore-daemonsets to ignore)",
            Self::DeleteEmptyDirData => {
                "cannot delete Pods with local storage (use --delete-emptydir-data to override)"
            }
            Self::Force => "cannot delete Pods that declare no controller (use --force to override)",
        }
    }
}

/// Why a drain leaves a pod where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exemption {
    DaemonSet,
    Static,
    NotSelected,
    LongTerminating,
}

impl DrainOptions {
    pub(crate) fn skips_wait_for(&self, pod: &Pod, now: Timestamp) -> bool {
        let limit = self.skip_wait_for_delete_timeout.filter(|limit| *limit > 0);
        limit.zip(pod.deleted).is_some_and(|(limit, deleted)| now.saturating_sub(deleted) > limit)
    }

    /// Whether the pod stays, and the flags that it needs, in the order of kubectl's filters.
    pub(crate) fn filter(&self, cluster: &Cluster, pod: &Pod, now: Timestamp) -> (Option<Exemption>, Vec<Flag>) {
        if self.pod_selector.as_ref().is_some_and(|selector| !selector.matches(&pod.labels))
            || self.spared.contains(&pod.key)
        {
            return (Some(Exemption::NotSelected), Vec::new());
        }
        if self.skips_wait_for(pod, now) {
            return (Some(Exemption::LongTerminating), Vec::new());
        }
        let mut flags = Vec::new();
        if pod.is_daemon() && !pod.is_finished() {
            let daemon_set = pod.owner.as_ref().and_then(|owner| cluster.workloads.get(owner));
            // A dump may hold only some of the DaemonSets, so one that is missing is not taken to be gone.
            if !(cluster.provenance.live
                && cluster.provenance.knows(Kind::DaemonSet)
                && daemon_set.is_none_or(|set| set.assumed))
            {
                return (Some(Exemption::DaemonSet), vec![Flag::IgnoreDaemonSets]);
            }
            flags.push(Flag::Force);
        }
        if pod.is_static() {
            return (Some(Exemption::Static), flags);
        }
        if !pod.is_finished() {
            let has_empty_dir =
                pod.spec.volumes.iter().any(|volume| matches!(volume.source, VolumeSource::EmptyDir { .. }));
            flags.extend(has_empty_dir.then_some(Flag::DeleteEmptyDirData));
            flags.extend((pod.owner.is_none() || pod.is_loosely_owned).then_some(Flag::Force));
        }
        (None, flags)
    }
}
