# shellcheck shell=bash
# Steps that run beside the script's own. Each one's output is printed whole, when it is collected.
scratch=$(mktemp -d)
declare -A running=()

# Ends the steps that are left after a failure, with all that they have started.
clean_up() {
    local group
    for group in "${running[@]}"; do kill -- "-$group" 2>/dev/null || true; done
    rm -rf "$scratch"
}
trap clean_up EXIT

# beside NAME COMMAND...
beside() {
    local name=$1
    shift
    # Job control gives it a process group of its own.
    set -m
    (
        SECONDS=0
        trap 'echo "-- $name: $SECONDS s, beside other steps"' EXIT
        "$@"
    ) >"$scratch/$name" 2>&1 </dev/null &
    running[$name]=$!
    set +m
}

# The same, on the processor time that is left over, so that no test with a deadline suffers from it.
when_idle() { beside "$1" humbly "${@:2}"; }
humbly() {
    renice -n 19 -p "$BASHPID" >/dev/null
    "$@"
}

# Waits for a step, and fails if it did.
collect() {
    local status=0
    step "$1"
    wait "${running[$1]}" || status=$?
    unset "running[$1]"
    cat "$scratch/$1"
    [ $status = 0 ] || fail "failed: $1"
}

collect_all() {
    local name
    for name in "${!running[@]}"; do collect "$name"; done
    step
}
