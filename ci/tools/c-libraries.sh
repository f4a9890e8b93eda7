#!/usr/bin/env bash
# Installs the other C libraries whose clocks are judged: musl, and wasi-libc with wasmtime to run it.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../common.sh"

apt_install clang-19 lld-19 wasi-libc libclang-rt-19-dev-wasm32 python3-venv musl-tools
environment=$TICKPROOF_PREFIX/wasmtime
[ -x "$environment/bin/pip" ] || python3 -m venv "$environment"
"$environment/bin/pip" install --quiet --disable-pip-version-check wasmtime==49.0.0
