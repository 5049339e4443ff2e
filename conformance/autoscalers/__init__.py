"""Real Karpenter and cluster-autoscaler, each with its kwok provider, which creates Node objects and no machines."""
