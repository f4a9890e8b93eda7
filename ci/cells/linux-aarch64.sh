#!/usr/bin/env bash
# 64-bit Arm, under QEMU.
set -euo pipefail
# shellcheck source=ci/cell.sh
source "$(dirname "$0")/../cell.sh"

cross_cell aarch64-unknown-linux-gnu "$@"
