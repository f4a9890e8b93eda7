#!/usr/bin/env bash
# This machine, with clang.
set -euo pipefail
# shellcheck source=ci/cell.sh
source "$(dirname "$0")/../cell.sh"

apt_install clang-19
run_cell --cc clang-19 "$@"
