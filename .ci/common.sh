# shellcheck shell=bash disable=SC2034
# What the scripts here share. Each starts by reading it.
set -euo pipefail
cd "$(dirname "$0")/.."
cache=${XDG_CACHE_HOME:-$HOME/.cache}/amerikaner-replay
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$cache/target}

# Each run is in a new checkout, so nothing is gained by keeping the compiler's work in pieces.
export CARGO_INCREMENTAL=0
# Windows cannot run a script as a program.
[ "${OS:-}" = Windows_NT ] || export RUSTC_WRAPPER=${RUSTC_WRAPPER:-$PWD/.ci/rustc}

# Ends the last step with its time, and begins the next, if there is one.
step_name='' step_start=0
step() {
    [ -z "$step_name" ] || printf -- '-- %s: %d s (%d s in all)\n' "$step_name" $((SECONDS - step_start)) $SECONDS
    step_name=$* step_start=$SECONDS
    [ -z "$step_name" ] || printf '\n== %s\n' "$step_name"
}
fail() { echo "$*" >&2; exit 1; }
apt_install() {
    local as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Each argument is a program and the Debian packages that bring it. All that are missing are installed at once.
need() {
    local wanted program packages missing=()
    for wanted in "$@"; do
        read -r program packages <<<"$wanted"
        # shellcheck disable=SC2206
        PATH=$PATH:/usr/sbin command -v "$program" >/dev/null || missing+=($packages)
    done
    [ ${#missing[@]} = 0 ] || apt_install "${missing[@]}"
}
npm_packages() { [ -d "$1/node_modules" ] || npm ci --prefix "$1" --no-audit --no-fund "${@:2}"; }

has_target() { [ -d "$(rustc --print target-libdir --target "$1" 2>/dev/null)" ]; }

# Runs a command with a Rust that has this target: the installed one, or else conda-forge's.
with_target() {
    local target=$1 path=$PATH
    shift
    if ! has_target "$target"; then
        path=$cache/rust/bin:$PATH
        if PATH=$path has_target "$target"; then
            :
        elif command -v micromamba >/dev/null; then
            rm -rf "$cache/rust"
            micromamba create -y -q -p "$cache/rust" -c conda-forge \
                rust=1.94.0 rust-std-{wasm32-unknown-unknown,aarch64-unknown-linux-gnu}=1.94.0
        else
            rustup target add "$target"
            path=$PATH
        fi
    fi
    PATH=$path "$@"
}

# Puts one of cargo's tools on the path. It is built without optimisation, since it runs for seconds.
cargo_tool() {
    PATH=$cache/tools/bin:$PATH
    "$1" --version 2>/dev/null | grep -qF " $2" ||
        CARGO_TARGET_DIR=$cache/tools/target cargo install --locked --debug --config profile.dev.debug=false \
            --root "$cache/tools" "$1@$2"
    rm -rf "$cache/tools/target"
}

# The command and the fingerprint tool. With the tests, so that dependencies get the features that `cargo test` gives them.
command=$CARGO_TARGET_DIR/debug/amerikaner-replay
build_all() {
    cargo build --locked --all-features --bins --tests --package amerikaner-replay --package amerikaner-replay-fingerprint
}

version() { sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml; }

# The README's audit with a player's evidence. It must show every level.
evening=fixtures/released/v2
whole_audit=(verify "$evening/friday.amlog" --commitment "$evening/commitment.json"
    --outside-value 35166241 --outside-value 22614453 --require 'rules,hashes,bots,deals,seal')
