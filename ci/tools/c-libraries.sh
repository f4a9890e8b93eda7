#!/usr/bin/env bash
# Installs the other C libraries whose clocks are judged: musl, and wasi-libc with wasmtime to run it.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../common.sh"

apt_install clang-19 lld-19 wasi-libc libclang-rt-19-dev-wasm32 musl-tools
# Reproducers compile the locales that they need.
apt_install locales
pip_install wasmtime==49.0.0
