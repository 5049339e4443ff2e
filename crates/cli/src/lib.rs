//! Tells you what Kubernetes will do before you do it.
