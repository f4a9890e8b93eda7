#!/usr/bin/env bash
# Installs what links for macOS on Linux: Apple's linker, and Zig for its copy of the system's headers and symbols.
set -euo pipefail
# shellcheck source=ci/cell.sh
source "$(dirname "$0")/../cell.sh"

apt_install clang-19 llvm-19
conda_install "$TICKPROOF_PREFIX/ld64" ld64_osx-arm64
conda_install "$TICKPROOF_PREFIX/zig" zig=0.15.2
rust_target aarch64-apple-darwin
