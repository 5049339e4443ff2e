//! The Kubernetes control plane on a virtual clock, for kube-whatif.

pub mod admission;
