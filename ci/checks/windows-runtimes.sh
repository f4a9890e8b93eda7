#!/usr/bin/env bash
# A DLL prints through its own C runtime, which need not be the fixtures'. Needs ci/tools/cross.sh.
set -euo pipefail
# shellcheck source=ci/check-helpers.sh
source ci/check-helpers.sh

compiler=x86_64-w64-mingw32-gcc
"$compiler" -dumpspecs | sed 's/-lmsvcrt/-lucrt/g' >"$work/ucrt.specs"

# judge_dll IMPORT FLAG...: IMPORT is a pattern for the runtime that the flags choose.
judge_dll() {
    "$compiler" -O2 -Wall -Wextra -Werror -shared -Iinclude/cfa-stats "${@:2}" examples/cfa-stats/stats.c -o "$work/stats.dll"
    x86_64-w64-mingw32-objdump -p "$work/stats.dll" | grep 'DLL Name' >"$work/log"
    grep -Eqi "$1" "$work/log" || fail "the DLL does not import $1"
    run_expecting 0 --target x86_64-pc-windows-gnu --lib "$work/stats.dll" ::flags:: ::report::every ::zero_divisor:: ::many_reports::
    results_show "reports to be read" 'any(.verdict == "pass") and all(.verdict != "inconclusive")'
}

judge_dll msvcrt
judge_dll 'ucrtbase|api-ms-win-crt' -D_UCRT "-specs=$work/ucrt.specs"
