#!/usr/bin/env bash
# Installs what ci/lint.sh needs beyond the Rust toolchain.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../common.sh"

apt_install shellcheck clang-19
pip_install ruff mypy
