# shellcheck shell=bash
# Sourced by each cell of the matrix. TICKPROOF names the binary, and TICKPROOF_RESULTS the folder for results.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=ci/common.sh
source "$checkout/ci/common.sh"
# shellcheck source=ci/rust.sh
source "$checkout/ci/rust.sh"
export TICKPROOF_RESULTS="${TICKPROOF_RESULTS:-$checkout/target/matrix}"

# install_target TRIPLE: the cross compiler, the emulator and Rust's standard library.
install_target() {
    case $1 in
    x86_64-unknown-linux-musl) apt_install musl-tools ;;
    i686-unknown-linux-gnu) apt_install gcc-i686-linux-gnu libc6-dev-i386-cross ;;
    aarch64-unknown-linux-gnu) apt_install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user ;;
    s390x-unknown-linux-gnu) apt_install gcc-s390x-linux-gnu libc6-dev-s390x-cross qemu-user ;;
    x86_64-pc-windows-gnu) apt_install g{cc,++}-mingw-w64-x86-64-win32 wine wine64 ;;
    esac
    rust_target "$1"
}

build_tickproof() {
    [ -z "${TICKPROOF:-}" ] || return 0
    cargo build --locked --manifest-path "$checkout/Cargo.toml" --target-dir "$checkout/target"
    export TICKPROOF="$checkout/target/debug/tickproof"
}

# run_cell OPTION...: runs the suite on the reference, and names the results after the calling script.
run_cell() {
    local results
    results="$TICKPROOF_RESULTS/$(basename "$0" .sh)"
    build_tickproof
    mkdir -p "$TICKPROOF_RESULTS"
    "$TICKPROOF" run --json "$results.json" --junit "$results.xml" --baseline "$checkout/ci/cells/gaps.toml" "$@"
}

# cross_cell TRIPLE OPTION...
cross_cell() {
    install_target "$1"
    run_cell --target "$@"
}
