//! The compact cluster model of kube-whatif.
