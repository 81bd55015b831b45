name: Verify games of Amerikaner
description: Audits logs, stores and score sheets with amerikaner-replay, and fails unless all is well.

inputs:
  paths:
    description: The files and folders to audit, one on each line.
    required: true
  options:
    description: More options for `verify`, with blanks between them.
    default: ""

runs:
  using: composite
  steps:
    # The cache goes by the source, since the name that the action was asked for can move.
    - id: source
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        files=$(find Cargo.toml Cargo.lock src schemas -type f | LC_ALL=C sort)
        echo "hash=$(git hash-object --stdin-paths <<<"$files" | git hash-object --stdin)" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/amerikaner-replay
        key: amerikaner-replay-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --features postgres --path . --root "$RUNNER_TEMP/amerikaner-replay"
    - shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        OPTIONS: ${{ inputs.options }}
      run: |
        read -r -a words <<<"${OPTIONS//$'\n'/ }"
        words+=(--)
        while IFS= read -r path; do
          [ -z "$path" ] || words+=("$path")
        done <<<"$PATHS"
        "$RUNNER_TEMP/amerikaner-replay/bin/amerikaner-replay" verify "${words[@]}"
