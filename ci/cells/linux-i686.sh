#!/usr/bin/env bash
# 32-bit pointers, longs and times.
set -euo pipefail
# shellcheck source=ci/cell.sh
source "$(dirname "$0")/../cell.sh"

cross_cell i686-unknown-linux-gnu "$@"
