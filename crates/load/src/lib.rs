//! Reads dumps and manifests into the kube-whatif model.
