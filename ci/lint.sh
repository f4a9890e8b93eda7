#!/usr/bin/env bash
# Formatting and warnings, for the Rust, the C, the Python and the scripts.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=ci/common.sh
source ci/common.sh

# A source is clean if it compiles without a warning against the headers of some API.
check_c() {
    local compiler=$1 source=$2 api macro complaints=
    local apis=(include/*)
    [[ $source != */win32-cpu-time/* ]] || compiler=x86_64-w64-mingw32-gcc
    for api in $(printf '%s\n' "${apis[@]#include/}" | grep -Fxf <(tr / '\n' <<<"$source")) "${apis[@]#include/}"; do
        macro=${api^^}
        complaints+=$("$compiler" -std=gnu11 -Wall -Wextra -Werror -fsyntax-only "-DFX_API_${macro//-/_}" \
            "-Iinclude/$api" -Ic-fixtures/support -Ic-fixtures -Iimplementations/faulty \
            -Iharness/tests/cli/toy/include/toy "$source" 2>&1) && return 0
    done
    echo "$compiler: $source is not clean:"$'\n'"${complaints:0:3000}" >&2
    return 1
}
export -f check_c

cargo fmt --all --check
cargo clippy --all-targets -- -D warnings
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources
mapfile -t python < <(git ls-files '*.py')
"$TICKPROOF_PREFIX/python/bin/ruff" check --no-cache "${python[@]}"
"$TICKPROOF_PREFIX/python/bin/ruff" format --no-cache --check --line-length 120 "${python[@]}"
"$TICKPROOF_PREFIX/python/bin/mypy" --strict --cache-dir /dev/null "${python[@]}"
for compiler in gcc clang-19; do
    git ls-files -z '*.c' | xargs -0 -n 1 -P "$(nproc)" bash -c 'check_c "$@"' check_c "$compiler"
done
