#!/usr/bin/env bash
# Installs CMake and CTest, for examples/cmake.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../common.sh"

apt_install cmake
