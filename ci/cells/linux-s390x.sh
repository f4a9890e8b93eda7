#!/usr/bin/env bash
# Big-endian, under QEMU.
set -euo pipefail
# shellcheck source=ci/cell.sh
source "$(dirname "$0")/../cell.sh"

cross_cell s390x-unknown-linux-gnu "$@"
