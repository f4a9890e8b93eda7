#!/usr/bin/env bash
# Installs libclang, and what harness/tests/reference_abi needs for the targets that ci/tools/cross.sh leaves out.
set -euo pipefail
# shellcheck source=ci/cell.sh
source "$(dirname "$0")/../cell.sh"

apt_install libclang-19-dev libc6-dev-i386-cross libc6-dev-arm64-cross musl-tools
for target in i686-unknown-linux-gnu aarch64-unknown-linux-gnu x86_64-unknown-linux-musl; do
    rust_target "$target"
done
