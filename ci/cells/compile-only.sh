#!/usr/bin/env bash
# Compiles what a Linux machine cannot run: the code for macOS, AIX and a system with no back end of its own.
set -euo pipefail
# shellcheck source=ci/cell.sh
source "$(dirname "$0")/../cell.sh"
cd "$checkout"

reference=(--locked --workspace --exclude tickproof)
for target in aarch64-apple-darwin x86_64-unknown-freebsd; do
    rust_target "$target"
    cargo check "${reference[@]}" --target "$target"
done
# Rust ships no standard library for AIX.
cargo_with_std check "${reference[@]}" --target powerpc64-ibm-aix
TICKPROOF_BUILD_NO_REFERENCE=1 cargo check --locked -p tickproof --features blake3/pure --target aarch64-apple-darwin

# Zig's C compiler comes with the headers of macOS and FreeBSD.
conda_install "$TICKPROOF_PREFIX/zig" zig=0.15.2
object=$(mktemp --suffix .o)
trap 'rm -f "$object"' EXIT
compile() {
    local source
    for source in $(find "${@:3}" -name '*.c'); do
        "$TICKPROOF_PREFIX/zig/bin/zig" cc -target "$1" -std=gnu11 -Wall -Wextra -Werror -c -o "$object" \
            "-Iinclude/$2" "-DFX_API_$(tr a-z- A-Z_ <<<"$2")" -Ic-fixtures/support -Ic-fixtures "$source"
    done
}
for target in aarch64-macos x86_64-freebsd; do
    compile "$target" pio-timer c-fixtures/support c-fixtures/common/timers
    for folder in include/*; do
        api=${folder#include/}
        if [ -d "c-fixtures/$api" ]; then compile "$target" "$api" "c-fixtures/$api"; fi
    done
done
