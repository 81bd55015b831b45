# What the scripts here share. Each starts by reading it.
set -euo pipefail
cd "$(dirname "$0")/.."
cache=${XDG_CACHE_HOME:-$HOME/.cache}/amerikaner-replay
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$cache/target}

step() { printf '\n== %s\n' "$*"; }
fail() { echo "$*" >&2; exit 1; }
apt_install() {
    local as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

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
