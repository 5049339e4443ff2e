//! Label and annotation maps.

use std::fmt;

use crate::intern::Address;
use crate::{Shared, Sym};

/// Label, taint and annotation keys that Kubernetes gives a meaning.
pub mod keys {
    pub const RESTARTED_AT: &str = "kubectl.kubernetes.io/restartedAt";
    /// Before a container's name, in the older way to give it an AppArmor profile.
    pub const APP_ARMOR_PREFIX: &str = "container.apparmor.security.beta.kubernetes.io/";
    /// Starts our annotations that state the timers of `traffic`.
    pub const TRAFFIC_PREFIX: &str = "kube-whatif.io/traffic.";
    pub const HOSTNAME: &str = "kubernetes.io/hostname";
    pub const ZONE: &str = "topology.kubernetes.io/zone";
    pub const REGION: &str = "topology.kubernetes.io/region";
    pub const BETA_ZONE: &str = "failure-domain.beta.kubernetes.io/zone";
    pub const BETA_REGION: &str = "failure-domain.beta.kubernetes.io/region";
    pub const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
    pub const BETA_INSTANCE_TYPE: &str = "beta.kubernetes.io/instance-type";
    pub const NAMESPACE_NAME: &str = "kubernetes.io/metadata.name";
    pub const TEMPLATE_HASH: &str = "pod-template-hash";
    pub const REVISION_HASH: &str = "controller-revision-hash";
    pub const STATEFUL_POD_NAME: &str = "statefulset.kubernetes.io/pod-name";
    pub const POD_INDEX: &str = "apps.kubernetes.io/pod-index";
    pub const POD_SECURITY_LEVEL: &str = "pod-security.kubernetes.io/enforce";
    pub const MIRROR: &str = "kubernetes.io/config.mirror";
    pub const DELETION_COST: &str = "controller.kubernetes.io/pod-deletion-cost";
    pub const UNSCHEDULABLE: &str = "node.kubernetes.io/unschedulable";
    pub const NOT_READY: &str = "node.kubernetes.io/not-ready";
    pub const UNREACHABLE: &str = "node.kubernetes.io/unreachable";
    pub const OUT_OF_SERVICE: &str = "node.kubernetes.io/out-of-service";
}

/// An interned string map, sorted by key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Labels(
    /// `None` if it is empty, or all threads would contend for that one's reference count.
    Option<Shared<Vec<(Sym, Sym)>>>,
);

impl Labels {
    #[inline]
    pub(crate) fn pairs(&self) -> &[(Sym, Sym)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub fn get(&self, key: &Sym) -> Option<&Sym> {
        self.pairs().iter().find(|(k, _)| k == key).map(|(_, value)| value)
    }

    /// Like [`Self::get`], for a key that is not interned.
    #[inline]
    pub fn value(&self, key: &str) -> Option<&Sym> {
        self.pairs().iter().find(|(k, _)| k == key).map(|(_, value)| value)
    }

    pub(crate) fn address(&self) -> Option<Address> {
        self.0.as_ref().map(Address::of)
    }

    #[inline]
    pub fn has(&self, key: &str) -> bool {
        self.value(key).is_some()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Sym, &Sym)> + Clone {
        self.pairs().iter().map(|(key, value)| (key, value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[must_use]
    pub fn with(&self, key: impl Into<Sym>, value: impl Into<Sym>) -> Self {
        self.pairs().iter().cloned().chain([(key.into(), value.into())]).collect()
    }

    #[must_use]
    pub fn without(&self, key: &str) -> Self {
        self.pairs().iter().filter(|(k, _)| k != key).cloned().collect()
    }

    /// Both maps; `other` wins where they share a key.
    #[must_use]
    pub fn merged(&self, other: &Self) -> Self {
        if other.is_empty() || self == other {
            return self.clone();
        } else if self.is_empty() {
            return other.clone();
        }
        self.pairs().iter().chain(other.pairs()).cloned().collect()
    }
}

/// The last value of a repeated key wins.
impl<K: Into<Sym>, V: Into<Sym>> FromIterator<(K, V)> for Labels {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut pairs: Vec<(Sym, Sym)> = pairs.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
        if pairs.is_empty() {
            return Self::default();
        }
        pairs.reverse();
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        pairs.dedup_by(|a, b| a.0 == b.0);
        pairs.shrink_to_fit();
        Self(Some(Shared::new(pairs)))
    }
}

impl fmt::Display for Labels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (i, (key, value)) in self.iter().enumerate() {
            write!(f, "{}{key}={value}", if i == 0 { "" } else { "," })?;
        }
        Ok(())
    }
}
