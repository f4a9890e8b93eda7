#!/usr/bin/env bash
# Another C library.
set -euo pipefail
# shellcheck source=ci/cell.sh
source "$(dirname "$0")/../cell.sh"

cross_cell x86_64-unknown-linux-musl "$@"
