name: whatif check
description: Finds PodDisruptionBudgets, spread constraints and rollouts that would not work, with no cluster.
branding:
  icon: check-circle
  color: blue
inputs:
  paths:
    description: Files, folders, charts or kustomize folders, one on each line.
    default: .
  args:
    description: More flags for `whatif check`, separated by spaces, such as `--require-selectors --workers 3`.
    default: ""
  sarif-file:
    description: Also write the findings to this file as SARIF, for code scanning.
    default: ""
runs:
  using: composite
  steps:
    - name: Run whatif check
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/github-action"'
      env:
        CHECK_PATHS: ${{ inputs.paths }}
        CHECK_ARGS: ${{ inputs.args }}
        CHECK_SARIF_FILE: ${{ inputs.sarif-file }}
