- id: whatif-check
  name: whatif check
  description: Finds budgets, spread constraints and rollouts that would not work. Needs `whatif` on PATH.
  entry: whatif check --no-cluster
  language: system
  # A budget is judged with its workload, which may be in a file that has not changed.
  pass_filenames: false
  files: (\.ya?ml|\.json|\.tpl|\.whatif\.toml)$
