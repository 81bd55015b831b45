#!/usr/bin/env bash
# The action's audit. VERIFIER is the program, PATHS has a path on each line, OPTIONS has further words as a
# shell would split them, and BASE is the commit to compare with, if there is one.
set -euo pipefail

# xargs takes quotes as a shell does, and runs and expands nothing.
split=$(mktemp)
old=$(mktemp -d)
trap 'rm -rf "$split" "$old"' EXIT
xargs printf '%s\0' <<<"${OPTIONS:-}" >"$split" || { echo "::error::options has a quote that is not closed"; exit 2; }
words=()
while IFS= read -r -d '' word; do
    [ -z "$word" ] || words+=("$word")
done <"$split"

paths=()
while IFS= read -r path; do
    path=${path%$'\r'}
    [ -z "$path" ] || paths+=("$path")
done <<<"${PATHS?}"

if [ -n "${BASE:-}" ]; then
    git cat-file -e "$BASE^{commit}" 2>/dev/null || git fetch --quiet --no-tags --depth 1 origin "$BASE" ||
        { echo "::error::the commit to compare with, $BASE, could not be fetched"; exit 2; }
    # Not `git archive`, which leaves out whatever a pull request marks export-ignore.
    mkdir "$old/tree" "$old/empty"
    GIT_INDEX_FILE=$old/index git read-tree "$BASE"
    GIT_INDEX_FILE=$old/index git -c core.autocrlf=false --work-tree "$old/tree" checkout-index --all
    for path in "${paths[@]}"; do
        before=$old/tree/$(git rev-parse --show-prefix)$path
        [ -e "$before" ] || before=$old/empty
        words+=(--against "$before")
    done
fi

"$VERIFIER" verify --github ${words[@]+"${words[@]}"} -- "${paths[@]}"
