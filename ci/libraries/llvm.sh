#!/usr/bin/env bash
# Installs the libraries that implementations/llvm/*.toml name.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../common.sh"

apt_install llvm-13-dev llvm-14-dev llvm-16-dev llvm-19-dev llvm-22-dev
# The only release with the struct API predates Debian 12.
conda_install "$TICKPROOF_PREFIX/llvm-8" llvmdev=8.0.1
