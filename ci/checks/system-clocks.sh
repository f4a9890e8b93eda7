#!/usr/bin/env bash
# Judges the CPU clocks of real systems. Each conforms, or fails exactly as its baseline says.
# Needs ci/tools/cross.sh and ci/tools/c-libraries.sh. ci/checks/reference.sh runs the faults of posix-cpu-time.
set -euo pipefail
# shellcheck source=ci/common.sh
source ci/common.sh
# shellcheck source=ci/check-helpers.sh
source ci/check-helpers.sh

export CFLAGS="-Wall -Wextra -Werror"
baselines=implementations/systems
all_answer='all(.verdict == "pass" or .verdict == "info")'

run_expecting 0 --api posix-cpu-time
results_show "every clock of glibc to answer" "$all_answer"

run_expecting 0 --api posix-cpu-time --target x86_64-unknown-linux-musl
results_show "every clock of musl to answer" "$all_answer"

run_expecting 0 --api posix-cpu-time --target s390x-unknown-linux-gnu --baseline $baselines/qemu-7.2.baseline.toml

run_expecting 0 --api posix-cpu-time --target wasm32-wasi --cc clang-19 --baseline $baselines/wasi-libc.baseline.toml \
    --runner "'$TICKPROOF_PREFIX/python/bin/python' ci/wasi-run.py"

run_expecting 0 --api win32-cpu-time --target x86_64-pc-windows-gnu --baseline $baselines/wine-8.baseline.toml
"$TICKPROOF" faults --api win32-cpu-time --target x86_64-pc-windows-gnu | grep -v '^caught'
