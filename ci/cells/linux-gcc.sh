#!/usr/bin/env bash
# This machine, with gcc.
set -euo pipefail
# shellcheck source=ci/cell.sh
source "$(dirname "$0")/../cell.sh"

run_cell --cc gcc "$@"
