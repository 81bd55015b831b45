name: Verify games of Amerikaner
description: Audits logs, stores and score sheets with amerikaner-replay, and fails unless all is well. On a pull request it also fails on what the change has lost or altered.

inputs:
  paths:
    description: The files and folders to audit, one on each line, from the repository's top.
    required: true
  options:
    description: More options for `verify`, with blanks between them, and quotes as in a shell.
    default: ""
  against:
    description: The commit to compare with. On a pull request it is the base, and an empty value compares with none.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/cache-key.sh" >>"$GITHUB_OUTPUT"'
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/amerikaner-replay
        key: amerikaner-replay-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --features postgres --path . --root "$RUNNER_TEMP/amerikaner-replay"
    - shell: bash
      env:
        VERIFIER: ${{ runner.temp }}/amerikaner-replay/bin/amerikaner-replay
        PATHS: ${{ inputs.paths }}
        OPTIONS: ${{ inputs.options }}
        BASE: ${{ inputs.against }}
      run: '"$GITHUB_ACTION_PATH/action/verify.sh"'
