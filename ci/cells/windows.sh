#!/usr/bin/env bash
# Windows, built with mingw and run under Wine.
set -euo pipefail
# shellcheck source=ci/cell.sh
source "$(dirname "$0")/../cell.sh"

cross_cell x86_64-pc-windows-gnu "$@"
