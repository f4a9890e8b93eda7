#!/usr/bin/env bash
# Installs the cross compilers and emulators that the tests of --target use.
set -euo pipefail
# shellcheck source=ci/cell.sh
source "$(dirname "$0")/../cell.sh"

install_target s390x-unknown-linux-gnu
install_target x86_64-pc-windows-gnu
