#!/usr/bin/env bash
# Installs the compilers whose remarks the reference is checked on, and the tools that benches/remarks needs.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../common.sh"

apt_install clang-19 clang-22 g++ llvm-13 llvm-14 llvm-16 llvm-19 llvm-22
