//! The questions and answers of kube-whatif.
