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
TICKPROOF_BUILD_NO_REFERENCE=1 cargo check --locked -p tickproof --features blake3/pure --target aarch64-apple-darwin

# Rust ships no standard library for AIX, and in 1.95 its source does not compile there either. A copy is mended.
mended="$checkout/target/aix-std-$(rustc --version | cut -d' ' -f2)"
if [ ! -d "$mended" ]; then
    cp -r "$(rust_source)" "$mended"
    sed -i -E 's/\.st_([amc])time\.tv_/.st_\1tim.tv_/g' "$mended"/library/std/src/{os/aix/fs.rs,sys/fs/unix.rs}
    sed -i 's/get(0..5) == b".text"/starts_with(b".text")/; s/as_mut_ptr().cast::<libc::c_char>()/as_mut_ptr().cast()/' \
        "$mended"/library/backtrace/src/symbolize/gimli/{xcoff,libs_aix}.rs
fi
cargo_with_std "$mended" check "${reference[@]}" --target powerpc64-ibm-aix

# Zig's C compiler comes with the headers of macOS and FreeBSD.
conda_install "$TICKPROOF_PREFIX/zig" zig=0.15.2
object=$(mktemp --suffix .o)
trap 'rm -f "$object"' EXIT
# compile API FOLDER
compile() {
    local target
    for target in aarch64-macos x86_64-freebsd; do
        find "c-fixtures/$2" -name '*.c' -print0 | xargs -0 -n 1 "$TICKPROOF_PREFIX/zig/bin/zig" cc -target "$target" \
            -std=gnu11 -Wall -Wextra -Werror -c -o "$object" \
            "-Iinclude/$1" "-DFX_API_$(tr a-z- A-Z_ <<<"$1")" -Ic-fixtures/support -Ic-fixtures
    done
}
compile io-timer support
compile io-timer common/timers
compile remarks-v1 remarks
compile posix-cpu-time common/cpu-time
for api in $(basename -a include/*); do
    if [ -d "c-fixtures/$api" ] && [ "$api" != win32-cpu-time ]; then compile "$api" "$api"; fi
done
