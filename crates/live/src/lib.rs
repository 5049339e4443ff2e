//! Reads a live Kubernetes cluster for kube-whatif.
