#!/usr/bin/env bash
# Prints the key of the built verifier: a hash of its source, since the name that the action was asked for can
# move, and of the system's version, since a program that is built on a newer one may not start on an older.
set -euo pipefail
cd "$(dirname "$0")/.."

# Git gets each file on standard input, since it would look for a path from the top of any repository around this folder.
contents() {
    find Cargo.toml Cargo.lock src schemas -type f | LC_ALL=C sort | while IFS= read -r file; do
        echo "$file"
        cat "$file"
    done
    echo "${ImageOS:-}"
    cat /etc/os-release 2>/dev/null || uname -r
}
key=$(contents | git hash-object --stdin)
echo "key=$key"
