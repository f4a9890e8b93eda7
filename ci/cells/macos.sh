#!/usr/bin/env bash
# macOS, on a Mac.
set -euo pipefail
# shellcheck source=ci/cell.sh
source "$(dirname "$0")/../cell.sh"

if [ "$(uname)" != Darwin ]; then
    echo "this cell needs a Mac" >&2
    exit 2
fi
run_cell "$@"
