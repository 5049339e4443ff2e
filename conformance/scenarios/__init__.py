"""Changes to carry out on the real control plane. Each module but `build` has a list of SCENARIOS."""
