//! kube-scheduler's filters, scores and preemption, for kube-whatif.
